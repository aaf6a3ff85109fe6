#include <algorithm>

#include "image/image.h"

namespace heddle::image {
namespace {

using Length = Executable::Length;
using PatchKind = Executable::PatchKind;

/// A core's pointers have 20 bits.
constexpr uint64_t kCoreAddressSpace = uint64_t{1} << 20;

/// Of any tile. A lock counts no more slots than this either.
constexpr uint32_t kMaxLocks = 64;

/// Whether a tool can put `name` in a file's name, and stay in its folder.
bool is_plain_name(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](unsigned char letter) {
    return letter > ' ' && letter != '/' && letter != 0x7F;
  });
}

/// How many bytes a record may count on in buffer `number`; none if there is no such buffer.
std::optional<uint64_t> buffer_bytes(const Executable& executable, uint32_t number) {
  if (number == Executable::kLogBuffer) return executable.log_bytes();
  if (executable.has_frame()) {
    if (number != executable.frame_buffer()) return std::nullopt;
    return executable.frame.capacity;
  }
  if (number >= executable.parameters.size() || !executable.parameters[number].is_buffer) {
    return std::nullopt;
  }
  return executable.parameters[number].bytes;
}

bool is_valid(const Executable::Parameter& parameter) {
  return parameter.is_buffer || (parameter.bytes >= 1 && parameter.bytes <= sizeof(uint64_t));
}

bool is_valid(const Executable& executable, const Executable::Transfer& transfer) {
  const std::optional<uint64_t> size = buffer_bytes(executable, transfer.buffer);
  if (!size || transfer.length > Length::kFrame) return false;
  if (transfer.buffer == Executable::kLogBuffer
          ? transfer.length != Length::kWhole
          : (transfer.length == Length::kFrame) != executable.has_frame()) {
    return false;
  }
  if (transfer.count == 0 || transfer.record_bytes == 0 || transfer.record_bytes % 4 != 0) {
    return false;
  }
  if (transfer.length != Length::kWhole &&
      transfer.span < uint64_t{transfer.count} * transfer.record_bytes) {
    return false;
  }
  return transfer.offset <= *size && transfer.span <= *size - transfer.offset;
}

bool is_valid(const Executable& executable, const Executable::Patch& patch) {
  if (patch.position % 4 != 0 ||
      uint64_t{patch.position} + patch.bytes() > executable.transaction.size()) {
    return false;
  }
  switch (patch.kind) {
    case PatchKind::kAddress:
      return patch.offset < buffer_bytes(executable, patch.source).value_or(0);
    case PatchKind::kLength: return patch.source < executable.transfers.size();
    case PatchKind::kValue:
      return patch.source < executable.parameters.size() &&
             !executable.parameters[patch.source].is_buffer;
  }
  return false;
}

bool is_valid(const Executable::Program& program) {
  const ProgramSymbols& symbols = program.symbols;
  const auto is_valid_row = [&](const LineTable::Row& row) {
    return row.file < symbols.lines.files.size() && row.address < program.code.size();
  };
  const auto is_valid_object = [&](const ProgramSymbols::Object& object) {
    using enum ProgramSymbols::Object::Kind;
    return object.kind <= kArgument &&
           (object.kind != kLocal || object.function < symbols.functions.size());
  };
  const auto is_valid_access = [&](const ProgramSymbols::Access& access) {
    return access.object < symbols.objects.size();
  };
  return std::ranges::all_of(symbols.lines.rows, is_valid_row) &&
         std::ranges::is_sorted(symbols.lines.rows, {}, &LineTable::Row::address) &&
         std::ranges::all_of(symbols.objects, is_valid_object) &&
         std::ranges::all_of(symbols.accesses, is_valid_access) &&
         std::ranges::is_sorted(symbols.accesses, {}, &ProgramSymbols::Access::address);
}

bool has_valid_symbols(const Executable& executable) {
  const auto is_valid_worker = [&](const ArraySymbols::Worker& worker) {
    return worker.program < executable.programs.size();
  };
  const auto is_valid_buffer = [](const ArraySymbols::Buffer& buffer) {
    return buffer.slots >= 1 && buffer.slots <= kMaxLocks &&
           uint64_t{buffer.first_lock} + buffer.locks <= kMaxLocks;
  };
  return std::ranges::all_of(executable.symbols.workers, is_valid_worker) &&
         std::ranges::all_of(executable.symbols.buffers, is_valid_buffer) &&
         std::ranges::all_of(executable.programs, [](const auto& each) { return is_valid(each); });
}

}  // namespace

Status validate(const Executable& executable) {
  if (!is_plain_name(executable.entry)) return Error("its entry has a malformed name");
  for (const Executable::Program& program : executable.programs) {
    if (!is_plain_name(program.name)) return Error("a program has a malformed name");
  }
  if (executable.columns == 0) return Error("it uses no columns");
  if (executable.transaction.empty() || executable.transaction.size() % 4 != 0) {
    return Error("its transaction has {} bytes", executable.transaction.size());
  }
  for (const auto* list : {&executable.parameters, &executable.results}) {
    for (const Executable::Parameter& parameter : *list) {
      if (!is_valid(parameter)) return Error("it has a scalar of {} bytes", parameter.bytes);
    }
  }
  const Executable::Frame& frame = executable.frame;
  if (uint64_t{frame.address} + frame.capacity > kCoreAddressSpace ||
      (executable.has_frame() ? executable.frame_slot_bytes() > frame.capacity
                              : !executable.results.empty())) {
    return Error("its frame is malformed");
  }
  if (!has_valid_symbols(executable)) return Error("its symbols are malformed");
  if (executable.log_bytes() > kMaxImageBytes) return Error("its logs are too large");
  for (size_t index = 0; index < executable.transfers.size(); ++index) {
    if (!is_valid(executable, executable.transfers[index])) {
      return Error("transfer {} lies outside its buffer or is malformed", index);
    }
  }
  for (size_t index = 0; index < executable.patches.size(); ++index) {
    if (!is_valid(executable, executable.patches[index])) {
      return Error("patch {} refers to something that does not exist", index);
    }
  }
  return {};
}

}  // namespace heddle::image
