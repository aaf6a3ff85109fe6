// Expresses records in host memory as the descriptors of one shim channel.
//
// A descriptor walks up to three nested strides, so the lanes and the whole sequence often fit in
// one. Otherwise each flow, or each lane, gets a descriptor that moves one record and steps on by
// itself; that lasts for 64 records, and the firmware then writes the next batch.
#pragma once

#include "ir/pipeline.h"
#include "target/xdna/array/design.h"

namespace heddle::xdna {

/// One lane of a flow, in host memory.
struct HostLane {
  const ir::Flow* flow = nullptr;
  const ir::Window* window = nullptr;
  int lane = 0;
  /// The transfer that sets the length of its records, if they state it.
  std::optional<uint32_t> length_from;

  int64_t offset() const { return window->lane_offset(lane); }
};

/// Fails where a shim's DMA cannot walk the window.
Status check_window(const ir::Flow& flow, const ir::Window& window);

/// What a loader must know of a lane whose window has passed check_window().
Executable::Transfer describe_transfer(const HostLane& lane, bool is_output, bool states_length);

/// Moves one record of each of `lanes` in turn, then the next. All have equally many records.
Result<std::vector<Batch>> plan_host_moves(std::span<const HostLane> lanes);

}  // namespace heddle::xdna
