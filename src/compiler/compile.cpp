#include "compiler/compile.h"

#include "compiler/entry.h"
#include "compiler/report.h"
#include "compiler/targets.h"
#include "image/dispatch_image.h"
#include "ir/text.h"
#include "runtime/runtime.h"
#include "transform/messages.h"

namespace heddle::compiler {
namespace {

#ifdef NDEBUG
constexpr bool kVerifyEachPass = false;
#else
constexpr bool kVerifyEachPass = true;
#endif

}  // namespace

transform::PassOptions pass_options(const Target& target) {
  return {target.preferences, kVerifyEachPass};
}

Status lower(ir::Module& module, const Target& target, const Options& options) {
  if (!target.calls_c_library) HEDDLE_TRY(transform::refuse_messages(module, target.name));
  const std::string_view passes = options.shrinks    ? transform::kShrink
                                  : options.optimize ? transform::kOptimize
                                                     : transform::kLower;
  HEDDLE_TRY(transform::run_passes(module, passes, {target.preferences, kVerifyEachPass}));
  return runtime::link_library(module);
}

Result<std::string> compile(const Program& program, const Options& options,
                            ir::Observer* observer) {
  if (options.emit == Emit::kReport) return write_report(program, options);
  const ir::Phase phase(observer, "other");
  const Target& target = *HEDDLE_TRY(find_target(options.target));
  const auto module = HEDDLE_TRY(program.link(options, observer));
  Result<ir::Function*> entry = find_entry(*module, options.entry);
  if (!entry.ok() && !options.entry.empty()) return entry.take_error();
  if (options.emit == Emit::kImage || options.emit == Emit::kAssembly) {
    if (!entry.ok() && !target.emit_library) return entry.take_error();
    std::string output = HEDDLE_TRY(entry.ok() ? target.emit(*module, **entry, options)
                                               : target.emit_library(*module, options));
    if (image::is_dispatch_image(bytes_of(output)))
      image::seal({reinterpret_cast<uint8_t*>(output.data()), output.size()});
    return output;
  }

  // Text holds the whole program, and must not lose an entry that happens to be private.
  if (entry.ok() && !(*entry)->is_public) (*entry)->retain = true;

  if (options.emit == Emit::kLow) {
    if (!target.select) {
      return Error("the {} target has no Low IR", target.name).hint("use --emit high");
    }
    HEDDLE_TRY(target.select(*module, options));
  } else if (options.optimize) {
    HEDDLE_TRY(transform::run_passes(*module, transform::kTidy, pass_options(target)));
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
