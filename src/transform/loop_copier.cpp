#include "transform/loop_copier.h"

#include "analysis/facts.h"
#include "transform/counted_loops.h"
#include "transform/operations.h"

namespace heddle::transform {

using namespace ir;

namespace {

/// A loop known to be this short is written out.
constexpr uint64_t kMostLooseTrips = 3;
constexpr unsigned kFoldingDepth = 6;

}  // namespace

LoopCopier::LoopCopier(Function& function, Cloner& cloner, const analysis::Loops& loops,
                       const analysis::Loop& loop, const analysis::BottomTest& test)
    : function_(function),
      cloner_(cloner),
      loop_(loop),
      test_(test),
      builder_(function, test.branch) {
  const Op entry = function.terminator(loop.preheader);
  state_ = function[entry].operands;
  function.erase(entry);
  builder_.move_to_end(loop.preheader);

  const auto note_results = [&](const Values& values) {
    for (const Value value : values) {
      std::vector<Use> outside;
      for (const Use use : function[value].uses) {
        if (!loops.contains(loop, function[use.user].block)) outside.push_back(use);
      }
      if (outside.empty()) continue;
      results_.emplace_back(value, std::move(outside));
      state_.push_back(any_value(builder_, function.type(value)));
    }
  };
  for (const Block block : loop.blocks) {
    if (block == loop.latch && block != function[test.branch].block) continue;
    body_.push_back(block);
    note_results(function[block].arguments);
    for (const Op op : function.ops(block)) note_results(function[op].results);
  }
}

void LoopCopier::add_trip() {
  const Values& arguments = function_[loop_.header].arguments;
  for (size_t i = 0; i < arguments.size(); ++i) cloner_.map(arguments[i], state_[i]);
  for (const Block block : body_)
    cloner_.map(block, block == loop_.header ? builder_.block() : Block{});
  cloner_.clone_blocks(body_);

  const Block bottom = cloner_(function_[test_.branch].block);
  function_.erase(function_.terminator(bottom));
  builder_.move_to_end(bottom);
  state_.clear();
  for (const Value next : function_[function_.terminator(loop_.latch)].operands)
    state_.push_back(cloner_(next));
  for (const auto& [value, uses] : results_) state_.push_back(cloner_(value));
}

void LoopCopier::assume(const Alignment& alignment) {
  Value& pointer = state_[function_[alignment.pointer].index];
  const Value aligned =
      builder_.assume_alignment(builder_.advance(pointer, alignment.offset), kI32.bytes());
  pointer = builder_.advance(aligned, -alignment.offset);
}

Block LoopCopier::add_block_for(std::span<const Value> values) {
  const Block block = function_.add_block();
  for (const Value value : values)
    function_.add_argument(block, function_.type(value), function_[value].name);
  return block;
}

void LoopCopier::add_loop(Value rounds, unsigned factor, std::optional<Alignment> alignment) {
  const auto known = analysis::local_facts(function_, rounds, kFoldingDepth).constant();
  if (known && (*known <= 1 || (factor == 1 && *known <= kMostLooseTrips))) {
    if (alignment && *known > 0) assume(*alignment);
    for (uint64_t trip = 0; trip < *known * factor; ++trip) add_trip();
    return;
  }
  const Block done = add_block_for(state_);
  const Block enter = function_.add_block();
  const Block skip = function_.add_block();
  const Value zero = builder_.constant(function_.type(rounds), 0);
  builder_.cond_branch(builder_.compare(Predicate::kNe, rounds, zero), enter, skip);
  builder_.move_to_end(skip);
  builder_.branch(done, state_);

  const Block header = add_block_for(function_[loop_.header].arguments);
  const size_t carried = function_[header].arguments.size();
  const Value counter =
      builder_.named(function_.add_argument(header, function_.type(rounds)), "trips");
  const auto branch_to_header = [&](Value count) {
    Values arguments = state_.from(0).first(carried);
    arguments.push_back(count);
    return builder_.branch(header, arguments);
  };
  builder_.move_to_end(enter);
  if (alignment) assume(*alignment);
  branch_to_header(rounds);

  builder_.move_to_end(header);
  state_ = function_[header].arguments;
  for (unsigned trip = 0; trip < factor; ++trip) add_trip();
  const auto [next, repeats] = emit_countdown(builder_, counter);
  const Block latch = function_.add_block();
  const Block leave = function_.add_block();
  builder_.cond_branch(repeats, latch, leave);
  builder_.move_to_end(latch);
  const Op back_edge = branch_to_header(next);
  function_[back_edge].attributes = function_[function_.terminator(loop_.latch)].attributes;
  function_.set_attribute(back_edge, kUnroll, 1);
  builder_.move_to_end(leave);
  builder_.branch(done, state_);

  builder_.move_to_end(done);
  state_ = function_[done].arguments;
}

void LoopCopier::finish() {
  builder_.branch(test_.exit);
  size_t index = state_.size() - results_.size();
  for (const auto& [value, uses] : results_) {
    for (const Use use : uses) function_.set_operand(use.user, use.operand, state_[index]);
    ++index;
  }
}

}  // namespace heddle::transform
