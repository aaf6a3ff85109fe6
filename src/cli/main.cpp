#include "cli/commands.h"

int main(int argc, char** argv) {
  using namespace heddle::cli;

  const Command program{
      .name = "heddle",
      .summary = "Compiles and runs programs for the AMD XDNA NPU.",
      .example = "heddle run square.cpp --value 7",
      .subcommands =
          {
              compile_command(),
              run_command(),
              opt_command(),
              reduce_command(),
              asm_command(),
              disasm_command(),
              inspect_command(),
              {.name = "sim",
               .summary = "Runs machine code on the simulator.",
               .example = "heddle sim core sum.s --print r0",
               .subcommands = {sim_core_command(), sim_array_command()}},
              devices_command(),
              doctor_command(),
          },
  };
  return run_command_line(program, argc, argv);
}
