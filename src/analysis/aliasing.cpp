#include "analysis/aliasing.h"

#include "analysis/facts.h"
#include "analysis/forwarding.h"
#include "analysis/induction.h"
#include "ir/module.h"

namespace heddle::analysis {

using namespace ir;

namespace {

/// Offsets and steps beyond this are not compared, so that the arithmetic cannot overflow.
constexpr unsigned kOffsetBits = 31;

bool is_pointer(Type type) { return type == kBuffer || type.kind() == TypeKind::kView; }

bool is_scratch(const Function& function, Value pointer) {
  return function.defined_by(pointer, Opcode::kAlloca) &&
         function.attribute(function[pointer].op, kScratch);
}

Value without_scratch(const Function& function, Value pointer) {
  while (const OpData* select = function.defined_by(pointer, Opcode::kSelect)) {
    if (!select->block) break;
    if (is_scratch(function, select->operands[1])) {
      pointer = select->operands[2];
    } else if (is_scratch(function, select->operands[2])) {
      pointer = select->operands[1];
    } else {
      break;
    }
  }
  return pointer;
}

/// The pointers that this use makes from its operand, into the same object.
SmallVector<Value, 2> derived_by(const Function& function, Use use) {
  const OpData& user = function[use.user];
  switch (user.opcode) {
    case Opcode::kAdvance:
    case Opcode::kAssumeAlignment:
    case Opcode::kView:
    case Opcode::kSelect: return {user.result()};
    default: return receivers(function, use);
  }
}

/// Whether the use only reads or writes through the pointer.
bool only_accesses(const Function& function, Use use) {
  switch (function[use.user].opcode) {
    case Opcode::kLoad:
    case Opcode::kGather:
    case Opcode::kLookUp:
    case Opcode::kViewLoad:
    case Opcode::kCopy:
    case Opcode::kFill: return true;
    case Opcode::kStore:
    case Opcode::kViewStore: return use.operand == 1;
    default: return false;
  }
}

/// Whether the second access meets the first when moved by `shift` bytes.
bool meet(int64_t shift, const Access& first, const Access& second) {
  return shift < static_cast<int64_t>(first.bytes) && -shift < static_cast<int64_t>(second.bytes);
}

/// How far `second` lies after `first`, if both are of known extent and share a base.
std::optional<Address> relative_address(const Function& function, Footprint& first,
                                        Footprint& second) {
  if (first.access.bytes == 0 || second.access.bytes == 0) return {};
  for (Footprint* side : {&first, &second}) {
    if (side->address.base) continue;
    side->address = split_address(function, without_scratch(function, side->access.pointer));
  }
  const Address from = first.address;
  const Address to = second.address;
  if (from.base != to.base) return {};
  if (!fits_signed(from.offset, kOffsetBits) || !fits_signed(to.offset, kOffsetBits)) return {};
  return Address{from.base, to.offset - from.offset};
}

/// Whether the accesses lie in parts of one object that their indexes cannot leave.
bool lie_in_different_parts(const Function& function, Footprint& left, Footprint& right) {
  if (left.access.bytes == 0 || right.access.bytes == 0) return false;
  if (left.lineage.front() != right.lineage.front()) return false;
  for (Footprint* side : {&left, &right}) {
    if (!side->reach.base) side->reach = find_reach(function, side->access.pointer);
  }
  const auto ends_before = [](const Footprint& one, const Footprint& other) {
    return one.reach.most + static_cast<int64_t>(one.access.bytes) <= other.reach.least;
  };
  return left.reach.base == right.reach.base &&
         (ends_before(left, right) || ends_before(right, left));
}

/// The least n > 0 for which the accesses meet when `second` has moved on by n steps.
std::optional<uint64_t> trips_to_meet(int64_t shift, int64_t step, const Access& first,
                                      const Access& second) {
  if (step < 0) return trips_to_meet(-shift, -step, second, first);
  const int64_t gap = -shift - static_cast<int64_t>(second.bytes);
  const int64_t trips = step == 0 || gap < 0 ? 1 : gap / step + 1;
  if (!meet(shift + trips * step, first, second)) return {};
  return trips;
}

}  // namespace

Address split_address(const Function& function, Value pointer) {
  uint64_t offset = 0;
  while (const Op op = function[pointer].op) {
    const OpData& data = function[op];
    if (data.opcode == Opcode::kAdvance) {
      const auto count = function.constant_signed(data.operands[1]);
      if (!count) break;
      offset += static_cast<uint64_t>(*count) * data.immediates[0];
    } else if (data.opcode != Opcode::kAssumeAlignment) {
      break;
    }
    pointer = data.operands[0];
  }
  return {pointer, static_cast<int64_t>(offset)};
}

std::optional<int64_t> address_distance(const Function& function, Value start, Value end) {
  const OpData* from = function.defined_by(start, Opcode::kAddress);
  const OpData* to = function.defined_by(end, Opcode::kAddress);
  if (!from || !to) return {};
  const Address first = split_address(function, from->operands[0]);
  const Address last = split_address(function, to->operands[0]);
  if (first.base != last.base) return {};
  return static_cast<uint64_t>(last.offset) - first.offset;
}

Reach find_reach(const Function& function, Value pointer, unsigned most_advances) {
  constexpr unsigned kFactorBits = 24;
  Reach reach{pointer};
  for (unsigned i = 0; i < most_advances; ++i) {
    const OpData* advance = function.defined_by(reach.base, Opcode::kAdvance);
    if (!advance || !advance->block) break;
    const Facts count = local_facts(function, advance->operands[1], 3);
    const int64_t stride = advance->immediates[0];
    if (!count.fits(kFactorBits, true) || !fits_unsigned(stride, kFactorBits)) break;
    reach = {advance->operands[0], reach.least + count.signed_min * stride,
             reach.most + count.signed_max * stride};
  }
  return reach;
}

SmallVector<Access, 2> accesses_of(const Function& function, Op op) {
  const OpData& data = function[op];
  if (!data.is(kReads | kWrites)) return {};
  const Values& operands = data.operands;
  const auto length = [&] {
    const uint64_t bytes = function.constant_bits(operands[2]).value_or(0);
    return fits_unsigned(bytes, kOffsetBits) ? bytes : 0;
  };
  SmallVector<Access, 2> accesses;
  switch (data.opcode) {
    case Opcode::kLoad: accesses = {{operands[0], function.type(data.result()).bytes()}}; break;
    case Opcode::kStore:
      accesses = {{operands[1], function.type(operands[0]).bytes(), true}};
      break;
    case Opcode::kGather:
    case Opcode::kLookUp:
    case Opcode::kViewLoad: accesses = {{operands[0]}}; break;
    case Opcode::kViewStore: accesses = {{operands[1], 0, true}}; break;
    case Opcode::kCopy: accesses = {{operands[0], length(), true}, {operands[1], length()}}; break;
    case Opcode::kFill: accesses = {{operands[0], length(), true}}; break;
    default: return {{.writes = true}};
  }
  if (data.has_flag(kVolatile)) {
    for (Access& access : accesses) access.writes = true;
    accesses.push_back({.writes = true});
  }
  return accesses;
}

Aliasing::Aliasing(const Function& function) : function_(function) { find_escapes(find_origins()); }

/// Spreads each origin to the pointers derived from it. One that two reach is its own origin.
/// Returns the locals.
Values Aliasing::find_origins() {
  origins_.reserve(function_.value_count());
  Values locals;
  SmallVector<Value, 64> work;
  const auto start_at = [&](const Values& values) {
    for (const Value value : values) {
      if (!is_pointer(function_.type(value))) continue;
      origins_[value] = value;
      work.push_back(value);
    }
  };
  start_at(function_.parameters());
  function_.walk([&](Op op) {
    const OpData& data = function_[op];
    if (data.results.empty() || data.is(kHasRegions)) return;
    if (data.results.size() == 1 && !is_pointer(function_.type(data.result()))) return;
    if (data.opcode == Opcode::kAlloca) locals.push_back(data.result());
    if (data.operands.empty() || derived_by(function_, {op, 0}).empty()) start_at(data.results);
  });
  while (!work.empty()) {
    const Value pointer = work.back();
    work.pop_back();
    if (is_scratch(function_, pointer)) continue;
    for (const Use use : function_[pointer].uses) {
      if (function_[use.user].is(kReads | kWrites)) continue;
      for (const Value derived : derived_by(function_, use)) {
        const Value before = origins_[derived];
        const Value offered = origins_[pointer];
        if (before == offered || before == derived) continue;
        origins_[derived] = before ? derived : offered;
        work.push_back(derived);
      }
    }
  }
  return locals;
}

void Aliasing::find_escapes(const Values& locals) {
  SideTable<Value, bool> seen;
  const auto escapes = [&](Value local) {
    for (Values work{local}; !work.empty();) {
      const Value pointer = work.back();
      work.pop_back();
      for (const Use use : function_[pointer].uses) {
        if (only_accesses(function_, use)) continue;
        if (function_[use.user].opcode == Opcode::kAssumeNoAlias) {
          work.push_back(function_[use.user].results[use.operand]);
          continue;
        }
        const auto derived = derived_by(function_, use);
        if (derived.empty()) return true;
        for (const Value value : derived) {
          if (origin(value) != origin(pointer)) return true;
          if (!std::exchange(seen[value], true)) work.push_back(value);
        }
      }
    }
    return false;
  };
  for (const Value local : locals) is_hidden_[local] = !escapes(local);
}

Value Aliasing::origin(Value pointer) const {
  while (!origins_[pointer]) {
    const OpData* advance = function_.defined_by(pointer, Opcode::kAdvance);
    if (!advance) return pointer;
    pointer = advance->operands[0];
  }
  return origins_[pointer];
}

/// The origin, then the origin of what each `buffer.assume.noalias` was given. The last is the
/// object.
const Values& Aliasing::lineage(Footprint& footprint) const {
  Values& origins = footprint.lineage;
  if (!origins.empty()) return origins;
  origins.push_back(origin(footprint.access.pointer));
  while (const OpData* promise = function_.defined_by(origins.back(), Opcode::kAssumeNoAlias)) {
    if (!promise->block) break;
    origins.push_back(origin(promise->operands[function_[origins.back()].index]));
  }
  return origins;
}

bool Aliasing::is_constant_data(Value object) const {
  const OpData* address = function_.defined_by(object, Opcode::kGlobal);
  const Global* global = address ? function_.module().find_global(address->symbol) : nullptr;
  return global && !global->is_writable;
}

bool Aliasing::are_different_objects(Value left, Value right) const {
  if (left == right || !origins_[left] || !origins_[right]) return false;
  const auto is_new_to = [&](Value local, Value other) {
    if (!function_.defined_by(local, Opcode::kAlloca)) return false;
    return is_hidden_[local] || function_.defined_by(other, Opcode::kAlloca) ||
           function_.defined_by(other, Opcode::kGlobal) ||
           (!function_[other].op && function_[other].block == function_.entry());
  };
  if (is_new_to(left, right) || is_new_to(right, left)) return true;
  const OpData* left_global = function_.defined_by(left, Opcode::kGlobal);
  const OpData* right_global = function_.defined_by(right, Opcode::kGlobal);
  return left_global && right_global && left_global->symbol != right_global->symbol;
}

bool Aliasing::are_separate(const Access& left, const Access& right, const Loops* loops,
                            const Loop* loop) const {
  Footprint one{left};
  Footprint other{right};
  return are_separate(one, other, loops, loop);
}

bool Aliasing::are_separate(Footprint& first, Footprint& second, const Loops* loops,
                            const Loop* loop) const {
  const Access& left = first.access;
  const Access& right = second.access;
  if (!left.pointer && !right.pointer) return false;
  if (!left.pointer) return are_separate(second, first, loops, loop);
  const Values& lefts = lineage(first);
  if (right.writes && !left.writes && is_constant_data(lefts.back())) return true;
  if (!right.pointer) return is_hidden_[lefts.back()];
  const Values& rights = lineage(second);
  if (left.writes && !right.writes && is_constant_data(rights.back())) return true;
  if (are_different_objects(lefts.back(), rights.back())) return true;

  for (const Value one : std::span(lefts.data(), lefts.size() - 1)) {
    for (const Value other : std::span(rights.data(), rights.size() - 1)) {
      if (one == other || function_[one].op != function_[other].op) continue;
      // A promise made inside a loop says nothing of other trips.
      if (!loop || loops->is_invariant(*loop, one)) return true;
    }
  }
  return false;
}

bool Aliasing::may_overlap(const Access& left, const Access& right) const {
  Footprint one{left};
  Footprint other{right};
  return may_overlap(one, other);
}

bool Aliasing::may_overlap(Footprint& left, Footprint& right) const {
  if (const auto relative = relative_address(function_, left, right)) {
    return meet(relative->offset, left.access, right.access);
  }
  return !are_separate(left, right, nullptr, nullptr) &&
         !lie_in_different_parts(function_, left, right);
}

bool Aliasing::may_conflict(Op left, Op right) const {
  for (const Access& one : accesses_of(function_, left)) {
    for (const Access& other : accesses_of(function_, right)) {
      if ((one.writes || other.writes) && may_overlap(one, other)) return true;
    }
  }
  return false;
}

std::optional<uint64_t> Aliasing::conflict_distance(const Loops& loops, const Loop& loop, Op first,
                                                    Op second) const {
  std::optional<uint64_t> least;
  for (const Access& one : accesses_of(function_, first)) {
    for (const Access& other : accesses_of(function_, second)) {
      if (!one.writes && !other.writes) continue;
      Footprint earlier{one};
      Footprint later{other};
      if (are_separate(earlier, later, &loops, &loop)) continue;
      const auto relative = relative_address(function_, earlier, later);
      if (!relative) {
        if (lie_in_different_parts(function_, earlier, later) &&
            loops.is_invariant(loop, earlier.reach.base)) {
          continue;
        }
        return 1;
      }
      int64_t step = 0;
      if (!loops.is_invariant(loop, relative->base)) {
        const auto pointer = find_induction(function_, loops, loop, relative->base);
        if (!pointer || pointer->amount || !fits_signed(pointer->scale, kOffsetBits)) return 1;
        step = pointer->scale;
      }
      const auto trips = trips_to_meet(relative->offset, step, one, other);
      if (trips && (!least || *trips < *least)) least = trips;
    }
  }
  return least;
}

}  // namespace heddle::analysis
