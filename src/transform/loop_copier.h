// Replaces a loop that is tested at its bottom by any run of single trips and counted loops. The
// caller sees to it that they add up to the trips of the original.
#pragma once

#include "analysis/induction.h"
#include "ir/builder.h"
#include "ir/clone.h"

namespace heddle::transform {

/// The attribute on a loop, or on its back edge: how many trips to join into one. 0 means all.
constexpr std::string_view kUnroll = "unroll";

class LoopCopier {
 public:
  /// One cloner can serve all the loops of a function, later ones first.
  LoopCopier(ir::Function& function, ir::Cloner& cloner, const analysis::Loops& loops,
             const analysis::Loop& loop, const analysis::BottomTest& test);

  /// Stands where the next trip will go.
  ir::Builder& builder() { return builder_; }
  /// What an argument of the header will be in the next trip.
  ir::Value argument(ir::Value original) const { return state_[function_[original].index]; }

  /// A pointer among the header's arguments, which plus `offset` is a multiple of four.
  struct Alignment {
    ir::Value pointer;
    int64_t offset = 0;
  };

  void add_trip();
  /// Adds `rounds` times `factor` trips. `rounds` may be 0; if it is not, `alignment` holds.
  void add_loop(ir::Value rounds, unsigned factor, std::optional<Alignment> alignment = {});
  /// Goes on to the exit. The original is left unreachable.
  void finish();

 private:
  void assume(const Alignment& alignment);
  ir::Block add_block_for(std::span<const ir::Value> values);

  ir::Function& function_;
  ir::Cloner& cloner_;
  const analysis::Loop& loop_;
  analysis::BottomTest test_;
  ir::Builder builder_;
  /// All but an empty latch.
  std::vector<ir::Block> body_;
  /// The values that are used after the loop, with those uses.
  std::vector<std::pair<ir::Value, std::vector<ir::Use>>> results_;
  /// The header's arguments for the next trip, then the results of the last one.
  ir::Values state_;
};

}  // namespace heddle::transform
