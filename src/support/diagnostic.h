// Shows an error to a person:
//
//   mix.cpp:3:42: error: use of undeclared identifier 'c'
//       3 |   for (int i = 0; i < 256; ++i) out[i] = c[i];
//         |                                          ^
//
// A source may hold anything. Tabs become spaces, control characters and broken UTF-8 are spelled
// out, and of a long line only the part around the column is shown.
#pragma once

#include <string>

#include "support/source_files.h"

namespace heddle {

/// The lines of Error::text(), each place followed by its source line if that can be found.
std::string render(const Error& error, SourceFiles& sources, bool in_colour);

/// `text` as it is safe to show on one line of a terminal, cut to `columns`.
std::string printable(std::string_view text, size_t columns = SIZE_MAX);

}  // namespace heddle
