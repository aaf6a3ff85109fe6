// What an array planner hands to a loader: a transaction, and the records that say how to bind it
// to a caller's arguments. The planner and the image format both use these types, and neither may
// depend on the other.
#pragma once

#include <string>
#include <vector>

#include "support/bits.h"
#include "support/symbols.h"

namespace heddle {

struct Executable {
  struct Parameter {
    std::string name;
    /// A scalar's type, or the element type of a buffer's view if it has one.
    std::string type;
    bool is_buffer = false;
    bool is_read = false;
    bool is_written = false;
    /// A scalar's size, or the least size of a buffer.
    uint64_t bytes = 0;
    /// The extents of a buffer's view; empty if they are not known.
    std::vector<uint64_t> shape;
  };

  /// A plain function's buffers have no size until they are bound, so the loader packs them into
  /// one block, which the transaction copies to `address` in the core's view of memory and back. It
  /// starts with a slot for each parameter (a value, or a buffer's address), then for each result.
  struct Frame {
    static constexpr uint32_t kSlotBytes = 8;
    static constexpr uint32_t kAlignment = 64;
    /// Each bank is a transfer of its own, so the gaps between buffers are not moved.
    static constexpr uint32_t kBankBytes = 16 * 1024;

    uint32_t address = 0;
    /// 0 for a pipeline, which has no frame.
    uint32_t capacity = 0;
  };

  /// How much of a record is moved.
  enum class Length : uint8_t {
    kWhole,
    /// As many bytes as its first 32-bit word says; for several records, the largest such count.
    kStated,
    /// As far as the packed frame uses it, and at least one word.
    kFrame,
  };

  /// The records of one lane in host memory.
  struct Transfer {
    /// A parameter's number; the number after the last one means the frame. Or kLogBuffer.
    uint32_t buffer = 0;
    bool is_output = false;
    Length length = Length::kWhole;
    uint64_t offset = 0;
    /// From the first byte of the first record to the end of the last.
    uint64_t span = 0;
    uint32_t record_bytes = 0;
    uint32_t count = 1;

    /// Records that state their length are dense and evenly spaced.
    uint64_t stride() const { return count > 1 ? (span - record_bytes) / (count - 1) : 0; }
    /// Where the last record ends if `moved` bytes of each are moved.
    uint64_t end(uint32_t moved) const { return offset + span - (record_bytes - moved); }
  };

  enum class PatchKind : uint8_t {
    /// 48 bits become the device address of byte `offset` of buffer `source`.
    kAddress,
    /// A descriptor's count of words falls by those that transfer `source` leaves unmoved.
    kLength,
    /// 64 bits become scalar parameter `source`, extended with zeros.
    kValue,
  };

  struct Patch {
    PatchKind kind = PatchKind::kAddress;
    /// In bytes from the start of the transaction.
    uint32_t position = 0;
    uint32_t source = 0;
    uint64_t offset = 0;

    uint32_t bytes() const { return kind == PatchKind::kLength ? 4 : 8; }
  };

  /// A distinct core program, for tools. The transaction holds the copies that are loaded.
  struct Program {
    std::string name;
    Bytes code;
    ProgramSymbols symbols;
  };

  /// What a worker prints (support/log.h). The transaction ends by copying each log to the host,
  /// one after another, into a buffer that the loader supplies.
  static constexpr uint32_t kLogBuffer = UINT32_MAX;
  struct Log {
    ArraySymbols::Tile tile;
    /// From the start of the tile's memory.
    uint32_t offset = 0;
    uint32_t bytes = 0;
  };

  std::string entry;
  uint32_t columns = 0;
  uint32_t worker_count = 0;
  std::vector<Parameter> parameters;
  std::vector<Parameter> results;
  Frame frame;
  Bytes transaction;
  std::vector<Transfer> transfers;
  std::vector<Patch> patches;
  std::vector<Log> logs;
  std::vector<Program> programs;
  /// Placement, memory maps and routes, for people and tools. Running needs none of it.
  std::string plan_json;
  ArraySymbols symbols;

  bool has_frame() const { return frame.capacity != 0; }
  uint32_t frame_buffer() const { return static_cast<uint32_t>(parameters.size()); }
  uint64_t log_bytes() const {
    uint64_t bytes = 0;
    for (const Log& log : logs) bytes += log.bytes;
    return bytes;
  }
  uint64_t frame_slot_bytes() const {
    return (parameters.size() + results.size()) * Frame::kSlotBytes;
  }
};

}  // namespace heddle
