// Owns the handles of the C APIs, for the C++ code that calls them.
#pragma once

#include <memory>
#include <utility>

#include "support/c_error.h"

namespace heddle {

template <auto free_handle>
struct HandleDeleter {
  template <typename Handle>
  void operator()(Handle* handle) const {
    free_handle(handle);
  }
};

/// Such as `Owned<heddle_buffer, heddle_buffer_free>`.
template <typename Handle, void (*free_handle)(Handle*)>
using Owned = std::unique_ptr<Handle, HandleDeleter<free_handle>>;

/// Calls a C function whose last parameter receives a new handle, and owns that handle.
template <typename Owner, typename Function, typename... Args>
Result<Owner> create_owned(Function function, Args&&... args) {
  typename Owner::pointer handle = nullptr;
  HEDDLE_TRY(from_c_error(function(std::forward<Args>(args)..., &handle)));
  return Owner(handle);
}

}  // namespace heddle
