// Matrix products of the shapes and types that the multiplier lacks.

#include <algorithm>

#include "ir/evaluate.h"
#include "target/xdna/core/vector/emitter.h"
#include "target/xdna/core/vector/expand.h"
#include "target/xdna/core/vector/support.h"
#include "transform/lane_loops.h"
#include "transform/rewrite.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

/// The rows and the columns of the multiplier's own product.
constexpr unsigned kTile = 8;
/// One accumulator stays free.
constexpr size_t kMostInterleaved = 4;

MatrixShape shape_of(const Function& function, const OpData& op) {
  return *matrix_shape(function.type(op.operands[0]), function.type(op.operands[1]),
                       function.type(op.operands[2]));
}

/// The factors of one step, as a vector each with a lane for each sum.
class OuterProducts {
 public:
  OuterProducts(Builder& builder, const OpData& op)
      : builder_(builder),
        op_(op),
        shape_(shape_of(builder.function(), op)),
        left_(op.operands[0]) {
    // Where the left factors of a register's sums lie in several rows, a transpose brings them
    // side by side, and one instruction can then spread them.
    const unsigned lanes = kChunkBytes / builder.function().type(left_).element().bytes();
    const unsigned rows = lanes / shape_.columns;
    if (rows < 2 || lanes % shape_.columns != 0 || shape_.rows % rows != 0) return;
    band_ = rows;
    left_ = pick_lanes(builder, {left_}, shape_.rows * shape_.depth, [&](unsigned lane) {
      const unsigned within = lane % (band_ * shape_.depth);
      return lane - within + within % band_ * shape_.depth + within / band_;
    });
  }

  unsigned depth() const { return shape_.depth; }

  Value left(unsigned step) const {
    return pick_lanes(builder_, {left_}, shape_.rows * shape_.columns, [&](unsigned lane) {
      const unsigned row = lane / shape_.columns;
      return (row - row % band_) * shape_.depth + step * band_ + row % band_;
    });
  }

  Value right(unsigned step) const {
    return pick_lanes(builder_, {op_.operands[1]}, shape_.rows * shape_.columns,
                      [&](unsigned lane) { return step * shape_.columns + lane % shape_.columns; });
  }

 private:
  Builder& builder_;
  const OpData& op_;
  MatrixShape shape_;
  Value left_;
  unsigned band_ = 1;
};

Value sum_outer_products(Builder& builder, const OpData& op) {
  const OuterProducts factors(builder, op);
  Value sums = op.operands[2];
  const Type type = builder.function().type(sums);
  for (unsigned step = 0; step < factors.depth(); ++step) {
    const Value left = builder.resize(factors.left(step), type, true);
    const Value right = builder.resize(factors.right(step), type, true);
    sums = builder.binary(kAddI, sums, builder.binary(kMulI, left, right));
  }
  return sums;
}

/// `rows` x `columns` of a row-major matrix that is `width` wide, from a corner. What lies outside
/// is zero if `is_padded`, and otherwise whatever is easiest to reach.
Value tile_of(Builder& builder, Value matrix, unsigned width, std::array<unsigned, 2> corner,
              unsigned rows, unsigned columns, bool is_padded = false) {
  const Type type = builder.function().type(matrix);
  const unsigned height = type.lanes() / width;
  Values sources = {matrix};
  if (is_padded) sources.push_back(builder.constant(type, 0));
  return pick_lanes(builder, sources, rows * columns, [&](unsigned lane) {
    const unsigned row = corner[0] + lane / columns;
    const unsigned column = corner[1] + lane % columns;
    if (is_padded && row >= height) return type.lanes() + lane % type.lanes();
    return row % height * width + column % width;
  });
}

Value sum_tiles(Builder& builder, const OpData& op) {
  const Function& function = builder.function();
  const auto [rows, depth, columns] = shape_of(function, op);
  const unsigned steps = function.type(op.operands[0]).element() == kI8 ? kTile : 2;
  const Value start =
      builder.resize(op.operands[2], vector_type(kI32, size_t{rows} * columns), true);
  Value result = start;
  for (unsigned row = 0; row < rows; row += kTile) {
    for (unsigned column = 0; column < columns; column += kTile) {
      Value sums = tile_of(builder, start, columns, {row, column}, kTile, kTile);
      for (unsigned step = 0; step < depth; step += steps) {
        const Value left = tile_of(builder, op.operands[0], depth, {row, step}, kTile, steps);
        const Value right = tile_of(builder, op.operands[1], columns, {step, column}, steps, kTile,
                                    step + steps > depth);
        sums = builder.matrix_product(left, right, sums);
      }
      // A shuffle takes vectors of one type.
      const unsigned lanes = std::max(rows * columns, kTile * kTile);
      const auto resized = [&](Value vector, unsigned count) {
        const unsigned own = function.type(vector).lanes();
        return pick_lanes(builder, {vector}, count, [&](unsigned lane) { return lane % own; });
      };
      const Values sources = {resized(result, lanes), resized(sums, lanes)};
      result = pick_lanes(builder, sources, rows * columns, [&](unsigned lane) {
        const unsigned down = lane / columns - row;
        const unsigned across = lane % columns - column;
        return down < kTile && across < kTile ? lanes + down * kTile + across : lane;
      });
    }
  }
  return builder.resize(result, function.type(op.result()), true);
}

/// The product `first` and those after it that can wait for the last of them.
std::vector<Op> independent_products(const Function& function, Op first) {
  std::vector<Op> group = {first};
  const auto is_made_by_group = [&](Value value) {
    return std::ranges::count(group, function[value].op) != 0;
  };
  const auto is_native = [&](Value value) { return is_native_type(function.type(value)); };
  for (Op op = function[first].next; op && group.size() < kMostInterleaved;
       op = function[op].next) {
    const OpData& data = function[op];
    if (data.is(kWrites) || std::ranges::any_of(data.operands, is_made_by_group)) break;
    if (data.opcode == kMatrixProduct && transform::flushes(function, data) &&
        std::ranges::all_of(data.operands, is_native)) {
      group.push_back(op);
    }
  }
  return group;
}

}  // namespace

Value expand_integer_product(Builder& builder, const OpData& op) {
  const Types types = builder.function().types(op.operands);
  if (types[0].element().is_float() || types[0].element() == kI1 ||
      is_native_product(types[0], types[1], types[2])) {
    return {};
  }
  const MatrixShape shape = shape_of(builder.function(), op);
  const bool suits_tiles = types[0].element() != kI32 && shape.depth > 1 &&
                           shape.columns % kTile == 0 &&
                           is_native_type(vector_type(kI32, types[2].lanes()));
  return suits_tiles ? sum_tiles(builder, op) : sum_outer_products(builder, op);
}

void expand_bfloat_products(Function& function, Op first) {
  const std::vector<Op> group = independent_products(function, first);
  Builder builder(function, group.back());
  std::vector<OuterProducts> factors;
  Values sums;
  unsigned depth = 0;
  for (const Op op : group) {
    builder.place = function[op].place;
    depth = std::max(depth, factors.emplace_back(builder, function[op]).depth());
    sums.push_back(function[op].operands[2]);
  }
  for (unsigned step = 0; step < depth; ++step) {
    for (size_t i = 0; i < group.size(); ++i) {
      if (step >= factors[i].depth()) continue;
      builder.place = function[group[i]].place;
      const Value left = builder.cast(kExtF, factors[i].left(step), function.type(sums[i]));
      const Value right = builder.cast(kExtF, factors[i].right(step), function.type(sums[i]));
      sums[i] = builder.flushed(kAddF, sums[i], builder.flushed(kMulF, left, right));
    }
  }
  for (size_t i = 0; i < group.size(); ++i) function.replace(group[i], {sums[i]});
}

}  // namespace heddle::xdna
