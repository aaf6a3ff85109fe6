// The arithmetic that takes more than a few instructions. Division and roots start from the
// hardware's estimate, which is good to one place, and end correctly rounded. The steps are those
// that AMD's instructions were made for, and that LLVM uses.
#pragma once

#include "target/amdgpu/low_builder.h"

namespace heddle::amdgpu {

/// A quotient or a remainder, by the opcode, of two words.
Source divide_words(LowBuilder& low, ir::Opcode opcode, Source dividend, Source divisor);

/// On words, or with `is_double` on pairs.
ir::Value divide_floats(LowBuilder& low, bool is_double, Source dividend, Source divisor);
Source square_root(LowBuilder& low, Source x);
Wide square_root(LowBuilder& low, const Wide& x);

/// To nearest, ties to even.
Source round_to_bf16(LowBuilder& low, Source single);

/// `kCtlzI`, `kCttzI` or `kCtpopI` of the lowest `bits`. A word has zeros above those.
Source count_bits(LowBuilder& low, ir::Opcode opcode, Source word, unsigned bits);
Source count_bits(LowBuilder& low, ir::Opcode opcode, const Wide& wide);

}  // namespace heddle::amdgpu
