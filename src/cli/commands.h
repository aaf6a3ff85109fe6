// The commands of `heddle`, each defined in the file of its name.
#pragma once

#include "cli/command.h"

namespace heddle::cli {

Command asm_command();
Command compile_command();
Command devices_command();
Command disasm_command();
Command doctor_command();
Command inspect_command();
Command opt_command();
Command reduce_command();
Command run_command();
Command sim_array_command();
Command sim_core_command();

}  // namespace heddle::cli
