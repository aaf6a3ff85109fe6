// Passes must not change what a program does. The interpreter is the witness.
//
// HEDDLE_RANDOM_PROGRAMS=N in the environment runs more programs.

#include <cstdlib>
#include <random>
#include <set>

#include "common/random_program.h"
#include "common/testing.h"
#include "interp/interpreter.h"
#include "ir/clone.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "support/text.h"
#include "transform/pass_manager.h"
#include "transform/scalarize.h"

namespace heddle::testing {
namespace {

using namespace ir;
using namespace transform;

uint64_t program_count() {
  const char* asked = std::getenv("HEDDLE_RANDOM_PROGRAMS");
  return asked ? parse_integer(asked).value() : 120;
}

std::unique_ptr<Module> parse(std::string_view text) {
  auto module = must(parse_module(text, "test.loom"));
  must(verify(*module));
  return module;
}

std::unique_ptr<Module> after(const Module& module, std::string_view passes) {
  auto copy = clone_module(module);
  must(run_passes(*copy, passes));
  must(verify(*copy));
  return copy;
}

void flatten(std::string_view names, std::vector<std::string_view>& passes) {
  for (const std::string_view name : split(names, ',')) {
    const std::string_view sequence = find_pass(name)->sequence;
    sequence.empty() ? passes.push_back(name) : flatten(sequence, passes);
  }
}

/// Checks a random program after each pass that changes it, and notes those passes.
void check(std::unique_ptr<Module> module, uint64_t seed, std::string_view names,
           std::set<std::string_view>& active) {
  const Bytes expected = must(interpret_random_program(*module, seed));
  const PassOptions options{.preferences = {.native_bits = seed % 8 == 7 ? 64u : 32u}};
  std::vector<std::string_view> passes;
  flatten(names, passes);
  std::string before = print(*module);
  for (const std::string_view pass : passes) {
    must(run_passes(*module, pass, options));
    std::string text = print(*module);
    if (text == before) continue;
    SCOPED_TRACE(fmt::format("seed {}, '{}' on\n{}", seed, pass, before));
    must(verify(*module));
    ASSERT_EQ(must(interpret_random_program(*module, seed)), expected);
    active.insert(find_pass(pass)->name);
    before = std::move(text);
  }
}

TEST(RandomPrograms, SurviveEachStepOfOptimize) {
  std::set<std::string_view> active;
  for (uint64_t seed = 0; seed < program_count() / 2 && !HasFailure(); ++seed)
    check(random_program(seed, 20), seed, kOptimize, active);
  std::vector<std::string_view> steps;
  flatten(kOptimize, steps);
  for (const std::string_view step : steps) {
    // These programs have no configuration, and their target no vector unit.
    if (step == "resolve-config" || step == "vectorize") continue;
    EXPECT_TRUE(active.contains(step)) << "no program gives '" << step << "' work";
  }
}

TEST(RandomPrograms, SurvivePassesInAnyOrder) {
  std::set<std::string_view> active;
  for (uint64_t seed = 0; seed < program_count() && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    std::string names(seed % 2 == 0 ? kTidy : "dce");
    for (unsigned i = 0, lowered_at = random() % 6; i < 12; ++i) {
      const std::string_view name = all_passes()[random() % all_passes().size()].name;
      if (name != kOptimize) names += fmt::format(",{}", i == lowered_at ? kLower : name);
    }
    const uint64_t other = 1'000'000 + seed;
    check(seed % 3 == 2 ? random_vector_program(other) : random_program(other, 20), other, names,
          active);
  }
}

TEST(RandomVectorPrograms, SurviveEachStepOfOptimize) {
  std::set<std::string_view> active;
  for (uint64_t seed = 0; seed < program_count() / 6 && !HasFailure(); ++seed) {
    check(random_vector_program(seed, 16, true), seed, "optimize,scalarize,tighten-loops", active);
  }
  EXPECT_TRUE(active.contains("scalarize"));
}

TEST(RandomVectorPrograms, KeepOnlyWhatTheTargetHas) {
  for (uint64_t seed = 0; seed < program_count() && !HasFailure(); ++seed) {
    const auto module = random_vector_program(seed, 16, true);
    const Bytes expected = must(interpret_random_program(*module, seed));
    const auto has_type = [&](Type type) {
      if (seed % 5 == 0) return false;
      if (type.element() == kI1) return seed % 2 == 0 && type.lanes() == 16;
      return type.bytes() == 64 || type.bytes() == 8;
    };
    const auto has_operation = [](const Function& function, Op op) {
      const OpData& data = function[op];
      if (data.form() == Form::kLanes) return data.scalar_opcode() == Opcode::kCmpI;
      return !is_vector_form(data.form()) || data.opcode == Opcode::kVectorConstant ||
             data.opcode == Opcode::kLaneSelect;
    };
    must(run_passes(*module, seed % 4 < 2 ? kLower : kOptimize));
    scalarize(
        *module,
        {.has_type = has_type, .has_operation = has_operation, .passes_vectors = seed % 3 == 0});
    must(verify(*module));
    must(run_passes(*module, kCleanup));
    SCOPED_TRACE(fmt::format("seed {}", seed));
    ASSERT_EQ(must(interpret_random_program(*module, seed)), expected);
    for (const auto& function : module->functions()) {
      function->walk([&](Op op) {
        EXPECT_TRUE(has_operation(*function, op));
        for (const Type type : function->types((*function)[op].operands)) {
          EXPECT_TRUE(!type.is_vector() || has_type(type));
        }
      });
    }
  }
}

Result<std::vector<uint64_t>> call(const Module& module, uint64_t first, uint64_t second = 0) {
  const interp::Argument arguments[] = {{.bits = first}, {.bits = second}};
  return interp::run(*module.find_function("f"), arguments, {.max_steps = 4000});
}

TEST(Division, ByAConstantIsExact) {
  for (const std::string_view opcode : {"divui", "divsi", "remui", "remsi"}) {
    for (const int64_t divisor :
         {1, -1, 2, 3, -3, 7, 10, -16, 255, 320, 641, 65535, 1'000'000'007, INT32_MAX, INT32_MIN}) {
      for (const std::string_view limit :
           {"shrui %x, %none", "shrui %x, %half", "shrsi %x, %half", "andi %x, %mask"}) {
        const auto module = parse(fmt::format(R"(
func.def public @f(%x: i32, %unused: i32) -> (i32) {{
  %none = scalar.constant 0 : i32
  %half = scalar.constant 16 : i32
  %mask = scalar.constant 0x3ffff : i32
  %d = scalar.constant {} : i32
  %n = scalar.{} : i32
  %q = scalar.{} %n, %d : i32
  func.return %q : i32
}})",
                                              divisor, limit, opcode));
        const auto expanded = after(*module, "expand-division");
        ASSERT_FALSE(contains(print(*expanded), opcode));
        // The error of a reciprocal is greatest just below the last multiple.
        const int64_t last_signed = INT32_MAX / divisor * divisor;
        const int64_t last_unsigned = UINT32_MAX / uint32_t(divisor) * uint32_t(divisor);
        for (const int64_t near :
             {int64_t{0}, divisor, last_signed, -last_signed, last_unsigned, int64_t{INT32_MIN},
              (65535 / divisor * divisor) << 16, 0x3ffff / divisor * divisor}) {
          for (const int64_t offset : {-1, 0, 1}) {
            const uint32_t x = near + offset;
            ASSERT_EQ(must(call(*expanded, x)), must(call(*module, x))) << print(*module) << x;
          }
        }
      }
    }
  }
}

// Eight bits are few enough for counters to wrap around, which is where trip counts go wrong.
TEST(TripCounts, HoldForEveryTestAndStep) {
  std::mt19937 random(3);
  unsigned counted = 0;
  for (const std::string_view predicate :
       {"ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"}) {
    for (const int step : {1, -1, 2, -4, 3}) {
      for (const std::string_view tested : {"%i", "%next"}) {
        for (const int mask : {-1, 0x3c, 0}) {
          const auto module = parse(fmt::format(R"(
func.def public @f(%a: i8, %b: i8) -> (i32) {{
  %mask = scalar.constant {} : i8
  %bias = scalar.constant {} : i8
  %step = scalar.constant {} : i8
  %zero = scalar.constant 0 : i32
  %one = scalar.constant 1 : i32
  %start = scalar.andi %a, %mask : i8
  %bits = scalar.andi %b, %mask : i8
  %limit = scalar.xori %bits, %bias : i8
  %last, %trips = scf.while(%i = %start : i8, %n = %zero : i32) -> (i8, i32) {{
    %next = scalar.addi %i, %step : i8
    %m = scalar.addi %n, %one : i32
    %again = scalar.cmpi {}, {}, %limit : i8
    scf.condition %again, %next, %m : i1, i8, i32
  }} do(%j: i8, %k: i32) {{
    scf.yield %j, %k : i8, i32
  }} {{unroll = {}}}
  func.return %trips : i32
}})",
                                                mask, random() % 64 * 4, step, predicate, tested,
                                                mask == 0 ? 0 : 3));
          const auto optimized = after(*module, kOptimize);
          counted += !contains(print(*optimized), "unroll = 3") && mask != 0;
          for (int i = 0; i < (mask == 0 ? 1 : 4); ++i) {
            const uint64_t a = (random() % 2 * 128 + random() % 9 - 4) & 0xff;
            const uint64_t b = (i % 2 == 0 ? a + random() % 9 - 4 : random()) & 0xff;
            const auto expected = call(*module, a, b);
            if (!expected.ok()) continue;  // It never ends.
            ASSERT_EQ(must(call(*optimized, a, b)), *expected) << print(*module) << a << " " << b;
          }
        }
      }
    }
  }
  EXPECT_GT(counted, 40u);
}

TEST(Promote, ReadsALocalAsVectorsOfTwoTypesAndByLane) {
  const auto module = parse(R"(func.def public @f(%x: f32) -> (i32) {
    %size = scalar.constant 16 : i32
    %local = buffer.alloca<private> align(16) %size : buffer
    %same = buffer.assume.alignment %local {minimum_alignment = 16} : buffer
    %floats = vector.splat %x : vector<4xf32>
    buffer.store %floats, %same : vector<4xf32>
    %words = buffer.load %local : vector<4xi32>
    %first = buffer.load %local : i32
    %sum = vector.reduce<addi> %words, %first : vector<4xi32>, i32
    func.return %sum : i32
  })");
  const interp::Argument x{.bits = 7};
  EXPECT_EQ(must(interp::run(*after(*module, "promote")->find_function("f"), {&x, 1}))[0], 35u);
}

TEST(Scalarize, OffersATargetNoReductionWhoseOrderMatters) {
  const auto changes = [](const char* combiner) {
    const auto module = parse(fmt::format(R"(func.def public @f(%p: buffer, %x: i32) -> (i32) {{
      %lanes = buffer.load %p : vector<16xi32>
      %total = vector.reduce<{}> %lanes, %x : vector<16xi32>, i32
      func.return %total : i32
    }})",
                                          combiner));
    return !scalarize(*module, {.has_type = [](Type) { return true; }}).empty();
  };
  EXPECT_FALSE(changes("addi"));
  EXPECT_TRUE(changes("subi"));
  EXPECT_TRUE(changes("shli"));
}

TEST(LargeFunctions, NeedNoDeepStack) {
  std::string text = "func.def public @f(%x0: i32, %p: buffer) -> (i32) {\n";
  constexpr int kBranches = 1000;
  for (int i = 0; i < kBranches; ++i) {
    text += fmt::format(R"(%k{0} = scalar.constant {0} : i32
%c{0} = scalar.cmpi ult, %x{0}, %k{0} : i32
%x{1} = scf.if %c{0} -> (i32) {{
  %v{0} = buffer.load<volatile> %p : i32
  scf.yield %v{0} : i32
}} else {{ scf.yield %x{0} : i32 }}
)",
                        i, i + 1);
  }
  const auto module = parse(text + fmt::format("func.return %x{} : i32 }}", kBranches));
  EXPECT_GT(after(*module, kOptimize)->find_function("f")->blocks.size(), size_t{kBranches});
}

TEST(PassManager, RefusesWhatItCannotRun) {
  const auto module = parse("func.def @f() { func.return }");
  EXPECT_TRUE(fails_with(run_passes(*module, "remove-unused,csee"), "no pass is called 'csee'"));
  ASSERT_TRUE(module->find_function("f"));
  EXPECT_TRUE(
      fails_with(run_passes(*module->find_function("f"), "inline"), "needs a whole module"));
}

}  // namespace
}  // namespace heddle::testing
