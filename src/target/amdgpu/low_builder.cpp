#include "target/amdgpu/low_builder.h"

#include "ir/evaluate.h"

namespace heddle::amdgpu {
namespace {

using enum Opcode;
using High = ir::Opcode;

struct Binary {
  High meaning;
  Opcode scalar;
  Opcode vector;
  /// On the right, it leaves the left operand as it is.
  std::optional<uint32_t> identity;
};

constexpr Binary kBinaries[] = {
    {High::kAddI, kSAddU32, kVAddNcU32, 0},     {High::kSubI, kSSubU32, kVSubNcU32, 0},
    {High::kMulI, kSMulI32, kVMulLoU32, 1},     {High::kMinSI, kSMinI32, kVMinI32, {}},
    {High::kMaxSI, kSMaxI32, kVMaxI32, {}},     {High::kMinUI, kSMinU32, kVMinU32, {}},
    {High::kMaxUI, kSMaxU32, kVMaxU32, {}},     {High::kAndI, kSAndB32, kVAndB32, ~0u},
    {High::kOrI, kSOrB32, kVOrB32, 0},          {High::kXorI, kSXorB32, kVXorB32, 0},
    {High::kShlI, kSLshlB32, kVLshlrevB32, 0},  {High::kShrSI, kSAshrI32, kVAshrrevI32, 0},
    {High::kShrUI, kSLshrB32, kVLshrrevB32, 0},
};

constexpr RegisterClass class_of(char letter) {
  if (letter == 'v' || letter == 'V') return is_pair(letter) ? kVectorPair : kVector;
  return is_pair(letter) ? kScalarPair : kScalar;
}

int row_of(ir::Predicate predicate) {
  return static_cast<int>(predicate) - static_cast<int>(ir::Predicate::kEq);
}

uint32_t word_of(Source number) { return static_cast<uint32_t>(number.number); }

}  // namespace

LowBuilder::LowBuilder(ir::Function& function) : function_(function), builder_(function) {
  for (const RegisterClass each : {kScalar, kScalarPair, kVector, kVectorPair}) {
    types_[each] = register_type(function.module(), each);
  }
}

bool LowBuilder::is_vector(Source source) const {
  if (!source.reg) return false;
  const ir::Type found = function_.type(source.reg);
  return found == type(kVector) || found == type(kVectorPair);
}

bool LowBuilder::is_vector(const Wide& wide) const {
  return wide.pair ? is_vector(Source(wide.pair)) : is_vector(wide.low) || is_vector(wide.high);
}

ir::OpData& LowBuilder::emit(const Form& form, std::initializer_list<Source> sources,
                             std::optional<int64_t> extra) {
  const Signature& signature = form.signature;
  assert(sources.size() == signature.source_count);
  ir::Values operands;
  int index = 0;
  for (const Source& source : sources) {
    const char letter = signature.sources[index];
    const bool is_number = index++ == signature.number && !source.reg;
    if (is_number && !is_pair(letter)) {
      extra = sign_extend(source.number, 32);
    } else if (is_number && (splits_number(form.expansion) || is_inline_pair(source.number))) {
      extra = source.number;
    } else {
      operands.push_back(place(source, letter));
    }
  }
  ir::Types results;
  for (size_t i = 0; i < signature.result_count; ++i) {
    results.push_back(type(class_of(signature.results[i])));
  }
  ir::OpData& op =
      function_[builder_.instruction(function_.module().intern(form.mnemonic), operands, results)];
  if (extra) op.immediates.push_back(*extra);
  return op;
}

ir::Value LowBuilder::place(Source source, char letter) {
  if (source.reg && (letter == 'a' || letter == 'A')) return source.reg;
  return in_class(source, class_of(letter));
}

ir::Value LowBuilder::in_class(Source source, RegisterClass register_class) {
  if (source.reg && function_.type(source.reg) == type(register_class)) return source.reg;
  if (register_class == kScalarPair || register_class == kVectorPair) {
    if (!source.reg)
      return (*this)(register_class == kVectorPair ? kVectorConstant64 : kScalarConstant64,
                     {source});
    const Wide wide = halves(source.reg);
    return join(wide.low, wide.high, register_class == kVectorPair);
  }
  if (source.reg)
    return (*this)(register_class == kVector ? kVMovB32 : kVReadfirstlaneB32, {source});
  const int64_t number = sign_extend(source.number, 32);
  return function_[builder_.instruction(function_.module().intern(kConstantMnemonic), {},
                                        {type(register_class)}, {&number, 1})]
      .result();
}

ir::Value LowBuilder::address_of(ir::Name global) {
  ir::OpData& op = function_[builder_.instruction(function_.module().intern(kGlobalMnemonic), {},
                                                  {type(kScalarPair)})];
  op.symbol = global;
  return op.result();
}

ir::Value LowBuilder::join(Source low, Source high, bool is_vector) {
  const Form& form = is_vector ? kVectorJoin : kScalarJoin;
  if (!low.reg) return (*this)(form, {low, high});
  const Join last = joins_[low.reg];
  if (last.pair && last.high.reg == high.reg && last.high.number == high.number &&
      this->is_vector(Source(last.pair)) == is_vector &&
      function_.block_of(last.pair) == builder_.block()) {
    return last.pair;
  }
  const ir::Value pair = (*this)(form, {low, high});
  joins_[low.reg] = {high, pair};
  return pair;
}

Wide LowBuilder::halves(const Wide& wide) {
  if (wide.has_halves) return wide;
  const Form& part = is_vector(wide) ? kVectorPart : kScalarPart;
  Wide both{emit(part, {wide.pair}, 0).result(), emit(part, {wide.pair}, 1).result()};
  both.pair = wide.pair;
  return both;
}

Source LowBuilder::pair(const Wide& wide) {
  if (wide.is_number()) return word_of(wide.low) | wide.high.number << 32;
  return wide.pair ? wide.pair : join(wide.low, wide.high, is_vector(wide));
}

Source LowBuilder::binary(High opcode, Source left, Source right) {
  if (!left.reg && !right.reg) {
    return *ir::evaluate({opcode, ir::Predicate::kNone, ir::kI32, ir::kI32}, word_of(left),
                         word_of(right));
  }
  const Binary& row = *std::ranges::find(kBinaries, opcode, &Binary::meaning);
  const bool commutes = (ir::info(opcode).traits & ir::kCommutative) != 0;
  // Numbers go right, and so do scalars beside a vector.
  if (commutes && (!left.reg || (is_vector(right) && !is_vector(left)))) std::swap(left, right);
  if (row.identity && right.is(*row.identity)) return left;
  if (right.is(0) && (opcode == High::kMulI || opcode == High::kAndI)) return 0;
  if (!is_vector(left) && !is_vector(right)) return (*this)(row.scalar, {left, right});
  if (opcode != High::kSubI) return (*this)(row.vector, {right, left});
  return right.reg ? (*this)(row.vector, {left, right}) : binary(High::kAddI, left, -right.number);
}

Source LowBuilder::multiply_high(Source left, Source right, bool is_signed) {
  if (!left.reg) std::swap(left, right);
  if (right.is(0) || (right.is(1) && !is_signed)) return 0;
  if (is_vector(left) || is_vector(right)) {
    return (*this)(is_signed ? kVMulHiI32 : kVMulHiU32, {right, left});
  }
  return (*this)(is_signed ? kSMulHiI32 : kSMulHiU32, {left, right});
}

Source LowBuilder::extend(Source word, unsigned bits, bool is_signed) {
  if (!is_signed) return binary(High::kAndI, word, low_mask(bits));
  if (!word.reg) return sign_extend(word.number, bits);
  if (is_vector(word)) return (*this)(bits == 8 ? kExtendByte : kExtendHalf, {word});
  return (*this)(bits == 8 ? kSSextI32I8 : kSSextI32I16, {word});
}

Source LowBuilder::compare(ir::Predicate predicate, Source left, Source right) {
  if (!left.reg && right.reg) return compare(swapped(predicate), right, left);
  if (is_vector(left) || is_vector(right)) {
    return (*this)(kVCmpEqU32 + row_of(swapped(predicate)), {right, left});
  }
  return (*this)(scalar_compare(kSCmpEqU32 + row_of(predicate)), {left, right});
}

ir::OpData& LowBuilder::compare_and_branch(ir::Predicate predicate, Source left, Source right) {
  return emit(compare_branch(kSCmpEqU32 + row_of(predicate)), {left, right});
}

Source LowBuilder::select(Source mask, bool is_uniform, Source if_true, Source if_false) {
  if (!mask.reg) return mask.is(0) ? if_false : if_true;
  if (!if_true.reg && if_false.is(word_of(if_true))) return if_true;
  if (is_uniform && !is_vector(if_true) && !is_vector(if_false)) {
    return (*this)(kScalarSelect, {if_true, if_false, mask});
  }
  return (*this)(kVCndmaskB32, {if_false, if_true, mask});
}

Wide LowBuilder::add(const Wide& left, const Wide& right) {
  if (left.is_number() && !right.is_number()) return add(right, left);
  if (right.is_number() && right.low.is(0) && right.high.is(0)) return left;
  if (!is_vector(left) && !is_vector(right))
    return (*this)(kScalarAdd64, {pair(left), pair(right)});
  const auto is_whole = [](const Wide& wide) { return wide.pair || wide.is_number(); };
  if (is_whole(left) && is_whole(right)) {
    return is_vector(left) ? (*this)(kVectorAdd64, {pair(right), pair(left)})
                           : (*this)(kVectorAdd64, {pair(left), pair(right)});
  }
  Wide first = halves(left);
  Wide second = halves(right);
  // Only the first source of each can be a number.
  if (!second.low.reg) std::swap(first.low, second.low);
  if (!is_vector(second.high)) std::swap(first.high, second.high);
  const ir::Values low = emit(kVAddCoU32, {first.low, second.low}).results;
  return {low[0], (*this)(kVAddCoCiU32, {first.high, second.high, low[1]})};
}

Wide LowBuilder::subtract(const Wide& left, const Wide& right) {
  if (right.is_number()) {
    const uint64_t negated = -pair(right).number;
    return add(left, {static_cast<uint32_t>(negated), negated >> 32});
  }
  if (!is_vector(left) && !is_vector(right))
    return (*this)(kScalarSub64, {pair(left), pair(right)});
  const Wide first = halves(left);
  const Wide second = halves(right);
  const ir::Values low = emit(kVSubCoU32, {first.low, second.low}).results;
  return {low[0], (*this)(kVSubCoCiU32, {first.high, second.high, low[1]})};
}

Wide LowBuilder::shift(High opcode, const Wide& wide, Source amount) {
  if (!amount.reg && amount.number >= 32 && amount.number < 64) {
    const Wide both = halves(wide);
    const Source rest = amount.number - 32;
    if (opcode == High::kShlI) return {0, binary(opcode, both.low, rest)};
    return {binary(opcode, both.high, rest),
            opcode == High::kShrSI ? binary(opcode, both.high, 31) : 0};
  }
  const int row = opcode == High::kShlI ? 0 : opcode == High::kShrUI ? 1 : 2;
  if (is_vector(wide) || is_vector(amount))
    return (*this)(kVLshlrevB64 + row, {amount, pair(wide)});
  return (*this)(kSLshlB64 + row, {pair(wide), amount});
}

Source LowBuilder::compare(ir::Predicate predicate, const Wide& left, const Wide& right) {
  if (is_scalar_test(predicate, left, right)) {
    return (*this)(scalar_compare(kSCmpEqU64 + row_of(predicate)), {pair(left), pair(right)});
  }
  return (*this)(kVCmpEqU64 + row_of(swapped(predicate)), {pair(right), pair(left)});
}

bool LowBuilder::is_scalar_test(ir::Predicate predicate, const Wide& left,
                                const Wide& right) const {
  return predicate <= ir::Predicate::kNe && !is_vector(left) && !is_vector(right);
}

ir::OpData& LowBuilder::compare_and_branch(ir::Predicate predicate, const Wide& left,
                                           const Wide& right) {
  return emit(compare_branch(kSCmpEqU64 + row_of(predicate)), {pair(left), pair(right)});
}

Wide LowBuilder::select(Source mask, bool is_uniform, const Wide& if_true, const Wide& if_false) {
  const Wide yes = halves(if_true);
  const Wide no = halves(if_false);
  return {select(mask, is_uniform, yes.low, no.low), select(mask, is_uniform, yes.high, no.high)};
}

}  // namespace heddle::amdgpu
