#include "render/packer.h"

#include <algorithm>
#include <utility>

namespace heddle::doom {
namespace {

constexpr uint32_t kSharedFlatBatch =
    JobWriter::batch_key(DrawKind::kSpan, SourceRecord::kTables, 0);

uint8_t* job_record(const RoundShape& shape, const RoundBuffers& buffers, uint32_t strip) {
  return buffers.jobs + shape.record_of(strip) * kJobRecordBytes;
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
  for (uint32_t index = 0; index < jobs_.size(); ++index) {
    const Strip strip = index < strips_.size() ? strips_[index] : Strip{};
    std::fill_n(&strip_at_[strip.left], strip.width, index);
    Job& job = jobs_[index];
    job.left = strip.left;
    job.width = strip.width;
    job.next_round_call = strip.width != 0 ? 0 : kFinished;
    job.command_count = 0;
  }
}

void Packer::open_records(const RoundBuffers& buffers) {
  for (uint32_t turn = 0; turn < shape_.turns; ++turn) {
    tables_[turn].open(buffers.tables + size_t{turn} * kTablesRecordBytes, *view_);
  }
  for (uint32_t strip = 0; strip < jobs_.size(); ++strip) {
    Job& job = jobs_[strip];
    job.tables = &tables_[shape_.turn_of(strip)];
    job.first_call = std::exchange(job.next_round_call, kFinished);
    job.is_idle = job.first_call == kFinished;
    job.has_image =
        !job.is_idle && (round_ > 0 || always_send_image_ || strips_[strip].needs_image);
    job.writer.open(job_record(shape_, buffers, strip), *view_,
                    job.has_image ? job.width * view_->window.height : 0);
  }
}

void Packer::close_records() {
  for (TablesWriter& tables : tables_) tables.close();
  const Window& window = view_->window;
  unfinished_ = 0;
  for (Job& job : jobs_) {
    const bool goes_on = job.next_round_call != kFinished;
    unfinished_ += goes_on;
    const Start without_image = goes_on ? Start::kBlank : Start::kNothing;
    const JobHeader header = {
        .width = static_cast<uint16_t>(job.width),
        .pixel_count = static_cast<uint16_t>(job.is_idle ? 0 : job.width * window.height),
        .span_stride = static_cast<uint8_t>(1 << window.detail_shift),
        .start = job.has_image ? Start::kImage : without_image};
    job.command_count += job.writer.close(*view_, header);
  }
}

/// Leaves this call, and all later ones of the strip, for the next round.
void Packer::Job::postpone(uint32_t call) {
  writer.leave_batch();
  first_call = kFinished;
  next_round_call = call;
}

/// Returns whether there was room.
bool Packer::pack_column(Job& job, const DrawCall& call) {
  if (!job.writer.has_room()) return false;
  const uint16_t light = job.tables->place(call.light);
  const uint16_t translation =
      call.kind == DrawKind::kTranslatedColumn ? job.tables->place(call.translation) : 0;
  if (light == kNoRoom || translation == kNoRoom) return false;

  const uint16_t pixel = call.y * job.width + call.x - job.left;
  Command command = {call.position, call.step, pixel, call.count, 0, light};
  SourceRecord sources = SourceRecord::kJob;
  if (call.reads_column()) {
    const TextureColumn& column = view_->columns[call.source];
    command.source = job.writer.place_column(call.source, column);
    command.position -= uint32_t{column.first} << kTexelShift;
  } else {
    sources = SourceRecord::kTables;
    command.source = job.tables->place(call.source);
    if (command.source == kNoRoom) return false;
  }
  job.writer.enter_batch(JobWriter::batch_key(call.kind, sources, translation));
  job.writer.append(command);
  return true;
}

/// Readies a job for a piece of a span, and sets the command's offsets. Returns whether there was
/// room.
bool Packer::admit_span(Job& job, const DrawCall& call, Command& command) {
  if (!job.writer.has_room()) return false;
  command.light = job.tables->place(call.light);
  if (command.light == kNoRoom) return false;
  SourceRecord sources = SourceRecord::kTables;
  command.source = job.tables->place(call.source);
  if (command.source == kNoRoom) [[unlikely]] {
    sources = SourceRecord::kJob;
    command.source = job.writer.place_flat(view_->tables[call.source]);
    if (command.source == kNoRoom) return false;
  }
  job.writer.enter_batch(JobWriter::batch_key(DrawKind::kSpan, sources, 0));
  return true;
}

/// Most of a view's commands are made here, several for each call.
template <uint32_t kDetailShift>
[[gnu::noinline, gnu::flatten]] void Packer::pack_span(uint32_t index, const DrawCall& call) {
  const uint32_t last_x = call.x + ((call.count - 1) << kDetailShift);
  Job* const last_job = &jobs_[strip_at_[last_x]];
  Command command = {.position = call.position, .step = call.step};
  const TablesWriter* shared_by = nullptr;  // Where the command's offsets hold.
  const uint32_t y = call.y;
  uint32_t x = call.x;
  for (Job* job = &jobs_[strip_at_[x]]; job <= last_job; ++job) {
    const uint32_t end = std::min(last_x + 1, job->left + job->width);
    command.count = (end - x + kDetailShift) >> kDetailShift;
    command.pixel = y * job->width + x - job->left;
    if (kDetailShift != 0 && command.count == 0) continue;
    JobWriter& writer = job->writer;
    if (job->tables == shared_by && writer.is_in_batch(kSharedFlatBatch) && writer.has_room())
        [[likely]] {
      writer.append(command);
    } else if (index >= job->first_call) {
      if (admit_span(*job, call, command)) {
        writer.append(command);
      } else {
        job->postpone(index);
      }
      shared_by = writer.is_in_batch(kSharedFlatBatch) ? job->tables : nullptr;
    }
    // The coordinates advance as one number, since the engine lets one carry into the other.
    command.position += command.step * command.count;
    x += command.count << kDetailShift;
  }
}

[[gnu::flatten]] void Packer::pack_round(const RoundBuffers& buffers) {
  open_records(buffers);
  const uint32_t first_call = std::ranges::min_element(jobs_, {}, &Job::first_call)->first_call;
  const std::span<const DrawCall> calls = view_->calls;
  const bool low_detail = view_->window.detail_shift != 0;
  for (uint32_t index = first_call; index < calls.size(); ++index) {
    const DrawCall& call = calls[index];
    if (call.kind != DrawKind::kSpan) {
      Job& job = jobs_[strip_at_[call.x]];
      if (index >= job.first_call && !pack_column(job, call)) job.postpone(index);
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
    const auto job = load_bytes<JobHeader>(job_record(shape_, buffers, strip));
    if (job.start != Start::kImage) continue;
    copy_rows(job_record(shape_, buffers, strip) + job.image, job.width,
              screen + screen_offset(view_->window, strips_[strip]), kScreenWidth, job.width,
              view_->window.height);
  }
}

void Packer::receive_strips(const RoundBuffers& buffers, uint8_t* screen) const {
  for (uint32_t strip = 0; strip < strips_.size(); ++strip) {
    const auto job = load_bytes<JobHeader>(job_record(shape_, buffers, strip));
    if (job.pixel_count == 0) continue;
    copy_rows(screen + screen_offset(view_->window, strips_[strip]), kScreenWidth,
              buffers.strips + shape_.record_of(strip) * kStripRecordBytes, job.width, job.width,
              view_->window.height);
  }
}

}  // namespace heddle::doom
