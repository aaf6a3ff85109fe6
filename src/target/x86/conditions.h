// Selects the three things that are done with a truth value: a branch, a choice, and keeping it.
// Each repeats the comparison that gives the value, if that is no dearer than testing it.
#pragma once

#include "target/x86/operands.h"

namespace heddle::x86 {

class Conditions {
 public:
  Conditions(LowBuilder& low, Operands& operands)
      : low_(low), operands_(operands), function_(low.function) {}

  /// `comparison` is a `cmpi` or a `cmpf`.
  ir::Value select_comparison(const ir::OpData& comparison);
  ir::Value select_choice(const ir::OpData& choice);
  void select_branch(const ir::OpData& branch);

  /// `if_set` where `mask` has ones, and `if_clear` elsewhere. All three are floats.
  ir::Value blend(ir::Value mask, ir::Value if_set, ir::Value if_clear);

 private:
  /// A comparison, and the condition that it leaves in the flags if the value is true.
  struct Test {
    Opcode opcode;
    ir::Values inputs;
    Source source;
    std::optional<int64_t> immediate;
    Condition condition = Condition::kNe;
  };

  Test test(ir::Value truth);
  Test compare_integers(const ir::OpData& comparison, bool may_load);
  Test compare_with_zero(ir::Value value, Condition condition, bool may_fold);
  std::optional<Test> compare_floats(const ir::OpData& comparison);
  ir::Value compare_to_mask(const ir::OpData& comparison);
  ir::Value choose_float(const ir::OpData& choice);
  ir::OpData& emit(Test test, FlagsUse use, ir::Values inputs = {});

  LowBuilder& low_;
  Operands& operands_;
  ir::Function& function_;
};

/// The immediate of `cmpps` and its like. Those above 7 need AVX.
int64_t float_predicate_code(ir::Predicate predicate);

}  // namespace heddle::x86
