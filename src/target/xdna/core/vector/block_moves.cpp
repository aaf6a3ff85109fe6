// Copies and fills 64 bytes a cycle, where the memory is aligned for that.

#include <algorithm>
#include <bit>
#include <vector>

#include "analysis/facts.h"
#include "target/xdna/core/vector/emitter.h"
#include "target/xdna/core/vector/expand.h"
#include "target/xdna/core/vector/memory.h"
#include "transform/passes.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

/// So many chunks are moved without a loop.
constexpr uint64_t kFewChunks = 8;
/// A tile's data memory.
constexpr uint64_t kMostBytes = 1 << 16;

/// Runs `body` with each number below `count`, and leaves the builder before `next`.
void repeat(Builder& builder, uint64_t count, Op next, auto body) {
  Function& function = builder.function();
  const Values initial{builder.constant(kI32, 0)};
  const OpData& loop = function[builder.while_loop(initial, {kI32})];
  builder.move_to_end(loop.regions[0]);
  const Value index = function[loop.regions[0]].arguments[0];
  body(index);
  const Value stepped = builder.binary(kAddI, index, uint64_t{1}, kNoSignedWrap);
  const Value limit = builder.constant(kI32, count);
  builder.create(kCondition, {builder.compare(Predicate::kSlt, stepped, limit), stepped});
  builder.move_to_end(loop.regions[1]);
  builder.yield(function[loop.regions[1]].arguments);
  builder.move_before(next);
}

/// Leaves in `handle` what is past the last whole chunk.
bool widen(Function& function, Op handle) {
  const OpData& op = function[handle];
  const bool copies = op.opcode == kCopy;
  const uint64_t bytes = function.constant_bits(op.operands[2]).value_or(0);
  if (op.flags != 0 || bytes < kChunkBytes || bytes > kMostBytes) return false;
  const size_t pointers = copies ? 2 : 1;
  for (size_t i = 0; i < pointers && op.immediates[0] < kChunkBytes; ++i) {
    align_object(function, op.operands[i], kChunkBytes);
    const unsigned zeros = analysis::local_facts(function, op.operands[i], 8).trailing_zeros();
    if (zeros < unsigned(std::countr_zero(kChunkBytes))) return false;
  }

  Builder builder(function, handle);
  Values starts = op.operands;
  for (size_t i = 0; i < pointers; ++i)
    starts[i] = builder.assume_alignment(starts[i], kChunkBytes);
  // A copy may be onto itself, which no order of the chunks can show.
  if (copies) std::ranges::copy(builder.assume_no_alias({starts[0], starts[1]}), starts.begin());
  const auto move = [&](Value index) {
    const auto at = [&](size_t side) { return builder.advance(starts[side], index, kChunkBytes); };
    const Value chunk = copies ? builder.load(vector_type(kI8, kChunkBytes), at(1))
                               : builder.splat(starts[1], kChunkBytes);
    builder.store(chunk, at(0));
  };
  const uint64_t count = bytes / kChunkBytes;
  if (count > kFewChunks) {
    repeat(builder, count, handle, move);
  } else {
    for (uint64_t index = 0; index < count; ++index) move(builder.constant(kI32, index));
  }
  for (size_t i = 0; i < pointers; ++i) {
    function.set_operand(handle, i, builder.advance(op.operands[i], int64_t(count * kChunkBytes)));
  }
  function.set_operand(handle, 2,
                       builder.constant(function.type(op.operands[2]), bytes % kChunkBytes));
  return true;
}

}  // namespace

bool widen_block_moves(Function& function) {
  std::vector<Op> moves;
  function.walk([&](Op op) {
    if (function[op].opcode == kCopy || function[op].opcode == kFill) moves.push_back(op);
  });
  bool changed = false;
  for (const Op op : moves) changed |= widen(function, op);
  if (changed) transform::lower_structure(function, {});
  return changed;
}

}  // namespace heddle::xdna
