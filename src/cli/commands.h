// The commands of `heddle`, each defined in the file of its name.
#pragma once

#include "cli/command.h"

namespace heddle::cli {

Command inspect_command();

}  // namespace heddle::cli
