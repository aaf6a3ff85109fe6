// Runs a program as a user would.
#pragma once

#include <string>
#include <vector>

namespace heddle::testing {

struct ProcessResult {
  /// The exit status, or the negated number of the signal that ended the program.
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs `arguments[0]`, found on PATH, with no shell and no standard input.
ProcessResult run_process(const std::vector<std::string>& arguments);

/// The two halves of that, for a program that runs beside the test. It adds to the files `out` and
/// `err`, which must exist.
int start_process(const std::vector<std::string>& arguments, const std::string& out,
                  const std::string& err);
int wait_for_process(int process);

/// Runs the `heddle` of this build. The test's target must depend on it.
ProcessResult run_heddle(std::vector<std::string> arguments);

}  // namespace heddle::testing
