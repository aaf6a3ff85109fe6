#include "device/stand_in/firmware.h"

#include <algorithm>

namespace heddle::stand_in {
namespace {

/// From libamdf, which has met the firmware: a shim's DMA finds host memory this far up.
constexpr uint64_t kShimOffset = 0x8000'0000;

void set_state(Object& command, CmdState state) {
  store_bytes(command.pages.data(), (load_bytes<uint32_t>(command.pages.data()) & ~0xFU) | state);
}

/// What amdxdna_cmd_set_error() leaves after a command's header.
void describe_error(Object& command, CmdState state) {
  if (state == kCompleted || state == kNew) return;
  std::ranges::fill(command.pages.subspan(4), 0xFF);
  if (state != kTimeout) return;
  const uint32_t health[] = {/*version*/ 1,
                             /*npu_gen*/ 0,
                             /*txn_op_idx*/ 7, 0, 0, 0, 0, 0};
  std::memcpy(&command.pages[4], health, sizeof health);
}

}  // namespace

std::vector<std::shared_ptr<Object>> AddressSpace::live(BoType type) {
  std::erase_if(objects, [](const auto& object) { return object.expired(); });
  std::vector<std::shared_ptr<Object>> result;
  for (const auto& object : objects) {
    if (object.lock()->type == type) result.push_back(object.lock());
  }
  return result;
}

FirmwareContext::FirmwareContext(Npu& npu, AddressSpace& space, int columns,
                                 std::vector<std::shared_ptr<Object>> command_buffers)
    : npu_(npu), space_(space), columns_(columns), command_buffers_(std::move(command_buffers)) {}

uint64_t FirmwareContext::submit(const std::shared_ptr<Object>& command,
                                 std::vector<std::shared_ptr<Object>> arguments) {
  if (pending_.size() == kHwctxMaxCmds) finish_oldest();
  if (std::ranges::count(pending_, command, &Job::command) != 0) {
    violation("a command object was submitted again before it had ended", kError);
  }
  const bool troubled = npu_.record.commands++ == npu_.settings.troubled_command;
  pending_.push_back({.command = command,
                      .command_as_submitted = {command->pages.begin(), command->pages.end()},
                      .arguments = std::move(arguments),
                      .trouble = troubled ? npu_.settings.trouble : Trouble::kNone});
  npu_.record.most_in_flight = std::max<int>(npu_.record.most_in_flight, pending_.size());
  return finished_ + pending_.size() - 1;
}

bool FirmwareContext::wait(uint64_t sequence, Patience patience) {
  while (finished_ <= sequence) {
    Job& job = pending_.front();
    if (job.trouble == Trouble::kHang && patience != Patience::kUnlimited) return false;
    if (patience == Patience::kPoll && !std::exchange(job.polled, true)) return false;
    finish_oldest();
  }
  return true;
}

bool FirmwareContext::finish_users_of(const Object& object) {
  const auto uses = [&](const Job& job) {
    return std::ranges::count(job.arguments, &object, &std::shared_ptr<Object>::get) != 0;
  };
  const bool any = std::ranges::any_of(pending_, uses);
  while (std::ranges::any_of(pending_, uses)) finish_oldest();
  return any;
}

void FirmwareContext::stop() {
  while (!pending_.empty()) finish_oldest();
  command_buffers_.clear();
}

void FirmwareContext::finish_oldest() {
  const Job& job = pending_.front();
  const CmdState state = run(job);
  set_state(*job.command, state);
  if (job.trouble != Trouble::kTerseWatchdog) describe_error(*job.command, state);
  pending_.pop_front();
  ++finished_;
}

CmdState FirmwareContext::run(const Job& job) {
  switch (job.trouble) {
    case Trouble::kNone: break;
    case Trouble::kHang:
    case Trouble::kWatchdog:
    case Trouble::kTerseWatchdog: return kTimeout;
    case Trouble::kFirmwareError: return kError;
    case Trouble::kReset: return kAbort;
    case Trouble::kNotSent: return kNew;
  }
  const std::span<uint8_t> packet = job.command->pages;
  if (!std::ranges::equal(packet, job.command_as_submitted)) {
    return violation("a command was changed while it was queued", kError);
  }

  // The checks of amdxdna_cmd_get_payload() and aie2_cmdlist_fill_npu_elf(). When they fail, the
  // fence signals and the command stays new.
  const auto header = load_bytes<uint32_t>(packet.data());
  const size_t masks = 1 + (header >> 10 & 3);
  const size_t count = header >> 12 & 0x7FF;
  if ((header >> 23 & 0x1F) != kErtStartNpuPreemptElf) {
    return violation("any other opcode needs a configured compute unit", kNew);
  }
  if (4 * count + 4 > packet.size() || 4 * count < 4 * masks + preempt_data::kBytes) {
    return violation("a command's word count does not fit its payload", kNew);
  }
  const UserStruct payload(&packet[4 + 4 * masks]);
  if (payload[preempt_data::kSaveSize] != 0 || payload[preempt_data::kRestoreSize] != 0 ||
      payload[preempt_data::kInstPropCnt] != 0) {
    return violation("preemption and properties are not modelled", kError);
  }
  return run_stream(payload[preempt_data::kInstBuf], payload[preempt_data::kInstSize]);
}

CmdState FirmwareContext::run_stream(uint64_t address, uint32_t size) {
  if (space_.heap->user_address == kInvalidAddr) {
    return violation("the heap was unmapped under a context", kError);
  }
  if (address % kDevBoAlignment != 0 || size % 4 != 0) {
    return violation("a stream is not aligned", kError);
  }
  ByteSpan stream;
  for (const auto& object : space_.live(kBoDev)) {
    const uint64_t offset = address - object->heap_address;
    if (offset < object->pages.size() && size <= object->pages.size() - offset) {
      stream = object->memory->device().subspan(offset, size);
    }
  }
  if (stream.empty()) return violation("a stream lies in no object of the heap", kError);

  std::vector<sim::HostBuffer> buffers;
  for (const auto& object : space_.live(kBoShare)) {
    if (object->user_address == kInvalidAddr) continue;
    buffers.push_back({object->user_address + kShimOffset, object->memory->device()});
  }
  // There are no arguments, so a stream that asks the firmware to patch an address fails.
  const auto run = simulator_.run({.transaction = stream, .buffers = buffers, .columns = columns_});
  if (run.ok()) return kCompleted;
  npu_.record.kernel_log.push_back(run.error().message());
  return kError;
}

CmdState FirmwareContext::violation(std::string text, CmdState state) {
  npu_.record.violations.push_back(std::move(text));
  return state;
}

}  // namespace heddle::stand_in
