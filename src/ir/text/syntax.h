// The spellings that the parser and the printer share, so that they cannot drift apart.
#pragma once

#include <string_view>

#include "ir/function.h"

namespace heddle::ir {

/// What follows the operation's name, for forms with a fixed layout; empty for the others.
///
///   %   the next operand      #   the next immediate    @   the symbol    ^   the next successor
///   Tn  operand n's type      R   the result's type     P   the predicate
///
/// Everything else stands for itself.
std::string_view pattern_of(Form form);

/// The pattern of a scalar operation that is applied to each lane.
std::string_view lanes_pattern(Opcode scalar);

/// The name without its dialect.
std::string_view bare_name(Opcode opcode);
/// The name as it is printed, which can depend on the types.
std::string name_of(const Function& function, const OpData& op);

/// Whether the first immediate is written as a word after the name: `vector.reduce<addi>`.
bool has_variant(Form form);
inline constexpr std::string_view kFragmentRoles[] = {"lhs", "rhs", "init"};

/// The result's type, where the pattern does not name it.
Type implied_result(Form form);

/// Whether the last operands are the dynamic extents of the types that the operation mentions.
bool carries_extents(Form form);
/// The index of the first such operand.
size_t first_extent(const Function& function, Op op);

/// The name of a type without parameters, or of the kind of any other.
std::string_view type_keyword(TypeKind kind);
TypeKind find_type_keyword(std::string_view keyword);

/// How Low IR spells the terminators that it shares with High IR; empty for other operations.
std::string_view low_name(Opcode opcode);
std::optional<Opcode> find_low_name(std::string_view name);

inline bool is_name_character(char c) {
  return static_cast<unsigned char>((c | ' ') - 'a') <= 'z' - 'a' || (c >= '0' && c <= '9') ||
         c == '_' || c == '$' || c == '-';
}

}  // namespace heddle::ir
