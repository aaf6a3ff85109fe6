#include "target/xdna/core/vector/order.h"

#include <algorithm>
#include <vector>

#include "codegen/access_notes.h"
#include "target/xdna/core/machine.h"

namespace heddle::xdna {
namespace {

using codegen::kHasEffect;
using codegen::kLoads;
using codegen::kStores;

/// In the narrowest registers of the file.
struct Pressure {
  int vectors = 0;
  int accumulators = 0;

  void add(Pressure other, int times) {
    vectors += times * other.vectors;
    accumulators += times * other.accumulators;
  }
  /// Weighs the files by their sizes, and counts what would not fit once more.
  int cost() const {
    return vectors + accumulators +
           8 * (std::max(vectors - 24, 0) + std::max(accumulators - 20, 0));
  }
};

class Orderer {
 public:
  Orderer(const codegen::LowIr& low, ir::Function& function) : low_(low), function_(function) {}

  /// Neither way of deferring is always the better, so both are tried.
  void order(ir::Block block) {
    std::vector<ir::Op> original;
    bool has_vectors = false;
    for (const ir::Op op : function_.ops(block)) {
      original.push_back(op);
      has_vectors |= gives_vector(op);
    }
    if (!has_vectors) return;
    const std::vector<ir::Op> leaves_late = deferred(original, /*defers_all=*/false);
    const std::vector<ir::Op> all_late = deferred(original, /*defers_all=*/true);
    for (const ir::Op op : peak_of(all_late) < peak_of(leaves_late) ? all_late : leaves_late) {
      function_.insert(op, block);
    }
  }

 private:
  Pressure size_of(ir::Value value) const {
    switch (low_.find_class(function_.type(value)).value_or(kScalar)) {
      case kW: return {1, 0};
      case kX: return {2, 0};
      case kY: return {4, 0};
      case kBm: return {0, 1};
      case kCm: return {0, 2};
      case kDm: return {0, 4};
      default: return {};
    }
  }

  bool has_trait(ir::Op op, unsigned traits) const {
    return function_[op].opcode == ir::Opcode::kInstruction &&
           low_.operation(function_, op).is(traits);
  }

  bool is_vector(ir::Value value) const { return size_of(value).cost() != 0; }
  bool gives_vector(ir::Op op) const {
    return function_[op].results.size() == 1 && is_vector(function_[op].result());
  }

  /// A leaf takes more registers than it frees. Masks and constants go with their vectors.
  bool may_wait(ir::Op op, bool defers_all) const {
    const ir::OpData& data = function_[op];
    if (data.results.size() != 1 || data.flags != 0 || has_trait(op, kStores | kHasEffect))
      return false;
    const bool takes_vector =
        std::ranges::any_of(data.operands, [&](ir::Value value) { return is_vector(value); });
    if (!gives_vector(op)) return defers_all && !has_trait(op, kLoads);
    return defers_all || !takes_vector;
  }

  /// As the scheduler will judge it, but only by objects and by constant distances.
  bool may_overlap(ir::Op load, ir::Op store) const {
    const auto note = [&](ir::Op op, std::string_view name) {
      return function_.attribute(op, name);
    };
    if (has_trait(store, kHasEffect)) return true;
    const auto overlaps = note(load, codegen::kOverlapsAttribute);
    const auto object = note(store, codegen::kObjectAttribute);
    if (overlaps == 0 || (overlaps && object && (*overlaps >> (*object & 63) & 1) == 0))
      return false;
    const auto base = note(load, codegen::kBaseAttribute);
    if (!base || base != note(store, codegen::kBaseAttribute)) return true;
    const int64_t distance = note(store, codegen::kOffsetAttribute).value_or(0) -
                             note(load, codegen::kOffsetAttribute).value_or(0);
    return distance < low_.operation(function_, load).bytes &&
           -distance < low_.operation(function_, store).bytes;
  }

  /// Appends what `root` still waits for, and then `root`.
  void release(ir::Op root, std::vector<ir::Op>& order) {
    for (std::vector<ir::Op> path = {root}; !path.empty();) {
      // The deepest first, which keeps a chain of sums ahead of its later terms.
      ir::Op next;
      for (const ir::Value operand : function_[path.back()].operands) {
        const ir::Op maker = function_[operand].op;
        if (maker && is_waiting_[maker] && (!next || depths_[maker] > depths_[next])) next = maker;
      }
      if (next) {
        path.push_back(next);
        continue;
      }
      is_waiting_[path.back()] = false;
      order.push_back(path.back());
      path.pop_back();
    }
  }

  std::vector<ir::Op> deferred(const std::vector<ir::Op>& original, bool defers_all) {
    std::vector<ir::Op> order;
    std::vector<ir::Op> waiting;
    std::vector<ir::Op> loads;
    const auto release_each = [&](std::vector<ir::Op>& ops, auto is_due) {
      std::erase_if(ops, [&](ir::Op op) {
        if (is_waiting_[op] && is_due(op)) release(op, order);
        return !is_waiting_[op];
      });
    };
    for (const ir::Op op : original) {
      if (!function_[op].is_terminator() && may_wait(op, defers_all)) {
        unsigned depth = 0;
        for (const ir::Value operand : function_[op].operands) {
          if (const ir::Op maker = function_[operand].op)
            depth = std::max(depth, depths_[maker] + 1);
        }
        depths_[op] = depth;
        is_waiting_[op] = true;
        waiting.push_back(op);
        if (has_trait(op, kLoads)) loads.push_back(op);
        continue;
      }
      const bool is_barrier = function_[op].is_terminator() || has_trait(op, kHasEffect);
      is_waiting_[op] = true;
      release(op, order);
      order.pop_back();
      if (is_barrier) release_each(waiting, [](ir::Op) { return true; });
      if (has_trait(op, kStores))
        release_each(loads, [&](ir::Op load) { return may_overlap(load, op); });
      order.push_back(op);
    }
    return order;
  }

  /// The most that the block's own values take at once.
  int peak_of(const std::vector<ir::Op>& order) {
    ++round_;
    Pressure live;
    int peak = 0;
    for (auto op = order.rbegin(); op != order.rend(); ++op) {
      for (const ir::Value result : function_[*op].results) {
        if (seen_in_[result] == round_) live.add(size_of(result), -1);
      }
      for (const ir::Value operand : function_[*op].operands) {
        if (std::exchange(seen_in_[operand], round_) != round_) live.add(size_of(operand), 1);
      }
      peak = std::max(peak, live.cost());
    }
    return peak;
  }

  const codegen::LowIr& low_;
  ir::Function& function_;
  SideTable<ir::Op, bool> is_waiting_;
  /// The longest chain of instructions that leads to it.
  SideTable<ir::Op, unsigned> depths_;
  SideTable<ir::Value, unsigned> seen_in_;
  unsigned round_ = 0;
};

}  // namespace

void order_for_registers(const codegen::LowIr& low, ir::Function& function) {
  Orderer orderer(low, function);
  for (const ir::Block block : function.blocks) orderer.order(block);
}

}  // namespace heddle::xdna
