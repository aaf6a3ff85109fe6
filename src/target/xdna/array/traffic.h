// Decides what each DMA channel of a compute tile or a shim carries.
//
// Those tiles have two channels each way, and the array has only sixteen to the host. So a channel
// may carry several flows or lanes, one record of each in turn, in an order fixed at compile time.
#pragma once

#include "target/xdna/array/placement.h"
#include "target/xdna/array/wiring.h"

namespace heddle::xdna {

/// One lane of a link. Lanes that read the same records on a channel have one edge between them.
struct Edge {
  const Link* link = nullptr;
  int from_lane = 0;
  int to_lane = 0;
};

/// Indexes into Traffic::edges, rising: the order in which they take turns.
using EdgeList = std::vector<size_t>;

/// What a channel sends or receives. Several channels that receive the same share one bundle.
struct Bundle {
  EdgeList edges;
  std::vector<machine::Channel> channels;
  /// Where its workers are.
  int column = 0;
};

struct Traffic {
  int columns = 0;
  Placement tiles;
  std::vector<Edge> edges;
  /// Each edge is in one bundle of each list.
  std::vector<Bundle> senders;
  std::vector<Bundle> receivers;

  const ir::Flow& flow(size_t edge) const { return *edges[edge].link->flow; }
  int64_t parcels(size_t edge) const { return edges[edge].link->parcels(); }
  std::vector<std::string> flow_names(const EdgeList& list) const;
};

/// Takes as few columns as give each worker a tile and, where it can, a shim channel of its own;
/// but at least `least_columns`.
Result<Traffic> plan_traffic(const Partition& partition, int least_columns);

/// The edges of both lists, in order.
EdgeList merged(const EdgeList& a, const EdgeList& b);

}  // namespace heddle::xdna
