#include "target/amdgpu/waits.h"

#include <algorithm>

namespace heddle::amdgpu {
namespace {

/// The loads that may be outstanding at some point, by any path.
class Outstanding {
 public:
  /// Appends the wait, if any, that `instruction` needs, and then the instruction.
  void issue(const Instruction& instruction, bool must_drain, std::vector<Instruction>& output) {
    unsigned vector_loads = kNoWait;
    unsigned scalar_loads = kNoWait;
    for (const Load& load : loads_) {
      if (!must_drain && !touches(instruction, load.target.code)) continue;
      unsigned& count = load.target.is_vector() ? vector_loads : scalar_loads;
      count = std::min(count, load.followers);
    }
    if (vector_loads != kNoWait || scalar_loads != kNoWait) {
      output.push_back(make_wait(vector_loads, scalar_loads));
      std::erase_if(loads_, [&](const Load& load) {
        return load.followers >= (load.target.is_vector() ? vector_loads : scalar_loads);
      });
    }
    output.push_back(instruction);
    record(instruction);
  }

  void merge(const Outstanding& other) {
    for (const Load& load : other.loads_) {
      const auto known = std::ranges::find(loads_, load.target, &Load::target);
      if (known == loads_.end()) {
        loads_.push_back(load);
      } else {
        known->followers = std::min(known->followers, load.followers);
      }
    }
  }

 private:
  struct Load {
    Operand target;
    /// How many later loads surely return after it.
    unsigned followers = 0;
  };

  static bool touches(const Instruction& instruction, unsigned code) {
    const auto covers = [&](Operand first, unsigned width) {
      return first.is_register() && code - first.code < width;
    };
    for (size_t i = 0; i < instruction.sources.size(); ++i) {
      if (covers(instruction.sources[i], instruction.source_width(i))) return true;
    }
    return covers(instruction.results[0], instruction.result_width(0)) ||
           covers(instruction.results[1], 1);
  }

  void record(const Instruction& instruction) {
    const Operand target = instruction.results[0];
    const bool is_access =
        instruction.is_vector_access() || info(instruction.opcode).format == Format::kSmem;
    if (!is_access || !target.is_register()) return;
    for (Load& load : loads_) {
      if (target.is_vector() && load.target.is_vector() && load.followers + 1 < kNoWait) {
        ++load.followers;
      }
    }
    loads_.push_back({target});
    if (instruction.result_width(0) == 2) loads_.push_back({target.high()});
  }

  std::vector<Load> loads_;
};

}  // namespace

void insert_waits(Code& code) {
  // A branch backwards leaves nothing outstanding, so one pass in order sees every path.
  std::vector<Outstanding> incoming(code.size());
  Outstanding state;
  std::vector<Instruction> output;
  for (size_t block = 0; block < code.size(); ++block) {
    state.merge(incoming[block]);
    output.clear();
    for (const Instruction& instruction : code[block]) {
      const bool goes_back = instruction.is_branch() && size_t(instruction.immediate) <= block;
      state.issue(instruction, /*must_drain=*/goes_back, output);
      if (instruction.is_branch()) incoming[instruction.immediate].merge(state);
      if (instruction.opcode == Opcode::kSBranch || instruction.opcode == Opcode::kSEndpgm) {
        state = {};
      }
    }
    code[block] = output;
  }
}

}  // namespace heddle::amdgpu
