// The text form of High and Low IR (docs/ir.md). What is printed parses back to the same text.
#pragma once

#include <memory>
#include <string>

#include "ir/module.h"

namespace heddle::ir {

/// Checks syntax only; see verifier.h. `file` names the text in errors and in places.
Result<std::unique_ptr<Module>> parse_module(std::string_view text, std::string_view file);

struct PrintOptions {
  /// Ends each operation with `loc("a.cpp":7:3)`.
  bool locations = false;
};

std::string print(const Module& module, const PrintOptions& options = {});
std::string print(const Function& function, const PrintOptions& options = {});
std::string print(const Module& module, Type type);

}  // namespace heddle::ir
