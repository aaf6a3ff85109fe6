#include "target/xdna/core/refine.h"

#include "analysis/loops.h"
#include "codegen/access_notes.h"
#include "ir/builder.h"
#include "target/xdna/core/machine.h"

namespace heddle::xdna {
namespace {

using codegen::kHasEffect;
using codegen::kLoads;
using codegen::kStores;

/// A value of some class takes so many of the narrowest registers that it overlaps.
struct Footprint {
  RegisterClass file;
  int size;
};

constexpr std::array<Footprint, kIdle> kFootprints = {{{kScalar, 1},
                                                       {kPointer, 1},
                                                       {kModifier, 1},
                                                       {kIndex, 1},
                                                       {kScalar, 1},
                                                       {kScalar, 2},
                                                       {kShift, 1},
                                                       {kW, 1},
                                                       {kW, 2},
                                                       {kW, 4},
                                                       {kBm, 1},
                                                       {kBm, 2},
                                                       {kBm, 4}}};

/// For each of those files, how many registers may be held throughout a loop. The rest are for the
/// values of single iterations.
constexpr std::array<int, kIdle> kLoopBudget = {20, 7, 7, 5, 0, 0, 3, 14, 0, 0, 8};

class Refiner {
 public:
  Refiner(const codegen::LowIr& low, ir::Function& function)
      : low_(low),
        function_(function),
        module_(function.module()),
        dominance_(function),
        loops_(function, dominance_) {}

  void run() {
    function_.walk([&](ir::Op op) { skip_move(op); });
    for (const analysis::Loop& loop : loops_.all()) {
      if (is_tight(loop) && is(function_.terminator(loop.header), "loop")) {
        separate_store_pointers(loop);
        recompute_store_pointers(loop.header);
      }
    }
    for (const ir::Block block : function_.blocks) join_increments(block);
    remove_dead_code(low_, function_);
    for (const analysis::Loop& loop : loops_.all()) {
      if (is_tight(loop)) hoist_invariants(loop);
    }
  }

 private:
  bool is(ir::Op op, std::string_view mnemonic) const {
    return op && module_.text(function_[op].mnemonic) == mnemonic;
  }
  bool has_trait(ir::Op op, unsigned traits) const {
    return function_[op].opcode == ir::Opcode::kInstruction &&
           low_.operation(function_, op).is(traits);
  }
  /// Whether `use` is the pointer of a load or store.
  bool is_address(ir::Use use, codegen::Trait kind) const {
    return has_trait(use.user, kind) && !has_trait(use.user, kHasEffect) &&
           use.operand == (kind == kStores ? 1 : 0) &&
           class_of(function_[use.user].operands[use.operand]) == kPointer;
  }
  static bool is_tight(const analysis::Loop& loop) {
    return loop.preheader && loop.latch && loop.blocks.size() <= 2;
  }
  codegen::ClassIndex class_of(ir::Value value) const {
    return *low_.find_class(function_.type(value));
  }

  /// A value whose one use is a move to another class is made in that class.
  void skip_move(ir::Op move) {
    if (!is(move, "mov") || function_[move].operands.empty()) return;
    const ir::Value result = function_[move].result();
    const ir::Value source = function_[move].operands[0];
    const ir::Op maker = function_[source].op;
    if (!maker || function_[maker].block != function_[move].block ||
        function_[source].uses.size() != 1 || function_[source].index != 0 ||
        has_trait(maker, codegen::kTakesPart) ||
        (low_.operation(function_, maker).results[0] >> class_of(result) & 1) == 0) {
      return;
    }
    function_[source].type = function_.type(result);
    function_.replace(move, {source});
  }

  /// A store trails the load of its iteration by several others, so they cannot share a pointer.
  void separate_store_pointers(const analysis::Loop& loop) {
    const ir::Op entrance = function_.terminator(loop.preheader);
    const ir::Op back = function_.terminator(loop.latch);
    const ir::Values arguments = function_[loop.header].arguments;
    int held = count_held(loop)[kPointer];
    for (size_t index = 0; index < arguments.size() && held < kLoopBudget[kPointer]; ++index) {
      const ir::Value pointer = arguments[index];
      const ir::Op step = function_[function_[back].operands[index]].op;
      if (!is(step, "padd") || function_[step].operands[0] != pointer) continue;
      SmallVector<ir::Use, 4> stores;
      bool is_loaded = false;
      for (const ir::Use use : function_[pointer].uses) {
        if (function_[use.user].block != loop.header) continue;
        if (is_address(use, kStores)) stores.push_back(use);
        is_loaded |= is_address(use, kLoads);
      }
      if (stores.empty() || !is_loaded) continue;

      const ir::Type type = function_.type(pointer);
      ir::Values operands = function_[step].operands;
      operands[0] = function_.add_argument(loop.header, type, function_[pointer].name);
      const ir::Op twin =
          ir::Builder(function_, step)
              .instruction(function_[step].mnemonic, operands, {type}, function_[step].immediates);
      for (const ir::Use use : stores) function_.set_operand(use.user, use.operand, operands[0]);
      function_.add_operand(entrance, function_[entrance].operands[index]);
      function_.add_operand(back, function_[twin].result());
      ++held;
    }
  }

  /// Likewise for the pointers that each trip computes, where accumulators go from load to store.
  void recompute_store_pointers(ir::Block body) {
    std::vector<std::pair<ir::Value, ir::Value>> twins;
    for (const ir::Op op : function_.ops(body)) {
      if (!is(op, "vst.bm")) continue;
      function_.set_operand(op, 1, twin_of(function_[op].operands[1], op, twins));
    }
  }

  /// A pointer equal to `pointer` that comes from none that a load uses, if that is easily made.
  ir::Value twin_of(ir::Value pointer, ir::Op store,
                    std::vector<std::pair<ir::Value, ir::Value>>& twins) {
    const ir::Op maker = function_[pointer].op;
    if (!maker || function_[maker].block != function_[store].block) return pointer;
    for (const auto& [original, twin] : twins) {
      if (original == pointer) return twin;
    }
    ir::Values operands = function_[maker].operands;
    const bool is_loaded = std::ranges::any_of(
        function_[pointer].uses, [&](ir::Use use) { return is_address(use, kLoads); });
    if (is(maker, "padd")) operands[0] = twin_of(operands[0], store, twins);
    ir::Value twin = pointer;
    if (is(maker, "padd") ? operands[0] != function_[maker].operands[0]
                          : is(maker, "add") && is_loaded) {
      const ir::Op again = ir::Builder(function_, store)
                               .instruction(function_[maker].mnemonic, operands,
                                            {function_.type(pointer)}, function_[maker].immediates);
      twin = function_[again].result();
    }
    twins.emplace_back(pointer, twin);
    return twin;
  }

  void join_increments(ir::Block block) {
    std::vector<ir::Op> steps;
    uint32_t position = 0;
    for (const ir::Op op : function_.ops(block)) {
      positions_[op] = position += 2;
      if (is(op, "padd") || (is(op, "add") && !function_[function_[op].operands[0]].op)) {
        steps.push_back(op);
      }
    }
    for (const ir::Op step : steps) {
      if (is(step, "padd")) {
        // The last pair of a walk too, so that all keep one rhythm.
        for (const ir::Value pointer : {function_[step].operands[0], function_[step].result()}) {
          if (const auto use = last_other_use(pointer, step)) swap_last_loads(*use);
        }
      }
      const std::optional<ir::Use> last = last_other_use(function_[step].operands[0], step);
      if (!last) continue;
      // After the old value's last use, the new one can take its register.
      if (positions_[last->user] > positions_[step]) {
        if (!is_unused_through(step, positions_[last->user])) continue;
        function_.move_before(step, function_[last->user].next);
        positions_[step] = positions_[last->user];
      }
      if (is(step, "padd")) join_increment(step, *last);
    }
  }

  /// Only an access without an offset can step its pointer too. If such a vector load comes just
  /// before the `last` one from a pointer, they change places.
  void swap_last_loads(ir::Use last) {
    constexpr int kMostBetween = 3;
    const ir::OpData& load = function_[last.user];
    if (!is_address(last, kLoads) || load.operands.size() != 1 || load.flags != 0 ||
        class_of(load.results[0]) != kX || load.immediates[0] == 0) {
      return;
    }
    ir::Op op = load.previous;
    for (int i = 0; op && i <= kMostBetween; ++i, op = function_[op].previous) {
      const ir::OpData& data = function_[op];
      if (has_trait(op, kStores | kHasEffect) || op == function_[load.operands[0]].op) break;
      if (data.mnemonic != load.mnemonic || data.operands != load.operands) continue;
      if (data.immediates[0] != 0) break;
      function_.move_before(last.user, op);
      positions_[last.user] = positions_[op] - 1;
      return;
    }
  }

  /// The last use of `value` in the block of `step`, apart from that.
  std::optional<ir::Use> last_other_use(ir::Value value, ir::Op step) const {
    // A value with more uses than this is no induction variable, and looking would take long.
    constexpr size_t kMaxUses = 64;
    const auto& uses = function_[value].uses;
    std::optional<ir::Use> last;
    for (const ir::Use use : uses.size() <= kMaxUses ? uses.from(0) : std::span<const ir::Use>()) {
      if (use.user == step || function_[use.user].block != function_[step].block) continue;
      if (function_[use.user].is_terminator()) return std::nullopt;
      if (!last || positions_[use.user] > positions_[last->user]) last = use;
    }
    return last;
  }

  bool is_unused_through(ir::Op op, uint32_t position) const {
    const auto& uses = function_[function_[op].result()].uses;
    return std::none_of(uses.begin(), uses.end(), [&](ir::Use use) {
      return function_[use.user].block == function_[op].block && positions_[use.user] <= position;
    });
  }

  bool is_defined_before(ir::Value value, ir::Op op) const {
    const ir::Op maker = function_[value].op;
    return !maker || function_[maker].block != function_[op].block ||
           positions_[maker] < positions_[op];
  }

  /// Moves the definition of `value` up before `op` if it must, and if a few cheap moves do it.
  bool define_before(ir::Value value, ir::Op op, int depth = 3) {
    if (is_defined_before(value, op)) return true;
    const ir::Op maker = function_[value].op;
    if (depth == 0 || has_trait(maker, kLoads | kStores | kHasEffect)) return false;
    for (const ir::Value operand : function_[maker].operands) {
      if (!define_before(operand, op, depth - 1)) return false;
    }
    function_.move_before(maker, op);
    positions_[maker] = positions_[op] - 1;
    return true;
  }

  void join_increment(ir::Op step, ir::Use use) {
    ir::OpData& access = function_[use.user];
    if ((!is_address(use, kLoads) && !is_address(use, kStores)) || access.immediates.empty() ||
        access.immediates[0] != 0 || low_.operation(function_, use.user).has_tie()) {
      return;
    }
    const ir::OpData& increment = function_[step];
    const ir::Value amount = increment.operands.size() == 2 ? increment.operands[1] : ir::Value();
    const ir::Op maker = amount ? function_[amount].op : step;
    const bool is_constant = !amount || (is(maker, "mov") && function_[maker].operands.empty());
    if (is_constant && is_short_offset(function_[maker].immediates[0],
                                       low_.operation(function_, use.user).bytes)) {
      access.immediates = function_[maker].immediates;
    } else if (amount && define_before(amount, use.user)) {
      access.immediates.clear();
      function_.add_operand(use.user, amount);
    } else {
      return;
    }
    access.mnemonic = module_.intern(std::string(module_.text(access.mnemonic)) + ".post");
    function_.replace(step, {function_.add_result(use.user, function_.type(increment.result()))});
  }

  /// For each file, the loop's arguments and the values from outside that it uses.
  std::array<int, kIdle> count_held(const analysis::Loop& loop) const {
    std::vector<ir::Value> values(function_[loop.header].arguments.begin(),
                                  function_[loop.header].arguments.end());
    for (const ir::Op op : function_.ops(loop.header)) {
      for (const ir::Value operand : function_[op].operands) {
        if (function_.block_of(operand) != loop.header) values.push_back(operand);
      }
    }
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::array<int, kIdle> held{};
    for (const ir::Value value : values) held[footprint(value).file] += footprint(value).size;
    return held;
  }

  Footprint footprint(ir::Value value) const { return kFootprints[class_of(value)]; }

  /// A load that overlaps no store reads a constant.
  bool is_movable(ir::Op op) const {
    return !has_trait(op, kStores | kHasEffect) &&
           (!has_trait(op, kLoads) || function_.attribute(op, codegen::kOverlapsAttribute) == 0);
  }

  /// Whether `user` is all that needs the vector `value`.
  bool ends_vector(ir::Value value, ir::Op user) const {
    return class_of(value) >= kW && std::ranges::all_of(function_[value].uses, [&](ir::Use use) {
             return use.user == user;
           });
  }

  void hoist_invariants(const analysis::Loop& loop) {
    for (const ir::Op op : function_.ops(loop.header)) {
      if (is(op, "call")) return;
    }
    std::array<int, kIdle> held = count_held(loop);
    for (const ir::Op op : function_.ops(loop.header)) {
      const ir::OpData& data = function_[op];
      const auto varies = [&](ir::Value value) { return function_.block_of(value) == loop.header; };
      if (data.results.size() != 1 || !is_movable(op) ||
          std::any_of(data.operands.begin(), data.operands.end(), varies)) {
        continue;
      }
      std::array<int, kIdle> after = held;
      const auto [file, size] = footprint(data.result());
      after[file] += size;
      for (size_t i = 0; i < data.operands.size(); ++i) {
        const ir::Value operand = data.operands[i];
        if (ends_vector(operand, op) && (i == 0 || operand != data.operands[i - 1])) {
          after[footprint(operand).file] -= footprint(operand).size;
        }
      }
      if (after[file] > std::max(kLoopBudget[file], held[file])) continue;
      held = after;
      function_.move_before(op, function_.terminator(loop.preheader));
    }
  }

  const codegen::LowIr& low_;
  ir::Function& function_;
  ir::Module& module_;
  const ir::Dominance dominance_;
  const analysis::Loops loops_;
  /// Never falling, within a block. An instruction that has moved down shares its neighbour's, and
  /// those that have moved up share the gap before theirs.
  SideTable<ir::Op, uint32_t> positions_;
};

}  // namespace

void refine(const codegen::LowIr& low, ir::Function& function) { Refiner(low, function).run(); }

}  // namespace heddle::xdna
