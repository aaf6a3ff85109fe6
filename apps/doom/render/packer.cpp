#include "render/packer.h"

#include <algorithm>
#include <new>
#include <utility>

namespace heddle::doom {
namespace {

/// Commands with equal keys can share a batch.
uint32_t batch_key(DrawKind kind, uint32_t translation) {
  return translation << 8 | static_cast<uint8_t>(kind);
}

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
    if (job.first_call == kFinished) job.width = 0;
    job.has_image =
        job.width != 0 && (round_ > 0 || always_send_image_ || strips_[strip].needs_image);
    job.record = buffers.jobs + shape_.record_of(strip) * kJobRecordBytes;
    job.cursor = job.record + sizeof(JobHeader);
    job.tables = &tables_[shape_.turn_of(strip)];
    job.batch_key = kNone;
    job.batch_count = 0;
    job.texel_bytes = 0;
    job.free_bytes = kJobRecordBytes - sizeof(JobHeader);
    if (job.has_image) job.free_bytes -= job.width * view_->window.height;
  }
  placements_.clear();
  last_placement_.assign(view_->columns.size(), kNone);
}

/// Returns the table's offset in the record, or 0 if there is no room for it.
inline uint32_t Packer::place_table(Tables& tables, uint32_t table) {
  uint16_t& offset = tables.offsets[table];
  if (offset != 0) return offset;
  const Table& copy = view_->tables[table];
  if (tables.used_bytes + copy.size > kTablesRecordBytes) return 0;
  offset = tables.used_bytes;
  std::memcpy(tables.record + offset, &view_->bytes[copy.offset], copy.size);
  tables.used_bytes += copy.size;
  return offset;
}

/// Returns the column's offset among the job's texels, or kNone if there is no room for it.
inline uint32_t Packer::place_column(uint32_t strip, uint32_t column) {
  uint32_t& last = last_placement_[column];
  for (uint32_t known = last; known != kNone; known = placements_[known].previous) {
    if (placements_[known].strip == strip) return placements_[known].offset;
  }
  Job& job = jobs_[strip];
  const uint32_t size = view_->columns[column].size;
  if (size > job.free_bytes) return kNone;
  const uint16_t offset = job.texel_bytes;
  placements_.push_back({column, last, static_cast<uint16_t>(strip), offset});
  last = placements_.size() - 1;
  job.free_bytes -= size;
  job.texel_bytes += size;
  return offset;
}

/// Returns whether there was room.
inline bool Packer::append(Job& job, uint32_t batch_key, const Command& command) {
  if (job.free_bytes < sizeof(Batch) + sizeof(Command)) return false;
  if (job.batch_key != batch_key) {
    job.batch = new (job.cursor) Batch{static_cast<DrawKind>(batch_key), 0, batch_key >> 8};
    job.batch_key = batch_key;
    job.cursor += sizeof(Batch);
    job.free_bytes -= sizeof(Batch);
    ++job.batch_count;
  }
  new (job.cursor) Command(command);
  job.cursor += sizeof(Command);
  job.free_bytes -= sizeof(Command);
  ++job.batch->count;
  ++job.command_count;
  return true;
}

/// Leaves this call, and all later ones of the strip, for the next round.
void Packer::postpone(Job& job, uint32_t call) {
  job.first_call = kFinished;
  job.next_round_call = call;
}

/// Returns whether there was room.
inline bool Packer::pack_column(uint32_t strip, const DrawCall& call) {
  Job& job = jobs_[strip];
  const uint32_t light = place_table(*job.tables, call.light);
  if (light == 0) return false;

  uint32_t translation = 0;
  if (call.kind == DrawKind::kTranslatedColumn) {
    translation = place_table(*job.tables, call.translation);
    if (translation == 0) return false;
  }

  uint32_t source = 0;
  uint32_t position = call.position;
  if (call.reads_column()) {
    source = place_column(strip, call.source);
    if (source == kNone) return false;
    position -= uint32_t{view_->columns[call.source].first} << kTexelShift;
  } else {
    source = place_table(*job.tables, call.source);
    if (source == 0) return false;
  }
  return append(job, batch_key(call.kind, translation),
                {position, call.step, static_cast<uint16_t>(call.y * job.width + call.x - job.left),
                 call.count, static_cast<uint16_t>(source), static_cast<uint16_t>(light)});
}

inline void Packer::pack_span(uint32_t index, const DrawCall& call) {
  const uint32_t shift = view_->window.detail_shift;
  const uint32_t step = call.step;
  const uint32_t y = call.y;
  uint32_t position = call.position;
  uint32_t x = call.x;
  const Tables* placed_in = nullptr;
  uint16_t flat = 0;
  uint16_t light = 0;
  for (uint32_t remaining = call.count; remaining != 0;) {
    Job& job = jobs_[strip_at_[x]];
    const Strip& strip = strips_[strip_at_[x]];
    const uint16_t count = std::min(remaining, ((strip.left + strip.width - 1 - x) >> shift) + 1);
    if (index >= job.first_call) {
      if (job.tables != placed_in) {
        flat = place_table(*job.tables, call.source);
        light = flat == 0 ? 0 : place_table(*job.tables, call.light);
        placed_in = job.tables;
      }
      const uint16_t pixel = y * job.width + x - job.left;
      if (light == 0 ||
          !append(job, batch_key(DrawKind::kSpan, 0), {position, step, pixel, count, flat, light})) {
        postpone(job, index);
      }
    }
    // The coordinates advance as one number, since the engine lets one carry into the other.
    position += step * count;
    x += count << shift;
    remaining -= count;
  }
}

void Packer::close_records() {
  for (const Placement& placement : placements_) {
    const TextureColumn& column = view_->columns[placement.column];
    std::memcpy(jobs_[placement.strip].cursor + placement.offset, &view_->bytes[column.offset],
                column.size);
  }
  for (const Tables& tables : tables_) store_bytes(tables.record, tables.used_bytes);

  unfinished_ = 0;
  for (const Job& job : jobs_) {
    const bool goes_on = job.next_round_call != kFinished;
    unfinished_ += goes_on;
    const uint16_t pixel_count = job.width * view_->window.height;
    const uint16_t texels = job.cursor - job.record;
    const uint16_t image = align_up(texels + job.texel_bytes, sizeof(uint32_t));
    store_bytes(job.record, JobHeader{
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

void Packer::pack_round(const RoundBuffers& buffers) {
  open_records(buffers);
  const uint32_t first_call = std::ranges::min(jobs_, {}, &Job::first_call).first_call;
  for (uint32_t index = first_call; index < view_->calls.size(); ++index) {
    const DrawCall& call = view_->calls[index];
    if (call.kind == DrawKind::kSpan) {
      pack_span(index, call);
      continue;
    }
    const uint32_t strip = strip_at_[call.x];
    if (index >= jobs_[strip].first_call && !pack_column(strip, call)) {
      postpone(jobs_[strip], index);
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
    if (job.width == 0) continue;
    copy_rows(screen + screen_offset(view_->window, strips_[strip]), kScreenWidth,
              buffers.strips + shape_.record_of(strip) * kStripRecordBytes, job.width, job.width,
              view_->window.height);
  }
}

}  // namespace heddle::doom
