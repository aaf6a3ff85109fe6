// The command line of heddle-doom.
#include <algorithm>

#include "cli/command.h"
#include "program/commands.h"
#include "support/text.h"

namespace heddle::doom {
namespace {

using cli::Command;
using cli::Option;
using Options = std::vector<Option>;

Options operator+(Options left, const Options& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

std::function<std::string(const std::string&)> from_one_to(int64_t most) {
  return [most](const std::string& text) -> std::string {
    const std::optional<int64_t> value = parse_integer(text);
    if (value && *value >= 1 && *value <= most) return "";
    return fmt::format("'{}' is not a number from 1 to {}", text, most);
  };
}

std::string not_empty(const std::string& text) { return text.empty() ? "it is empty" : ""; }

struct Arguments {
  Settings settings;
  uint64_t workers = 0;
};

Options crew_options(Arguments& arguments) {
  Settings& settings = arguments.settings;
  return {cli::device_option(settings.crew.device, "host",
                             "the worker as the host's compiler built it"),
          {.names = "--workers",
           .target = &arguments.workers,
           .value_name = "N",
           .help = "How many tiles draw: from 1 to 32, the default",
           .check = from_one_to(kMaxWorkers)},
          {"--image", &settings.crew.image, "FILE",
           "A compiled image, or IR text (.loom), in place of the built-in worker"},
          {"--scalar", &settings.crew.is_scalar, "", "Use the simple worker, which has no vectors"},
          {"--stats", &settings.stats, "FILE.json", "Write the figures"}};
}

Options game_options(EngineOptions& engine, bool needs_demo) {
  return {{"--iwad", &engine.iwad, "FILE", "The game; Freedoom by default"},
          {.names = "--demo",
           .target = &engine.demo,
           .value_name = "NAME",
           .help = "A demo to draw with no window: demo1, say, or a .lmp file",
           .required = needs_demo,
           .check = not_empty},
          {.names = "--views",
           .target = &engine.max_views,
           .value_name = "N",
           .help = "Stop after the first N views",
           .check = from_one_to(INT32_MAX)}};
}

Command describe_program(Arguments& arguments) {
  Settings& settings = arguments.settings;
  const auto running = [&](Status (*command)(Settings&)) {
    return [&, command] {
      settings.crew.workers = arguments.workers;
      return command(settings);
    };
  };
  const Options crew = crew_options(arguments);
  const Options demo = game_options(settings.engine, true) + crew;
  return {
      .name = "heddle-doom",
      .summary =
          "Doom, with every world pixel drawn by NPU tiles. What follows -- is for the engine",
      .example = "heddle-doom play --workers 10",
      .subcommands = {
          {"play", "Play the game; with no display, draw part of a demo and write a picture",
           "heddle-doom play -- -warp 1 1",
           game_options(settings.engine, false) + crew +
               Options{{"--png", &settings.png, "FILE", "Draw with no window; save the last view"}},
           running(play)},
          {"check", "Compare each view of a demo with the engine's own rasterizer",
           "heddle-doom check --demo demo1 --views 100",
           demo + Options{{"--hashes", &settings.hashes, "FILE", "Write the CRC-32 of each view"}},
           running(check)},
          {"capture", "Save the draw calls of a demo's views",
           "heddle-doom capture --demo demo1 --views 10 -o demo1.capture",
           demo + Options{{"-o,--output", &settings.capture, "FILE", "The capture", true}},
           running(capture)},
          {"replay", "Draw a capture again, without the engine",
           "heddle-doom replay demo1.capture --workers 10 --png views",
           Options{{"capture", &settings.capture, "FILE", "The capture", true}} + crew +
               Options{{"--png", &settings.png, "DIR", "Write a picture of each view"},
                       {"--always-send-image", &settings.always_send_image, "",
                        "Send each strip's earlier pixels even where all are overwritten"}},
           running(replay)},
          {"bench", "Measure the drawing of a demo", "heddle-doom bench --demo demo1 --device sim",
           demo + Options{{"--peer", &settings.time_rasterizer, "",
                           "Also time the engine's rasterizer, beside recording and packing"}},
           running(bench)}}};
}

}  // namespace
}  // namespace heddle::doom

int main(int argc, char** argv) {
  heddle::doom::Arguments arguments;
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  if (dashes != end) arguments.settings.engine.arguments.assign(dashes + 1, end);
  return heddle::cli::run_command_line(describe_program(arguments), dashes - argv, argv);
}
