// A straight run of bundles, translated for one state of the pipeline.
//
// What is in flight when a core comes to an address depends only on the last few bundles that it
// issued. With those in a block's key (basic block versioning: Chevalier-Boisvert and Feeley,
// 2015), everything about timing is known when the block is translated. Hazards are checked once,
// each landing is an operation at its place in the list, most results go straight to their
// registers, and nops cost nothing.
#pragma once

#include <atomic>
#include <compare>
#include <functional>

#include "sim/core/lowering.h"

namespace heddle::sim {

struct Issue {
  /// Counted from the start of the block, so negative for a bundle that came before.
  int cycle = 0;
  const LoweredBundle* bundle = nullptr;

  auto operator<=>(const Issue&) const = default;
};

struct BlockKey {
  uint32_t address = 0;
  uint32_t loop_end = kNowhere;
  /// The frame of temporaries that the block's first bundle takes.
  unsigned frame = 0;
  /// The earlier bundles that still matter, oldest first.
  std::vector<Issue> in_flight;

  auto operator<=>(const BlockKey&) const = default;
};

struct Block;

/// A way out of a block that some core has taken.
struct Link {
  uint32_t target;
  uint32_t loop_end;
  const Block* block;
  const Link* next;
};

struct Block {
  std::vector<Operation> operations;
  uint32_t cycles = 0;
  /// Only ever grows, at its head, so cores read it without a lock.
  mutable std::atomic<const Link*> links = nullptr;

  /// Those in flight at the start, then the block's own.
  std::vector<Issue> issues;
  /// For each operation, the slot of its instruction.
  std::vector<machine::Slot> slots;
  /// Why its `fail` operation fails, if it has one.
  std::string fault;
  /// Where it falls through to, and what it leaves in flight.
  BlockKey exit;
};

/// Ends after a branch's delay slots, at a loop's end, at a fault, or when it has grown long.
void translate(const BlockKey& key, Sharing sharing, Watching watching,
               const std::function<const LoweredBundle&(uint32_t)>& bundle_at, Block& block);

}  // namespace heddle::sim
