// Runs the commands of each example's README, which end in a check against the host.
#include <png.h>

#include <algorithm>
#include <filesystem>

#include "common/process.h"
#include "common/testing.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

/// Rings in each colour, of a size that does not fill the filter's patches.
void write_picture(const std::string& path) {
  png_image png{
      .version = PNG_IMAGE_VERSION, .width = 150, .height = 131, .format = PNG_FORMAT_RGB};
  Bytes pixels;
  for (uint32_t i = 0; i < 3 * png.width * png.height; ++i) {
    const uint32_t x = i / 3 % png.width;
    const uint32_t y = i / 3 / png.width;
    pixels.push_back(static_cast<uint8_t>((x * x + y * y) / (20 + i % 3)));
  }
  ASSERT_TRUE(png_image_write_to_file(&png, path.c_str(), 0, pixels.data(), 0, nullptr));
}

class Example : public ::testing::TestWithParam<const char*> {};

TEST_P(Example, AgreesWithItsHostReference) {
  const ScratchFolder scratch;
  std::filesystem::copy(source_path("examples"), scratch.path("examples"),
                        std::filesystem::copy_options::recursive);
  const std::string folder = scratch.path(std::string("examples/") + GetParam());
  write_picture(folder + "/picture.png");

  std::string commands;
  const std::string page = must(read_text_file(folder + "/README.md"));
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("    ")) commands.append(line).append("\n");
  }
  ASSERT_TRUE(contains(commands, "heddle"));
  const ProcessResult result = run_process(
      {"sh", "-ec", "cd \"$1\"\nPATH=$2:$PATH\n" + commands, "sh", folder, build_path("bin")});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

INSTANTIATE_TEST_SUITE_P(All, Example,
                         ::testing::Values("edges", "embed", "fir", "gate_up", "matmul", "mix",
                                           "stream_i8"),
                         [](const auto& test) { return test.param; });

TEST(Examples, TheCProgramIsShort) {
  EXPECT_LT(std::ranges::count(must(read_text_file(source_path("examples/embed/main.c"))), '\n'),
            80);
}

TEST(Examples, AShapeThatDoesNotDivideIsRefusedWithOneThatWould) {
  const ProcessResult result = run_heddle({"compile", source_path("examples/gate_up/gate_up.loom"),
                                           "--config", "outputs=200", "-o", "-"});
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, "'pipeline.split' cannot make 256x8x3x8 of 256x200"));
  EXPECT_TRUE(contains(result.err, "200 does not split into 8x3x8; 192 would"));
}

}  // namespace
}  // namespace heddle::testing
