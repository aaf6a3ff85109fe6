#include "sim/dma_memory.h"

#include <algorithm>

#include "sim/timing.h"

namespace heddle::sim {
namespace {

using machine::Direction;
using machine::TileKind;

constexpr uint32_t kWordBytes = 4;

bool holds_word(uint64_t base, size_t size, uint64_t address) {
  return address >= base && size >= kWordBytes && address - base <= size - kWordBytes;
}

const char* verb_of(Direction direction) {
  return direction == Direction::kMm2s ? "reads" : "writes";
}

/// How many words of `run` lie side by side.
uint32_t piece_words(const AddressRun& run) { return run.stride == kWordBytes ? run.words : 1; }

}  // namespace

Status DmaMemory::read(AddressWalk& walk, std::span<uint32_t> words, uint32_t pad_value,
                       uint64_t cycle) {
  for (size_t done = 0; done < words.size();) {
    AddressRun run = walk.run();
    if (run.padding) {
      run.words = std::min<size_t>(run.words, words.size() - done);
      std::fill_n(&words[done], run.words, pad_value);
    } else {
      uint64_t offset = HEDDLE_TRY(place(run, words.size() - done, cycle + done));
      const uint32_t piece = piece_words(run);
      for (uint32_t i = 0; i < run.words; i += piece, offset += run.stride) {
        const std::optional<uint32_t> unset =
            region_.memory ? region_.memory->first_unset(offset, kWordBytes * piece) : std::nullopt;
        if (unset) {
          context_.wreck.unset_transfer = {region_.tile, *unset};
          return Error(
              "reads offset {:#x} of the memory of tile {}, which nothing has written "
              "(every byte that is sent must be set, a struct's padding too)",
              *unset, region_.tile.text());
        }
        std::memcpy(&words[done + i], &region_.bytes[offset], size_t{kWordBytes} * piece);
      }
    }
    walk.advance(run.words);
    done += run.words;
  }
  if (channel_.tile.kind() == TileKind::kShim) context_.stats.host_bytes_read += words.size_bytes();
  return {};
}

Status DmaMemory::write(AddressWalk& walk, std::span<const uint32_t> words, uint64_t cycle) {
  for (size_t done = 0; done < words.size();) {
    AddressRun run = walk.run();
    uint64_t offset = HEDDLE_TRY(place(run, words.size() - done, cycle + done));
    const uint32_t piece = piece_words(run);
    for (uint32_t i = 0; i < run.words; i += piece, offset += run.stride) {
      std::memcpy(&region_.bytes[offset], &words[done + i], size_t{kWordBytes} * piece);
      if (region_.memory) region_.memory->mark_set(offset, kWordBytes * piece);
    }
    walk.advance(run.words);
    done += run.words;
  }
  if (channel_.tile.kind() == TileKind::kShim) {
    context_.stats.host_bytes_written += words.size_bytes();
  }
  return {};
}

Result<Lock> DmaMemory::find_lock(int number) const {
  const int locks = resources(channel_.tile.kind()).locks;
  const std::optional<machine::Tile> tile = window_tile(number / locks);
  if (!tile) return Error("uses lock {}, which is out of its reach", number);
  return Lock{*tile, number % locks};
}

std::optional<machine::Tile> DmaMemory::window_tile(uint64_t window) const {
  const std::optional<machine::Tile> tile =
      dma_window_tile(channel_.tile, static_cast<int>(window));
  if (!tile || tile->column >= context_.columns) return std::nullopt;
  if (tile != channel_.tile && channel_.number >= machine::kNeighbourChannels) return std::nullopt;
  return tile;
}

Status DmaMemory::enter_region(uint64_t address) {
  if (channel_.tile.kind() == TileKind::kShim) return enter_host_buffer(address);
  const uint64_t size = resources(channel_.tile.kind()).memory_bytes;
  const std::optional<machine::Tile> tile = window_tile(address / size);
  if (!tile) {
    return Error("{} address {:#x}, which is out of its reach", verb_of(channel_.direction),
                 address);
  }
  TileMemory& memory = context_.memories.of(*tile);
  region_ = {address / size * size, memory.bytes(), &memory, *tile};
  return {};
}

Status DmaMemory::enter_host_buffer(uint64_t address) {
  const HostBuffer* below = nullptr;
  for (const HostBuffer& buffer : context_.submission.buffers) {
    if (buffer.address <= address && (!below || buffer.address > below->address)) below = &buffer;
  }
  if (below == nullptr || !holds_word(below->address, below->bytes.size(), address)) {
    const std::string nearest = below == nullptr
                                    ? ""
                                    : fmt::format(" (offset {} from one of {} bytes)",
                                                  address - below->address, below->bytes.size());
    return Error("{} host address {:#x}, which is outside every buffer{}",
                 verb_of(channel_.direction), address, nearest);
  }
  if (channel_.direction == Direction::kS2mm && !below->writable) {
    return Error("writes host address {:#x}, which is in a buffer that is only for input", address);
  }
  region_ = {below->address, below->bytes};
  return {};
}

Result<uint64_t> DmaMemory::place(AddressRun& run, size_t limit, uint64_t cycle) {
  if (!holds_word(region_.address, region_.bytes.size(), run.address)) {
    HEDDLE_TRY(enter_region(run.address));
  }
  const uint64_t offset = run.address - region_.address;
  const uint64_t fitting = (region_.bytes.size() - kWordBytes - offset) / run.stride + 1;
  run.words = std::min<uint64_t>({run.words, limit, fitting});
  if (region_.memory) {
    const uint32_t period =
        run.stride == kWordBytes ? timing::kDenseBankPeriod : timing::kStridedBankPeriod;
    region_.memory->occupy_banks(offset, (run.words - 1) * run.stride + kWordBytes,
                                 {cycle, cycle + run.words, period});
  }
  return offset;
}

}  // namespace heddle::sim
