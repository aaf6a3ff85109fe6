// Gives each worker a tile. The workers spread evenly over the columns, with the stages of each
// lane near each other, and with stacked crews on top of each other.
#pragma once

#include "target/xdna/array/crews.h"

namespace heddle::xdna {

/// By crew, then by lane.
using Placement = std::vector<std::vector<machine::Tile>>;

/// `columns` is at least columns_needed().
Placement place_workers(std::span<const Crew> crews, int columns);

}  // namespace heddle::xdna
