#include "target/xdna/core/low_builder.h"

#include "ir/module.h"

namespace heddle::xdna {

bool wants_sign(const ir::Function& function, ir::Value narrow) {
  const auto& uses = function[narrow].uses;
  return !uses.empty() && function[uses[0].user].opcode == ir::Opcode::kExtSI;
}

LowBuilder::LowBuilder(ir::Function& function) : function_(function), builder_(function) {
  for (size_t each = 0; each < types_.size(); ++each) {
    types_[each] = register_type(function.module(), static_cast<RegisterClass>(each));
  }
}

void LowBuilder::start_block(ir::Block block) {
  builder_.move_to_end(block);
  computed_.clear();
}

void LowBuilder::define(ir::Value high, ir::Value low) {
  homes_[high] = low;
  if (!function_[low].name) function_[low].name = function_[high].name;
}

void LowBuilder::define_same(ir::Value high, ir::Value original) {
  if (const std::optional<Constant> constant = constant_of(original)) {
    return define(high, *constant);
  }
  define(high, home_of(original));
}

std::optional<int32_t> LowBuilder::number_of(ir::Value high) const {
  const std::optional<Constant>& constant = constant_of(high);
  if (!constant || constant->kind != Constant::Kind::kNumber) return std::nullopt;
  return constant->value;
}

ir::Value LowBuilder::use(ir::Value high, RegisterClass register_class) {
  if (const std::optional<Constant>& constant = constant_of(high)) {
    return make(*constant, register_class);
  }
  return convert(home_of(high), register_class);
}

ir::Value LowBuilder::make(Constant constant, RegisterClass register_class) {
  constexpr std::string_view kMnemonics[] = {"mov", "mov.global", "mov.local"};
  return compute(kMnemonics[static_cast<size_t>(constant.kind)], {}, register_class, constant.value,
                 constant.symbol);
}

ir::Value LowBuilder::convert(ir::Value low, RegisterClass register_class) {
  return function_.type(low) == type(register_class) ? low : compute("mov", {low}, register_class);
}

ir::Value LowBuilder::add(ir::Value low, int64_t addend, RegisterClass register_class) {
  addend = sign_extend(addend, 32);
  if (addend == 0) return convert(low, register_class);
  if (is_short_addend(addend)) return compute("add", {low}, register_class, addend);
  return compute("add", {low, number(addend)}, register_class);
}

ir::Value LowBuilder::compute(std::string_view mnemonic, const ir::Values& operands,
                              RegisterClass register_class, std::optional<int64_t> immediate,
                              ir::Name symbol) {
  Key key = {function_.module().intern(mnemonic).index, register_class, symbol.index,
             static_cast<uint32_t>(immediate.value_or(0))};
  for (size_t i = 0; 4 + i < key.size(); ++i) {
    key[4 + i] = (i < operands.size() ? operands[i] : ir::Value()).index;
  }
  ir::Value& result = computed_[key];
  if (!result) {
    ir::OpData& op = emit(mnemonic, operands, {type(register_class)}, immediate);
    op.symbol = symbol;
    result = op.result();
  }
  return result;
}

ir::OpData& LowBuilder::emit(std::string_view mnemonic, const ir::Values& operands,
                             const ir::Types& results, std::optional<int64_t> immediate) {
  ir::OpData& op =
      function_[builder_.instruction(function_.module().intern(mnemonic), operands, results)];
  if (immediate) op.immediates.push_back(*immediate);
  return op;
}

}  // namespace heddle::xdna
