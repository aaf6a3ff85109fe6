#include "sim/core/memory_lowering.h"

#include "sim/core/arithmetic.h"
#include "sim/core/operations.h"

namespace heddle::sim {
namespace {

using machine::Addressing;
using machine::Register;
using enum machine::Trait;
using namespace operations;

/// Every mode shows its offset or step last, and before that its pointer, unless that is sp.
unsigned step_index(const StepBuilder& steps) { return steps.form().shown_count - 1; }

unsigned pointer_index(const StepBuilder& steps) {
  return steps.find_implied(Register::kSp).value_or(step_index(steps) - 1);
}

Inputs pointer_plus_step(const StepBuilder& steps) {
  const Source pointer = steps.read(pointer_index(steps));
  const unsigned step = step_index(steps);
  if (steps.is_immediate(step)) return {.a = pointer, .immediate = steps.immediate(step)};
  return {pointer, steps.read(step)};
}

/// One dimension of a walk: `size` short steps, then a long one.
struct Dimension {
  Dimension(StepBuilder& steps, unsigned number)
      : counter(Register::kDc0 + number),
        count{cell_of(counter)},
        stride{cell_of(Register::kDj0 + number)},
        wraps(steps.add(compute<arithmetic::at_least_unsigned>,
                        {count, Source{cell_of(Register::kDn0 + number)}})),
        next_count(steps.add(compute<arithmetic::next_count>, {count, wraps})) {}

  Register counter;
  Source count;
  Source stride;
  Source wraps;
  Source next_count;
};

Source walk(StepBuilder& steps) {
  const unsigned number = number_of(steps.reg(step_index(steps)));
  const Dimension inner(steps, number);
  Source long_step{cell_of(Register::kM0 + number)};
  if (steps.form().addressing == Addressing::kWalk3d) {
    const Dimension outer(steps, number + 4);
    long_step = steps.add(operations::select, {outer.wraps, long_step, outer.stride});
    steps.write(outer.counter,
                steps.add(operations::select, {inner.wraps, outer.next_count, outer.count}));
  }
  steps.write(inner.counter, inner.next_count);
  return steps.add(operations::select, {inner.wraps, long_step, inner.stride});
}

Handler load_handler(const StepBuilder& steps) {
  const machine::FormInfo& form = steps.form();
  if (form.has(kByte)) return form.has(kSignExtends) ? access<Load<int8_t>> : access<Load<uint8_t>>;
  if (form.has(kHalfWord)) {
    return form.has(kSignExtends) ? access<Load<int16_t>> : access<Load<uint16_t>>;
  }
  return steps.mask(0) == kAddressMask ? access<Load<uint32_t, kAddressMask>>
                                       : access<Load<uint32_t>>;
}

bool steps_pointer(const StepBuilder& steps) {
  const Addressing mode = steps.form().addressing;
  return mode != Addressing::kIndexed && mode != Addressing::kOffset && mode != Addressing::kStack;
}

}  // namespace

Inputs address_of(const StepBuilder& steps) {
  return steps_pointer(steps) ? Inputs{steps.read(pointer_index(steps))} : pointer_plus_step(steps);
}

void lower_scalar_access(StepBuilder& steps, bool beside_load) {
  const machine::FormInfo& form = steps.form();
  Inputs address = address_of(steps);
  if (form.has(kTileAccess) && form.has(kLoads)) {
    steps.add(read_tile, {steps.add(add<kAddressMask>, address)});
    steps.write_copy(0, {kAnswerCell});
  } else if (form.has(kTileAccess)) {
    steps.add(write_tile, {steps.add(add<kAddressMask>, address), steps.read(0)});
  } else if (!form.has(kStores)) {
    steps.write(0, steps.add_access(Step::Access::kScalar, load_handler(steps), address));
  } else if (form.has(kByte | kHalfWord)) {
    // No other access comes between its read and its write, so writing the part alone is the same.
    steps.add(form.has(kByte) ? access<Store<uint8_t>> : access<Store<uint16_t>>,
              {.a = steps.add(add<kAddressMask>, address), .c = steps.read(0)});
  } else {
    address.c = steps.read(0);
    steps.add_access(Step::Access::kScalar,
                     beside_load ? access<Store<uint32_t, true>> : access<Store<uint32_t>>,
                     address);
  }
}

std::optional<Source> modifier_step(StepBuilder& steps) {
  const Addressing mode = steps.form().addressing;
  if (mode == Addressing::kWalk2d || mode == Addressing::kWalk3d) return walk(steps);
  if (mode == Addressing::kPostModify) return steps.read(step_index(steps));
  return std::nullopt;
}

void lower_pointer_step(StepBuilder& steps) {
  if (!steps_pointer(steps)) return;
  const unsigned pointer = pointer_index(steps);
  const std::optional<Source> step = modifier_step(steps);
  const Inputs sum = step ? Inputs{steps.read(pointer), *step} : pointer_plus_step(steps);
  steps.write(pointer, steps.add(add<kAddressMask>, sum));
}

}  // namespace heddle::sim
