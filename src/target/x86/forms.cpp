#include "target/x86/forms.h"

#include <algorithm>

namespace heddle::x86 {
namespace {

constexpr uint8_t sizes_of(std::string_view widths) {
  const auto has = [&](char width) { return widths[0] == width || widths[1] == width; };
  if (has('s')) return 1 | 2 | 4 | 8;
  if (has('S')) return 4 | 8;
  if (has('v')) return kXmmBytes | kYmmBytes;
  return has('y') ? kYmmBytes : kXmmBytes;
}

constexpr int digit_value(char digit) { return digit <= '9' ? digit - '0' : digit - 'A' + 10; }

constexpr void read_word(std::string_view word, FormInfo& form) {
  if (word == "0F" || word == "0F38" || word == "0F3A") {
    form.map = word == "0F" ? 1 : word == "0F38" ? 2 : 3;
  } else if (word[0] == '/') {
    form.digit = digit_value(word[1]);
  } else if (word[0] == 'i') {
    form.immediate = word == "ib"   ? Immediate::kByte
                     : word == "iz" ? Immediate::kSized
                                    : Immediate::kShortest;
  } else if (word.size() == 2 && word[0] <= 'F') {
    // Of two bytes, the first is the prefix.
    form.prefix = form.opcode;
    form.opcode = digit_value(word[0]) * 16 + digit_value(word[1]);
  }
  form.sets_w |= word == "W";
  form.needs_vex |= word == "vex";
  form.needs_v3 |= word == "vex" || word == "v3";
  form.commutes |= word == "swap";
  form.takes_register &= word != "mem";
  form.takes_memory &= word != "reg";
}

constexpr FormInfo describe(std::string_view name, Layout layout, std::string_view widths,
                            std::string_view encoding) {
  FormInfo form{
      .layout = layout, .reg_width = widths[0], .rm_width = widths[1], .sizes = sizes_of(widths)};
  for (size_t i = 0; i < name.size(); ++i) form.text[i] = name[i];
  for (size_t start = 0, end = 0; end <= encoding.size(); ++end) {
    if (end < encoding.size() && encoding[end] != ' ') continue;
    read_word({encoding.data() + start, end - start}, form);
    start = end + 1;
  }
  return form;
}

// One constant for each row keeps within the compilers' limits on a constant expression.
#define HEDDLE_FORM(form, name, layout, widths, encoding) \
  constexpr FormInfo form##Info = describe(name, Layout::layout, widths, encoding);
#include "target/x86/forms.def"
#undef HEDDLE_FORM

constexpr FormInfo kForms[] = {
#define HEDDLE_FORM(form, ...) form##Info,
#include "target/x86/forms.def"
#undef HEDDLE_FORM
};

}  // namespace

std::span<const FormInfo> all_forms() { return kForms; }

std::string stem_of(Opcode opcode) {
  const FormInfo& form = info(opcode.form);
  const std::string_view text = form.text;
  std::string stem(text.substr(0, text.find('.')));
  if (form.is_sized()) stem += "bwlq"[std::countr_zero(opcode.bytes)];
  return stem;
}

std::string_view qualifier_of(Form form) {
  const std::string_view text = info(form).text;
  return text.substr(std::min(text.find('.'), text.size()));
}

}  // namespace heddle::x86
