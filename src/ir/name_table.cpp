#include "ir/name_table.h"

#include <algorithm>
#include <utility>

namespace heddle::ir {
namespace {

constexpr size_t kPageBytes = 1024;

uint32_t hash_of(std::string_view text) {
  return static_cast<uint32_t>(std::hash<std::string_view>()(text));
}

}  // namespace

Name NameTable::intern(std::string_view text) {
  return text.empty() ? Name{} : intern(text, hash_of(text));
}

Name NameTable::intern(const NameTable& other, Name name) {
  return name ? intern(other.text(name), other.entries_[name.index].hash) : Name{};
}

Name NameTable::find(std::string_view text) const { return slots_[find_slot(text, hash_of(text))]; }

Name NameTable::intern(std::string_view text, uint32_t hash) {
  Name& slot = slots_[find_slot(text, hash)];
  if (slot) return slot;
  const Name name = slot = {static_cast<uint32_t>(entries_.size())};
  entries_.push_back({store(text), static_cast<uint32_t>(text.size()), hash});
  if (2 * entries_.size() > slots_.size()) grow();
  return name;
}

size_t NameTable::find_slot(std::string_view wanted, uint32_t hash) const {
  for (size_t slot = hash;; ++slot) {
    slot &= slots_.size() - 1;
    const Name name = slots_[slot];
    if (!name || (entries_[name.index].hash == hash && text(name) == wanted)) return slot;
  }
}

const char* NameTable::store(std::string_view text) {
  if (text.size() > free_bytes_) {
    free_bytes_ = std::max(text.size(), kPageBytes);
    free_ = pages_.emplace_back(std::make_unique_for_overwrite<char[]>(free_bytes_)).get();
  }
  free_bytes_ -= text.size();
  return std::exchange(free_, std::copy(text.begin(), text.end(), free_));
}

void NameTable::grow() {
  slots_.assign(4 * slots_.size(), {});
  for (Name name{0}; name.index < entries_.size(); ++name.index) {
    slots_[find_slot(text(name), entries_[name.index].hash)] = name;
  }
}

}  // namespace heddle::ir
