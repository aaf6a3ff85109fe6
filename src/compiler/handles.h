// Owners for the handles of compiler.h.
#pragma once

#include "heddle/compiler.h"
#include "support/bits.h"
#include "support/owned.h"

namespace heddle {

using OwnedProgram = Owned<heddle_program, heddle_program_free>;
using OwnedOptions = Owned<heddle_options, heddle_options_free>;
using OwnedOutput = Owned<heddle_output, heddle_output_free>;

inline ByteSpan bytes_of(const OwnedOutput& output) {
  return {static_cast<const uint8_t*>(heddle_output_data(output.get())),
          heddle_output_size(output.get())};
}

}  // namespace heddle
