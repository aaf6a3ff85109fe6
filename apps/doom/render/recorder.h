// Turns the engine's column and span calls into a View.
//
// The engine may purge a texture before the view is finished, so the bytes are copied when the call
// is made. A column often reads past the end of its post: those are the bytes to copy too. Calls
// that read the same bytes share one copy.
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

  /// Valid until the next `begin`.
  const View& view() const { return view_; }

 private:
  /// Finds, by the address that it came from, what has been copied during this view.
  class AddressMap {
   public:
    struct Entry {
      const uint8_t* address = nullptr;
      uint32_t index = 0;
      uint32_t epoch = 0;
    };

    explicit AddressMap(unsigned log2_slots);
    void clear();
    /// The entry of `address`. A new one has a null address, which the caller fills in.
    Entry& find(const uint8_t* address);

   private:
    unsigned shift_;
    std::vector<uint16_t> slots_;  // Indexes into entries_; 0 is empty.
    std::vector<Entry> entries_;
  };

  bool clip(ColumnCall& call) const;
  void add_column(DrawKind kind, const ColumnCall& call, uint32_t translation);
  void add(DrawCall call);
  uint32_t copy_column(const uint8_t* source, TexelRange range);
  uint32_t copy_table(const uint8_t* source, uint32_t size);
  uint32_t copy_bytes(const uint8_t* source, uint32_t size);

  View view_;
  AddressMap columns_{13};
  AddressMap tables_{9};
  uint32_t epoch_ = 0;
  /// The pattern, repeated so that no column runs off its end.
  std::array<uint8_t, kColourTableBytes> fuzz_table_{};
  uint32_t fuzz_period_;
  /// Runs on from column to column, and from view to view.
  uint32_t fuzz_position_ = 0;
};

}  // namespace heddle::doom
