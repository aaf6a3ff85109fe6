// Joins the modules of separate sources by symbol name.
//
// A definition satisfies declarations and plain references from any source. Two public definitions
// of one name are an error. A private one gives way: it is renamed, with its own source's uses.
#pragma once

#include "ir/module.h"

namespace heddle::ir {

/// Starts the name of a private function that makes indirect calls: an `scf.switch` with a call in
/// each case, and then `func.unreachable`. Those of one name are chained, so that each source
/// reaches the cases of all.
constexpr std::string_view kDispatcherPrefix = "indirect.";
/// On each of those calls. It tells apart two functions that happen to have the same case number.
constexpr std::string_view kDigestAttribute = "digest";

/// A private function that gives its source's globals their first values, however often it is
/// called. The public functions of another source that uses one of those are made to call it first.
constexpr std::string_view kInitializerName = "static.initialize";

Result<std::unique_ptr<Module>> link(std::span<const Module* const> sources);

}  // namespace heddle::ir
