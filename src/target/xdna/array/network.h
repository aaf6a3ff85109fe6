// Joins the channels that send to those that receive.
//
// Where a sender and a receiver carry the same edges, one stream joins them. Anywhere else, a
// memory tile stands between: it takes each record into a ring and sends it on in the receiver's
// order. That one mechanism splits a shim's stream among workers, joins theirs, and gathers for a
// reduction. A staged flow always takes that way.
#pragma once

#include "target/xdna/array/traffic.h"

namespace heddle::xdna {

/// Adds the work of every DMA channel, the rings of the memory tiles, the host's transfers, and the
/// streams without their routes. The crews' rings must have their offsets.
Status build_network(const Partition& partition, const Traffic& traffic, Design& design);

}  // namespace heddle::xdna
