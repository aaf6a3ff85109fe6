// Decides which pipeline or function a compilation starts from.
#pragma once

#include "ir/module.h"

namespace heddle::compiler {

/// The one called `name`. With no name: the only pipeline, or else the only public function that no
/// other calls.
Result<ir::Function*> find_entry(const ir::Module& module, std::string_view name);

}  // namespace heddle::compiler
