// The built-in workers as IR text. The build imports their C++, so that heddle-doom needs neither
// Clang nor the source to compile one for any number of tiles when it starts.
#pragma once

#include <string_view>

namespace heddle::doom {

extern const std::string_view kVectorWorkerText;
extern const std::string_view kScalarWorkerText;
extern const std::string_view kPipelineText;

}  // namespace heddle::doom
