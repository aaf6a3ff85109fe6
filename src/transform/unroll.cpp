// Decides which loops to unroll, and how.
//
// A short loop of known length is written out, which often turns its arrays into values. Otherwise
// unrolling gains little on a machine that pipelines loops, so a loop is unrolled in part only if
// its attribute asks, or if that lets `merge-stores` turn its narrow stores into words. For that
// the trips are cut in three: up to a word's boundary, whole words, and the rest.
#include <algorithm>
#include <numeric>

#include "transform/control_flow.h"
#include "transform/counted_loops.h"
#include "transform/loop_copier.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;
using analysis::Loop;
using analysis::TripCount;

/// No attribute makes a function larger than this.
constexpr uint64_t kLargestRequest = 20'000;
/// The step, the comparison and the branch, which copies of a trip do without.
constexpr unsigned kLoopOverhead = 4;
constexpr unsigned kMostRounds = 4;
constexpr int64_t kWordBytes = 4;
/// Fewer trips than this do not repay a search for a word's boundary.
constexpr uint64_t kFewestTripsToAlign = 12;

/// Narrow stores that between them fill all the bytes that a pointer passes.
struct Stream {
  analysis::Induction pointer;
  /// From the pointer to the edge of the bytes stored so far.
  int64_t edge;
  /// The trips that fill a whole number of words.
  unsigned factor;
};

class Unroller {
 public:
  Unroller(Function& function, const LoopNest& nest, const Preferences& preferences)
      : function_(function),
        nest_(nest),
        preferences_(preferences),
        native_(native_type(preferences)),
        ranges_(analysis::ranges_of_bounds(function, nest.dominance, nest.loops)),
        cloner_(function, function),
        function_size_(size_of(function, function.blocks)) {}

  /// Later loops come first, so a loop's operands are still in place when its turn comes. One that
  /// holds an unrolled loop waits for the next round.
  bool run(bool (Unroller::*unroll)(const Loop&, const TripCount&)) {
    if (unroll == &Unroller::unroll_partially) aliasing_.emplace(function_);
    SideTable<Block, bool> is_stale;
    bool changed = false;
    for (const Loop& loop : nest_.loops.all()) {
      if (!is_stale[loop.header]) {
        const auto count = analysis::find_trip_count(function_, nest_.loops, loop, ranges_);
        if (!count || (!loop.is_innermost && !request(loop) && count->constant != 1)) continue;
        const auto is_copyable = [&](Block block) { return can_copy(function_, block); };
        if (!std::all_of(loop.blocks.begin(), loop.blocks.end(), is_copyable)) continue;
        if (!(this->*unroll)(loop, *count)) continue;
      }
      if (loop.parent) is_stale[loop.parent->header] = true;
      changed = true;
    }
    remove_unreachable_blocks(function_);
    return changed;
  }

  bool unroll_fully(const Loop& loop, const TripCount& count) {
    const uint64_t trips = does_nothing(loop) ? 0 : count.constant.value_or(kLargestRequest + 1);
    if (trips > kLargestRequest) return false;
    const uint64_t size = trips * trip_size(loop);
    if (const auto asked = request(loop); asked && trips > 1) {
      if ((*asked != 0 && *asked < trips) || !reserve(loop, size, true)) return false;
    } else if (trips > 1) {
      if (!loop.is_innermost || size > preferences_.unroll_budget) return false;
      if (is_better_pipelined(loop, trips) || !reserve(loop, size, false)) return false;
    }
    LoopCopier copier = copy(loop, count);
    for (uint64_t trip = 0; trip < trips; ++trip) copier.add_trip();
    copier.finish();
    return true;
  }

  bool unroll_partially(const Loop& loop, const TripCount& count) {
    if (!trips_fit(function_, count, native_)) return false;
    const auto asked = request(loop);
    if (asked && *asked <= 1) return false;
    if (const auto stream = find_stream(loop, count);
        stream && asked.value_or(0) % stream->factor == 0) {
      if (unroll_into_words(loop, count, *stream, asked)) return true;
    }
    if (!asked || *asked > kLargestRequest ||
        !reserve(loop, (*asked + 1) * trip_size(loop), true)) {
      return false;
    }
    LoopCopier copier = copy(loop, count);
    // An unknown count may be 2^width, so one trip is set aside for the second loop.
    const Value trips = emit_trips(copier.builder(), count, native_);
    add_rounds_and_rest(copier, trips, count.constant || count.walks_memory ? 0 : 1, *asked, {});
    return true;
  }

 private:
  LoopCopier copy(const Loop& loop, const TripCount& count) {
    return {function_, cloner_, nest_.loops, loop, count.test};
  }

  std::optional<uint64_t> request(const Loop& loop) const {
    return function_.attribute(function_.terminator(loop.latch), kUnroll);
  }

  uint64_t trip_size(const Loop& loop) const {
    return std::max(size_of(function_, loop.blocks), kLoopOverhead + 1) - kLoopOverhead;
  }

  /// A loop over vectors that finishes something in each trip overlaps its trips by itself. But an
  /// array of vectors becomes registers only when the loops that index it are gone.
  bool is_better_pipelined(const Loop& loop, uint64_t trips) const {
    constexpr uint64_t kLittleWork = 48;
    uint64_t work = 0;
    for (const Block block : loop.blocks) work += trips * vector_work(function_, block);
    if (work <= kLittleWork) return false;
    bool stores = false;
    for (const Block block : loop.blocks) {
      for (const Op op : function_.ops(block)) {
        if (!accessed_type(function_, function_[op]).is_vector()) continue;
        stores |= function_[op].opcode == kStore;
        const Value base = analysis::split_address(function_, function_[op].operands.back()).base;
        Value root = base;
        while (const OpData* advance = function_.defined_by(root, kAdvance)) {
          root = analysis::split_address(function_, advance->operands[0]).base;
        }
        if (root != base && function_.defined_by(root, kAlloca)) return false;
      }
    }
    return stores || work > preferences_.unroll_budget;
  }

  /// Makes room for `size` operations in the place of the loop.
  bool reserve(const Loop& loop, uint64_t size, bool is_requested) {
    const uint64_t growth = size - std::min<uint64_t>(size, size_of(function_, loop.blocks));
    if (is_requested ? function_size_ + growth > kLargestRequest
                     : growth > 0 && function_size_ + growth > preferences_.program_budget) {
      return false;
    }
    function_size_ += growth;
    return true;
  }

  bool does_nothing(const Loop& loop) const {
    if (!loop.is_innermost) return false;
    const auto is_used_later = [&](const Values& values) {
      for (const Value value : values) {
        for (const Use use : function_[value].uses) {
          if (!nest_.loops.contains(loop, function_[use.user].block)) return true;
        }
      }
      return false;
    };
    for (const Block block : loop.blocks) {
      if (is_used_later(function_[block].arguments)) return false;
      for (const Op op : function_.ops(block)) {
        const OpData& data = function_[op];
        if ((has_effects(data) && !data.is_terminator()) || is_used_later(data.results))
          return false;
      }
    }
    return true;
  }

  /// Memory and arithmetic overlap, so gathering bytes pays only while memory is the slower.
  bool is_bound_by_stores(const Loop& loop) const {
    constexpr unsigned kGatheringCost = 2;
    unsigned memory = 0;
    unsigned arithmetic = 0;
    for (const Op op : function_.ops(loop.header)) {
      const OpData& data = function_[op];
      if (data.opcode == kStore && function_.type(data.operands[0]).bytes() < kWordBytes) {
        memory += preferences_.narrow_store_cost;
        arithmetic += kGatheringCost;
      } else if (data.is(kReads | kWrites)) {
        ++memory;
      } else if (data.form() != Form::kCast) {
        arithmetic += size_of(function_, op);
      }
    }
    return arithmetic < memory + kLoopOverhead;
  }

  std::optional<Stream> find_stream(const Loop& loop, const TripCount& count) const {
    if (function_[count.test.branch].block != loop.header) return {};
    if (trip_size(loop) > preferences_.unroll_budget / 2 || !is_bound_by_stores(loop)) return {};
    for (const Value argument : function_[loop.header].arguments) {
      const auto pointer = analysis::find_induction(function_, nest_.loops, loop, argument);
      if (!pointer || function_.type(argument) != kBuffer || pointer->amount) continue;
      if (pointer->scale % kWordBytes == 0 || pointer->scale < -16 || pointer->scale > 16) continue;
      if (const auto stream = match_stream(loop, *pointer)) return stream;
    }
    return {};
  }

  std::optional<Stream> match_stream(const Loop& loop, const analysis::Induction& pointer) const {
    const int64_t step = std::abs(pointer.scale);
    const auto factor = static_cast<unsigned>(kWordBytes / std::gcd(step, kWordBytes));
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    int64_t bytes = 0;
    for (const Op op : function_.ops(loop.header)) {
      const OpData& store = function_[op];
      if (store.opcode != kStore) continue;
      const auto [base, offset] = analysis::split_address(function_, store.operands[1]);
      if (base != pointer.current) continue;
      const Type type = function_.type(store.operands[0]);
      if ((type != kI8 && type != kI16) || store.flags != 0 || !fits_signed(offset, 32)) return {};
      if (!can_wait(loop, op, factor)) return {};
      first = std::min(first, offset);
      last = std::max<int64_t>(last, offset + type.bytes());
      bytes += type.bytes();
      // A half-word shows its own alignment; bytes two at a time may never reach a boundary.
      if (factor == 2 && type == kI8 && ranges_.of(pointer.initial).trailing_known() == 0)
        return {};
    }
    if (bytes != step || last - first != step) return {};
    return Stream{pointer, pointer.scale > 0 ? first : last, factor};
  }

  /// Whether a store can be put off until the end of `factor` trips.
  bool can_wait(const Loop& loop, Op store, unsigned factor) const {
    bool is_later = false;
    for (const Op op : function_.ops(loop.header)) {
      if (is_later && aliasing_->may_conflict(store, op)) return false;
      if (aliasing_->conflict_distance(nest_.loops, loop, store, op).value_or(factor) < factor)
        return false;
      is_later |= op == store;
    }
    return true;
  }

  bool unroll_into_words(const Loop& loop, const TripCount& count, const Stream& stream,
                         std::optional<uint64_t> asked) {
    const analysis::Facts start = ranges_.of(stream.pointer.initial);
    const uint64_t unit = kWordBytes / stream.factor;
    const bool is_known = start.trailing_known() >= 2;
    if (start.trailing_known() >= 1 && (start.ones + stream.edge) % unit != 0) return false;
    const uint64_t most_trips = count.constant.value_or(most_trips_of(loop));
    if (most_trips < (is_known ? 2 * stream.factor : kFewestTripsToAlign)) return false;
    const uint64_t factor = asked.value_or(stream.factor);
    if (factor > kLargestRequest) return false;
    if (!reserve(loop, (factor + (is_known ? 1 : 2)) * (trip_size(loop) + kLoopOverhead),
                 asked.has_value()))
      return false;

    LoopCopier copier = copy(loop, count);
    Builder& builder = copier.builder();
    const Value trips = emit_trips(builder, count, native_);
    const Value edge =
        is_known
            ? builder.constant(native_, start.ones + stream.edge)
            : builder.cast(kAddress, builder.advance(stream.pointer.initial, stream.edge), native_);
    // In units, the step is odd, and so its own inverse modulo the factor.
    const Value units = builder.binary(kShrUI, edge, static_cast<uint64_t>(std::countr_zero(unit)));
    const uint64_t inverse = -(stream.pointer.scale / static_cast<int64_t>(unit));
    Value lead =
        builder.binary(kAndI, builder.binary(kMulI, units, inverse), uint64_t{stream.factor - 1});
    if (!count.constant && analysis::local_facts(function_, lead).constant() != 0) {
      lead = builder.select(builder.compare(Predicate::kUlt, lead, trips), lead, trips);
    }
    const Value rest = builder.binary(kSubI, trips, lead);
    copier.add_loop(lead, 1);
    add_rounds_and_rest(copier, rest, 0, factor,
                        LoopCopier::Alignment{stream.pointer.current, stream.edge});
    return true;
  }

  uint64_t most_trips_of(const Loop& loop) const {
    const auto countdown = analysis::find_countdown(function_, nest_.loops, loop);
    if (!countdown) return UINT64_MAX;
    return ranges_.at(countdown->counter.initial, loop.preheader).unsigned_max;
  }

  static void add_rounds_and_rest(LoopCopier& copier, Value trips, uint64_t set_aside,
                                  uint64_t factor, std::optional<LoopCopier::Alignment> alignment) {
    Builder& builder = copier.builder();
    const Value shared = builder.binary(kSubI, trips, set_aside);
    const Value rounds = builder.binary(kDivUI, shared, factor);
    const Value rest = builder.binary(kSubI, trips, builder.binary(kMulI, rounds, factor));
    copier.add_loop(rounds, factor, alignment);
    copier.add_loop(rest, 1);
    copier.finish();
  }

  Function& function_;
  const LoopNest& nest_;
  const Preferences& preferences_;
  Type native_;
  analysis::Ranges ranges_;
  /// Only for streams of stores.
  std::optional<analysis::Aliasing> aliasing_;
  Cloner cloner_;
  uint64_t function_size_;
};

bool unroll_in_rounds(Function& function, const Preferences& preferences,
                      bool (Unroller::*unroll)(const Loop&, const TripCount&)) {
  unsigned rounds = 0;
  for (; rounds < kMostRounds; ++rounds) {
    const auto nest = prepare_flat_loops(function);
    if (!nest || !Unroller(function, *nest, preferences).run(unroll)) break;
    canonicalize(function, preferences);
    simplify_control_flow(function, preferences);
    eliminate_dead_code(function, preferences);
  }
  return rounds > 0;
}

}  // namespace

bool unroll_fully(Function& function, const Preferences& preferences) {
  return unroll_in_rounds(function, preferences, &Unroller::unroll_fully);
}

bool unroll_partially(Function& function, const Preferences& preferences) {
  return unroll_in_rounds(function, preferences, &Unroller::unroll_partially);
}

}  // namespace heddle::transform
