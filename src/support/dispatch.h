// How a CPU or a GPU runs an entry: a list of dispatches, each of which calls one kernel once for
// each lane. The targets, the loader and the devices all use these types.
//
// A kernel is `void kernel(uint32_t lane, const uint64_t* slots)`. There is a slot for each of the
// entry's parameters, which holds an address or a value, and then one for the address of scratch
// memory. The lanes of a dispatch may run in any order or at once; a dispatch starts when the one
// before it has ended.
#pragma once

#include <string>
#include <vector>

#include "support/error.h"
#include "support/executable.h"

namespace heddle {

struct Dispatch {
  std::string kernel;
  uint32_t lanes = 1;
};

struct DispatchPlan {
  static constexpr uint32_t kSlotBytes = 8;
  static constexpr uint64_t kMaxScratchBytes = uint64_t{1} << 31;
  static constexpr uint32_t kMaxLanes = 65535;

  // Scratch memory starts with these. The host clears the first two before each run.
  /// 32 bits. A kernel that cannot go on stores 1 plus an index into `faults` there.
  static constexpr uint32_t kFaultOffset = 0;
  /// 32 bits. A kernel that pauses, to be dispatched again, stores 1 there.
  static constexpr uint32_t kPausedOffset = 4;
  /// A slot for each of a plain function's results.
  static constexpr uint32_t kResultsOffset = 8;

  struct Fault {
    Location location;
    std::string message;
  };

  /// Each lane of a dispatch that prints or asserts has a log (log.h) in scratch memory.
  struct Logs {
    uint64_t offset = 0;
    uint64_t stride = 0;
    uint32_t bytes = 0;
    uint32_t lanes = 0;
  };

  std::string target;
  std::string entry;
  bool is_pipeline = false;
  std::vector<Executable::Parameter> parameters;
  std::vector<Executable::Parameter> results;
  std::vector<Dispatch> dispatches;
  std::vector<Fault> faults;
  std::vector<Logs> logs;

  /// Scratch memory is aligned to a page.
  uint64_t scratch_bytes = 0;
  /// The host copies `data` into scratch memory at `data_offset`. Kernels never change it.
  uint64_t data_offset = 0;
  Bytes data;

  uint64_t scratch_slot_offset() const { return parameters.size() * kSlotBytes; }
  /// Adds to scratch memory, and returns the offset.
  uint64_t reserve(uint64_t bytes, uint64_t alignment);
};

/// The section of an ELF image that holds `encode_plan`'s bytes.
constexpr char kDispatchSection[] = ".heddle.dispatch";
/// In a SPIR-V module, each OpSourceExtension with this prefix holds the next of them, in hex.
constexpr std::string_view kDispatchExtension = "heddle.dispatch ";

constexpr uint32_t kDispatchPlanVersion = 1;

/// Starts with 32 bits of version and 32 bits for a checksum, which `image::seal` fills in.
Bytes encode_plan(const DispatchPlan& plan);
/// Accepts any bytes, and checks that what the plan names in scratch memory lies within it.
Result<DispatchPlan> decode_plan(ByteSpan bytes);

/// What a SPIR-V kernel is given.
struct PushConstants {
  uint64_t slots = 0;
  /// How many trips of its loops a lane may make before it pauses. Below 2^31.
  uint32_t trips = 0;
  /// 0 for a dispatch's first run, and 1 when it is repeated because a lane paused.
  uint32_t resumes = 0;
};

/// The content of a stream of device.h on a CPU or a GPU.
struct Launch {
  /// The whole object file or module.
  Bytes image;
  std::vector<Dispatch> dispatches;
  /// Device addresses. Both lie in buffers of the submission.
  uint64_t slots_address = 0;
  uint64_t scratch_address = 0;
};

/// The size is a multiple of 4.
Bytes encode_launch(const Launch& launch);
Result<Launch> decode_launch(ByteSpan bytes);

}  // namespace heddle
