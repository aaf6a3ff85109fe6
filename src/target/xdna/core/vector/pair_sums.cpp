#include "target/xdna/core/vector/pair_sums.h"

#include <algorithm>
#include <span>
#include <vector>

#include "ir/clone.h"
#include "target/xdna/core/vector/memory.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

/// Fewer sums leave accumulators free anyway.
constexpr size_t kLeastSums = 4;
/// Shorter sums wait for their stores in any order.
constexpr size_t kLeastProducts = 4;

/// Products of which each adds to the one before.
using Sum = std::vector<Op>;

/// Works on stretches of a block in which nothing is written, so that their loads may move down.
class Pairer {
 public:
  explicit Pairer(Function& function) : function_(function) {}

  void run(Block block) {
    for (const Op op : function_.ops(block)) {
      const OpData& data = function_[op];
      if (data.is(kWrites) || data.is_terminator() || data.has_flag(kVolatile)) {
        if (products_.size() >= kLeastSums * kLeastProducts) pair_stretch();
        products_.clear();
        stretch_start_ = position_;
      } else if (data.opcode == kMatrixProduct) {
        products_.push_back(op);
      }
      positions_[op] = position_++;
    }
  }

 private:
  bool is_in_stretch(Op op) const { return positions_[op] > stretch_start_; }
  bool is_fresh_load(Value value) const {
    return function_.defined_by(value, kLoad) && is_in_stretch(function_[value].op);
  }

  /// Empty unless all sums start and end here, and take their factors straight from memory.
  std::vector<Sum> find_sums() const {
    std::vector<Sum> sums;
    for (const Op op : products_) {
      const Values& operands = function_[op].operands;
      const Op before = function_[operands[2]].op;
      if (!before || !is_fresh_load(operands[0]) || !is_fresh_load(operands[1])) return {};
      const auto sum = std::ranges::find(sums, before, [](const Sum& each) { return each.back(); });
      if (sum == sums.end()) {
        sums.push_back({op});
      } else if (function_[operands[2]].uses.size() == 1) {
        sum->push_back(op);
      } else {
        return {};
      }
    }
    const auto is_read_early = [&](Use use) {
      return is_in_stretch(use.user) && positions_[use.user] <= positions_[products_.back()];
    };
    for (const Sum& sum : sums) {
      if (sum.size() < kLeastProducts ||
          std::ranges::any_of(function_[function_[sum.back()].result()].uses, is_read_early)) {
        return {};
      }
    }
    return sums;
  }

  void pair_stretch() {
    const std::vector<Sum> sums = find_sums();
    if (sums.size() < kLeastSums) return;
    const Op end = function_[products_.back()].next;
    for (size_t first = 0; first < sums.size(); first += 2) {
      move_before(std::span(sums).subspan(first, std::min<size_t>(2, sums.size() - first)), end);
    }
  }

  /// A step of each sum in turn, with loads that no other pair shares.
  void move_before(std::span<const Sum> pair, Op end) {
    Cloner cloner(function_, function_);
    for (size_t step = 0; step < std::max(pair.front().size(), pair.back().size()); ++step) {
      for (const Sum& sum : pair) {
        if (step >= sum.size()) continue;
        const Values operands = function_[sum[step]].operands;
        for (size_t i = 0; i < operands.size(); ++i) {
          if (!is_fresh_load(operands[i])) continue;
          if (cloner(operands[i]) == operands[i]) {
            const Op load = cloner.clone(function_[operands[i]].op, function_[end].block, end);
            function_.set_attribute(load, kUnsharedAttribute, 1);
          }
          function_.set_operand(sum[step], i, cloner(operands[i]));
        }
        function_.move_before(sum[step], end);
      }
    }
  }

  Function& function_;
  /// Those of the current stretch.
  std::vector<Op> products_;
  /// 0 for what has not been reached.
  SideTable<Op, unsigned> positions_;
  unsigned position_ = 1;
  unsigned stretch_start_ = 0;
};

}  // namespace

void pair_sums(Function& function) {
  Pairer pairer(function);
  for (const Block block : function.blocks) pairer.run(block);
}

}  // namespace heddle::xdna
