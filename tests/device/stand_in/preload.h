// Runs a program of this build on the stand-in for the driver.
#pragma once

#include "common/paths.h"
#include "common/process.h"

namespace heddle::testing {

/// The stand-in's summary, "stand-in: N commands, N violations, N leaks", ends standard error.
inline ProcessResult run_on_stand_in(const std::string& program,
                                     std::vector<std::string> arguments) {
  // AddressSanitizer otherwise insists on being the first library.
  arguments.insert(arguments.begin(), {"env", "ASAN_OPTIONS=verify_asan_link_order=0",
                                       "LD_PRELOAD=" + build_path("lib/libamdxdna_stand_in.so"),
                                       build_path("bin/" + program)});
  return run_process(arguments);
}

}  // namespace heddle::testing
