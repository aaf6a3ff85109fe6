// Reads Low IR against a machine's table. A user may have edited it, so nothing is taken on trust.
#pragma once

#include "codegen/machine.h"
#include "ir/module.h"

namespace heddle::codegen {

/// On a loop, `{pipeline = 0}` asks for small code.
constexpr std::string_view kPipelineAttribute = "pipeline";

/// Finds the table's rows and classes for one module's names.
class LowIr {
 public:
  LowIr(const ir::Module& module, const Machine& machine) : module_(module), machine_(machine) {}

  const Machine& machine() const { return machine_; }

  std::optional<ClassIndex> find_class(ir::Type type) const;

  /// The row that fits the mnemonic, the classes and the number of immediates, or why none does.
  Result<OperationIndex> find_operation(const ir::Function& function, ir::Op op) const;
  /// For Low IR that is known to be right.
  OperationIndex operation_index(const ir::Function& function, ir::Op op) const;
  const Operation& operation(const ir::Function& function, ir::Op op) const {
    return machine_.operations[operation_index(function, op)];
  }

  /// Checks what `ir::verify` cannot: classes, mnemonics, immediates, symbols and calls.
  Status verify(const ir::Function& function) const;

 private:
  std::optional<OperationIndex> first_row(ir::Name mnemonic) const;
  std::optional<OperationIndex> fitting_row(const ir::Function& function, ir::Op op) const;
  bool fits(const ir::Function& function, const ir::OpData& op, OperationIndex index) const;
  std::string describe(const Operation& operation) const;
  Status verify_types(std::span<const ir::Type> types, const Location& location) const;
  Status verify_instruction(const ir::Function& function, ir::Op op) const;
  Status verify_results(std::span<const ir::Type> types, const Location& location,
                        ir::Name function) const;
  Status verify_numbers(const ir::Function& function, ir::Op op, OperationIndex index) const;
  Status verify_parts(const ir::Function& function, ir::Op op, bool is_join) const;
  Status verify_call(const ir::Function& function, ir::Op op) const;

  const ir::Module& module_;
  const Machine& machine_;
  mutable SideTable<ir::Name, std::optional<OperationIndex>> rows_;
  mutable SideTable<ir::Name, std::optional<ClassIndex>> classes_;
};

/// Erases the instructions and block arguments that no effect depends on, cycles included.
void remove_dead_code(const LowIr& low, ir::Function& function);

}  // namespace heddle::codegen
