// Every operation on every type, scalar and lane by lane, against the IR's own arithmetic, on the
// numbers at which it tends to go wrong.
#include <cmath>

#include "common/dice.h"
#include "common/testing.h"
#include "compiler/compile.h"
#include "device/cpu/device.h"
#include "device/cpu/program.h"
#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/text.h"
#include "ir/verify_operation.h"

namespace heddle::testing {
namespace {

using namespace ir;
using enum Opcode;

constexpr Type kTypes[] = {kI1, kI8, kI16, kI32, kI64, kF16, kBF16, kF32, kF64};

std::vector<uint64_t> awkward_numbers(Type type) {
  if (type == kI1) return {0, 1};
  const uint64_t sign = uint64_t{1} << (type.bits() - 1);
  std::vector<uint64_t> numbers = {0, 1, sign, sign - 1, sign + 1, low_mask(type.bits())};
  if (type.is_float()) {
    for (const double value :
         {1.0, -1.0, 0.3, 2.5, -127.9, 255.5, 4e4, 3e9, -3e9, 1e19, HUGE_VAL}) {
      numbers.push_back(from_double(type, value));
    }
    return numbers;
  }
  for (const uint64_t value :
       std::initializer_list<uint64_t>{2, 3, 7, 9, 31, 0xff, 0xffff, 0xffffffff, 1000000007,
                                       0x8000008000000401, ~uint64_t{6}}) {
    numbers.push_back(value & low_mask(type.bits()));
  }
  return numbers;
}

std::vector<Arithmetic> all_operations() {
  std::vector<Arithmetic> all;
  for (int number = int(kAddI); number <= int(kBitcast); ++number) {
    const auto opcode = static_cast<Opcode>(number);
    const Form form = info(opcode).form;
    for (const Type type : kTypes) {
      if (form == Form::kCast) {
        for (const Type to : kTypes) {
          if (is_valid_cast(opcode, type, to)) all.push_back({opcode, {}, type, to});
        }
      } else if ((form >= Form::kFloatUnary) != type.is_float() || opcode == kExpF ||
                 opcode == kSiluF) {
        continue;
      } else if (opcode != kCmpI && opcode != kCmpF) {
        all.push_back({opcode, {}, type, type});
      }
      for (int code = 0; (opcode == kCmpI || opcode == kCmpF) && code <= int(Predicate::kOrd);
           ++code) {
        const auto predicate = static_cast<Predicate>(code);
        if (is_valid_predicate(predicate, type.is_float()))
          all.push_back({opcode, predicate, type, kI1});
      }
    }
  }
  return all;
}

bool is_binary(Opcode opcode) {
  const Form form = info(opcode).form;
  return form != Form::kCast && form != Form::kIntUnary && form != Form::kFloatUnary;
}

/// None where the IR leaves the result open.
std::optional<uint64_t> defined_result(const Arithmetic& operation, uint64_t left, uint64_t right) {
  const Opcode opcode = operation.opcode;
  if (opcode >= kShlI && opcode <= kShrUI && right >= operation.operand_type.bits()) return {};
  if (opcode == kFPToSI || opcode == kFPToUI) {
    const double value = std::trunc(to_double(operation.operand_type, left));
    const double limit = std::ldexp(1.0, int(operation.result_type.bits()) - (opcode == kFPToSI));
    if (!(value < limit && value >= (opcode == kFPToSI ? -limit : 0))) return {};
  }
  return evaluate(operation, left, right);
}

struct Case {
  Arithmetic operation;
  /// 0 for a scalar.
  unsigned lanes = 0;
  /// The right operand, if it is a constant.
  std::optional<uint64_t> constant;
};

/// Writes `void name(const uint64_t* left, const uint64_t* right, uint64_t* out)`. Operands are cut
/// from those words, whose other bits are noise, and results are extended to them.
void add_function(Module& module, const Case& each, const std::string& name) {
  Function& function = module.add_function(module.intern(name));
  function.is_public = true;
  Builder build(function);
  for (int i = 0; i < 3; ++i) function.add_argument(function.entry(), kBuffer);
  const auto shaped = [&](Type type) { return each.lanes ? vector_type(type, each.lanes) : type; };
  const auto convert = [&](Opcode opcode, Value value, Type to) {
    return function.type(value) == shaped(to) ? value : build.cast(opcode, value, shaped(to));
  };
  const auto [opcode, predicate, from, to] = each.operation;
  const auto read = [&, type = from](size_t index) {
    const Value word = build.load(shaped(kI64), function.parameters()[index]);
    return convert(kBitcast, convert(kTruncI, word, integer_type(type.bits())), type);
  };
  const Value left = read(0);
  const Value right = each.constant ? build.constant(shaped(from), *each.constant) : read(1);
  const Value result = predicate != Predicate::kNone      ? build.compare(predicate, left, right)
                       : info(opcode).form == Form::kCast ? build.cast(opcode, left, shaped(to))
                       : is_binary(opcode)                ? build.binary(opcode, left, right)
                                                          : build.unary(opcode, left);
  build.store(convert(kExtUI, convert(kBitcast, result, integer_type(to.bits())), kI64),
              function.parameters()[2]);
  build.return_values();
}

using Compiled = void (*)(const uint64_t*, const uint64_t*, uint64_t*);

void check(const Case& each, Compiled compiled, Dice& dice) {
  const auto [opcode, predicate, from, to] = each.operation;
  const std::vector<uint64_t> lefts = awkward_numbers(from);
  const std::vector<uint64_t> rights = each.constant       ? std::vector{*each.constant}
                                       : is_binary(opcode) ? lefts
                                                           : std::vector<uint64_t>{0};
  std::vector<uint64_t> words[2];
  std::vector<uint64_t> expected;
  for (const uint64_t left : lefts) {
    for (const uint64_t right : rights) {
      const std::optional<uint64_t> result = defined_result(each.operation, left, right);
      if (!result) continue;
      expected.push_back(*result);
      const uint64_t noise = dice.bits();
      words[0].push_back(left | (noise & ~low_mask(from.bits())));
      words[1].push_back(right | (~noise & ~low_mask(from.bits())));
    }
  }
  const size_t step = std::max(each.lanes, 1U);
  for (auto& side : words) side.resize(align_up(expected.size(), step), 1);
  std::vector<uint64_t> actual(words[0].size());
  for (size_t at = 0; at < actual.size(); at += step) {
    compiled(&words[0][at], &words[1][at], &actual[at]);
  }
  for (size_t i = 0; i < expected.size(); ++i) {
    const bool are_nans = to.is_float() && std::isnan(to_double(to, expected[i])) &&
                          std::isnan(to_double(to, actual[i]));
    ASSERT_TRUE(actual[i] == expected[i] || are_nans) << fmt::format(
        "{} {} of {} bits to {}, {} lanes, on {:#x} and {:#x}{}: {:#x}, not {:#x}",
        info(opcode).name, predicate_name(predicate), from.bits(), to.bits(), each.lanes,
        words[0][i], words[1][i], each.constant ? " (constant)" : "", actual[i], expected[i]);
  }
}

void check_all(const std::vector<Case>& cases, const std::string& target) {
  const bool has_avx2 = must(device::open_cpu())->describe().target == "x86-64";
  if (target == "x86-64" && !has_avx2) GTEST_SKIP() << "this processor has no AVX2";
  Module module;
  for (size_t i = 0; i < cases.size(); ++i) add_function(module, cases[i], fmt::format("f{}", i));
  compiler::Program sources;
  must(sources.add_text("cases.loom", print(module)));
  // Unoptimized, so that the back end gets just these operations.
  const std::string object = must(compile(sources, {.target = target, .optimize = false}));
  const auto program = must(device::cpu::Program::load(bytes_of(object), has_avx2));
  Dice dice(3);
  for (size_t i = 0; i < cases.size(); ++i) {
    const device::cpu::Kernel function = must(program->find_kernel(fmt::format("f{}", i)));
    check(cases[i], std::bit_cast<Compiled>(function), dice);
  }
}

class Level : public ::testing::TestWithParam<std::string> {};

TEST_P(Level, ComputesEveryScalarOperation) {
  std::vector<Case> cases;
  for (const Arithmetic& operation : all_operations()) {
    cases.push_back({operation});
    if (!is_binary(operation.opcode)) continue;
    for (const uint64_t number : awkward_numbers(operation.operand_type)) {
      cases.push_back({operation, 0, number});
    }
  }
  check_all(cases, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Each, Level, ::testing::Values("x86-64", "x86-64-v1"),
                         [](const auto& test) { return test.index == 0 ? "v3" : "v1"; });

TEST(Avx2, ComputesEveryOperationOnLanes) {
  std::vector<Case> cases;
  for (const Arithmetic& operation : all_operations()) {
    if (operation.opcode == kBitcast && operation.result_type == kI1) continue;
    for (const unsigned lanes : {1, 4, 8, 32}) cases.push_back({operation, lanes});
    if (operation.opcode < kShlI || operation.opcode > kShrUI) continue;
    for (const uint64_t count : {0, 1, 7}) cases.push_back({operation, 16, count});
  }
  check_all(cases, "x86-64");
}

}  // namespace
}  // namespace heddle::testing
