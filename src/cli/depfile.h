// Tells make and ninja which files an output was made from.
#pragma once

#include "compiler/handles.h"

namespace heddle::cli {

/// One rule, in make's syntax.
inline std::string depfile_text(std::string_view output, const heddle_program* program) {
  std::string text;
  const auto add = [&](std::string_view path) {
    for (const char character : path) {
      if (character == ' ' || character == '#') text += '\\';
      if (character == '$') text += '$';
      text += character;
    }
  };
  add(output);
  text += ':';
  for (size_t i = 0; const char* file = heddle_program_get_file(program, i); ++i) {
    text += " \\\n  ";
    add(file);
  }
  return text + '\n';
}

}  // namespace heddle::cli
