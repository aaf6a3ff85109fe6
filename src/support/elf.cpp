#include "support/elf.h"

#include <elf.h>

namespace heddle {
namespace {

constexpr size_t kMaxNameBytes = 4096;

bool lies_within(uint64_t offset, uint64_t size, ByteSpan bytes) {
  return offset <= bytes.size() && size <= bytes.size() - offset;
}

Result<ByteSpan> section_bytes(const Elf64_Shdr& header, ByteSpan file) {
  if (header.sh_type == SHT_NOBITS) return ByteSpan{};
  if (!lies_within(header.sh_offset, header.sh_size, file)) {
    return Error("a section lies outside the file");
  }
  return file.subspan(header.sh_offset, header.sh_size);
}

Result<std::string> section_name(uint32_t offset, ByteSpan names) {
  const std::string_view rest =
      text_of(names).substr(std::min<size_t>(offset, names.size()), kMaxNameBytes);
  const size_t end = rest.find('\0');
  if (end == std::string_view::npos) return Error("a section's name has no end");
  return std::string(rest.substr(0, end));
}

}  // namespace

const ElfSection* ElfFile::find(std::string_view name) const {
  for (const ElfSection& section : sections) {
    if (section.name == name) return &section;
  }
  return nullptr;
}

bool has_elf_magic(ByteSpan bytes) { return text_of(bytes).starts_with(ELFMAG); }

Bytes write_elf(const ElfFile& file) {
  size_t estimate = sizeof(Elf64_Ehdr) + 3 * sizeof(Elf64_Shdr);
  for (const ElfSection& section : file.sections) {
    estimate += sizeof(Elf64_Shdr) + section.name.size() + section.alignment + section.bytes.size();
  }
  Bytes out;
  out.reserve(estimate);
  out.resize(sizeof(Elf64_Ehdr));
  std::vector<Elf64_Shdr> headers(1);
  std::string names(1, '\0');
  const auto add_name = [&](const std::string& name) {
    const auto offset = static_cast<uint32_t>(names.size());
    names.append(name).push_back('\0');
    return offset;
  };
  const auto add_section = [&](uint32_t name, const ElfSection& section) {
    if (!section.bytes.empty()) out.resize(align_up(out.size(), section.alignment));
    headers.push_back({.sh_name = name,
                       .sh_type = section.type,
                       .sh_flags = section.flags,
                       .sh_offset = out.size(),
                       .sh_size = section.bytes.size() + section.zero_bytes,
                       .sh_link = section.link,
                       .sh_info = section.info,
                       .sh_addralign = section.alignment,
                       .sh_entsize = section.entry_bytes});
    out.insert(out.end(), section.bytes.begin(), section.bytes.end());
  };
  for (const ElfSection& section : file.sections) add_section(add_name(section.name), section);
  const uint32_t own_name = add_name(".shstrtab");
  add_section(own_name, {.type = SHT_STRTAB, .bytes = bytes_of(names)});

  out.resize(align_up(out.size(), alignof(Elf64_Shdr)));
  const Elf64_Ehdr header{
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
      .e_type = file.type,
      .e_machine = file.machine,
      .e_version = EV_CURRENT,
      .e_shoff = out.size(),
      .e_flags = file.flags,
      .e_ehsize = sizeof(Elf64_Ehdr),
      .e_shentsize = sizeof(Elf64_Shdr),
      .e_shnum = static_cast<uint16_t>(headers.size()),
      .e_shstrndx = static_cast<uint16_t>(headers.size() - 1)};
  store_bytes(out.data(), header);
  for (const Elf64_Shdr& section : headers) append_bytes(out, section);
  return out;
}

Result<ElfFile> read_elf(ByteSpan bytes) {
  if (!has_elf_magic(bytes)) return Error("it does not start as an ELF file does");
  if (bytes.size() < sizeof(Elf64_Ehdr)) return Error("it ends inside its ELF header");
  const auto header = load_bytes<Elf64_Ehdr>(bytes.data());
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB) {
    return Error("it is not a 64-bit little-endian ELF file");
  }
  if (header.e_shentsize != sizeof(Elf64_Shdr) || header.e_shstrndx >= header.e_shnum) {
    return Error("its table of sections is malformed");
  }
  if (!lies_within(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), bytes)) {
    return Error("it is cut short: its table of sections lies past its {} bytes", bytes.size());
  }
  const auto section_header = [&](size_t index) {
    return load_bytes<Elf64_Shdr>(bytes.data() + header.e_shoff + index * sizeof(Elf64_Shdr));
  };

  const ByteSpan names = HEDDLE_TRY(section_bytes(section_header(header.e_shstrndx), bytes));
  ElfFile file{.type = header.e_type, .machine = header.e_machine, .flags = header.e_flags};
  for (size_t index = 1; index < header.e_shnum; ++index) {
    if (index == header.e_shstrndx) continue;
    const Elf64_Shdr section = section_header(index);
    std::string name = HEDDLE_TRY(section_name(section.sh_name, names));
    const ByteSpan content = HEDDLE_TRY(section_bytes(section, bytes));
    file.sections.push_back({.name = std::move(name),
                             .type = section.sh_type,
                             .flags = section.sh_flags,
                             .alignment = section.sh_addralign,
                             .entry_bytes = section.sh_entsize,
                             .link = section.sh_link,
                             .info = section.sh_info,
                             .bytes = content,
                             .zero_bytes = section.sh_size - content.size()});
  }
  return file;
}

}  // namespace heddle
