#include "codegen/pipeliner.h"

#include <algorithm>
#include <climits>
#include <unordered_map>

#include "codegen/interval_bound.h"
#include "codegen/live_ranges.h"
#include "codegen/modulo_scheduler.h"
#include "codegen/recycler.h"

namespace heddle::codegen {
namespace {

/// A larger body has enough to do within one iteration.
constexpr size_t kMaxInstructions = 200;
/// Each stage beyond the first costs one more copy of the body, in the prologue and the epilogue.
constexpr size_t kMaxCopiedInstructions = 320;
/// The stages of the version for short runs, and the least that the fast one has if it needs it.
constexpr int kShortStages = 3;
constexpr int kManyStages = 5;
/// How often a version runs, against the one before it.
constexpr float kFallbackWeight = 0.25;

class Pipeliner {
 public:
  Pipeliner(Function& function, const Liveness& liveness, BlockIndex loop, BlockIndex preheader)
      : function_(function),
        liveness_(liveness),
        loop_(loop),
        preheader_(preheader),
        original_(function.blocks[loop]) {}

  void run() {
    const size_t size =
        std::count_if(original_.instructions.begin(), original_.instructions.end(),
                      [&](const Instruction& each) { return function_.makes_code(each); });
    if (!original_.may_pipeline || size > kMaxInstructions) {
      function_.blocks[loop_].loop.limit = original_.may_pipeline
                                               ? "a body too large to pipeline"
                                               : "the request not to pipeline it";
      return;
    }
    bound_ = find_interval_bound(function_, original_);
    size_t max_stages = kMaxCopiedInstructions / size + 1;
    if (original_.trips != 0) max_stages = std::min<size_t>(max_stages, original_.trips);

    std::optional<Block> version = find_schedule(max_stages, bound_.cycles);
    if (!version) {
      function_.blocks[loop_].loop.limit = limit_;
      return;
    }
    if (original_.trips != 0 || version->loop.stages == 1) {
      if (may_gain_by_pairs(*version, size)) try_pairs(*version, max_stages);
      function_.blocks[loop_] = std::move(*version);
      return;
    }
    while (version && version->loop.stages > 1) {
      const LoopSchedule faster = version->loop;
      add_guarded_version(std::move(*version));
      version = faster.stages < kManyStages ? std::nullopt
                                            : find_schedule(kShortStages, faster.interval + 1);
      limit_ = fmt::format("fewer than {} trips", faster.stages);
      if (version) version->loop.limit = limit_;
    }
    count_in_software();
  }

 private:
  /// No value can outlast an interval, and copies of wide ones are dear.
  bool may_gain_by_pairs(const Block& version, size_t size) const {
    constexpr uint32_t kFewTrips = 16;
    const auto is_wide = [&](const Instruction& each) {
      return !each.results.empty() && function_.units(each.results[0]).size() > 1;
    };
    return version.loop.interval > bound_.cycles && original_.trips % 2 == 0 &&
           original_.trips >= kFewTrips && 2 * size <= kMaxInstructions / 2 &&
           std::any_of(original_.instructions.begin(), original_.instructions.end(), is_wide);
  }

  /// Two trips as one, each with registers of its own, give every value twice as long.
  void try_pairs(Block& version, size_t max_stages) {
    Block second = renamed_copy();
    original_.instructions.pop_back();
    for (Instruction& instruction : original_.instructions) stretch_access(instruction, 0);
    for (Instruction& instruction : second.instructions) {
      stretch_access(instruction, 1);
      original_.instructions.push_back(std::move(instruction));
    }
    original_.trips /= 2;
    bound_ = find_interval_bound(function_, original_);
    std::optional<Block> paired =
        find_schedule(int(max_stages + 1) / 2, bound_.cycles, 2 * version.loop.interval - 1);
    if (!paired) return;
    version = std::move(*paired);
    std::vector<Instruction>& entrance = function_.blocks[preheader_].instructions;
    const Register trips = function_.add_register(0);
    const ir::Place place = entrance.front().place;
    entrance.front() = {kSetLoopCount, {}, {trips}, {}, place};
    entrance.insert(entrance.begin(), {kConstant, {trips}, {}, {original_.trips}, place});
  }

  /// For the first or the second trip of a pair.
  void stretch_access(Instruction& instruction, int trip) {
    Access access = function_.accesses[instruction.access];
    if (access.base == 0) return;
    if (access.step) {
      access.offset += trip * *access.step;
      *access.step *= 2;
    } else {
      access.base = 0;
    }
    instruction.access = function_.accesses.size();
    function_.accesses.push_back(access);
  }

  std::optional<Block> find_schedule(int max_stages, int first_interval,
                                     int last_interval = INT_MAX) {
    // At this interval one iteration is over before the next begins, even if it runs serially.
    int length = 0;
    for (const Node& node : loop_nodes(function_, original_)) {
      length += node.timing().settling;
    }
    limit_ = bound_.cause;
    // The classes that have overflowed. From then on their values take turns.
    ClassSet crowded = 0;
    for (int interval = first_interval; interval <= std::min(length, last_interval);) {
      Block version = renamed_copy();
      if (crowded != 0) recycle_registers(function_, version, crowded, liveness_.live_out(loop_));
      if (!schedule_modulo(function_, version, interval, max_stages, crowded)) {
        limit_ = crowded != 0 ? "registers"
                 : original_.trips == uint32_t(max_stages)
                     ? "few trips"
                     : "the lifetimes of its values, and conflicts";
      } else if (const ClassSet overflowing = find_overflow(version); overflowing == 0) {
        version.loop.lower_bound = bound_.cycles;
        version.loop.limit = limit_;
        return version;
      } else if ((overflowing & ~crowded) != 0) {
        crowded |= overflowing;
        continue;
      } else {
        limit_ = "registers";
      }
      interval += 1 + std::max(0, interval - first_interval - 16) / 4;
    }
    return std::nullopt;
  }

  bool is_shared(Register reg) const {
    return is_physical(reg) || liveness_.is_live_out(loop_, function_.units(function_.whole(reg)));
  }

  /// With registers of its own for the values that live within one iteration.
  Block renamed_copy() {
    Block copy = original_;
    std::unordered_map<Register, Register> renamed;
    for (Instruction& instruction : copy.instructions) {
      instruction.for_each_register([&](Register& reg) {
        if (is_shared(reg)) return;
        const VirtualRegister facts = function_[reg];
        const auto [entry, is_new] = renamed.try_emplace(facts.whole);
        if (is_new) entry->second = function_.add_register(function_.class_of(facts.whole));
        reg = function_.part_of(entry->second, facts.offset, facts.register_class);
      });
    }
    return copy;
  }

  /// The classes that have too few registers for the schedule, and those that overlap them.
  ClassSet find_overflow(const Block& version) const {
    ClassSet overflowing = 0;
    const int interval = version.loop.interval;
    const RegisterFile& file = function_.machine.registers;
    const size_t classes = function_.machine.classes.size();
    // A unit counts against every class that covers the one that it is of.
    std::vector<size_t> taken(classes * interval);
    for (const Occupancy& held : find_occupancy(function_, version, liveness_.live_out(loop_))) {
      const ClassIndex own = function_.class_of(function_.whole(held.reg));
      for (ClassSet set = own == kNoClass ? 0 : file.rivals(own); set != 0; set &= set - 1) {
        const size_t index = std::countr_zero(set);
        if (!file.covers(index, own)) continue;
        const size_t room = file.units_of_class(index).count();
        for (int cycle = held.first; cycle < held.first + held.cycles; ++cycle) {
          if (++taken[index * interval + cycle % interval] > room)
            overflowing |= file.rivals(index);
        }
      }
    }
    return overflowing;
  }

  /// The preheader becomes a test of the count, which picks `version` or else a new preheader of
  /// the original loop.
  void add_guarded_version(Block version) {
    const Block entrance = function_.blocks[preheader_];
    const BlockIndex exit = original_.successors[1];
    const BlockIndex fast_entrance = function_.blocks.size();
    const BlockIndex fast_loop = fast_entrance + 1;
    const BlockIndex fast_exit = fast_entrance + 2;
    const BlockIndex slow_entrance = fast_entrance + 3;
    const int stages = version.loop.stages;
    version.weight = function_.blocks[loop_].weight;
    version.successors = {fast_loop, fast_exit};
    function_.blocks.push_back(entrance);
    function_.blocks.push_back(std::move(version));
    function_.blocks.push_back(Block(function_.blocks[exit]));
    function_.blocks.push_back(entrance);
    function_.blocks[fast_entrance].successors = {fast_loop};
    for (const BlockIndex slow : {slow_entrance, loop_, exit}) {
      function_.blocks[slow].weight *= kFallbackWeight;
    }

    const Instruction& setup = entrance.instructions.front();
    const Register least = function_.add_register(0);
    const Register is_short = function_.add_register(0);
    Block& guard = function_.blocks[preheader_];
    guard.instructions = {{kConstant, {least}, {}, {stages}, setup.place},
                          {kLessUnsigned, {is_short}, {setup.operands[0], least}, {}, setup.place},
                          {kBranch, {}, {is_short}, {}, setup.place}};
    guard.successors = {slow_entrance, fast_entrance};
    preheader_ = slow_entrance;
  }

  /// For a few trips, a branch is as fast as the hardware's set-up, and needs no padding.
  void count_in_software() {
    Instruction& setup = function_.blocks[preheader_].instructions.front();
    const Register counter = function_.add_register(0);
    setup = make_copy(counter, setup.operands[0], setup.place);
    Block& loop = function_.blocks[loop_];
    loop.instructions.back() = {kBranch, {}, {counter}, {}, setup.place};
    loop.insert_before_end({kAddImmediate, {counter}, {counter}, {-1}, setup.place});
    loop.loop = {.lower_bound = bound_.cycles, .limit = limit_};
  }

  Function& function_;
  const Liveness& liveness_;
  const BlockIndex loop_;
  BlockIndex preheader_;
  Block original_;
  IntervalBound bound_;
  /// What kept the last search from a shorter interval.
  std::string limit_;
};

}  // namespace

void pipeline_loops(Function& function) {
  const auto is_loop = [](const Block& block) { return block.is_hardware_loop(); };
  if (std::none_of(function.blocks.begin(), function.blocks.end(), is_loop)) return;
  const Liveness liveness(function);
  const Predecessors predecessors = find_predecessors(function);
  for (BlockIndex block = 0; block < predecessors.size(); ++block) {
    if (!is_loop(function.blocks[block])) continue;
    Pipeliner(function, liveness, block, preheader_of(predecessors, block)).run();
  }
}

}  // namespace heddle::codegen
