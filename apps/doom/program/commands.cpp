#include "program/commands.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "cli/progress.h"
#include "files/capture.h"
#include "files/picture.h"
#include "program/statistics.h"
#include "support/file.h"
#include "viewer/viewer.h"

namespace heddle::doom {
namespace {

// What `play` shows where there is no display.
constexpr std::string_view kShowDemo = "demo1";
constexpr uint64_t kShowViews = 200;
constexpr std::string_view kShowPicture = "heddle-doom.png";

Result<Renderer> open_renderer(const Settings& settings) {
  std::unique_ptr<Crew> crew = HEDDLE_TRY(open_crew(settings.crew));
  if (settings.crew.device == "auto") {
    fmt::print(stderr, "heddle-doom: using {}: {}\n", crew->info().device,
               crew->info().description);
  }
  return Renderer(std::move(crew), settings.always_send_image);
}

/// A run of a command that ends in a summary.
class Run {
 public:
  static Result<Run> start(const Settings& settings) {
    HEDDLE_TRY(check_writable(settings.stats));
    return Run(settings, HEDDLE_TRY(open_renderer(settings)));
  }

  Statistics& statistics() { return statistics_; }

  const CrewInfo& crew() const { return renderer_.info(); }

  Result<ViewReport> draw(const View& view, uint8_t* screen) {
    ViewReport report = HEDDLE_TRY(renderer_.draw(view, screen));
    statistics_.add(report);
    if (progress_) {
      const uint64_t most = settings_.engine.max_views;
      progress_->show(fmt::format("view {}{}", statistics_.views(),
                                  most != 0 ? fmt::format(" of at most {}", most) : ""));
    }
    return report;
  }

  /// Prints to standard output, unless a file was sent there.
  void say(const std::string& text) const {
    const bool taken = settings_.stats == "-" || settings_.hashes == "-" ||
                       settings_.capture == "-" || settings_.png == "-";
    std::fputs(text.c_str(), taken ? stderr : stdout);
  }

  /// Also clears the line that shows it.
  void stop_progress() { progress_.reset(); }

  Status finish() {
    stop_progress();
    if (statistics_.views() == 0) return Error("there was no view to draw");
    say(statistics_.summary());
    if (settings_.stats.empty()) return {};
    return write_file(settings_.stats, bytes_of(statistics_.json()));
  }

 private:
  Run(const Settings& settings, Renderer renderer)
      : settings_(settings), renderer_(std::move(renderer)), statistics_(renderer_.info()) {}

  const Settings& settings_;
  Renderer renderer_;
  Statistics statistics_;
  std::unique_ptr<cli::Progress> progress_ = std::make_unique<cli::Progress>();
};

bool has_display() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* name) {
    const char* value = std::getenv(name);
    return value && *value;
  });
}

Status play_in_window(const Settings& settings) {
  Run run = HEDDLE_TRY(Run::start(settings));
  run.stop_progress();
  Viewer viewer(run.crew());
  attach_display(&viewer);
  Status played = run_engine(settings.engine, [&](const Frame& frame) -> Status {
    viewer.add(HEDDLE_TRY(run.draw(frame.view, frame.screen)));
    return {};
  });
  attach_display(nullptr);
  HEDDLE_TRY(std::move(played));
  return run.statistics().views() == 0 ? Status() : run.finish();
}

Status play_headless(const Settings& settings) {
  HEDDLE_TRY(check_writable(settings.png));
  Run run = HEDDLE_TRY(Run::start(settings));
  Screen screen{};
  Palette palette{};
  HEDDLE_TRY(run_engine(settings.engine, [&](const Frame& frame) -> Status {
    HEDDLE_TRY(run.draw(frame.view, frame.screen));
    std::copy_n(frame.screen, screen.size(), screen.begin());
    palette = frame.palette;
    return {};
  }));
  HEDDLE_TRY(run.finish());
  HEDDLE_TRY(write_png(settings.png, screen.data(), palette));
  run.say(fmt::format("The last view drawn is in {}.\n", settings.png));
  return {};
}

/// Describes the first pixel that differs from the reference, if there is one.
std::optional<std::string> first_difference(const Frame& frame) {
  const Screen& reference = *frame.reference;
  if (std::equal(reference.begin(), reference.end(), frame.screen)) return std::nullopt;
  const auto [expected, drawn] = std::mismatch(reference.begin(), reference.end(), frame.screen);
  const size_t pixel = drawn - frame.screen;
  return fmt::format("in view {} at x {}, y {} the device drew {} and the engine {}", frame.number,
                     pixel % kScreenWidth, pixel / kScreenWidth, *drawn, *expected);
}

Status make_folder(const std::string& path) {
  std::error_code problem;
  std::filesystem::create_directories(path, problem);
  if (problem) return Error(Location{path}, "cannot make this folder: {}", problem.message());
  return {};
}

}  // namespace

Status play(Settings& settings) {
  EngineOptions& engine = settings.engine;
  if (has_display() && engine.demo.empty() && settings.png.empty()) return play_in_window(settings);
  if (engine.demo.empty()) engine.demo = kShowDemo;
  if (engine.max_views == 0) engine.max_views = kShowViews;
  if (settings.png.empty()) settings.png = kShowPicture;
  if (!has_display()) {
    fmt::print(stderr, "heddle-doom: there is no display, so drawing {} views of {}\n",
               engine.max_views, engine.demo);
  }
  return play_headless(settings);
}

Status check(Settings& settings) {
  HEDDLE_TRY(check_writable(settings.hashes));
  settings.engine.rasterizer = Rasterizer::kReference;
  Run run = HEDDLE_TRY(Run::start(settings));
  std::string hashes;
  std::string first_wrong;
  uint64_t wrong_views = 0;
  HEDDLE_TRY(run_engine(settings.engine, [&](const Frame& frame) -> Status {
    HEDDLE_TRY(run.draw(frame.view, frame.screen));
    hashes += fmt::format("{} {:08x}\n", frame.number, hash_screen(frame.screen));
    const std::optional<std::string> difference = first_difference(frame);
    if (difference && wrong_views++ == 0) first_wrong = *difference;
    return {};
  }));
  HEDDLE_TRY(run.finish());
  if (!settings.hashes.empty()) HEDDLE_TRY(write_file(settings.hashes, bytes_of(hashes)));
  if (wrong_views != 0) {
    return Error("{} of {} views differ from the engine's own: {}", wrong_views,
                 run.statistics().views(), first_wrong);
  }
  run.say("Every pixel equals that of the engine's own rasterizer.\n");
  return {};
}

Status capture(Settings& settings) {
  HEDDLE_TRY(check_writable(settings.capture));
  Run run = HEDDLE_TRY(Run::start(settings));
  std::optional<CaptureWriter> writer;
  CapturedView captured;
  HEDDLE_TRY(run_engine(settings.engine, [&](const Frame& frame) -> Status {
    if (!writer) writer.emplace(frame.palette);
    captured.view = frame.view;
    std::copy_n(frame.screen, kScreenPixels, captured.before.begin());
    HEDDLE_TRY(run.draw(frame.view, frame.screen));
    captured.hash_after = hash_screen(frame.screen);
    return writer->add(captured);
  }));
  HEDDLE_TRY(run.finish());
  return write_file(settings.capture, writer->bytes());
}

Status replay(Settings& settings) {
  Bytes file = HEDDLE_TRY(read_file(settings.capture));
  CaptureReader reader = HEDDLE_TRY(CaptureReader::open(std::move(file), settings.capture));
  Run run = HEDDLE_TRY(Run::start(settings));
  if (!settings.png.empty()) HEDDLE_TRY(make_folder(settings.png));
  uint64_t changed_views = 0;
  for (uint64_t number = 0; !reader.at_end(); ++number) {
    CapturedView captured = HEDDLE_TRY(reader.next());
    uint8_t* screen = captured.before.data();
    HEDDLE_TRY(run.draw(captured.view, screen));
    changed_views += hash_screen(screen) != captured.hash_after;
    if (settings.png.empty()) continue;
    const std::string path = fmt::format("{}/view-{:05}.png", settings.png, number);
    HEDDLE_TRY(write_png(path, screen, reader.palette()));
  }
  HEDDLE_TRY(run.finish());
  // No error: an edited worker may well be meant to draw something else.
  run.say(fmt::format("{} of {} views differ from those captured.\n", changed_views,
                      run.statistics().views()));
  return {};
}

Status bench(Settings& settings) {
  if (settings.time_rasterizer) settings.engine.rasterizer = Rasterizer::kTimed;
  Run run = HEDDLE_TRY(Run::start(settings));
  HEDDLE_TRY(run_engine(settings.engine, [&](const Frame& frame) -> Status {
    HEDDLE_TRY(run.draw(frame.view, frame.screen));
    if (settings.time_rasterizer) {
      run.statistics().add_peer_times(frame.record_microseconds, frame.rasterizer_microseconds);
    }
    return {};
  }));
  return run.finish();
}

}  // namespace heddle::doom
