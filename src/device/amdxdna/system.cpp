#include "device/amdxdna/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "support/bits.h"

namespace heddle::device::amdxdna::system {
namespace {

/// Repeats `call`, which says whether it succeeded, for as long as a signal interrupts it.
template <typename Call>
int retrying(Call call) {
  while (!call()) {
    if (errno != EINTR) return errno;
  }
  return 0;
}

int open_path(const std::string& path, int flags, int& descriptor) {
  return retrying([&] { return (descriptor = open(path.c_str(), flags | O_CLOEXEC, 0)) >= 0; });
}

}  // namespace

int open_device(const std::string& path, int& descriptor) {
  return open_path(path, O_RDWR, descriptor);
}

// Not retried: Linux releases the descriptor whatever close() returns.
void close_device(int descriptor) { close(descriptor); }

int control(int descriptor, unsigned long request, void* argument) {
  return retrying([&] { return ioctl(descriptor, request, argument) == 0; });
}

int map(int descriptor, uint64_t offset, size_t size, size_t alignment,
        std::span<uint8_t>& mapping) {
  // Reserve enough to hold an aligned range, map the device over that, and return the rest.
  void* const reserved =
      mmap(nullptr, size + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (reserved == MAP_FAILED) return errno;
  const std::span whole(static_cast<uint8_t*>(reserved), size + alignment);
  const auto start = reinterpret_cast<uintptr_t>(reserved);
  const size_t skipped = align_up(start, alignment) - start;

  const int error = retrying([&] {
    return mmap(&whole[skipped], size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor,
                static_cast<off_t>(offset)) != MAP_FAILED;
  });
  if (error != 0) {
    unmap(whole);
    return error;
  }
  unmap(whole.first(skipped));
  unmap(whole.subspan(skipped + size));
  mapping = whole.subspan(skipped, size);
  return 0;
}

void unmap(std::span<uint8_t> mapping) {
  if (!mapping.empty()) munmap(mapping.data(), mapping.size());
}

bool exists(const std::string& path) {
  int descriptor = -1;
  return open_path(path, O_PATH, descriptor) == 0 && close(descriptor) == 0;
}

std::string read_line(const std::string& path) {
  int descriptor = -1;
  if (open_path(path, O_RDONLY, descriptor) != 0) return "";
  char text[256];
  ssize_t size = 0;
  retrying([&] { return (size = read(descriptor, text, sizeof text)) >= 0; });
  close(descriptor);
  return {text, std::find(text, text + std::max<ssize_t>(size, 0), '\n')};
}

std::vector<std::string> list_folder(const std::string& path) {
  int descriptor = -1;
  if (open_path(path, O_RDONLY | O_DIRECTORY, descriptor) != 0) return {};
  DIR* const folder = fdopendir(descriptor);
  if (folder == nullptr) {
    close(descriptor);
    return {};
  }
  std::vector<std::string> names;
  while (const dirent* entry = readdir(folder)) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  closedir(folder);
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<uint64_t> locked_memory_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_MEMLOCK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return {};
  return limit.rlim_cur;
}

std::string error_text(int error) { return std::generic_category().message(error); }

}  // namespace heddle::device::amdxdna::system
