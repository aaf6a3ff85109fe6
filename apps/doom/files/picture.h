// Saves a screen as a picture.
#pragma once

#include <string>

#include "render/view.h"
#include "support/error.h"

namespace heddle::doom {

/// Writes the kScreenPixels at `screen`, pixel for pixel, as a PNG with a palette.
Status write_png(const std::string& path, const uint8_t* screen, const Palette& palette);

}  // namespace heddle::doom
