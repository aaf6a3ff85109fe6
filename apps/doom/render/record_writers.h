// Fill the two kinds of input record. They run for every command of every view, so they are inline.
#pragma once

#include <algorithm>
#include <new>
#include <utility>

#include "render/view.h"

namespace heddle::doom {

/// The place of something for which a record has no room.
constexpr uint16_t kNoRoom = UINT16_MAX;

class TablesWriter {
 public:
  void open(uint8_t* record, const View& view) {
    record_ = record;
    view_ = &view;
    used_bytes_ = sizeof(uint32_t);
    offsets_.assign(view.tables.size(), kNoRoom);
    // Flats leave room for the colour tables, since only a flat can go in a job instead.
    const uint64_t colour_bytes =
        std::ranges::count(view.tables, kColourTableBytes, &Table::size) * kColourTableBytes;
    const uint64_t room = kTablesRecordBytes - used_bytes_;
    flats_left_ = (room - std::min(colour_bytes, room / 2)) / kFlatBytes;
  }

  /// Returns the offset of one of the view's tables, which is copied at its first use.
  uint16_t place(uint32_t table) {
    return offsets_[table] != kNoRoom ? offsets_[table] : copy(table);
  }

  void close() { store_bytes(record_, used_bytes_); }

 private:
  [[gnu::noinline]] uint16_t copy(uint32_t table) {
    const Table& source = view_->tables[table];
    const bool is_flat = source.size == kFlatBytes;
    if (used_bytes_ + source.size > kTablesRecordBytes || (is_flat && flats_left_ == 0)) {
      return kNoRoom;
    }
    flats_left_ -= is_flat;
    std::memcpy(record_ + used_bytes_, &view_->bytes[source.offset], source.size);
    return offsets_[table] = std::exchange(used_bytes_, used_bytes_ + source.size);
  }

  uint8_t* record_ = nullptr;
  const View* view_ = nullptr;
  uint32_t used_bytes_ = 0;
  uint32_t flats_left_ = 0;
  std::vector<uint16_t> offsets_;
};

/// Commands go straight into the record. The texels follow them, so they wait for `close`.
class JobWriter {
 public:
  /// A batch with this key is never open.
  static constexpr uint32_t kNoBatch = UINT32_MAX;

  /// Commands with equal keys share a batch.
  static constexpr uint32_t batch_key(DrawKind kind, SourceRecord sources, uint16_t translation) {
    return translation << 16 | static_cast<uint8_t>(sources) << 8 | static_cast<uint8_t>(kind);
  }

  void open(uint8_t* record, const View& view, uint32_t image_bytes) {
    record_ = record;
    cursor_ = record + sizeof(JobHeader);
    image_bytes_ = align_up(image_bytes, kBlockPixels);
    limit_ = record + kJobRecordBytes - kReserveBytes - image_bytes_;
    batch_key_ = kNoBatch;
    batch_count_ = texel_bytes_ = copy_count_ = command_count_ = 0;
    flats_.clear();
    copy_of_column_.resize(std::max(copy_of_column_.size(), view.columns.size()));
  }

  /// Whether there is room for another command and its texture column.
  bool has_room() const { return cursor_ < limit_; }
  bool is_in_batch(uint32_t key) const { return batch_key_ == key; }

  void enter_batch(uint32_t key) {
    if (batch_key_ == key) return;
    leave_batch();
    batch_ = new (cursor_) Batch{.kind = static_cast<DrawKind>(key),
                                 .sources = static_cast<SourceRecord>(key >> 8),
                                 .translation = static_cast<uint16_t>(key >> 16)};
    batch_key_ = key;
    cursor_ += sizeof(Batch);
    ++batch_count_;
  }

  void leave_batch() {
    if (std::exchange(batch_key_, kNoBatch) == kNoBatch) return;
    batch_->count = (cursor_ - reinterpret_cast<uint8_t*>(batch_ + 1)) / sizeof(Command);
    command_count_ += batch_->count;
  }

  void append(const Command& command) {
    // Spans write to many records by turns, more than the processor's own prefetcher follows.
    __builtin_prefetch(cursor_ + kPrefetchBytes, 1);
    new (cursor_) Command(command);
    cursor_ += sizeof(Command);
  }

  /// Returns the offset among the texels of the view's column `index`, which is sent only once.
  /// Whether it is there already is hard to predict, so this has no branch.
  uint16_t place_column(uint32_t index, const TextureColumn& column) {
    uint16_t& copy = copy_of_column_[index];
    const Copy& known = copies_[copy];
    const bool is_new =
        (copy >= copy_count_) | (known.from != column.offset) | (known.size != column.size);
    copy += (copy_count_ - copy) * is_new;
    add_texels(column.offset, column.size * is_new);
    return copies_[copy].to;
  }

  /// Returns the offset among the texels of a flat that the tables had no room for.
  uint16_t place_flat(const Table& flat) {
    const auto known = std::ranges::find(flats_, flat.offset, &Copy::from);
    if (known != flats_.end()) return known->to;
    if (limit_ - cursor_ <= ptrdiff_t{kFlatBytes}) return kNoRoom;
    flats_.push_back({flat.offset, texel_bytes_});
    for (uint32_t at = 0; at < kFlatBytes; at += kColumnTexels) {
      add_texels(flat.offset + at, kColumnTexels);
    }
    return flats_.back().to;
  }

  /// Adds the texels, and the header with the record's layout filled in. The image is left to come.
  /// Returns the number of commands.
  uint32_t close(const View& view, JobHeader header) {
    leave_batch();
    // Each copy runs on into the place of the next, or into the reserve.
    uint8_t* const texels = cursor_;
    const uint8_t* const bytes = view.bytes.data();
    for (const Copy& copy : std::span(copies_).first(copy_count_)) {
      std::memcpy(texels + copy.to, bytes + copy.from, kColumnTexels);
    }
    header.batch_count = batch_count_;
    header.texels = texels - record_;
    header.image =
        align_up(header.texels + texel_bytes_, image_bytes_ != 0 ? kBlockPixels : sizeof(uint32_t));
    header.used_bytes = std::max(header.image + image_bytes_, header.texels + kReadAheadBytes);
    store_bytes(record_, header);
    return command_count_;
  }

 private:
  /// The most that one command adds, and room for the last copy to run on.
  static constexpr uint32_t kReserveBytes = sizeof(Batch) + sizeof(Command) + 2 * kColumnTexels;

  static constexpr uint32_t kReadAheadBytes = (kSpansAtOnce - 1) * sizeof(Command);
  static_assert(kReadAheadBytes <= kColumnTexels && kBlockPixels <= kColumnTexels,
                "the reserve holds these too");

  static constexpr uint32_t kPrefetchBytes = 192;

  struct Copy {
    uint32_t from;
    uint16_t to;
    uint16_t size;
  };

  /// Adds up to kColumnTexels bytes from `from` in View::bytes. A size of 0 adds nothing.
  void add_texels(uint32_t from, uint16_t size) {
    copies_[copy_count_] = {from, texel_bytes_, size};
    copy_count_ += size != 0;
    texel_bytes_ += size;
    limit_ -= size;
  }

  /// The end of the commands, and how far they may go with the texels and the image after them.
  uint8_t* cursor_ = nullptr;
  uint8_t* limit_ = nullptr;
  uint32_t batch_key_ = kNoBatch;
  uint16_t texel_bytes_ = 0;
  uint32_t copy_count_ = 0;
  /// Each copy takes at least a command's worth of the record.
  std::vector<Copy> copies_ = std::vector<Copy>(kJobRecordBytes / sizeof(Command));
  /// Indexes into copies_. It is never cleared: an entry counts only if its copy confirms it.
  std::vector<uint16_t> copy_of_column_;
  std::vector<Copy> flats_;
  uint8_t* record_ = nullptr;
  Batch* batch_ = nullptr;
  uint32_t batch_count_ = 0;
  uint32_t command_count_ = 0;
  uint32_t image_bytes_ = 0;
};

}  // namespace heddle::doom
