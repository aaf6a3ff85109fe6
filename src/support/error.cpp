#include "support/error.h"

#include <cstdio>
#include <cstdlib>

namespace heddle {
namespace {

std::string prefix(const Location& location) {
  return location.file.empty() ? std::string() : location.text() + ": ";
}

}  // namespace

std::string Location::text() const {
  if (line == 0) return file;
  if (column == 0) return fmt::format("{}:{}", file, line);
  return fmt::format("{}:{}:{}", file, line, column);
}

Error::Error(fmt::format_args args, fmt::string_view format, Location location)
    : location_(std::move(location)), message_(fmt::vformat(format, args)) {}

// Out of line, so that the many error paths stay small.
Error::Error(const Error& other) = default;
Error::Error(Error&& other) noexcept = default;
Error& Error::operator=(const Error& other) = default;
Error& Error::operator=(Error&& other) noexcept = default;
Error::~Error() = default;

Error Error::hint(std::string advice) && {
  hint_ = std::move(advice);
  return std::move(*this);
}

Error Error::note(const Location& location, const std::string& text) && {
  notes_.push_back({location, text});
  return std::move(*this);
}

Error Error::at(const Location& location) && {
  if (location_.file.empty()) location_ = location;
  return std::move(*this);
}

std::string Error::text() const {
  std::string text = fmt::format("{}error: {}", prefix(location_), message_);
  for (const Note& note : notes_) {
    text += fmt::format("\n{}note: {}", prefix(note.location), note.text);
  }
  return hint_.empty() ? text : text + "\nhint: " + hint_;
}

void unreachable(const char* why) {
  std::fprintf(stderr, "heddle: internal error: %s\n", why);
  std::abort();
}

}  // namespace heddle
