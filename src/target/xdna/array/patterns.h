// Address patterns, and the descriptors that walk them.
//
// A descriptor has three nested strides, and a tiled record often needs more. But a stream has a
// descriptor at each end: the shim can take the record's pieces in the order that suits host
// memory, while the tile puts each where the worker expects it.
#pragma once

#include <optional>
#include <vector>

#include "ir/pipeline.h"
#include "machine/array/dma.h"

namespace heddle::xdna {

constexpr int64_t kWordBytes = 4;

/// Nested strides in bytes, innermost first. That of a record starts with a run of bytes.
using Pattern = std::vector<ir::Dimension>;

/// Repeats a pattern, by lengthening its outermost dimension where that is the same.
void repeat(Pattern& pattern, ir::Dimension outer);
/// `dimensions` are outermost first, as in a window.
Pattern repeated(Pattern pattern, const std::vector<ir::Dimension>& dimensions);

/// The offset of place number `index`.
int64_t offset_in(const Pattern& pattern, int64_t index);
int64_t count_places(const Pattern& pattern);

/// Whether a descriptor can step by `stride` bytes.
bool is_step(machine::TileKind kind, int64_t stride);
/// The length and dimensions of the descriptor that walks a pattern of bytes, if there is one.
std::optional<machine::Descriptor> walk(machine::TileKind kind, Pattern pattern);

/// One record's bytes, in the order in which they cross a stream.
struct RecordWalk {
  Pattern in_host;
  Pattern in_slot;
};

/// Of the orders that both a shim and a compute tile can walk, one with the longest bursts in host
/// memory. `record` is in the order of the slot.
std::optional<RecordWalk> choose_walk(const Pattern& record);

}  // namespace heddle::xdna
