#include "support/symbols.h"

#include <algorithm>

namespace heddle {

uint32_t LineTable::add_file(std::string_view file) {
  const auto number = static_cast<uint32_t>(std::ranges::find(files, file) - files.begin());
  if (number == files.size()) files.emplace_back(file);
  return number;
}

std::span<const LineTable::Row> LineTable::rows_at(uint32_t address) const {
  const auto after = std::ranges::upper_bound(rows, address, {}, &Row::address);
  if (after == rows.begin()) return {};
  return {std::ranges::lower_bound(rows, std::prev(after)->address, {}, &Row::address), after};
}

Location LineTable::find(uint32_t address, std::optional<uint8_t> slot) const {
  const Row* found = nullptr;
  for (const Row& row : rows_at(address)) {
    if (row.line != 0 && (found == nullptr || row.slot == slot)) found = &row;
  }
  return found != nullptr ? Location{files[found->file], found->line, found->column} : Location{};
}

const ProgramSymbols::Function* ProgramSymbols::function_at(uint32_t address) const {
  const auto found = std::ranges::find_if(
      functions, [&](const Function& each) { return address - each.address < each.bytes; });
  return found != functions.end() ? &*found : nullptr;
}

}  // namespace heddle
