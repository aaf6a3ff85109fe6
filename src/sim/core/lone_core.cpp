#include "sim/core/lone_core.h"

#include <algorithm>

#include "machine/core/register.h"

namespace heddle::sim {
namespace {

using Kind = CoreRequest::Kind;

constexpr size_t kMaxOutputWords = size_t{1} << 20;
/// Column 0, row 2: the first compute tile.
constexpr uint32_t kCoreId = 2;

Result<uint32_t> offset_of(uint64_t address, uint64_t size) {
  const uint64_t offset = address - LoneCore::kMemoryAddress;
  if (offset >= DataMemory::kBytes || size > DataMemory::kBytes - offset) {
    return Error("{} bytes at {:#x} are not within the tile's memory, {:#x} to {:#x}", size,
                 address, LoneCore::kMemoryAddress,
                 LoneCore::kMemoryAddress + DataMemory::kBytes - 1);
  }
  return offset;
}

}  // namespace

LoneCore::LoneCore(ByteSpan program)
    : memory_(std::make_unique<DataMemory>()),
      core_({nullptr, nullptr, nullptr, memory_.get()}, kCoreId) {
  core_.start(decode_program(program, Sharing::kAlone));
  for (const auto& [reg, value] : {std::pair{machine::Register::kSp, kStackAddress},
                                   std::pair{machine::Register::kLr, Core::kReturnAddress}}) {
    Bytes bytes;
    append_bytes(bytes, value);
    if (!core_.set_register(reg, bytes).ok()) unreachable("sp and lr take one word");
  }
}

Status LoneCore::poke(uint64_t address, ByteSpan bytes) {
  const uint32_t offset = HEDDLE_TRY(offset_of(address, bytes.size()));
  std::ranges::copy(bytes, &memory_->bytes[offset]);
  std::fill_n(&memory_->marks[offset], bytes.size(), DataMemory::kSet);
  return {};
}

Result<Bytes> LoneCore::peek(uint64_t address, uint64_t size) const {
  const uint32_t offset = HEDDLE_TRY(offset_of(address, size));
  for (uint32_t index = 0; index < size; ++index) {
    if (memory_->marks[offset + index] != DataMemory::kSet) {
      return Error("memory at {:#x} is unset: nothing has written it, or only with garbage",
                   address + index);
    }
  }
  return Bytes(&memory_->bytes[offset], &memory_->bytes[offset] + size);
}

Status LoneCore::run(uint64_t max_cycles) {
  while (true) {
    const CoreRequest request = HEDDLE_TRY(core_.run(max_cycles));
    if (request.kind == Kind::kPaused || core_.cycle() > max_cycles) {
      return Error("at {}: the program has not ended after {} cycles", core_.position(),
                   max_cycles);
    }
    if (request.kind == Kind::kDone || request.kind == Kind::kReturned) return {};
    const Status status = serve(request);
    if (!status.ok()) return Error("at {}: {}", core_.position(), status.error().message());
  }
}

Status LoneCore::serve(const CoreRequest& request) {
  StreamWord answer;
  if (request.kind == Kind::kAcquire || request.kind == Kind::kRelease) {
    HEDDLE_TRY(change_lock(request));
  } else if (request.kind == Kind::kStreamWrite) {
    if (output.size() == kMaxOutputWords) return Error("it sent over {} words", kMaxOutputWords);
    output.push_back({static_cast<uint32_t>(request.value), request.last});
  } else if (request.kind != Kind::kStreamRead) {
    return Error("a lone core has no tile register {:#x}", request.index);
  } else if (!input.empty()) {
    answer = input.front();
    input.pop_front();
  } else if (request.blocking) {
    return Error("deadlock: the core waits for a stream word, and none is left");
  } else {
    core_.refuse();
    return {};
  }
  core_.grant(core_.cycle(), answer.value, answer.last);
  return {};
}

// An acquire of -n waits for at least n and takes n; one of n waits for exactly n.
Status LoneCore::change_lock(const CoreRequest& request) {
  int32_t& lock = locks[request.index];
  const bool acquires = request.kind == Kind::kAcquire;
  const int64_t after = acquires && request.value >= 0 ? lock : int64_t{lock} + request.value;
  if (acquires && (request.value >= 0 ? lock != request.value : after < 0)) {
    return Error("deadlock: lock {} holds {}, and the core acquires it with {}", request.index,
                 lock, request.value);
  }
  if (after < 0 || after > kMaxLockValue) {
    return Error("lock {} would hold {}, outside 0 to {}", request.index, after, kMaxLockValue);
  }
  lock = static_cast<int32_t>(after);
  return {};
}

}  // namespace heddle::sim
