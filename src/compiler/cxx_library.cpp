#include "compiler/cxx_library.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <climits>

namespace heddle::compiler {
namespace {

/// The program or shared library that holds this code.
std::string own_path() {
  Dl_info info;
  link_map* map = nullptr;
  if (::dladdr1(reinterpret_cast<void*>(&own_path), &info, reinterpret_cast<void**>(&map),
                RTLD_DL_LINKMAP) != 0 &&
      map->l_name[0] != '\0') {
    return map->l_name;
  }
  char path[PATH_MAX];
  const ssize_t length = ::readlink("/proc/self/exe", path, sizeof path);
  return {path, static_cast<size_t>(std::max<ssize_t>(length, 0))};
}

/// Looks in the `lib` folder beside our own, then where the system keeps libraries.
Result<void*> open_importer() {
  const std::string own = own_path();
  const std::string beside = own.substr(0, own.rfind('/') + 1) + "../lib/" + cxx::kLibraryName;
  const bool is_beside = ::access(beside.c_str(), F_OK) == 0;
  // Never closed: Clang cannot be unloaded, and the next source finds it ready.
  void* library = ::dlopen(is_beside ? beside.c_str() : cxx::kLibraryName, RTLD_LAZY | RTLD_LOCAL);
  if (void* entry = library ? ::dlsym(library, cxx::kEntryName) : nullptr) return entry;
  return Error("cannot load the C++ importer: {}", ::dlerror())
      .hint(fmt::format("it belongs at {}, and needs Clang's libclang-cpp", beside));
}

}  // namespace

Result<std::unique_ptr<ir::Module>> import_cxx(const cxx::Request& request) {
  Result<void*> entry = open_importer();
  if (!entry.ok()) return entry.take_error().at({request.file});
  auto module = std::make_unique<ir::Module>();
  Status status;
  reinterpret_cast<decltype(&heddle_import_cxx)>(*entry)(request, *module, status);
  HEDDLE_TRY(std::move(status));
  return module;
}

}  // namespace heddle::compiler
