// Calls that are operations: the compiler's builtins, and the library functions that it knows.
// `memcpy` and `__builtin_memcpy` are the same here.
#include <cmath>

#include "import/cxx/body.h"
#include "ir/evaluate.h"
#include "runtime/runtime.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Opcode;
using ir::Predicate;
using ir::Value;
using llvm::is_contained;

/// `clzll`, `fabsf` and `bswap32` are `clz`, `fabs` and `bswap` for another type.
bool is_variant_of(StringRef name, StringRef family) {
  return name.consume_front(family) &&
         is_contained<StringRef>({"", "f", "s", "l", "ll", "g", "8", "16", "32", "64"}, name);
}

struct DirectBuiltin {
  StringRef family;
  Opcode opcode;
};

constexpr DirectBuiltin kDirectBuiltins[] = {
    {"clz", Opcode::kCtlzI},    {"ctz", Opcode::kCttzI},    {"popcount", Opcode::kCtpopI},
    {"abs", Opcode::kAbsI},     {"labs", Opcode::kAbsI},    {"llabs", Opcode::kAbsI},
    {"fabs", Opcode::kAbsF},    {"sqrt", Opcode::kSqrtF},   {"exp", Opcode::kExpF},
    {"fmin", Opcode::kMinNumF}, {"fmax", Opcode::kMaxNumF},
};

constexpr std::pair<StringRef, Predicate> kQuietComparisons[] = {
    {"isless", Predicate::kOlt},        {"islessequal", Predicate::kOle},
    {"isgreater", Predicate::kOgt},     {"isgreaterequal", Predicate::kOge},
    {"islessgreater", Predicate::kOne}, {"isunordered", Predicate::kUno},
};

/// Reverses the order of the groups of `group` bits, by swapping ever larger neighbours.
Value reverse_groups(ir::Builder& builder, Value value, unsigned group) {
  const unsigned bits = builder.function().type(value).bits();
  for (; group < bits; group *= 2) {
    const uint64_t mask = low_mask(bits) / (low_mask(group) + 2);
    const Value up =
        builder.binary(Opcode::kShlI, builder.binary(Opcode::kAndI, value, mask), group);
    const Value down =
        builder.binary(Opcode::kAndI, builder.binary(Opcode::kShrUI, value, group), mask);
    value = builder.binary(Opcode::kOrI, up, down);
  }
  return value;
}

Value rotate(ir::Builder& builder, Value value, Value count, Opcode forward, Opcode backward) {
  const uint64_t mask = builder.function().type(value).bits() - 1;
  const Value rest = builder.binary(Opcode::kAndI, builder.unary(Opcode::kNegI, count), mask);
  const Value kept = builder.binary(forward, value, builder.binary(Opcode::kAndI, count, mask));
  return builder.binary(Opcode::kOrI, kept, builder.binary(backward, value, rest));
}

Value expand_on_integers(ir::Builder& builder, StringRef name, Value first, Value last) {
  const ir::Type type = builder.function().type(first);
  const auto is = [&](StringRef family) { return is_variant_of(name, family); };
  if (is("bswap")) return reverse_groups(builder, first, 8);
  if (is("bitreverse")) return reverse_groups(builder, first, 1);
  if (is("rotateleft")) return rotate(builder, first, last, Opcode::kShlI, Opcode::kShrUI);
  if (is("rotateright")) return rotate(builder, first, last, Opcode::kShrUI, Opcode::kShlI);
  if (is("parity")) return builder.binary(Opcode::kAndI, builder.unary(Opcode::kCtpopI, first), 1);
  if (is("ffs")) {
    const Value position = builder.binary(Opcode::kAddI, builder.unary(Opcode::kCttzI, first), 1);
    return builder.select(builder.compare(Predicate::kEq, first, builder.constant(type, 0)), first,
                          position);
  }
  if (is("clrsb")) {
    const Value signs = builder.binary(Opcode::kShrSI, first, type.bits() - 1);
    const Value zeros = builder.unary(Opcode::kCtlzI, builder.binary(Opcode::kXorI, first, signs));
    return builder.binary(Opcode::kSubI, zeros, 1);
  }
  return {};
}

Value expand_on_floats(ir::Builder& builder, StringRef name, Value first, Value last) {
  const ir::Type type = builder.function().type(first);
  const uint64_t infinity = ir::from_double(type, HUGE_VAL);
  const auto is = [&](StringRef family) { return is_variant_of(name, family); };
  const auto as_integer = [&](Value value) {
    return builder.cast(Opcode::kBitcast, value, ir::integer_type(type.bits()));
  };
  const auto compare_size = [&](Predicate predicate, uint64_t bits) {
    const Value bound = builder.constant(type, bits);
    return builder.compare(predicate, builder.unary(Opcode::kAbsF, first), bound);
  };
  if (is("isnan")) return builder.compare(Predicate::kUno, first, first);
  for (const auto& [family, predicate] : kQuietComparisons) {
    if (name == family) return builder.compare(predicate, first, last);
  }
  if (is("isnormal")) {
    const Value is_large = compare_size(Predicate::kOge, infinity & -infinity);
    return builder.binary(Opcode::kAndI, is_large, compare_size(Predicate::kOlt, infinity));
  }
  if (is("isfinite")) return compare_size(Predicate::kOlt, infinity);
  if (is("isinf") || name == "isinf_sign") {
    const Value is_infinite =
        builder.resize(compare_size(Predicate::kOeq, infinity), ir::kI32, false);
    if (name != "isinf_sign") return is_infinite;
    const Value is_negative = builder.compare(Predicate::kOlt, first, builder.constant(type, 0));
    return builder.select(is_negative, builder.unary(Opcode::kNegI, is_infinite), is_infinite);
  }
  if (is("signbit")) return builder.binary(Opcode::kShrUI, as_integer(first), type.bits() - 1);
  if (is("copysign")) {
    const uint64_t magnitude = low_mask(type.bits() - 1);
    const Value size = builder.binary(Opcode::kAndI, as_integer(first), magnitude);
    const Value sign = builder.binary(Opcode::kAndI, as_integer(last), ~magnitude);
    return builder.cast(Opcode::kBitcast, builder.binary(Opcode::kOrI, size, sign), type);
  }
  return {};
}

/// The builtins that are a few operations on one or two numbers. None for other names.
Value expand(ir::Builder& builder, StringRef name, const ir::Values& operands) {
  if (operands.empty() || operands.size() > 2) return {};
  const Value first = operands.front();
  const Value last = operands.back();
  for (const auto& [family, opcode] : kDirectBuiltins) {
    if (!is_variant_of(name, family)) continue;
    if (ir::info(opcode).form == ir::Form::kFloatBinary) return builder.binary(opcode, first, last);
    return operands.size() == 1 ? builder.unary(opcode, first) : Value();
  }
  return builder.function().type(first).is_float() ? expand_on_floats(builder, name, first, last)
                                                   : expand_on_integers(builder, name, first, last);
}

/// The functions through which the library reports a broken precondition.
bool is_failure_report(const FunctionDecl* callee) {
  const StringRef name = callee->getName();
  return callee->isNoReturn() && name != "__throw_bad_alloc" &&
         (name.starts_with("__throw_") ||
          is_contained<StringRef>({"__glibcxx_assert_fail", "terminate"}, name));
}

}  // namespace

std::optional<Value> BodyImporter::builtin(const CallExpr* expr, const FunctionDecl* callee,
                                           const LValue* result) {
  const FunctionDecl* definition = callee->getDefinition();
  if (const auto value = heap_builtin(expr, callee)) return value;
  if (!callee->getIdentifier()) return {};
  if (const Value value = vector_builtin(expr, callee->getName())) return value;
  if (definition && !unit_.is_in_system_header(definition->getLocation())) return {};
  StringRef name = callee->getName();
  name.consume_front("__builtin_");
  if (const auto value = callee->isExternC() ? message_builtin(expr, name) : std::nullopt)
    return value;

  const bool is_library = unit_.is_in_system_header(callee->getLocation());
  if (is_library && !definition && is_failure_report(callee)) {
    fail(fmt::format("the library called {}", std::string_view(name)));
    return Value();
  }
  // C++ declares `memchr` and its like as overloads, which Clang does not count as builtins.
  if (callee->getBuiltinID() == 0 && (definition || !is_library)) return {};

  if (const auto value = compiler_builtin(expr, name)) return value;
  if (const auto value = memory_builtin(expr, name)) return value;
  if (const FunctionDecl* replacement = unit_.find_library_function(name)) {
    ir::Values arguments;
    if (result) arguments.push_back(result->address);
    append_arguments(arguments, expr->arguments());
    return call_function(replacement, arguments);
  }
  if (definition) return {};
  if (const auto value = arithmetic_builtin(expr, callee, name)) return value;
  if (is_contained<StringRef>({"malloc", "calloc", "realloc", "free", "aligned_alloc",
                               "operator_new", "operator_delete", "__throw_bad_alloc"},
                              name)) {
    refuse(kNoHeap);
  }
  if (name.contains("va_"))
    refuse("reading the arguments of '...' is not supported", "use a parameter pack");
  refuse(fmt::format("'{}' is not available in a kernel", std::string_view(name)));
}

std::optional<Value> BodyImporter::heap_builtin(const CallExpr* expr, const FunctionDecl* callee) {
  // `std::stable_sort` and its like ask for memory without insisting, and do without it.
  if (callee->isDefined() || !unit_.is_in_system_header(location_)) return {};
  const OverloadedOperatorKind kind = callee->getOverloadedOperator();
  const bool is_delete = kind == OO_Delete || (callee->getIdentifier() &&
                                               callee->getName() == "__builtin_operator_delete");
  if (is_delete) return Value();
  const CXXRecordDecl* tag =
      kind == OO_New ? expr->getArg(expr->getNumArgs() - 1)->getType()->getAsCXXRecordDecl()
                     : nullptr;
  if (tag && tag->getName() == "nothrow_t") return zero_value(builder_, ir::kBuffer);
  return {};
}

std::optional<Value> BodyImporter::compiler_builtin(const CallExpr* expr, StringRef name) {
  if (is_contained<StringRef>(
          {"move", "move_if_noexcept", "forward", "as_const", "addressof", "__addressof"}, name)) {
    return address_of(expr->getArg(0));
  }
  if (is_contained<StringRef>({"expect", "expect_with_probability", "unpredictable", "launder"},
                              name)) {
    const Value value = scalar(expr->getArg(0));
    if (expr->getNumArgs() > 1) discard(expr->getArg(1));
    return value;
  }
  if (is_contained<StringRef>({"trap", "abort", "exit", "_Exit"}, name)) {
    fail(name == "trap" ? "the program reached a trap" : "the program called " + name.str() + "()");
    return Value();
  }
  if (name == "unreachable") {
    builder_.create(Opcode::kUnreachable);
    return Value();
  }
  if (name == "assume") return Value();
  if (name == "prefetch") {
    discard(expr->getArg(0));
    return Value();
  }
  if (name == "constant_p") return builder_.constant(ir::kI32, 0);
  if (name == "assume_aligned") {
    const Expr* operand = expr->getArg(0);
    const Value pointer = operand->getType()->isArrayType() ? address_of(operand) : scalar(operand);
    if (expr->getNumArgs() > 2) {
      discard(expr->getArg(2));
      return pointer;
    }
    const uint64_t alignment = expr->getArg(1)->EvaluateKnownConstInt(ast_).getZExtValue();
    return builder_.assume_alignment(pointer, std::min<uint64_t>(alignment, 4096));
  }
  return {};
}

std::optional<Value> BodyImporter::memory_builtin(const CallExpr* expr, StringRef name) {
  name.consume_back("_inline");
  if (!is_contained<StringRef>({"memcpy", "memmove", "memset"}, name)) return {};
  // The type that the pointer had before it became `void*` tells its alignment, unless a cast
  // gave it that type.
  const auto operand = [&](const Expr* pointer) -> LValue {
    const Expr* typed = pointer->IgnoreParenImpCasts();
    if (typed->getType()->isArrayType()) return lvalue(typed);
    const auto* taken = dyn_cast<UnaryOperator>(typed);
    if (taken && taken->getOpcode() == UO_AddrOf) return lvalue(taken->getSubExpr());
    if (typed->getType()->isPointerType() && !isa<ExplicitCastExpr>(typed)) return pointee(typed);
    return {scalar(pointer), ast_.CharTy};
  };
  const LValue to = operand(expr->getArg(0));
  if (name == "memset") {
    const Value byte = builder_.resize(scalar(expr->getArg(1)), ir::kI8, false);
    builder_.fill(to.address, byte, scalar(expr->getArg(2)), to.alignment);
  } else {
    const LValue from = operand(expr->getArg(1));
    builder_.copy(to.address, from.address, scalar(expr->getArg(2)),
                  std::min(to.alignment, from.alignment), name == "memmove" ? ir::kOverlap : 0);
  }
  return to.address;
}

std::optional<Value> BodyImporter::arithmetic_builtin(const CallExpr* expr,
                                                      const FunctionDecl* callee, StringRef name) {
  const auto is_too_wide = [](const Expr* operand) {
    const QualType type = operand->getType();
    return is_wide(type->isPointerType() ? type->getPointeeType() : type);
  };
  if (llvm::any_of(expr->arguments(), is_too_wide)) refuse("this builtin does not take '__int128'");
  if (name.ends_with("_overflow") && expr->getNumArgs() == 3) {
    return checked_arithmetic(expr, name.contains("add")   ? Opcode::kAddI
                                    : name.contains("sub") ? Opcode::kSubI
                                                           : Opcode::kMulI);
  }
  if (name == "fpclassify") return classify_float(expr);
  if (is_variant_of(name, "nan")) {
    const ir::Type type = value_type(expr->getType());
    return builder_.constant(type, ir::from_double(type, NAN));
  }
  const auto is_number = [](const Expr* operand) { return operand->getType()->isArithmeticType(); };
  const bool is_plain = is_number(expr) && llvm::all_of(expr->arguments(), is_number);
  const bool is_math = runtime::has_math_function(name);
  if (!is_plain && !is_math) return {};

  ir::Values arguments;
  append_arguments(arguments, expr->arguments());
  if (const Value result = is_plain ? expand(builder_, name, arguments) : Value()) {
    const ir::Type type = value_type(expr->getType());
    return type.is_integer() ? builder_.resize(result, type, false) : result;
  }
  if (!is_math) return {};
  return emit_call(unit_.math_function(callee, name, location_), arguments);
}

Value BodyImporter::classify_float(const CallExpr* expr) {
  // The answers come first: for a NaN, an infinity, a normal number, a subnormal one and zero.
  const Value x = scalar(expr->getArg(5));
  Value kind = scalar(expr->getArg(4));
  const Value is_nonzero = convert(x, expr->getArg(5)->getType(), ast_.BoolTy);
  kind = builder_.select(is_nonzero, scalar(expr->getArg(3)), kind);
  for (const auto& [index, test] : {std::pair(2, "isnormal"), {1, "isinf"}, {0, "isnan"}}) {
    const Value holds = convert(expand_on_floats(builder_, test, x, x), ast_.IntTy, ast_.BoolTy);
    kind = builder_.select(holds, scalar(expr->getArg(index)), kind);
  }
  return kind;
}

Value BodyImporter::checked_arithmetic(const CallExpr* expr, Opcode opcode) {
  // The exact result is made as a pair of 64-bit halves. One half is enough for narrow types.
  const QualType result_type = expr->getArg(2)->getType()->getPointeeType();
  bool is_narrow = ast_.getIntWidth(result_type) <= 32;
  const auto upper_half = [&](Value low, QualType type) {
    return is_signed(type) ? builder_.binary(Opcode::kShrSI, low, 63)
                           : builder_.constant(ir::kI64, 0);
  };
  Value low[2];
  Value high[2];
  for (unsigned i = 0; i < 2; ++i) {
    const QualType type = expr->getArg(i)->getType();
    is_narrow &= ast_.getIntWidth(type) <= 32;
    low[i] = convert(scalar(expr->getArg(i)), type, ast_.LongTy);
    high[i] = upper_half(low[i], type);
  }
  const Value exact = builder_.binary(opcode, low[0], low[1]);
  const Value wrapped = builder_.resize(exact, value_type(result_type), false);
  store(pointee(expr->getArg(2)), wrapped);
  const Value changed =
      builder_.compare(Predicate::kNe, convert(wrapped, result_type, ast_.LongTy), exact);
  if (is_narrow) return changed;

  Value exact_high;
  if (opcode == Opcode::kMulI) {
    exact_high = call_function(unit_.find_library_function("multiply_high"), {low[0], low[1]});
    for (unsigned i = 0; i < 2; ++i) {
      exact_high = builder_.binary(Opcode::kAddI, exact_high,
                                   builder_.binary(Opcode::kMulI, high[i], low[1 - i]));
    }
  } else {
    const Value carry = opcode == Opcode::kAddI ? builder_.compare(Predicate::kUlt, exact, low[0])
                                                : builder_.compare(Predicate::kUlt, low[0], low[1]);
    exact_high = builder_.binary(opcode, high[0], high[1]);
    exact_high = builder_.binary(opcode, exact_high, builder_.resize(carry, ir::kI64, false));
  }
  return builder_.binary(
      Opcode::kOrI, changed,
      builder_.compare(Predicate::kNe, exact_high, upper_half(exact, result_type)));
}

Value BodyImporter::try_min_max(const CallExpr* expr) {
  const FunctionDecl* callee = expr->getDirectCallee();
  const QualType type = expr->getType();
  if (!callee || !callee->isInStdNamespace() || !callee->getIdentifier() ||
      !type->isIntegerType() || type->isEnumeralType() || is_wide(type)) {
    return {};
  }
  const StringRef name = callee->getName();
  const bool is_clamp = name == "clamp";
  if (!is_clamp && name != "min" && name != "max") return {};
  // The operands are read as they are evaluated, which no later one may be able to tell.
  const auto is_plain = [&](const Expr* operand) {
    return ast_.hasSameUnqualifiedType(operand->getType(), type) &&
           (operand == expr->getArg(0) || !operand->HasSideEffects(ast_) ||
            (!is_clamp && isa<MaterializeTemporaryExpr>(unwrap(expr->getArg(0)))));
  };
  if (expr->getNumArgs() != (is_clamp ? 3 : 2) || !llvm::all_of(expr->arguments(), is_plain))
    return {};

  const Opcode min = is_signed(type) ? Opcode::kMinSI : Opcode::kMinUI;
  const Opcode max = is_signed(type) ? Opcode::kMaxSI : Opcode::kMaxUI;
  Value value = read(expr->getArg(0));
  value = builder_.binary(name == "min" ? min : max, value, read(expr->getArg(1)));
  return is_clamp ? builder_.binary(min, value, read(expr->getArg(2))) : value;
}

}  // namespace heddle::cxx
