#include "target/x86/legalize.h"

#include <cmath>

#include "runtime/runtime.h"
#include "target/x86/block_moves.h"
#include "target/x86/messages.h"
#include "target/x86/selection.h"
#include "target/x86/vector_calls.h"
#include "target/x86/vectors/support.h"
#include "transform/control_flow.h"
#include "transform/operations.h"

namespace heddle::x86 {
namespace {

using ir::Predicate;
using ir::Value;
using enum ir::Opcode;

constexpr uint64_t kSignBit = uint64_t{1} << 63;
/// Bounds the search among the uses of a value.
constexpr size_t kMostSearched = 32;
constexpr uint64_t kEachByte = UINT64_MAX / UINT8_MAX;

bool lacks(const ir::Arithmetic& operation, Level level) {
  const ir::Type from = operation.operand_type;
  const ir::Type to = operation.result_type;
  const bool is_f16c = (operation.opcode == kExtF && from == ir::kF16 && to == ir::kF32) ||
                       (operation.opcode == kFPTrunc && from == ir::kF32 && to == ir::kF16);
  return (is_half(from) || is_half(to)) && !(is_f16c && level == Level::kV3);
}

class Expander {
 public:
  Expander(ir::Function& function, Level level)
      : function_(function), level_(level), build_(function) {}

  Status run() {
    transform::remove_unreachable_blocks(function_);
    for (const ir::Block block : function_.blocks) {
      for (ir::Op handle = function_[block].first; handle;) {
        const ir::OpData& op = function_[handle];
        build_.move_before(handle);
        is_passed_[handle] = true;
        if (op.opcode == kAdvance) extend_count(handle);
        if (op.opcode == kRemSI || op.opcode == kRemUI) share_division(handle);
        const ir::Op next = op.next;
        if (op.opcode == kAlloca) HEDDLE_TRY(expand_local(handle));
        if (op.opcode == kCopy || op.opcode == kFill) call_block_move(function_, handle);
        if (op.form() == ir::Form::kMessage) call_c_library(function_, handle);
        if (const Value result = expand(op)) function_.replace(handle, {result});
        handle = next;
      }
    }
    return {};
  }

 private:
  /// None if it is legal as it is.
  Value expand(const ir::OpData& op) {
    if (op.operands.empty() || op.results.empty()) return {};
    const Value left = op.operands.front();
    const Value right = op.operands.back();
    const ir::Type type = function_.type(op.result());
    switch (op.opcode) {
      case kMinSI: return pick(Predicate::kSlt, left, right);
      case kMaxSI: return pick(Predicate::kSgt, left, right);
      case kMinUI: return pick(Predicate::kUlt, left, right);
      case kMaxUI: return pick(Predicate::kUgt, left, right);
      case kAbsI: return pick(Predicate::kSgt, build_.unary(kNegI, left), left);
      case kCtlzI:
      case kCttzI:
      case kCtpopI: return count_bits(op.opcode, left);
      case kUIToFP: return function_.type(left) == ir::kI64 ? from_unsigned(left, type) : Value();
      case kFPToUI: return type == ir::kI64 ? to_unsigned(left) : Value();
      default: return {};
    }
  }

  Value pick(Predicate predicate, Value left, Value right) {
    return build_.select(build_.compare(predicate, left, right), left, right);
  }

  Value count_bits(ir::Opcode opcode, Value value) {
    const ir::Type type = function_.type(value);
    const bool has_instruction = opcode != kCtpopI || level_ == Level::kV3;
    if (type.bits() >= 32 && has_instruction) return {};
    Value wide = build_.resize(value, type == ir::kI64 ? type : ir::kI32, false);
    if (opcode == kCttzI) wide = build_.binary(kOrI, wide, uint64_t{1} << type.bits());
    Value count = has_instruction ? build_.unary(opcode, wide) : count_ones(wide);
    if (opcode == kCtlzI) count = build_.binary(kSubI, count, 32 - type.bits());
    return build_.resize(count, type, false);
  }

  /// Sums neighbouring bits, pairs and nibbles; a multiplication then sums the bytes.
  Value count_ones(Value value) {
    unsigned width = 1;
    for (const uint64_t pattern : {0x55, 0x33, 0x0f}) {
      const Value upper =
          build_.binary(kAndI, build_.binary(kShrUI, value, width), pattern * kEachByte);
      value = build_.binary(kAddI, build_.binary(kAndI, value, pattern * kEachByte), upper);
      width *= 2;
    }
    const Value sums = build_.binary(kMulI, value, kEachByte);
    return build_.binary(kShrUI, sums, function_.type(value).bits() - 8);
  }

  /// A large number is halved first. The bit that falls out is kept, since it bears on the
  /// rounding.
  Value from_unsigned(Value number, ir::Type type) {
    const Value is_large = build_.compare(Predicate::kSlt, number, build_.constant(ir::kI64, 0));
    const Value upper = build_.binary(kShrUI, number, 1);
    const Value half = build_.binary(kOrI, upper, build_.binary(kAndI, number, 1));
    const Value converted = build_.cast(kSIToFP, build_.select(is_large, half, number), type);
    return build_.select(is_large, build_.binary(kAddF, converted, converted), converted);
  }

  Value to_unsigned(Value number) {
    const ir::Type type = function_.type(number);
    const Value limit = build_.constant(type, ir::from_double(type, std::ldexp(1.0, 63)));
    const Value excess = build_.cast(kFPToSI, build_.binary(kSubF, number, limit), ir::kI64);
    const Value large = build_.binary(kXorI, excess, kSignBit);
    const Value small = build_.cast(kFPToSI, number, ir::kI64);
    return build_.select(build_.compare(Predicate::kOge, number, limit), large, small);
  }

  /// A local that needs more alignment than the stack has lies somewhere within a larger one.
  Status expand_local(ir::Op handle) {
    ir::OpData& local = function_[handle];
    const std::optional<uint64_t> size = transform::fold_constant(function_, local.operands[0]);
    if (!size) return Error(function_.location(handle), "a local buffer needs a constant size");
    const auto alignment = static_cast<uint64_t>(local.immediates[0]);
    if (alignment <= kStackAlignment) {
      function_.set_operand(handle, 0, build_.constant(ir::kI64, *size));
      return {};
    }
    const uint64_t slack = alignment - kStackAlignment;
    const Value room =
        build_.local_buffer(std::min<uint64_t>(*size, kMaxLocalBytes) + slack, kStackAlignment);
    const Value end =
        build_.cast(kAddress, build_.advance(room, static_cast<int64_t>(slack)), ir::kI64);
    const Value aligned =
        build_.cast(kFromAddress, build_.binary(kAndI, end, -alignment), ir::kBuffer);
    function_.replace_uses(local.result(), aligned);
    function_.erase(handle);
    return {};
  }

  /// One division gives both, so a remainder is worked out from a quotient that is there anyway.
  void share_division(ir::Op handle) {
    const ir::OpData& remainder = function_[handle];
    const ir::Opcode wanted = remainder.opcode == kRemSI ? kDivSI : kDivUI;
    const Value divisor = remainder.operands[1];
    if (function_[divisor].uses.size() > kMostSearched) return;
    for (const ir::Use use : function_[divisor].uses) {
      const ir::OpData& quotient = function_[use.user];
      if (quotient.opcode != wanted || quotient.block != remainder.block ||
          quotient.operands != remainder.operands) {
        continue;
      }
      // A later one does no harm here: the remainder would fault just as it does.
      if (!is_passed_[use.user]) function_.move_before(use.user, handle);
      is_passed_[use.user] = true;
      const Value product = build_.binary(kMulI, quotient.result(), divisor);
      function_.replace_uses(remainder.result(),
                             build_.binary(kSubI, remainder.operands[0], product));
      return;
    }
  }

  /// Extends a count once, where it is made, and not at each access.
  void extend_count(ir::Op advance) {
    const Value count = function_[advance].operands[1];
    if (function_.type(count) == ir::kI64 || function_.constant_bits(count)) return;
    if (!extensions_[count]) {
      const ir::ValueData& data = function_[count];
      ir::Builder after(function_, data.op ? function_[data.op].next : function_[data.block].first);
      extensions_[count] = after.cast(kExtSI, count, ir::kI64);
    }
    function_.set_operand(advance, 1, extensions_[count]);
  }

  ir::Function& function_;
  const Level level_;
  ir::Builder build_;
  SideTable<ir::Op, bool> is_passed_;
  SideTable<Value, Value> extensions_;
};

}  // namespace

Status legalize(ir::Module& module, Level level, bool optimize,
                const transform::PassOptions& passes) {
  const VectorAdapters adapters(module, level);
  for (ir::Function* function : transform::scalarize(module, vector_support(level))) {
    if (optimize) HEDDLE_TRY(transform::run_passes(*function, transform::kTightenLoops, passes));
  }
  runtime::replace_by_calls(
      module, [level](const ir::Arithmetic& operation) { return lacks(operation, level); });
  adapters.write();
  // The routines for copies and fills join the list, and are legal as they are.
  const size_t count = module.functions().size();
  for (size_t i = 0; i < count; ++i) {
    ir::Function& function = *module.functions()[i];
    if (function.kind != ir::FunctionKind::kHigh || function.is_declaration()) continue;
    HEDDLE_TRY(Expander(function, level).run());
  }
  return {};
}

}  // namespace heddle::x86
