#include "target/x86/vectors/graph.h"

#include <algorithm>
#include <utility>

namespace heddle::x86 {
namespace {

using Kind = NodeData::Kind;

/// Writing recurses, so a longer chain than this is written at once.
constexpr uint32_t kMostDepth = 100;

uint64_t pair_of(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }
uint64_t tag_of(Kind kind, unsigned bytes) { return pair_of(static_cast<uint32_t>(kind), bytes); }

Opcode load_opcode(unsigned bytes) {
  constexpr Form kNarrow[] = {Form::kPbroadcastb, Form::kPbroadcastw, Form::kMovss, Form::kMovsd};
  return bytes < kXmmBytes ? kNarrow[std::countr_zero(bytes)] : Opcode(Form::kMovups, bytes);
}

}  // namespace

size_t Graph::Hash::operator()(const Key& key) const {
  uint64_t hash = 0;
  for (const uint64_t word : key) hash = std::rotl((hash ^ word) * 0x9e3779b97f4a7c15, 29);
  return hash;
}

Node Graph::intern(const Key& key, const NodeData& data) {
  Node& found = known_[key];
  if (found) return found;
  found = nodes_.add();
  NodeData& node = nodes_[found] = data;
  for (const Node operand : node.operands) {
    if (!operand) continue;
    ++nodes_[operand].users;
    if (!nodes_[operand].value) node.depth = std::max(node.depth, nodes_[operand].depth + 1);
  }
  if (node.depth > kMostDepth) write(found);
  return found;
}

Node Graph::value(ir::Value value, unsigned bytes) {
  return intern({tag_of(Kind::kValue, bytes), value.index},
                {.bytes = static_cast<uint8_t>(bytes), .value = value});
}

Node Graph::constant(const VectorBits& bits, unsigned bytes) {
  NodeData data{.kind = Kind::kConstant, .bits = bits};
  data.bytes = register_bytes(bytes);
  if (data.bytes == kXmmBytes) data.bits = {bits[0], bits[1], bits[0], bits[1]};
  Key key = {tag_of(Kind::kConstant, data.bytes)};
  std::ranges::copy(data.bits, &key[1]);
  return intern(key, data);
}

Node Graph::load(const Address& address, unsigned bytes) {
  return intern(
      {tag_of(Kind::kLoad, bytes), pair_of(address.pointer.index, address.symbol.index),
       pair_of(address.index.index, address.scale), static_cast<uint64_t>(address.offset)},
      {.kind = Kind::kLoad, .bytes = static_cast<uint8_t>(bytes), .address = address});
}

Node Graph::make(Opcode opcode, std::array<Node, 3> operands, std::optional<uint8_t> immediate,
                 unsigned reads) {
  const bool gives_xmm = result_width({opcode}, /*has_address=*/false) == 'x';
  return intern({tag_of(Kind::kInstruction, opcode.bytes),
                 pair_of(static_cast<uint32_t>(opcode.form), immediate.value_or(0)),
                 pair_of(operands[0].index, operands[1].index), operands[2].index},
                {.kind = Kind::kInstruction,
                 .bytes = static_cast<uint8_t>(gives_xmm ? kXmmBytes : opcode.bytes),
                 .reads = static_cast<uint8_t>(reads != 0 ? reads : opcode.bytes),
                 .opcode = opcode,
                 .immediate = immediate,
                 .operands = operands});
}

ir::Value Graph::write_instruction(const NodeData& data) {
  const FormInfo& form = info(data.opcode.form);
  const auto joins = [&](Node operand) {
    // One that widens what it loads is no dearer than a load.
    return form.takes_memory && is_waiting_load(operand) && nodes_[operand].bytes >= data.reads &&
           (nodes_[operand].users == 1 || data.reads < data.bytes);
  };
  std::array<Node, 3> operands = data.operands;
  const size_t last = operands[2] ? 2 : operands[1] ? 1 : 0;
  if (form.commutes && joins(operands[0])) std::swap(operands[0], operands[1]);

  ir::Values inputs;
  for (size_t i = 0; i < last; ++i) inputs.push_back(write(operands[i]));
  const Source source =
      joins(operands[last]) ? Source(nodes_[operands[last]].address) : write(operands[last]);
  return low_.emit({data.opcode}, inputs, source, data.immediate, class_for(data.bytes)).result();
}

ir::Value Graph::write(Node node) {
  NodeData& data = nodes_[node];
  if (data.value) return data.value;
  if (data.kind == Kind::kConstant) {
    written_constants_.push_back(node);
    data.value = low_.vector_constant(data.bits, class_for(data.bytes));
  } else if (data.kind == Kind::kLoad) {
    data.value =
        low_.emit({load_opcode(data.bytes)}, {}, data.address, {}, class_for(data.bytes)).result();
  } else {
    data.value = write_instruction(data);
  }
  return data.value;
}

ir::Value Graph::write_as(Node node, RegisterClass register_class) {
  const ir::Value value = write(node);
  if (low_.function.type(value) == low_.vocabulary.type(register_class)) return value;
  const Opcode move(Form::kMovaps, register_class == kYmm ? kYmmBytes : kXmmBytes);
  return low_.emit({move}, {}, value, {}, register_class).result();
}

void Graph::forget() {
  if (!known_.empty()) known_ = {};
  for (const Node constant : written_constants_) nodes_[constant].value = {};
  written_constants_.clear();
}

}  // namespace heddle::x86
