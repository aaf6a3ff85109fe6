// The amdxdna back end against the stand-in: faults, troubled commands and broken machines.
#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "common/testing.h"
#include "device/amdxdna/driver.h"
#include "device/copier.h"
#include "device/stand_in/stand_in.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

namespace abi = device::amdxdna::abi;
namespace fs = std::filesystem;
using stand_in::Trouble;

void expect_clean(bool releases_failed = false) {
  const stand_in::Record record = stand_in::record();
  EXPECT_EQ(record.violations, std::vector<std::string>());
  EXPECT_EQ(record.open_files, 0);
  EXPECT_EQ(record.mappings, 0);
  EXPECT_TRUE(releases_failed || record.abandoned_handles == 0);
}

/// An open NPU with a context and a copy to run.
struct Session {
  static Result<Session> open() {
    Session session;
    session.device = HEDDLE_TRY(open_device("npu"));
    session.context =
        HEDDLE_TRY(create_owned<OwnedContext>(heddle_context_create, session.device.get(), 2));
    session.copy = HEDDLE_TRY(session.another_copy());
    return session;
  }
  Result<Copier> another_copy() const { return Copier::create(device.get(), context.get()); }

  OwnedDevice device;
  OwnedContext context;
  Copier copy;
};

/// Makes every kind of call that the back end has.
Status whole_life() {
  Session session = HEDDLE_TRY(Session::open());
  Copier other = HEDDLE_TRY(session.another_copy());
  const OwnedSubmission first = HEDDLE_TRY(session.copy.start(1));
  const OwnedSubmission second = HEDDLE_TRY(other.start(2));
  HEDDLE_TRY(session.copy.finish(first.get()));
  return other.finish(second.get());
}

// ---- Faults at every call ----

struct Fault {
  const char* name;
  int error;
  bool keeps_failing;
  /// What the error must say, with `|` between choices; null if the back end must get over the
  /// fault.
  const char* message;
};

class EveryCall : public ::testing::TestWithParam<Fault> {};

INSTANTIATE_TEST_SUITE_P(, EveryCall,
                         ::testing::Values(Fault{"Interrupted", EINTR, false, nullptr},
                                           Fault{"NoMemory", ENOMEM, false, "out of memory"},
                                           Fault{"Busy", EBUSY, false, "busy"},
                                           Fault{"TimedOut", ETIME, false, "in time|within"},
                                           Fault{"Lost", ENODEV, true, "lost|No such device"}),
                         [](const auto& test) { return test.param.name; });

TEST_P(EveryCall, GivesAClearErrorAndLeaksNothing) {
  const Fault& fault = GetParam();
  stand_in::reset();
  must(whole_life());
  const std::vector<std::string> calls = stand_in::record().calls;
  ASSERT_EQ(std::set(calls.begin(), calls.end()).size(), 16) << "13 ioctls, open, mmap and close";

  const std::set<std::string> releases = {"GEM_CLOSE", "DESTROY_HWCTX", "SYNCOBJ_DESTROY", "close"};
  for (size_t i = 0; i < calls.size(); ++i) {
    SCOPED_TRACE(fmt::format("call {}, {}", i, calls[i]));
    stand_in::reset({.failing_call = static_cast<int>(i),
                     .error = fault.error,
                     .keeps_failing = fault.keeps_failing});
    const Status status = whole_life();
    const bool is_release = releases.contains(calls[i]);
    if (fault.message == nullptr || is_release) {
      EXPECT_TRUE(status.ok()) << status.error().text();
    } else {
      ASSERT_FALSE(status.ok());
      const auto is_said = [&](std::string_view part) -> bool { return fails_with(status, part); };
      EXPECT_TRUE(std::ranges::any_of(split(fault.message, '|'), is_said)) << status.error().text();
    }
    expect_clean(fault.keeps_failing || (is_release && fault.message != nullptr));
  }
}

// ---- Contexts and commands ----

TEST(Npu, SaysWhenNoColumnsAreFree) {
  stand_in::reset({.free_contexts = 1});
  {
    const Session session = must(Session::open());
    EXPECT_TRUE(fails_with(Session::open(), "no free columns for a context of 2"));
  }
  must(whole_life());
  expect_clean();
}

TEST(Npu, SaysWhenItsHeapIsFull) {
  stand_in::reset();
  {
    const Session session = must(Session::open());
    const Bytes bytes(32 << 20);
    const auto create = [&] {
      return create_owned<OwnedStream>(heddle_stream_create, session.context.get(), bytes.data(),
                                       bytes.size());
    };
    const OwnedStream first = must(create());
    EXPECT_TRUE(fails_with(create(), "no room for 33554432 more bytes"));
  }
  expect_clean();
}

TEST(Npu, ExplainsEachWayThatACommandFailsAndGoesOn) {
  const std::pair<Trouble, const char*> cases[] = {
      {Trouble::kWatchdog, "no progress at operation 7"},
      {Trouble::kTerseWatchdog, "no progress, so"},
      {Trouble::kFirmwareError, "firmware reported an error"},
      {Trouble::kReset, "abandoned the submission"},
      {Trouble::kNotSent, "did not pass the submission on"}};
  for (const auto& [trouble, message] : cases) {
    stand_in::reset({.troubled_command = 0, .trouble = trouble});
    Session session = must(Session::open());
    EXPECT_TRUE(fails_with(session.copy.finish(must(session.copy.start(1)).get()), message));
    // Five more, so that the command object that the driver wrote over is used again.
    for (int i = 0; i < 5; ++i) must(session.copy.finish(must(session.copy.start(i)).get()));
  }
  expect_clean();
}

// The first command has point 0, which to DRM means the newest fence.
TEST(Npu, TheFirstSubmissionDoesNotWaitForAHungSecond) {
  stand_in::reset({.troubled_command = 1, .trouble = Trouble::kHang});
  {
    Session session = must(Session::open());
    Copier other = must(session.another_copy());
    const OwnedSubmission first = must(session.copy.start(1));
    const OwnedSubmission second = must(other.start(2));
    must(from_c_error(heddle_submission_wait(first.get(), 1000)));
    EXPECT_TRUE(fails_with(from_c_error(heddle_submission_wait(second.get(), 5)), "within 5 ms"));
    EXPECT_FALSE(heddle_submission_finished(second.get()));
    EXPECT_TRUE(fails_with(from_c_error(heddle_stream_patch(other.stream.get(), 0, "", 1)),
                           "while a submission of it is unfinished"));
  }
  expect_clean();
}

TEST(Npu, KeepsFourSubmissionsInFlight) {
  stand_in::reset();
  Session session = must(Session::open());
  for (int i = 0; i < 9; ++i) must(session.copy.submit());
  EXPECT_EQ(stand_in::record().most_in_flight, HEDDLE_MAX_IN_FLIGHT);
}

// ---- The stand-in is as strict as it claims ----

TEST(StandIn, HidesWhatWasNotFlushedInTime) {
  stand_in::reset();
  Session session = must(Session::open());
  session.copy.fill(1);
  const OwnedSubmission submission = must(session.copy.submit());
  must(session.copy.flush());
  EXPECT_TRUE(fails_with(session.copy.finish(submission.get()), "the copy is wrong"));
}

TEST(StandIn, HidesWhatWasNotInvalidatedAfterTheWait) {
  stand_in::reset();
  Session session = must(Session::open());
  const OwnedSubmission submission = must(session.copy.start(1));
  must(session.copy.invalidate());
  must(from_c_error(heddle_submission_wait(submission.get(), HEDDLE_WAIT_FOREVER)));
  EXPECT_FALSE(session.copy.has_copied());
  must(session.copy.invalidate());
  EXPECT_TRUE(session.copy.has_copied());
}

TEST(StandIn, WritesADirtyLineBackOverTheOutput) {
  stand_in::reset();
  Session session = must(Session::open());
  const OwnedSubmission submission = must(session.copy.start(1));
  *static_cast<uint8_t*>(heddle_buffer_data(session.copy.destination.get())) = 1;
  EXPECT_TRUE(fails_with(session.copy.finish(submission.get()), "the copy is wrong"));
}

TEST(StandIn, RefusesWhatTheDriverRefuses) {
  using device::amdxdna::address_of;
  using enum abi::ObjectType;
  stand_in::reset();
  const device::amdxdna::Driver driver(open("/dev/accel/accel0", O_RDWR | O_CLOEXEC));
  const auto error_of = [&](auto request) { return driver.try_call(request); };
  const auto create = [&](abi::ObjectType type, uint64_t size) {
    return must(driver.call(abi::CreateObject{.size = size, .type = type}, "create")).handle;
  };
  const abi::QualityOfService quality{};
  const abi::CreateContext context{.quality_of_service = address_of(&quality), .tiles = 4};

  EXPECT_EQ(error_of(context), ENOENT) << "no heap";
  EXPECT_EQ(error_of(abi::CreateObject{.size = 1 << 20, .type = kHeap}), EINVAL);
  EXPECT_EQ(error_of(abi::CreateObject{.flags = 1, .size = 1, .type = kShared}), EINVAL);
  const uint32_t heap = create(kHeap, abi::kHeapBytes);
  EXPECT_EQ(error_of(abi::CreateObject{.size = 1, .type = kInHeap}), EAGAIN) << "heap not mapped";

  const uint64_t offset = must(driver.call(abi::GetObjectInfo{.handle = heap}, "")).map_offset;
  namespace system = device::amdxdna::system;
  std::span<uint8_t> mapping;
  EXPECT_EQ(system::map(driver.descriptor(), offset + 4096, 4096, 4096, mapping), EINVAL);
  ASSERT_EQ(system::map(driver.descriptor(), offset, abi::kHeapBytes, abi::kHeapBytes, mapping), 0);
  for (const uint32_t tiles : {0, 3, 36}) {
    EXPECT_EQ(error_of(abi::CreateContext{{}, address_of(&quality), 0, 0, 0, tiles}), EINVAL);
  }
  const uint32_t handle = must(driver.call(context, "create")).handle;

  const uint32_t shared = create(kShared, 100);
  EXPECT_EQ(error_of(abi::SynchronizeObject{shared, 0, 4096, 1}), EINVAL);
  EXPECT_EQ(error_of(abi::SynchronizeObject{shared, 1, 0, 1}), EINVAL) << "not a debug buffer";
  EXPECT_EQ(error_of(abi::SynchronizeObject{99, 0, 0, 1}), ENOENT);
  const uint32_t twice[] = {shared, shared};
  EXPECT_EQ(error_of(abi::Execute{{}, handle, 0, shared, address_of(twice), 1, 2}), EALREADY);
  EXPECT_EQ(error_of(abi::Execute{{}, handle, 0, shared, 0, 2, 0}), EINVAL);
  EXPECT_EQ(error_of(abi::Execute{{}, handle, 0, heap, 0, 1, 0}), EINVAL);
  EXPECT_EQ(error_of(abi::Execute{{}, handle + 1, 0, shared, 0, 1, 0}), EINVAL);
  EXPECT_EQ(error_of(abi::Execute{{}, handle, 0, shared, 0, 1, 0}), 0);
  EXPECT_EQ(error_of(abi::DestroyContext{handle}), 0);
  EXPECT_EQ(error_of(abi::DestroyContext{handle}), EINVAL);
  EXPECT_EQ(stand_in::record().violations.size(), 1) << "the command was all zeros";
  EXPECT_EQ(stand_in::record().mappings, 1);
  system::unmap(mapping);
}

// ---- Machines on which the NPU cannot be used ----

class Machine : public ::testing::Test {
 protected:
  static constexpr std::string_view kNpu = "sys/bus/pci/devices/0000:c6:00.1/";

  Machine() {
    settings.machine = scratch_.path("machine");
    fs::copy(STAND_IN_MACHINE, settings.machine, fs::copy_options::recursive);
  }

  std::string path(std::string_view folder, std::string_view name = "") const {
    return fmt::format("{}/{}{}", settings.machine, folder, name);
  }
  void write(const std::string& file, std::string_view text) {
    must(write_file(file, bytes_of(text)));
  }
  void unbind() { fs::remove_all(path(kNpu, "accel")); }
  void unload() {
    unbind();
    fs::remove_all(path("sys/module"));
  }
  void fail_call(int index, int error) {
    settings.failing_call = index;
    settings.error = error;
  }

  /// Checks that "npu" gives the cause and the advice, and that "auto" falls back and says why.
  void expect_diagnosis(std::string_view cause, std::string_view advice) {
    stand_in::reset(settings);
    const auto npu = open_device("npu");
    EXPECT_TRUE(fails_with(npu, cause));
    EXPECT_TRUE(fails_with(npu, advice));
    stand_in::reset(settings);
    const OwnedDevice chosen = must(open_device("auto"));
    EXPECT_STREQ(heddle_device_get_info(chosen.get())->name, "sim");
    EXPECT_TRUE(contains(heddle_device_get_info(chosen.get())->reason, cause));
    expect_clean();
  }

  stand_in::Settings settings;

 private:
  ScratchFolder scratch_;
};

TEST_F(Machine, WithoutAnNpu) {
  fs::remove_all(path(kNpu));
  expect_diagnosis("this machine has no AMD NPU", "'sim'");
}

TEST_F(Machine, WithAnOlderNpu) {
  write(path(kNpu, "device"), "0x1502\n");
  expect_diagnosis("Phoenix or Hawk Point NPU is of an older generation", "use the simulator");
}

TEST_F(Machine, WithoutTheDriver) {
  unload();
  expect_diagnosis("amdxdna, is not loaded", "modprobe amdxdna");
}

TEST_F(Machine, WithAKernelFromBeforeTheDriver) {
  unload();
  write(path("proc/sys/kernel/osrelease"), "6.8.0-45-generic\n");
  expect_diagnosis("Linux 6.8.0-45-generic is too old", "install Linux 7.0");
}

TEST_F(Machine, WithAnOldDriver) {
  settings.driver_minor = 1;
  expect_diagnosis("its interface is 0.1 and heddle needs 0.6", "install Linux 7.0");
}

TEST_F(Machine, WithADriverThatRefusedTheNpu) {
  unbind();
  expect_diagnosis("did not start the NPU", "dmesg");
  write(path("proc/sys/kernel/osrelease"), "6.19.2\n");
  expect_diagnosis("may be too old for its firmware", "install Linux 7.0");
}

TEST_F(Machine, WithoutFirmware) {
  unbind();
  fs::remove_all(path("lib"));
  expect_diagnosis("missing from /lib/firmware/amdnpu/17f0_11", "linux-firmware");
}

TEST_F(Machine, WithOldFirmware) {
  settings.firmware[1] = 0;
  expect_diagnosis("it is 1.0.2.64 and heddle needs 1.1", "linux-firmware");
}

TEST_F(Machine, WithoutAnIommu) {
  fs::remove_all(path(kNpu, "iommu_group"));
  fail_call(0, EINVAL);
  expect_diagnosis("IOMMU, which is switched off", "amd_iommu=off");
  unbind();
  expect_diagnosis("IOMMU, which is switched off", "amd_iommu=off");
}

TEST_F(Machine, WithoutPermission) {
  fail_call(0, EACCES);
  expect_diagnosis("no permission to open /dev/accel/accel0", "usermod -aG render");
}

TEST_F(Machine, InAContainerWithoutTheDevice) {
  fail_call(0, ENOENT);
  expect_diagnosis("/dev/accel/accel0 does not exist", "--device /dev/accel/accel0");
}

TEST_F(Machine, AtItsLockedMemoryLimit) {
  stand_in::reset();
  must(open_device("npu"));
  const std::vector<std::string> calls = stand_in::record().calls;
  fail_call(std::find(calls.begin(), calls.end(), "mmap") - calls.begin(), EAGAIN);
  expect_diagnosis("locked-memory limit", "memlock unlimited");
}

TEST_F(Machine, WithAnUnknownShape) {
  settings.compute_rows = 6;
  expect_diagnosis("1 memory and 6 compute tiles", "report");
}

TEST_F(Machine, WithTwoNpusListsTheUsableOneFirstAndChoosesIt) {
  fs::copy(path(kNpu), path("sys/bus/pci/devices/0000:c7:00.1"), fs::copy_options::recursive);
  unbind();
  stand_in::reset(settings);
  const auto list = must(create_owned<OwnedDeviceList>(heddle_device_list_create));
  std::string listed;
  for (size_t i = 0; const heddle_device_info* info = heddle_device_list_get(list.get(), i); ++i) {
    if (info->target != std::string_view("npu2")) continue;
    listed += fmt::format("{}={} ", info->name, info->usable);
  }
  EXPECT_EQ(listed, "npu:1=true sim=true npu=false ");
  const OwnedDevice chosen = must(open_device(nullptr));
  EXPECT_STREQ(heddle_device_get_info(chosen.get())->description,
               "AMD Strix Halo NPU at /dev/accel/accel0");
  EXPECT_STREQ(heddle_device_get_info(chosen.get())->firmware, "1.1.2.64");
}

}  // namespace
}  // namespace heddle::testing
