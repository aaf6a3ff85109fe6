#include "target/x86/backend.h"

#include <elf.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "codegen/generate.h"
#include "ir/high_caller.h"
#include "ir/observer.h"
#include "target/x86/emitter.h"
#include "target/x86/legalize.h"
#include "target/x86/peephole.h"
#include "target/x86/selection.h"
#include "transform/system_v.h"

namespace heddle::x86 {
namespace {

/// Code reaches its data by 32-bit displacements.
constexpr uint64_t kMaxDataBytes = uint64_t{1} << 30;

Status declare(Output& output, ir::Name name, Binding binding, ir::Place place) {
  const std::string_view text = output.module.text(name);
  if (text.empty() || std::ranges::any_of(text, [](uint8_t c) { return c < ' '; })) {
    return Error(output.module.location(place),
                 "a symbol of an object needs a name without control characters");
  }
  output.symbols[name] = output.object.declare(text, binding);
  return {};
}

bool are_zeros(const Bytes& bytes) {
  return bytes.empty() ||
         (bytes[0] == 0 && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

Status define_globals(Output& output) {
  uint64_t total = 0;
  for (const auto& global : output.module.globals()) {
    const Binding binding = !global->is_public  ? Binding::kLocal
                            : global->is_inline ? Binding::kWeak
                                                : Binding::kGlobal;
    HEDDLE_TRY(declare(output, global->name, binding, global->place));
    total += global->bytes.size() + global->alignment;
    if (total > kMaxDataBytes) {
      return Error(output.module.location(global->place), "the globals take more than {} bytes",
                   kMaxDataBytes);
    }
  }
  for (const auto& global : output.module.globals()) {
    if (transform::is_external(*global)) continue;
    Section section = global->pointers.empty() ? Section::kReadOnly : Section::kRelocated;
    if (global->is_writable) {
      section =
          global->pointers.empty() && are_zeros(global->bytes) ? Section::kZeros : Section::kData;
    }
    const uint64_t start = output.object.define(output.symbols[global->name], section,
                                                global->bytes, global->alignment);
    std::vector<ir::Global::Pointer> pointers = global->pointers;
    std::ranges::sort(pointers, {}, &ir::Global::Pointer::offset);
    for (const auto& [offset, symbol] : pointers) {
      output.object[section].relocations.push_back({start + offset, R_X86_64_64,
                                                    output.symbols[symbol],
                                                    load_bytes<int64_t>(&global->bytes[offset])});
    }
  }
  return {};
}

/// The functions with bodies, each after those that it calls unless they call it back. Declares all
/// of them, and what they call.
Result<std::vector<const ir::Function*>> order_functions(Output& output) {
  struct Visit {
    const ir::Function* function;
    bool has_callees_done;
  };
  std::vector<Visit> pending;
  for (const auto& function : output.module.functions()) {
    if (function->kind != ir::FunctionKind::kLow || function->is_declaration()) continue;
    const Binding binding = function->is_public ? Binding::kGlobal : Binding::kLocal;
    HEDDLE_TRY(declare(output, function->name, binding, function->place));
    pending.push_back({function.get(), false});
  }
  std::ranges::reverse(pending);

  std::vector<const ir::Function*> order;
  SideTable<ir::Name, bool> is_seen;
  while (!pending.empty()) {
    const auto [function, has_callees_done] = pending.back();
    pending.pop_back();
    if (has_callees_done) order.push_back(function);
    if (std::exchange(is_seen[function->name], true)) continue;
    pending.push_back({function, true});
    for (const ir::Block block : function->blocks) {
      for (const ir::Op handle : function->ops(block)) {
        const ir::OpData& op = (*function)[handle];
        if (!op.symbol) continue;
        const bool is_call = output.module.text(op.mnemonic) == kCallMnemonic;
        if (is_call && transform::calls_address(output.module.text(op.symbol))) continue;
        const ir::Function* callee = output.module.find_function(op.symbol);
        if (output.symbols[op.symbol] == kNoSymbol) {
          HEDDLE_TRY(declare(output, op.symbol, Binding::kGlobal, op.place));
        } else if (callee && callee->kind == ir::FunctionKind::kLow) {
          pending.push_back({callee, false});
        }
      }
    }
  }
  return order;
}

}  // namespace

Status select_instructions(ir::Module& module, Level level, bool optimize,
                           const transform::PassOptions& passes) {
  const ir::Phase phase(module, "legalize");
  HEDDLE_TRY(legalize(module, level, optimize, passes));
  ir::show_after("legalize", module);
  phase.next("select");
  Vocabulary vocabulary(module);
  for (const auto& function : module.functions()) {
    if (function->kind != ir::FunctionKind::kHigh) continue;
    HEDDLE_TRY(select_function(*function, vocabulary, level));
  }
  ir::show_after("select", module);
  return {};
}

ir::Function& add_high_caller(ir::Module& module, const ir::Function& low) {
  const Vocabulary vocabulary(module);
  return ir::add_high_caller(module, low, [&](ir::Type type) {
    for (const ir::Type high : {ir::kBuffer, ir::kI32, ir::kI64, ir::kF32, ir::kF64}) {
      if (type == vocabulary.passing(high, &low)) return high;
    }
    return type;
  });
}

Result<Object> emit_object(const ir::Module& module, Level level, std::string* listing) {
  const ir::Phase phase(module, "encode");
  const X86Machine machine(module, level);
  const codegen::LowIr low(module, machine);
  Object object{.level = level};
  Output output{module, machine, object, listing};
  HEDDLE_TRY(define_globals(output));
  if (listing) *listing += "\t.text\n";

  std::deque<codegen::Function> generated;
  codegen::Callees callees;
  for (const ir::Function* source : HEDDLE_TRY(order_functions(output))) {
    HEDDLE_TRY(low.verify(*source));
    codegen::Function& function = generated.emplace_back(machine);
    HEDDLE_TRY(generate(low, *source, callees, codegen::Effort::kFast, function));
    improve_blocks(function, machine);
    emit_function(function, *source, output);
    function.blocks = {};
    // A linker may put another function in the place of a public one.
    if (!source->is_public) callees[source->name] = &function;
  }
  if (listing) *listing += list_data(object);
  return object;
}

}  // namespace heddle::x86
