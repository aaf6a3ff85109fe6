#include "target/x86/vectors/selection.h"

#include <algorithm>

#include "target/x86/vectors/lanes.h"
#include "target/x86/vectors/matrices.h"
#include "target/x86/vectors/support.h"
#include "transform/scalarize.h"

namespace heddle::x86 {
namespace {

using enum Form;
using ir::Value;
using High = ir::Opcode;

/// The shape in which a value passes between blocks, and in which constants are made.
Vector usual_shape(ir::Type type) {
  const unsigned lanes = type.lanes();
  const bool is_mask = type.element() == ir::kI1;
  return {{}, lanes, is_mask ? std::clamp(kYmmBytes / lanes, 1U, 4U) : type.element().bytes()};
}

class VectorSelector {
 public:
  VectorSelector(LowBuilder& low, Operands& operands)
      : low_(low), operands_(operands), function_(low.function), graph_(low), lanes_(graph_) {}

  void run() {
    for (const ir::Block block : low_.dominance.order()) {
      split_arguments(block);
      for (const ir::Op op : function_.ops(block)) visit(op);
    }
    for (const ir::Op op : finished_) function_.erase(op);
    for (const ir::Block block : low_.dominance.order()) {
      for (size_t i = function_[block].arguments.size(); i-- > 0;) {
        if (is_vector(function_[block].arguments[i])) function_.erase_argument(block, i);
      }
    }
  }

 private:
  bool is_vector(Value value) const { return function_.type(value).is_vector(); }

  /// The registers of vectors come after all other arguments.
  void split_arguments(ir::Block block) {
    for (const Value argument : ir::Values(function_[block].arguments)) {
      if (!is_vector(argument)) continue;
      Vector vector = usual_shape(function_.type(argument));
      const ir::Type type = low_.vocabulary.type(class_for(vector.bytes()));
      while (vector.nodes.size() * kYmmBytes < vector.bytes()) {
        const Value piece = function_.add_argument(block, type, function_[argument].name);
        vector.nodes.push_back(graph_.value(piece, register_bytes(vector.bytes())));
      }
      vectors_[argument] = vector;
    }
  }

  void visit(ir::Op handle) {
    const ir::OpData& op = function_[handle];
    operands_.move_before(handle);
    const bool gives_vector = !op.results.empty() && is_vector(op.result());
    if (gives_vector) {
      Vector result = select(op);
      vectors_[op.result()] = std::move(result);
      uses_left_[op.result()] = function_[op.result()].uses.size();
      waiting_.push_back(op.result());
    }
    bool takes_vector = false;
    for (const Value operand : op.operands) {
      if (!is_vector(operand)) continue;
      takes_vector = true;
      // A store or a branch has all its registers written before any is used.
      if (op.results.size() == 1) --uses_left_[operand];
    }
    if (op.is_terminator() || op.is(ir::kWrites)) settle(handle);
    if (takes_vector && op.opcode == High::kBranch) return pass(handle);
    if (takes_vector && op.opcode == High::kStore) store(op);
    if (takes_vector && !gives_vector && !op.results.empty()) give_scalar(op);
    if (takes_vector || gives_vector) finished_.push_back(handle);
  }

  /// Writes all that is still wanted, as early as it can: pointers may be stepped after that.
  void settle(ir::Op current) {
    if (!waiting_.empty()) operands_.move_before(function_[finished_.back()].next);
    for (const Value value : waiting_) {
      if (uses_left_[value] == 0) continue;
      for (const Node node : vectors_[value].nodes) {
        if (graph_[node].kind != NodeData::Kind::kConstant) graph_.write(node);
      }
    }
    operands_.move_before(current);
    waiting_.clear();
    graph_.forget();
  }

  Vector vector(Value value) { return vectors_[value]; }

  Vector select(const ir::OpData& op) {
    Vector shape = usual_shape(function_.type(op.result()));
    switch (op.opcode) {
      case High::kVectorConstant: {
        SmallVector<int64_t, 1> bits = op.immediates;
        if (function_.type(op.result()).element() == ir::kI1) {
          for (int64_t& lane : bits) lane = -lane;
        }
        return lanes_.constant(shape.lanes, shape.lane_bytes, bits);
      }
      case High::kLoad: {
        const Address address = operands_.address(op.operands[0]);
        for (unsigned at = 0; at < shape.bytes(); at += kYmmBytes) {
          shape.nodes.push_back(graph_.load(address.plus(at), shape.piece_bytes()));
        }
        return shape;
      }
      case High::kSplat: return splat(op.operands[0], shape);
      case High::kLanes:
        return lanes_.apply(lane_operation(function_, op), vector(op.operands[0]),
                            vector(op.operands.back()));
      case High::kSelect:
      case High::kLaneSelect: {
        const Vector if_true = vector(op.operands[1]);
        const Value condition = op.operands[0];
        const Vector mask = is_vector(condition) ? vector(condition) : splat(condition, if_true);
        return lanes_.select(mask, if_true,
                             lanes_.resize(vector(op.operands[2]), if_true.lane_bytes));
      }
      case High::kShuffle:
        return shuffle(vector(op.operands[0]), vector(op.operands.back()), op.immediates);
      case High::kInsert: {
        const Vector into = vector(op.operands[1]);
        const Vector lanes = splat(op.operands[0], into);
        return assemble(graph_, into.lanes, into.lane_bytes, [&](unsigned byte) {
          return (byte / into.lane_bytes == op.immediates[0] ? lanes : into).pick(byte);
        });
      }
      case High::kFlushed: {
        const Vector left = lanes_.flush(vector(op.operands[0]), false);
        return lanes_.apply_flushed(op.scalar_opcode(), left,
                                    lanes_.flush(vector(op.operands[1]), false));
      }
      case High::kMatrixProduct:
        return multiply_matrices(graph_, function_.types(op.operands), vector(op.operands[0]),
                                 vector(op.operands[1]), vector(op.operands[2]));
      default: return vector(op.operands[0]);
    }
  }

  Vector splat(Value scalar, const Vector& shape) {
    const ir::Type type = function_.type(scalar);
    if (const std::optional<int64_t> bits = function_.constant_signed(scalar)) {
      return lanes_.constant(shape.lanes, shape.lane_bytes, {&*bits, 1});
    }
    Node node;
    if (const ir::OpData* load = operands_.foldable_load(scalar)) {
      node = graph_.load(operands_.address(load->operands[0]), type.bytes());
    } else if (type == ir::kF32 || type == ir::kF64) {
      node = graph_.value(scalar);
    } else {
      const Value bits = type == ir::kI1 ? operands_.extended(scalar, true, 8) : scalar;
      node = graph_.value(low_.unary(kMovqIn, bits));
    }
    return lanes_.broadcast(node, shape.lanes, shape.lane_bytes);
  }

  Vector shuffle(const Vector& first, Vector second, std::span<const int64_t> lanes) {
    const unsigned size = first.lane_bytes;
    second = lanes_.resize(second, size);
    return assemble(graph_, lanes.size(), size, [&](unsigned byte) {
      const size_t lane = lanes[byte / size];
      return (lane < first.lanes ? first : second).pick(lane % first.lanes * size + byte % size);
    });
  }

  /// A lane, or a reduction.
  void give_scalar(const ir::OpData& op) {
    Vector from = vector(op.operands[0]);
    const auto slice = [&](unsigned first, unsigned count) {
      return permute(graph_, from, count, [&](unsigned lane) { return first + lane; });
    };
    const ir::Type type = function_.type(op.result());
    const ir::Arithmetic combine{op.scalar_opcode(), {}, type, type};
    if (op.opcode == High::kExtract) from = slice(op.immediates[0], 1);
    while (from.lanes > 1) {
      const Vector lower = slice(0, from.lanes / 2);
      from = lanes_.apply(combine, lower, slice(from.lanes / 2, from.lanes / 2));
    }
    if (op.opcode == High::kReduceLanes)
      from = lanes_.apply(combine, from, splat(op.operands[1], from));

    Value scalar;
    if (type == ir::kF32 || type == ir::kF64) {
      scalar = graph_.write_as(from.nodes[0], kFloat);
    } else {
      scalar = low_.unary(kMovqOut, graph_.write(from.nodes[0]));
      if (type == ir::kI1) scalar = low_.unary({kAndImmediate, 4}, scalar, 1);
    }
    function_[scalar].type = type;
    function_.replace_uses(op.result(), scalar);
  }

  void store(const ir::OpData& op) {
    const Vector stored = vector(op.operands[0]);
    const unsigned bytes = stored.piece_bytes();
    const Address address = operands_.address(op.operands[1]);
    for (size_t i = 0; i < stored.nodes.size(); ++i) {
      const Value value = graph_.write(stored.nodes[i]);
      if (bytes < 4) {
        low_.emit({{kStore, bytes}}, {low_.unary(kMovdOut, value)}, address);
      } else {
        const Opcode opcode = bytes == 4   ? kStoress
                              : bytes == 8 ? kStoresd
                                           : Opcode(kStoreups, bytes);
        low_.emit({opcode}, {value}, address.plus(i * kYmmBytes));
      }
    }
  }

  void pass(ir::Op branch) {
    ir::Values scalars;
    ir::Values pieces;
    for (const Value value : function_[branch].operands) {
      if (!is_vector(value)) {
        scalars.push_back(value);
        continue;
      }
      const Vector passed =
          lanes_.resize(vector(value), usual_shape(function_.type(value)).lane_bytes);
      for (const Node node : passed.nodes) {
        pieces.push_back(graph_.write_as(node, class_for(passed.bytes())));
      }
    }
    scalars.append(pieces);
    function_.set_operands(branch, scalars);
    graph_.forget();
  }

  LowBuilder& low_;
  Operands& operands_;
  ir::Function& function_;
  Graph graph_;
  Lanes lanes_;
  SideTable<Value, Vector> vectors_;
  SideTable<Value, size_t> uses_left_;
  /// The vectors that have been made since memory last changed.
  std::vector<Value> waiting_;
  std::vector<ir::Op> finished_;
};

}  // namespace

void select_vectors(LowBuilder& low, Operands& operands) {
  if (transform::mentions_vectors(low.function)) VectorSelector(low, operands).run();
}

}  // namespace heddle::x86
