// Lays out each crew's data memory and gets its program compiled.
//
// Two accesses to one bank in one cycle stall the core, so each ring, and then the stack, starts in
// a bank of its own while there is memory to spare. How much the stack needs is known only after
// compiling, and the program holds the rings' addresses: we guess, and lay out again if we were
// wrong.
#pragma once

#include "target/xdna/array/planner.h"
#include "target/xdna/array/wiring.h"

namespace heddle::xdna {

/// Gives the crew's rings their offsets, with a guess at what its data and stack need.
Status lay_out(Crew& crew);

class ProgramSet {
 public:
  ProgramSet(ir::Module& module, const CoreCompiler& compile)
      : module_(module), compile_(compile) {}

  /// Compiles crews that have been laid out, and returns the number of each one's program. It moves
  /// the rings of those whose data and stack need more room.
  Result<std::vector<size_t>> add_crews(const ir::Pipeline& pipeline, std::span<Crew> crews);

  /// Compiles the entry that `write` fills in, unless it `may_recur` and an equal one has been
  /// compiled. Static data and the stack get the tile's memory from `data_offset` on.
  Result<size_t> add(std::string_view name, ir::Place place, uint32_t data_offset,
                     const std::function<void(ir::Function&)>& write, bool may_recur = false);

  const std::vector<WorkerProgram>& programs() const { return programs_; }

 private:
  Result<size_t> add_crew(const ir::Pipeline& pipeline, std::span<const Crew> crews, size_t crew,
                          uint32_t data_offset);
  Result<size_t> find_or_compile(std::string_view name, const ir::Function& entry,
                                 uint32_t data_offset, bool may_recur);
  std::string unique_name(std::string_view wanted) const;

  ir::Module& module_;
  const CoreCompiler& compile_;
  std::vector<WorkerProgram> programs_;
  /// The text of each program's entry, if it may recur.
  std::vector<std::string> bodies_;
};

/// `name`, cut short and with odd characters replaced, so that it can be part of a file's name.
std::string plain_name(std::string_view name);

}  // namespace heddle::xdna
