// Each target that can run here gives the bytes that the interpreter gives.
#include <random>

#include "common/random_program.h"
#include "common/seeds.h"
#include "common/testing.h"
#include "ir/text.h"
#include "machines.h"
#include "planner/pipeline_text.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

Bytes noise(size_t size, uint32_t seed) {
  std::mt19937 random(seed);
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = random();
  return bytes;
}

class Machine : public ::testing::TestWithParam<std::string> {
 protected:
  static void expect_agreement(const OwnedProgram& program, const std::string& entry,
                               const Call& call, bool optimize) {
    const std::vector<Bytes> expected = must(run_on("interp", program, entry, call));
    const auto actual = run_on(GetParam(), program, entry, call, optimize);
    ASSERT_TRUE(actual.ok()) << actual.error().text();
    for (size_t i = 0; i < expected.size(); ++i) {
      const auto wrong = std::ranges::mismatch(expected[i], (*actual)[i]).in1;
      EXPECT_TRUE(wrong == expected[i].end())
          << "byte " << wrong - expected[i].begin() << " of buffer " << i << " differs at "
          << (optimize ? "-O2" : "-O0");
    }
  }

  static void expect_agreement_of_random(const ir::Module& module, uint32_t seed) {
    SCOPED_TRACE(seed);
    expect_agreement(program_of("random.loom", ir::print(module)), "main",
                     {{random_buffer(seed), random_buffer(seed + 1)}}, seed % 3 != 0);
  }

  static void expect_agreement_of_source(std::string_view source, const Call& call) {
    const OwnedProgram program = program_of("f.cpp", source);
    for (const bool optimize : {false, true}) expect_agreement(program, "f", call, optimize);
  }
};

TEST_P(Machine, RunsTheHandWrittenKernels) {
  bool optimize = false;
  for (const std::string& path : list_folder(source_path("tests/kernels/sources"))) {
    SCOPED_TRACE(path);
    const OwnedProgram program = program_of(path, must(read_text_file(path)));
    const Call call{{noise(2048, 1), Bytes(2048), Bytes()}, {61}};
    expect_agreement(program, test_name_of(path), call, true);
    if ((optimize = !optimize)) expect_agreement(program, test_name_of(path), call, false);
  }
}

TEST_P(Machine, RunsRandomPrograms) {
  for (const uint32_t seed : seeds(12)) expect_agreement_of_random(*random_program(seed, 15), seed);
}

TEST_P(Machine, RunsRandomVectorPrograms) {
  for (const uint32_t seed : seeds(6)) {
    expect_agreement_of_random(*random_vector_program(seed, 6, seed % 2 == 0), seed);
  }
}

TEST_P(Machine, RunsRandomPipelines) {
  for (const uint32_t seed : seeds(8)) {
    SCOPED_TRACE(seed);
    const PipelineText pipeline = random_pipeline(seed);
    Call call;
    for (const PipelineText::Buffer& buffer : pipeline.buffers()) {
      Bytes& bytes = call.buffers.emplace_back(noise(buffer.bytes, seed));
      if (bytes.empty()) call.values.push_back(0x9e3779b97f4a7c15 * (seed + call.buffers.size()));
      const size_t record_bytes = size_t{4} * buffer.sized_record_words;
      for (size_t at = 0; record_bytes > 0 && at < bytes.size(); at += record_bytes) {
        store_bytes<uint32_t>(&bytes[at],
                              4 + load_bytes<uint32_t>(&bytes[at]) % (record_bytes - 3));
      }
    }
    expect_agreement(program_of("random.loom", pipeline.text()), "main", call, seed % 3 != 0);
  }
}

// More trips than a Vulkan kernel may make between pauses.
TEST_P(Machine, RunsLongNestedLoops) {
  expect_agreement_of_source(R"(
    extern "C" void f(unsigned* out, int n) {
      unsigned long long sum = 1;
      bool odd = false;
      for (int i = 0; i < n; ++i) {
        for (int k = 0; k < (sum & 7) + 300; ++k) sum = sum * 6364136223846793005 + k + odd;
        out[i] = sum >> 20;
        odd = sum % 3 == 1;
      }
    })",
                             {{Bytes(1024), Bytes()}, {256}});
}

TEST_P(Machine, RunsALoopWithTwoEntries) {
  expect_agreement_of_source(R"(
    extern "C" void f(unsigned* data) {
      for (int i = 0; i < 16; ++i) {
        unsigned x = data[i], steps = 0;
        if (x & 1) goto odd;
      even:
        x = x / 2 + 7;
        if (++steps > 20) goto done;
        if (x % 5 == 0) goto even;
      odd:
        x = 3 * x + 1;
        if (x & 4) goto even;
        if (++steps < 30) goto odd;
      done:
        data[i] = x + steps;
      }
    })",
                             {{noise(64, 2)}});
}

TEST_P(Machine, StartsGlobalsAfreshAndFollowsTheirPointers) {
  expect_agreement_of_source(R"(
    static int counts[3] = {5, 6, 7}, zeros[40];
    static const int kSteps[] = {1, 10, 100};
    static int* const kPlaces[] = {&counts[2], &zeros[39], &counts[0]};
    static const int* step = &kSteps[1];
    extern "C" void f(int* out, int n) {
      for (int i = 0; i < n; ++i) out[i] = *kPlaces[i % 3] += step[i % 2];
      step = kSteps;
    })",
                             {{Bytes(64), Bytes()}, {16}});
}

TEST_P(Machine, DividesAndRoundsAsTheInterpreterDoes) {
  Bytes in = noise(512, 3);
  for (size_t at = 0; at < in.size(); at += 4) in[at + 3] = (in[at + 3] & 0x87) | 0x40;
  expect_agreement_of_source(R"(
    #include <cmath>
    extern "C" void f(const float* in, float* out) {
      for (int i = 0; i < 24; ++i, in += 4, out += 5) {
        out[0] = in[0] / in[1];
        out[1] = std::sqrt(std::fabs(in[2])) + in[0] * in[3];
        out[2] = float(double(in[0]) * in[1] - (long long)in[2]);
        out[3] = float(__bf16(in[1]) * __bf16(in[3]));
        out[4] = int(in[0]) % 7 + int(in[1]) / -3;
      }
    })",
                             {{in, Bytes(480)}});
}

TEST_P(Machine, KeepsSignedZerosAndNansBesideAConstantZero) {
  Bytes in;
  for (const uint32_t bits : {0U, 0x80000000U, 0x7fc00000U, 0xff800000U, 0xc0400000U}) {
    append_bytes(in, bits);
  }
  expect_agreement_of_source(R"(
    template <typename T> static void with_zero(T x, double*& out) {
      const T results[] = {x + 0, x * 0, 0 - x, x - x};
      for (const T each : results) *out++ = each == each ? each : 7;
    }
    extern "C" void f(const float* in, double* out) {
      for (int i = 0; i < 5; ++i) with_zero<float>(in[i], out), with_zero<double>(in[i], out);
    })",
                             {{in, Bytes(320)}});
}

TEST_P(Machine, ComparesAnExtendedWordWithAConstant) {
  expect_agreement_of_source(R"(
    extern "C" void f(const int* in, char* out) {
      for (int i = 0; i < 16; ++i) {
        const long x = in[i];
        out[i] = (x < 5) | (x <= -5) << 1 | (x > 0) << 2 | (x >= 2066496712) << 3;
      }
    })",
                             {{noise(64, 4), Bytes(16)}});
}

INSTANTIATE_TEST_SUITE_P(Each, Machine, ::testing::ValuesIn(machine_names()),
                         [](const auto& test) { return test.param; });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Machine);

}  // namespace
}  // namespace heddle::testing
