// Installs this build, moves it to a folder with a space in its name, and uses it from outside.
#include <filesystem>

#include "common/process.h"
#include "common/testing.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

namespace fs = std::filesystem;

std::string succeed(const std::vector<std::string>& command) {
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw std::runtime_error(command[0] + ": " + result.out + result.err);
  return result.out;
}

class Installed : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const char* component : {"runtime", "development"}) {
      succeed({"cmake", "--install", build_path(""), "--prefix", scratch_.path("first"),
               "--component", component});
    }
    fs::rename(scratch_.path("first"), prefix_);
  }

  ScratchFolder scratch_;
  std::string prefix_ = scratch_.path("moved prefix");
  std::string libraries_ = prefix_ + "/" HEDDLE_LIBDIR;
};

TEST_F(Installed, TheProgramUsesItsOwnImporterAndHeaders) {
  const std::string source = scratch_.write("sum.cpp", R"(
    #include <heddle/npu.h>
    int sum(int x) { return npu::reduce_add(npu::vector<int, 16>{} + x); })");
  fs::create_symlink(prefix_ + "/bin/heddle", scratch_.path("link"));
  EXPECT_EQ(succeed({scratch_.path("link"), "run", source, "--device", "sim", "--value", "3"}),
            "48\n");
  EXPECT_TRUE(contains(succeed({scratch_.path("link"), "compile", source, "-o",
                                scratch_.path("sum.xdna"), "--depfile", "-"}),
                       "moved\\ prefix/include/heddle/npu.h"));
}

TEST_F(Installed, OnlyTheCApisAreExported) {
  for (const char* library : {"/libheddle.so.0", "/libheddle-cxx.so.0.1.0"}) {
    const std::string symbols = succeed({"nm", "-D", "--defined-only", "-j", libraries_ + library});
    for (const std::string_view symbol : split(trim(symbols), '\n')) {
      EXPECT_TRUE(symbol.starts_with("heddle_")) << symbol;
    }
  }
}

TEST_F(Installed, PkgConfigBuildsAProgramOfTheFirstRelease) {
  const std::string program = scratch_.path("program");
  succeed({"env", "PKG_CONFIG_PATH=" + libraries_ + "/pkgconfig", "sh", "-c",
           R"(pkg-config --cflags --libs heddle | xargs cc -std=c11 -Wall -Werror "$0" -o "$1")",
           source_path("tests/install/project/released_program.c"), program});
  EXPECT_EQ(succeed({"env", "LD_LIBRARY_PATH=" + libraries_, program}),
            "square gives 25 on 1 tile\n");
}

TEST_F(Installed, AnImageIsRebuiltWhenItsHeaderChanges) {
  const std::string project = scratch_.path("a project");
  const std::string build = project + "/build";
  fs::copy(source_path("tests/install/project"), project);
  scratch_.write("a project/factor.h", "#define FACTOR 2\n");
  scratch_.write("a project/scale.cc",
                 "#include \"factor.h\"\nint scale(int x) { return FACTOR * x + OFFSET; }\n");
  succeed({"cmake", "-S", project, "-B", build, "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + prefix_});
  const auto build_and_run = [&] {
    succeed({"cmake", "--build", build});
    return succeed({build + "/released_program", build + "/scale.xdna"});
  };
  EXPECT_EQ(build_and_run(), "scale gives 11 on 1 tile\n");
  EXPECT_TRUE(contains(succeed({"cmake", "--build", build}), "no work to do"));
  scratch_.write("a project/factor.h", "#define FACTOR 7\n");
  EXPECT_EQ(build_and_run(), "scale gives 36 on 1 tile\n");
}

TEST(Python, ThePackageInstallsAndPassesItsTests) {
  // The distribution's own Python has the distribution's NumPy.
  const std::string python = fs::exists("/usr/bin/python3") ? "/usr/bin/python3" : "python3";
  const ScratchFolder scratch;
  // pip builds in the folder that it is given.
  const std::string checkout = scratch.path("checkout");
  fs::create_directory(checkout);
  for (const char* name : {"CMakeLists.txt", "README.md", "pyproject.toml", "python", "setup.py"}) {
    fs::copy(source_path(name), checkout + "/" + name, fs::copy_options::recursive);
  }
  const std::string site = scratch.path("site packages");
  succeed({"env", "HEDDLE_BUILD_DIR=" + build_path(""), python, "-m", "pip", "install",
           "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--target", site,
           checkout});
  const std::string path = "PYTHONPATH=" + site;
  succeed({"env", path, python, "-B", source_path("tests/python/test_heddle.py")});
  EXPECT_TRUE(contains(succeed({"env", path, site + "/bin/heddle", "--version"}), "heddle "));
}

}  // namespace
}  // namespace heddle::testing
