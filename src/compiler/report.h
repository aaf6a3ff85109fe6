// The HTML report: compiles a program to each level, and lays the results side by side.
#pragma once

#include "compiler/program.h"

namespace heddle::compiler {

Result<std::string> write_report(const Program& program, const Options& options);

}  // namespace heddle::compiler
