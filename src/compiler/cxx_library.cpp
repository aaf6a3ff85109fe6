#include "compiler/cxx_library.h"

#include <dlfcn.h>
#include <unistd.h>

#include "support/own_folder.h"

namespace heddle::compiler {
namespace {

/// It lies beside libheddle, or in the library folder of a program that has the compiler inside.
Result<void*> open_importer() {
  std::string path = own_folder() + HEDDLE_CXX_LIBRARY;
  if (::access(path.c_str(), F_OK) != 0)
    path = own_folder() + HEDDLE_BIN_TO_LIB "/" HEDDLE_CXX_LIBRARY;
  const bool is_found = ::access(path.c_str(), F_OK) == 0;
  // Never closed: Clang cannot be unloaded, and the next source finds it ready.
  void* library = ::dlopen(is_found ? path.c_str() : HEDDLE_CXX_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  if (void* entry = library ? ::dlsym(library, cxx::kEntryName) : nullptr) return entry;
  return Error("cannot load the C++ importer: {}", ::dlerror())
      .hint(fmt::format("it belongs at {}, and needs Clang's libclang-cpp", path));
}

}  // namespace

Result<std::unique_ptr<ir::Module>> import_cxx(const cxx::Request& request) {
  if (!HEDDLE_HAS_IMPORTER) {
    return Error(Location{request.file}, "this build of heddle has no C++ importer")
        .hint("build it with the development files of Clang 19 or later, or give it IR text");
  }
  Result<void*> entry = open_importer();
  if (!entry.ok()) return entry.take_error().at({request.file});
  auto module = std::make_unique<ir::Module>();
  Status status;
  reinterpret_cast<decltype(&heddle_import_cxx)>(*entry)(request, *module, status);
  HEDDLE_TRY(std::move(status));
  return module;
}

}  // namespace heddle::compiler
