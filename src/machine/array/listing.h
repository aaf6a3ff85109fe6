// Shows a transaction stream to a person, with the vendor's register and field names.
#pragma once

#include <string>

#include "machine/array/transaction.h"

namespace heddle::machine {

/// Such as "tile (0,2) DMA_BD_5[3]".
std::string describe_address(uint32_t address);

/// A line for each operation, and for each register of a block write. Fields that are zero are left
/// out.
Result<std::string> list_transaction(ByteSpan stream);

}  // namespace heddle::machine
