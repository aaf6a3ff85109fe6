// The run-time library: <cmath>, and the arithmetic that a target lacks (docs/runtime.md).
//
// A routine is made as lowered High IR when a program first needs it, so one that is not used costs
// nothing. Routines use only integers of up to 64 bits, and no tables, locals or recursion. Any
// target can therefore run them, and every target gives the same bits.
#pragma once

#include <functional>

#include "ir/evaluate.h"
#include "ir/module.h"

namespace heddle::runtime {

/// A program calls `sinf` as `@libm.sinf`, which leaves the plain name to its own functions.
constexpr std::string_view kMathPrefix = "libm.";

/// By its name in C.
bool has_math_function(std::string_view name);

/// Gives a private body to each declared function of <cmath>. Fails if one is
/// declared with other types than C gives it.
Status link_library(ir::Module& module);

/// Whether a target has no exact instruction for a scalar operation.
using Lacks = std::function<bool(const ir::Arithmetic&)>;

/// Replaces `expf` and `siluf`, and what `lacks` names, by integer operations and calls. `lacks` is
/// asked about division and remainder of `i32` and `i64`, and about every scalar operation from or
/// to a float but `bitcast`. It is also asked about the `f32` operations that replace 16-bit ones.
///
/// Call it after `scalarize`, or else `vector.expf` becomes one call for each lane.
void replace_by_calls(ir::Module& module, const Lacks& lacks = nullptr);

/// Whether the library made this function.
inline bool is_routine(const ir::Function& function) {
  return function.name_text().starts_with("heddle.") ||
         function.name_text().starts_with(kMathPrefix);
}

}  // namespace heddle::runtime
