#include "target/xdna/array/design.h"

#include <algorithm>

namespace heddle::xdna {

Move ring_move(machine::Tile tile, const Ring& ring, int party) {
  const int amount = party == 0 ? ring.locks.replays : 1;
  machine::Descriptor descriptor{
      .address = machine::dma_address(tile, tile, ring.offset),
      .words = static_cast<uint32_t>(divide_up(ring.slot_bytes, 4)),
      .acquire =
          machine::LockUse{machine::dma_lock(tile, tile, ring.locks.acquired_by(party)), -amount},
      .release =
          machine::LockUse{machine::dma_lock(tile, tile, ring.locks.released_by(party)), amount}};
  // One descriptor steps through all the slots, so a deep ring costs no more than a shallow one.
  if (ring.slots > 1) descriptor.iteration = {.step = ring.stride() / 4, .wrap = ring.slots};
  return {.descriptor = descriptor};
}

std::string list_names(const std::vector<std::string>& names) {
  constexpr size_t kMostNames = 8;
  std::vector<std::string> items;
  for (const std::string& name : names) {
    const std::string item = "'" + name + "'";
    if (std::find(items.begin(), items.end(), item) != items.end()) continue;
    if (items.size() == kMostNames) {
      items.emplace_back("others");
      break;
    }
    items.push_back(item);
  }
  std::string text;
  for (size_t index = 0; index < items.size(); ++index) {
    if (index > 0) text += index + 1 == items.size() ? " and " : ", ";
    text += items[index];
  }
  return text;
}

}  // namespace heddle::xdna
