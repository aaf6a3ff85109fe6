#include "machine/array/registers.h"

#include <algorithm>

#include "machine/array/register_table.h"
#include "support/bits.h"

namespace heddle::machine {
namespace {

using enum RegisterRole;

// The parts of an offset in the LOCK_REQUEST window (aie-rt, xaie_locks_aieml.c).
constexpr RegisterField kRequestValue{"value", 2, 7};
constexpr RegisterField kRequestAcquire{"acquire", 9, 1};
constexpr RegisterField kRequestLock{"lock", 10, 6};

constexpr int kRoles = static_cast<int>(kSystem) + 1;
using RoleIndex = std::array<const TileRegister*, kRoles>;

consteval RoleIndex index_roles(TileKind kind) {
  RoleIndex index{};
  const auto rows = table::registers(kind);
  for (size_t i = rows.size(); i-- > 0;) index[static_cast<int>(rows[i].role)] = &rows[i];
  return index;
}

const TileRegister& first_with_role(TileKind kind, RegisterRole role) {
  static constexpr RoleIndex kByKind[] = {index_roles(TileKind::kShim),
                                          index_roles(TileKind::kMemory),
                                          index_roles(TileKind::kCompute)};
  const TileRegister* found = kByKind[static_cast<int>(kind)][static_cast<int>(role)];
  assert(found != nullptr);
  return *found;
}

uint32_t channel_address(Channel channel, RegisterRole s2mm, RegisterRole mm2s) {
  return register_address(channel.tile, channel.direction == Direction::kS2mm ? s2mm : mm2s,
                          channel.number);
}

}  // namespace

uint32_t TileRegister::mask() const {
  uint32_t bits = 0;
  for (const RegisterField& field : fields) bits |= field.mask();
  return bits;
}

std::span<const TileRegister> tile_registers(TileKind kind) { return table::registers(kind); }

std::optional<RegisterInstance> find_tile_register(TileKind kind, uint32_t offset) {
  const auto rows = table::registers(kind);
  auto row = std::partition_point(rows.begin(), rows.end(), [&](const TileRegister& candidate) {
    return candidate.offset <= offset;
  });
  // Instances interleave, as the words of descriptors do, so an earlier row may be the one.
  while (row != rows.begin()) {
    --row;
    const uint32_t distance = offset - row->offset;
    if (distance == 0) return RegisterInstance{&*row, 0};
    if (distance < row->count * row->stride && distance % row->stride == 0) {
      return RegisterInstance{&*row, distance / row->stride};
    }
  }
  return std::nullopt;
}

uint32_t register_address(Tile tile, RegisterRole role, int index) {
  const TileRegister& row = first_with_role(tile.kind(), role);
  assert(index >= 0 && static_cast<uint32_t>(index) < row.count);
  return array_address(tile, row.offset + static_cast<uint32_t>(index) * row.stride);
}

uint32_t control_address(Channel channel) {
  return channel_address(channel, kS2mmControl, kMm2sControl);
}

uint32_t queue_address(Channel channel) { return channel_address(channel, kS2mmQueue, kMm2sQueue); }

uint32_t status_address(Channel channel) {
  return channel_address(channel, kS2mmStatus, kMm2sStatus);
}

uint32_t LockRequest::address(Tile tile) const {
  return register_address(tile, kLockRequest) + kRequestLock.put(lock) +
         kRequestAcquire.put(acquire) + kRequestValue.put(value);
}

std::optional<LockRequest> LockRequest::at_offset(TileKind kind, uint32_t offset) {
  const uint32_t bits = offset - first_with_role(kind, kLockRequest).offset;
  if (bits >> kRequestLock.lsb >= static_cast<uint32_t>(resources(kind).locks)) return std::nullopt;
  return LockRequest{
      .lock = static_cast<int>(kRequestLock.get(bits)),
      .acquire = kRequestAcquire.get(bits) != 0,
      .value = static_cast<int>(sign_extend(kRequestValue.get(bits), kRequestValue.width))};
}

}  // namespace heddle::machine
