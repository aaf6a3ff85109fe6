#include "render/recorder.h"

#include <algorithm>
#include <cassert>

namespace heddle::doom {
namespace {

constexpr unsigned kFractionBits = 16;

}  // namespace

Recorder::AddressMap::AddressMap(unsigned log2_slots)
    : shift_(64 - log2_slots), slots_(size_t{1} << log2_slots), entries_(1) {}

void Recorder::AddressMap::clear() {
  std::fill(slots_.begin(), slots_.end(), 0);
  entries_.resize(1);
}

inline Recorder::AddressMap::Entry& Recorder::AddressMap::find(const uint8_t* address) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  size_t slot = reinterpret_cast<uintptr_t>(address) * kGoldenRatio >> shift_;
  for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
    if (entries_[slots_[slot]].address == address) return entries_[slots_[slot]];
  }
  // A map that is half full remembers no more, which only costs a second copy of some bytes.
  if (entries_.size() > slots_.size() / 2) return entries_[0] = {};
  slots_[slot] = entries_.size();
  return entries_.emplace_back();
}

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
  view_.bytes.clear();
  columns_.clear();
  tables_.clear();
}

inline uint32_t Recorder::copy_bytes(const uint8_t* source, uint32_t size) {
  const uint32_t offset = view_.bytes.size();
  view_.bytes.insert(view_.bytes.end(), source, source + size);
  return offset;
}

inline uint32_t Recorder::copy_table(const uint8_t* source, uint32_t size) {
  AddressMap::Entry& entry = tables_.find(source);
  if (entry.address && view_.tables[entry.index].size == size) {
    const uint8_t* copy = &view_.bytes[view_.tables[entry.index].offset];
    if (entry.epoch == epoch_ || std::memcmp(copy, source, size) == 0) {
      entry.epoch = epoch_;
      return entry.index;
    }
  }
  entry = {source, static_cast<uint32_t>(view_.tables.size()), epoch_};
  view_.tables.push_back({copy_bytes(source, size), size});
  return entry.index;
}

inline uint32_t Recorder::copy_column(const uint8_t* source, TexelRange range) {
  AddressMap::Entry& entry = columns_.find(source);
  // What lies past a post may be the allocator's own records, which change at any time.
  const auto is_unchanged = [&](const TextureColumn& copy) {
    return std::memcmp(&view_.bytes[copy.offset], source + copy.first, copy.size) == 0;
  };
  if (entry.address && is_unchanged(view_.columns[entry.index])) {
    const TextureColumn& copy = view_.columns[entry.index];
    const uint32_t copy_end = copy.first + copy.size;
    if (range.first >= copy.first && range.end <= copy_end) return entry.index;
    range = {std::min<uint32_t>(range.first, copy.first), std::max(range.end, copy_end)};
  } else {
    entry = {source, static_cast<uint32_t>(view_.columns.size())};
    view_.columns.emplace_back();
  }
  const uint16_t size = range.end - range.first;
  view_.columns[entry.index] = {copy_bytes(source + range.first, size),
                                static_cast<uint16_t>(range.first), size};
  return entry.index;
}

/// Adds a call whose `x` counts samples: twice at low detail.
inline void Recorder::add(DrawCall call) {
  call.x <<= view_.window.detail_shift;
  view_.calls.push_back(call);
  if (view_.window.detail_shift == 0) return;
  ++call.x;
  view_.calls.push_back(call);
}

/// Returns whether any pixel is left.
inline bool Recorder::clip(ColumnCall& call) const {
  const Window& window = view_.window;
  if (call.top < 0) {
    call.fraction -= call.step * call.top;
    call.top = 0;
  }
  call.bottom = std::min<int>(call.bottom, window.height - 1);
  return call.top <= call.bottom &&
         static_cast<uint32_t>(call.x) < window.width >> window.detail_shift;
}

inline void Recorder::add_column(DrawKind kind, const ColumnCall& call, uint32_t translation) {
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

void Recorder::column(const ColumnCall& call) {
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

void Recorder::span(const SpanCall& call) {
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
