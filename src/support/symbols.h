// What a compiler knows of a program and the hardware does not: source lines, and the names of
// memory, locks and channels. Running an image needs none of it. Tools use it to turn the
// simulator's tiles, addresses and program counters back into the user's own terms.
#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace heddle {

/// Maps program addresses to source.
struct LineTable {
  /// The bundles from `address` up to the next row's. Line 0 is code that no line asked for.
  struct Row {
    uint32_t address = 0;
    uint32_t file = 0;
    uint32_t line = 0;
    uint32_t column = 0;

    bool operator==(const Row&) const = default;
  };

  std::vector<std::string> files;
  /// By rising address.
  std::vector<Row> rows;

  /// The number of `file`, which is added if it is new.
  uint32_t add_file(std::string_view file);
  /// Empty where nothing is known.
  Location find(uint32_t address) const;
};

/// One core program. Data addresses are as the core sees them.
struct ProgramSymbols {
  struct Function {
    std::string name;
    uint32_t address = 0;
    uint32_t bytes = 0;
  };

  /// A global, or a local buffer at a fixed address.
  struct Object {
    std::string name;
    /// Empty for a global. Locals of functions that are never active together may overlap.
    std::string function;
    uint32_t address = 0;
    uint32_t bytes = 0;
  };

  /// Which buffer a load or store is meant for, where the compiler can prove it.
  struct Access {
    enum class Origin : uint8_t {
      /// `value` is a number in `objects`.
      kObject,
      /// `value` is an address in one of the array's buffers.
      kBuffer,
      /// `value` is the number of a plain function's parameter.
      kParameter,
    };

    /// Of its bundle.
    uint32_t address = 0;
    /// Its slot there, as the machine numbers them.
    uint8_t slot = 0;
    Origin origin = Origin::kObject;
    uint32_t value = 0;
  };

  LineTable lines;
  std::vector<Function> functions;
  std::vector<Object> objects;
  /// By rising address.
  std::vector<Access> accesses;
  /// The stack pointer starts at `stack_begin`, and must never pass `stack_end`.
  uint32_t stack_begin = 0;
  uint32_t stack_end = 0;
};

/// What the planner put where.
struct ArraySymbols {
  struct Tile {
    uint8_t column = 0;
    uint8_t row = 0;

    bool operator==(const Tile&) const = default;
  };

  struct Worker {
    Tile tile;
    /// The stages that it runs.
    std::string name;
    uint32_t lane = 0;
    uint32_t program = 0;
  };

  /// Equal slots in a tile's memory, used in turn.
  struct Buffer {
    Tile tile;
    std::string name;
    /// From the start of the tile's memory.
    uint32_t offset = 0;
    uint32_t slot_bytes = 0;
    uint32_t stride = 0;
    uint32_t slots = 1;
    /// The tile's locks that pass the slots round. The first counts the empty ones.
    uint32_t first_lock = 0;
    uint32_t locks = 0;
  };

  /// A DMA channel, and the flows that it carries.
  struct Channel {
    Tile tile;
    /// MM2S, and not S2MM.
    bool is_sender = false;
    uint8_t number = 0;
    std::string name;
  };

  std::vector<Worker> workers;
  std::vector<Buffer> buffers;
  std::vector<Channel> channels;
};

}  // namespace heddle
