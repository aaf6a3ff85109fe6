// Writes Low IR for vectors of any length, and hides in which register file they lie.
//
// A vector is a list of chunks of 64 bytes. Each is part of an x, y or accumulator register, and
// moves to another file or joins its neighbours only when an instruction wants it so. Past a
// vector's end, its last chunk holds anything. Within a block, an instruction is made only once.
#pragma once

#include <map>
#include <span>

#include "machine/core/vector_modes.h"
#include "target/xdna/core/low_builder.h"
#include "target/xdna/core/vector/shuffle_plan.h"

namespace heddle::xdna {

constexpr unsigned kChunkBytes = machine::kVectorBytes;
/// The chunks of a dm register.
constexpr unsigned kAccumulatorChunks = machine::kAccumulatorBytes / kChunkBytes;

constexpr unsigned chunks_for(size_t bytes) { return (bytes + kChunkBytes - 1) / kChunkBytes; }

struct Chunk {
  /// A w register is the lower half of a chunk.
  ir::Value reg;
  unsigned part = 0;

  bool operator==(const Chunk&) const = default;
};

using Chunks = SmallVector<Chunk, 4>;
using ChunkSpan = std::span<const Chunk>;

/// Up to `count` chunks from `first` on.
inline ChunkSpan group_at(ChunkSpan chunks, size_t first, size_t count) {
  return chunks.subspan(first, std::min(count, chunks.size() - first));
}

/// How lanes leave an accumulator.
struct Rounder {
  /// An s register, or none for no shift.
  ir::Value shift;
  machine::Rounding rounding = machine::Rounding::kDown;
  bool saturates = false;
  bool is_signed = true;
};

class VectorEmitter {
 public:
  struct Mode {
    std::string_view name;
    int64_t value;
  };

  explicit VectorEmitter(LowBuilder& low) : low_(low), function_(low.ir().function()) {}

  void forget() { computed_.clear(); }

  ir::Value compute(std::string_view mnemonic, const ir::Values& operands,
                    RegisterClass register_class = kX, std::optional<int64_t> immediate = {},
                    std::initializer_list<Mode> modes = {});
  /// The first `count` chunks of a register.
  static Chunks parts(ir::Value reg, size_t count);
  bool is_in_accumulator(Chunk chunk) const;

  ir::Value x(Chunk chunk);
  ir::Value w(Chunk chunk, unsigned half = 0);
  ir::Value bm(Chunk chunk);
  // These take as many chunks as fit, or fewer.
  ir::Value y(ChunkSpan chunks);
  ir::Value cm(ChunkSpan chunks);
  ir::Value dm(ChunkSpan chunks);

  /// The low `bytes` of an r register, in every lane.
  ir::Value splat(ir::Value scalar, unsigned bytes);
  /// An x register that starts with these bytes.
  ir::Value constant(std::span<const uint8_t> bytes);
  ir::Value zero() { return splat(low_.number(0), 4); }
  /// A bit for each lane, in the class that a selection of such lanes takes.
  ir::Value mask(uint64_t bits, unsigned lane_bytes);
  ir::Value select(ir::Value mask, ir::Value if_true, ir::Value if_false, unsigned lane_bytes);
  /// The bytes of `low` and then `high`, from the one that the r register `first` names on.
  ir::Value shift(Chunk low, Chunk high, ir::Value first);
  Chunks permute(ChunkSpan sources, std::span<const BytePicks> picks);

  /// Widens `lanes` lanes of `bytes` to accumulator lanes of 2 or 4 times that, shifted left.
  Chunks upshift(ChunkSpan chunks, unsigned lanes, unsigned bytes, unsigned wide_bytes,
                 bool is_signed, ir::Value count = {});
  /// The reverse.
  Chunks shift_round(ChunkSpan chunks, unsigned wide_bytes, unsigned bytes, const Rounder& rounder);
  Chunks bfloats_to_floats(ChunkSpan chunks, unsigned lanes);
  Chunks floats_to_bfloats(ChunkSpan chunks);

 private:
  bool is(ir::Value reg, RegisterClass register_class) const {
    return function_.type(reg) == low_.type(register_class);
  }
  /// Whether the chunks are neighbours in one register of the class, from a multiple of `count` on.
  bool lie_together(ChunkSpan chunks, RegisterClass register_class, unsigned count) const;
  ir::Value load_again(ir::Value loaded);
  /// A plan that is being carried out, with what each step has given so far.
  struct Shuffling {
    const ShufflePlan& plan;
    ChunkSpan sources;
    std::vector<ir::Value> results;
  };
  ir::Value perform(Shuffling& shuffling, int operand);
  ir::Value perform(Shuffling& shuffling, const ShuffleStep& step);

  LowBuilder& low_;
  ir::Function& function_;
  std::map<std::vector<int64_t>, ir::Value> computed_;
  machine::Shuffle likely_mode_ = machine::Shuffle::kT16Of8x4;
  std::map<std::vector<uint8_t>, ir::Name> tables_;
};

}  // namespace heddle::xdna
