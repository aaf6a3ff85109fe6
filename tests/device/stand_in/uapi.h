// The driver's interface as the stand-in reads it: the byte offset of each field that it looks at.
//
// The back end declares the same interface as structs. The two are stated apart and in different
// forms, so that a mistake in either shows as a refused call.
//
// Sources: amd/xdna-driver (include/uapi/drm/amdxdna_accel.h, amdxdna_ctx.h) and Linux (drm.h).
#pragma once

#include "support/bits.h"

namespace heddle::stand_in {

template <typename T>
struct Field {
  size_t offset;
};

using U16 = Field<uint16_t>;
using U32 = Field<uint32_t>;
using U64 = Field<uint64_t>;

/// A struct in the caller's memory.
class UserStruct {
 public:
  explicit UserStruct(void* start) : start_(static_cast<uint8_t*>(start)) {}
  explicit UserStruct(uint64_t address) : start_(reinterpret_cast<uint8_t*>(address)) {}

  template <typename T>
  T operator[](Field<T> field) const {
    return load_bytes<T>(start_ + field.offset);
  }
  template <typename T>
  void set(Field<T> field, std::type_identity_t<T> value) const {
    store_bytes(start_ + field.offset, value);
  }

 private:
  uint8_t* start_;
};

/// Several structs start with these two, which must be zero.
constexpr U64 kExt{0}, kExtFlags{8};
/// The structs that release a handle, and drm_syncobj_create.
constexpr U32 kHandle{0}, kPad{4};

namespace version {
constexpr U32 kMajor{0}, kMinor{4}, kPatchLevel{8};
constexpr U64 kNameLength{16}, kDateLength{32}, kDescriptionLength{48};
}  // namespace version

namespace create_hwctx {
constexpr U64 kQos{16};
constexpr U32 kNumTiles{36}, kUmqDoorbell{44}, kHandle{48}, kSyncobjHandle{52};
constexpr U32 kQosPriority{20};
}  // namespace create_hwctx

namespace create_bo {
constexpr U64 kFlags{0}, kVaddr{8}, kSize{16};
constexpr U32 kType{24}, kHandle{28};
}  // namespace create_bo

namespace get_bo_info {
constexpr U32 kHandle{16}, kPad{20};
constexpr U64 kMapOffset{24}, kVaddr{32}, kXdnaAddr{40};
}  // namespace get_bo_info

namespace sync_bo {
constexpr U32 kHandle{0}, kDirection{4};
constexpr U64 kOffset{8}, kSize{16};
constexpr uint32_t kFromDevice = 1;
}  // namespace sync_bo

namespace exec_cmd {
constexpr U32 kHwctx{16}, kType{20}, kCmdCount{40}, kArgCount{44};
constexpr U64 kCmdHandles{24}, kArgs{32}, kSeq{48};
}  // namespace exec_cmd

namespace get_info {
constexpr U32 kParam{0}, kBufferSize{4};
constexpr U64 kBuffer{8};
constexpr uint32_t kQueryAieMetadata = 1, kQueryFirmwareVersion = 8;
}  // namespace get_info

namespace aie_metadata {
constexpr size_t kBytes = 64;
constexpr U16 kCols{4}, kRows{6};
constexpr U16 kCoreRowCount{16}, kCoreRowStart{18}, kMemRowCount{32}, kMemRowStart{34};
constexpr U16 kShimRowCount{48}, kShimRowStart{50};
}  // namespace aie_metadata

namespace timeline_wait {
constexpr U64 kHandles{0}, kPoints{8};
constexpr Field<int64_t> kTimeoutNsec{16};
constexpr U32 kCountHandles{24}, kFlags{28};
constexpr uint32_t kWaitForSubmit = 2, kKnownFlags = 15;
}  // namespace timeline_wait

namespace transfer {
constexpr U32 kSrcHandle{0}, kDstHandle{4}, kFlags{24}, kPad{28};
constexpr U64 kSrcPoint{8}, kDstPoint{16};
}  // namespace transfer

/// amdxdna_cmd_preempt_data, which follows a command's header and its masks of compute units.
namespace preempt_data {
constexpr size_t kBytes = 40;
constexpr U64 kInstBuf{0};
constexpr U32 kInstSize{24}, kSaveSize{28}, kRestoreSize{32}, kInstPropCnt{36};
}  // namespace preempt_data

enum BoType : uint32_t { kBoShare = 1, kBoDevHeap = 2, kBoDev = 3, kBoCmd = 4 };
enum CmdState : uint32_t { kNew = 1, kCompleted = 4, kError = 5, kAbort = 6, kTimeout = 8 };

constexpr uint32_t kErtStartNpuPreemptElf = 22;
constexpr uint64_t kInvalidAddr = ~uint64_t{0};
constexpr uint64_t kPageSize = 4096;

// Limits, from aie2_pci.h, npu4_regs.c and amdxdna_ctx.c.
constexpr uint64_t kDevmBase = 0x400'0000;
constexpr uint64_t kDevmSize = 64 << 20;
constexpr uint64_t kDevmMaxSize = 512 << 20;
constexpr uint64_t kDevBoAlignment = 32 << 10;
constexpr size_t kHwctxMaxCmds = 4;
constexpr uint32_t kMaxArgCount = 4095;

}  // namespace heddle::stand_in
