#include "target/xdna/core/legalize/words.h"

#include "ir/dominance.h"
#include "ir/text.h"
#include "target/xdna/core/legalize/double_words.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

bool is_narrow(Type type) { return type == kI8 || type == kI16; }
bool fits_no_register(Type type) { return is_narrow(type) || type == kI64; }

Types word_types(const Types& types) {
  Types words;
  for (const Type type : types) {
    words.push_back(fits_no_register(type) ? kI32 : type);
    if (type == kI64) words.push_back(kI32);
  }
  return words;
}

class Splitter {
 public:
  explicit Splitter(Function& function) : function_(function), build_(function) {}

  Status run() {
    HEDDLE_TRY(check_types());
    function_.result_types = word_types(function_.result_types);
    std::vector<size_t> old_arguments;
    for (const Block block : function_.blocks) old_arguments.push_back(add_word_arguments(block));

    if (!function_.is_declaration()) {
      const Dominance dominance(function_);
      for (const Block block : dominance.order()) {
        for (const Op op : function_.ops(block)) {
          if (!is_legal(function_[op])) rewrite(op);
        }
      }
    }

    for (const Op op : replaced_) function_.erase(op);
    for (size_t i = 0; i < old_arguments.size(); ++i) {
      for (size_t left = old_arguments[i]; left > 0; --left) {
        function_.erase_argument(function_.blocks[i], left - 1);
      }
    }
    return {};
  }

 private:
  Type type(Value value) const { return function_.type(value); }

  Status check_types() const {
    for (const Block block : function_.blocks) {
      HEDDLE_TRY(check_types(function_[block].arguments, {}));
      for (const Op op : function_.ops(block)) HEDDLE_TRY(check_types(function_[op].results, op));
    }
    return {};
  }

  Status check_types(const Values& values, Op op) const {
    for (const Value value : values) {
      if (type(value).is_integer() || type(value) == kBuffer || type(value).is_vector()) continue;
      return Error(op ? function_.location(op) : function_.location(),
                   "the npu2 target has no values of type {}",
                   print(function_.module(), type(value)));
    }
    return {};
  }

  bool any_fits_no_register(const Values& values) const {
    return std::ranges::any_of(values, [&](Value value) { return fits_no_register(type(value)); });
  }

  /// Appends the arguments that replace the block's own, and returns how many those are.
  size_t add_word_arguments(Block block) {
    const Values old = function_[block].arguments;
    if (!any_fits_no_register(old)) return 0;
    for (const Type word : word_types(function_.types(old))) function_.add_argument(block, word);
    stand_for(old, function_[block].arguments.from(old.size()));
    return old.size();
  }

  /// From now on `words` are used in place of `values`.
  void stand_for(const Values& values, std::span<const Value> words) {
    for (const Value value : values) {
      const size_t count = type(value) == kI64 ? 2 : 1;
      stand_for(value, {words[0], count == 2 ? words[1] : Value()});
      words = words.subspan(count);
    }
  }

  void stand_for(Value value, WordPair words) {
    if (!fits_no_register(type(value))) return function_.replace_uses(value, words.low);
    if (!function_[words.low].name) function_[words.low].name = function_[value].name;
    words_[value] = words;
  }

  bool is_legal(const OpData& op) const {
    if (any_fits_no_register(op.operands) || any_fits_no_register(op.results)) return false;
    switch (op.opcode) {
      case kLoad: return type(op.result()) != kBuffer;
      case kStore: return type(op.operands[0]) != kBuffer;
      case kAndI:
      case kOrI:
      case kXorI:
      case kExtUI:
      case kSelect: return true;
      case kTruncI: return false;
      case kAdvance: return type(op.operands[1]) != kI1;
      default: return op.form() > Form::kCast || op.operands.empty() || type(op.operands[0]) != kI1;
    }
  }

  /// The value's lowest word; above a narrow value lies anything.
  Value low(Value value) {
    if (type(value) == kI1) return build_.cast(kExtUI, value, kI32);
    return fits_no_register(type(value)) ? words_[value].low : value;
  }

  /// The same with the upper bits right.
  Value extended(Value value, bool is_signed) {
    if (type(value) == kI1 && is_signed) {
      const Value bit = low(value);
      return build_.binary(kSubI, build_.constant(kI32, 0), bit);
    }
    if (!is_narrow(type(value))) return low(value);
    if (const auto number = function_.constant_signed(value)) {
      return build_.constant(kI32, is_signed ? *number : *number & low_mask(type(value).bits()));
    }
    // A load extends for nothing.
    const Value narrow =
        loads_[value] ? loads_[value] : build_.cast(kTruncI, low(value), type(value));
    return build_.cast(is_signed ? kExtSI : kExtUI, narrow, kI32);
  }

  Values words_of(const Values& values) {
    Values words;
    for (const Value value : values) {
      words.push_back(fits_no_register(type(value)) ? words_[value].low : value);
      if (type(value) == kI64) words.push_back(words_[value].high);
    }
    return words;
  }

  void rewrite(Op handle) {
    const OpData& op = function_[handle];
    build_.move_before(handle);
    if (op.is_terminator()) return function_.set_operands(handle, words_of(op.operands));
    if (op.opcode == kAdvance)
      return function_.set_operand(handle, 1, extended(op.operands[1], true));

    if (is_vector_form(op.form())) return rewrite_lane_move(handle);

    replaced_.push_back(handle);
    if (op.opcode == kStore) return store(op);
    if (op.opcode == kCall) {
      const Op call =
          build_.call(op.symbol, words_of(op.operands), word_types(function_.types(op.results)));
      return stand_for(op.results, function_[call].results);
    }
    WordPair words = compute(op);
    if (type(op.result()) == kI1 && type(words.low) != kI1) {
      const Value bit = build_.binary(kAndI, words.low, 1);
      words.low = build_.compare(Predicate::kNe, bit, build_.constant(kI32, 0));
    }
    stand_for(op.result(), words);
  }

  /// A narrow value enters a vector as it enters memory, and leaves it likewise.
  void rewrite_lane_move(Op handle) {
    const OpData& op = function_[handle];
    const Value first = op.operands[0];
    if (op.opcode != kExtract) {
      return function_.set_operand(handle, 0, build_.cast(kTruncI, low(first), type(first)));
    }
    replaced_.push_back(handle);
    const Value lane = op.immediates[0] == kDynamic ? build_.extract(first, op.operands[1])
                                                    : build_.extract(first, op.immediates[0]);
    loads_[op.result()] = lane;
    stand_for(op.result(), {build_.cast(wants_sign(op.result()) ? kExtSI : kExtUI, lane, kI32)});
  }

  WordPair compute(const OpData& op) {
    const Type result = type(op.result());
    if (op.opcode == kConstant) {
      const int64_t number = sign_extend(op.immediates[0], result.bits());
      return {build_.constant(kI32, number),
              result == kI64 ? build_.constant(kI32, number >> 32) : Value()};
    }
    const Value first = op.operands.front();
    const Value last = op.operands.back();
    switch (op.opcode) {
      case kLoad: return load(op);
      case kSelect: {
        const WordPair if_true = words_[op.operands[1]];
        const WordPair if_false = words_[last];
        return {build_.select(first, if_true.low, if_false.low),
                result == kI64 ? build_.select(first, if_true.high, if_false.high) : Value()};
      }
      case kTruncI: return {low(first)};
      case kExtSI:
      case kExtUI: return widen(extended(first, op.opcode == kExtSI), result, op.opcode == kExtSI);
      case kAddress: return widen(build_.cast(kAddress, first, kI32), result, false);
      case kFromAddress: return {build_.cast(kFromAddress, low(first), kBuffer)};
      case kCmpI: return {compare(op.predicate, first, last)};
      default:
        if (result != kI64) return {narrow_arithmetic(op.opcode, first, last)};
        return double_word_arithmetic(build_, op.opcode, words_[first], words_[last]);
    }
  }

  WordPair widen(Value word, Type to, bool is_signed) {
    if (to != kI64) return {word};
    return {word, is_signed ? build_.binary(kShrSI, word, 31) : build_.constant(kI32, 0)};
  }

  Value compare(Predicate predicate, Value left, Value right) {
    if (type(left) == kI64)
      return double_word_compare(build_, predicate, words_[left], words_[right]);
    const Value left_word = extended(left, is_signed(predicate));
    return build_.compare(predicate, left_word, extended(right, is_signed(predicate)));
  }

  Value narrow_arithmetic(Opcode opcode, Value left, Value right) {
    if (opcode == kAbsI) return build_.unary(kAbsI, extended(left, true));
    if (opcode == kCtlzI) {
      const Value zeros = build_.unary(kCtlzI, extended(left, false));
      return build_.binary(kSubI, zeros, 32 - type(left).bits());
    }
    const bool shifts_right = opcode == kShrSI || opcode == kShrUI;
    const Value left_word = shifts_right ? extended(left, opcode == kShrSI) : low(left);
    const Value right_word = shifts_right || opcode == kShlI ? extended(right, false) : low(right);
    return build_.binary(opcode, left_word, right_word);
  }

  WordPair load(const OpData& op) {
    const Type result = type(op.result());
    const Value from = op.operands[0];
    const Value loaded = build_.load(is_narrow(result) ? result : kI32, from, op.flags);
    if (result == kBuffer) return {build_.cast(kFromAddress, loaded, kBuffer)};
    if (result == kI64) return {loaded, build_.load(kI32, build_.advance(from, 4), op.flags)};
    loads_[op.result()] = loaded;
    return {build_.cast(wants_sign(op.result()) ? kExtSI : kExtUI, loaded, kI32)};
  }

  /// If one use needs the sign, the others take the same word, and one load serves all.
  bool wants_sign(Value value) const {
    return std::ranges::any_of(function_[value].uses,
                               [&](Use use) { return function_[use.user].opcode == kExtSI; });
  }

  void store(const OpData& op) {
    const Value value = op.operands[0];
    const Value to = op.operands[1];
    if (is_narrow(type(value))) {
      build_.store(build_.cast(kTruncI, low(value), type(value)), to, op.flags);
      return;
    }
    const WordPair words = type(value) == kBuffer
                               ? widen(build_.cast(kAddress, value, kI32), kI64, false)
                               : words_[value];
    build_.store(words.low, to, op.flags);
    build_.store(words.high, build_.advance(to, 4), op.flags);
  }

  Function& function_;
  Builder build_;
  SideTable<Value, WordPair> words_;
  /// For a narrow value that was loaded, the new load.
  SideTable<Value, Value> loads_;
  std::vector<Op> replaced_;
};

}  // namespace

Status split_into_words(Function& function) { return Splitter(function).run(); }

}  // namespace heddle::xdna
