// A target's registers, and how they overlap.
//
// A *unit* is a register without parts. A wide register is a list of units, and everything that the
// passes keep (liveness, dependences, what is taken) they keep for units, so overlap needs no
// further thought anywhere.
#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "support/small_vector.h"

namespace heddle::codegen {

/// Physical below `kPhysicalRegisters`, virtual from there on.
using Register = uint32_t;

constexpr Register kPhysicalRegisters = 1024;
constexpr Register kNoRegister = ~Register{0};

constexpr bool is_physical(Register reg) { return reg < kPhysicalRegisters; }
/// Numbers the virtual registers from 0.
constexpr uint32_t virtual_index(Register reg) { return reg - kPhysicalRegisters; }

/// The machine's units are numbered from 0, and those of a function's virtual registers follow.
using Unit = uint32_t;

constexpr Unit kMaxUnits = 384;
constexpr unsigned kMaxWidth = 16;

/// Of the machine's units.
using UnitSet = std::bitset<kMaxUnits>;

/// The units of one register, the lowest bits first.
struct Units {
  struct Iterator {
    const uint16_t* at;
    Unit base;

    Unit operator*() const { return base + *at; }
    void operator++() { ++at; }
    bool operator!=(const Iterator& other) const { return at != other.at; }
  };

  const uint16_t* offsets;
  Unit base;
  unsigned count;

  Iterator begin() const { return {offsets, base}; }
  Iterator end() const { return {offsets + count, base}; }
  unsigned size() const { return count; }
  Unit operator[](unsigned index) const { return base + offsets[index]; }
};

/// An index into `Machine::classes`. Class 0 is the one that `kBranch` tests.
using ClassIndex = uint8_t;
/// One bit for each class.
using ClassSet = uint32_t;

constexpr ClassIndex kNoClass = 0xff;
constexpr ClassSet kAllClasses = ~ClassSet{0};

/// Registers of one width that can stand in for each other. Classes may share registers: one may be
/// a subset of another, or hold its parts, or have the same members for values of another size. A
/// register that is in no class is never allocated.
struct RegisterClass {
  /// As in `reg<name>`. Empty if Low IR cannot ask for it.
  std::string_view name;
  /// Of two that are as good, the allocator takes the earlier.
  std::span<const Register> members;
  /// An argument takes the first of these that overlaps no earlier one, or else goes on the stack.
  std::span<const Register> arguments = {};
  /// A class of the same width, where a value waits while this one is full. Otherwise: the stack.
  ClassIndex refuge = kNoClass;
  /// The size of a value. Its stack slot is aligned to that, up to `Machine::stack_step`.
  uint16_t bytes = 4;
  /// If no one instruction copies, spills and reloads a member: the class of the parts to do it in.
  ClassIndex piece = kNoClass;
  /// Like `arguments`, and the same if empty.
  std::span<const Register> results = {};
  /// The size of an argument on the stack, if it is not `bytes`.
  uint16_t argument_bytes = 0;
};

class RegisterFile {
 public:
  /// The registers without parts that one covers, the lowest bits first. None if it has no parts.
  using Cover = std::function<SmallVector<Register, 8>(Register)>;

  RegisterFile() = default;
  /// For the registers below `count`. Without `cover`, none overlap.
  RegisterFile(Register count, std::span<const RegisterClass> classes, const Cover& cover = {});

  Unit unit_count() const { return starting_at_.size(); }
  Units units(Register reg) const {
    return {units_.data() + registers_[reg].first, 0, registers_[reg].width};
  }
  /// The register that is `width` units of `reg`, from its unit `offset` on; or kNoRegister.
  Register part(Register reg, unsigned offset, unsigned width) const;

  bool contains(ClassIndex index, Register reg) const {
    return (registers_[reg].classes >> index & 1) != 0;
  }
  /// Of the classes that hold `reg`, the first with the most bytes; or kNoClass.
  ClassIndex class_of(Register reg) const { return registers_[reg].widest_class; }
  /// In units.
  unsigned width(ClassIndex index) const { return classes_[index].width; }
  const UnitSet& units_of_class(ClassIndex index) const { return classes_[index].units; }
  /// The units of all classes.
  const UnitSet& allocatable() const { return allocatable_; }
  /// The classes, of the same size, that hold every member of this one. It is among them.
  ClassSet supersets(ClassIndex index) const { return classes_[index].supersets; }
  /// The classes that have a unit in common with this one.
  ClassSet rivals(ClassIndex index) const { return classes_[index].rivals; }
  bool share_units(ClassIndex left, ClassIndex right) const {
    return (classes_[left].rivals >> right & 1) != 0;
  }

  /// Whether every unit of the class `inner` is one of `outer`.
  bool covers(ClassIndex outer, ClassIndex inner) const {
    return share_units(outer, inner) && (classes_[inner].units & ~classes_[outer].units).none();
  }

  /// The largest class within `whole` of which every member has one of class `inner` at `offset`.
  std::optional<ClassIndex> narrow(ClassIndex whole, unsigned offset, ClassIndex inner) const;

  void insert(UnitSet& set, Register reg) const;
  bool intersects(const UnitSet& set, Register reg) const;

 private:
  struct RegisterFacts {
    uint16_t first = 0;
    uint8_t width = 0;
    ClassIndex widest_class = kNoClass;
    ClassSet classes = 0;
  };
  struct ClassFacts {
    UnitSet units;
    ClassSet supersets = 0;
    ClassSet rivals = 0;
    uint8_t width = 0;
  };

  void add_classes();

  std::span<const RegisterClass> descriptions_;
  std::vector<RegisterFacts> registers_;
  std::vector<uint16_t> units_;
  /// By unit, the registers whose lowest it is.
  std::vector<SmallVector<uint16_t, 4>> starting_at_;
  std::vector<ClassFacts> classes_;
  UnitSet allocatable_;
};

}  // namespace heddle::codegen
