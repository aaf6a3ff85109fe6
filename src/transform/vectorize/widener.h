// Writes the vector code that does several trips of a loop's body at once.
#pragma once

#include <array>

#include "transform/vectorize/widths.h"

namespace heddle::transform {

class Widener {
 public:
  /// The code will do `lanes` trips, from `trip` on.
  Widener(const LoopBody& body, const Widths& widths, ir::Builder& builder, ir::Value trip,
          unsigned lanes);

  /// Takes a vector for each reduction, and gives the next. Call it once.
  ir::Values emit(const ir::Values& accumulators);

  /// What had no vector form, if anything. The code is then of no use.
  ir::Op unsupported() const { return unsupported_; }
  /// The load or store that was made for each stream that needed one.
  const std::vector<ir::Op>& accesses() const { return accesses_; }

 private:
  /// A value's vectors with lanes of up to 8, 16, 32 and 64 bits.
  using Vectors = std::array<ir::Value, 4>;

  ir::Type lanes_of(ir::Value value, unsigned bits) const;
  void define(ir::Value value, ir::Value vector);
  ir::Value vector_of(ir::Value value, unsigned bits);
  ir::Value whole_vector_of(ir::Value value);
  ir::Value spread(ir::Value leaf);
  ir::Value operand_of(const ir::OpData& op, size_t index);
  ir::Value widen(const ir::OpData& op);
  ir::Value look_up(const ir::OpData& load);

  unsigned element_in(const Stream& stream, unsigned lane) const;
  ir::Value address_of(const Stream& stream);
  uint8_t flags_of(const Stream& stream) const;
  ir::Op load(const Stream& stream);
  ir::Op store(const Stream& stream);

  const LoopBody& body_;
  const ir::Function& function_;
  const Widths& widths_;
  ir::Builder& builder_;
  ir::Value trip_;
  unsigned lanes_;
  /// Whether the last trip takes lane 0, which spares a loop that runs downward its shuffles.
  bool descends_;
  TripValues first_;
  TripValues current_;
  std::vector<Vectors> vectors_;
  std::vector<ir::Op> accesses_;
  ir::Op unsupported_;
};

}  // namespace heddle::transform
