#include "target/xdna/array/host_moves.h"

#include <algorithm>

namespace heddle::xdna {
namespace {

constexpr machine::TileKind kShim = machine::TileKind::kShim;
/// Bounds the size of the transaction, which grows with each batch.
constexpr size_t kMaxBatches = 4096;

/// Neighbouring lanes whose parcels one descriptor moves.
struct Run {
  const HostLane* first;
  Pattern pattern;
  /// Where each use of the descriptor starts.
  Pattern sequence;

  Move move(const machine::Descriptor& descriptor, int64_t use) const {
    Move move{descriptor, first->length_from,
              static_cast<uint32_t>(first->access->window->parameter)};
    move.descriptor.address = first->offset() + offset_in(sequence, use);
    return move;
  }

  /// Has the descriptor walk as much of the sequence as it can.
  void absorb_sequence() {
    while (!sequence.empty()) {
      Pattern longer = pattern;
      repeat(longer, sequence.front());
      if (!walk(kShim, longer)) return;
      pattern = std::move(longer);
      sequence.erase(sequence.begin());
    }
  }
};

std::vector<Run> find_runs(std::span<const HostLane> lanes) {
  std::vector<Run> runs;
  for (size_t index = 0; index < lanes.size();) {
    const HostLane& first = lanes[index];
    const int64_t stride =
        index + 1 < lanes.size() ? lanes[index + 1].offset() - first.offset() : 0;
    int count = 1;
    while (!first.length_from && index + count < lanes.size() &&
           lanes[index + count].access == first.access &&
           lanes[index + count].offset() == first.offset() + count * stride) {
      ++count;
    }
    Pattern pattern = first.access->parcel.in_host;
    repeat(pattern, {count, stride});
    if (count > 1 && !walk(kShim, pattern)) {
      pattern = first.access->parcel.in_host;
      count = 1;
    }
    runs.push_back({&first, std::move(pattern), first.access->sequence});
    index += count;
  }
  return runs;
}

/// The longest batch that follows the first `done` of `uses` of each descriptor.
Batch next_batch(const std::vector<Run>& runs, int64_t done, int64_t uses) {
  int64_t count = std::min<int64_t>(uses - done, machine::kMaxRepeatCount);
  for (const Run& run : runs) {
    if (run.sequence.empty()) continue;
    const auto [extent, stride] = run.sequence.front();
    count = std::min(count, extent - done % extent);
    if (stride == 0) continue;
    count = std::min<int64_t>(
        count, is_step(kShim, stride) ? machine::descriptor_limits(kShim).iteration_wrap : 1);
  }
  Batch batch{.repeat = static_cast<uint32_t>(count),
              .turns_done = static_cast<uint64_t>(done + count)};
  for (const Run& run : runs) {
    machine::Descriptor descriptor = *walk(kShim, run.pattern);
    if (count > 1 && run.sequence.front().stride != 0) {
      descriptor.iteration = {
          .step = static_cast<uint32_t>(run.sequence.front().stride / kWordBytes),
          .wrap = batch.repeat};
    }
    batch.moves.push_back(run.move(descriptor, done));
  }
  return batch;
}

}  // namespace

Executable::Transfer describe_transfer(const HostLane& lane, bool is_output, bool states_length) {
  const HostAccess& access = *lane.access;
  const int64_t last_byte = offset_in(access.sequence, access.parcels() - 1) +
                            offset_in(access.parcel.in_host, access.parcel_bytes() - 1);
  const int64_t end = std::min(lane.offset() + last_byte + 1, access.window->end);
  return {.buffer = static_cast<uint32_t>(access.window->parameter),
          .is_output = is_output,
          .length = states_length ? Executable::Length::kStated : Executable::Length::kWhole,
          .offset = static_cast<uint64_t>(lane.offset()),
          .span = static_cast<uint64_t>(end - lane.offset()),
          .record_bytes = static_cast<uint32_t>(access.parcel_bytes()),
          .count = static_cast<uint32_t>(access.parcels())};
}

Result<std::vector<Batch>> plan_host_moves(std::span<const HostLane> lanes) {
  std::vector<Run> runs = find_runs(lanes);
  if (runs.size() == 1 && !lanes.front().length_from) runs[0].absorb_sequence();

  const int64_t uses = count_places(runs[0].sequence);
  std::vector<Batch> batches;
  for (int64_t done = 0; done < uses; done += batches.back().repeat) {
    if (batches.size() == kMaxBatches) {
      const ir::Flow& flow = *lanes.front().access->flow;
      return Error(flow.location,
                   "the {} records of '{}' need more than {} batches of shim descriptors",
                   flow.records, flow.name, kMaxBatches)
          .hint("use fewer and larger records");
    }
    batches.push_back(next_batch(runs, done, uses));
  }
  return batches;
}

}  // namespace heddle::xdna
