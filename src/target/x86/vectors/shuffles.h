// Moves bytes between vector registers. Shuffles, truncations, and the taking out and putting in of
// a lane all come down to saying where each byte of the result is now.
#pragma once

#include <algorithm>

#include "target/x86/vectors/graph.h"

namespace heddle::x86 {

struct Pick {
  Node node;
  uint8_t byte = 0;
};

/// The register that starts with these bytes: 32 at most, and a power of two.
Node gather(Graph& graph, std::span<const Pick> picks);

/// Lanes of one size, side by side in as many registers as they need. In a mask, each lane is all
/// zeros or all ones, and may have any size.
struct Vector {
  Nodes nodes;
  unsigned lanes = 0;
  unsigned lane_bytes = 0;

  unsigned bytes() const { return lanes * lane_bytes; }
  /// How much of each register it fills.
  unsigned piece_bytes() const { return std::min(bytes(), kYmmBytes); }
  Pick pick(size_t byte) const {
    return {nodes[byte / kYmmBytes], static_cast<uint8_t>(byte % kYmmBytes)};
  }
};

/// The vector whose byte n is `pick(n)`.
template <typename Picker>
Vector assemble(Graph& graph, unsigned lanes, unsigned lane_bytes, Picker pick) {
  Vector result{{}, lanes, lane_bytes};
  const unsigned size = result.piece_bytes();
  for (unsigned start = 0; start < result.bytes(); start += size) {
    std::array<Pick, kYmmBytes> picks;
    for (unsigned byte = 0; byte < size; ++byte) picks[byte] = pick(start + byte);
    result.nodes.push_back(gather(graph, {picks.data(), size}));
  }
  return result;
}

/// The vector whose lane n is lane `lane_of(n)` of `from`.
template <typename Chooser>
Vector permute(Graph& graph, const Vector& from, unsigned lanes, Chooser lane_of) {
  const int shift = std::countr_zero(from.lane_bytes);
  return assemble(graph, lanes, from.lane_bytes, [&](unsigned byte) {
    return from.pick((lane_of(byte >> shift) << shift) + (byte & (from.lane_bytes - 1)));
  });
}

}  // namespace heddle::x86
