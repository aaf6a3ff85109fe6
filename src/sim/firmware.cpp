#include "sim/firmware.h"

#include "machine/array/listing.h"
#include "sim/timing.h"

namespace heddle::sim {
namespace {

using machine::offset_of_address;
using machine::Operation;
using machine::tile_of_address;
using enum machine::OperationKind;

uint64_t cycles_of(const Operation& operation) {
  switch (operation.kind) {
    case kWrite:
    case kBlockWrite:
      return timing::kWriteCycles + timing::kBlockWordCycles * (operation.data.size() / 4);
    case kMaskWrite:
    case kPatchAddress: return timing::kReadModifyWriteCycles;
    case kMaskPoll:
    case kWaitForToken: return timing::kPollCycles;
    case kMarker: return 0;
  }
  unreachable("unknown kind of operation");
}

/// The channels that a kWaitForToken names.
std::vector<machine::Channel> channels_of(const Operation& operation) {
  std::vector<machine::Channel> channels;
  for (int i = 0; i < operation.columns * operation.rows; ++i) {
    machine::Channel& channel = channels.emplace_back(operation.channel);
    channel.tile.column += i / operation.rows;
    channel.tile.row += i % operation.rows;
  }
  return channels;
}

}  // namespace

Firmware::Firmware(Context& context, ArrayModel& array, const machine::Transaction& transaction)
    : context_(context), array_(array), operations_(transaction.operations) {
  begin_next_operation();
}

std::string Firmware::describe_state() const {
  const Operation& operation = operations_.front();
  const machine::Tile tile =
      operation.kind == kWaitForToken ? operation.channel.tile : tile_of_address(operation.address);
  return describe_operation() + array_.describe_activity(tile);
}

std::optional<machine::Channel> Firmware::awaited_channel() const {
  if (finished_ || operations_.front().kind != kWaitForToken) return std::nullopt;
  return operations_.front().channel;
}

void Firmware::account_for_time() {
  const uint64_t now = context_.scheduler.now();
  const uint64_t since = waiting_since_.value_or(now);
  context_.add_span({Span::Kind::kFirmwareConfigures, {}, working_since_, since});
  if (const auto channel = awaited_channel()) {
    context_.add_span({Span::Kind::kFirmwareWaits, *channel, since, now});
  }
  working_since_ = now;
}

std::string Firmware::describe_operation() const {
  const Operation& operation = operations_.front();
  const std::string target = machine::describe_address(operation.address);
  std::string what;
  if (operation.kind == kWaitForToken) {
    what = "waits for a completion token from " + operation.channel.text();
  } else if (operation.kind == kMaskPoll) {
    what = fmt::format("waits until {} & {:#x} is {:#x}", target, operation.mask, operation.value);
  } else {
    what = (operation.kind == kPatchAddress ? "patches " : "writes ") + target;
  }
  return fmt::format("the operation at byte {:#x} of the stream {}", operation.offset, what);
}

void Firmware::step() {
  const Result<bool> done = execute(operations_.front());
  if (!done.ok()) {
    context_.scheduler.fail(Error("{}: it {}", describe_operation(), done.error().message()));
  } else if (*done) {
    if (waiting_since_) account_for_time();
    operations_ = operations_.subspan(1);
    begin_next_operation();
  } else {
    try_again();
  }
}

Result<bool> Firmware::execute(const Operation& operation) {
  TileModel& tile = array_.at(tile_of_address(operation.address));
  const uint32_t offset = offset_of_address(operation.address);
  switch (operation.kind) {
    case kWrite: HEDDLE_TRY(tile.write(offset, operation.value)); break;
    case kBlockWrite: HEDDLE_TRY(write_block(operation)); break;
    case kMaskWrite: {
      // As in aie-rt, the mask only clears: a bit of the value outside it is set all the same.
      const uint32_t old = operation.mask == ~0U ? 0 : HEDDLE_TRY(tile.read(offset));
      HEDDLE_TRY(tile.write(offset, (old & ~operation.mask) | operation.value));
      break;
    }
    case kMaskPoll: return (HEDDLE_TRY(tile.read(offset)) & operation.mask) == operation.value;
    case kWaitForToken: return take_tokens(operation);
    case kPatchAddress: HEDDLE_TRY(patch_address(operation)); break;
    case kMarker: break;
  }
  return true;
}

Status Firmware::write_block(const Operation& operation) {
  TileModel& tile = array_.at(tile_of_address(operation.address));
  for (uint32_t done = 0; done < operation.data.size();) {
    const uint32_t address = operation.address + done;
    const Result<size_t> size =
        tile.write_some(offset_of_address(address), operation.data.subspan(done));
    if (!size.ok() && done == 0) return size.error();
    if (!size.ok()) {
      return Error("goes on to {}, and there {}", machine::describe_address(address),
                   size.error().message());
    }
    done += *size;
  }
  return {};
}

Status Firmware::patch_address(const Operation& operation) {
  const machine::Tile shim = tile_of_address(operation.address);
  const uint32_t offset = offset_of_address(operation.address);
  const auto instance = find_tile_register(shim.kind(), offset);
  if (shim.kind() != machine::TileKind::kShim || !instance ||
      instance->info->role != machine::RegisterRole::kDescriptor ||
      offset % instance->info->stride != 4 * machine::kShimAddressWord) {
    return Error("is not aimed at the address in a shim's descriptor");
  }
  const std::span<const uint64_t> arguments = context_.submission.arguments;
  if (operation.argument >= arguments.size()) {
    return Error("needs argument {} (counting from 0), but {} were given", operation.argument,
                 arguments.size());
  }
  const uint64_t address = arguments[operation.argument] + operation.argument_offset;
  if (address % 4 != 0) return Error("makes the misaligned host address {:#x}", address);

  TileModel& tile = array_.at(shim);
  machine::DescriptorWords words{};
  words[machine::kShimAddressWord + 1] = HEDDLE_TRY(tile.read(offset + 4));
  machine::set_host_address(words, address);
  HEDDLE_TRY(tile.write(offset, words[machine::kShimAddressWord]));
  return tile.write(offset + 4, words[machine::kShimAddressWord + 1]);
}

Result<bool> Firmware::take_tokens(const Operation& operation) {
  const std::vector<machine::Channel> channels = channels_of(operation);
  for (const machine::Channel id : channels) {
    if (!array_.channel(id).has_token()) return false;
  }
  for (const machine::Channel id : channels) {
    HEDDLE_TRY(check_token_route(array_.channel(id)));
    array_.channel(id).take_token();
  }
  return true;
}

// A stream that neither addresses nor routes its tokens leaves that to its context's configuration,
// as mlir-aie's may. One that does either must get it right.
Status Firmware::check_token_route(const DmaChannel& channel) {
  constexpr machine::Port kSource{machine::PortKind::kControl, 0};
  if (channel.id().tile.kind() != machine::TileKind::kShim) return {};
  const StreamSwitch& shim = array_.at(channel.id().tile).stream_switch();
  const int id = channel.control().controller_id;
  const bool untouched = id == 0 && !shim.slave_config(kSource).enabled;
  if (untouched || shim.routes(kSource, id, machine::kFirmwarePort)) return {};
  return Error("would wait for ever, as no route takes packet ID {} from port {} to port {}", id,
               kSource.text(), machine::kFirmwarePort.text());
}

void Firmware::begin_next_operation() {
  waiting_since_.reset();
  if (operations_.empty()) {
    finish();
  } else {
    context_.scheduler.sleep(*this, cycles_of(operations_.front()));
  }
}

void Firmware::try_again() {
  Scheduler& scheduler = context_.scheduler;
  if (!waiting_since_) waiting_since_ = scheduler.now();
  // Nothing can change before the next event. Without one, nothing ever will.
  if (const std::optional<uint64_t> next = scheduler.next_cycle()) {
    scheduler.sleep_until(*this, std::max(*next, scheduler.now() + timing::kPollCycles));
  } else {
    context_.wreck.cause = Wreck::Cause::kDeadlock;
    scheduler.fail(Error("deadlock: {}", describe_state()));
  }
}

void Firmware::finish() {
  finished_ = true;
  // The host takes its buffers back now, and a shim's channel has no reset to stop it.
  for (int column = 0; column < context_.columns; ++column) {
    const machine::Tile shim{column, machine::kShimRow};
    for (const DmaChannel* channel : array_.at(shim).channels()) {
      if (!channel->status().running) continue;
      context_.scheduler.fail(Error("the stream ends while {} is still using host memory{}",
                                    channel->id().text(), array_.describe_activity(shim)));
      return;
    }
  }
}

}  // namespace heddle::sim
