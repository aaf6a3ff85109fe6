// A worker's entry point, as pipeline.loom calls it.
#pragma once

#include "records.h"

namespace heddle::doom {

extern "C" void draw_strip(const uint8_t* tables, const JobHeader* job, uint32_t* strip);

}  // namespace heddle::doom
