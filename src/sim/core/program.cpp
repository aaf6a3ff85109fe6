#include "sim/core/program.h"

namespace heddle::sim {
namespace {

/// Compiled code needs a few for each of its blocks, of which a tile holds at most a thousand.
constexpr size_t kMaxLinks = 100'000;

}  // namespace

CoreProgram::CoreProgram(ByteSpan bytes, Sharing sharing, Watching watching)
    : bytes_(bytes.begin(), bytes.end()),
      sharing_(sharing),
      watching_(watching),
      starts_bundle_(bytes.size()) {
  for (size_t address = 0; address < bytes.size();
       address += machine::bundle_length(bytes[address])) {
    starts_bundle_[address] = true;
  }
  entry_ = &block_for({});
}

Result<const Block*> CoreProgram::link(const Block& from, uint32_t target,
                                       uint32_t loop_end) const {
  BlockKey key = from.exit;
  if (target != kNowhere) {
    HEDDLE_TRY(check_target(target));
    key.address = target;
  }
  key.loop_end = loop_end >= key.address ? loop_end : kNowhere;

  const std::lock_guard lock(mutex_);
  if (const Block* known = known_successor(from, target, loop_end)) return known;
  if (links_.size() == kMaxLinks) {
    return Error("the program takes more than {} different ways between its blocks", kMaxLinks);
  }
  const Block* block = &block_for(key);
  links_.push_back({target, loop_end, block, from.links.load(std::memory_order_relaxed)});
  from.links.store(&links_.back(), std::memory_order_release);
  return block;
}

Status CoreProgram::check_target(uint32_t target) const {
  if (target == Core::kReturnAddress) return {};
  if (target % machine::kTargetAlignment != 0) {
    return Error("misaligned branch target {:#06x}: it must be a multiple of {}", target,
                 machine::kTargetAlignment);
  }
  if (target >= bytes_.size()) return Error("branch target {:#06x} is outside the program", target);
  if (!starts_bundle_[target]) return Error("branch target {:#06x} is inside a bundle", target);
  return {};
}

const Block& CoreProgram::block_for(const BlockKey& key) const {
  const auto bundle_at = [&](uint32_t address) -> const LoweredBundle& {
    const auto known = bundles_.find(address);
    if (known != bundles_.end()) return known->second;
    return bundles_.emplace(address, lower_bundle(bytes_, address)).first->second;
  };
  const auto [entry, is_new] = blocks_.try_emplace(key);
  if (is_new) translate(key, sharing_, watching_, bundle_at, entry->second);
  return entry->second;
}

std::string CoreProgram::describe(uint32_t address) const {
  const auto bundle =
      machine::decode_bundle(ByteSpan(bytes_).subspan(std::min<size_t>(address, bytes_.size())));
  if (!bundle.ok()) return fmt::format("{:#06x}", address);
  return fmt::format("{:#06x} `{}`", address, machine::to_text(*bundle));
}

std::shared_ptr<const CoreProgram> decode_program(ByteSpan bytes, Sharing sharing,
                                                  Watching watching) {
  return std::make_shared<const CoreProgram>(bytes, sharing, watching);
}

}  // namespace heddle::sim
