// What the trips of a loop cost as scalars and as vectors, in the units of `VectorUnit::cost`.
#pragma once

#include <variant>

#include "transform/preferences.h"
#include "transform/vectorize/widths.h"

namespace heddle::transform {

class Estimates {
 public:
  Estimates(ir::Function& function, const LoopBody& body, const Widths& widths,
            const analysis::Ranges& ranges, const Preferences& preferences);

  unsigned scalar_trip() const;
  /// Writes the code for so many trips at once, prices it and erases it.
  std::variant<unsigned, Refusal> vector_trip(unsigned lanes) const;
  /// Folding the lanes of every reduction, after the loop. None if the unit cannot.
  std::optional<unsigned> totals(unsigned lanes) const;

 private:
  analysis::Facts first_facts(ir::Value value, unsigned depth) const;
  unsigned alignment_of(const Stream& stream, unsigned lanes) const;
  unsigned registers_for(ir::Type type) const;
  unsigned spill_cost(ir::Block block) const;
  std::variant<unsigned, Refusal> price(ir::Block block, std::span<const ir::Op> accesses,
                                        unsigned lanes) const;

  ir::Function& function_;
  const LoopBody& body_;
  const Widths& widths_;
  const analysis::Ranges& ranges_;
  const Preferences& preferences_;
  const VectorUnit& unit_;
};

}  // namespace heddle::transform
