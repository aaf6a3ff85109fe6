#include "target/xdna/array/host_access.h"

#include <algorithm>
#include <numeric>

namespace heddle::xdna {
namespace {

using machine::TileKind;

/// Makes parcels of whole words from dense records of an odd size.
Status round_to_words(HostAccess& access, FarEnd far_end) {
  const ir::Flow& flow = *access.flow;
  int64_t& bytes = access.parcel.in_host[0].extent;
  const int64_t together = kWordBytes / std::gcd(bytes, kWordBytes);
  Pattern& sequence = access.sequence;
  if (far_end.is_slot && !flow.is_sized && !sequence.empty() && sequence[0].stride == bytes &&
      sequence[0].extent % together == 0) {
    bytes *= together;
    sequence[0] = {sequence[0].extent / together, bytes};
    if (sequence[0].extent == 1) sequence.erase(sequence.begin());
    access.is_packed = true;
    return {};
  }
  const auto padded = static_cast<int64_t>(align_up(bytes, kWordBytes));
  const bool starts_on_words = sequence.empty() || sequence[0].stride % kWordBytes == 0;
  if (!far_end.is_source && !flow.is_sized && starts_on_words) {
    bytes = padded;
    return {};
  }
  return Error(flow.location, "a record of '{}' has {} bytes, but DMA moves whole 32-bit words",
               flow.name, bytes)
      .hint(far_end.is_slot && !flow.is_sized
                ? fmt::format("pad it to {} bytes, or give each lane a multiple of {} records that "
                              "lie end to end",
                              padded, together)
                : fmt::format("pad it to {} bytes", padded));
}

bool splits_words(const HostAccess& access) {
  const Pattern& parcel = access.parcel.in_host;
  int64_t steps = access.window->offset | parcel[0].extent;
  for (size_t level = 1; level < parcel.size(); ++level) steps |= parcel[level].stride;
  for (const ir::Dimension& dimension : access.sequence) steps |= dimension.stride;
  for (const ir::Dimension& dimension : access.window->lanes) {
    if (dimension.extent > 1) steps |= dimension.stride;
  }
  return steps % kWordBytes != 0;
}

Error cannot_walk(const ir::Flow& flow, const Pattern& record) {
  std::string levels = fmt::format("runs of {} bytes", record[0].extent);
  for (size_t level = 1; level < record.size(); ++level) {
    levels += fmt::format(", {} times {} apart", record[level].extent, record[level].stride);
  }
  const machine::DescriptorLimits limits = machine::descriptor_limits(TileKind::kShim);
  return Error(flow.location, "no DMA descriptor can walk a record of '{}': {}", flow.name, levels)
      .hint(fmt::format("use a record with fewer levels: a descriptor has three strides of 1 to {} "
                        "words, and the inner two repeat at most {} times",
                        limits.step, limits.wrap));
}

}  // namespace

std::optional<Replay> find_replay(const HostAccess& access) {
  const Pattern& sequence = access.sequence;
  const auto repetition = std::ranges::find(sequence, 0, &ir::Dimension::stride);
  if (repetition == sequence.end() || repetition->extent > machine::kMaxLockValue)
    return std::nullopt;
  const int64_t parcels = count_places({sequence.begin(), repetition});
  if (parcels > access.flow->staged_capacity) return std::nullopt;
  Replay replay{access, parcels * access.parcel_bytes(), static_cast<int>(repetition->extent)};
  replay.once.sequence.erase(replay.once.sequence.begin() + (repetition - sequence.begin()));
  return replay;
}

bool repeats_records(const ir::Window& window) {
  const Pattern sequence = repeated({}, window.sequence);
  return !sequence.empty() && sequence[0].stride == 0;
}

Result<HostAccess> plan_host_access(const ir::Flow& flow, const ir::Window& window,
                                    FarEnd far_end) {
  HostAccess access{.flow = &flow, .window = &window, .sequence = repeated({}, window.sequence)};
  Pattern& record = access.parcel.in_host = repeated({{flow.element.bytes(), 1}}, window.record);
  Pattern& sequence = access.sequence;
  if (record.size() == 1 && record[0].extent % kWordBytes != 0) {
    HEDDLE_TRY(round_to_words(access, far_end));
  }
  if (splits_words(access)) {
    return Error(flow.location, "DMA moves whole 32-bit words, but the view of '{}' splits them",
                 flow.name)
        .hint("make its offset, its strides and the length of its rows multiples of 4 bytes");
  }
  if (flow.is_sized && !far_end.is_source &&
      (record.size() > 1 || sequence.size() > 1 ||
       (!sequence.empty() && sequence[0].stride < flow.record_bytes))) {
    return Error(flow.location,
                 "the records of '{}' state their length, so they must be dense, "
                 "apart and evenly spaced",
                 flow.name);
  }
  if (far_end.keeps_records && !access.is_packed && repeats_records(window)) {
    sequence.erase(sequence.begin());
  }

  std::optional<RecordWalk> chosen;
  if (far_end.is_slot) {
    chosen = choose_walk(record);
  } else if (walk(TileKind::kShim, record)) {
    chosen = {record, {{count_places(record), 1}}};
  }
  if (!chosen) return cannot_walk(flow, record);
  access.parcel = std::move(*chosen);
  return access;
}

}  // namespace heddle::xdna
