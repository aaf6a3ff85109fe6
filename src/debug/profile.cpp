#include "debug/profile.h"

#include <algorithm>

#include "machine/core/bundle.h"
#include "machine/core/timing.h"

namespace heddle::debug {
namespace {

class Tally {
 public:
  void add(const ProgramSymbols& symbols, uint32_t address, const sim::BundleCycles& cycles) {
    std::span<const LineTable::Row> rows = symbols.lines.rows_at(address);
    if (!rows.empty() && rows.front().address != address) rows = rows.first(1);
    const uint64_t share = rows.empty() ? 0 : cycles.issued / rows.size();
    for (const LineTable::Row& row : rows) line_of(symbols, address, &row).issued += share;
    sim::BundleCycles& first = line_of(symbols, address, rows.empty() ? nullptr : &rows.front());
    first.issued += cycles.issued - share * rows.size();
    first.stalled += cycles.stalled;
    first.waited += cycles.waited;
  }

  void charge(const ProgramSymbols& symbols, uint32_t call, const sim::BundleCycles& cycles) {
    const std::span<const LineTable::Row> rows = symbols.lines.rows_at(call);
    const auto row = std::ranges::find(rows, kCallSlot, &LineTable::Row::slot);
    sim::BundleCycles& line = line_of(symbols, call, row != rows.end() ? &*row : nullptr);
    line.issued += cycles.issued;
    line.stalled += cycles.stalled;
    line.waited += cycles.waited;
  }

  std::vector<ProfileLine> sorted() const {
    std::vector<ProfileLine> lines;
    for (const auto& [key, line] : lines_) {
      if (line.cycles.issued + line.cycles.stalled + line.cycles.waited != 0) lines.push_back(line);
    }
    std::ranges::stable_sort(lines, std::greater(), [](const ProfileLine& line) {
      return line.cycles.issued + line.cycles.stalled;
    });
    return lines;
  }

 private:
  sim::BundleCycles& line_of(const ProgramSymbols& symbols, uint32_t address,
                             const LineTable::Row* row) {
    const ProgramSymbols::Function* function = symbols.function_at(address);
    ProfileLine line{.function = function != nullptr ? function->name : ""};
    if (row != nullptr && row->line != 0)
      line.location = {symbols.lines.files[row->file], row->line};
    // A line that was inlined in several functions is still one line.
    const Key key{line.location.line == 0 ? line.function : line.location.file, line.location.line};
    return lines_.try_emplace(key, std::move(line)).first->second.cycles;
  }

  using Key = std::pair<std::string, uint32_t>;
  std::map<Key, ProfileLine> lines_;
};

/// The bundle whose lines pay for that at `address`, which is itself unless it is a nop. A nop in a
/// delay slot counts for its branch. Any other holds back the next instruction, if the core always
/// goes on to that.
uint32_t find_payer(const Executable::Program& program, std::span<const sim::BundleCycles> bundles,
                    uint32_t address, std::optional<uint32_t> branch) {
  const std::vector<LineTable::Row>& rows = program.symbols.lines.rows;
  const auto next = std::ranges::lower_bound(rows, address, {}, &LineTable::Row::address);
  if (next != rows.end() && next->address == address) return address;
  if (branch) return *branch;
  const bool always_follows = next != rows.end() && next->address / 2 < bundles.size() &&
                              bundles[next->address / 2].issued == bundles[address / 2].issued;
  return always_follows ? next->address : address;
}

bool branches(ByteSpan code) {
  const Result<machine::Bundle> bundle = machine::decode_bundle(code);
  return bundle.ok() && std::ranges::any_of(*bundle, [](const machine::Instruction& instruction) {
           return info(instruction.form).has(machine::kBranches);
         });
}

}  // namespace

std::vector<ProfileLine> profile_by_line(const Atlas& atlas, const Guards& guards) {
  Tally tally;
  for (const auto& [tile, guard] : guards) {
    const std::vector<sim::BundleCycles>& bundles = guard.cycles_by_half_address();
    const std::vector<sim::BundleCycles>& charges = guard.charges_by_half_address();
    const Executable::Program& program =
        atlas.executable().programs[atlas.worker_at(tile)->program];
    uint32_t branch = 0;
    unsigned delay_slots = 0;
    for (uint32_t half = 0; half < bundles.size(); ++half) {
      const uint32_t address = 2 * half;
      if (charges[half].issued != 0) tally.charge(program.symbols, address, charges[half]);
      if (bundles[half].issued == 0) continue;
      const auto delaying = delay_slots > 0 ? std::optional(branch) : std::nullopt;
      tally.add(program.symbols, find_payer(program, bundles, address, delaying), bundles[half]);
      if (delay_slots > 0) --delay_slots;
      if (address < program.code.size() && branches(ByteSpan(program.code).subspan(address))) {
        branch = address;
        delay_slots = machine::kDelaySlots;
      }
    }
  }
  return tally.sorted();
}

}  // namespace heddle::debug
