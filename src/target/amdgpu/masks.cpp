#include "target/amdgpu/masks.h"

#include <algorithm>

#include "analysis/divergence.h"
#include "codegen/liveness.h"
#include "target/amdgpu/machine.h"

namespace heddle::amdgpu {
namespace {

using analysis::Frontier;
using codegen::BlockIndex;
using codegen::Register;
using enum Opcode;

constexpr BlockIndex kNoBlock = ~BlockIndex{0};

bool contains(const Frontier& frontier, BlockIndex block) {
  return std::ranges::binary_search(frontier, block);
}

class Masking {
 public:
  explicit Masking(codegen::Function& function)
      : function_(function),
        count_(function.blocks.size()),
        waiting_(count_, codegen::kNoRegister),
        guards_(count_, kNoBlock),
        edges_(count_) {}

  Result<std::vector<BlockIndex>> run() {
    const std::vector<bool> is_reached = skip_empty_blocks();
    std::vector<analysis::Branching> branchings(count_);
    for (BlockIndex block = 0; block < count_; ++block) {
      const codegen::Block& body = function_.blocks[block];
      branchings[block] = {body.successors, body.ending() == codegen::kBranch};
    }
    frontiers_ = analysis::find_frontiers(branchings);
    constexpr size_t kMostMasks = size_t{kSpillVectorRegisters} * kWaveLanes;
    if (const size_t masks = std::ranges::max_element(
                                 frontiers_, {}, [](const Frontier& each) { return each.size(); })
                                 ->size();
        masks > kMostMasks) {
      return Error("lanes may wait in {} places at once, but a wave can keep track of {}", masks,
                   kMostMasks)
          .hint("give its loops fewer ways out");
    }
    for (BlockIndex block = 0; block < count_; ++block) {
      if (is_reached[block]) rewrite_ending(block);
    }

    // A guard leads only to later ones.
    std::vector<BlockIndex> order;
    for (BlockIndex block = 0; block < count_; ++block) {
      if (guards_[block] != kNoBlock) {
        fill_guard(block);
        order.push_back(guards_[block]);
      }
      if (is_reached[block]) order.push_back(block);
      order.insert(order.end(), edges_[block].begin(), edges_[block].end());
    }
    if (end_ != kNoBlock) order.push_back(end_);
    if (function_.blocks.size() > count_) mark_bypassed_values();
    return order;
  }

 private:
  /// Most blocks that only passed arguments are empty by now, and no lane need wait at those. One
  /// that jumps back stays: it is where the lanes of a loop wait for each other.
  std::vector<bool> skip_empty_blocks() {
    std::vector<BlockIndex> targets(count_);
    for (BlockIndex block = count_; block-- > 0;) {
      const codegen::Block& body = function_.blocks[block];
      const bool is_skipped = body.ending() == codegen::kJump && body.successors[0] > block &&
                              std::none_of(body.instructions.begin(), body.instructions.end() - 1,
                                           [&](const codegen::Instruction& each) {
                                             return function_.makes_code(each);
                                           });
      targets[block] = is_skipped ? targets[body.successors[0]] : block;
    }
    for (codegen::Block& body : function_.blocks) {
      for (BlockIndex& successor : body.successors) successor = targets[successor];
      if (body.successors.size() == 2 && body.successors[0] == body.successors[1]) {
        body.successors.pop_back();
        body.instructions.back() = {.operation = codegen::kJump};
      }
    }
    std::vector<bool> is_reached(count_);
    for (const BlockIndex block : reverse_postorder(function_)) is_reached[block] = true;
    for (BlockIndex block = 0; block < count_; ++block) {
      if (is_reached[block]) continue;
      function_.blocks[block].instructions = {{.operation = codegen::kHalt}};
      function_.blocks[block].successors.clear();
    }
    return is_reached;
  }

  /// The wave's graph has paths that it never takes: past a block for lack of lanes, and then into
  /// one that only those lanes could reach. A value that they bypass is undefined on them.
  void mark_bypassed_values() {
    const codegen::Liveness liveness(function_, kScalarClasses);
    std::vector<codegen::Instruction>& entry = function_.blocks[0].instructions;
    for (size_t index = 0; index < function_.virtuals.size(); ++index) {
      const Register reg = codegen::kPhysicalRegisters + index;
      if (function_.whole(reg) != reg || !liveness.is_live_in(0, function_.units(reg))) continue;
      codegen::Instruction mark{.operation = undefined_operation(), .results = {reg}};
      mark.names = function_.names.size();
      function_.names.push_back(reg);
      entry.insert(entry.begin(), std::move(mark));
    }
  }

  void rewrite_ending(BlockIndex block) {
    const Frontier& frontier = frontiers_[block];
    const auto successors = function_.blocks[block].successors;
    const codegen::Instruction ending = function_.blocks[block].instructions.back();
    if (function_.operation(ending).is(codegen::kBranches)) {
      for (size_t side = 0; side < successors.size(); ++side) {
        const BlockIndex target = successors[side];
        const bool is_first = frontier.empty() || target < frontier[0];
        if (is_first && frontiers_[target].size() == frontier.size()) continue;
        current_ = add_block(block);
        function_.blocks[block].successors[side] = current_;
        edges_[block].push_back(current_);
        send_all(frontier, target);
      }
      return;
    }
    current_ = block;
    function_.blocks[block].instructions.pop_back();
    if (ending.operation == codegen::kBranch) return part(frontier, ending.operands[0], successors);
    if (ending.operation == codegen::kJump) return send_all(frontier, successors[0]);
    frontier.empty() ? end_with(codegen::kHalt, {}) : resume(frontier);
  }

  /// All the running lanes go to `target`.
  void send_all(const Frontier& frontier, BlockIndex target) {
    const Frontier all = analysis::joined(frontier, {&target, 1});
    if (all[0] != target) {
      leave_waiting(frontier, target, kExec);
      return resume(all);
    }
    if (contains(frontier, target)) emit(kSOrB32, kExec, {kExec, waiting(target)});
    clear_new(all, target);
    end_with(codegen::kJump, {target});
  }

  /// The lanes of `mask` go to the first of `targets`, and the others to the second.
  void part(const Frontier& frontier, Register mask, std::span<const BlockIndex> targets) {
    constexpr Opcode kFilters[] = {kSAndB32, kSAndNot1B32};
    const Frontier all = analysis::joined(frontier, targets);
    const BlockIndex next = all[0];
    for (const size_t side : {0, 1}) {
      if (targets[side] == next) continue;
      const bool has_company = contains(frontier, targets[side]);
      emit(kFilters[side], has_company ? kVcc : waiting(targets[side]), {kExec, mask});
      if (has_company) leave_waiting(frontier, targets[side], kVcc);
    }
    if (next != targets[0] && next != targets[1]) return resume(all);
    emit(kFilters[next == targets[0] ? 0 : 1], kExec, {kExec, mask});
    if (contains(frontier, next)) emit(kSOrB32, kExec, {kExec, waiting(next)});
    clear_new(all, next);
    enter_or_pass(next);
  }

  void leave_waiting(const Frontier& frontier, BlockIndex target, Register lanes) {
    if (!contains(frontier, target)) return emit(kSMovB32, waiting(target), {lanes});
    emit(kSOrB32, waiting(target), {waiting(target), lanes});
  }

  /// Goes to the first of the blocks at which lanes may wait.
  void resume(const Frontier& all) {
    clear_new(all, all[0]);
    end_with(codegen::kJump, {guard(all[0])});
  }

  /// At `block`, the register of each block in its frontier must be right. Only those of `known`
  /// are, so no lane waits at the others.
  void clear_new(const Frontier& known, BlockIndex block) {
    for (const BlockIndex other : frontiers_[block]) {
      if (contains(known, other)) continue;
      append({.operation = codegen::kConstant, .results = {waiting(other)}});
    }
  }

  void enter_or_pass(BlockIndex block) {
    const Frontier& frontier = frontiers_[block];
    if (!frontier.empty()) clear_new(frontier, frontier[0]);
    const BlockIndex next = frontier.empty() ? end() : guard(frontier[0]);
    end_with(codegen::kBranch, {block, next});
    function_.blocks[current_].instructions.back().operands = {kExec};
  }

  void fill_guard(BlockIndex block) {
    current_ = guards_[block];
    emit(kSMovB32, kExec, {waiting(block)});
    enter_or_pass(block);
  }

  Register waiting(BlockIndex block) {
    if (waiting_[block] == codegen::kNoRegister) waiting_[block] = function_.add_register(kScalar);
    return waiting_[block];
  }

  BlockIndex guard(BlockIndex block) {
    if (guards_[block] == kNoBlock) guards_[block] = add_block(block);
    return guards_[block];
  }

  BlockIndex end() {
    if (end_ == kNoBlock) {
      end_ = add_block(0);
      function_.blocks[end_].instructions = {{.operation = codegen::kHalt}};
    }
    return end_;
  }

  BlockIndex add_block(BlockIndex beside) {
    return function_.add_block(function_.blocks[beside].depth);
  }

  void append(codegen::Instruction instruction) {
    function_.blocks[current_].instructions.push_back(std::move(instruction));
  }

  void emit(Opcode opcode, Register result, const codegen::Registers& operands) {
    append({.operation = operation_for(opcode), .results = {result}, .operands = operands});
  }

  void end_with(codegen::OperationIndex ending, const SmallVector<BlockIndex, 2>& successors) {
    append({.operation = ending});
    function_.blocks[current_].successors = successors;
  }

  codegen::Function& function_;
  /// Of the lane's blocks. The vectors below have an entry for each.
  const BlockIndex count_;
  std::vector<Frontier> frontiers_;
  std::vector<Register> waiting_;
  std::vector<BlockIndex> guards_;
  /// The blocks that were put on the edges out of it.
  std::vector<SmallVector<BlockIndex, 2>> edges_;
  BlockIndex end_ = kNoBlock;
  BlockIndex current_ = 0;
};

}  // namespace

Result<std::vector<BlockIndex>> insert_masks(codegen::Function& function) {
  return Masking(function).run();
}

}  // namespace heddle::amdgpu
