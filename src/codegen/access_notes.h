// What the scheduler may know of each load and store, in a form that survives as text.
//
// Aliasing is worked out on High IR and written on Low IR as attributes, which compare only within
// one block. Two accesses are apart unless each one's `overlaps` has the bit of the other's
// `object`. Those with one `base` lie `offset` bytes from the same address, which moves by `step`
// in each trip if the block is a loop. An access without attributes may overlap anything.
#pragma once

#include "analysis/aliasing.h"

namespace heddle::codegen {

constexpr std::string_view kObjectAttribute = "object";
constexpr std::string_view kOverlapsAttribute = "overlaps";
constexpr std::string_view kBaseAttribute = "base";
constexpr std::string_view kOffsetAttribute = "offset";
constexpr std::string_view kStepAttribute = "step";
/// A step beyond any memory. It says only that no two trips touch the same bytes.
constexpr int64_t kEndlessStep = int64_t{1} << 24;
/// Says nothing of overlap: it tells a debugger which buffer the access is to.
constexpr std::string_view kOriginAttribute = "origin";

/// Puts those attributes on the loads and stores of High IR, for selection to carry over.
void note_accesses(ir::Function& function, const analysis::Loops& loops);

}  // namespace heddle::codegen
