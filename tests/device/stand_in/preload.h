// Runs a program of this build on the stand-in for the driver.
#pragma once

#include "common/paths.h"
#include "common/process.h"

namespace heddle::testing {

/// The stand-in's summary, "stand-in: N commands, N violations, N leaks", ends standard error.
/// `machine` is a folder to use in place of the usual /sys, /proc and /lib/firmware.
inline ProcessResult run_on_stand_in(const std::string& program, std::vector<std::string> arguments,
                                     const std::string& machine = "") {
  arguments.insert(arguments.begin(), build_path("bin/" + program));
  if (!machine.empty()) arguments.insert(arguments.begin(), "STAND_IN_MACHINE=" + machine);
  // AddressSanitizer otherwise insists on being the first library.
  arguments.insert(arguments.begin(),
                   {"env", "ASAN_OPTIONS=verify_asan_link_order=0",
                    // LD_PRELOAD would cut a path at a space.
                    "LD_LIBRARY_PATH=" + build_path("lib"), "LD_PRELOAD=libamdxdna_stand_in.so"});
  return run_process(arguments);
}

}  // namespace heddle::testing
