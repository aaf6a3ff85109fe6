// Hooks, packer and worker against the engine's own rasterizer, on calls that no demo makes.
#include <algorithm>
#include <random>

#include "common/testing.h"
#include "engine/draw_hooks.h"
#include "engine/symbols.h"
#include "files/capture.h"
#include "render/recorder.h"
#include "render/renderer.h"
#include "support/file.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void R_InitBuffer(int width, int height);
void R_DrawColumn(), R_DrawTranslatedColumn(), R_DrawFuzzColumn(), R_DrawSpan();
void R_DrawColumnLow(), R_DrawTranslatedColumnLow(), R_DrawFuzzColumnLow(), R_DrawSpanLow();

/// The "player" is the function that makes the view's calls.
void __real_R_RenderPlayerView(void* player) { (*static_cast<std::function<void()>*>(player))(); }
void* __real_Z_Malloc(int /*size*/, int /*tag*/, void* /*user*/) { return nullptr; }
void* __wrap_Z_Malloc(int size, int tag, void* user);
}
// NOLINTEND(readability-identifier-naming)

namespace heddle::doom {
namespace {

using testing::fails_with;
using testing::must;

Renderer open_renderer(const std::string& device, uint32_t workers, bool is_scalar = false) {
  return Renderer(must(open_crew({.device = device, .workers = workers, .is_scalar = is_scalar})));
}

/// Makes random draw calls through the engine's function pointers, from random memory.
class Scene {
 public:
  Scene(uint32_t seed, int width, int height, bool low_detail) : random_(seed) {
    scramble(memory_);
    scramble(screen_);
    I_VideoBuffer = screen_.data();
    colormaps = memory_.data();
    scaledviewwidth = width;
    viewheight = height;
    centery = height / 2;
    detailshift = low_detail;
    R_InitBuffer(width, height);
    colfunc = basecolfunc = low_detail ? R_DrawColumnLow : R_DrawColumn;
    transcolfunc = low_detail ? R_DrawTranslatedColumnLow : R_DrawTranslatedColumn;
    fuzzcolfunc = low_detail ? R_DrawFuzzColumnLow : R_DrawFuzzColumn;
    spanfunc = low_detail ? R_DrawSpanLow : R_DrawSpan;
  }

  int below(int limit) { return random_() % limit; }
  int samples() const { return scaledviewwidth >> detailshift; }

  void column(void (*draw)(), int x, int top, int bottom) {
    dc_x = x;
    dc_yl = top;
    dc_yh = bottom;
    dc_iscale = below(1 << (12 + below(8)));
    // A translated column does not wrap, so it starts near its source. The others start anywhere.
    const int start =
        draw == transcolfunc ? below(40 << 16) - (2 << 16) : below(1 << 28) - (1 << 27);
    dc_texturemid = start - (top - centery) * dc_iscale;
    dc_source = &memory_[kColumnsAt + below(40) * 67];
    dc_colormap = light();
    dc_translation = light();
    draw();
  }

  void span(int y, int left, int right, int flat) {
    ds_y = y;
    ds_x1 = left;
    ds_x2 = right;
    for (int* value : {&ds_xfrac, &ds_yfrac, &ds_xstep, &ds_ystep}) *value = random_();
    ds_source = &memory_[kFlatsAt + flat * kFlatBytes];
    ds_colormap = light();
    spanfunc();
  }

  void random_calls(int count) {
    for (int call = 0; call < count; ++call) {
      const int x = below(samples());
      const int y = below(viewheight);
      const int kind = below(8);
      if (kind < 3) {
        span(y, x, x + below(samples() - x), below(kFlats));
      } else {
        const auto draw = kind == 3 ? fuzzcolfunc : kind == 4 ? transcolfunc : colfunc;
        column(draw, x, y, y - 1 + below(viewheight - y + 1));
      }
      if (below(200) == 0) purge();
    }
  }

  /// Walls above a floor, which together cover the window but for the top of column `gap`.
  void walls_and_floor(int gap = -1) {
    const int floor = viewheight / 2;
    for (int x = 0; x < samples(); ++x) column(colfunc, x, x == gap, floor - 1);
    for (int y = floor; y < viewheight; ++y) span(y, 0, samples() - 1, 0);
  }

  /// Puts other textures at the same addresses, as the engine's allocator may in mid-view.
  void purge() {
    __wrap_Z_Malloc(0, 0, nullptr);
    scramble(std::span(memory_).subspan(kFlatsAt));
  }

  /// Draws the calls with `renderer`, and expects the engine's pixels.
  ViewReport check(Renderer& renderer, std::function<void()> calls) {
    const Palette palette{};
    const Frame frame = record_frame(&calls, 0, palette, Rasterizer::kReference);
    const ViewReport report = must(renderer.draw(frame.view, frame.screen));
    const auto first_wrong = std::ranges::mismatch(screen_, *frame.reference).in1;
    EXPECT_EQ(first_wrong - screen_.begin(), kScreenPixels);
    return report;
  }

 private:
  static constexpr int kLights = 34, kFlats = 12;
  static constexpr size_t kFlatsAt = size_t{kLights} * kColourTableBytes;
  static constexpr size_t kColumnsAt = kFlatsAt + size_t{kFlats} * kFlatBytes;

  uint8_t* light() { return &memory_[size_t{kColourTableBytes} * below(kLights)]; }

  void scramble(std::span<uint8_t> bytes) {
    for (size_t at = 0; at < bytes.size(); at += 4) store_bytes<uint32_t>(&bytes[at], random_());
  }

  std::mt19937 random_;
  Bytes memory_ = Bytes(kColumnsAt + 8192);
  Screen screen_;
};

TEST(Render, EveryWindowAndDetailLevelIsExactWithAnyNumberOfWorkers) {
  for (uint32_t workers = 1; workers <= kMaxWorkers; ++workers) {
    Renderer renderer = open_renderer("host", workers);
    const int blocks = 3 + workers % 9;
    for (const bool low_detail : {false, true}) {
      SCOPED_TRACE(fmt::format("{} workers, low detail {}", workers, low_detail));
      Scene scene(workers, std::min(blocks, 10) * 32, blocks == 11 ? 200 : blocks * 168 / 10 & ~7,
                  low_detail);
      scene.check(renderer, [&] { scene.random_calls(300); });
      scene.check(renderer, [&] { scene.walls_and_floor(), scene.random_calls(300); });
    }
  }
}

TEST(Render, EveryKindOfCallIsExactOnTheSimulator) {
  for (const auto& [workers, is_scalar] : {std::pair{10u, false}, {32u, false}, {10u, true}}) {
    Renderer renderer = open_renderer("sim", workers, is_scalar);
    for (const bool low_detail : {false, true}) {
      Scene scene(workers, 160, 80, low_detail);
      const ViewReport report =
          scene.check(renderer, [&] { scene.walls_and_floor(), scene.random_calls(100); });
      EXPECT_GT(report.rounds, 1u);
      EXPECT_EQ(report.device.tiles.size(), workers);
    }
  }
}

// Batches that are shorter and longer than a plan, of spans that overlap, in strips of many widths.
TEST(Render, SpansAreExactAndInOrderWithEitherWorker) {
  for (const char* device : {"host", "sim"}) {
    for (const bool is_scalar : {false, true}) {
      Renderer renderer = open_renderer(device, 32, is_scalar);
      for (const int spans : {1, 2, 7, 8, 9, 48, 49, 200}) {
        SCOPED_TRACE(fmt::format("{}, scalar {}, {} spans", device, is_scalar, spans));
        Scene scene(spans, 320, 200, /*low_detail=*/spans % 2 != 0);
        scene.check(renderer, [&] {
          for (int span = 0; span < spans; ++span) {
            scene.span(197 + scene.below(3), scene.below(20), scene.samples() - 1 - scene.below(20),
                       scene.below(2));
          }
        });
      }
    }
  }
}

TEST(Render, TheBuiltInWorkerFitsAnyNumberOfTiles) {
  for (const uint32_t workers : {1, 2, 3, 5, 19, 20, 31}) {
    EXPECT_EQ(open_renderer("sim", workers).info().shape.workers, workers);
  }
}

TEST(Render, AStripThatOverflowsItsJobTakesSeveralRoundsInOrder) {
  Renderer renderer = open_renderer("host", 32);
  Scene scene(1, 320, 200, false);
  const ViewReport report = scene.check(renderer, [&] {
    for (int call = 0; call < 3000; ++call) {
      scene.column(call % 2 ? fuzzcolfunc : colfunc, 77, scene.below(100), 100 + scene.below(100));
    }
  });
  EXPECT_GE(report.rounds, 6u);
  EXPECT_EQ(std::ranges::max(report.commands), 3000u);
}

TEST(Render, TheInitialImageIsSentOnlyWhereItShows) {
  Renderer renderer = open_renderer("host", 20);
  const auto input_bytes = [&](int gap) {
    Scene scene(1, 320, 200, false);
    return scene.check(renderer, [&] { scene.walls_and_floor(gap); }).device.input_bytes;
  };
  EXPECT_NEAR(input_bytes(100) - input_bytes(-1), kStripRecordBytes, kColumnTexels);
}

TEST(Render, FuzzReadsTheOldPixelThatALaterCallOverwrites) {
  Renderer renderer = open_renderer("host", 32);
  Scene scene(1, 320, 200, false);
  scene.check(renderer, [&] {
    for (int x = 0; x < 320; ++x) scene.column(colfunc, x, 1, 199);
    for (int x = 0; x < 320; ++x) scene.column(fuzzcolfunc, x, 1, 1);
    scene.span(0, 0, 319, 0);
  });
}

TEST(Render, BusyPartsOfTheViewGetNarrowerStrips) {
  Renderer renderer = open_renderer("host", 32);
  Scene scene(1, 320, 200, false);
  const ViewReport report = scene.check(renderer, [&] {
    scene.walls_and_floor();
    for (int call = 0; call < 320; ++call) scene.column(colfunc, call % 32, 0, 199);
  });
  EXPECT_LE(report.strips.front().width, 4u);
  EXPECT_GE(report.strips[report.strips.size() - 2].width, 12u);
}

TEST(Render, AColumnIsSentOnceAJobThoughOtherStripsUseItInBetween) {
  const Bytes memory(kFlatBytes, 7);
  Renderer renderer = open_renderer("host", 20);
  const auto input_bytes = [&](int passes) {
    Recorder recorder(fuzzoffset);
    recorder.begin({});
    for (int call = 0; call < 20 * passes; ++call) {
      recorder.column({call % 20 * 16, 0, 127, 0, 1 << 16, &memory[0], &memory[1]});
    }
    recorder.finish();
    Screen screen{};
    return must(renderer.draw(recorder.view(), screen.data())).device.input_bytes;
  };
  // Four commands are as long as the padding before an image can be.
  EXPECT_EQ(input_bytes(5) - input_bytes(1), 4 * 20 * sizeof(Command));
}

TEST(Render, CallsThatReadTheSameBytesShareOneCopy) {
  const Bytes memory(kFlatBytes, 7);
  Recorder recorder(fuzzoffset);
  recorder.begin({});
  for (int x = 0; x < 4; ++x) {
    recorder.column({x, 0, 9, uint32_t{20 + 1u * x} << 16, 1 << 16, &memory[0], &memory[1]});
    recorder.span({100 + x, 0, 319, 0, 1, &memory[0], &memory[1]});
  }
  recorder.finish();
  const View& view = recorder.view();
  EXPECT_EQ(view.tables.size(), 2u);
  ASSERT_EQ(view.columns.size(), 1u);
  EXPECT_EQ(view.columns[0].first, 20);
  EXPECT_EQ(view.columns[0].size, 13);
}

/// A view with a call of each kind, on a ramp of colours.
CapturedView small_view() {
  Bytes ramp(2 * kFlatBytes);
  for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = i;
  const int fuzz_offsets[] = {1, -1, 1};
  Recorder recorder(fuzz_offsets);
  recorder.begin({.left = 112, .top = 60, .width = 96, .height = 48});
  for (int y = 24; y < 48; ++y) recorder.span({y, 0, 95, y * 1024u, 1 << 26, &ramp[0], &ramp[1]});
  for (int x = 0; x < 96; x += 3) {
    recorder.column({x, 0, 30, 0, x * 2048u, &ramp[x], &ramp[2]});
    recorder.translated_column({x + 1, 5, 40, 0, 1 << 16, &ramp[0], &ramp[2]}, &ramp[100]);
    recorder.fuzz_column({.x = x, .top = 20, .bottom = 47, .light = &ramp[9]});
  }
  recorder.finish();
  CapturedView captured{.view = recorder.view()};
  captured.before.fill(4);
  Screen after = captured.before;
  must(open_renderer("host", 1).draw(captured.view, after.data()));
  captured.hash_after = hash_screen(after.data());
  return captured;
}

Bytes capture_of(const CapturedView& captured) {
  Palette greys;
  for (size_t i = 0; i < greys.size(); ++i) greys[i] = i / 3;
  CaptureWriter writer(greys);
  must(writer.add(captured));
  return {writer.bytes().begin(), writer.bytes().end()};
}

Result<CapturedView> first_view_of(Bytes file) {
  return HEDDLE_TRY(CaptureReader::open(std::move(file), "a.capture")).next();
}

TEST(Capture, TheSampleOfVersion1StillDrawsTheSame) {
  CapturedView sample =
      must(first_view_of(must(read_file(testing::source_path("tests/doom/version-1.capture")))));
  must(open_renderer("host", 7).draw(sample.view, sample.before.data()));
  EXPECT_EQ(hash_screen(sample.before.data()), sample.hash_after);
  EXPECT_EQ(sample.hash_after, small_view().hash_after);
}

TEST(Capture, AChangeToAnyByteOrALostEndIsRefused) {
  const Bytes whole = capture_of(small_view());
  must(first_view_of(whole));
  for (size_t at = 0; at < whole.size(); ++at) {
    Bytes changed = whole;
    changed[at] ^= 0x10;
    EXPECT_TRUE(fails_with(first_view_of(changed), "a.capture: error: ")) << at;
    EXPECT_FALSE(first_view_of({whole.begin(), whole.begin() + at}).ok()) << at;
  }
  Bytes newer = whole;
  newer[8] = 2;
  EXPECT_TRUE(fails_with(first_view_of(newer), "has version 2"));
}

// A right checksum proves nothing about a writer's mistakes.
TEST(Capture, AViewWithAWrongFieldIsRefusedOrDrawnWithinBounds) {
  const CapturedView good = small_view();
  Renderer renderer = open_renderer("host", 10);
  std::mt19937 random(1);
  const auto damage = [&](auto& part) {
    reinterpret_cast<uint8_t*>(&part)[random() % sizeof part] = random() >> random() % 32;
  };
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    CapturedView bad = good;
    View& view = bad.view;
    switch (trial % 8) {
      case 0: damage(view.window); break;
      case 1: damage(view.tables[random() % view.tables.size()]); break;
      case 2: damage(view.columns[random() % view.columns.size()]); break;
      default: damage(view.calls[random() % view.calls.size()]);
    }
    Result<CapturedView> read = first_view_of(capture_of(bad));
    if (read.ok()) {
      must(renderer.draw(read->view, read->before.data()));
    } else {
      EXPECT_TRUE(fails_with(read, "view 0 is damaged"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 300);
}

}  // namespace
}  // namespace heddle::doom
