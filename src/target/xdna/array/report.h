// The plan as JSON, for `--report`, `heddle inspect` and any program that draws the array.
// docs/image-format.md lists the keys.
#pragma once

#include "ir/pipeline.h"
#include "target/xdna/array/design.h"

namespace heddle::xdna {

std::string report_plan(const Executable& executable, const Design& design,
                        std::span<const ir::Flow> flows);

}  // namespace heddle::xdna
