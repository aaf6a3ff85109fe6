// From a program to what the user asked for. This file knows the targets by name only.
#pragma once

#include "compiler/options.h"
#include "compiler/program.h"
#include "transform/pass_manager.h"

namespace heddle::compiler {

/// An image, or text.
Result<std::string> compile(const Program& program, const Options& options,
                            ir::Observer* observer = nullptr);

/// The text of the program after `passes`, which have commas between their names.
Result<std::string> run_passes(const Program& program, const Options& options,
                               std::string_view passes, ir::Observer* observer = nullptr);

/// What a target gets: a verified module of its own, in which nothing has been lowered.
struct Target {
  std::string_view name;
  transform::Preferences preferences;
  /// Turns every function into Low IR, in place. Null if the target has none.
  Status (*select)(ir::Module& module, const Options& options) = nullptr;
  /// The image of `entry`, or its assembly text if the options ask for that.
  Result<std::string> (*emit)(ir::Module& module, ir::Function& entry,
                              const Options& options) = nullptr;
  /// The same for sources with no one entry. Null unless its images can be linked with other code.
  Result<std::string> (*emit_library)(ir::Module& module, const Options& options) = nullptr;
  /// Whether it leaves `debug.print` and `debug.fail` to the C library.
  bool calls_c_library = false;
};

transform::PassOptions pass_options(const Target& target);

/// Takes High IR down to blocks and branches, optimizing it if the options say so.
Status lower(ir::Module& module, const Target& target, const Options& options);

}  // namespace heddle::compiler
