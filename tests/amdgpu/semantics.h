// What the arithmetic instructions of RDNA 3.5 compute in one lane, by mnemonic, from the
// pseudo-code of AMD's ISA reference.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace heddle::testing {

struct LaneValues {
  uint64_t a = 0;
  uint64_t b = 0;
  uint64_t c = 0;
  /// Before: SCC, or the lane's bit of the mask that it reads. After: SCC, or its bit of the mask
  /// that it writes.
  bool flag = false;
};

struct Semantics {
  enum Flags : uint8_t {
    kReadsFlag = 1,
    kWritesFlag = 2,
    /// SCC tells whether the result is not zero.
    kTestsResult = 4,
  };

  /// The bytes of each source, as a digit. A mask that is read comes after these.
  std::string_view sources;
  uint64_t (*compute)(LaneValues&) = nullptr;
  uint8_t flags = 0;
};

/// `mnemonic` is without `_e32` or `_e64`. Comparisons are not among these.
const Semantics* find_semantics(std::string_view mnemonic);

struct LaneComparison {
  char kind;
  unsigned bytes;
  /// One bit for each outcome that makes it true: less, equal, greater, unordered.
  unsigned outcomes;

  bool holds(uint64_t left, uint64_t right) const;
};

std::optional<LaneComparison> find_comparison(std::string_view mnemonic);

}  // namespace heddle::testing
