// What a design gives whoever debugs it: the names of its parts, and what its workers print.
#pragma once

#include "machine/array/configuration.h"
#include "target/xdna/array/design.h"

namespace heddle::xdna {

ArraySymbols name_parts(const Design& design);

/// Ends a transaction by copying each worker's log to the host, and adds the records for that.
///
/// A log gets no stream of its own, since a design may use every channel and port. Once the outputs
/// are home the streams are empty, so each log in turn borrows the way straight down its column.
void fetch_logs(const Design& design, machine::Configuration& configuration,
                Executable& executable);

}  // namespace heddle::xdna
