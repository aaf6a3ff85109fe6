#include "target/amdgpu/code_object.h"

#include <elf.h>
#include <algorithm>

#include "support/text.h"
#include "target/amdgpu/layout.h"

namespace heddle::amdgpu {
namespace {

constexpr uint8_t kOsAbiHsa = 64;
/// Code object version 5.
constexpr uint8_t kAbiVersion = 3;
constexpr uint32_t kMachineGfx1151 = 0x4a;
constexpr uint32_t kMetadataNote = 32;
constexpr std::string_view kNoteOwner = "AMDGPU";

constexpr uint64_t kKernelAlignment = 256;
/// The hardware fetches up to three lines past the last instruction.
constexpr uint64_t kCacheLineBytes = 128;
constexpr uint64_t kPrefetchedLines = 3;

enum Section : uint16_t {
  kNote = 1,
  kDynamicSymbols,
  kHash,
  kStrings,
  kDescriptors,
  kConstants,
  kText,
  kDynamic,
  kPlan,
  kSymbols,
  kSectionNames,
  kSectionCount
};
constexpr uint16_t kSegmentCount = 6;

struct Text {
  Bytes bytes;
  /// Each kernel's start and size.
  std::vector<std::pair<uint64_t, uint64_t>> extents;
};

void pad_code(Bytes& bytes, uint64_t size) {
  while (bytes.size() < size) encode({Opcode::kSCodeEnd}, bytes);
}

Text write_text(std::span<const Kernel> kernels, const Constants& constants, std::string* listing) {
  const int64_t constants_before = align_up(constants.bytes.size(), kKernelAlignment) + kPageBytes;
  Text text;
  const auto pad = [&](uint64_t size) {
    const uint64_t words = (size - text.bytes.size()) / sizeof(uint32_t);
    pad_code(text.bytes, size);
    if (!listing || words == 0) return;
    *listing += fmt::format("\t.rept {}\n\ts_code_end\n\t.endr\n", words);
  };
  for (const Kernel& kernel : kernels) {
    pad(align_up(text.bytes.size(), kKernelAlignment));
    const uint64_t start = text.bytes.size();
    if (listing) {
      *listing += fmt::format("\n\t.globl {0}\n\t.protected {0}\n\t.type {0},@function\n{0}:\n",
                              quote(kernel.name));
    }
    lay_out(kernel.code, constants_before, text.bytes, listing,
            fmt::format(".L{}_", text.extents.size()));
    if (listing) *listing += fmt::format("\t.size {0}, . - {0}\n", quote(kernel.name));
    text.extents.emplace_back(start, text.bytes.size() - start);
  }
  pad(align_up(text.bytes.size(), kCacheLineBytes) + kPrefetchedLines * kCacheLineBytes);
  return text;
}

Bytes write_note(ByteSpan content) {
  Bytes note;
  append_bytes(note, Elf64_Nhdr{static_cast<uint32_t>(kNoteOwner.size() + 1),
                                static_cast<uint32_t>(content.size()), kMetadataNote});
  note.insert(note.end(), kNoteOwner.begin(), kNoteOwner.end());
  note.resize(align_up(note.size() + 1, 4));
  note.insert(note.end(), content.begin(), content.end());
  note.resize(align_up(note.size(), 4));
  return note;
}

/// A table of one bucket, which chains all the symbols whatever their hashes.
Bytes write_hash(uint32_t symbols) {
  Bytes table;
  for (const uint32_t word : {1u, symbols, symbols - 1, 0u}) append_bytes(table, word);
  for (uint32_t symbol = 1; symbol < symbols; ++symbol) append_bytes(table, symbol - 1);
  return table;
}

class ObjectWriter {
 public:
  ObjectWriter() : file_(sizeof(Elf64_Ehdr) + kSegmentCount * sizeof(Elf64_Phdr)) {}

  const Elf64_Shdr& operator[](Section section) const { return headers_[section]; }

  /// Sections come in the order of their numbers. Each segment starts a page further on in memory
  /// than in the file, so that the file need not be padded.
  void add(Section section, std::string_view name, Elf64_Shdr header, ByteSpan content) {
    file_.resize(align_up(file_.size(), header.sh_addralign));
    header.sh_name = names_.size();
    names_.append(name).push_back('\0');
    if (section == kSectionNames) content = bytes_of(names_);
    header.sh_offset = file_.size();
    header.sh_size = content.size();
    if (header.sh_flags & SHF_ALLOC) {
      header.sh_addr = header.sh_offset + std::max(section - kConstants, 0) * kPageBytes;
    }
    headers_[section] = header;
    file_.insert(file_.end(), content.begin(), content.end());
  }

  void fill(Section section, uint64_t offset, ByteSpan content) {
    std::ranges::copy(content, file_.data() + headers_[section].sh_offset + offset);
  }

  Bytes finish() {
    add(kSectionNames, ".shstrtab", {.sh_type = SHT_STRTAB, .sh_addralign = 1}, {});
    file_.resize(align_up(file_.size(), alignof(Elf64_Shdr)));
    store_bytes(file_.data(),
                Elf64_Ehdr{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                                       EV_CURRENT, kOsAbiHsa, kAbiVersion},
                           .e_type = ET_DYN,
                           .e_machine = EM_AMDGPU,
                           .e_version = EV_CURRENT,
                           .e_phoff = sizeof(Elf64_Ehdr),
                           .e_shoff = file_.size(),
                           .e_flags = kMachineGfx1151,
                           .e_ehsize = sizeof(Elf64_Ehdr),
                           .e_phentsize = sizeof(Elf64_Phdr),
                           .e_phnum = kSegmentCount,
                           .e_shentsize = sizeof(Elf64_Shdr),
                           .e_shnum = kSectionCount,
                           .e_shstrndx = kSectionNames});
    const auto segment = [](uint32_t type, uint32_t flags, const Elf64_Shdr& span, uint64_t align) {
      return Elf64_Phdr{type,         flags,        span.sh_offset, span.sh_addr,
                        span.sh_addr, span.sh_size, span.sh_size,   align};
    };
    const Elf64_Shdr table{.sh_addr = sizeof(Elf64_Ehdr),
                           .sh_offset = sizeof(Elf64_Ehdr),
                           .sh_size = kSegmentCount * sizeof(Elf64_Phdr)};
    const Elf64_Shdr& last_constant = headers_[kConstants];
    const std::array<Elf64_Phdr, kSegmentCount> segments = {
        segment(PT_PHDR, PF_R, table, 8),
        segment(PT_LOAD, PF_R, {.sh_size = last_constant.sh_offset + last_constant.sh_size},
                kPageBytes),
        segment(PT_LOAD, PF_R | PF_X, headers_[kText], kPageBytes),
        segment(PT_LOAD, PF_R | PF_W, headers_[kDynamic], kPageBytes),
        segment(PT_DYNAMIC, PF_R | PF_W, headers_[kDynamic], 8),
        segment(PT_NOTE, PF_R, headers_[kNote], 4)};
    store_bytes(file_.data() + sizeof(Elf64_Ehdr), segments);
    append_bytes(file_, headers_);
    return std::move(file_);
  }

 private:
  Bytes file_;
  std::array<Elf64_Shdr, kSectionCount> headers_{};
  std::string names_ = std::string(1, '\0');
};

Bytes write_dynamic(const ObjectWriter& object) {
  const std::array<Elf64_Dyn, 6> entries = {{{DT_SYMTAB, {object[kDynamicSymbols].sh_addr}},
                                             {DT_SYMENT, {sizeof(Elf64_Sym)}},
                                             {DT_STRTAB, {object[kStrings].sh_addr}},
                                             {DT_STRSZ, {object[kStrings].sh_size}},
                                             {DT_HASH, {object[kHash].sh_addr}},
                                             {DT_NULL, {0}}}};
  Bytes bytes;
  append_bytes(bytes, entries);
  return bytes;
}

}  // namespace

Bytes write_code_object(std::span<const Kernel> kernels, const Constants& constants,
                        const DispatchPlan& plan) {
  const Text text = write_text(kernels, constants, nullptr);
  std::string strings(1, '\0');
  for (const Kernel& kernel : kernels) {
    strings.append(kernel.name).append(1, '\0');
    strings.append(kernel.name).append(kDescriptorSuffix).append(1, '\0');
  }
  const uint32_t symbol_count = 1 + 2 * kernels.size();
  const auto symbol_table = [](uint32_t type, uint64_t flags) {
    return Elf64_Shdr{.sh_type = type,
                      .sh_flags = flags,
                      .sh_link = kStrings,
                      .sh_info = 1,
                      .sh_addralign = alignof(Elf64_Sym),
                      .sh_entsize = sizeof(Elf64_Sym)};
  };
  const auto loaded = [](uint32_t type, uint64_t alignment, uint64_t flags = 0, uint32_t link = 0,
                         uint64_t entry_bytes = 0) {
    return Elf64_Shdr{.sh_type = type,
                      .sh_flags = SHF_ALLOC | flags,
                      .sh_link = link,
                      .sh_addralign = alignment,
                      .sh_entsize = entry_bytes};
  };

  ObjectWriter object;
  object.add(kNote, ".note", loaded(SHT_NOTE, 4),
             write_note(write_metadata(kernels, plan).message_pack));
  object.add(kDynamicSymbols, ".dynsym", symbol_table(SHT_DYNSYM, SHF_ALLOC),
             Bytes(symbol_count * sizeof(Elf64_Sym)));
  object.add(kHash, ".hash", loaded(SHT_HASH, 4, 0, kDynamicSymbols, 4), write_hash(symbol_count));
  object.add(kStrings, ".dynstr", loaded(SHT_STRTAB, 1), bytes_of(strings));
  object.add(kDescriptors, ".rodata", loaded(SHT_PROGBITS, kDescriptorBytes),
             Bytes(kernels.size() * kDescriptorBytes));
  object.add(kConstants, ".rodata1",
             loaded(SHT_PROGBITS, std::max<uint64_t>(constants.alignment, kKernelAlignment)),
             constants.bytes);
  object.add(kText, ".text", loaded(SHT_PROGBITS, kKernelAlignment, SHF_EXECINSTR), text.bytes);
  object.add(kDynamic, ".dynamic", loaded(SHT_DYNAMIC, 8, SHF_WRITE, kStrings, sizeof(Elf64_Dyn)),
             write_dynamic(object));
  object.add(kPlan, kDispatchSection, {.sh_type = SHT_PROGBITS, .sh_addralign = 8},
             encode_plan(plan));

  Bytes symbols(sizeof(Elf64_Sym));
  uint32_t name = 1;
  const auto add_symbol = [&](uint8_t type, Section section, uint64_t offset, uint64_t size) {
    const uint64_t address = object[section].sh_addr + offset;
    append_bytes(symbols, Elf64_Sym{name, static_cast<uint8_t>(ELF64_ST_INFO(STB_GLOBAL, type)),
                                    STV_PROTECTED, section, address, size});
    name = strings.find('\0', name) + 1;
    return static_cast<int64_t>(address);
  };
  for (size_t index = 0; index < kernels.size(); ++index) {
    const auto [start, size] = text.extents[index];
    const uint64_t place = index * kDescriptorBytes;
    const int64_t code = add_symbol(STT_FUNC, kText, start, size);
    const int64_t descriptor = add_symbol(STT_OBJECT, kDescriptors, place, kDescriptorBytes);
    object.fill(kDescriptors, place, write_descriptor(kernels[index], plan, code - descriptor));
  }
  object.fill(kDynamicSymbols, 0, symbols);
  object.add(kSymbols, ".symtab", symbol_table(SHT_SYMTAB, 0), symbols);
  return object.finish();
}

std::string write_assembly(std::span<const Kernel> kernels, const Constants& constants,
                           const DispatchPlan& plan) {
  std::string text = fmt::format(
      "\t.amdgcn_target \"{}\"\n\t.amdhsa_code_object_version 5\n\t.text\n\t.balign {}\n",
      kTargetId, kKernelAlignment);
  write_text(kernels, constants, &text);
  if (!constants.bytes.empty()) {
    constexpr size_t kBytesInLine = 16;
    text += fmt::format("\n\t.section .rodata1,\"a\"\n\t.balign {}\n{}:", constants.alignment,
                        kConstantsLabel);
    for (size_t at = 0; at < constants.bytes.size(); ++at) {
      text.append(at % kBytesInLine == 0 ? "\n\t.byte " : ", ")
          .append(std::to_string(constants.bytes[at]));
    }
    text += '\n';
  }
  text += fmt::format("\n\t.rodata\n\t.balign {}\n", kDescriptorBytes);
  for (const Kernel& kernel : kernels) text += descriptor_text(kernel, plan);
  return text + "\n\t.amdgpu_metadata\n" + write_metadata(kernels, plan).yaml +
         "\t.end_amdgpu_metadata\n";
}

}  // namespace heddle::amdgpu
