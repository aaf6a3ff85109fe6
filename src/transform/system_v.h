// How a module reaches what another compiler has made, on the targets whose output is linked.
#pragma once

#include "ir/module.h"

namespace heddle::transform {

/// The pass `system-v`, for vector registers of this size. A wider vector passes in memory.
Status follow_system_v(ir::Module& module, int64_t register_bytes);

/// It declares such functions. A call of one goes to the address that is its last
/// argument, and passes the others.
constexpr std::string_view kCallOfAddress = "heddle.call.address";
constexpr bool calls_address(std::string_view callee) { return callee.starts_with(kCallOfAddress); }

/// A private name for a function whose own is to go to an adapter.
ir::Name inner_name(const ir::Function& function);

/// Whether it stands for a global that another object defines.
inline bool is_external(const ir::Global& global) {
  return global.is_public && global.is_writable && global.bytes.empty();
}

/// Adds such a global for each that is used but not defined.
void declare_external_globals(ir::Module& module);

}  // namespace heddle::transform
