// The library runs on the interpreter, against the host's hardware and its `long double` libm.
#include "runtime/runtime.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "common/dice.h"
#include "common/testing.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ir/text.h"
#include "ir/verifier.h"

namespace heddle::testing {
namespace {

using namespace ir;
using enum Opcode;
using Long = long double;

/// HEDDLE_RANDOM_PROGRAMS asks for a longer run.
int trials() {
  const char* wanted = std::getenv("HEDDLE_RANDOM_PROGRAMS");
  return wanted ? std::atoi(wanted) : 400;
}

std::vector<uint64_t> edge_values(Type type) {
  std::vector<uint64_t> edges;
  const uint64_t infinity = from_double(type, INFINITY);
  const uint64_t least_normal = infinity & -infinity;
  for (const uint64_t size :
       {uint64_t{0}, uint64_t{1}, least_normal - 1, least_normal, from_double(type, 0.5),
        from_double(type, 1) - 1, from_double(type, 1), from_double(type, 1) + 1,
        from_double(type, 2), from_double(type, 2.5), from_double(type, 3), infinity - 1, infinity,
        from_double(type, NAN)}) {
    edges.insert(edges.end(), {size, size | uint64_t{1} << (type.bits() - 1)});
  }
  return edges;
}

/// Favours ties, cancellation against `other`, subnormals and moderate sizes.
uint64_t random_number(Dice& dice, Type type, uint64_t other) {
  const uint64_t mask = low_mask(type.bits());
  if (!type.is_float()) return (dice.number(type.bits()) >> dice.among({0, 0, 0, 33})) & mask;
  const uint64_t sign = dice.below(2) << (type.bits() - 1);
  const double fraction = std::ldexp(static_cast<double>(dice.bits() >> 11), -53);
  const uint64_t moderate = from_double(type, std::ldexp(fraction, dice.below(14) - 3));
  const uint64_t bits = dice.among(
      {dice.bits(), dice.bits() >> (65 - type.bits() + dice.below(14)), moderate, moderate,
       moderate & ~low_mask(dice.below(type.bits() - 8)), other + dice.number(type.bits() - 6),
       from_double(type, 1) + dice.number(type.bits() - 8), dice.among(edge_values(type))});
  return (bits ^ sign) & mask;
}

using Operands = std::array<uint64_t, 3>;

/// Every pair of edge values, and then random ones.
std::vector<Operands> cases(const Types& types) {
  std::vector<Operands> all;
  Dice dice(types[0].key());
  if (types[0].is_float()) {
    const std::vector<uint64_t> edges = edge_values(types[0]);
    const bool has_pair = types.size() > 1 && types[1].is_float();
    for (const uint64_t first : edges) {
      for (const uint64_t second : has_pair ? edges : std::vector<uint64_t>{3}) {
        all.push_back({first, second, dice.among(edges)});
      }
    }
  }
  for (int left = trials(); left > 0; --left) {
    Operands operands{};
    for (size_t i = 0; i < types.size(); ++i) {
      // A third operand is near the product of the others.
      const uint64_t other =
          i < 2 ? operands[0]
                : *evaluate({kMulF, {}, types[0], types[0]}, operands[0], operands[1]);
      operands[i] = random_number(dice, types[i], other);
    }
    all.push_back(operands);
  }
  return all;
}

bool is_nan(Type type, uint64_t bits) {
  return type.is_float() && std::isnan(to_double(type, bits));
}

bool is_defined(const Arithmetic& operation, uint64_t left) {
  if (operation.opcode != kFPToSI && operation.opcode != kFPToUI) return true;
  const Long whole = std::trunc(to_double(operation.operand_type, left));
  const Long limit = std::ldexp(1.0, operation.result_type.bits() - (operation.opcode == kFPToSI));
  return whole < limit && whole >= (operation.opcode == kFPToSI ? -limit : 0);
}

void expect_exact(const Arithmetic& operation, size_t operands) {
  Module module;
  Function& function = module.add_function(module.intern("subject"));
  function.result_types = {operation.result_type};
  ir::Values parameters;
  while (parameters.size() < operands) {
    parameters.push_back(function.add_argument(function.entry(), operation.operand_type));
  }
  Builder builder(function);
  const Op op = builder.create(operation.opcode, parameters, function.result_types);
  function[op].predicate = operation.predicate;
  builder.return_values({function[op].result()});
  const std::string text = print(function);
  runtime::replace_by_calls(module, [](const Arithmetic&) { return true; });
  must(verify(module));
  for (const auto& routine : module.functions()) {
    routine->walk([&](Op left) { ASSERT_NE((*routine)[left].opcode, operation.opcode); });
  }

  for (const auto [left, right, unused] : cases(function.types(parameters))) {
    const std::optional<uint64_t> expected = evaluate(operation, left, right);
    if (!expected || !is_defined(operation, left)) continue;
    const interp::Argument arguments[] = {{{}, left}, {{}, right}};
    const uint64_t got = must(interp::run(function, {arguments, operands}))[0];
    if (is_nan(operation.result_type, got) && is_nan(operation.result_type, *expected)) continue;
    ASSERT_EQ(got, *expected) << fmt::format("{:#x}, {:#x} in\n{}", left, right, text);
  }
}

constexpr Type kFloats[] = {kF16, kBF16, kF32, kF64};

TEST(Arithmetic, IsExact) {
  for (const Type type : kFloats) {
    for (const Opcode opcode : {kAddF, kSubF, kMulF, kDivF, kMinNumF, kMaxNumF}) {
      expect_exact({opcode, {}, type, type}, 2);
    }
    for (const Opcode opcode : {kNegF, kAbsF, kSqrtF}) expect_exact({opcode, {}, type, type}, 1);
  }
}

TEST(Arithmetic, Compares) {
  for (const Type type : kFloats) {
    for (const char* name : {"oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult",
                             "ule", "ugt", "uge", "uno"}) {
      expect_exact({kCmpF, *find_predicate(name), type, kI1}, 2);
    }
  }
}

TEST(Arithmetic, Converts) {
  for (const Type type : kFloats) {
    for (const Type wider : kFloats) {
      if (wider.bits() <= type.bits()) continue;
      expect_exact({kExtF, {}, type, wider}, 1);
      expect_exact({kFPTrunc, {}, wider, type}, 1);
    }
    for (const Type integer : {kI1, kI8, kI32, kI64}) {
      for (const Opcode opcode : {kSIToFP, kUIToFP}) expect_exact({opcode, {}, integer, type}, 1);
      for (const Opcode opcode : {kFPToSI, kFPToUI}) expect_exact({opcode, {}, type, integer}, 1);
    }
  }
}

TEST(Arithmetic, DividesIntegers) {
  for (const Type type : {kI32, kI64}) {
    for (const Opcode opcode : {kDivSI, kDivUI, kRemSI, kRemUI}) {
      expect_exact({opcode, {}, type, type}, 2);
    }
  }
}

/// One function of <cmath>, linked alone.
class Subject {
 public:
  Subject(std::string_view name, Type type, const Types& parameters, Type result)
      : function_(module_.add_function(
            module_.intern(fmt::format("libm.{}{}", name, type == kF32 ? "f" : "")))) {
    for (const Type parameter : parameters) function_.add_argument(function_.entry(), parameter);
    function_.result_types = {result};
    must(runtime::link_library(module_));
    must(verify(module_));
  }

  /// What a pointer parameter points at.
  alignas(8) std::array<uint8_t, 8> memory{};

  uint64_t operator()(const Operands& in) {
    const interp::Argument arguments[] = {{{}, in[0]}, {memory, in[1]}, {{}, in[2]}};
    return must(interp::run(function_, {arguments, function_.parameters().size()}))[0];
  }

 private:
  Module module_;
  Function& function_;
};

template <typename T>
constexpr Type kTypeOf = std::is_pointer_v<T>    ? kBuffer
                         : std::is_integral_v<T> ? integer_type(8 * sizeof(T))
                         : sizeof(T) == 4        ? kF32
                                                 : kF64;

template <typename T>
T from_bits(uint64_t bits, void* memory = nullptr) {
  if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(memory);
  } else {
    return std::bit_cast<T>(
        static_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(bits));
  }
}

template <typename R, typename... Parameters>
void expect_same(std::string_view name, R (*host)(Parameters...)) {
  const Types types = {kTypeOf<Parameters>...};
  Subject subject(name, types[0], types, kTypeOf<R>);
  for (const Operands& in : cases(types)) {
    if (kTypeOf<R> == kI64 && !(std::abs(to_double(types[0], in[0])) < 9e18)) continue;
    alignas(8) std::array<uint8_t, 8> memory{};
    const R expected = [&]<size_t... I>(std::index_sequence<I...>) {
      return host(from_bits<Parameters>(in[I], &memory)...);
    }(std::index_sequence_for<Parameters...>());
    const R got = from_bits<R>(subject(in));
    if (std::isnan(got) && std::isnan(expected)) continue;
    ASSERT_TRUE(got == expected && std::signbit(got) == std::signbit(expected) &&
                (memory == subject.memory))
        << fmt::format("{}({:#x}, {:#x}, {:#x}) is {}, not {}", name, in[0], in[1], in[2], got,
                       expected);
  }
}

TEST(Math, ExactFunctionsMatchTheHost) {
#define EXPECT_SAME(name) (expect_same(#name, ::name), expect_same(#name, ::name##f))
  EXPECT_SAME(trunc), EXPECT_SAME(floor), EXPECT_SAME(ceil), EXPECT_SAME(round), EXPECT_SAME(rint);
  EXPECT_SAME(nearbyint), EXPECT_SAME(roundeven), EXPECT_SAME(lround), EXPECT_SAME(llround);
  EXPECT_SAME(lrint), EXPECT_SAME(llrint), EXPECT_SAME(fmod), EXPECT_SAME(remainder);
  EXPECT_SAME(ldexp), EXPECT_SAME(scalbn), EXPECT_SAME(frexp), EXPECT_SAME(modf);
  EXPECT_SAME(ilogb), EXPECT_SAME(logb), EXPECT_SAME(nextafter), EXPECT_SAME(fdim);
  EXPECT_SAME(fma), EXPECT_SAME(sqrt), EXPECT_SAME(fabs);
#undef EXPECT_SAME
}

/// In units of the last place. A wrong special value or sign of zero counts as infinite.
double error_of(Type type, uint64_t bits, Long exact) {
  const double got = to_double(type, bits);
  const double nearest = type == kF32 ? static_cast<float>(exact) : static_cast<double>(exact);
  if (std::isnan(got) || std::isnan(exact))
    return std::isnan(got) == std::isnan(exact) ? 0 : INFINITY;
  if (std::signbit(got) != std::signbit(exact)) return INFINITY;
  if (std::isinf(nearest) || exact == 0) return got == nearest ? 0 : INFINITY;
  const int last_place = type == kF32 ? std::max(std::ilogb(exact) - 23, -149)
                                      : std::max(std::ilogb(exact) - 52, -1074);
  return static_cast<double>(std::ldexp(std::abs(got - exact), -last_place));
}

template <typename... Parameters>
void expect_close(std::string_view name, Long (*host)(Parameters...), double limit = 1) {
  for (const Type type : {kF32, kF64}) {
    const Types types = {(static_cast<void>(sizeof(Parameters)), type)...};
    Subject subject(name, type, types, type);
    std::vector<Operands> all = cases(types);
    // The floats that lie nearest to a multiple of pi / 2.
    all.push_back({from_double(type, type == kF32 ? 0xf79d79p72 : 0x16ac5b262ca1ffp797)});
    for (const Operands& in : all) {
      const Long exact = [&]<size_t... I>(std::index_sequence<I...>) {
        return host(to_double(type, in[I])...);
      }(std::index_sequence_for<Parameters...>());
      // C leaves open what `pow` makes of a signalling NaN.
      if (name == "pow" && (is_nan(type, in[0]) || is_nan(type, in[1])) && exact == 1) continue;
      ASSERT_LT(error_of(type, subject(in), exact), limit)
          << fmt::format("{}({:a}, {:a}) in {} bits", name, to_double(type, in[0]),
                         to_double(type, in[1]), type.bits());
    }
  }
}

TEST(Math, ElementaryFunctionsKeepTheirBounds) {
#define EXPECT_CLOSE(name) expect_close(#name, ::name##l)
  EXPECT_CLOSE(exp), EXPECT_CLOSE(exp2), EXPECT_CLOSE(expm1), EXPECT_CLOSE(log), EXPECT_CLOSE(log2);
  EXPECT_CLOSE(log10), EXPECT_CLOSE(log1p), EXPECT_CLOSE(cbrt), EXPECT_CLOSE(hypot);
  EXPECT_CLOSE(sin), EXPECT_CLOSE(cos), EXPECT_CLOSE(tan), EXPECT_CLOSE(asin), EXPECT_CLOSE(acos);
  EXPECT_CLOSE(atan), EXPECT_CLOSE(atan2), EXPECT_CLOSE(sinh), EXPECT_CLOSE(cosh);
  EXPECT_CLOSE(tanh), EXPECT_CLOSE(asinh), EXPECT_CLOSE(acosh), EXPECT_CLOSE(atanh);
  EXPECT_CLOSE(erf);
#undef EXPECT_CLOSE
  expect_close("pow", ::powl, 4);
  expect_close("erfc", ::erfcl, 2);
}

TEST(Math, SiluKeepsItsBoundInEachLane) {
  const auto module = must(parse_module(R"(
    func.def @f(%x: f32) -> (f32) {
      %lanes = vector.splat %x : vector<2xf32>
      %results = vector.siluf %lanes : vector<2xf32>
      %last = vector.extract %results[1] : vector<2xf32> -> f32
      func.return %last : f32
    })",
                                        "a.loom"));
  runtime::replace_by_calls(*module);
  must(verify(*module));
  ASSERT_GT(module->functions().size(), 1);
  for (const Operands& in : cases({kF32})) {
    const Long x = to_double(kF32, in[0]);
    const interp::Argument argument{{}, in[0]};
    const uint64_t got = must(interp::run(*module->find_function("f"), {&argument, 1}))[0];
    ASSERT_LT(error_of(kF32, got, x / (1 + std::exp(-x))), 1) << x;
  }
}

// Their range reduction changes its step every 0.69, and their results leave the floats near 100.
TEST(Math, ActivationsAreOneRoutineAndKeepTheirBoundAtEveryScale) {
  for (const std::string_view name : {"expf", "siluf"}) {
    const auto module = must(parse_module(fmt::format(R"(
      func.def @f(%x: f32) -> (f32) {{
        %y = scalar.{} %x : f32
        func.return %y : f32
      }})",
                                                      name),
                                          "a.loom"));
    runtime::replace_by_calls(*module);
    EXPECT_EQ(module->functions().size(), 2);
    for (int step = -200; step <= 200; ++step) {
      for (const double near : {step * std::log(2.0), (step + 0.01) * std::log(2.0),
                                std::ldexp(1.7, step), std::ldexp(-1.3, step)}) {
        const interp::Argument argument{{}, from_double(kF32, near)};
        const Long x = static_cast<float>(near);
        const uint64_t got = must(interp::run(*module->find_function("f"), {&argument, 1}))[0];
        const Long exact = name == "expf" ? std::exp(x) : x / (1 + std::exp(-x));
        ASSERT_LT(error_of(kF32, got, exact), 1) << name << " of " << x;
      }
    }
  }
}

TEST(Math, RefusesOtherTypesThanCGives) {
  const auto module = must(parse_module("func.decl @libm.sinf(%x: f64) -> (f64)", "a.loom"));
  EXPECT_TRUE(fails_with(runtime::link_library(*module), "there it is (f32) -> (f32)"));
}

}  // namespace
}  // namespace heddle::testing
