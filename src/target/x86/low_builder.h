// Writes x86-64 Low IR among the High IR that it is to replace.
//
// An instruction may use High IR values, and give one. Whatever still has a High IR type at the end
// gets the class that holds that type.
#pragma once

#include <map>
#include <unordered_map>

#include "analysis/loops.h"
#include "ir/builder.h"
#include "target/x86/machine.h"

namespace heddle::x86 {

/// `base + index * scale + offset`, where the base is `pointer`, `symbol` or local memory.
struct Address {
  Base base = Base::kRegister;
  ir::Value pointer;
  ir::Name symbol;
  ir::Value index;
  int64_t scale = 1;
  int64_t offset = 0;

  bool operator==(const Address&) const = default;

  Address plus(int64_t bytes) const {
    return {base, pointer, symbol, index, scale, offset + bytes};
  }
};

/// The last operand of an instruction: a register, or else memory.
struct Source {
  ir::Value value;
  Address address;

  Source() = default;
  Source(ir::Value reg) : value(reg) {}               // NOLINT(google-explicit-constructor)
  Source(const Address& memory) : address(memory) {}  // NOLINT(google-explicit-constructor)
};

/// These lie in general registers, as their bits.
constexpr bool is_half(ir::Type type) { return type == ir::kF16 || type == ir::kBF16; }

/// The names and types of one module.
class Vocabulary {
 public:
  explicit Vocabulary(ir::Module& module);

  ir::Name name(const Mnemonic& mnemonic);
  ir::Type type(RegisterClass register_class) const { return types_[register_class]; }
  /// Of the register that holds a scalar within a function.
  ir::Type holding(ir::Type scalar) const;
  /// Of that in which it passes to or from a function of High IR, which may be unknown.
  ir::Type passing(ir::Type scalar, const ir::Function* function) const;

  const ir::Name move;
  const ir::Name global;
  const ir::Name local;
  const ir::Name vector;

 private:
  ir::Module& module_;
  std::array<ir::Type, kRegisterClasses> types_;
  std::unordered_map<uint64_t, ir::Name> names_;
};

using VectorBits = std::array<int64_t, 4>;

class LowBuilder {
 public:
  LowBuilder(ir::Function& target, Vocabulary& words, Level machine_level);

  ir::Function& function;
  Vocabulary& vocabulary;
  const Level level;
  const ir::Dominance dominance;
  const analysis::Loops loops;
  ir::Builder builder;

  /// With the results that the form has. One in a vector register has the class `vectors`.
  ir::OpData& emit(Mnemonic mnemonic, const ir::Values& inputs, const Source& source,
                   std::optional<int64_t> immediate = {}, RegisterClass vectors = kFloat);
  ir::Value unary(Opcode opcode, const Source& source, std::optional<int64_t> immediate = {}) {
    return emit({opcode}, {}, source, immediate).result();
  }
  ir::Value binary(Opcode opcode, ir::Value left, const Source& right,
                   std::optional<int64_t> immediate = {}) {
    return emit({opcode}, {left}, right, immediate).result();
  }

  // A constant is made before the loop that uses it, and otherwise at each use.
  ir::Value constant(int64_t bits, RegisterClass register_class = kGeneral);
  ir::Value vector_constant(const VectorBits& bits, RegisterClass register_class);
  /// Of a global or a local, without an index.
  ir::Value address_constant(const Address& address);

  /// Whether `value` is made in the loop that the builder is in, or in one inside it.
  bool is_in_same_loop(ir::Value value) const;

 private:
  ir::Value make_constant(ir::Name mnemonic, RegisterClass register_class,
                          std::span<const int64_t> immediates, ir::Name symbol = {});

  /// By the loop, the mnemonic and class, the symbol, and the numbers.
  std::map<std::array<int64_t, 7>, ir::Value> constants_;
};

}  // namespace heddle::x86
