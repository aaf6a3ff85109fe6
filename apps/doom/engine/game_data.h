// Finds the game's files, and refuses the damaged ones that the engine would trust.
#pragma once

#include "render/view.h"
#include "support/error.h"

namespace heddle::doom {

/// The path of the IWAD `wanted`; of Freedoom if that is empty.
Result<std::string> find_iwad(const std::string& wanted);

/// These need the engine to have loaded its WAD files. `name` is what the user called the demo.
Status check_demo(const char* lump_name, const std::string& name);
Result<Palette> read_palette();

}  // namespace heddle::doom
