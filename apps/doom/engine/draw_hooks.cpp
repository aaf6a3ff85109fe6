#include "engine/draw_hooks.h"

#include <algorithm>

#include "engine/symbols.h"
#include "render/recorder.h"
#include "render/stopwatch.h"

namespace heddle::doom {
namespace {

/// The light level at which the engine draws fuzz.
constexpr size_t kFuzzLight = 6;

struct DrawFunctions {
  void (*column)();
  void (*translated_column)();
  void (*fuzz_column)();
  void (*span)();
};

// The engine's draw functions take no arguments, so ours can reach only what is global.
Recorder recorder(fuzzoffset);
DrawFunctions engine_functions;
Screen reference;

ColumnCall column_call(const uint8_t* light) {
  const uint32_t step = dc_iscale;
  return {dc_x, dc_yl, dc_yh, dc_texturemid + (dc_yl - centery) * step, step, dc_source, light};
}

/// Keeps 6 bits of each coordinate and 10 of its fraction.
uint32_t pack_coordinates(uint32_t x, uint32_t y) { return (x >> 6) << 16 | ((y >> 6) & 0xffff); }

void record_column() { recorder.column(column_call(dc_colormap)); }

void record_translated_column() {
  recorder.translated_column(column_call(dc_colormap), dc_translation);
}

void record_fuzz_column() {
  recorder.fuzz_column(column_call(colormaps + kFuzzLight * kColourTableBytes));
}

void record_span() {
  recorder.span({ds_y, ds_x1, ds_x2, pack_coordinates(ds_xfrac, ds_yfrac),
                 pack_coordinates(ds_xstep, ds_ystep), ds_source, ds_colormap});
}

constexpr DrawFunctions kRecord = {record_column, record_translated_column, record_fuzz_column,
                                   record_span};

/// Both read the same memory at the same moment, so even bytes past a texture's end agree.
template <auto kFunction>
void record_and_draw() {
  (kRecord.*kFunction)();
  (engine_functions.*kFunction)();
}

constexpr DrawFunctions kRecordAndDraw = {
    record_and_draw<&DrawFunctions::column>, record_and_draw<&DrawFunctions::translated_column>,
    record_and_draw<&DrawFunctions::fuzz_column>, record_and_draw<&DrawFunctions::span>};

void skip() {}

constexpr DrawFunctions kSkip = {skip, skip, skip, skip};

void install(const DrawFunctions& functions) {
  colfunc = basecolfunc = functions.column;
  transcolfunc = functions.translated_column;
  fuzzcolfunc = functions.fuzz_column;
  spanfunc = functions.span;
}

/// These return the microseconds taken.
double render_with(const DrawFunctions& functions, void* player) {
  Stopwatch stopwatch;
  install(functions);
  __real_R_RenderPlayerView(player);
  install(engine_functions);
  return stopwatch.lap();
}

double record_with(const DrawFunctions& functions, void* player) {
  Stopwatch stopwatch;
  recorder.begin({static_cast<uint32_t>(viewwindowx), static_cast<uint32_t>(viewwindowy),
                  static_cast<uint32_t>(scaledviewwidth), static_cast<uint32_t>(viewheight),
                  static_cast<uint32_t>(detailshift)});
  render_with(functions, player);
  recorder.finish();
  return stopwatch.lap();
}

void record_with_reference(void* player, Frame& frame) {
  Screen before;
  std::copy_n(frame.screen, kScreenPixels, before.begin());
  record_with(kRecordAndDraw, player);
  std::copy_n(frame.screen, kScreenPixels, reference.begin());
  std::ranges::copy(before, frame.screen);
  frame.reference = &reference;
}

/// A draw call is too short to time, so whole views are timed against one that draws nothing.
void time_against_rasterizer(void* player, Frame& frame) {
  render_with(kSkip, player);  // Warms the caches for the search that all three share.
  const double search = render_with(kSkip, player);
  // Whichever goes first brings the textures into the cache, so they take turns.
  const bool record_first = frame.number % 2 == 0;
  if (record_first) frame.record_microseconds = record_with(kRecord, player) - search;
  frame.rasterizer_microseconds = render_with(engine_functions, player) - search;
  if (!record_first) frame.record_microseconds = record_with(kRecord, player) - search;
}

}  // namespace

Frame record_frame(void* player, uint64_t number, const Palette& palette, Rasterizer rasterizer) {
  // The engine chooses these anew whenever the detail level changes.
  engine_functions = {basecolfunc, transcolfunc, fuzzcolfunc, spanfunc};
  Frame frame{number, recorder.view(), I_VideoBuffer, palette};
  switch (rasterizer) {
    case Rasterizer::kOff: record_with(kRecord, player); break;
    case Rasterizer::kReference: record_with_reference(player, frame); break;
    case Rasterizer::kTimed: time_against_rasterizer(player, frame); break;
  }
  return frame;
}

extern "C" void* __wrap_Z_Malloc(int size, int tag, void* user) {
  recorder.memory_was_reused();
  return __real_Z_Malloc(size, tag, user);
}

}  // namespace heddle::doom
