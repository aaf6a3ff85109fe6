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

  /// A table that has been looked up in this epoch.
  struct RecentTable {
    const uint8_t* address = nullptr;
    uint32_t epoch = 0;
    uint32_t index = 0;
  };

  /// A texture column of the view, and where its copy starts.
  struct RecentColumn {
    uint32_t index = UINT32_MAX;
    uint32_t start = 0;
  };

  static constexpr unsigned kHashBits = 11;

  bool clip(ColumnCall& call) const;
  void add_column(DrawKind kind, const ColumnCall& call, uint32_t translation);
  void double_calls();
  uint8_t* room_for(uint32_t size);
  uint32_t copy_column(const uint8_t* source, TexelRange range);
  uint32_t copy_colours(const uint8_t* source);
  uint32_t copy_table(RecentTable& recent, const uint8_t* source, uint32_t size);
  uint32_t search_or_copy_table(const uint8_t* source, uint32_t size);

  View view_;
  uint32_t used_bytes_ = 0;
  std::vector<TableOrigin> table_origins_;
  /// These are found by a hash of the address. Where two collide, the later one stays.
  std::array<RecentColumn, 1 << kHashBits> recent_columns_;
  std::array<RecentTable, 64> recent_colours_;
  RecentTable recent_flat_;
  /// Goes up whenever an address may have come to mean something else.
  uint32_t epoch_ = 0;
  /// The pattern, repeated so that no column runs off its end.
  std::array<uint8_t, kColourTableBytes> fuzz_table_{};
  uint32_t fuzz_period_;
  /// Runs on from column to column, and from view to view.
  uint32_t fuzz_position_ = 0;
};

}  // namespace heddle::doom
