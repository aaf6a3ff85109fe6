#include "target/xdna/array/races.h"

#include <algorithm>
#include <map>
#include <utility>

#include "target/xdna/array/crews.h"
#include "target/xdna/array/patterns.h"

namespace heddle::xdna {
namespace {

using ir::Node;

/// Bounds the time for one window.
constexpr int64_t kMostRuns = 1 << 14;

/// The runs of neighbouring bytes in a window, which are all equally long.
struct Runs {
  struct Owner {
    int64_t lane;
    int64_t record;
  };

  Runs(const ir::Window& window, const ir::Flow& flow) {
    const Pattern sequence = repeated({}, window.sequence);
    Pattern record = repeated({{flow.element.bytes(), 1}}, window.record);
    bytes = std::exchange(record.front().extent, 1);
    const int64_t in_record = count_places(record);
    const int64_t in_lane = std::min(flow.records * in_record, kMostRuns / flow.lanes);
    for (int64_t lane = 0; lane < flow.lanes; ++lane) {
      for (int64_t run = 0; run < in_lane; ++run) {
        by_start.emplace(window.lane_offset(lane) + offset_in(sequence, run / in_record) +
                             offset_in(record, run),
                         Owner{lane, run / in_record});
      }
    }
  }

  int64_t bytes;
  std::multimap<int64_t, Owner> by_start;
};

/// Which reads of a source each record of a write waits for: up to the same part of the sequence.
enum class Dependence : uint8_t { kNone, kOwnLane, kAllLanes };

/// DMA reads the source once for each consumer, so the write must depend on them all.
Dependence find_dependence(const Roster& roster, const Node& source, const Node& write) {
  std::vector<Dependence> by_flow(roster.flows.size(), Dependence::kNone);
  Dependence weakest = Dependence::kAllLanes;
  for (auto next = roster.nodes.rbegin(); next != roster.nodes.rend(); ++next) {
    const Node& node = **next;
    Dependence own = &node == &write ? Dependence::kOwnLane : Dependence::kNone;
    for (const size_t flow : node.outputs) own = std::max(own, by_flow[flow]);
    for (size_t operand = 0; operand < node.inputs.size(); ++operand) {
      const bool gathers = own != Dependence::kNone && operand < node.gathered;
      const Dependence passed = gathers ? Dependence::kAllLanes : own;
      const size_t flow = node.inputs[operand];
      by_flow[flow] = std::max(by_flow[flow], passed);
      if (flow == source.outputs[0]) weakest = std::min(weakest, passed);
    }
  }
  return weakest;
}

Status check_race(const ir::Pipeline& pipeline, const Roster& roster, const Node& source,
                  const Node& write) {
  const ir::Flow& in = pipeline.flows[source.outputs[0]];
  const ir::Flow& out = pipeline.flows[write.inputs[0]];
  const Dependence dependence = find_dependence(roster, source, write);
  const Runs reads(source.window, in);
  const Runs writes(write.window, out);
  for (const auto& [start, reader] : reads.by_start) {
    for (auto met = writes.by_start.upper_bound(start - writes.bytes);
         met != writes.by_start.end() && met->first < start + reads.bytes; ++met) {
      const Runs::Owner writer = met->second;
      const bool follows_lane = dependence == Dependence::kAllLanes ||
                                (dependence == Dependence::kOwnLane && writer.lane == reader.lane);
      if (follows_lane && (reader.record + 1) * out.records <= (writer.record + 1) * in.records) {
        continue;
      }
      return Error(write.location,
                   "record {} of lane {} of '{}' goes to byte {} of '{}', which record {} of lane "
                   "{} of '{}' reads; on the array either may come first",
                   writer.record, writer.lane, out.name, std::max(start, met->first),
                   pipeline.parameters[write.window.parameter].name, reader.record, reader.lane,
                   in.name)
          .note(source.location, "it is read here")
          .hint("write to another buffer, or make each pass a pipeline of its own");
    }
  }
  return {};
}

}  // namespace

Status check_races(const ir::Pipeline& pipeline) {
  const Roster roster = find_live_nodes(pipeline);
  for (const Node* write : roster.nodes) {
    if (write->kind != Node::Kind::kWrite) continue;
    for (const Node* source : roster.nodes) {
      if (source->inputs.empty() && source->window.parameter == write->window.parameter &&
          source->window.offset < write->window.end && write->window.offset < source->window.end) {
        HEDDLE_TRY(check_race(pipeline, roster, *source, *write));
      }
    }
  }
  return {};
}

}  // namespace heddle::xdna
