#include "sim/core/lowering.h"

#include "sim/core/arithmetic.h"
#include "sim/core/memory_lowering.h"
#include "sim/core/operations.h"
#include "sim/core/vector_lowering.h"

namespace heddle::sim {
namespace {

using machine::Form;
using machine::Itinerary;
using machine::Register;
using enum machine::Trait;
using namespace arithmetic;
using namespace operations;

/// For the forms that write operand a with a function of the other shown operands, and no more.
Handler plain_handler(Form form) {
  switch (form) {
    case Form::kAnd: return bitwise_and;
    case Form::kOr: return bitwise_or;
    case Form::kXor: return compute<exclusive_or>;
    case Form::kLshl: return shift<shift_logical>;
    case Form::kAshl: return shift<shift_arithmetic>;
    case Form::kMul: return compute<multiply>;
    case Form::kEq:
    case Form::kEqz: return compute<equal>;
    case Form::kNe:
    case Form::kNez: return compute<not_equal>;
    case Form::kLt: return compute<less>;
    case Form::kGe: return compute<at_least>;
    case Form::kLtu: return compute<less_unsigned>;
    case Form::kGeu: return compute<at_least_unsigned>;
    case Form::kClz: return compute<leading_zeros>;
    case Form::kClb: return compute<leading_sign_bits>;
    case Form::kPopcount: return compute<population>;
    case Form::kExtendS8: return extend<int8_t>;
    case Form::kExtendU8: return extend<uint8_t>;
    case Form::kExtendS16: return extend<int16_t>;
    case Form::kExtendU16: return extend<uint16_t>;
    default: return nullptr;
  }
}

/// Operands b and c, each a register, an immediate or absent.
Inputs sources(const StepBuilder& steps) {
  Inputs inputs{steps.read(1)};
  if (steps.is_immediate(2)) {
    inputs.immediate = steps.immediate(2);
  } else if (steps.form().shown_count > 2) {
    inputs.b = steps.read(2);
  }
  return inputs;
}

void lower_with_carry(StepBuilder& steps, Handler result, Handler carry, Source carry_in = kZero) {
  Inputs inputs = sources(steps);
  inputs.c = carry_in;
  steps.write(Register::kSrCarry, steps.add_optional(carry, inputs));
  steps.write(0, steps.add(result, inputs));
}

/// An optional conversion to float, a function, an optional conversion back.
void lower_float(StepBuilder& steps, Handler function) {
  Source value = steps.read(1);
  if (const auto point = steps.find_implied(Register::kS0 + 2)) {
    value = steps.add(compute<fix_to_float>, {value, steps.read(*point)});
  }
  if (function != nullptr) value = steps.add(function, {value});
  if (const auto point = steps.find_implied(Register::kS0 + 3)) {
    value = steps.add(compute<float_to_fix>, {value, steps.read(*point)});
  }
  steps.write(0, value);
  steps.write_flags();
}

/// Returns whether the form is one of these.
bool lower_arithmetic(StepBuilder& steps, Form form) {
  const Register r27 = Register::kR0 + 27;
  const Register r31 = Register::kR0 + 31;
  const auto result = [&](Handler handler, const Inputs& inputs) {
    steps.write(0, steps.add(handler, inputs));
  };
  switch (form) {
    case Form::kAdd: lower_with_carry(steps, add<UINT32_MAX>, compute<sum_carry>); break;
    case Form::kAddImm: lower_with_carry(steps, add<UINT32_MAX>, immediate_carry); break;
    case Form::kSub:
      lower_with_carry(steps, compute<subtract>, compute<difference_carry>, kOne);
      break;
    case Form::kAbs: lower_with_carry(steps, compute<absolute>, compute<is_negative>); break;
    case Form::kAdc:
      lower_with_carry(steps, compute<add_with_carry>, compute<sum_carry>,
                       steps.read(Register::kSrCarry));
      break;
    case Form::kSbc:
      lower_with_carry(steps, compute<subtract_with_carry>, compute<difference_carry>,
                       steps.read(Register::kSrCarry));
      break;
    case Form::kAddNc:
    case Form::kAddNcImm:
      if (steps.mask(0) == UINT32_MAX || steps.mask(0) == kAddressMask) {
        result(steps.mask(0) == UINT32_MAX ? add<UINT32_MAX> : add<kAddressMask>, sources(steps));
      } else {
        steps.write_copy(0, steps.add(add<UINT32_MAX>, sources(steps)));
      }
      break;
    case Form::kMac:
    case Form::kMsc:
      result(form == Form::kMac ? add<UINT32_MAX> : compute<subtract>,
             {steps.read(0), steps.add(compute<multiply>, sources(steps))});
      break;
    case Form::kSelNez:
      result(operations::select, {steps.read(r27), steps.read(1), steps.read(2)});
      break;
    case Form::kSelEqz:
      result(operations::select, {steps.read(r27), steps.read(2), steps.read(1)});
      break;
    case Form::kDivs: {
      const Inputs inputs{steps.read(1), steps.read(2), steps.read(r31)};
      result(compute<divide_remainder>, inputs);
      steps.write(r31, steps.add(compute<divide_quotient>, inputs));
      break;
    }
    case Form::kMovFixToFloat:
    case Form::kMovFloatToFix: lower_float(steps, nullptr); break;
    default: return false;
  }
  return true;
}

Handler nonlinear_handler(std::string_view mnemonic) {
  if (mnemonic == "sqrt") return compute<square_root>;
  return mnemonic == "inv" ? compute<inverse> : compute<inverse_square_root>;
}

void lower_move(StepBuilder& steps, Form form) {
  if (form == Form::kMovCounter) {
    for (unsigned word : {0, 1}) {
      steps.write(0, steps.add(read_clock, {.immediate = 32 * word}), word);
    }
  } else if (steps.is_immediate(1)) {
    steps.write(0, steps.constant(steps.immediate(1) & steps.mask(0)));
  } else {
    steps.write_copy(0, steps.read(1));
  }
}

void lower_branch(StepBuilder& steps, Form form, uint32_t return_address) {
  // The target is the last operand, and a condition comes before it. Without one, a is zero.
  Inputs inputs;
  const unsigned target = form == Form::kRet ? 0 : steps.form().shown_count - 1;
  if (steps.is_immediate(target)) {
    inputs.immediate = steps.immediate(target);
  } else {
    inputs.b = steps.read(target);
  }
  if (target > 0) inputs.a = steps.read(target - 1);
  steps.add(target == 0 || form == Form::kJz ? branch_if_zero : branch_unless_zero, inputs);

  if (form == Form::kJnzd) {
    const Inputs decrement{.a = inputs.a, .immediate = UINT32_MAX};
    steps.write(Register::kSrCarry, steps.add_optional(immediate_carry, decrement));
    steps.write(0, steps.add(add<UINT32_MAX>, decrement));
  } else if (form == Form::kJl || form == Form::kJlIndirect) {
    steps.write(Register::kLr, steps.constant(return_address));
  }
}

void lower_lock(StepBuilder& steps) {
  const auto condition = steps.find_implied(Register::kR0 + 26);
  Inputs inputs{.a = condition ? steps.read(*condition) : kOne, .c = steps.read(1)};
  if (steps.is_immediate(0)) {
    inputs.immediate = steps.immediate(0);
  } else {
    inputs.b = steps.read(0);
  }
  steps.add(steps.form().has(kAcquires) ? acquire : release, inputs);
}

Source word_to_send(StepBuilder& steps) {
  switch (steps.form().itinerary) {
    case Itinerary::kSendHeader:
      return steps.add(compute<packet_header>, {steps.read(0), steps.constant(steps.immediate(1)),
                                                Source{cell_of(Register::kCoreId)}});
    case Itinerary::kSendControlHeader: {
      const Source command = steps.constant(steps.immediate(2) << 2 | steps.immediate(1));
      return steps.add(compute<control_header>, {steps.read(0), command, steps.read(3)});
    }
    default: return steps.read(0);
  }
}

void lower_stream(StepBuilder& steps) {
  const uint32_t waits = steps.form().has(kNonBlocking) ? 0 : 1;
  if (steps.form().itinerary == Itinerary::kReceive) {
    steps.add(receive, {.immediate = waits});
    steps.write_copy(0, {kAnswerCell});
    return steps.write_copy(*steps.find_implied(Register::kSrSs0), {kAnswerStatusCell});
  }
  Source last = steps.form().has(kEndsPacket) ? kOne : kZero;
  if (const auto flag = steps.find_implied(Register::kR0 + 28)) last = steps.read(*flag);
  steps.add(send, {.a = word_to_send(steps), .b = last, .immediate = waits});
  steps.write_copy(*steps.find_implied(Register::kSrMs0), {kAnswerStatusCell});
}

void lower_instruction(StepBuilder& steps, Form form, uint32_t return_address, bool beside_load) {
  const machine::FormInfo& own = steps.form();
  if (own.addressing != machine::Addressing::kNone) {
    if (own.has(kLoads | kStores)) lower_scalar_access(steps, beside_load);
    return lower_pointer_step(steps);
  }
  if (own.has(kBranches)) return lower_branch(steps, form, return_address);
  if (own.has(kAcquires | kReleases)) return lower_lock(steps);
  if (steps.find_implied(Register::kSrSs0) || steps.find_implied(Register::kSrMs0)) {
    return lower_stream(steps);
  }
  if (steps.find_implied(Register::kSrFpNlf)) {
    return lower_float(steps, nonlinear_handler(own.mnemonic()));
  }
  // The vendor's way to copy a register in the ALU slot.
  if (form == Form::kOr && steps.reg(1) == steps.reg(2)) return lower_move(steps, form);
  if (const Handler handler = plain_handler(form)) {
    return steps.write(0, steps.add(handler, sources(steps)));
  }
  if (lower_arithmetic(steps, form)) return;
  if (own.mnemonic().starts_with("mov")) return lower_move(steps, form);
  // `done` ends its block. Events only feed the trace unit, which is not simulated.
  assert(form == Form::kDone || own.mnemonic().starts_with("event"));
}

uint32_t address_after_delay_slots(ByteSpan program, uint32_t address) {
  for (unsigned bundle = 0; bundle <= machine::kDelaySlots && address < program.size(); ++bundle) {
    address += machine::bundle_length(program[address]);
  }
  return address;
}

}  // namespace

LoweredBundle lower_bundle(ByteSpan program, uint32_t address) {
  if (address >= program.size()) {
    return {.address = address, .fault = "the core ran past the end of its program"};
  }
  LoweredBundle lowered{address, machine::bundle_length(program[address])};
  const auto bundle = machine::decode_bundle(program.subspan(address));
  if (!bundle.ok()) return {.address = address, .fault = bundle.error().message()};
  const auto not_simulated = [&](Form form) -> LoweredBundle {
    return {.address = address,
            .fault = fmt::format("'{}' is not simulated", info(form).mnemonic())};
  };
  for (const machine::Instruction& instruction : *bundle) {
    if (info(instruction.form).has(kDoesNothing)) continue;
    const auto timing = timing_of(instruction);
    if (!timing) return not_simulated(instruction.form);
    lowered.instructions.push_back({instruction, *timing});
  }

  StepBuilder steps(lowered);
  const uint32_t return_address = address_after_delay_slots(program, address);
  // Where there is a vector access, the block sees to the banks.
  bool has_only_scalar_load = false;
  for (const TimedInstruction& timed : lowered.instructions) {
    steps.begin(timed);
    const size_t first_step = lowered.steps.size();
    const bool is_vector = is_vector_instruction(steps);
    if (!is_vector) {
      lower_instruction(steps, timed.instruction.form, return_address, has_only_scalar_load);
    } else if (!lower_vector(steps)) {
      return not_simulated(timed.instruction.form);
    }
    for (Step& step : std::span(lowered.steps).subspan(first_step)) step.slot = timed.form().slot;
    if (timed.form().has(kLoads) && !timed.form().has(kTileAccess))
      has_only_scalar_load = !is_vector;
    lowered.branches |= timed.form().has(kBranches);
    lowered.is_done |= timed.instruction.form == Form::kDone;
  }
  return lowered;
}

}  // namespace heddle::sim
