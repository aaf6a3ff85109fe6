// Gives each crew its steps, its rings of slots and its locks, and lists what DMA must carry.
//
// A flow stays in its tile if producer and consumer share one, and in the producer's ring if they
// are neighbours. Any other needs a link, with a ring in each tile that it touches.
#pragma once

#include "target/xdna/array/crews.h"
#include "target/xdna/array/host_access.h"

namespace heddle::xdna {

/// The way of a flow to one of its consumers, by DMA.
struct Link {
  /// A window in host memory, or else a ring of a crew.
  struct End {
    std::optional<HostAccess> host;
    size_t crew = 0;
    size_t ring = 0;
    int party = 0;

    bool is_host() const { return host.has_value(); }
  };

  const ir::Flow* flow = nullptr;
  const ir::Node* consumer = nullptr;
  End from;
  End to;
  /// Each lane of the consumer gets every lane of the flow, side by side in one slot.
  bool is_gathered = false;
  /// The switches copy one stream to all those lanes. Otherwise it is sent to each in turn, and
  /// in a ring they are the parties from `from.party` on.
  bool is_multicast = false;

  /// What DMA moves for each lane.
  int64_t parcels() const { return host() ? host()->parcels() : flow->records; }
  int64_t parcel_bytes() const { return host() ? host()->parcel_bytes() : padded_bytes(*flow); }
  const std::optional<HostAccess>& host() const { return from.is_host() ? from.host : to.host; }

  /// A record's size in whole words.
  static int64_t padded_bytes(const ir::Flow& flow) {
    return static_cast<int64_t>(align_up(flow.record_bytes, kWordBytes));
  }
};

struct Partition {
  std::vector<Crew> crews;
  /// First those whose parcels serve several calls, and so are needed ahead of them; then by
  /// consumer, in the pipeline's order. Every DMA channel serves its links in this order, and every
  /// core its steps, so a plan cannot deadlock.
  std::vector<Link> links;
  /// As in the strategy.
  int idle_shim_channels = 0;
};

/// The rings have no offsets yet.
Result<Partition> wire(const ir::Pipeline& pipeline, Roster roster, const Strategy& strategy);

}  // namespace heddle::xdna
