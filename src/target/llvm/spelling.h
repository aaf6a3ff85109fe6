// How LLVM IR writes types, names and constants.
#pragma once

#include <string>

#include "ir/type.h"
#include "support/bits.h"

namespace heddle::llvm_ir {

/// A 16-bit float is kept as its bits: older run-time libraries lack even its conversions.
ir::Type carrier_of(ir::Type type);

/// Of the carrier.
std::string type_name(ir::Type type);
/// In a signature, where a 16-bit float keeps its own type and so its register.
std::string passed_type_name(ir::Type type);
/// As the name of an intrinsic ends: `v4i32`.
std::string type_suffix(ir::Type type);

std::string symbol_name(std::string_view name);
std::string scalar_literal(ir::Type type, uint64_t bits);
/// `lanes` has the bits of each lane, or one number for all.
std::string vector_literal(ir::Type type, std::span<const int64_t> lanes);
std::string bytes_literal(ByteSpan bytes);

}  // namespace heddle::llvm_ir
