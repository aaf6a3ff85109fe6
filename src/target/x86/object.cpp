#include "target/x86/object.h"

#include <elf.h>

#include <algorithm>
#include <deque>

#include "support/dispatch.h"
#include "support/elf.h"
#include "support/text.h"

namespace heddle::x86 {
namespace {

struct SectionKind {
  std::string_view name;
  uint32_t type;
  uint64_t flags;
};

constexpr SectionKind kSectionKinds[] = {
    {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".rodata", SHT_PROGBITS, SHF_ALLOC},
    {".data.rel.ro", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    {".eh_frame", SHT_X86_64_UNWIND, SHF_ALLOC},
};

constexpr uint8_t kBindings[] = {STB_LOCAL, STB_GLOBAL, STB_WEAK};
constexpr uint8_t kTrap = 0xcc;

template <typename T>
ByteSpan bytes_of_array(const std::vector<T>& items) {
  return {reinterpret_cast<const uint8_t*>(items.data()), items.size() * sizeof(T)};
}

/// With this note, a processor that lacks the instructions is refused when the program loads.
std::vector<uint32_t> level_note(Level level) {
  constexpr uint32_t kGnu = 0x554e47;
  const uint32_t needed = GNU_PROPERTY_X86_ISA_1_BASELINE |
                          (level == Level::kV3 ? GNU_PROPERTY_X86_ISA_1_V3 : uint32_t{0});
  return {4, 16, NT_GNU_PROPERTY_TYPE_0, kGnu, GNU_PROPERTY_X86_ISA_1_NEEDED, 4, needed, 0};
}

struct SymbolTable {
  std::vector<Elf64_Sym> entries = {Elf64_Sym()};
  std::string names = std::string(1, '\0');
  /// By SymbolIndex.
  std::vector<uint32_t> positions;
  uint32_t first_global = 1;
};

/// ELF wants the local symbols first.
SymbolTable make_symbol_table(const Object& object) {
  SymbolTable table{.positions = std::vector<uint32_t>(object.symbols.size())};
  for (const bool wants_local : {true, false}) {
    table.first_global = table.entries.size();
    for (SymbolIndex index = 0; index < object.symbols.size(); ++index) {
      const Symbol& symbol = object.symbols[index];
      if ((symbol.binding == Binding::kLocal) != wants_local) continue;
      const bool is_defined = symbol.section != Section::kUndefined;
      const int type = !is_defined                        ? STT_NOTYPE
                       : index == kTextSymbol             ? STT_SECTION
                       : symbol.section == Section::kText ? STT_FUNC
                                                          : STT_OBJECT;
      Elf64_Sym entry{};
      entry.st_name = table.names.size();
      entry.st_info = ELF64_ST_INFO(kBindings[static_cast<size_t>(symbol.binding)], type);
      entry.st_shndx = is_defined ? static_cast<int>(symbol.section) + 1 : SHN_UNDEF;
      entry.st_value = symbol.offset;
      entry.st_size = symbol.size;
      table.positions[index] = table.entries.size();
      table.entries.push_back(entry);
      table.names.append(symbol.name).push_back('\0');
    }
  }
  return table;
}

void list_bytes(ByteSpan bytes, std::string& text) {
  constexpr size_t kBytesInLine = 16;
  for (size_t i = 0; i < bytes.size(); ++i) {
    text += i % kBytesInLine == 0 ? "\t.byte\t" : ", ";
    text += std::to_string(bytes[i]);
    if ((i + 1) % kBytesInLine == 0 || i + 1 == bytes.size()) text += '\n';
  }
}

void list_content(const Object& object, const Symbol& symbol, std::string& text) {
  if (symbol.section == Section::kZeros) {
    text += fmt::format("\t.zero\t{}\n", symbol.size);
    return;
  }
  const Object::Content& content = object[symbol.section];
  const uint64_t end = symbol.offset + symbol.size;
  uint64_t at = symbol.offset;
  for (auto pointer = std::ranges::lower_bound(content.relocations, at, {}, &Relocation::offset);
       pointer != content.relocations.end() && pointer->offset < end; ++pointer) {
    list_bytes(ByteSpan(content.bytes).subspan(at, pointer->offset - at), text);
    text +=
        fmt::format("\t.quad\t{}{:+}\n", spell(object.symbols[pointer->symbol]), pointer->addend);
    at = pointer->offset + sizeof(uint64_t);
  }
  list_bytes(ByteSpan(content.bytes).subspan(at, end - at), text);
}

}  // namespace

SymbolIndex Object::declare(std::string_view name, Binding binding) {
  symbols.push_back({std::string(name), binding});
  return symbols.size() - 1;
}

uint64_t Object::define(SymbolIndex index, Section section, ByteSpan bytes, uint32_t alignment) {
  Content& content = (*this)[section];
  Symbol& symbol = symbols[index];
  symbol.section = section;
  symbol.offset = align_up(content.size, alignment);
  symbol.size = bytes.size();
  symbol.alignment = alignment;
  // An empty object still has an address of its own.
  content.size = symbol.offset + std::max<uint64_t>(bytes.size(), 1);
  content.alignment = std::max(content.alignment, alignment);
  if (section != Section::kZeros) {
    content.bytes.resize(content.size, section == Section::kText ? kTrap : 0);
    std::ranges::copy(bytes, content.bytes.data() + symbol.offset);
  }
  return symbol.offset;
}

Bytes write_object_file(const Object& object, ByteSpan plan) {
  ElfFile file{.type = ET_REL, .machine = EM_X86_64};
  for (size_t i = 0; i < object.sections.size(); ++i) {
    const Object::Content& content = object.sections[i];
    file.sections.push_back({.name = std::string(kSectionKinds[i].name),
                             .type = kSectionKinds[i].type,
                             .flags = kSectionKinds[i].flags,
                             .alignment = content.alignment,
                             .bytes = content.bytes,
                             .zero_bytes = kSectionKinds[i].type == SHT_NOBITS ? content.size : 0});
  }

  const SymbolTable table = make_symbol_table(object);
  const auto table_section = static_cast<uint32_t>(file.sections.size() + 1);
  file.sections.push_back({.name = ".symtab",
                           .type = SHT_SYMTAB,
                           .alignment = alignof(Elf64_Sym),
                           .entry_bytes = sizeof(Elf64_Sym),
                           .link = table_section + 1,
                           .info = table.first_global,
                           .bytes = bytes_of_array(table.entries)});
  file.sections.push_back({.name = ".strtab", .type = SHT_STRTAB, .bytes = bytes_of(table.names)});

  std::deque<std::vector<Elf64_Rela>> relocations;
  for (uint32_t i = 0; i < object.sections.size(); ++i) {
    if (object.sections[i].relocations.empty()) continue;
    std::vector<Elf64_Rela>& entries = relocations.emplace_back();
    for (const Relocation& each : object.sections[i].relocations) {
      entries.push_back(
          {each.offset, ELF64_R_INFO(table.positions[each.symbol], each.type), each.addend});
    }
    file.sections.push_back({.name = ".rela" + file.sections[i].name,
                             .type = SHT_RELA,
                             .flags = SHF_INFO_LINK,
                             .alignment = alignof(Elf64_Rela),
                             .entry_bytes = sizeof(Elf64_Rela),
                             .link = table_section,
                             .info = i + 1,
                             .bytes = bytes_of_array(entries)});
  }

  const std::vector<uint32_t> note = level_note(object.level);
  file.sections.push_back({.name = NOTE_GNU_PROPERTY_SECTION_NAME,
                           .type = SHT_NOTE,
                           .flags = SHF_ALLOC,
                           .alignment = sizeof(uint64_t),
                           .bytes = bytes_of_array(note)});
  file.sections.push_back({.name = ".note.GNU-stack", .type = SHT_PROGBITS});
  if (!plan.empty()) {
    file.sections.push_back(
        {.name = kDispatchSection, .type = SHT_PROGBITS, .flags = SHF_EXCLUDE, .bytes = plan});
  }
  return write_elf(file);
}

std::string spell(const Symbol& symbol) {
  const auto is_letter = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.';
  };
  const auto is_plain = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); };
  const std::string& name = symbol.name;
  return is_letter(name[0]) && std::ranges::all_of(name, is_plain) ? name : quote(name);
}

std::string introduce(const Symbol& symbol) {
  const std::string name = spell(symbol);
  std::string text = "\n";
  if (symbol.binding != Binding::kLocal) {
    text += fmt::format("\t{}\t{}\n", symbol.binding == Binding::kWeak ? ".weak" : ".globl", name);
  }
  return text + fmt::format("\t.type\t{0}, @{1}\n\t.balign\t{2}\n{0}:\n", name,
                            symbol.section == Section::kText ? "function" : "object",
                            symbol.alignment);
}

std::string list_data(const Object& object) {
  std::string text;
  for (const Section section :
       {Section::kReadOnly, Section::kRelocated, Section::kData, Section::kZeros}) {
    if (object[section].size == 0) continue;
    text += fmt::format("\n\t.section\t{}\n", kSectionKinds[static_cast<size_t>(section)].name);
    for (const Symbol& symbol : object.symbols) {
      if (symbol.section != section) continue;
      text += introduce(symbol);
      list_content(object, symbol, text);
      text += fmt::format("\t.size\t{}, {}\n", spell(symbol), symbol.size);
    }
  }
  return text + "\n\t.section\t.note.GNU-stack, \"\", @progbits\n";
}

}  // namespace heddle::x86
