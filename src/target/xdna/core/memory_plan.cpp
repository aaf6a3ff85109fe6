#include "target/xdna/core/memory_plan.h"

namespace heddle::xdna {
namespace {

/// Gives each function the addresses from the highest end among its callers on, and returns the
/// highest end of all. `extend` takes a function and its start, and returns its end.
template <typename Extend>
uint64_t stack_up(std::span<const codegen::Function* const> functions, uint64_t bottom,
                  Extend&& extend) {
  SideTable<ir::Name, uint64_t> starts(bottom);
  uint64_t top = bottom;
  for (const codegen::Function* function : functions) {
    const uint64_t end = extend(*function, starts[function->name]);
    top = std::max(top, end);
    for (const codegen::Block& block : function->blocks) {
      for (const codegen::Instruction& instruction : block.instructions) {
        if (!instruction.callee) continue;
        uint64_t& start = starts[instruction.callee->name];
        start = std::max(start, end);
      }
    }
  }
  return top;
}

Error too_large(const ir::Module& module, std::span<const codegen::Function* const> functions,
                std::span<const ir::Global* const> globals, uint64_t data, uint64_t stack,
                uint32_t capacity) {
  uint64_t most = 0;
  ir::Name largest;
  const auto consider = [&](ir::Name name, uint64_t bytes) {
    if (largest && bytes <= most) return;
    largest = name;
    most = bytes;
  };
  for (const codegen::Function* each : functions) {
    consider(each->name, each->local_bytes + each->stack_bytes);
  }
  for (const ir::Global* each : globals) consider(each->name, each->bytes.size());
  return Error(module.location(*module.find_symbol(largest)),
               "static data ({} bytes) and stack ({} bytes) do not fit in the {} bytes of tile "
               "memory "
               "that are left for them; '{}' takes {}",
               data, stack, capacity, module.text(largest), most)
      .hint("use smaller local arrays, tables or records");
}

}  // namespace

Result<MemoryPlan> plan_memory(const ir::Module& module,
                               std::span<const codegen::Function* const> functions,
                               std::span<const ir::Global* const> globals,
                               const CoreOptions& options) {
  MemoryPlan plan;
  uint64_t data_end = options.data_address;
  for (const ir::Global* global : globals) {
    data_end = align_up(data_end, global->alignment);
    plan.addresses[global->name] = data_end;
    data_end += std::max<size_t>(global->bytes.size(), 1);
  }
  const uint64_t stack_address = align_up(data_end, functions.front()->machine.stack_step);
  const uint64_t frames_end =
      stack_up(functions, stack_address, [](const codegen::Function& function, uint64_t start) {
        return start + function.stack_bytes;
      });
  const uint64_t end =
      stack_up(functions, frames_end, [&](const codegen::Function& function, uint64_t start) {
        start = align_up(start, function.local_alignment);
        plan.addresses[function.name] = start;
        return align_up(start + function.local_bytes, 4);
      });
  if (end - options.data_address > options.data_capacity) {
    return too_large(module, functions, globals, stack_address - options.data_address,
                     end - stack_address, options.data_capacity);
  }
  plan.stack_address = stack_address;
  plan.stack_bytes = end - stack_address;

  plan.data.resize(align_up(data_end - options.data_address, 4));
  for (const ir::Global* global : globals) {
    uint8_t* bytes = plan.data.data() + (plan.addresses[global->name] - options.data_address);
    std::copy(global->bytes.begin(), global->bytes.end(), bytes);
    for (const auto& [offset, symbol] : global->pointers) {
      store_bytes(bytes + offset, load_bytes<uint64_t>(bytes + offset) + plan.addresses[symbol]);
    }
  }
  return plan;
}

}  // namespace heddle::xdna
