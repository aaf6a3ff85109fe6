#include "support/json.h"

#include <algorithm>

#include "support/text.h"
#include "support/unicode.h"

namespace heddle {

namespace {

/// Members that take no more than this stay on one line.
constexpr size_t kLineBytes = 86;

bool needs_no_escape(char letter) {
  return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
}

/// A file's name may hold any bytes, but JSON only Unicode.
void append_quoted(std::string& out, std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char letter) { return needs_no_escape(letter); })) {
    out += '"';
    out += text;
    out += '"';
    return;
  }
  std::string clean;
  while (!text.empty()) {
    const size_t length = first_character(text).bytes;
    clean += length > 0 ? text.substr(0, length) : "\uFFFD";
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  out += quote(clean);
}

}  // namespace

Json::Json(std::string_view text) { append_quoted(text_, text); }

void Json::begin_member() {
  if (text_.empty()) return text_.reserve(2 * kLineBytes);
  text_ += ',';
  text_ += '\n';
}

Json& Json::add(std::string_view key, const Json& value) & {
  begin_member();
  append_quoted(text_, key);
  text_ += ':';
  text_ += ' ';
  value.append_to(text_);
  return *this;
}

Json& Json::push(const Json& value) {
  begin_member();
  value.append_to(text_);
  return *this;
}

void Json::append_to(std::string& out) const {
  if (open_ == 0) {
    out += text_;
    return;
  }
  out += open_;
  const bool breaks_lines = text_.size() > kLineBytes;
  const std::string_view lines = text_;
  for (size_t start = 0; start < lines.size();) {
    const size_t end = std::min(lines.find('\n', start), lines.size());
    if (breaks_lines) out += "\n  ";
    if (!breaks_lines && start > 0) out += ' ';
    out += lines.substr(start, end - start);
    start = end + 1;
  }
  if (breaks_lines) out += '\n';
  out += close_;
}

std::string Json::text() const {
  std::string out;
  out.reserve(text_.size() + text_.size() / 8);
  append_to(out);
  return out;
}

}  // namespace heddle
