#include "target/xdna/array/portable.h"

#include <map>

#include "machine/array/transaction.h"

namespace heddle::xdna {

Result<Bytes> portable_transaction(const Executable& executable) {
  using machine::OperationKind;
  // One entry more than there are parameters, for the frame.
  std::vector<uint32_t> argument_of_buffer = {0};
  for (const Executable::Parameter& parameter : executable.parameters) {
    const bool counts = parameter.is_buffer && !executable.has_frame();
    argument_of_buffer.push_back(argument_of_buffer.back() + (counts ? 1 : 0));
  }
  constexpr uint32_t kAddressOffset = 4 * machine::kShimAddressWord;
  std::map<const uint8_t*, const Executable::Patch*> patch_by_descriptor;
  for (const Executable::Patch& patch : executable.patches) {
    if (patch.kind == Executable::PatchKind::kAddress && patch.position >= kAddressOffset) {
      patch_by_descriptor[&executable.transaction[patch.position - kAddressOffset]] = &patch;
    }
  }

  const machine::Transaction original =
      HEDDLE_TRY(machine::read_transaction(executable.transaction));
  machine::TransactionWriter writer(original.columns);
  for (const machine::Operation& operation : original.operations) {
    switch (operation.kind) {
      case OperationKind::kWrite: writer.write(operation.address, operation.value); break;
      case OperationKind::kBlockWrite:
        writer.block_write_bytes(operation.address, operation.data);
        break;
      case OperationKind::kMaskWrite:
        writer.mask_write(operation.address, operation.mask, operation.value);
        break;
      case OperationKind::kWaitForToken:
        writer.wait_for_token(operation.channel, operation.columns, operation.rows);
        break;
      default: return Error("the transaction has an operation that heddle does not write");
    }
    const auto found = patch_by_descriptor.find(operation.data.data());
    if (found == patch_by_descriptor.end()) continue;
    const Executable::Patch& patch = *found->second;
    // The logs come last, after the frame if there is one.
    const uint32_t argument = patch.source == Executable::kLogBuffer
                                  ? argument_of_buffer.back() + (executable.has_frame() ? 1 : 0)
                                  : argument_of_buffer[patch.source];
    writer.patch_address(operation.address + kAddressOffset, argument, patch.offset);
  }
  return writer.bytes();
}

}  // namespace heddle::xdna
