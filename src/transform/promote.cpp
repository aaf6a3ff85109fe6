// Turns the fields of locals into values. A field qualifies if the local's address goes nowhere,
// and every access that may touch the field is at a constant offset.
//
// First its copies and fills become loads and stores, cut along the fields that either side shows.
// Then accesses that overlap share a slot, and each slot becomes one SSA variable.
#include <algorithm>
#include <map>

#include "analysis/aliasing.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/selected_loads.h"
#include "transform/ssa.h"

namespace heddle::transform {
namespace {

using namespace ir;

/// A longer copy or fill is cheaper left whole.
constexpr uint64_t kMostBulkBytes = 128;
/// Unless it is a few vectors.
constexpr uint64_t kMostVectorBulkBytes = 4096;
constexpr size_t kMostPieces = 32;
/// More lanes than this are reached more cheaply in memory.
constexpr size_t kMostLaneAccesses = 16;
constexpr uint64_t kSlotBytes = 8;
/// Bounds the time.
constexpr size_t kMostSweeps = 256;

struct Touch {
  Op op;
  /// Which operand is the pointer.
  uint32_t operand;
  int64_t offset;
  uint64_t bytes;
  /// None for a copy or a fill.
  Type type;
};

struct Local {
  Value pointer;
  /// At constant offsets, and short.
  std::vector<Touch> touches;
  /// Any other access, with all the bytes that it might cover.
  std::vector<Touch> sweeps;
  bool is_read = false;
  /// The type seen at each offset, here or in a local that is copied to or from here.
  std::map<int64_t, Type> fields;
};

bool overlaps_any(const std::vector<Touch>& touches, int64_t offset, uint64_t bytes) {
  return std::any_of(touches.begin(), touches.end(), [&](const Touch& touch) {
    return touch.offset < offset + static_cast<int64_t>(bytes) &&
           offset < touch.offset + static_cast<int64_t>(touch.bytes);
  });
}

/// Returns false if the use lets the address escape.
bool note_access(const Function& function, Use use, analysis::Reach reach, Local& local) {
  const OpData& user = function[use.user];
  Touch touch{use.user, use.operand, reach.least};
  if (user.opcode == Opcode::kLoad) {
    touch.type = function.type(user.result());
  } else if (user.opcode == Opcode::kStore && use.operand == 1) {
    touch.type = function.type(user.operands[0]);
  } else if (user.opcode != Opcode::kCopy && user.opcode != Opcode::kFill) {
    return false;
  }
  touch.bytes = touch.type
                    ? touch.type.bytes()
                    : std::min(function.constant_bits(user.operands[2]).value_or(kMaxObjectBytes),
                               kMaxObjectBytes);
  local.is_read |=
      user.opcode == Opcode::kLoad || (user.opcode == Opcode::kCopy && use.operand == 1);
  if (reach.least == reach.most && touch.bytes <= kMostVectorBulkBytes) {
    local.touches.push_back(touch);
    if (touch.type) local.fields.emplace(touch.offset, touch.type);
  } else {
    touch.bytes += reach.most - reach.least;
    local.sweeps.push_back(touch);
  }
  return !user.has_flag(kVolatile);
}

analysis::Reach advanced(const Function& function, analysis::Reach from, const OpData& advance) {
  constexpr int64_t kFar = kMaxObjectBytes;
  const analysis::Reach step = analysis::find_reach(function, advance.result(), 1);
  const int64_t least = from.least + step.least;
  const int64_t most = from.most + step.most;
  if (step.base == advance.result() || least <= -kFar || most >= kFar || from.most == kFar) {
    return {advance.result(), -kFar, kFar};
  }
  return {advance.result(), least, most};
}

std::optional<Local> survey(const Function& function, Value pointer) {
  Local local{pointer};
  // Here a reach's `base` is the derived pointer, and its offsets are from the local.
  std::vector<analysis::Reach> work{{pointer}};
  while (!work.empty()) {
    const analysis::Reach reach = work.back();
    work.pop_back();
    for (const Use use : function[reach.base].uses) {
      const OpData& user = function[use.user];
      if (user.opcode == Opcode::kAdvance) {
        work.push_back(advanced(function, reach, user));
      } else if (user.opcode == Opcode::kAssumeAlignment || user.opcode == Opcode::kAssumeNoAlias) {
        work.push_back({user.results[use.operand], reach.least, reach.most});
      } else if (!note_access(function, use, reach, local)) {
        return {};
      }
    }
  }
  return local;
}

bool has_work(const Local& local) {
  if (!local.is_read || local.sweeps.empty())
    return !local.touches.empty() || !local.sweeps.empty();
  return local.sweeps.size() <= kMostSweeps &&
         std::any_of(local.touches.begin(), local.touches.end(), [&](const Touch& touch) {
           return touch.type && !overlaps_any(local.sweeps, touch.offset, touch.bytes);
         });
}

/// The locals with a field that qualifies, and those that nothing reads.
std::vector<Local> find_locals(const Function& function,
                               const std::function<bool(Value)>& is_chosen) {
  std::vector<Local> locals;
  function.walk([&](Op op) {
    if (function[op].opcode != Opcode::kAlloca || !is_chosen(function[op].result())) return;
    auto local = survey(function, function[op].result());
    if (local && has_work(*local)) locals.push_back(std::move(*local));
  });
  return locals;
}

Value to_integer(Builder& builder, Value value) {
  const Type type = builder.function().type(value);
  const Type integer = integer_type(type.bits());
  if (type == integer) return value;
  return builder.cast(type == kBuffer ? Opcode::kAddress : Opcode::kBitcast, value, integer);
}

Value from_integer(Builder& builder, Value value, Type type) {
  if (builder.function().type(value) == type) return value;
  return builder.cast(type == kBuffer ? Opcode::kFromAddress : Opcode::kBitcast, value, type);
}

/// A copy or a fill, and where each of its pointers lies in a local, if it does.
struct Bulk {
  Op op;
  uint64_t bytes = 0;
  Local* locals[2] = {};
  int64_t offsets[2] = {};

  /// Tells each side of the other's fields.
  void share_fields() const {
    if (!locals[0] || !locals[1] || locals[0] == locals[1]) return;
    for (const size_t from : {0, 1}) {
      const auto& fields = locals[from]->fields;
      const int64_t end = offsets[from] + static_cast<int64_t>(bytes);
      for (auto field = fields.lower_bound(offsets[from]); field != fields.lower_bound(end);
           ++field) {
        locals[1 - from]->fields.emplace(field->first - offsets[from] + offsets[1 - from],
                                         field->second);
      }
    }
  }

  /// The field that starts `position` bytes in; or else an integer that ends before the next one.
  Type piece_at(uint64_t position, uint64_t alignment) const {
    const size_t side = locals[0] ? 0 : 1;
    const int64_t offset = offsets[side] + position;
    const auto field = locals[side]->fields.lower_bound(offset);
    uint64_t room = bytes - position;
    if (field != locals[side]->fields.end()) {
      if (field->first == offset && field->second.bytes() <= room) return field->second;
      if (field->first != offset) room = std::min<uint64_t>(room, field->first - offset);
    }
    const uint64_t aligned = uint64_t{1} << std::countr_zero(position | alignment | kI32.bytes());
    return integer_type(8 * std::min(std::bit_floor(room), aligned));
  }

  bool is_worth_splitting(uint64_t alignment) const {
    if (bytes <= kMostBulkBytes) return true;
    bool has_vector = false;
    uint64_t position = 0;
    for (size_t i = 0; i < kMostPieces && position < bytes; ++i) {
      const Type type = piece_at(position, alignment);
      has_vector |= type.is_vector();
      position += type.bytes();
    }
    return has_vector && position == bytes;
  }
};

void split(Function& function, const Bulk& bulk) {
  const OpData& op = function[bulk.op];
  const uint64_t alignment = op.immediates[0];
  Builder builder(function, bulk.op);
  const auto flags_for = [&](uint64_t position, Type type) -> uint8_t {
    return (position | alignment) % type.element().bytes() != 0 ? kUnaligned : 0;
  };
  // An access to a vector promises less than the copy did.
  const auto pointer_to = [&](size_t side, uint64_t position, Type type) {
    const Value base = op.operands[side];
    return builder.advance(type.is_vector() ? builder.assume_alignment(base, alignment) : base,
                           position);
  };
  // All loads come first: the two sides may overlap.
  std::vector<std::pair<uint64_t, Value>> pieces;
  for (uint64_t position = 0; position < bulk.bytes;) {
    const Type type = bulk.piece_at(position, alignment);
    Value value;
    if (op.opcode == Opcode::kCopy) {
      value = builder.load(type, pointer_to(1, position, type), flags_for(position, type));
    } else if (type.is_vector()) {
      value = builder.cast(Opcode::kBitcast, builder.splat(op.operands[1], type.bytes()), type);
    } else {
      value = builder.resize(op.operands[1], integer_type(type.bits()), false);
      value =
          from_integer(builder, builder.binary(Opcode::kMulI, value, ~uint64_t{0} / 0xff), type);
    }
    pieces.emplace_back(position, value);
    position += type.bytes();
  }
  for (const auto& [position, value] : pieces) {
    const Type type = function.type(value);
    builder.store(value, pointer_to(0, position, type), flags_for(position, type));
  }
  function.erase(bulk.op);
}

bool split_bulk_operations(Function& function, std::vector<Local>& locals) {
  std::map<Op, Bulk> bulks;
  for (Local& local : locals) {
    for (const Touch& touch : local.touches) {
      if (touch.type || !local.is_read) continue;
      Bulk& bulk = bulks[touch.op];
      bulk.op = touch.op;
      bulk.bytes = touch.bytes;
      bulk.locals[touch.operand] = &local;
      bulk.offsets[touch.operand] = touch.offset;
    }
  }
  // Both ways, since values pass through chains of temporaries.
  for (auto entry = bulks.rbegin(); entry != bulks.rend(); ++entry) entry->second.share_fields();
  for (const auto& [op, bulk] : bulks) bulk.share_fields();
  std::erase_if(bulks, [&](const auto& entry) {
    return !entry.second.is_worth_splitting(function[entry.first].immediates[0]);
  });
  for (const auto& [op, bulk] : bulks) split(function, bulk);
  return !bulks.empty();
}

struct Slot {
  int64_t offset;
  uint64_t bytes = 0;
  std::vector<Touch> touches;

  /// The accesses' own type if they agree, or else an integer that covers them. Vectors must each
  /// fill the slot, beside a few of their lanes. None if there is no such type.
  Type type() const {
    const auto is_bulk = [](const Touch& touch) { return !touch.type; };
    const auto is_vector = [](const Touch& touch) { return touch.type.is_vector(); };
    if (std::ranges::any_of(touches, is_vector)) {
      const Type vector = std::ranges::find_if(touches, is_vector)->type;
      size_t lanes = 0;
      const auto fits = [&](const Touch& touch) {
        if (is_vector(touch)) return touch.bytes == bytes;
        return touch.type == vector.element() && (touch.offset - offset) % touch.bytes == 0 &&
               ++lanes <= kMostLaneAccesses;
      };
      return std::ranges::all_of(touches, fits) ? vector : Type();
    }
    if (bytes > kSlotBytes || std::ranges::any_of(touches, is_bulk)) return {};
    const auto is_whole = [&](const Touch& touch) {
      return touch.type == touches[0].type && touch.bytes == bytes;
    };
    const bool agree = std::all_of(touches.begin(), touches.end(), is_whole);
    return agree ? touches[0].type : integer_type(8 * std::bit_ceil(bytes));
  }
};

std::vector<Slot> find_slots(Local& local) {
  std::sort(local.touches.begin(), local.touches.end(),
            [](const Touch& a, const Touch& b) { return a.offset < b.offset; });
  std::vector<Slot> slots;
  for (const Touch& touch : local.touches) {
    if (slots.empty() ||
        touch.offset >= slots.back().offset + static_cast<int64_t>(slots.back().bytes)) {
      slots.push_back({touch.offset});
    }
    Slot& slot = slots.back();
    slot.bytes = std::max<uint64_t>(slot.bytes, touch.offset - slot.offset + touch.bytes);
    slot.touches.push_back(touch);
  }
  return slots;
}

Value extract(Builder& builder, Value whole, uint64_t shift, Type type) {
  if (builder.function().type(whole) == type) return whole;
  if (type.is_vector()) return builder.cast(Opcode::kBitcast, whole, type);
  if (builder.function().type(whole).is_vector())
    return builder.extract(whole, shift / type.bits());
  const Value part = builder.binary(Opcode::kShrUI, whole, shift);
  return from_integer(builder, builder.resize(part, integer_type(type.bits()), false), type);
}

Value insert(Builder& builder, Value whole, uint64_t shift, Value part) {
  const Function& function = builder.function();
  if (function.type(whole).is_vector()) {
    return builder.insert(part, whole, shift / function.type(part).bits());
  }
  const uint64_t others = ~(low_mask(function.type(part).bits()) << shift);
  const Value wide = builder.resize(to_integer(builder, part), function.type(whole), false);
  const Value kept = builder.binary(Opcode::kAndI, whole, others);
  return builder.binary(Opcode::kOrI, kept, builder.binary(Opcode::kShlI, wide, shift));
}

void promote(Function& function, SsaBuilder& ssa, const Slot& slot, Type type, Name name) {
  SmallVector<Block, 8> stores;
  for (const Touch& touch : slot.touches) {
    if (function[touch.op].opcode == Opcode::kStore) stores.push_back(function[touch.op].block);
  }
  ssa.begin(type, name, stores);
  for (const Touch& touch : slot.touches) {
    const OpData& op = function[touch.op];
    const uint64_t shift = 8 * (touch.offset - slot.offset);
    Builder builder(function, touch.op);
    if (op.opcode == Opcode::kLoad) {
      function.replace(touch.op, {extract(builder, ssa.current(op.block), shift, touch.type)});
      continue;
    }
    Value value = op.operands[0];
    if (touch.type.bytes() < type.bytes() || touch.type.is_vector() != type.is_vector()) {
      value = insert(builder, ssa.current(op.block), shift, value);
    } else if (touch.type != type) {
      value = type.is_vector() ? builder.cast(Opcode::kBitcast, value, type)
                               : to_integer(builder, value);
    }
    ssa.define(op.block, value);
    function.erase(touch.op);
  }
  ssa.finish();
}

bool promote_all(Function& function, std::vector<Local>& locals) {
  if (locals.empty()) return false;
  SsaBuilder ssa(function);
  SideTable<Op, uint32_t> position;
  uint32_t count = 0;
  for (const Block block : ssa.dominance().order()) {
    for (const Op op : function.ops(block)) position[op] = count++;
  }
  bool changed = false;
  for (Local& local : locals) {
    if (!local.is_read) {
      for (const Touch& touch : local.touches) function.erase(touch.op);
      for (const Touch& touch : local.sweeps) function.erase(touch.op);
      changed = true;
      continue;
    }
    for (Slot& slot : find_slots(local)) {
      const Type type = slot.type();
      if (!type || overlaps_any(local.sweeps, slot.offset, slot.bytes)) continue;
      std::sort(slot.touches.begin(), slot.touches.end(),
                [&](const Touch& a, const Touch& b) { return position[a.op] < position[b.op]; });
      promote(function, ssa, slot, type, function[local.pointer].name);
      changed = true;
    }
  }
  return changed;
}

}  // namespace

bool promote_chosen_locals(Function& function, const std::function<bool(Value)>& is_chosen) {
  // Promoting a local that holds the address of another frees that one.
  constexpr unsigned kMostRounds = 4;
  bool changed = false;
  for (unsigned round = 0; round < kMostRounds && prepare_flat(function); ++round) {
    std::vector<Local> locals = find_locals(function, is_chosen);
    if (split_bulk_operations(function, locals)) locals = find_locals(function, is_chosen);
    if (!promote_all(function, locals)) break;
    simplify_control_flow(function, {});
    eliminate_dead_code(function, {});
    changed = true;
  }
  return changed;
}

bool promote_locals(Function& function, const Preferences&) {
  bool has_locals = false;
  bool has_selected_locals = false;
  function.walk([&](Op op) {
    if (function[op].opcode != Opcode::kAlloca) return;
    has_locals = true;
    for (const Use use : function[function[op].result()].uses) {
      has_selected_locals |= function[use.user].opcode == Opcode::kSelect;
    }
  });
  if (!has_locals) return false;
  bool changed = has_selected_locals && split_selected_loads(function);
  changed |= promote_chosen_locals(function, [](Value) { return true; });
  // What stays in memory is better copied, filled and gathered by words.
  function.walk([&](Op op) {
    OpData& data = function[op];
    if (data.opcode != Opcode::kAlloca || function.constant_bits(data.operands[0]) < kI32.bytes())
      return;
    data.immediates[0] = std::max<int64_t>(data.immediates[0], kI32.bytes());
  });
  return changed;
}

}  // namespace heddle::transform
