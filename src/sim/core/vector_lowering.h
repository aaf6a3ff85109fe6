// The meaning of the vector instructions, in terms of vector_functions.h.
//
// The forms of one mnemonic differ only in their registers, lanes and addressing. So a meaning is
// chosen by the mnemonic, and takes its sizes from the operands.
#pragma once

#include "sim/core/step_builder.h"

namespace heddle::sim {

/// That includes the loads and stores of q registers.
bool is_vector_instruction(const StepBuilder& steps);

/// Returns false for an instruction whose result no source defines.
bool lower_vector(StepBuilder& steps);

/// The mantissas of an ex register are followed by two cells of exponents, which lie apart.
constexpr unsigned kExponentCells = 2;

Source read_exponents(StepBuilder& steps, unsigned index);
/// Into the first operand.
void write_exponents(StepBuilder& steps, Source exponents);

}  // namespace heddle::sim
