#include "sim/memories.h"

#include <algorithm>
#include <cstring>

#include "sim/timing.h"

namespace heddle::sim {

static_assert(DataMemory::kBytes == resources(machine::TileKind::kCompute).memory_bytes);
static_assert(DataMemory::kBankBytes == machine::kComputeBankBytes);

TileMemory::TileMemory(machine::TileKind kind) {
  if (kind == machine::TileKind::kCompute) {
    compute_storage_ = std::make_unique<DataMemory>();
    bytes_ = compute_storage_->bytes;
    marks_ = compute_storage_->marks;
    return;
  }
  const size_t size = resources(kind).memory_bytes;
  storage_ = std::make_unique_for_overwrite<uint8_t[]>(2 * size);
  bytes_ = {storage_.get(), size};
  marks_ = {storage_.get() + size, size};
}

std::optional<uint32_t> TileMemory::first_unset(uint32_t offset, uint32_t size) const {
  if (offset >= used_) return offset;
  const uint32_t known = std::min(size, used_ - offset);
  const uint8_t* marks = &marks_[offset];
  // Marks that all equal the next one and begin with kSet are all kSet.
  if (marks[0] == DataMemory::kSet && std::memcmp(marks, marks + 1, known - 1) == 0) {
    return known == size ? std::nullopt : std::optional(used_);
  }
  while (*marks == DataMemory::kSet) ++marks;
  return marks - marks_.data();
}

void TileMemory::mark_set(uint32_t offset, uint32_t size) {
  if (offset > used_) std::memset(&marks_[used_], DataMemory::kUnset, offset - used_);
  std::memset(marks_.data() + offset, DataMemory::kSet, size);
  used_ = std::max(used_, offset + size);
}

void TileMemory::mark_unset(uint32_t offset, uint32_t size) {
  const std::span<uint8_t> rest = marks_.subspan(offset);
  std::memset(rest.data(), DataMemory::kUnset, std::min<size_t>(size, rest.size()));
}

DataMemory& TileMemory::open_to_core() {
  if (used_ < DataMemory::kBytes) mark_set(DataMemory::kBytes, 0);
  return *compute_storage_;
}

void TileMemory::occupy_banks(uint32_t offset, uint32_t size, BankTraffic traffic) {
  if (!compute_storage_) return;
  const uint32_t last = (offset + size - 1) / DataMemory::kBankBytes;
  for (uint32_t bank = offset / DataMemory::kBankBytes; bank <= last; ++bank) {
    BankTraffic& current = compute_storage_->traffic[bank];
    BankTraffic added = traffic;
    if (added.begin < core_lead_) {
      added.begin = std::clamp(current.end, core_lead_, core_lead_ + timing::kEpochCycles);
      added.end = added.begin + (traffic.end - traffic.begin);
    }
    if (added.begin <= current.end) {
      added.begin = std::min(added.begin, current.begin);
      added.end = std::max(added.end, current.end);
    }
    current = added;
  }
}

void TileMemory::forget() {
  used_ = 0;
  core_lead_ = 0;
  if (compute_storage_) compute_storage_->traffic = {};
}

TileMemory& Memories::of(machine::Tile tile) {
  std::optional<TileMemory>& memory = memories_[tile.index()];
  if (!memory) memory.emplace(tile.kind());
  return *memory;
}

void Memories::forget() {
  for (std::optional<TileMemory>& memory : memories_) {
    if (memory) memory->forget();
  }
}

}  // namespace heddle::sim
