#include "machine/core/operand_class.h"

#include <fmt/core.h>

#include <span>

namespace heddle::machine {
namespace {

using enum Register;

/// Neighbouring registers whose codes are evenly spaced.
struct Run {
  Register first;
  uint8_t count;
  uint8_t first_code;
  uint8_t code_step = 1;
};

struct ClassInfo {
  /// Empty for an immediate.
  std::span<const Run> runs;
  int64_t lowest_code = 0;
  int64_t highest_code = 0;
  int64_t factor = 1;
};

#define HEDDLE_REGISTER_CLASS(name, ...) constexpr Run name##Runs[] = {__VA_ARGS__};
#define HEDDLE_IMMEDIATE_CLASS(name, ...)
#include "machine/core/operand_classes.inc"
#undef HEDDLE_REGISTER_CLASS
#undef HEDDLE_IMMEDIATE_CLASS

constexpr ClassInfo kClasses[] = {
#define HEDDLE_REGISTER_CLASS(name, ...) {name##Runs},
#define HEDDLE_IMMEDIATE_CLASS(name, ...) {{}, __VA_ARGS__},
#include "machine/core/operand_classes.inc"
#undef HEDDLE_REGISTER_CLASS
#undef HEDDLE_IMMEDIATE_CLASS
};

const ClassInfo& info(OperandClass operand_class) {
  return kClasses[static_cast<size_t>(operand_class)];
}

}  // namespace

bool is_immediate(OperandClass operand_class) { return info(operand_class).runs.empty(); }

bool allows(OperandClass operand_class, Register reg) {
  return !is_immediate(operand_class) && encode_operand(operand_class, reg);
}

bool allows(OperandClass operand_class, int64_t immediate) {
  const ClassInfo& own = info(operand_class);
  return own.runs.empty() && immediate % own.factor == 0 &&
         immediate / own.factor >= own.lowest_code && immediate / own.factor <= own.highest_code;
}

std::optional<int32_t> encode_operand(OperandClass operand_class, Operand operand) {
  const ClassInfo& own = info(operand_class);
  if (allows(operand_class, int64_t{operand.value})) return operand.value / own.factor;
  for (const Run& run : own.runs) {
    const int64_t number = int64_t{operand.value} - static_cast<int64_t>(run.first);
    if (number >= 0 && number < run.count) return run.first_code + number * run.code_step;
  }
  return std::nullopt;
}

std::optional<Operand> decode_operand(OperandClass operand_class, uint32_t field) {
  const ClassInfo& own = info(operand_class);
  if (own.runs.empty()) {
    const int64_t codes = own.highest_code - own.lowest_code + 1;
    const int64_t code = field > own.highest_code ? field - codes : field;
    return static_cast<int32_t>(code * own.factor);
  }
  for (const Run& run : own.runs) {
    if (field < run.first_code) continue;
    const uint32_t offset = field - run.first_code;
    if (offset % run.code_step == 0 && offset / run.code_step < run.count) {
      return run.first + offset / run.code_step;
    }
  }
  return std::nullopt;
}

std::string describe(OperandClass operand_class) {
  const ClassInfo& own = info(operand_class);
  if (own.runs.empty()) {
    return fmt::format("{} from {} to {}",
                       own.factor == 1 ? "a number" : fmt::format("a multiple of {}", own.factor),
                       own.lowest_code * own.factor, own.highest_code * own.factor);
  }
  constexpr size_t kRunsShown = 9;
  std::string text;
  for (const Run& run : own.runs.first(std::min(own.runs.size(), kRunsShown))) {
    if (!text.empty()) text += ", ";
    text += name_of(run.first);
    if (run.count > 1) text += " to " + name_of(run.first + (run.count - 1U));
  }
  return own.runs.size() > kRunsShown ? text + " or another special register" : text;
}

}  // namespace heddle::machine
