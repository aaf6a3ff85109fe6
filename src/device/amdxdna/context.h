// A hardware context: submits streams as commands, and learns of their end from its timeline.
#pragma once

#include "device/amdxdna/driver.h"
#include "device/backend.h"

namespace heddle::device::amdxdna {

/// The driver needs `heap` to exist and be mapped for as long as the context does.
Result<std::unique_ptr<Context>> create_npu_context(const std::shared_ptr<const Driver>& driver,
                                                    std::shared_ptr<const BufferObject> heap,
                                                    uint32_t columns, uint32_t compute_rows);

}  // namespace heddle::device::amdxdna
