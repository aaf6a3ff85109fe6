#include <cstdio>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/insight.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/sources.h"
#include "device/handles.h"
#include "loader/handles.h"
#include "support/file.h"
#include "support/json.h"

namespace heddle::cli {
namespace {

/// What a run leaves besides its buffers.
struct Outcome {
  /// A line for each value that the entry returned, and then any profile.
  std::string results;
  Json stats = Json::object();
};

std::string result_line(std::string_view type, uint64_t bits) {
  if (type == "f32") return fmt::format("{}\n", std::bit_cast<float>(static_cast<uint32_t>(bits)));
  if (type == "f64") return fmt::format("{}\n", std::bit_cast<double>(bits));
  if (type == "f16" || type == "bf16" || type == "buffer") return fmt::format("{:#x}\n", bits);
  const unsigned width = type == "i8" ? 8 : type == "i16" ? 16 : type == "i32" ? 32 : 64;
  return fmt::format("{}\n", sign_extend(bits, width));
}

Json describe(const heddle_device_info& device, const heddle_invocation* invocation) {
  const heddle_submission* submission = heddle_invocation_submission(invocation);
  const heddle_submission_stats& measured = *heddle_submission_get_stats(submission);
  Json stats = Json::object();
  stats.add("device", device.kind)
      .add("modelled", measured.modelled)
      .add("wall_nanoseconds", measured.wall_nanoseconds)
      .add("transaction_bytes", measured.stream_bytes)
      .add("input_bytes", heddle_invocation_input_bytes(invocation))
      .add("output_bytes", heddle_invocation_output_bytes(invocation));
  if (!measured.modelled) return stats;

  Json tiles = Json::array();
  for (size_t i = 0; const heddle_tile_stats* tile = heddle_submission_get_tile(submission, i);
       ++i) {
    tiles.push(Json::object()
                   .add("column", tile->column)
                   .add("row", tile->row)
                   .add("busy_cycles", tile->busy_cycles)
                   .add("wait_cycles", tile->wait_cycles)
                   .add("stall_cycles", tile->stall_cycles));
  }
  stats.add("cycles", measured.cycles)
      .add("setup_cycles", measured.setup_cycles)
      .add("tiles", tiles);
  return stats;
}

/// The parameters of an image, or of what heddle_describe made.
template <typename Handle>
std::vector<heddle_parameter_info> list_parameters(
    const Handle* handle, const heddle_parameter_info* (*get)(const Handle*, size_t)) {
  std::vector<heddle_parameter_info> parameters;
  while (const auto* next = get(handle, parameters.size())) parameters.push_back(*next);
  return parameters;
}

Result<std::string> default_device(const heddle_image* image) {
  const std::string_view target = heddle_image_get_info(image)->target;
  if (target == "npu2") return "auto";
  if (target == "spirv") return "vulkan";
  if (target.starts_with("x86-64")) return "cpu";
  return Error("heddle has no device for the target {}", target);
}

Error timed_out(uint64_t milliseconds, const Location& location = {}) {
  return Error(location, "the device did not finish within {} ms", milliseconds)
      .hint("--timeout sets that limit");
}

/// `timeout` is in milliseconds, and 0 means none.
Status wait(heddle_invocation* invocation, const char* device, uint64_t timeout) {
  Progress progress;
  for (uint64_t left = timeout != 0 ? timeout : HEDDLE_WAIT_FOREVER; left > 0;) {
    const uint64_t slice = std::min<uint64_t>(left, Progress::kInterval.count());
    if (from_c_error(heddle_invocation_wait(invocation, slice)).ok()) return {};
    if (heddle_invocation_finished(invocation)) {
      return from_c_error(heddle_invocation_wait(invocation, 0));
    }
    left -= slice;
    progress.show(fmt::format("heddle: running on {}", device));
  }
  return timed_out(timeout);
}

class Run {
 public:
  Sources sources;
  Insight insight;
  std::string device = "auto";
  std::vector<OptionUse> argument_uses;
  std::string stats;
  uint64_t max_cycles = 0;
  uint64_t threads = 0;
  uint64_t timeout = 0;

  Status run() {
    catch_interrupts();
    if (insight.needs_simulator() && device == "auto") device = "sim";
    if (insight.needs_simulator() && device != "sim") {
      return Error("only the simulator can profile and trace").hint("use --device sim");
    }
    std::vector<Argument> arguments = HEDDLE_TRY(read_arguments(argument_uses));
    for (const Argument& argument : arguments) {
      if (argument.is_written()) HEDDLE_TRY(check_output(argument.path, sources.paths));
    }
    for (const std::string& path : {stats, insight.trace}) {
      HEDDLE_TRY(check_output(path, sources.paths));
    }
    const Outcome outcome =
        HEDDLE_TRY(device == "interp" ? interpret(arguments) : submit(arguments));
    HEDDLE_TRY(write_arguments(arguments));
    std::fputs(outcome.results.c_str(), stdout);
    return stats.empty() ? Status() : write_file(stats, bytes_of(outcome.stats.text() + "\n"));
  }

 private:
  bool is_image() const {
    return sources.paths.size() == 1 && !heddle_is_source_name(sources.paths[0].c_str());
  }

  Result<Outcome> interpret(std::span<Argument> arguments) const {
    if (is_image()) {
      return Error(Location{sources.paths[0]}, "the interpreter runs sources, not images")
          .hint("name the sources, or use --device sim");
    }
    const auto options = HEDDLE_TRY(sources.compiler_options());
    const auto program = HEDDLE_TRY(sources.read());
    const auto entry =
        HEDDLE_TRY(create_owned<OwnedOutput>(heddle_describe, program.get(), options.get()));
    HEDDLE_TRY(
        match_arguments(arguments, list_parameters(entry.get(), heddle_output_get_parameter)));
    std::vector<heddle_host_argument> bound;
    for (Argument& argument : arguments) {
      // Even an empty buffer needs an address.
      argument.bytes.reserve(1);
      bound.push_back({argument.is_buffer() ? argument.bytes.data() : nullptr,
                       argument.bytes.size(), argument.value});
    }
    const Stoppable stoppable(timeout);
    const heddle_interpreter_options hooks{
        .size = sizeof hooks,
        .max_steps = max_cycles,
        .interrupt = Stoppable::flag(),
        .print = [](void*, const char* text, size_t size) { std::fwrite(text, 1, size, stdout); }};
    auto ran = create_owned<OwnedOutput>(heddle_interpret_with, program.get(), options.get(),
                                         &hooks, bound.data(), bound.size());
    if (!ran.ok() && Stoppable::has_timed_out()) return timed_out(timeout, ran.error().location());
    const auto output = HEDDLE_TRY(std::move(ran));
    Outcome outcome;
    for (size_t i = 0; const auto* result = heddle_output_get_result(output.get(), i); ++i) {
      outcome.results += result_line(result->type, result->bits);
    }
    outcome.stats.add("device", "interp");
    return outcome;
  }

  Result<OwnedImage> open_image(const char* target) const {
    if (is_image()) {
      auto image =
          HEDDLE_TRY(create_owned<OwnedImage>(heddle_image_open_file, sources.paths[0].c_str()));
      const std::string_view entry = heddle_image_get_info(image.get())->entry;
      if (!sources.entry.empty() && sources.entry != entry) {
        return Error(Location{sources.paths[0]}, "the image's entry is '{}', not '{}'", entry,
                     sources.entry);
      }
      if (!sources.configs.empty() || !sources.defines.empty()) {
        return Error(Location{sources.paths[0]}, "--config and -D cannot change a compiled image");
      }
      return image;
    }
    const auto options = HEDDLE_TRY(sources.compiler_options({{"target", target}}));
    const auto program = HEDDLE_TRY(sources.read());
    const auto output =
        HEDDLE_TRY(create_owned<OwnedOutput>(heddle_compile, program.get(), options.get()));
    const ByteSpan bytes = bytes_of(output);
    return create_owned<OwnedImage>(heddle_image_open, bytes.data(), bytes.size());
  }

  Result<OwnedDevice> open_device(const std::string& name) const {
    const heddle_device_options options{sizeof options, max_cycles, static_cast<uint32_t>(threads),
                                        Stoppable::flag()};
    auto opened = HEDDLE_TRY(create_owned<OwnedDevice>(heddle_device_open, name.c_str(), &options));
    const heddle_device_info& info = *heddle_device_get_info(opened.get());
    if (device == "auto") {
      fmt::print(stderr, "heddle: using {}: {}\n", info.name,
                 name == "auto" ? info.reason : "the image is for its target");
    }
    return opened;
  }

  /// Returns the profile. That of a run that fails is printed at once: it shows where an endless
  /// program spends its time.
  Result<std::string> execute(const heddle_device* opened, const heddle_image* image,
                              heddle_invocation* invocation) const {
    const std::string_view kind = heddle_device_get_info(opened)->kind;
    std::optional<Stoppable> stoppable;
    if (kind == "sim") stoppable.emplace();
    if (kind == "vulkan") catch_bad_accesses();
    HEDDLE_TRY(insight.apply_to(invocation));
    HEDDLE_TRY(from_c_error(heddle_invocation_submit(invocation)));
    Status status = wait(invocation, heddle_device_get_info(opened)->name, timeout);
    stoppable.reset();
    HEDDLE_TRY(insight.report(invocation));
    Result<std::string> profile = insight.profile_text(image, invocation);
    if (status.ok()) return profile;
    if (profile.ok()) std::fputs(profile->c_str(), stdout);
    return status.take_error();
  }

  Result<Outcome> submit(std::span<Argument> arguments) const {
    OwnedDevice opened;
    if (device != "auto") opened = HEDDLE_TRY(open_device(device));
    const OwnedImage image =
        HEDDLE_TRY(open_image(opened ? heddle_device_get_info(opened.get())->target : "npu2"));
    HEDDLE_TRY(
        match_arguments(arguments, list_parameters(image.get(), heddle_image_get_parameter)));
    if (!opened) opened = HEDDLE_TRY(open_device(HEDDLE_TRY(default_device(image.get()))));
    const auto kernel =
        HEDDLE_TRY(create_owned<OwnedKernel>(heddle_kernel_load, opened.get(), image.get()));

    std::vector<OwnedBuffer> buffers(arguments.size());
    std::vector<heddle_argument> bound;
    for (const Argument& argument : arguments) {
      OwnedBuffer& buffer = buffers[bound.size()];
      if (argument.is_buffer()) {
        const uint64_t size = std::max<size_t>(argument.bytes.size(), 1);
        buffer = HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, opened.get(), size));
        std::ranges::copy(argument.bytes, static_cast<uint8_t*>(heddle_buffer_data(buffer.get())));
      }
      bound.push_back({buffer.get(), 0, argument.bytes.size(), argument.value});
    }
    const auto invocation = HEDDLE_TRY(create_owned<OwnedInvocation>(
        heddle_invocation_create, kernel.get(), bound.data(), bound.size()));
    const std::string profile = HEDDLE_TRY(execute(opened.get(), image.get(), invocation.get()));

    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i].is_written()) continue;
      Bytes& bytes = arguments[i].bytes;
      std::copy_n(static_cast<uint8_t*>(heddle_buffer_data(buffers[i].get())), bytes.size(),
                  bytes.begin());
    }
    Outcome outcome{.stats = describe(*heddle_device_get_info(opened.get()), invocation.get())};
    for (size_t i = 0; const auto* result = heddle_image_get_result(image.get(), i); ++i) {
      outcome.results += result_line(result->type, heddle_invocation_result(invocation.get(), i));
    }
    outcome.results += profile;
    return outcome;
  }
};

}  // namespace

Command run_command() {
  const auto run = std::make_shared<Run>();
  std::vector<Option> options = buffer_options(run->argument_uses);
  options.insert(
      options.end(),
      {value_option(run->argument_uses),
       device_option(run->device, "interp", "the reference interpreter"),
       run->sources.entry_option(),
       run->sources.level_option(),
       run->sources.stack_option(),
       run->sources.log_option(),
       {"--stats", &run->stats, "FILE.json", "Write the bytes moved and the modelled cycles"},
       {"--timeout", &run->timeout, "MS", "Give up after so many milliseconds"},
       {"--max-cycles", &run->max_cycles, "N",
        "Stop the simulator after so many cycles, or the interpreter after so many steps"},
       {"--sim-threads", &run->threads, "N",
        "Host threads for the simulator; results are the same"}});
  for (const Option& option : run->insight.options()) options.push_back(option);
  return {
      .name = "run",
      .summary = "Runs sources or an image, with one argument for each parameter, in order.",
      .example = "heddle run mix.cpp mix.loom --in a.bin --in b.bin --out c.bin:32768",
      .options = run->sources.options(options),
      .run = [run] { return run->run(); },
  };
}

}  // namespace heddle::cli
