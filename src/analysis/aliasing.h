// Which operations touch memory, and which pairs of them may touch the same bytes.
//
// Two accesses are apart if they lie in different ranges of offsets from one pointer, or if their
// pointers have different origins: two locals, two globals, two results of one
// `buffer.assume.noalias`, or a local whose address goes nowhere and anything else.
#pragma once

#include <optional>

#include "analysis/loops.h"

namespace heddle::analysis {

/// A pointer, as another and a constant number of bytes.
struct Address {
  ir::Value base;
  int64_t offset = 0;

  bool operator==(const Address&) const = default;
};

/// Looks through constant advances and assumed alignments.
Address split_address(const ir::Function& function, ir::Value pointer);

/// How many bytes `end` lies after `start`, if both are `buffer.address` at constant offsets from
/// one pointer.
std::optional<int64_t> address_distance(const ir::Function& function, ir::Value start,
                                        ir::Value end);

/// A pointer as another and a range of offsets, the ends included.
struct Reach {
  ir::Value base;
  int64_t least = 0;
  int64_t most = 0;
};

/// Also looks through advances by counts that are known to be small.
Reach find_reach(const ir::Function& function, ir::Value pointer, unsigned most_advances = 8);

/// The attribute of a local whose contents never matter. An access through
/// `scf.select %c, %pointer, %scratch` is one through `%pointer` that may not happen.
constexpr std::string_view kScratch = "scratch";

struct Access {
  /// None for any memory that a callee or another core could reach.
  ir::Value pointer;
  /// 0 for an unknown extent on either side of the pointer.
  uint64_t bytes = 0;
  bool writes = false;
};

/// What an operation reads and writes, not counting its regions. A volatile access counts as a
/// write to any memory, as calls and locks do.
SmallVector<Access, 2> accesses_of(const ir::Function& function, ir::Op op);

/// An access that is compared with many others. It keeps what `Aliasing` finds out about it.
struct Footprint {
  Access access;
  /// Each is empty until it is needed.
  Address address;
  Reach reach;
  ir::Values lineage;
};

/// Stays right while operations are added, moved and erased, but knows less about new pointers.
class Aliasing {
 public:
  explicit Aliasing(const ir::Function& function);

  /// For two accesses within one trip of every loop around both.
  bool may_overlap(const Access& left, const Access& right) const;
  bool may_overlap(Footprint& left, Footprint& right) const;
  /// Whether the two must keep their order within a trip: they may overlap, and one writes.
  bool may_conflict(ir::Op left, ir::Op right) const;

  /// The least n > 0 for which `first`, in one trip of `loop`, may conflict with `second` n trips
  /// later. Nothing if there is none.
  std::optional<uint64_t> conflict_distance(const Loops& loops, const Loop& loop, ir::Op first,
                                            ir::Op second) const;

  /// Whether the accesses are to different objects. With `loop`, in any two of its trips.
  bool are_separate(const Access& left, const Access& right, const Loops* loops = nullptr,
                    const Loop* loop = nullptr) const;

  /// The value from which `pointer` is derived on every path; at worst, itself.
  ir::Value origin(ir::Value pointer) const;

 private:
  ir::Values find_origins();
  void find_escapes(const ir::Values& locals);
  const ir::Values& lineage(Footprint& footprint) const;
  bool are_separate(Footprint& first, Footprint& second, const Loops* loops,
                    const Loop* loop) const;
  bool are_different_objects(ir::Value left, ir::Value right) const;
  bool is_constant_data(ir::Value object) const;

  const ir::Function& function_;
  SideTable<ir::Value, ir::Value> origins_;
  /// Locals that only pointers of known origin can reach.
  SideTable<ir::Value, bool> is_hidden_;
};

}  // namespace heddle::analysis
