#include "target/spirv/structure.h"

#include <algorithm>

#include "ir/dominance.h"

namespace heddle::spirv {
namespace {

using namespace ir;

// Drivers limit nesting. Past these depths a flat sequence does the same work with more tests.
constexpr unsigned kMostNestedLoops = 12;
constexpr unsigned kMostNestedBlocks = 12;
/// Longer sequences are cut into groups, so that a jump passes few tests.
constexpr size_t kMostParts = 8;

class StructureFinder {
 public:
  explicit StructureFinder(const Function& function) : function_(function), graph_(function) {}

  Structure find() {
    structure_.body = arrange(graph_.order(), 0);
    find_live_values();
    return std::move(structure_);
  }

 private:
  /// Splits `blocks`, which are in reverse postorder, into strongly connected components in
  /// topological order (Kosaraju). In a loop, edges to the first block do not count.
  Part arrange(const std::vector<Block>& blocks, unsigned depth) {
    const uint32_t sequence = ++sequences_;
    for (const Block block : blocks) unplaced_in_[block] = sequence;
    Part whole{.is_loop = depth > 0, .first = next_number_, .loops = depth > 0 ? 1U : 0U};
    for (const Block block : blocks) {
      if (unplaced_in_[block] != sequence) continue;
      unplaced_in_[block] = 0;
      const bool may_start_loop = block != blocks.front() && depth < kMostNestedLoops;
      const std::vector<Block> loop =
          may_start_loop ? take_loop(block, sequence) : std::vector<Block>();
      if (!loop.empty()) {
        whole.loops += whole.parts.emplace_back(arrange(loop, depth + 1)).loops;
      } else if (!nest_in_predecessor(block, sequence)) {
        structure_.root[block] = block;
        structure_.number[block] = next_number_;
        whole.parts.push_back({.block = block, .first = next_number_, .last = next_number_});
        ++next_number_;
      }
    }
    whole.last = next_number_ - 1;
    while (whole.parts.size() > kMostParts) group(whole.parts);
    return whole;
  }

  /// The unplaced blocks that lead back to `header`, after it; or nothing.
  std::vector<Block> take_loop(Block header, uint32_t sequence) {
    std::vector<Block> loop = {header};
    bool is_own_predecessor = false;
    for (size_t next = 0; next < loop.size(); ++next) {
      for (const Block from : graph_.predecessors(loop[next])) {
        is_own_predecessor |= from == header;
        if (unplaced_in_[from] != sequence) continue;
        unplaced_in_[from] = 0;
        loop.push_back(from);
      }
    }
    if (!is_own_predecessor) return {};
    std::ranges::sort(loop, {}, [&](Block block) { return graph_.position(block); });
    return loop;
  }

  bool nest_in_predecessor(Block block, uint32_t sequence) {
    placed_in_[block] = sequence;
    const std::span<const Block> from = graph_.predecessors(block);
    if (from.size() != 1 || placed_in_[from[0]] != sequence) return false;
    const unsigned nesting = nesting_[from[0]] + 1;
    if (nesting > kMostNestedBlocks) return false;
    const Block root = structure_.root[from[0]];
    nesting_[block] = nesting;
    structure_.root[block] = root;
    return true;
  }

  static void group(std::vector<Part>& parts) {
    std::vector<Part> groups;
    for (Part& part : parts) {
      if (groups.empty() || groups.back().parts.size() == kMostParts) {
        groups.push_back({.first = part.first});
      }
      groups.back().last = part.last;
      groups.back().parts.push_back(std::move(part));
    }
    parts = std::move(groups);
  }

  void find_live_values() {
    for (const Block block : graph_.order()) {
      const uint32_t here = structure_.number[structure_.root[block]];
      for (const Block to : function_.successors(block)) {
        if (structure_.root[to] == to && structure_.number[to] <= here) is_resumed_[to] = true;
      }
    }
    for (const Block block : graph_.order()) {
      for (const Value argument : function_[block].arguments) {
        if (block == function_.entry()) break;
        if (is_resumed_[block] || outlives_a_pause(argument, block)) {
          structure_.live_at_pauses.push_back(argument);
        }
      }
      for (const Op op : function_.ops(block)) {
        if (function_[op].opcode == Opcode::kConstant) continue;
        for (const Value result : function_[op].results) {
          if (outlives_a_pause(result, block)) structure_.live_at_pauses.push_back(result);
        }
      }
    }
  }

  /// Walks back from each use towards the definition.
  bool outlives_a_pause(Value value, Block home) {
    std::vector<Block> work;
    for (const Use& use : function_[value].uses) work.push_back(function_[use.user].block);
    while (!work.empty()) {
      const Block block = work.back();
      work.pop_back();
      if (block == home || std::exchange(visited_for_[block], value) == value) continue;
      if (is_resumed_[block]) return true;
      for (const Block from : graph_.predecessors(block)) work.push_back(from);
    }
    return false;
  }

  const Function& function_;
  const Dominance graph_;
  Structure structure_;
  uint32_t sequences_ = 0;
  uint32_t next_number_ = 0;
  SideTable<Block, uint32_t> unplaced_in_;
  SideTable<Block, uint32_t> placed_in_;
  SideTable<Block, unsigned> nesting_;
  SideTable<Block, bool> is_resumed_;
  SideTable<Block, Value> visited_for_;
};

}  // namespace

Structure find_structure(const Function& function) { return StructureFinder(function).find(); }

}  // namespace heddle::spirv
