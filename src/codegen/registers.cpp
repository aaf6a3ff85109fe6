#include "codegen/registers.h"

#include <algorithm>
#include <cassert>

namespace heddle::codegen {

RegisterFile::RegisterFile(Register count, std::span<const RegisterClass> classes,
                           const Cover& cover)
    : descriptions_(classes), registers_(count), classes_(classes.size()) {
  assert(count <= kPhysicalRegisters && classes.size() <= 8 * sizeof(ClassSet));
  constexpr uint16_t kUnnumbered = 0xffff;
  std::vector<uint16_t> numbers(count, kUnnumbered);
  units_.reserve(2 * size_t{count});
  starting_at_.reserve(std::min(count, kMaxUnits));
  for (Register reg = 0; reg < count; ++reg) {
    SmallVector<Register, 8> leaves;
    if (cover) leaves = cover(reg);
    if (leaves.empty()) leaves.push_back(reg);
    assert(leaves.size() <= kMaxWidth);
    registers_[reg] = {uint16_t(units_.size()), uint8_t(leaves.size())};
    for (const Register leaf : leaves) {
      if (numbers[leaf] == kUnnumbered) {
        numbers[leaf] = starting_at_.size();
        starting_at_.emplace_back();
      }
      units_.push_back(numbers[leaf]);
    }
    starting_at_[numbers[leaves[0]]].push_back(reg);
  }
  assert(unit_count() <= kMaxUnits);
  add_classes();
}

void RegisterFile::add_classes() {
  for (size_t index = 0; index < classes_.size(); ++index) {
    for (const Register member : descriptions_[index].members) {
      RegisterFacts& facts = registers_[member];
      facts.classes |= ClassSet{1} << index;
      if (facts.widest_class == kNoClass ||
          descriptions_[facts.widest_class].bytes < descriptions_[index].bytes) {
        facts.widest_class = index;
      }
      classes_[index].width = facts.width;
      insert(classes_[index].units, member);
    }
    allocatable_ |= classes_[index].units;
  }
  for (size_t index = 0; index < classes_.size(); ++index) {
    ClassFacts& facts = classes_[index];
    for (size_t other = 0; other < classes_.size(); ++other) {
      const ClassSet bit = ClassSet{1} << other;
      if ((facts.units & classes_[other].units).any()) facts.rivals |= bit;
      if (descriptions_[other].bytes == descriptions_[index].bytes) facts.supersets |= bit;
    }
    for (const Register member : descriptions_[index].members) {
      facts.supersets &= registers_[member].classes;
    }
  }
}

Register RegisterFile::part(Register reg, unsigned offset, unsigned width) const {
  const RegisterFacts& whole = registers_[reg];
  if (offset + width > whole.width) return kNoRegister;
  if (width == whole.width) return reg;
  const uint16_t* wanted = units_.data() + whole.first + offset;
  for (const Register candidate : starting_at_[*wanted]) {
    const RegisterFacts& facts = registers_[candidate];
    if (facts.width == width && std::equal(wanted, wanted + width, units_.data() + facts.first)) {
      return candidate;
    }
  }
  return kNoRegister;
}

std::optional<ClassIndex> RegisterFile::narrow(ClassIndex whole, unsigned offset,
                                               ClassIndex inner) const {
  const unsigned bytes = std::max(descriptions_[whole].bytes, descriptions_[inner].bytes);
  const auto suits = [&](Register member) {
    if (!contains(whole, member)) return false;
    const Register within = part(member, offset, width(inner));
    return within != kNoRegister && contains(inner, within);
  };
  std::optional<ClassIndex> best;
  for (size_t index = 0; index < classes_.size(); ++index) {
    const std::span<const Register> members = descriptions_[index].members;
    if (descriptions_[index].bytes != bytes ||
        members.size() <= (best ? descriptions_[*best].members.size() : 0)) {
      continue;
    }
    if (std::all_of(members.begin(), members.end(), suits)) best = index;
  }
  return best;
}

void RegisterFile::insert(UnitSet& set, Register reg) const {
  for (const Unit unit : units(reg)) set[unit] = true;
}

bool RegisterFile::intersects(const UnitSet& set, Register reg) const {
  for (const Unit unit : units(reg)) {
    if (set[unit]) return true;
  }
  return false;
}

}  // namespace heddle::codegen
