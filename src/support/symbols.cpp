#include "support/symbols.h"

#include <algorithm>

namespace heddle {

uint32_t LineTable::add_file(std::string_view file) {
  const auto number = static_cast<uint32_t>(std::ranges::find(files, file) - files.begin());
  if (number == files.size()) files.emplace_back(file);
  return number;
}

Location LineTable::find(uint32_t address) const {
  const auto after = std::ranges::upper_bound(rows, address, {}, &Row::address);
  if (after == rows.begin()) return {};
  const Row& row = *std::prev(after);
  if (row.line == 0) return {};
  return {files[row.file], row.line, row.column};
}

}  // namespace heddle
