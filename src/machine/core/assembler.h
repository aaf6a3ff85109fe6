// Between the vendor's assembly text and program bytes. docs/assembly.md describes the text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/bits.h"
#include "support/error.h"

namespace heddle::machine {

/// As far as a 20-bit address reaches. A tile's program memory is smaller.
constexpr uint32_t kMaxAssemblyBytes = 1 << 20;

struct Assembly {
  struct Line {
    uint32_t address;
    uint32_t line;
    uint32_t column;
  };

  /// The program, from address 0.
  Bytes bytes;
  /// Where each bundle was written, by rising address.
  std::vector<Line> lines;
};

/// `file` names the text in errors.
Result<Assembly> assemble(std::string_view text, const std::string& file);

enum class Listing : uint8_t {
  kBare,
  /// Each line ends in a comment with the bundle's address and bytes.
  kWithAddresses,
};

/// One bundle a line, as `assemble` reads it.
Result<std::string> disassemble(ByteSpan bytes, Listing listing = Listing::kBare);

}  // namespace heddle::machine
