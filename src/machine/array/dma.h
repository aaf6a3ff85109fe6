// DMA channels, their tasks, and the buffer descriptors that a task walks through.
//
// The three kinds of tile lay a descriptor out differently and store several fields less one or in
// words. The types here hold plain values; encoding checks that the tile can express them.
//
// Source: aie-rt (xaie_dma.c, xaie_dma_aieml.c).
#pragma once

#include <array>
#include <span>

#include "machine/array/geometry.h"
#include "support/error.h"

namespace heddle::machine {

/// Stream to memory, or memory to stream. The values are those of a completion-token wait.
enum class Direction : uint8_t { kS2mm = 0, kMm2s = 1 };

struct Channel {
  Tile tile;
  Direction direction = Direction::kS2mm;
  int number = 0;

  /// Such as "tile (2,1) S2MM0".
  std::string text() const;

  friend constexpr auto operator<=>(Channel, Channel) = default;
};

/// In a memory tile, even channels use the lower half of the descriptors and odd ones the upper.
bool can_use_descriptor(Channel channel, int descriptor);

struct LockUse {
  /// As the DMA sees it: see dma_lock().
  int lock = 0;
  /// An acquire of -n waits for at least n and takes n; one of n >= 0 waits for exactly n.
  /// A release adds its value.
  int value = 0;

  friend bool operator==(LockUse, LockUse) = default;
};

struct Packet {
  int id = 0;
  int type = 0;

  friend bool operator==(Packet, Packet) = default;
};

/// One level of the address pattern, innermost first.
struct Dimension {
  /// Words from one element to the next.
  uint32_t step = 1;
  /// Elements before the next dimension steps; 0 means never. The outermost dimension has none.
  uint32_t wrap = 0;
  /// Elements of padding that a memory tile sends around those that it reads.
  uint32_t pad_before = 0;
  uint32_t pad_after = 0;

  friend bool operator==(Dimension, Dimension) = default;
};

/// Each use of a descriptor starts `step` words further on, and returns after `wrap` uses.
struct Iteration {
  uint32_t step = 1;
  uint32_t wrap = 1;
  uint32_t current = 0;

  friend bool operator==(Iteration, Iteration) = default;
};

struct Descriptor {
  /// In bytes, a multiple of 4: a host address in a shim, else see dma_address().
  uint64_t address = 0;
  /// How many 32-bit words to move, padding included.
  uint32_t words = 0;
  std::array<Dimension, 4> dimensions;
  Iteration iteration;
  std::optional<LockUse> acquire;
  std::optional<LockUse> release;
  std::optional<int> next;
  /// If set, a header goes ahead of the data.
  std::optional<Packet> packet;
  /// The descriptor that an out-of-order receiver is to use.
  int out_of_order_id = 0;
  bool suppress_tlast = false;
  bool compress = false;
  bool valid = true;
  /// Field values for a shim's host accesses; other tiles ignore them. The defaults are those that
  /// mlir-aie and Loom use on this generation.
  uint32_t burst_length = 3;
  uint32_t axi_cache = 2;

  friend bool operator==(const Descriptor&, const Descriptor&) = default;
};

using DescriptorWords = std::array<uint32_t, 8>;

/// How many of the DescriptorWords a tile has.
constexpr int descriptor_word_count(TileKind kind) { return kind == TileKind::kCompute ? 6 : 8; }

/// A shim's host address has its low 32 bits in this word, and its high 16 in the next one.
constexpr int kShimAddressWord = 1;

/// The largest values that a tile's descriptors can hold.
struct DescriptorLimits {
  uint32_t words;
  uint32_t step;
  uint32_t wrap;
  uint32_t iteration_wrap;
};
DescriptorLimits descriptor_limits(TileKind kind);

/// Fails, naming the field, if this kind of tile cannot express `descriptor`.
Result<DescriptorWords> encode_descriptor(TileKind kind, const Descriptor& descriptor);
Descriptor decode_descriptor(TileKind kind, const DescriptorWords& words);
/// Sets `iteration.current` in an encoded descriptor, as the hardware does after each use.
void set_current_iteration(TileKind kind, DescriptorWords& words, uint32_t current);
/// Sets the host address in the encoded descriptor of a shim.
void set_host_address(DescriptorWords& words, uint64_t address);

/// An entry of a channel's queue: walk the chain from `descriptor`, `repeat` times.
struct Task {
  int descriptor = 0;
  /// From 1 to kMaxRepeatCount.
  uint32_t repeat = 1;
  bool issue_token = false;

  uint32_t encode() const;
  static Task decode(uint32_t word);
};

/// Whether TLAST ends a receiving descriptor early, and where the count of its words goes.
enum class FinishOnTlast : uint8_t { kDisabled, kNoCounts, kCountsWithTokens, kCountsFromRegister };

struct ChannelControl {
  /// Holds the channel in reset. A shim has no such bit.
  bool reset = false;
  /// A shim's channel stops reading or writing.
  bool paused = false;
  bool out_of_order = false;
  bool compress = false;
  /// The packet ID of the channel's completion tokens.
  int controller_id = 0;
  FinishOnTlast finish_on_tlast = FinishOnTlast::kDisabled;

  uint32_t encode(TileKind kind) const;
  static ChannelControl decode(TileKind kind, uint32_t word);
};

struct ChannelStatus {
  bool running = false;
  bool waits_for_lock = false;
  bool waits_for_stream = false;
  int queued_tasks = 0;
  int descriptor = 0;

  uint32_t encode() const;
  /// The bits that are all clear once a channel has finished its tasks.
  static uint32_t busy_mask();
};

}  // namespace heddle::machine
