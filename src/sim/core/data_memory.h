// A compute tile's data memory, which cores and DMA channels share.
//
// Silicon starts with garbage in it. To catch a program that relies on that garbage, each byte has
// a mark that says whether anything has set it. Plain copies carry the mark along with the byte.
#pragma once

#include <array>
#include <cstdint>

namespace heddle::sim {

/// Another master, such as a DMA channel, that uses a bank in every `period`-th cycle from `begin`
/// up to `end`. A core that wants the bank in one of those cycles waits for one cycle.
struct BankTraffic {
  uint64_t begin = 0;
  uint64_t end = 0;
  uint32_t period = 1;
};

struct DataMemory {
  static constexpr uint32_t kBytes = 64 * 1024;
  static constexpr uint32_t kBanks = 4;
  static constexpr uint32_t kBankBytes = kBytes / kBanks;
  static constexpr uint8_t kSet = 0;
  static constexpr uint8_t kUnset = 0xff;

  DataMemory() { forget(); }

  /// Makes every byte garbage again.
  void forget() {
    marks.fill(kUnset);
    traffic = {};
  }

  std::array<uint8_t, kBytes> bytes{};
  /// The bits of each byte that are garbage: usually kSet or kUnset, but a bit field can be set
  /// alone.
  std::array<uint8_t, kBytes> marks;
  std::array<BankTraffic, kBanks> traffic;
};

}  // namespace heddle::sim
