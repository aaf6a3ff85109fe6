// Moves a loop's test to its bottom, by copying the header in front of the loop as a guard. A trip
// then takes one branch, and the body is sure to run once the loop is entered.
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/ssa.h"

namespace heddle::transform {
namespace {

using namespace ir;
using analysis::Loop;

constexpr unsigned kLargestHeader = 20;
constexpr unsigned kLargestLatch = 4;

bool exits(const Loop& loop, Block block) {
  for (const analysis::Edge exit : loop.exits) {
    if (exit.from == block) return true;
  }
  return false;
}

/// Whether the latch follows a test, and does so little that it can run before that instead.
bool has_light_latch(const Function& function, const Dominance& dominance, const Loop& loop) {
  const auto sources = dominance.predecessors(loop.latch);
  if (loop.latch == loop.header || sources.size() != 1 || !exits(loop, sources[0])) return false;
  for (const Op op : function.ops(loop.latch)) {
    if (function[op].opcode != Opcode::kBranch && !is_speculatable(function, op)) return false;
  }
  return size_of(function, loop.latch) <= kLargestLatch;
}

}  // namespace

bool rotate_loops(Function& function, const Preferences&) {
  const auto nest = prepare_flat_loops(function);
  if (!nest) return false;
  bool changed = false;
  BlockDuplicator duplicator(function);
  for (const Loop& loop : nest->loops.all()) {
    if (exits(loop, bottom_of(function, nest->dominance, loop))) continue;
    if (exits(loop, loop.header) && can_copy(function, loop.header) &&
        size_of(function, loop.header) <= kLargestHeader) {
      duplicator.duplicate(loop.header, {&loop.preheader, 1});
      const auto targets = function.successors(loop.header);
      const Block body = targets[nest->loops.contains(loop, targets[0]) ? 0 : 1];
      const Block latch = intercept(function, body, {&loop.header, 1});
      std::swap(function[function.terminator(latch)].attributes,
                function[function.terminator(loop.latch)].attributes);
    } else if (has_light_latch(function, nest->dominance, loop)) {
      const Op test = function.terminator(nest->dominance.predecessors(loop.latch)[0]);
      for (const Op op : function.ops(loop.latch)) {
        if (!function[op].is_terminator()) function.move_before(op, test);
      }
      changed = true;
    }
  }
  return duplicator.finish() || changed;
}

}  // namespace heddle::transform
