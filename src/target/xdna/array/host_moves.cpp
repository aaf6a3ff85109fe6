#include "target/xdna/array/host_moves.h"

#include <algorithm>

namespace heddle::xdna {
namespace {

constexpr machine::TileKind kShim = machine::TileKind::kShim;
constexpr int64_t kWordBytes = 4;
/// Bounds the size of the transaction, which grows with each batch.
constexpr size_t kMaxBatches = 4096;

/// Nested strides in bytes, innermost first.
using Pattern = std::vector<ir::Dimension>;

/// Repeats a pattern, by lengthening its outermost dimension where that is the same.
void repeat(Pattern& pattern, ir::Dimension outer) {
  if (outer.extent == 1) return;
  if (!pattern.empty() && outer.stride == pattern.back().stride * pattern.back().extent) {
    pattern.back().extent *= outer.extent;
  } else {
    pattern.push_back(outer);
  }
}

/// `dimensions` are outermost first, as in a window.
Pattern repeated(Pattern pattern, const std::vector<ir::Dimension>& dimensions) {
  std::for_each(dimensions.rbegin(), dimensions.rend(),
                [&](ir::Dimension outer) { repeat(pattern, outer); });
  return pattern;
}

/// Its innermost dimension is a run of bytes.
Pattern record_pattern(const ir::Flow& flow, const ir::Window& window) {
  return repeated({{flow.element.bytes(), 1}}, window.record);
}

Pattern sequence_pattern(const ir::Window& window) { return repeated({}, window.sequence); }

int64_t offset_in(const Pattern& pattern, int64_t index) {
  int64_t offset = 0;
  for (const ir::Dimension& dimension : pattern) {
    offset += index % dimension.extent * dimension.stride;
    index /= dimension.extent;
  }
  return offset;
}

bool is_step(int64_t stride) {
  return stride > 0 && stride % kWordBytes == 0 &&
         stride / kWordBytes <= machine::descriptor_limits(kShim).step;
}

/// The descriptor that walks a pattern of bytes, if there is one.
std::optional<machine::Descriptor> walk(Pattern pattern) {
  const int64_t max_wrap = machine::descriptor_limits(kShim).wrap;
  if (pattern[0].extent % kWordBytes != 0) return std::nullopt;
  pattern[0] = {pattern[0].extent / kWordBytes, kWordBytes};
  if (pattern[0].extent == 1 && pattern.size() > 1) pattern.erase(pattern.begin());

  machine::Descriptor descriptor;
  int64_t words = 1;
  for (size_t level = 0; level < pattern.size(); ++level) {
    if (level == static_cast<size_t>(machine::resources(kShim).dimensions)) return std::nullopt;
    auto [extent, stride] = pattern[level];
    if (!is_step(stride)) return std::nullopt;
    const bool is_outermost = level + 1 == pattern.size();
    if (!is_outermost && extent > max_wrap) {
      int64_t factor = max_wrap;
      while (extent % factor != 0) --factor;
      pattern.insert(pattern.begin() + static_cast<ptrdiff_t>(level) + 1,
                     {extent / factor, stride * factor});
      extent = factor;
    }
    descriptor.dimensions[level] = {.step = static_cast<uint32_t>(stride / kWordBytes),
                                    .wrap = is_outermost ? 0 : static_cast<uint32_t>(extent)};
    words *= extent;
  }
  if (words > machine::descriptor_limits(kShim).words) return std::nullopt;
  descriptor.words = static_cast<uint32_t>(words);
  return descriptor;
}

/// Neighbouring lanes whose records one descriptor moves.
struct Run {
  const HostLane* first;
  Pattern pattern;
  Pattern sequence;

  Move move(const machine::Descriptor& descriptor, int64_t record) const {
    Move move{descriptor, first->length_from, static_cast<uint32_t>(first->window->parameter)};
    move.descriptor.address = first->offset() + offset_in(sequence, record);
    return move;
  }
};

std::vector<Run> find_runs(std::span<const HostLane> lanes) {
  std::vector<Run> runs;
  for (size_t index = 0; index < lanes.size();) {
    const HostLane& first = lanes[index];
    int count = 1;
    const int64_t lane_stride = first.window->lane_offset(first.lane + 1) - first.offset();
    while (!first.length_from && index + count < lanes.size() &&
           lanes[index + count].window == first.window &&
           lanes[index + count].offset() == first.offset() + count * lane_stride) {
      ++count;
    }
    const Pattern record = record_pattern(*first.flow, *first.window);
    Pattern pattern = record;
    repeat(pattern, {count, lane_stride});
    if (!walk(pattern)) {
      pattern = record;
      count = 1;
    }
    runs.push_back({&first, std::move(pattern), sequence_pattern(*first.window)});
    index += count;
  }
  return runs;
}

/// The longest batch that starts at record `done`.
Batch next_batch(const std::vector<Run>& runs, int64_t done, int64_t records) {
  int64_t count = std::min<int64_t>(records - done, machine::kMaxRepeatCount);
  for (const Run& run : runs) {
    if (run.sequence.empty()) continue;
    const auto [extent, stride] = run.sequence.front();
    count = std::min(count, extent - done % extent);
    if (stride == 0) continue;
    count = std::min<int64_t>(
        count, is_step(stride) ? machine::descriptor_limits(kShim).iteration_wrap : 1);
  }
  Batch batch{.repeat = static_cast<uint32_t>(count),
              .records_done = static_cast<uint64_t>(done + count)};
  for (const Run& run : runs) {
    machine::Descriptor descriptor = *walk(run.pattern);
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

Status check_window(const ir::Flow& flow, const ir::Window& window) {
  const Pattern record = record_pattern(flow, window);
  const Pattern sequence = sequence_pattern(window);
  int64_t steps = window.offset | record[0].extent;
  for (const ir::Dimension& dimension : repeated({}, window.lanes)) steps |= dimension.stride;
  for (size_t level = 1; level < record.size(); ++level) steps |= record[level].stride;
  for (const ir::Dimension& dimension : sequence) steps |= dimension.stride;
  if (steps % kWordBytes != 0) {
    return Error(flow.location, "DMA moves whole 32-bit words, but the view of '{}' splits them",
                 flow.name)
        .hint("make its offset, its strides and the length of its rows multiples of 4 bytes");
  }
  if (!walk(record)) {
    const machine::DescriptorLimits limits = machine::descriptor_limits(kShim);
    return Error(flow.location, "no DMA descriptor can walk a record of '{}'", flow.name)
        .hint(
            fmt::format("a descriptor has three strides of 1 to {} words; the inner two repeat at "
                        "most {} times",
                        limits.step, limits.wrap));
  }
  if (flow.is_sized && (record.size() > 1 || sequence.size() > 1 ||
                        (!sequence.empty() && sequence[0].stride < flow.record_bytes))) {
    return Error(flow.location,
                 "the records of '{}' state their length, so they must be dense, "
                 "apart and evenly spaced",
                 flow.name);
  }
  return {};
}

Executable::Transfer describe_transfer(const HostLane& lane, bool is_output, bool states_length) {
  const ir::Flow& flow = *lane.flow;
  const int64_t last_byte = offset_in(sequence_pattern(*lane.window), flow.records - 1) +
                            offset_in(record_pattern(flow, *lane.window), flow.record_bytes - 1);
  return {.buffer = static_cast<uint32_t>(lane.window->parameter),
          .is_output = is_output,
          .length = states_length ? Executable::Length::kStated : Executable::Length::kWhole,
          .offset = static_cast<uint64_t>(lane.offset()),
          .span = static_cast<uint64_t>(last_byte + 1),
          .record_bytes = static_cast<uint32_t>(flow.record_bytes),
          .count = static_cast<uint32_t>(flow.records)};
}

Result<std::vector<Batch>> plan_host_moves(std::span<const HostLane> lanes) {
  const ir::Flow& flow = *lanes.front().flow;
  const std::vector<Run> runs = find_runs(lanes);
  if (runs.size() == 1 && !lanes.front().length_from) {
    if (const auto whole = walk(repeated(runs[0].pattern, lanes.front().window->sequence))) {
      return std::vector<Batch>{{.moves = {runs[0].move(*whole, 0)},
                                 .records_done = static_cast<uint64_t>(flow.records)}};
    }
  }

  std::vector<Batch> batches;
  for (int64_t done = 0; done < flow.records; done += batches.back().repeat) {
    if (batches.size() == kMaxBatches) {
      return Error(flow.location,
                   "the {} records of '{}' need more than {} batches of shim descriptors",
                   flow.records, flow.name, kMaxBatches)
          .hint("use fewer and larger records");
    }
    batches.push_back(next_batch(runs, done, flow.records));
  }
  return batches;
}

}  // namespace heddle::xdna
