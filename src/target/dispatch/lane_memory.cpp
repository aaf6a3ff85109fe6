// Gives each lane its own copy of what a tile would hold for itself.
#include <algorithm>

#include "ir/clone.h"
#include "support/log.h"
#include "target/dispatch/dispatch.h"
#include "target/dispatch/scratch.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/system_v.h"

namespace heddle::dispatch {
namespace {

using namespace ir;

/// The functions and globals that `root` needs, itself first.
std::vector<Name> reachable_symbols(const Module& module, Name root) {
  std::vector<Name> found;
  SideTable<Name, bool> is_found;
  const auto add = [&](Name symbol) {
    if (symbol && !std::exchange(is_found[symbol], true)) found.push_back(symbol);
  };
  add(root);
  for (size_t next = 0; next < found.size(); ++next) {
    if (const Function* function = module.find_function(found[next])) {
      function->walk([&](Op op) { add((*function)[op].symbol); });
    } else if (const Global* global = module.find_global(found[next])) {
      for (const Global::Pointer& pointer : global->pointers) add(pointer.symbol);
    }
  }
  return found;
}

/// Marks the globals for which `is_own` holds, and whatever refers to them at any distance.
SideTable<Name, bool> find_dependents(const Module& module, std::span<const Name> symbols,
                                      bool (*is_own)(const Global&)) {
  SideTable<Name, std::vector<Name>> users;
  std::vector<Name> work;
  for (const Name symbol : symbols) {
    if (const Function* function = module.find_function(symbol)) {
      function->walk([&](Op op) {
        if (const Name used = (*function)[op].symbol) users[used].push_back(symbol);
      });
    } else if (const Global* global = module.find_global(symbol)) {
      for (const Global::Pointer& pointer : global->pointers) {
        users[pointer.symbol].push_back(symbol);
      }
      if (is_own(*global)) work.push_back(symbol);
    }
  }
  SideTable<Name, bool> is_dependent;
  while (!work.empty()) {
    const Name symbol = work.back();
    work.pop_back();
    if (std::exchange(is_dependent[symbol], true)) continue;
    work.insert(work.end(), users[symbol].begin(), users[symbol].end());
  }
  return is_dependent;
}

bool is_all_zeros(const Global* global) {
  return std::ranges::all_of(global->bytes, [](uint8_t byte) { return byte == 0; });
}

/// The memory of one kernel's lanes: globals with content, globals of zeros, then locals.
class LaneMemory {
 public:
  LaneMemory(Module& module, const Dispatch& dispatch, bool (*is_own)(const Global&))
      : module_(module),
        kernel_(*module.find_function(dispatch.kernel)),
        lanes_(dispatch.lanes),
        symbols_(reachable_symbols(module, kernel_.name)),
        is_own_(find_dependents(module, symbols_, is_own)) {
    for (const Name symbol : symbols_) {
      const Global* global = module.find_global(symbol);
      if (global != nullptr && is_own_[symbol]) globals_.push_back(global);
    }
    std::ranges::stable_partition(globals_, std::not_fn(is_all_zeros));
    for (const Global* global : globals_) {
      offsets_[global->name] = take(global->bytes.size(), global->alignment);
      if (is_all_zeros(global)) continue;
      content_.resize(offsets_[global->name]);
      content_.insert(content_.end(), global->bytes.begin(), global->bytes.end());
    }
    content_.resize(align_up(content_.size(), kLaneAlignment));
    bytes_ = global_bytes_ = align_up(bytes_, kLaneAlignment);
  }

  Status add_locals() {
    std::vector<Op> locals;
    kernel_.walk([&](Op op) {
      if (kernel_[op].opcode == Opcode::kAlloca) locals.push_back(op);
    });
    for (const Op op : locals) {
      const auto bytes = transform::fold_constant(kernel_, kernel_[op].operands[0]);
      if (!bytes || *bytes > kMaxObjectBytes) {
        return Error(kernel_.location(op),
                     "a local buffer needs a constant size of at most {} bytes", kMaxObjectBytes);
      }
      locals_.emplace_back(op, take(*bytes, kernel_[op].immediates[0]));
    }
    return {};
  }

  Status place(DispatchPlan& plan) {
    if (globals_.empty() && locals_.empty()) return {};
    Builder builder(kernel_, kernel_[kernel_.entry()].first);
    const Value base = reserve_for_lanes(builder, plan, lanes_, bytes_, alignment_);
    note_log(plan);
    initialize(builder, base);
    for (const auto& [op, offset] : locals_) {
      Builder there(kernel_, op);
      kernel_.replace(op, {there.advance(base, offset)});
    }
    copy_callees();
    redirect(kernel_, base);
    return check_scratch_size(plan, kernel_.location());
  }

 private:
  int64_t take(uint64_t bytes, uint32_t alignment) {
    const uint64_t offset = align_up(bytes_, alignment);
    // Distinct objects have distinct addresses.
    bytes_ = offset + std::max<uint64_t>(bytes, 1);
    alignment_ = std::max(alignment_, alignment);
    return static_cast<int64_t>(offset);
  }

  /// Right after the lanes' memory has been reserved.
  void note_log(DispatchPlan& plan) const {
    const Name log = module_.intern(kLogGlobal);
    if (!is_own_[log]) return;
    const uint64_t stride = align_up(bytes_, alignment_);
    plan.logs.push_back({.offset = plan.scratch_bytes - stride * lanes_ + offsets_[log],
                         .stride = stride,
                         .bytes = static_cast<uint32_t>(module_.find_global(log)->bytes.size()),
                         .lanes = lanes_});
  }

  void initialize(Builder& builder, Value base) {
    const auto content_bytes = std::ssize(content_);
    if (content_bytes > 0) {
      Global& image =
          module_.add_global(module_.unique_symbol(std::string(kernel_.name_text()) + ".globals"));
      image.alignment = kLaneAlignment;
      image.bytes = std::move(content_);
      const Value from = builder.global(image.name);
      builder.copy(base, from, builder.constant(kI64, content_bytes), kLaneAlignment);
    }
    if (const uint64_t zeros = global_bytes_ - content_bytes; zeros > 0) {
      const Value to = builder.advance(base, content_bytes);
      const Value zero = builder.constant(kI8, 0);
      builder.fill(to, zero, builder.constant(kI64, zeros), kLaneAlignment);
    }
    for (const Global* global : globals_) {
      for (const Global::Pointer& pointer : global->pointers) {
        const int64_t offset = offsets_[global->name] + static_cast<int64_t>(pointer.offset);
        const Value address = builder.advance(builder.global(pointer.symbol),
                                              load_bytes<int64_t>(&global->bytes[pointer.offset]));
        builder.store(address, builder.advance(base, offset), offset % 8 == 0 ? 0 : kUnaligned);
      }
    }
  }

  /// Other kernels, and callers from outside, keep the originals.
  void copy_callees() {
    std::vector<Function*> copies;
    for (const Name symbol : std::span(symbols_).subspan(1)) {
      const Function* callee = module_.find_function(symbol);
      if (callee == nullptr || !is_own_[symbol]) continue;
      copy_of_[symbol] = module_.unique_symbol(callee->name_text());
      Function& copy = clone_function(*callee, module_, copy_of_[symbol]);
      copy.is_public = copy.retain = false;
      copies.push_back(&copy);
    }
    for (Function* copy : copies) {
      redirect(*copy, copy->add_argument(copy->entry(), kBuffer, module_.intern("globals")));
    }
  }

  void redirect(Function& function, Value base) {
    function.walk([&](Op op) {
      OpData& data = function[op];
      if (!data.symbol || !is_own_[data.symbol]) return;
      if (data.opcode == Opcode::kCall) {
        data.symbol = copy_of_[data.symbol];
        function.add_operand(op, base);
      } else if (data.opcode == Opcode::kGlobal) {
        Builder builder(function, op);
        function.replace(op, {builder.advance(base, offsets_[data.symbol])});
      }
    });
  }

  Module& module_;
  Function& kernel_;
  uint32_t lanes_;
  std::vector<Name> symbols_;
  SideTable<Name, bool> is_own_;
  std::vector<const Global*> globals_;
  std::vector<std::pair<Op, int64_t>> locals_;
  SideTable<Name, int64_t> offsets_;
  SideTable<Name, Name> copy_of_;
  Bytes content_;
  uint64_t global_bytes_ = 0;
  uint64_t bytes_ = 0;
  uint32_t alignment_ = kLaneAlignment;
};

}  // namespace

Status privatize_globals(Module& module, DispatchPlan& plan) {
  if (!plan.is_pipeline) return {};
  for (const Dispatch& dispatch : plan.dispatches) {
    LaneMemory memory(module, dispatch, [](const Global& global) {
      return global.is_writable && !transform::is_external(global);
    });
    HEDDLE_TRY(memory.place(plan));
  }
  return transform::remove_unused_symbols(module, {});
}

Status move_to_scratch(Module& module, DispatchPlan& plan) {
  for (const Dispatch& dispatch : plan.dispatches) {
    LaneMemory memory(module, dispatch, [](const Global& global) {
      return global.is_writable || !global.pointers.empty();
    });
    HEDDLE_TRY(memory.add_locals());
    HEDDLE_TRY(memory.place(plan));
  }
  for (const auto& global : module.globals()) global->is_public = false;
  return transform::remove_unused_symbols(module, {});
}

Status move_constants_to_scratch(Module& module, DispatchPlan& plan) {
  uint32_t alignment = kLaneAlignment;
  for (const auto& global : module.globals()) alignment = std::max(alignment, global->alignment);
  plan.data_offset = plan.reserve(0, alignment);
  SideTable<Name, int64_t> offsets;
  for (const auto& global : module.globals()) {
    const uint64_t offset = plan.reserve(global->bytes.size(), global->alignment);
    offsets[global->name] = static_cast<int64_t>(offset);
    plan.data.resize(offset - plan.data_offset);
    plan.data.insert(plan.data.end(), global->bytes.begin(), global->bytes.end());
  }
  for (const Dispatch& dispatch : plan.dispatches) {
    Function& kernel = *module.find_function(dispatch.kernel);
    Builder start(kernel, kernel[kernel.entry()].first);
    const Value scratch = scratch_address(start, plan);
    kernel.walk([&](Op op) {
      if (kernel[op].opcode != Opcode::kGlobal) return;
      Builder builder(kernel, op);
      kernel.replace(op, {builder.advance(scratch, offsets[kernel[op].symbol])});
    });
    HEDDLE_TRY(check_scratch_size(plan, kernel.location()));
  }
  module.erase_globals_if([](const Global&) { return true; });
  return {};
}

}  // namespace heddle::dispatch
