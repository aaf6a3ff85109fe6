// Links an x86-64 object of heddle's into this process.
//
// Its pages are written while none can be run, and its code can be run only once it cannot be
// written. Of the host only console.h is linked in: a call of any other missing function faults.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "device/cpu/pages.h"
#include "support/elf.h"

namespace heddle::device::cpu {

using Kernel = void (*)(uint32_t lane, const uint64_t* slots);

class Program {
 public:
  /// Accepts any bytes. `has_avx2` says whether this processor has x86-64-v3.
  static Result<std::unique_ptr<Program>> load(ByteSpan object, bool has_avx2);

  Result<Kernel> find_kernel(std::string_view name) const;
  /// Gives the writable globals their first values again.
  void restore_data() const;

  /// The function that holds the instruction. Empty if none does.
  std::string_view function_at(uint64_t address) const;
  /// The function or global that the object lacks, if this is where uses of it go.
  std::string_view missing_symbol_at(uint64_t address) const;
  bool is_read_only(uint64_t address) const;

 private:
  struct Symbol {
    std::string name;
    /// From the start of the pages.
    uint64_t offset = 0;
    uint64_t size = 0;
    bool is_function = false;
  };
  /// In the order in which they lie.
  enum Segment : uint8_t { kCode, kConstants, kData, kZeros, kMissing, kSegments };

  Status lay_out(const ElfFile& file);
  Status read_symbols(const ElfFile& file);
  void link_to_host(Symbol& symbol, uint64_t function);
  Status relocate(const ElfFile& file, const ElfSection& relocations) const;
  std::span<uint8_t> segment(Segment which) const {
    return pages_->bytes().subspan(starts_[which], starts_[which + 1] - starts_[which]);
  }

  std::unique_ptr<Pages> pages_;
  std::array<uint64_t, kSegments + 1> starts_{};
  /// By section, from the start of the pages. None for one that is not loaded.
  std::vector<std::optional<uint64_t>> offsets_;
  std::vector<Symbol> symbols_;
  /// In the order of their addresses.
  std::vector<std::string> missing_;
  Bytes first_data_;
  size_t zero_bytes_ = 0;
  size_t stubs_ = 0;
};

}  // namespace heddle::device::cpu
