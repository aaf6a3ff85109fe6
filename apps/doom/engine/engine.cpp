#include "engine/engine.h"

#include <SDL.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "engine/draw_hooks.h"
#include "engine/game_data.h"
#include "engine/symbols.h"
#include "support/text.h"

namespace heddle::doom {
namespace {

/// The engine never returns, but exits. We unwind through its frames instead.
struct EngineExit {
  Status status;
};

struct ExitHandler {
  void (*function)();
  bool runs_on_error;
};

struct Session {
  const EngineOptions& options;
  const std::function<Status(const Frame&)>& draw;
  std::vector<ExitHandler> exit_handlers;
  std::optional<Palette> palette;
  uint64_t views = 0;

  bool is_headless() const { return !options.demo.empty(); }
};

Session* session = nullptr;

template <typename ResultType>
auto exit_on_error(ResultType result) {
  if (!result.ok()) throw EngineExit{result.take_error()};
  return result.take();
}

std::string format_message(const char* format, va_list values) {
  char message[512];
  std::vsnprintf(message, sizeof message, format, values);
  return message;
}

/// Discards what is printed to standard output during its lifetime.
class Silence {
 public:
  Silence() : saved_(dup(STDOUT_FILENO)) {
    const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    redirect_to(null);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() { redirect_to(saved_); }

 private:
  static void redirect_to(int file) {
    std::fflush(stdout);
    dup2(file, STDOUT_FILENO);
    close(file);
  }

  int saved_;
};

/// The engine owns its arguments. Where an option is given twice, it takes the first.
void add_arguments(const std::vector<std::string>& arguments) {
  myargv = static_cast<char**>(std::realloc(myargv, (myargc + arguments.size()) * sizeof(char*)));
  for (const std::string& text : arguments) myargv[myargc++] = strdup(text.c_str());
}

Status start_engine() {
  const EngineOptions& options = session->options;
  add_arguments({"heddle-doom"});
  add_arguments(options.arguments);
  if (std::ranges::count(options.arguments, "-iwad") == 0) {
    const std::string iwad = HEDDLE_TRY(find_iwad(options.iwad));
    add_arguments({"-iwad", iwad});
  }
  if (session->is_headless()) {
    add_arguments({"-timedemo", options.demo, "-nogui", "-noblit", "-nosound", "-window"});
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    screenblocks = 11;
    showMessages = 0;
  }
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  M_FindResponseFile();
  M_SetExeDir();
  D_DoomMain();
  return {};
}

template <typename Function>
Status until_exit(Function function) {
  try {
    return function();
  } catch (EngineExit& exit) {
    return std::move(exit.status);
  }
}

/// They save the settings and any demo being recorded, and close the window.
Status run_exit_handlers(Status status) {
  while (!session->exit_handlers.empty()) {
    const ExitHandler handler = session->exit_handlers.back();
    session->exit_handlers.pop_back();
    if (!status.ok() && !handler.runs_on_error) continue;
    Status outcome = until_exit([&] { return handler.function(), Status(); });
    if (status.ok()) status = std::move(outcome);
  }
  return status;
}

}  // namespace

Status run_engine(const EngineOptions& options, const std::function<Status(const Frame&)>& draw) {
  Session state{options, draw};
  session = &state;
  std::optional<Silence> silence;
  if (state.is_headless()) silence.emplace();
  Status status = until_exit(start_engine);
  if (!state.is_headless()) status = run_exit_handlers(std::move(status));
  SDL_Quit();
  session = nullptr;
  return status;
}

extern "C" {

void __wrap_R_RenderPlayerView(void* player) {
  if (!session->palette) session->palette = exit_on_error(read_palette());
  const Frame frame =
      record_frame(player, session->views, *session->palette, session->options.rasterizer);
  exit_on_error(session->draw(frame));
  if (frame.reference) std::ranges::copy(*frame.reference, frame.screen);
  if (++session->views == session->options.max_views) throw EngineExit{};
}

void __wrap_G_TimeDemo(char* name) {
  exit_on_error(check_demo(name, session->is_headless() ? session->options.demo : name));
  __real_G_TimeDemo(name);
}

/// A wipe is paced by the clock. With no one watching, it is over at once.
int __wrap_wipe_ScreenWipe(int kind, int x, int y, int width, int height, int ticks) {
  int done = 0;
  do {
    done = __real_wipe_ScreenWipe(kind, x, y, width, height, ticks);
  } while (!done && session->is_headless());
  return done;
}

/// Settings, saves and add-ons all live under this folder. Headless runs get one that cannot exist.
char* __wrap_SDL_GetPrefPath(const char* organization, const char* application) {
  if (session->is_headless()) return SDL_strdup("/dev/null/");
  return __real_SDL_GetPrefPath(organization, application);
}

/// A column that runs past its texture can show the low byte of an address in the engine's heap. So
/// that such views repeat, the heap starts where it does in the engine's own process: just past the
/// header that malloc puts on fresh pages.
uint8_t* __wrap_I_ZoneBase(int* size) {
  constexpr size_t kMallocHeaderBytes = 16;
  std::free(__real_I_ZoneBase(size));  // It has chosen the size.
  void* pages = mmap(nullptr, *size + kMallocHeaderBytes + kColumnTexels, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<uint8_t*>(pages) + kMallocHeaderBytes;
}

/// Freedoom's own patches draw a warning at every start.
void __wrap_DEH_Warning(void* context, const char* format, ...) {
  if (session->is_headless()) return;
  va_list values;
  va_start(values, format);
  __real_DEH_Warning(context, "%s", format_message(format, values).c_str());
  va_end(values);
}

void __wrap_I_AtExit(void (*function)(), int runs_on_error) {
  session->exit_handlers.push_back({function, runs_on_error != 0});
}

[[noreturn]] void __wrap_I_Quit() { throw EngineExit{}; }

[[noreturn]] void __wrap_I_Error(const char* format, ...) {
  va_list values;
  va_start(values, format);
  const std::string message = format_message(format, values);
  va_end(values);

  // The engine also reports this way that it has finished timing or recording a demo.
  const std::string_view kind = format;
  if (kind.starts_with("timed ") || kind == "Demo %s recorded") {
    std::puts(message.c_str());
    throw EngineExit{};
  }
  throw EngineExit{Error("the Doom engine stopped: {}", trim(message))};
}

#ifdef __SANITIZE_ADDRESS__
/// The engine loses a few strings as it starts.
[[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:M_StringDuplicate\nleak:M_StringJoin\n";
}

[[gnu::visibility("default")]] const char* __lsan_default_options() {
  return "print_suppressions=0";
}
#endif

}  // extern "C"

}  // namespace heddle::doom
