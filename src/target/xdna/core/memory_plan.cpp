#include "target/xdna/core/memory_plan.h"

namespace heddle::xdna {
namespace {

/// What a recursive program gets at least, beyond one call of each function, unless it asks for
/// less.
constexpr uint64_t kLeastRecursionBytes = 4096;

/// Gives each function the addresses from the highest end among its callers on, and returns the
/// highest end of all. `extend` takes a function and its start, and returns its end. Each of a
/// circle of functions starts past all that call the circle from outside.
template <typename Extend>
uint64_t stack_up(const CallGraph& graph, std::span<const codegen::Function* const> functions,
                  uint64_t bottom, Extend&& extend) {
  SideTable<ir::Name, uint64_t> starts(bottom);
  uint64_t top = bottom;
  uint64_t start = bottom;
  for (size_t index = 0; index < functions.size(); ++index) {
    if (graph.circles[index] == index) start = bottom;
    for (size_t member = index; member < functions.size() && graph.circles[member] == index;
         ++member) {
      start = std::max(start, starts[functions[member]->name]);
    }
    const uint64_t end = extend(*functions[index], start);
    top = std::max(top, end);
    for (const codegen::Block& block : functions[index]->blocks) {
      for (const codegen::Instruction& instruction : block.instructions) {
        if (instruction.operation != codegen::kCall) continue;
        starts[instruction.symbol] = std::max(starts[instruction.symbol], end);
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
    consider(each->name, (each->has_static_locals ? each->local_bytes : 0) + each->stack_bytes);
  }
  for (const ir::Global* each : globals) consider(each->name, each->bytes.size());
  return Error(module.location(*module.find_symbol(largest)),
               "static data ({} bytes) and stack ({} bytes) do not fit in the {} bytes of tile "
               "memory "
               "that are left for them; '{}' takes {}",
               data, stack, capacity, module.text(largest), most)
      .hint("use smaller local arrays, tables or records; --stack-bytes sizes a recursive stack");
}

}  // namespace

Result<MemoryPlan> plan_memory(const ir::Module& module, const CallGraph& graph,
                               std::span<const codegen::Function* const> functions,
                               const CoreOptions& options) {
  const std::vector<const ir::Global*>& globals = graph.globals;
  MemoryPlan plan;
  uint64_t data_end = options.data_address;
  for (const ir::Global* global : globals) {
    data_end = align_up(data_end, global->alignment);
    plan.addresses[global->name] = data_end;
    data_end += std::max<size_t>(global->bytes.size(), 1);
  }
  const uint64_t step = functions.front()->machine.stack_step;
  const uint64_t stack_address = align_up(data_end, step);
  const auto place_locals = [&](uint64_t bottom) {
    return stack_up(graph, functions, bottom,
                    [&](const codegen::Function& function, uint64_t start) {
                      if (!function.has_static_locals) return start;
                      start = align_up(start, function.local_alignment);
                      plan.addresses[function.name] = start;
                      return align_up(start + function.local_bytes, 4);
                    });
  };
  uint64_t frames_end = stack_up(graph, functions, stack_address,
                                 [](const codegen::Function& function, uint64_t start) {
                                   return start + function.stack_bytes;
                                 });
  const auto recursive = std::find(graph.is_recursive.begin(), graph.is_recursive.end(), true);
  if (recursive != graph.is_recursive.end() && options.stack_bytes != 0) {
    const ir::Function& culprit = *graph.functions[recursive - graph.is_recursive.begin()];
    const uint64_t least = frames_end - stack_address;
    frames_end = stack_address + align_up(options.stack_bytes, step);
    if (frames_end - stack_address < least) {
      return Error(culprit.location(),
                   "a stack of {} bytes is too small: {} are needed before '{}' "
                   "even recurses",
                   options.stack_bytes, least, culprit.name_text())
          .hint("raise --stack-bytes, or leave it out");
    }
  } else if (recursive != graph.is_recursive.end()) {
    // Locals take as much room at any address that is as aligned as they are.
    uint64_t alignment = step;
    for (const codegen::Function* each : functions) {
      alignment = std::max<uint64_t>(alignment, each->local_alignment);
    }
    const uint64_t limit = uint64_t{options.data_address} + options.data_capacity;
    const uint64_t locals = std::min(place_locals(0), limit);
    const uint64_t least = frames_end + kLeastRecursionBytes;
    frames_end = std::max(least, (limit - locals) / alignment * alignment);
    plan.spare_bytes = (frames_end - least) / alignment * alignment;
  }
  const uint64_t end = place_locals(frames_end);
  if (end - options.data_address > options.data_capacity) {
    return too_large(module, functions, globals, stack_address - options.data_address,
                     end - stack_address, options.data_capacity);
  }
  plan.stack_address = stack_address;
  plan.stack_end = frames_end;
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
