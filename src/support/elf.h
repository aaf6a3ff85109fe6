// Reads and writes the container of 64-bit little-endian ELF files: a header and named sections.
// What the sections mean is the caller's business.
#pragma once

#include <string>
#include <vector>

#include "support/bits.h"
#include "support/error.h"

namespace heddle {

/// Fields hold the values of <elf.h>. Sections are numbered from 1, as `link` and `info` need.
struct ElfSection {
  std::string name;
  uint32_t type = 0;
  uint64_t flags = 0;
  uint64_t alignment = 1;
  uint64_t entry_bytes = 0;
  uint32_t link = 0;
  uint32_t info = 0;
  /// Not owned. After read_elf(), it points into the file.
  ByteSpan bytes;
  /// The size of a section that takes no room in the file.
  uint64_t zero_bytes = 0;
};

struct ElfFile {
  uint16_t type = 0;
  uint16_t machine = 0;
  uint32_t flags = 0;
  /// Without the null section and the table of section names.
  std::vector<ElfSection> sections;

  const ElfSection* find(std::string_view name) const;
};

bool has_elf_magic(ByteSpan bytes);

Bytes write_elf(const ElfFile& file);

/// Checks that every header, name and section lies inside `bytes`.
Result<ElfFile> read_elf(ByteSpan bytes);

}  // namespace heddle
