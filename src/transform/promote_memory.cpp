// Keeps a word of memory in a value while an innermost loop updates it, as in `sums[i] += ...`. The
// accesses go to a new local, which is read before the loop and written back after it, and
// `promote` does the rest.
#include <algorithm>

#include "analysis/aliasing.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;
using analysis::Address;
using analysis::Loop;

/// The search is quadratic in a loop's accesses.
constexpr size_t kMostAccesses = 64;

struct Word {
  Address address;
  Type type;
  /// In the order of the loop's blocks.
  std::vector<Op> accesses;
  bool is_read = false;
};

Type plain_type(const Function& function, const OpData& op) {
  return op.flags == 0 ? accessed_type(function, op) : Type{};
}

/// `store` runs in every trip.
std::optional<Word> find_word(const Function& function, const LoopNest& nest,
                              const analysis::Aliasing& aliasing, const Loop& loop, Op store,
                              const std::vector<Op>& accesses) {
  Word word{analysis::split_address(function, function[store].operands[1]),
            plain_type(function, function[store])};
  if (!word.type || !nest.loops.is_invariant(loop, word.address.base)) return {};
  for (const Op op : accesses) {
    const OpData& data = function[op];
    if (plain_type(function, data) == word.type &&
        analysis::split_address(function, data.operands.back()) == word.address) {
      word.accesses.push_back(op);
      word.is_read |= data.opcode == Opcode::kLoad;
    } else if (aliasing.may_conflict(store, op)) {
      return {};
    }
  }
  // Memory that the loop itself would not read first may never have been set.
  const OpData& first = function[word.accesses.front()];
  const bool is_read_first =
      first.opcode == Opcode::kLoad && runs_in_every_trip(nest.dominance, loop, first.block);
  if (word.is_read && !is_read_first) return {};
  return word;
}

void move_to_local(Function& function, const Loop& loop, const Word& word,
                   std::span<const Block> exits) {
  Builder builder(function);
  const Value local = add_local(builder, word.type.bytes());
  builder.move_before(function.terminator(loop.preheader));
  builder.place = function[word.accesses.front()].place;
  const Value pointer = builder.advance(word.address.base, word.address.offset);
  if (word.is_read) builder.store(builder.load(word.type, pointer), local);
  for (const Op op : word.accesses)
    function.set_operand(op, function[op].operands.size() - 1, local);
  for (const Block exit : exits) {
    builder.move_to_start(exit);
    builder.store(builder.load(word.type, local), pointer);
  }
}

}  // namespace

bool promote_memory(Function& function, const Preferences& preferences) {
  const auto nest = prepare_flat_loops(function);
  if (!nest) return false;
  const analysis::Aliasing aliasing(function);
  bool changed = false;
  for (const Loop& loop : nest->loops.all()) {
    if (!loop.is_innermost || loop.exits.empty()) continue;
    std::vector<Op> accesses;
    for (const Block block : loop.blocks) {
      for (const Op op : function.ops(block)) {
        if (function[op].is(kReads | kWrites)) accesses.push_back(op);
      }
    }
    if (accesses.size() > kMostAccesses) continue;

    std::vector<Word> words;
    for (const Op op : accesses) {
      const auto holds = [&](const Word& word) {
        return std::count(word.accesses.begin(), word.accesses.end(), op) > 0;
      };
      if (function[op].opcode != Opcode::kStore || std::any_of(words.begin(), words.end(), holds))
        continue;
      if (!runs_in_every_trip(nest->dominance, loop, function[op].block)) continue;
      if (auto word = find_word(function, *nest, aliasing, loop, op, accesses))
        words.push_back(std::move(*word));
    }
    if (words.empty()) continue;
    std::vector<Block> exits;
    for (const analysis::Edge exit : loop.exits)
      exits.push_back(intercept(function, exit.to, {&exit.from, 1}));
    for (const Word& word : words) move_to_local(function, loop, word, exits);
    changed = true;
  }
  if (changed) promote_locals(function, preferences);
  return changed;
}

}  // namespace heddle::transform
