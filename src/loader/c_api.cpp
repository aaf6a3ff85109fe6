// The handles and functions of heddle/loader.h.
#include "image/image.h"
#include "loader/invocation.h"
#include "support/c_error.h"
#include "support/file.h"
#include "support/parameter_info.h"

using heddle::c_api_call;
using heddle::Executable;
using heddle::Status;
using heddle::loader::Image;
using heddle::loader::Invocation;
using heddle::loader::Kernel;

struct heddle_image {
  explicit heddle_image(Image opened)
      : content(std::make_shared<const Image>(std::move(opened))),
        info{.entry = content->executable.entry.c_str(),
             .is_pipeline = content->is_pipeline(),
             .columns = content->executable.columns,
             .worker_count = content->executable.worker_count,
             .parameter_count = static_cast<uint32_t>(content->executable.parameters.size()),
             .result_count = static_cast<uint32_t>(content->executable.results.size()),
             .plan_json = content->executable.plan_json.c_str(),
             .target = content->target()},
        parameters(heddle::parameter_infos(content->executable.parameters)),
        results(heddle::parameter_infos(content->executable.results)) {}

  std::shared_ptr<const Image> content;
  heddle_image_info info;
  std::vector<heddle_parameter_info> parameters;
  std::vector<heddle_parameter_info> results;
};

struct heddle_kernel {
  std::shared_ptr<Kernel> kernel;
};

heddle_error* heddle_image_open(const void* bytes, size_t size, heddle_image** image) {
  return c_api_call([&]() -> Status {
    const heddle::ByteSpan content(static_cast<const uint8_t*>(bytes), size);
    Image opened = HEDDLE_TRY(Image::open(content));
    *image = new heddle_image(std::move(opened));
    return {};
  });
}

heddle_error* heddle_image_open_file(const char* path, heddle_image** image) {
  return c_api_call([&]() -> Status {
    const heddle::Bytes bytes = HEDDLE_TRY(heddle::read_file(path, heddle::image::kMaxImageBytes));
    heddle::Result<Image> opened = Image::open(bytes);
    if (!opened.ok()) return opened.take_error().at({.file = path});
    *image = new heddle_image(opened.take());
    return {};
  });
}

void heddle_image_free(heddle_image* image) { delete image; }

const heddle_image_info* heddle_image_get_info(const heddle_image* image) { return &image->info; }

const heddle_parameter_info* heddle_image_get_parameter(const heddle_image* image, size_t index) {
  return index < image->parameters.size() ? &image->parameters[index] : nullptr;
}

const heddle_parameter_info* heddle_image_get_result(const heddle_image* image, size_t index) {
  return index < image->results.size() ? &image->results[index] : nullptr;
}

heddle_error* heddle_kernel_load(heddle_device* device, const heddle_image* image,
                                 heddle_kernel** kernel) {
  return c_api_call([&]() -> Status {
    std::shared_ptr<Kernel> loaded = HEDDLE_TRY(Kernel::load(device, image->content));
    *kernel = new heddle_kernel{std::move(loaded)};
    return {};
  });
}

void heddle_kernel_free(heddle_kernel* kernel) { delete kernel; }

heddle_error* heddle_invocation_create(heddle_kernel* kernel, const heddle_argument* arguments,
                                       size_t count, heddle_invocation** invocation) {
  return c_api_call([&]() -> Status {
    auto bound = HEDDLE_TRY(Invocation::create(kernel->kernel, {arguments, count}));
    *invocation = new heddle_invocation{std::move(bound)};
    return {};
  });
}

heddle_error* heddle_invocation_bind(heddle_invocation* invocation,
                                     const heddle_argument* arguments, size_t count) {
  return c_api_call([&] { return invocation->invocation->bind({arguments, count}); });
}

heddle_error* heddle_invocation_submit(heddle_invocation* invocation) {
  return c_api_call([&] { return invocation->invocation->submit(); });
}

heddle_error* heddle_invocation_wait(heddle_invocation* invocation, uint64_t timeout_milliseconds) {
  return c_api_call([&] { return invocation->invocation->wait(timeout_milliseconds); });
}

bool heddle_invocation_finished(heddle_invocation* invocation) {
  return invocation->invocation->is_finished();
}

uint64_t heddle_invocation_result(const heddle_invocation* invocation, size_t index) {
  return invocation->invocation->result(index);
}

uint64_t heddle_invocation_input_bytes(const heddle_invocation* invocation) {
  return invocation->invocation->bytes_moved(/*is_output=*/false);
}

uint64_t heddle_invocation_output_bytes(const heddle_invocation* invocation) {
  return invocation->invocation->bytes_moved(/*is_output=*/true);
}

const heddle_submission* heddle_invocation_submission(const heddle_invocation* invocation) {
  return invocation->invocation->submission();
}

void heddle_invocation_free(heddle_invocation* invocation) { delete invocation; }
