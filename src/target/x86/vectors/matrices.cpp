#include "target/x86/vectors/matrices.h"

#include "target/x86/vectors/lanes.h"

namespace heddle::x86 {
namespace {

using High = ir::Opcode;

class Multiplier {
 public:
  Multiplier(Graph& graph, const ir::Types& types)
      : graph_(graph),
        lanes_(graph),
        shape_(*ir::matrix_shape(types[0], types[1], types[2])),
        factor_(types[0].element()),
        sum_(types[2].element()),
        flushes_(ir::is_flushed_product(factor_, sum_)),
        step_(sum_ == ir::kI32 && factor_.bits() <= 16 && shape_.depth % 2 == 0 ? 2 : 1) {}

  Vector run(const Vector& narrow_left, const Vector& right, Vector result) {
    const Vector left = widen(narrow_left);
    const unsigned lanes = result.piece_bytes() / result.lane_bytes;
    // What is taken from `right` for the first row of the result serves the others too.
    std::vector<Vector> rows;
    const size_t distinct = std::max(shape_.columns / lanes, 1U) * shape_.depth / step_;
    size_t taken = 0;
    for (unsigned piece = 0; piece < result.nodes.size(); ++piece) {
      Vector sums{{result.nodes[piece]}, lanes, result.lane_bytes};
      const auto position = [&](unsigned lane) { return piece * lanes + lane / step_; };
      for (unsigned k = 0; k < shape_.depth; k += step_) {
        if (rows.size() < distinct) {
          rows.push_back(widen(permute(graph_, right, lanes * step_, [&](unsigned lane) {
            return (k + lane % step_) * shape_.columns + position(lane) % shape_.columns;
          })));
        }
        const Vector column = permute(graph_, left, lanes * step_, [&](unsigned lane) {
          return position(lane) / shape_.columns * shape_.depth + k + lane % step_;
        });
        sums = add(sums, multiply(column, rows[taken++ % distinct]), k + step_ == shape_.depth);
      }
      result.nodes[piece] = sums.nodes[0];
    }
    return result;
  }

 private:
  Vector flush(const Vector& floats) { return flushes_ ? lanes_.flush(floats, false) : floats; }

  Vector widen(const Vector& factors) {
    if (sum_.is_integer()) return lanes_.resize(factors, sum_.bytes() / step_);
    if (factor_ == sum_) return factors;
    return flush(lanes_.apply({High::kExtF, {}, factor_, sum_}, factors, factors));
  }

  Vector multiply(const Vector& left, const Vector& right) {
    if (step_ == 2) {
      return {lanes_.each(Form::kPmaddwd, left, right).nodes, left.lanes / 2, sum_.bytes()};
    }
    const High opcode = sum_.is_float() ? High::kMulF : High::kMulI;
    return flush(lanes_.apply({opcode, {}, sum_, sum_}, left, right));
  }

  /// The sign of a zero shows only in the last sum.
  Vector add(const Vector& sums, const Vector& products, bool is_last) {
    const High opcode = sum_.is_float() ? High::kAddF : High::kAddI;
    if (flushes_ && is_last) return lanes_.apply_flushed(opcode, flush(sums), products);
    return lanes_.apply({opcode, {}, sum_, sum_}, flush(sums), products);
  }

  Graph& graph_;
  Lanes lanes_;
  const ir::MatrixShape shape_;
  const ir::Type factor_;
  const ir::Type sum_;
  const bool flushes_;
  /// How many products one instruction adds: `pmaddwd` does two.
  const unsigned step_;
};

}  // namespace

Vector multiply_matrices(Graph& graph, const ir::Types& types, const Vector& left,
                         const Vector& right, Vector sums) {
  return Multiplier(graph, types).run(left, right, std::move(sums));
}

}  // namespace heddle::x86
