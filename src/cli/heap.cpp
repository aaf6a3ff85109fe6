// Prepares the program's heap before `main`. A compile is so short that taking its memory from the
// kernel a page at a time would be a sixth of it. All here is advice, which the system may ignore.
#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>

namespace {

constexpr int kGrowthBytes = 32 << 20;
constexpr uintptr_t kHugePageBytes = 2 << 20;
/// About what the smallest compile uses.
constexpr size_t kEagerBytes = 320 << 10;

/// Takes up the heap as far as the first huge page. Nothing touches it.
char* filler = nullptr;

[[gnu::constructor]] void prepare_heap() {
  ::mallopt(M_TOP_PAD, kGrowthBytes);
  ::mallopt(M_MMAP_THRESHOLD, kGrowthBytes);
  ::mallopt(M_TRIM_THRESHOLD, 2 * kGrowthBytes);
  // The allocator writes just past a block, and a small page there would rule out a huge one.
  filler = static_cast<char*>(::malloc(kGrowthBytes / 2));
  if (!filler) return;
  const size_t gap = kHugePageBytes - reinterpret_cast<uintptr_t>(filler) % kHugePageBytes;
  ::madvise(filler + gap, kGrowthBytes, MADV_HUGEPAGE);
  ::madvise(filler + gap, kEagerBytes, MADV_POPULATE_WRITE);
  filler = static_cast<char*>(::realloc(filler, gap));
}

}  // namespace
