// A program and the blocks that cores have needed of it so far.
//
// Blocks are translated on first use, under a lock, and never change or go away. To its users the
// program is a constant: a block is the same whoever asks for it, and whenever.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "sim/core/block.h"

namespace heddle::sim {

class CoreProgram {
 public:
  CoreProgram(ByteSpan bytes, Sharing sharing, Watching watching);

  const Block& entry() const { return *entry_; }

  /// The block after `from`, if a core has gone that way before. `target` may be kNowhere.
  static const Block* known_successor(const Block& from, uint32_t target, uint32_t loop_end) {
    const Link* link = from.links.load(std::memory_order_acquire);
    while (link != nullptr && (link->target != target || link->loop_end != loop_end)) {
      link = link->next;
    }
    return link == nullptr ? nullptr : link->block;
  }

  /// Checks the way, translates what lies there, and makes it known.
  Result<const Block*> link(const Block& from, uint32_t target, uint32_t loop_end) const;

  /// "0x01a0 `acq #48, r1`".
  std::string describe(uint32_t address) const;

 private:
  Status check_target(uint32_t target) const;
  const Block& block_for(const BlockKey& key) const;

  Bytes bytes_;
  Sharing sharing_;
  Watching watching_;
  std::vector<bool> starts_bundle_;

  mutable std::mutex mutex_;
  mutable std::map<uint32_t, LoweredBundle> bundles_;
  mutable std::map<BlockKey, Block> blocks_;
  mutable std::deque<Link> links_;
  const Block* entry_;
};

}  // namespace heddle::sim
