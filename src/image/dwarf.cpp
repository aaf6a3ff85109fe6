// Section numbers are those of the DWARF 4 standard.
#include "image/dwarf.h"

#include <utility>

namespace heddle::image {
namespace {

constexpr uint16_t kVersion = 4;
/// That of the ELF file, which readers insist on.
constexpr uint8_t kAddressBytes = 8;

// 7.5: tags, attributes and forms.
enum : uint8_t { kTagCompileUnit = 0x11, kTagSubprogram = 0x2e };
enum : uint8_t {
  kName = 0x03,
  kStatementList = 0x10,
  kLowPc = 0x11,
  kHighPc = 0x12,
  kProducer = 0x25
};
enum : uint8_t { kAddress = 0x01, kData4 = 0x06, kString = 0x08, kSectionOffset = 0x17 };
enum : uint8_t { kUnitAbbreviation = 1, kFunctionAbbreviation = 2 };

// clang-format off
constexpr uint8_t kAbbreviations[] = {
    kUnitAbbreviation, kTagCompileUnit, /*has children*/ 1,
        kProducer, kString, kName, kString, kStatementList, kSectionOffset,
        kLowPc, kAddress, kHighPc, kData4, 0, 0,
    kFunctionAbbreviation, kTagSubprogram, 0,
        kName, kString, kLowPc, kAddress, kHighPc, kData4, 0, 0,
    0};
// clang-format on

// 6.2.5: the line program's opcodes.
enum : uint8_t { kExtended, kCopy, kAdvancePc, kAdvanceLine, kSetFile, kSetColumn };
enum : uint8_t { kEndSequence = 1, kSetAddress = 2 };
/// Least instruction length, operations in one, is_stmt, line base and range, first special opcode,
/// and the operands of each standard one.
constexpr uint8_t kLineParameters[] = {1, 1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};

void append_unsigned(Bytes& out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<uint8_t>(number | 0x80));
  out.push_back(static_cast<uint8_t>(number));
}

void append_signed(Bytes& out, int64_t number) {
  for (; !fits_signed(number, 7); number >>= 7) out.push_back(static_cast<uint8_t>(number | 0x80));
  out.push_back(static_cast<uint8_t>(number & 0x7F));
}

/// An empty name would end a list of them.
void append_name(Bytes& out, std::string_view name) {
  name = name.substr(0, name.find('\0'));
  if (name.empty()) name = "<unknown>";
  out.insert(out.end(), name.begin(), name.end());
  out.push_back(0);
}

/// What `write` appends, after its length.
void append_with_length(Bytes& out, auto write) {
  const size_t start = out.size();
  append_bytes(out, uint32_t{0});
  write();
  store_bytes(&out[start], static_cast<uint32_t>(out.size() - start - sizeof(uint32_t)));
}

void append_rows(Bytes& out, const Executable::Program& program) {
  out.insert(out.end(), {kExtended, 1 + kAddressBytes, kSetAddress});
  append_bytes(out, uint64_t{0});
  LineTable::Row state{.line = 1};
  std::optional<uint32_t> bundle;
  for (const LineTable::Row& row : program.symbols.lines.rows) {
    const bool is_first = !bundle;
    if (std::exchange(bundle, row.address) == row.address) continue;
    if (!is_first && row.file == state.file && row.line == state.line &&
        row.column == state.column) {
      continue;
    }
    if (row.file != state.file) {
      out.push_back(kSetFile);
      append_unsigned(out, row.file + 1);
    }
    out.push_back(kSetColumn);
    append_unsigned(out, row.column);
    out.push_back(kAdvanceLine);
    append_signed(out, int64_t{row.line} - state.line);
    out.push_back(kAdvancePc);
    append_unsigned(out, row.address - state.address);
    out.push_back(kCopy);
    state = row;
  }
  out.push_back(kAdvancePc);
  append_unsigned(out, program.code.size() - state.address);
  out.insert(out.end(), {kExtended, 1, kEndSequence});
}

void append_line_table(Bytes& out, const Executable::Program& program) {
  append_with_length(out, [&] {
    append_bytes(out, kVersion);
    append_with_length(out, [&] {
      out.insert(out.end(), std::begin(kLineParameters), std::end(kLineParameters));
      out.push_back(0);  // No directories: a file has the name that the compiler was given.
      for (const std::string& file : program.symbols.lines.files) {
        append_name(out, file);
        out.insert(out.end(), {0, 0, 0});  // Directory, time and size.
      }
      out.push_back(0);
    });
    append_rows(out, program);
  });
}

void append_unit(Bytes& out, const Executable::Program& program, size_t line_table) {
  append_with_length(out, [&] {
    append_bytes(out, kVersion);
    append_bytes(out, uint32_t{0});  // All units share the abbreviations.
    out.insert(out.end(), {kAddressBytes, kUnitAbbreviation});
    append_name(out, "heddle");
    append_name(out, program.name);
    append_bytes(out, static_cast<uint32_t>(line_table));
    append_bytes(out, uint64_t{0});
    append_bytes(out, static_cast<uint32_t>(program.code.size()));
    for (const ProgramSymbols::Function& function : program.symbols.functions) {
      out.push_back(kFunctionAbbreviation);
      append_name(out, function.name);
      append_bytes(out, uint64_t{function.address});
      append_bytes(out, function.bytes);
    }
    out.push_back(0);
  });
}

}  // namespace

Dwarf write_dwarf(std::span<const Executable::Program> programs) {
  Dwarf dwarf;
  for (const Executable::Program& program : programs) {
    if (program.symbols.lines.rows.empty()) continue;
    append_unit(dwarf.units, program, dwarf.lines.size());
    append_line_table(dwarf.lines, program);
  }
  if (!dwarf.units.empty()) {
    dwarf.abbreviations.assign(std::begin(kAbbreviations), std::end(kAbbreviations));
  }
  return dwarf;
}

}  // namespace heddle::image
