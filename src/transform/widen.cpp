#include "transform/widen.h"

#include "analysis/ranges.h"
#include "ir/builder.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

constexpr unsigned kMostDepth = 4;

/// The operation that gives `value`, if extending its operands would extend its result.
const OpData* exact_arithmetic(const Function& function, Value value) {
  if (!function[value].op) return nullptr;
  const OpData& op = function[function[value].op];
  const bool is_shift = op.opcode == kShlI && function.constant_bits(op.operands[1]);
  const bool is_linear = op.opcode == kAddI || op.opcode == kSubI || op.opcode == kMulI || is_shift;
  return is_linear && op.has_flag(kNoSignedWrap) ? &op : nullptr;
}

/// Whether `test` holds of a 64-bit value from whose truncation `value` is computed.
template <typename Test>
bool any_source(const Function& function, Value value, unsigned depth, const Test& test) {
  if (const OpData* cast = function.defined_by(value, kTruncI)) return test(*cast);
  const OpData* op = depth > 0 ? exact_arithmetic(function, value) : nullptr;
  return op && (any_source(function, op->operands[0], depth - 1, test) ||
                any_source(function, op->operands[1], depth - 1, test));
}

class Widening {
 public:
  explicit Widening(Function& function) : function_(function) {}

  bool run() {
    std::vector<Op> users;
    std::vector<Value> wanted;
    function_.walk([&](Op op) {
      const OpData& data = function_[op];
      const bool extends =
          (data.opcode == kExtSI || data.opcode == kExtUI) && function_.type(data.result()) == kI64;
      if ((!extends && data.opcode != kAdvance) || function_.type(data.operands.back()) != kI32)
        return;
      const size_t known = wanted.size();
      any_source(function_, data.operands.back(), kMostDepth, [&](const OpData& cast) {
        wanted.push_back(cast.operands[0]);
        return false;
      });
      if (wanted.size() == known) return;
      wanted.push_back(data.operands.back());
      users.push_back(op);
    });
    if (users.empty()) return false;

    const Dominance dominance(function_);
    const analysis::Ranges ranges(function_, dominance, wanted);
    std::erase_if(users, [&](Op op) {
      const OpData& user = function_[op];
      const Value index = user.operands.back();
      any_source(function_, index, kMostDepth, [&](const OpData& cast) {
        loses_nothing_[cast.result()] = ranges.at(cast.operands[0], cast.block).fits(32, true);
        return false;
      });
      return !gains(index, kMostDepth) ||
             (user.opcode == kExtUI && !ranges.at(index, user.block).is_non_negative());
    });
    for (const Op op : users) {
      Builder builder(function_, op);
      const Value wide = extend(builder, function_[op].operands.back(), kMostDepth);
      if (function_[op].opcode == kAdvance) {
        function_.set_operand(op, 1, wide);
      } else {
        function_.replace(op, {wide});
      }
    }
    return !users.empty();
  }

 private:
  bool gains(Value value, unsigned depth) const {
    return any_source(function_, value, depth,
                      [&](const OpData& cast) { return loses_nothing_[cast.result()]; });
  }

  Value extend(Builder& builder, Value value, unsigned depth) const {
    if (const auto number = function_.constant_signed(value))
      return builder.constant(kI64, *number);
    if (!gains(value, depth)) return builder.cast(kExtSI, value, kI64);
    const OpData& op = function_[function_[value].op];
    if (op.opcode == kTruncI) return op.operands[0];
    const Value left = extend(builder, op.operands[0], depth - 1);
    return builder.binary(op.opcode, left, extend(builder, op.operands[1], depth - 1),
                          kNoSignedWrap);
  }

  Function& function_;
  /// For the result of a truncation.
  SideTable<Value, bool> loses_nothing_;
};

}  // namespace

bool widen_indexes(Function& function) { return Widening(function).run(); }

}  // namespace heddle::transform
