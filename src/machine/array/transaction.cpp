#include "machine/array/transaction.h"

#include "machine/array/registers.h"

namespace heddle::machine {
namespace {

enum Opcode : uint8_t {
  kOpWrite = 0,
  kOpBlockWrite = 1,
  kOpMaskWrite = 3,
  kOpMaskPoll = 4,
  kOpNoop = 5,
  kOpPreempt = 6,
  kOpMaskPollBusy = 7,
  kOpWaitForToken = 0x80,
  kOpPatchAddress = 0x81,
  kOpRecordTimer = 0x83,
};

struct Header {
  uint8_t major = 0;
  uint8_t minor = 1;
  uint8_t generation = 4;  // AIE2P.
  uint8_t rows = kRows;
  uint8_t columns = 0;
  uint8_t memory_rows = 1;
  uint16_t padding = 0;
  uint32_t operations = 0;
  uint32_t bytes = 0;
};
using HeaderBytes = std::array<uint8_t, 16>;

// The two words of a wait for tokens.
constexpr RegisterField kTokenDirection{"direction", 0, 8};
constexpr RegisterField kTokenRow{"row", 8, 8};
constexpr RegisterField kTokenColumn{"column", 16, 8};
constexpr RegisterField kTokenRows{"rows", 8, 8};
constexpr RegisterField kTokenColumns{"columns", 16, 8};
constexpr RegisterField kTokenChannel{"channel", 24, 8};

/// Where an operation keeps its parts, in words from its start. 0 stands for a part that it lacks.
struct Shape {
  OperationKind kind;
  /// The words that it has at least.
  uint8_t words;
  /// Its size in bytes. Without one, it has exactly `words`.
  uint8_t size;
  uint8_t address;
  /// The value, which a mask follows; or else the first word of what is particular to its kind.
  uint8_t operands;
};

std::optional<Shape> shape_of(uint8_t opcode, bool compact) {
  using enum OperationKind;
  switch (opcode) {
    case kOpWrite: return compact ? Shape{kWrite, 3, 0, 1, 2} : Shape{kWrite, 6, 5, 2, 4};
    case kOpBlockWrite:
      return compact ? Shape{kBlockWrite, 3, 2, 1, 3} : Shape{kBlockWrite, 4, 3, 2, 4};
    case kOpMaskWrite:
      return compact ? Shape{kMaskWrite, 4, 0, 1, 2} : Shape{kMaskWrite, 7, 6, 2, 4};
    case kOpMaskPoll:
    case kOpMaskPollBusy:
      return compact ? Shape{kMaskPoll, 4, 0, 1, 2} : Shape{kMaskPoll, 7, 6, 2, 4};
    case kOpWaitForToken: return Shape{kWaitForToken, 4, 1, 0, 2};
    case kOpPatchAddress: return Shape{kPatchAddress, 12, 1, 6, 8};
    case kOpNoop:
    case kOpPreempt: return Shape{kMarker, 1, 0, 0, 0};
    case kOpRecordTimer: return Shape{kMarker, 3, 1, 0, 0};
    default: return std::nullopt;
  }
}

uint32_t word_at(ByteSpan bytes, size_t index) { return load_bytes<uint32_t>(&bytes[4 * index]); }

class Reader {
 public:
  Reader(ByteSpan stream, const Header& header)
      : stream_(stream), columns_(header.columns), compact_(header.major == 1) {}

  size_t position() const { return position_; }

  /// Reads one operation, and moves on unless it is faulty.
  Status next(Operation& operation) {
    const ByteSpan rest = stream_.subspan(position_);
    if (rest.empty()) return Error("is missing");
    const std::optional<Shape> shape = shape_of(rest[0], compact_);
    if (!shape) return Error("has the unknown or unsupported opcode {:#x}", rest[0]);
    const size_t least = size_t{4} * shape->words;
    if (rest.size() < least) return Error("is cut short");
    const size_t size = shape->size == 0 ? least : word_at(rest, shape->size);
    if (size < least || size > rest.size() || size % 4 != 0) {
      return Error("cannot be {} bytes long", size);
    }
    operation.kind = shape->kind;
    operation.offset = static_cast<uint32_t>(position_);
    HEDDLE_TRY(read_operands(rest.first(size), *shape, operation));
    if (shape->address != 0) HEDDLE_TRY(read_address(rest, *shape, operation));
    position_ += size;
    return {};
  }

 private:
  Status read_operands(ByteSpan bytes, const Shape& shape, Operation& operation) const {
    const ByteSpan operands = bytes.subspan(size_t{4} * shape.operands);
    switch (shape.kind) {
      case OperationKind::kMaskWrite:
      case OperationKind::kMaskPoll: operation.mask = word_at(operands, 1); [[fallthrough]];
      case OperationKind::kWrite: operation.value = word_at(operands, 0); break;
      case OperationKind::kBlockWrite: operation.data = operands; break;
      case OperationKind::kPatchAddress:
        if (word_at(bytes, 4) != 0) return Error("has an unknown patch action");
        operation.argument = word_at(operands, 0);
        operation.argument_offset = load_bytes<uint64_t>(&operands[8]);
        break;
      case OperationKind::kWaitForToken:
        return read_channels(word_at(operands, 0), word_at(operands, 1), operation);
      case OperationKind::kMarker: break;
    }
    return {};
  }

  Status read_channels(uint32_t first, uint32_t second, Operation& operation) const {
    const Tile corner{static_cast<int>(kTokenColumn.get(first)),
                      static_cast<int>(kTokenRow.get(first))};
    const uint32_t direction = kTokenDirection.get(first);
    const auto number = static_cast<int>(kTokenChannel.get(second));
    operation.columns = static_cast<int>(kTokenColumns.get(second));
    operation.rows = static_cast<int>(kTokenRows.get(second));
    const Tile far{corner.column + operation.columns - 1, corner.row + operation.rows - 1};
    if (direction > 1 || operation.columns == 0 || operation.rows == 0 || !in_partition(far) ||
        number >= resources(corner.kind()).channels || number >= resources(far.kind()).channels) {
      return Error("waits for channels that the partition does not have");
    }
    operation.channel = {corner, static_cast<Direction>(direction), number};
    return {};
  }

  Status read_address(ByteSpan bytes, const Shape& shape, Operation& operation) const {
    const bool wide = !compact_ && shape.kind != OperationKind::kBlockWrite;
    const uint64_t address = wide ? load_bytes<uint64_t>(&bytes[size_t{4} * shape.address])
                                  : word_at(bytes, shape.address);
    operation.address = static_cast<uint32_t>(address);
    if (address != operation.address || !in_partition(tile_of_address(operation.address))) {
      return Error("has the address {:#x}, which is in no tile of {} columns and {} rows", address,
                   columns_, kRows);
    }
    if (address % 4 != 0) return Error("has the misaligned address {:#x}", address);
    if (offset_of_address(operation.address) + operation.data.size() > array_address({0, 1}, 0)) {
      return Error("writes past the end of tile {}", tile_of_address(operation.address).text());
    }
    return {};
  }

  bool in_partition(Tile tile) const { return tile.exists() && tile.column < columns_; }

  ByteSpan stream_;
  int columns_;
  bool compact_;
  size_t position_ = sizeof(Header);
};

Result<Header> read_header(ByteSpan stream) {
  if (stream.size() < sizeof(Header)) {
    return Error("not a transaction stream: {} bytes are too few for a header", stream.size());
  }
  const auto header = std::bit_cast<Header>(load_bytes<HeaderBytes>(stream.data()));
  constexpr Header kOurs;
  if (header.major + header.minor != 1) {
    return Error("not a transaction stream of version 0.1 or 1.0: its header says {}.{}",
                 header.major, header.minor);
  }
  // aie-rt also has a number for each of the two steppings of Strix.
  if (header.generation != kOurs.generation && header.generation != 8 && header.generation != 9) {
    return Error("the transaction stream is for device generation {}, but XDNA2 is generation {}",
                 header.generation, kOurs.generation);
  }
  if (header.rows != kOurs.rows || header.memory_rows != kOurs.memory_rows || header.columns == 0 ||
      header.columns > kColumns) {
    return Error(
        "the transaction stream is for {} columns and {} rows, {} of them memory; "
        "XDNA2 has up to {} columns and {} rows, {} of them memory",
        header.columns, header.rows, header.memory_rows, kColumns, kOurs.rows, kOurs.memory_rows);
  }
  if (header.bytes != stream.size()) {
    return Error("the transaction stream has {} bytes, but its header says {}", stream.size(),
                 header.bytes);
  }
  if (header.operations > kMaxOperations) {
    return Error("the transaction stream claims {} operations; the limit is {}", header.operations,
                 kMaxOperations);
  }
  return header;
}

}  // namespace

Result<Transaction> read_transaction(ByteSpan stream) {
  const Header header = HEDDLE_TRY(read_header(stream));
  Transaction transaction{.columns = header.columns};
  // The smallest operation that does anything has three words.
  transaction.operations.reserve(std::min<size_t>(header.operations, stream.size() / 12));
  Reader reader(stream, header);
  for (uint32_t i = 0; i < header.operations; ++i) {
    const Status status = reader.next(transaction.operations.emplace_back());
    if (!status.ok()) {
      return Error("operation {} of the transaction stream, at byte {:#x}, {}", i,
                   reader.position(), status.error().message());
    }
  }
  if (reader.position() != stream.size()) {
    return Error("the transaction stream has {} more bytes after its {} operations",
                 stream.size() - reader.position(), header.operations);
  }
  return transaction;
}

TransactionWriter::TransactionWriter(int columns) {
  append_bytes(bytes_, Header{.columns = static_cast<uint8_t>(columns), .bytes = sizeof(Header)});
}

size_t TransactionWriter::write(uint32_t address, uint32_t value) {
  return append({kOpWrite, 0, address, 0, value, 24}, 4);
}

size_t TransactionWriter::block_write(uint32_t address, std::span<const uint32_t> words) {
  return block_write_bytes(address,
                           {reinterpret_cast<const uint8_t*>(words.data()), words.size_bytes()});
}

size_t TransactionWriter::block_write_bytes(uint32_t address, ByteSpan bytes) {
  const Tile tile = tile_of_address(address);
  const auto place = static_cast<uint32_t>(tile.column | tile.row << 8);
  const auto size = static_cast<uint32_t>(16 + align_up(bytes.size(), 4));
  return append({kOpBlockWrite, place, address, size}, 4, bytes);
}

size_t TransactionWriter::mask_write(uint32_t address, uint32_t mask, uint32_t value) {
  return append({kOpMaskWrite, 0, address, 0, value, mask, 28}, 4);
}

size_t TransactionWriter::mask_poll(uint32_t address, uint32_t mask, uint32_t value) {
  return append({kOpMaskPoll, 0, address, 0, value, mask, 28}, 4);
}

size_t TransactionWriter::patch_address(uint32_t address, uint32_t argument,
                                        uint64_t argument_offset) {
  const auto low = static_cast<uint32_t>(argument_offset);
  const auto high = static_cast<uint32_t>(argument_offset >> 32);
  return append({kOpPatchAddress, 48, 0, 0, 0, 0, address, 0, argument, 0, low, high}, 10);
}

void TransactionWriter::wait_for_token(Channel channel, int columns, int rows) {
  const uint32_t first = kTokenDirection.put(static_cast<uint32_t>(channel.direction)) |
                         kTokenRow.put(channel.tile.row) | kTokenColumn.put(channel.tile.column);
  const uint32_t second =
      kTokenRows.put(rows) | kTokenColumns.put(columns) | kTokenChannel.put(channel.number);
  append({kOpWaitForToken, 16, first, second}, 0);
}

size_t TransactionWriter::append(std::initializer_list<uint32_t> words, size_t word,
                                 ByteSpan data) {
  const size_t start = bytes_.size();
  const auto* first = reinterpret_cast<const uint8_t*>(words.begin());
  bytes_.insert(bytes_.end(), first, first + 4 * words.size());
  bytes_.insert(bytes_.end(), data.begin(), data.end());
  bytes_.resize(align_up(bytes_.size(), 4));

  auto header = std::bit_cast<Header>(load_bytes<HeaderBytes>(bytes_.data()));
  ++header.operations;
  header.bytes = static_cast<uint32_t>(bytes_.size());
  store_bytes(bytes_.data(), header);
  return start + 4 * word;
}

}  // namespace heddle::machine
