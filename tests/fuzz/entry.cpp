// libFuzzer's way in. HEDDLE_FUZZ names the target, and HEDDLE_CORPUS a folder for its seeds.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "mutate_words.h"
#include "support/file.h"
#include "targets.h"

namespace {

heddle::testing::FuzzTarget chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  using namespace heddle::testing;
  const char* name = std::getenv("HEDDLE_FUZZ");
  const std::vector<FuzzTarget> targets = fuzz_targets();
  const auto found = std::ranges::find(targets, name != nullptr ? name : "", &FuzzTarget::name);
  if (found == targets.end()) {
    std::fputs("HEDDLE_FUZZ must name a target\n", stderr);
    std::exit(2);
  }
  chosen = *found;
  const char* corpus = std::getenv("HEDDLE_CORPUS");
  if (corpus == nullptr) return 0;
  size_t number = 0;
  for (const heddle::Bytes& seed : chosen.seeds()) {
    require(heddle::write_file(fmt::format("{}/seed-{}", corpus, number++), seed).ok(),
            "cannot write to HEDDLE_CORPUS");
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen.run({data, size});
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  if (seed % 100 >= chosen.word_percent) return LLVMFuzzerMutate(data, size, room);
  const std::string text = heddle::testing::mutate_words(heddle::text_of({data, size}), seed);
  return text.copy(reinterpret_cast<char*>(data), room);
}
