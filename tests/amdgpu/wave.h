// Runs the kernels of a code object, a wave at a time, and stops at whatever the hardware would get
// wrong in silence: a register or a spill slot that nothing has set, a register that a load has yet
// to fill, one past those that the descriptor asks for, or an access outside a buffer.
#pragma once

#include "amdgpu/decoding.h"
#include "support/error.h"

namespace heddle::testing {

class GpuMemory {
 public:
  /// Returns an address. A buffer of more than `alignment` bytes straddles a multiple of 2^32.
  uint64_t map(std::span<uint8_t> bytes, uint64_t alignment = 128);
  void map_constants(uint64_t address, std::span<uint8_t> bytes) {
    buffers_.push_back({address, bytes, false});
  }
  /// Null unless all the bytes lie in one buffer that allows the access.
  uint8_t* find(uint64_t address, uint64_t size, bool writes) const;

 private:
  struct Buffer {
    uint64_t address;
    std::span<uint8_t> bytes;
    bool is_writable = true;
  };

  std::vector<Buffer> buffers_;
};

class Gpu {
 public:
  /// `listing` must outlive it.
  explicit Gpu(const Listing& listing);

  Status dispatch(const std::string& kernel, uint32_t groups, uint32_t group_size,
                  ByteSpan arguments, const GpuMemory& memory);

  uint64_t max_steps = uint64_t{1} << 28;
  /// Instructions run, by all waves.
  uint64_t steps = 0;

 private:
  const Listing& listing_;
  std::vector<WaveInstruction> instructions_;
};

}  // namespace heddle::testing
