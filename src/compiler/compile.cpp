#include "compiler/compile.h"

#include "compiler/entry.h"
#include "compiler/xdna.h"
#include "ir/text.h"
#include "runtime/runtime.h"
#include "support/text.h"

namespace heddle::compiler {
namespace {

constexpr const Target* kTargets[] = {&kXdnaTarget};

#ifdef NDEBUG
constexpr bool kVerifyEachPass = false;
#else
constexpr bool kVerifyEachPass = true;
#endif

Result<const Target*> find_target(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Target* target : kTargets) {
    if (target->name == name) return target;
    names.push_back(target->name);
  }
  return Error("this build has no target '{}'", name).hint("it has " + join(names, ", "));
}

}  // namespace

Status lower(ir::Module& module, const Target& target, const Options& options) {
  HEDDLE_TRY(transform::run_passes(module,
                                   options.optimize ? transform::kOptimize : transform::kLower,
                                   {target.preferences, kVerifyEachPass}));
  return runtime::link_library(module);
}

Result<std::string> compile(const Program& program, const Options& options,
                            ir::Observer* observer) {
  const ir::Phase phase(observer, "other");
  const Target& target = *HEDDLE_TRY(find_target(options.target));
  const auto module = HEDDLE_TRY(program.link(options, observer));
  if (options.emit == Emit::kImage || options.emit == Emit::kAssembly) {
    return target.emit(*module, *HEDDLE_TRY(find_entry(*module, options.entry)), options);
  }

  // Text holds the whole program, and must not lose an entry that happens to be private.
  Result<ir::Function*> entry = find_entry(*module, options.entry);
  if (!entry.ok() && !options.entry.empty()) return entry.take_error();
  if (entry.ok() && !(*entry)->is_public) (*entry)->retain = true;

  if (options.emit == Emit::kLow) {
    HEDDLE_TRY(target.select(*module, options));
  } else if (options.optimize) {
    HEDDLE_TRY(
        transform::run_passes(*module, transform::kTidy, {target.preferences, kVerifyEachPass}));
  }
  phase.next("print");
  return ir::print(*module, {options.locations});
}

Result<std::string> run_passes(const Program& program, const Options& options,
                               std::string_view passes, ir::Observer* observer) {
  const ir::Phase phase(observer, "other");
  const Target& target = *HEDDLE_TRY(find_target(options.target));
  const auto module = HEDDLE_TRY(program.link(options, observer));
  if (!passes.empty()) {
    HEDDLE_TRY(transform::run_passes(*module, passes, {target.preferences, true}));
  }
  phase.next("print");
  return ir::print(*module, {options.locations});
}

}  // namespace heddle::compiler
