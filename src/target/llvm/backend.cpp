#include "target/llvm/backend.h"

#include <algorithm>

#include "ir/evaluate.h"
#include "runtime/runtime.h"
#include "support/text.h"
#include "target/llvm/function_writer.h"
#include "target/llvm/spelling.h"
#include "transform/control_flow.h"
#include "transform/scalarize.h"
#include "transform/system_v.h"

namespace heddle::llvm_ir {
namespace {

using namespace ir;

bool is_on_halves(const Arithmetic& operation) {
  return carrier_of(operation.operand_type) != operation.operand_type ||
         carrier_of(operation.result_type) != operation.result_type;
}

/// A packed struct: runs of bytes, with the pointers between them.
std::string write_global(const Module& module, const Global& global) {
  if (transform::is_external(global)) {
    return symbol_name(module.text(global.name)) + " = external global [0 x i8]\n";
  }
  std::vector<Global::Pointer> pointers = global.pointers;
  std::ranges::sort(pointers, {}, &Global::Pointer::offset);
  std::vector<std::string> types;
  std::vector<std::string> fields;
  uint64_t done = 0;
  const auto add_bytes = [&](uint64_t end) {
    if (end == done) return;
    types.push_back(fmt::format("[{} x i8]", end - done));
    fields.push_back(types.back() + ' ' + bytes_literal({&global.bytes[done], end - done}));
  };
  for (const auto& [offset, symbol] : pointers) {
    add_bytes(offset);
    types.emplace_back("ptr");
    fields.push_back(fmt::format("ptr getelementptr (i8, ptr {}, i64 {})",
                                 symbol_name(module.text(symbol)),
                                 load_bytes<int64_t>(&global.bytes[offset])));
    done = offset + sizeof(uint64_t);
  }
  add_bytes(global.bytes.size());
  const char* linkage = !global.is_public ? "internal " : global.is_inline ? "weak_odr " : "";
  return fmt::format("{} = {}{} <{{ {} }}> <{{ {} }}>, align {}\n",
                     symbol_name(module.text(global.name)), linkage,
                     global.is_writable ? "global" : "constant", join(types, ", "),
                     join(fields, ", "), global.alignment);
}

/// Whether LLVM has a vector operation with exactly this one's meaning.
bool has_vector_operation(const Function& function, Op op) {
  const OpData& data = function[op];
  switch (data.form()) {
    case Form::kLanes: {
      const Opcode scalar = data.scalar_opcode();
      if (scalar == Opcode::kExpF || scalar == Opcode::kSiluF) return false;
      return scalar == Opcode::kBitcast || !is_on_halves(arithmetic_of(function, op));
    }
    case Form::kReduceLanes:
    case Form::kMatrixProduct: return function.type(data.result()).element().is_integer();
    case Form::kVectorConstant:
    case Form::kSplat:
    case Form::kLaneSelect:
    case Form::kShuffle:
    case Form::kExtract:
    case Form::kInsert:
    case Form::kFragment: return true;
    default: return !is_vector_form(data.form());
  }
}

}  // namespace

Result<std::string> write_module(Module& module) {
  transform::scalarize(module, {.has_type = [](Type) { return true; },
                                .has_operation = has_vector_operation,
                                .passes_vectors = true});
  runtime::replace_by_calls(module, is_on_halves);

  std::string text;
  for (const auto& global : module.globals()) text += write_global(module, *global);
  Declarations declarations;
  for (const auto& function : module.functions()) {
    if (function->kind != FunctionKind::kHigh) {
      return Error(function->location(), "the llvm target cannot express Low IR");
    }
    if (transform::calls_address(function->name_text())) continue;
    if (!function->is_declaration()) transform::remove_unreachable_blocks(*function);
    text += text.empty() ? "" : "\n";
    text += HEDDLE_TRY(write_function(*function, declarations));
  }
  return declarations.empty() ? text : text + '\n' + join(declarations, "");
}

}  // namespace heddle::llvm_ir
