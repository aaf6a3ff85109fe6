// Vector code must give the same bytes under the host's compiler, the interpreter, and the
// simulator at -O0 and -O2.

#include <dlfcn.h>
#include <heddle/npu.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "common/dice.h"
#include "common/process.h"
#include "common/seeds.h"
#include "common/testing.h"
#include "random_kernel.h"
#include "support/bits.h"
#include "support/file.h"
#include "support/text.h"
#include "target/xdna/core/vector/shuffle_plan.h"

namespace heddle::testing {
namespace {

using xdna::BytePicks;
using xdna::ShuffleStep;

struct alignas(64) Buffer : std::array<uint8_t, kKernelBufferBytes> {};

class RandomKernels : public ::testing::Test {
 protected:
  /// Returns whether the program fitted a tile.
  bool compare(const std::string& program, const std::vector<std::string>& options,
               const Buffer& expected) {
    std::vector<std::string> command = {
        "run",   program,
        "--in",  scratch_.path("in"),
        "--out", fmt::format("{}:{}", scratch_.path("out"), expected.size())};
    command.insert(command.end(), options.begin(), options.end());
    const ProcessResult result = run_heddle(command);
    if (contains(result.err, "but a tile holds")) return false;
    const Bytes actual = result.status == 0 ? must(read_file(scratch_.path("out"))) : Bytes();
    const auto wrong = std::ranges::mismatch(expected, actual).in1;
    EXPECT_TRUE(wrong == expected.end())
        << options[0] << " " << options[2] << ": byte " << wrong - expected.begin() << "\n"
        << result.err;
    return true;
  }

  ScratchFolder scratch_;
};

TEST_F(RandomKernels, AgreeWithTheHost) {
  const auto name_of = [](uint32_t seed) { return fmt::format("kernel_{}", seed); };
  const std::vector<uint32_t> chosen = seeds(30);
  std::string all = kernel_preamble();
  for (const uint32_t seed : chosen) all += random_kernel(seed, name_of(seed));
  const std::string source = scratch_.write("all.cpp", all);
  const ProcessResult built = run_process(
      {HEDDLE_HOST_COMPILER, "-std=c++20", "-w", "-fwrapv", "-ffp-contract=off", "-shared", "-fPIC",
       "-I", source_path("include"), source, "-o", scratch_.path("all.so")});
  ASSERT_EQ(built.status, 0) << built.err;
  void* library = ::dlopen(scratch_.path("all.so").c_str(), RTLD_NOW);
  ASSERT_NE(library, nullptr);

  size_t compared = 0;
  for (const uint32_t seed : chosen) {
    Dice dice(seed);
    Buffer in{};
    for (uint8_t& byte : in) byte = dice.one_in(4) ? dice.number(8) : dice.bits();
    scratch_.write("in", text_of(in));
    Buffer expected{};
    using Kernel = void (*)(const uint8_t*, uint8_t*);
    reinterpret_cast<Kernel>(::dlsym(library, name_of(seed).c_str()))(in.data(), expected.data());

    const std::string text = random_kernel(seed, name_of(seed));
    SCOPED_TRACE(text);
    const std::string high = scratch_.path("one.loom");
    const ProcessResult imported =
        run_heddle({"compile", scratch_.write("one.cpp", kernel_preamble() + text), "-O0", "--emit",
                    "high", "-o", high});
    ASSERT_EQ(imported.status, 0) << imported.err;
    compare(high, {"-O0", "--device", "interp"}, expected);
    compared += compare(high, {"-O0", "--device", "sim"}, expected);
    compared += compare(high, {"-O2", "--device", "sim"}, expected);
  }
  ::dlclose(library);
  EXPECT_GT(compared, chosen.size());
}

/// Floats whose sums and products lie near the edges of the normal range, or near a tie.
uint32_t awkward_float(Dice& dice) {
  const uint32_t fraction = dice.one_in(2) ? dice.bits() : dice.number(23) << dice.below(12);
  const uint32_t exponent =
      dice.among<uint64_t>({0, 0, dice.below(30), 50 + dice.below(20), 100 + dice.below(30),
                            120 + dice.below(30), 250 + dice.below(6), dice.below(256)});
  return uint32_t{dice.one_in(2)} << 31 | exponent << 23 | (fraction & 0x7fffff);
}

TEST(FloatVectors, AreExactAtTheEdges) {
  constexpr size_t kCount = 2048;
  const ScratchFolder scratch;
  const std::string source = scratch.write("floats.cpp", kernel_preamble() + R"(
extern "C" void floats(const float* a, const float* b, float* out) {
  for (int i = 0; i < 2048; i += 16, out += 80) {
    const f32x16 x = load<16>(a + i), y = load<16>(b + i);
    store(out, x + y);
    store(out + 16, x - y);
    store(out + 32, x * y);
    const auto cut = [](f32x16 v) { return widen<float>(bits_as<bf16>(convert<uint16_t>(bits_as<uint32_t>(v) >> 16))); };
    store(out + 48, cut(x) * cut(y));
    store(out + 64, add(x, y));
  }
})");
  const std::string image = scratch.path("floats.xdna");
  ASSERT_EQ(run_heddle({"compile", source, "-o", image}).err, "");
  for (const uint32_t seed : seeds(20)) {
    Dice dice(seed);
    std::array<Bytes, 2> inputs;
    for (size_t i = 0; i < 2 * kCount; ++i) append_bytes(inputs[i % 2], awkward_float(dice));
    const ProcessResult run =
        run_heddle({"run", image, "--device", "sim", "--in", scratch.write("a", text_of(inputs[0])),
                    "--in", scratch.write("b", text_of(inputs[1])), "--out",
                    fmt::format("{}:{}", scratch.path("out"), 20 * kCount)});
    ASSERT_EQ(run.status, 0) << run.err;
    const Bytes out = must(read_file(scratch.path("out")));
    for (size_t i = 0; i < kCount; ++i) {
      const auto x = load_bytes<float>(&inputs[0][4 * i]);
      const auto y = load_bytes<float>(&inputs[1][4 * i]);
      const auto cut = [](float value) {
        return std::bit_cast<float>(std::bit_cast<uint32_t>(value) & 0xffff0000);
      };
      const float expected[] = {x + y, x - y, x * y, cut(x) * cut(y),
                                npu::detail::flushed_sum(x, y)};
      for (size_t kind = 0; kind < std::size(expected); ++kind) {
        const auto actual = load_bytes<float>(&out[4 * (i / 16 * 80 + kind * 16 + i % 16)]);
        if (std::isnan(actual) && std::isnan(expected[kind])) continue;
        ASSERT_EQ(std::bit_cast<uint32_t>(actual), std::bit_cast<uint32_t>(expected[kind]))
            << fmt::format("operation {} on {:a} and {:a}", kind, x, y);
      }
    }
  }
}

/// Modelled cycles, so they are the same on every host.
TEST(MatrixKernels, AreRightAndNearThePeak) {
  const ScratchFolder scratch;
  const std::string high = scratch.path("kernels.loom");
  ASSERT_EQ(run_heddle({"compile", source_path("bench/matrix_kernels.cpp"), "-O0", "--emit", "high",
                        "-o", high})
                .err,
            "");
  Dice dice(1);
  std::array<Bytes, 2> inputs;
  // Exponents that neither overflow nor vanish.
  for (size_t i = 0; i < 8192; ++i)
    append_bytes(inputs[i % 2], uint16_t((dice.bits() & 0x87ff) | 0x3800));
  const std::pair<std::string, int64_t> kernels[] = {
      {"i8_1x1", 512 * 4 / 3},     {"i8_2x2", 512 * 4 / 3},          {"i8_add_1x2", 512 * 4 / 3},
      {"i8_add_2x2", 512 * 3 / 2}, {"bf16_half_rows", 4096 * 4 / 3}, {"bf16_2x2", 4096 * 7 / 3}};
  for (const auto& [name, most_cycles] : kernels) {
    for (const std::string device : {"interp", "sim"}) {
      const ProcessResult run = run_heddle(
          {"run", high, "--entry", name, "--device", device, "--in",
           scratch.write("a", text_of(inputs[0])), "--in", scratch.write("b", text_of(inputs[1])),
           "--out", scratch.path(device) + ":16384", "--stats", scratch.path("stats")});
      ASSERT_EQ(run.status, 0) << run.err;
    }
    EXPECT_TRUE(must(read_file(scratch.path("sim"))) == must(read_file(scratch.path("interp"))))
        << name;
    const std::string stats(text_of(must(read_file(scratch.path("stats")))));
    const auto number = [&](std::string_view key) {
      return std::stoll(stats.substr(stats.find(key) + key.size()));
    };
    EXPECT_LE(number("\"busy_cycles\":") + number("\"stall_cycles\":"), most_cycles) << name;
  }
}

TEST(MatrixKernels, AddToSumsInMemory) {
  const ScratchFolder scratch;
  // Rows of sums that adjoin, overlap, lie apart, and run backward.
  const std::string source = scratch.write("sums.cpp", R"(
#include <heddle/npu.h>
template <int Columns, int First, int RowStep, int ColumnStep>
[[gnu::noinline]] void add(const int8_t* __restrict a, int32_t* __restrict c) {
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < Columns; ++j) {
      int32_t* tile = c + (First + i * RowStep + j * ColumnStep) * 64;
      auto sums = npu::load<64>(tile);
      for (int k = 0; k < 8; ++k) {
        sums = npu::mma(npu::load<64>(a + (i * 8 + k) * 64), npu::load<64>(a + (k * 8 + j) * 64), sums);
      }
      npu::store(tile, sums);
    }
  }
}
// Two rows of tiles at a time, which lie `Down` tiles apart.
template <int Width, int Down, int RowStep, int ColumnStep>
[[gnu::noinline]] void add_blocks(const int8_t* __restrict a, int32_t* __restrict c) {
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      int32_t* corner = c + (i * RowStep + j * ColumnStep) * 64;
      npu::accumulator<int8_t, 64> sums[2 * Width];
      const auto tile = [&](int n) { return corner + (n / Width * Down + n % Width) * 64; };
      for (int n = 0; n < 2 * Width; ++n) sums[n] = npu::load<64>(tile(n));
      for (int k = 0; k < 4; ++k) {
        for (int n = 0; n < 2 * Width; ++n) {
          sums[n] = npu::mma(npu::load<64>(a + (i * 16 + n / Width * 8 + k) * 64),
                             npu::load<64>(a + (k * 8 + j + n % Width) * 64), sums[n]);
        }
      }
      for (int n = 0; n < 2 * Width; ++n) npu::store(tile(n), sums[n]);
    }
  }
}
extern "C" void sums(const int8_t* a, int32_t* c) {
  for (int i = 0; i < 64; ++i) npu::store(c + i * 64, npu::broadcast<64>(i));
  add<8, 0, 8, 1>(a, c);
  add<7, 3, 7, 1>(a, c);
  add<8, 0, 7, 1>(a, c);
  add<7, 0, 9, 1>(a, c);
  add<8, 63, -8, -1>(a, c);
  add_blocks<2, 8, 16, 2>(a, c);
  add_blocks<2, 8, 16, 1>(a, c);
  add_blocks<2, 8, 12, 2>(a, c);
  add_blocks<3, 9, 18, 3>(a, c);
})");
  Dice dice(2);
  Bytes input;
  while (input.size() < 4096) append_bytes(input, dice.bits());
  for (const std::string device : {"interp", "sim"}) {
    const ProcessResult run =
        run_heddle({"run", source, "--device", device, "--in", scratch.write("a", text_of(input)),
                    "--out", scratch.path(device) + ":16384"});
    ASSERT_EQ(run.status, 0) << run.err;
  }
  EXPECT_TRUE(must(read_file(scratch.path("sim"))) == must(read_file(scratch.path("interp"))));
}

/// Which byte of the sources a plan leaves at `byte` of `operand`.
int follow(const xdna::ShufflePlan& plan, int operand, int byte) {
  if (operand >= 0) return 64 * operand + byte;
  const ShuffleStep& step = plan.steps[~operand];
  int from = byte + 64 * int(step.mask >> byte & 1);
  if (step.kind == ShuffleStep::Kind::kTranspose) from = pattern_of(step.mode)[byte];
  if (step.kind == ShuffleStep::Kind::kShift) from = byte + int(step.place);
  if (step.kind == ShuffleStep::Kind::kSpread) from = int(step.place + byte % step.bytes);
  return follow(plan, from < 64 ? step.a : step.b, from % 64);
}

size_t steps_for(auto pick) {
  BytePicks picks;
  for (int byte = 0; byte < 64; ++byte) picks[byte] = pick(byte);
  const xdna::ShufflePlan plan = xdna::plan_shuffle(picks);
  for (int byte = 0; byte < 64; ++byte) {
    if (picks[byte] == xdna::kAnyByte) continue;
    EXPECT_EQ(follow(plan, plan.result, byte), picks[byte]) << "byte " << byte;
  }
  return plan.steps.size();
}

TEST(ShufflePlans, AreShortForCommonPatterns) {
  EXPECT_EQ(steps_for([](int byte) { return 64 + byte; }), 0);
  EXPECT_EQ(steps_for([](int byte) { return byte + 3; }), 1);
  EXPECT_EQ(steps_for([](int byte) { return 2 * byte + 1; }), 1);
  EXPECT_EQ(steps_for([](int byte) { return byte % 8 * 8 + byte / 8; }), 1);
  EXPECT_EQ(steps_for([](int byte) { return byte % 3 == 0 ? 64 + byte : byte; }), 1);
  EXPECT_EQ(steps_for([](int byte) { return 63 - byte; }), 2);
  EXPECT_EQ(steps_for([](int byte) { return 4 * byte + 2; }), 3);
}

TEST(ShufflePlans, GiveAnyPattern) {
  Dice dice(1);
  for (int round = 0; round < 100; ++round) {
    const uint64_t bytes = 64 * (1 + dice.below(4));
    const uint64_t sparseness = 1 + dice.below(8);
    steps_for(
        [&](int) { return dice.one_in(sparseness) ? int(dice.below(bytes)) : xdna::kAnyByte; });
  }
}

}  // namespace
}  // namespace heddle::testing
