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

uint64_t guess_own_bytes(const Crew& crew) {
  return find_reach(crew.workers()).bytes + kFrameAllowance;
}

/// Spends no more on gaps than leaves `reserved` bytes after the rings.
void spread_over_banks(Crew& crew, uint64_t reserved) {
  uint64_t spare =
      kCoreMemoryBytes - std::min<uint64_t>(ring_bytes(crew) + reserved, kCoreMemoryBytes);
  uint64_t offset = 0;
  for (Ring& ring : crew.rings) {
    ring.offset = static_cast<uint32_t>(offset);
    offset += ring.bytes();
    const uint64_t gap = align_up(offset, machine::kComputeBankBytes) - offset;
    if (gap > spare || !ring.launch_values.empty()) continue;
    spare -= gap;
    offset += gap;
  }
  crew.data_offset = static_cast<uint32_t>(offset);
}

/// `room` is what static data and the stack leave to the rings.
std::string what_would_fit(const Crew& crew, uint64_t room) {
  uint64_t single_slots = 0;
  for (const Ring& ring : crew.rings) single_slots += ring.stride();
  const std::string smaller =
      fmt::format("use records of at most {}% of the size", 100 * room / ring_bytes(crew));
  if (single_slots > room) return smaller;
  return fmt::format(
      "{}, or fewer slots: with `pipeline.buffer` of capacity 1 the flows take {} bytes, and "
      "`pipeline.buffer<staged>` puts more in a memory tile",
      smaller, single_slots);
}

/// `own_bytes` of static data and stack are 0 if they have not been measured.
Error does_not_fit(const Crew& crew, uint64_t own_bytes) {
  const uint64_t reserved = own_bytes > 0 ? own_bytes : guess_own_bytes(crew);
  std::string holders;
  for (const Ring& ring : crew.rings) {
    holders += fmt::format("{}'{}' takes {} x {}", holders.empty() ? "" : ", ", ring.name,
                           ring.slots, ring.stride());
  }
  if (own_bytes > 0) holders += fmt::format(", static data and the stack take {}", own_bytes);
  return Error(crew.location(), "'{}' needs {} bytes of data memory, but a tile has {}: {}",
               crew.name, ring_bytes(crew) + own_bytes, kCoreMemoryBytes, holders)
      .hint(
          what_would_fit(crew, kCoreMemoryBytes - std::min<uint64_t>(reserved, kCoreMemoryBytes)));
}

}  // namespace

Status lay_out(Crew& crew) {
  if (ring_bytes(crew) > kCoreMemoryBytes) return does_not_fit(crew, 0);
  spread_over_banks(crew, guess_own_bytes(crew));
  return {};
}

Result<std::vector<size_t>> ProgramSet::add_crews(const ir::Pipeline& pipeline,
                                                  std::span<Crew> crews) {
  std::vector<size_t> numbers;
  std::vector<bool> is_measured(crews.size());
  while (numbers.size() < crews.size()) {
    const size_t index = numbers.size();
    Crew& crew = crews[index];
    Result<size_t> program = add_crew(pipeline, crews, index, crew.data_offset);
    if (program.ok()) {
      numbers.push_back(*program);
      continue;
    }
    if (is_measured[index]) return program.take_error();
    is_measured[index] = true;

    // Given the whole memory, it either fails for a reason of its own or shows what it needs.
    ProgramSet probe(module_, compile_);
    HEDDLE_TRY(probe.add_crew(pipeline, crews, index, 0));
    const CoreProgram& measured = probe.programs().front().core;
    const uint32_t needed = measured.memory_bytes() - measured.spare_bytes;
    if (ring_bytes(crew) + needed > kCoreMemoryBytes) return does_not_fit(crew, needed);
    spread_over_banks(crew, needed);
    // A neighbour's program may hold the old addresses.
    if (std::min(crew.above.value_or(index), crew.below.value_or(index)) < index) {
      numbers.clear();
      programs_.clear();
      bodies_.clear();
    }
  }
  return numbers;
}

Result<size_t> ProgramSet::add_crew(const ir::Pipeline& pipeline, std::span<const Crew> crews,
                                    size_t crew, uint32_t data_offset) {
  const std::vector<const ir::Function*> workers = crews[crew].workers();
  const Location& stage = crews[crew].location();
  const ir::Place place = workers.size() == 1
                              ? workers.front()->place
                              : ir::Place{module_.intern(stage.file), stage.line, stage.column};
  return add(
      crews[crew].name, place, data_offset,
      [&](ir::Function& entry) { write_crew_entry(entry, pipeline, crews, crew); },
      std::ranges::count(crews, crews[crew].name, &Crew::name) > 1);
}

Result<size_t> ProgramSet::add(std::string_view name, ir::Place place, uint32_t data_offset,
                               const std::function<void(ir::Function&)>& write, bool may_recur) {
  ir::Function& entry = module_.add_function(module_.unique_symbol(std::string(name) + ".entry"));
  entry.place = place;
  entry.is_public = true;
  write(entry);
  Result<size_t> number = find_or_compile(name, entry, data_offset, may_recur);
  module_.erase_functions_if([&](const ir::Function& function) { return &function == &entry; });
  return number;
}

Result<size_t> ProgramSet::find_or_compile(std::string_view name, const ir::Function& entry,
                                           uint32_t data_offset, bool may_recur) {
  std::string body = may_recur ? ir::print(entry) : "";
  body.erase(0, body.find('\n'));  // The first line holds the entry's own name.
  for (size_t number = 0; may_recur && number < programs_.size(); ++number) {
    if (programs_[number].data_offset == data_offset && bodies_[number] == body) return number;
  }
  Result<CoreProgram> core =
      compile_(entry, kOwnMemoryAddress + data_offset, kCoreMemoryBytes - data_offset);
  if (!core.ok()) return core.take_error().at(entry.location());
  programs_.push_back({unique_name(name), data_offset, core.take()});
  bodies_.push_back(std::move(body));
  return programs_.size() - 1;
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
