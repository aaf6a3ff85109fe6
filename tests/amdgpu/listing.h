// A code object as LLVM's tools read it. The emulator knows a program only in this form, so a wrong
// number in the back end's tables is a wrong instruction there.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/bits.h"

namespace heddle::testing {

struct Listing {
  struct Line {
    uint64_t address = 0;
    std::string text;
  };

  /// The section of constant data, if there is one.
  uint64_t constants_address = 0;
  Bytes constants;
  /// Of all kernels, and the padding between them.
  std::vector<Line> lines;
  std::map<std::string, uint64_t> symbols;
  /// By kernel, its `.amdhsa_` settings without that prefix.
  std::map<std::string, std::map<std::string, uint32_t>> descriptors;
  /// By kernel, the address at which its descriptor starts it.
  std::map<std::string, uint64_t> entries;
};

/// Runs llvm-objdump once, on all of them.
std::vector<Listing> disassemble(const std::vector<Bytes>& objects);

/// What llvm-mc makes of `text`, and with `links` what ld.lld then makes of that.
Bytes assemble(const std::string& text, bool links);

/// The content of a section of an ELF file.
Bytes section_of(ByteSpan object, std::string_view name);

}  // namespace heddle::testing
