#include "target/xdna/array/programs.h"

#include <algorithm>

#include "ir/text.h"
#include "target/xdna/array/entry.h"
#include "target/xdna/array/reach.h"

namespace heddle::xdna {
namespace {

/// Room for saved registers and spills, in the first guess at a stack.
constexpr uint64_t kFrameAllowance = 1024;

uint64_t ring_bytes(const Crew& crew) {
  uint64_t bytes = 0;
  for (const Ring& ring : crew.rings) bytes += ring.bytes();
  return bytes;
}

/// Spends no more on gaps than leaves `reserved` bytes after the rings. Returns where those start.
uint32_t spread_over_banks(Crew& crew, uint64_t reserved) {
  uint64_t spare =
      kCoreMemoryBytes - std::min<uint64_t>(ring_bytes(crew) + reserved, kCoreMemoryBytes);
  uint64_t offset = 0;
  for (Ring& ring : crew.rings) {
    ring.offset = static_cast<uint32_t>(offset);
    offset += ring.bytes();
    const uint64_t gap = align_up(offset, machine::kComputeBankBytes) - offset;
    if (gap > spare) continue;
    spare -= gap;
    offset += gap;
  }
  return static_cast<uint32_t>(offset);
}

Error does_not_fit(const Crew& crew, uint64_t own_bytes) {
  std::string holders;
  for (const Ring& ring : crew.rings) {
    holders += fmt::format("{}'{}' takes {} x {}", holders.empty() ? "" : ", ", ring.name,
                           ring.slots, ring.stride());
  }
  if (own_bytes > 0) holders += fmt::format(", static data and the stack take {}", own_bytes);
  return Error(crew.location(), "'{}' needs {} bytes of data memory, but a tile has {}: {}",
               crew.name, ring_bytes(crew) + own_bytes, kCoreMemoryBytes, holders)
      .hint("use smaller records, or fewer slots with `pipeline.buffer`");
}

}  // namespace

Result<size_t> ProgramSet::add_crew(const ir::Pipeline& pipeline, Crew& crew) {
  if (ring_bytes(crew) > kCoreMemoryBytes) return does_not_fit(crew, 0);
  const std::vector<const ir::Function*> workers = crew.workers();
  const Location& stage = crew.location();
  const ir::Place place = workers.size() == 1
                              ? workers.front()->place
                              : ir::Place{module_.intern(stage.file), stage.line, stage.column};
  const auto compile_at = [&](uint32_t data_offset) {
    return add(crew.name, place, data_offset,
               [&](ir::Function& entry) { write_crew_entry(entry, pipeline, crew); });
  };

  const uint64_t guess = find_reach(workers).bytes + kFrameAllowance;
  Result<size_t> program = compile_at(spread_over_banks(crew, guess));
  if (program.ok()) return program;

  // Given the whole memory, it either fails for a reason of its own or shows what it needs.
  const size_t probe = HEDDLE_TRY(compile_at(0));
  const uint32_t needed = programs_[probe].core.memory_bytes();
  programs_.pop_back();
  std::erase_if(program_by_text_and_offset_, [&](auto& known) { return known.second == probe; });
  if (ring_bytes(crew) + needed > kCoreMemoryBytes) return does_not_fit(crew, needed);
  return compile_at(spread_over_banks(crew, needed));
}

Result<size_t> ProgramSet::add(std::string_view name, ir::Place place, uint32_t data_offset,
                               const std::function<void(ir::Function&)>& write) {
  ir::Function& entry = module_.add_function(module_.unique_symbol(std::string(name) + ".entry"));
  entry.place = place;
  entry.is_public = true;
  write(entry);
  const std::string text = ir::print(entry);
  // From the end of the first line, which holds the entry's own name.
  std::pair key(text.substr(text.find('\n')), data_offset);

  const auto known = program_by_text_and_offset_.find(key);
  Result<size_t> number = programs_.size();
  if (known != program_by_text_and_offset_.end()) {
    number = known->second;
  } else if (Result<CoreProgram> core =
                 compile_(entry, kOwnMemoryAddress + data_offset, kCoreMemoryBytes - data_offset);
             core.ok()) {
    program_by_text_and_offset_.emplace(std::move(key), programs_.size());
    programs_.push_back({unique_name(name), data_offset, core.take()});
  } else {
    number = core.take_error().at(entry.location());
  }
  module_.erase_functions_if([&](const ir::Function& function) { return &function == &entry; });
  return number;
}

std::string ProgramSet::unique_name(std::string_view wanted) const {
  std::string name = plain_name(wanted);
  const auto has_name = [&](const WorkerProgram& program) { return program.name == name; };
  for (int suffix = 1; std::any_of(programs_.begin(), programs_.end(), has_name); ++suffix) {
    name = fmt::format("{}.{}", plain_name(wanted), suffix);
  }
  return name;
}

std::string plain_name(std::string_view name) {
  constexpr size_t kMaxNameBytes = 200;
  std::string plain(name.substr(0, kMaxNameBytes));
  std::replace_if(
      plain.begin(), plain.end(),
      [](unsigned char letter) { return letter <= ' ' || letter > '~' || letter == '/'; }, '_');
  return plain.empty() ? "_" : plain;
}

}  // namespace heddle::xdna
