// What changes while a core runs, and the operations that change it.
#pragma once

#include <array>
#include <string>

#include "sim/core/cells.h"
#include "sim/core/core.h"

namespace heddle::sim {

constexpr uint32_t kAddressMask = 0xfffff;
/// No program address.
constexpr uint32_t kNowhere = kAddressMask + 1;

/// Where a cell's garbage came from.
struct Origin {
  enum class Kind : uint8_t { kRegister, kMemory, kUndefined };

  Kind kind : 8 = Kind::kRegister;
  /// A cell or an address.
  uint32_t place : 24 = 0;
};

/// 16 KB of the address space.
struct Bank {
  /// The bank is mapped, and no other master uses it from this cycle on.
  uint64_t quiet_from = UINT64_MAX;
  DataMemory* memory = nullptr;
};

struct CoreState {
  std::array<Content, kCellCount> cells{};
  /// The cycle in which the running block began, plus its stalls so far.
  uint64_t clock = 0;
  uint64_t conflict_cycles = 0;
  /// Where the running block's branch goes. kNowhere if it falls through.
  uint32_t target = kNowhere;
  /// `le` from a loop's set-up to its end, else kNowhere.
  uint32_t loop_end = kNowhere;
  /// The last bundle that wrote ls, le or lc.
  uint32_t loop_setup = kNowhere;
  uint32_t last_load = 0;
  /// One bit for each bank that an access has taken in this cycle. Only vector code keeps it.
  uint64_t taken_banks = 0;
  std::array<Bank, kNowhere / DataMemory::kBankBytes> banks;
  /// Valid for the cells that have garbage.
  std::array<Origin, kCellCount> origins;

  /// Why an operation stopped: garbage in this cell, or else a fault, or else the request.
  Cell garbage = kNoCell;
  std::string fault;
  CoreRequest request;

  /// Null unless the program is a watched one.
  CoreWatch* watch = nullptr;
  uint64_t counted_conflict_cycles = 0;

  /// Holds the whole pipeline for a cycle, which is lost to a conflict over a bank.
  void stall() {
    ++clock;
    ++conflict_cycles;
  }
};

struct Operation;

/// Does an operation and goes on to the next. Returns the one that stopped, or null at the end.
using Handler = const Operation* (*)(const Operation* operation, CoreState& state);

/// A piece of an instruction that has no delay: it reads up to three operands, then writes one.
struct Operation {
  /// The base-2 logarithm of each operand's number of cells. Scalar handlers never look at it.
  struct Widths {
    uint8_t result : 4 = 0;
    uint8_t a : 4 = 0;
    uint8_t b : 4 = 0;
    uint8_t c : 4 = 0;
  };

  Handler run = nullptr;
  Cell result = kNoCell;
  Cell a = kZeroCell;
  Cell b = kZeroCell;
  Cell c = kZeroCell;
  uint32_t immediate = 0;
  /// Counted from the start of the block.
  uint8_t cycle = 0;
  /// Which of the block's issues it belongs to.
  uint8_t issue = 0;
  Widths widths;

  CellRun output() const { return {result, 1U << widths.result}; }
  std::array<CellRun, 3> inputs() const {
    return {{{a, 1U << widths.a}, {b, 1U << widths.b}, {c, 1U << widths.c}}};
  }
  bool reads(CellRun cells) const {
    const auto runs = inputs();
    return runs[0].overlaps(cells) || runs[1].overlaps(cells) || runs[2].overlaps(cells);
  }
  /// Where it goes, if it is an access to data memory.
  uint32_t address(const CoreState& state) const {
    return (state.cells[a] + state.cells[b] + immediate) & kAddressMask;
  }
};

}  // namespace heddle::sim
