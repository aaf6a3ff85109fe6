#include "codegen/machine.h"

#include "support/error.h"

namespace heddle::codegen {

std::optional<OperationIndex> Machine::find_mnemonic(std::string_view mnemonic) const {
  for (size_t index = 0; index < operations.size(); ++index) {
    if (operations[index].mnemonic == mnemonic) return index;
  }
  return std::nullopt;
}

Register Machine::take_register(ClassIndex index, bool is_result, UnitSet& taken) const {
  const RegisterClass& kind = classes[index];
  for (const Register reg : is_result && !kind.results.empty() ? kind.results : kind.arguments) {
    if (registers.intersects(taken, reg)) continue;
    registers.insert(taken, reg);
    return reg;
  }
  return kNoRegister;
}

const Mode* Machine::find_mode(Register reg) const {
  for (const Mode& mode : modes) {
    if (mode.reg == reg) return &mode;
  }
  return nullptr;
}

Variants Machine::variants(const Function& /*function*/, const Instruction& /*instruction*/) const {
  unreachable("a machine that is scheduled must give its timing");
}

std::string Machine::describe_resource(unsigned bit) const { return fmt::format("unit {}", bit); }

bool Machine::invert_branch(Instruction& /*branch*/) const { return false; }

}  // namespace heddle::codegen
