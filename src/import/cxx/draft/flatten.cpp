// The way out for control flow that regions cannot hold: plain blocks and branches. Variables stay
// in memory, so no block needs an argument.
#include "import/cxx/draft/draft.h"
#include "ir/dominance.h"
#include "ir/module.h"

namespace heddle::cxx {
namespace {

using namespace ir;

class Flattener {
 public:
  explicit Flattener(Function& function) : function_(function), builder_(function) {}

  void run() {
    // The old operations wait in a region of their own while the body is rebuilt.
    const Op holder = function_.create(Opcode::kScope, function_.place);
    const Block old_body = function_.add_region(holder);
    function_.move_tail(function_[function_.entry()].first, old_body);
    flatten(old_body, function_.entry(), {});
    function_.insert(holder, function_.entry());
    function_.erase(holder);

    const Dominance dominance(function_);
    for (const Block block : function_.blocks) {
      if (!dominance.is_reachable(block)) function_.clear_block(block);
    }
    function_.blocks = dominance.order();
  }

 private:
  Block add_block(std::string_view name) {
    return function_.add_block(function_.module().intern(name));
  }

  /// Where control goes on after a scope or a label.
  Block end_of(Block scope) {
    if (!ends_[scope]) ends_[scope] = function_.add_block(function_[scope].name);
    return ends_[scope];
  }

  /// Moves a region's operations to `start`. It yields to `next`; a loop's failed condition goes to
  /// `exit`.
  void flatten(Block region, Block start, Block next, Block exit = {}) {
    builder_.move_to_end(start);
    for (const Op op : function_.ops(region)) {
      const OpData& data = function_[op];
      builder_.place = data.place;
      if (!data.regions.empty()) {
        builder_.move_to_end(flatten_structured(op));
        continue;
      }
      switch (data.opcode) {
        case Opcode::kYield: builder_.branch(next); break;
        case Opcode::kCondition: builder_.cond_branch(data.operands[0], next, exit); break;
        case Opcode::kLeave: builder_.branch(end_of(data.successors[0])); break;
        default: function_.insert(op, builder_.block());
      }
      if (data.is_terminator()) builder_.move_to_end(add_block("unreachable"));
    }
    builder_.create(Opcode::kUnreachable);
  }

  /// Returns the block that follows.
  Block flatten_structured(Op op) {
    const OpData& data = function_[op];
    if (data.opcode == Opcode::kScope) {
      const Block end = end_of(data.regions[0]);
      if (function_[data.regions[0]].first) {
        flatten(data.regions[0], builder_.block(), end);
      } else {
        builder_.branch(end);
      }
      return end;
    }
    const Block end = add_block("end");
    if (data.opcode == Opcode::kWhile) {
      const Block head = add_block("loop");
      const Block body = add_block("body");
      builder_.branch(head);
      flatten(data.regions[0], head, body, end);
      flatten(data.regions[1], body, head);
      return end;
    }
    std::vector<Block> arms;
    if (data.opcode == Opcode::kIf) {
      arms = {add_block("then"), add_block("else")};
      builder_.cond_branch(data.operands[0], arms[0], arms[1]);
    } else {
      while (arms.size() < data.regions.size()) arms.push_back(add_block("case"));
      search(data, arms, 0, data.immediates.size());
    }
    for (size_t i = 0; i < arms.size(); ++i) flatten(data.regions[i], arms[i], end);
    return end;
  }

  /// A binary search among a switch's keys from `first` to before `last`.
  void search(const OpData& switch_op, const std::vector<Block>& arms, size_t first, size_t last) {
    if (first == last) {
      builder_.branch(arms.back());
      return;
    }
    const size_t middle = (first + last) / 2;
    const Value selector = switch_op.operands[0];
    const Value key = builder_.constant(function_.type(selector), switch_op.immediates[middle]);
    if (middle == first) {
      builder_.cond_branch(builder_.compare(Predicate::kEq, selector, key), arms[first],
                           arms.back());
      return;
    }
    const Block below = add_block("below");
    const Block above = add_block("above");
    builder_.cond_branch(builder_.compare(Predicate::kSlt, selector, key), below, above);
    builder_.move_to_end(below);
    search(switch_op, arms, first, middle);
    builder_.move_to_end(above);
    search(switch_op, arms, middle, last);
  }

  Function& function_;
  Builder builder_;
  SideTable<Block, Block> ends_;
};

}  // namespace

void flatten_regions(Function& function) { Flattener(function).run(); }

}  // namespace heddle::cxx
