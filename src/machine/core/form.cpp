#include "machine/core/form.h"

#include <algorithm>
#include <initializer_list>

#include "support/error.h"

namespace heddle::machine {
namespace {

constexpr int8_t kOwnField = INT8_MAX;

constexpr OperandInfo in(OperandClass operand_class) {
  return {.operand_class = operand_class, .is_read = true, .field = kOwnField};
}

constexpr OperandInfo in(OperandClass operand_class, char field) {
  return {
      .operand_class = operand_class, .is_read = true, .field = static_cast<int8_t>(field - 'a')};
}

constexpr OperandInfo in(Register fixed) { return {.is_read = true, .fixed = fixed}; }

constexpr OperandInfo inout(auto... description) {
  OperandInfo operand = in(description...);
  operand.is_written = true;
  return operand;
}

constexpr OperandInfo out(auto... description) {
  OperandInfo operand = inout(description...);
  operand.is_read = false;
  return operand;
}

/// A row that contradicts itself does not compile.
consteval FormInfo make_form(const char* syntax, Slot slot, const char* bits, Itinerary itinerary,
                             Addressing addressing, unsigned traits,
                             std::initializer_list<OperandInfo> operands) {
  FormInfo form{.syntax = syntax,
                .slot = slot,
                .itinerary = itinerary,
                .addressing = addressing,
                .traits = static_cast<uint16_t>(traits)};
  for (OperandInfo operand : operands) {
    if (operand.field == kOwnField) operand.field = static_cast<int8_t>(form.operand_count);
    form.operands[form.operand_count++] = operand;
  }
  for (; *syntax != '\0'; ++syntax) {
    if (*syntax == '$' && syntax[1] - 'a' == form.shown_count) ++form.shown_count;
  }
  unsigned position = kSlotBits[static_cast<size_t>(slot)];
  for (; *bits != '\0'; ++bits) {
    if (*bits == ' ') continue;
    const uint64_t bit = uint64_t{1} << --position;
    if (*bits == '0' || *bits == '1') form.mask |= bit;
    if (*bits == '1') form.match |= bit;
    if (*bits >= 'a') form.field_masks[*bits - 'a'] |= bit;
  }
  if (position != 0) unreachable("the bits do not fill the slot");
  return form;
}

using enum OperandClass;
using enum Register;

constexpr FormInfo kForms[] = {
#define HEDDLE_FORM(name, syntax, slot, bits, itinerary, addressing, traits, ...)           \
  make_form(syntax, Slot::slot, bits, Itinerary::itinerary, Addressing::addressing, traits, \
            {__VA_ARGS__}),
#include "machine/core/scalar_forms.inc"
#include "machine/core/vector_forms.inc"
#undef HEDDLE_FORM
};

}  // namespace

const FormInfo& info(Form form) { return kForms[static_cast<size_t>(form)]; }

}  // namespace heddle::machine
