#include <memory>

#include "cli/commands.h"
#include "image/dispatch_image.h"
#include "image/image.h"
#include "machine/core/assembler.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::cli {
namespace {

Result<std::string> list_raw(const std::string& path) {
  return machine::disassemble(HEDDLE_TRY(read_file(path, machine::kMaxAssemblyBytes)));
}

Result<std::string> list_image(const std::string& path) {
  const Bytes bytes = HEDDLE_TRY(read_file(path, image::kMaxImageBytes));
  if (const Result<DispatchPlan> plan = image::read_dispatch_image(bytes); plan.ok()) {
    return Error("this image is for the target {}, and disasm reads only the NPU's", plan->target)
        .hint("compile its sources with --emit asm, or use llvm-objdump or spirv-dis");
  }
  auto executable = image::read_image(bytes);
  if (!executable.ok()) return executable.take_error().hint("for bare program bytes, add --raw");
  std::string text;
  for (const Executable::Program& program : executable->programs) {
    if (!text.empty()) text += '\n';
    text += fmt::format("// Program {}, {} bytes\n", quote(program.name), program.code.size());
    text += HEDDLE_TRY(machine::disassemble(program.code, machine::Listing::kWithAddresses));
  }
  return text;
}

}  // namespace

Command disasm_command() {
  struct Arguments {
    std::string file;
    bool raw = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {
      .name = "disasm",
      .summary = "Prints the core programs of an image as AIE2P text.",
      .example = "heddle disasm --raw copy.bin",
      .options = {{"file", &arguments->file, "FILE", "An .xdna image", true},
                  {"--raw", &arguments->raw, "", "FILE holds one program's bytes and no more"}},
      .run = [arguments]() -> Status {
        auto text = arguments->raw ? list_raw(arguments->file) : list_image(arguments->file);
        if (!text.ok()) return text.take_error().at({arguments->file});
        return write_file("-", bytes_of(*text));
      },
  };
}

}  // namespace heddle::cli
