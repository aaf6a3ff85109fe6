#include "debug/timeline.h"

#include <set>

#include "support/json.h"

namespace heddle::debug {
namespace {

using sim::Span;
using Kind = Span::Kind;

constexpr int kFirmwareProcess = 1;
constexpr int kStreamProcess = 2;
constexpr int kFirstTileProcess = 3;
/// A core, and then up to six channels in each direction.
constexpr int kTracksOfTile = 16;

/// Thread numbers must differ between processes too.
struct Track {
  int process = 0;
  int thread = 0;
};

bool is_core(Kind kind) { return kind <= Kind::kCoreWaitsForStream; }

Track track_of(const Span& span) {
  if (span.kind >= Kind::kFirmwareConfigures) return {kFirmwareProcess, kFirmwareProcess};
  const auto& [tile, direction, number] = span.channel;
  const int in_tile = is_core(span.kind) ? 0 : 1 + 2 * number + static_cast<int>(direction);
  const bool is_stream = span.kind == Kind::kChannelSends;
  const int group = machine::kTileCount * (is_stream ? 2 : 1) + tile.index();
  return {is_stream ? kStreamProcess : kFirstTileProcess + tile.index(),
          group * kTracksOfTile + in_tile};
}

class Writer {
 public:
  explicit Writer(const Atlas& atlas) : atlas_(atlas) {}

  void add(const Span& span) {
    const Track track = track_of(span);
    if (processes_.insert(track.process).second) name_process(span, track);
    if (threads_.insert(track.thread).second) {
      add_metadata("thread_name", track, "name", track_name(span));
      add_metadata("thread_sort_index", track, "sort_index", track.thread);
    }
    const auto [category, name] = label(span);
    start_event();
    text_ += fmt::format(
        R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"cat":"{}","name":{},"args":{{{}}}}})",
        track.process, track.thread, span.begin, span.end - span.begin, category, Json(name).text(),
        arguments(span));
  }

  std::string finish(uint64_t dropped) {
    const Json about = Json::object()
                           .add("entry", atlas_.executable().entry)
                           .add("time", "one microsecond stands for one modelled cycle")
                           .add("dropped_events", dropped);
    return std::move(text_) + "\n], \"otherData\": " + about.text() + "}\n";
  }

 private:
  void start_event() { text_ += text_.back() == '[' ? "\n" : ",\n"; }

  void add_metadata(std::string_view name, Track track, std::string_view key, const Json& value) {
    start_event();
    text_ += fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"{}","args":{{"{}":{}}}}})",
                         track.process, track.thread, name, key, value.text());
  }

  void name_process(const Span& span, Track track) {
    const machine::Tile tile = span.channel.tile;
    const Atlas::Worker* worker = atlas_.worker_at(tile);
    std::string name = track.process == kFirmwareProcess ? "firmware" : "streams";
    if (track.process >= kFirstTileProcess) {
      name = fmt::format("tile {}: {}", tile.text(),
                         worker != nullptr ? atlas_.name(*worker) : kind_name(tile.kind()));
    }
    add_metadata("process_name", track, "name", name);
    add_metadata("process_sort_index", track, "sort_index", track.process);
  }

  std::string flows(machine::Channel channel) const {
    const ArraySymbols::Channel* known = atlas_.channel(channel);
    return known != nullptr ? fmt::format("'{}'", known->name) : "words";
  }

  std::string track_name(const Span& span) const {
    const machine::Channel channel = span.channel;
    if (span.kind >= Kind::kFirmwareConfigures) return "transaction";
    if (is_core(span.kind)) return "core";
    if (span.kind == Kind::kChannelSends) return flows(channel) + " from " + channel.text();
    const bool sends = channel.direction == machine::Direction::kMm2s;
    return fmt::format("DMA {}{}: {}", sends ? "MM2S" : "S2MM", channel.number, flows(channel));
  }

  std::pair<std::string_view, std::string> label(const Span& span) const {
    const bool sends = span.channel.direction == machine::Direction::kMm2s;
    switch (span.kind) {
      case Kind::kCoreRuns: {
        const Atlas::Worker* worker = atlas_.worker_at(span.channel.tile);
        return {"core", worker != nullptr ? worker->name : "run"};
      }
      case Kind::kCoreWaitsForLock:
      case Kind::kChannelWaitsForLock:
        return {"lock", "wait for " + atlas_.describe_lock(span.lock)};
      case Kind::kCoreWaitsForStream: return {"stream", "wait for the stream"};
      case Kind::kChannelTransfers:
        return {"dma", (sends ? "send " : "receive ") + flows(span.channel)};
      case Kind::kChannelSends: return {"stream", flows(span.channel)};
      case Kind::kFirmwareConfigures: return {"firmware", "configure"};
      case Kind::kFirmwareWaits: return {"firmware", "wait for " + flows(span.channel)};
    }
    unreachable("unknown kind of span");
  }

  std::string arguments(const Span& span) const {
    if (span.kind == Kind::kChannelTransfers) return fmt::format(R"("bytes":{})", 4 * span.detail);
    if (span.kind != Kind::kCoreWaitsForLock && span.kind != Kind::kChannelWaitsForLock) return "";
    std::string text = R"("lock":)" + Json(span.lock.text()).text();
    const Atlas::Worker* worker = atlas_.worker_at(span.channel.tile);
    if (!is_core(span.kind) || worker == nullptr) return text;
    return text + R"(,"line":)" +
           Json(atlas_.symbols(*worker).lines.find(span.detail).text()).text();
  }

  const Atlas& atlas_;
  std::string text_ = "{\"traceEvents\": [";
  std::set<int> processes_;
  std::set<int> threads_;
};

}  // namespace

void Timeline::add(const Span& span) {
  // A stream that flows freely is sent in many bursts, with few other spans between.
  constexpr size_t kLookBack = 64;
  if (span.kind == Kind::kChannelSends) {
    for (Span& earlier : std::span(spans_).last(std::min(spans_.size(), kLookBack))) {
      if (earlier.kind != span.kind || earlier.channel != span.channel ||
          earlier.end != span.begin) {
        continue;
      }
      earlier.end = span.end;
      return;
    }
  }
  if (spans_.size() < kMaxSpans) {
    spans_.push_back(span);
  } else {
    ++dropped_;
  }
}

std::string Timeline::json(const Atlas& atlas) const {
  Writer writer(atlas);
  for (const Span& span : spans_) writer.add(span);
  return writer.finish(dropped_);
}

}  // namespace heddle::debug
