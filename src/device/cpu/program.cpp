#include "device/cpu/program.h"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>

#include "device/backend.h"
#include "device/cpu/console.h"

namespace heddle::device::cpu {
namespace {

/// Everything must be within reach of a 32-bit displacement.
constexpr uint64_t kMaxBytes = (uint64_t{1} << 31) - 1;

/// The forbidden memory that stands for each function or global that the object lacks.
constexpr uint64_t kMissingBytes = uint64_t{64} << 10;

constexpr uint8_t kMovOpcode = 0x8b;
constexpr uint8_t kLeaOpcode = 0x8d;

/// The host's functions are too far for a call, which goes to `jmp *0(%rip)` and an address.
constexpr uint8_t kFarJump[] = {0xff, 0x25, 0, 0, 0, 0};
constexpr size_t kStubBytes = 16;
constexpr size_t kMostStubs = 4;

Error malformed(std::string_view what) { return Error("the object's {} malformed", what); }

bool needs_avx2(const ElfFile& file) {
  // The note has 16 bytes of header, and then the property's type, size and value.
  const ElfSection* note = file.find(NOTE_GNU_PROPERTY_SECTION_NAME);
  return note && note->bytes.size() >= 28 &&
         load_bytes<uint32_t>(&note->bytes[16]) == GNU_PROPERTY_X86_ISA_1_NEEDED &&
         (load_bytes<uint32_t>(&note->bytes[24]) & GNU_PROPERTY_X86_ISA_1_V3) != 0;
}

}  // namespace

Result<std::unique_ptr<Program>> Program::load(ByteSpan object, bool has_avx2) {
  const ElfFile file = HEDDLE_TRY(read_elf(object));
  if (file.type != ET_REL || file.machine != EM_X86_64) {
    return Error("the device 'cpu' runs only x86-64 objects");
  }
  if (needs_avx2(file) && !has_avx2) {
    return Error("the object needs AVX2, which this processor lacks")
        .hint("compile it with --target x86-64-v1");
  }
  auto program = std::make_unique<Program>();
  HEDDLE_TRY(program->lay_out(file));
  HEDDLE_TRY(program->read_symbols(file));
  for (const ElfSection& section : file.sections) {
    if (section.type == SHT_RELA) HEDDLE_TRY(program->relocate(file, section));
  }
  const std::span<uint8_t> data = program->segment(kData).first(program->first_data_.size());
  std::ranges::copy(data, program->first_data_.begin());

  const std::pair<Segment, int> rights[] = {
      {kCode, PROT_READ | PROT_EXEC}, {kConstants, PROT_READ}, {kMissing, PROT_NONE}};
  for (const auto& [which, allowed] : rights) {
    HEDDLE_TRY(
        program->pages_->protect(program->starts_[which], program->segment(which).size(), allowed));
  }
  return program;
}

Status Program::lay_out(const ElfFile& file) {
  const auto segment_of = [](const ElfSection& section) {
    if ((section.flags & SHF_EXECINSTR) != 0) return kCode;
    if ((section.flags & SHF_WRITE) == 0 || section.name == ".data.rel.ro") return kConstants;
    return section.type == SHT_NOBITS ? kZeros : kData;
  };
  // The pages themselves are aligned to no more than a page, so room is left to start further in.
  uint64_t alignment = kPageBytes;
  uint64_t end = kMostStubs * kStubBytes;
  offsets_.resize(file.sections.size());
  for (const Segment which : {kCode, kConstants, kData, kZeros}) {
    for (size_t i = 0; i < file.sections.size(); ++i) {
      const ElfSection& section = file.sections[i];
      if ((section.flags & SHF_ALLOC) == 0 || segment_of(section) != which) continue;
      if (std::max({section.alignment, section.zero_bytes, end}) > kMaxBytes ||
          !std::has_single_bit(section.alignment)) {
        return malformed("sections are");
      }
      alignment = std::max(alignment, section.alignment);
      offsets_[i] = align_up(end, section.alignment);
      end = *offsets_[i] + section.bytes.size() + section.zero_bytes;
    }
    if (which == kData) first_data_.resize(end - starts_[which]);
    if (which == kZeros) zero_bytes_ = end - starts_[which];
    starts_[which + 1] = end = align_up(end, kPageBytes);
  }
  const ElfSection* table = file.find(".symtab");
  if (!table) return malformed("symbols are");
  starts_[kSegments] = end;
  for (size_t at = 0; at + sizeof(Elf64_Sym) <= table->bytes.size(); at += sizeof(Elf64_Sym)) {
    const bool is_missing = load_bytes<Elf64_Sym>(&table->bytes[at]).st_shndx == SHN_UNDEF;
    if (is_missing) starts_[kSegments] += kMissingBytes;
  }
  if (starts_[kSegments] > kMaxBytes) return Error("the object takes more than 2 GiB");

  pages_ = HEDDLE_TRY(Pages::create(starts_[kSegments] + alignment - kPageBytes));
  const uint64_t skipped = align_up(pages_->address(), alignment) - pages_->address();
  for (uint64_t& start : starts_) start += skipped;
  for (size_t i = 0; i < file.sections.size(); ++i) {
    if (!offsets_[i]) continue;
    *offsets_[i] += skipped;
    std::ranges::copy(file.sections[i].bytes, pages_->bytes().data() + *offsets_[i]);
  }
  return {};
}

Status Program::read_symbols(const ElfFile& file) {
  const ElfSection& table = *file.find(".symtab");
  if (table.link - 1 >= file.sections.size()) return malformed("symbols are");
  const std::string_view names = text_of(file.sections[table.link - 1].bytes);
  for (size_t at = 0; at + sizeof(Elf64_Sym) <= table.bytes.size(); at += sizeof(Elf64_Sym)) {
    const auto entry = load_bytes<Elf64_Sym>(&table.bytes[at]);
    if (entry.st_name >= names.size()) return malformed("symbols are");
    const std::string_view rest = names.substr(entry.st_name);
    Symbol symbol{.name = std::string(rest.substr(0, rest.find('\0')))};
    if (entry.st_shndx != SHN_UNDEF) {
      const size_t index = entry.st_shndx - 1;
      if (index >= offsets_.size() || !offsets_[index]) return malformed("symbols are");
      symbol.offset = *offsets_[index] + entry.st_value;
      symbol.size = entry.st_size;
      symbol.is_function = ELF64_ST_TYPE(entry.st_info) == STT_FUNC;
    } else if (const uint64_t function = Console::find_function(symbol.name)) {
      if (stubs_ == kMostStubs) return malformed("symbols are");
      link_to_host(symbol, function);
    } else {
      symbol.offset = starts_[kMissing] + missing_.size() * kMissingBytes;
      missing_.push_back(symbol.name);
    }
    symbols_.push_back(std::move(symbol));
  }
  return {};
}

void Program::link_to_host(Symbol& symbol, uint64_t function) {
  symbol.offset = starts_[kCode] + stubs_++ * kStubBytes;
  store_bytes(std::ranges::copy(kFarJump, &pages_->bytes()[symbol.offset]).out, function);
}

Status Program::relocate(const ElfFile& file, const ElfSection& relocations) const {
  const uint32_t index = relocations.info - 1;
  if (index >= offsets_.size() || !offsets_[index]) return malformed("relocations are");
  const std::span<uint8_t> target =
      pages_->bytes().subspan(*offsets_[index], file.sections[index].bytes.size());
  for (size_t at = 0; at + sizeof(Elf64_Rela) <= relocations.bytes.size();
       at += sizeof(Elf64_Rela)) {
    const auto entry = load_bytes<Elf64_Rela>(&relocations.bytes[at]);
    const uint32_t type = ELF64_R_TYPE(entry.r_info);
    const size_t size = type == R_X86_64_64 ? sizeof(uint64_t) : sizeof(uint32_t);
    if (ELF64_R_SYM(entry.r_info) >= symbols_.size() || entry.r_offset > target.size() ||
        size > target.size() - entry.r_offset) {
      return malformed("relocations are");
    }
    uint8_t* place = &target[entry.r_offset];
    const uint64_t value =
        pages_->address() + symbols_[ELF64_R_SYM(entry.r_info)].offset + entry.r_addend;
    if (type == R_X86_64_64) {
      store_bytes(place, value);
      continue;
    }
    if (type == R_X86_64_REX_GOTPCRELX && entry.r_offset >= 2 && place[-2] == kMovOpcode) {
      // With no table of addresses, the instruction works the address out.
      place[-2] = kLeaOpcode;
    } else if (type != R_X86_64_PC32 && type != R_X86_64_PLT32) {
      return Error("the object has a relocation of type {}, which heddle never writes", type);
    }
    store_bytes<uint32_t>(place, value - reinterpret_cast<uintptr_t>(place));
  }
  return {};
}

Result<Kernel> Program::find_kernel(std::string_view name) const {
  for (const Symbol& symbol : symbols_) {
    if (symbol.is_function && symbol.name == name && symbol.offset < starts_[kConstants]) {
      return reinterpret_cast<Kernel>(&pages_->bytes()[symbol.offset]);
    }
  }
  return Error("the object has no function '{}'", name);
}

void Program::restore_data() const {
  std::ranges::copy(first_data_, segment(kData).begin());
  std::ranges::fill(segment(kZeros).first(zero_bytes_), 0);
}

std::string_view Program::function_at(uint64_t address) const {
  for (const Symbol& symbol : symbols_) {
    if (symbol.is_function && address - pages_->address() - symbol.offset < symbol.size) {
      return symbol.name;
    }
  }
  return {};
}

std::string_view Program::missing_symbol_at(uint64_t address) const {
  const uint64_t index = (address - pages_->address() - starts_[kMissing]) / kMissingBytes;
  return index < missing_.size() ? std::string_view(missing_[index]) : "";
}

bool Program::is_read_only(uint64_t address) const {
  return address - pages_->address() < starts_[kData];
}

}  // namespace heddle::device::cpu
