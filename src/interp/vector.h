// The meaning of the vector dialect's pure operations.
#pragma once

#include "interp/worker.h"

namespace heddle::interp {

/// `operands` holds the lanes of every operand, one after another. Gives the lanes of the result.
Result<Words> evaluate_vector(const ir::Function& function, const ir::OpData& op,
                              std::span<const uint64_t> operands);

}  // namespace heddle::interp
