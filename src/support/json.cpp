#include "support/json.h"

#include "support/text.h"

namespace heddle {

Json::Json(std::string_view text) : scalar_(quote(text)) {}

Json& Json::add(std::string_view key, const Json& value) {
  members_.push_back(quote(key) + ": " + value.text());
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
