// Expresses records in host memory as the descriptors of one shim channel.
//
// A descriptor walks up to three nested strides, so the lanes and the whole sequence often fit in
// one. Otherwise each flow, or each lane, gets a descriptor that moves one record and steps on by
// itself; that lasts for 64 records, and the firmware then writes the next batch.
#pragma once

#include "target/xdna/array/design.h"
#include "target/xdna/array/host_access.h"

namespace heddle::xdna {

/// One lane of a flow, in host memory.
struct HostLane {
  const HostAccess* access = nullptr;
  int lane = 0;
  /// The transfer that sets the length of its records, if they state it.
  std::optional<uint32_t> length_from;

  int64_t offset() const { return access->window->lane_offset(lane); }
};

/// What a loader must know of a lane.
Executable::Transfer describe_transfer(const HostLane& lane, bool is_output, bool states_length);

/// Moves one parcel of each of `lanes` in turn, then the next. All have equally many parcels.
Result<std::vector<Batch>> plan_host_moves(std::span<const HostLane> lanes);

}  // namespace heddle::xdna
