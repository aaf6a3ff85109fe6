// What each command of heddle-doom does, once its arguments are parsed.
#pragma once

#include "engine/engine.h"
#include "render/crew.h"

namespace heddle::doom {

/// Each command reads the fields that it has options for, and fills in its own defaults.
struct Settings {
  EngineOptions engine;
  CrewOptions crew;
  bool always_send_image = false;
  bool time_rasterizer = false;
  std::string capture;
  std::string hashes;
  std::string png;
  std::string stats;
};

Status play(Settings& settings);
Status check(Settings& settings);
Status capture(Settings& settings);
Status replay(Settings& settings);
Status bench(Settings& settings);

}  // namespace heddle::doom
