#include <random>

#include "analysis/trip_count.h"
#include "common/testing.h"
#include "ir/evaluate.h"
#include "ir/text.h"
#include "ir/verifier.h"

namespace heddle::testing {
namespace {

using namespace ir;
using namespace analysis;

bool admits(const Facts& facts, uint64_t value) {
  return either(facts, Facts::exactly(facts.bits, value)) == facts;
}

/// A few numbers that lie close together or share bits, and the facts that cover them.
struct Sample {
  std::vector<uint64_t> values;
  Facts facts;
};

Sample draw_sample(std::mt19937_64& random, unsigned bits) {
  const uint64_t power = uint64_t{1} << random() % bits;
  const uint64_t centres[] = {0, 1, power, -power, uint64_t{1} << (bits - 1), random()};
  const uint64_t centre = centres[random() % std::size(centres)];
  const uint64_t half_the_bits = random();
  const uint64_t spreads[] = {0, 3, 15, power, half_the_bits & random()};
  const uint64_t spread = spreads[random() % std::size(spreads)];
  const uint64_t shift = random() % 2 * spread / 2;
  Sample sample;
  for (int i = 0; i < 4; ++i) {
    const uint64_t value = (centre + (random() & spread) - shift) & low_mask(bits);
    const Facts exact = Facts::exactly(bits, value);
    sample.values.push_back(value);
    sample.facts = i == 0 ? exact : either(sample.facts, exact);
  }
  return sample;
}

TEST(Facts, AdmitEveryResultOfEveryOperation) {
  std::mt19937_64 random(1);
  unsigned informative = 0;
  for (int round = 0; round < 20'000; ++round) {
    const Type type = std::array{kI1, kI8, kI32, kI64}[round % 4];
    const auto opcode = static_cast<Opcode>(static_cast<int>(Opcode::kAddI) + random() % 17);
    ASSERT_EQ(info(opcode).form, Form::kIntBinary);
    const Sample left = draw_sample(random, type.bits());
    const Sample right = draw_sample(random, type.bits());
    const Facts facts = binary_facts(opcode, left.facts, right.facts);
    informative += facts != Facts::unknown(type.bits());
    for (const uint64_t a : left.values) {
      for (const uint64_t b : right.values) {
        if (opcode >= Opcode::kShlI && b >= type.bits()) continue;
        const auto result = evaluate({opcode, Predicate::kNone, type, type}, a, b);
        ASSERT_TRUE(!result || admits(facts, *result)) << info(opcode).name << " " << a << " " << b;
      }
    }
  }
  EXPECT_GT(informative, 12'000u);
}

TEST(Facts, AgreeWithEveryComparison) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 10'000; ++round) {
    const unsigned bits = std::array{1, 8, 32, 64}[round % 4];
    const auto predicate = static_cast<Predicate>(static_cast<int>(Predicate::kEq) + random() % 10);
    const Sample left = draw_sample(random, bits);
    const Sample right = draw_sample(random, bits);
    const Facts assumed = assuming(left.facts, predicate, right.facts);
    for (const uint64_t a : left.values) {
      for (const uint64_t b : right.values) {
        const bool holds = compare_integers(predicate, bits, a, b);
        ASSERT_EQ(decide(predicate, left.facts, right.facts).value_or(holds), holds);
        ASSERT_TRUE(!holds || admits(assumed, a))
            << predicate_name(predicate) << " " << a << " " << b;
      }
    }
  }
}

/// The function `@f`, analysed.
struct Analysed {
  explicit Analysed(std::string_view text) : module(must(parse_module(text, "test.loom"))) {
    must(verify(*module));
  }

  Value value(std::string_view name) const {
    for (uint32_t i = 0; i < function.value_count(); ++i) {
      if (module->text(function[Value{i}].name) == name && function.block_of(Value{i}))
        return Value{i};
    }
    throw std::runtime_error("no such value");
  }
  /// The operation that gives a value.
  Op op(std::string_view name) const { return function[value(name)].op; }
  Op store_of(std::string_view name) const { return function[value(name)].uses[0].user; }

  std::unique_ptr<Module> module;
  const Function& function = *module->find_function("f");
  Dominance dominance{function};
  Loops loops{function, dominance};
  Ranges ranges{function, dominance};
  Aliasing aliasing{function};
};

constexpr std::string_view kWalk = R"(
func.def @f(%a: buffer, %b: buffer, %other: buffer) {
  %from, %to = buffer.assume.noalias %a, %b : buffer, buffer
  %zero = scalar.constant 0 : i32
  %one = scalar.constant 1 : i32
  %back = scalar.constant -3 : i32
  %limit = scalar.constant 100 : i32
  %step = scalar.constant 8 : i32
  cfg.br ^header(%zero: i32, %to: buffer)
^header(%i: i32, %p: buffer):
  %input = buffer.load %from : i32
  %unknown = buffer.load %other : i32
  %behind = buffer.advance %p[%back * 4] : i32
  %earlier = buffer.load %behind : i32
  %q = buffer.advance %p[%one * 4] : i32
  %later = buffer.load %q : i32
  buffer.store %input, %p : i32
  %next = scalar.addi %i, %step : i32
  %again = scalar.cmpi slt, %next, %limit : i32
  cfg.cond_br %again, ^latch, ^exit
^latch:
  cfg.br ^header(%next: i32, %q: buffer)
^exit:
  func.return
})";

TEST(Loops, AreCountedAndBoundTheirCounters) {
  const Analysed code(kWalk);
  ASSERT_EQ(code.loops.all().size(), 1u);
  const Loop& loop = code.loops.all().front();
  EXPECT_EQ(loop.preheader, code.function.entry());
  EXPECT_EQ(loop.blocks.size(), 2u);
  EXPECT_EQ(find_induction(code.function, code.loops, loop, code.value("p")).value().scale, 4);
  EXPECT_EQ(find_trip_count(code.function, code.loops, loop, code.ranges).value().constant, 13u);
  EXPECT_FALSE(find_countdown(code.function, code.loops, loop));

  const Facts counter = code.ranges.of(code.value("i"));
  EXPECT_EQ(counter.unsigned_max, 96u);
  EXPECT_EQ(counter.trailing_zeros(), 3u);
}

TEST(Loops, ACycleWithTwoWaysInIsNone) {
  const Analysed code(R"(
func.def @f(%c: i1) {
  cfg.cond_br %c, ^one, ^other
^one:
  cfg.br ^other
^other:
  cfg.br ^one
})");
  EXPECT_TRUE(code.loops.all().empty());
}

TEST(Aliasing, FindsTheDistanceOfEachDependence) {
  const Analysed code(kWalk);
  const Op store = code.store_of("input");
  const auto distance = [&](Op first, Op second) {
    return code.aliasing.conflict_distance(code.loops, code.loops.all().front(), first, second);
  };
  EXPECT_FALSE(code.aliasing.may_conflict(store, code.op("input")));
  EXPECT_FALSE(code.aliasing.may_conflict(store, code.op("earlier")));
  EXPECT_TRUE(code.aliasing.may_conflict(store, code.op("unknown")));
  EXPECT_EQ(distance(store, code.op("input")), std::nullopt);
  EXPECT_EQ(distance(store, code.op("unknown")), 1u);
  EXPECT_EQ(distance(store, code.op("earlier")), 3u);
  EXPECT_EQ(distance(code.op("earlier"), store), std::nullopt);
  EXPECT_EQ(distance(code.op("later"), store), 1u);
  EXPECT_EQ(distance(store, store), std::nullopt);
}

TEST(Aliasing, APromiseInsideALoopHoldsForOneTrip) {
  const Analysed code(R"(
func.def @f(%a: buffer, %b: buffer) {
  cfg.br ^header(%a: buffer, %b: buffer)
^header(%x: buffer, %y: buffer):
  %from, %to = buffer.assume.noalias %x, %y : buffer, buffer
  %word = buffer.load %from : i32
  buffer.store %word, %to : i32
  cfg.br ^header(%y: buffer, %x: buffer)
})");
  const Op store = code.store_of("word");
  EXPECT_FALSE(code.aliasing.may_conflict(store, code.op("word")));
  EXPECT_EQ(
      code.aliasing.conflict_distance(code.loops, code.loops.all().front(), store, code.op("word")),
      1u);
}

}  // namespace
}  // namespace heddle::testing
