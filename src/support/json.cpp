#include "support/json.h"

#include "support/text.h"
#include "support/unicode.h"

namespace heddle {

namespace {

/// A file's name may hold any bytes, but JSON only Unicode.
std::string quote_as_unicode(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const size_t length = first_character(text).bytes;
    clean += length > 0 ? text.substr(0, length) : "\uFFFD";
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return quote(clean);
}

}  // namespace

Json::Json(std::string_view text) : scalar_(quote_as_unicode(text)) {}

Json& Json::add(std::string_view key, const Json& value) {
  members_.push_back(quote_as_unicode(key) + ": " + value.text());
  return *this;
}

Json& Json::push(const Json& value) {
  members_.push_back(value.text());
  return *this;
}

std::string Json::text() const {
  constexpr size_t kLineBytes = 88;
  if (open_ == 0) return scalar_;
  size_t bytes = 0;
  for (const std::string& member : members_) bytes += member.size() + 2;
  const bool breaks_lines = bytes > kLineBytes;

  std::string out(1, open_);
  for (const std::string& member : members_) {
    const bool is_first = &member == &members_.front();
    if (!is_first) out += breaks_lines ? "," : ", ";
    if (!breaks_lines) {
      out += member;
      continue;
    }
    for (const std::string_view line : split(member, '\n')) out.append("\n  ").append(line);
  }
  if (breaks_lines) out += '\n';
  return out + close_;
}

}  // namespace heddle
