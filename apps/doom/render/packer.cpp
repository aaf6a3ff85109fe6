#include "render/packer.h"

#include <algorithm>
#include <new>
#include <utility>

namespace heddle::doom {
namespace {

/// What a job keeps free while it still takes calls: the most that one call adds, and room for the
/// last column's copy to run on.
constexpr uint32_t kReserveBytes = sizeof(Batch) + sizeof(Command) + 2 * kColumnTexels;

/// Commands with equal keys can share a batch.
constexpr uint32_t batch_key(DrawKind kind, uint32_t translation) {
  return translation << 8 | static_cast<uint8_t>(kind);
}

constexpr uint32_t kSpanKey = batch_key(DrawKind::kSpan, 0);

JobHeader header_of(const RoundShape& shape, const RoundBuffers& buffers, uint32_t strip) {
  return load_bytes<JobHeader>(buffers.jobs + shape.record_of(strip) * kJobRecordBytes);
}

size_t screen_offset(const Window& window, const Strip& strip) {
  return window.top * kScreenWidth + window.left + strip.left;
}

void copy_rows(uint8_t* to, size_t to_pitch, const uint8_t* from, size_t from_pitch, size_t width,
               size_t height) {
  for (size_t y = 0; y < height; ++y) std::memcpy(to + y * to_pitch, from + y * from_pitch, width);
}

}  // namespace

Packer::Packer(RoundShape shape, bool always_send_image)
    : shape_(shape),
      always_send_image_(always_send_image),
      tables_(shape.turns),
      jobs_(shape.strips()) {}

void Packer::begin(const View& view) {
  view_ = &view;
  round_ = 0;
  strips_ = cut_into_strips(view, shape_.strips());
  unfinished_ = strips_.size();
  std::fill(jobs_.begin(), jobs_.end(), Job{});
  for (uint32_t index = 0; index < strips_.size(); ++index) {
    const Strip& strip = strips_[index];
    std::fill_n(&strip_at_[strip.left], strip.width, index);
    jobs_[index] = {.left = strip.left, .width = strip.width, .next_round_call = 0};
  }
}

void Packer::open_records(const RoundBuffers& buffers) {
  for (uint32_t turn = 0; turn < shape_.turns; ++turn) {
    Tables& tables = tables_[turn];
    tables.record = buffers.tables + size_t{turn} * kTablesRecordBytes;
    tables.used_bytes = sizeof(uint32_t);
    tables.offsets.assign(view_->tables.size(), 0);
  }
  for (uint32_t strip = 0; strip < jobs_.size(); ++strip) {
    Job& job = jobs_[strip];
    job.first_call = std::exchange(job.next_round_call, kFinished);
    job.is_idle = job.first_call == kFinished;
    job.has_image =
        !job.is_idle && (round_ > 0 || always_send_image_ || strips_[strip].needs_image);
    job.record = buffers.jobs + shape_.record_of(strip) * kJobRecordBytes;
    job.cursor = job.record + sizeof(JobHeader);
    job.tables = &tables_[shape_.turn_of(strip)];
    job.batch_key = kNone;
    job.batch_count = 0;
    job.texel_bytes = 0;
    job.batch = nullptr;
    job.limit = job.record + kJobRecordBytes - kReserveBytes;
    if (job.has_image) job.limit -= job.width * view_->window.height;
  }
  placements_.resize(std::max(placements_.size(), view_->calls.size()));
  placement_count_ = 0;
  last_placement_.assign(view_->columns.size(), {.strip = UINT16_MAX});
}

void Packer::Job::close_batch() {
  if (!batch) return;
  batch->count = reinterpret_cast<Command*>(cursor) - reinterpret_cast<Command*>(batch + 1);
  command_count += batch->count;
  ++batch_count;
}

void Packer::Job::enter_batch(uint32_t key) {
  if (batch_key == key) return;
  close_batch();
  batch = new (cursor) Batch{static_cast<DrawKind>(key), 0, key >> 8};
  batch_key = key;
  cursor += sizeof(Batch);
}

void Packer::Job::append(const Command& command) {
  new (cursor) Command(command);
  cursor += sizeof(Command);
}

/// Leaves this call, and all later ones of the strip, for the next round.
void Packer::Job::postpone(uint32_t call) {
  batch_key = kNone;
  first_call = kFinished;
  next_round_call = call;
}

[[gnu::noinline]] uint32_t Packer::copy_table(Tables& tables, uint32_t table) {
  const Table& source = view_->tables[table];
  if (tables.used_bytes + source.size > kTablesRecordBytes) return 0;
  std::memcpy(tables.record + tables.used_bytes, &view_->bytes[source.offset], source.size);
  return tables.offsets[table] = std::exchange(tables.used_bytes, tables.used_bytes + source.size);
}

/// Returns the table's offset in the record, or 0 if there is no room for it.
uint32_t Packer::place_table(Tables& tables, uint32_t table) {
  const uint32_t offset = tables.offsets[table];
  return offset != 0 ? offset : copy_table(tables, table);
}

/// Returns the column's offset among the job's texels. Whether it is there already is hard to
/// predict, so this has no branch.
uint32_t Packer::place_column(uint32_t strip, uint32_t column) {
  Job& job = jobs_[strip];
  Placement& last = last_placement_[column];
  const bool is_new = last.strip != strip;
  const uint32_t size = view_->columns[column].size * is_new;
  const uint16_t offset = last.offset + (job.texel_bytes - last.offset) * is_new;
  last = {column, static_cast<uint16_t>(strip), offset};
  placements_[placement_count_] = {column, static_cast<uint16_t>(strip), offset};
  placement_count_ += is_new;
  job.texel_bytes += size;
  job.limit -= size;
  return offset;
}

/// Returns whether there was room.
bool Packer::pack_column(uint32_t strip, const DrawCall& call) {
  Job& job = jobs_[strip];
  if (!job.has_room()) return false;
  const uint16_t light = place_table(*job.tables, call.light);
  if (light == 0) return false;

  uint32_t translation = 0;
  if (call.kind == DrawKind::kTranslatedColumn) {
    translation = place_table(*job.tables, call.translation);
    if (translation == 0) return false;
  }

  uint16_t source = 0;
  uint32_t position = call.position;
  if (call.reads_column()) {
    source = place_column(strip, call.source);
    position -= uint32_t{view_->columns[call.source].first} << kTexelShift;
  } else {
    source = place_table(*job.tables, call.source);
    if (source == 0) return false;
  }
  const uint16_t pixel = call.y * job.width + call.x - job.left;
  job.enter_batch(batch_key(call.kind, translation));
  job.append({position, call.step, pixel, call.count, source, light});
  return true;
}

/// Readies a job for a piece of a span, and sets the command's tables. Returns whether to go ahead.
bool Packer::admit_span(Job& job, uint32_t index, const DrawCall& call, Command& command) {
  if (index < job.first_call) return false;
  if (job.has_room() && (command.source = place_table(*job.tables, call.source)) != 0 &&
      (command.light = place_table(*job.tables, call.light)) != 0) {
    job.enter_batch(kSpanKey);
    return true;
  }
  job.postpone(index);
  return false;
}

/// Most of a view's commands are made here, several for each call.
template <uint32_t kDetailShift>
[[gnu::noinline, gnu::flatten]] void Packer::pack_span(uint32_t index, const DrawCall& call) {
  const uint32_t left = call.x;
  const uint32_t y = call.y;
  const uint32_t samples = call.count;
  const uint32_t position = call.position;
  Command command = {.step = call.step};
  const Tables* placed_in = nullptr;
  Job* job = &jobs_[strip_at_[left]];
  for (uint32_t begin = 0, end = 0; begin != samples; begin = end, ++job) {
    // The samples `begin` to `end - 1` fall in this strip.
    end = std::min(samples, (job->left + job->width - left + kDetailShift) >> kDetailShift);
    if (kDetailShift != 0 && begin == end) continue;
    if (job->tables != placed_in || job->batch_key != kSpanKey || !job->has_room()) {
      placed_in = admit_span(*job, index, call, command) ? job->tables : nullptr;
      if (!placed_in) continue;
    }
    // The coordinates advance as one number, since the engine lets one carry into the other.
    command.position = position + command.step * begin;
    command.pixel = y * job->width + left + (begin << kDetailShift) - job->left;
    command.count = end - begin;
    job->append(command);
  }
}

void Packer::close_records() {
  // Each copy runs on into the place of the next, or into the reserve.
  for (const Placement& placement : std::span(placements_).first(placement_count_)) {
    std::memcpy(jobs_[placement.strip].cursor + placement.offset,
                &view_->bytes[view_->columns[placement.column].offset], kColumnTexels);
  }
  for (const Tables& tables : tables_) store_bytes(tables.record, tables.used_bytes);

  unfinished_ = 0;
  for (Job& job : jobs_) {
    job.close_batch();
    const bool goes_on = job.next_round_call != kFinished;
    unfinished_ += goes_on;
    const uint16_t pixel_count = job.is_idle ? 0 : job.width * view_->window.height;
    const uint16_t texels = job.cursor - job.record;
    const uint16_t image = align_up(texels + job.texel_bytes, sizeof(uint32_t));
    store_bytes(job.record,
                JobHeader{
                    .used_bytes = image + (job.has_image ? pixel_count : 0u),
                    .width = static_cast<uint16_t>(job.width),
                    .pixel_count = pixel_count,
                    .batch_count = static_cast<uint16_t>(job.batch_count),
                    .texels = texels,
                    .image = image,
                    .span_stride = static_cast<uint8_t>(1 << view_->window.detail_shift),
                    .start = job.has_image ? Start::kImage
                             : goes_on     ? Start::kBlank
                                           : Start::kNothing,
                });
  }
}

[[gnu::flatten]] void Packer::pack_round(const RoundBuffers& buffers) {
  open_records(buffers);
  const uint32_t first_call = std::ranges::min(jobs_, {}, &Job::first_call).first_call;
  const std::span<const DrawCall> calls = view_->calls;
  const bool low_detail = view_->window.detail_shift != 0;
  for (uint32_t index = first_call; index < calls.size(); ++index) {
    const DrawCall& call = calls[index];
    if (call.kind != DrawKind::kSpan) {
      const uint32_t strip = strip_at_[call.x];
      Job& job = jobs_[strip];
      if (index >= job.first_call && !pack_column(strip, call)) job.postpone(index);
    } else if (low_detail) {
      pack_span<1>(index, call);
    } else {
      pack_span<0>(index, call);
    }
  }
  close_records();
  ++round_;
}

void Packer::send_images(const RoundBuffers& buffers, const uint8_t* screen) const {
  for (uint32_t strip = 0; strip < strips_.size(); ++strip) {
    const JobHeader job = header_of(shape_, buffers, strip);
    if (job.start != Start::kImage) continue;
    copy_rows(buffers.jobs + shape_.record_of(strip) * kJobRecordBytes + job.image, job.width,
              screen + screen_offset(view_->window, strips_[strip]), kScreenWidth, job.width,
              view_->window.height);
  }
}

void Packer::receive_strips(const RoundBuffers& buffers, uint8_t* screen) const {
  for (uint32_t strip = 0; strip < strips_.size(); ++strip) {
    const JobHeader job = header_of(shape_, buffers, strip);
    if (job.pixel_count == 0) continue;
    copy_rows(screen + screen_offset(view_->window, strips_[strip]), kScreenWidth,
              buffers.strips + shape_.record_of(strip) * kStripRecordBytes, job.width, job.width,
              view_->window.height);
  }
}

}  // namespace heddle::doom
