#include "ir/ops.h"

#include <algorithm>
#include <array>

namespace heddle::ir {
namespace {

struct Spelling {
  std::string_view name;
  Opcode opcode;
};

constexpr auto kSortedSpellings = [] {
  std::array<Spelling, 2 * std::size(kOps)> spellings{};
  for (size_t i = 0; i < std::size(kOps); ++i) {
    spellings[2 * i] = {kOps[i].name, static_cast<Opcode>(i)};
    spellings[2 * i + 1] = {kOps[i].index_name, static_cast<Opcode>(i)};
  }
  std::ranges::sort(spellings, {}, &Spelling::name);
  return spellings;
}();

struct PredicateInfo {
  std::string_view name;
  Predicate negated = Predicate::kNone;
  Predicate swapped = Predicate::kNone;
};

using enum Predicate;

// In the order of Predicate.
constexpr PredicateInfo kPredicates[] = {
    {""},
    {"eq", kNe, kEq},
    {"ne", kEq, kNe},
    {"slt", kSge, kSgt},
    {"sle", kSgt, kSge},
    {"sgt", kSle, kSlt},
    {"sge", kSlt, kSle},
    {"ult", kUge, kUgt},
    {"ule", kUgt, kUge},
    {"ugt", kUle, kUlt},
    {"uge", kUlt, kUle},
    {"ueq"},
    {"une"},
    {"uno"},
    {"oeq"},
    {"one"},
    {"olt"},
    {"ole"},
    {"ogt"},
    {"oge"},
    {"ord"},
};
static_assert(std::size(kPredicates) == static_cast<size_t>(kOrd) + 1);

const PredicateInfo& info(Predicate predicate) {
  return kPredicates[static_cast<size_t>(predicate)];
}

}  // namespace

std::optional<Opcode> find_opcode(std::string_view name) {
  const auto* found = std::ranges::lower_bound(kSortedSpellings, name, {}, &Spelling::name);
  if (name.empty() || found == kSortedSpellings.end() || found->name != name) return std::nullopt;
  return found->opcode;
}

std::string_view predicate_name(Predicate predicate) { return info(predicate).name; }

std::optional<Predicate> find_predicate(std::string_view name) {
  for (size_t i = 1; i < std::size(kPredicates); ++i) {
    if (kPredicates[i].name == name) return static_cast<Predicate>(i);
  }
  return std::nullopt;
}

Predicate negated(Predicate predicate) { return info(predicate).negated; }

Predicate swapped(Predicate predicate) { return info(predicate).swapped; }

uint8_t allowed_flags(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAddI:
    case Opcode::kSubI:
    case Opcode::kMulI:
    case Opcode::kShlI:
    case Opcode::kLanes:
    case Opcode::kNegI: return kNoSignedWrap | kNoUnsignedWrap;
    case Opcode::kLoad:
    case Opcode::kStore:
    case Opcode::kViewLoad:
    case Opcode::kViewStore: return kVolatile | kUnaligned;
    case Opcode::kCopy: return kVolatile | kOverlap;
    case Opcode::kFill:
    case Opcode::kInstruction: return kVolatile;
    case Opcode::kAlloca: return kPrivate;
    case Opcode::kScatter:
    case Opcode::kBroadcast: return kSized;
    case Opcode::kCapacity: return kStaged;
    default: return 0;
  }
}

}  // namespace heddle::ir
