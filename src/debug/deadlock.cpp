// In a deadlock each core and DMA channel waits for one other: for whoever releases its lock, or
// for the far end of its stream. From the channel that the host waits for, that leads into a cycle,
// or to someone who has stopped.
#include <algorithm>

#include "debug/explain.h"
#include "support/text.h"

namespace heddle::debug {
namespace {

using machine::Direction;
using sim::Wreck;
using State = Wreck::Core::State;

/// A core, a channel, or no one.
struct Party {
  const Wreck::Core* core = nullptr;
  const Wreck::Channel* channel = nullptr;

  explicit operator bool() const { return core != nullptr || channel != nullptr; }
  bool operator==(const Party&) const = default;
};

class WaitGraph {
 public:
  explicit WaitGraph(const Scene& scene)
      : scene_(scene), atlas_(scene.atlas), wreck_(scene.wreck) {}

  Party channel(std::optional<machine::Channel> id) const {
    return channel_that([&](const Wreck::Channel& each) { return each.id == id; });
  }

  Party awaited_by(Party party) const {
    if (party.core != nullptr) {
      const bool waits = party.core->state == State::kWaitsForLock;
      return waits ? releaser(party.core->awaited, party) : Party{};
    }
    const Wreck::Channel& waiter = *party.channel;
    if (waiter.awaited) return releaser(*waiter.awaited, party);
    if (waiter.id.direction == Direction::kS2mm) return channel(waiter.sender);
    return channel_that(
        [&](const Wreck::Channel& each) { return each.sender == waiter.id && each.awaited; });
  }

  Error::Note describe(Party party) const {
    if (party.core != nullptr) {
      return {scene_.line_of(party.core->tile, party.core->address), scene_.describe(*party.core)};
    }
    const Wreck::Channel& channel = *party.channel;
    const ArraySymbols::Channel* known = atlas_.channel(channel.id);
    const bool sends = channel.id.direction == Direction::kMm2s;
    const std::string wait = channel.awaited ? atlas_.describe_lock(*channel.awaited)
                             : sends         ? "room in its stream"
                                             : "words from its stream";
    return {{},
            fmt::format("the DMA that {} '{}' ({}) waits for {}", sends ? "sends" : "receives",
                        known != nullptr ? known->name : "?", channel.id.text(), wait)};
  }

 private:
  Party channel_that(auto matches) const {
    const auto found = std::ranges::find_if(wreck_.channels, matches);
    return {.channel = found != wreck_.channels.end() ? &*found : nullptr};
  }

  /// Descriptors say which locks a channel releases. For a core, the buffers that it uses do.
  Party releaser(sim::Lock lock, Party waiter) const {
    const Party dma = channel_that(
        [&](const Wreck::Channel& each) { return std::ranges::count(each.releases, lock) != 0; });
    if (dma) return dma;
    const ArraySymbols::Buffer* buffer = atlas_.buffer_of(lock);
    if (buffer == nullptr) return {};
    Party owner;
    for (const Wreck::Core& core : wreck_.cores) {
      const Atlas::Worker* worker = atlas_.worker_at(core.tile);
      if (worker == nullptr || &core == waiter.core) continue;
      if (atlas_.uses(*worker, *buffer)) return {&core};
      if (core.tile == lock.tile || atlas_.executable().has_frame()) owner = {&core};
    }
    return owner;
  }

  const Scene& scene_;
  const Atlas& atlas_;
  const Wreck& wreck_;
};

/// "'a' waits for 'b', which waits for 'a'". DMA channels only pass the wait on.
std::string summarize(const Atlas& atlas, std::span<const Party> parties, bool is_cycle) {
  std::vector<std::string> names;
  if (!is_cycle) names.emplace_back("the host");
  for (const Party party : parties) {
    const Atlas::Worker* worker =
        party.core != nullptr ? atlas.worker_at(party.core->tile) : nullptr;
    if (worker != nullptr) names.push_back(atlas.name(*worker));
  }
  if (names.empty()) return "DMA channels wait for each other";
  if (is_cycle) names.push_back(names.size() == 1 ? "itself" : names.front());
  const Wreck::Core* last = parties.back().core;
  if (!is_cycle && (last == nullptr || last->state != State::kDone)) {
    names.emplace_back("something that no one will give");
  }
  const std::string chain =
      names.front() + " waits for " + join(std::span(names).subspan(1), ", which waits for ");
  return last != nullptr && last->state == State::kDone ? chain + ", which has stopped" : chain;
}

}  // namespace

std::optional<Error> explain_deadlock(const Scene& scene) {
  const WaitGraph graph(scene);
  std::vector<Party> path;
  Party party = graph.channel(scene.wreck.awaited);
  for (; party && std::ranges::count(path, party) == 0; party = graph.awaited_by(party)) {
    path.push_back(party);
  }
  if (path.empty()) return std::nullopt;

  const bool is_cycle = static_cast<bool>(party);
  const auto is_core = [](Party each) { return each.core != nullptr; };
  if (is_cycle) {
    path.erase(path.begin(), std::ranges::find(path, party));
    std::rotate(path.begin(), std::ranges::find_if(path, is_core), path.end());
  }
  const Party culprit = is_cycle ? path.front() : path.back();
  Error error(graph.describe(culprit).location, "deadlock: {}",
              summarize(scene.atlas, path, is_cycle));
  for (const Party each : path) {
    const Error::Note note = graph.describe(each);
    error = std::move(error).note(note.location, note.text);
  }
  if (is_cycle) {
    return std::move(error).hint("give a flow on this cycle more slots with `pipeline.buffer`");
  }
  if (culprit.core == nullptr || culprit.core->state != State::kDone) return error;
  return std::move(error).hint(
      "a core stops early at a trap, at a point marked unreachable, at a call through a null "
      "pointer, or where a function ends without its result");
}

}  // namespace heddle::debug
