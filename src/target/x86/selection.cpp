#include "target/x86/selection.h"

#include <algorithm>
#include <utility>

#include "target/x86/arithmetic.h"
#include "target/x86/vectors/selection.h"
#include "transform/system_v.h"

namespace heddle::x86 {
namespace {

using enum Form;
using ir::Value;
using High = ir::Opcode;

/// Of a scalar, or with no type, of 16 bytes.
Opcode load_opcode(ir::Type type) {
  if (!type) return kMovups;
  if (type == ir::kF32 || type == ir::kF64) return type == ir::kF32 ? kMovss : kMovsd;
  return type.bytes() >= 4 ? Opcode(kMov, type.bytes()) : Opcode(kMovzb + (type.bytes() - 1), 4);
}

Opcode store_opcode(ir::Type type) {
  if (!type) return kStoreups;
  if (type == ir::kF32 || type == ir::kF64) return type == ir::kF32 ? kStoress : kStoresd;
  return {kStore, type.bytes()};
}

struct Piece {
  int64_t offset;
  /// None for 16 bytes.
  ir::Type type;
};
using Pieces = SmallVector<Piece, 12>;

/// The accesses of a copy or a fill, if it is short. They do not overlap, so that the processor can
/// hand each store straight to a later load.
std::optional<Pieces> pieces_of(const ir::Function& function, const ir::OpData& op) {
  const uint64_t bytes = function.constant_bits(op.operands[2]).value_or(UINT64_MAX);
  if (bytes > kMostInlineBytes) return std::nullopt;
  Pieces pieces;
  for (uint64_t at = 0; at < bytes;) {
    const uint64_t size = std::min<uint64_t>(std::bit_floor(bytes - at), kXmmBytes);
    pieces.push_back({static_cast<int64_t>(at), ir::integer_type(8 * size)});
    at += size;
  }
  return pieces;
}

class Selector {
 public:
  Selector(ir::Function& function, Vocabulary& vocabulary, Level level)
      : function_(function),
        low_(function, vocabulary, level),
        operands_(low_),
        conditions_(low_, operands_),
        arithmetic_(low_, operands_, conditions_) {}

  Status run() {
    HEDDLE_TRY(place_locals());
    select_vectors(low_, operands_);
    function_.blocks = low_.dominance.order();
    for (size_t index = function_.blocks.size(); index-- > 0;) {
      for (ir::Op op = function_.terminator(function_.blocks[index]); op;) {
        const ir::Op previous = function_[op].previous;
        HEDDLE_TRY(select(op));
        op = previous;
      }
    }
    low_.builder.move_to_start(function_.entry());
    low_.builder.place = function_.place;
    if (local_bytes_) {
      const int64_t numbers[] = {*local_bytes_, kStackAlignment};
      low_.builder.instruction(function_.module().intern(kFrameMnemonic), {}, {}, numbers);
    }
    receive(function_.parameters(), passing(function_.parameters(), &function_));
    return {};
  }

 private:
  Status place_locals() {
    ir::Op too_large;
    function_.walk([&](ir::Op op) {
      const ir::OpData& local = function_[op];
      if (local.opcode != High::kAlloca || too_large) return;
      const int64_t offset = align_up(local_bytes_.value_or(0), local.immediates[0]);
      const uint64_t bytes = std::max<uint64_t>(*function_.constant_bits(local.operands[0]), 1);
      operands_.place_local(local.result(), offset);
      local_bytes_ = offset + std::min<uint64_t>(bytes, kMaxLocalBytes + 1);
      if (*local_bytes_ > kMaxLocalBytes) too_large = op;
    });
    if (!too_large) return {};
    return Error(function_.location(too_large), "the locals of '{}' take more than {} bytes",
                 function_.name_text(), kMaxLocalBytes);
  }

  bool is_dead(const ir::OpData& op) const {
    const auto is_used = [&](Value result) { return !function_[result].uses.empty(); };
    return !op.results.empty() && op.opcode != High::kCall && !op.has_flag(ir::kVolatile) &&
           std::ranges::none_of(op.results, is_used);
  }

  Status select(ir::Op handle) {
    const ir::OpData& op = function_[handle];
    if (is_dead(op)) {
      function_.erase(handle);
      return {};
    }
    operands_.move_before(handle);
    Value result;
    switch (op.opcode) {
      case High::kInstruction:
      case High::kUnreachable: return {};
      case High::kBranch: pass_to_block(handle); return {};
      case High::kReturn: pass(handle, passing(op.operands, &function_)); return {};
      case High::kCall: select_call(handle); return {};
      case High::kCondBranch: conditions_.select_branch(op); break;
      case High::kStore: select_store(op); break;
      case High::kCopy: select_copy(op); break;
      case High::kFill: select_fill(op); break;
      case High::kAssumeAlignment:
      case High::kAssumeNoAlias: function_.replace(handle, op.operands); return {};
      case High::kConstant:
      case High::kGlobal:
      case High::kAlloca: result = operands_.use(op.result()); break;
      case High::kAdvance: result = select_advance(op); break;
      case High::kLoad:
        result =
            low_.unary(load_opcode(function_.type(op.result())), operands_.address(op.operands[0]));
        function_[function_[result].op].flags = op.flags & ir::kVolatile;
        break;
      case High::kCmpI:
      case High::kCmpF: result = conditions_.select_comparison(op); break;
      case High::kSelect: result = conditions_.select_choice(op); break;
      default:
        if (op.results.size() == 1) result = arithmetic_.select(op);
        if (result) break;
        return Error(function_.location(handle), "x86-64 cannot do '{}'", ir::info(op.opcode).name);
    }
    if (result) function_.replace_uses(op.result(), result);
    function_.erase(handle);
    return {};
  }

  // Branches and calls.

  void pass_to_block(ir::Op branch) {
    for (size_t i = 0; i < function_[branch].operands.size(); ++i) {
      const Value value = function_[branch].operands[i];
      const bool must_be_clean = function_.type(value) == ir::kI32;
      function_.set_operand(
          branch, i, must_be_clean ? operands_.extended(value, false, 8) : operands_.use(value));
    }
  }

  /// The registers of a signature, in which these High IR values pass.
  ir::Types passing(const ir::Values& values, const ir::Function* callee) const {
    ir::Types types;
    for (const Value value : values) {
      types.push_back(low_.vocabulary.passing(function_.type(value), callee));
    }
    return types;
  }

  Value move(Value value, ir::Type to) {
    return function_[low_.builder.instruction(low_.vocabulary.move, {value}, {to})].result();
  }

  // System V passes a half in a vector register, and only the lowest byte of a truth value.

  void pass(ir::Op op, const ir::Types& registers) {
    for (size_t i = 0; i < registers.size(); ++i) {
      const ir::Type type = function_.type(function_[op].operands[i]);
      Value value = operands_.use(function_[op].operands[i]);
      if (registers[i] != low_.vocabulary.holding(type)) value = move(value, registers[i]);
      function_.set_operand(op, i, value);
    }
  }

  void receive(const ir::Values& values, const ir::Types& registers) {
    for (size_t i = 0; i < registers.size(); ++i) {
      const Value value = values[i];
      const ir::Type type = std::exchange(function_[value].type, registers[i]);
      const ir::Type held = low_.vocabulary.holding(type);
      if ((type != ir::kI1 && held == registers[i]) || function_[value].uses.empty()) continue;
      const Value moved = move(value, held);
      function_.replace_uses(value, type == ir::kI1 ? low_.unary({kMovzb, 4}, moved) : moved);
      function_.set_operand(function_[moved].op, 0, value);
    }
  }

  void select_call(ir::Op handle) {
    ir::OpData& call = function_[handle];
    const ir::Function* callee = function_.module().find_function(call.symbol);
    const bool is_low = callee && callee->kind == ir::FunctionKind::kLow &&
                        callee->parameters().size() == call.operands.size() &&
                        callee->result_types.size() == call.results.size();
    ir::Types registers =
        is_low ? callee->types(callee->parameters()) : passing(call.operands, callee);
    if (transform::calls_address(function_.module().text(call.symbol)) && !registers.empty()) {
      registers.back() = low_.vocabulary.type(kCallee);
    }
    pass(handle, registers);
    call.opcode = High::kInstruction;
    call.mnemonic = function_.module().intern(kCallMnemonic);
    low_.builder.move_before(call.next);
    receive(call.results, is_low ? callee->result_types : passing(call.results, callee));
  }

  // Memory.

  Value select_advance(const ir::OpData& advance) {
    const Address address = operands_.address_of_advance(advance);
    if (address.base != Base::kRegister && !address.index) return low_.address_constant(address);
    if (address.base == Base::kRegister && !address.index) {
      return low_.unary({kAddImmediate, 8}, address.pointer, address.offset);
    }
    if (address.base == Base::kRegister && address.scale == 1 && address.offset == 0) {
      return low_.binary({kAdd, 8}, address.pointer, address.index);
    }
    return low_.unary({kLea, 8}, address);
  }

  void select_store(const ir::OpData& store) {
    const Value value = store.operands[0];
    const ir::Type type = function_.type(value);
    if (!store.has_flag(ir::kVolatile) && select_update(value, store.operands[1])) return;
    const std::optional<int64_t> number = operands_.immediate(value);
    const Address address = operands_.address(store.operands[1]);
    if (number) {
      low_.emit({{kStoreImmediate, type.bytes()}}, {}, address, number);
    } else {
      low_.emit({store_opcode(type)}, {operands_.use(value)}, address);
    }
  }

  /// Selects `*pointer += x` and its like as one instruction, if `value` is such a result.
  bool select_update(Value value, Value pointer) {
    if (!function_[value].op || function_[value].uses.size() != 1) return false;
    const ir::OpData& op = function_[function_[value].op];
    const std::optional<Form> form = basic_form(op.opcode);
    for (size_t side = 0; form && side < (op.is(ir::kCommutative) ? 2 : 1); ++side) {
      const ir::OpData* load = operands_.foldable_load(op.operands[side]);
      if (!load || load->operands[0] != pointer) continue;
      const unsigned bytes = function_.type(value).bytes();
      const Address address = operands_.address(pointer);
      if (const auto number = operands_.immediate(op.operands[1 - side])) {
        low_.emit({{with_immediate(*form), bytes}}, {}, address, number);
      } else {
        low_.emit({{to_memory(*form), bytes}}, {operands_.use(op.operands[1 - side])}, address);
      }
      return true;
    }
    return false;
  }

  void repeat(Form form, const ir::OpData& op) {
    const ir::Values inputs = {operands_.use(op.operands[0]), operands_.use(op.operands[1])};
    low_.emit({form}, inputs, operands_.extended(op.operands[2], false, 8));
  }

  void select_copy(const ir::OpData& copy) {
    const std::optional<Pieces> pieces = pieces_of(function_, copy);
    if (!pieces) return repeat(kRepMovsb, copy);
    const Address from = operands_.address(copy.operands[1]);
    const Address to = operands_.address(copy.operands[0]);
    ir::Values loaded;
    for (const auto [offset, type] : *pieces) {
      ir::OpData& load = low_.emit({load_opcode(type)}, {}, from.plus(offset), {}, kXmm);
      load.flags = copy.flags & ir::kVolatile;
      loaded.push_back(load.result());
    }
    for (size_t i = 0; i < loaded.size(); ++i) {
      low_.emit({store_opcode((*pieces)[i].type)}, {loaded[i]}, to.plus((*pieces)[i].offset));
    }
  }

  void select_fill(const ir::OpData& fill) {
    const std::optional<Pieces> pieces = pieces_of(function_, fill);
    const std::optional<uint64_t> byte = function_.constant_bits(fill.operands[1]);
    if (!pieces || !byte) return repeat(kRepStosb, fill);
    const auto word = static_cast<int64_t>(*byte * (UINT64_MAX / UINT8_MAX));
    const Address to = operands_.address(fill.operands[0]);
    Value wide;
    Value narrow;
    for (const auto [offset, type] : *pieces) {
      if (!type && !wide) wide = low_.vector_constant({word, word, word, word}, kXmm);
      if (type && !narrow) narrow = low_.constant(word);
      low_.emit({store_opcode(type)}, {type ? narrow : wide}, to.plus(offset));
    }
  }

  ir::Function& function_;
  LowBuilder low_;
  Operands operands_;
  Conditions conditions_;
  Arithmetic arithmetic_;
  /// None if it has no local.
  std::optional<int64_t> local_bytes_;
};

}  // namespace

Status select_function(ir::Function& function, Vocabulary& vocabulary, Level level) {
  if (function.is_declaration()) {
    for (const Value parameter : function.parameters()) {
      function[parameter].type = vocabulary.passing(function.type(parameter), &function);
    }
  } else {
    HEDDLE_TRY(Selector(function, vocabulary, level).run());
    function.kind = ir::FunctionKind::kLow;
  }
  for (ir::Type& type : function.result_types) type = vocabulary.passing(type, &function);
  for (uint32_t index = 0; index < function.value_count(); ++index) {
    ir::Type& type = function[Value{index}].type;
    type = vocabulary.holding(type);
  }
  return {};
}

}  // namespace heddle::x86
