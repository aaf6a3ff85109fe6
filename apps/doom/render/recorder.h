// Turns the engine's column and span calls into a View.
//
// The engine may purge a texture before the view is finished, so the bytes are copied when the call
// is made. A column often reads past the end of its post, so all 128 bytes that it could reach are
// copied, and must be readable. Calls that read the same bytes share one copy.
#pragma once

#include "render/view.h"

namespace heddle::doom {

/// The arguments of a column call. `x` counts samples, and the fractions have 16 bits.
struct ColumnCall {
  int x;
  int top;
  int bottom;
  uint32_t fraction;
  uint32_t step;
  const uint8_t* source;
  const uint8_t* light;
};

/// The arguments of a span call, with both coordinates packed into one position.
struct SpanCall {
  int y;
  int left;
  int right;
  uint32_t position;
  uint32_t step;
  const uint8_t* flat;
  const uint8_t* light;
};

class Recorder {
 public:
  /// `fuzz_offsets` is the engine's pattern: positive where a pixel takes the one below it.
  explicit Recorder(std::span<const int> fuzz_offsets);

  void begin(const Window& window);
  void column(const ColumnCall& call);
  void translated_column(const ColumnCall& call, const uint8_t* translation);
  /// Uses only the call's place and light.
  void fuzz_column(const ColumnCall& call);
  void span(const SpanCall& call);
  /// Says that an address may now hold another flat or table than before.
  void memory_was_reused() { ++epoch_; }
  void finish();

  /// Whole from `finish` until the next `begin`.
  const View& view() const { return view_; }

 private:
  /// Where a table of the view came from, and when its copy was last known to be right.
  struct TableOrigin {
    const uint8_t* address;
    uint32_t epoch;
  };

  static constexpr unsigned kHashBits = 10;

  bool clip(ColumnCall& call) const;
  void add_column(DrawKind kind, const ColumnCall& call, uint32_t translation);
  void add(const DrawCall& call);
  uint32_t hash(const uint8_t* address);
  uint8_t* room_for(uint32_t size);
  uint32_t copy_column(const uint8_t* source, TexelRange range);
  uint32_t copy_table(const uint8_t* source, uint32_t size);
  uint32_t search_or_copy_table(const uint8_t* source, uint32_t size);

  View view_;
  uint32_t used_bytes_ = 0;
  std::vector<TableOrigin> table_origins_;
  /// By a hash of an address, the column or table last copied from there. Only a guess.
  std::array<uint32_t, 1 << kHashBits> column_hints_{};
  std::array<uint32_t, 1 << kHashBits> table_hints_{};
  const uint8_t* first_address_ = nullptr;
  uint32_t epoch_ = 0;
  /// The pattern, repeated so that no column runs off its end.
  std::array<uint8_t, kColourTableBytes> fuzz_table_{};
  uint32_t fuzz_period_;
  /// Runs on from column to column, and from view to view.
  uint32_t fuzz_position_ = 0;
};

}  // namespace heddle::doom
