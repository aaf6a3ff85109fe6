#include "transform/operations.h"

#include <algorithm>

#include "analysis/facts.h"
#include "ir/evaluate.h"
#include "ir/module.h"

namespace heddle::transform {

using namespace ir;

namespace {

/// Whether the load reads a global at an index that cannot leave it.
bool reads_within_global(const Function& function, const OpData& load) {
  const uint64_t bytes = function.type(load.result()).bytes();
  Value base = load.operands[0];
  uint64_t furthest = 0;
  while (const OpData* advance = function.defined_by(base, Opcode::kAdvance)) {
    // Deeper facts might rest on an overflow that only the original path rules out.
    const analysis::Facts count = analysis::local_facts(function, advance->operands[1], 1);
    const uint64_t stride = advance->immediates[0];
    if (!count.is_non_negative() || count.unsigned_max > kMaxObjectBytes) return false;
    if (stride > kMaxObjectBytes || (stride << std::min(count.trailing_zeros(), 3u)) % bytes != 0) {
      return false;
    }
    furthest += count.unsigned_max * stride;
    if (furthest > kMaxObjectBytes) return false;
    base = advance->operands[0];
  }
  const OpData* address = function.defined_by(base, Opcode::kGlobal);
  const Global* global = address ? function.module().find_global(address->symbol) : nullptr;
  return global && global->alignment >= bytes && furthest + bytes <= global->bytes.size();
}

}  // namespace

bool has_effects(const OpData& op) {
  return op.is(kWrites) || op.is_terminator() || op.has_flag(kVolatile);
}

bool is_speculatable(const Function& function, Op op) {
  const OpData& data = function[op];
  if (data.opcode == Opcode::kLoad) {
    return !data.has_flag(kVolatile) && reads_within_global(function, data);
  }
  if (!data.is(kPure)) return false;
  if (data.opcode == Opcode::kExtract || data.opcode == Opcode::kInsert) {
    return data.immediates[0] != kDynamic;
  }
  if (data.is(kMayFault)) return function.constant_bits(data.operands[1]).value_or(0) != 0;
  return data.opcode != Opcode::kAssumeAlignment && data.opcode != Opcode::kAssumeNoAlias;
}

bool same_computation(const Function& function, const OpData& left, const OpData& right) {
  return left.opcode == right.opcode && left.predicate == right.predicate &&
         left.operands.size() == right.operands.size() && left.symbol == right.symbol &&
         left.immediates == right.immediates &&
         function.type(left.result()) == function.type(right.result());
}

bool is_free(const Function& function, Op op) {
  const OpData& data = function[op];
  switch (data.opcode) {
    case Opcode::kConstant:
    case Opcode::kGlobal:
    case Opcode::kFragment:
    case Opcode::kAlloca:
    case Opcode::kTruncI:
    case Opcode::kBitcast:
    case Opcode::kAssumeAlignment:
    case Opcode::kAssumeNoAlias:
    case Opcode::kBranch:
    case Opcode::kYield:
    case Opcode::kReturn: return true;
    case Opcode::kAdvance: return function.constant_bits(data.operands[1]).has_value();
    default: return false;
  }
}

Op extended_load(const Function& function, const OpData& op) {
  const bool extends = op.opcode == Opcode::kExtSI || op.opcode == Opcode::kExtUI;
  return extends && function.defined_by(op.operands[0], Opcode::kLoad) ? function[op.operands[0]].op
                                                                       : Op{};
}

Type accessed_type(const Function& function, const OpData& op) {
  if (op.opcode == Opcode::kLoad) return function.type(op.result());
  return op.opcode == Opcode::kStore ? function.type(op.operands[0]) : Type{};
}

unsigned size_of(const Function& function, Op op) {
  // These become a call or a loop, or have delay slots.
  constexpr unsigned kLongOperation = 8;
  constexpr unsigned kCallOperation = 4;
  constexpr unsigned kBranchOperation = 2;
  const OpData& data = function[op];
  if (is_free(function, op) || extended_load(function, data)) return 0;
  if (data.is(kHasRegions)) return kBranchOperation + size_of(function, data.regions);
  switch (data.form()) {
    case Form::kCondBranch: return kBranchOperation;
    case Form::kCall: return kCallOperation + data.operands.size();
    case Form::kCopy:
    case Form::kFill:
    case Form::kFloatUnary:
    case Form::kFloatBinary:
    case Form::kFloatCompare: return kLongOperation;
    case Form::kLanes: return data.is(kMayFault) ? kLongOperation : 1;
    case Form::kIntBinary:
      if (data.is(kMayFault)) return kLongOperation;
      return data.opcode == Opcode::kMulI && function.type(data.result()) == kI64 ? kLongOperation
                                                                                  : 1;
    default: return 1;
  }
}

unsigned vector_work(const Function& function, Block block) {
  constexpr unsigned kRegisterBytes = 64;
  // A product of floats is made of one for each step, each with its shuffles.
  constexpr unsigned kFloatProduct = 10;
  unsigned work = 0;
  for (const Op op : function.ops(block)) {
    const OpData& data = function[op];
    const Type type =
        data.results.empty() ? accessed_type(function, data) : function.type(data.result());
    if (!type.is_vector() || data.opcode == Opcode::kVectorConstant || is_free(function, op))
      continue;
    const unsigned registers = divide_up(type.bytes(), kRegisterBytes);
    if (data.opcode == Opcode::kMatrixProduct) {
      work += type.element().is_float() ? kFloatProduct * registers : divide_up(registers, 4);
    } else {
      work += registers;
    }
  }
  return work;
}

unsigned size_of(const Function& function, Block block) {
  unsigned size = 0;
  for (const Op op : function.ops(block)) size += size_of(function, op);
  return size;
}

unsigned size_of(const Function& function, std::span<const Block> blocks) {
  unsigned size = 0;
  for (const Block block : blocks) size += size_of(function, block);
  return size;
}

unsigned size_of(const Module& module) {
  unsigned size = 0;
  for (const auto& function : module.functions()) size += 1 + size_of(*function, function->blocks);
  return size;
}

bool can_copy(const Function& function, Block block) {
  for (const Op op : function.ops(block)) {
    if (function[op].opcode == Opcode::kAlloca) return false;
  }
  return true;
}

Value add_local(Builder& builder, uint32_t bytes) {
  Function& function = builder.function();
  builder.move_before(function[function.entry()].first);
  // Not an `offset`: that type may have been lowered already.
  OpData& local =
      function[builder.create(Opcode::kAlloca, {builder.constant(kI32, bytes)}, {kBuffer})];
  local.flags = kPrivate;
  local.immediates = {std::bit_ceil(std::min(bytes, 64u))};
  return local.result();
}

Value any_value(Builder& builder, Type type) {
  if (type != kBuffer) return builder.constant(type, 0);
  return builder.cast(Opcode::kFromAddress, builder.constant(kI32, 0), kBuffer);
}

Value vector_constant(Builder& builder, Type type, std::span<const int64_t> lanes) {
  const Value constant = builder.constant(type, lanes[0]);
  if (std::ranges::count(lanes, lanes[0]) != std::ssize(lanes)) {
    builder.function()[builder.function()[constant].op].immediates = lanes;
  }
  return constant;
}

std::optional<uint64_t> fold_constant(const Function& function, Value value, unsigned depth) {
  if (const auto known = function.constant_bits(value)) return known;
  const Op op = function[value].op;
  if (depth == 0 || !op || !is_arithmetic(function[op].opcode)) return std::nullopt;
  const auto left = fold_constant(function, function[op].operands.front(), depth - 1);
  const auto right = fold_constant(function, function[op].operands.back(), depth - 1);
  return left && right ? evaluate(arithmetic_of(function, op), *left, *right) : std::nullopt;
}

std::optional<uint64_t> uniform_bits(const Function& function, Value value) {
  const OpData* constant = function.defined_by(value, Opcode::kVectorConstant);
  if (!constant || constant->immediates.size() != 1) return {};
  return constant->immediates[0];
}

std::optional<uint64_t> identity_of(Opcode opcode, Type type) {
  using enum Opcode;
  switch (opcode) {
    case kAddI:
    case kSubI:
    case kOrI:
    case kXorI:
    case kMaxUI:
    case kShlI:
    case kShrSI:
    case kShrUI: return 0;
    case kMulI:
    case kDivUI: return 1;
    case kAndI:
    case kMinUI: return low_mask(type.bits());
    case kMinSI: return low_mask(type.bits() - 1);
    case kMaxSI: return uint64_t{1} << (type.bits() - 1);
    default: return {};
  }
}

Value within_reach(Builder& builder, Value value) {
  const auto bits = builder.function().constant_bits(value);
  return bits ? builder.constant(builder.function().type(value), *bits) : value;
}

void erase_if_unused(Function& function, Op op) {
  for (SmallVector<Op, 8> work{op}; !work.empty();) {
    const Op next = work.back();
    work.pop_back();
    if (!next) continue;
    const OpData& data = function[next];
    const auto is_used = [&](Value result) { return !function[result].uses.empty(); };
    if (!data.block || has_effects(data) || data.is(kHasRegions)) continue;
    if (std::any_of(data.results.begin(), data.results.end(), is_used)) continue;
    for (const Value operand : data.operands) work.push_back(function[operand].op);
    function.erase(next);
  }
}

}  // namespace heddle::transform
