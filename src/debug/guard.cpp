#include "debug/guard.h"

#include <algorithm>

#include "machine/core/vector_modes.h"
#include "support/source_files.h"

namespace heddle::debug {
namespace {

using machine::kVectorBytes;
using sim::AddressRange;

/// More than the frames that fit a tile: only hand-written code that never returns gets there.
constexpr size_t kMaxCalls = 1 << 16;
constexpr size_t kMaxCallsOfCopy = 8;

}  // namespace

Guard::Guard(const Atlas& atlas, const Atlas::Worker& worker, bool is_strict)
    : symbols_(atlas.symbols(worker)), is_strict_(is_strict), buffers_(atlas.buffers(worker)) {
  for (const ProgramSymbols::Object& object : symbols_.objects) {
    objects_.push_back(atlas.region(worker, object));
  }
  for (const ProgramSymbols::Function& function : symbols_.functions) {
    const auto row = std::ranges::lower_bound(symbols_.lines.rows, function.address, {},
                                              &LineTable::Row::address);
    if (row != symbols_.lines.rows.end() && is_library_file(symbols_.lines.files[row->file])) {
      library_functions_.push_back(function.address);
    }
  }
  buffers_.push_back({"static data and the stack", symbols_.memory_begin,
                      symbols_.memory_end - symbols_.memory_begin});
}

void Guard::restart() {
  locks_ = {};
  while (!calls_.empty()) returned();
}

const Guard::Copy* Guard::copy_at(uint32_t address) const {
  const auto found = copies_.find(address / 4);
  return found != copies_.end() ? &found->second : nullptr;
}

std::optional<AddressRange> Guard::admit(const sim::CoreAccess& access) {
  if (!is_strict_) return AddressRange{0, UINT32_MAX};
  const Region* region = traced_region(access.instruction);
  if (region == nullptr) return admit_anywhere(access);
  const AddressRange slot = nearest_slot(*region, access.address);
  if (slot.holds(access.address, access.bytes)) return slot;
  return refuse(access, *region, /*is_traced=*/true);
}

std::optional<AddressRange> Guard::admit_anywhere(const sim::CoreAccess& access) {
  const Region* nearest = nullptr;
  AddressRange slot;
  for (const Region& region : buffers_) {
    const AddressRange other = nearest_slot(region, access.address);
    if (other.holds(access.address, access.bytes)) return other;
    if (nearest != nullptr && distance(other, access.address) >= distance(slot, access.address))
      continue;
    nearest = &region;
    slot = other;
  }
  if (access.bytes <= 4 || distance(slot, access.address) > kVectorBytes) {
    return refuse(access, *nearest, /*is_traced=*/false);
  }
  // A vector that is unaligned or ragged is moved as the aligned ones around it. What lies outside
  // the buffer is then written back as it was.
  for (uint32_t byte = 0; byte < std::min(access.bytes, kVectorBytes); ++byte) {
    if ((access.changes >> byte & 1) == 0 || slot.holds(access.address + byte, 1)) continue;
    return refuse({access.instruction, true, access.address + byte, 1}, *nearest,
                  /*is_traced=*/false);
  }
  return slot;
}

std::nullopt_t Guard::refuse(const sim::CoreAccess& access, const Region& region, bool is_traced) {
  // Pointers have 20 bits, so a small negative index wraps.
  constexpr unsigned kPointerBits = 20;
  constexpr int64_t kNearby = 4096;
  const int64_t offset = sign_extend(
      (access.address - nearest_slot(region, access.address).begin) & low_mask(kPointerBits),
      kPointerBits);
  std::string detail = fmt::format("{} byte{} at ", access.bytes, access.bytes == 1 ? "" : "s");
  if (is_traced || (offset > -kNearby && offset < region.slot_bytes + kNearby)) {
    detail +=
        fmt::format("offset {} of {}, which has {} bytes", offset, region.name, region.slot_bytes);
  } else {
    detail += fmt::format("{:#x}, which is in no buffer", access.address);
  }
  violation_ = {fmt::format("out-of-bounds {}", access.is_store ? "store" : "load"), detail,
                !is_traced && access.address < kNearby ? "the pointer may be null" : ""};
  return std::nullopt;
}

const Region* Guard::traced_region(sim::InstructionPlace instruction) const {
  for (const ProgramSymbols::Access& access : std::ranges::equal_range(
           symbols_.accesses, instruction.address, {}, &ProgramSymbols::Access::address)) {
    if (access.slot == instruction.slot && objects_[access.object])
      return &*objects_[access.object];
  }
  return nullptr;
}

bool Guard::holds_slot(const Region& region, uint32_t slot) const {
  const auto locks = std::span(locks_).subspan(region.first_lock, region.locks);
  uint64_t acquires = 0;
  uint64_t releases = 0;
  for (const LockUses& lock : locks) {
    if (lock.is_irregular) return true;
    acquires += lock.acquires;
    releases += lock.releases;
  }
  if (acquires <= releases) return true;
  return std::ranges::any_of(locks, [&](const LockUses& lock) {
    const uint64_t age = (lock.acquires + region.slots - 1 - slot) % region.slots;
    return lock.acquires != 0 && age < acquires - releases;
  });
}

AddressRange Guard::nearest_slot(const Region& region, uint32_t address) const {
  std::optional<AddressRange> nearest;
  for (uint32_t slot = 0; slot < region.slots; ++slot) {
    if (!holds_slot(region, slot)) continue;
    if (!nearest || distance(region.slot(slot), address) < distance(*nearest, address)) {
      nearest = region.slot(slot);
    }
  }
  return *nearest;
}

bool Guard::admit_stack_pointer(uint32_t value) {
  if (!is_strict_ || value <= symbols_.stack_end) return true;
  violation_ = {
      "stack overflow",
      fmt::format("{} nested calls need {} bytes, but the stack has {}", calls_.size(),
                  value - symbols_.stack_begin, symbols_.stack_end - symbols_.stack_begin),
      "recurse less deeply, or raise --stack-bytes"};
  return false;
}

void Guard::copied_unset(sim::InstructionPlace store, uint32_t to, uint32_t from) {
  const Copy* earlier = copy_at(from);
  const uint32_t source = earlier != nullptr ? earlier->source : from;
  Copy& copy = copies_[to / 4];
  copy.store = store;
  copy.source = source;
  const auto innermost = calls().last(std::min(calls_.size(), kMaxCallsOfCopy));
  copy.calls.assign(innermost.begin(), innermost.end());
}

AddressRange Guard::used_lock(uint32_t lock, int value, bool is_acquire) {
  LockUses& uses = locks_[lock];
  ++(is_acquire ? uses.acquires : uses.releases);
  uses.is_irregular |= value != (is_acquire ? -1 : 1);
  if (!is_strict_ || !is_acquire || uses.is_irregular) return {};
  // A buffer's first lock counts its empty slots.
  for (const Region& buffer : buffers_) {
    if (buffer.locks != 0 && buffer.first_lock == lock) {
      return buffer.slot((uses.acquires - 1) % buffer.slots);
    }
  }
  return {};
}

void Guard::called(uint32_t address, uint32_t target) {
  if (calls_.size() == kMaxCalls) return;
  calls_.push_back(address);
  payers_.push_back(payer_);
  // The user cannot change the library, but can change the line that calls it.
  const bool is_library = std::ranges::binary_search(library_functions_, target);
  payer_ = is_library ? std::optional(payer_.value_or(address)) : std::nullopt;
}

void Guard::returned() {
  if (calls_.empty()) return;
  calls_.pop_back();
  payer_ = payers_.back();
  payers_.pop_back();
}

}  // namespace heddle::debug
