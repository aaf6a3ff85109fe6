#include "debug/atlas.h"

#include <algorithm>

#include "machine/core/vector_modes.h"

namespace heddle::debug {
namespace {

using Kind = ProgramSymbols::Object::Kind;
using machine::Tile;

template <typename Item>
const Item* find_in(const std::vector<Item>& items, auto matches) {
  const auto found = std::ranges::find_if(items, matches);
  return found != items.end() ? &*found : nullptr;
}

std::optional<Region> region_of(Tile core, const ArraySymbols::Buffer& buffer) {
  const std::optional<int> window = core_window_of(core, tile_of(buffer.tile));
  constexpr uint32_t kLocks = resources(machine::TileKind::kCompute).locks;
  if (!window || buffer.first_lock + buffer.locks > kLocks) return std::nullopt;
  return Region{.name = fmt::format("a record of '{}'", buffer.name),
                .begin = machine::core_window_address(*window) + buffer.offset,
                .slot_bytes = buffer.slot_bytes,
                .stride = buffer.stride,
                .slots = buffer.slots,
                .first_lock = machine::core_window_first_lock(*window) + buffer.first_lock,
                .locks = buffer.locks};
}

}  // namespace

const Atlas::Worker* Atlas::worker_at(Tile tile) const {
  return find_in(executable_->symbols.workers,
                 [&](const Worker& worker) { return tile_of(worker.tile) == tile; });
}

const ArraySymbols::Buffer* Atlas::buffer_of(sim::Lock lock) const {
  return find_in(executable_->symbols.buffers, [&](const ArraySymbols::Buffer& buffer) {
    return tile_of(buffer.tile) == lock.tile && lock.number - buffer.first_lock < buffer.locks;
  });
}

const ArraySymbols::Channel* Atlas::channel(machine::Channel id) const {
  return find_in(executable_->symbols.channels, [&](const ArraySymbols::Channel& each) {
    return tile_of(each.tile) == id.tile && each.number == id.number &&
           each.is_sender == (id.direction == machine::Direction::kMm2s);
  });
}

std::string Atlas::name(const Worker& worker) const {
  const bool has_lanes = find_in(executable_->symbols.workers, [&](const Worker& other) {
                           return other.name == worker.name && other.lane != 0;
                         }) != nullptr;
  return has_lanes ? fmt::format("lane {} of '{}'", worker.lane, worker.name)
                   : fmt::format("'{}'", worker.name);
}

std::string Atlas::describe_core(Tile tile) const {
  const Worker* worker = worker_at(tile);
  return fmt::format("{} on tile {}", worker != nullptr ? name(*worker) : "the core", tile.text());
}

std::string Atlas::describe_lock(sim::Lock lock) const {
  const ArraySymbols::Buffer* buffer = buffer_of(lock);
  if (buffer == nullptr) return lock.text();
  if (executable_->has_frame()) return "its turn at the arguments";
  const bool counts_empty_slots = static_cast<uint32_t>(lock.number) == buffer->first_lock;
  return fmt::format("{} of '{}'", counts_empty_slots ? "an empty slot" : "a record", buffer->name);
}

std::vector<Region> Atlas::all_regions(const Worker& worker,
                                       std::span<const uint32_t> calls) const {
  const ProgramSymbols& program = symbols(worker);
  const auto is_active = [&](const ProgramSymbols::Object& object) {
    return object.kind != Kind::kLocal || std::ranges::any_of(calls, [&](uint32_t call) {
             return program.function_at(call) == &program.functions[object.function];
           });
  };
  std::vector<Region> regions;
  for (const bool wants_active : {true, false}) {
    for (const ProgramSymbols::Object& object : program.objects) {
      if (is_active(object) != wants_active) continue;
      if (auto found = region(worker, object)) regions.push_back(std::move(*found));
    }
  }
  for (Region& buffer : buffers(worker)) regions.push_back(std::move(buffer));
  regions.push_back({"the stack", program.stack_begin, program.stack_end - program.stack_begin});
  return regions;
}

Atlas::Byte Atlas::describe_byte(const Worker& worker, uint32_t address,
                                 std::span<const uint32_t> calls) const {
  Byte byte{fmt::format("the byte at {:#x}, which is in no buffer", address)};
  uint32_t least = machine::kVectorBytes + 1;
  for (const Region& region : all_regions(worker, calls)) {
    for (uint32_t number = 0; number < region.slots; ++number) {
      const sim::AddressRange slot = region.slot(number);
      const uint32_t gap = distance(slot, address);
      if (gap == 0) return {fmt::format("byte {} of {}", address - slot.begin, region.name)};
      if (gap >= least) continue;
      least = gap;
      byte = {
          fmt::format("a byte just {} {}, which has {} bytes",
                      address < slot.begin ? "before" : "after", region.name, region.slot_bytes),
          /*is_stray=*/true};
    }
  }
  return byte;
}

Region Atlas::argument(size_t parameter) const {
  const sim::AddressRange range = arguments_[parameter];
  return {fmt::format("the argument '{}'", executable_->parameters[parameter].name), range.begin,
          range.end - range.begin};
}

std::vector<Region> Atlas::buffers(const Worker& worker) const {
  std::vector<Region> regions;
  if (executable_->has_frame()) {
    for (size_t parameter = 0; parameter < arguments_.size(); ++parameter) {
      if (executable_->parameters[parameter].is_buffer) regions.push_back(argument(parameter));
    }
    regions.push_back({"the values that the function takes and returns", executable_->frame.address,
                       static_cast<uint32_t>(executable_->frame_slot_bytes())});
    return regions;
  }
  for (const ArraySymbols::Buffer& buffer : executable_->symbols.buffers) {
    if (auto found = region_of(tile_of(worker.tile), buffer)) regions.push_back(std::move(*found));
  }
  return regions;
}

std::optional<Region> Atlas::region(const Worker& worker,
                                    const ProgramSymbols::Object& object) const {
  if (object.kind == Kind::kArgument) {
    const size_t parameter =
        (object.address - executable_->frame.address) / Executable::Frame::kSlotBytes;
    if (parameter >= arguments_.size() || !executable_->parameters[parameter].is_buffer) return {};
    return argument(parameter);
  }
  if (object.kind == Kind::kSlot) {
    for (Region& buffer : buffers(worker)) {
      if (!buffer.whole().holds(object.address, object.bytes)) continue;
      if (!object.name.empty()) buffer.name = fmt::format("'{}' ({})", object.name, buffer.name);
      return std::move(buffer);
    }
    return {};
  }
  const char* kind = object.kind == Kind::kGlobal ? "global" : "local";
  return Region{object.name.empty() ? "a temporary" : fmt::format("the {} '{}'", kind, object.name),
                object.address, object.bytes};
}

bool Atlas::uses(const Worker& worker, const ArraySymbols::Buffer& buffer) const {
  const std::optional<Region> seen = region_of(tile_of(worker.tile), buffer);
  return seen && std::ranges::any_of(symbols(worker).objects, [&](const auto& object) {
           return object.kind == Kind::kSlot && seen->whole().holds(object.address, object.bytes);
         });
}

uint32_t distance(sim::AddressRange range, uint32_t address) {
  if (address < range.begin) return range.begin - address;
  return address < range.end ? 0 : address - range.end + 1;
}

std::optional<uint32_t> core_address(Tile core, Tile owner, uint32_t offset) {
  const std::optional<int> window = core_window_of(core, owner);
  if (!window) return std::nullopt;
  return machine::core_window_address(*window) + offset;
}

}  // namespace heddle::debug
