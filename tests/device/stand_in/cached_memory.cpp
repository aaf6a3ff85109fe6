#include "device/stand_in/cached_memory.h"

namespace heddle::stand_in {
namespace {

constexpr uint64_t kLineBytes = 64;
constexpr uint8_t kStaleByte = 0xA5;

uint64_t line_start(uint64_t offset) { return offset - offset % kLineBytes; }

}  // namespace

CachedMemory::CachedMemory(std::span<uint8_t> host)
    : host_(host), device_(host.size(), kStaleByte), clean_(device_) {}

bool CachedMemory::is_dirty(uint64_t offset, uint64_t size) const {
  for (uint64_t line = line_start(offset); line < offset + size; line += kLineBytes) {
    if (is_line_dirty(line)) return true;
  }
  return false;
}

void CachedMemory::flush(uint64_t offset, uint64_t size) {
  for (uint64_t line = line_start(offset); line < offset + size; line += kLineBytes) {
    if (is_line_dirty(line)) {
      std::memcpy(&device_[line], &host_[line], kLineBytes);
    } else {
      std::memcpy(&host_[line], &device_[line], kLineBytes);
    }
    std::memcpy(&clean_[line], &device_[line], kLineBytes);
  }
}

bool CachedMemory::is_line_dirty(uint64_t start) const {
  return std::memcmp(&host_[start], &clean_[start], kLineBytes) != 0;
}

}  // namespace heddle::stand_in
