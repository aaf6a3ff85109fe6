#include "transform/ssa.h"

#include "transform/control_flow.h"
#include "transform/operations.h"

namespace heddle::transform {

using namespace ir;

SsaBuilder::SsaBuilder(Function& function)
    : function_(function), dominance_(function), nodes_(function.block_count()) {
  for (const Block join : dominance_.order()) {
    const Block parent = dominance_.immediate_dominator(join);
    for (Block block : dominance_.predecessors(join)) {
      for (; block != parent; block = dominance_.immediate_dominator(block)) {
        auto& frontier = nodes_[block.index].frontier;
        if (!frontier.empty() && frontier.back() == join) break;
        frontier.push_back(join);
      }
    }
  }
}

void SsaBuilder::begin(Type type, Name name, std::span<const Block> defining_blocks) {
  ++variable_;
  type_ = type;
  name_ = name;
  marks_.assign(defining_blocks.begin(), defining_blocks.end());
  for (size_t i = 0; i < marks_.size(); ++i) {
    for (const Block join : nodes_[marks_[i].index].frontier) {
      if (std::exchange(nodes_[join.index].joins, variable_) != variable_) marks_.push_back(join);
    }
  }
}

Block SsaBuilder::nearest_mark_above(Block block) const {
  Block nearest = function_.entry();
  for (const Block mark : marks_) {
    if (mark != block && dominance_.dominates(mark, block) && dominance_.dominates(nearest, mark)) {
      nearest = mark;
    }
  }
  return nearest;
}

void SsaBuilder::define(Block block, Value value) {
  nodes_[block.index].knows = variable_;
  nodes_[block.index].value = value;
}

Value SsaBuilder::current(Block block) {
  SmallVector<Block, 16> path;
  while (nodes_[block.index].knows != variable_) {
    if (nodes_[block.index].joins == variable_) {
      define(block, function_.add_argument(block, type_, name_));
      unfinished_.push_back(block);
    } else if (block == function_.entry()) {
      Builder builder(function_, function_[block].first);
      define(block, any_value(builder, type_));
    } else {
      path.push_back(block);
      // A long way up costs more than a look at each of a few marks.
      block = path.size() > marks_.size() ? nearest_mark_above(block)
                                          : dominance_.immediate_dominator(block);
    }
  }
  const Value value = nodes_[block.index].value;
  for (const Block below : path) define(below, value);
  return value;
}

void SsaBuilder::finish() {
  while (!unfinished_.empty()) {
    const Block join = unfinished_.back();
    unfinished_.pop_back();
    const auto sources = dominance_.predecessors(join);
    auto& branches = nodes_[join.index].branches;
    for (size_t i = 0; i < sources.size(); ++i) {
      if (i == branches.size()) {
        Op branch = function_.terminator(sources[i]);
        if (function_[branch].opcode == Opcode::kCondBranch) {
          // The new block must take no arguments, so hide the one that the join has gained.
          const Values arguments = std::exchange(function_[join].arguments, {});
          branch = function_.terminator(intercept(function_, join, sources.subspan(i, 1)));
          function_[join].arguments = arguments;
        }
        branches.push_back(branch);
      }
      function_.add_operand(branches[i], current(sources[i]));
    }
  }
}

Block BlockDuplicator::duplicate(Block block, std::span<const Block> sources) {
  const Block copy = function_.add_block();
  Values defined = function_[block].arguments;
  for (const Value argument : defined) {
    const ValueData& data = function_[argument];
    cloner_.map(argument, function_.add_argument(copy, data.type, data.name));
  }
  for (const Op op : function_.ops(block)) {
    cloner_.clone(op, copy);
    defined.append(function_[op].results);
  }
  for (const Value value : defined) {
    if (copies_[value].empty()) originals_.push_back(value);
    copies_[value].push_back(cloner_(value));
    cloner_.map(value, Value{});
  }
  for (const Block source : sources) function_[function_.terminator(source)].successors = {copy};
  has_copied_ = true;
  return copy;
}

bool BlockDuplicator::finish() {
  if (!has_copied_) return false;
  remove_unreachable_blocks(function_);
  SsaBuilder ssa(function_);
  for (const Value original : originals_) {
    Values versions{original};
    versions.append(copies_[original]);
    SmallVector<Block, 4> blocks;
    Values reachable;
    for (const Value version : versions) {
      const Block block = function_.block_of(version);
      if (!block || !ssa.dominance().is_reachable(block)) continue;
      blocks.push_back(block);
      reachable.push_back(version);
    }
    ssa.begin(function_.type(original), function_[original].name, blocks);
    for (size_t i = 0; i < blocks.size(); ++i) ssa.define(blocks[i], reachable[i]);
    const auto uses = function_[original].uses;
    for (const Use use : uses) {
      function_.set_operand(use.user, use.operand, ssa.current(function_[use.user].block));
    }
    ssa.finish();
  }
  return true;
}

}  // namespace heddle::transform
