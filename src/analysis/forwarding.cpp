#include "analysis/forwarding.h"

namespace heddle::analysis {

using namespace ir;

namespace {

/// The lower bound, the upper bound and the step come before a `for` loop's initial values.
constexpr size_t kBoundOperands = 3;

SmallVector<Value, 2> yielded_to(const Function& function, const OpData& parent, size_t index) {
  if (parent.opcode == Opcode::kWhile) return {function[parent.regions[0]].arguments[index]};
  if (parent.opcode != Opcode::kFor) return {parent.results[index]};
  return {function[parent.regions[0]].arguments[index + 1], parent.results[index]};
}

}  // namespace

SmallVector<Value, 2> receivers(const Function& function, Use use) {
  const OpData& user = function[use.user];
  const size_t index = use.operand;
  switch (user.opcode) {
    case Opcode::kBranch: return {function[user.successors[0]].arguments[index]};
    case Opcode::kLeave: return {function[function[user.successors[0]].parent].results[index]};
    case Opcode::kYield: return yielded_to(function, function[function[user.block].parent], index);
    case Opcode::kWhile: return yielded_to(function, user, index);
    case Opcode::kFor:
      if (index < kBoundOperands) return {};
      return yielded_to(function, user, index - kBoundOperands);
    case Opcode::kCondition: {
      if (index == 0) return {};
      const OpData& loop = function[function[user.block].parent];
      return {function[loop.regions[1]].arguments[index - 1], loop.results[index - 1]};
    }
    default: return {};
  }
}

}  // namespace heddle::analysis
