// Selects the loads and stores of vectors, at any address.
//
// The unit moves aligned blocks of 64, 32 or 16 bytes. Any other vector is read as the blocks that
// it touches, shifted together; and it is written by reading the blocks at its ends, merging, and
// writing them back. No block is touched that holds no byte of the vector.
#pragma once

#include "analysis/aliasing.h"
#include "target/xdna/core/addressing.h"
#include "target/xdna/core/vector/emitter.h"
#include "target/xdna/core/vector/patterns.h"

namespace heddle::xdna {

/// On a High IR load or store: its address is `kRemainderAttribute` past a multiple of this.
constexpr std::string_view kModulusAttribute = "modulus";
constexpr std::string_view kRemainderAttribute = "remainder";
/// On a load: an earlier one of the same bytes must not stand in for it.
constexpr std::string_view kUnsharedAttribute = "unshared";

/// If `pointer` is into a local or a global, gives that the alignment that suits vectors of
/// `bytes`.
void align_object(ir::Function& function, ir::Value pointer, unsigned bytes);

/// Writes those attributes, and drops the `buffer.assume.alignment`s, which would hide addresses.
void note_alignments(ir::Function& function);

class VectorMemory {
 public:
  VectorMemory(const ir::Function& function, const analysis::Loops& loops,
               const Residence& residence, LowBuilder& low, Addressing& addressing,
               VectorEmitter& emitter);

  void start_block(ir::Block block);
  /// After anything that may write memory.
  void forget() { blocks_.clear(); }

  Chunks load(ir::Op op);
  void store(ir::Op op, ChunkSpan chunks);
  /// `addresses` has a lane of 32 bits for each entry, in the form that the look-up unit takes.
  Chunks look_up(ir::Op op, ChunkSpan addresses);

 private:
  /// Which of a High IR access's promises hold for an instruction.
  enum class Reach : uint8_t { kWithin, kAround, kSomewhereAround, kAnywhere };

  struct Access {
    ir::Op op;
    unsigned bytes;
    unsigned alignment;
    /// The address modulo 64, if it is known.
    std::optional<unsigned> place;
  };

  Access describe(ir::Op op) const;
  ir::Value place_at_run_time(ir::Value pointer);
  AddressOperands address_of_block(const Access& access, ir::Value place, unsigned block);
  ir::OpData& emit(const Access& access, std::string_view mnemonic, ir::Value stored,
                   const ir::Types& results, const AddressOperands& address, Reach reach,
                   int64_t displacement = 0);
  std::string load_mnemonic(const Access& access, std::string_view kind) const;
  ir::Value load_at(const Access& access, int64_t displacement, RegisterClass into, unsigned bytes);
  void store_at(const Access& access, int64_t displacement, std::string_view mnemonic,
                ir::Value value, unsigned bytes);
  void store_units(const Access& access, ChunkSpan chunks, unsigned first, unsigned unit);
  void store_merging(const Access& access, ChunkSpan chunks);
  Reach reach_of_merge(const Access& access) const;

  const ir::Function& function_;
  const analysis::Loops& loops_;
  const analysis::Aliasing aliasing_;
  const Residence& residence_;
  LowBuilder& low_;
  Addressing& addressing_;
  VectorEmitter& emitter_;
  /// The objects that load unit A reads in the current block; B reads the others.
  ir::Values on_unit_a_;
  /// The x registers loaded since the last store, by High IR pointer and offset.
  std::map<std::pair<ir::Value, int64_t>, ir::Value> blocks_;
};

}  // namespace heddle::xdna
