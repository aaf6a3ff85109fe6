// Each vector instruction runs on random lanes, and is compared with plain C++ on the host.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <random>

#include "common/testing.h"
#include "machine/core/assembler.h"
#include "machine/core/register.h"
#include "machine/core/vector_modes.h"
#include "sim/core/lone_core.h"

namespace heddle::sim {
namespace {

using machine::control_word;
using machine::Product;
using testing::fails_with;
using testing::must;
using enum machine::ControlFlag;
using Numbers = std::vector<int64_t>;

constexpr std::string_view kSettle = "\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\n";

Bytes to_bytes(const Numbers& lanes, unsigned bits) {
  Bytes bytes(lanes.size() * bits / 8);
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    std::memcpy(&bytes[lane * bits / 8], &lanes[lane], bits / 8);
  }
  return bytes;
}

Numbers each(size_t count, const std::function<int64_t(size_t)>& value) {
  Numbers lanes;
  while (lanes.size() < count) lanes.push_back(value(lanes.size()));
  return lanes;
}

int64_t bits_of(float number) { return std::bit_cast<uint32_t>(number); }

class Vectors : public ::testing::Test {
 protected:
  /// Half of the lanes are small or extreme, so that ties and overflows come up.
  Numbers draw(size_t count, unsigned bits, bool is_signed = true) {
    return each(count, [&](size_t) -> int64_t {
      uint64_t value = random_();
      if (random_() % 2 == 0) value = (random_() % 2 << (bits - 1)) + random_() % 5 - 2;
      return is_signed ? sign_extend(value, bits) : value & low_mask(bits);
    });
  }

  void given(const std::string& name, const Numbers& lanes, unsigned bits = 32) {
    given_[name] = to_bytes(lanes, bits);
  }

  Status try_run(const std::string& body) {
    tile_.emplace(
        must(machine::assemble(body + "\nret lr" + std::string(kSettle), "test.s")).bytes);
    for (const auto& [name, bytes] : given_) {
      must(name == "memory" ? tile_->poke(kMemory, bytes)
                            : tile_->core().set_register(*machine::find_register(name), bytes));
    }
    return tile_->run(1000);
  }

  /// Returns the cycles that bank conflicts took.
  uint64_t run(const std::string& body) {
    must(try_run(body));
    return tile_->core().conflict_cycles();
  }

  Result<Bytes> get(const std::string& name) {
    return tile_->core().get_register(*machine::find_register(name));
  }

  void check(const std::string& body, const std::string& name, const Numbers& lanes,
             unsigned bits) {
    run(body);
    const Bytes expected = to_bytes(lanes, bits);
    EXPECT_EQ(must(name == "memory" ? tile_->peek(kMemory, expected.size()) : get(name)), expected)
        << body;
  }

  static constexpr int64_t kMemory = 0x74000;

 private:
  std::mt19937_64 random_{1};
  std::map<std::string, Bytes> given_{{"p0", to_bytes({kMemory}, 32)}};
  std::optional<LoneCore> tile_;
};

TEST_F(Vectors, ComputeLaneByLane) {
  for (const unsigned bits : {8, 16, 32}) {
    for (const bool sign : {false, true}) {
      const size_t count = 512 / bits;
      const Numbers a = draw(count, bits, sign);
      const Numbers b = draw(count, bits, sign);
      const uint64_t choices = draw(1, 64)[0];
      given("x1", a, bits);
      given("x2", b, bits);
      given("r19:r18", {static_cast<int64_t>(choices)}, 64);
      const std::string mask = bits == 8 ? "r17:r16" : "r16";
      using Function = std::function<int64_t(int64_t, int64_t, bool)>;
      const auto test = [&](const char* format, const Function& value, const Function& flag = {}) {
        const std::string body =
            fmt::format(fmt::runtime(format), bits, mask, int{sign}, bits == 8 ? "r19:r18" : "r18");
        const auto lanes = [&](const Function& function) {
          return each(count, [&](size_t i) { return function(a[i], b[i], choices >> i & 1); });
        };
        if (value) check(body, "x0", lanes(value), bits);
        if (!flag) return;
        int64_t flags = 0;
        for (size_t lane = 0; lane < count; ++lane) flags |= lanes(flag)[lane] << lane;
        check(body, mask, {flags}, bits == 8 ? 64 : 32);
      };
#define OF(expression)                                                                    \
  []([[maybe_unused]] int64_t x, [[maybe_unused]] int64_t y, [[maybe_unused]] bool bit) { \
    return expression;                                                                    \
  }
      test("vadd.{0} x0, x1, x2", OF(x + y));
      test("vsub.{0} x0, x1, x2", OF(x - y));
      test("vband x0, x1, x2", OF(x & y));
      test("vbor x0, x1, x2", OF(x | y));
      test("vsel.{0} x0, x1, x2, {3}", OF(bit ? y : x));
      test("vaddsub.{0} x0, x1, x2, {3}", OF(bit ? x - y : x + y));
      test("vlt.{0} {1}, x1, x2, vaddsign{2}", {}, OF(x < y));
      test("vge.{0} {1}, x1, x2, vaddsign{2}", {}, OF(x >= y));
      test("veqz.{0} {1}, x1", {}, OF(x == 0));
      test("vmin_ge.{0} x0, {1}, x1, x2, vaddsign{2}", OF(std::min(x, y)), OF(x >= y));
      test("vmax_lt.{0} x0, {1}, x1, x2, vaddsign{2}", OF(std::max(x, y)), OF(x < y));
      test("vmaxdiff_lt.{0} x0, {1}, x1, x2, vaddsign{2}", OF(x < y ? 0 : x - y), OF(x < y));
      test("vsub_lt.{0} x0, {1}, x1, x2, vaddsign{2}", OF(x - y), OF(x < y));
      test("vsub_ge.{0} x0, {1}, x1, x2, vaddsign{2}", OF(x - y), OF(x >= y));
      test("vabs_gtz.{0} x0, {1}, x1, vaddsign{2}", OF(std::abs(x)), OF(x > 0));
      if (!sign) continue;
      test("vneg_gtz.{0} x0, {1}, x1", OF(-x), OF(x > 0));
      test("vbneg_ltz.s{0} x0, {1}, x1", OF(~x), OF(x < 0));
#undef OF
    }
  }
}

TEST_F(Vectors, MoveLanes) {
  for (const unsigned bits : {8, 16, 32, 64}) {
    const size_t count = 512 / bits;
    const Numbers a = draw(2 * count, bits);
    const int64_t scalar = draw(1, 64)[0];
    given("y1", a, bits);
    given("r1:r0", {scalar}, 64);
    given("r29", {5});
    given("r4", {3 * bits / 8});
    const auto test = [&](const char* format, const std::function<int64_t(size_t)>& value) {
      check(fmt::format(fmt::runtime(format), bits, bits == 64 ? "r1:r0" : "r0"), "x0",
            each(count, value), bits);
    };
    test("vbcst.{0} x0, {1}", [&](size_t) { return scalar; });
    test("vextbcst.{0} x0, x2, #7", [&](size_t) { return a[7]; });
    test("vextbcst.128 x0, x2, r29", [&](size_t i) { return a[count / 4 + i % (count / 4)]; });
    test("vinsert.{0} x0, x2, r29, {1}", [&](size_t i) { return i == 5 ? scalar : a[i]; });
    test("vinsert.{0} x0, x2, #0, {1}", [&](size_t i) { return i == 0 ? scalar : a[i]; });
    test("vpush.hi.{0} x0, x2, {1}", [&](size_t i) { return i + 1 == count ? scalar : a[i + 1]; });
    test("vpush.lo.{0} x0, {1}, x2", [&](size_t i) { return i == 0 ? scalar : a[i - 1]; });
    test("vshift x0, x2, x3, r4", [&](size_t i) { return a[i + 3]; });
    given("r4", {2 * std::countr_zero(bits / 8) + 1});
    test("vshuffle x0, x2, x3, r4", [&](size_t i) { return a[2 * i + 1]; });
    if (bits == 64) continue;
    check(fmt::format("vextract.{} r2, x2, r29, vaddsign1", bits), "r2", {a[5]}, 32);
    check(fmt::format("vextract.{} r2, x2, #6, vaddsign0", bits), "r2",
          {a[6] & static_cast<int64_t>(low_mask(bits))}, 32);
  }
}

/// As crrnd describes it.
int64_t rounded(long double value, int mode) {
  const long double down = std::floor(value);
  const long double up = std::ceil(value);
  const long double even = std::fmod(down, 2) == 0 ? down : up;
  const long double choices[] = {
      down, up, std::trunc(value), value < 0 ? down : up, even, down + up - even};
  return std::llround(mode < 8 || value - down == 0.5L ? choices[mode % 8] : value);
}

TEST_F(Vectors, WidenAndNarrow) {
  for (const int mode : {0, 1, 2, 3, 8, 9, 10, 11, 12, 13}) {
    for (const int variant : {0, 1, 2, 3, 4, 5, 6, 7}) {
      const int sign = variant & 1;
      const int ratio = (variant & 2) != 0 ? 4 : 2;
      const int wide = (variant & 4) != 0 ? 64 : 32;
      const int narrow = wide / ratio;
      const int saturation = std::array{0, 1, 3}[(mode + variant) % 3];
      const int shift = std::array{1, 2, 0, 7, -2}[(mode + variant / 2) % 5];
      const std::string sums = ratio == 4 ? "dm0" : "cml2";
      given("crrnd", {mode});
      given("crsat", {saturation});
      given("crsrsmode", {wide / 64});
      given("crupsmode", {wide / 64});
      given("s0", {shift});
      const Numbers a = draw(512 / narrow, narrow + 3);
      const int64_t highest = low_mask(narrow - sign);
      const int64_t lowest = sign == 0 ? 0 : -highest - (saturation == 1);
      const Numbers narrowed = each(a.size(), [&](size_t i) {
        const int64_t value = rounded(std::ldexp(static_cast<long double>(a[i]), -shift), mode);
        return saturation == 0 ? value : std::clamp(value, lowest, highest);
      });
      given(sums, a, wide);
      check(fmt::format("vsrs.{}x x0, {}, s0, srssign{}", ratio, sums, sign), "x0", narrowed,
            narrow);
      check(fmt::format("vst.srs.{}x {}, s0, srssign{}, [p0], #64", ratio, sums, sign), "memory",
            narrowed, narrow);

      const Numbers b = draw(512 / narrow, narrow, sign != 0);
      const Numbers widened = each(b.size(), [&](size_t i) { return b[i] * 8; });
      const std::string target = ratio == 4 ? "dm1" : "cmh1";
      given("x1", b, narrow);
      given("memory", b, narrow);
      given("s1", {3});
      check(fmt::format("vups.{}x {}, x1, s1, upssign{}", ratio, target, sign), target, widened,
            wide);
      check(fmt::format("vlda.ups.{}x {}, s1, upssign{}, [p0, #0]", ratio, target, sign), target,
            widened, wide);
    }
  }
}

TEST_F(Vectors, PackAndUnpack) {
  const Numbers a = draw(64, 16);
  given("y1", a, 16);
  given("crpacksize", {1});
  check("vpack x0, y1, packsign1", "x0", a, 8);
  given("crsat", {1});
  const Numbers clamped = each(64, [&](size_t i) { return std::clamp<int64_t>(a[i], -128, 127); });
  check("vst.pack y1, packsign1, [p0, #0]", "memory", clamped, 8);
  given("memory", clamped, 8);
  given("crunpacksize", {1});
  check("vldb.unpack y2, unpacksign1, [p0, #0]", "y2", clamped, 16);
  given("crunpacksize", {0});
  given("wl0", Numbers(32, 0x9c), 8);
  check("vunpack x1, wl0, unpacksign0", "x1", Numbers(32, 0x090c), 16);
}

TEST_F(Vectors, MultiplyInEachMode) {
  struct Matrix {
    Product product;
    size_t rows, depth, a_bits, b_bits;
  };
  for (const Matrix mode :
       {Matrix{Product::kMatrix8By8, 8, 8, 8, 8}, Matrix{Product::kMatrix16By8, 8, 4, 16, 8},
        Matrix{Product::kMatrix16By16, 8, 2, 16, 16},
        Matrix{Product::kMatrix16By8Wide, 4, 8, 16, 8},
        Matrix{Product::kMatrix16By16Wide, 4, 4, 16, 16},
        Matrix{Product::kMatrix32By16Wide, 4, 2, 32, 16}}) {
    const size_t count = mode.rows * 8;
    const unsigned bits = 2048 / count;
    const Numbers a = draw(512 / mode.a_bits, mode.a_bits);
    const Numbers b = draw(512 / mode.b_bits, mode.b_bits, false);
    const Numbers c = draw(count, 32);
    given("x0", a, mode.a_bits);
    given("x1", b, mode.b_bits);
    given("dm1", c, bits);
    const auto test = [&](const char* body, uint32_t flags, int64_t of_sum, int64_t of_product) {
      given("r0", {control_word(mode.product, kSignedA | flags)});
      check(body, "dm0",
            each(count,
                 [&](size_t i) {
                   int64_t sum = of_sum * c[i];
                   for (size_t k = 0; k < mode.depth; ++k) {
                     sum += of_product * a[i / 8 * mode.depth + k] * b[k * 8 + i % 8];
                   }
                   return sum;
                 }),
            bits);
    };
    test("vnegmul dm0, x0, x1, r0", 0, 0, -1);
    test("vmac dm0, dm4, x0, x1, r0", kZeroAccumulator, 0, 1);
    test("vmsc dm0, dm1, x0, x1, r0", kNegateAccumulator, -1, -1);
    test("vmsc dm0, dm1, x0, x1, r0", kNegateProduct | kShiftAccumulator, 1 << 16, 1);
    test("vmov.d dm0, dm1\n nop\n vaddmac dm0, dm0, dm1, x0, x1, r0", kShiftAccumulator, 65537, 1);
    test("vclr dm0\n nop\n vsub dm0, dm0, dm1, r0", 0, -1, 0);
    test("vneg dm0, dm1, r0", 0, -1, 0);
  }
  const Numbers a = draw(128, 8);
  const Numbers b = draw(64, 8);
  given("y2", a, 8);
  given("x1", b, 8);
  given("r0", {control_word(Product::kLanes8, kSignedA | kSignedB)});
  check("vmul dm0, x4, x1, r0", "dm0", each(64, [&](size_t i) { return a[i] * b[i]; }), 32);
  given("r0", {control_word(Product::kTaps8, kSignedA | kSignedB)});
  check("vmul dm0, y2, x1, r0", "dm0",
        each(64, [&](size_t i) { return std::inner_product(&b[0], &b[8], &a[i], 0); }), 32);
}

TEST_F(Vectors, ComputeWithFloats) {
  // Sixteenths up to 8 are exact in bf16, and in blocks.
  const Numbers a = draw(64, 8);
  const Numbers b = draw(64, 8);
  const auto floats = [](size_t count, const std::function<int64_t(size_t)>& value, float scale) {
    return each(count, [&](size_t i) { return bits_of(static_cast<float>(value(i)) / scale); });
  };
  const auto bfloats = [](const Numbers& lanes) {
    return each(lanes.size(), [&](size_t i) { return lanes[i] >> 16; });
  };
  const Numbers wide_a = floats(64, [&](size_t i) { return std::max<int64_t>(a[i], -127); }, 16);
  const Numbers wide_b = floats(64, [&](size_t i) { return b[i] / 2; }, 16);
  const auto product = [&](size_t i, size_t j) {
    return std::max<int64_t>(a[i], -127) * (b[j] / 2);
  };
  given("y0", bfloats(wide_a), 16);
  given("y1", bfloats(wide_b), 16);
  given("dm1", wide_a);
  given("dm2", wide_b);
  given("r0", {control_word(Product::kLanesBfloat)});
  check("vmac.f dm0, dm2, y0, y1, r0", "dm0",
        floats(64, [&](size_t i) { return product(i, i) + b[i] / 2 * 16; }, 256), 32);
  check("vsub.f dm0, dm1, dm1, r0", "dm0", Numbers(64), 32);
  check("vconv.fp32.bf16 cml0, x0\n vconv.fp32.bf16 cmh0, x1", "dm0", wide_a, 32);
  check("vmax_lt.bf16 x4, r16, x2, x3", "x4",
        bfloats(floats(32, [&](size_t i) { return std::max(b[i] / 2, b[i + 32] / 2); }, 16)), 16);
  given("s0", {2});
  check("vfloor.s32.bf16 x4, wl2, s0", "x4", each(16, [&](size_t i) { return b[i] / 2 >> 2; }), 32);
  given("r0", {control_word(Product::kMatrixBlockFloat, kSignedA | kSignedB)});
  check("vconv.bfp16ebs8.fp32 ex4, dm1\n vconv.bfp16ebs8.fp32 ex5, dm2" + std::string(kSettle) +
            "vmul.f dm0, ex4, ex5, r0",
        "dm0",
        floats(
            64,
            [&](size_t i) {
              int64_t sum = 0;
              for (size_t k = 0; k < 8; ++k) sum += product(i / 8 * 8 + k, i % 8 * 8 + k);
              return sum;
            },
            256),
        32);

  Numbers ties = {0x3f808000, 0x3f818000, 0xbf808001, 0x7f7fffff, 0x7f800001, 0x80000000};
  Numbers nearest = {0x3f80, 0x3f82, 0xbf81, 0x7f80, 0x7f81, 0x8000};
  ties.resize(16);
  nearest.resize(16);
  given("bmhh3", ties);
  given("crrnd", {12});
  check("vst.conv.bf16.fp32 bmhh3, [p0, #0]", "memory", nearest, 16);
}

TEST_F(Vectors, LookUpInADoubledTable) {
  const Numbers table = draw(32, 32);
  given("memory", each(64, [&](size_t i) { return table[i / 16 * 8 + i % 8]; }));
  const Numbers indexes = {3, 8, 31, 14, 0, 17, 9, 9};
  given("wl0", each(8, [&](size_t i) { return kMemory + 8 * indexes[i]; }));
  given("r0", {4});
  const std::string body = "vldb.4x32.lo wl1, wl0\n vldb.4x32.hi wh1, wl0" + std::string(kSettle);
  check(body + "vshuffle x2, x1, x3, r0", "wl2",
        each(8, [&](size_t i) { return table[indexes[i]]; }), 32);
  EXPECT_TRUE(fails_with(get("wl1"), "not defined"));
}

TEST_F(Vectors, KeepOldValuesUntilResultsLand) {
  given("x0", Numbers(16, 1));
  given("x1", Numbers(16, 10));
  given("memory", Numbers(16, 100));
  // The move unit sees its own results a cycle before the others do, half a register included.
  check("vadd.32 x0, x0, x0\n vadd.32 x0, x0, x1", "x0", Numbers(16, 12), 32);
  check("vadd.32 x0, x0, x0\n vst x0, [p0, #0]", "memory", Numbers(16, 1), 32);
  check("vmov wh0, wl1\n vmov x2, x0", "x2", each(16, [](size_t i) { return i < 8 ? 1 : 10; }), 32);
  const std::string sum = "vmac dm0, dm0, x0, x0, r0\n";
  given("r0", {control_word(Product::kLanes16Wide)});
  given("x0", Numbers(32, 3), 16);
  given("dm0", Numbers(64));
  check(sum + sum, "dm0", Numbers(32, 9), 64);
  check(sum + "nop\n" + sum, "dm0", Numbers(32, 18), 64);
  given("s0", {0});
  const std::string store = "vst.srs.4x dm0, s0, srssign0, [p0, #0]\n nop\n";
  check(store + "vldb x2, [p0, #0]", "x2", Numbers(16, 100), 32);
  check(store + "nop\n vldb x2, [p0, #0]", "x2", Numbers(16), 32);
  // A result that is nine cycles in flight outlives a frame of temporaries.
  std::string loads;
  for (int load = 0; load < 10; ++load) loads += "vlda.ups.4x dm1, s0, upssign0, [p0], #64\n";
  given("memory", each(640, [](size_t i) { return i / 64; }), 8);
  check(loads + "vst bmhh1, [p0, #0]\n nop\n vldb x2, [p0, #0]", "x2", Numbers(16, 1), 32);
}

TEST_F(Vectors, StreamFromAndToAnyAddress) {
  const Numbers bytes = draw(1024, 8);
  given("memory", bytes, 8);
  for (const char* position : {"r24", "r26"}) given(position, {0});
  given("m0", {5});
  for (const int64_t from : {0, 1, 63}) {
    for (const int64_t to : {512, 519}) {
      given("p0", {kMemory + from});
      given("p2", {kMemory + to});
      // A pop with a modifier skips bytes, and a flush leaves the neighbours alone.
      const std::string body =
          "vldb.fill.512 [p0, lf0, r24]\n vlda.pop.512 x0, [p0, lf0, r24]\n"
          "vldb.pop.512 x1, [p0, lf0, r24, m0]\n vlda.fill.512 [p0, lf0, r24]\n"
          "vldb.pop.512 x2, [p0, lf0, r24]" +
          std::string(kSettle) +
          "vst.push.512 x0, [p2, sf, r26]\n vst.push.512 x1, [p2, sf, r26]\n"
          "vst.flush.512 [p2, sf, r26, m0]\n vst.push.512 x2, [p2, sf, r26]\n"
          "vst.flush.512 [p2, sf, r26]";
      Numbers expected = bytes;
      std::copy_n(&bytes[from], 128, &expected[to]);
      std::copy_n(&bytes[from + 133], 64, &expected[to + 133]);
      check(body, "memory", expected, 8);
    }
  }
}

TEST_F(Vectors, StreamBlockFloats) {
  // Each block's first lane is 64 and its others count up, so the mantissas are the numbers.
  const auto number = [](size_t i) { return i % 8 == 0 ? 64 : static_cast<int64_t>(i); };
  given("dm0", each(64, [&](size_t i) { return bits_of(static_cast<float>(number(i))); }));
  for (const char* position : {"r24", "r26"}) given(position, {0});
  given("p2", {kMemory});
  const std::string settle(kSettle);
  const std::string store =
      "vst.push.576.conv.bfp16ebs8.fp32 dm0, [p2, sf, r26]\n vst.flush.512.conv [p2, sf, r26]";
  const std::string load = "vlda.fill.512 [p0, lf0, r24]\n vlda.pop.576 ex0, [p0, lf0, r24]";
  const std::string again = "vst.push.576 ex0, [p2, sf, r26]\n vst.flush.512 [p2, sf, r26]";
  const std::string body = store + settle + load + settle + again;
  check(body, "x0", each(64, number), 8);
  check(body, "memory",
        each(144, [&](size_t i) { return i % 9 == 0 ? 133 : number(i % 72 / 9 * 8 + i % 9 - 1); }),
        8);
  EXPECT_TRUE(fails_with(try_run("vlda.pop.576 ex0, [p0, lf0, r24]"), "it needs a fill first"));
  given("r26", {128});
  EXPECT_TRUE(fails_with(try_run(again), "it needs a flush first"));
}

TEST_F(Vectors, ShuffleBlocksWithTheirExponents) {
  const Numbers bytes = draw(144, 8);
  given("memory", bytes, 8);
  for (const char* position : {"r24", "r26"}) given(position, {0});
  given("p2", {kMemory});
  given("r0", {static_cast<int64_t>(machine::Shuffle::kT64Of8x2High)});
  const std::string body =
      "vlda.fill.512 [p0, lf0, r24]\n vlda.pop.576 ex0, [p0, lf0, r24]\n"
      "vlda.pop.576 ex1, [p0, lf0, r24]" +
      std::string(kSettle) +
      "vshuffle ex2, ex0, ex1, r0\n nop\n"
      "vst.push.576 ex2, [p2, sf, r26]\n vst.flush.512 [p2, sf, r26]";
  check(body, "memory", each(72, [&](size_t i) { return bytes[i / 9 * 18 + 9 + i % 9]; }), 8);
}

TEST_F(Vectors, MultiplyFlatMatrices) {
  const Numbers a = draw(64, 8);
  const Numbers b = draw(128, 8);
  given("x0", a, 8);
  given("y1", b, 8);
  given("r0", {control_word(Product::kMatrix8By8Flat, kSignedA | kSignedB)});
  const auto sum = [&](size_t i) {
    int64_t total = 0;
    for (size_t k = 0; k < 8; ++k) total += a[i / 16 * 8 + k] * b[k * 16 + i % 16];
    return total;
  };
  check("vmul dm0, x0, y1, r0", "dm0", each(64, sum), 32);
}

TEST_F(Vectors, StallWhenTheyShareABank) {
  given("p1", {kMemory + 0x4000});
  given("p2", {kMemory + 0x8000});
  const auto bundle = [](int load_b, int store) {
    return fmt::format("vlda x0, [p0, #0]; vldb x1, [p{}, #0]; vst x2, [p{}, #0]", load_b, store);
  };
  EXPECT_EQ(run(bundle(1, 2)), 0U);
  EXPECT_EQ(run(bundle(1, 1)), 1U);
  EXPECT_EQ(run(bundle(0, 0)), 2U);
  EXPECT_EQ(run("lda r0, [p0, #0]; vldb x1, [p1, #0]; st r1, [p0, #0]"), 1U);
}

TEST_F(Vectors, AreStrict) {
  given("wl0", Numbers(8, 1));
  given("r0", {56});
  given("s0", {0});
  check("vadd.32 x1, x0, x0", "wl1", Numbers(8, 2), 32);
  EXPECT_TRUE(fails_with(get("wh1"), "comes from wh0, which was unset"));
  const std::pair<const char*, const char*> cases[] = {
      {"vextract.32 r1, x0, #8, vaddsign0\n nop\n add r1, r1, r0", "comes from wh0"},
      {"vextract.32 r1, x0, #0, vaddsign0\n add r2, r1, r0", "r1 is read 1 cycle too early"},
      {"vshift x1, x0, x0, r1", "r1 is unset"},
      {"vshuffle x1, x0, x0, r0", "there is no shuffle mode 56"},
      {"vmul.f dm0, x0, x0, r0", "the control word 0x38 names no simulated mode"},
      {"mov crrnd, #5\n vconv.bf16.fp32 x0, cml0", "crrnd holds 5"},
      {"vldb wl1, [p0], #32\n vldb x1, [p0, #0]", "misaligned load of 64 bytes at 0x74020"},
      {"vldb.4x64.lo wl1, wl0", "look-up at unmapped address 0x0"},
      {"vldb wh1, [p0, #0]; vlda x1, [p0, #0]", "land in wh1 together"},
      {"vups.2x cml0, x0, s0, upssign0\n vmov bmll1, x0", "the shared write port to accumulators"},
  };
  for (const auto& [body, message] : cases) EXPECT_TRUE(fails_with(try_run(body), message)) << body;
}

}  // namespace
}  // namespace heddle::sim
