// What a compiler knows of a program and the hardware does not: source lines, and the names of
// memory, locks and channels. Running an image needs none of it. Tools use it to turn the
// simulator's tiles, addresses and program counters back into the user's own terms.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/error.h"

namespace heddle {

/// Maps program addresses to source.
struct LineTable {
  /// One instruction. Line 0 is code that no line asked for.
  struct Row {
    /// Of its bundle.
    uint32_t address = 0;
    /// Its slot there, as the machine numbers them.
    uint8_t slot = 0;
    uint32_t file = 0;
    uint32_t line = 0;
    uint32_t column = 0;
  };

  std::vector<std::string> files;
  /// By rising address. A bundle's first row stands for the whole of it, and for the nops after it.
  std::vector<Row> rows;

  /// The number of `file`, which is added if it is new.
  uint32_t add_file(std::string_view file);
  /// Those of the last bundle at or before `address` that has any.
  std::span<const Row> rows_at(uint32_t address) const;
  /// Empty where nothing is known.
  Location find(uint32_t address, std::optional<uint8_t> slot = {}) const;
};

/// One core program. Data addresses are as the core sees them.
struct ProgramSymbols {
  struct Function {
    std::string name;
    uint32_t address = 0;
    uint32_t bytes = 0;
  };

  /// Something that a pointer can be derived from.
  struct Object {
    enum class Kind : uint8_t {
      kGlobal,
      /// Locals of functions that are never active together may overlap.
      kLocal,
      /// A slot of the array's buffer that holds all of these bytes.
      kSlot,
      /// The argument whose address lies at `address`, in a plain function's frame.
      kArgument,
    };

    Kind kind = Kind::kGlobal;
    std::string name;
    /// For a local, its number in `functions`.
    uint32_t function = 0;
    uint32_t address = 0;
    uint32_t bytes = 0;
  };

  /// A load or store whose pointer is derived from one object on every path.
  struct Access {
    uint32_t address = 0;
    uint8_t slot = 0;
    uint32_t object = 0;
  };

  LineTable lines;
  /// By rising address.
  std::vector<Function> functions;
  std::vector<Object> objects;
  /// By rising address.
  std::vector<Access> accesses;
  /// Static data, the stack and local buffers.
  uint32_t memory_begin = 0;
  uint32_t memory_end = 0;
  /// The stack pointer starts at `stack_begin`, and must never pass `stack_end`.
  uint32_t stack_begin = 0;
  uint32_t stack_end = 0;

  /// Null if none has the program address.
  const Function* function_at(uint32_t address) const;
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
