// A worker has no terminal, so printf appends its arguments to a log in the worker's own memory,
// and the host makes the text after the run. The log explains itself; it is made of 32-bit words:
//
//   header    see LogHeader
//   messages  for each printf or assert in the program: line, column, file name, format
//   records   for each call: the message's offset, then its arguments
//
// A 64-bit argument takes two words. A string ends in a zero byte, and is padded to a word.
#pragma once

#include <string>

#include "support/bits.h"
#include "support/error.h"

namespace heddle {

/// The writable global that holds a worker's log.
constexpr std::string_view kLogGlobal = "heddle.log";

/// Offsets count from the start of the log.
struct LogHeader {
  uint32_t first_record = 0;
  /// The end of the last whole record, and of the one that is being written.
  uint32_t end = 0;
  uint32_t cursor = 0;
  /// Records for which there was no room.
  uint32_t lost = 0;
  /// The message of the first assertion that failed, or 0. No record follows it.
  uint32_t failure = 0;
  /// If that is in a library: an empty message at the call from the user's own code, or 0.
  uint32_t caller = 0;
};

/// Appends a message to the start of a log, and returns its offset.
uint32_t append_log_message(Bytes& log, const Location& location, std::string_view format);

struct LogContent {
  std::string text;
  uint32_t lost = 0;
  std::optional<Error> failure;
};

/// Accepts any bytes: a stray store may have hit them.
Result<LogContent> read_log(ByteSpan log);

}  // namespace heddle
