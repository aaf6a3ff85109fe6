// What heddle/device.h promises, on the simulator and on the amdxdna back end over the stand-in.
#include <algorithm>
#include <array>

#include "common/testing.h"
#include "device/copier.h"
#include "device/stand_in/stand_in.h"

namespace heddle::testing {
namespace {

Status wait(const OwnedSubmission& submission, uint64_t milliseconds = HEDDLE_WAIT_FOREVER) {
  return from_c_error(heddle_submission_wait(submission.get(), milliseconds));
}

Result<OwnedContext> create_context(const OwnedDevice& device, uint32_t columns = 1) {
  return create_owned<OwnedContext>(heddle_context_create, device.get(), columns);
}

class AnyDevice : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    stand_in::reset();
    device = must(open_device(GetParam()));
    context = must(create_context(device));
  }

  void TearDown() override {
    context.reset();
    device.reset();
    const stand_in::Record record = stand_in::record();
    EXPECT_EQ(record.violations, std::vector<std::string>());
    EXPECT_EQ(record.open_files + record.mappings + record.abandoned_handles, 0);
  }

  Copier copier(bool routed = true) {
    return must(Copier::create(device.get(), context.get(), routed));
  }

  OwnedDevice device;
  OwnedContext context;
};

INSTANTIATE_TEST_SUITE_P(, AnyDevice, ::testing::Values("sim", "npu"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(AnyDevice, DescribesItself) {
  const heddle_device_info& info = *heddle_device_get_info(device.get());
  EXPECT_STREQ(info.name, GetParam());
  EXPECT_STREQ(info.target, "npu2");
  EXPECT_TRUE(info.usable);
  EXPECT_EQ(info.modelled, GetParam() == std::string("sim"));
  EXPECT_EQ(std::tuple(info.columns, info.memory_rows, info.compute_rows), std::tuple(8, 1, 4));
}

TEST_P(AnyDevice, BuffersStartAlignedAndClear) {
  const auto buffer = must(create_owned<OwnedBuffer>(heddle_buffer_create, device.get(), 5001));
  must(from_c_error(heddle_buffer_invalidate(buffer.get(), 0, 5001)));
  const auto* bytes = static_cast<const uint8_t*>(heddle_buffer_data(buffer.get()));
  EXPECT_EQ(heddle_buffer_size(buffer.get()), 5001);
  EXPECT_EQ(heddle_buffer_address(buffer.get()) % 4096, 0);
  EXPECT_EQ(std::count(bytes, bytes + 5001, 0), 5001);
}

TEST_P(AnyDevice, RunsAResidentStreamManyTimes) {
  Copier copy = copier();
  for (uint8_t seed = 0; seed < 10; ++seed) {
    const OwnedSubmission submission = must(copy.start(seed));
    EXPECT_EQ(heddle_submission_get_stats(submission.get()), nullptr);
    must(copy.finish(submission.get()));
    const heddle_submission_stats& stats = *heddle_submission_get_stats(submission.get());
    EXPECT_GT(stats.stream_bytes, 100);
    EXPECT_EQ(stats.modelled, heddle_device_get_info(device.get())->modelled);
    EXPECT_EQ(stats.cycles >= Copier::kBytes / 4, stats.modelled);
    EXPECT_EQ(heddle_submission_get_tile(submission.get(), stats.tile_count), nullptr);
  }
}

TEST_P(AnyDevice, TakesMoreSubmissionsThanFitInFlightAndWaitsInAnyOrder) {
  std::vector<Copier> copies;
  std::vector<OwnedSubmission> submissions;
  for (int i = 0; i < 3 * HEDDLE_MAX_IN_FLIGHT; ++i) copies.push_back(copier());
  for (Copier& copy : copies) submissions.push_back(must(copy.start(submissions.size())));
  for (size_t i = copies.size(); i-- > 0;) must(copies[i].finish(submissions[i].get()));
}

TEST_P(AnyDevice, FinishesWithoutAWait) {
  Copier copy = copier();
  const OwnedSubmission submission = must(copy.start(1));
  while (!heddle_submission_finished(submission.get())) sched_yield();
  must(wait(submission, 0));
}

TEST_P(AnyDevice, AFailedSubmissionLeavesTheContextUsable) {
  Copier stuck = copier(false);
  Copier sound = copier();
  const OwnedSubmission first = must(stuck.start(1));
  const OwnedSubmission second = must(sound.start(2));
  must(sound.finish(second.get()));
  EXPECT_FALSE(wait(first).ok());
  EXPECT_FALSE(wait(first).ok());
  EXPECT_EQ(heddle_submission_get_stats(first.get()), nullptr);
}

TEST_P(AnyDevice, HandlesMayBeFreedInAnyOrderWithWorkInFlight) {
  std::array order = {0, 1, 2, 3, 4};
  int permutation = 0;
  do {
    if (permutation++ % 7 != 0) continue;
    OwnedDevice own_device = must(open_device(GetParam()));
    OwnedContext own_context = must(create_context(own_device));
    Copier copy = must(Copier::create(own_device.get(), own_context.get()));
    OwnedSubmission submission = must(copy.start(3));
    for (const int handle : order) {
      if (handle == 0) own_device.reset();
      if (handle == 1) own_context.reset();
      if (handle == 2) copy.stream.reset();
      if (handle == 3) copy.source.reset();
      if (handle == 4 && handle == order.back()) must(wait(submission));
      if (handle == 4) submission.reset();
    }
  } while (std::next_permutation(order.begin(), order.end()));
  EXPECT_EQ(stand_in::record().kernel_log, std::vector<std::string>());
}

TEST_P(AnyDevice, RefusesBadArguments) {
  EXPECT_TRUE(fails_with(create_context(device, 0), "from 1 to 8 columns, not 0"));
  EXPECT_TRUE(fails_with(create_context(device, 9), "from 1 to 8 columns, not 9"));
  for (const uint64_t size : {uint64_t{0}, ~uint64_t{0}}) {
    EXPECT_TRUE(fails_with(create_owned<OwnedBuffer>(heddle_buffer_create, device.get(), size),
                           "a buffer has from 1 to"));
  }
  EXPECT_TRUE(fails_with(create_owned<OwnedStream>(heddle_stream_create, context.get(), "12345", 5),
                         "whole number of 32-bit words"));
  EXPECT_TRUE(fails_with(from_c_error(heddle_context_create(device.get(), 1, nullptr)), "null"));

  Copier copy = copier();
  EXPECT_TRUE(fails_with(from_c_error(heddle_buffer_flush(copy.source.get(), 999, 2)), "outside"));
  EXPECT_TRUE(fails_with(from_c_error(heddle_buffer_flush(copy.source.get(), 2, ~0UL)), "outside"));
  EXPECT_TRUE(
      fails_with(from_c_error(heddle_stream_patch(copy.stream.get(), 1 << 20, "", 1)), "outside"));
  const OwnedDevice other = must(open_device("sim"));
  copy.source = must(create_owned<OwnedBuffer>(heddle_buffer_create, other.get(), 1000));
  EXPECT_TRUE(fails_with(copy.submit(), "buffer 0 of the submission belongs to another device"));
}

TEST_P(AnyDevice, AStreamOfNonsenseFails) {
  const Bytes nonsense(64, 0xEE);
  const auto stream = must(
      create_owned<OwnedStream>(heddle_stream_create, context.get(), nonsense.data(), size_t{64}));
  const auto submission =
      must(create_owned<OwnedSubmission>(heddle_stream_submit, stream.get(), nullptr, 0));
  EXPECT_FALSE(wait(submission).ok());
}

TEST(Simulator, StopsAtItsCycleLimit) {
  const heddle_device_options options{.size = sizeof options, .sim_max_cycles = 100};
  const OwnedDevice device = must(open_device("sim", &options));
  const OwnedContext context = must(create_context(device));
  Copier copy = must(Copier::create(device.get(), context.get()));
  EXPECT_TRUE(fails_with(wait(must(copy.start(1))), "100 cycles"));
}

TEST(Simulator, RefusesAnAccessToABufferThatWasNotListed) {
  const OwnedDevice device = must(open_device("sim"));
  const OwnedContext context = must(create_context(device));
  const Copier copy = must(Copier::create(device.get(), context.get()));
  heddle_buffer* const source = copy.source.get();
  const auto submission =
      must(create_owned<OwnedSubmission>(heddle_stream_submit, copy.stream.get(), &source, 1));
  const uint64_t address = heddle_buffer_address(copy.destination.get());
  EXPECT_TRUE(fails_with(wait(submission), fmt::format("{:x}", address)));
}

TEST(Options, MayComeFromAnOlderOrNewerHeader) {
  struct {
    heddle_device_options known;
    uint64_t future;
  } options{};
  EXPECT_TRUE(fails_with(open_device("sim", &options.known), "size"));
  options.known.size = sizeof(size_t);
  must(open_device("sim", &options.known));
  options.known.size = sizeof options;
  must(open_device("sim", &options.known));
  options.future = 1;
  EXPECT_TRUE(fails_with(open_device("sim", &options.known), "does not have"));
}

TEST(Names, AnUnknownOneListsTheKnown) {
  stand_in::reset();
  EXPECT_TRUE(fails_with(open_device("gpu"), "choose auto, npu, sim"));
}

}  // namespace
}  // namespace heddle::testing
