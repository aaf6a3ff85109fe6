#include "render/recorder.h"

#include <algorithm>
#include <cassert>

namespace heddle::doom {
namespace {

constexpr unsigned kFractionBits = 16;
constexpr uint32_t kNoHint = UINT32_MAX;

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
  column_hints_.fill(kNoHint);
  first_address_ = nullptr;
}

void Recorder::finish() {
  std::memset(room_for(kColumnTexels), 0, kColumnTexels);
  view_.bytes.resize(used_bytes_ + kColumnTexels);
}

/// Hashes distances, not addresses, so that every run makes the same copies.
uint32_t Recorder::hash(const uint8_t* address) {
  constexpr uint32_t kGoldenRatio = 0x9e3779b9;
  if (!first_address_) first_address_ = address;
  const uint32_t distance =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(first_address_);
  return distance * kGoldenRatio >> (32 - kHashBits);
}

uint8_t* Recorder::room_for(uint32_t size) {
  constexpr uint32_t kGrowthBytes = 16 << 10;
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

uint32_t Recorder::copy_table(const uint8_t* source, uint32_t size) {
  uint32_t& hint = table_hints_[hash(source)];
  if (hint >= table_origins_.size() || table_origins_[hint].address != source ||
      table_origins_[hint].epoch != epoch_ || view_.tables[hint].size != size) {
    hint = search_or_copy_table(source, size);
  }
  return hint;
}

uint32_t Recorder::copy_column(const uint8_t* source, TexelRange range) {
  uint32_t& hint = column_hints_[hash(source)];
  uint32_t start = used_bytes_;
  TextureColumn* column = hint < view_.columns.size() ? &view_.columns[hint] : nullptr;
  // An equal address is no proof: what lies past a post may be the allocator's own records.
  if (column &&
      std::memcmp(&view_.bytes[column->offset - column->first], source, kColumnTexels) == 0) {
    start = column->offset - column->first;
    range = {std::min<uint32_t>(range.first, column->first),
             std::max<uint32_t>(range.end, column->first + column->size)};
  } else {
    std::memcpy(room_for(kColumnTexels), source, kColumnTexels);
    used_bytes_ += kColumnTexels;
    hint = view_.columns.size();
    column = &view_.columns.emplace_back();
  }
  column->offset = start + range.first;
  column->first = range.first;
  column->size = range.end - range.first;
  return hint;
}

/// Adds a call whose `x` counts samples: twice at low detail.
void Recorder::add(const DrawCall& call) {
  const uint32_t shift = view_.window.detail_shift;
  for (uint32_t half = 0; half <= shift; ++half) {
    DrawCall& added = view_.calls.emplace_back();
    added = call;
    added.x = (call.x << shift) + half;
  }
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
  add({.position = position,
       .step = step,
       .source = copy_column(call.source, texels_read(position, step, count)),
       .light = copy_table(call.light, kColourTableBytes),
       .translation = static_cast<uint16_t>(translation),
       .x = static_cast<uint16_t>(call.x),
       .count = count,
       .y = static_cast<uint8_t>(call.top),
       .kind = kind});
}

[[gnu::flatten]] void Recorder::column(const ColumnCall& call) {
  ColumnCall clipped = call;
  if (clip(clipped)) add_column(DrawKind::kColumn, clipped, 0);
}

// The engine does not wrap a translated column, so it is cut into pieces too short to wrap.
void Recorder::translated_column(const ColumnCall& call, const uint8_t* translation) {
  ColumnCall rest = call;
  if (!clip(rest)) return;
  const uint32_t table = copy_table(translation, kColourTableBytes);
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
  add({.position = fuzz_position_,
       .source = copy_table(fuzz_table_.data(), kColourTableBytes),
       .light = copy_table(call.light, kColourTableBytes),
       .x = static_cast<uint16_t>(call.x),
       .count = count,
       .y = static_cast<uint8_t>(clipped.top),
       .kind = DrawKind::kFuzzColumn});
  fuzz_position_ = (fuzz_position_ + count) % fuzz_period_;
}

[[gnu::flatten]] void Recorder::span(const SpanCall& call) {
  const Window& window = view_.window;
  const int left = std::max(call.left, 0);
  const int right = std::min<int>(call.right, (window.width >> window.detail_shift) - 1);
  if (left > right || static_cast<uint32_t>(call.y) >= window.height) return;
  add({.position = call.position + call.step * (left - call.left),
       .step = call.step,
       .source = copy_table(call.flat, kFlatBytes),
       .light = copy_table(call.light, kColourTableBytes),
       .x = static_cast<uint16_t>(left),
       .count = static_cast<uint16_t>(right - left + 1),
       .y = static_cast<uint8_t>(call.y),
       .kind = DrawKind::kSpan});
}

}  // namespace heddle::doom
