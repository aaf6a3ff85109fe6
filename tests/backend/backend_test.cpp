#include <cstdlib>

#include "common/testing.h"
#include "harness.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "random_program.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

/// HEDDLE_SEEDS=FIRST,COUNT runs other programs, or more.
TEST(RandomPrograms, AgreeWithTheInterpreter) {
  const char* wanted = std::getenv("HEDDLE_SEEDS");
  const std::vector<std::string_view> range = split(wanted ? wanted : "0,60", ',');
  const auto first = static_cast<uint32_t>(parse_integer(range.front()).value_or(0));
  const auto count = static_cast<uint32_t>(parse_integer(range.back()).value_or(1));
  for (uint32_t seed = first; seed < first + count; ++seed) {
    const std::unique_ptr<ir::Module> module = make_random_program(seed);
    add_start(*module);
    must(ir::verify(*module));
    for (const bool optimize : {false, true}) {
      const Result<KernelRun> run = run_and_compare(*module, optimize, seed);
      ASSERT_TRUE(run.ok()) << "seed " << seed << (optimize ? " -O2: " : " -O0: ")
                            << run.error().text() << ir::print(*module);
    }
  }
}

}  // namespace
}  // namespace heddle::testing
