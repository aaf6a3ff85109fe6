// A struct that a C caller fills starts with its own size, so that it can grow.
#pragma once

#include <algorithm>
#include <cstring>

#include "support/bits.h"
#include "support/error.h"

namespace heddle {

/// Accepts null, the struct of an older header, and that of a newer one if it uses no newer option.
template <typename Options>
Result<Options> read_c_options(const Options* given, const char* name) {
  constexpr size_t kMaxBytes = 4096;
  Options options{};
  if (given == nullptr) return options;
  if (given->size < sizeof given->size || given->size > kMaxBytes) {
    return Error("{}.size must hold the size of the struct", name);
  }
  const ByteSpan bytes(reinterpret_cast<const uint8_t*>(given), given->size);
  const size_t known = std::min(bytes.size(), sizeof options);
  if (std::any_of(bytes.begin() + known, bytes.end(), [](uint8_t byte) { return byte != 0; })) {
    return Error("{} sets an option that this version of heddle does not have", name);
  }
  std::memcpy(&options, given, known);
  return options;
}

}  // namespace heddle
