// Draws a view with a crew, in as many rounds as it takes, and says what that cost.
#pragma once

#include "render/crew.h"
#include "render/packer.h"

namespace heddle::doom {

/// Wall-clock microseconds on the host, summed over a view's rounds.
struct StageTimes {
  double preparation = 0;  ///< Cutting, clipping and packing.
  double submission = 0;
  double completion = 0;  ///< Waiting for the device.
  double resolve = 0;     ///< Copying the strips to the screen.
};

struct StripOwner {
  uint32_t left = 0;  ///< On the screen.
  uint32_t width = 0;
  uint32_t worker = 0;  ///< Its lane in the image's plan.
};

struct ViewReport {
  Window window;
  uint32_t rounds = 0;
  uint64_t pixels = 0;  ///< Overdraw counted.
  StageTimes times;
  DeviceCosts device;
  std::vector<StripOwner> strips;
  std::vector<uint32_t> commands;  ///< For each worker.
};

class Renderer {
 public:
  explicit Renderer(std::unique_ptr<Crew> crew, bool always_send_image = false);

  const CrewInfo& info() const { return crew_->info(); }

  /// Draws over the kScreenPixels at `screen`. What the view leaves undrawn stays as it is.
  Result<ViewReport> draw(const View& view, uint8_t* screen);

 private:
  std::unique_ptr<Crew> crew_;
  Packer packer_;
};

}  // namespace heddle::doom
