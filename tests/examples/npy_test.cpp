// `heddle run` on NumPy files, written here as numpy.lib.format describes them.
#include "common/process.h"
#include "common/testing.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

constexpr char kPipeline[] = R"(
pipeline.def<kernel> public @main() launch(%in: buffer, %gain: f32, %out: buffer) {
  %one = index.constant 1 : index
  %base = index.constant 0 : offset
  %crew = group.create %one : index -> group
  %source = buffer.view %in[%base] : buffer -> view<2x3xi32>
  %sink = buffer.view %out[%base] : buffer -> view<3x2xf32>
  %column = pipeline.split %source : view<2x3xi32> -> view<2x3x1xi32>
  %turned = pipeline.arrange %sink [1, 0, *] : view<3x2xf32> -> view<2x3x1xf32>
  %x = pipeline.read %column on %crew : view<2x3x1xi32>, group -> pipeline.flow<tile<1xi32>>
  %y = pipeline.stage @scale on %crew(%x, %gain) : (group, pipeline.flow<tile<1xi32>>, f32) -> (pipeline.flow<tile<1xf32>>)
  pipeline.write %y to %turned : pipeline.flow<tile<1xf32>>, view<2x3x1xf32>
  pipeline.return
}
func.def @scale(%x: buffer, %y: buffer, %gain: f32) {
  %whole = buffer.load %x : i32
  %real = scalar.sitofp %whole : i32 to f32
  %scaled = scalar.mulf %real, %gain : f32
  buffer.store %scaled, %y : f32
  func.return
}
)";

struct Array {
  int version = 1;
  const char* type = "<i4";
  const char* is_column_major = "False";
  const char* shape = "(2, 3)";
  std::vector<uint32_t> words = {1, 2, 3, 4, 5, 6};

  std::string file() const {
    const std::string header = fmt::format(
        "{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type, is_column_major, shape);
    std::string text = fmt::format("\x93NUMPY{:c}{:c}{:c}", version, 0, header.size());
    text.append(version == 1 ? 1 : 3, '\0').append(header);
    for (const uint32_t word : words) {
      for (int byte = 0; byte < 4; ++byte) {
        text += static_cast<char>(word >> 8 * (type[0] == '>' ? 3 - byte : byte));
      }
    }
    return text;
  }
};

class Npy : public ::testing::TestWithParam<const char*> {
 protected:
  ProcessResult run(const Array& array) {
    return run_heddle({"run", scratch.write("main.loom", kPipeline), "--device", GetParam(), "--in",
                       scratch.write("in.npy", array.file()), "--value", "0.5", "--out",
                       scratch.path("out.npy")});
  }

  ScratchFolder scratch;
};

TEST_P(Npy, AnyVersionAndOrderGoesInAndTheViewsTypeAndShapeComeOut) {
  Bytes expected;
  for (const float value : {0.5F, 2.0F, 1.0F, 2.5F, 1.5F, 3.0F}) append_bytes(expected, value);
  for (const Array& array : {Array{}, Array{.version = 2, .type = ">i4"},
                             Array{.version = 3, .type = "<u4", .shape = "(6,)"},
                             Array{.is_column_major = "True", .words = {1, 4, 2, 5, 3, 6}}}) {
    const ProcessResult result = run(array);
    ASSERT_EQ(result.status, 0) << result.err;
    const std::string file(text_of(must(read_file(scratch.path("out.npy")))));
    EXPECT_TRUE(contains(file, "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }"));
    EXPECT_EQ(file.substr(128), text_of(expected));
  }
}

TEST_P(Npy, AnotherTypeOrSizeIsRefused) {
  const std::pair<Array, const char*> cases[] = {
      {{.type = "<f4"}, "holds 2x3 of float32"},
      {{.type = "<i2", .shape = "(12,)"}, "argument 1 ('in') is viewed as 2x3 of i32, but "},
      {{.shape = "(5,)", .words = {1, 2, 3, 4, 5}}, "holds 5 of int32"},
      {{.shape = "(7,)", .words = {1, 2, 3, 4, 5, 6, 7}}, "holds 7 of int32"},
      {{.shape = "(7,)"}, "do not match its shape"},
      {{.type = "|O"}, "not a plain number"},
      {{.version = 4}, "has version 4, but heddle reads 1 to 3"}};
  for (const auto& [array, message] : cases) {
    const ProcessResult result = run(array);
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(contains(result.err, message));
    EXPECT_FALSE(read_file(scratch.path("out.npy")).ok());
  }
}

INSTANTIATE_TEST_SUITE_P(Devices, Npy, ::testing::Values("interp", "sim"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace heddle::testing
