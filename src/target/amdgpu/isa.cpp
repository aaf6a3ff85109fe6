#include "target/amdgpu/isa.h"

#include <algorithm>
#include <optional>

#include "support/error.h"

namespace heddle::amdgpu {
namespace {

constexpr uint16_t kZeroCode = 128;
constexpr int64_t kLargestInline = 64;
constexpr int64_t kSmallestInline = -16;
constexpr uint16_t kFirstFloatCode = 240;

struct InlineFloat {
  uint32_t single;
  uint64_t pair;
  std::string_view text;
};

constexpr InlineFloat inline_float(double value, std::string_view text) {
  return {std::bit_cast<uint32_t>(static_cast<float>(value)), std::bit_cast<uint64_t>(value), text};
}

/// The last is 1 / 2π, which only 32-bit sources use here.
constexpr InlineFloat kInlineFloats[] = {
    inline_float(0.5, "0.5"), inline_float(-0.5, "-0.5"), inline_float(1, "1.0"),
    inline_float(-1, "-1.0"), inline_float(2, "2.0"),     inline_float(-2, "-2.0"),
    inline_float(4, "4.0"),   inline_float(-4, "-4.0"),   {0x3e22f983, 0, "0.15915494"},
};

std::optional<Operand> find_inline(int64_t value, bool is_wide) {
  if (value >= kSmallestInline && value <= kLargestInline) {
    return Operand::scalar(kZeroCode + (value >= 0 ? value : kLargestInline - value));
  }
  for (size_t index = 0; index < std::size(kInlineFloats); ++index) {
    const InlineFloat& each = kInlineFloats[index];
    if (is_wide ? each.pair == static_cast<uint64_t>(value)
                : each.single == static_cast<uint32_t>(value)) {
      return Operand::scalar(kFirstFloatCode + index);
    }
  }
  return std::nullopt;
}

// Where the numbers of the short vector formats lie among those of the long one.
constexpr uint32_t kVop2InVop3 = 0x100;
constexpr uint32_t kFirstVop3Only = 0x200;

// The fields of s_waitcnt. Nothing here exports, so that counter is never waited for.
constexpr unsigned kVectorCountShift = 10;
constexpr unsigned kScalarCountShift = 4;
constexpr unsigned kNoExportWait = 7;

/// The format that these operands allow.
Format format_of(const Instruction& instruction) {
  const Format format = info(instruction.opcode).format;
  const bool needs_long =
      format == Format::kVopc || (format == Format::kVop2 && !instruction.sources[1].is_vector());
  return needs_long ? Format::kVop3 : format;
}

uint64_t encode_vop3(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  const uint64_t number = row.number + (row.format == Format::kVop2 ? kVop2InVop3 : 0);
  uint64_t bits = 0xd4000000 | number << 16 | (instruction.results[0].code & 0xff);
  if (row.signature.result_count == 2) bits |= uint64_t{instruction.results[1].code} << 8;
  for (size_t i = 0; i < row.signature.source_count; ++i) {
    bits |= uint64_t{instruction.sources[i].code} << (32 + 9 * i);
  }
  return bits | uint64_t{instruction.negated} << 61;
}

uint64_t encode_vector_access(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  const auto field = [](Operand reg) -> uint64_t { return reg.is_vector() ? reg.code & 0xff : 0; };
  const auto& [address, data, base] = instruction.sources;
  const uint64_t segment = row.format == Format::kGlobal ? 2 : 1;
  return 0xdc000000 | uint64_t{row.number} << 18 | segment << 16 |
         (instruction.immediate & low_mask(kVectorOffsetBits)) | field(address) << 32 |
         field(data) << 40 | uint64_t{base.code} << 48 | field(instruction.results[0]) << 56;
}

std::string operand_text(Operand operand, unsigned width) {
  const unsigned code = operand.code;
  if (operand.is_vector() || code < kScalarRegisters) {
    const char file = operand.is_vector() ? 'v' : 's';
    const unsigned index = code % Operand::kFirstVector;
    return width == 1 ? fmt::format("{}{}", file, index)
                      : fmt::format("{}[{}:{}]", file, index, index + 1);
  }
  switch (code) {
    case Operand::kVcc: return width == 1 ? "vcc_lo" : "vcc";
    case Operand::kVcc + 1: return "vcc_hi";
    case Operand::kNull: return "null";
    case Operand::kExec: return "exec_lo";
    case Operand::kLiteral: return fmt::format("{:#x}", operand.literal);
    default: break;
  }
  if (code >= kFirstFloatCode) return std::string(kInlineFloats[code - kFirstFloatCode].text);
  const int64_t above_zero = code - kZeroCode;
  return std::to_string(above_zero <= kLargestInline ? above_zero : kLargestInline - above_zero);
}

std::string vector_access_text(const Instruction& instruction) {
  const auto source = [&](size_t index) -> std::string {
    const Operand operand = instruction.sources[index];
    return operand.is_register() ? operand_text(operand, instruction.source_width(index)) : "off";
  };
  const std::string operands =
      instruction.results[0].is_register()
          ? operand_text(instruction.results[0], instruction.result_width(0)) + ", " + source(0)
          : source(0) + ", " + source(1);
  return fmt::format("{} {}, {}{}", info(instruction.opcode).mnemonic, operands, source(2),
                     instruction.immediate ? fmt::format(" offset:{}", instruction.immediate) : "");
}

std::string wait_text(int32_t counters) {
  const unsigned vector = counters >> kVectorCountShift & kNoWait;
  const unsigned scalar = counters >> kScalarCountShift & kNoWait;
  return fmt::format("s_waitcnt{}{}", vector == kNoWait ? "" : fmt::format(" vmcnt({})", vector),
                     scalar == kNoWait ? "" : fmt::format(" lgkmcnt({})", scalar));
}

std::string_view suffix_of(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  if (row.format < Format::kVop1 || row.number >= kFirstVop3Only ||
      instruction.opcode == Opcode::kVReadfirstlaneB32) {
    return "";
  }
  return format_of(instruction) == Format::kVop3 ? "_e64" : "_e32";
}

}  // namespace

Operand Operand::number(uint32_t bits) {
  return find_inline(static_cast<int32_t>(bits), false).value_or(Operand{kLiteral, bits});
}

Operand Operand::pair_number(uint64_t bits) {
  const std::optional<Operand> found = find_inline(static_cast<int64_t>(bits), true);
  if (!found) unreachable("a 64-bit source takes no literal");
  return *found;
}

bool is_inline_pair(uint64_t bits) {
  return find_inline(static_cast<int64_t>(bits), true).has_value();
}

unsigned Instruction::source_width(size_t index) const {
  const OpcodeInfo& row = info(opcode);
  if (!is_vector_access()) return is_pair(row.signature.sources[index]) ? 2 : 1;
  if (index == 1) return is_pair(row.signature.sources[0]) ? 2 : 1;
  // Beside a scalar base, the address is a 32-bit offset.
  return row.format == Format::kGlobal && (index == 2 || !sources[2].is_register()) ? 2 : 1;
}

Instruction make_wait(unsigned vector_loads, unsigned scalar_loads) {
  return {.opcode = Opcode::kSWaitcnt,
          .immediate = static_cast<int32_t>(vector_loads << kVectorCountShift |
                                            scalar_loads << kScalarCountShift | kNoExportWait)};
}

void encode(const Instruction& instruction, Bytes& bytes) {
  const OpcodeInfo& row = info(instruction.opcode);
  const uint32_t number = row.number;
  const uint32_t result = row.signature.result_count > 0 ? instruction.results[0].code & 0xff : 0;
  const uint32_t first = row.signature.source_count > 0 ? instruction.sources[0].code : 0;
  const uint32_t second = instruction.sources[1].code & 0xff;
  const auto word = [&](uint32_t bits) { append_bytes(bytes, bits); };
  switch (format_of(instruction)) {
    case Format::kSop1: word(0xbe800000 | result << 16 | number << 8 | first); break;
    case Format::kSop2: word(0x80000000 | number << 23 | result << 16 | second << 8 | first); break;
    case Format::kSopc: word(0xbf000000 | number << 16 | second << 8 | first); break;
    case Format::kSopp: word(0xbf800000 | number << 16 | (instruction.immediate & 0xffff)); break;
    case Format::kSmem:
      word(0xf4000000 | number << 18 | result << 6 | first / 2);
      word(uint32_t{Operand::kNull} << 25 | instruction.immediate);
      break;
    case Format::kVop1: word(0x7e000000 | result << 17 | number << 9 | first); break;
    case Format::kVop2: word(number << 25 | result << 17 | second << 9 | first); break;
    case Format::kVopc:
    case Format::kVop3: append_bytes(bytes, encode_vop3(instruction)); break;
    case Format::kGlobal:
    case Format::kScratch: append_bytes(bytes, encode_vector_access(instruction)); break;
  }
  for (const Operand& source : instruction.sources) {
    if (source.code == Operand::kLiteral) return word(source.literal);
  }
}

std::string to_text(const Instruction& instruction) {
  if (instruction.is_vector_access()) return vector_access_text(instruction);
  if (instruction.opcode == Opcode::kSWaitcnt) return wait_text(instruction.immediate);
  const OpcodeInfo& row = info(instruction.opcode);
  std::string text = std::string(row.mnemonic).append(suffix_of(instruction));
  const char* separator = " ";
  const auto add = [&](const std::string& operand) {
    text.append(separator).append(operand);
    separator = ", ";
  };
  for (size_t i = 0; i < row.signature.result_count; ++i) {
    add(operand_text(instruction.results[i], instruction.result_width(i)));
  }
  for (size_t i = 0; i < row.signature.source_count; ++i) {
    add((instruction.negated >> i & 1 ? "-" : "") +
        operand_text(instruction.sources[i], instruction.source_width(i)));
  }
  if (row.format == Format::kSmem) {
    add(instruction.immediate ? fmt::format("{:#x}", instruction.immediate) : "null");
  }
  return text;
}

}  // namespace heddle::amdgpu
