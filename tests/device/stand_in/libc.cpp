// Takes the calls that concern the NPU away from the C library, and injects faults into them.

// The C library's checked and 64-bit variants would rename the functions that this file defines.
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "device/stand_in/client.h"

namespace heddle::stand_in {
namespace {

struct Mapping {
  uint64_t start;
  uint64_t size;
  /// A mapping keeps its file open.
  std::shared_ptr<Client> client;
  std::shared_ptr<Object> object;
};

struct Kernel {
  Kernel() {
    if (const char* machine = std::getenv("STAND_IN_MACHINE")) npu.settings.machine = machine;
  }

  /// Recursive, as the stand-in itself maps and closes files.
  std::recursive_mutex mutex;
  Npu npu;
  std::map<int, std::shared_ptr<Client>> files;
  std::vector<Mapping> mappings;
  bool under_test = false;
};

/// Until the device has been opened, calls pass through without touching any state. Some come
/// before a sanitizer is ready for it.
std::atomic<bool> device_opened = false;

Kernel& kernel() {
  // Never destroyed: other destructors still call close().
  static Kernel* const instance = new Kernel;
  return *instance;
}

/// Notes a call, and returns the errno that it is to fail with.
int injected_error(const char* call) {
  Npu& npu = kernel().npu;
  const int index = static_cast<int>(npu.record.calls.size());
  npu.record.calls.emplace_back(call);
  const int failing = npu.settings.failing_call;
  const bool fails = index == failing || (npu.settings.keeps_failing && index > failing);
  return fails ? npu.settings.error : 0;
}

int result_of(int error) {
  if (error == 0) return 0;
  errno = error;
  return -1;
}

std::shared_ptr<Client> client_of(int descriptor) {
  const auto entry = kernel().files.find(descriptor);
  return entry != kernel().files.end() ? entry->second : nullptr;
}

int open_npu(int flags) {
  const std::lock_guard lock(kernel().mutex);
  device_opened = true;
  if (const int error = injected_error("open")) return result_of(error);
  if ((flags & O_ACCMODE) != O_RDWR || (flags & O_CLOEXEC) == 0) {
    kernel().npu.record.violations.emplace_back("the device needs O_RDWR and deserves O_CLOEXEC");
  }
  const int descriptor = memfd_create("amdxdna", MFD_CLOEXEC);
  if (descriptor < 0 || ftruncate(descriptor, off_t{1} << 46) != 0) return -1;
  const int backing = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  kernel().files[descriptor] = std::make_shared<Client>(kernel().npu, backing);
  return descriptor;
}

int open_path(const char* path, int flags, mode_t mode) {
  const std::string_view name = path;
  if (name.starts_with("/dev/accel/")) return open_npu(flags);
  for (const char* prefix : {"/sys/bus/pci/devices", "/sys/module/amdxdna", "/lib/firmware",
                             "/proc/sys/kernel/osrelease"}) {
    if (!name.starts_with(prefix)) continue;
    const std::lock_guard lock(kernel().mutex);
    const std::string mock = kernel().npu.settings.machine + path;
    return syscall(SYS_openat, AT_FDCWD, mock.c_str(), flags, mode);
  }
  return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int control(int descriptor, unsigned long request, void* argument) {
  if (device_opened) {
    const std::lock_guard lock(kernel().mutex);
    if (const auto client = client_of(descriptor)) {
      const Client::Ioctl* entry = Client::find_ioctl(request);
      if (entry == nullptr) {
        kernel().npu.record.violations.push_back(fmt::format("unknown ioctl {:#x}", request));
        return result_of(EINVAL);
      }
      if (const int error = injected_error(entry->name)) return result_of(error);
      if (argument == nullptr) return result_of(EFAULT);
      return result_of((*client.*entry->handler)(UserStruct(argument)));
    }
  }
  return syscall(SYS_ioctl, descriptor, request, argument);
}

void* map(void* address, size_t size, int protection, int flags, int descriptor, off_t offset) {
  const auto pass_on = [&] {
    return reinterpret_cast<void*>(
        syscall(SYS_mmap, address, size, long{protection}, long{flags}, long{descriptor}, offset));
  };
  if (!device_opened || descriptor < 0) return pass_on();
  const std::lock_guard lock(kernel().mutex);
  const auto client = client_of(descriptor);
  if (!client) return pass_on();

  const int error = injected_error("mmap");
  const auto object = client->object_to_map(offset, size, flags);
  if (error != 0 || !object) {
    errno = error != 0 ? error : EINVAL;
    return MAP_FAILED;
  }
  void* const mapped = pass_on();
  if (mapped == MAP_FAILED) return mapped;
  object->user_address = reinterpret_cast<uintptr_t>(mapped);
  kernel().mappings.push_back({object->user_address, size, client, object});
  return mapped;
}

int unmap(void* address, size_t size) {
  if (device_opened) {
    const std::lock_guard lock(kernel().mutex);
    const auto start = reinterpret_cast<uintptr_t>(address);
    const auto overlaps = [&](const Mapping& mapping) {
      return start < mapping.start + mapping.size && mapping.start < start + size;
    };
    std::vector<Mapping>& mappings = kernel().mappings;
    while (std::ranges::any_of(mappings, overlaps)) {
      const auto entry = std::ranges::find_if(mappings, overlaps);
      const Mapping mapping = std::move(*entry);
      mappings.erase(entry);
      mapping.client->unmap(*mapping.object);
    }
  }
  return syscall(SYS_munmap, address, size);
}

int close_file(int descriptor) {
  int error = 0;
  if (device_opened) {
    const std::lock_guard lock(kernel().mutex);
    // Linux closes the file even when it reports an error.
    if (const auto client = client_of(descriptor)) {
      error = injected_error("close");
      kernel().files.erase(descriptor);
    }
  }
  return syscall(SYS_close, descriptor) != 0 ? -1 : result_of(error);
}

__attribute__((destructor)) void print_summary() {
  if (!device_opened || kernel().under_test) return;
  const Record summary = record();
  for (const auto* lines : {&summary.kernel_log, &summary.violations}) {
    for (const std::string& line : *lines) std::fprintf(stderr, "stand-in: %s\n", line.c_str());
  }
  std::fprintf(stderr, "stand-in: %d commands, %zu violations, %d leaks\n", summary.commands,
               summary.violations.size(),
               summary.open_files + summary.mappings + summary.abandoned_handles);
}

}  // namespace

void reset(const Settings& settings) {
  const std::lock_guard lock(kernel().mutex);
  kernel().npu.settings = settings;
  kernel().npu.record = {};
  kernel().under_test = true;
}

Record record() {
  const std::lock_guard lock(kernel().mutex);
  Record result = kernel().npu.record;
  result.open_files = static_cast<int>(kernel().files.size());
  result.mappings = static_cast<int>(kernel().mappings.size());
  return result;
}

}  // namespace heddle::stand_in

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" {

STAND_IN_API int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return heddle::stand_in::open_path(path, flags, mode);
}

STAND_IN_API int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  return heddle::stand_in::control(descriptor, request, argument);
}

STAND_IN_API void* mmap(void* address, size_t size, int protection, int flags, int descriptor,
                        off_t offset) noexcept {
  return heddle::stand_in::map(address, size, protection, flags, descriptor, offset);
}

STAND_IN_API int munmap(void* address, size_t size) noexcept {
  return heddle::stand_in::unmap(address, size);
}

STAND_IN_API int close(int descriptor) { return heddle::stand_in::close_file(descriptor); }

STAND_IN_API int open64(const char* path, int flags, ...) __attribute__((alias("open")));
STAND_IN_API void* mmap64(void* address, size_t size, int protection, int flags, int descriptor,
                          off64_t offset) noexcept __attribute__((alias("mmap")));

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
