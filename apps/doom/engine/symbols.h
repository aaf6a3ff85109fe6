// The parts of Chocolate Doom that we use. Its own headers are not safe to include in C++, where
// their `boolean` has another size, and they do not declare all of these.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// Start-up and settings.
extern int myargc;
extern char** myargv;
extern int screenblocks, showMessages;
void M_FindResponseFile();
void M_SetExeDir();
void D_DoomMain();
void I_AtExit(void (*function)(), int runs_on_error);
[[noreturn]] void I_Error(const char* format, ...);
extern int fullscreen, window_width, window_height, aspect_ratio_correct, integer_scaling;

// WAD files. What D_FindWADByName returns is the caller's to free.
char* D_FindWADByName(const char* name);
int W_CheckNumForName(const char* name);
int W_GetNumForName(const char* name);
int W_LumpLength(int lump);
void W_ReadLump(int lump, void* destination);

// The screen and the view's window on it.
extern uint8_t* I_VideoBuffer;
extern int viewwindowx, viewwindowy, scaledviewwidth, viewheight, detailshift, centery;

// The functions that draw, and their arguments.
extern void (*colfunc)(), (*basecolfunc)(), (*transcolfunc)(), (*fuzzcolfunc)(), (*spanfunc)();
extern int dc_x, dc_yl, dc_yh, dc_iscale, dc_texturemid;
extern uint8_t *dc_source, *dc_colormap, *dc_translation;
extern int ds_y, ds_x1, ds_x2, ds_xfrac, ds_yfrac, ds_xstep, ds_ystep;
extern uint8_t *ds_source, *ds_colormap;
extern uint8_t* colormaps;
extern int fuzzoffset[50];

// The originals of what we wrap.
void __real_R_RenderPlayerView(void* player);
void __real_I_InitGraphics();
void __real_G_TimeDemo(char* name);
void __real_DEH_Warning(void* context, const char* format, ...);
uint8_t* __real_I_ZoneBase(int* size);
void* __real_Z_Malloc(int size, int tag, void* user);
int __real_wipe_ScreenWipe(int kind, int x, int y, int width, int height, int ticks);
char* __real_SDL_GetPrefPath(const char* organization, const char* application);

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
