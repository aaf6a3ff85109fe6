#include "target/xdna/core/vector/flatten.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

#include "codegen/access_notes.h"
#include "ir/clone.h"
#include "support/bits.h"
#include "target/xdna/core/vector/support.h"
#include "transform/control_flow.h"
#include "transform/counted_loops.h"
#include "transform/operations.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;
using analysis::Induction;
using analysis::Loop;

/// A longer loop spreads its start over enough trips.
constexpr uint64_t kMostInnerTrips = 16;
constexpr uint64_t kMostOuterTrips = 1 << 20;
/// A lighter body would be slowed by the counters, and a heavier one is not pipelined.
constexpr unsigned kLeastWork = 8;
constexpr unsigned kMostWork = 200;

/// A loop that has nothing but its counters from one trip to the next.
struct CountedLoop {
  const Loop* loop;
  analysis::BottomTest test;
  uint64_t trips;
  std::vector<Induction> counters;
};

/// Shows the scheduler that trips do not overlap at the addresses that a joined loop reads and
/// writes. One that goes on from row to row as it does within a row gets a pointer with that step.
/// For another, the accesses get a note.
class Walkers {
 public:
  Walkers(Function& function, Block body, Value row, Value column)
      : function_(function), body_(body), row_(row), column_(column) {}

  /// `entrance` and `repeat` are the branches to the body.
  void add(int64_t columns, Op entrance, Op repeat) {
    Value address;
    for (const Op op : function_.ops(body_)) {
      if (function_[op].opcode != kStore || base_of(op) == address || !is_loaded(base_of(op)))
        continue;
      address = base_of(op);
      const auto per_column = slope(address, column_);
      const auto per_row = slope(address, row_);
      if (!per_column || !per_row || *per_column == 0) continue;
      if (*per_row != columns * *per_column) {
        note_if_apart(address, columns, std::abs(*per_column), std::abs(*per_row));
        continue;
      }
      const Value start = first_value(address, entrance);
      const Value walker = function_.add_argument(body_, kBuffer);
      function_.replace_uses(address, walker);
      Builder builder(function_, function_.terminator(body_));
      function_.add_operand(entrance, start);
      function_.add_operand(repeat,
                            builder.advance(walker, builder.constant(kI32, *per_column), 1));
    }
  }

 private:
  static constexpr unsigned kMostDepth = 8;
  static constexpr unsigned kSlopeBits = 20;

  Value base_of(Op access) const {
    return analysis::split_address(function_, function_[access].operands.back()).base;
  }

  bool is_loaded(Value address) const {
    for (const Op op : function_.ops(body_)) {
      if (function_[op].opcode == kLoad && base_of(op) == address) return true;
    }
    return false;
  }

  void note_if_apart(Value address, int64_t columns, int64_t per_column, int64_t per_row) {
    struct Piece {
      Op op;
      int64_t first;
      int64_t end;
    };
    std::vector<Piece> pieces;
    const analysis::Aliasing aliasing(function_);
    for (const Op op : function_.ops(body_)) {
      const OpData& data = function_[op];
      if (data.opcode != kLoad && data.opcode != kStore) continue;
      if (aliasing.origin(data.operands.back()) != aliasing.origin(address)) continue;
      const auto [base, offset] = analysis::split_address(function_, data.operands.back());
      const Type type = transform::accessed_type(function_, data);
      // Any other access may yet be rewritten, or turn out to have this base.
      if (base != address || !type.is_vector() || !is_native_type(type)) return;
      pieces.push_back({op, offset, offset + type.bytes()});
    }
    for (const Piece& one : pieces) {
      for (const Piece& other : pieces) {
        for (int64_t across = 1 - columns; across < columns; ++across) {
          // They meet if low < rows * per_row < high. Swapped, the pair covers negative rows.
          const int64_t low = one.first - other.end - across * per_column;
          const int64_t high = one.end - other.first - across * per_column;
          if (across != 0 && low < 0 && high > 0) return;
          if (per_row == 0 || (std::max<int64_t>(low, 0) / per_row + 1) * per_row < high) return;
        }
      }
    }
    for (const Piece& piece : pieces) {
      function_.set_attribute(piece.op, codegen::kStepAttribute, codegen::kEndlessStep);
    }
  }

  /// By how much `value` grows with `counter`, if it is a sum of multiples of the two counters.
  std::optional<int64_t> slope(Value value, Value counter, unsigned depth = 0) const {
    if (value == row_ || value == column_) return value == counter;
    if (function_.block_of(value) != body_ || function_.constant_signed(value)) return 0;
    const Op op = function_[value].op;
    const Type type = function_.type(value);
    if (!op || depth == kMostDepth || (type != kI32 && type != kBuffer)) return {};
    const OpData& data = function_[op];
    const auto sum = [&](int64_t first, int64_t second) -> std::optional<int64_t> {
      const auto a = slope(data.operands[0], counter, depth + 1);
      const auto b = second == 0 ? 0 : slope(data.operands[1], counter, depth + 1);
      if (!a || !b || !fits_signed(first, kSlopeBits) || !fits_signed(second, kSlopeBits))
        return {};
      const int64_t total = *a * first + *b * second;
      return fits_signed(total, kSlopeBits) ? std::optional(total) : std::nullopt;
    };
    if (data.opcode == kAddI) return sum(1, 1);
    if (data.opcode == kAdvance && data.immediates[0] != 0) return sum(1, data.immediates[0]);
    if (data.opcode != kMulI && data.opcode != kShlI) return {};
    const auto factor = function_.constant_signed(data.operands[1]);
    if (!factor) return {};
    if (data.opcode == kMulI) return sum(*factor, 0);
    return *factor >= 0 && *factor < kSlopeBits ? sum(int64_t{1} << *factor, 0) : std::nullopt;
  }

  /// Computes, before `entrance`, what a value that has a slope is in the first trip.
  Value first_value(Value value, Op entrance) {
    if (value == row_ || value == column_) return Builder(function_, entrance).constant(kI32, 0);
    if (function_.block_of(value) != body_) return value;
    const Op op = function_[value].op;
    Cloner cloner(function_, function_);
    for (const Value operand : Values(function_[op].operands)) {
      cloner.map(operand, first_value(operand, entrance));
    }
    return function_[cloner.clone(op, function_[entrance].block, entrance)].result();
  }

  Function& function_;
  Block body_;
  Value row_;
  Value column_;
};

class Flattener {
 public:
  Flattener(Function& function, const transform::LoopNest& nest)
      : function_(function),
        loops_(nest.loops),
        ranges_(analysis::ranges_of_bounds(function, nest.dominance, nest.loops)),
        aliasing_(function) {}

  /// The blocks of the nest are the outer header, the body, its latch, the outer test and latch.
  bool flatten(const Loop& loop) {
    if (!loop.is_innermost || !loop.parent || loop.blocks.size() != 2 ||
        loop.parent->blocks.size() != 5 || loop.preheader != loop.parent->header) {
      return false;
    }
    const unsigned work = transform::vector_work(function_, loop.header);
    if (work < kLeastWork || work > kMostWork) return false;
    const auto inner = describe(loop);
    const auto outer = describe(*loop.parent);
    if (!inner || !outer || inner->trips > kMostInnerTrips || outer->trips > kMostOuterTrips ||
        function_[inner->test.branch].block != loop.header || !is_perfect(*outer, *inner)) {
      return false;
    }
    join(*outer, *inner);
    return true;
  }

 private:
  std::optional<CountedLoop> describe(const Loop& loop) const {
    const auto count = analysis::find_trip_count(function_, loops_, loop, ranges_);
    if (!count || !count->constant) return {};
    CountedLoop counted{&loop, count->test, *count->constant};
    for (const Value argument : function_[loop.header].arguments) {
      const auto counter = analysis::find_induction(function_, loops_, loop, argument);
      if (!counter || counter->amount) return {};
      counted.counters.push_back(*counter);
    }
    return counted;
  }

  /// Whether what comes before the body may be repeated, and all else only counts.
  bool is_perfect(const CountedLoop& outer, const CountedLoop& inner) const {
    const Block body = inner.loop->header;
    const auto is_used_later = [&](Value value) {
      return std::ranges::any_of(function_[value].uses, [&](Use use) {
        return !loops_.contains(*outer.loop, function_[use.user].block);
      });
    };
    for (const Block block : outer.loop->blocks) {
      if (std::ranges::any_of(function_[block].arguments, is_used_later)) return false;
      for (const Op op : function_.ops(block)) {
        const OpData& data = function_[op];
        if (data.opcode == kConstant) continue;
        if (std::ranges::any_of(data.results, is_used_later) || data.opcode == kCall) return false;
        if (block == body || data.is_terminator()) continue;
        const bool is_allowed = block == outer.loop->header ? may_repeat(op, body) : data.is(kPure);
        if (!is_allowed) return false;
      }
    }
    return true;
  }

  bool may_repeat(Op op, Block body) const {
    const OpData& data = function_[op];
    if (data.opcode == kLoad) {
      for (const Op other : function_.ops(body)) {
        if (aliasing_.may_conflict(op, other)) return false;
      }
      return !data.has_flag(kVolatile);
    }
    return data.is(kPure) && !data.is(kMayFault) && data.opcode != kAssumeNoAlias &&
           (transform::is_free(function_, op) || data.opcode == kVectorConstant ||
            !function_.type(data.result()).is_vector());
  }

  void replace_counters(Builder& builder, const CountedLoop& loop, Value trip) {
    for (const Induction& counter : loop.counters) {
      const Type type = function_.type(counter.current);
      const Value value =
          type == kBuffer ? builder.advance(counter.initial, trip, counter.scale)
                          : builder.binary(kAddI, counter.initial,
                                           builder.binary(kMulI, builder.resize(trip, type, false),
                                                          counter.scale));
      function_.replace_uses(counter.current, value);
    }
  }

  void join(const CountedLoop& outer, const CountedLoop& inner) {
    const Block head = outer.loop->header;
    const Block body = inner.loop->header;
    const Op entrance = function_.terminator(outer.loop->preheader);
    for (const Block block : outer.loop->blocks) {
      for (const Op op : function_.ops(block)) {
        if (function_[op].opcode == kConstant) function_.move_before(op, entrance);
      }
    }
    const Op first = function_[body].first;
    const Value row = function_.add_argument(body, kI32);
    const Value column = function_.add_argument(body, kI32);
    const Value left = function_.add_argument(body, kI32);
    Builder builder(function_, first);
    replace_counters(builder, outer, row);
    for (const Op op : function_.ops(head)) {
      if (!function_[op].is_terminator()) function_.move_before(op, first);
    }
    CountedLoop moved = inner;
    // Some may have started from an outer counter, which is gone.
    for (size_t i = 0; i < moved.counters.size(); ++i) {
      moved.counters[i].initial = function_[function_.terminator(head)].operands[i];
    }
    replace_counters(builder, moved, column);

    builder.move_before(inner.test.branch);
    const Value stepped = builder.binary(kAddI, column, 1);
    const Value wraps =
        builder.compare(Predicate::kEq, stepped, builder.constant(kI32, inner.trips));
    const Value next_row = builder.binary(kAddI, row, builder.cast(kExtUI, wraps, kI32));
    const Value next_column = std::has_single_bit(inner.trips)
                                  ? builder.binary(kAndI, stepped, inner.trips - 1)
                                  : builder.select(wraps, builder.constant(kI32, 0), stepped);
    const auto [next_left, repeats] = transform::emit_countdown(builder, left);
    function_.set_operand(inner.test.branch, 0, repeats);
    function_[inner.test.branch].successors = {inner.loop->latch, outer.test.exit};
    function_.set_operands(function_.terminator(inner.loop->latch),
                           {next_row, next_column, next_left});

    builder.move_before(function_.terminator(head));
    const Value zero = builder.constant(kI32, 0);
    function_.set_operands(function_.terminator(head),
                           {zero, zero, builder.constant(kI32, outer.trips * inner.trips)});
    for (size_t index = inner.counters.size(); index-- > 0;) function_.erase_argument(body, index);
    Walkers(function_, body, row, column)
        .add(static_cast<int64_t>(inner.trips), function_.terminator(head),
             function_.terminator(inner.loop->latch));
  }

  Function& function_;
  const analysis::Loops& loops_;
  const analysis::Ranges ranges_;
  const analysis::Aliasing aliasing_;
};

}  // namespace

void flatten_loops(Function& function) {
  const auto nest = transform::prepare_loops(function);
  if (!nest || std::ranges::all_of(nest->loops.all(), &Loop::is_innermost)) return;
  Flattener flattener(function, *nest);
  bool changed = false;
  for (const Loop& loop : nest->loops.all()) changed |= flattener.flatten(loop);
  if (changed) transform::remove_unreachable_blocks(function);
}

}  // namespace heddle::xdna
