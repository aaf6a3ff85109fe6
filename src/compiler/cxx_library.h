// Finds and loads the C++ importer, which is a library of its own so that IR input never pays for
// loading Clang.
#pragma once

#include "import/cxx/importer.h"

namespace heddle::compiler {

Result<std::unique_ptr<ir::Module>> import_cxx(const cxx::Request& request);

}  // namespace heddle::compiler
