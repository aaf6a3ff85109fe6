// Gives a kernel's blocks their addresses, and its branches their distances.
//
// A branch reaches 128 KiB either way. One that must go further computes its target in vcc, which
// never holds a value from one block to the next.
#pragma once

#include "target/amdgpu/isa.h"

namespace heddle::amdgpu {

constexpr std::string_view kConstantsLabel = ".Lconstants";

/// Appends the machine code to `bytes`, and unless `listing` is null, its assembly to that. Labels
/// start with `label_prefix`.
///
/// An `s_getpc_b64` stands for the address of constant data, plus its immediate. That data starts
/// `constants_before` bytes before the first of `bytes`.
void lay_out(const Code& code, int64_t constants_before, Bytes& bytes, std::string* listing,
             std::string_view label_prefix);

}  // namespace heddle::amdgpu
