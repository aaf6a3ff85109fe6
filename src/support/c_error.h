// Carries errors across the C APIs, in both directions.
#pragma once

#include <new>

#include "heddle/error.h"
#include "support/error.h"

namespace heddle {

/// Null for success; otherwise an error that the C caller frees.
heddle_error* to_c_error(Status status);

/// Takes over what a C API returned.
Status from_c_error(heddle_error* error);

/// Runs the body of a C API function, which returns a Status. No exception may reach a C caller.
template <typename Body>
heddle_error* c_api_call(Body body) {
  try {
    return to_c_error(body());
  } catch (const std::bad_alloc&) {
    return to_c_error(Error("out of memory"));
  }
}

}  // namespace heddle
