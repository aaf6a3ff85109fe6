#include "ir/function.h"

#include "ir/module.h"

namespace heddle::ir {

Function::Function(Module& module, Name function_name) : name(function_name), module_(module) {
  add_block();
}

std::string_view Function::name_text() const { return module_.text(name); }

Types Function::types(std::span<const Value> values) const {
  Types list;
  for (const Value value : values) list.push_back(type(value));
  return list;
}

std::optional<int64_t> Function::constant_signed(Value value) const {
  const auto bits = constant_bits(value);
  if (!bits) return std::nullopt;
  return sign_extend(*bits, type(value).bits());
}

std::optional<int64_t> Function::attribute(Op op, std::string_view attribute_name) const {
  for (const Attribute& attribute : ops_[op].attributes) {
    if (module_.text(attribute.name) == attribute_name) return attribute.value;
  }
  return std::nullopt;
}

void Function::set_attribute(Op op, std::string_view attribute_name, int64_t value) {
  const Name key = module_.intern(attribute_name);
  for (Attribute& attribute : ops_[op].attributes) {
    if (attribute.name != key) continue;
    attribute.value = value;
    return;
  }
  ops_[op].attributes.push_back({key, value});
}

Location Function::location(Op op) const {
  return ops_[op].place.file ? module_.location(ops_[op].place) : location();
}

Location Function::location() const { return module_.location(place); }

Block Function::add_block(Name block_name) {
  const Block block = blocks_.add();
  blocks_[block].name = block_name;
  blocks.push_back(block);
  return block;
}

Block Function::add_region(Op op) {
  const Block block = blocks_.add();
  blocks_[block].parent = op;
  ops_[op].regions.push_back(block);
  return block;
}

Value Function::add_value(Type value_type, size_t index) {
  const Value value = values_.add();
  values_[value].type = value_type;
  values_[value].index = index;
  return value;
}

Value Function::add_argument(Block block, Type argument_type, Name argument_name) {
  Values& arguments = blocks_[block].arguments;
  const Value value = add_value(argument_type, arguments.size());
  values_[value].block = block;
  values_[value].name = argument_name;
  arguments.push_back(value);
  return value;
}

void Function::erase_value(Values& list, size_t index) {
  ValueData& erased = values_[list[index]];
  assert(erased.uses.empty());
  erased.op = {};
  erased.block = {};
  list.erase_at(index);
  for (size_t i = index; i < list.size(); ++i) values_[list[i]].index = i;
}

void Function::erase_argument(Block block, size_t index) {
  erase_value(blocks_[block].arguments, index);
}

void Function::clear_block(Block block) {
  for (const Op op : ops(block)) erase(op);
}

Op Function::create(Opcode opcode, Place op_place, std::span<const Value> operands,
                    std::span<const Type> results) {
  const Op op = ops_.add();
  ops_[op].opcode = opcode;
  ops_[op].place = op_place;
  for (const Value operand : operands) add_operand(op, operand);
  for (const Type result : results) add_result(op, result);
  return op;
}

Value Function::add_result(Op op, Type result_type) {
  Values& results = ops_[op].results;
  const Value value = add_value(result_type, results.size());
  values_[value].op = op;
  results.push_back(value);
  return value;
}

void Function::erase_result(Op op, size_t index) { erase_value(ops_[op].results, index); }

void Function::link_use(Op op, size_t index) {
  OpData& data = ops_[op];
  auto& uses = values_[data.operands[index]].uses;
  data.use_slots[index] = uses.size();
  uses.push_back({op, static_cast<uint32_t>(index)});
}

void Function::unlink_use(Op op, size_t index) {
  const OpData& data = ops_[op];
  auto& uses = values_[data.operands[index]].uses;
  const uint32_t slot = data.use_slots[index];
  const Use moved = uses.back();
  uses[slot] = moved;
  ops_[moved.user].use_slots[moved.operand] = slot;
  uses.pop_back();
}

void Function::add_operand(Op op, Value value) {
  OpData& data = ops_[op];
  data.operands.push_back(value);
  data.use_slots.push_back(0);
  link_use(op, data.operands.size() - 1);
}

void Function::set_operand(Op op, size_t index, Value value) {
  unlink_use(op, index);
  ops_[op].operands[index] = value;
  link_use(op, index);
}

void Function::drop_operands(Op op) {
  OpData& data = ops_[op];
  for (size_t i = 0; i < data.operands.size(); ++i) unlink_use(op, i);
  data.operands.clear();
  data.use_slots.clear();
}

void Function::set_operands(Op op, const Values& values) {
  Values wanted;
  wanted.append(values);
  drop_operands(op);
  for (const Value value : wanted) add_operand(op, value);
}

void Function::erase_operand(Op op, size_t index) {
  OpData& data = ops_[op];
  unlink_use(op, index);
  data.operands.erase_at(index);
  data.use_slots.erase_at(index);
  for (size_t i = index; i < data.operands.size(); ++i) {
    values_[data.operands[i]].uses[data.use_slots[i]].operand = i;
  }
}

void Function::detach(Op op) {
  OpData& data = ops_[op];
  if (!data.block) return;
  BlockData& block = blocks_[data.block];
  (data.previous ? ops_[data.previous].next : block.first) = data.next;
  (data.next ? ops_[data.next].previous : block.last) = data.previous;
  data.block = {};
  data.previous = data.next = {};
}

void Function::insert(Op op, Block block, Op before) {
  if (op == before) return;
  assert(!before || ops_[before].block == block);
  detach(op);
  OpData& data = ops_[op];
  Op& successor_link = before ? ops_[before].previous : blocks_[block].last;
  data.block = block;
  data.previous = successor_link;
  data.next = before;
  (data.previous ? ops_[data.previous].next : blocks_[block].first) = op;
  successor_link = op;
}

void Function::move_tail(Op first, Block block) {
  assert(!first || ops_[first].block != block);
  for (const Op op : OpRange(*this, first)) insert(op, block);
}

void Function::erase(Op op) {
  for (const Block region : ops_[op].regions) clear_block(region);
  drop_operands(op);
  detach(op);
}

void Function::replace_uses(Value from, Value to) {
  if (from == to) return;
  if (!values_[to].name) values_[to].name = values_[from].name;
  const auto& uses = values_[from].uses;
  while (!uses.empty()) set_operand(uses.back().user, uses.back().operand, to);
}

void Function::replace(Op op, const Values& values) {
  assert(values.size() == ops_[op].results.size());
  for (size_t i = 0; i < values.size(); ++i) replace_uses(ops_[op].results[i], values[i]);
  erase(op);
}

}  // namespace heddle::ir
