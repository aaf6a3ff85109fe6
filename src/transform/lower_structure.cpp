// Turns structured control flow into blocks and branches. A `for` loop gets a guard and a test at
// its bottom; `rotate` does the same for a `while` loop, where that is worth the copy.
#include "ir/builder.h"
#include "transform/control_flow.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

/// A switch with more cases than this is halved by an ordered comparison.
constexpr size_t kMostCasesInARow = 3;

class StructureLowering {
 public:
  explicit StructureLowering(Function& function) : function_(function), builder_(function) {}

  bool run() {
    bool changed = false;
    // New blocks join the list. Going backward moves each operation only once.
    for (size_t i = 0; i < function_.blocks.size(); ++i) {
      for (Op op = function_.terminator(function_.blocks[i]); op;) {
        const Op previous = function_[op].previous;
        changed |= function_[op].is(kHasRegions);
        lower(op);
        op = previous;
      }
    }
    if (!changed) return false;
    remove_unreachable_blocks(function_);
    function_.blocks = BlockGraph(function_).order();
    return true;
  }

 private:
  void lower(Op op) {
    const OpData& data = function_[op];
    if (data.opcode == Opcode::kLeave) {
      set_branch(function_, data.block, after_scope_[data.successors[0]], data.operands);
    }
    if (!data.is(kHasRegions)) return;

    const Block rest = split_after(function_, op);
    builder_.move_before(op);
    switch (data.opcode) {
      case Opcode::kIf: {
        const Block if_true = adopt(data.regions[0], rest);
        builder_.cond_branch(data.operands[0], if_true, adopt(data.regions[1], rest));
        break;
      }
      case Opcode::kScope:
        after_scope_[data.regions[0]] = rest;
        builder_.branch(adopt(data.regions[0], rest));
        break;
      case Opcode::kFor: lower_for(data, rest); break;
      case Opcode::kWhile: lower_while(data, rest); break;
      default: lower_switch(data, rest); break;
    }
    function_.erase(op);
  }

  /// Makes a block of the body out of a region. Its `scf.yield` goes to `next`, if that is given.
  Block adopt(Block region, Block next = {}) {
    const Block block = function_.add_block();
    for (const Value argument : function_[region].arguments) {
      function_.replace_uses(argument, function_.add_argument(block, function_.type(argument)));
    }
    function_.move_tail(function_[region].first, block);
    if (const OpData* yield = ending(block, Opcode::kYield); yield && next) {
      set_branch(function_, block, next, yield->operands);
    }
    return block;
  }

  const OpData* ending(Block block, Opcode opcode) const {
    const OpData& terminator = function_[function_.terminator(block)];
    return terminator.opcode == opcode ? &terminator : nullptr;
  }

  /// A block that passes `arguments` to `target`, for a conditional branch to go through.
  Block passing(Block target, const Values& arguments) {
    Builder builder = builder_;
    builder.move_to_end(function_.add_block());
    builder.branch(target, arguments);
    return builder.block();
  }

  void lower_for(const OpData& loop, Block rest) {
    const Value upper = loop.operands[1];
    const Block body = adopt(loop.regions[0]);
    const auto enter_if_below = [&](Value counter, const Values& carried) {
      Values arguments{counter};
      arguments.append(carried);
      const Block enter = passing(body, arguments);
      const Value is_below = builder_.compare(Predicate::kSlt, counter, upper);
      builder_.cond_branch(is_below, enter, passing(rest, carried));
      return function_.terminator(enter);
    };
    enter_if_below(loop.operands[0], loop.operands.from(3));
    if (!ending(body, Opcode::kYield)) return;

    const Op yield = function_.terminator(body);
    builder_.move_before(yield);
    builder_.place = loop.place;
    const Value next = builder_.binary(Opcode::kAddI, function_[body].arguments[0],
                                       loop.operands[2], kNoSignedWrap);
    function_[enter_if_below(next, function_[yield].operands)].attributes = loop.attributes;
    function_.erase(yield);
  }

  void lower_while(const OpData& loop, Block rest) {
    const Block test = adopt(loop.regions[0]);
    const Block body = adopt(loop.regions[1], test);
    if (ending(body, Opcode::kBranch)) {
      function_[function_.terminator(body)].attributes = loop.attributes;
    }
    builder_.branch(test, loop.operands);
    const OpData* condition = ending(test, Opcode::kCondition);
    if (!condition) return;

    const Op old = function_.terminator(test);
    const Values passed = condition->operands.from(1);
    builder_.move_before(old);
    const Block enter = passing(body, passed);
    builder_.cond_branch(condition->operands[0], enter, passing(rest, passed));
    function_.erase(old);
  }

  void lower_switch(const OpData& op, Block rest) {
    std::vector<Block> cases;
    for (const Block region : op.regions) cases.push_back(adopt(region, rest));
    search(op, cases, 0, op.immediates.size());
  }

  /// Ends the builder's block with a search of the keys from `first` up to `last`.
  void search(const OpData& op, const std::vector<Block>& cases, size_t first, size_t last) {
    const auto test = [&](Predicate predicate, size_t key) {
      const Value constant = builder_.constant(function_.type(op.operands[0]), op.immediates[key]);
      return builder_.compare(predicate, op.operands[0], constant);
    };
    if (last - first > kMostCasesInARow) {
      const size_t middle = (first + last) / 2;
      const Block below = function_.add_block();
      const Block above = function_.add_block();
      builder_.cond_branch(test(Predicate::kSlt, middle), below, above);
      builder_.move_to_end(below);
      search(op, cases, first, middle);
      builder_.move_to_end(above);
      search(op, cases, middle, last);
      return;
    }
    for (size_t key = first; key < last; ++key) {
      const Block otherwise = function_.add_block();
      builder_.cond_branch(test(Predicate::kEq, key), cases[key], otherwise);
      builder_.move_to_end(otherwise);
    }
    builder_.branch(cases.back());
  }

  Function& function_;
  Builder builder_;
  SideTable<Block, Block> after_scope_;
};

}  // namespace

bool lower_structure(Function& function, const Preferences&) {
  return StructureLowering(function).run();
}

}  // namespace heddle::transform
