#include <memory>

#include "cli/commands.h"
#include "cli/sources.h"
#include "machine/core/assembler.h"
#include "support/file.h"

namespace heddle::cli {

Command asm_command() {
  struct Arguments {
    std::string source;
    std::string output;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {
      .name = "asm",
      .summary = "Assembles AIE2P text into program bytes.",
      .example = "heddle asm copy.s -o copy.bin",
      .options = {{"source", &arguments->source, "FILE.s", "One bundle a line", true},
                  {"-o,--output", &arguments->output, "FILE.bin", "Or - for standard output",
                   true}},
      .run = [arguments]() -> Status {
        HEDDLE_TRY(check_output(arguments->output, {arguments->source}));
        const std::string text = HEDDLE_TRY(read_text_file(arguments->source));
        const machine::Assembly assembly = HEDDLE_TRY(machine::assemble(text, arguments->source));
        return write_file(arguments->output, assembly.bytes);
      },
  };
}

}  // namespace heddle::cli
