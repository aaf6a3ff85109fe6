// The firmware's transaction format: a header, then operations that it runs in order.
//
// An operation of version 0.1 carries its own size, and writers differ: a masked write is 32 bytes
// from aie-rt and 28 from mlir-aie. Version 1.0 is aie-rt's compact form. We read them all, and
// write what mlir-aie writes, since that runs on every NPU.
//
// Sources: aie-rt (xaiegbl.h, xaie_helper.c) and mlir-aie (TxnEncoding.h).
#pragma once

#include <vector>

#include "machine/array/dma.h"
#include "support/bits.h"
#include "support/error.h"

namespace heddle::machine {

enum class OperationKind : uint8_t {
  kWrite,
  kBlockWrite,
  kMaskWrite,
  /// Waits until the masked bits of a register have a value.
  kMaskPoll,
  /// Waits for a completion token from each of a block of channels.
  kWaitForToken,
  /// Sets a shim descriptor's host address to that of an argument, plus an offset.
  kPatchAddress,
  /// No effect on the array: padding, a preemption point or a time stamp.
  kMarker,
};

struct Operation {
  OperationKind kind = OperationKind::kMarker;
  /// Where the operation starts in the stream.
  uint32_t offset = 0;
  /// An array address.
  uint32_t address = 0;
  uint32_t value = 0;
  uint32_t mask = ~0U;
  /// The words of kBlockWrite, inside the stream.
  ByteSpan data;

  // kWaitForToken: the block's south-western channel, and its size.
  Channel channel;
  int columns = 0;
  int rows = 0;

  // kPatchAddress.
  uint32_t argument = 0;
  uint64_t argument_offset = 0;
};

constexpr uint32_t kMaxOperations = 1 << 22;

struct Transaction {
  /// The width of the partition that the stream is for.
  int columns = 0;
  std::vector<Operation> operations;
};

/// Checks the framing, the device generation, and that each operation names a tile of the
/// partition. The result points into `stream`.
Result<Transaction> read_transaction(ByteSpan stream);

/// A function that returns a number returns the offset in the stream of the value or the first data
/// word that it wrote, so that a loader can patch it.
class TransactionWriter {
 public:
  explicit TransactionWriter(int columns);

  size_t write(uint32_t address, uint32_t value);
  size_t block_write(uint32_t address, std::span<const uint32_t> words);
  /// Fills the last word up with zeros.
  size_t block_write_bytes(uint32_t address, ByteSpan bytes);
  size_t mask_write(uint32_t address, uint32_t mask, uint32_t value);
  size_t mask_poll(uint32_t address, uint32_t mask, uint32_t value);
  /// `address` is that of word kShimAddressWord of a descriptor. The value is `argument_offset`, 64
  /// bits.
  size_t patch_address(uint32_t address, uint32_t argument, uint64_t argument_offset);
  void wait_for_token(Channel channel, int columns = 1, int rows = 1);

  void reserve(size_t bytes) { bytes_.reserve(bytes); }
  /// The stream so far, which is always complete.
  const Bytes& bytes() const { return bytes_; }

 private:
  /// Appends an operation, and returns the offset of its word number `word`.
  size_t append(std::initializer_list<uint32_t> words, size_t word, ByteSpan data = {});

  Bytes bytes_;
};

}  // namespace heddle::machine
