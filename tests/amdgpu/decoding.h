// Reads a line of llvm-objdump's text. It refuses any instruction or modifier that it does not
// know, which includes all that have a hazard on gfx1151 other than an outstanding load.
#pragma once

#include "amdgpu/listing.h"
#include "amdgpu/semantics.h"

namespace heddle::testing {

/// The scalar registers come first, then these.
constexpr unsigned kVccIndex = 106;
constexpr unsigned kExecIndex = 108;

struct WaveOperand {
  enum Kind : uint8_t { kAbsent, kScalar, kVector, kInteger, kFloat };

  Kind kind = kAbsent;
  unsigned index = 0;
  unsigned words = 1;
  bool is_negated = false;
  int64_t integer = 0;
  double real = 0;
};

struct WaveInstruction {
  enum Kind : uint8_t {
    kScalar,
    kVector,
    kReadLane,
    kWriteLane,
    kScalarLoad,
    kLoad,
    kStore,
    kWait,
    kBranch,
    kGetPc,
    kSetPc,
    kEnd,
    kNothing,
    /// What follows a kernel's end.
    kPadding,
  };
  enum Condition : uint8_t { kAlways, kScc, kExec };

  const Listing::Line* line = nullptr;
  Kind kind = kNothing;

  /// The flag of arithmetic goes to `mask_out`, and comes from `mask_in`. A store's data is its
  /// `result`, and the sources of an access are its address and its base.
  WaveOperand result;
  WaveOperand mask_out;
  WaveOperand mask_in;
  std::vector<WaveOperand> sources;
  Semantics semantics;
  std::optional<LaneComparison> comparison;

  unsigned bytes = 0;
  bool is_signed = false;
  bool is_private = false;
  /// In bytes; for a branch, from its end.
  int64_t offset = 0;

  Condition condition = kAlways;
  bool branches_if_set = true;
  std::optional<unsigned> vector_count;
  std::optional<unsigned> scalar_count;
};

/// Throws if it cannot.
WaveInstruction decode(const Listing::Line& line);

}  // namespace heddle::testing
