#include "transform/control_flow.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/clone.h"

namespace heddle::transform {

using namespace ir;

bool is_flat(const Function& function) {
  const auto has_shape = [&](const Values& values) {
    bool found = false;
    for (const Value value : values) {
      found |= function.type(value).kind() > TypeKind::kBuffer && !function.type(value).is_vector();
    }
    return found;
  };
  for (const Block block : function.blocks) {
    if (has_shape(function[block].arguments)) return false;
    for (const Op op : function.ops(block)) {
      if (function[op].is(kHasRegions) || has_shape(function[op].results)) return false;
    }
  }
  return true;
}

bool remove_unreachable_blocks(Function& function) {
  if (function.blocks.size() == 1) return false;
  SmallVector<bool, 256> is_reached;
  is_reached.resize(function.block_count());
  SmallVector<Block, 64> reached{function.entry()};
  is_reached[function.entry().index] = true;
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const Block target : function.successors(reached[i])) {
      if (!std::exchange(is_reached[target.index], true)) reached.push_back(target);
    }
  }
  if (reached.size() == function.blocks.size()) return false;
  return std::erase_if(function.blocks, [&](Block block) {
           if (!is_reached[block.index]) function.clear_block(block);
           return !is_reached[block.index];
         }) > 0;
}

bool prepare_flat(Function& function) {
  if (!is_flat(function)) return false;
  remove_unreachable_blocks(function);
  return true;
}

bool is_cycle_header(const BlockGraph& graph, Block block) {
  const auto sources = graph.predecessors(block);
  // They are listed by rising position.
  return !sources.empty() && graph.position(sources.back()) >= graph.position(block);
}

bool only_branches(const Function& function, Block block) {
  const Op first = function[block].first;
  return first && function[first].opcode == Opcode::kBranch;
}

Block split_after(Function& function, Op op) {
  const Block rest = function.add_block();
  function.move_tail(function[op].next, rest);
  for (const Value result : function[op].results) {
    function.replace_uses(result, function.add_argument(rest, function.type(result)));
  }
  return rest;
}

std::vector<Block> splice_blocks(Function& caller, Op call, const Function& callee) {
  Cloner cloner(callee, caller);
  for (size_t i = 0; i < callee.parameters().size(); ++i) {
    cloner.map(callee.parameters()[i], caller[call].operands[i]);
  }
  cloner.map(callee.entry(), caller[call].block);
  const Block rest = split_after(caller, call);
  std::vector<Block> copies = cloner.clone_blocks(callee.blocks);
  caller.erase(call);
  for (const Block block : copies) {
    const OpData& terminator = caller[caller.terminator(block)];
    if (terminator.opcode == Opcode::kReturn) set_branch(caller, block, rest, terminator.operands);
  }
  return copies;
}

Block intercept(Function& function, Block target, std::span<const Block> sources) {
  const Block block = function.add_block();
  for (const Value argument : function[target].arguments) {
    function.add_argument(block, function.type(argument), function[argument].name);
  }
  Builder builder(function, function.terminator(sources[0]));
  builder.move_to_end(block);
  OpData& branch = function[builder.branch(target, function[block].arguments)];
  for (const Block source : sources) {
    OpData& terminator = function[function.terminator(source)];
    *std::find(terminator.successors.begin(), terminator.successors.end(), target) = block;
    // A loop's hints stay on its back edge.
    if (!terminator.attributes.empty())
      branch.attributes = std::exchange(terminator.attributes, {});
  }
  return block;
}

void set_branch(Function& function, Block block, Block target, const Values& arguments) {
  const Op old = function.terminator(block);
  Builder(function, old).branch(target, arguments);
  function.erase(old);
}

bool fold_branch(Function& function, Op branch) {
  const OpData& data = function[branch];
  if (data.opcode != Opcode::kCondBranch) return false;
  const auto condition = function.constant_bits(data.operands[0]);
  if (!condition && data.successors[0] != data.successors[1]) return false;
  set_branch(function, data.block, data.successors[condition == 0 ? 1 : 0]);
  return true;
}

Dominance prepare_dominance(Function& function) {
  Dominance dominance(function);
  if (dominance.order().size() < function.blocks.size()) remove_unreachable_blocks(function);
  return dominance;
}

std::unique_ptr<LoopNest> prepare_loops(Function& function) {
  return function.blocks.size() > 1 && is_flat(function) ? prepare_flat_loops(function) : nullptr;
}

std::unique_ptr<LoopNest> prepare_flat_loops(Function& function) {
  if (function.blocks.size() == 1) return nullptr;
  auto nest = std::make_unique<LoopNest>(function);
  if (nest->dominance.order().size() < function.blocks.size()) remove_unreachable_blocks(function);
  if (nest->loops.all().empty()) return nullptr;

  const size_t blocks_before = function.blocks.size();
  for (const analysis::Loop& loop : nest->loops.all()) {
    SmallVector<Block, 4> entries;
    SmallVector<Block, 4> latches;
    for (const Block source : nest->dominance.predecessors(loop.header)) {
      (nest->loops.contains(loop, source) ? latches : entries).push_back(source);
    }
    if (!loop.preheader) intercept(function, loop.header, entries);
    if (!loop.latch) intercept(function, loop.header, latches);
  }
  if (function.blocks.size() != blocks_before) nest = std::make_unique<LoopNest>(function);
  return nest;
}

Block bottom_of(const Function& function, const Dominance& dominance, const analysis::Loop& loop) {
  const auto sources = dominance.predecessors(loop.latch);
  const bool is_empty = only_branches(function, loop.latch) && sources.size() == 1;
  return is_empty && function[loop.latch].arguments.empty() ? sources[0] : loop.latch;
}

bool runs_in_every_trip(const Dominance& dominance, const analysis::Loop& loop, Block block) {
  return dominance.dominates(block, loop.latch) &&
         std::all_of(loop.exits.begin(), loop.exits.end(),
                     [&](analysis::Edge exit) { return dominance.dominates(block, exit.from); });
}

}  // namespace heddle::transform
