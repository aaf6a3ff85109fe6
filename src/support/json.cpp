#include "support/json.h"

#include "support/text.h"

namespace heddle {

namespace {

/// The length of the well-formed UTF-8 character that starts `text`, or 0.
size_t character_bytes(std::string_view text) {
  constexpr uint32_t kLeastByLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  uint32_t code = lead & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeastByLength[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

/// A file's name may hold any bytes, but JSON only Unicode.
std::string quote_as_unicode(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const size_t length = character_bytes(text);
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
