#include "target/x86/low_builder.h"

#include <algorithm>

namespace heddle::x86 {

Vocabulary::Vocabulary(ir::Module& module)
    : move(module.intern(kMoveMnemonic)),
      global(module.intern(kGlobalMnemonic)),
      local(module.intern(kLocalMnemonic)),
      vector(module.intern(kVectorMnemonic)),
      module_(module) {
  for (size_t i = 0; i < types_.size(); ++i) types_[i] = module.register_type(kClassNames[i]);
}

ir::Name Vocabulary::name(const Mnemonic& mnemonic) {
  static_assert(std::has_unique_object_representations_v<Mnemonic>);
  uint64_t key = 0;
  std::memcpy(&key, &mnemonic, sizeof mnemonic);
  ir::Name& found = names_[key];
  if (!found) found = module_.intern(mnemonic.text());
  return found;
}

ir::Type Vocabulary::holding(ir::Type scalar) const {
  if (scalar.kind() == ir::TypeKind::kRegister) return scalar;
  return type(scalar == ir::kF32 || scalar == ir::kF64 ? kFloat : kGeneral);
}

ir::Type Vocabulary::passing(ir::Type scalar, const ir::Function* function) const {
  if (scalar.kind() == ir::TypeKind::kRegister) return scalar;
  const bool may_be_entry =
      function && !function->is_declaration() && (function->is_public || function->retain);
  if (scalar.is_float()) return type(may_be_entry && scalar == ir::kF32 ? kSingle : kFloat);
  if (!may_be_entry) return type(kGeneral);
  return type(scalar == ir::kBuffer ? kPointer : scalar.bits() <= 32 ? kGeneral32 : kGeneral);
}

LowBuilder::LowBuilder(ir::Function& target, Vocabulary& words, Level machine_level)
    : function(target),
      vocabulary(words),
      level(machine_level),
      dominance(target),
      loops(target, dominance),
      builder(target) {}

ir::OpData& LowBuilder::emit(Mnemonic mnemonic, const ir::Values& inputs, const Source& source,
                             std::optional<int64_t> immediate, RegisterClass vectors) {
  const Address& address = source.address;
  const bool has_address = !source.value;
  mnemonic.base = address.base;
  ir::Values operands = inputs;
  for (const ir::Value value : {source.value, address.pointer, address.index}) {
    if (value) operands.push_back(value);
  }
  SmallVector<int64_t> numbers;
  if (immediate) numbers.push_back(*immediate);
  if (address.index) numbers.push_back(address.scale);
  if (has_address) numbers.push_back(address.offset);

  ir::Types results;
  if (const char width = result_width(mnemonic, has_address); width != '-') {
    results.push_back(vocabulary.type(FormInfo::is_xmm_width(width) ? vectors : kGeneral));
  }
  if (info(mnemonic.opcode.form).layout == Layout::kAccumulator) results.push_back(results[0]);
  ir::OpData& op =
      function[builder.instruction(vocabulary.name(mnemonic), operands, results, numbers)];
  op.symbol = address.symbol;
  return op;
}

ir::Value LowBuilder::constant(int64_t bits, RegisterClass register_class) {
  return make_constant(vocabulary.move, register_class, {&bits, 1});
}

ir::Value LowBuilder::vector_constant(const VectorBits& bits, RegisterClass register_class) {
  return make_constant(vocabulary.vector, register_class, bits);
}

ir::Value LowBuilder::address_constant(const Address& address) {
  return make_constant(address.base == Base::kGlobal ? vocabulary.global : vocabulary.local,
                       kGeneral, {&address.offset, 1}, address.symbol);
}

ir::Value LowBuilder::make_constant(ir::Name mnemonic, RegisterClass register_class,
                                    std::span<const int64_t> immediates, ir::Name symbol) {
  const auto make = [&](ir::Builder& where) {
    ir::OpData& op =
        function[where.instruction(mnemonic, {}, {vocabulary.type(register_class)}, immediates)];
    op.symbol = symbol;
    return op.result();
  };
  const analysis::Loop* loop = loops.loop_of(builder.block());
  if (!loop) return make(builder);

  std::array<int64_t, 7> key = {loop->header.index,
                                int64_t{mnemonic.index} * kRegisterClasses + register_class,
                                symbol.index};
  std::ranges::copy(immediates, &key[3]);
  ir::Value& found = constants_[key];
  if (!found) {
    ir::Builder before(function, function.terminator(dominance.immediate_dominator(loop->header)));
    found = make(before);
  }
  return found;
}

bool LowBuilder::is_in_same_loop(ir::Value value) const {
  const analysis::Loop* loop = loops.loop_of(builder.block());
  return !loop || loops.contains(*loop, function.block_of(value));
}

}  // namespace heddle::x86
