#include "device/cpu/pages.h"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "device/backend.h"

namespace heddle::device::cpu {
namespace {

std::string last_problem() { return std::generic_category().message(errno); }

}  // namespace

Result<std::unique_ptr<Pages>> Pages::create(uint64_t bytes) {
  const uint64_t whole = align_up(bytes, kPageBytes);
  void* start =
      mmap(nullptr, whole + 2 * kMarginBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return Error("cannot reserve {} bytes: {}", bytes, last_problem());
  std::unique_ptr<Pages> pages(new Pages({static_cast<uint8_t*>(start) + kMarginBytes, bytes}));
  HEDDLE_TRY(pages->protect(0, whole, PROT_READ | PROT_WRITE));
  return pages;
}

Pages::~Pages() { munmap(bytes_.data() - kMarginBytes, mapped_bytes()); }

size_t Pages::mapped_bytes() const {
  return align_up(bytes_.size(), kPageBytes) + 2 * kMarginBytes;
}

Status Pages::protect(uint64_t offset, uint64_t size, int rights) const {
  if (mprotect(bytes_.data() + offset, size, rights) == 0) return {};
  return Error("cannot map {} bytes: {}", size, last_problem());
}

}  // namespace heddle::device::cpu
