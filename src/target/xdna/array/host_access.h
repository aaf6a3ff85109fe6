// Decides what DMA moves at a time between a window and a tile: a parcel.
//
// That is usually one record. But a record that the view repeats is moved once for all its
// repetitions, and since DMA moves only whole words, records of an odd size go two or four together
// or with some bytes too many.
#pragma once

#include "target/xdna/array/patterns.h"

namespace heddle::xdna {

struct HostAccess {
  const ir::Flow* flow = nullptr;
  const ir::Window* window = nullptr;
  RecordWalk parcel;
  /// Where each parcel of a lane starts.
  Pattern sequence;
  /// Whether a parcel holds several records, end to end.
  bool is_packed = false;

  int64_t parcels() const { return count_places(sequence); }
  int64_t parcel_bytes() const { return count_places(parcel.in_host); }
  /// How many records of the flow a parcel stands for.
  int64_t period() const { return flow->records / parcels(); }
};

/// What the other end of the stream can do.
struct FarEnd {
  bool is_source = false;
  /// It is one slot of a tile, so its core can pack records and its DMA reorder their pieces.
  bool is_slot = false;
  /// It leaves a record as it is, so the same one can serve again.
  bool keeps_records = false;
};

/// Fails where DMA cannot walk the window.
Result<HostAccess> plan_host_access(const ir::Flow& flow, const ir::Window& window, FarEnd far_end);

/// A block of parcels that a sequence goes through several times in a row. A memory tile can take
/// it once and send it on each time.
struct Replay {
  /// What is left for the shim to move.
  HostAccess once;
  int64_t block_bytes = 0;
  int times = 0;
};

/// None unless the block fits the flow's staged capacity.
std::optional<Replay> find_replay(const HostAccess& access);

/// Whether the window gives the same record several times in a row.
bool repeats_records(const ir::Window& window);

}  // namespace heddle::xdna
