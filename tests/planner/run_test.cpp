// Planned pipelines give, on the simulator, the bytes that the interpreter gives.
#include <random>

#include "interp/interpreter.h"
#include "ir/text.h"
#include "loader/simulated_kernel.h"
#include "pipeline_text.h"

namespace heddle::testing {
namespace {

using Flow = PipelineText::Flow;
using Layout = PipelineText::Layout;

Bytes random_content(const PipelineText::Buffer& buffer, std::mt19937& random) {
  Bytes bytes;
  for (size_t word = 0; word < buffer.words; ++word) {
    auto value = static_cast<uint32_t>(random());
    const int record_words = buffer.sized_record_words;
    if (record_words > 0 && word % record_words == 0) value = 4 + value % (4 * record_words - 3);
    append_bytes(bytes, value);
  }
  return bytes;
}

void expect_agreement(const PipelineText& pipeline, const Bytes& image) {
  SimulatedKernel kernel(image);
  std::mt19937 random(1);
  std::vector<Bytes> expected;
  std::vector<heddle_argument> arguments;
  for (const PipelineText::Buffer& buffer : pipeline.buffers()) {
    expected.push_back(random_content(buffer, random));
    arguments.push_back(kernel.buffer(expected.back()));
  }
  const Status status = submit_and_wait(must(kernel.bind(arguments)));
  ASSERT_TRUE(status.ok()) << status.error().text();

  std::vector<interp::Argument> memories;
  for (Bytes& bytes : expected) memories.push_back({bytes});
  const auto module = must(ir::parse_module(pipeline.text(), "test.loom"));
  must(interp::run(*module->find_function("main"), memories));
  for (size_t index = 0; index < expected.size(); ++index) {
    EXPECT_TRUE(text_of(content_of(arguments[index])) == text_of(expected[index]))
        << "buffer " << index << " differs";
  }
}

void expect_agreement(const PipelineText& pipeline) {
  expect_agreement(pipeline, must(compile_image(pipeline.text())));
}

TEST(Run, TenWorkersWithNearlyAllOfTheirMemory) {
  PipelineText text;
  const auto group = text.group(10);
  text.write(text.stage(group, {text.scatter(group, {2}, 7232)}, {800})[0]);
  expect_agreement(text);
}

TEST(Run, AnyNumberOfWorkersWithASizedScatterAndASizedBroadcast) {
  for (int lanes = 1; lanes <= 32; ++lanes) {
    SCOPED_TRACE(lanes);
    PipelineText text;
    const auto group = text.group(lanes);
    const Flow table = text.buffer(text.broadcast(group, {3}, 40, Layout::kSized), 1);
    text.write(text.stage(group, {table, text.scatter(group, {3}, 9, Layout::kSized)}, {5})[0]);
    expect_agreement(text);
  }
}

TEST(Run, ThreeInputsAndTwoOutputsOnEveryTileForSeveralBatches) {
  PipelineText text;
  const auto group = text.group(32);
  std::vector<Flow> inputs;
  for (const int words : {3, 1, 4}) inputs.push_back(text.scatter(group, {200}, words));
  for (const Flow& output : text.stage(group, inputs, {2, 5})) text.write(output);
  expect_agreement(text);
}

TEST(Run, ThreeStagesOnTilesOfTheirOwnOrOnShared) {
  for (const int lanes : {10, 16, 32}) {
    SCOPED_TRACE(lanes);
    PipelineText text;
    const auto group = text.group(lanes);
    const Flow first = text.stage(group, {text.scatter(group, {5}, 6)}, {7})[0];
    const Flow second = text.stage(group, {first}, {8})[0];
    text.write(text.stage(group, {second, first}, {9})[0]);
    expect_agreement(text);
  }
}

TEST(Run, FoldsThenAReduction) {
  for (const int lanes : {1, 4, 16, 27}) {
    SCOPED_TRACE(lanes);
    PipelineText text;
    const auto group = text.group(lanes);
    const auto one = text.group(1);
    const Flow terms = text.stage(group, {text.scatter(group, {3, 2, 3}, 5)}, {3})[0];
    text.write(text.reduce(group, text.fold(text.fold(terms)), one, {}, 4));
    expect_agreement(text);
  }
}

TEST(Run, AFoldOrACopyWithNoWorker) {
  PipelineText text;
  const auto group = text.group(20);
  const Flow input = text.scatter(group, {2, 3}, 5, Layout::kPadded);
  text.write(text.fold(input));
  expect_agreement(text);

  PipelineText copy;
  copy.write(copy.scatter(copy.group(20), {2, 3}, 5), Layout::kLanesInterleaved);
  expect_agreement(copy);
}

TEST(Run, TheDeepestRing) {
  PipelineText text;
  const auto group = text.group(2);
  const Flow input = text.buffer(text.scatter(group, {150}, 2), 63);
  text.write(text.buffer(text.stage(group, {input}, {30})[0], 7));
  expect_agreement(text);
}

/// Set HEDDLE_PIPELINE_SEEDS to try more.
TEST(Run, RandomPipelines) {
  const char* wanted = std::getenv("HEDDLE_PIPELINE_SEEDS");
  const int seeds = wanted != nullptr ? std::atoi(wanted) : 30;
  int refused = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const PipelineText pipeline = random_pipeline(seed);
    const Result<Bytes> image = compile_image(pipeline.text());
    if (image.ok()) {
      expect_agreement(pipeline, *image);
    } else {
      // Every refusal for want of a resource comes with advice.
      EXPECT_TRUE(contains(image.error().text(), "hint: use "));
      ++refused;
    }
  }
  EXPECT_LE(refused, seeds / 10);
}

}  // namespace
}  // namespace heddle::testing
