// Lays out each crew's data memory and gets its program compiled.
//
// Two accesses to one bank in one cycle stall the core, so each ring, and then the stack, starts in
// a bank of its own while there is memory to spare. How much the stack needs is known only after
// compiling, and the program holds the rings' addresses: we guess, and lay out again if we were
// wrong.
#pragma once

#include "target/xdna/array/crews.h"
#include "target/xdna/array/planner.h"

namespace heddle::xdna {

class ProgramSet {
 public:
  ProgramSet(ir::Module& module, const CoreCompiler& compile)
      : module_(module), compile_(compile) {}

  /// Gives the crew's rings their offsets. Returns the number of its program.
  Result<size_t> add_crew(const ir::Pipeline& pipeline, Crew& crew);

  /// Compiles the entry that `write` fills in, unless an equal one has been compiled. Static data
  /// and the stack get the tile's memory from `data_offset` on.
  Result<size_t> add(std::string_view name, ir::Place place, uint32_t data_offset,
                     const std::function<void(ir::Function&)>& write);

  const std::vector<WorkerProgram>& programs() const { return programs_; }

 private:
  Result<size_t> find_or_compile(std::string_view name, const ir::Function& entry,
                                 uint32_t data_offset);
  std::string unique_name(std::string_view wanted) const;

  ir::Module& module_;
  const CoreCompiler& compile_;
  std::vector<WorkerProgram> programs_;
  /// The text of each program's entry.
  std::vector<std::string> bodies_;
};

/// `name`, cut short and with odd characters replaced, so that it can be part of a file's name.
std::string plain_name(std::string_view name);

}  // namespace heddle::xdna
