// Compiles IR text and loads it on the simulator, through the public APIs alone.
#pragma once

#include "common/testing.h"
#include "compiler/handles.h"
#include "device/handles.h"
#include "heddle/debug.h"
#include "loader/handles.h"

namespace heddle::testing {

inline Result<Bytes> compile_image(std::string_view text) {
  const auto program = HEDDLE_TRY(create_owned<OwnedProgram>(heddle_program_create));
  HEDDLE_TRY(
      from_c_error(heddle_program_add_text(program.get(), "test.loom", text.data(), text.size())));
  const auto output = HEDDLE_TRY(create_owned<OwnedOutput>(heddle_compile, program.get(), nullptr));
  return Bytes(bytes_of(output).begin(), bytes_of(output).end());
}

inline std::span<uint8_t> content_of(const heddle_argument& argument) {
  return {static_cast<uint8_t*>(heddle_buffer_data(argument.buffer)) + argument.offset,
          argument.bytes};
}

inline Status submit_and_wait(const OwnedInvocation& invocation) {
  HEDDLE_TRY(from_c_error(heddle_invocation_submit(invocation.get())));
  return from_c_error(heddle_invocation_wait(invocation.get(), HEDDLE_WAIT_FOREVER));
}

class SimulatedKernel {
 public:
  explicit SimulatedKernel(const Bytes& image)
      : device_(must(create_owned<OwnedDevice>(heddle_device_open, "sim", nullptr))),
        image_(must(create_owned<OwnedImage>(heddle_image_open, image.data(), image.size()))),
        kernel_(must(create_owned<OwnedKernel>(heddle_kernel_load, device_.get(), image_.get()))) {}
  explicit SimulatedKernel(std::string_view text) : SimulatedKernel(must(compile_image(text))) {}

  const heddle_image* image() const { return image_.get(); }

  /// A new buffer that holds `content`.
  heddle_argument buffer(ByteSpan content) {
    buffers_.push_back(must(create_owned<OwnedBuffer>(heddle_buffer_create, device_.get(),
                                                      std::max<size_t>(content.size(), 1))));
    const heddle_argument argument{.buffer = buffers_.back().get(), .bytes = content.size()};
    std::copy(content.begin(), content.end(), content_of(argument).begin());
    return argument;
  }

  Result<OwnedInvocation> bind(const std::vector<heddle_argument>& arguments) {
    auto invocation = HEDDLE_TRY(create_owned<OwnedInvocation>(
        heddle_invocation_create, kernel_.get(), arguments.data(), arguments.size()));
    HEDDLE_TRY(from_c_error(heddle_invocation_set_debug(invocation.get(), HEDDLE_DEBUG_CHECKS)));
    return invocation;
  }

 private:
  OwnedDevice device_;
  OwnedImage image_;
  OwnedKernel kernel_;
  std::vector<OwnedBuffer> buffers_;
};

}  // namespace heddle::testing
