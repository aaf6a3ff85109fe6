#include "transform/vectorize/rewriter.h"

#include <algorithm>

#include "transform/counted_loops.h"
#include "transform/loop_copier.h"
#include "transform/operations.h"
#include "transform/vectorize/widener.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

class Rewriter {
 public:
  Rewriter(Function& function, const LoopBody& body, const Widths& widths,
           const Dependences& dependences, const analysis::TripCount& count, Type native)
      : function_(function),
        body_(body),
        widths_(widths),
        dependences_(dependences),
        count_(count),
        native_(native),
        back_edge_(function.terminator(body.loop.latch)),
        builder_(function, count.test.branch) {}

  void run(VectorPlan plan) {
    const Block finish = gather_results();
    const Op entry = function_.terminator(body_.loop.preheader);
    for (const Reduction& reduction : body_.reductions) {
      totals_.push_back(function_[entry].operands[function_[reduction.argument].index]);
    }
    function_.erase(entry);
    builder_.move_to_end(body_.loop.preheader);
    trips_ = emit_trips(builder_, count_, native_);
    done_ = builder_.constant(native_, 0);
    const Block scalar = add_block_for(state());

    const unsigned fewest = plan.tail_lanes != 0 ? plan.tail_lanes : plan.lanes;
    const uint64_t set_aside = body_.needs_last_trip ? 1 : 0;
    go_on_if(
        builder_.compare(Predicate::kUge, trips_, builder_.constant(native_, fewest + set_aside)),
        scalar, state());
    if (dependences_.checks() != 0) {
      go_on_if(dependences_.emit_checks(builder_, trips_, plan.lanes), scalar, state());
    }
    if (count_.constant) {
      add_known_parts(*count_.constant - set_aside, plan);
    } else {
      const Value shared = builder_.binary(kSubI, trips_, set_aside);
      for (const unsigned lanes : {plan.lanes, plan.tail_lanes}) {
        if (lanes != 0) add_loop(builder_.binary(kAndI, shared, -uint64_t{lanes}), lanes);
      }
    }
    if (!body_.needs_last_trip) {
      const Values finished = results();
      go_on_if(builder_.compare(Predicate::kNe, done_, trips_), finish, finished);
    }
    builder_.branch(scalar, state());
    resume_scalar_loop(scalar);
  }

 private:
  Values state() const {
    Values values = totals_;
    values.push_back(done_);
    return values;
  }

  Block add_block_for(const Values& values) {
    const Block block = function_.add_block();
    for (const Value value : values) function_.add_argument(block, function_.type(value));
    return block;
  }

  void go_on_if(Value condition, Block otherwise, const Values& arguments) {
    const Block onward = function_.add_block();
    const Block away = function_.add_block();
    builder_.cond_branch(condition, onward, away);
    builder_.move_to_end(away);
    builder_.branch(otherwise, arguments);
    builder_.move_to_end(onward);
  }

  /// Sends the loop's exit through a block that takes its results as arguments.
  Block gather_results() {
    const Block finish = add_block_for(body_.results);
    for (size_t i = 0; i < body_.results.size(); ++i) {
      const auto uses = function_[body_.results[i]].uses;
      for (const Use use : uses) {
        if (use.user == back_edge_ || function_[use.user].block == body_.loop.header) continue;
        function_.set_operand(use.user, use.operand, function_[finish].arguments[i]);
      }
    }
    const Block leave = function_.add_block();
    function_[count_.test.branch].successors = {body_.loop.latch, leave};
    builder_.move_to_end(leave);
    builder_.branch(finish, body_.results);
    builder_.move_to_end(finish);
    builder_.branch(count_.test.exit);
    return finish;
  }

  /// What the loop gives, if vectors did all of its trips.
  Values results() {
    TripValues last(body_, builder_, builder_.binary(kAddI, trips_, ~uint64_t{0}));
    Values values;
    for (const Value result : body_.results) {
      const auto found = std::ranges::find(body_.reductions, result, &Reduction::next);
      values.push_back(found == body_.reductions.end() ? last(result)
                                                       : totals_[found - body_.reductions.begin()]);
    }
    return values;
  }

  Values start_accumulators(unsigned lanes) {
    Values accumulators;
    for (size_t i = 0; i < totals_.size(); ++i) {
      const Type type = function_.type(totals_[i]);
      const Opcode combiner = body_.reductions[i].combiner;
      // The others come to no harm from taking the total so far many times over.
      const bool counts = combiner == kAddI || combiner == kMulI || combiner == kXorI;
      accumulators.push_back(
          counts ? builder_.constant(vector_type(type, lanes), *identity_of(combiner, type))
                 : builder_.splat(totals_[i], lanes));
    }
    return accumulators;
  }

  void fold(const Values& accumulators) {
    for (size_t i = 0; i < totals_.size(); ++i) {
      totals_[i] = builder_.reduce(body_.reductions[i].combiner, accumulators[i], totals_[i]);
    }
  }

  void add_known_parts(uint64_t trips, VectorPlan plan) {
    uint64_t done = 0;
    for (const unsigned lanes : {plan.lanes, plan.tail_lanes}) {
      const uint64_t rounds = lanes == 0 ? 0 : (trips - done) / lanes;
      done += rounds * lanes;
      const Value end = builder_.constant(native_, done);
      if (rounds == 1) {
        fold(Widener(body_, widths_, builder_, done_, lanes).emit(start_accumulators(lanes)));
      } else if (rounds > 1) {
        add_loop(end, lanes);
      }
      done_ = end;
    }
  }

  /// Does the trips from `done_` up to `end`, which may be none.
  void add_loop(Value end, unsigned lanes) {
    const Block after = add_block_for(totals_);
    go_on_if(builder_.compare(Predicate::kNe, done_, end), after, totals_);
    const Value rounds = builder_.binary(kShrUI, builder_.binary(kSubI, end, done_),
                                         static_cast<uint64_t>(std::countr_zero(lanes)));
    Values initial = {done_, rounds};
    initial.append(start_accumulators(lanes));
    const Block header = add_block_for(initial);
    builder_.branch(header, initial);

    builder_.move_to_end(header);
    const Values arguments = function_[header].arguments;
    const Value trip = builder_.named(arguments[0], "trip");
    const Values accumulators =
        Widener(body_, widths_, builder_, trip, lanes).emit(arguments.from(2));
    Values next = {builder_.binary(kAddI, trip, uint64_t{lanes})};
    const CountdownStep step = emit_countdown(builder_, builder_.named(arguments[1], "trips"));
    next.push_back(step.next);
    next.append(accumulators);
    const Block latch = function_.add_block();
    const Block leave = function_.add_block();
    builder_.cond_branch(step.repeats, latch, leave);
    builder_.move_to_end(latch);
    OpData& back_edge = function_[builder_.branch(header, next)];
    back_edge.attributes = function_[back_edge_].attributes;
    back_edge.place = function_[back_edge_].place;
    note_remark(function_, function_.terminator(latch), {lanes, dependences_.checks() != 0});
    if (lanes < widest_) function_.set_attribute(function_.terminator(latch), kUnroll, 1);
    widest_ = std::max(widest_, lanes);

    builder_.move_to_end(leave);
    fold(accumulators);
    builder_.branch(after, totals_);
    builder_.move_to_end(after);
    totals_ = function_[after].arguments;
    done_ = end;
  }

  void resume_scalar_loop(Block scalar) {
    const Block header = body_.loop.header;
    const Values arguments = function_[scalar].arguments;
    builder_.move_to_end(scalar);
    TripValues resumed(body_, builder_, arguments.back());
    Values initial;
    size_t total = 0;
    for (const Value argument : function_[header].arguments) {
      initial.push_back(body_.induction(argument) ? resumed(argument) : arguments[total++]);
    }
    initial.push_back(builder_.binary(kSubI, trips_, arguments.back()));
    builder_.branch(header, initial);

    builder_.move_before(count_.test.branch);
    const Value counter = builder_.named(function_.add_argument(header, native_), "trips");
    const CountdownStep step = emit_countdown(builder_, counter);
    function_.add_operand(back_edge_, step.next);
    function_.set_operand(count_.test.branch, 0, step.repeats);
    note_refusal(function_, back_edge_, {Obstacle::kRemainder});
    // It may have all the trips only if a check can fail.
    if (dependences_.checks() == 0) function_.set_attribute(back_edge_, kUnroll, 1);
  }

  Function& function_;
  const LoopBody& body_;
  const Widths& widths_;
  const Dependences& dependences_;
  const analysis::TripCount& count_;
  Type native_;
  Op back_edge_;
  Builder builder_;
  Value trips_;
  /// Where the builder stands: how many trips are done, and what each reduction has come to.
  Value done_;
  Values totals_;
  unsigned widest_ = 0;
};

}  // namespace

void rewrite_loop(Function& function, const LoopBody& body, const Widths& widths,
                  const Dependences& dependences, const analysis::TripCount& count, VectorPlan plan,
                  Type native) {
  Rewriter(function, body, widths, dependences, count, native).run(plan);
}

}  // namespace heddle::transform
