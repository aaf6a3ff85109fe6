#include "target/x86/messages.h"

#include "ir/builder.h"
#include "ir/module.h"
#include "support/format.h"

namespace heddle::x86 {
namespace {

using ir::Value;

// A `va_list` of System V: how much of the saved general and vector registers has been read, and
// where the arguments on the stack are. Ours has read all registers.
constexpr uint64_t kAllRegistersRead = 48 | uint64_t{176} << 32;
constexpr int64_t kStackArgumentsOffset = 8;
constexpr int64_t kListBytes = 24;
constexpr int64_t kArgumentBytes = 8;

constexpr std::string_view kAssertionPrefix = "assertion failed: ";

Value c_string(ir::Builder& builder, std::string_view text) {
  ir::Module& module = builder.function().module();
  ir::Global& global = module.add_global(module.unique_symbol("heddle.text"));
  global.bytes.assign(text.begin(), text.end());
  global.bytes.push_back(0);
  return builder.global(global.name);
}

void print(ir::Builder& builder, std::string_view format, const ir::Values& arguments) {
  const Value list = builder.local_buffer(kListBytes + kArgumentBytes * arguments.size(), 8);
  builder.store(builder.constant(ir::kI64, kAllRegistersRead), list);
  const Value first = builder.advance(list, kListBytes);
  builder.store(first, builder.advance(list, kStackArgumentsOffset));
  int64_t offset = kListBytes;
  for (const Value argument : arguments) {
    builder.store(argument, builder.advance(list, offset));
    offset += kArgumentBytes;
  }
  const Value text = c_string(builder, format);
  builder.call(builder.function().module().intern("vprintf"), {text, list}, {ir::kI32});
}

/// What is no assertion, such as a call of `abort`, goes whole and without its function's name.
void fail(ir::Builder& builder, std::string_view format) {
  ir::Module& module = builder.function().module();
  const std::string text = Format::parse(format)->apply({});
  const bool is_assertion = text.starts_with(kAssertionPrefix);
  ir::Values arguments;
  arguments.push_back(c_string(builder, text.substr(is_assertion ? kAssertionPrefix.size() : 0)));
  arguments.push_back(c_string(builder, module.text(builder.place.file)));
  arguments.push_back(builder.constant(ir::kI32, builder.place.line));
  arguments.push_back(is_assertion ? c_string(builder, builder.function().name_text())
                                   : builder.constant(ir::kI64, 0));
  builder.call(module.intern("__assert_fail"), arguments);
}

}  // namespace

void call_c_library(ir::Function& function, ir::Op message) {
  const ir::OpData& op = function[message];
  const std::string_view format = function.module().text(op.mnemonic);
  ir::Builder builder(function, message);
  if (op.opcode == ir::Opcode::kPrint) {
    print(builder, format, op.operands);
  } else {
    fail(builder, format);
  }
  function.erase(message);
}

}  // namespace heddle::x86
