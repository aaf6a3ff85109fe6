#include "ir/builder.h"

#include "ir/module.h"

namespace heddle::ir {

void Builder::move_to_end(Block block) {
  block_ = block;
  before_ = {};
}

void Builder::move_to_start(Block block) {
  block_ = block;
  before_ = function_[block].first;
}

void Builder::move_before(Op op) {
  block_ = function_[op].block;
  before_ = op;
  place = function_[op].place;
}

Op Builder::create(Opcode opcode, const Values& operands, const Types& results) {
  const Op op = function_.create(opcode, place, operands, results);
  function_.insert(op, block_, before_);
  return op;
}

OpData& Builder::emit(Opcode opcode, const Values& operands, const Types& results) {
  return function_[create(opcode, operands, results)];
}

OpData& Builder::emit_arithmetic(Opcode opcode, const Values& operands, Type result) {
  if (!result.is_vector()) return emit(opcode, operands, {result});
  OpData& op = emit(lanes_opcode(opcode), operands, {result});
  op.immediates = {static_cast<int64_t>(opcode)};
  return op;
}

Op Builder::with_immediate(Op op, int64_t immediate) {
  function_[op].immediates.push_back(immediate);
  return op;
}

Value Builder::named(Value value, std::string_view name) {
  function_[value].name = function_.module().intern(name);
  return value;
}

Value Builder::constant(Type type, uint64_t bits) {
  const Op op = create(type.is_vector() ? Opcode::kVectorConstant : Opcode::kConstant, {}, {type});
  return function_[with_immediate(op, bits & low_mask(type.element().bits()))].result();
}

Value Builder::unary(Opcode opcode, Value operand) {
  return cast(opcode, operand, function_.type(operand));
}

Value Builder::binary(Opcode opcode, Value left, Value right, uint8_t flags) {
  OpData& op = emit_arithmetic(opcode, {left, right}, function_.type(left));
  op.flags = flags;
  return op.result();
}

Value Builder::binary(Opcode opcode, Value left, uint64_t right, uint8_t flags) {
  return binary(opcode, left, constant(function_.type(left), right), flags);
}

Value Builder::compare(Predicate predicate, Value left, Value right) {
  const Type type = function_.type(left);
  OpData& op =
      emit_arithmetic(type.element().is_float() ? Opcode::kCmpF : Opcode::kCmpI, {left, right},
                      type.is_vector() ? vector_type(kI1, type.lanes()) : kI1);
  op.predicate = predicate;
  return op.result();
}

Value Builder::cast(Opcode opcode, Value operand, Type to) {
  return emit_arithmetic(opcode, {operand}, to).result();
}

Value Builder::resize(Value operand, Type to, bool is_signed) {
  const Type from = function_.type(operand);
  if (from == to) return operand;
  if (from.is_index_or_offset() || to.is_index_or_offset()) {
    const bool cast_extends_rightly = from.bits() == 64 || is_signed == (to == kIndex);
    return cast(Opcode::kIndexCast,
                cast_extends_rightly ? operand : resize(operand, kI64, is_signed), to);
  }
  if (to.element().bits() < from.element().bits()) return cast(Opcode::kTruncI, operand, to);
  return cast(is_signed ? Opcode::kExtSI : Opcode::kExtUI, operand, to);
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
  const Opcode opcode = function_.type(condition) == kI1 ? Opcode::kSelect : Opcode::kLaneSelect;
  return emit(opcode, {condition, if_true, if_false}, {function_.type(if_true)}).result();
}

Value Builder::splat(Value element, size_t lanes) {
  return emit(Opcode::kSplat, {element}, {vector_type(function_.type(element), lanes)}).result();
}

Value Builder::shuffle(const Values& vectors, std::span<const int64_t> lanes) {
  const Type type = vector_type(function_.type(vectors[0]).element(), lanes.size());
  OpData& op = emit(Opcode::kShuffle, vectors, {type});
  op.immediates = lanes;
  return op.result();
}

Value Builder::extract(Value vector, int64_t lane) {
  const Op op = create(Opcode::kExtract, {vector}, {function_.type(vector).element()});
  return function_[with_immediate(op, lane)].result();
}

Value Builder::extract(Value vector, Value lane) {
  const Value element = extract(vector, kDynamic);
  function_.add_operand(function_[element].op, lane);
  return element;
}

Value Builder::insert(Value element, Value vector, int64_t lane) {
  const Op op = create(Opcode::kInsert, {element, vector}, {function_.type(vector)});
  return function_[with_immediate(op, lane)].result();
}

Value Builder::insert(Value element, Value vector, Value lane) {
  const Value changed = insert(element, vector, kDynamic);
  function_.add_operand(function_[changed].op, lane);
  return changed;
}

Value Builder::reduce(Opcode combiner, Value vector, Value start) {
  const Op op = create(Opcode::kReduceLanes, {vector, start}, {function_.type(start)});
  return function_[with_immediate(op, static_cast<int64_t>(combiner))].result();
}

Value Builder::flushed(Opcode opcode, Value left, Value right) {
  const Op op = create(Opcode::kFlushed, {left, right}, {function_.type(left)});
  return function_[with_immediate(op, static_cast<int64_t>(opcode))].result();
}

Value Builder::matrix_product(Value left, Value right, Value sums) {
  return emit(Opcode::kMatrixProduct, {left, right, sums}, {function_.type(sums)}).result();
}

Value Builder::local_buffer(uint64_t bytes, uint32_t alignment) {
  OpData& op = emit(Opcode::kAlloca, {constant(kOffset, bytes)}, {kBuffer});
  op.flags = kPrivate;
  op.immediates = {alignment};
  return op.result();
}

Value Builder::advance(Value buffer, Value count, int64_t stride) {
  const Op op = create(Opcode::kAdvance, {buffer, count}, {kBuffer});
  return function_[with_immediate(op, stride)].result();
}

Value Builder::advance(Value buffer, int64_t bytes) {
  if (bytes == 0) return buffer;
  return advance(buffer, constant(fits_signed(bytes, 32) ? kI32 : kI64, bytes), 1);
}

Value Builder::load(Type type, Value buffer, uint8_t flags) {
  OpData& op = emit(Opcode::kLoad, {buffer}, {type});
  op.flags = flags;
  return op.result();
}

Op Builder::store(Value value, Value buffer, uint8_t flags) {
  const Op op = create(Opcode::kStore, {value, buffer});
  function_[op].flags = flags;
  return op;
}

Op Builder::copy(Value to, Value from, Value bytes, uint32_t alignment, uint8_t flags) {
  const Op op = create(Opcode::kCopy, {to, from, bytes});
  function_[op].flags = flags;
  return with_immediate(op, alignment);
}

Op Builder::fill(Value to, Value byte, Value bytes, uint32_t alignment) {
  return with_immediate(create(Opcode::kFill, {to, byte, bytes}), alignment);
}

Value Builder::assume_alignment(Value buffer, uint32_t alignment) {
  const Op op = create(Opcode::kAssumeAlignment, {buffer}, {kBuffer});
  return function_[with_immediate(op, alignment)].result();
}

Values Builder::assume_no_alias(const Values& buffers) {
  return emit(Opcode::kAssumeNoAlias, buffers, function_.types(buffers)).results;
}

Value Builder::global(Name symbol) {
  OpData& op = emit(Opcode::kGlobal, {}, {kBuffer});
  op.symbol = symbol;
  return op.result();
}

Op Builder::call(Name callee, const Values& arguments, const Types& results) {
  const Op op = create(Opcode::kCall, arguments, results);
  function_[op].symbol = callee;
  return op;
}

Op Builder::branch(Block target, const Values& arguments) {
  const Op op = create(Opcode::kBranch, arguments);
  function_[op].successors = {target};
  return op;
}

Op Builder::cond_branch(Value condition, Block if_true, Block if_false) {
  const Op op = create(Opcode::kCondBranch, {condition});
  function_[op].successors = {if_true, if_false};
  return op;
}

Op Builder::return_values(const Values& values) { return create(Opcode::kReturn, values); }

Op Builder::if_else(Value condition, const Types& results) {
  const Op op = create(Opcode::kIf, {condition}, results);
  function_.add_region(op);
  function_.add_region(op);
  return op;
}

Op Builder::for_loop(Value lower, Value upper, Value step, const Values& initial) {
  const Op op = create(Opcode::kFor, {lower, upper, step}, function_.types(initial));
  const Block body = function_.add_region(op);
  function_.add_argument(body, kIndex);
  for (const Value value : initial) {
    function_.add_operand(op, value);
    function_.add_argument(body, function_.type(value));
  }
  return op;
}

Op Builder::while_loop(const Values& initial, const Types& results) {
  const Op op = create(Opcode::kWhile, initial, results);
  const Block test = function_.add_region(op);
  const Block body = function_.add_region(op);
  for (const Value value : initial) function_.add_argument(test, function_.type(value));
  for (const Type type : results) function_.add_argument(body, type);
  return op;
}

Op Builder::scope(std::string_view label, const Types& results) {
  const Op op = create(Opcode::kScope, {}, results);
  const Block body = function_.add_region(op);
  function_[body].name = function_.module().intern(label);
  return op;
}

Op Builder::yield(const Values& values) { return create(Opcode::kYield, values); }

Op Builder::leave(Op scope_op, const Values& values) {
  const Op op = create(Opcode::kLeave, values);
  function_[op].successors = {function_[scope_op].regions[0]};
  return op;
}

Op Builder::instruction(Name mnemonic, const Values& operands, const Types& results,
                        std::span<const int64_t> immediates) {
  const Op op = create(Opcode::kInstruction, operands, results);
  function_[op].mnemonic = mnemonic;
  function_[op].immediates = immediates;
  return op;
}

}  // namespace heddle::ir
