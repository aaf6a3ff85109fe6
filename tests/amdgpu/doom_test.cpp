// The Doom worker, from the source that the NPU runs, draws a captured view on the emulator.
#include "amdgpu/launch.h"
#include "common/testing.h"
#include "compiler/compile.h"
#include "files/capture.h"
#include "render/renderer.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

class EmulatedCrew final : public doom::Crew {
 public:
  explicit EmulatedCrew(uint32_t workers) : info_(doom::make_host_crew(workers)->info()) {
    compiler::Program program;
    must(program.add_file(source_path("apps/doom/worker/worker.cpp")));
    must(program.add_file(source_path("apps/doom/worker/pipeline.loom")));
    const std::string object = must(
        compile(program, {.target = "amdgpu", .configs = {{"workers", std::to_string(workers)}}}));
    object_.assign(object.begin(), object.end());
    listing_ = disassemble({object_})[0];
    const doom::RoundShape& shape = info_.shape;
    for (std::vector<Bytes>& slot : slots_) {
      slot = {Bytes(shape.tables_bytes()), Bytes(shape.jobs_bytes()), Bytes(shape.strips_bytes())};
    }
  }

  const doom::CrewInfo& info() const override { return info_; }
  doom::RoundBuffers buffers(uint32_t slot) override {
    return {slots_[slot][0].data(), slots_[slot][1].data(), slots_[slot][2].data()};
  }
  Status submit(uint32_t /*slot*/) override { return {}; }
  Status wait(uint32_t slot, doom::DeviceCosts& /*costs*/) override {
    HEDDLE_TRY(launch(object_, listing_, {{slots_[slot].begin(), slots_[slot].end()}}));
    return {};
  }

 private:
  doom::CrewInfo info_;
  Bytes object_;
  Listing listing_;
  std::vector<Bytes> slots_[kSlots];
};

/// HEDDLE_CAPTURE names another capture to draw.
TEST(Doom, DrawsEachViewOfACaptureExactly) {
  const char* other = std::getenv("HEDDLE_CAPTURE");
  const std::string path = other ? other : source_path("tests/doom/version-1.capture");
  for (const uint32_t workers : {7, 32}) {
    doom::Renderer renderer(std::make_unique<EmulatedCrew>(workers));
    auto capture = must(doom::CaptureReader::open(must(read_file(path)), path));
    do {
      doom::CapturedView view = must(capture.next());
      must(renderer.draw(view.view, view.before.data()));
      ASSERT_EQ(doom::hash_screen(view.before.data()), view.hash_after);
    } while (!capture.at_end());
  }
}

}  // namespace
}  // namespace heddle::testing
