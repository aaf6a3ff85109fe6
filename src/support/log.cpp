#include "support/log.h"

#include "support/format.h"
#include "support/source_files.h"

namespace heddle {
namespace {

Error damaged() { return Error("the log of printf has been overwritten"); }

void append_text(Bytes& log, std::string_view text) {
  text = text.substr(0, text.find('\0'));
  log.insert(log.end(), text.begin(), text.end());
  log.resize(align_up(log.size() + 1, 4));
}

Result<uint32_t> take_word(ByteSpan& rest) {
  if (rest.size() < 4) return damaged();
  const auto word = load_bytes<uint32_t>(rest.data());
  rest = rest.subspan(4);
  return word;
}

Result<std::string> take_text(ByteSpan& rest) {
  const std::string_view text = text_of(rest).substr(0, text_of(rest).find('\0'));
  const size_t padded = align_up(text.size() + 1, 4);
  if (padded > rest.size()) return damaged();
  rest = rest.subspan(padded);
  return std::string(text);
}

struct Message {
  Location location;
  Format format;
};

Result<Message> read_message(ByteSpan messages, uint32_t offset) {
  if (offset < sizeof(LogHeader) || offset > messages.size()) return damaged();
  ByteSpan rest = messages.subspan(offset);
  Location location;
  location.line = HEDDLE_TRY(take_word(rest));
  location.column = HEDDLE_TRY(take_word(rest));
  location.file = HEDDLE_TRY(take_text(rest));
  const std::string text = HEDDLE_TRY(take_text(rest));
  Result<Format> format = Format::parse(text);
  if (!format.ok()) return damaged();
  return Message{std::move(location), format.take()};
}

Result<std::string> take_record(ByteSpan messages, ByteSpan& rest) {
  const uint32_t offset = HEDDLE_TRY(take_word(rest));
  const Message message = HEDDLE_TRY(read_message(messages, offset));
  std::vector<Format::Value> values;
  for (const Format::Argument argument : message.format.arguments()) {
    Format::Value& value = values.emplace_back();
    if (argument == Format::Argument::kString) {
      value.text = HEDDLE_TRY(take_text(rest));
      continue;
    }
    value.bits = HEDDLE_TRY(take_word(rest));
    if (argument == Format::Argument::kInt) continue;
    const uint64_t high = HEDDLE_TRY(take_word(rest));
    value.bits |= high << 32;
  }
  return message.format.apply(values);
}

}  // namespace

uint32_t append_log_message(Bytes& log, const Location& location, std::string_view format) {
  const auto offset = static_cast<uint32_t>(log.size());
  append_bytes(log, location.line);
  append_bytes(log, location.column);
  append_text(log, location.file);
  append_text(log, format);
  return offset;
}

Result<LogContent> read_log(ByteSpan log) {
  if (log.size() < sizeof(LogHeader)) return damaged();
  const auto header = load_bytes<LogHeader>(log.data());
  if (header.first_record < sizeof header || header.first_record > header.end ||
      header.end > log.size()) {
    return damaged();
  }
  const ByteSpan messages = log.first(header.first_record);
  LogContent content{.lost = header.lost};
  for (ByteSpan rest = log.first(header.end).subspan(messages.size()); !rest.empty();) {
    content.text += HEDDLE_TRY(take_record(messages, rest));
  }
  if (header.failure != 0) {
    Message message = HEDDLE_TRY(read_message(messages, header.failure));
    if (header.caller != 0 && is_library_file(message.location.file)) {
      message.location = HEDDLE_TRY(read_message(messages, header.caller)).location;
    }
    if (!message.format.arguments().empty()) return damaged();
    content.failure = Error(message.location, "{}", message.format.apply({}));
  }
  return content;
}

}  // namespace heddle
