#include "sim/core/block.h"

#include <algorithm>
#include <utility>

#include "sim/core/hazards.h"
#include "sim/core/probes.h"
#include "sim/core/vector_operations.h"

namespace heddle::sim {
namespace {

using machine::Register;
using Access = Step::Access;
using Stage = Step::Stage;

/// Bounds how far a core overshoots a cycle limit, and the stack where tail calls are not made.
constexpr int kLongBlockCycles = 64;

bool touches(const Step& step, CellRun cells) {
  return step.operation.output().overlaps(cells) || step.operation.reads(cells);
}

/// Lets an operation write its register itself, if no one could tell that from a later landing.
void fold_landings(std::vector<Step>& steps) {
  for (auto landing = steps.begin(); landing != steps.end(); ++landing) {
    if (!landing->lands()) continue;
    const CellRun reg = landing->operation.output();
    const CellRun temporary = landing->operation.inputs()[0];
    const auto last_use = std::find_if(
        std::reverse_iterator(landing), steps.rend(),
        [&](const Step& step) { return touches(step, reg) || touches(step, temporary); });
    if (last_use == steps.rend() || last_use->operation.output() != temporary) continue;
    last_use->operation.result = reg.first;
    landing->operation = {};
  }
  std::erase_if(steps, [](const Step& step) { return step.operation.run == nullptr; });
}

/// Nearly every carry and status flag is overwritten unread.
void drop_unread_results(std::vector<Step>& steps) {
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (!step->is_optional) continue;
    const CellRun result = step->operation.output();
    const auto next_use = std::find_if(step + 1, steps.end(),
                                       [&](const Step& later) { return touches(later, result); });
    if (next_use != steps.end() && !next_use->operation.reads(result)) step->operation = {};
  }
  std::erase_if(steps, [](const Step& step) { return step.operation.run == nullptr; });
}

class Translator {
 public:
  Translator(const BlockKey& key, Sharing sharing, Watching watching, Block& block)
      : key_(key), sharing_(sharing), watching_(watching), block_(block) {
    block_.issues = key.in_flight;
    block_.exit.address = key.address;
  }

  void run(const std::function<const LoweredBundle&(uint32_t)>& bundle_at) {
    if (key_.address == Core::kReturnAddress) {
      finish(CoreRequest::Kind::kReturned);
    } else {
      while (issue(bundle_at(block_.exit.address))) {
      }
    }
    if (branch_probe_ && block_.fault.empty()) append(*branch_probe_);
    append({operations::end_block});
    fold_landings(steps_);
    drop_unread_results(steps_);
    if (watching_ != Watching::kNothing) add_probes(block_, watching_, steps_);
    for (const Step& step : steps_) {
      block_.operations.push_back(step.operation);
      block_.slots.push_back(step.slot);
    }
    block_.cycles = cycle_;
    leave_pipeline();
  }

 private:
  /// Returns whether the block goes on.
  bool issue(const LoweredBundle& bundle) {
    block_.issues.push_back({cycle_, &bundle});
    const bool ends_loop = key_.loop_end - bundle.address < bundle.length;
    if (auto fault = find_fault(bundle, ends_loop)) {
      block_.fault = std::move(*fault);
      append({operations::fail});
      return false;
    }
    if (watching_ == Watching::kCycles) append({.run = count_bundle, .immediate = bundle.address});
    emit_cycle(cycle_);
    if (ends_loop) {
      append({operations::repeat_loop, cell_of(Register::kLc), cell_of(Register::kLc),
              cell_of(Register::kLs), kZeroCell, bundle.address});
    }
    ++cycle_;
    block_.exit.address += bundle.length;
    if (bundle.is_done) {
      finish(CoreRequest::Kind::kDone);
      return false;
    }
    if (bundle.branches) branch_end_ = cycle_ + machine::kDelaySlots;
    if (bundle.branches && watching_ != Watching::kNothing) branch_probe_ = branch_probe(bundle);
    if (branch_end_) return cycle_ < *branch_end_;
    return !ends_loop && !bundle.arms_loop && cycle_ < kLongBlockCycles;
  }

  std::optional<std::string> find_fault(const LoweredBundle& bundle, bool ends_loop) const {
    if (!bundle.fault.empty()) return bundle.fault;
    if (bundle.branches && branch_end_) return "a branch in the delay slot of another";
    if (ends_loop && (bundle.branches || branch_end_)) {
      return "a hardware loop ends on a branch or its delay slot";
    }
    if (ends_loop &&
        (key_.loop_end != bundle.address || key_.loop_end % machine::kTargetAlignment != 0)) {
      return fmt::format(
          "misaligned loop end: le is {:#06x}, but must name a bundle at a multiple of {}",
          key_.loop_end, machine::kTargetAlignment);
    }
    for (const Issue& earlier : block_.issues) {
      const unsigned distance = cycle_ - earlier.cycle;
      if (distance >= reach_of(*earlier.bundle)) continue;
      if (auto hazard = find_hazard(*earlier.bundle, bundle, distance, sharing_)) return hazard;
    }
    return std::nullopt;
  }

  void emit_cycle(int cycle) {
    std::vector<Step> due;
    for (size_t index = 0; index < block_.issues.size(); ++index) {
      const Issue& issue = block_.issues[index];
      for (Step step : issue.bundle->steps) {
        if (issue.cycle + step.cycle - 1 != cycle) continue;
        Operation& operation = step.operation;
        for (Cell* cell : {&operation.result, &operation.a, &operation.b, &operation.c}) {
          if (*cell >= kFirstTemporary) *cell += frame_of(issue.cycle) * kFrameCells;
        }
        operation.cycle = cycle_;
        operation.issue = index;
        due.push_back(step);
      }
    }
    const auto accesses = std::ssize(due) - std::ranges::count(due, Access::kNone, &Step::access);
    const bool shares_banks =
        accesses > 1 && std::ranges::count(due, Access::kVector, &Step::access) != 0;
    Handler take_bank = operations::take_first_bank;
    for (const Stage stage :
         {Stage::kRead, Stage::kEarlyLand, Stage::kLateRead, Stage::kLand, Stage::kAfterLanding}) {
      for (const Step& step : due) {
        if (step.stage != stage) continue;
        if (shares_banks && step.access != Access::kNone) {
          const Operation& access = step.operation;
          append({std::exchange(take_bank, operations::take_bank), kNoCell, access.a, access.b,
                  kZeroCell, access.immediate});
        }
        steps_.push_back(step);
      }
    }
  }

  /// Lets all land that is in flight, in no time, and ends the program.
  void finish(CoreRequest::Kind kind) {
    for (int cycle = cycle_; cycle < cycle_ + int{kFrames}; ++cycle) emit_cycle(cycle);
    append({.run = operations::finish, .immediate = static_cast<uint32_t>(kind)});
  }

  void append(Operation operation) {
    operation.cycle = cycle_;
    operation.issue = block_.issues.size() - 1;
    steps_.push_back({operation});
  }

  void leave_pipeline() {
    for (const Issue& issue : block_.issues) {
      const int age = cycle_ - issue.cycle;
      if (std::cmp_less(age, reach_of(*issue.bundle))) {
        block_.exit.in_flight.push_back({-age, issue.bundle});
      }
      // With no temporary in use any frame will do, and the same one makes fewer versions.
      if (std::ranges::any_of(issue.bundle->steps,
                              [&](const Step& step) { return step.cycle > age; })) {
        block_.exit.frame = frame_of(cycle_);
      }
    }
  }

  unsigned frame_of(int cycle) const { return (key_.frame + cycle) % kFrames; }

  const BlockKey& key_;
  Sharing sharing_;
  Watching watching_;
  Block& block_;
  std::vector<Step> steps_;
  int cycle_ = 0;
  /// The cycle after the last delay slot.
  std::optional<int> branch_end_;
  std::optional<Operation> branch_probe_;
};

}  // namespace

void translate(const BlockKey& key, Sharing sharing, Watching watching,
               const std::function<const LoweredBundle&(uint32_t)>& bundle_at, Block& block) {
  Translator(key, sharing, watching, block).run(bundle_at);
}

}  // namespace heddle::sim
