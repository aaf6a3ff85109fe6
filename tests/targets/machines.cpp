#include "machines.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "common/process.h"
#include "common/testing.h"
#include "device/handles.h"
#include "loader/handles.h"

#ifdef HEDDLE_TARGET_AMDGPU
#include "amdgpu/launch.h"
#endif

namespace heddle::testing {
namespace {

Status run_tool(const std::vector<std::string>& command) {
  const ProcessResult result = run_process(command);
  if (result.status == 0 && result.err.empty()) return {};
  return Error("{} says: {}{}", command[0], result.out, result.err);
}

Result<std::vector<Bytes>> interpret(const OwnedProgram& program, Call call) {
  std::vector<heddle_host_argument> arguments;
  auto value = call.values.begin();
  for (Bytes& buffer : call.buffers) {
    arguments.push_back({buffer.data(), buffer.size(), buffer.empty() ? *value++ : 0});
  }
  HEDDLE_TRY(create_owned<OwnedOutput>(heddle_interpret, program.get(), nullptr, arguments.data(),
                                       arguments.size()));
  return call.buffers;
}

Result<OwnedDevice> open_vulkan_with_validation() {
  setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
  OwnedDevice device = HEDDLE_TRY(create_owned<OwnedDevice>(heddle_device_open, "vulkan", nullptr));
  if (dlopen("libVkLayer_khronos_validation.so", RTLD_NOW | RTLD_NOLOAD) == nullptr) {
    return Error("Vulkan's validation layers are not installed");
  }
  return device;
}

Result<std::vector<Bytes>> submit(const std::string& machine, const OwnedProgram& program,
                                  Call call, bool optimize) {
  const bool is_baseline = machine == "baseline";
  const std::string name = is_baseline ? "cpu" : machine;
  const OwnedDevice device = HEDDLE_TRY(
      name == "vulkan" ? open_vulkan_with_validation()
                       : create_owned<OwnedDevice>(heddle_device_open, name.c_str(), nullptr));
  const char* target = is_baseline ? "x86-64-v1" : heddle_device_get_info(device.get())->target;
  const std::string bytes = HEDDLE_TRY(compile_for(program, target, optimize));
  if (name == "vulkan") {
    const ScratchFolder scratch;
    HEDDLE_TRY(run_tool({"spirv-val", "--target-env", "vulkan1.2", scratch.write("k.spv", bytes)}));
  }
  const auto image =
      HEDDLE_TRY(create_owned<OwnedImage>(heddle_image_open, bytes.data(), bytes.size()));
  const auto kernel =
      HEDDLE_TRY(create_owned<OwnedKernel>(heddle_kernel_load, device.get(), image.get()));

  std::vector<OwnedBuffer> buffers;
  std::vector<heddle_argument> arguments;
  const auto data = [&](size_t i) {
    return static_cast<uint8_t*>(buffers[i] ? heddle_buffer_data(buffers[i].get()) : nullptr);
  };
  auto value = call.values.begin();
  for (const Bytes& content : call.buffers) {
    if (content.empty()) {
      buffers.emplace_back();
      arguments.push_back({.value = *value++});
      continue;
    }
    buffers.push_back(
        HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device.get(), content.size())));
    arguments.push_back({.buffer = buffers.back().get(), .bytes = content.size()});
  }
  const auto invocation = HEDDLE_TRY(create_owned<OwnedInvocation>(
      heddle_invocation_create, kernel.get(), arguments.data(), arguments.size()));
  // Twice: the second must start as fresh as the first.
  for (int run = 0; run < 2; ++run) {
    for (size_t i = 0; i < buffers.size(); ++i) std::ranges::copy(call.buffers[i], data(i));
    HEDDLE_TRY(from_c_error(heddle_invocation_submit(invocation.get())));
    HEDDLE_TRY(from_c_error(heddle_invocation_wait(invocation.get(), HEDDLE_WAIT_FOREVER)));
  }
  for (size_t i = 0; i < buffers.size(); ++i) {
    std::copy_n(data(i), call.buffers[i].size(), call.buffers[i].begin());
  }
  return call.buffers;
}

Result<std::vector<Bytes>> run_through_clang(const OwnedProgram& program, const std::string& entry,
                                             Call call, bool optimize) {
  const ScratchFolder scratch;
  const std::string text =
      scratch.write("k.ll", HEDDLE_TRY(compile_for(program, "llvm", optimize)));
  const std::string library = scratch.path("k.so");
  HEDDLE_TRY(run_tool({"opt-19", "-passes=verify", "-disable-output", text}));
  HEDDLE_TRY(run_tool({"clang-19", optimize ? "-O2" : "-O0", "-shared", "-fPIC",
                       "-Wno-override-module", text, "-o", library}));
  const std::unique_ptr<void, int (*)(void*)> loaded(dlopen(library.c_str(), RTLD_NOW), dlclose);
  if (!loaded) return Error("{}", dlerror());

  // In the C convention a function ignores further words.
  std::array<uint64_t, 32> words{};
  size_t count = 0;
  auto value = call.values.begin();
  for (Bytes& buffer : call.buffers) {
    words.at(count++) = buffer.empty() ? *value++ : reinterpret_cast<uint64_t>(buffer.data());
  }
  void* const function = dlsym(loaded.get(), entry.c_str());
  if (function == nullptr) return Error("{}", dlerror());
  std::apply(
      [&](auto... word) { reinterpret_cast<void (*)(decltype(word)...)>(function)(word...); },
      words);
  return call.buffers;
}

#ifdef HEDDLE_TARGET_AMDGPU
Result<std::vector<Bytes>> emulate(const OwnedProgram& program, Call call, bool optimize) {
  const std::string bytes = HEDDLE_TRY(compile_for(program, "amdgpu", optimize));
  const Bytes object(bytes.begin(), bytes.end());
  LaunchArguments arguments{.values = call.values};
  for (Bytes& buffer : call.buffers) {
    if (!buffer.empty()) arguments.buffers.emplace_back(buffer);
  }
  HEDDLE_TRY(launch(object, disassemble({object})[0], arguments));
  return call.buffers;
}
#endif

}  // namespace

std::vector<std::string> machine_names() {
  return {
#ifdef HEDDLE_TARGET_X86
      "cpu",    "baseline",
#endif
#ifdef HEDDLE_TARGET_AMDGPU
      "amdgpu",
#endif
#ifdef HEDDLE_DEVICE_VULKAN
      "vulkan",
#endif
#ifdef HEDDLE_TARGET_LLVM
      "llvm",
#endif
  };
}

OwnedProgram program_of(const std::string& name, std::string_view text) {
  OwnedProgram program = must(create_owned<OwnedProgram>(heddle_program_create));
  must(
      from_c_error(heddle_program_add_text(program.get(), name.c_str(), text.data(), text.size())));
  return program;
}

Result<std::string> compile_for(const OwnedProgram& program, const char* target, bool optimize) {
  const auto options = HEDDLE_TRY(create_owned<OwnedOptions>(heddle_options_create));
  HEDDLE_TRY(from_c_error(heddle_options_set(options.get(), "target", target)));
  HEDDLE_TRY(from_c_error(heddle_options_set(options.get(), "optimize", optimize ? "2" : "0")));
  const auto output =
      HEDDLE_TRY(create_owned<OwnedOutput>(heddle_compile, program.get(), options.get()));
  return std::string(text_of(bytes_of(output)));
}

Result<std::vector<Bytes>> run_on(const std::string& machine, const OwnedProgram& program,
                                  const std::string& entry, const Call& call, bool optimize) {
  if (machine == "interp") return interpret(program, call);
  if (machine == "llvm") return run_through_clang(program, entry, call, optimize);
#ifdef HEDDLE_TARGET_AMDGPU
  if (machine == "amdgpu") return emulate(program, call, optimize);
#endif
  ::testing::internal::CaptureStdout();
  Result<std::vector<Bytes>> buffers = submit(machine, program, call, optimize);
  const std::string complaints = ::testing::internal::GetCapturedStdout();
  if (!complaints.empty()) return Error("the validation layers say: {}", complaints);
  return buffers;
}

}  // namespace heddle::testing
