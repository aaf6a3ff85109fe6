#include "targets.h"

#include <stdexcept>

#include "common/paths.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

void add_files(const std::string& folder, std::string_view ending, std::vector<Bytes>& files) {
  for (const std::string& path : list_folder(folder)) {
    add_files(path, ending, files);
    if (path.ends_with(ending)) files.push_back(read_file(path).take());
  }
}

}  // namespace

std::vector<FuzzTarget> fuzz_targets() {
  return {
      kIrTarget,      kCompileTarget, kAssemblyTarget, kImageTarget, kTransactionTarget, kNpyTarget,
#ifdef HEDDLE_DOOM
      kCaptureTarget,
#endif
  };
}

std::vector<Bytes> read_files(std::string_view folder, std::string_view ending) {
  std::vector<Bytes> files;
  add_files(source_path(folder), ending, files);
  return files;
}

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace heddle::testing
