// What selection looks for in High IR before it picks vector instructions.
//
// The multiplier takes at most 16 bits, and lanes shift only on their way into an accumulator or
// out of one, where they can also round and saturate. So it pays to know how wide a lane's value
// really is, and to see a run of shift, clamp and truncation as one.
#pragma once

#include <optional>

#include "ir/dominance.h"
#include "ir/function.h"

namespace heddle::xdna {

/// Bounds on all lanes, read as signed.
struct LaneRange {
  int64_t least;
  int64_t most;

  bool fits(unsigned bytes, bool is_signed) const;
  bool fits(unsigned bytes) const { return fits(bytes, true) || fits(bytes, false); }
};

LaneRange range_of(const ir::Function& function, ir::Value vector, unsigned depth = 4);

/// Whether it is a constant with one value, or a splat.
bool is_uniform(const ir::Function& function, ir::Value vector);

/// `source` shifted right by the same count in each lane.
struct RightShift {
  ir::Value source;
  /// A uniform vector, or none for no shift.
  ir::Value count;
  bool is_signed = true;
  /// To nearest, with halves upward.
  bool rounds = false;
};

/// Gives `vector` itself, without a count, if it is no such shift.
RightShift match_right_shift(const ir::Function& function, ir::Value vector);

/// What a truncation to `bytes` takes, if that is clamped to exactly the range of the result.
struct Clamp {
  ir::Value source;
  bool reads_signed;
  bool gives_signed;
};

std::optional<Clamp> match_clamp(const ir::Function& function, ir::Value vector, unsigned bytes);

/// A `vector.ftz<mulf>` of two widened bf16 vectors, which is all that the unit multiplies.
bool is_bfloat_product(const ir::Function& function, const ir::OpData& op);
/// Whether the lanes of an f32 vector are known to be bf16 numbers.
bool holds_bfloats(const ir::Function& function, ir::Value vector);

/// Which vectors are best kept in accumulators. Only speed depends on it.
class Residence {
 public:
  Residence(const ir::Function& function, const ir::Dominance& dominance);

  bool is_accumulated(ir::Value vector) const { return is_accumulated_[vector]; }
  /// Whether a load should go there too.
  bool is_wanted_in_accumulator(ir::Value vector) const;

 private:
  bool gives_accumulator(const ir::OpData& op) const;

  const ir::Function& function_;
  SideTable<ir::Value, bool> is_accumulated_;
};

}  // namespace heddle::xdna
