#include "codegen/schedule_checker.h"

#include <algorithm>
#include <climits>
#include <tuple>

namespace heddle::codegen {
namespace {

/// Null if all is well.
using Fault = const char*;

struct Event {
  const Instruction* instruction;
  /// For the registers that the instruction has now.
  const Variant* variant;
  int cycle;
  /// Which pass through a block it belongs to. All iterations of a hardware loop are one.
  int visit;
  /// -1 outside hardware loops.
  int iteration;
};

using Trace = std::vector<Event>;

bool matters(const Instruction& instruction, size_t operand) {
  return operand >= kMaxOperands || (instruction.undefined_operands >> operand & 1) == 0;
}

Fault check_resources(const Trace& trace, int first, int last) {
  std::vector<ResourceSet> held(last - first + kReservationCycles + 1);
  for (const Event& event : trace) {
    for (int offset = 0; offset < kReservationCycles; ++offset) {
      ResourceSet& row = held[event.cycle - first + offset];
      if ((row & event.variant->held[offset]) != 0) return "two instructions need one resource";
      row |= event.variant->held[offset];
    }
  }
  for (const Event& event : trace) {
    if ((held[event.cycle - first] & ~event.variant->held[0] & event.variant->avoided) != 0) {
      return "an instruction issues while a resource that it avoids is held";
    }
  }
  return nullptr;
}

/// Follows the reads and writes of each unit.
class RegisterCheck {
 public:
  /// A loop's values may pass through a register in any order, so there a read need only see the
  /// right write. That can be told only from a trace that `is_complete`.
  RegisterCheck(const RegisterFile& file, bool is_complete)
      : file_(file), is_complete_(is_complete) {}

  /// After `run`: whether `unit` ends up with another value than that of its last write.
  bool ends_stale(Unit unit) const {
    int last = kNone;
    for (int index = counts_[unit] - 1; index != kNone; index = uses_[index].previous) {
      if (!uses_[index].is_write) continue;
      if (last == kNone) last = index;
      if (uses_[index].cycle > uses_[last].cycle) return true;
    }
    return false;
  }

  Fault run(const Trace& trace) {
    for (const Event& event : trace) {
      const Instruction& instruction = *event.instruction;
      for (size_t i = 0; i < instruction.operands.size(); ++i) {
        if (matters(instruction, i))
          add(event, instruction.operands[i], event.variant->read(i), false);
      }
      for (size_t i = 0; i < instruction.results.size(); ++i) {
        add(event, instruction.results[i], event.variant->write(i), true);
      }
    }
    for (size_t index = 0; index < uses_.size(); ++index) {
      if (const Fault fault = uses_[index].is_write ? check_write(index) : check_read(index)) {
        return fault;
      }
    }
    return nullptr;
  }

 private:
  static constexpr int kNone = -1;

  struct Use {
    int cycle;
    Bypass bypass;
    bool is_write;
    bool may_move;
    /// The use of the same unit before it, and the last write among those.
    int previous;
    int writer;
    Unit unit;
  };

  void add(const Event& event, Register reg, Moment moment, bool is_write) {
    if (moment.cycle == 0) return;
    for (const Unit unit : file_.units(reg)) {
      const int previous = std::exchange(counts_[unit], uses_.size() + 1) - 1;
      const int writer =
          previous == kNone || uses_[previous].is_write ? previous : uses_[previous].writer;
      uses_.push_back({event.cycle + moment.cycle, moment.bypass, is_write, event.iteration >= 0,
                       previous, writer, unit});
    }
  }

  /// A write lands at the end of its cycle, and a read happens at the start of its own.
  static bool sees(const Use& read, const Use& write) {
    return read.cycle > write.cycle ||
           (read.cycle == write.cycle && read.bypass != 0 && read.bypass == write.bypass);
  }

  Fault check_read(size_t index) const {
    const Use& read = uses_[index];
    if (read.writer == kNone || (read.may_move && !is_complete_)) return nullptr;
    const Use& write = uses_[read.writer];
    if (!sees(read, write)) return "a register is read before its value lands";
    if (!is_complete_ || (!read.may_move && !write.may_move)) return nullptr;
    for (int other = counts_[read.unit] - 1; other != kNone; other = uses_[other].previous) {
      const Use& rival = uses_[other];
      if (rival.is_write && other != read.writer && rival.cycle >= write.cycle &&
          sees(read, rival)) {
        return "a register is overwritten before it is read";
      }
    }
    return nullptr;
  }

  Fault check_write(size_t index) const {
    const Use& write = uses_[index];
    for (int other = write.previous; other != kNone; other = uses_[other].previous) {
      const Use& earlier = uses_[other];
      if (write.may_move && earlier.may_move) {
        if (earlier.is_write && earlier.cycle == write.cycle)
          return "two writes of a register meet";
        continue;
      }
      if (earlier.is_write) {
        return earlier.cycle < write.cycle ? nullptr : "two writes of a register land out of order";
      }
      if (sees(earlier, write)) return "a register is overwritten before it is read";
    }
    return nullptr;
  }

  const RegisterFile& file_;
  const bool is_complete_;
  std::vector<Use> uses_;
  /// One more than the index of each unit's last use.
  std::array<int, kMaxUnits> counts_{};
};

/// By the promises of access_notes.h.
bool must_keep_order(const Function& function, const Event& earlier, const Event& later) {
  const Access& left = function.accesses[earlier.instruction->access];
  const Access& right = function.accesses[later.instruction->access];
  const Operation& first = function.operation(*earlier.instruction);
  const Operation& second = function.operation(*later.instruction);
  const bool one_writes = first.is(kStores) || second.is(kStores);
  const bool are_near = earlier.visit == later.visit;
  if (left.scope == Access::kAnywhere || right.scope == Access::kAnywhere) {
    return one_writes || are_near;
  }
  const bool is_stack = left.scope == Access::kStack;
  if (!one_writes || is_stack != (right.scope == Access::kStack)) return false;
  if (!is_stack && (!are_near || left.scope != right.scope)) return true;
  if ((left.overlaps >> right.object & right.overlaps >> left.object & 1) == 0) return false;
  const int trips = is_stack ? 0 : later.iteration - earlier.iteration;
  if (left.base == 0 || left.base != right.base || (trips != 0 && !right.step)) return true;
  const int64_t ahead = right.offset + trips * right.step.value_or(0) - left.offset;
  return ahead < (is_stack ? earlier.instruction->immediates[1] : first.bytes) &&
         -ahead < (is_stack ? later.instruction->immediates[1] : second.bytes);
}

Fault check_memory(const Function& function, const Trace& trace) {
  // Each access so far, with the last cycle in which it or any before it touches memory.
  std::vector<std::pair<const Event*, int>> accesses;
  for (const Event& event : trace) {
    const Operation& operation = function.operation(*event.instruction);
    if (!operation.is(kLoads | kStores)) continue;
    const int begin = event.cycle + event.variant->first_memory_cycle;
    for (size_t i = accesses.size(); i-- > 0 && accesses[i].second >= begin;) {
      const Event& earlier = *accesses[i].first;
      const bool are_locks =
          operation.is(kHasEffect) && function.operation(*earlier.instruction).is(kHasEffect);
      const bool is_in_order = are_locks
                                   ? earlier.cycle < event.cycle
                                   : earlier.cycle + earlier.variant->last_memory_cycle < begin;
      if (!is_in_order && must_keep_order(function, earlier, event)) {
        return "two accesses that may overlap are out of order";
      }
    }
    const int end = event.cycle + event.variant->last_memory_cycle;
    accesses.emplace_back(&event, accesses.empty() ? end : std::max(end, accesses.back().second));
  }
  return nullptr;
}

class ScheduleChecker {
 public:
  explicit ScheduleChecker(const Function& function)
      : function_(function), machine_(function.machine), events_(function.blocks.size()) {}

  Status run() {
    using Step = Fault (ScheduleChecker::*)(BlockIndex);
    for (const Step step : {&ScheduleChecker::read_block, &ScheduleChecker::check_hoisting,
                            &ScheduleChecker::check_loop_edges, &ScheduleChecker::check_paths}) {
      for (BlockIndex block = 0; block < function_.blocks.size(); ++block) {
        if (const Fault fault = (this->*step)(block)) return Error("in block {}, {}", block, fault);
      }
    }
    return {};
  }

 private:
  bool is_loop(BlockIndex block) const {
    return block < function_.blocks.size() && function_.blocks[block].is_hardware_loop();
  }

  bool is_branch(const Instruction& instruction) const {
    const OperationIndex index = instruction.operation;
    return index == kCall || index == kJump || index == kBranch || index == kBranchIfZero ||
           index == kReturn || function_.operation(instruction).is(kBranches | kDispatches);
  }

  /// Finds the events of a block's own instructions, or of one iteration.
  Fault read_block(BlockIndex index) {
    const Block& block = function_.blocks[index];
    for (const Instruction& instruction : block.instructions) {
      if (instruction.operation == kLoop) continue;
      const Variant* variant = nullptr;
      for (const Variant* each : machine_.variants(function_, instruction)) {
        if (instruction.variant && each->encoding == instruction.variant->encoding) variant = each;
      }
      if (!variant) return "an instruction has no encoding";
      if (instruction.cycle < 0 || instruction.cycle >= block.length) {
        return "an instruction lies outside the block";
      }
      if (is_branch(instruction) &&
          (&instruction != &block.instructions.back() ||
           instruction.cycle + 1 + machine_.delay_slots != block.length)) {
        return "the block does not end with the last delay slot of its branch";
      }
      if (instruction.is_of_loop) continue;
      horizon_ =
          std::max<int>(horizon_, std::max(variant->settling, variant->last_memory_cycle) + 1);
      const int stage = is_loop(index) ? instruction.stage : 0;
      events_[index].push_back({&instruction, variant, stage * block.length + instruction.cycle});
      if (is_loop(index) && !variant->may_end_loop && instruction.cycle + 1 == block.length) {
        return "a hardware loop ends with an instruction that must not";
      }
    }
    std::stable_partition(events_[index].begin(), events_[index].end(),
                          [](const Event& event) { return event.instruction->hoisted_from < 0; });
    return nullptr;
  }

  /// What was taken from one successor also runs on the way to the other.
  Fault check_hoisting(BlockIndex index) {
    for (const Event& event : events_[index]) {
      const Instruction& instruction = *event.instruction;
      if (instruction.hoisted_from < 0) continue;
      if (function_.operation(instruction).is(kStores | kHasEffect)) return "an effect was hoisted";
      const BlockIndex other = function_.blocks[index].successors[1 - instruction.hoisted_from];
      for (const Register reg : instruction.results) {
        for (const Unit unit : machine_.registers.units(reg)) {
          if (is_read_from({&other, 1}, unit)) return "a hoisted write spoils the other path";
        }
      }
    }
    return nullptr;
  }

  /// A block must hold the epilogue of the loop before it, and the prologue and the set-up of the
  /// loop after it.
  Fault check_loop_edges(BlockIndex index) {
    const Block& block = function_.blocks[index];
    std::vector<std::pair<int, const Instruction*>> wanted;
    const auto want = [&](BlockIndex loop, bool is_prologue) {
      const int interval = function_.blocks[loop].length;
      const int stages = function_.blocks[loop].loop.stages;
      for (const Event& event : events_[loop]) {
        const int stage = event.cycle / interval;
        for (int pass = 0; pass < (is_prologue ? stages - 1 - stage : stage); ++pass) {
          wanted.emplace_back(
              event.cycle % interval +
                  (is_prologue ? block.length - (pass + 1) * interval : pass * interval),
              event.instruction);
        }
      }
    };
    if (index > 0 && is_loop(index - 1)) want(index - 1, false);
    if (is_loop(index + 1)) want(index + 1, true);
    for (const Instruction& found : block.instructions) {
      if (!found.is_of_loop) continue;
      const auto match = std::find_if(wanted.begin(), wanted.end(), [&](const auto& entry) {
        const Instruction& model = *entry.second;
        return entry.first == found.cycle && model.operation == found.operation &&
               model.variant == found.variant && model.results == found.results &&
               model.operands == found.operands && model.immediates == found.immediates;
      });
      if (match == wanted.end()) return "a prologue or an epilogue has a stray instruction";
      wanted.erase(match);
    }
    if (!wanted.empty()) return "a prologue or an epilogue lacks an instruction";
    if (!is_loop(index + 1)) return nullptr;

    const Block& loop = function_.blocks[index + 1];
    for (const OperationIndex part : {kSetLoopCount, kSetLoopStart, kSetLoopEnd}) {
      const auto setup =
          std::find_if(block.instructions.begin(), block.instructions.end(),
                       [&](const Instruction& each) { return each.operation == part; });
      if (setup == block.instructions.end() ||
          block.length + loop.length - 1 - setup->cycle < machine_.loop_setup_cycles) {
        return "a hardware loop is not set up in time";
      }
      if (part == kSetLoopCount && setup->immediates[0] != 1 - loop.loop.stages) {
        return "a hardware loop's count does not allow for its prologue";
      }
    }
    return nullptr;
  }

  /// Adds what issues before `limit` of a block that starts in `start`, and returns its end. A
  /// hardware loop makes `passes`.
  int append(Trace& trace, BlockIndex index, int start, int limit, int passes = 1) {
    const Block& block = function_.blocks[index];
    const int early = is_loop(index) ? block.loop.stages - 1 : 0;
    ++visits_;
    for (int iteration = 0; iteration < early + passes; ++iteration) {
      for (Event event : events_[index]) {
        event.cycle += start + (iteration - early) * block.length;
        event.visit = visits_;
        event.iteration = is_loop(index) ? iteration : -1;
        if (event.cycle < limit) trace.push_back(event);
      }
    }
    return start + passes * block.length;
  }

  /// Whether some path from the start of one of `blocks` reads `unit` before it writes it.
  bool is_read_from(std::span<const BlockIndex> blocks, Unit unit) const {
    UnitSet wanted;
    wanted[unit] = true;
    const auto has_unit = [&](const Registers& list) {
      return std::any_of(list.begin(), list.end(),
                         [&](Register reg) { return machine_.registers.intersects(wanted, reg); });
    };
    std::vector<bool> is_seen(events_.size());
    std::vector<BlockIndex> pending(blocks.begin(), blocks.end());
    while (!pending.empty()) {
      const BlockIndex block = pending.back();
      pending.pop_back();
      if (is_seen[block]) continue;
      is_seen[block] = true;
      const auto first =
          std::find_if(events_[block].begin(), events_[block].end(), [&](const Event& event) {
            return has_unit(event.instruction->operands) || has_unit(event.instruction->results);
          });
      if (first != events_[block].end()) {
        const Instruction& user = *first->instruction;
        for (size_t i = 0; i < user.operands.size(); ++i) {
          if (matters(user, i) && has_unit({user.operands[i]})) return true;
        }
        continue;
      }
      const auto& successors = function_.blocks[block].successors;
      pending.insert(pending.end(), successors.begin(), successors.end());
    }
    return false;
  }

  /// Nothing is left out of a trace that is `complete_to` the end of a block.
  Fault check_trace(const Trace& trace, std::optional<BlockIndex> complete_to = {}) const {
    if (trace.empty()) return nullptr;
    const auto [first, last] = std::minmax_element(
        trace.begin(), trace.end(),
        [](const Event& left, const Event& right) { return left.cycle < right.cycle; });
    if (const Fault fault = check_resources(trace, first->cycle, last->cycle)) return fault;
    if (const Fault fault = check_memory(function_, trace)) return fault;
    RegisterCheck registers(machine_.registers, complete_to.has_value());
    if (const Fault fault = registers.run(trace)) return fault;
    if (!complete_to || *complete_to == 0 || !is_loop(*complete_to - 1)) return nullptr;
    for (Unit unit = 0; unit < machine_.registers.unit_count(); ++unit) {
      if (registers.ends_stale(unit) &&
          is_read_from(function_.blocks[*complete_to].successors, unit)) {
        return "a hardware loop leaves the wrong value in a register";
      }
    }
    return nullptr;
  }

  Fault check_paths(BlockIndex index) {
    if (is_loop(index)) return nullptr;
    if (!is_loop(index + 1)) {
      Trace trace;
      const int end = append(trace, index, 0, INT_MAX);
      return check_and_follow(trace, index, end);
    }
    // The fewest passes, and enough that the two ends of the loop do not meet.
    for (const int passes : {1, horizon_ / function_.blocks[index + 1].length + 2}) {
      Trace trace;
      int end = append(trace, index, 0, INT_MAX);
      end = append(trace, index + 1, end, INT_MAX, passes);
      end = append(trace, index + 2, end, INT_MAX);
      if (const Fault fault = check_and_follow(trace, index + 2, end)) return fault;
    }
    return nullptr;
  }

  Fault check_and_follow(Trace& trace, BlockIndex last, int end) {
    if (const Fault fault = check_trace(trace, last)) return fault;
    // A prologue starts within the block, so then all of the block matters.
    if (!is_loop(last + 1)) {
      std::erase_if(trace, [&](const Event& event) { return event.cycle + horizon_ < end; });
    }
    return follow(trace, last, end, end + horizon_);
  }

  /// `trace` has come to the `end` of the block `last`.
  Fault follow(Trace& trace, BlockIndex last, int end, int limit) {
    const Block& block = function_.blocks[last];
    if (block.successors.empty() || (!block.instructions.empty() && block.ending() == kCall)) {
      for (const Event& event : trace) {
        const auto& writes = event.variant->write_cycles;
        const int busy =
            std::max(event.variant->settling, *std::max_element(writes.begin(), writes.end()));
        if (event.cycle + busy > end) return "an instruction is in flight as the function is left";
      }
      return check_trace(trace);
    }
    if (end >= limit && !is_loop(last + 1)) return check_trace(trace);
    const size_t size = trace.size();
    for (const BlockIndex next : block.successors.from(is_loop(last) ? 1 : 0)) {
      if (const Fault fault = follow(trace, next, append(trace, next, end, limit), limit)) {
        return fault;
      }
      trace.resize(size);
    }
    return nullptr;
  }

  const Function& function_;
  const Machine& machine_;
  /// By block, with cycles from its start or from the start of an iteration.
  std::vector<Trace> events_;
  /// No instruction does anything this many cycles after it issues.
  int horizon_ = kReservationCycles;
  int visits_ = 0;
};

}  // namespace

Status check_schedule(const Function& function) { return ScheduleChecker(function).run(); }

}  // namespace heddle::codegen
