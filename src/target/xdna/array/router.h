// Assigns stream-switch ports to streams by negotiated congestion (McMurchie and Ebeling, 1995).
//
// Each stream takes its cheapest tree, even through ports that are taken. Shared ports then grow
// dearer and their users are routed again, so the stream with the best alternative is the one that
// moves.
#pragma once

#include "target/xdna/array/design.h"

namespace heddle::xdna {

/// Gives each stream a route within the first `columns` columns, or names a port and the streams
/// that want it.
Status route_streams(int columns, std::span<Stream> streams);

}  // namespace heddle::xdna
