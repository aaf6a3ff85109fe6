// AVX2 instructions that have been asked for, but are only written when something needs them.
//
// A wide vector fills many registers. Done one operation after another, a formula would hold all of
// them for each of its values; written on demand, it is finished for one register before the next
// is begun. Along the way equal instructions are shared, and a load joins its user.
#pragma once

#include <unordered_map>

#include "target/x86/low_builder.h"

namespace heddle::x86 {

struct NodeData;
/// The content of one vector register.
using Node = Handle<NodeData>;
using Nodes = SmallVector<Node, 8>;

struct NodeData {
  enum class Kind : uint8_t { kValue, kConstant, kLoad, kInstruction };

  Kind kind = Kind::kValue;
  /// How many of the register's bytes it gives.
  uint8_t bytes = kXmmBytes;
  /// How many bytes an instruction reads of its last operand.
  uint8_t reads = 0;
  Opcode opcode;
  std::optional<uint8_t> immediate;
  /// The last that there is goes in `r/m`.
  std::array<Node, 3> operands;
  VectorBits bits{};
  Address address;

  /// Once it is written.
  ir::Value value;
  uint32_t users = 0;
  /// The longest chain of nodes that it waits for.
  uint32_t depth = 0;
};

/// The size of the smallest register for so many bytes.
constexpr unsigned register_bytes(size_t bytes) {
  return bytes > kXmmBytes ? kYmmBytes : kXmmBytes;
}

class Graph {
 public:
  explicit Graph(LowBuilder& low) : low_(low) {}

  const NodeData& operator[](Node node) const { return nodes_[node]; }

  /// For what is already in a register, of any class.
  Node value(ir::Value value, unsigned bytes = kXmmBytes);
  Node constant(const VectorBits& bits, unsigned bytes);
  Node load(const Address& address, unsigned bytes);
  /// `reads` is 0 if the last operand is as wide as the instruction.
  Node make(Opcode opcode, std::array<Node, 3> operands, std::optional<uint8_t> immediate = {},
            unsigned reads = 0);

  /// Whether it is a load that may still be narrowed or moved.
  bool is_waiting_load(Node node) const {
    return nodes_[node].kind == NodeData::Kind::kLoad && !nodes_[node].value;
  }

  /// Writes what it takes, where the builder stands.
  ir::Value write(Node node);
  /// Likewise, into a register of exactly this class.
  ir::Value write_as(Node node, RegisterClass register_class);
  /// Memory is about to change, or the block to end. All nodes that are still wanted, other than
  /// constants, must have been written.
  void forget();

 private:
  using Key = std::array<uint64_t, 5>;
  struct Hash {
    size_t operator()(const Key& key) const;
  };

  Node intern(const Key& key, const NodeData& data);
  ir::Value write_instruction(const NodeData& data);

  LowBuilder& low_;
  Arena<NodeData> nodes_;
  std::unordered_map<Key, Node, Hash> known_;
  std::vector<Node> written_constants_;
};

constexpr RegisterClass class_for(size_t bytes) { return bytes > kXmmBytes ? kYmm : kXmm; }

}  // namespace heddle::x86
