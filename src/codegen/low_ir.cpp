#include "codegen/low_ir.h"

namespace heddle::codegen {
namespace {

using ir::Opcode;

size_t count_listed(std::span<const ClassSet> sets) {
  return std::find(sets.begin(), sets.end(), 0) - sets.begin();
}

}  // namespace

std::optional<ClassIndex> LowIr::find_class(ir::Type type) const {
  if (type.kind() != ir::TypeKind::kRegister) return std::nullopt;
  std::optional<ClassIndex>& found = classes_[ir::Name{type.detail()}];
  for (size_t index = 0; !found && index < machine_.classes.size(); ++index) {
    const std::string_view name = machine_.classes[index].name;
    if (!name.empty() && name == module_.register_class(type)) found = index;
  }
  return found;
}

std::optional<OperationIndex> LowIr::first_row(ir::Name mnemonic) const {
  std::optional<OperationIndex>& found = rows_[mnemonic];
  for (size_t index = 0; !found && index < machine_.operations.size(); ++index) {
    if (machine_.operations[index].mnemonic == module_.text(mnemonic)) found = index;
  }
  return found;
}

bool LowIr::fits(const ir::Function& function, const ir::OpData& op, OperationIndex index) const {
  const auto have_classes = [&](const ir::Values& values, std::span<const ClassSet> sets) {
    if (values.size() != count_listed(sets)) return false;
    for (size_t i = 0; i < values.size(); ++i) {
      const auto found = find_class(function.type(values[i]));
      if (!found || (sets[i] >> *found & 1) == 0) return false;
    }
    return true;
  };
  const Operation& row = machine_.operations[index];
  if (op.immediates.size() != row.immediates) return false;
  return index == kCall ||
         (have_classes(op.results, row.results) && have_classes(op.operands, row.operands));
}

std::string LowIr::describe(const Operation& operation) const {
  const auto list = [&](std::span<const ClassSet> sets, size_t immediates) {
    std::string text;
    for (const ClassSet set : sets.first(count_listed(sets))) {
      const char* separator = text.empty() ? "" : ", ";
      for (size_t index = 0; index < machine_.classes.size(); ++index) {
        if ((set >> index & 1) == 0) continue;
        text.append(separator).append(machine_.classes[index].name);
        separator = "|";
      }
    }
    for (size_t i = 0; i < immediates; ++i) text += text.empty() ? "number" : ", number";
    return text;
  };
  return fmt::format("({}) -> ({})", list(operation.operands, operation.immediates),
                     list(operation.results, 0));
}

Result<OperationIndex> LowIr::find_operation(const ir::Function& function, ir::Op op) const {
  const std::string_view mnemonic = module_.text(function[op].mnemonic);
  const auto first = first_row(function[op].mnemonic);
  if (!first) return Error(function.location(op), "unknown instruction '{}'", mnemonic);
  const auto is_overload = [&](OperationIndex index) {
    return index < machine_.operations.size() && machine_.operations[index].mnemonic == mnemonic;
  };
  for (OperationIndex index = *first; is_overload(index); ++index) {
    if (fits(function, function[op], index)) return index;
  }
  std::string choices;
  for (OperationIndex index = *first; is_overload(index); ++index) {
    choices += (choices.empty() ? "" : " or ") + describe(machine_.operations[index]);
  }
  return Error(function.location(op), "'{}' does not take these operands and results", mnemonic)
      .hint("it takes " + choices);
}

const Operation& LowIr::operation(const ir::Function& function, ir::Op op) const {
  const Result<OperationIndex> index = find_operation(function, op);
  assert(index.ok());
  return machine_.operations[*index];
}

Status LowIr::verify_types(std::span<const ir::Type> types, const Location& location) const {
  for (const ir::Type type : types) {
    if (find_class(type)) continue;
    if (type.kind() != ir::TypeKind::kRegister) {
      return Error(location, "a value of Low IR must have a register type");
    }
    std::string known;
    for (const RegisterClass& each : machine_.classes) {
      if (!each.name.empty()) known.append(known.empty() ? "" : ", ").append(each.name);
    }
    return Error(location, "unknown register class '{}'", module_.register_class(type))
        .hint("the classes are " + known);
  }
  return {};
}

Status LowIr::verify_call(const ir::Function& function, ir::Op op) const {
  const ir::OpData& call = function[op];
  const ir::Function* callee = module_.find_function(call.symbol);
  if (!callee || callee->is_declaration()) {
    return Error(function.location(op), "'{}' is called, but not defined",
                 module_.text(call.symbol));
  }
  if (function.types(call.operands) != callee->types(callee->parameters()) ||
      function.types(call.results) != callee->result_types) {
    return Error(function.location(op), "the call does not match the signature of '{}'",
                 callee->name_text())
        .note(callee->location(), "it is defined here");
  }
  return {};
}

Status LowIr::verify_instruction(const ir::Function& function, ir::Op op) const {
  const ir::OpData& data = function[op];
  const std::string_view mnemonic = module_.text(data.mnemonic);
  for (const ir::Value result : data.results) {
    const ir::Type type = function.type(result);
    if (!find_class(type)) return verify_types({&type, 1}, function.location(op));
  }
  const OperationIndex index = HEDDLE_TRY(find_operation(function, op));
  if (const size_t wanted = index == kLoop ? 2 : 0; data.successors.size() != wanted) {
    return Error(function.location(op), "'{}' takes {} blocks", mnemonic, wanted);
  }
  if (const bool wanted = index == kCall || index == kGlobalAddress; bool(data.symbol) != wanted) {
    return Error(function.location(op), "'{}' takes {} symbol", mnemonic, wanted ? "a" : "no");
  }
  for (const int64_t immediate : data.immediates) {
    if (machine_.allows_immediate(index, immediate)) continue;
    return Error(function.location(op), "'{}' cannot take {}: its number is {}", mnemonic,
                 immediate, machine_.describe_immediate(index));
  }
  if (index == kGlobalAddress && !module_.find_global(data.symbol)) {
    return Error(function.location(op), "'{}' is not a global", module_.text(data.symbol));
  }
  if (index == kLocalAddress && module_.text(function[function[function.entry()].first].mnemonic) !=
                                    machine_.operations[kFrame].mnemonic) {
    return Error(function.location(op), "'{}' needs a '{}' at the start of its function", mnemonic,
                 machine_.operations[kFrame].mnemonic);
  }
  if (index == kFrame && (data.immediates[0] < 0 || data.immediates[1] <= 0 ||
                          !std::has_single_bit(static_cast<uint64_t>(data.immediates[1])))) {
    return Error(function.location(op), "'{}' takes a size, and a power of two to align to",
                 mnemonic);
  }
  return index == kCall ? verify_call(function, op) : Status();
}

Status LowIr::verify(const ir::Function& function) const {
  const Location location = function.location();
  HEDDLE_TRY(verify_types(function.result_types, location));
  for (const ir::Block block : function.blocks) {
    HEDDLE_TRY(verify_types(function.types(function[block].arguments), location));
  }
  std::vector<size_t> results(machine_.classes.size());
  for (const ir::Type type : function.result_types) {
    const ClassIndex index = *find_class(type);
    if (++results[index] <= machine_.classes[index].arguments.size()) continue;
    return Error(location, "'{}' has more than {} results of class {}", function.name_text(),
                 results[index] - 1, machine_.classes[index].name);
  }
  for (const ir::Block block : function.blocks) {
    for (const ir::Op op : function.ops(block)) {
      const ir::OpData& data = function[op];
      if (data.opcode == Opcode::kInstruction) {
        HEDDLE_TRY(verify_instruction(function, op));
      } else if (!data.is_terminator()) {
        return Error(function.location(op), "'{}' is not Low IR", info(data.opcode).name);
      } else if (data.opcode == Opcode::kCondBranch &&
                 find_class(function.type(data.operands[0])) != 0) {
        return Error(function.location(op), "a branch tests a register of class {}",
                     machine_.classes[0].name);
      }
    }
  }
  return {};
}

void remove_dead_code(const LowIr& low, ir::Function& function) {
  SideTable<ir::Block, SmallVector<ir::Op, 2>> branches_to;
  SideTable<ir::Value, bool> is_live;
  SideTable<ir::Op, bool> is_needed;
  std::vector<ir::Value> pending;
  const auto need = [&](ir::Op op) {
    if (std::exchange(is_needed[op], true)) return;
    pending.insert(pending.end(), function[op].operands.begin(), function[op].operands.end());
  };
  function.walk([&](ir::Op op) {
    const ir::OpData& data = function[op];
    if (data.opcode == Opcode::kBranch) {
      branches_to[data.successors[0]].push_back(op);
    } else if (data.is_terminator() || data.has_flag(ir::kVolatile) ||
               low.operation(function, op).is(kStores | kHasEffect)) {
      need(op);
    }
  });
  while (!pending.empty()) {
    const ir::Value value = pending.back();
    pending.pop_back();
    if (std::exchange(is_live[value], true)) continue;
    const ir::ValueData& data = function[value];
    if (data.op) {
      need(data.op);
      continue;
    }
    for (const ir::Op branch : branches_to[data.block]) {
      pending.push_back(function[branch].operands[data.index]);
    }
  }

  const auto for_each_dead_argument = [&](auto&& visit) {
    for (const ir::Block block : std::span(function.blocks).subspan(1)) {
      for (size_t index = function[block].arguments.size(); index-- > 0;) {
        if (!is_live[function[block].arguments[index]]) visit(block, index);
      }
    }
  };
  for_each_dead_argument([&](ir::Block block, size_t index) {
    for (const ir::Op branch : branches_to[block]) function.erase_operand(branch, index);
  });
  function.walk([&](ir::Op op) {
    if (!is_needed[op] && !function[op].is_terminator()) function.erase(op);
  });
  for_each_dead_argument(
      [&](ir::Block block, size_t index) { function.erase_argument(block, index); });
}

}  // namespace heddle::codegen
