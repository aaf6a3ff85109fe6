// Planned pipelines give, on the simulator, the bytes that the interpreter gives.
#include <random>
#include <set>

#include "image/image.h"
#include "interp/interpreter.h"
#include "ir/text.h"
#include "loader/simulated_kernel.h"
#include "machine/array/registers.h"
#include "machine/array/transaction.h"
#include "pipeline_text.h"

namespace heddle::testing {
namespace {

using Flow = PipelineText::Flow;
using Layout = PipelineText::Layout;

Bytes random_content(const PipelineText::Buffer& buffer, std::mt19937& random) {
  Bytes bytes;
  for (size_t word = 0; 4 * word < buffer.bytes; ++word) {
    auto value = static_cast<uint32_t>(random());
    const int record_words = buffer.sized_record_words;
    if (record_words > 0 && word % record_words == 0) value = 4 + value % (4 * record_words - 3);
    append_bytes(bytes, value);
  }
  bytes.resize(buffer.bytes);
  return bytes;
}

void expect_agreement(const PipelineText& pipeline, const Bytes& image) {
  SimulatedKernel kernel(image);
  std::mt19937 random(1);
  std::vector<Bytes> expected;
  std::vector<heddle_argument> arguments;
  for (const PipelineText::Buffer& buffer : pipeline.buffers()) {
    expected.push_back(random_content(buffer, random));
    arguments.push_back(buffer.bytes > 0 ? kernel.buffer(expected.back())
                                         : heddle_argument{.value = random()});
  }
  const Status status = submit_and_wait(must(kernel.bind(arguments)));
  ASSERT_TRUE(status.ok()) << status.error().text();

  std::vector<interp::Argument> memories;
  for (Bytes& bytes : expected) memories.push_back({bytes, arguments[memories.size()].value});
  const auto module = must(ir::parse_module(pipeline.text(), "test.loom"));
  must(interp::run(*module->find_function("main"), memories));
  for (size_t index = 0; index < expected.size(); ++index) {
    if (expected[index].empty()) continue;
    EXPECT_TRUE(text_of(content_of(arguments[index])) == text_of(expected[index]))
        << "buffer " << index << " differs";
  }
}

void expect_agreement(const PipelineText& pipeline) {
  expect_agreement(pipeline, must(compile_image(pipeline.text())));
}

/// The simulator starts each submission from a reset, but an NPU keeps what the last one left. So
/// does the second half of this image's transaction.
Bytes twice_in_one_submission(const Bytes& image) {
  constexpr uint32_t kOperationCountAt = 8;
  constexpr uint32_t kSizeAt = 12;
  constexpr uint32_t kHeaderBytes = 16;
  const Executable once = must(image::read_image(image));
  Executable twice = once;
  Bytes& stream = twice.transaction;
  stream.insert(stream.end(), once.transaction.begin() + kHeaderBytes, once.transaction.end());
  store_bytes(&stream[kOperationCountAt], 2 * load_bytes<uint32_t>(&stream[kOperationCountAt]));
  store_bytes(&stream[kSizeAt], static_cast<uint32_t>(stream.size()));
  for (Executable::Patch patch : once.patches) {
    patch.position += static_cast<uint32_t>(once.transaction.size()) - kHeaderBytes;
    twice.patches.push_back(patch);
  }
  return image::write_image(twice);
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

TEST(Run, AWorkersOutputGoesToEveryOtherTile) {
  PipelineText text;
  const auto one = text.group(1);
  const auto many = text.group(31);
  const Flow weights = text.stage(one, {text.scatter(one, {5}, 8)}, {6})[0];
  text.write(text.reduce(one, weights, many, {text.scatter(many, {5}, 4)}, 3));
  expect_agreement(text);
}

TEST(Run, AStagedBroadcastBesideAScatterOnEveryTile) {
  PipelineText text;
  const auto group = text.group(32);
  const Flow weights = text.buffer(text.broadcast(group, {5}, 6), 4, true);
  text.write(text.stage(group, {text.scatter(group, {5}, 4), weights}, {3})[0]);
  expect_agreement(text);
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

TEST(Run, KeptSharedAndTiledRecordsWithLaunchValues) {
  for (const int lanes : {2, 16, 32}) {
    SCOPED_TRACE(lanes);
    PipelineText text;
    text.overwrites_inputs = false;
    text.launch_values = 2;
    const auto group = text.group(lanes);
    const Flow kept = text.broadcast(group, {3, 4}, 5, Layout::kRepeated);
    const Flow shared = text.scatter(group, {3, 4}, 6, Layout::kShared);
    const Flow middle = text.stage(group, {kept, shared}, {-7})[0];
    const Flow tiled = text.broadcast(group, {3, 4}, PipelineText::kTiledWords, Layout::kTiled);
    text.write(text.stage(group, {middle, tiled}, {PipelineText::kTiledWords})[0], Layout::kTiled);
    expect_agreement(text);
  }
}

TEST(Run, AStagedBlockLeavesTheHostOnceForAllItsRepetitions) {
  PipelineText text;
  const auto group = text.group(12);
  const Flow block = text.buffer(text.broadcast(group, {5, 7}, 16, Layout::kReplayed), 7, true);
  text.write(text.fold(text.stage(group, {block, text.scatter(group, {5, 7}, 3)}, {32})[0]));
  const Bytes image = must(compile_image(text.text()));
  expect_agreement(text, twice_in_one_submission(image));
  EXPECT_EQ(must(image::read_image(image)).transfers[0].count, 7);
}

TEST(Run, RecordsOfAnyNumberOfBytes) {
  for (const int bytes : {1, 2, 3, 6, 65}) {
    SCOPED_TRACE(bytes);
    PipelineText text;
    const auto group = text.group(3);
    const Flow table = text.broadcast(group, {8}, -bytes, Layout::kRepeated);
    const Flow made = text.stage(group, {text.scatter(group, {8}, -bytes), table}, {-bytes})[0];
    text.write(made);
    text.write(text.reduce(group, made, text.group(1), {}, -bytes));
    expect_agreement(text);
  }
}

TEST(Run, TheDeepestRing) {
  PipelineText text;
  const auto group = text.group(2);
  const Flow input = text.buffer(text.scatter(group, {150}, 2), 63);
  text.write(text.buffer(text.stage(group, {input}, {30})[0], 7));
  expect_agreement(text);
}

TEST(Run, ACoreThatOnlyLendsItsMemoryIsStopped) {
  const Bytes image = must(compile_image("func.def public @f(%data: buffer) {\n  func.return\n}"));
  const Executable executable = must(image::read_image(image));
  const machine::Transaction transaction = must(machine::read_transaction(executable.transaction));
  std::set<machine::Tile> stopped;
  std::set<machine::Tile> used;
  for (const machine::Operation& operation : transaction.operations) {
    const machine::Tile tile = machine::tile_of_address(operation.address);
    if (tile.kind() != machine::TileKind::kCompute) continue;
    if (operation.address == register_address(tile, machine::RegisterRole::kLockValue)) {
      used.insert(tile);
    }
    if (operation.address == register_address(tile, machine::RegisterRole::kCoreControl) &&
        operation.value == machine::kCoreReset.mask()) {
      stopped.insert(tile);
    }
  }
  EXPECT_EQ(used.size(), 3U);
  for (const machine::Tile tile : used) EXPECT_TRUE(stopped.contains(tile)) << tile.text();
}

/// Set HEDDLE_PIPELINE_SEEDS to try more.
int seed_count(int usual) {
  const char* wanted = std::getenv("HEDDLE_PIPELINE_SEEDS");
  return wanted != nullptr ? std::atoi(wanted) : usual;
}

TEST(Run, RandomPipelinesOnWhatTheirLastRunLeft) {
  int compiled = 0;
  for (int seed = 0; seed < seed_count(12); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const PipelineText pipeline = random_pipeline(seed);
    const Result<Bytes> image = compile_image(pipeline.text());
    if (!image.ok()) continue;
    ++compiled;
    expect_agreement(pipeline, twice_in_one_submission(*image));
  }
  EXPECT_GT(compiled, 0);
}

TEST(Run, RandomPipelines) {
  const int seeds = seed_count(80);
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
