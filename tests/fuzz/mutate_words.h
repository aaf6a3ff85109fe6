// Nearly every change of bytes stops at the parser. A change of whole words or lines often leaves
// a valid program that nobody would write, which is what the passes behind the parser must survive.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::testing {

/// Exchanges a name, number, type or operation for another of its kind, or moves, copies or removes
/// a line. It knows the words of the IR, and takes those of other languages from the text itself.
std::string mutate_words(std::string_view text, uint32_t seed);

}  // namespace heddle::testing
