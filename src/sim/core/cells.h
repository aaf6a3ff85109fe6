// All that a core computes with lies in one array of 32-bit cells: its registers, wide ones as
// several cells, then a few that steer the simulator, then the results that are still in flight.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/core/register.h"
#include "machine/core/vector_modes.h"

namespace heddle::sim {

using Cell = uint16_t;

/// A value in the low half; in the high half, which of its bits are garbage.
using Content = uint64_t;

constexpr uint32_t value_of(Content content) { return static_cast<uint32_t>(content); }
constexpr uint32_t garbage_of(Content content) { return content >> 32; }
constexpr Content make_content(uint32_t value, uint32_t garbage) {
  return Content{garbage} << 32 | value;
}

/// Neighbouring cells that hold one operand.
struct CellRun {
  Cell first = 0;
  unsigned count = 1;

  bool overlaps(CellRun other) const {
    return first < other.first + other.count && other.first < first + count;
  }
  bool operator==(const CellRun&) const = default;
};

constexpr unsigned kCellBytes = 4;
constexpr unsigned kVectorCells = machine::kVectorBytes / kCellBytes;
constexpr unsigned kAccumulatorCells = machine::kAccumulatorBytes / kCellBytes;

/// For a register of up to 32 bits.
constexpr Cell cell_of(machine::Register reg) { return static_cast<Cell>(reg); }

constexpr Cell kFirstWideCell = cell_of(machine::Register::kPair0);
constexpr Cell kWideCells = 640;

/// The first of enough zeros for an accumulator, and of enough garbage for a vector.
constexpr Cell kZeroCell = kFirstWideCell + kWideCells;
constexpr Cell kUndefinedCell = kZeroCell + kAccumulatorCells;
constexpr Cell kOneCell = kUndefinedCell + kVectorCells;
/// The result of an operation that has none.
constexpr Cell kNoCell = kOneCell + 1;
/// What the tile answered to the last request.
constexpr Cell kAnswerCell = kNoCell + 1;
constexpr Cell kAnswerStatusCell = kAnswerCell + 1;

/// Each bundle in flight has a frame of temporaries. Frames are used in turn, one each cycle.
constexpr Cell kFirstTemporary = kAnswerStatusCell + 1;
constexpr unsigned kFrameCells = 776;
constexpr unsigned kFrames = 8;

constexpr unsigned kCellCount = kFirstTemporary + kFrames * kFrameCells;

/// In memory order. Those of ex0 and its like are not all neighbours. None for d0 to d7.
std::vector<Cell> cells_of(machine::Register reg);

/// The narrowest register that has the cell, which must belong to one.
machine::Register register_of(Cell cell);

}  // namespace heddle::sim
