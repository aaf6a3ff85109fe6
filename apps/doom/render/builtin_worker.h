// The built-in worker as IR text. The build imports worker/worker.cpp, so that heddle-doom needs
// neither Clang nor the source to compile it for any number of workers when it starts.
#pragma once

#include <string_view>

namespace heddle::doom {

extern const std::string_view kWorkerText;
extern const std::string_view kPipelineText;

}  // namespace heddle::doom
