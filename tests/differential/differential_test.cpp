#include "common/testing.h"
#include "comparison.h"

namespace heddle::testing {
namespace {

void expect_agreement(const std::vector<Subject>& subjects, unsigned least) {
  Comparison comparison = must(Comparison::open({"interp", "sim"}));
  for (const Subject& subject : subjects) EXPECT_EQ(comparison.run(subject), "");
  ASSERT_EQ(comparison.tallies().size(), 3);
  for (const auto& [name, tally] : comparison.tallies()) EXPECT_GE(tally.agreed, least) << name;
}

constexpr unsigned kBatch = 50;

class Csmith : public ::testing::TestWithParam<unsigned> {};

TEST_P(Csmith, AgreesWithTheHostCompiler) {
  if (csmith_include_path().empty()) GTEST_SKIP() << "Csmith is not installed";
  expect_agreement(must(csmith_subjects(GetParam(), kBatch)), kBatch * 3 / 4);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Csmith, ::testing::Range(0U, 6 * kBatch, kBatch));

TEST(RandomIr, AgreesWithTheInterpreter) { expect_agreement(must(ir_subjects(1, kBatch)), 45); }

TEST(Comparison, NoticesAWrongResult) {
  Subject subject = must(ir_subjects(1, 1))[0];
  ++subject.expected_output.back();
  EXPECT_TRUE(contains(must(Comparison::open({"sim"})).run(subject), "sim -O2: wrong result"));
}

}  // namespace
}  // namespace heddle::testing
