// Gives a draft's labels and jumps the shape of nested scopes, and keeps only the scopes that are
// needed.
#include "import/cxx/draft/draft.h"
#include "ir/module.h"

namespace heddle::cxx {
namespace {

using namespace ir;

/// Well inside the IR's limit, and beyond what anyone could read.
constexpr unsigned kMaxStructuredDepth = kMaxNesting / 2;

class JumpStructurer {
 public:
  explicit JumpStructurer(Function& function) : function_(function) {}

  bool run() {
    std::vector<Op> switches;
    function_.walk([&](Op op) {
      if (is(op, Opcode::kLeave)) ++jump_counts_[function_[op].successors[0]];
      if (is(op, Opcode::kSwitch)) switches.push_back(op);
    });
    for (const Op op : switches) move_cases_into(op);
    if (!enclose_jumps()) return false;
    jump_counts_.clear();
    trim(function_.entry());
    return depth(function_.entry()) <= kMaxStructuredDepth;
  }

 private:
  bool is(Op op, Opcode opcode) const { return function_[op].opcode == opcode; }
  Block region(Op op) const { return function_[op].regions[0]; }
  bool is_label(Op op) const { return is(op, Opcode::kScope) && !function_[region(op)].first; }

  /// A switch starts as a table of jumps. The code of a case that is reached in no other way takes
  /// the place of its jump.
  void move_cases_into(Op switch_op) {
    for (const Block arm : function_[switch_op].regions) {
      const Op jump = function_[arm].first;
      const Op label = function_[function_[jump].successors[0]].parent;
      if (!is_label(label) || function_[label].block != function_[switch_op].block ||
          jump_counts_[region(label)] != 1 || may_fall_out(function_[label].previous)) {
        continue;
      }
      function_.erase(jump);
      Op next = function_[label].next;
      for (; next && !is_label(next); next = function_[label].next) function_.insert(next, arm);
      if (next && may_fall_out(function_[arm].last)) {
        Builder builder(function_, next);
        builder.move_to_end(arm);
        builder.leave(next);
        ++jump_counts_[region(next)];
      }
      function_.erase(label);
    }
  }

  bool may_fall_out(Op op) const { return !op || !function_[op].is_terminator(); }

  bool enclose_jumps() {
    struct Jumps {
      Op first;
      Op last;
    };
    SideTable<Op, uint32_t> positions;
    SideTable<Block, Jumps> jumps;
    std::vector<Op> labels;
    uint32_t position = 0;
    function_.walk([&](Op op) {
      positions[op] = position++;
      if (is_label(op)) labels.push_back(op);
      if (!is(op, Opcode::kLeave)) return;
      Jumps& to_target = jumps[function_[op].successors[0]];
      if (!to_target.first) to_target.first = op;
      to_target.last = op;
    });
    for (const Op label : labels) {
      const auto [first, last] = jumps[region(label)];
      const Op block_start = function_[function_[label].block].first;
      if (!first) continue;
      if (positions[first] < positions[block_start] || positions[last] > positions[label]) {
        return false;
      }
    }
    for (const Op label : labels) enclose(label, jumps[region(label)].first);
    return true;
  }

  /// Moves into the label's scope all that lies between its first jump and itself.
  void enclose(Op label, Op first_jump) {
    Op op = first_jump ? first_jump : label;
    while (function_[op].block != function_[label].block) {
      op = function_[function_[op].block].parent;
    }
    while (op != label) {
      const Op next = function_[op].next;
      function_.insert(op, region(label));
      op = next;
    }
    end_block(region(label), Opcode::kYield, function_[label].place);
  }

  void end_block(Block block, Opcode terminator, Place place) {
    function_.insert(function_.create(terminator, place), block);
  }

  /// Erases what cannot run, and says whether control reaches the end of the block.
  bool trim(Block block) {
    for (const Op op : function_.ops(block)) {
      if (is(op, Opcode::kYield) || is(op, Opcode::kCondition)) return true;
      const Op next = function_[op].next;
      const Place place = function_[op].place;
      if (trim(op)) continue;
      const Op last = next ? function_[next].previous : function_[block].last;
      while (function_[block].last != last) function_.erase(function_[block].last);
      if (!function_[last].is_terminator()) {
        const Op parent = function_[block].parent;
        const bool yields = parent && !(is(parent, Opcode::kWhile) && region(parent) == block);
        end_block(block, yields ? Opcode::kYield : Opcode::kUnreachable, place);
      }
      return false;
    }
    return false;
  }

  /// Says whether control goes on after `op`, which may be replaced by its content.
  bool trim(Op op) {
    const OpData& data = function_[op];
    if (is(op, Opcode::kLeave)) ++jump_counts_[data.successors[0]];
    if (data.regions.empty()) return !data.is_terminator();

    bool goes_on = trim(region(op));
    if (is(op, Opcode::kScope)) {
      goes_on |= jump_counts_[region(op)] > 0;
      drop_final_jumps(region(op), region(op));
      if (jump_counts_[region(op)] == 0) replace_with_region(op);
    } else if (is(op, Opcode::kWhile) && !goes_on) {
      replace_with_region(op);
    } else {
      for (const Block other : data.regions.from(1)) goes_on |= trim(other);
    }
    return goes_on;
  }

  /// A jump to the end of `scope` from the end of `block`, where control would go anyway.
  void drop_final_jumps(Block block, Block scope) {
    const Op last = function_[block].last;
    if (is(last, Opcode::kLeave) && function_[last].successors[0] == scope) {
      end_block(block, Opcode::kYield, function_[last].place);
      function_.erase(last);
      --jump_counts_[scope];
    }
    const OpData& end = function_[function_[block].last];
    if (end.opcode != Opcode::kYield || !end.previous || is(end.previous, Opcode::kWhile)) return;
    for (const Block inner : function_[end.previous].regions) drop_final_jumps(inner, scope);
  }

  void replace_with_region(Op op) {
    for (const Op inner : function_.ops(region(op))) {
      if (!is(inner, Opcode::kYield)) function_.move_before(inner, op);
    }
    function_.erase(op);
  }

  unsigned depth(Block block) const {
    unsigned deepest = 0;
    for (const Op op : function_.ops(block)) {
      for (const Block inner : function_[op].regions) deepest = std::max(deepest, depth(inner) + 1);
    }
    return deepest;
  }

  Function& function_;
  /// By the region of the label or scope.
  SideTable<Block, uint32_t> jump_counts_;
};

}  // namespace

bool structure_jumps(Function& function) { return JumpStructurer(function).run(); }

}  // namespace heddle::cxx
