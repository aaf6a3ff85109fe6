#include "random_loops.h"

#include <fmt/format.h>

#include "common/dice.h"

namespace heddle::testing {
namespace {

/// No two calls that throw dice share an expression: their order would depend on the compiler.
class LoopWriter {
 public:
  explicit LoopWriter(Dice& dice) : dice_(dice) {}

  std::string write(unsigned number) {
    fields_ = dice_.one_in(5) ? 2 + dice_.below(2) : 1;
    const std::string region = fmt::format("out + {}", number * kRandomLoopBytes);
    const std::string stored = type();
    const bool overlaps = dice_.one_in(3);
    std::string text = "  {\n" + pointer("o", stored, region);
    text += overlaps ? pointer("p", dice_.one_in(4) ? type() : stored, region)
                     : pointer("p", type(), "a");
    text += pointer("q", type(), "b");
    text += fmt::format("    {} total = b[{}];\n    int last = 0;\n", type(), number);
    text += fmt::format("    const int n = {};\n", maybe_hidden(count()));
    text += head();
    text += body();
    return text + fmt::format("    }}\n    *(int*)({} + {}) = total ^ last;\n  }}\n", region,
                              kRandomLoopBytes - 4);
  }

 private:
  std::string type() {
    return dice_.among(
        {"uint8_t", "uint8_t", "int8_t", "uint16_t", "int16_t", "int32_t", "uint32_t"});
  }

  uint64_t count() {
    return dice_.among<uint64_t>(
        {64, 128, dice_.below(20), dice_.below(150), 64 + dice_.below(86)});
  }

  std::string maybe_hidden(uint64_t value) {
    return fmt::format("{}{}", value, dice_.one_in(2) ? " + zero" : "");
  }

  std::string pointer(std::string_view name, const std::string& element, const std::string& base) {
    const auto offset = dice_.among<uint64_t>({64, 64, 63 + dice_.below(3), 4 + dice_.below(130)});
    return fmt::format("    auto* {} = ({}*)({}) + {};\n", name, element, base,
                       maybe_hidden(offset));
  }

  std::string head() {
    if (dice_.one_in(5)) return "    for (int i = n - 1; i >= 0; --i) {\n";
    return fmt::format("    for ({0} i = 0; i < ({0})n; ++i) {{\n",
                       dice_.among({"int", "int", "unsigned", "size_t", "uint8_t"}));
  }

  std::string leaf() {
    const auto near = static_cast<int>(dice_.below(7)) - 3;
    switch (dice_.below(16)) {
      case 0: return "(int)i";
      case 1: return fmt::format("(zero + {})", static_cast<int16_t>(dice_.number(16)));
      case 2:
      case 3: return std::to_string(dice_.below(300));
      case 4: return dice_.among({"(int)p[n - 1 - i]", "(int)p[2]", "(int)kTable[q[i] & 15]"});
      case 5:
        return dice_.among({"(int)(q[2 * i] ^ q[2 * i + 1])", "(int)q[(uint8_t)(i + 150)]",
                            "(int)o[i]", "(int)q[2 * i + 1]", "(int)(q[3 * i] & q[3 * i + 2])"});
      case 6:
      case 7: return fmt::format("(int)(p + {})[i]", near);
      default: return dice_.among({"(int)p[i]", "(int)q[i]"});
    }
  }

  std::string expression(unsigned depth) {
    if (depth == 0) return leaf();
    const std::string left = expression(depth - 1);
    const std::string right = expression(static_cast<unsigned>(dice_.below(depth)));
    const uint64_t small = 1 + dice_.below(12);
    const char* form = dice_.among({"(int)((unsigned){0} + {1})",
                                    "(int)((unsigned){0} + {1})",
                                    "(int)((unsigned){0} - {1})",
                                    "(int)((unsigned){0} * {1})",
                                    "({0} & {1})",
                                    "({0} | {1})",
                                    "({0} ^ {1})",
                                    "({0} >> {2})",
                                    "(int)((unsigned){0} >> {2})",
                                    "(int)((unsigned){0} << {2})",
                                    "least({0}, {1})",
                                    "most({0}, {1})",
                                    "(int)least<unsigned>({0}, {1})",
                                    "(int)most<uint8_t>({0}, {1})",
                                    "clamp({0})",
                                    "(int)(int8_t){0}",
                                    "(int)(uint16_t){0}",
                                    "((int16_t){0} / {2})",
                                    "(({0} & 0x3ffff) / (248 + {2}))",
                                    "__builtin_abs((int16_t){0} - (int8_t){1})",
                                    "(int)({0} < {1})",
                                    "(int)({0} == {1})",
                                    "pick((unsigned){0} > (unsigned){1}, {2}, {0})",
                                    "(int)((float)(int16_t){0} * 0.75f)"});
    return fmt::format(fmt::runtime(form), left, right, small);
  }

  std::string body() {
    std::string text;
    const bool reduces = dice_.one_in(3);
    for (uint64_t field = 0; field < fields_ && (!reduces || dice_.one_in(2)); ++field) {
      text += fmt::format("      o[{} * i + {}] = {};\n", fields_, field,
                          expression(1 + static_cast<unsigned>(dice_.below(3))));
    }
    if (dice_.one_in(4)) {
      text += fmt::format("      if (o[i] {} ", dice_.among({"<", ">", "!="}));
      text += leaf() + ") o[i] = ";
      text += dice_.among({"0;\n", "(int)i;\n", "o[i] >> 1;\n", "q[i];\n"});
    }
    if (reduces) {
      const char* form =
          dice_.among({"total += (unsigned){};", "total += (unsigned){};", "total -= (unsigned){};",
                       "total ^= {};", "total |= {};", "total &= {};",
                       "total = least<decltype(total)>(total, {});",
                       "if (const int x = {}; x > total) total = x;", "if ({} > 9) total += 1u;",
                       "total = (unsigned){} - total;", "total = 3u * total + {};"});
      text += "      " + fmt::format(fmt::runtime(form), expression(1)) + "\n";
    }
    if (dice_.one_in(6)) text += dice_.among({"      last = i;\n", "      last = q[i];\n"});
    return text;
  }

  Dice& dice_;
  uint64_t fields_ = 1;
};

}  // namespace

std::string random_loops(uint32_t seed) {
  Dice dice(seed);
  std::string text = R"(#include <stddef.h>
#include <stdint.h>
template <typename T = int> static T least(T a, T b) { return b < a ? b : a; }
template <typename T = int> static T most(T a, T b) { return a < b ? b : a; }
static int clamp(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }
static int pick(bool c, int a, int b) { return c ? a : b; }
static const int16_t kTable[16] = {3, -1, 400, 1, -500, 9, 2, 6, 5, 3000, 5, 8, -9, 7, 9, 32};
extern "C" void loops(const char* a, const char* b, char* out, int zero) {
)";
  for (unsigned loop = 0; loop < kRandomLoops; ++loop) text += LoopWriter(dice).write(loop);
  return text + "}\n";
}

}  // namespace heddle::testing
