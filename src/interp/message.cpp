#include "interp/message.h"

#include "support/format.h"

namespace heddle::interp {
namespace {

Result<std::string> read_string(Memory& memory, uint64_t address, uint32_t most) {
  std::string text;
  for (; text.size() < most; ++address) {
    const uint8_t* letter = memory.find(address, 1, false);
    if (!letter) return memory.explain(address, 1, false);
    if (*letter == 0) break;
    text += static_cast<char>(*letter);
  }
  return text;
}

}  // namespace

Result<std::string> format_message(std::string_view format, std::span<const uint64_t> operands,
                                   Memory& memory) {
  const Format parsed = HEDDLE_TRY(Format::parse(format));
  std::vector<Format::Value> values;
  for (size_t index = 0; index < operands.size(); ++index) {
    values.push_back({operands[index]});
    if (parsed.arguments()[index] != Format::Argument::kString) continue;
    // A negative precision is none, and so as good as a huge one.
    const Format::Precision precision = parsed.precision_of(index);
    const uint32_t most = precision.is_argument
                              ? static_cast<uint32_t>(operands[index - 1])
                              : static_cast<uint32_t>(precision.fixed.value_or(-1));
    values.back().text = HEDDLE_TRY(read_string(memory, operands[index], most));
  }
  return parsed.apply(values);
}

}  // namespace heddle::interp
