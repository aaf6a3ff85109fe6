// Turns `debug.print` and `debug.fail` into plain stores to a log (support/log.h), for any target
// that can hand a worker's memory back to the host.
//
// A failed assertion does not trap: it marks the log, and returns through all its callers. So the
// run still ends, and the log still comes home.
#pragma once

#include "ir/module.h"

namespace heddle::transform {

bool has_messages(const ir::Module& module);

/// Adds the global kLogGlobal, with `record_bytes` of room for what is printed, and the functions
/// that fill it. It takes structured High IR, and leaves a module without messages as it is.
Status lower_messages(ir::Module& module, uint32_t record_bytes);

/// For a target without a log: a failed assertion becomes `func.unreachable`, and a print an error.
Status refuse_messages(ir::Module& module, std::string_view target);

}  // namespace heddle::transform
