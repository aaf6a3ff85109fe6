// The functions of heddle/debug.h.
#include "heddle/debug.h"
#include "loader/invocation.h"
#include "support/c_error.h"

using namespace heddle;

namespace {

Result<const debug::Session*> session_with(const heddle_invocation& invocation,
                                           bool debug::Choices::* choice, const char* bit) {
  const debug::Session* session = invocation.invocation->session();
  if (session != nullptr && session->choices().*choice) return session;
  return Error("no submission of this invocation has ended with {} set", bit);
}

}  // namespace

heddle_error* heddle_invocation_set_debug(heddle_invocation* invocation, uint32_t bits) {
  return c_api_call([&]() -> Status {
    if (bits > (HEDDLE_DEBUG_CHECKS | HEDDLE_DEBUG_PROFILE | HEDDLE_DEBUG_TRACE)) {
      return Error("{:#x} has a HEDDLE_DEBUG_ bit that this version of heddle lacks", bits);
    }
    return invocation->invocation->choose({.checks = (bits & HEDDLE_DEBUG_CHECKS) != 0,
                                           .profile = (bits & HEDDLE_DEBUG_PROFILE) != 0,
                                           .trace = (bits & HEDDLE_DEBUG_TRACE) != 0});
  });
}

heddle_printed heddle_invocation_printed(const heddle_invocation* invocation) {
  return invocation->invocation->printed();
}

heddle_error* heddle_invocation_trace(heddle_invocation* invocation, const char** json) {
  return c_api_call([&]() -> Status {
    invocation->trace =
        HEDDLE_TRY(session_with(*invocation, &debug::Choices::trace, "HEDDLE_DEBUG_TRACE"))
            ->trace();
    *json = invocation->trace.c_str();
    return {};
  });
}

heddle_error* heddle_invocation_profile(heddle_invocation* invocation,
                                        const heddle_profile_line** lines, size_t* count) {
  return c_api_call([&]() -> Status {
    invocation->profile =
        HEDDLE_TRY(session_with(*invocation, &debug::Choices::profile, "HEDDLE_DEBUG_PROFILE"))
            ->profile();
    invocation->profile_lines.clear();
    for (const auto& [location, function, cycles] : invocation->profile) {
      invocation->profile_lines.push_back({location.file.c_str(), location.line, function.c_str(),
                                           cycles.issued, cycles.stalled, cycles.waited});
    }
    *lines = invocation->profile_lines.data();
    *count = invocation->profile_lines.size();
    return {};
  });
}
