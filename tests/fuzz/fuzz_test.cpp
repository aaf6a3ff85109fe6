// Keeps the fuzz targets alive without libFuzzer, and replays what it has found.
#include <algorithm>
#include <random>

#include "common/testing.h"
#include "mutate_words.h"
#include "targets.h"

namespace heddle::testing {
namespace {

using Fuzz = ::testing::TestWithParam<FuzzTarget>;

TEST_P(Fuzz, AcceptsSeedsAndSurvivesTheirMutations) {
  const std::vector<Bytes> seeds = GetParam().seeds();
  EXPECT_GT(std::ranges::count_if(seeds, GetParam().run), 0);
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 100; ++round) {
    Bytes input = seeds[random() % seeds.size()];
    if (random() % 100 < GetParam().word_percent) {
      const std::string text = mutate_words(text_of(input), random());
      input.assign(text.begin(), text.end());
    } else {
      for (int flip = 0; flip < 2; ++flip) input[random() % input.size()] ^= 1 << random() % 8;
    }
    if (round % 8 == 0) input.resize(random() % input.size());
    refused += GetParam().run(input) ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

TEST_P(Fuzz, SurvivesWhatOnceFailed) {
  for (const Bytes& input : read_files("tests/fuzz/found", fmt::format(".{}", GetParam().name))) {
    EXPECT_NO_THROW(GetParam().run(input)) << text_of(input);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Fuzz, ::testing::ValuesIn(fuzz_targets()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace heddle::testing
