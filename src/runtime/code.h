// Lets the library be written as C++ expressions that emit IR. `a + b` on two `Int`s appends an
// addition to the function that is being made. A C++ `if` or `for` therefore runs while heddle
// compiles, and `select`, `when`, `return_if` and `do_while` run in the compiled program.
#pragma once

#include <concepts>
#include <functional>

#include "ir/builder.h"
#include "ir/module.h"

namespace heddle::runtime {

/// Where operations go.
struct Code {
  ir::Builder builder;
  /// Spells out helpers in place of calling them. Those helpers may not use `return_if`.
  bool inlines_helpers = false;
};

/// An integer or a truth value of the compiled program. As in C, a literal takes the type of the
/// other operand. An operation is signed if its first operand that is no literal is.
class Int {
 public:
  Int() = default;
  template <std::integral T>
  Int(T literal) : literal_(static_cast<uint64_t>(literal)) {}  // NOLINT(*-explicit-*)
  Int(Code& code, ir::Value value, bool is_signed = false)
      : code_(&code), value_(value), is_signed_(is_signed) {}

  bool is_literal() const { return code_ == nullptr; }
  Code& code() const { return *code_; }
  ir::Value value() const { return value_; }
  ir::Type type() const { return code_->builder.function().type(value_); }
  int bits() const { return static_cast<int>(type().bits()); }
  bool is_signed() const { return is_signed_; }

  Int as_signed() const { return {*code_, value_, true}; }
  Int as_unsigned() const { return {*code_, value_, false}; }
  /// Truncates, or extends by its own signedness.
  Int to(ir::Type wanted) const;
  /// As a signed `i32`, which is what counts and exponents are.
  Int to_int() const { return to(ir::kI32).as_signed(); }
  /// `other`, converted to this type and signedness.
  Int like(Int other) const;
  /// A constant in the same function as this.
  Int constant(ir::Type wanted, uint64_t number) const;

 private:
  Code* code_ = nullptr;
  ir::Value value_;
  bool is_signed_ = false;
  uint64_t literal_ = 0;
};

using Ints = std::vector<Int>;

// The right operand is converted to the type of the left. A shift must be less than the width.
Int operator+(Int left, Int right);
Int operator-(Int left, Int right);
Int operator*(Int left, Int right);
Int operator/(Int left, Int right);
Int operator&(Int left, Int right);
Int operator|(Int left, Int right);
Int operator^(Int left, Int right);
Int operator<<(Int left, Int right);
Int operator>>(Int left, Int right);
Int operator==(Int left, Int right);
Int operator!=(Int left, Int right);
Int operator<(Int left, Int right);
inline Int operator>(Int left, Int right) { return right < left; }
Int operator<=(Int left, Int right);
inline Int operator>=(Int left, Int right) { return right <= left; }
inline Int operator-(Int operand) { return 0 - operand; }
inline Int operator~(Int operand) { return operand ^ -1; }
inline Int operator!(Int truth) { return truth ^ 1; }

/// Two literals give a signed `i32`.
Int select(Int condition, Int if_true, Int if_false);
inline Int min(Int left, Int right) { return select(left < right, left, right); }
inline Int max(Int left, Int right) { return select(left > right, left, right); }
inline Int negate_if(Int condition, Int operand) { return select(condition, -operand, operand); }
inline Int top_bit(Int word) { return word.as_signed() < 0; }
Int leading_zeros(Int word);

using Variables = std::vector<Int*>;

/// Runs `body`, which may assign to `changed`, only if the condition holds.
void when(Int condition, const Variables& changed, const std::function<void()>& body);
/// Repeats `body`, which may assign to `changed`, until it returns false.
void do_while(const Variables& changed, const std::function<Int()>& body);
/// May end the body of a `when`.
void return_with(const Ints& results);
void return_if(Int condition, const Ints& results);

using Body = std::function<Ints(const Ints& parameters)>;

/// Calls `@heddle.NAME.TYPE`, which `body` defines on first use. The results are unsigned.
Ints call_routine(std::string_view name, ir::Type type, const Ints& arguments, const Body& body);
/// The same, unless the caller has asked to inline its helpers.
Ints call_helper(std::string_view name, ir::Type type, const Ints& arguments, const Body& body);

/// Makes an empty function a private part of the library, and returns where its code goes.
Code start_routine(ir::Function& function);

// C++ does not say which operand of `+` is evaluated first. These put each operation just before
// its first use, and remove those that nothing needs.

/// For the operations that were made before `end`, whose indexes start at `first`.
void finish_expression(ir::Function& function, uint32_t first, ir::Value result, ir::Op end);
void finish_routine(ir::Function& function);

}  // namespace heddle::runtime
