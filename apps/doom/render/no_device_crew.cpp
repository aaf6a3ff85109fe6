// For a build without the compiler: only the host can draw.
#include "render/crew.h"

namespace heddle::doom {

Result<std::unique_ptr<Crew>> open_crew(const CrewOptions& options) {
  if (options.device != kHostDevice) return Error("this build has only the device 'host'");
  return make_host_crew(options.workers != 0 ? options.workers : kMaxWorkers);
}

}  // namespace heddle::doom
