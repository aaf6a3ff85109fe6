// What the core lacks and is too long to spell out at each use. It is written in High IR and
// compiled like the user's own code, and a program holds only the functions that it calls.
#pragma once

#include "ir/builder.h"
#include "ir/module.h"

namespace heddle::xdna {

enum class Routine : uint8_t {
  kDivide,     ///< (dividend, divisor) -> (quotient, remainder), unsigned `i32`
  kCopyWords,  ///< (to, from, words)
  kCopy,       ///< (to, from, bytes)
  kMove,       ///< The same, where the two may overlap.
  kFillWords,  ///< (to, word, words)
  kFill,       ///< (to, a word of four equal bytes, bytes)
  kStoreWord,  ///< (to, word), at any address
};

class Runtime {
 public:
  Runtime(ir::Module& module, bool optimize) : module_(module), optimize_(optimize) {}

  /// Calls the routine, which joins the module if this is its first use.
  Result<ir::Values> call(ir::Builder& builder, Routine routine, const ir::Values& arguments);

 private:
  Result<const ir::Function*> require(Routine routine);

  ir::Module& module_;
  bool optimize_;
};

}  // namespace heddle::xdna
