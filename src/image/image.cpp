#include "image/image.h"

#include <elf.h>

#include "image/checksum.h"
#include "image/dwarf.h"
#include "image/records.h"
#include "support/elf.h"

namespace heddle::image {
namespace {

/// EM_AIE, which <elf.h> does not have yet.
constexpr uint16_t kMachineAie = 264;

constexpr char kNoteSection[] = ".note.heddle";
constexpr char kBindingsSection[] = ".heddle.bindings";
constexpr char kInvocationSection[] = ".heddle.invocation";
constexpr char kTransactionSection[] = ".heddle.transaction";
constexpr char kLogsSection[] = ".heddle.logs";
constexpr char kSymbolsSection[] = ".heddle.symbols";
constexpr char kPlanSection[] = ".heddle.plan";
constexpr std::string_view kProgramPrefix = ".text.";

/// An ELF note. Every version of the format will start its note in this way.
struct Note {
  uint32_t owner_bytes = sizeof "heddle";
  uint32_t content_bytes = 8;
  uint32_t type = NT_VERSION;
  char owner[8] = "heddle";
  uint32_t version = kFormatVersion;
  uint32_t checksum = 0;
};

size_t checksum_position(ByteSpan file, const ElfSection& note) {
  return static_cast<size_t>(note.bytes.data() - file.data()) + offsetof(Note, checksum);
}

uint32_t checksum(ByteSpan file, size_t position) {
  return checksum_without(file, position, sizeof(Note::checksum));
}

/// Returns the version.
Result<uint32_t> check_note(ByteSpan bytes, const ElfFile& file) {
  const ElfSection* section = file.find(kNoteSection);
  if (section == nullptr || section->bytes.size() < sizeof(Note)) {
    return Error("this ELF file is not a heddle image, or is damaged: it has no {} section",
                 kNoteSection);
  }
  const auto note = load_bytes<Note>(section->bytes.data());
  HEDDLE_TRY(check_version(note.version, kFormatVersion));
  HEDDLE_TRY(check_checksum(checksum(bytes, checksum_position(bytes, *section)), note.checksum));
  return note.version;
}

Result<ByteSpan> required_section(const ElfFile& file, std::string_view name) {
  const ElfSection* section = file.find(name);
  if (section == nullptr) return Error("it has no {} section", name);
  return section->bytes;
}

Result<Executable> read_sections(const ElfFile& file, uint32_t version, size_t file_bytes) {
  Executable executable;
  const ByteSpan bindings = HEDDLE_TRY(required_section(file, kBindingsSection));
  HEDDLE_TRY(read_bindings(bindings, version, executable));
  const ByteSpan invocation = HEDDLE_TRY(required_section(file, kInvocationSection));
  HEDDLE_TRY(read_invocation(invocation, executable));
  const ByteSpan transaction = HEDDLE_TRY(required_section(file, kTransactionSection));
  executable.transaction.assign(transaction.begin(), transaction.end());
  executable.plan_json = text_of(HEDDLE_TRY(required_section(file, kPlanSection)));

  size_t program_bytes = 0;
  for (const ElfSection& section : file.sections) {
    if (!section.name.starts_with(kProgramPrefix)) continue;
    program_bytes += section.bytes.size();
    if (program_bytes > file_bytes) return Error("its programs overlap");
    executable.programs.push_back({section.name.substr(kProgramPrefix.size()),
                                   Bytes(section.bytes.begin(), section.bytes.end())});
  }
  if (const ElfSection* logs = file.find(kLogsSection))
    HEDDLE_TRY(read_logs(logs->bytes, executable));
  if (const ElfSection* symbols = file.find(kSymbolsSection)) {
    HEDDLE_TRY(read_symbols(symbols->bytes, executable));
  }
  HEDDLE_TRY(validate(executable));
  return executable;
}

}  // namespace

Bytes write_image(const Executable& executable) {
  Bytes note;
  append_bytes(note, Note{});
  const Bytes bindings = write_bindings(executable);
  const Bytes invocation = write_invocation(executable);

  ElfFile file{.type = ET_EXEC, .machine = kMachineAie};
  file.sections = {
      {.name = kNoteSection, .type = SHT_NOTE, .alignment = 4, .bytes = note},
      {.name = kBindingsSection, .type = SHT_PROGBITS, .bytes = bindings},
      {.name = kInvocationSection, .type = SHT_PROGBITS, .bytes = invocation},
      {.name = kTransactionSection,
       .type = SHT_PROGBITS,
       .alignment = 4,
       .bytes = executable.transaction},
      {.name = kPlanSection, .type = SHT_PROGBITS, .bytes = bytes_of(executable.plan_json)},
  };
  for (const Executable::Program& program : executable.programs) {
    file.sections.push_back({.name = std::string(kProgramPrefix) + program.name,
                             .type = SHT_PROGBITS,
                             .flags = SHF_EXECINSTR,
                             .alignment = 16,
                             .bytes = program.code});
  }
  const Bytes logs = write_logs(executable);
  const Bytes symbols = write_symbols(executable);
  const Dwarf dwarf = write_dwarf(executable.programs);
  for (const auto& [name, content] : {std::pair<const char*, ByteSpan>(kLogsSection, logs),
                                      {kSymbolsSection, symbols},
                                      {".debug_abbrev", dwarf.abbreviations},
                                      {".debug_info", dwarf.units},
                                      {".debug_line", dwarf.lines}}) {
    if (!content.empty())
      file.sections.push_back({.name = name, .type = SHT_PROGBITS, .bytes = content});
  }

  Bytes bytes = write_elf(file);
  const size_t position = checksum_position(bytes, read_elf(bytes)->sections.front());
  store_bytes(bytes.data() + position, checksum(bytes, position));
  return bytes;
}

Result<Executable> read_image(ByteSpan bytes) {
  if (!has_elf_magic(bytes)) {
    return Error("this is not a heddle image: it does not start as an ELF file does");
  }
  HEDDLE_TRY(check_image_size(bytes));
  const Result<ElfFile> file = read_elf(bytes);
  if (!file.ok()) return damaged(file.error());
  const uint32_t version = HEDDLE_TRY(check_note(bytes, *file));
  Result<Executable> executable = read_sections(*file, version, bytes.size());
  if (!executable.ok()) return damaged(executable.error());
  return executable;
}

}  // namespace heddle::image
