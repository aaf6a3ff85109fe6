#include "codegen/allocator.h"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

#include "codegen/bookings.h"
#include "codegen/spiller.h"
#include "support/bits.h"

namespace heddle::codegen {
namespace {

/// How many instructions away the use of a register still counts against using it again.
constexpr int kNearby = 24;
/// The price of a copy, and of saving one more register, against that of the nearest use.
constexpr float kCopyPrice = 4 * kNearby;
constexpr float kSavePrice = 2 * kNearby;
/// Added to each length, so that among short ranges the number of uses decides.
constexpr uint32_t kLengthBias = 32;
/// In positions. In a longer function, to try spreading again after each spill takes too long.
constexpr uint32_t kShortFunction = 1024;

/// Where and how often the code mentions one whole register.
struct Usage {
  struct Position {
    const Block* block = nullptr;
    int index = 0;
  };
  /// Its units from `offset` on had best lie where `reg` does; or, with a negative weight, not.
  struct Partner {
    Register reg;
    uint8_t offset;
    float weight;
  };

  Position first;
  Position last;
  /// What spilling it would cost, and that for each position at which it is live.
  float cost = 0;
  float density = 0;
  /// Its first position, the one past its last, and how many between are its own.
  uint32_t begin = ~uint32_t{0};
  uint32_t end = 0;
  uint32_t length = 0;
  SmallVector<Partner, 2> partners;
};

class Usages {
 public:
  Usages(const Function& function, const LiveRanges& live, const Spiller& spiller)
      : function_(function), usages_(function.virtuals.size()) {
    for (const Block& block : function.blocks) add_block(block);
    for (size_t index = 0; index < usages_.size(); ++index) {
      Usage& usage = usages_[index];
      if (!usage.first.block) continue;
      const Register reg = kPhysicalRegisters + index;
      for (const Unit unit : function.units(reg)) {
        for (const Segment& segment : live.ranges[unit]) {
          usage.begin = std::min(usage.begin, segment.begin);
          usage.end = std::max(usage.end, segment.end);
          usage.length += segment.end - segment.begin;
        }
      }
      usage.length /= function[reg].width;
      usage.cost = spiller.cost(reg, usage.cost);
      usage.density = usage.cost / float(usage.length + kLengthBias);
    }
  }

  const Usage& operator[](Register whole) const { return usages_[virtual_index(whole)]; }

 private:
  void add_block(const Block& block) {
    if (block.loop.stages > 1) add_rivals(block);
    int index = 0;
    for (const Instruction& instruction : block.instructions) {
      const bool is_idle = instruction.is_idle_copy();
      instruction.for_each_register([&](Register reg) {
        if (is_physical(reg)) return;
        Usage& usage = usages_[virtual_index(function_[reg].whole)];
        if (!usage.first.block) usage.first = {&block, index};
        usage.last = {&block, index};
        if (!is_idle) usage.cost += block.weight;
      });
      ++index;
      const Operation& operation = function_.operation(instruction);
      if (is_idle || (instruction.operation != kCopy && !operation.is(kPrefersTie))) continue;
      pair(instruction.results[0], instruction.operands[0], block.weight);
      if (operation.is(kCommutes)) {
        pair(instruction.results[0], instruction.operands[1], block.weight);
      }
    }
  }

  void pair(Register left, Register right, float weight) {
    for (const auto& [own, other] : {std::pair(left, right), std::pair(right, left)}) {
      if (is_physical(own)) continue;
      const VirtualRegister& facts = function_[own];
      usages_[virtual_index(facts.whole)].partners.push_back({other, facts.offset, weight});
    }
  }

  /// The code after a pipelined loop runs during its epilogue, unless it needs the loop's
  /// registers.
  void add_rivals(const Block& loop) {
    const Block& exit = function_.blocks[loop.successors[1]];
    std::vector<Register> held;
    for (const Instruction& instruction : loop.instructions) {
      instruction.for_each_register([&](Register reg) { held.push_back(reg); });
    }
    std::sort(held.begin(), held.end());
    held.erase(std::unique(held.begin(), held.end()), held.end());
    int left = kNearby;
    for (const Instruction& instruction : function_.blocks[exit.successors[0]].instructions) {
      if (instruction.is_idle_copy()) continue;
      if (left-- == 0) return;
      for (const Register result : instruction.results) {
        for (const Register reg : held) {
          if (reg == result || function_.class_of(reg) != function_.class_of(result)) continue;
          pair(reg, result, -exit.weight / 2);
        }
      }
    }
  }

  const Function& function_;
  std::vector<Usage> usages_;
};

/// The whole registers that need a place, in the order in which they choose.
std::vector<Register> choose_order(const Function& function, const Usages& usages,
                                   ClassSet classes) {
  std::vector<std::pair<uint64_t, Register>> keyed;
  keyed.reserve(function.virtuals.size());
  for (size_t index = 0; index < function.virtuals.size(); ++index) {
    const Register reg = kPhysicalRegisters + index;
    const Usage& usage = usages[reg];
    const ClassIndex register_class = function[reg].register_class;
    if (!usage.first.block || (classes >> register_class & 1) == 0) continue;
    const bool is_local = usage.first.block == usage.last.block &&
                          usage.end - usage.begin <= 2 * usage.first.block->instructions.size() &&
                          !usage.first.block->is_pipelined();
    const uint64_t choices = function.machine.classes[register_class].members.size();
    keyed.emplace_back(
        choices << 33 | uint64_t{is_local} << 32 | (is_local ? usage.begin : ~usage.length), reg);
  }
  std::sort(keyed.begin(), keyed.end());
  std::vector<Register> order;
  order.reserve(keyed.size());
  for (const auto& [key, reg] : keyed) order.push_back(reg);
  return order;
}

/// One attempt to give every register that is not on the stack a physical one.
class Assignment {
 public:
  /// Registers of the classes `spread` keep away from their neighbours.
  Assignment(const Function& function, const LiveRanges& live, const Usages& usages,
             ClassSet spread, Allocation& allocation)
      : function_(function),
        file_(function.machine.registers),
        usages_(usages),
        spread_(spread),
        allocation_(allocation),
        bookings_(function, live) {
    allocation.locations.assign(function.virtuals.size(), kNoRegister);
    if (function.is_entry) return;
    for (const Register reg : function.machine.callee_saved) file_.insert(unsaved_, reg);
  }

  /// Returns the registers that found no place. It gives up at the first that was spreading.
  std::vector<Register> run(std::span<const Register> order) {
    std::vector<Register> failed;
    for (const Register next : order) {
      if (!function_[next].is_on_stack) pending_.push_back(next);
      while (!pending_.empty()) {
        const Register reg = pending_.back();
        pending_.pop_back();
        const Claim claim = bookings_.claim_of(reg);
        const bool spreads = (spread_ >> function_[reg].register_class & 1) != 0;
        Register place = spreads ? choose_apart(claim) : choose_first(claim);
        if (place == kNoRegister) place = make_room(claim);
        if (place == kNoRegister) {
          if (spreads) return {reg};
          failed.push_back(reg);
          continue;
        }
        bookings_.book(claim, place, usages_[reg].density);
        location(reg) = place;
        for (const Unit unit : file_.units(place)) unsaved_[unit] = false;
      }
    }
    return failed;
  }

 private:
  Register& location(Register whole) { return allocation_.locations[virtual_index(whole)]; }

  std::span<const Register> members(Register reg) const {
    return function_.machine.classes[function_[reg].register_class].members;
  }

  /// The member of the class of `reg` that puts it where its partner is, or kNoRegister.
  Register place_beside(Register reg, const Usage::Partner& partner) const {
    const Register other = allocation_.location_of(function_, partner.reg);
    if (!is_physical(other)) return kNoRegister;
    if (file_.contains(function_[reg].register_class, other)) return other;
    if (function_[reg].width == 1) return kNoRegister;
    for (const Register member : members(reg)) {
      if (file_.units(member)[partner.offset] == file_.units(other)[0]) return member;
    }
    return kNoRegister;
  }

  Register choose_first(const Claim& claim) const {
    const Register reg = claim.reg;
    Register best = kNoRegister;
    float most = 0;
    for (const Usage::Partner& partner : usages_[reg].partners) {
      if (partner.weight <= most) continue;
      const Register place = place_beside(reg, partner);
      if (place == kNoRegister || !bookings_.is_free(claim, place)) continue;
      best = place;
      most = partner.weight;
    }
    if (best != kNoRegister) return best;
    for (const Register member : members(reg)) {
      if (!bookings_.is_free(claim, member)) continue;
      if (!file_.intersects(unsaved_, member)) return member;
      if (best == kNoRegister) best = member;
    }
    return best;
  }

  Register choose_apart(const Claim& claim) {
    const Register reg = claim.reg;
    std::fill_n(prices_.begin(), file_.unit_count(), 0.0F);
    const Usage& usage = usages_[reg];
    for (const Usage::Partner& partner : usage.partners) {
      charge(place_beside(reg, partner), -kCopyPrice * partner.weight);
    }
    charge_nearby(usage.first, -1);
    charge_nearby(usage.last, 1);
    Register best = kNoRegister;
    float least = 0;
    for (const Register member : members(reg)) {
      float price = 0;
      for (const Unit unit : file_.units(member)) {
        price += prices_[unit] + (unsaved_[unit] ? kSavePrice : 0);
      }
      if ((best != kNoRegister && price >= least) || !bookings_.is_free(claim, member)) continue;
      best = member;
      least = price;
    }
    return best;
  }

  void charge(Register place, float price) {
    if (!is_physical(place)) return;
    for (const Unit unit : file_.units(place)) prices_[unit] += price;
  }

  void charge_home(Register reg, float price) {
    if (is_physical(reg)) return charge(reg, price);
    const VirtualRegister& facts = function_[reg];
    if (!is_physical(location(facts.whole))) return;
    const Units units = file_.units(location(facts.whole));
    for (unsigned i = 0; i < facts.width; ++i) prices_[units[facts.offset + i]] += price;
  }

  void charge_nearby(Usage::Position position, int direction) {
    const Block& block = *position.block;
    if (block.is_pipelined()) return;
    int closeness = kNearby;
    for (size_t index = position.index + direction;
         index < block.instructions.size() && closeness > 0; index += direction) {
      const Instruction& instruction = block.instructions[index];
      if (instruction.is_idle_copy()) continue;
      const float price = block.weight * float(closeness--);
      for (const Register reg : instruction.results) charge_home(reg, price);
      // A later read of another value says only that its write comes later too.
      if (direction > 0) continue;
      for (const Register reg : instruction.operands) charge_home(reg, price);
    }
  }

  /// Only a denser register evicts another, so this comes to an end.
  Register make_room(const Claim& claim) {
    const Register reg = claim.reg;
    Register best = kNoRegister;
    float least = usages_[reg].density;
    for (const Register member : members(reg)) {
      const float densest = bookings_.heaviest_owner(claim, member, least);
      if (densest >= least) continue;
      best = member;
      least = densest;
    }
    if (best == kNoRegister) return best;
    for (const Register owner : bookings_.find_owners(claim, best)) {
      bookings_.cancel(bookings_.claim_of(owner), std::exchange(location(owner), kNoRegister));
      pending_.push_back(owner);
    }
    return best;
  }

  const Function& function_;
  const RegisterFile& file_;
  const Usages& usages_;
  const ClassSet spread_;
  Allocation& allocation_;
  Bookings bookings_;
  /// The callee-saved units that nothing uses yet.
  UnitSet unsaved_;
  std::vector<Register> pending_;
  std::array<float, kMaxUnits> prices_{};
};

/// A slot is used again, by a value of its size, once its last value's range is over.
void assign_slots(const Function& function, const Usages& usages, std::vector<Register> order,
                  Allocation& allocation) {
  std::erase_if(order, [&](Register reg) { return !function[reg].is_on_stack; });
  std::sort(order.begin(), order.end(), [&](Register left, Register right) {
    return std::pair(usages[left].begin, left) < std::pair(usages[right].begin, right);
  });
  // By size: the position at which each slot comes free, and its offset.
  using Slot = std::pair<uint32_t, uint32_t>;
  std::map<uint32_t, std::priority_queue<Slot, std::vector<Slot>, std::greater<>>> pools;
  for (const Register reg : order) {
    const uint32_t bytes = function.machine.classes[function[reg].register_class].bytes;
    auto& pool = pools[bytes];
    uint32_t offset = 0;
    if (!pool.empty() && pool.top().first <= usages[reg].begin) {
      offset = pool.top().second;
      pool.pop();
    } else {
      const uint32_t alignment = function.machine.stack_alignment(bytes);
      offset = align_up(allocation.spill_bytes, alignment);
      allocation.spill_bytes = offset + bytes;
      allocation.spill_alignment = std::max(allocation.spill_alignment, alignment);
    }
    pool.emplace(usages[reg].end, offset);
    allocation.locations[virtual_index(reg)] = kPhysicalRegisters + offset;
  }
}

}  // namespace

Register Allocation::location_of(const Function& function, Register reg) const {
  if (is_physical(reg)) return reg;
  const VirtualRegister& facts = function[reg];
  const Register location = locations[virtual_index(facts.whole)];
  if (facts.whole == reg || location == kNoRegister) return location;
  const Machine& machine = function.machine;
  if (is_physical(location)) return machine.registers.part(location, facts.offset, facts.width);
  const VirtualRegister& whole = function[facts.whole];
  return location + facts.offset * machine.classes[whole.register_class].bytes / whole.width;
}

Allocation allocate_registers(Function& function, ClassSet classes) {
  const RegisterFile& file = function.machine.registers;
  Spiller spiller(function);
  Allocation allocation{.classes = classes};
  // Classes that are too full to spread.
  ClassSet crowded = 0;
  while (true) {
    const Liveness liveness(function, classes);
    const LiveRanges live(function, liveness);
    const Usages usages(function, live, spiller);
    const std::vector<Register> order = choose_order(function, usages, classes);
    std::vector<Register> failed;
    while (true) {
      const ClassSet spread = function.machine.has_exposed_pipeline ? ~crowded : 0;
      failed = Assignment(function, live, usages, spread, allocation).run(order);
      if (failed.empty() || (spread >> function.class_of(failed[0]) & 1) == 0) break;
      crowded |= file.rivals(function.class_of(failed[0]));
    }
    if (failed.empty()) {
      assign_slots(function, usages, order, allocation);
      return allocation;
    }
    spiller.spill(failed, liveness);
    if (live.block_starts.back() < kShortFunction) crowded = 0;
  }
}

}  // namespace heddle::codegen
