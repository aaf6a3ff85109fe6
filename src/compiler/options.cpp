#include "compiler/options.h"

#include <algorithm>

#include "support/text.h"

namespace heddle::compiler {
namespace {

/// The position of `value` among `choices`.
Result<size_t> choose(std::string_view name, std::string_view value,
                      std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, value);
  if (found != choices.end()) return found - choices.begin();
  return Error("'{}' is not a value of the option '{}'", value, name)
      .hint("choose from " + join(choices, ", "));
}

}  // namespace

Status Options::set(std::string_view name, std::string_view value) {
  if (name == "target") {
    target = value;
  } else if (name == "entry") {
    entry = value.starts_with('@') ? value.substr(1) : value;
  } else if (name == "emit") {
    emit =
        static_cast<Emit>(HEDDLE_TRY(choose(name, value, {"image", "high", "low", "asm", "html"})));
  } else if (name == "optimize") {
    optimize = HEDDLE_TRY(choose(name, value, {"0", "2"})) != 0;
  } else if (name == "stack-bytes") {
    const int64_t bytes = value.empty() ? 0 : parse_integer(value).value_or(-1);
    if (bytes < 0 || bytes > INT32_MAX) return Error("'{}' is not a size for the stack", value);
    stack_bytes = static_cast<uint32_t>(bytes);
  } else if (name == "locations") {
    locations = HEDDLE_TRY(choose(name, value, {"0", "1"})) != 0;
  } else if (name == "log-bytes") {
    const int64_t bytes = value.empty() ? 0 : parse_integer(value).value_or(-1);
    if (bytes < 0 || bytes > UINT16_MAX) return Error("'{}' is not a size for a tile's log", value);
    log_bytes = static_cast<uint32_t>(bytes);
  } else if (name == "time-passes") {
    time_passes = HEDDLE_TRY(choose(name, value, {"0", "1"})) != 0;
  } else if (name == "print-after") {
    print_after.clear();
    for (const std::string_view pass : split(value, ',')) {
      if (!trim(pass).empty()) print_after.emplace_back(trim(pass));
    }
  } else {
    return Error("there is no option '{}'", name);
  }
  return {};
}

}  // namespace heddle::compiler
