#include "sim/core/fifo_lowering.h"

#include <algorithm>

#include "sim/core/memory_lowering.h"
#include "sim/core/vector_functions.h"
#include "sim/core/vector_lowering.h"
#include "sim/core/vector_operations.h"

namespace heddle::sim {
namespace {

using machine::Register;
using operations::compute;
using operations::compute_vector;
using vectors::kBlockLanes;

constexpr uint32_t kLineBytes = machine::kVectorBytes;
constexpr uint32_t kFifoBytes = 2 * kLineBytes;
constexpr unsigned kFifoCells = kFifoBytes / kCellBytes;
constexpr unsigned kBlocks = kLineBytes / kBlockLanes;
/// In memory, each eight mantissas follow their exponent, as in Xilinx/mlir-aie's host code.
constexpr unsigned kBlockBytes = 1 + kBlockLanes;

// What the address unit works out in the first cycle. `size` is the bytes popped or pushed.

constexpr uint32_t line_of(uint32_t pointer) { return pointer - pointer % kLineBytes; }
constexpr uint32_t rest_of_line(uint32_t pointer) { return kLineBytes - pointer % kLineBytes; }

constexpr uint32_t bytes_fetched(uint32_t pointer, uint32_t held, uint32_t size) {
  return held + rest_of_line(pointer) <= kFifoBytes + size ? rest_of_line(pointer) : 0;
}

constexpr uint32_t bytes_stored(uint32_t pointer, uint32_t held, uint32_t size) {
  return std::min(rest_of_line(pointer), held + size);
}

constexpr uint32_t balance(uint32_t before, uint32_t more, uint32_t less) {
  return before + more - less;
}

/// What the later cycles need to know of the first.
struct Transfer {
  static constexpr uint32_t joined(uint32_t pointer, uint32_t held, uint32_t moved) {
    return vectors::join(pointer % kLineBytes, std::min<uint32_t>(held, UINT8_MAX), moved);
  }

  /// From the operand c and the immediate.
  explicit Transfer(VectorCall& call) : size(call.immediate) {
    const uint32_t word = call.control(call.c);
    offset = word & UINT8_MAX;
    held = word >> 8 & UINT8_MAX;
    moved = word >> 16;
    if (held > kFifoBytes) call.fail("the FIFO's position is beyond its {} bytes", kFifoBytes);
    held = std::min(held, kFifoBytes);
  }

  /// The bytes in the FIFO and in flight.
  uint32_t size;
  uint32_t held;
  /// The part of the line that is read or written.
  uint32_t offset;
  uint32_t moved;
};

void make_unset(Vector& vector) {
  vector.bytes.fill(0);
  vector.marks.fill(UINT8_MAX);
}

/// What the FIFO a holds, then `count` bytes of b.
Vector queue(const VectorCall& call, const Transfer& transfer, unsigned from, unsigned count) {
  Vector all{};
  make_unset(all);
  all.copy(0, call.a, 0, transfer.held);
  all.copy(transfer.held, call.b, from, count);
  return all;
}

enum class Popped : uint8_t { kRest, kVector, kExponents };

/// Of the FIFO a and the line b.
template <Popped kPart>
void pop(VectorCall& call) {
  const Transfer transfer(call);
  if (transfer.held + transfer.moved < transfer.size) {
    return call.fail("a pop of {} bytes finds {} in the FIFO: it needs a fill first", transfer.size,
                     transfer.held + transfer.moved);
  }
  const Vector all = queue(call, transfer, transfer.offset, transfer.moved);
  if (kPart == Popped::kRest) return call.result.copy(0, all, transfer.size, kFifoBytes);
  if (transfer.size == kLineBytes) return call.result.copy(0, all, 0, kLineBytes);
  for (unsigned block = 0; block < kBlocks; ++block) {
    if (kPart == Popped::kExponents) {
      call.result.copy(block, all, block * kBlockBytes, 1);
    } else {
      call.result.copy(block * kBlockLanes, all, block * kBlockBytes + 1, kBlockLanes);
    }
  }
}

/// The mantissas a and the exponents b, in memory's order.
void interleave_blocks(VectorCall& call) {
  make_unset(call.result);
  for (unsigned block = 0; block < kBlocks; ++block) {
    call.result.copy(block * kBlockBytes, call.b, block, 1);
    call.result.copy(block * kBlockBytes + 1, call.a, block * kBlockLanes, kBlockLanes);
  }
}

/// What stays in the FIFO a when b is pushed.
void rest_after_push(VectorCall& call) {
  const Transfer transfer(call);
  if (transfer.held + transfer.size - transfer.moved > kFifoBytes) {
    return call.fail("a push overflows the FIFO: it needs a flush first");
  }
  call.result.copy(0, queue(call, transfer, 0, transfer.size), transfer.moved, kFifoBytes);
}

/// What goes to memory then, in the form that store_some takes.
void line_of_push(VectorCall& call) {
  const Transfer transfer(call);
  call.result.bytes.fill(0);
  call.result.marks.fill(0);
  call.result.copy(transfer.offset, queue(call, transfer, 0, transfer.size), 0, transfer.moved);
  std::fill_n(&call.result.bytes[kLineBytes + transfer.offset], transfer.moved, 1);
}

unsigned index_of(const StepBuilder& steps, Register family) {
  unsigned index = 0;
  while (family_of(steps.reg(index)) != family) ++index;
  return index;
}

/// The operands that every FIFO access has.
struct Stream {
  Stream(const StepBuilder& steps, Register fifo_family)
      : pointer(index_of(steps, Register::kP0)),
        fifo(index_of(steps, fifo_family)),
        position(index_of(steps, Register::kR0)) {}

  unsigned pointer;
  unsigned fifo;
  unsigned position;
};

uint32_t item_bytes(const StepBuilder& steps) {
  const std::string_view mnemonic = steps.form().mnemonic();
  if (mnemonic.starts_with("vst.flush") || mnemonic.ends_with(".fill.512")) return 0;
  return family_of(steps.reg(0)) == Register::kX0 ? kLineBytes : kBlocks * kBlockBytes;
}

Source pushed_item(StepBuilder& steps) {
  const auto vector = [&](Handler handler, Source a, Source b, unsigned cells) {
    return steps.add(handler, {a, b}, cells);
  };
  Source mantissas = steps.read_part(0, 0, kVectorCells);
  Source exponents;
  if (family_of(steps.reg(0)) == Register::kX0) return mantissas;
  if (family_of(steps.reg(0)) == Register::kEx0) {
    exponents = read_exponents(steps, 0);
  } else {
    const Source floats = steps.copy(steps.read(0));
    const Source rounding = steps.read(Register::kCrRnd);
    mantissas = vector(compute_vector<vectors::block_mantissas>, floats, rounding, kVectorCells);
    exponents = vector(compute_vector<vectors::block_exponents>, floats, rounding, kExponentCells);
  }
  return vector(compute_vector<interleave_blocks>, mantissas, exponents, kFifoCells);
}

}  // namespace

void lower_fifo_load(StepBuilder& steps) {
  const Stream stream(steps, Register::kLf0);
  const uint32_t bytes = item_bytes(steps);
  const Source size = steps.constant(bytes);
  const Source pointer = steps.read(stream.pointer);
  const Source held = steps.read(stream.position);
  const Source fetched = steps.add(compute<bytes_fetched>, {pointer, held, size});
  const Source line = steps.add_access(Step::Access::kVector, operations::load_vector,
                                       {steps.add(compute<line_of>, {pointer})}, kVectorCells);
  const Inputs inputs{steps.read(stream.fifo), line,
                      steps.add(compute<Transfer::joined>, {pointer, held, fetched}), bytes};
  steps.write(stream.fifo, steps.add(compute_vector<pop<Popped::kRest>>, inputs, kFifoCells));
  if (bytes != 0) {
    steps.write(0, steps.add(compute_vector<pop<Popped::kVector>>, inputs, kVectorCells));
  }
  if (bytes > kLineBytes) {
    write_exponents(steps,
                    steps.add(compute_vector<pop<Popped::kExponents>>, inputs, kExponentCells));
  }

  // A pop with a modifier drops what it has read ahead, and steps from where the stream stands.
  const std::optional<Source> step = modifier_step(steps);
  const Inputs next = step ? Inputs{steps.add(compute<balance>, {pointer, size, held}), *step}
                           : Inputs{pointer, fetched};
  steps.write(stream.pointer, steps.add(operations::add<kAddressMask>, next));
  steps.write(stream.position, step ? kZero : steps.add(compute<balance>, {held, fetched, size}));
}

void lower_fifo_store(StepBuilder& steps) {
  const Stream stream(steps, Register::kSf);
  const uint32_t bytes = item_bytes(steps);
  const Source size = steps.constant(bytes);
  const Source pointer = steps.read(stream.pointer);
  const Source held = steps.read(stream.position);
  const Source stored = steps.add(compute<bytes_stored>, {pointer, held, size});
  const Source item = bytes == 0 ? kZero : pushed_item(steps);
  const Inputs inputs{steps.read(stream.fifo), item,
                      steps.add(compute<Transfer::joined>, {pointer, held, stored}), bytes};
  steps.write(stream.fifo, steps.add(compute_vector<rest_after_push>, inputs, kFifoCells));
  Source line = steps.add(compute_vector<line_of_push>, inputs, 2 * kVectorCells);
  // It reaches memory together with the loads of a later bundle, and after them.
  assert(line.cycle == steps.timing().first_memory_cycle - kAccessLead);
  line.is_late = true;
  steps.add_access(Step::Access::kVector, operations::store_some,
                   {.a = steps.add(compute<line_of>, {pointer}), .c = line});

  const Source end = steps.add(operations::add<kAddressMask>, {pointer, stored});
  const Source step = modifier_step(steps).value_or(kZero);
  steps.write(stream.pointer, steps.add(operations::add<kAddressMask>, {end, step}));
  steps.write(stream.position, steps.add(compute<balance>, {held, size, stored}));
}

}  // namespace heddle::sim
