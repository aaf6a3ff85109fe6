// Gives the simulator's tiles, addresses, locks and channels the names that the user knows.
#pragma once

#include <memory>

#include "machine/core/form.h"
#include "sim/observer.h"
#include "support/executable.h"

namespace heddle::debug {

constexpr machine::Tile tile_of(ArraySymbols::Tile tile) { return {tile.column, tile.row}; }

/// The slot of a call. Its bundle may hold work of other lines too.
constexpr uint8_t kCallSlot = static_cast<uint8_t>(machine::Slot::kLng);

/// Memory that has a name, as one core addresses it: equal slots, of which most things have one.
struct Region {
  /// Such as "the local 'sums'".
  std::string name;
  uint32_t begin = 0;
  uint32_t slot_bytes = 0;
  uint32_t stride = 0;
  uint32_t slots = 1;
  /// The locks that pass its slots round, by the core's numbers.
  uint32_t first_lock = 0;
  uint32_t locks = 0;

  sim::AddressRange slot(uint32_t number) const {
    return {begin + number * stride, begin + number * stride + slot_bytes};
  }
  sim::AddressRange whole() const { return {begin, slot(slots - 1).end}; }
};

class Atlas {
 public:
  using Worker = ArraySymbols::Worker;

  /// For a plain function, `arguments` says where its core finds each buffer.
  Atlas(std::shared_ptr<const Executable> executable, std::vector<sim::AddressRange> arguments)
      : executable_(std::move(executable)), arguments_(std::move(arguments)) {}

  const Executable& executable() const { return *executable_; }
  const ProgramSymbols& symbols(const Worker& worker) const {
    return executable_->programs[worker.program].symbols;
  }

  // These give null for what the image does not name.
  const Worker* worker_at(machine::Tile tile) const;
  const ArraySymbols::Buffer* buffer_of(sim::Lock lock) const;
  const ArraySymbols::Channel* channel(machine::Channel id) const;

  /// "'mix'", or "lane 2 of 'mix'" if it has several.
  std::string name(const Worker& worker) const;
  /// "lane 2 of 'mix' on tile (0,4)".
  std::string describe_core(machine::Tile tile) const;
  /// "a record of 'a'" or "an empty slot of 'a'".
  std::string describe_lock(sim::Lock lock) const;

  struct Byte {
    /// Such as "byte 12 of the local 'sums'".
    std::string text;
    /// It lies in no buffer, but near enough to one that a vector load of that could bring it.
    bool is_stray = false;
  };
  /// `calls` are the program addresses of the active functions.
  Byte describe_byte(const Worker& worker, uint32_t address, std::span<const uint32_t> calls) const;

  /// The array's buffers that the worker can reach, or a plain function's arguments.
  std::vector<Region> buffers(const Worker& worker) const;
  /// None if it cannot be told where the object lies.
  std::optional<Region> region(const Worker& worker, const ProgramSymbols::Object& object) const;
  /// Whether the worker's program accesses the buffer, as far as is known.
  bool uses(const Worker& worker, const ArraySymbols::Buffer& buffer) const;

 private:
  Region argument(size_t parameter) const;
  /// Those with the best names first.
  std::vector<Region> all_regions(const Worker& worker, std::span<const uint32_t> calls) const;

  std::shared_ptr<const Executable> executable_;
  std::vector<sim::AddressRange> arguments_;
};

/// 0 inside the range, 1 next to it.
uint32_t distance(sim::AddressRange range, uint32_t address);

/// Where the core of `core` sees byte `offset` of `owner`, if it does.
std::optional<uint32_t> core_address(machine::Tile core, machine::Tile owner, uint32_t offset);

}  // namespace heddle::debug
