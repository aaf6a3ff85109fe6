#include "target/xdna/core/legalize/expand.h"

#include "analysis/facts.h"
#include "ir/evaluate.h"
#include "transform/control_flow.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

/// A copy or fill of up to so many accesses is spelled out.
constexpr size_t kMostInlineAccesses = 12;
/// Each store of less than a word is followed by six idle cycles, which take room too.
constexpr size_t kMostInlineNarrowAccesses = 6;
constexpr uint64_t kWordBytes = 4;
constexpr uint64_t kAddressSpaceBytes = 1 << 20;

Type without_float(Type type) { return type.is_float() ? integer_type(type.bits()) : type; }

/// The number in every byte.
uint64_t repeated(uint8_t byte) { return 0x0101010101010101 * uint64_t{byte}; }

/// Unoptimized code computes even its constants.
std::optional<uint64_t> fold(const Function& function, Value value, unsigned depth = 8) {
  if (const auto known = function.constant_bits(value)) return known;
  const Op op = function[value].op;
  if (depth == 0 || !op || !is_arithmetic(function[op].opcode)) return std::nullopt;
  const auto left = fold(function, function[op].operands.front(), depth - 1);
  const auto right = fold(function, function[op].operands.back(), depth - 1);
  return left && right ? evaluate(arithmetic_of(function, op), *left, *right) : std::nullopt;
}

class Expander {
 public:
  Expander(Function& function, Runtime& runtime)
      : function_(function), runtime_(runtime), build_(function) {}

  Status run() {
    for (uint32_t index = 0; index < function_.value_count(); ++index) {
      Type& type = function_[Value{index}].type;
      type = without_float(type);
    }
    for (Type& type : function_.result_types) type = without_float(type);
    if (function_.is_declaration()) return {};

    // Later steps visit definitions before uses, which only reachable blocks allow.
    transform::remove_unreachable_blocks(function_);
    for (const Block block : function_.blocks) {
      for (const Op op : function_.ops(block)) HEDDLE_TRY(expand(op));
    }
    return {};
  }

 private:
  Status expand(Op handle) {
    const OpData& op = function_[handle];
    build_.move_before(handle);
    const Value left = op.operands.empty() ? Value() : op.operands.front();
    const Value right = op.operands.empty() ? Value() : op.operands.back();
    const auto become = [&](Value value) {
      function_.replace(handle, {value});
      return Status();
    };
    switch (op.opcode) {
      case kMinSI: return become(pick(Predicate::kSlt, left, right));
      case kMaxSI: return become(pick(Predicate::kSgt, left, right));
      case kMinUI: return become(pick(Predicate::kUlt, left, right));
      case kMaxUI: return become(pick(Predicate::kUgt, left, right));
      case kNegI: return become(build_.binary(kSubI, like(left, 0), left));
      case kAbsI: return bits(left) == 64 ? become(negate_by(sign_of(left), left)) : Status();
      case kCttzI: return become(count_trailing_zeros(left));
      case kCtpopI: return become(count_ones(left));
      case kDivSI:
      case kDivUI:
      case kRemSI:
      case kRemUI: return become(HEDDLE_TRY(divide(op.opcode, left, right)));
      case kBitcast: return become(left);
      case kLoad: return op.has_flag(kUnaligned) ? become(load_unaligned(op)) : Status();
      case kStore:
        if (!op.has_flag(kUnaligned)) return {};
        HEDDLE_TRY(store_unaligned(op));
        break;
      case kCopy: HEDDLE_TRY(copy(op)); break;
      case kFill: HEDDLE_TRY(fill(op)); break;
      default: return {};
    }
    function_.erase(handle);
    return {};
  }

  unsigned bits(Value value) const { return function_.type(value).bits(); }
  Value like(Value value, uint64_t number) {
    return build_.constant(function_.type(value), number);
  }

  Value pick(Predicate predicate, Value left, Value right) {
    return build_.select(build_.compare(predicate, left, right), left, right);
  }

  /// All ones if negative, else zero.
  Value sign_of(Value value) { return build_.binary(kShrSI, value, bits(value) - 1); }

  Value negate_by(Value sign, Value value) {
    return build_.binary(kSubI, build_.binary(kXorI, value, sign), sign);
  }

  Value count_trailing_zeros(Value value) {
    const Value inverse = build_.binary(kXorI, value, ~uint64_t{0});
    const Value below_lowest = build_.binary(kAndI, build_.binary(kSubI, value, 1), inverse);
    const Value zeros_above = build_.unary(kCtlzI, below_lowest);
    return build_.binary(kSubI, like(value, bits(value)), zeros_above);
  }

  /// Sums neighbouring bits, pairs and nibbles; a multiplication then sums the bytes.
  Value count_ones(Value value) {
    if (bits(value) == 1) return value;
    unsigned width = 1;
    for (const uint8_t pattern : {0x55, 0x33, 0x0f}) {
      const Value mask = like(value, repeated(pattern));
      const Value upper = build_.binary(kAndI, build_.binary(kShrUI, value, width), mask);
      value = build_.binary(kAddI, build_.binary(kAndI, value, mask), upper);
      width *= 2;
    }
    return build_.binary(kShrUI, build_.binary(kMulI, value, repeated(1)), bits(value) - 8);
  }

  Result<Value> divide(Opcode opcode, Value dividend, Value divisor) {
    const bool is_signed = opcode == kDivSI || opcode == kRemSI;
    const bool wants_remainder = opcode == kRemSI || opcode == kRemUI;
    const Type type = function_.type(dividend);
    dividend = build_.resize(dividend, kI32, is_signed);
    divisor = build_.resize(divisor, kI32, is_signed);

    Value sign;
    if (is_signed) {
      const Value dividend_sign = sign_of(dividend);
      const Value divisor_sign = sign_of(divisor);
      sign = wants_remainder ? dividend_sign : build_.binary(kXorI, dividend_sign, divisor_sign);
      dividend = negate_by(dividend_sign, dividend);
      divisor = negate_by(divisor_sign, divisor);
    }
    const Values both = HEDDLE_TRY(runtime_.call(build_, Routine::kDivide, {dividend, divisor}));
    const Value result = both[wants_remainder ? 1 : 0];
    return build_.resize(is_signed ? negate_by(sign, result) : result, type, is_signed);
  }

  /// At most a word: no access is wider.
  uint64_t alignment_of(Value buffer, uint64_t promised) const {
    const unsigned zeros = analysis::local_facts(function_, buffer).trailing_zeros();
    return std::min(kWordBytes, std::max<uint64_t>(promised, uint64_t{1} << std::min(zeros, 2u)));
  }

  struct Piece {
    int64_t offset;
    Type type;
  };

  /// The widest accesses that cover `size` bytes.
  static std::vector<Piece> pieces(uint64_t size, uint64_t alignment) {
    std::vector<Piece> list;
    for (uint64_t offset = 0; offset < size; offset += list.back().type.bytes()) {
      const uint64_t bytes = std::min(alignment, std::bit_floor(size - offset));
      list.push_back({static_cast<int64_t>(offset), integer_type(8 * bytes)});
    }
    return list;
  }

  Value load_unaligned(const OpData& op) {
    const Type type = function_.type(op.result());
    const Type whole = integer_type(type.bits());
    const Value from = op.operands[0];
    Value sum;
    for (const auto [offset, part] : pieces(type.bytes(), alignment_of(from, 1))) {
      const Value loaded = build_.load(part, build_.advance(from, offset), op.flags & kVolatile);
      const Value wide = build_.resize(loaded, whole, false);
      sum = sum ? build_.binary(kOrI, sum, build_.binary(kShlI, wide, 8 * offset)) : wide;
    }
    return type == kBuffer ? build_.cast(kFromAddress, sum, kBuffer) : sum;
  }

  Status store_unaligned(const OpData& op) {
    Value value = op.operands[0];
    if (function_.type(value) == kBuffer) value = build_.cast(kAddress, value, kI64);
    const Value to = op.operands[1];
    const bool by_routine = alignment_of(to, 1) == 1 && bits(value) >= 32;
    for (const auto [offset, part] :
         pieces(bits(value) / 8, alignment_of(to, by_routine ? kWordBytes : 1))) {
      const Value shifted = offset == 0 ? value : build_.binary(kShrUI, value, 8 * offset);
      const Value piece = build_.resize(shifted, part, false);
      const Value address = build_.advance(to, offset);
      if (by_routine) {
        HEDDLE_TRY(runtime_.call(build_, Routine::kStoreWord, {address, piece}));
      } else {
        build_.store(piece, address, op.flags & kVolatile);
      }
    }
    return {};
  }

  /// The accesses of a copy or fill, if it has few enough.
  std::optional<std::vector<Piece>> few_pieces(Value size, uint64_t alignment) const {
    const auto bytes = fold(function_, size);
    const size_t most = alignment < kWordBytes ? kMostInlineNarrowAccesses : kMostInlineAccesses;
    if (!bytes || *bytes > most * alignment) return std::nullopt;
    return pieces(*bytes, alignment);
  }

  /// The number of words, if aligned words are all there is to do.
  Value whole_words(Value size, uint64_t alignment) {
    const auto bytes = fold(function_, size);
    const bool is_whole = bytes ? *bytes % kWordBytes == 0
                                : analysis::local_facts(function_, size).trailing_zeros() >= 2;
    if (alignment < kWordBytes || !is_whole) return {};
    return build_.binary(kShrUI, build_.resize(size, kI32, false), 2);
  }

  Status copy(const OpData& op) {
    const Value to = op.operands[0];
    const Value from = op.operands[1];
    const Value size = op.operands[2];
    const uint64_t alignment =
        std::min(alignment_of(to, op.immediates[0]), alignment_of(from, op.immediates[0]));
    if (const auto few = few_pieces(size, alignment)) {
      // All loads first, which makes an overlap harmless.
      Values loaded;
      for (const auto [offset, type] : *few) {
        loaded.push_back(build_.load(type, build_.advance(from, offset), op.flags & kVolatile));
      }
      for (size_t i = 0; i < few->size(); ++i) {
        build_.store(loaded[i], build_.advance(to, (*few)[i].offset), op.flags & kVolatile);
      }
      return {};
    }
    const Value words = op.has_flag(kOverlap) ? Value() : whole_words(size, alignment);
    const Routine routine = words                   ? Routine::kCopyWords
                            : op.has_flag(kOverlap) ? Routine::kMove
                                                    : Routine::kCopy;
    const Value count = words ? words : build_.resize(size, kI32, false);
    HEDDLE_TRY(runtime_.call(build_, routine, {to, from, count}));
    return {};
  }

  Status fill(const OpData& op) {
    const Value to = op.operands[0];
    const Value size = op.operands[2];
    const Value word =
        build_.binary(kMulI, build_.resize(op.operands[1], kI32, false), repeated(1));
    const uint64_t alignment = alignment_of(to, op.immediates[0]);
    if (const auto few = few_pieces(size, alignment)) {
      for (const auto [offset, type] : *few) {
        const Value piece = build_.resize(word, type, false);
        build_.store(piece, build_.advance(to, offset), op.flags & kVolatile);
      }
      return {};
    }
    const Value words = whole_words(size, alignment);
    const Value count = words ? words : build_.resize(size, kI32, false);
    HEDDLE_TRY(
        runtime_.call(build_, words ? Routine::kFillWords : Routine::kFill, {to, word, count}));
    return {};
  }

  Function& function_;
  Runtime& runtime_;
  Builder build_;
};

}  // namespace

Status fix_local_sizes(Function& function) {
  for (const Block block : function.blocks) {
    for (const Op op : function.ops(block)) {
      if (function[op].opcode != kAlloca) continue;
      const auto size = fold(function, function[op].operands[0]);
      if (!size) return Error(function.location(op), "a local buffer needs a constant size");
      if (*size >= kAddressSpaceBytes) {
        return Error(function.location(op), "a local buffer of {} bytes cannot fit in a tile",
                     *size);
      }
      function.set_operand(op, 0, Builder(function, op).constant(kI32, *size));
    }
  }
  return {};
}

Status expand_operations(Function& function, Runtime& runtime) {
  return Expander(function, runtime).run();
}

}  // namespace heddle::xdna
