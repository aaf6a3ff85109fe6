// The fewest bits in which each integer of a loop's body can be computed.
//
// C++ does all arithmetic on bytes in `int`, which would waste three quarters of a vector. An
// operation can be narrower if its values are known to be small, or if only its low bits are used.
#pragma once

#include "analysis/ranges.h"
#include "transform/vector_unit.h"
#include "transform/vectorize/loop_body.h"

namespace heddle::transform {

class Widths {
 public:
  struct Width {
    /// Enough for the whole value, and no fewer than its operands come in.
    unsigned natural = 0;
    /// How many low bits are used. 0 if no vector of it is needed.
    unsigned demanded = 0;
    /// In which the operation is done.
    unsigned bits = 0;
    /// Whether a signed operation is done as an unsigned one.
    bool drops_sign = false;
    /// A product that the unit widens to 32 bits, or a sum of such.
    bool is_product = false;
  };

  Widths(const LoopBody& body, const analysis::Ranges& ranges, const VectorUnit& unit);

  const Width& operator[](ir::Value value) const { return widths_[body_.number(value)]; }
  /// What holds in every lane.
  analysis::Facts facts(ir::Value value) const;
  /// The fewest of 8, 16, 32 and 64 bits that hold the value, as signed or as unsigned.
  unsigned fitting_bits(ir::Value value) const;
  /// Whether its vector is made from the scalar of one trip, and not from vectors of its operands.
  bool is_leaf(ir::Value value) const;
  /// Whether the operand is a uniform one that a comparison with bytes may clamp to 16 bits.
  bool is_clamped(const ir::OpData& compare, size_t operand) const;
  /// In how many bits an operation wants its operand.
  unsigned operand_bits(const ir::OpData& op, size_t operand) const;

 private:
  unsigned natural_bits(ir::Value value) const;
  analysis::Facts find_facts(ir::Value value) const;
  Width fit_exact(const ir::OpData& op) const;
  Width fit(ir::Value value) const;
  void demand(ir::Value value, unsigned bits);
  void settle(ir::Value value);

  const LoopBody& body_;
  const ir::Function& function_;
  const analysis::Ranges& ranges_;
  const VectorUnit& unit_;
  std::vector<analysis::Facts> facts_;
  std::vector<Width> widths_;
};

}  // namespace heddle::transform
