#include "target/x86/mnemonic.h"

namespace heddle::x86 {
namespace {

/// What stands before and after the condition, by FlagsUse.
constexpr std::string_view kUseNames[][2] = {
    {"", ""}, {".j", ""}, {".set", ""}, {".cmov", "l"}, {".cmov", "q"}};
constexpr std::string_view kBaseNames[] = {"", ".global", ".local"};

std::string text_of(Opcode opcode) {
  const bool is_wide = opcode.bytes == kYmmBytes && info(opcode.form).sizes != kYmmBytes;
  return stem_of(opcode).append(qualifier_of(opcode.form)).append(is_wide ? ".y" : "");
}

bool remove_ending(std::string_view& text, std::string_view ending) {
  if (!text.ends_with(ending)) return false;
  text.remove_suffix(ending.size());
  return true;
}

void remove_flags_use(std::string_view& text, Mnemonic& mnemonic) {
  for (size_t use = 1; use < std::size(kUseNames); ++use) {
    if (text.find(kUseNames[use][0]) == std::string_view::npos) continue;
    for (size_t condition = 0; condition < std::size(kConditionNames); ++condition) {
      std::string_view rest = text;
      if (remove_ending(rest, kUseNames[use][1]) &&
          remove_ending(rest, kConditionNames[condition]) &&
          remove_ending(rest, kUseNames[use][0])) {
        mnemonic.use = static_cast<FlagsUse>(use);
        mnemonic.condition = static_cast<Condition>(condition);
        text = rest;
        return;
      }
    }
  }
}

std::optional<Opcode> find_opcode(std::string_view text) {
  const std::span<const FormInfo> forms = all_forms();
  for (size_t index = 0; index < forms.size() && !text.empty(); ++index) {
    if (forms[index].text[0] != text[0]) continue;
    const std::string_view name = forms[index].text;
    if (!text.starts_with(name.substr(0, name.find('.')))) continue;
    for (unsigned bytes = 1; bytes <= kYmmBytes; bytes *= 2) {
      const Opcode opcode(static_cast<Form>(index), bytes);
      if ((forms[index].sizes & bytes) != 0 && text_of(opcode) == text) return opcode;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string Mnemonic::text() const {
  std::string text = text_of(opcode);
  if (use != FlagsUse::kNone) {
    const auto& [before, after] = kUseNames[static_cast<size_t>(use)];
    text.append(before).append(kConditionNames[static_cast<size_t>(condition)]).append(after);
  }
  return text.append(kBaseNames[static_cast<size_t>(base)]);
}

std::optional<Mnemonic> Mnemonic::parse(std::string_view text) {
  Mnemonic mnemonic;
  for (const Base base : {Base::kGlobal, Base::kLocal}) {
    if (!remove_ending(text, kBaseNames[static_cast<size_t>(base)])) continue;
    mnemonic.base = base;
    break;
  }
  remove_flags_use(text, mnemonic);
  const std::optional<Opcode> opcode = find_opcode(text);
  if (!opcode) return std::nullopt;
  mnemonic.opcode = *opcode;
  const FormInfo& form = info(opcode->form);
  if ((form.layout == Layout::kCompare) != (mnemonic.use != FlagsUse::kNone)) return std::nullopt;
  if (mnemonic.base != Base::kRegister && !form.takes_memory) return std::nullopt;
  return mnemonic;
}

}  // namespace heddle::x86
