#include "render/recorder.h"

#include <algorithm>
#include <cassert>

namespace heddle::doom {
namespace {

constexpr unsigned kFractionBits = 16;

bool are_equal_columns(const uint8_t* a, const uint8_t* b) {
  using Chunk = uint64_t __attribute__((vector_size(16)));
  Chunk difference = {};
#pragma GCC unroll 8
  for (size_t at = 0; at < kColumnTexels; at += sizeof(Chunk)) {
    difference |= load_bytes<Chunk>(a + at) ^ load_bytes<Chunk>(b + at);
  }
  return (difference[0] | difference[1]) == 0;
}

}  // namespace

Recorder::Recorder(std::span<const int> fuzz_offsets) : fuzz_period_(fuzz_offsets.size()) {
  assert(fuzz_period_ + kScreenHeight <= fuzz_table_.size());
  for (size_t i = 0; i < fuzz_table_.size(); ++i) {
    fuzz_table_[i] = fuzz_offsets[i % fuzz_period_] > 0;
  }
}

void Recorder::begin(const Window& window) {
  view_.window = window;
  view_.calls.clear();
  view_.columns.clear();
  view_.tables.clear();
  used_bytes_ = 0;
  table_origins_.clear();
  recent_columns_.fill({});
  ++epoch_;
}

/// Until now `x` has counted samples.
void Recorder::double_calls() {
  std::vector<DrawCall>& calls = view_.calls;
  calls.resize(2 * calls.size());
  for (size_t index = calls.size(); index-- > 0;) {
    calls[index] = calls[index / 2];
    calls[index].x = 2 * calls[index].x + index % 2;
  }
}

void Recorder::finish() {
  if (view_.window.detail_shift != 0) double_calls();
  std::memset(room_for(kColumnTexels), 0, kColumnTexels);
  view_.bytes.resize(used_bytes_ + kColumnTexels);
}

uint8_t* Recorder::room_for(uint32_t size) {
  constexpr uint32_t kGrowthBytes = 4 << 10;
  if (used_bytes_ + size > view_.bytes.size()) [[unlikely]] {
    view_.bytes.resize(used_bytes_ + size + kGrowthBytes);
  }
  return view_.bytes.data() + used_bytes_;
}

[[gnu::noinline]] uint32_t Recorder::search_or_copy_table(const uint8_t* source, uint32_t size) {
  for (uint32_t index = 0; index < table_origins_.size(); ++index) {
    TableOrigin& origin = table_origins_[index];
    const Table& table = view_.tables[index];
    if (origin.address != source || table.size != size) continue;
    if (origin.epoch == epoch_ || std::memcmp(&view_.bytes[table.offset], source, size) == 0) {
      origin.epoch = epoch_;
      return index;
    }
  }
  std::memcpy(room_for(size), source, size);
  view_.tables.push_back({used_bytes_, size});
  table_origins_.push_back({source, epoch_});
  used_bytes_ += size;
  return view_.tables.size() - 1;
}

uint32_t Recorder::copy_table(RecentTable& recent, const uint8_t* source, uint32_t size) {
  if (recent.address != source || recent.epoch != epoch_) [[unlikely]] {
    recent = {source, epoch_, search_or_copy_table(source, size)};
  }
  return recent.index;
}

uint32_t Recorder::copy_colours(const uint8_t* source) {
  const size_t slot = reinterpret_cast<uintptr_t>(source) / kColourTableBytes;
  return copy_table(recent_colours_[slot % recent_colours_.size()], source, kColourTableBytes);
}

uint32_t Recorder::copy_column(const uint8_t* source, TexelRange range) {
  // Only the place within a page is the same in every run, so only that decides what is shared.
  constexpr uint32_t kGoldenRatio = 0x9e3779b9, kPageBytes = 4096;
  const uint32_t place = reinterpret_cast<uintptr_t>(source) % kPageBytes;
  RecentColumn& recent = recent_columns_[place * kGoldenRatio >> (32 - kHashBits)];
  // An equal address would be no proof: what lies past a post may be the allocator's own records.
  if (recent.index != UINT32_MAX && are_equal_columns(&view_.bytes[recent.start], source)) {
    TextureColumn& column = view_.columns[recent.index];
    const uint16_t first = std::min<uint32_t>(range.first, column.first);
    const uint16_t size = std::max<uint32_t>(range.end, column.first + column.size) - first;
    column = {recent.start + first, first, size};
  } else {
    std::memcpy(room_for(kColumnTexels), source, kColumnTexels);
    recent = {static_cast<uint32_t>(view_.columns.size()), used_bytes_};
    view_.columns.emplace_back() = {used_bytes_ + range.first, static_cast<uint16_t>(range.first),
                                    static_cast<uint16_t>(range.end - range.first)};
    used_bytes_ += kColumnTexels;
  }
  return recent.index;
}

/// Returns whether any pixel is left.
bool Recorder::clip(ColumnCall& call) const {
  const Window& window = view_.window;
  if (call.top < 0) {
    call.fraction -= call.step * call.top;
    call.top = 0;
  }
  call.bottom = std::min<int>(call.bottom, window.height - 1);
  return call.top <= call.bottom &&
         static_cast<uint32_t>(call.x) < window.width >> window.detail_shift;
}

void Recorder::add_column(DrawKind kind, const ColumnCall& call, uint32_t translation) {
  const uint32_t position = call.fraction << (kTexelShift - kFractionBits);
  const uint32_t step = call.step << (kTexelShift - kFractionBits);
  const uint16_t count = call.bottom - call.top + 1;
  view_.calls.emplace_back() = {
      .position = position,
      .step = step,
      .source = copy_column(call.source, texels_read(position, step, count)),
      .light = copy_colours(call.light),
      .translation = static_cast<uint16_t>(translation),
      .x = static_cast<uint16_t>(call.x),
      .count = count,
      .y = static_cast<uint8_t>(call.top),
      .kind = kind};
}

[[gnu::flatten]] void Recorder::column(const ColumnCall& call) {
  ColumnCall clipped = call;
  if (clip(clipped)) add_column(DrawKind::kColumn, clipped, 0);
}

// The engine does not wrap a translated column, so it is cut into pieces too short to wrap.
void Recorder::translated_column(const ColumnCall& call, const uint8_t* translation) {
  ColumnCall rest = call;
  if (!clip(rest)) return;
  const uint32_t table = copy_colours(translation);
  while (rest.top <= rest.bottom) {
    ColumnCall piece = rest;
    piece.source += static_cast<int32_t>(rest.fraction) >> kFractionBits;
    piece.fraction &= low_mask(kFractionBits);
    const uint32_t room = (kColumnTexels << kFractionBits) - 1 - piece.fraction;
    if (piece.step != 0) piece.bottom = std::min<int>(rest.bottom, rest.top + room / piece.step);
    add_column(DrawKind::kTranslatedColumn, piece, table);
    rest.fraction += rest.step * (piece.bottom - piece.top + 1);
    rest.top = piece.bottom + 1;
  }
}

void Recorder::fuzz_column(const ColumnCall& call) {
  // The first and last rows lack a neighbour, and are left alone.
  ColumnCall clipped = call;
  clipped.top = std::max(call.top, 1);
  clipped.bottom = std::min<int>(call.bottom, view_.window.height - 2);
  if (!clip(clipped)) return;
  const uint16_t count = clipped.bottom - clipped.top + 1;
  view_.calls.emplace_back() = {.position = fuzz_position_,
                                .source = copy_colours(fuzz_table_.data()),
                                .light = copy_colours(call.light),
                                .x = static_cast<uint16_t>(call.x),
                                .count = count,
                                .y = static_cast<uint8_t>(clipped.top),
                                .kind = DrawKind::kFuzzColumn};
  fuzz_position_ = (fuzz_position_ + count) % fuzz_period_;
}

[[gnu::flatten]] void Recorder::span(const SpanCall& call) {
  const Window& window = view_.window;
  const int left = std::max(call.left, 0);
  const int right = std::min<int>(call.right, (window.width >> window.detail_shift) - 1);
  if (left > right || static_cast<uint32_t>(call.y) >= window.height) return;
  view_.calls.emplace_back() = {.position = call.position + call.step * (left - call.left),
                                .step = call.step,
                                .source = copy_table(recent_flat_, call.flat, kFlatBytes),
                                .light = copy_colours(call.light),
                                .x = static_cast<uint16_t>(left),
                                .count = static_cast<uint16_t>(right - left + 1),
                                .y = static_cast<uint8_t>(call.y),
                                .kind = DrawKind::kSpan};
}

}  // namespace heddle::doom
