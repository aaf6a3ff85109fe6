// The heddle-doom that ships, through the amdxdna back end and the stand-in for the driver.
#include "common/testing.h"
#include "device/stand_in/preload.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

TEST(Doom, ChecksExactlyThroughTheStandIn) {
  const ScratchFolder scratch;
  const auto hashes_on = [&](const std::string& device) {
    const ProcessResult run =
        run_on_stand_in("heddle-doom", {"check", "--device", device, "--demo", "demo1", "--views",
                                        "20", "--hashes", scratch.path(device)});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.err.ends_with(" commands, 0 violations, 0 leaks\n"), device == "npu") << run.err;
    return must(read_text_file(scratch.path(device)));
  };
  EXPECT_EQ(hashes_on("npu"), hashes_on("sim"));
}

}  // namespace
}  // namespace heddle::testing
