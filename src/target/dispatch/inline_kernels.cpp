#include "ir/clone.h"
#include "target/dispatch/dispatch.h"
#include "transform/control_flow.h"

namespace heddle::dispatch {
namespace {

using namespace ir;

/// Inlining can multiply a program's size at each level of calls.
constexpr uint32_t kMostKernelOperations = 400'000;

class KernelInliner {
 public:
  KernelInliner(Function& kernel, std::string_view target) : kernel_(kernel), target_(target) {}

  Status run() {
    origins_.push_back({kernel_.name, 0});
    find_calls(kernel_.blocks, 0);
    // The last call first, so that splitting a block moves each operation only once.
    while (!sites_.empty()) {
      const Site site = sites_.back();
      sites_.pop_back();
      const Function& callee = *kernel_.module().find_function(kernel_[site.call].symbol);
      HEDDLE_TRY(check(site, callee));
      origins_.push_back({callee.name, site.origin});
      find_calls(transform::splice_blocks(kernel_, site.call, callee), origins_.size() - 1);
    }
    transform::remove_unreachable_blocks(kernel_);
    return {};
  }

 private:
  /// One inlined body, and the body into which it went.
  struct Origin {
    Name function;
    size_t caller;
  };
  struct Site {
    Op call;
    size_t origin;
  };

  /// The first block may have calls from before, which are listed already.
  void find_calls(std::span<const Block> blocks, size_t origin) {
    for (const Block block : blocks) {
      for (const Op op : kernel_.ops(block)) {
        if (kernel_[op].opcode != Opcode::kCall || std::exchange(is_listed_[op], true)) continue;
        sites_.push_back({op, origin});
      }
    }
  }

  Status check(const Site& site, const Function& callee) const {
    const auto here = [&] { return kernel_.location(site.call); };
    if (callee.is_declaration()) return Error(here(), "no source defines '{}'", callee.name_text());
    if (callee.kind != FunctionKind::kHigh) {
      return Error(here(), "the {} target cannot call '{}', which is Low IR", target_,
                   callee.name_text());
    }
    for (size_t origin = site.origin; origin != 0; origin = origins_[origin].caller) {
      if (origins_[origin].function != callee.name) continue;
      return Error(here(), "the {} target cannot express this recursive call of '{}'", target_,
                   callee.name_text())
          .hint("write it as a loop, with an array for a stack");
    }
    if (kernel_.op_count() + callee.op_count() > kMostKernelOperations) {
      return Error(here(), "the {} target inlines every call, and here passes {} operations",
                   target_, kMostKernelOperations);
    }
    return {};
  }

  Function& kernel_;
  std::string_view target_;
  std::vector<Origin> origins_;
  std::vector<Site> sites_;
  SideTable<Op, bool> is_listed_;
};

}  // namespace

Status inline_into_kernels(Module& module, const DispatchPlan& plan) {
  SideTable<Name, bool> is_kernel;
  for (const Dispatch& dispatch : plan.dispatches) {
    Function& kernel = *module.find_function(dispatch.kernel);
    is_kernel[kernel.name] = true;
    transform::remove_unreachable_blocks(kernel);
    HEDDLE_TRY(KernelInliner(kernel, plan.target).run());
  }
  module.erase_functions_if([&](const Function& function) { return !is_kernel[function.name]; });
  return {};
}

}  // namespace heddle::dispatch
