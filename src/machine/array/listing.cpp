#include "machine/array/listing.h"

#include "machine/array/registers.h"
#include "machine/array/stream_switch.h"

namespace heddle::machine {
namespace {

using enum RegisterRole;

std::optional<RegisterInstance> register_at(uint32_t address) {
  return find_tile_register(tile_of_address(address).kind(), offset_of_address(address));
}

bool is_memory(RegisterRole role) { return role == kDataMemory || role == kProgramMemory; }

/// What tells an instance from the others of its register: a port, an offset or a number.
std::string instance_text(TileKind kind, RegisterInstance instance) {
  const auto [info, index] = instance;
  if (is_memory(info->role)) return fmt::format("+{:#x}", index * info->stride);
  if (info->role == kMasterConfig || info->role == kSlaveConfig) {
    const PortSide side = info->role == kMasterConfig ? PortSide::kMaster : PortSide::kSlave;
    return fmt::format("[{}]", ports(kind, side)[index].text());
  }
  if (info->role == kSlaveSlot) {
    return fmt::format("[{},{}]", ports(kind, PortSide::kSlave)[index / kSlotsPerPort].text(),
                       index % kSlotsPerPort);
  }
  return info->count > 1 ? fmt::format("[{}]", index) : "";
}

/// Where a master port takes its data from, which the bare field does not show.
std::string source_text(TileKind kind, const MasterConfig& config) {
  if (!config.enabled) return "";
  if (config.packet) {
    return fmt::format(" (from arbiter {}, selects {:#06b})", config.arbiter, config.selects);
  }
  const auto slaves = ports(kind, PortSide::kSlave);
  if (static_cast<size_t>(config.slave) >= slaves.size()) return " (from no port)";
  return fmt::format(" (from {})", slaves[config.slave].text());
}

/// A whole register shows the fields that are not zero; a masked part shows each field in the mask.
std::string fields_text(uint32_t address, uint32_t value, uint32_t mask) {
  const std::optional<RegisterInstance> instance = register_at(address);
  if (!instance || is_memory(instance->info->role)) return "";
  const uint32_t shown = mask == ~0U ? value : mask;
  std::string text;
  for (const RegisterField& field : instance->info->fields) {
    if ((field.mask() & shown) == 0) continue;
    const uint32_t content = field.get(value & mask);
    if (field.name.ends_with("_VALUE") && instance->info->role == kDescriptor) {
      text += fmt::format(" {}={}", field.name, sign_extend(content, field.width));
    } else if (field.name.starts_with("BASE_ADDRESS")) {
      text += fmt::format(" {}={:#x}", field.name, content);
    } else {
      text += fmt::format(" {}={}", field.name, content);
    }
  }
  if (instance->info->role == kMasterConfig && mask == ~0U) {
    text += source_text(tile_of_address(address).kind(), MasterConfig::decode(value));
  }
  return text;
}

std::string access_text(uint32_t address, uint32_t value, uint32_t mask = ~0U) {
  const std::string masked = mask == ~0U ? "" : fmt::format(" & {:#010x}", mask);
  return fmt::format("{}{} = {:#010x}{}", describe_address(address), masked, value,
                     fields_text(address, value, mask));
}

std::string block_text(const Operation& operation) {
  const size_t words = operation.data.size() / 4;
  std::string text = fmt::format("{}, {} words", describe_address(operation.address), words);
  const std::optional<RegisterInstance> first = register_at(operation.address);
  if (first && is_memory(first->info->role)) return text;
  for (uint32_t i = 0; i < words; ++i) {
    const auto value = load_bytes<uint32_t>(&operation.data[size_t{4} * i]);
    text += fmt::format("\n{:22}{}", "", access_text(operation.address + 4 * i, value));
  }
  return text;
}

std::string operands_text(const Operation& operation) {
  switch (operation.kind) {
    case OperationKind::kWrite:
    case OperationKind::kMaskWrite:
    case OperationKind::kMaskPoll:
      return access_text(operation.address, operation.value, operation.mask);
    case OperationKind::kBlockWrite: return block_text(operation);
    case OperationKind::kWaitForToken:
      if (operation.columns * operation.rows == 1) return operation.channel.text();
      return fmt::format("{}, over {} columns and {} rows", operation.channel.text(),
                         operation.columns, operation.rows);
    case OperationKind::kPatchAddress:
      return fmt::format("{} = argument {} + {:#x}", describe_address(operation.address),
                         operation.argument, operation.argument_offset);
    case OperationKind::kMarker: return "(no effect on the array)";
  }
  unreachable("unknown kind of operation");
}

}  // namespace

std::string describe_address(uint32_t address) {
  const Tile tile = tile_of_address(address);
  const uint32_t offset = offset_of_address(address);
  if (const auto request = LockRequest::at_offset(tile.kind(), offset)) {
    return fmt::format("tile {} LOCK_REQUEST[{} lock {} with {}]", tile.text(),
                       request->acquire ? "acquire" : "release", request->lock, request->value);
  }
  const std::optional<RegisterInstance> instance = register_at(address);
  if (!instance) return fmt::format("tile {} offset {:#x}", tile.text(), offset);
  return fmt::format("tile {} {}{}", tile.text(), instance->info->name,
                     instance_text(tile.kind(), *instance));
}

Result<std::string> list_transaction(ByteSpan stream) {
  constexpr const char* kNames[] = {"write", "block-write", "mask-write", "mask-poll",
                                    "wait",  "patch",       "marker"};
  const Transaction transaction = HEDDLE_TRY(read_transaction(stream));
  std::string text = fmt::format("transaction stream: {} columns, {} operations, {} bytes\n",
                                 transaction.columns, transaction.operations.size(), stream.size());
  for (const Operation& operation : transaction.operations) {
    text += fmt::format("{:06x}  {:12}{}\n", operation.offset,
                        kNames[static_cast<int>(operation.kind)], operands_text(operation));
  }
  return text;
}

}  // namespace heddle::machine
