// The instructions of x86-64 Low IR. A mnemonic is a form at one size, and says what is done with a
// comparison's flags and what an address starts from: `addl`, `paddd.y.local`, `cmpq.imm.jne`.
//
// The flags have no register. A comparison and the one instruction that reads it are a single
// operation, so nothing can come between them, and any other instruction is free to change them.
#pragma once

#include <optional>

#include "target/x86/forms.h"

namespace heddle::x86 {

enum class FlagsUse : uint8_t { kNone, kJump, kSet, kMove32, kMove64 };
enum class Base : uint8_t { kRegister, kGlobal, kLocal };

struct Mnemonic {
  Opcode opcode;
  FlagsUse use = FlagsUse::kNone;
  Condition condition = Condition::kO;
  Base base = Base::kRegister;

  bool operator==(const Mnemonic&) const = default;

  std::string text() const;
  static std::optional<Mnemonic> parse(std::string_view text);
};

// The mnemonics that stand for no one form.
constexpr std::string_view kMoveMnemonic = "mov";
constexpr std::string_view kGlobalMnemonic = "mov.global";
constexpr std::string_view kLocalMnemonic = "mov.local";
constexpr std::string_view kVectorMnemonic = "mov.vector";
constexpr std::string_view kFrameMnemonic = "frame";
constexpr std::string_view kCallMnemonic = "call";

}  // namespace heddle::x86
