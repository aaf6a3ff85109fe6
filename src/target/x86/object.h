// A relocatable object while it is being made, and its two forms: an ELF file and assembly text.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/bits.h"
#include "target/x86/forms.h"

namespace heddle::x86 {

enum class Section : uint8_t {
  kText,
  kReadOnly,
  /// Read-only once the addresses in it are known.
  kRelocated,
  kData,
  kZeros,
  /// The tables with which debuggers, profilers and exceptions walk the stack.
  kUnwind,
  kUndefined,
};

enum class Binding : uint8_t { kLocal, kGlobal, kWeak };

/// An index into `Object::symbols`.
using SymbolIndex = uint32_t;
constexpr SymbolIndex kNoSymbol = ~SymbolIndex{0};
/// Stands for the start of the code.
constexpr SymbolIndex kTextSymbol = 0;

struct Symbol {
  std::string name;
  Binding binding = Binding::kLocal;
  Section section = Section::kUndefined;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint32_t alignment = 1;
};

struct Relocation {
  uint64_t offset;
  /// As in <elf.h>.
  uint32_t type;
  SymbolIndex symbol;
  int64_t addend;
};

struct Object {
  struct Content {
    /// Empty for kZeros.
    Bytes bytes;
    uint64_t size = 0;
    uint32_t alignment = 1;
    /// By rising offset.
    std::vector<Relocation> relocations;
  };

  Level level = Level::kV3;
  std::array<Content, static_cast<size_t>(Section::kUndefined)> sections;
  std::vector<Symbol> symbols = {{.section = Section::kText}};

  Content& operator[](Section section) { return sections[static_cast<size_t>(section)]; }
  const Content& operator[](Section section) const {
    return sections[static_cast<size_t>(section)];
  }

  SymbolIndex declare(std::string_view name, Binding binding);
  /// Puts the symbol's bytes at the end of a section, and returns their offset.
  uint64_t define(SymbolIndex index, Section section, ByteSpan bytes, uint32_t alignment);
};

/// `plan` goes into the section for a dispatch plan, unless it is empty.
Bytes write_object_file(const Object& object, ByteSpan plan);

/// The name as an assembler takes it.
std::string spell(const Symbol& symbol);
/// The directives that come before a symbol's first byte, and its label.
std::string introduce(const Symbol& symbol);
/// All but the code, for the GNU assembler.
std::string list_data(const Object& object);

}  // namespace heddle::x86
