// The edits to blocks and branches that several passes make.
#pragma once

#include "analysis/loops.h"

namespace heddle::transform {

/// Whether the body is blocks and branches alone, without regions or views.
bool is_flat(const ir::Function& function);

/// Returns whether there were any.
bool remove_unreachable_blocks(ir::Function& function);

/// What most passes start with: false if the function is not flat, else it has no unreachable
/// block.
bool prepare_flat(ir::Function& function);

/// Whether a branch comes back to `block`.
bool is_cycle_header(const ir::BlockGraph& graph, ir::Block block);

/// Whether the block holds a `cfg.br` and nothing else.
bool only_branches(const ir::Function& function, ir::Block block);

/// Moves what follows `op` into a new block, whose arguments take the place of its results. Both
/// `op` and its unfinished block are the caller's to deal with.
ir::Block split_after(ir::Function& function, ir::Op op);

/// Copies the body of `callee` over a call that is outside any region: its returns branch to the
/// rest of the call's block. Gives the copies, of which the first is that block.
std::vector<ir::Block> splice_blocks(ir::Function& caller, ir::Op call, const ir::Function& callee);

/// Puts a new block in front of `target` on one edge from each of `sources`, and returns it.
ir::Block intercept(ir::Function& function, ir::Block target, std::span<const ir::Block> sources);

/// Replaces the terminator of `block`.
void set_branch(ir::Function& function, ir::Block block, ir::Block target,
                const ir::Values& arguments = {});

/// Makes a conditional branch unconditional if it can go only one way.
bool fold_branch(ir::Function& function, ir::Op branch);

/// Dominance and loops together.
struct LoopNest {
  explicit LoopNest(const ir::Function& function)
      : dominance(function), loops(function, dominance) {}

  ir::Dominance dominance;
  analysis::Loops loops;
};

/// Also removes the unreachable blocks.
ir::Dominance prepare_dominance(ir::Function& function);

/// Gives each loop of a flat function a preheader and a single latch. Null if there is no loop.
std::unique_ptr<LoopNest> prepare_flat_loops(ir::Function& function);
/// The same for any function. Null if it is not flat.
std::unique_ptr<LoopNest> prepare_loops(ir::Function& function);

/// The last block of a trip that does any work: the latch, or what leads to an empty one.
ir::Block bottom_of(const ir::Function& function, const ir::Dominance& dominance,
                    const analysis::Loop& loop);

/// Whether the loop cannot be left, nor go round, without running `block`.
bool runs_in_every_trip(const ir::Dominance& dominance, const analysis::Loop& loop,
                        ir::Block block);

}  // namespace heddle::transform
