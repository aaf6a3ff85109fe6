// printf, its relatives and a failed assert: `debug.print` and `debug.fail`.
#include "import/cxx/body.h"
#include "ir/message.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Opcode;
using ir::Value;

/// `text` as a format that prints just that.
std::string as_format(std::string_view text) {
  std::string format;
  for (const char letter : text) format.append(letter == '%' ? 2 : 1, letter);
  return format;
}

void emit_message(ir::Builder& builder, Opcode opcode, std::string_view format,
                  const ir::Values& operands = {}) {
  ir::Function& function = builder.function();
  function[builder.create(opcode, operands)].mnemonic = function.module().intern(format);
}

/// `stdout` or `stderr`, which are one stream here.
bool is_standard_stream(const Expr* expr) {
  const auto* reference = dyn_cast<DeclRefExpr>(expr->IgnoreParenImpCasts());
  const IdentifierInfo* name = reference ? reference->getDecl()->getIdentifier() : nullptr;
  return name && (name->isStr("stdout") || name->isStr("stderr"));
}

}  // namespace

void BodyImporter::fail(std::string_view text) {
  emit_message(builder_, Opcode::kFail, as_format(text));
  builder_.create(Opcode::kUnreachable);
}

std::optional<Value> BodyImporter::message_builtin(const CallExpr* expr, StringRef name) {
  llvm::ArrayRef<const Expr*> arguments(expr->getArgs(), expr->getNumArgs());
  if (arguments.empty()) return {};
  if (name == "__assert_fail") {
    fail("assertion failed: " + arguments[0]->tryEvaluateString(ast_).value_or(""));
    return Value();
  }
  if (name == "putchar" ||
      ((name == "fputc" || name == "putc") && is_standard_stream(arguments.back()))) {
    const Value letter = message_argument(arguments[0], ir::kI32);
    emit_message(builder_, Opcode::kPrint, "%c", {letter});
    return builder_.binary(Opcode::kAndI, letter, 0xFF);
  }
  if (name == "puts" || (name == "fputs" && is_standard_stream(arguments.back()))) {
    emit_message(builder_, Opcode::kPrint, name == "puts" ? "%s\n" : "%s",
                 {message_argument(arguments[0], ir::kBuffer)});
  } else if (name == "printf") {
    print_formatted(arguments);
  } else if (name == "fprintf" && arguments.size() > 1 && is_standard_stream(arguments[0])) {
    print_formatted(arguments.drop_front());
  } else if (name != "fflush" || !is_standard_stream(arguments[0])) {
    return {};
  }
  // The host makes the text, so the worker never learns its length.
  return expr->getType()->isVoidType() ? Value()
                                       : builder_.constant(value_type(expr->getType()), 0);
}

void BodyImporter::print_formatted(llvm::ArrayRef<const Expr*> arguments) {
  const Expr* pattern = arguments[0];
  if (const auto* choice = dyn_cast<ConditionalOperator>(pattern->IgnoreParenImpCasts());
      choice && arguments.size() == 1) {
    const auto is_plain = [&](const Expr* side) {
      return side->tryEvaluateString(ast_).value_or("%").find('%') == std::string::npos;
    };
    if (is_plain(choice->getTrueExpr()) && is_plain(choice->getFalseExpr())) {
      return emit_message(builder_, Opcode::kPrint, "%s", {scalar(pattern)});
    }
  }
  const std::optional<std::string> text =
      pattern->HasSideEffects(ast_) ? std::nullopt : pattern->tryEvaluateString(ast_);
  if (!text) {
    refuse("the format of printf must be a constant", "print other text with printf(\"%s\", text)");
  }
  const Result<Format> format = Format::parse(*text);
  if (!format.ok()) refuse(format.error().message());
  arguments = arguments.drop_front();
  if (arguments.size() < format->arguments().size()) {
    refuse(fmt::format("the format takes {} argument(s), but has {}", format->arguments().size(),
                       arguments.size()));
  }
  ir::Values operands;
  for (const Format::Argument wanted : format->arguments()) {
    operands.push_back(message_argument(arguments[operands.size()], ir::type_of(wanted)));
  }
  for (const Expr* spare : arguments.drop_front(operands.size())) discard(spare);
  emit_message(builder_, Opcode::kPrint, *text, operands);
}

Value BodyImporter::message_argument(const Expr* expr, ir::Type wanted) {
  const QualType type = expr->getType();
  const bool is_pointer = type->isPointerType() || type->isNullPtrType();
  if (wanted == ir::kBuffer && is_pointer) return scalar(expr);
  if (wanted == ir::kF64 && type->isRealFloatingType()) {
    return convert(scalar(expr), type, ast_.DoubleTy);
  }
  if (wanted.is_integer() && is_pointer)
    return builder_.cast(Opcode::kAddress, scalar(expr), wanted);
  if (wanted.is_integer() && type->isIntegralOrEnumerationType()) {
    const Value value = scalar(expr);
    return builder_.resize(is_wide(type) ? builder_.extract(value, 0) : value, wanted,
                           is_signed(type));
  }
  const At at(*this, expr->getExprLoc());
  refuse(fmt::format("the format wants {} here, not '{}'",
                     wanted == ir::kBuffer ? "a string"
                     : wanted == ir::kF64  ? "a floating-point number"
                                           : "an integer",
                     type.getAsString()));
}

}  // namespace heddle::cxx
