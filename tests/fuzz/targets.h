// One fuzz target for each parser that we wrote. A target takes any bytes, and also does with them
// what a command would do next. It must not crash, hang or leak, and throws if a round trip fails.
#pragma once

#include <string>
#include <vector>

#include "support/bits.h"

namespace heddle::testing {

struct FuzzTarget {
  std::string_view name;
  /// Returns whether the bytes were accepted.
  bool (*run)(ByteSpan input);
  /// Valid inputs to start from.
  std::vector<Bytes> (*seeds)();
  /// How many mutations in a hundred change words rather than bytes.
  unsigned word_percent = 0;
};

extern const FuzzTarget kIrTarget;
extern const FuzzTarget kCompileTarget;
extern const FuzzTarget kAssemblyTarget;
extern const FuzzTarget kImageTarget;
extern const FuzzTarget kTransactionTarget;
extern const FuzzTarget kNpyTarget;
extern const FuzzTarget kCaptureTarget;

std::vector<FuzzTarget> fuzz_targets();

/// The files below a folder of the repository whose names end so.
std::vector<Bytes> read_files(std::string_view folder, std::string_view ending);

void require(bool holds, const char* what);

}  // namespace heddle::testing
