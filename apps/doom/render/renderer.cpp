#include "render/renderer.h"

#include "render/stopwatch.h"

namespace heddle::doom {

Renderer::Renderer(std::unique_ptr<Crew> crew, bool always_send_image)
    : crew_(std::move(crew)), packer_(crew_->info().shape, always_send_image) {}

Result<ViewReport> Renderer::draw(const View& view, uint8_t* screen) {
  ViewReport report{.window = view.window};
  StageTimes& times = report.times;
  Stopwatch stopwatch;

  packer_.begin(view);
  packer_.pack_round(crew_->buffers(0));
  for (bool more = true; more; ++report.rounds) {
    const uint32_t slot = report.rounds % Crew::kSlots;
    packer_.send_images(crew_->buffers(slot), screen);
    times.preparation += stopwatch.lap();
    HEDDLE_TRY(crew_->submit(slot));
    times.submission += stopwatch.lap();

    more = packer_.has_more_rounds();
    if (more) packer_.pack_round(crew_->buffers((slot + 1) % Crew::kSlots));
    times.preparation += stopwatch.lap();

    HEDDLE_TRY(crew_->wait(slot, report.device));
    times.completion += stopwatch.lap();
    packer_.receive_strips(crew_->buffers(slot), screen);
    times.resolve += stopwatch.lap();
  }

  for (const DrawCall& call : view.calls) report.pixels += call.count;
  const RoundShape& shape = info().shape;
  report.commands.resize(shape.workers);
  for (uint32_t index = 0; index < packer_.strips().size(); ++index) {
    const Strip& strip = packer_.strips()[index];
    report.strips.push_back({view.window.left + strip.left, strip.width, shape.worker_of(index)});
    report.commands[shape.worker_of(index)] += packer_.command_count(index);
  }
  return report;
}

}  // namespace heddle::doom
