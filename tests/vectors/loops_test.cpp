// Plain loops must give the same bytes once they are vectorized, and say why if they are not.

#include <algorithm>

#include "common/dice.h"
#include "common/process.h"
#include "common/seeds.h"
#include "common/testing.h"
#include "random_loops.h"
#include "support/bits.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

class PlainLoops : public ::testing::Test {
 protected:
  static std::string succeed(const std::vector<std::string>& arguments) {
    const ProcessResult result = run_heddle(arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

  std::string noise(std::string_view name, Dice& dice, size_t size) const {
    Bytes bytes(size);
    for (uint8_t& byte : bytes) byte = dice.one_in(4) ? dice.number(8) : dice.bits();
    return scratch_.write(name, text_of(bytes));
  }

  Bytes run(const std::string& program, uint32_t seed, const char* device, const char* level) {
    Dice dice(seed);
    const std::string a = noise("a", dice, kRandomLoopBytes);
    const std::string b = noise("b", dice, kRandomLoopBytes);
    const std::string out = noise("out", dice, size_t{kRandomLoops} * kRandomLoopBytes);
    succeed({"run", program, level, "--device", device, "--in", a, "--in", b, "--inout", out,
             "--value", "0"});
    return must(read_file(out));
  }

  /// What `heddle inspect` says of a function with this body.
  std::string inspect(const std::string& body) {
    const std::string source = scratch_.write(
        "f.cpp", "extern \"C\" void f(int* a, int* b, const float* x, int n) {\n" + body + "\n}\n");
    succeed({"compile", source, "-o", scratch_.path("f.xdna")});
    return succeed({"inspect", scratch_.path("f.xdna")});
  }

  ScratchFolder scratch_;
};

size_t count_in(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_F(PlainLoops, KeepTheirResults) {
  const bool has_cpu = contains(succeed({"devices"}), "cpu");
  const std::vector<uint32_t> chosen = seeds(20);
  size_t refused = 0;
  size_t with_vectors = 0;
  for (const uint32_t seed : chosen) {
    const std::string source = random_loops(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, source));
    const std::string plain =
        scratch_.write("plain.loom", succeed({"opt", scratch_.write("loops.cpp", source)}));
    const std::string text = succeed({"opt", plain, "--passes", "optimize"});
    refused += count_in(text, "obstacle = ") - count_in(text, "obstacle = 0");
    with_vectors += contains(text, "vector<") ? 1 : 0;

    const Bytes expected = run(plain, seed, "interp", "-O0");
    const auto check = [&](const std::string& program, const char* device, const char* level) {
      const Bytes actual = run(program, seed, device, level);
      const size_t same = std::ranges::mismatch(expected, actual).in1 - expected.begin();
      EXPECT_EQ(same, expected.size()) << device << " differs in loop " << same / kRandomLoopBytes;
    };
    check(scratch_.write("optimized.loom", text), "interp", "-O0");
    check(plain, "sim", "-O2");
    if (has_cpu) check(plain, "cpu", "-O2");
  }
  EXPECT_GT(with_vectors, chosen.size() * 3 / 4);
  EXPECT_GT(refused, 0U);
  EXPECT_LT(refused, chosen.size() * kRandomLoops / 2);
}

TEST_F(PlainLoops, TakePixelsApartAndPutThemTogether) {
  const std::string source = scratch_.write("f.cpp", R"(
extern "C" void f(const unsigned char* __restrict in, unsigned char* __restrict out) {
  for (int i = 0; i < 1024; ++i) {
    out[3 * i] = in[3 * i + 2];
    out[3 * i + 1] = in[3 * i] + in[3 * i + 1];
    out[3 * i + 2] = in[4 * i];
  }
})");
  Dice dice(1);
  // The last byte that the loop reads is the last of the buffer.
  const std::string in = noise("in", dice, 4 * 1023 + 1);
  const auto result_on = [&](const char* device) {
    succeed({"run", source, "--device", device, "--in", in, "--out", scratch_.path("out:3072")});
    return must(read_file(scratch_.path("out")));
  };
  EXPECT_EQ(result_on("sim"), result_on("interp"));
  const std::string assembly = succeed({"compile", source, "--emit", "asm", "-o", "-"});
  EXPECT_TRUE(contains(assembly, "vshift")) << assembly;
}

TEST_F(PlainLoops, AreExplainedInTheReport) {
  const std::pair<const char*, const char*> cases[] = {
      {"for (int i = 0; i < n; ++i) a[i] += b[i];", "    vectorized with "},
      {"for (int i = 0; i < n; ++i) a[i] += b[i];", "the trips that the vector loop leaves"},
      {"#pragma clang loop vectorize_width(16)\nfor (int i = 0; i < 1024; ++i) a[i] += b[i];",
       "vectorized with 16 lanes"},
      {"#pragma clang loop vectorize(disable)\nfor (int i = 0; i < n; ++i) a[i] += b[i];",
       "a pragma or an attribute forbids it"},
      {"const auto most = [](const float& p, const float& q) -> auto& { return p < q ? q : p; };\n"
       "for (int i = 0; i < n; ++i) ((float*)a)[i] = most(x[i], 0.0f);",
       "    vectorized with "},
      {"const auto most = [](const int& p, const int& q) -> auto& { return p < q ? q : p; };\n"
       "for (int i = 0; i < n; ++i) a[i] = most(most(b[i], b[i + 1]), b[i + 2]);",
       "    vectorized with "},
      {"const auto most = [](const int& p, const int& q) -> auto& { return p < q ? q : p; };\n"
       "for (int i = 0; i < n; ++i) { int p = b[i], q = ~p, r = p / 2;\n"
       "a[i] = most(most(p, q), most(most(q, r), most(r, p))); }",
       "    vectorized with "},
      {"for (int i = 0; i < n; ++i) a[i] = (b[i] & 0x1ffff) / 255;", "    vectorized with "},
      {"for (int i = 0; i < n; ++i) if (a[i] < 0) a[i] = 0;", "    vectorized with "},
      {"short phase = 0; for (int i = 0; i < n; ++i) { a[i] = phase; phase += n; }",
       "    vectorized with "},
      {"bool any = false; for (int i = 0; i < n; ++i) any |= b[i] == 7; *a = any;",
       "    vectorized with "},
      {"for (int i = 0; i < n; ++i) a[i] = b[4 * i] + b[4 * i + 2];", "    vectorized with "},
      {"for (int i = 1; i < n; ++i)\n a[i] += a[i - 1];", "writes or reads (line 3)"},
      {"for (int i = 0; i < n; ++i)\n if (b[i]) a[i] = 1;", "only some trips run a part of it"},
      {"for (int i = 0; i < n; ++i) { if (!b[i]) break; a[i] = 1; }", "it can end early"},
      {"for (int i = 0; i < n; ++i) a[8 * i] = b[i];", "does not move to the next element"},
      {"for (int i = 0; i < n; ++i) a[b[i]] += 1;", "an address depends on data"},
      {"float s = 0; for (int i = 0; i < n; ++i) s += x[i]; *a = s;", "floats in another order"},
      {"int s = 0; for (int i = 0; i < n; ++i) a[i] = s += b[i];", "a value from the one before"},
      {"long s = 0; for (int i = 0; i < n; ++i) s += b[i]; *a = s >> 20;", "in 64 bits"},
  };
  for (const auto& [body, remark] : cases) {
    const std::string report = inspect(body);
    EXPECT_TRUE(contains(report, remark)) << body << "\n" << report;
  }
}

}  // namespace
}  // namespace heddle::testing
