// Does with scalars whatever a target cannot do with vectors.
//
// A tile's program memory is small, so a vector that the target lacks lives in a local, and an
// operation on it is a loop over its lanes. Only short vectors are written out, and their lanes end
// up as plain values.
#pragma once

#include <functional>

#include "ir/module.h"

namespace heddle::transform {

/// What a target does itself. The default is nothing.
///
/// For a type that it has, it must do block arguments, any constant, and loads and stores on an
/// aligned local. For a mask that it has, it must have some integer type with as many lanes, and do
/// `vector.select` and `vector.cmpi ne` on the narrowest such type.
struct VectorSupport {
  /// Unset means no type.
  std::function<bool(ir::Type)> has_type;
  /// Asked, before anything in the function changes, about each operation whose vectors are all of
  /// those types. Unset means every operation.
  std::function<bool(const ir::Function&, ir::Op)> has_operation;
  /// How many lanes, which must divide them all, each trip of a loop takes. Asked about a splat or
  /// an operation by lanes, without masks, that is to become such a loop. Unset means 1.
  std::function<unsigned(const ir::Function&, ir::Op)> strip_lanes;
  /// Otherwise, and for the types that it lacks, a vector parameter becomes a pointer, and a vector
  /// result becomes a further pointer after the parameters.
  bool passes_vectors = false;
  /// Whether `has_operation` is also asked about `vector.ftz`, `vector.gather`, `vector.lookup` and
  /// a `vector.mma` that flushes. Otherwise they are spelled out.
  bool knows_matrix_unit = false;
};

/// Erased values count too.
bool mentions_vectors(const ir::Function& function);

/// Returns the functions whose bodies it changed. Does nothing until all structure is lowered.
std::vector<ir::Function*> scalarize(ir::Module& module, const VectorSupport& support = {});

}  // namespace heddle::transform
