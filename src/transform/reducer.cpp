#include "transform/reducer.h"

#include <unordered_set>

#include "ir/text.h"
#include "ir/verifier.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/pass_manager.h"

namespace heddle::transform {
namespace {

using namespace ir;

/// The places for one kind of edit. Any of them can be applied together, in order.
using Edits = std::vector<std::function<void()>>;
/// `variant` chooses among the ways to make the edit, such as which branch to keep.
using FindEdits = Edits (*)(Module& module, size_t variant);

/// Last first, so that uses go before their definitions, and regions before their owners.
Edits for_operations(Module& module, const std::function<bool(const OpData&)>& suits,
                     const std::function<void(Function&, Op)>& edit) {
  Edits edits;
  for (const auto& owned : module.functions()) {
    Function& function = *owned;
    function.walk([&](Op op) {
      if (suits(function[op])) edits.emplace_back([&function, op, edit] { edit(function, op); });
    });
  }
  std::ranges::reverse(edits);
  return edits;
}

Edits remove_symbols(Module& module, size_t) {
  SideTable<Name, bool> is_mentioned;
  for (const auto& function : module.functions()) {
    function->walk([&](Op op) {
      const Name symbol = (*function)[op].symbol;
      if (symbol && symbol != function->name) is_mentioned[symbol] = true;
    });
  }
  Edits edits;
  const auto add = [&](Name name) {
    if (is_mentioned[name]) return;
    edits.emplace_back([&module, name] {
      module.erase_functions_if([&](const Function& function) { return function.name == name; });
      module.erase_globals_if([&](const Global& global) { return global.name == name; });
    });
  };
  for (const auto& function : module.functions()) add(function->name);
  for (const auto& global : module.globals()) add(global->name);
  return edits;
}

/// Variant 0 stands a constant in for each result. The others take an operand of the same type, or
/// failing that a parameter.
Edits remove_operations(Module& module, size_t variant) {
  const auto suits = [](const OpData& op) { return !op.is_terminator(); };
  return for_operations(module, suits, [variant](Function& function, Op op) {
    const auto stand_in = [&](Type type) {
      Builder builder(function, op);
      const bool has_constants = type.is_number() || type.is_vector();
      if (variant == 0) return has_constants ? builder.constant(type, 0) : Value();
      Values candidates = function[op].operands;
      if (variant == 2) std::reverse(candidates.begin(), candidates.end());
      candidates.append(function.parameters());
      const auto found =
          std::ranges::find(candidates, type, [&](Value value) { return function.type(value); });
      return found == candidates.end() ? Value() : *found;
    };
    bool is_needed = false;
    for (const Value result : function[op].results) {
      if (function[result].uses.empty()) continue;
      const Value other =
          function[op].opcode == Opcode::kConstant ? Value() : stand_in(function.type(result));
      if (other) function.replace_uses(result, other);
      is_needed |= !other;
    }
    if (!is_needed) function.erase(op);
  });
}

/// Replaces a structured operation by one run through its first, last or largest region.
Edits keep_region(Module& module, size_t variant) {
  const auto suits = [](const OpData& op) { return !op.regions.empty(); };
  return for_operations(module, suits, [variant](Function& function, Op op) {
    const OpData& data = function[op];
    const auto size = [&](Block block) { return size_of(function, block); };
    const Block region = variant == 0   ? data.regions.front()
                         : variant == 1 ? data.regions.back()
                                        : std::ranges::max(data.regions, {}, size);
    const OpData& end = function[function.terminator(region)];
    // A loop's counter starts at the lower bound, and what it carries at the last operands.
    Values starts = data.opcode == Opcode::kFor ? Values{data.operands[0]} : Values();
    const size_t carried = function[region].arguments.size() - starts.size();
    if (carried > data.operands.size()) return;
    starts.append(data.operands.from(data.operands.size() - carried));
    const size_t skipped = end.opcode == Opcode::kCondition ? 1 : 0;
    bool is_plain = (end.opcode == Opcode::kYield || skipped != 0) &&
                    function.types(starts) == function.types(function[region].arguments) &&
                    function.types(end.operands.from(skipped)) == function.types(data.results);
    function.walk(region, [&](Op inner) {
      is_plain &= std::ranges::count(function[inner].successors, region) == 0;
    });
    if (!is_plain) return;
    for (size_t i = 0; i < starts.size(); ++i)
      function.replace_uses(function[region].arguments[i], starts[i]);
    for (const Op inner : function.ops(region)) {
      if (!function[inner].is_terminator()) function.move_before(inner, op);
    }
    function.replace(op, end.operands.from(skipped));
  });
}

Edits keep_branch(Module& module, size_t variant) {
  const auto suits = [](const OpData& op) { return op.opcode == Opcode::kCondBranch; };
  return for_operations(module, suits, [variant](Function& function, Op op) {
    set_branch(function, function[op].block, function[op].successors[variant]);
  });
}

/// These keep the meaning, but may remove what no single edit can.
Edits run_pass(Module& module, size_t variant) {
  constexpr std::string_view kPasses[] = {"dce", "simplify-cfg", "inline,remove-unused"};
  return {[&module, name = kPasses[variant]] { static_cast<void>(run_passes(module, name)); }};
}

constexpr std::pair<FindEdits, size_t> kStrategies[] = {
    {remove_symbols, 0},    {keep_branch, 0}, {keep_branch, 1}, {remove_operations, 0},
    {keep_region, 0},       {keep_region, 1}, {keep_region, 2}, {remove_operations, 1},
    {remove_operations, 2}, {run_pass, 0},    {run_pass, 1},    {run_pass, 2}};

class Reducer {
 public:
  Reducer(const Module& module, const FaultTest& shows_fault)
      : shows_fault_(shows_fault), best_(print(module)), best_size_(measure(module, best_)) {}

  Result<std::string> run() {
    if (!HEDDLE_TRY(shows_fault_(best_))) {
      return Error("the test does not succeed on the program as it is")
          .hint("it must end with status 0 for as long as the fault shows");
    }
    for (Size before; before != best_size_;) {
      before = best_size_;
      for (const auto& [find, variant] : kStrategies) HEDDLE_TRY(try_strategy(find, variant));
    }
    return best_;
  }

 private:
  /// Operations other than constants, and then letters.
  using Size = std::pair<size_t, size_t>;

  static Size measure(const Module& module, const std::string& text) {
    size_t count = 0;
    for (const auto& function : module.functions()) {
      function->walk([&](Op op) {
        const Opcode opcode = (*function)[op].opcode;
        count += opcode == Opcode::kConstant || opcode == Opcode::kVectorConstant ? 0 : 1;
      });
    }
    return {count, text.size()};
  }

  Status try_strategy(FindEdits find, size_t variant) {
    for (size_t chunk = SIZE_MAX; chunk > 0; chunk /= 2) {
      for (size_t first = 0;;) {
        const auto module = HEDDLE_TRY(parse_module(best_, "reduced.loom"));
        const Edits edits = find(*module, variant);
        chunk = std::min(chunk, edits.size());
        if (first >= edits.size()) break;
        for (size_t i = first; i < std::min(first + chunk, edits.size()); ++i) edits[i]();
        // After a success, other places have moved into this chunk.
        if (!HEDDLE_TRY(try_candidate(*module))) first += chunk;
      }
    }
    return {};
  }

  Result<bool> try_candidate(Module& module) {
    for (const auto& function : module.functions()) {
      if (!function->is_declaration()) remove_unreachable_blocks(*function);
    }
    if (module.functions().empty() || !verify(module).ok()) return false;
    std::string text = print(module);
    const Size size = measure(module, text);
    if (size >= best_size_ || !tried_.insert(std::hash<std::string>()(text)).second) return false;
    if (!HEDDLE_TRY(shows_fault_(text))) return false;
    best_ = std::move(text);
    best_size_ = size;
    return true;
  }

  const FaultTest& shows_fault_;
  std::string best_;
  Size best_size_;
  std::unordered_set<size_t> tried_;
};

}  // namespace

Result<std::string> reduce(std::string_view text, std::string_view file,
                           const FaultTest& shows_fault) {
  const auto module = HEDDLE_TRY(parse_module(text, file));
  HEDDLE_TRY(verify(*module));
  Result<std::string> reduced = Reducer(*module, shows_fault).run();
  if (!reduced.ok()) return reduced.take_error().at({std::string(file)});
  return reduced;
}

}  // namespace heddle::transform
