// Every scalar operation on every type, with its operands in each place that they can be.
#include <cmath>

#include "amdgpu/batch.h"
#include "common/dice.h"
#include "common/seeds.h"
#include "common/testing.h"
#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/text.h"

namespace heddle::testing {
namespace {

using namespace ir;
using enum Opcode;

constexpr Type kIntegers[] = {kI1, kI8, kI16, kI32, kI64};
constexpr Type kFloats[] = {kF16, kBF16, kF32, kF64};

/// Each operation whose first operand is of this type.
std::vector<Arithmetic> operations_on(Type type) {
  std::vector<Arithmetic> found;
  const auto add = [&](Opcode opcode, Type to, Predicate predicate = Predicate::kNone) {
    found.push_back({opcode, predicate, type, to});
  };
  const bool is_float = type.is_float();
  for (int code = int(is_float ? kAddF : kAddI); code <= int(is_float ? kSqrtF : kCtpopI); ++code) {
    add(Opcode(code), type);
  }
  for (int code = int(is_float ? Predicate::kUlt : Predicate::kEq);
       code <= int(is_float ? Predicate::kOrd : Predicate::kUge); ++code) {
    add(is_float ? kCmpF : kCmpI, kI1, Predicate(code));
  }
  for (const Type to : kIntegers) {
    if (is_float || to.bits() > type.bits()) add(is_float ? kFPToSI : kExtSI, to);
    if (is_float || to.bits() > type.bits()) add(is_float ? kFPToUI : kExtUI, to);
    if (!is_float && to.bits() < type.bits()) add(kTruncI, to);
  }
  for (const Type to : kFloats) {
    if (!is_float) add(kSIToFP, to);
    if (!is_float) add(kUIToFP, to);
    if (is_float && to.bits() != type.bits()) add(to.bits() > type.bits() ? kExtF : kFPTrunc, to);
  }
  return found;
}

/// Whether the IR leaves the result arbitrary.
bool is_arbitrary(const Arithmetic& operation, uint64_t left, uint64_t right) {
  const Opcode opcode = operation.opcode;
  if (opcode == kShlI || opcode == kShrSI || opcode == kShrUI)
    return right >= operation.operand_type.bits();
  if (opcode != kFPToSI && opcode != kFPToUI) return false;
  const double value = std::trunc(to_double(operation.operand_type, left));
  const double limit =
      std::ldexp(1, int(operation.result_type.bits()) - (opcode == kFPToSI ? 1 : 0));
  return !(value >= (opcode == kFPToSI ? -limit : 0) && value < limit);
}

/// Narrow numbers have junk above their bits.
uint64_t number_of(Type type, Dice& dice) {
  uint64_t bits = dice.number(type.bits());
  if (type.is_float()) {
    const uint64_t special = from_double(type, dice.among<double>({0, 1, INFINITY, NAN}));
    bits = dice.among({bits, dice.bits(), dice.bits(), special + dice.below(3) - 1,
                       special | uint64_t{1} << (type.bits() - 1),
                       from_double(type, double(int64_t(dice.number(64))) / 4)});
  }
  return (bits & low_mask(type.bits())) | (dice.bits() & ~low_mask(type.bits()));
}

enum Home : uint8_t { kScalarRegister, kVectorRegister, kNumber };

struct Trial {
  Type type;
  std::array<Home, 2> homes;
  uint64_t constant;

  /// `@f(%out, %a, %b)` stores each result in 64 bits.
  std::string text() const {
    Module module;
    Function& function = module.add_function(module.intern("f"));
    function.is_public = true;
    Builder builder(function);
    const Value out = function.add_argument(function.entry(), kBuffer);
    Values operands;
    for (const Home home : homes) {
      Value bits = function.add_argument(function.entry(), kI64);
      if (home == kVectorRegister) {
        builder.store(bits, out);
        bits = builder.load(kI64, out, kVolatile);
      }
      bits = builder.resize(bits, integer_type(type.bits()), false);
      if (type.is_float()) bits = builder.cast(kBitcast, bits, type);
      operands.push_back(home == kNumber ? builder.constant(type, constant) : bits);
    }
    int64_t offset = 0;
    for (const Arithmetic& operation : operations_on(type)) {
      Value result = apply(builder, operation, operands[0], operands[1]);
      if (operation.result_type.is_float()) {
        result = builder.cast(kBitcast, result, integer_type(operation.result_type.bits()));
      }
      builder.store(builder.resize(result, kI64, false),
                    builder.advance(out, std::exchange(offset, offset + 8)));
    }
    builder.return_values();
    return print(module);
  }

  static Value apply(Builder& builder, const Arithmetic& operation, Value left, Value right) {
    switch (info(operation.opcode).form) {
      case Form::kCast: return builder.cast(operation.opcode, left, operation.result_type);
      case Form::kIntUnary:
      case Form::kFloatUnary: return builder.unary(operation.opcode, left);
      case Form::kIntCompare:
      case Form::kFloatCompare: return builder.compare(operation.predicate, left, right);
      default: return builder.binary(operation.opcode, left, right);
    }
  }

  void check(const Bytes& object, const Listing& listing, Dice& dice) const {
    const std::vector<Arithmetic> operations = operations_on(type);
    std::vector<uint64_t> values;
    for (const Home home : homes)
      values.push_back(home == kNumber ? constant : number_of(type, dice));
    Bytes out(8 * operations.size());
    must(launch(object, listing, {{out}, values}));
    const uint64_t left = values[0] & low_mask(type.bits());
    const uint64_t right = values[1] & low_mask(type.bits());
    for (size_t index = 0; index < operations.size(); ++index) {
      const Arithmetic& operation = operations[index];
      const std::optional<uint64_t> expected = evaluate(operation, left, right);
      if (!expected || is_arbitrary(operation, left, right)) continue;
      const auto actual = load_bytes<uint64_t>(&out[8 * index]);
      const auto is_nan = [&](uint64_t bits) {
        return operation.result_type.is_float() &&
               std::isnan(to_double(operation.result_type, bits));
      };
      ASSERT_TRUE(actual == *expected || (is_nan(actual) && is_nan(*expected)))
          << fmt::format("{} {} from {} to {} bits, of {:#x} and {:#x}, gives {:#x} and not {:#x}",
                         info(operation.opcode).name, predicate_name(operation.predicate),
                         type.bits(), operation.result_type.bits(), left, right, actual, *expected);
    }
  }
};

void check_all(std::span<const Type> types, int runs) {
  for (const uint32_t seed : seeds(1)) {
    Dice dice(seed);
    std::vector<Trial> trials;
    std::vector<Bytes> objects;
    for (const Type type : types) {
      for (int homes = 0; homes < 8; ++homes) {
        trials.push_back({type, {Home(homes / 3), Home(homes % 3)}, number_of(type, dice)});
        objects.push_back(object_of(program_of(trials.back().text()), /*optimize=*/false));
      }
    }
    const std::vector<Listing> listings = disassemble(objects);
    std::string text;
    for (size_t index = 0; index < trials.size(); ++index) {
      for (const Listing::Line& line : listings[index].lines) text.append(line.text).append("\n");
      for (int run = 0; run < runs; ++run)
        trials[index].check(objects[index], listings[index], dice);
    }
    // The assembler refuses an instruction that reads too many scalars.
    assemble(text, /*links=*/false);
  }
}

TEST(Arithmetic, IntegersAreExact) { check_all(kIntegers, 8); }
TEST(Arithmetic, FloatsAreExact) { check_all(kFloats, 16); }

}  // namespace
}  // namespace heddle::testing
