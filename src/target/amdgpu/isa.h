// The machine instructions of gfx1151 (isa.def), as bytes and as the text that LLVM's tools use.
// Waves have 32 lanes, so a set of lanes fits one scalar register.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "support/bits.h"

namespace heddle::amdgpu {

constexpr uint32_t kWaveLanes = 32;
constexpr uint32_t kScalarRegisters = 106;
constexpr uint32_t kVectorRegisters = 256;
/// The offset of a global or scratch access is signed.
constexpr unsigned kVectorOffsetBits = 13;
/// That of a scalar load is kept positive.
constexpr unsigned kScalarOffsetBits = 20;

enum class Opcode : uint8_t {
#define HEDDLE_AMDGPU(opcode, ...) opcode,
#include "target/amdgpu/isa.def"
#undef HEDDLE_AMDGPU
};

enum class Format : uint8_t {
  kSop1,
  kSop2,
  kSopc,
  kSopp,
  kSmem,
  kVop1,
  kVop2,
  kVopc,
  kVop3,
  kGlobal,
  kScratch,
};

struct Signature {
  std::array<char, 2> results{};
  std::array<char, 4> sources{};
  uint8_t result_count = 0;
  uint8_t source_count = 0;
  /// The source that may be a number, or -1.
  int8_t number = -1;

  constexpr explicit Signature(std::string_view text) {
    const size_t colon = text.find(':');
    for (const char letter : text.substr(0, colon)) results[result_count++] = letter;
    for (const char letter : text.substr(colon + 1)) {
      if (letter == '#') {
        number = static_cast<int8_t>(source_count - 1);
      } else {
        sources[source_count++] = letter;
      }
    }
  }
};

constexpr bool is_pair(char letter) { return letter >= 'A' && letter <= 'Z'; }

struct OpcodeInfo {
  std::string_view mnemonic;
  Format format;
  uint16_t number;
  Signature signature;
};

inline constexpr OpcodeInfo kOpcodes[] = {
#define HEDDLE_AMDGPU(opcode, mnemonic, format, number, signature) \
  {mnemonic, Format::format, number, Signature(signature)},
#include "target/amdgpu/isa.def"
#undef HEDDLE_AMDGPU
};

constexpr const OpcodeInfo& info(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }

/// The opcode `rows` further down the table.
constexpr Opcode operator+(Opcode opcode, int rows) {
  return static_cast<Opcode>(static_cast<int>(opcode) + rows);
}

/// A register or a number, in the hardware's 9-bit code. A pair is named by its first register.
struct Operand {
  static constexpr uint16_t kVcc = 106;
  static constexpr uint16_t kNull = 124;
  static constexpr uint16_t kExec = 126;
  static constexpr uint16_t kLiteral = 255;
  static constexpr uint16_t kFirstVector = 256;

  uint16_t code = kNull;
  uint32_t literal = 0;

  static constexpr Operand scalar(uint32_t index) { return {static_cast<uint16_t>(index)}; }
  static constexpr Operand vector(uint32_t index) { return scalar(kFirstVector + index); }
  /// Inline where the hardware has a code for it.
  static Operand number(uint32_t bits);
  /// For a 64-bit source, which takes only those that `is_inline_pair` allows.
  static Operand pair_number(uint64_t bits);

  bool is_vector() const { return code >= kFirstVector; }
  bool is_register() const { return is_vector() || code < kNull; }
  /// The second register of a pair.
  Operand high() const { return scalar(code + 1); }
  bool operator==(const Operand&) const = default;
};

bool is_inline_pair(uint64_t bits);

struct Instruction {
  Opcode opcode;
  std::array<Operand, 2> results{};
  /// A vector access has its address, its data and its scalar base, each null if it is absent.
  std::array<Operand, 3> sources{};
  /// An offset, the counters of a wait, or the index of the block that a branch goes to.
  int32_t immediate = 0;
  /// One bit for each float source whose sign is flipped.
  uint8_t negated = 0;

  bool is_branch() const { return opcode >= Opcode::kSBranch && opcode <= Opcode::kSCbranchExecnz; }
  bool is_vector_access() const { return info(opcode).format >= Format::kGlobal; }
  /// How many registers from `sources[index]` on it reads.
  unsigned source_width(size_t index) const;
  unsigned result_width(size_t index) const {
    return is_pair(info(opcode).signature.results[index]) ? 2 : 1;
  }
};

/// A kernel's blocks in the order of their addresses. Each falls into the next unless it branches.
using Code = std::vector<std::vector<Instruction>>;

/// Of `s_waitcnt`, this count waits for nothing.
constexpr unsigned kNoWait = 63;

/// Waits until at most so many vector loads, and scalar loads, are outstanding.
Instruction make_wait(unsigned vector_loads, unsigned scalar_loads);

/// A branch must have its distance in words, from its own end, as its immediate.
void encode(const Instruction& instruction, Bytes& bytes);
/// A branch is written without its target.
std::string to_text(const Instruction& instruction);

}  // namespace heddle::amdgpu
