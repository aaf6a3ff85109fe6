// Walks the dominator tree, and the regions within each block, reusing what is already known: the
// result of an equal operation above, or what a load or store above showed to be in memory.
#include <algorithm>

#include "analysis/aliasing.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Address;
using analysis::Footprint;

/// These bound the time; past them, knowledge of memory is dropped.
constexpr size_t kMostFacts = 32;
constexpr size_t kMostBlocksBetween = 64;
constexpr size_t kMostWrites = 1024;

/// What lies at an address, and the load or store that showed it.
struct Content {
  Footprint* footprint;
  Address address;
  Value value;
  Op op;
};

/// The footprints of all that a block writes, as a range of handles.
struct Writes {
  uint32_t first;
  uint32_t end;
};

using Contents = SmallVector<Content, 16>;

template <typename Test>
void drop_if(Contents& contents, Test test) {
  contents.resize(std::remove_if(contents.begin(), contents.end(), test) - contents.begin());
}

uint64_t hash(const Function& function, const OpData& op) {
  constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
  uint64_t sum = static_cast<uint64_t>(op.opcode) << 32 | function.type(op.result()).key();
  // A sum, so that the order of operands does not matter.
  for (const Value operand : op.operands) sum += ((operand.index + 1) * kMixer) >> 17;
  for (const int64_t immediate : op.immediates) sum = sum * kMixer + immediate;
  return ((sum + op.symbol.index) * kMixer) >> 32;
}

bool are_equal(const Function& function, const OpData& left, const OpData& right) {
  if (!same_computation(function, left, right)) return false;
  // The order of floats decides which NaN comes out.
  const bool commutes = left.is(kCommutative) && left.form() == Form::kIntBinary;
  return left.operands == right.operands || (commutes && left.operands[0] == right.operands[1] &&
                                             left.operands[1] == right.operands[0]);
}

class CommonSubexpressions {
 public:
  explicit CommonSubexpressions(Function& function)
      : function_(function),
        dominance_(prepare_dominance(function)),
        table_(std::bit_ceil(function.op_count() + function.op_count() / 4)) {
    is_above_.reserve(function.block_count());
  }

  bool run() {
    struct Frame {
      Block block;
      Contents contents;
      size_t next_child = 0;
    };
    std::vector<Frame> path;
    path.reserve(16);
    path.push_back({function_.entry()});
    visit(function_.entry(), path.back().contents);
    while (!path.empty()) {
      Frame& top = path.back();
      const auto children = dominance_.children(top.block);
      if (top.next_child == children.size()) {
        is_above_[top.block] = false;
        path.pop_back();
        continue;
      }
      const Block parent = top.block;
      Frame& child = path.emplace_back(Frame{children[top.next_child++], top.contents});
      forget_writes_between(parent, child.block, child.contents);
      visit(child.block, child.contents);
    }
    return changed_;
  }

 private:
  void visit(Block block, Contents& contents) {
    is_above_[block] = true;
    Contents unread;
    for (const Op op : function_.ops(block)) {
      const OpData& data = function_[op];
      if (data.is(kHasRegions)) {
        unread.clear();
        visit_regions(data, contents);
      } else if (data.is(kReads | kWrites)) {
        visit_access(op, contents, unread);
      } else if (data.is(kPure) && data.opcode != Opcode::kAssumeNoAlias) {
        reuse(op);
      }
    }
  }

  void visit_regions(const OpData& op, Contents& contents) {
    const Contents before = contents;
    for (const Block region : op.regions) forget_writes_in(region, contents);
    const bool repeats = op.opcode == Opcode::kFor || op.opcode == Opcode::kWhile;
    for (const Block region : op.regions) {
      Contents inside = repeats ? contents : before;
      visit(region, inside);
      is_above_[region] = false;
    }
  }

  void reuse(Op op) {
    const OpData& data = function_[op];
    size_t slot = hash(function_, data);
    for (;; ++slot) {
      slot &= table_.size() - 1;
      if (!table_[slot] || are_equal(function_, function_[table_[slot]], data)) break;
    }
    // Once the walk has left an operation's block, that operation is of no more use.
    if (!table_[slot] || !is_above_[function_[table_[slot]].block]) {
      table_[slot] = op;
      return;
    }
    OpData& earlier = function_[table_[slot]];
    earlier.flags &= data.flags;
    function_.replace(op, earlier.results);
    changed_ = true;
  }

  /// `unread` are the stores in this block that nothing has read since.
  void visit_access(Op op, Contents& contents, Contents& unread) {
    const OpData& data = function_[op];
    const bool is_load = data.opcode == Opcode::kLoad;
    if (data.has_flag(kVolatile) || (!is_load && data.opcode != Opcode::kStore)) {
      forget(op, contents, true);
      forget(op, unread, false);
      return;
    }
    const Value pointer = data.operands.back();
    Content content{.address = analysis::split_address(function_, pointer),
                    .value = is_load ? data.result() : data.operands[0],
                    .op = op};
    for (const Content& known : contents) {
      if (known.address != content.address) continue;
      if (is_load ? function_.type(known.value) == function_.type(content.value)
                  : known.value == content.value) {
        function_.replace(op, is_load ? Values{known.value} : Values{});
        changed_ = true;
        return;
      }
    }
    content.footprint = &add_footprint({pointer, function_.type(content.value).bytes(), !is_load});
    forget(*content.footprint, is_load ? unread : contents);
    if (!is_load) {
      erase_overwritten(content, unread);
      remember(content, unread);
    }
    remember(content, contents);
  }

  void erase_overwritten(const Content& store, Contents& unread) {
    drop_if(unread, [&](const Content& earlier) {
      if (earlier.address != store.address) return false;
      if (earlier.footprint->access.bytes > store.footprint->access.bytes) return false;
      function_.erase(earlier.op);
      changed_ = true;
      return true;
    });
  }

  static void remember(const Content& content, Contents& contents) {
    if (contents.size() == kMostFacts) contents.erase_at(0);
    contents.push_back(content);
  }

  Footprint& add_footprint(const Access& access) {
    Footprint& footprint = footprints_[footprints_.add()];
    footprint.access = access;
    return footprint;
  }

  /// Drops what the access may touch.
  void forget(Footprint& footprint, Contents& contents) {
    if (contents.empty()) return;
    if (!aliasing_) aliasing_.emplace(function_);
    drop_if(contents, [&](const Content& content) {
      return aliasing_->may_overlap(*content.footprint, footprint);
    });
  }

  /// Drops what `op` may touch, or only what it may write.
  void forget(Op op, Contents& contents, bool only_writes) {
    if (contents.empty()) return;
    for (const Access& access : analysis::accesses_of(function_, op)) {
      Footprint footprint{access};
      if (access.writes || !only_writes) forget(footprint, contents);
    }
  }

  bool has_lost_a_pointer(Writes writes) const {
    for (uint32_t i = writes.first; i < writes.end; ++i) {
      const Value pointer = footprints_[{i}].access.pointer;
      if (pointer && !function_.block_of(pointer)) return true;
    }
    return false;
  }

  void forget_writes_in(Block block, Contents& contents) {
    if (contents.empty()) return;
    std::optional<Writes>& writes = writes_[block];
    if (!writes || has_lost_a_pointer(*writes)) {
      const uint32_t first = footprints_.size();
      function_.walk(block, [&](Op op) {
        if (!function_[op].is(kWrites) && !function_[op].has_flag(kVolatile)) return;
        for (const Access& access : analysis::accesses_of(function_, op)) {
          if (access.writes) add_footprint(access);
        }
      });
      writes = {first, footprints_.size()};
    }
    if (writes->end - writes->first > kMostWrites) return contents.clear();
    for (uint32_t i = writes->first; i < writes->end; ++i) forget(footprints_[{i}], contents);
  }

  /// On any path from the end of `dominator` to the start of `block`.
  void forget_writes_between(Block dominator, Block block, Contents& contents) {
    if (contents.empty()) return;
    SmallVector<Block, 16> between;
    const auto add_sources = [&](Block target) {
      for (const Block source : dominance_.predecessors(target)) {
        if (between.size() > kMostBlocksBetween) return contents.clear();
        if (source == dominator || std::exchange(lies_before_[source], block) == block) continue;
        between.push_back(source);
      }
    };
    add_sources(block);
    for (size_t i = 0; i < between.size() && !contents.empty(); ++i) {
      forget_writes_in(between[i], contents);
      add_sources(between[i]);
    }
  }

  Function& function_;
  Dominance dominance_;
  std::optional<analysis::Aliasing> aliasing_;
  Arena<Footprint> footprints_;
  SideTable<Block, std::optional<Writes>> writes_;
  /// Open addressing; never full.
  std::vector<Op> table_;
  SideTable<Block, bool> is_above_;
  /// The last block on a way to which each block was found.
  SideTable<Block, Block> lies_before_;
  bool changed_ = false;
};

}  // namespace

bool eliminate_common_subexpressions(Function& function, const Preferences&) {
  return CommonSubexpressions(function).run();
}

}  // namespace heddle::transform
