#include "loader/invocation.h"

#include <utility>

#include "device/observed.h"
#include "loader/array_invocation.h"
#include "loader/dispatch_invocation.h"

namespace heddle::loader {
namespace {

/// The bits of `value` that a scalar's type has.
uint64_t truncate(uint64_t value, const Executable::Parameter& scalar) {
  return value & low_mask(scalar.type == "i1" ? 1 : static_cast<unsigned>(scalar.bytes) * 8);
}

Status check_argument(const Image& image, size_t index, const heddle_argument& argument) {
  const Executable& executable = image.executable;
  const Executable::Parameter& parameter = executable.parameters[index];
  const auto refuse = [&](const std::string& why) {
    return Error("argument {} of '{}', '{}', {}", index + 1, executable.entry, parameter.name, why);
  };
  if (!parameter.is_buffer) {
    if (argument.buffer == nullptr) return {};
    return refuse(fmt::format("must be a value of type {}, not a buffer", parameter.type));
  }
  if (argument.buffer == nullptr) return refuse("must be a buffer, not a value");
  const uint64_t size = heddle_buffer_size(argument.buffer);
  if (argument.offset > size || argument.bytes > size - argument.offset) {
    return refuse(fmt::format("takes {} bytes at offset {} of a buffer that has only {}",
                              argument.bytes, argument.offset, size));
  }
  if (argument.bytes < parameter.bytes) {
    return refuse(fmt::format("needs {} bytes, but has {}", parameter.bytes, argument.bytes));
  }
  if (image.is_pipeline() && argument.offset % 4 != 0) {
    return refuse(fmt::format("has offset {}, which is not a multiple of 4", argument.offset));
  }
  return {};
}

}  // namespace

Result<std::shared_ptr<Kernel>> Kernel::load(heddle_device* device,
                                             std::shared_ptr<const Image> image) {
  const heddle_device_info& info = *heddle_device_get_info(device);
  if (!image->runs_on(info.target)) {
    return Error("the image is for the target {}, but the device '{}' runs {}", image->target(),
                 info.name, info.target)
        .hint(fmt::format("compile it with --target {}, or choose another device", info.target));
  }
  const uint32_t columns = image->dispatch ? 1 : image->executable.columns;
  OwnedContext context =
      HEDDLE_TRY(create_owned<OwnedContext>(heddle_context_create, device, columns));
  return std::make_shared<Kernel>(
      Kernel{std::move(image), device, std::move(context), std::string_view(info.kind) == "sim"});
}

Result<std::unique_ptr<Invocation>> Invocation::create(std::shared_ptr<Kernel> kernel,
                                                       std::span<const heddle_argument> arguments) {
  std::unique_ptr<Invocation> invocation;
  if (kernel->image->dispatch) {
    invocation = std::make_unique<DispatchInvocation>(std::move(kernel));
  } else {
    invocation = std::make_unique<ArrayInvocation>(std::move(kernel));
  }
  HEDDLE_TRY(invocation->bind(arguments));
  HEDDLE_TRY(invocation->allocate());
  return invocation;
}

Status Invocation::bind(std::span<const heddle_argument> arguments) {
  if (in_flight_) return Error("an invocation cannot be bound while it is in flight");
  const std::vector<Executable::Parameter>& parameters = executable().parameters;
  if (arguments.size() != parameters.size()) {
    return Error("'{}' takes {} argument{}, but got {}", executable().entry, parameters.size(),
                 parameters.size() == 1 ? "" : "s", arguments.size());
  }
  std::vector<heddle_argument> checked(arguments.begin(), arguments.end());
  for (size_t index = 0; index < checked.size(); ++index) {
    HEDDLE_TRY(check_argument(*kernel_->image, index, checked[index]));
    if (!parameters[index].is_buffer) {
      checked[index].value = truncate(checked[index].value, parameters[index]);
    }
  }
  HEDDLE_TRY(accept(checked));
  arguments_ = std::move(checked);
  return {};
}

Status Invocation::choose(debug::Choices choices) {
  if (!kernel_->is_simulated && (choices.profile || choices.trace)) {
    return Error("only the simulator can profile and trace").hint("use the device 'sim'");
  }
  debugging_ = choices;
  return {};
}

Status Invocation::submit() {
  if (in_flight_) return Error("this invocation is still in flight; wait for it first");
  const std::vector<heddle_buffer*> buffers = HEDDLE_TRY(prepare());
  submission_ = HEDDLE_TRY(create_owned<OwnedSubmission>(device::submit_observed, stream_.get(),
                                                         buffers.data(), buffers.size(), session_));
  in_flight_ = true;
  return {};
}

Status Invocation::wait(uint64_t timeout_milliseconds) {
  if (!submission_) return Error("this invocation has not been submitted");
  if (!in_flight_) return outcome_;
  Status status = from_c_error(heddle_submission_wait(submission_.get(), timeout_milliseconds));
  if (!status.ok()) {
    if (!heddle_submission_finished(submission_.get())) return status;
    // It may have ended well just after the time ran out.
    status = from_c_error(heddle_submission_wait(submission_.get(), 0));
  }
  in_flight_ = false;
  if (!status.ok() && session_) status = session_->explain(status.take_error());
  outcome_ = status.ok() ? collect() : std::move(status);
  return outcome_;
}

heddle_printed Invocation::printed() const {
  if (session() == nullptr) return {.text = ""};
  return {session_->printed().c_str(), session_->printed().size(), session_->lost_prints()};
}

void Invocation::read_results(const uint8_t* slots) {
  results_.clear();
  for (const Executable::Parameter& result : executable().results) {
    results_.push_back(truncate(load_bytes<uint64_t>(slots), result));
    slots += sizeof(uint64_t);
  }
}

}  // namespace heddle::loader
