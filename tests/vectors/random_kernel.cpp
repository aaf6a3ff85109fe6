#include "random_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "common/dice.h"

namespace heddle::testing {
namespace {

using Text = std::string;

constexpr std::string_view kPreamble = R"(#include <heddle/npu.h>
using namespace npu;
template <typename T, typename V> [[gnu::always_inline]] inline auto bits_as(V value) {
  return __builtin_bit_cast(vector<T, sizeof(V) / sizeof(T)>, value);
}
// Which NaN an operation gives is left open.
template <typename T, typename V> [[gnu::always_inline]] inline auto plain_bits(V value) {
  return select(value != value, vector<T, lanes_of<V>>{}, bits_as<T>(value));
}
template <typename T> constexpr table<T, 64> make_table() {
  table<T, 64> entries{};
  for (unsigned i = 0; i < 64; ++i) entries.set(i, T(i * 2654435761U >> 7));
  return entries;
}
template <typename T> constexpr table<T, 64> kTable = make_table<T>();
template <typename T> constexpr T kPlain[16] = {3, 14, 15, 92, 65, 35, 89, 79, 32, 38, 46, 26, 43, 127, 0, 1};
)";

struct Element {
  std::string_view name;
  unsigned bits;
  bool is_signed;
  bool is_float = false;

  bool operator==(const Element&) const = default;
};

constexpr Element kI8{"int8_t", 8, true};
constexpr Element kU8{"uint8_t", 8, false};
constexpr Element kI16{"int16_t", 16, true};
constexpr Element kU16{"uint16_t", 16, false};
constexpr Element kI32{"int32_t", 32, true};
constexpr Element kU32{"uint32_t", 32, false};
constexpr Element kBf16{"bf16", 16, true, true};
constexpr Element kF32{"float", 32, true, true};

struct Shape {
  Element element;
  unsigned lanes;

  bool operator==(const Shape&) const = default;
  Shape of(Element other) const { return {other, lanes}; }
  unsigned bytes() const { return lanes * element.bits / 8; }
  Text name() const { return fmt::format("vector<{}, {}>", element.name, lanes); }
};

/// Braces fix the order in which the dice are thrown, which a call's arguments would not.
Text fill(std::string_view pattern, std::initializer_list<Text> parts) {
  Text text;
  const Text* next = parts.begin();
  for (const char letter : pattern) text += letter == '$' ? *next++ : Text(1, letter);
  return text;
}

class KernelWriter {
 public:
  explicit KernelWriter(uint64_t seed)
      : dice_(seed), lanes_(dice_.among({4U, 8U, 16U, 16U, 32U, 32U, 64U, 64U, 128U, 512U})) {}

  Text write(const Text& name) {
    for (unsigned count = lanes_ > 32 ? 2 : 4; count > 0; --count) {
      dice_.one_in(3) ? loop() : dice_.one_in(4) ? nest() : store(variable());
    }
    return fill("extern \"C\" void $(const uint8_t* in, uint8_t* out) {\n$}\n", {name, body_});
  }

 private:
  struct Variable {
    Text name;
    Shape shape;
  };

  Text below(uint64_t bound) { return std::to_string(dice_.below(bound)); }
  Element integer() { return dice_.among({kI8, kU8, kI16, kU16, kI32, kU32}); }
  Element narrow_integer() { return dice_.among({kI8, kU8, kI16, kU16}); }

  // Memory.

  /// `in` or `out`, plus up to 4,096 bytes, and a vector of up to 2,048.
  std::pair<Text, bool> address(std::string_view buffer, Shape shape) {
    const unsigned size = shape.element.bits / 8;
    const bool is_aligned = dice_.one_in(2);
    const unsigned step = is_aligned ? std::min(shape.bytes(), 64U) : size;
    Text offset = std::to_string(dice_.below(2048 / step) * step);
    if (dice_.one_in(3)) offset += fill(" + in[$] % 16 * $", {below(64), std::to_string(step)});
    if (is_in_loop_) offset += fmt::format(" + i * {}", dice_.one_in(2) ? 64 : step);
    return {fmt::format("({}{}*)({} + {})", buffer == "in" ? "const " : "", shape.element.name,
                        buffer, offset),
            is_aligned};
  }

  Text load(Shape shape) {
    const auto [pointer, is_aligned] = address(dice_.one_in(6) ? "out" : "in", shape);
    return fmt::format("load{}<{}>({})", is_aligned ? "" : "_unaligned", shape.lanes, pointer);
  }

  void store(Variable stored) {
    if (stored.shape.element.is_float) {
      stored.shape.element = stored.shape.element == kF32 ? kI32 : kI16;
      stored.name = fmt::format("plain_bits<{}>({})", stored.shape.element.name, stored.name);
    }
    const auto [pointer, is_aligned] = address("out", stored.shape);
    body_ +=
        fmt::format("  store{}({}, {});\n", is_aligned ? "" : "_unaligned", pointer, stored.name);
  }

  // Expressions.

  Text scalar(Element element) {
    if (dice_.one_in(2)) return fmt::format("{}({}ULL)", element.name, dice_.number(element.bits));
    return fill("$((($*)in)[$])", {Text(element.name), Text(integer().name), below(64)});
  }

  Text splat(Shape shape, const Text& value) {
    return fmt::format("broadcast<{}, {}>({})", shape.lanes, shape.element.name, value);
  }

  Text leaf(Shape shape) {
    for (const Variable& known : variables_) {
      if (known.shape == shape && dice_.one_in(2)) return known.name;
    }
    if (shape.element.is_float || !dice_.one_in(4)) return load(shape);
    if (!dice_.one_in(3)) return splat(shape, scalar(shape.element));
    Text lanes;
    const uint64_t period = dice_.among({2U, 8U, shape.lanes});
    const uint64_t factor = dice_.number(shape.element.bits);
    for (unsigned lane = 0; lane < shape.lanes; ++lane) {
      lanes += fmt::format("{}({}ULL),", shape.element.name, lane % period * factor);
    }
    return fill("(${$})", {shape.name(), lanes});
  }

  Text converted(Shape shape, Element from) {
    return fill("convert<$>($)", {Text(shape.element.name), any(shape.of(from))});
  }

  Text comparison(Shape shape) {
    const Shape compared = shape.of(dice_.one_in(5) ? dice_.among({kBf16, kF32}) : integer());
    return fill("($ $ $)",
                {any(compared), dice_.among({"==", "!=", "<", "<=", ">", ">="}), any(compared)});
  }

  Text choice(Shape shape) {
    Text mask = comparison(shape);
    if (dice_.one_in(3)) {
      mask = fill("(convert<int8_t>($) $ convert<int8_t>($))",
                  {mask, dice_.among({"&", "|", "^"}), comparison(shape)});
    }
    return fill("select($, $, $)", {mask, any(shape), any(shape)});
  }

  Text shuffle(Shape shape) {
    const Shape half{shape.element, shape.lanes / 2};
    if (shape.lanes >= 8 && dice_.one_in(3)) {
      return fill("$($, $)", {dice_.among({"concat", "interleave"}), any(half), any(half)});
    }
    if (dice_.one_in(4)) return fill("transpose<$>($)", {dice_.among({"2", "4"}), any(shape)});
    const uint64_t first = dice_.below(shape.lanes);
    const uint64_t step = dice_.among({0U, 1U, 2U, 3U, 4U, 2 * shape.lanes - 1});
    const uint64_t run = dice_.among({1U, 1U, 2U, 4U});
    Text picks;
    for (unsigned lane = 0; lane < shape.lanes; ++lane) {
      const uint64_t pick = dice_.one_in(100) ? dice_.bits() : first + lane / run * step;
      picks += fmt::format("{}{}", lane == 0 ? "" : ",", pick % (2 * shape.lanes));
    }
    return fill("shuffle<$>($, $)", {picks, any(shape), any(shape)});
  }

  Text count(Shape shape) {
    return dice_.one_in(3) ? fmt::format("(in[{}] % {})", dice_.below(64), shape.element.bits)
                           : below(shape.element.bits);
  }

  Text shift(Shape shape) {
    if (dice_.one_in(4)) return fill("round_shift($, $)", {any(shape), count(shape)});
    return fill("($ $ $)",
                {any(shape), dice_.among({"<<", ">>", ">>"}),
                 dice_.one_in(6) ? fill("($ & 7)", {any(shape)}) : splat(shape, count(shape))});
  }

  Text narrowing(Shape shape) {
    if (shape.element.bits == 32) return converted(shape, integer());
    const Shape wide = shape.of(shape.element.bits == 8 ? dice_.among({kI16, kU16, kI32, kU32})
                                                        : dice_.among({kI32, kU32}));
    const Text name(shape.element.name);
    if (dice_.one_in(2)) return fill("narrow<$>($, $)", {name, any(wide), count(wide)});
    return fill("$<$>($)", {dice_.among({"saturate", "convert"}), name,
                            dice_.one_in(2) ? shift(wide) : any(wide)});
  }

  Text product(Shape shape, Element factor) {
    const unsigned columns = std::min(dice_.among({8U, 8U, 8U, 16U, 4U, 32U}), shape.lanes);
    const unsigned rows = shape.lanes / columns;
    const unsigned depth =
        factor == kI8 ? dice_.among({8U, 8U, 4U, 16U}) : dice_.among({2U, 4U, 8U});
    if (rows * depth < 4 || rows * depth > 128 || depth * columns > 128) return any(shape);
    return fill("mma<$>($, $, $)",
                {fmt::format("{}, {}, {}", rows, depth, columns), any({factor, rows * depth}),
                 any({factor, depth * columns}), any(shape)});
  }

  Text table(Shape shape) {
    const Text name(shape.element.name);
    const Text indexes = any(shape.of(integer()));
    if (dice_.one_in(2)) return fill("look_up(kTable<$>, $ & 63)", {name, indexes});
    return fill(dice_.one_in(2) ? "gather(kPlain<$>, $ & 15)" : "gather((const $*)in, $ & 127)",
                {name, indexes});
  }

  /// A float that is sure to fit.
  Text truncated(Shape shape) {
    const Text whole = fill("convert<float>($ >> 1)", {any(shape)});
    const Text part =
        fill("multiply(convert<bf16>($), broadcast<$, bf16>(bf16(0.00390625f)))",
             {any(shape.of(shape.element.is_signed ? kI8 : kU8)), std::to_string(shape.lanes)});
    return fill("convert<$>(add($, $))", {Text(shape.element.name), whole, part});
  }

  Text integers(Shape shape) {
    const bool is_wide = shape.element.bits == 32;
    switch (dice_.below(17)) {
      case 0: return fill("$($, $)", {dice_.among({"min", "max"}), any(shape), any(shape)});
      case 1:
        return fill("$($)",
                    {shape.element.is_signed ? "abs" : dice_.among({"~", "-"}), any(shape)});
      case 2:
      case 3: return shift(shape);
      case 4:
      case 5: return narrowing(shape);
      case 6: return converted(shape, integer());
      case 7:
        return fill("($ $ $ * $)",
                    {any(shape), dice_.among({"+", "-"}), converted(shape, narrow_integer()),
                     dice_.one_in(2) ? converted(shape, narrow_integer()) : leaf(shape)});
      case 8:
        return is_wide && shape.element.is_signed ? product(shape, dice_.among({kI8, kI8, kI16}))
                                                  : table(shape);
      case 9:
        return splat(shape, fill("$($)", {dice_.among({"reduce_add", "reduce_min", "reduce_max"}),
                                          any(shape)}));
      case 10:
        return fill("($ $ $)", {any(shape), dice_.among({"/", "%"}),
                                splat(shape, dice_.among({"3", "4", "9", "100"}))});
      case 11: return fill("convert<$>($)", {Text(shape.element.name), comparison(shape)});
      case 12: return dice_.one_in(2) ? truncated(shape) : table(shape);
      default:
        return fill("($ $ $)",
                    {any(shape), dice_.among({"+", "-", "*", "&", "|", "^"}), any(shape)});
    }
  }

  Text floats(Shape shape) {
    const bool is_wide = shape.element == kF32;
    const Shape narrow = shape.of(kBf16);
    switch (dice_.below(9)) {
      case 0: return converted(shape, is_wide ? integer() : narrow_integer());
      case 1:
        // Near the subnormal numbers, where the unit and IEEE part.
        return fill("bits_as<$>($ & $)",
                    {Text(shape.element.name), any(shape.of(is_wide ? kU32 : kU16)),
                     is_wide ? dice_.among({"0x81ffffffU", "0x80800001U", "0xa0ffffffU"})
                             : dice_.among({"0x81ff", "0x8080", "0xa0ff"})});
      case 2: return fill("$($, $)", {dice_.among({"min", "max"}), any(shape), any(shape)});
      case 3: return fill("($ $ $)", {any(shape), dice_.among({"+", "-", "*"}), any(shape)});
      case 4:
        return dice_.one_in(2) ? fill("(-$)", {any(shape)})
                               : converted(shape, is_wide ? kBf16 : kF32);
      default: break;
    }
    if (!is_wide) return converted(shape, kF32);
    switch (dice_.below(4)) {
      case 0: return fill("$($, $)", {dice_.among({"add", "subtract"}), any(shape), any(shape)});
      case 1: return fill("multiply($, $)", {any(narrow), any(narrow)});
      case 2: return fill("multiply_add($, $, $)", {any(narrow), any(narrow), any(shape)});
      default: return product(shape, kBf16);
    }
  }

  Text any(Shape shape) {
    if (depth_ >= 2 || (depth_ > 0 && dice_.one_in(3))) return leaf(shape);
    ++depth_;
    const uint64_t kind = dice_.below(10);
    Text text = kind == 0   ? choice(shape)
                : kind == 1 ? shuffle(shape)
                            : (shape.element.is_float ? floats(shape) : integers(shape));
    --depth_;
    return text;
  }

  // Statements.

  Variable variable() {
    const Shape shape{dice_.one_in(4)   ? dice_.among({kBf16, kF32, kF32})
                      : dice_.one_in(4) ? kI32
                                        : integer(),
                      lanes_};
    const Variable made{fmt::format("v{}", names_++), shape};
    body_ += fill("  $ $ = $;\n", {shape.name(), made.name, any(shape)});
    if (!shape.element.is_float && dice_.one_in(8)) {
      const auto lane = [&] {
        return dice_.one_in(2) ? below(lanes_) : fmt::format("in[7] % {}", lanes_);
      };
      body_ += fill("  $[$] = $[$];\n", {made.name, lane(), made.name, lane()});
    }
    variables_.push_back(made);
    return made;
  }

  void loop() {
    const Variable carried = variable();
    const size_t known = variables_.size();
    body_ += fill("  for (int i = 0; i < $; ++i) {\n",
                  {dice_.among({"7", "16", "in[3] % 8", "in[5] % 8"})});
    is_in_loop_ = true;
    if (dice_.one_in(2)) store(variable());
    body_ += carried.shape.element == kF32
                 ? fill("  $ = add($, $);\n", {carried.name, carried.name, any(carried.shape)})
             : carried.shape.element.is_float
                 ? fill("  $ = max($, $);\n", {carried.name, carried.name, any(carried.shape)})
                 : fill("  $ += $;\n", {carried.name, any(carried.shape)});
    is_in_loop_ = false;
    body_ += "  }\n";
    variables_.resize(known);
    store(carried);
  }

  void nest() {
    const size_t known = variables_.size();
    const Text columns = dice_.among({"3", "4"});
    body_ += fill(
        "  for (int row = 0; row < 4; ++row) for (int column = 0; column < $; ++column) {\n"
        "  const int i = $;\n",
        {columns, dice_.among({"row * 4 + column", "column * 4 + row", "row + column"})});
    is_in_loop_ = true;
    store(variable());
    is_in_loop_ = false;
    body_ += "  }\n";
    variables_.resize(known);
  }

  Dice dice_;
  unsigned lanes_;
  Text body_;
  std::vector<Variable> variables_;
  unsigned names_ = 0;
  unsigned depth_ = 0;
  bool is_in_loop_ = false;
};

}  // namespace

std::string kernel_preamble() { return Text(kPreamble); }

std::string random_kernel(uint64_t seed, const std::string& name) {
  return KernelWriter(seed).write(name);
}

}  // namespace heddle::testing
