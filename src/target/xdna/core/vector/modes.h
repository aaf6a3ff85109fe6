// The control registers that vector instructions read: rounding, saturation, widths and signs.
//
// An instruction states what it needs as attributes, and the code generator sets the registers.
// Selection writes only those that matter to it.
#pragma once

#include "codegen/low_ir.h"

namespace heddle::xdna {

constexpr std::string_view kRoundingMode = "crrnd";
constexpr std::string_view kSaturationMode = "crsat";
constexpr std::string_view kUpshiftMode = "crupsmode";
constexpr std::string_view kShiftRoundMode = "crsrsmode";
constexpr std::string_view kUnpackMode = "crunpacksize";

/// Adds the rest. A sign register holds its own number, rounding is that of a neighbour, and any
/// other register holds 0.
void complete_modes(const codegen::LowIr& low, ir::Function& function);

}  // namespace heddle::xdna
