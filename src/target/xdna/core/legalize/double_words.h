// 64-bit arithmetic on pairs of 32-bit words. Nothing here tries to save work: an upper word that
// no one reads is dead code, and one that is constant folds.
#pragma once

#include "ir/builder.h"

namespace heddle::xdna {

struct WordPair {
  ir::Value low;
  ir::Value high;
};

/// Addition, subtraction, multiplication, the bitwise operations, shifts and `ctlzi`.
WordPair double_word_arithmetic(ir::Builder& builder, ir::Opcode opcode, WordPair left,
                                WordPair right);

ir::Value double_word_compare(ir::Builder& builder, ir::Predicate predicate, WordPair left,
                              WordPair right);

}  // namespace heddle::xdna
