// Lets a debugger follow a core: vet each access to memory, and count each bundle.
//
// A watched program is translated with further operations, so an unwatched one pays nothing. To
// keep a watched one fast too, the debugger answers with a whole range of addresses, and is asked
// again only when that instruction leaves it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace heddle::sim {

/// Each level includes the one before.
enum class Watching : uint8_t { kNothing, kAccesses, kCycles };

struct InstructionPlace {
  /// Of its bundle.
  uint32_t address = 0;
  /// A machine::Slot.
  uint8_t slot = 0;
};

struct CoreAccess {
  InstructionPlace instruction;
  bool is_store = false;
  uint32_t address = 0;
  uint32_t bytes = 0;
  /// For a store, a bit for each byte that it gives a new value.
  uint64_t changes = 0;
};

struct AddressRange {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool holds(uint32_t address, uint32_t bytes) const {
    return address >= begin && address + bytes <= end;
  }
};

struct BundleCycles {
  uint64_t issued = 0;
  /// Lost to conflicts over memory banks.
  uint64_t stalled = 0;
  /// For a lock or a stream.
  uint64_t waited = 0;
};

/// One for each core. It is called from any thread, but from one at a time.
class CoreWatch {
 public:
  /// A range around the access that this instruction may use until the core next uses a lock.
  /// If it does not hold the access, that is admitted just this once. None stops the core.
  virtual std::optional<AddressRange> admit(const CoreAccess& access) = 0;
  /// False stops the core.
  virtual bool admit_stack_pointer(uint32_t value) = 0;
  /// `store` copies garbage to `to` that was loaded from the unset byte at `from`.
  virtual void copied_unset(InstructionPlace store, uint32_t to, uint32_t from) = 0;
  /// With the core's own numbers, once it has been granted. Returns the bytes, in the lock's tile,
  /// whose content the program may no longer rely on. They count as unset again.
  virtual AddressRange used_lock(uint32_t lock, int value, bool is_acquire) = 0;
  /// After the delay slots of the call at `address`, and after those of a return.
  virtual void called(uint32_t address, uint32_t target) = 0;
  virtual void returned() = 0;

  /// Bundles are at even addresses. Empty unless cycles are watched.
  const std::vector<BundleCycles>& cycles_by_half_address() const { return cycles_; }
  /// Likewise, those that were charged to the call at each address.
  const std::vector<BundleCycles>& charges_by_half_address() const { return charges_; }

  // The rest is for the simulator.

  void begin(Watching watching, size_t program_bytes) {
    ranges_.assign(site_of({static_cast<uint32_t>(program_bytes) + 2}), {});
    admitted_.clear();
    if (watching != Watching::kCycles) return;
    cycles_.resize(program_bytes / 2 + 1);
    charges_.resize(cycles_.size());
  }

  /// A dense number for an instruction in one of the first four slots, which reach memory.
  static constexpr uint32_t site_of(InstructionPlace place) {
    return place.address * 2 + place.slot % 4;
  }
  static constexpr InstructionPlace place_of(uint32_t site) {
    return {site / 4 * 2, static_cast<uint8_t>(site % 4)};
  }

  AddressRange range(uint32_t site) const { return ranges_[site]; }
  void remember(uint32_t site, AddressRange range) {
    if (ranges_[site].end == 0) admitted_.push_back(site);
    ranges_[site] = range;
  }
  void forget_ranges() {
    for (const uint32_t site : admitted_) ranges_[site] = {};
    admitted_.clear();
  }

  /// Null unless cycles are watched.
  BundleCycles* cycles_at(uint32_t address) {
    if (address / 2 >= cycles_.size()) return nullptr;
    return payer_ ? &charges_[*payer_ / 2] : &cycles_[address / 2];
  }

 protected:
  ~CoreWatch() = default;

  /// While it is set, cycles count for the call at this address, and not for their own bundles.
  std::optional<uint32_t> payer_;

 private:
  std::vector<AddressRange> ranges_;
  std::vector<uint32_t> admitted_;
  std::vector<BundleCycles> cycles_;
  std::vector<BundleCycles> charges_;
};

}  // namespace heddle::sim
