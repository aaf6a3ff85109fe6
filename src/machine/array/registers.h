// The memory-mapped registers of the three kinds of tile, with the vendor's names.
#pragma once

#include <span>
#include <string_view>

#include "machine/array/dma.h"
#include "machine/array/geometry.h"

namespace heddle::machine {

struct RegisterField {
  std::string_view name;
  uint8_t lsb = 0;
  /// 0 for a field that a tile lacks: it reads as zero and holds nothing else.
  uint8_t width = 0;

  constexpr uint32_t largest() const { return static_cast<uint32_t>((uint64_t{1} << width) - 1); }
  constexpr uint32_t mask() const { return largest() << lsb; }
  constexpr uint32_t get(uint32_t word) const { return word >> lsb & largest(); }
  constexpr uint32_t put(uint32_t value) const { return (value & largest()) << lsb; }
};

/// What a register is for, so that code need not know which of its names a tile uses.
enum class RegisterRole : uint8_t {
  kDataMemory,
  kProgramMemory,
  kDataMemoryControl,
  kProgramMemoryControl,
  /// One word of each descriptor; the words are neighbours in the table and in the address space.
  kDescriptor,
  kS2mmControl,
  kS2mmQueue,
  kS2mmStatus,
  kS2mmWriteCount,
  kS2mmCountFifo,
  kMm2sControl,
  kMm2sQueue,
  kMm2sStatus,
  kMm2sPadValue,
  kLockValue,
  /// The base of a window: see LockRequest.
  kLockRequest,
  /// Sticky error flags, which writing clears.
  kErrorFlags,
  kMasterConfig,
  kSlaveConfig,
  kSlaveSlot,
  kMergeFirstSlaves,
  kMergeLastSlaves,
  kMergeControl,
  kMux,
  kDemux,
  kCoreControl,
  kCoreStatus,
  kCorePc,
  /// The other registers of the processor, as a debugger sees them.
  kCoreState,
  /// Lets a core read and write the registers of its tile.
  kProcessorBus,
  kTimerLow,
  kTimerHigh,
  kPerformanceCounter,
  /// Settings that cannot change what a design computes.
  kPassive,
  /// Clocks, resets, isolation and debugging, which belong to the firmware or to a debugger.
  kSystem,
};

/// `count` registers of one layout, `stride` bytes apart.
struct TileRegister {
  std::string_view name;
  RegisterRole role;
  uint32_t offset;
  uint32_t count;
  uint32_t stride;
  std::span<const RegisterField> fields;
  uint32_t reset_value = 0;

  /// The bits that are not reserved.
  uint32_t mask() const;
};

/// Sorted by offset. A memory is one row, of words.
std::span<const TileRegister> tile_registers(TileKind kind);

struct RegisterInstance {
  const TileRegister* info;
  uint32_t index;
};

std::optional<RegisterInstance> find_tile_register(TileKind kind, uint32_t offset);

/// The array address of instance `index` of the first register with `role`, which `tile` must have.
uint32_t register_address(Tile tile, RegisterRole role, int index = 0);
uint32_t control_address(Channel channel);
uint32_t queue_address(Channel channel);
uint32_t status_address(Channel channel);

// Bits of CORE_CONTROL, which CORE_STATUS repeats, and one of CORE_STATUS alone.
constexpr RegisterField kCoreEnable{"ENABLE", 0, 1};
constexpr RegisterField kCoreReset{"RESET", 1, 1};
constexpr RegisterField kCoreDone{"CORE_DONE", 20, 1};
/// Writing this bit of a memory's control register clears the memory.
constexpr RegisterField kMemoryZeroisation{"MEMORY_ZEROISATION", 0, 1};

/// Reading an address in the LOCK_REQUEST window asks for a lock operation, and gives 1 if it
/// worked.
struct LockRequest {
  int lock = 0;
  bool acquire = false;
  int value = 0;

  uint32_t address(Tile tile) const;
  static std::optional<LockRequest> at_offset(TileKind kind, uint32_t offset);
};

}  // namespace heddle::machine
