#include "target/x86/unwind.h"

#include <elf.h>

namespace heddle::x86 {
namespace {

enum Directive : uint8_t { kAdvance4 = 0x04, kDefineFrame = 0x0c, kSavedAt = 0x80 };

/// DWARF's numbers, by Reg.
constexpr uint8_t kDwarfRegisters[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
constexpr uint8_t kReturnAddress = 16;
constexpr uint8_t kSlotBytes = 8;

// clang-format off
/// What all functions share.
constexpr uint8_t kCommonEntry[] = {
    20, 0, 0, 0,                                      // its length
    0, 0, 0, 0, 1, 'z', 'R', 0,                       // its mark, version and extensions
    1, 0x80 - kSlotBytes, kReturnAddress,             // addresses count bytes, and slots go down
    1, 0x1b,                                          // an address is relative, in four bytes
    kDefineFrame, kDwarfRegisters[kRsp], kSlotBytes,  // the state after a call
    kSavedAt | kReturnAddress, 1, 0, 0,
};
// clang-format on

void append_leb128(Bytes& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(value | 0x80);
  bytes.push_back(value);
}

}  // namespace

void describe_frame(Object& object, SymbolIndex function, std::span<const FrameNote> notes) {
  Object::Content& content = object[Section::kUnwind];
  Bytes& bytes = content.bytes;
  if (bytes.empty()) bytes.assign(std::begin(kCommonEntry), std::end(kCommonEntry));

  const size_t start = bytes.size();
  append_bytes<uint32_t>(bytes, 0);
  // The distance back to the common entry.
  append_bytes<uint32_t>(bytes, bytes.size());
  // By way of the section: the symbol itself could be preempted in a shared library.
  const Symbol& symbol = object.symbols[function];
  content.relocations.push_back(
      {bytes.size(), R_X86_64_PC32, kTextSymbol, static_cast<int64_t>(symbol.offset)});
  append_bytes<uint32_t>(bytes, 0);
  append_bytes<uint32_t>(bytes, symbol.size);
  bytes.push_back(0);

  uint32_t address = 0;
  for (const FrameNote& note : notes) {
    bytes.push_back(kAdvance4);
    append_bytes<uint32_t>(bytes, note.address - address);
    address = note.address;
    if (!note.is_save) bytes.push_back(kDefineFrame);
    bytes.push_back((note.is_save ? kSavedAt : 0) | kDwarfRegisters[note.reg]);
    append_leb128(bytes, note.is_save ? note.offset / kSlotBytes : note.offset);
  }
  bytes.resize(align_up(bytes.size(), kSlotBytes));
  store_bytes<uint32_t>(&bytes[start], bytes.size() - start - sizeof(uint32_t));
  content.size = bytes.size();
  content.alignment = kSlotBytes;
}

}  // namespace heddle::x86
