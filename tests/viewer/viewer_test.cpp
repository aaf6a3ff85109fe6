// Plays in the real window, with software Vulkan on a display that no one sees: sends keys, and
// compares the screen with the engine's own screenshot.

#include <unistd.h>

#include "common/testing.h"
#include "support/file.h"
#include "viewer/screen.h"

namespace heddle::testing {
namespace {

constexpr int kGameWidth = 320;
constexpr int kGameHeight = 200;

/// Reads the run-length coded PCX files that the engine writes; nothing if it is still writing.
std::vector<Rgb> read_pcx(const Bytes& file) {
  constexpr size_t kHeaderBytes = 128;
  constexpr size_t kPaletteBytes = 768;
  constexpr size_t kPixels = size_t{kGameWidth} * kGameHeight;
  std::vector<Rgb> pixels;
  for (size_t at = kHeaderBytes; at + kPaletteBytes + 1 < file.size(); ++at) {
    const size_t run = file[at] >= 0xc0 ? file[at++] & 0x3f : 1;
    const uint8_t* colour = &file[file.size() - kPaletteBytes + size_t{3} * file[at]];
    pixels.insert(pixels.end(), run, {colour[0], colour[1], colour[2]});
  }
  return pixels.size() == kPixels ? pixels : std::vector<Rgb>();
}

class Window : public ::testing::Test {
 protected:
  void play(const std::vector<std::string>& variables, const std::string& presenter) {
    std::vector<std::string> command = {"env", "-C", home.path(""), "-u", "WAYLAND_DISPLAY",
                                        "XDG_DATA_HOME=" + home.path(""), "SDL_AUDIODRIVER=dummy",
                                        "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
                                        // Graphics drivers leak, and are not ours.
                                        "ASAN_OPTIONS=detect_leaks=0", screen.variable()};
    command.insert(command.end(), variables.begin(), variables.end());
    // With -devparm, F1 takes a screenshot.
    command.insert(command.end(),
                   {build_path("bin/heddle-doom"), "play", "--device", "sim", "--", "-warp", "1",
                    "1", "-nomonsters", "-devparm", "-nogui", "-nograbmouse", "-config",
                    home.write("doom.cfg", "show_messages 0\n"), "-extraconfig",
                    home.write("extra.cfg", "show_endoom 0\n")});
    Background game(command, home.write("game.log", ""));
    ASSERT_TRUE(eventually([&] { return game.status() || busy_pixels() > 1000; }));
    ASSERT_FALSE(game.status()) << game.log();
    EXPECT_TRUE(contains(game.log(), "presenting with " + presenter));
    take_focus();

    press("F12");
    ASSERT_TRUE(eventually([&] { return !shows_overlay(); }));
    const std::vector<Rgb> start = expect_engine_picture();

    screen.act({"keydown", "Right"});
    EXPECT_TRUE(eventually([&] { return likeness(start) < 0.5; })) << "the player did not turn";
    screen.act({"keyup", "Right"});
    press("Tab");
    const std::vector<Rgb> black(start.size(), Rgb{0, 0, 0});
    EXPECT_TRUE(eventually([&] { return likeness(black) > 0.7; })) << "no automap";
    expect_engine_picture();

    press("F12");
    EXPECT_TRUE(eventually([&] { return shows_overlay(); }));
    press("F10");
    press("y");
    ASSERT_TRUE(eventually([&] { return game.status().has_value(); }));
    EXPECT_EQ(game.status(), 0) << game.log();
    EXPECT_FALSE(contains(game.log(), "VUID")) << game.log();
  }

  ScratchFolder home;
  Screen screen;

 private:
  /// No window manager is there to hand it out.
  void take_focus() const {
    screen.act({"mousemove", "600", "450"});
    screen.act(
        {"search", "--onlyvisible", "--name", "heddle Doom|Weston", "windowfocus", "--sync"});
  }

  void press(const std::string& key) const { screen.act({"key", key}); }

  /// The margin beside the charts has the overlay's background.
  bool shows_overlay() const {
    const Screenshot shot = screen.look();
    return shot.at(4, 700).is_near({13, 16, 23}) && shot.at(1195, 880).is_near({13, 16, 23});
  }

  /// The green of the bars that count each tile's busy cycles.
  int busy_pixels() const {
    const Screenshot shot = screen.look();
    int count = 0;
    for (int y = 700; y < 850; ++y) {
      for (int x = 820; x < 1180; ++x) count += shot.at(x, y).is_near({74, 222, 128});
    }
    return count;
  }

  /// The share of the picture's pixels that the screen shows, when the picture fills it.
  double likeness(const std::vector<Rgb>& picture) const {
    const Screenshot shot = screen.look();
    int same = 0;
    for (int i = 0; i < std::ssize(picture); ++i) {
      const int x = (2 * (i % kGameWidth) + 1) * Screen::kWidth / (2 * kGameWidth);
      const int y = (2 * (i / kGameWidth) + 1) * Screen::kHeight / (2 * kGameHeight);
      same += shot.at(x, y).is_near(picture[i]);
    }
    return same / double{kGameWidth * kGameHeight};
  }

  std::vector<Rgb> expect_engine_picture() {
    const std::string path = home.path(fmt::format("DOOM{:02}.pcx", screenshots_++));
    press("F1");
    std::vector<Rgb> picture;
    EXPECT_TRUE(eventually([&] {
      if (const auto file = read_file(path); file.ok()) picture = read_pcx(*file);
      return !picture.empty();
    }));
    // The rest is the badge, and whatever the game animates.
    EXPECT_TRUE(eventually([&] { return likeness(picture) > 0.95; })) << likeness(picture);
    return picture;
  }

  int screenshots_ = 0;
};

TEST_F(Window, PlaysOnX11WithVulkan) { play({"SDL_VIDEODRIVER=x11"}, "Vulkan"); }

TEST_F(Window, PlaysWithoutVulkan) {
  play({"SDL_VIDEODRIVER=x11", "SDL_RENDER_DRIVER=software",
        "VK_ICD_FILENAMES=" + home.path("none")},
       "SDL's software renderer");
}

TEST_F(Window, PlaysOnWaylandWithVulkan) {
  // The compositor has the whole screen, and gives all of it to the game.
  const std::string sockets = "XDG_RUNTIME_DIR=" + home.path("");
  const Background compositor(
      {"env", sockets, screen.variable(), "weston", "--backend=x11-backend.so", "--use-pixman",
       "--shell=kiosk-shell.so", "--no-config", "--socket=compositor",
       fmt::format("--width={}", Screen::kWidth), fmt::format("--height={}", Screen::kHeight)},
      home.write("compositor.log", ""));
  ASSERT_TRUE(eventually([&] { return ::access(home.path("compositor").c_str(), F_OK) == 0; }))
      << compositor.log();
  play({"SDL_VIDEODRIVER=wayland", "SDL_VIDEO_WAYLAND_ALLOW_LIBDECOR=0", sockets,
        "WAYLAND_DISPLAY=compositor"},
       "Vulkan");
}

}  // namespace
}  // namespace heddle::testing
