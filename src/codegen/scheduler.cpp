#include "codegen/scheduler.h"

#include "codegen/interval_bound.h"
#include "codegen/list_scheduler.h"
#include "codegen/liveness.h"

namespace heddle::codegen {
namespace {

/// How far into a successor to look for instructions that can run before the branch.
constexpr size_t kHoistWindow = 32;
/// No instruction constrains another that issues this many cycles later.
constexpr int kHorizon = 2 * kReservationCycles;

/// The instructions of iterations `first` up to `last` that issue in cycles `begin` up to `end`,
/// where iteration 0 starts in cycle 0. Their cycles count from `begin`.
std::vector<Instruction> unroll(const Block& loop, int first, int last, int begin, int end) {
  std::vector<Instruction> instances;
  for (int iteration = first; iteration < last; ++iteration) {
    for (const Instruction& instruction : loop.instructions) {
      const int cycle = iteration * loop.loop.interval + instruction.cycle;
      if (instruction.operation == kLoop || cycle < begin || cycle >= end) continue;
      instances.push_back(instruction);
      instances.back().cycle = cycle - begin;
      instances.back().is_of_loop = true;
    }
  }
  return instances;
}

class Scheduler {
 public:
  Scheduler(Function& function, bool is_serial)
      : function_(function),
        machine_(function.machine),
        is_serial_(is_serial),
        liveness_(function),
        predecessors_(find_predecessors(function)),
        entries_(function.blocks.size()) {}

  void run() {
    for (Block& block : function_.blocks) {
      if (block.is_hardware_loop() && !block.is_pipelined()) schedule_without_overlap(block);
    }
    for (BlockIndex index = 0; index < function_.blocks.size(); ++index) {
      if (!function_.blocks[index].is_hardware_loop()) schedule_block(index);
    }
    for (Block& block : function_.blocks) {
      if (!block.is_hardware_loop()) continue;
      block.length = block.loop.interval;
      for (Instruction& instruction : block.instructions) {
        instruction.stage = instruction.cycle / block.length;
        instruction.cycle %= block.length;
      }
    }
  }

 private:
  void schedule_without_overlap(Block& loop) const {
    const IntervalBound bound = find_interval_bound(function_, loop);
    Scoreboard state(machine_);
    const auto body = std::span(loop.instructions).first(loop.instructions.size() - 1);
    const int length =
        schedule_list(function_, body, {.must_settle = true, .is_serial = is_serial_}, state);
    loop.loop.interval = std::max(length, 1);
    loop.loop.lower_bound = bound.cycles;
    if (loop.loop.interval == bound.cycles) loop.loop.limit = bound.cause;
    if (loop.loop.limit.empty()) loop.loop.limit = "the latency of one iteration";
  }

  void schedule_block(BlockIndex index) {
    Block& block = function_.blocks[index];
    Scoreboard state = entries_[index] ? std::move(*entries_[index]) : Scoreboard(machine_);
    entries_[index].reset();
    ListRequest request{.is_serial = is_serial_};
    std::vector<Instruction> epilogue;
    if (index > 0 && function_.blocks[index - 1].is_hardware_loop()) {
      const Block& loop = function_.blocks[index - 1];
      epilogue = leave_loop(loop, state);
      for (const Instruction& each : epilogue) {
        request.least_length = std::max(request.least_length, each.cycle + 1);
      }
    }

    const Instruction end = block.instructions.back();
    const bool falls_through = end.operation == kJump && block.successors[0] == index + 1;
    request.ends_in_branch = !falls_through && end.operation != kHalt;
    request.must_settle =
        end.operation == kCall || block.successors.empty() ||
        *std::min_element(block.successors.begin(), block.successors.end()) <= index;
    if (!request.ends_in_branch) block.instructions.pop_back();
    block.length = schedule_list(function_, block.instructions, request, state);

    if (end.operation == kHalt) {
      halt(block, end, state);
    } else if (falls_through && function_.blocks[index + 1].is_hardware_loop()) {
      enter_loop(block, function_.blocks[index + 1], state);
    } else if (end.operation != kCall) {
      if (!is_serial_ && block.successors.size() == 2 && !machine_.keeps_block_order) {
        for (const int side : {1, 0}) hoist(index, side, request.must_settle, state);
      }
      for (const BlockIndex successor : block.successors) {
        if (successor <= index) continue;
        if (!entries_[successor]) entries_[successor] = std::make_unique<Scoreboard>(machine_);
        entries_[successor]->merge(state, block.length);
      }
    }
    block.instructions.insert(block.instructions.begin(), epilogue.begin(), epilogue.end());
  }

  void halt(Block& block, Instruction end, const Scoreboard& state) const {
    end.variant = machine_.variants(function_, end)[0];
    end.cycle = std::max(block.length, state.earliest(end, *end.variant));
    block.length = end.cycle + end.variant->settling;
    block.instructions.push_back(end);
  }

  /// Returns the epilogue. It and the steady state before it go on the scoreboard.
  static std::vector<Instruction> leave_loop(const Block& loop, Scoreboard& state) {
    // The last iteration starts one interval before the loop ends.
    const int interval = loop.loop.interval;
    const int first = -loop.loop.stages - kHorizon / interval - 1;
    for (const Instruction& instance : unroll(loop, first, 0, -kHorizon, 0)) {
      state.add(instance, instance.cycle - kHorizon);
    }
    std::vector<Instruction> epilogue = unroll(loop, first, 0, 0, loop.loop.stages * interval);
    for (const Instruction& instance : epilogue) state.add(instance, instance.cycle);
    return epilogue;
  }

  /// Starts the loop's first iteration in the earliest cycle of its preheader that allows it.
  void enter_loop(Block& block, const Block& loop, const Scoreboard& state) const {
    const int interval = loop.loop.interval;
    const int prologue_cycles = (loop.loop.stages - 1) * interval;
    const int seen_cycles = prologue_cycles + kHorizon;
    const std::vector<Instruction> instances =
        unroll(loop, 0, seen_cycles / interval + 1, 0, seen_cycles);

    // The exit block knows only of the loop, so all else must settle by the end of one pass.
    int start =
        std::max({0, block.length - prologue_cycles, state.settled() - prologue_cycles - interval});
    for (const Instruction& instance : instances) {
      start = std::max(start, state.earliest(instance, *instance.variant) - instance.cycle);
    }
    const auto setup_deadline = [&] {
      return std::min(start + prologue_cycles - 1,
                      start + prologue_cycles + interval - 1 - machine_.loop_setup_cycles);
    };
    // The steady state runs once for each trip that the prologue has not begun.
    Instruction& count =
        *std::find_if(block.instructions.begin(), block.instructions.end(),
                      [](const Instruction& each) { return each.operation == kSetLoopCount; });
    count.immediates[0] = 1 - loop.loop.stages;
    std::vector<Instruction> setup = {{.operation = kSetLoopStart, .place = count.place},
                                      {.operation = kSetLoopEnd, .place = count.place}};
    while (count.cycle > setup_deadline() ||
           !fit_loop(instances, start, state, setup, setup_deadline())) {
      ++start;
    }

    block.length = start + prologue_cycles;
    block.instructions.insert(block.instructions.end(), setup.begin(), setup.end());
    for (const Instruction& instance : instances) {
      if (instance.cycle >= prologue_cycles) continue;
      block.instructions.push_back(instance);
      block.instructions.back().cycle += start;
    }
  }

  /// Whether the resources allow the loop to start in `start`, with `setup` placed by `deadline`.
  bool fit_loop(std::span<const Instruction> instances, int start, const Scoreboard& state,
                std::span<Instruction> setup, int deadline) const {
    for (const Instruction& instance : instances) {
      if (!state.reservations().fits(*instance.variant, start + instance.cycle)) return false;
    }
    Reservations table = state.reservations();
    for (const Instruction& instance : instances) {
      table.add(*instance.variant, start + instance.cycle);
    }
    for (Instruction& instruction : setup) {
      const Variants variants = machine_.variants(function_, instruction);
      instruction.cycle = 0;
      while (!(instruction.variant = table.choose(variants, instruction.cycle))) {
        ++instruction.cycle;
      }
      if (instruction.cycle > deadline) return false;
      table.add(*instruction.variant, instruction.cycle);
    }
    return true;
  }

  /// Moves copies and constants from a successor into free slots, if the other successor does not
  /// mind.
  void hoist(BlockIndex index, int side, bool must_settle, Scoreboard& state) {
    Block& block = function_.blocks[index];
    const BlockIndex from = block.successors[side];
    const BlockIndex other = block.successors[1 - side];
    if (from <= index || predecessors_[from].size() != 1) return;

    std::vector<Instruction>& source = function_.blocks[from].instructions;
    // What the instructions that stay behind read and write.
    UnitSet read;
    UnitSet written;
    const RegisterFile& file = machine_.registers;
    for (size_t position = 0; position + 1 < source.size() && position < kHoistWindow;) {
      Instruction& instruction = source[position];
      // Arithmetic stays: on the other path its operands may be garbage, which is a fault.
      bool is_free =
          instruction.operation == kCopy || function_.operation(instruction).is(kRematerializes);
      for (const Register reg : instruction.operands) is_free &= !file.intersects(written, reg);
      for (const Register reg : instruction.results) {
        is_free &=
            !file.intersects(written | read, reg) && !liveness_.is_live_in(other, file.units(reg));
      }
      if (is_free && fill_slot(block, instruction, side, must_settle, state)) {
        for (const Register reg : instruction.results) liveness_.add_live_in(from, file.units(reg));
        source.erase(source.begin() + position);
        continue;
      }
      for (const Register reg : instruction.operands) file.insert(read, reg);
      for (const Register reg : instruction.results) file.insert(written, reg);
      ++position;
    }
  }

  bool fill_slot(Block& block, Instruction instruction, int side, bool must_settle,
                 Scoreboard& state) const {
    const Variants variants = machine_.variants(function_, instruction);
    const int last = block.length - (must_settle ? variants[0]->settling : 1);
    for (int cycle = state.earliest(instruction, *variants[0]); cycle <= last; ++cycle) {
      instruction.variant = state.reservations().choose(variants, cycle);
      if (!instruction.variant) continue;
      instruction.cycle = cycle;
      instruction.hoisted_from = static_cast<int8_t>(side);
      state.add(instruction, cycle);
      block.insert_before_end(instruction);
      return true;
    }
    return false;
  }

  Function& function_;
  const Machine& machine_;
  const bool is_serial_;
  Liveness liveness_;
  const Predecessors predecessors_;
  /// For blocks not yet scheduled, what their predecessors leave in flight.
  std::vector<std::unique_ptr<Scoreboard>> entries_;
};

}  // namespace

void schedule(Function& function, bool is_serial) { Scheduler(function, is_serial).run(); }

}  // namespace heddle::codegen
