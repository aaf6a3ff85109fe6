// `heddle reduce`, as a user runs it.
#include <algorithm>

#include "common/process.h"
#include "common/random_program.h"
#include "common/testing.h"
#include "ir/text.h"
#include "support/file.h"
#include "transform/pass_manager.h"
#include "transform/reducer.h"

namespace heddle::testing {
namespace {

TEST(Reduce, LeavesLittleButTheFault) {
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    const auto module = seed > 4 ? random_vector_program(seed) : random_program(seed, 15);
    if (seed % 2 == 0) must(transform::run_passes(*module, transform::kLower));
    const std::string text = ir::print(*module);
    const auto has_store = [&](const std::string& next) {
      return next.find("store ") != std::string::npos;
    };
    const std::string reduced = must(transform::reduce(text, "a.loom", has_store));
    EXPECT_TRUE(has_store(reduced));
    EXPECT_GT(std::ranges::count(text, '\n'), 50);
    EXPECT_LE(std::ranges::count(reduced, '\n'), 10) << reduced;
  }
}

TEST(Reduce, RunsTheUsersCommand) {
  const ScratchFolder folder;
  const std::string input = folder.write("it's.loom", R"(
    func.def @unused() { func.return }
    func.def public @f() -> (i32) {
      %zero = scalar.constant 0 : i32
      %seven = scalar.constant 7 : i32
      %square = scalar.muli %seven, %seven : i32
      %quotient = scalar.divsi %square, %zero : i32
      %sum = scalar.addi %quotient, %square : i32
      func.return %sum : i32
    })");
  const std::string output = folder.path("small.loom");
  const std::string divides =
      "'" + build_path("bin/heddle") + "' run \"$1\" --device interp 2>&1 | grep -q 'by zero'";
  ASSERT_EQ(run_heddle({"reduce", input, "-o", output, "--test", divides}).status, 0);
  const std::string reduced = must(read_text_file(output));
  EXPECT_TRUE(contains(reduced, "divsi"));
  for (const char* gone : {"muli", "addi", "unused"}) EXPECT_FALSE(contains(reduced, gone));

  EXPECT_TRUE(contains(run_heddle({"reduce", input, "--test", "grep -q muli"}).out, "muli"));
  for (const char* test : {"false", "sleep 100; true"}) {
    const ProcessResult result =
        run_heddle({"reduce", input, "-o", output, "--timeout", "1", "--test", test});
    EXPECT_TRUE(contains(result.err, "the test does not succeed on the program as it is"));
    EXPECT_EQ(must(read_text_file(output)), reduced);
  }
}

}  // namespace
}  // namespace heddle::testing
