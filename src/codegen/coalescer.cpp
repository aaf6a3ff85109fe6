#include "codegen/coalescer.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "codegen/live_ranges.h"

namespace heddle::codegen {
namespace {

/// A value is not confined to fewer registers than this to save a copy.
constexpr size_t kAmpleClass = 8;

const Segment* first_ending_after(const LiveRange& range, uint32_t position) {
  return std::partition_point(range.begin(), range.end(),
                              [&](const Segment& each) { return each.end <= position; });
}

bool conflict(const LiveRange& left, const LiveRange& right) {
  if (left.size() > right.size()) return conflict(right, left);
  for (const Segment& segment : left) {
    for (const Segment* other = first_ending_after(right, segment.begin);
         other != right.end() && other->begin < segment.end; ++other) {
      if (other->value != segment.value) return true;
    }
  }
  return false;
}

/// Merges from the back, so that only the segments after the first new one move.
void absorb(LiveRange& range, LiveRange other) {
  if (range.size() < other.size()) std::swap(range, other);
  const auto is_covered = [&](const Segment& segment) {
    const Segment* around = first_ending_after(range, segment.begin);
    return around != range.end() && around->begin <= segment.begin && segment.end <= around->end;
  };
  if (std::ranges::all_of(other, is_covered)) return;
  size_t kept = range.size();
  range.append(other);
  size_t next = range.size();
  for (size_t added = other.size(); added > 0;) {
    const bool is_kept_later = kept > 0 && range[kept - 1].begin > other[added - 1].begin;
    range[--next] = is_kept_later ? range[--kept] : other[--added];
  }
  size_t last = next == 0 ? 0 : next - 1;
  for (size_t index = last + 1; index < range.size(); ++index) {
    if (range[index].begin < range[last].end) {
      range[last].end = std::max(range[last].end, range[index].end);
    } else {
      range[++last] = range[index];
    }
  }
  while (range.size() > last + 1) range.pop_back();
}

class Coalescer {
 public:
  Coalescer(Function& function, ClassSet classes)
      : function_(function),
        file_(function.machine.registers),
        classes_(classes),
        live_(function, Liveness(function, classes)) {
    homes_.reserve(function.virtuals.size());
    for (const VirtualRegister& each : function.virtuals) {
      homes_.push_back({each.whole, each.offset});
    }
  }

  void run() {
    std::vector<std::pair<float, BlockIndex>> blocks;
    blocks.reserve(function_.blocks.size());
    for (const Block& block : function_.blocks) blocks.emplace_back(-block.weight, blocks.size());
    std::sort(blocks.begin(), blocks.end());
    for (const auto& [weight, block] : blocks) {
      for (const Instruction& copy : function_.blocks[block].instructions) {
        if (copy.operation != kCopy) continue;
        try_merge(home_of(copy.results[0]), home_of(copy.operands[0]), block);
      }
    }
    for (Block& block : function_.blocks) {
      for (Instruction& instruction : block.instructions) {
        instruction.for_each_register([&](Register& reg) {
          const Home home = home_of(reg);
          if (home.whole == reg) return;
          reg = function_.part_of(home.whole, home.offset, function_.class_of(reg));
        });
      }
    }
  }

 private:
  /// Where a register lies: within which other, and from which of its units on.
  struct Home {
    Register whole;
    int offset;
  };

  Home home_of(Register reg) {
    Home home{reg, 0};
    while (!is_physical(home.whole)) {
      Home& parent = homes_[virtual_index(home.whole)];
      if (parent.whole == home.whole) break;
      if (!is_physical(parent.whole)) {
        const Home above = homes_[virtual_index(parent.whole)];
        parent = {above.whole, parent.offset + above.offset};
      }
      home = {parent.whole, home.offset + parent.offset};
    }
    return home;
  }

  void try_merge(Home outer, Home inner, BlockIndex block) {
    if (outer.whole == inner.whole) return;
    if (is_physical(inner.whole) || (!is_physical(outer.whole) &&
                                     function_[inner.whole].width > function_[outer.whole].width)) {
      std::swap(outer, inner);
    }
    if (is_physical(inner.whole)) return;
    const ClassIndex inner_class = function_.class_of(inner.whole);
    const Units kept = function_.units(outer.whole);
    const Units lost = function_.units(inner.whole);
    const int offset = outer.offset - inner.offset;
    if ((classes_ >> inner_class & 1) == 0 || offset < 0 || offset + lost.size() > kept.size()) {
      return;
    }
    std::optional<ClassIndex> merged_class;
    if (is_physical(outer.whole)) {
      const Register place = file_.part(outer.whole, offset, lost.size());
      if (place == kNoRegister || !file_.contains(inner_class, place)) return;
      // What lies in a physical register can never be spilled, so only short lives may.
      if (!stays_within(lost, block)) return;
    } else {
      merged_class = narrow(function_.class_of(outer.whole), offset, inner_class);
      if (!merged_class) return;
    }

    std::vector<LiveRange>& ranges = live_.ranges;
    for (unsigned i = 0; i < lost.size(); ++i) {
      if (conflict(ranges[kept[offset + i]], ranges[lost[i]])) return;
    }
    for (unsigned i = 0; i < lost.size(); ++i) {
      absorb(ranges[kept[offset + i]], std::move(ranges[lost[i]]));
    }
    homes_[virtual_index(inner.whole)] = {outer.whole, offset};
    if (merged_class) function_[outer.whole].register_class = *merged_class;
  }

  bool stays_within(Units units, BlockIndex block) const {
    for (const Unit unit : units) {
      const LiveRange& range = live_.ranges[unit];
      if (!range.empty() && (range.front().begin <= live_.block_starts[block] ||
                             range.back().end >= live_.block_starts[block + 1])) {
        return false;
      }
    }
    return true;
  }

  std::optional<ClassIndex> narrow(ClassIndex outer, int offset, ClassIndex inner) {
    if (outer == inner) return outer;
    if (!file_.share_units(outer, inner)) return std::nullopt;
    const auto [entry, is_new] = narrowed_.try_emplace({outer, offset, inner});
    if (!is_new) return entry->second;
    const auto size = [&](ClassIndex index) {
      return function_.machine.classes[index].members.size();
    };
    const std::optional<ClassIndex> found = file_.narrow(outer, offset, inner);
    const size_t before =
        file_.width(outer) == file_.width(inner) ? std::max(size(outer), size(inner)) : size(outer);
    if (found && size(*found) >= std::min(before, kAmpleClass)) entry->second = found;
    return entry->second;
  }

  Function& function_;
  const RegisterFile& file_;
  const ClassSet classes_;
  LiveRanges live_;
  /// By virtual register: a forest, whose roots are their own homes.
  std::vector<Home> homes_;
  std::map<std::tuple<ClassIndex, int, ClassIndex>, std::optional<ClassIndex>> narrowed_;
};

}  // namespace

void coalesce(Function& function, ClassSet classes) { Coalescer(function, classes).run(); }

}  // namespace heddle::codegen
