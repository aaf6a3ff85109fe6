#include "target/x86/peephole.h"

#include <algorithm>

namespace heddle::x86 {
namespace {

using codegen::Register;
using Step = codegen::Instruction;

/// How many instructions a search looks at.
constexpr size_t kReach = 12;

bool has(const codegen::Registers& registers, Register reg) {
  return std::ranges::find(registers, reg) != registers.end();
}

bool overlaps(const Step& left, const Step& right) {
  return left.immediates[0] < right.immediates[0] + right.immediates[1] &&
         right.immediates[0] < left.immediates[0] + left.immediates[1];
}

class Improver {
 public:
  Improver(codegen::Block& block, const X86Machine& machine)
      : steps_(block.instructions), machine_(machine) {}

  void run() {
    bool has_idle_steps = false;
    for (size_t index = 0; index < steps_.size(); ++index) {
      Step& step = steps_[index];
      if (step.operation != codegen::kReload) continue;
      if (const Register holder = find_holder(index); holder != codegen::kNoRegister) {
        step.operation = codegen::kCopy;
        step.operands = {holder};
      } else if (join_user(index)) {
        step = codegen::make_copy(step.results[0], step.results[0], step.place);
      }
      has_idle_steps |= step.is_idle_copy();
    }
    if (has_idle_steps) std::erase_if(steps_, [](const Step& step) { return step.is_idle_copy(); });
    if (!steps_.empty()) lower_decrement();
  }

 private:
  static bool is_barrier(const Step& step) {
    return step.operation == codegen::kCall || step.operation == codegen::kMoveStack;
  }

  /// A register that has what the reload at `index` would load.
  Register find_holder(size_t index) const {
    const Step& reload = steps_[index];
    std::bitset<kXmm15 + 1> is_changed;
    for (size_t back = 1; back <= std::min(index, kReach); ++back) {
      const Step& step = steps_[index - back];
      const bool stores = step.operation == codegen::kSpill;
      if (is_barrier(step)) break;
      if ((stores || step.operation == codegen::kReload) && overlaps(step, reload)) {
        const Register reg = stores ? step.operands[0] : step.results[0];
        const bool is_same = step.immediates[0] == reload.immediates[0] &&
                             step.immediates[1] == reload.immediates[1];
        if (is_same && !is_changed[reg]) return reg;
        if (stores) break;
      }
      if (step.is_idle_copy()) continue;
      for (const Register reg : step.results) is_changed.set(reg);
    }
    return codegen::kNoRegister;
  }

  /// Makes the slot an operand of the one instruction that reads the reload at `index`.
  bool join_user(size_t index) {
    const Step& reload = steps_[index];
    const Register reg = reload.results[0];
    if (reload.immediates[3] == 0) return false;
    for (size_t at = index + 1; at < std::min(steps_.size(), index + kReach); ++at) {
      Step& step = steps_[at];
      if (has(step.operands, reg)) return read_slot(step, reload);
      if (is_barrier(step) || has(step.results, reg)) break;
      if (step.operation == codegen::kSpill && overlaps(step, reload)) break;
    }
    return false;
  }

  bool read_slot(Step& user, const Step& reload) const {
    if (user.operation <= kVectorConstant) return false;
    const Row& row = machine_.row(user.operation);
    const FormInfo& form = info(row.mnemonic.opcode.form);
    const Register reg = reload.results[0];
    const bool only_reads = form.layout == Layout::kUnary || form.layout == Layout::kBinary ||
                            form.layout == Layout::kBlend || form.layout == Layout::kCompare;
    // Without VEX, memory would have to be aligned; and a slot holds no more than its value.
    const bool is_whole = !form.uses_xmm() || (reload.immediates[1] >= row.mnemonic.opcode.bytes &&
                                               form.is_vex(machine_.level()));
    if (row.has_address || !form.takes_memory || !only_reads || !is_whole ||
        std::ranges::count(user.operands, reg) != 1) {
      return false;
    }
    const bool swaps = user.operands.back() != reg;
    if (swaps && !form.commutes) return false;
    // The row for an address follows that for a register.
    const codegen::OperationIndex with_address = user.operation + 1;
    const Register first = user.operands[swaps ? 1 : 0];
    if (machine_.operations[with_address].has_tie() && first != user.results[0]) return false;
    if (swaps) user.operands[0] = first;
    user.operation = with_address;
    user.operands.back() = kRsp;
    user.immediates[row.has_immediate ? 1 : 0] = reload.immediates[0];
    return true;
  }

  void lower_decrement() {
    const Step& branch = steps_.back();
    if (branch.operation <= kVectorConstant) return;
    const Mnemonic& test = machine_.row(branch.operation).mnemonic;
    if (test.use != FlagsUse::kJump || test.opcode.form != Form::kTest) return;
    const Register counter = branch.operands[0];
    for (size_t back = 2; back <= std::min(steps_.size(), kReach); ++back) {
      const auto step = steps_.end() - static_cast<ptrdiff_t>(back);
      if (step->operation > kVectorConstant && step->results == codegen::Registers{counter} &&
          step->operands == codegen::Registers{counter} &&
          machine_.row(step->operation).mnemonic.opcode.form == Form::kAddImmediate) {
        std::rotate(step, step + 1, steps_.end() - 1);
        return;
      }
      if (is_barrier(*step) || has(step->operands, counter) || has(step->results, counter)) return;
    }
  }

  std::vector<Step>& steps_;
  const X86Machine& machine_;
};

}  // namespace

void improve_blocks(codegen::Function& function, const X86Machine& machine) {
  for (codegen::Block& block : function.blocks) Improver(block, machine).run();
}

}  // namespace heddle::x86
