// Memory straight from the system, with a margin on each side that nothing may touch. A kernel that
// runs off its buffer, its data or its stack faults there, and spoils nothing of the host's.
#pragma once

#include <memory>
#include <span>

#include "support/error.h"

namespace heddle::device::cpu {

class Pages {
 public:
  static constexpr size_t kMarginBytes = size_t{1} << 20;

  /// Zeros, which can be read and written.
  static Result<std::unique_ptr<Pages>> create(uint64_t bytes);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  std::span<uint8_t> bytes() const { return bytes_; }
  uint64_t address() const { return reinterpret_cast<uintptr_t>(bytes_.data()); }
  /// Whether `at` lies in it or in a margin.
  bool is_near(uint64_t at) const { return at - (address() - kMarginBytes) < mapped_bytes(); }

  /// Of whole pages. `rights` are those of `mprotect`.
  Status protect(uint64_t offset, uint64_t size, int rights) const;

 private:
  explicit Pages(std::span<uint8_t> bytes) : bytes_(bytes) {}
  size_t mapped_bytes() const;

  std::span<uint8_t> bytes_;
};

}  // namespace heddle::device::cpu
