// A pipeline may write to a buffer that it reads. Its operations mean what they would one after
// another, but on the array they all run at once, and DMA reads ahead. Only the records themselves
// keep an order: a byte is sure to be read before it is written if the write depends on that read.
#pragma once

#include "ir/pipeline.h"

namespace heddle::xdna {

/// Fails if a source could see bytes that a write has changed. Of a very long flow, it looks only
/// at the first records. The pipeline must fit the array.
Status check_races(const ir::Pipeline& pipeline);

}  // namespace heddle::xdna
