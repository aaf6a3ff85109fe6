// Shows an image's plan to a person.
#pragma once

#include <string>

#include "support/error.h"

namespace heddle::cli {

/// Fails if `plan_json` is not a plan.
Result<std::string> plan_text(const std::string& plan_json);

/// Only how each innermost loop was scheduled, a line for each.
Result<std::string> loops_text(const std::string& plan_json);

}  // namespace heddle::cli
