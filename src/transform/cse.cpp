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

/// These bound the time; past them, knowledge of memory is dropped.
constexpr size_t kMostFacts = 32;
constexpr size_t kMostBlocksBetween = 64;

/// What lies at an address, and the load or store that showed it.
struct Content {
  Access access;
  Address address;
  Value value;
  Op op;
};

using Contents = std::vector<Content>;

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
      : function_(function), dominance_(function), aliasing_(function) {
    size_t count = 0;
    function.walk([&](Op) { ++count; });
    table_.resize(std::bit_ceil(2 * count));
  }

  bool run() {
    struct Frame {
      Block block;
      Contents contents;
      size_t next_child = 0;
    };
    std::vector<Frame> path{{function_.entry()}};
    visit(function_.entry(), path.back().contents);
    while (!path.empty()) {
      Frame& top = path.back();
      const auto children = dominance_.children(top.block);
      if (top.next_child == children.size()) {
        is_above_[top.block] = false;
        path.pop_back();
        continue;
      }
      Frame child{children[top.next_child++], top.contents};
      forget_writes_between(top.block, child.block, child.contents);
      visit(child.block, child.contents);
      path.push_back(std::move(child));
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
    const Access access = analysis::accesses_of(function_, op)[0];
    const Content content{{access.pointer, access.bytes},
                          analysis::split_address(function_, access.pointer),
                          is_load ? data.result() : data.operands[0],
                          op};
    for (const Content& known : contents) {
      if (known.address != content.address) continue;
      if (is_load ? function_.type(known.value) == function_.type(content.value)
                  : known.value == content.value) {
        function_.replace(op, is_load ? Values{known.value} : Values{});
        changed_ = true;
        return;
      }
    }
    if (is_load) {
      forget(op, unread, false);
    } else {
      forget(op, contents, true);
      erase_overwritten(content, unread);
      remember(content, unread);
    }
    remember(content, contents);
  }

  void erase_overwritten(const Content& store, Contents& unread) {
    std::erase_if(unread, [&](const Content& earlier) {
      if (earlier.address != store.address || earlier.access.bytes > store.access.bytes)
        return false;
      function_.erase(earlier.op);
      changed_ = true;
      return true;
    });
  }

  static void remember(const Content& content, Contents& contents) {
    if (contents.size() == kMostFacts) contents.erase(contents.begin());
    contents.push_back(content);
  }

  /// Drops what `op` may touch, or only what it may write.
  void forget(Op op, Contents& contents, bool only_writes) const {
    if (contents.empty()) return;
    for (const Access& access : analysis::accesses_of(function_, op)) {
      if (only_writes && !access.writes) continue;
      std::erase_if(contents, [&](const Content& content) {
        return aliasing_.may_overlap(content.access, access);
      });
    }
  }

  void forget_writes_in(Block block, Contents& contents) const {
    if (!contents.empty()) function_.walk(block, [&](Op op) { forget(op, contents, true); });
  }

  /// On any path from the end of `dominator` to the start of `block`.
  void forget_writes_between(Block dominator, Block block, Contents& contents) const {
    SmallVector<Block, 16> between;
    const auto add_sources = [&](Block target) {
      for (const Block source : dominance_.predecessors(target)) {
        if (between.size() > kMostBlocksBetween) return contents.clear();
        if (source == dominator || std::count(between.begin(), between.end(), source)) continue;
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
  analysis::Aliasing aliasing_;
  /// Open addressing; never more than half full.
  std::vector<Op> table_;
  SideTable<Block, bool> is_above_;
  bool changed_ = false;
};

}  // namespace

bool eliminate_common_subexpressions(Function& function, const Preferences&) {
  remove_unreachable_blocks(function);
  return CommonSubexpressions(function).run();
}

}  // namespace heddle::transform
