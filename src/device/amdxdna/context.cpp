#include "device/amdxdna/context.h"

#include <array>
#include <cerrno>

#include "device/amdxdna/memory.h"

namespace heddle::device::amdxdna {
namespace {

using SyncObject = Handle<abi::DestroySyncObject>;
/// One command object for each job that may be in flight.
using Commands = std::array<std::unique_ptr<BufferObject>, kMaxInFlight>;

constexpr const char* kTrySimulator =
    "run the same work on the device 'sim', which names the tile and the cause";

Error explain_timeout(const abi::TimeoutReport& report) {
  const std::string place =
      report.is_present() ? fmt::format(" at operation {} of the stream", report.operation_index)
                          : "";
  return Error("the NPU made no progress{}, so the driver stopped it", place).hint(kTrySimulator);
}

/// Reads how a command ended, once its fence has signalled.
Status result_of(const BufferObject& command) {
  const auto report = load_bytes<abi::TimeoutReport>(command.bytes().data());
  const uint32_t state = report.header & abi::Command::kStateMask;
  switch (static_cast<abi::CommandState>(state)) {
    case abi::CommandState::kCompleted: return {};
    case abi::CommandState::kTimedOut: return explain_timeout(report);
    case abi::CommandState::kError:
      return Error("the NPU's firmware reported an error in the stream").hint(kTrySimulator);
    case abi::CommandState::kAborted:
      return Error("the driver abandoned the submission when it reset the context");
    case abi::CommandState::kNew:
      return Error("the driver did not pass the submission on to the NPU's firmware")
          .hint(
              "'sudo dmesg | grep amdxdna' says why; the module parameter force_cmdlist must "
              "be on");
  }
  return Error("the submission ended in the unknown state {}", state);
}

class NpuContext final : public Context {
 public:
  NpuContext(std::shared_ptr<const BufferObject> heap, Commands commands, SyncObject first_fence,
             SyncObject timeline, Handle<abi::DestroyContext> context)
      : heap_(std::move(heap)),
        commands_(std::move(commands)),
        first_fence_(std::move(first_fence)),
        timeline_(std::move(timeline)),
        context_(std::move(context)) {}

  Status submit(const Job& job) override {
    if (submitted_ == 1 && retired_ == 0) HEDDLE_TRY(keep_first_fence());

    const BufferObject& stream = static_cast<const NpuStream&>(*job.stream).object();
    const BufferObject& command = command_of(submitted_);
    // Only the kernel reads a command, through the host's caches, so it needs no flush.
    store_bytes(command.bytes().data(),
                abi::Command{.stream_address = stream.device_address(),
                             .stream_bytes = static_cast<uint32_t>(job.stream->size())});

    // The driver keeps the pages of listed objects in place until the command ends.
    objects_.assign(1, stream.handle());
    for (const auto& buffer : job.buffers) {
      objects_.push_back(static_cast<const NpuBuffer&>(*buffer).object().handle());
    }
    const abi::Execute request{.context = context_.value(),
                               .command = command.handle(),
                               .objects = address_of(objects_.data()),
                               .command_count = 1,
                               .object_count = static_cast<uint32_t>(objects_.size())};
    points_[submitted_ % kMaxInFlight] =
        HEDDLE_TRY(driver().call(request, "submit to the NPU")).sequence;
    ++submitted_;
    return {};
  }

  Result<std::optional<Outcome>> retire(Deadline deadline) override {
    const bool kept = retired_ == 0 && submitted_ > 1;
    const uint32_t handle = (kept ? first_fence_ : timeline_).value();
    const uint64_t point = kept ? 0 : points_[retired_ % kMaxInFlight];
    // On Linux, the steady clock is CLOCK_MONOTONIC.
    abi::WaitForTimeline request{
        .handles = address_of(&handle),
        .points = address_of(&point),
        .deadline = std::chrono::nanoseconds(deadline.time_since_epoch()).count(),
        .count = 1,
        .flags = abi::WaitForTimeline::kWaitForAll | abi::WaitForTimeline::kWaitForSubmit};
    const int error = driver().try_call(request);
    if (error == ETIME) return std::nullopt;
    if (error != 0) return explain_failure("wait for the NPU", error);
    return Outcome{.status = result_of(command_of(retired_++))};
  }

 private:
  const Driver& driver() const { return context_.driver(); }
  const BufferObject& command_of(uint64_t job) const { return *commands_[job % kMaxInFlight]; }

  /// The first command has point 0, but to DRM point 0 means the newest fence. So the first fence
  /// moves to an object of its own before a second one takes its place.
  Status keep_first_fence() {
    const abi::TransferFence request{.source = timeline_.value(),
                                     .destination = first_fence_.value()};
    HEDDLE_TRY(driver().call(request, "submit to the NPU"));
    return {};
  }

  std::shared_ptr<const BufferObject> heap_;
  Commands commands_;
  SyncObject first_fence_;
  SyncObject timeline_;
  /// After those, so it goes first: destroying it ends the commands that still use them.
  Handle<abi::DestroyContext> context_;

  std::array<uint64_t, kMaxInFlight> points_{};
  uint64_t submitted_ = 0;
  uint64_t retired_ = 0;
  std::vector<uint32_t> objects_;
};

Error explain_refusal(uint32_t columns, int error) {
  // The driver finds no partition, or the firmware has no context left.
  if (error == ENODEV || error == EINVAL || error == EBUSY || error == ENOSPC) {
    return Error("the NPU has no free columns for a context of {} ({})", columns,
                 system::error_text(error))
        .hint("close other programs that use the NPU; it holds 16 contexts at most");
  }
  return explain_failure("create a context on the NPU", error);
}

}  // namespace

Result<std::unique_ptr<Context>> create_npu_context(const std::shared_ptr<const Driver>& driver,
                                                    std::shared_ptr<const BufferObject> heap,
                                                    uint32_t columns, uint32_t compute_rows) {
  Commands commands;
  for (auto& command : commands) {
    command =
        HEDDLE_TRY(BufferObject::create(driver, abi::ObjectType::kCommand, sizeof(abi::Command)));
  }
  const abi::CreateSyncObject fence =
      HEDDLE_TRY(driver->call(abi::CreateSyncObject{}, "create a context on the NPU"));
  SyncObject first_fence(driver, fence.handle);

  const abi::QualityOfService quality{.priority = abi::QualityOfService::kNormalPriority};
  abi::CreateContext request{.quality_of_service = address_of(&quality),
                             .tiles = columns * compute_rows};
  if (const int error = driver->try_call(request)) {
    // ENODEV means both a full array and a lost device. Only the latter also fails a query.
    if (error == ENODEV) HEDDLE_TRY(driver->query<abi::ArrayInfo>("create a context on the NPU"));
    return explain_refusal(columns, error);
  }
  SyncObject timeline(driver, request.timeline);
  Handle<abi::DestroyContext> context(driver, request.handle);
  return std::make_unique<NpuContext>(std::move(heap), std::move(commands), std::move(first_fence),
                                      std::move(timeline), std::move(context));
}

}  // namespace heddle::device::amdxdna
