#include "target/x86/assembler.h"

#include <elf.h>

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace heddle::x86 {
namespace {

constexpr unsigned kShortJumpBytes = 2;
/// After so many rounds of lengthening, every jump is made long, which bounds the time.
constexpr int kMostRounds = 32;

/// Row n is the instruction of n + 1 bytes that the Intel manual recommends for doing nothing.
constexpr size_t kLongestNop = 9;
constexpr uint8_t kNops[kLongestNop][kLongestNop] = {
    {0x90},
    {0x66, 0x90},
    {0x0f, 0x1f, 0x00},
    {0x0f, 0x1f, 0x40, 0},
    {0x0f, 0x1f, 0x44, 0, 0},
    {0x66, 0x0f, 0x1f, 0x44, 0, 0},
    {0x0f, 0x1f, 0x80, 0, 0, 0, 0},
    {0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0},
    {0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0},
};

uint8_t plus(uint8_t opcode, Condition condition) {
  return opcode + static_cast<uint8_t>(condition);
}

std::string_view name_of(Condition condition) {
  return kConditionNames[static_cast<size_t>(condition)];
}

uint8_t rex(bool is_wide, Reg reg, Reg rm) {
  return 0x40 | (is_wide ? 8 : 0) | (reg >> 3) << 2 | rm >> 3;
}

uint8_t modrm(Reg reg, Reg rm) { return 0xc0 | (reg & 7) << 3 | (rm & 7); }

}  // namespace

Assembler::Position Assembler::here() const {
  return {static_cast<uint32_t>(code_.size()), static_cast<uint32_t>(gaps_.size())};
}

void Assembler::add_bytes(std::initializer_list<uint8_t> bytes) {
  for (const uint8_t byte : bytes) code_.push_back(byte);
}

void Assembler::add_line(std::string_view text) {
  if (listing_) text_.append("\t").append(text).push_back('\n');
}

void Assembler::emit(const Instruction& instruction) {
  const Encoded encoded = encode(instruction, level());
  if (const Operand& rm = instruction.rm; rm.symbol != kNoSymbol) {
    // The processor counts from the end of the instruction.
    const int64_t addend = int64_t{rm.displacement} - (encoded.size - encoded.symbol_position);
    const uint32_t type = rm.is_table_entry ? R_X86_64_REX_GOTPCRELX : R_X86_64_PC32;
    relocations_.push_back({here(), {encoded.symbol_position, type, rm.symbol, addend}});
  }
  code_.insert(code_.end(), encoded.bytes, encoded.bytes + encoded.size);
  if (listing_) add_line(to_text(instruction, object_));
}

void Assembler::load_constant(Reg to, int64_t value) {
  if (value < 0 && fits_signed(value, 32)) {
    return emit({.opcode = {Form::kStoreImmediate, 8}, .rm = to, .immediate = value});
  }
  const bool is_wide = !fits_unsigned(value, 32);
  if (is_wide || to >= kR8) code_.push_back(rex(is_wide, kRax, to));
  code_.push_back(0xb8 + (to & 7));
  append_bytes<uint32_t>(code_, value);
  if (is_wide) append_bytes<uint32_t>(code_, value >> 32);
  if (!listing_) return;
  add_line(fmt::format("{}\t${}, {}", is_wide ? "movabsq" : "movl", value,
                       register_name(to, is_wide ? 8 : 4)));
}

void Assembler::set_if(Condition condition, Reg to) {
  if (to >= kRsp) code_.push_back(rex(false, kRax, to));
  add_bytes({0x0f, plus(0x90, condition), modrm(kRax, to)});
  if (listing_) add_line(fmt::format("set{}\t{}", name_of(condition), register_name(to, 1)));
}

void Assembler::move_if(Condition condition, unsigned bytes, Reg to, Reg from) {
  if (bytes == 8 || to >= kR8 || from >= kR8) code_.push_back(rex(bytes == 8, to, from));
  add_bytes({0x0f, plus(0x40, condition), modrm(to, from)});
  if (!listing_) return;
  add_line(fmt::format("cmov{}\t{}, {}", name_of(condition), register_name(from, bytes),
                       register_name(to, bytes)));
}

void Assembler::extend_accumulator(unsigned bytes) {
  if (bytes == 8) code_.push_back(rex(true, kRax, kRax));
  code_.push_back(0x99);
  add_line(bytes == 8 ? "cqto" : "cltd");
}

void Assembler::clear_upper_halves() {
  add_bytes({0xc5, 0xf8, 0x77});
  add_line("vzeroupper");
}

void Assembler::trap() {
  add_bytes({0x0f, 0x0b});
  add_line("ud2");
}

void Assembler::call(SymbolIndex callee) {
  relocations_.push_back({here(), {1, R_X86_64_PLT32, callee, -4}});
  add_bytes({0xe8, 0, 0, 0, 0});
  if (listing_) add_line("call\t" + spell(object_.symbols[callee]));
}

void Assembler::call_address(Reg callee) {
  if (callee >= kR8) code_.push_back(rex(false, kRax, callee));
  add_bytes({0xff, modrm(/*digit 2*/ kRdx, callee)});
  if (listing_) add_line("call\t*" + register_name(callee, 8));
}

void Assembler::leave() {
  code_.push_back(0xc3);
  add_line("ret");
}

Label Assembler::add_label() {
  labels_.emplace_back();
  return labels_.size() - 1;
}

std::string Assembler::label_name(Label label) const {
  return fmt::format(".L{}_{}", symbol_, label);
}

void Assembler::bind(Label label) {
  labels_[label] = here();
  if (listing_) text_ += label_name(label) + ":\n";
}

void Assembler::add_jump(std::optional<Condition> condition, Label target) {
  gaps_.push_back({here().offset, target, condition, 0, kShortJumpBytes});
  if (!listing_) return;
  add_line(fmt::format("j{}\t{}", condition ? name_of(*condition) : "mp", label_name(target)));
}

void Assembler::jump(Label target) { add_jump(std::nullopt, target); }
void Assembler::jump_if(Condition condition, Label target) { add_jump(condition, target); }

void Assembler::align(unsigned bytes) {
  gaps_.push_back({.offset = here().offset, .alignment = static_cast<uint8_t>(bytes)});
  alignment_ = std::max(alignment_, bytes);
  if (listing_) add_line(fmt::format(".balign\t{}", bytes));
}

void Assembler::note_frame(Reg reg, int64_t offset) {
  notes_.push_back({here(), {.reg = reg, .offset = offset}});
  if (listing_) add_line(fmt::format(".cfi_def_cfa\t{}, {}", register_name(reg, 8), offset));
}

void Assembler::note_saved(Reg reg, int64_t depth) {
  notes_.push_back({here(), {.is_save = true, .reg = reg, .offset = depth}});
  if (listing_) add_line(fmt::format(".cfi_offset\t{}, {}", register_name(reg, 8), -depth));
}

void Assembler::comment(std::string_view text) {
  if (listing_) add_line(fmt::format("# {}", text));
}

int64_t Assembler::distance(size_t gap) const {
  return int64_t{address_of(labels_[gaps_[gap].target])} - gaps_[gap].offset - gap_bytes_[gap + 1];
}

void Assembler::size_gaps() {
  gap_bytes_.assign(gaps_.size() + 1, 0);
  bool has_grown = true;
  for (int round = 0; has_grown; ++round) {
    for (size_t i = 0; i < gaps_.size(); ++i) {
      Gap& gap = gaps_[i];
      if (gap.alignment != 0) gap.size = -(gap.offset + gap_bytes_[i]) % gap.alignment;
      gap_bytes_[i + 1] = gap_bytes_[i] + gap.size;
    }
    has_grown = false;
    for (size_t i = 0; i < gaps_.size(); ++i) {
      Gap& gap = gaps_[i];
      if (gap.alignment != 0 || gap.size != kShortJumpBytes) continue;
      if (round < kMostRounds && fits_signed(distance(i), 8)) continue;
      gap.size = gap.condition ? 6 : 5;
      has_grown = true;
    }
  }
}

void Assembler::fill_gap(size_t index, Bytes& out) const {
  const Gap& gap = gaps_[index];
  if (gap.alignment != 0) {
    for (size_t left = gap.size; left > 0;) {
      const size_t size = std::min(left, kLongestNop);
      out.insert(out.end(), kNops[size - 1], kNops[size - 1] + size);
      left -= size;
    }
  } else if (gap.size == kShortJumpBytes) {
    out.push_back(gap.condition ? plus(0x70, *gap.condition) : 0xeb);
    out.push_back(distance(index));
  } else {
    if (gap.condition) out.push_back(0x0f);
    out.push_back(gap.condition ? plus(0x80, *gap.condition) : 0xe9);
    append_bytes<int32_t>(out, distance(index));
  }
}

void Assembler::finish() {
  size_gaps();
  Bytes out;
  out.reserve(address_of(here()));
  const uint8_t* copied = code_.data();
  const auto copy_until = [&](size_t offset) {
    const uint8_t* end = code_.data() + offset;
    out.insert(out.end(), std::exchange(copied, end), end);
  };
  for (size_t i = 0; i < gaps_.size(); ++i) {
    copy_until(gaps_[i].offset);
    fill_gap(i, out);
  }
  copy_until(code_.size());

  const uint64_t start = object_.define(symbol_, Section::kText, out, alignment_);
  for (auto [position, relocation] : relocations_) {
    relocation.offset += start + address_of(position);
    object_[Section::kText].relocations.push_back(relocation);
  }
  std::vector<FrameNote> notes;
  for (const auto& [position, note] : notes_) {
    notes.emplace_back(note).address = address_of(position);
  }
  describe_frame(object_, symbol_, notes);

  if (!listing_) return;
  const Symbol& symbol = object_.symbols[symbol_];
  *listing_ += fmt::format("{0}\t.cfi_startproc\n{1}\t.cfi_endproc\n\t.size\t{2}, .-{2}\n",
                           introduce(symbol), text_, spell(symbol));
}

}  // namespace heddle::x86
