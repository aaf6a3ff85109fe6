#include "codegen/recycler.h"

#include <algorithm>
#include <map>

namespace heddle::codegen {
namespace {

/// Of a whole register, in positions as in live_ranges.h.
struct Life {
  Register reg;
  int begin;
  int end;
  /// Where the value that it starts with dies, and where it is next written whole; or 0.
  int gap_begin = 0;
  int gap_end = 0;
  bool is_written = false;
};

/// The values of one class, in order of birth, and how many registers they get.
struct Pool {
  std::vector<Life> lives;
  size_t size = 0;
};

size_t most_at_once(std::span<const Life> lives) {
  size_t most = 0;
  for (const Life& life : lives) {
    const auto is_alive = [&](const Life& other) {
      return other.begin <= life.begin && life.begin < other.end;
    };
    most = std::max<size_t>(most, std::count_if(lives.begin(), lives.end(), is_alive));
  }
  return most;
}

class Recycler {
 public:
  Recycler(Function& function, Block& loop)
      : function_(function),
        file_(function.machine.registers),
        loop_(loop),
        pools_(function.machine.classes.size()),
        shared_(pools_.size()) {}

  void run(ClassSet classes, std::span<const Unit> live_out) {
    find_lives(classes, live_out);
    for (const Life& carried : carried_) lend(carried);
    for (Pool& pool : pools_) pool.size = most_at_once(pool.lives);
    while (grow_neediest_pool()) continue;
    for (size_t index = 0; index < pools_.size(); ++index) deal(index);
    for (Instruction& instruction : loop_.instructions) {
      instruction.for_each_register([&](Register& reg) {
        const auto found = renamed_.find(function_.whole(reg));
        if (found == renamed_.end()) return;
        reg = function_.part_of(found->second, function_[reg].offset, function_.class_of(reg));
      });
    }
  }

 private:
  void find_lives(ClassSet classes, std::span<const Unit> live_out) {
    std::map<Register, Life> lives;
    int position = 0;
    for (const Instruction& instruction : loop_.instructions) {
      const auto touch = [&](Register reg, int begin, int end) {
        if (is_physical(reg)) return;
        const Register whole = function_.whole(reg);
        Life& life = lives.try_emplace(whole, Life{whole, begin, end}).first->second;
        life.end = std::max(life.end, end);
        if (life.is_written || (begin != 0 && instruction.is_idle_copy())) return;
        life.is_written = begin != 0;
        if (!life.is_written) life.gap_begin = end;
        if (reg == whole) life.gap_end = begin;
      };
      const bool lasts = function_.operation(instruction).is(kClobbersEarly);
      for (const Register reg : instruction.operands) touch(reg, 0, position + (lasts ? 2 : 1));
      for (const Register reg : instruction.results) touch(reg, position + 1, position + 2);
      position += 2;
    }
    for (const auto& [reg, life] : lives) {
      const VirtualRegister& facts = function_[reg];
      const auto next_live = std::lower_bound(live_out.begin(), live_out.end(), facts.first_unit);
      if (next_live != live_out.end() && *next_live < facts.first_unit + facts.width) {
        ++shared_[facts.register_class];
        if (life.gap_begin != 0 && life.gap_begin < life.gap_end) carried_.push_back(life);
      } else if ((classes >> facts.register_class & 1) != 0) {
        pools_[facts.register_class].lives.push_back(life);
      }
    }
    for (Pool& pool : pools_) {
      std::stable_sort(
          pool.lives.begin(), pool.lives.end(),
          [](const Life& left, const Life& right) { return left.begin < right.begin; });
    }
  }

  /// A register that carries a sum from trip to trip also holds the steps between.
  void lend(Life carried) {
    std::vector<Life> others;
    std::vector<Life>& lives = pools_[function_.class_of(carried.reg)].lives;
    for (const Life& life : lives) {
      if (life.begin != carried.gap_begin || life.end > carried.gap_end) {
        others.push_back(life);
        continue;
      }
      renamed_[life.reg] = carried.reg;
      carried.gap_begin = life.end;
    }
    lives = std::move(others);
  }

  bool has_room(ClassIndex wanted) const {
    for (size_t outer = 0; outer < pools_.size(); ++outer) {
      if (!file_.covers(outer, wanted)) continue;
      size_t units = file_.width(wanted);
      for (size_t inner = 0; inner < pools_.size(); ++inner) {
        if (!file_.covers(outer, inner)) continue;
        units += (pools_[inner].size + shared_[inner]) * file_.width(inner);
      }
      if (units > file_.units_of_class(outer).count()) return false;
    }
    return true;
  }

  /// Gives a register to the pool that has the most values for each.
  bool grow_neediest_pool() {
    Pool* neediest = nullptr;
    for (size_t index = 0; index < pools_.size(); ++index) {
      Pool& pool = pools_[index];
      if (pool.size >= pool.lives.size() || !has_room(index)) continue;
      if (!neediest || pool.lives.size() * neediest->size > neediest->lives.size() * pool.size) {
        neediest = &pool;
      }
    }
    if (neediest) ++neediest->size;
    return neediest != nullptr;
  }

  /// A result takes the register of an operand that dies for it, which adds no dependence. Any
  /// other takes the one that has been free for longest.
  void deal(ClassIndex index) {
    std::vector<Life> tenants(pools_[index].size, {kNoRegister, 0, -1});
    for (const Life& life : pools_[index].lives) {
      auto tenant = std::find_if(tenants.begin(), tenants.end(),
                                 [&](const Life& each) { return each.end == life.begin; });
      if (tenant == tenants.end()) {
        tenant = std::min_element(tenants.begin(), tenants.end(),
                                  [](auto& left, auto& right) { return left.end < right.end; });
      }
      if (tenant->reg == kNoRegister) tenant->reg = life.reg;
      tenant->end = life.end;
      renamed_[life.reg] = tenant->reg;
    }
  }

  Function& function_;
  const RegisterFile& file_;
  Block& loop_;
  /// Both by class. Shared registers have a life outside one iteration.
  std::vector<Pool> pools_;
  std::vector<size_t> shared_;
  /// The shared ones that have a gap.
  std::vector<Life> carried_;
  std::map<Register, Register> renamed_;
};

}  // namespace

void recycle_registers(Function& function, Block& loop, ClassSet classes,
                       std::span<const Unit> live_out) {
  Recycler(function, loop).run(classes, live_out);
}

}  // namespace heddle::codegen
