// Shows the parameters of an executable to the C APIs.
#pragma once

#include <vector>

#include "heddle/parameter.h"
#include "support/executable.h"

namespace heddle {

/// The results point into `parameters`.
inline std::vector<heddle_parameter_info> parameter_infos(
    const std::vector<Executable::Parameter>& parameters) {
  std::vector<heddle_parameter_info> infos;
  for (const Executable::Parameter& parameter : parameters) {
    infos.push_back({.name = parameter.name.c_str(),
                     .is_buffer = parameter.is_buffer,
                     .type = parameter.type.c_str(),
                     .access = (parameter.is_read ? uint32_t{HEDDLE_ACCESS_READ} : 0) |
                               (parameter.is_written ? uint32_t{HEDDLE_ACCESS_WRITE} : 0),
                     .bytes = parameter.bytes,
                     .shape = parameter.shape.data(),
                     .rank = static_cast<uint32_t>(parameter.shape.size())});
  }
  return infos;
}

}  // namespace heddle
