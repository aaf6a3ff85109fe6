#include "codegen/low_ir.h"

#include <algorithm>
#include <bit>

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
  if (!found) found = machine_.find_mnemonic(module_.text(mnemonic));
  return found;
}

bool LowIr::fits(const ir::Function& function, const ir::OpData& op, OperationIndex index) const {
  const auto have_classes = [&](const ir::Values& values, std::span<const ClassSet> sets) {
    if (values.size() != count_listed(sets)) return false;
    for (size_t i = 0; i < values.size(); ++i) {
      const auto found = find_class(function.type(values[i]));
      if (!found || (sets[i] & machine_.registers.supersets(*found)) == 0) return false;
    }
    return true;
  };
  const Operation& row = machine_.operations[index];
  if (op.immediates.size() != row.immediates) return false;
  if (index >= kCommonOperations && bool(op.symbol) != row.is(kHasSymbol)) return false;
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
  return fmt::format("({}){} -> ({})", list(operation.operands, operation.immediates),
                     operation.is(kHasSymbol) ? " and a symbol" : "", list(operation.results, 0));
}

std::optional<OperationIndex> LowIr::fitting_row(const ir::Function& function, ir::Op op) const {
  const ir::OpData& data = function[op];
  const auto first = first_row(data.mnemonic);
  if (!first) return std::nullopt;
  const std::span<const Operation> rows = machine_.operations;
  OperationIndex index = *first;
  while (!fits(function, data, index)) {
    if (++index == rows.size() || rows[index].mnemonic != rows[*first].mnemonic)
      return std::nullopt;
  }
  return index;
}

Result<OperationIndex> LowIr::find_operation(const ir::Function& function, ir::Op op) const {
  if (const auto index = fitting_row(function, op)) return *index;
  const std::string_view mnemonic = module_.text(function[op].mnemonic);
  const auto first = first_row(function[op].mnemonic);
  if (!first) return Error(function.location(op), "unknown instruction '{}'", mnemonic);
  const auto is_overload = [&](OperationIndex index) {
    return index < machine_.operations.size() && machine_.operations[index].mnemonic == mnemonic;
  };
  std::string choices;
  for (OperationIndex index = *first; is_overload(index); ++index) {
    choices += (choices.empty() ? "" : " or ") + describe(machine_.operations[index]);
  }
  return Error(function.location(op), "'{}' does not take these operands and results", mnemonic)
      .hint("it takes " + choices);
}

OperationIndex LowIr::operation_index(const ir::Function& function, ir::Op op) const {
  std::optional<OperationIndex> index = first_row(function[op].mnemonic);
  const std::span<const Operation> rows = machine_.operations;
  // Most mnemonics have one row, and `verify` sees to it that the instruction fits.
  if (index && *index + size_t{1} < rows.size() &&
      rows[*index + 1].mnemonic == rows[*index].mnemonic) {
    index = fitting_row(function, op);
  }
  if (!index) unreachable("an instruction of Low IR fits no row of its machine");
  return *index;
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

Status LowIr::verify_results(std::span<const ir::Type> types, const Location& location,
                             ir::Name function) const {
  UnitSet taken;
  std::array<size_t, 8 * sizeof(ClassSet)> counts{};
  for (const ir::Type type : types) {
    const ClassIndex index = *find_class(type);
    if (machine_.take_register(index, /*is_result=*/true, taken) == kNoRegister) {
      return Error(location, "'{}' has more than {} results of class {}", module_.text(function),
                   counts[index], machine_.classes[index].name);
    }
    ++counts[index];
  }
  return {};
}

Status LowIr::verify_numbers(const ir::Function& function, ir::Op op, OperationIndex index) const {
  const ir::OpData& data = function[op];
  const Operation& row = machine_.operations[index];
  if (row.is(kTakesPart)) {
    const auto width = [&](ir::Value value) {
      return machine_.registers.width(*find_class(function.type(value)));
    };
    const int64_t parts = width(data.operands[0]) / width(data.result());
    if (data.immediates[0] >= 0 && data.immediates[0] < parts) return {};
    return Error(function.location(op), "'{}' cannot take {}: its number is from 0 to {}",
                 row.mnemonic, data.immediates[0], parts - 1);
  }
  for (size_t i = 0; i < data.immediates.size(); ++i) {
    if (machine_.allows_immediate(index, i, data.immediates[i])) continue;
    return Error(function.location(op), "'{}' cannot take {}: its number is {}", row.mnemonic,
                 data.immediates[i], machine_.describe_immediate(index, i));
  }
  for (const Register reg : row.implicit_reads) {
    const Mode* mode = machine_.find_mode(reg);
    if (!mode) continue;
    const int64_t most = (int64_t{1} << mode->bits) - 1;
    const int64_t value = function.attribute(op, mode->name).value_or(-1);
    if (value >= 0 && value <= most) continue;
    return Error(function.location(op), "'{}' needs the attribute '{}', from 0 to {}", row.mnemonic,
                 mode->name, most);
  }
  return {};
}

Status LowIr::verify_parts(const ir::Function& function, ir::Op op, bool is_join) const {
  const ir::OpData& data = function[op];
  const RegisterFile& file = machine_.registers;
  const auto class_of = [&](ir::Value value) { return *find_class(function.type(value)); };
  const RegisterClass& whole =
      machine_.classes[class_of(is_join ? data.result() : data.operands[0])];
  unsigned offset = is_join ? 0 : data.immediates[0] * file.width(class_of(data.result()));
  for (const ir::Value value : is_join ? data.operands : data.results) {
    const ClassIndex narrow = class_of(value);
    const auto has_part = [&](Register member) {
      const Register part = file.part(member, offset, file.width(narrow));
      return part != kNoRegister && file.contains(narrow, part);
    };
    if (std::ranges::none_of(whole.members, has_part)) {
      return Error(function.location(op), "a register of class {} has no {} at that place",
                   whole.name, machine_.classes[narrow].name);
    }
    offset += file.width(narrow);
  }
  return {};
}

Status LowIr::verify_call(const ir::Function& function, ir::Op op) const {
  const ir::OpData& call = function[op];
  const ir::Function* callee = module_.find_function(call.symbol);
  if (machine_.links_externals && (!callee || callee->is_declaration())) {
    return verify_results(function.types(call.results), function.location(op), call.symbol);
  }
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
  const Operation& row = machine_.operations[index];
  if (row.is(kDispatches)) {
    if (data.successors.empty()) return Error(function.location(op), "'{}' takes blocks", mnemonic);
  } else if (const size_t wanted = index == kLoop || row.is(kBranches) ? 2 : 0;
             data.successors.size() != wanted) {
    return Error(function.location(op), "'{}' takes {} blocks", mnemonic, wanted);
  }
  if (const bool wanted = index == kCall || index == kGlobalAddress || row.is(kHasSymbol);
      bool(data.symbol) != wanted) {
    return Error(function.location(op), "'{}' takes {} symbol", mnemonic, wanted ? "a" : "no");
  }
  HEDDLE_TRY(verify_numbers(function, op, index));
  if (row.is(kTakesPart | kJoinsParts)) HEDDLE_TRY(verify_parts(function, op, row.is(kJoinsParts)));
  if (data.symbol && index != kCall && !module_.find_global(data.symbol) &&
      !machine_.links_externals) {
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
  const auto can_be_tested = [&](ir::Type type) {
    const std::optional<ClassIndex> index = find_class(type);
    const ClassSet tested = machine_.operations[kBranch].operands[0] | 1;
    return index && (machine_.registers.supersets(*index) & tested) != 0;
  };
  HEDDLE_TRY(verify_types(function.result_types, location));
  for (const ir::Block block : function.blocks) {
    HEDDLE_TRY(verify_types(function.types(function[block].arguments), location));
  }
  HEDDLE_TRY(verify_results(function.result_types, location, function.name));
  for (const ir::Block block : function.blocks) {
    for (const ir::Op op : function.ops(block)) {
      const ir::OpData& data = function[op];
      if (data.opcode == Opcode::kInstruction) {
        HEDDLE_TRY(verify_instruction(function, op));
      } else if (!data.is_terminator()) {
        return Error(function.location(op), "'{}' is not Low IR", info(data.opcode).name);
      } else if (data.opcode == Opcode::kCondBranch &&
                 !can_be_tested(function.type(data.operands[0]))) {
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
    } else if (data.is_terminator() || data.has_flag(ir::kVolatile) || data.results.empty() ||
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
