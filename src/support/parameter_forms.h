// A parameter is stored and reported alike, whatever the target of its image.
#pragma once

#include "support/executable.h"
#include "support/json.h"
#include "support/record_coder.h"

namespace heddle {

void fields(auto& coder, Is<Executable::Parameter> auto& parameter) {
  coder(parameter.name, parameter.type, parameter.is_buffer, parameter.is_read,
        parameter.is_written, parameter.bytes, parameter.shape);
}

inline Json describe_parameter(const Executable::Parameter& parameter) {
  return Json::object()
      .add("name", parameter.name)
      .add("kind", parameter.is_buffer ? "buffer" : "scalar")
      .add("type", parameter.type)
      .add("read", parameter.is_read)
      .add("written", parameter.is_written)
      .add("bytes", parameter.bytes);
}

}  // namespace heddle
