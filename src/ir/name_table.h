// The strings of a module, each stored once and known by a 32-bit handle.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "support/arena.h"

namespace heddle::ir {

/// A string that the module has interned.
using Name = Handle<struct NameTag>;

/// The empty string has no name. A text stays where it is for as long as the table lives.
class NameTable {
 public:
  Name intern(std::string_view text);
  /// The same for a name of another table, without hashing it again.
  Name intern(const NameTable& other, Name name);
  Name find(std::string_view text) const;

  std::string_view text(Name name) const {
    return name ? std::string_view(entries_[name.index].text, entries_[name.index].size)
                : std::string_view();
  }

 private:
  struct Entry {
    const char* text;
    uint32_t size;
    uint32_t hash;
  };

  Name intern(std::string_view text, uint32_t hash);
  size_t find_slot(std::string_view wanted, uint32_t hash) const;
  const char* store(std::string_view text);
  void grow();

  std::vector<Entry> entries_;
  /// Open addressing; a power of two in size, and never more than half full.
  std::vector<Name> slots_ = std::vector<Name>(128);
  std::vector<std::unique_ptr<char[]>> pages_;
  char* free_ = nullptr;
  size_t free_bytes_ = 0;
};

}  // namespace heddle::ir
