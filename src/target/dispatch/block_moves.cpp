#include "analysis/facts.h"
#include "target/dispatch/dispatch.h"
#include "transform/control_flow.h"
#include "transform/operations.h"

namespace heddle::dispatch {
namespace {

using namespace ir;

/// A copy or fill of up to so many accesses is spelled out.
constexpr uint64_t kMostInlineAccesses = 8;

class BlockMove {
 public:
  BlockMove(Function& function, Op op, unsigned widest)
      : function_(function), op_(op), data_(function[op]), builder_(function, op) {
    unit_ = std::min(alignment_of(data_.operands[0]), widest);
    if (is_copy()) unit_ = std::min(unit_, alignment_of(data_.operands[1]));
  }

  void expand() {
    const auto known = transform::fold_constant(function_, data_.operands[2]);
    if (known && *known <= kMostInlineAccesses * unit_) {
      spell_out(*known);
    } else {
      write_loops(known ? std::countr_zero(*known) : trailing_zeros(data_.operands[2]));
    }
    function_.erase(op_);
  }

 private:
  bool is_copy() const { return data_.opcode == Opcode::kCopy; }
  unsigned trailing_zeros(Value value) const {
    return analysis::local_facts(function_, value).trailing_zeros();
  }
  unsigned alignment_of(Value buffer) const {
    return std::max<unsigned>(data_.immediates[0], 1U << std::min(trailing_zeros(buffer), 6U));
  }

  Value read(Type type, Value offset) {
    if (is_copy()) {
      return builder_.load(type, builder_.advance(data_.operands[1], offset, 1), flags());
    }
    const Value byte = builder_.resize(data_.operands[1], type, false);
    return builder_.binary(Opcode::kMulI, byte, uint64_t{0x0101010101010101});
  }
  void write(Value value, Value offset) {
    builder_.store(value, builder_.advance(data_.operands[0], offset, 1), flags());
  }
  uint8_t flags() const { return data_.flags & kVolatile; }

  /// All loads come first, which makes an overlap harmless.
  void spell_out(uint64_t bytes) {
    std::vector<std::pair<Value, Value>> pieces;
    for (uint64_t done = 0; done < bytes;) {
      const uint64_t size = std::min<uint64_t>(unit_, std::bit_floor(bytes - done));
      const Value offset = builder_.constant(kI64, done);
      pieces.emplace_back(read(integer_type(8 * size), offset), offset);
      done += size;
    }
    for (const auto& [value, offset] : pieces) write(value, offset);
  }

  void write_loops(unsigned size_zeros) {
    const Block before = data_.block;
    const Block rest = transform::split_after(function_, op_);
    builder_.move_to_end(before);
    const Value bytes = builder_.resize(data_.operands[2], kI64, false);
    const Value zero = builder_.constant(kI64, 0);
    const unsigned even_unit = std::min(unit_, 1U << std::min(size_zeros, 6U));
    if (data_.has_flag(kOverlap)) {
      write_loop(zero, bytes, even_unit, goes_backward());
    } else if (even_unit == unit_) {
      write_loop(zero, bytes, unit_, {});
    } else {
      const Value whole = builder_.binary(Opcode::kAndI, bytes, ~uint64_t{unit_ - 1});
      write_loop(zero, whole, unit_, {});
      write_loop(whole, bytes, 1, {});
    }
    builder_.branch(rest);
  }

  Value goes_backward() {
    const Value to = builder_.cast(Opcode::kAddress, data_.operands[0], kI64);
    const Value from = builder_.cast(Opcode::kAddress, data_.operands[1], kI64);
    return builder_.compare(Predicate::kUgt, to, from);
  }

  void write_loop(Value begin, Value end, unsigned unit, Value backward) {
    const Block enter = function_.add_block();
    const Block body = function_.add_block();
    const Block again = function_.add_block();
    const Block done = function_.add_block();
    builder_.cond_branch(builder_.compare(Predicate::kUlt, begin, end), enter, done);
    builder_.move_to_end(enter);
    builder_.branch(body, {begin});

    builder_.move_to_end(body);
    const Value count = function_.add_argument(body, kI64);
    const Value next = builder_.binary(Opcode::kAddI, count, unit);
    const Value offset =
        backward ? builder_.select(backward, builder_.binary(Opcode::kSubI, end, next), count)
                 : count;
    write(read(integer_type(8 * unit), offset), offset);
    builder_.cond_branch(builder_.compare(Predicate::kUlt, next, end), again, done);
    builder_.move_to_end(again);
    builder_.branch(body, {next});
    builder_.move_to_end(done);
  }

  Function& function_;
  Op op_;
  const OpData& data_;
  Builder builder_;
  unsigned unit_ = 1;
};

}  // namespace

bool expand_block_moves(Function& function, unsigned widest) {
  std::vector<Op> moves;
  function.walk([&](Op op) {
    const Opcode opcode = function[op].opcode;
    if (opcode == Opcode::kCopy || opcode == Opcode::kFill) moves.push_back(op);
  });
  // Backward, so that splitting a block moves each operation only once.
  for (auto op = moves.rbegin(); op != moves.rend(); ++op) {
    BlockMove(function, *op, widest).expand();
  }
  return !moves.empty();
}

}  // namespace heddle::dispatch
