#include "debug/explain.h"

#include <algorithm>

#include "machine/core/vector_modes.h"
#include "support/source_files.h"

namespace heddle::debug {
namespace {

using machine::Tile;
using sim::Wreck;
using State = Wreck::Core::State;

constexpr size_t kMaxCallers = 8;

struct Frame {
  uint32_t address = 0;
  Location location;
};

/// Innermost first, from the first line that is the user's own.
std::vector<Frame> backtrace(const ProgramSymbols& symbols, uint32_t address,
                             std::optional<uint8_t> slot, std::span<const uint32_t> calls) {
  std::vector<Frame> frames = {{address, symbols.lines.find(address, slot)}};
  for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
    frames.push_back({*call, symbols.lines.find(*call, kCallSlot)});
  }
  const auto own = std::ranges::find_if(frames, [](const Frame& frame) {
    return frame.location.line != 0 && !is_library_file(frame.location.file);
  });
  if (own != frames.end()) frames.erase(frames.begin(), own);
  return frames;
}

std::span<const uint32_t> calls_of(const Guard* guard) {
  return guard != nullptr ? guard->calls() : std::span<const uint32_t>();
}

std::vector<uint32_t> active_addresses(uint32_t address, std::span<const uint32_t> calls) {
  std::vector<uint32_t> addresses(calls.begin(), calls.end());
  addresses.push_back(address);
  return addresses;
}

/// An error at the innermost line, with a note for each call that led there.
Error error_in(const Atlas& atlas, const Atlas::Worker& worker, sim::InstructionPlace place,
               std::span<const uint32_t> calls, const std::string& message) {
  const ProgramSymbols& symbols = atlas.symbols(worker);
  const std::vector<Frame> frames = backtrace(symbols, place.address, place.slot, calls);
  Error error(frames.front().location, "{}", message);
  size_t next = 1;
  for (size_t shown = 0; next < frames.size() && shown < kMaxCallers; ++shown) {
    const Frame& frame = frames[next];
    size_t times = 0;
    for (; next < frames.size() && frames[next].address == frame.address; ++next) ++times;
    error = std::move(error).note(
        frame.location,
        times > 1 ? fmt::format("called from here, {} times over", times) : "called from here");
  }
  if (next == frames.size()) return error;
  return std::move(error).note({}, fmt::format("and from {} more calls", frames.size() - next));
}

/// What brought garbage to `address`. A store of part of a vector writes the rest of its block back
/// as it was, which brings none.
const Guard::Copy* copy_to(const Guard& guard, uint32_t address) {
  const Guard::Copy* copy = guard.copy_at(address);
  return copy != nullptr && copy->source != address - address % machine::kVectorBytes ? copy
                                                                                      : nullptr;
}

Error unset_read(const Scene& scene, const Atlas::Worker& worker, sim::InstructionPlace place,
                 std::span<const uint32_t> calls, uint32_t source) {
  const auto [byte, is_stray] =
      scene.atlas.describe_byte(worker, source, active_addresses(place.address, calls));
  const std::string core = scene.atlas.describe_core(tile_of(worker.tile));
  if (is_stray) {
    return error_in(scene.atlas, worker, place, calls,
                    fmt::format("out-of-bounds load in {}: it uses {}", core, byte));
  }
  return error_in(scene.atlas, worker, place, calls,
                  fmt::format("read of unset memory in {}: nothing has written {}", core, byte))
      .hint("on an NPU it holds whatever was there before; set it first");
}

std::optional<Error> explain_core_fault(const Scene& scene, const Wreck::CoreFault& fault) {
  const Atlas::Worker* worker = scene.atlas.worker_at(fault.tile);
  if (worker == nullptr) return std::nullopt;
  const Guard* guard = scene.guard(fault.tile);
  const std::string core = scene.atlas.describe_core(fault.tile);
  const auto error = [&](const std::string& message) {
    return error_in(scene.atlas, *worker, fault.instruction, calls_of(guard), message);
  };
  if (guard != nullptr && guard->violation()) {
    const auto& [kind, detail, hint] = *guard->violation();
    return error(fmt::format("{} in {}: {}", kind, core, detail)).hint(hint);
  }
  if (fault.unset_address) {
    const Guard::Copy* copy = guard != nullptr ? copy_to(*guard, *fault.unset_address) : nullptr;
    return unset_read(scene, *worker, fault.instruction, calls_of(guard),
                      copy != nullptr ? copy->source : *fault.unset_address);
  }
  return error(fmt::format("fault in {}: {}", core, fault.cause))
      .note({}, "the core is at " + fault.position);
}

std::optional<Error> explain_unset_transfer(const Scene& scene, Wreck::UnsetTransfer transfer) {
  const Atlas& atlas = scene.atlas;
  for (const auto& [tile, guard] : scene.guards) {
    const std::optional<uint32_t> address = core_address(tile, transfer.tile, transfer.offset);
    const Guard::Copy* copy = address ? copy_to(guard, *address) : nullptr;
    if (copy == nullptr) continue;
    const Atlas::Worker& worker = *atlas.worker_at(tile);
    return unset_read(scene, worker, copy->store, copy->calls, copy->source)
        .note({}, fmt::format("its garbage was about to be sent as {}",
                              atlas.describe_byte(worker, *address, {}).text));
  }
  const Atlas::Worker* worker = atlas.executable().has_frame()
                                    ? &atlas.executable().symbols.workers.front()
                                    : atlas.worker_at(transfer.tile);
  if (worker == nullptr) return std::nullopt;
  const Tile tile = tile_of(worker->tile);
  const std::optional<uint32_t> address = core_address(tile, transfer.tile, transfer.offset);
  if (!address) return std::nullopt;
  return Error(scene.line_of(tile, 0), "unset output of {}: nothing has written {}",
               atlas.describe_core(tile), atlas.describe_byte(*worker, *address, {}).text)
      .hint(
          "a worker must set every byte of each output, a struct's padding too; an output "
          "starts as garbage, so `+=` does not set it");
}

/// Where each core is, those that run first.
Error list_cores(const Scene& scene, const std::string& message) {
  std::vector<Wreck::Core> cores = scene.wreck.cores;
  std::ranges::stable_sort(cores, {}, &Wreck::Core::state);
  const bool runs = !cores.empty() && cores.front().state == State::kRunning;
  Error error(runs ? scene.line_of(cores.front().tile, cores.front().address) : Location{}, "{}",
              message);
  for (const Wreck::Core& core : cores) {
    error = std::move(error).note(
        core.state == State::kDone ? Location{} : scene.line_of(core.tile, core.address),
        scene.describe(core));
  }
  return error;
}

}  // namespace

const Guard* Scene::guard(Tile tile) const {
  const auto found = guards.find(tile);
  return found != guards.end() ? &found->second : nullptr;
}

Location Scene::line_of(Tile tile, uint32_t address) const {
  const Atlas::Worker* worker = atlas.worker_at(tile);
  if (worker == nullptr) return {};
  return backtrace(atlas.symbols(*worker), address, {}, calls_of(guard(tile))).front().location;
}

std::string Scene::describe(const Wreck::Core& core) const {
  const std::string who = atlas.describe_core(core.tile);
  switch (core.state) {
    case State::kRunning: return who + " is running";
    case State::kWaitsForLock: return who + " waits for " + atlas.describe_lock(core.awaited);
    case State::kWaitsForStream: return who + " waits for its stream";
    case State::kDone: return who + " has stopped";
  }
  unreachable("unknown state of a core");
}

std::optional<Error> explain(const Scene& scene) {
  const Wreck& wreck = scene.wreck;
  if (scene.atlas.executable().symbols.workers.empty()) return std::nullopt;
  switch (wreck.cause) {
    case Wreck::Cause::kFault:
      if (wreck.core_fault) return explain_core_fault(scene, *wreck.core_fault);
      if (wreck.unset_transfer) return explain_unset_transfer(scene, *wreck.unset_transfer);
      return std::nullopt;
    case Wreck::Cause::kDeadlock: return explain_deadlock(scene);
    case Wreck::Cause::kCycleLimit:
      return list_cores(scene, fmt::format("the run has not ended within its limit of {} cycles",
                                           wreck.max_cycles));
    case Wreck::Cause::kInterrupt: return list_cores(scene, "the run was interrupted");
  }
  unreachable("unknown cause");
}

}  // namespace heddle::debug
