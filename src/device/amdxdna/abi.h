// The part of the amdxdna driver's binary interface that we use. It is declared here so that heddle
// builds with the kernel headers of any distribution.
//
// Sources: amd/xdna-driver (include/uapi/drm/amdxdna_accel.h, amdxdna_ctx.h, npu4_regs.c), Linux
// (include/uapi/drm/drm.h), and libamdf in ROCm/hrx-system for what the firmware expects.
#pragma once

#include <sys/ioctl.h>

#include <cstddef>
#include <cstdint>

namespace heddle::device::amdxdna::abi {

/// The number of the DRM ioctl whose argument is a `Request`.
template <typename Request>
constexpr unsigned long kIoctl = _IOWR('d', Request::kNumber, Request);

// ---- Common to all DRM drivers ----

struct GetVersion {
  static constexpr int kNumber = 0x00;
  int32_t major;
  int32_t minor;
  int32_t patch;
  /// Lengths and addresses of three strings, which we do not ask for.
  uint64_t strings[6];
};
static_assert(sizeof(GetVersion) == 64);

struct CloseObject {
  static constexpr int kNumber = 0x09;
  uint32_t handle;
  uint32_t padding;
};
template <>
inline constexpr unsigned long kIoctl<CloseObject> = _IOW('d', CloseObject::kNumber, CloseObject);
static_assert(kIoctl<CloseObject> == 0x40086409);

struct CreateSyncObject {
  static constexpr int kNumber = 0xBF;
  uint32_t handle;
  uint32_t flags;
};
static_assert(sizeof(CreateSyncObject) == 8);

struct DestroySyncObject {
  static constexpr int kNumber = 0xC0;
  uint32_t handle;
  uint32_t padding;
};
static_assert(sizeof(DestroySyncObject) == 8);

struct WaitForTimeline {
  static constexpr int kNumber = 0xCA;
  static constexpr uint32_t kWaitForAll = 1;
  static constexpr uint32_t kWaitForSubmit = 2;
  uint64_t handles;
  uint64_t points;
  /// Nanoseconds on CLOCK_MONOTONIC.
  int64_t deadline;
  uint32_t count;
  uint32_t flags;
  uint32_t first_signalled;
  uint32_t padding;
};
static_assert(sizeof(WaitForTimeline) == 40 && offsetof(WaitForTimeline, count) == 24);

struct TransferFence {
  static constexpr int kNumber = 0xCC;
  uint32_t source;
  uint32_t destination;
  uint64_t source_point;
  uint64_t destination_point;
  uint32_t flags;
  uint32_t padding;
};
static_assert(sizeof(TransferFence) == 32);

// ---- Contexts ----

struct QualityOfService {
  static constexpr uint32_t kNormalPriority = 0x200;
  /// Wishes for throughput and latency. With none, the driver chooses the clock.
  uint32_t hints[5];
  uint32_t priority;
};
static_assert(sizeof(QualityOfService) == 24);

struct CreateContext {
  static constexpr int kNumber = 0x40;
  uint64_t extension[2];
  uint64_t quality_of_service;
  uint32_t user_queue;
  uint32_t log_buffer;
  uint32_t operations_per_cycle;
  /// Compute tiles, in whole columns.
  uint32_t tiles;
  uint32_t tile_memory;
  uint32_t doorbell;
  uint32_t handle;
  /// A sync object, ours to destroy, that gains a point for each command.
  uint32_t timeline;
};
static_assert(sizeof(CreateContext) == 56 && offsetof(CreateContext, tiles) == 36 &&
              offsetof(CreateContext, handle) == 48);

struct DestroyContext {
  static constexpr int kNumber = 0x41;
  uint32_t handle;
  uint32_t padding;
};
static_assert(sizeof(DestroyContext) == 8);

// ---- Buffer objects ----

enum class ObjectType : uint32_t {
  kShared = 1,
  /// The window of host memory that the firmware can read.
  kHeap = 2,
  /// A part of the heap.
  kInHeap = 3,
  kCommand = 4,
};

/// The heap's size, which is also the alignment that its host address needs.
constexpr uint64_t kHeapBytes = uint64_t{64} << 20;
constexpr uint64_t kNoAddress = ~uint64_t{0};
/// A shim's DMA finds an object this far above the address that the driver reports.
constexpr uint64_t kShimAddressBias = 0x8000'0000;
constexpr uint64_t kShimAddressLimit = uint64_t{1} << 48;

struct CreateObject {
  static constexpr int kNumber = 0x43;
  uint64_t flags;
  uint64_t user_pages;
  uint64_t size;
  ObjectType type;
  uint32_t handle;
};
static_assert(sizeof(CreateObject) == 32 && offsetof(CreateObject, type) == 24);

struct GetObjectInfo {
  static constexpr int kNumber = 0x44;
  uint64_t extension[2];
  uint32_t handle;
  uint32_t padding;
  uint64_t map_offset;
  uint64_t host_address;
  uint64_t device_address;
};
static_assert(sizeof(GetObjectInfo) == 48 && offsetof(GetObjectInfo, map_offset) == 24);

struct SynchronizeObject {
  static constexpr int kNumber = 0x45;
  /// Flushes cache lines, which also invalidates them. The other direction does the same and then
  /// fails for any object but a context's debug buffer.
  static constexpr uint32_t kToDevice = 0;
  uint32_t handle;
  uint32_t direction;
  uint64_t offset;
  uint64_t size;
};
static_assert(sizeof(SynchronizeObject) == 24);

// ---- Commands ----

struct Execute {
  static constexpr int kNumber = 0x46;
  uint64_t extension[2];
  uint32_t context;
  uint32_t type;
  /// The handle itself, since there is only one.
  uint64_t command;
  /// The handles of the objects to keep resident until the command ends.
  uint64_t objects;
  uint32_t command_count;
  uint32_t object_count;
  /// The command's point on the timeline, from 0.
  uint64_t sequence;
};
static_assert(sizeof(Execute) == 56 && offsetof(Execute, command) == 24 &&
              offsetof(Execute, sequence) == 48);

enum class CommandState : uint32_t {
  kNew = 1,
  kCompleted = 4,
  kError = 5,
  kAborted = 6,
  kTimedOut = 8,
};

/// The content of a command object for ERT_START_NPU_PREEMPT_ELF: run a transaction stream. Alone
/// among the commands it needs no configured compute unit, and passes the firmware no arguments.
struct Command {
  static constexpr uint32_t kStateMask = 0xF;
  static constexpr uint32_t kWordsAfterHeader = 11;
  static constexpr uint32_t kOpcode = 22;
  static constexpr uint32_t kComputeUnitPacket = 3;

  uint32_t header = static_cast<uint32_t>(CommandState::kNew) | kWordsAfterHeader << 12 |
                    kOpcode << 23 | kComputeUnitPacket << 28;
  uint32_t compute_unit_mask = 1;
  uint64_t stream_address = 0;
  /// Streams that save and restore the array around a preemption. We have no preemption points.
  uint64_t save_and_restore_addresses[2] = {};
  uint32_t stream_bytes = 0;
  uint32_t save_and_restore_bytes[2] = {};
  uint32_t property_count = 0;
};
static_assert(sizeof(Command) == 4 + 4 * Command::kWordsAfterHeader &&
              offsetof(Command, stream_bytes) == 32 && Command().header == 0x3B00B001);

/// What may replace a command that timed out.
struct TimeoutReport {
  static constexpr uint32_t kVersion = 1;
  static constexpr uint32_t kAie2 = 0;
  uint32_t header;
  uint32_t version;
  uint32_t generation;
  uint32_t operation_index;

  /// Without a report, newer drivers leave all ones. Older ones leave the command, whose mask looks
  /// like the version, but whose stream address is never 0.
  bool is_present() const { return version == kVersion && generation == kAie2; }
};

// ---- Queries ----

struct GetInfo {
  static constexpr int kNumber = 0x47;
  uint32_t parameter;
  uint32_t size;
  uint64_t answer;
};
static_assert(sizeof(GetInfo) == 16);

struct TileRows {
  uint16_t count;
  uint16_t first;
  uint16_t resources[6];
};

struct ArrayInfo {
  static constexpr uint32_t kParameter = 1;
  uint32_t column_bytes;
  uint16_t columns;
  uint16_t rows;
  uint32_t version[2];
  TileRows compute;
  TileRows memory;
  TileRows shim;
};
static_assert(sizeof(ArrayInfo) == 64 && offsetof(ArrayInfo, compute) == 16 &&
              offsetof(ArrayInfo, shim) == 48);

struct FirmwareVersion {
  static constexpr uint32_t kParameter = 8;
  uint32_t major;
  uint32_t minor;
  uint32_t patch;
  uint32_t build;
};
static_assert(sizeof(FirmwareVersion) == 16);

}  // namespace heddle::device::amdxdna::abi
