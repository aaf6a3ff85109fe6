#include "codegen/liveness.h"

#include <algorithm>

namespace heddle::codegen {
namespace {

constexpr uint32_t kNever = ~uint32_t{0};

/// The blocks that write each unit, and those that read it before they write it, as linked lists.
struct Mentions {
  struct Link {
    BlockIndex block;
    uint32_t next;
  };
  struct Heads {
    uint32_t writers = kNever;
    uint32_t readers = kNever;
  };

  Mentions(const Function& function, const Liveness& liveness) : heads(function.unit_count) {
    links.reserve(2 * size_t{function.unit_count});
    for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
      for (const Instruction& instruction : function.blocks[block].instructions) {
        if (instruction.is_idle_copy()) continue;
        for (const Register reg : instruction.operands) {
          if (!liveness.follows(function, reg)) continue;
          for (const Unit unit : function.units(reg)) {
            if (!starts_with(heads[unit].writers, block)) add(heads[unit].readers, block);
          }
        }
        for (const Register reg : instruction.results) {
          if (!liveness.follows(function, reg)) continue;
          for (const Unit unit : function.units(reg)) add(heads[unit].writers, block);
        }
      }
    }
  }

  bool starts_with(uint32_t head, BlockIndex block) const {
    return head != kNever && links[head].block == block;
  }

  void add(uint32_t& head, BlockIndex block) {
    if (starts_with(head, block)) return;
    links.push_back({block, head});
    head = links.size() - 1;
  }

  std::vector<Heads> heads;
  std::vector<Link> links;
};

bool has_any(std::span<const Unit> set, Units units) {
  for (const Unit unit : units) {
    if (std::binary_search(set.begin(), set.end(), unit)) return true;
  }
  return false;
}

}  // namespace

Liveness::Liveness(const Function& function, ClassSet classes)
    : classes_(classes), in_(function.blocks.size()), out_(function.blocks.size()) {
  const Mentions mentions(function, *this);
  const Predecessors predecessors = find_predecessors(function);
  std::vector<Unit> last_written(function.blocks.size(), kNever);
  std::vector<BlockIndex> pending;
  const auto add = [](auto& set, Unit unit) {
    const bool is_new = set.empty() || set.back() != unit;
    if (is_new) set.push_back(unit);
    return is_new;
  };
  for (Unit unit = 0; unit < function.unit_count; ++unit) {
    const auto [writers, readers] = mentions.heads[unit];
    if (readers == kNever) continue;
    for (uint32_t link = writers; link != kNever; link = mentions.links[link].next) {
      last_written[mentions.links[link].block] = unit;
    }
    for (uint32_t link = readers; link != kNever; link = mentions.links[link].next) {
      pending.push_back(mentions.links[link].block);
    }
    while (!pending.empty()) {
      const BlockIndex block = pending.back();
      pending.pop_back();
      if (!add(in_[block], unit)) continue;
      for (const BlockIndex predecessor : predecessors[block]) {
        if (add(out_[predecessor], unit) && last_written[predecessor] != unit) {
          pending.push_back(predecessor);
        }
      }
    }
  }
}

bool Liveness::is_live_in(BlockIndex block, Units units) const {
  return has_any(in_[block], units);
}

bool Liveness::is_live_out(BlockIndex block, Units units) const {
  return has_any(out_[block], units);
}

void Liveness::add_live_in(BlockIndex block, Units units) {
  auto& set = in_[block];
  for (const Unit unit : units) {
    if (std::binary_search(set.begin(), set.end(), unit)) continue;
    set.push_back(unit);
    std::rotate(std::lower_bound(set.begin(), set.end() - 1, unit), set.end() - 1, set.end());
  }
}

}  // namespace heddle::codegen
