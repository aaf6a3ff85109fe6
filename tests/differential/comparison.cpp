#include "comparison.h"

#include <algorithm>

#include "compiler/handles.h"
#include "heddle/debug.h"
#include "loader/handles.h"

#ifdef HEDDLE_TARGET_AMDGPU
#include "amdgpu/launch.h"
#endif

namespace heddle::testing {
namespace {

/// Far more than a program takes that the host ends within its time limit.
constexpr uint64_t kMaxCycles = 4'000'000'000;
constexpr uint64_t kTimeoutMilliseconds = 300'000;

Result<OwnedProgram> read(const Subject& subject) {
  auto program = HEDDLE_TRY(create_owned<OwnedProgram>(heddle_program_create));
  HEDDLE_TRY(
      from_c_error(heddle_program_add_include_path(program.get(), csmith_include_path().c_str())));
  HEDDLE_TRY(from_c_error(heddle_program_add_text(program.get(), subject.file.c_str(),
                                                  subject.text.data(), subject.text.size())));
  return program;
}

Result<OwnedOptions> options_for(const Subject& subject, const char* target, const char* level) {
  auto options = HEDDLE_TRY(create_owned<OwnedOptions>(heddle_options_create));
  for (const auto& [name, value] :
       {std::pair("entry", subject.entry.c_str()), {"target", target}, {"optimize", level}}) {
    HEDDLE_TRY(from_c_error(heddle_options_set(options.get(), name, value)));
  }
  return options;
}

Result<Bytes> interpret(const Subject& subject, const heddle_program* program) {
  const auto options = HEDDLE_TRY(options_for(subject, "npu2", "0"));
  Bytes input = subject.input;
  Bytes output = subject.initial_output;
  const heddle_host_argument arguments[] = {{input.data(), input.size()},
                                            {output.data(), output.size()}};
  HEDDLE_TRY(create_owned<OwnedOutput>(heddle_interpret, program, options.get(), arguments, 2));
  return output;
}

Result<Bytes> execute(const Subject& subject, const heddle_program* program, heddle_device* device,
                      const char* level) {
  const auto options =
      HEDDLE_TRY(options_for(subject, heddle_device_get_info(device)->target, level));
  const auto compiled =
      HEDDLE_TRY(create_owned<OwnedOutput>(heddle_compile, program, options.get()));
  const auto image = HEDDLE_TRY(create_owned<OwnedImage>(
      heddle_image_open, heddle_output_data(compiled.get()), heddle_output_size(compiled.get())));
  const auto kernel =
      HEDDLE_TRY(create_owned<OwnedKernel>(heddle_kernel_load, device, image.get()));

  std::vector<OwnedBuffer> buffers;
  std::vector<heddle_argument> arguments;
  for (const Bytes* bytes : {&subject.input, &subject.initial_output}) {
    buffers.push_back(
        HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, bytes->size())));
    std::ranges::copy(*bytes, static_cast<uint8_t*>(heddle_buffer_data(buffers.back().get())));
    arguments.push_back({buffers.back().get(), 0, bytes->size()});
  }
  const auto invocation = HEDDLE_TRY(create_owned<OwnedInvocation>(
      heddle_invocation_create, kernel.get(), arguments.data(), arguments.size()));
  HEDDLE_TRY(from_c_error(heddle_invocation_set_debug(invocation.get(), HEDDLE_DEBUG_CHECKS)));
  HEDDLE_TRY(from_c_error(heddle_invocation_submit(invocation.get())));
  HEDDLE_TRY(from_c_error(heddle_invocation_wait(invocation.get(), kTimeoutMilliseconds)));
  const auto* output = static_cast<const uint8_t*>(heddle_buffer_data(buffers.back().get()));
  return Bytes(output, output + subject.initial_output.size());
}

Result<Bytes> emulate(const Subject& subject, const heddle_program* program, const char* level) {
  const auto options = HEDDLE_TRY(options_for(subject, "amdgpu", level));
  const auto compiled =
      HEDDLE_TRY(create_owned<OwnedOutput>(heddle_compile, program, options.get()));
  Bytes output = subject.initial_output;
#ifdef HEDDLE_TARGET_AMDGPU
  const Bytes object(bytes_of(compiled).begin(), bytes_of(compiled).end());
  Bytes input = subject.input;
  HEDDLE_TRY(launch(object, disassemble({object})[0], {{input, output}}));
#endif
  return output;
}

bool is_too_large(const Error& error) {
  const auto says = [&](const char* words) {
    return error.message().find(words) != std::string::npos;
  };
  return says("but a tile holds") || says("do not fit in the");
}

}  // namespace

Result<Comparison> Comparison::open(const std::vector<std::string>& devices) {
  Comparison comparison;
  const heddle_device_options options{sizeof options, kMaxCycles, 1};
  for (const std::string& name : devices) {
    if (name == "interp") {
      comparison.interprets_ = true;
    } else if (name == "amdgpu") {
      comparison.emulates_gpu_ = true;
    } else {
      comparison.devices_.push_back(
          HEDDLE_TRY(create_owned<OwnedDevice>(heddle_device_open, name.c_str(), &options)));
    }
  }
  return comparison;
}

std::string Comparison::run(const Subject& subject) {
  std::string faults;
  const auto count = [&](const std::string& name, const Result<Bytes>& output) {
    Tally& tally = tallies_[name];
    if (output.ok() && *output == subject.expected_output) {
      ++tally.agreed;
    } else if (!output.ok() && is_too_large(output.error())) {
      ++tally.too_large;
    } else {
      ++(output.ok() ? tally.wrong : tally.failed);
      faults += fmt::format("{}, {}: {}\n", subject.file, name,
                            output.ok() ? "wrong result" : output.error().text());
    }
  };
  Result<OwnedProgram> program = read(subject);
  if (!program.ok()) {
    count("import", program.take_error());
    return faults;
  }
  if (interprets_) count("interp", interpret(subject, program->get()));
  for (const char* level : {"0", "2"}) {
    if (emulates_gpu_)
      count(fmt::format("amdgpu -O{}", level), emulate(subject, program->get(), level));
  }
  for (const OwnedDevice& device : devices_) {
    for (const char* level : {"0", "2"}) {
      count(fmt::format("{} -O{}", heddle_device_get_info(device.get())->name, level),
            execute(subject, program->get(), device.get(), level));
    }
  }
  return faults;
}

}  // namespace heddle::testing
