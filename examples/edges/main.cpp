// Compiles the filter for one picture's size, runs it, and checks it against the host.
#include <heddle/compiler.h>
#include <heddle/loader.h>
#include <png.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

constexpr int kBorder = 2;
constexpr int kThreshold = 48;
constexpr png_uint_32 kLongestSide = 8192;

template <typename Pixel>
struct Picture {
  Picture(int columns, int rows)
      : width(columns), height(rows), pixels(static_cast<size_t>(columns) * rows) {}

  Pixel& at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
  Pixel at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }

  int width;
  int height;
  std::vector<Pixel> pixels;
};

[[noreturn]] void fail(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(1);
}

void check(heddle_error* error) {
  if (error != nullptr) fail(heddle_error_text(error));
}

Picture<uint32_t> read_png(const std::string& path) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (!png_image_begin_read_from_file(&png, path.c_str())) fail(path + ": " + png.message);
  if (std::max(png.width, png.height) > kLongestSide) fail(path + ": the picture is too large");
  png.format = PNG_FORMAT_RGBA;
  Picture<uint32_t> picture(static_cast<int>(png.width), static_cast<int>(png.height));
  if (!png_image_finish_read(&png, nullptr, picture.pixels.data(), 0, nullptr))
    fail(path + ": " + png.message);
  return picture;
}

void write_png(const std::string& path, const Picture<uint8_t>& picture, int width, int height) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(width),
                .height = static_cast<png_uint_32>(height),
                .format = PNG_FORMAT_GRAY};
  if (!png_image_write_to_file(&png, path.c_str(), 0, picture.pixels.data(), picture.width,
                               nullptr)) {
    fail(path + ": " + png.message);
  }
}

/// Repeats the outermost pixels: for the border, and up to whole patches in each of eight lanes.
Picture<uint32_t> pad(const Picture<uint32_t>& picture) {
  Picture<uint32_t> padded((picture.width + 63) / 64 * 64 + 2 * kBorder,
                           (picture.height + 127) / 128 * 128 + 2 * kBorder);
  for (int y = 0; y < padded.height; ++y) {
    for (int x = 0; x < padded.width; ++x) {
      padded.at(x, y) = picture.at(std::clamp(x - kBorder, 0, picture.width - 1),
                                   std::clamp(y - kBorder, 0, picture.height - 1));
    }
  }
  return padded;
}

heddle_image* compile(int width, int height) {
  heddle_program* program = nullptr;
  heddle_options* options = nullptr;
  heddle_output* output = nullptr;
  heddle_image* image = nullptr;
  check(heddle_program_create(&program));
  check(heddle_program_add_file(program, "edges.cpp"));
  check(heddle_program_add_file(program, "edges.loom"));
  check(heddle_options_create(&options));
  check(heddle_options_set_config(options, "width", std::to_string(width).c_str()));
  check(heddle_options_set_config(options, "height", std::to_string(height).c_str()));
  check(heddle_compile(program, options, &output));
  check(heddle_image_open(heddle_output_data(output), heddle_output_size(output), &image));
  heddle_output_free(output);
  heddle_options_free(options);
  heddle_program_free(program);
  return image;
}

Picture<uint8_t> filter_on_npu(const Picture<uint32_t>& padded) {
  Picture<uint8_t> result(padded.width - 2 * kBorder, padded.height - 2 * kBorder);
  heddle_image* image = compile(result.width, result.height);
  heddle_device* device = nullptr;
  heddle_kernel* kernel = nullptr;
  heddle_invocation* invocation = nullptr;
  heddle_argument arguments[] = {
      {.bytes = 4 * padded.pixels.size()}, {.value = kThreshold}, {.bytes = result.pixels.size()}};
  auto& [in, threshold, out] = arguments;
  check(heddle_device_open("auto", nullptr, &device));
  check(heddle_kernel_load(device, image, &kernel));
  check(heddle_buffer_create(device, in.bytes, &in.buffer));
  check(heddle_buffer_create(device, out.bytes, &out.buffer));
  std::ranges::copy(padded.pixels, static_cast<uint32_t*>(heddle_buffer_data(in.buffer)));
  check(heddle_invocation_create(kernel, arguments, std::size(arguments), &invocation));
  check(heddle_invocation_submit(invocation));
  check(heddle_invocation_wait(invocation, HEDDLE_WAIT_FOREVER));
  std::copy_n(static_cast<uint8_t*>(heddle_buffer_data(out.buffer)), out.bytes,
              result.pixels.begin());
  heddle_invocation_free(invocation);
  heddle_buffer_free(in.buffer);
  heddle_buffer_free(out.buffer);
  heddle_kernel_free(kernel);
  heddle_device_free(device);
  heddle_image_free(image);
  return result;
}

int convolve(const Picture<uint8_t>& picture, int x, int y, const int (&weights)[9]) {
  int sum = 0;
  for (int i = 0; i < 9; ++i) sum += weights[i] * picture.at(x + i % 3, y + i / 3);
  return sum;
}

Picture<uint8_t> draw(int width, int height, auto pixel) {
  Picture<uint8_t> picture(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) picture.at(x, y) = static_cast<uint8_t>(pixel(x, y));
  }
  return picture;
}

Picture<uint8_t> filter_on_host(const Picture<uint32_t>& padded) {
  const auto grey = draw(padded.width, padded.height, [&](int x, int y) {
    const uint32_t rgba = padded.at(x, y);
    return (77 * (rgba % 256) + 150 * (rgba / 256 % 256) + 29 * (rgba / 65536 % 256)) / 256;
  });
  const auto smooth = draw(grey.width - 2, grey.height - 2, [&](int x, int y) {
    return convolve(grey, x, y, {1, 2, 1, 2, 4, 2, 1, 2, 1}) / 16;
  });
  return draw(smooth.width - 2, smooth.height - 2, [&](int x, int y) {
    const int strength = std::abs(convolve(smooth, x, y, {-1, 0, 1, -2, 0, 2, -1, 0, 1})) +
                         std::abs(convolve(smooth, x, y, {-1, -2, -1, 0, 0, 0, 1, 2, 1}));
    return strength < kThreshold ? 0 : std::min(strength, 255);
  });
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) fail("usage: heddle-edges IN.png OUT.png");
  const Picture<uint32_t> picture = read_png(arguments[1]);
  const Picture<uint32_t> padded = pad(picture);
  const Picture<uint8_t> result = filter_on_npu(padded);
  if (result.pixels != filter_on_host(padded).pixels) fail("the NPU and the host disagree");
  write_png(arguments[2], result, picture.width, picture.height);
  std::printf("%dx%d pixels agree with the host\n", picture.width, picture.height);
}
