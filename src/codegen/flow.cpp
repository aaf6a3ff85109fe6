#include "codegen/flow.h"

#include <queue>
#include <tuple>

namespace heddle::codegen {
namespace {

/// The most instructions that are copied to save a jump, and to run during a loop's epilogue.
constexpr size_t kMaxTail = 8;
constexpr size_t kMaxTailOfLoop = 16;

/// Whether each block is the exit of a hardware loop, where the loop's last iterations finish.
std::vector<bool> find_loop_exits(const Function& function) {
  std::vector<bool> is_exit(function.blocks.size());
  for (const Block& block : function.blocks) {
    if (block.is_hardware_loop()) is_exit[block.successors[1]] = true;
  }
  return is_exit;
}

void skip_empty_blocks(Function& function) {
  const std::vector<bool> is_exit = find_loop_exits(function);
  std::vector<BlockIndex> order = reverse_postorder(function);
  std::reverse(order.begin(), order.end());
  // Successors come first in this order, so one step leads to the end of a chain.
  for (const BlockIndex index : order) {
    Block& block = function.blocks[index];
    for (BlockIndex& successor : block.successors) {
      const Block& next = function.blocks[successor];
      if (next.instructions.size() == 1 && next.ending() == kJump && !is_exit[successor]) {
        successor = next.successors[0];
      }
    }
    if (block.ending() == kBranch && block.successors[0] == block.successors[1]) {
      block.instructions.back() = {.operation = kJump, .place = block.instructions.back().place};
      block.successors.pop_back();
    }
  }
}

/// Keeps the blocks of `order` alone, in that order.
void reorder(Function& function, const std::vector<BlockIndex>& order) {
  std::vector<BlockIndex> positions(function.blocks.size());
  std::vector<Block> blocks;
  blocks.reserve(order.size());
  for (const BlockIndex index : order) {
    positions[index] = blocks.size();
    blocks.push_back(std::move(function.blocks[index]));
  }
  for (Block& block : blocks) {
    for (BlockIndex& successor : block.successors) successor = positions[successor];
  }
  function.blocks = std::move(blocks);
}

void replace_jump(Block& block, Block target) {
  block.instructions.pop_back();
  block.instructions.insert(block.instructions.end(),
                            std::move_iterator(target.instructions.begin()),
                            std::move_iterator(target.instructions.end()));
  block.successors = target.successors;
}

void join_straight_runs(Function& function) {
  const Predecessors predecessors = find_predecessors(function);
  for (Block& block : function.blocks) {
    while (!block.instructions.empty() && block.ending() == kJump &&
           predecessors[block.successors[0]].size() == 1) {
      replace_jump(block, std::exchange(function.blocks[block.successors[0]], {}));
    }
  }
}

/// The blocks are in reverse postorder. Of those whose earlier predecessors are placed, the next is
/// the deepest, which keeps loops together, and then the one that was reached last.
std::vector<BlockIndex> choose_order(const Function& function) {
  std::vector<size_t> waiting(function.blocks.size());
  for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
    for (const BlockIndex successor : function.blocks[block].successors) {
      if (successor > block) ++waiting[successor];
    }
  }
  std::vector<BlockIndex> order;
  std::priority_queue<std::tuple<unsigned, size_t, BlockIndex>> ready;
  ready.emplace(0, 0, 0);
  while (!ready.empty()) {
    const BlockIndex block = std::get<2>(ready.top());
    ready.pop();
    order.push_back(block);
    const Block& placed = function.blocks[block];
    for (const BlockIndex successor : placed.successors) {
      if (successor <= block || --waiting[successor] != 0) continue;
      const unsigned depth = function.blocks[successor].depth;
      ready.emplace(placed.is_hardware_loop() ? placed.depth : depth, order.size(), successor);
    }
  }
  return order;
}

bool enters_hardware_loop(const Function& function, const Block& block) {
  return block.ending() == kJump && function.blocks[block.successors[0]].is_hardware_loop();
}

void copy_tails(Function& function) {
  for (BlockIndex index = 0; index < function.blocks.size(); ++index) {
    Block& block = function.blocks[index];
    const bool has_epilogue = index > 0 && function.blocks[index - 1].loop.stages > 1;
    if (block.ending() != kJump || (block.successors[0] == index + 1 && !has_epilogue)) continue;
    const Block& target = function.blocks[block.successors[0]];
    if (target.instructions.size() > (has_epilogue ? kMaxTailOfLoop : kMaxTail) ||
        &target == &block || target.is_hardware_loop() || enters_hardware_loop(function, target)) {
      continue;
    }
    const size_t first = block.instructions.size() - 1;
    replace_jump(block, target);
    // The block may now hold two iterations of one, whose accesses do not compare.
    for (Instruction& copy : std::span(block.instructions).subspan(first)) {
      const Access access = function.accesses[copy.access];
      if (access.scope < Access::kFirstBlockScope) continue;
      copy.access = function.add_access({.scope = access.scope, .origin = access.origin});
    }
  }
}

/// The reachable blocks, in the order that they have.
std::vector<BlockIndex> present_order(const Function& function) {
  std::vector<BlockIndex> order = reverse_postorder(function);
  std::sort(order.begin(), order.end());
  return order;
}

/// Makes each branch fall through to its second successor, by way of a jump if neither is next.
void orient_branches(Function& function) {
  const std::vector<BlockIndex> order = present_order(function);
  std::vector<BlockIndex> longer_order;
  for (size_t position = 0; position < order.size(); ++position) {
    longer_order.push_back(order[position]);
    Block& block = function.blocks[order[position]];
    Instruction& end = block.instructions.back();
    auto& successors = block.successors;
    const BlockIndex next = position + 1 < order.size() ? order[position + 1] : 0;
    const bool is_common = end.operation == kBranch || end.operation == kBranchIfZero;
    if ((!is_common && !function.operation(end).is(kBranches)) || successors[1] == next) continue;
    // With neither next, the way back into a loop is the one to reach in a single branch.
    if ((successors[0] == next || successors[1] < successors[0]) &&
        (is_common || function.machine.invert_branch(end))) {
      if (is_common) end.operation = end.operation == kBranch ? kBranchIfZero : kBranch;
      std::swap(successors[0], successors[1]);
    }
    if (successors[1] == next) continue;
    longer_order.push_back(function.blocks.size());
    const BlockIndex target = std::exchange(successors[1], longer_order.back());
    function.blocks.push_back({{{.operation = kJump, .place = end.place}}, {target}});
  }
  reorder(function, longer_order);
}

void drop_jumps_to_next(Function& function) {
  for (BlockIndex index = 0; index < function.blocks.size(); ++index) {
    Block& block = function.blocks[index];
    if (block.ending() == kJump && block.successors[0] == index + 1) block.instructions.pop_back();
  }
}

void split_at_calls(Function& function) {
  const auto is_call = [](const Instruction& each) { return each.operation == kCall; };
  std::vector<BlockIndex> order;
  for (BlockIndex piece : present_order(function)) {
    const std::vector<Instruction>& all = function.blocks[piece].instructions;
    if (std::none_of(all.begin(), all.end(), is_call)) {
      order.push_back(piece);
      continue;
    }
    const auto successors = function.blocks[piece].successors;
    for (Instruction& instruction : std::exchange(function.blocks[piece].instructions, {})) {
      function.blocks[piece].instructions.push_back(std::move(instruction));
      if (function.blocks[piece].ending() != kCall) continue;
      order.push_back(piece);
      piece = function.add_block(function.blocks[piece].depth);
      function.blocks[order.back()].successors = {piece};
    }
    function.blocks[piece].successors = successors;
    order.push_back(piece);
  }
  reorder(function, order);
}

}  // namespace

void arrange_blocks(Function& function, bool copies_tails) {
  const Machine& machine = function.machine;
  if (!machine.keeps_block_order) {
    skip_empty_blocks(function);
    reorder(function, reverse_postorder(function));
    join_straight_runs(function);
    reorder(function, reverse_postorder(function));
    reorder(function, choose_order(function));
  }
  orient_branches(function);
  if (copies_tails && !machine.keeps_block_order) {
    copy_tails(function);
    orient_branches(function);
  }
  if (machine.has_exposed_pipeline) {
    split_at_calls(function);
  } else {
    drop_jumps_to_next(function);
  }
}

}  // namespace heddle::codegen
