// Keeps one core inside its buffers, which the hardware does not.
//
// An access whose pointer the compiler has traced to one object must stay in that object. Any other
// must lie in some buffer, or in the program's own memory. Of a buffer with several slots, only
// those count that the core holds, which its use of the buffer's locks tells. An empty slot is
// unset, although an earlier record still lies in it.
#pragma once

#include <array>
#include <unordered_map>

#include "debug/atlas.h"

namespace heddle::debug {

class Guard final : public sim::CoreWatch {
 public:
  /// Why the guard stopped its core.
  struct Violation {
    /// Such as "out-of-bounds store".
    std::string kind;
    std::string detail;
    std::string hint;
  };

  /// Where an unset byte's garbage first came from, and the store that last copied it.
  struct Copy {
    sim::InstructionPlace store;
    uint32_t source = 0;
    std::vector<uint32_t> calls;
  };

  /// Unless `is_strict`, it only follows the core.
  Guard(const Atlas& atlas, const Atlas::Worker& worker, bool is_strict);

  /// The core leaves reset, perhaps not for the first time.
  void restart();

  const std::optional<Violation>& violation() const { return violation_; }
  /// The program addresses of the calls that are under way, outermost first.
  std::span<const uint32_t> calls() const { return calls_; }
  /// Null unless this core has stored garbage there.
  const Copy* copy_at(uint32_t address) const;

  std::optional<sim::AddressRange> admit(const sim::CoreAccess& access) override;
  bool admit_stack_pointer(uint32_t value) override;
  void copied_unset(sim::InstructionPlace store, uint32_t to, uint32_t from) override;
  sim::AddressRange used_lock(uint32_t lock, int value, bool is_acquire) override;
  void called(uint32_t address, uint32_t target) override;
  void returned() override;

 private:
  struct LockUses {
    uint64_t acquires = 0;
    uint64_t releases = 0;
    /// Some use did not pass on exactly one slot.
    bool is_irregular = false;
  };

  const Region* traced_region(sim::InstructionPlace instruction) const;
  bool holds_slot(const Region& region, uint32_t slot) const;
  /// The slot that the core holds and that lies closest to `address`.
  sim::AddressRange nearest_slot(const Region& region, uint32_t address) const;
  std::optional<sim::AddressRange> admit_anywhere(const sim::CoreAccess& access);
  std::nullopt_t refuse(const sim::CoreAccess& access, const Region& region, bool is_traced);

  const ProgramSymbols& symbols_;
  bool is_strict_;
  std::vector<Region> buffers_;
  /// For each of the program's objects.
  std::vector<std::optional<Region>> objects_;
  std::array<LockUses, 64> locks_;
  std::vector<uint32_t> calls_;
  /// For a profile: the library's functions, by rising address, and the payer before each call.
  std::vector<uint32_t> library_functions_;
  std::vector<std::optional<uint32_t>> payers_;
  /// By word.
  std::unordered_map<uint32_t, Copy> copies_;
  std::optional<Violation> violation_;
};

}  // namespace heddle::debug
