// The crew on any of heddle's devices, through the public C APIs alone.
#include <algorithm>

#include "compiler/handles.h"
#include "device/handles.h"
#include "loader/handles.h"
#include "render/builtin_worker.h"
#include "render/crew.h"
#include "render/strips.h"

namespace heddle::doom {
namespace {

/// Far more than a round takes, even on a busy machine's simulator.
constexpr uint64_t kTimeoutMilliseconds = 120'000;

enum Parameter { kTables, kJobs, kStrips, kParameterCount };

Status add_text(heddle_program* program, const char* name, std::string_view text) {
  return from_c_error(heddle_program_add_text(program, name, text.data(), text.size()));
}

Result<OwnedImage> make_image(const CrewOptions& crew, const char* target) {
  if (!crew.image.empty() && !crew.image.ends_with(".loom")) {
    return create_owned<OwnedImage>(heddle_image_open_file, crew.image.c_str());
  }
  const auto program = HEDDLE_TRY(create_owned<OwnedProgram>(heddle_program_create));
  if (crew.image.empty()) {
    const std::string_view worker = crew.is_scalar ? kScalarWorkerText : kVectorWorkerText;
    HEDDLE_TRY(add_text(program.get(), "worker.loom", worker));
    HEDDLE_TRY(add_text(program.get(), "pipeline.loom", kPipelineText));
  } else {
    HEDDLE_TRY(from_c_error(heddle_program_add_file(program.get(), crew.image.c_str())));
  }
  const auto options = HEDDLE_TRY(create_owned<OwnedOptions>(heddle_options_create));
  HEDDLE_TRY(from_c_error(heddle_options_set(options.get(), "target", target)));
  if (crew.workers != 0) {
    const std::string workers = std::to_string(crew.workers);
    HEDDLE_TRY(from_c_error(heddle_options_set_config(options.get(), "workers", workers.c_str())));
  }
  const auto output =
      HEDDLE_TRY(create_owned<OwnedOutput>(heddle_compile, program.get(), options.get()));
  return create_owned<OwnedImage>(heddle_image_open, heddle_output_data(output.get()),
                                  heddle_output_size(output.get()));
}

/// Checks that the image takes the buffers of some round, and says of which.
Result<RoundShape> shape_of(const heddle_image* image, const CrewOptions& options) {
  const heddle_image_info& info = *heddle_image_get_info(image);
  const auto bytes = [&](Parameter index) {
    const heddle_parameter_info* parameter = heddle_image_get_parameter(image, index);
    return parameter && parameter->is_buffer ? parameter->bytes : 0;
  };
  const RoundShape shape = {info.worker_count,
                            static_cast<uint32_t>(bytes(kTables) / kTablesRecordBytes)};
  if (!info.is_pipeline || info.parameter_count != kParameterCount || shape.strips() < kMinStrips ||
      shape.turns > kScreenWidth || bytes(kTables) != shape.tables_bytes() ||
      bytes(kJobs) != shape.jobs_bytes() || bytes(kStrips) != shape.strips_bytes()) {
    return Error(Location{options.image}, "'{}' does not take Doom's records", info.entry)
        .hint("compile the worker together with apps/doom/worker/pipeline.loom");
  }
  if (options.workers != 0 && options.workers != shape.workers) {
    return Error(Location{options.image}, "the image has {} workers, not {}", shape.workers,
                 options.workers)
        .hint(fmt::format("leave out --workers, or compile it with --config workers={}",
                          options.workers));
  }
  return shape;
}

void add_tile(const heddle_tile_stats& tile, std::vector<TileCycles>& tiles) {
  auto sum = std::ranges::find_if(tiles, [&](const TileCycles& known) {
    return known.column == tile.column && known.row == tile.row;
  });
  if (sum == tiles.end()) sum = tiles.insert(sum, {tile.column, tile.row});
  sum->busy += tile.busy_cycles;
  sum->waiting += tile.wait_cycles;
  sum->stalled += tile.stall_cycles;
}

class DeviceCrew final : public Crew {
 public:
  DeviceCrew(CrewInfo info, OwnedDevice device, OwnedKernel kernel)
      : info_(std::move(info)), device_(std::move(device)), kernel_(std::move(kernel)) {}

  Status add_slot() {
    const RoundShape& shape = info_.shape;
    std::vector<heddle_argument> arguments;
    for (const size_t bytes : {shape.tables_bytes(), shape.jobs_bytes(), shape.strips_bytes()}) {
      buffers_.push_back(
          HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device_.get(), bytes)));
      arguments.push_back({.buffer = buffers_.back().get(), .bytes = bytes});
    }
    invocations_.push_back(HEDDLE_TRY(create_owned<OwnedInvocation>(
        heddle_invocation_create, kernel_.get(), arguments.data(), arguments.size())));
    return {};
  }

  const CrewInfo& info() const override { return info_; }

  RoundBuffers buffers(uint32_t slot) override {
    const auto data = [&](Parameter index) {
      return static_cast<uint8_t*>(
          heddle_buffer_data(buffers_[slot * kParameterCount + index].get()));
    };
    return {data(kTables), data(kJobs), data(kStrips)};
  }

  Status submit(uint32_t slot) override {
    return from_c_error(heddle_invocation_submit(invocations_[slot].get()));
  }

  Status wait(uint32_t slot, DeviceCosts& costs) override {
    heddle_invocation* invocation = invocations_[slot].get();
    HEDDLE_TRY(from_c_error(heddle_invocation_wait(invocation, kTimeoutMilliseconds)));
    const heddle_submission* submission = heddle_invocation_submission(invocation);
    const heddle_submission_stats& stats = *heddle_submission_get_stats(submission);
    costs.input_bytes += heddle_invocation_input_bytes(invocation);
    costs.transaction_bytes += stats.stream_bytes;
    costs.cycles += stats.cycles;
    costs.setup_cycles += stats.setup_cycles;
    for (uint32_t index = 0; index < stats.tile_count; ++index) {
      add_tile(*heddle_submission_get_tile(submission, index), costs.tiles);
    }
    return {};
  }

 private:
  CrewInfo info_;
  OwnedDevice device_;
  OwnedKernel kernel_;
  std::vector<OwnedBuffer> buffers_;  // Slot by slot. They outlive the invocations.
  std::vector<OwnedInvocation> invocations_;
};

}  // namespace

Result<std::unique_ptr<Crew>> open_crew(const CrewOptions& options) {
  if (options.is_scalar && !options.image.empty()) {
    return Error("--scalar and --image each choose a worker").hint("leave one out");
  }
  if (options.device == kHostDevice) {
    if (!options.image.empty()) return Error("the device '{}' cannot run an image", kHostDevice);
    return make_host_crew(options.workers != 0 ? options.workers : kMaxWorkers, options.is_scalar);
  }
  auto device =
      HEDDLE_TRY(create_owned<OwnedDevice>(heddle_device_open, options.device.c_str(), nullptr));
  const heddle_device_info& about = *heddle_device_get_info(device.get());
  const auto image = HEDDLE_TRY(make_image(options, about.target));
  const RoundShape shape = HEDDLE_TRY(shape_of(image.get(), options));
  auto kernel =
      HEDDLE_TRY(create_owned<OwnedKernel>(heddle_kernel_load, device.get(), image.get()));

  CrewInfo info = {.device = about.kind,
                   .description = about.description,
                   .modelled = about.modelled,
                   .shape = shape,
                   .plan_json = heddle_image_get_info(image.get())->plan_json};
  auto crew = std::make_unique<DeviceCrew>(std::move(info), std::move(device), std::move(kernel));
  for (uint32_t slot = 0; slot < Crew::kSlots; ++slot) HEDDLE_TRY(crew->add_slot());
  return crew;
}

}  // namespace heddle::doom
