// Shrinks a program that shows a fault, by delta debugging (Zeller and Hildebrandt, 2002).
//
// Each kind of edit is tried on all its places at once, then on each half, and so down to single
// places. An edit stays if the program is still valid, is smaller, and still shows the fault. Edits
// change what the program means: only the test knows what matters.
#pragma once

#include <functional>
#include <string>

#include "support/error.h"

namespace heddle::transform {

/// Whether a candidate, as IR text, shows the fault. Each one that does is the best so far.
using FaultTest = std::function<Result<bool>(const std::string& text)>;

/// `text` must be valid IR that shows the fault. `file` names it in errors.
Result<std::string> reduce(std::string_view text, std::string_view file,
                           const FaultTest& shows_fault);

}  // namespace heddle::transform
