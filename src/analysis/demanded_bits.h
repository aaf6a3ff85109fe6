// Which bits of each integer can affect what the function does. Demand flows backward, from stores,
// calls and conditions, so a counter that only ever feeds a byte is seen to need eight bits.
#pragma once

#include "ir/function.h"

namespace heddle::analysis {

class DemandedBits {
 public:
  /// Only `address_bits` of an offset matter. With `whole_words`, a demand for any bit is one for
  /// its whole word of that width, and for the words below.
  DemandedBits(const ir::Function& function, unsigned address_bits, bool whole_words = false);

  uint64_t of(ir::Value value) const { return demanded_[value]; }

 private:
  uint64_t demanded_by(ir::Use use) const;

  const ir::Function& function_;
  unsigned address_bits_;
  SideTable<ir::Value, uint64_t> demanded_;
};

}  // namespace heddle::analysis
