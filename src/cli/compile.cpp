#include "cli/commands.h"
#include "cli/depfile.h"
#include "cli/sources.h"
#include "cli/watch.h"
#include "loader/handles.h"
#include "support/file.h"

namespace heddle::cli {
namespace {

struct Compile {
  Sources sources;
  Watch watch;
  std::string output;
  std::string target = "npu2";
  std::string emit = "image";
  std::string report;
  std::string depfile;
  bool locations = false;

  Result<OwnedOutput> make(const OwnedProgram& program, const std::string& form) const {
    const auto options = HEDDLE_TRY(sources.compiler_options(
        {{"target", target}, {"emit", form}, {"locations", locations ? "1" : "0"}}));
    if (form == emit) HEDDLE_TRY(watch.apply_to(options));
    return create_owned<OwnedOutput>(heddle_compile, program.get(), options.get());
  }

  Status write_report(const OwnedOutput& image_bytes) const {
    const ByteSpan bytes = bytes_of(image_bytes);
    const auto image =
        HEDDLE_TRY(create_owned<OwnedImage>(heddle_image_open, bytes.data(), bytes.size()));
    return write_file(report, bytes_of(heddle_image_get_info(image.get())->plan_json));
  }

  Status run() const {
    for (const std::string& path : {output, report, depfile}) {
      HEDDLE_TRY(check_output(path, sources.paths));
    }
    const auto program = HEDDLE_TRY(sources.read());
    const auto made = HEDDLE_TRY(make(program, emit));
    watch.print_times(made);
    if (report.ends_with(".html") || report.ends_with(".htm")) {
      const auto page = HEDDLE_TRY(make(program, "html"));
      HEDDLE_TRY(write_file(report, bytes_of(page)));
    } else if (!report.empty()) {
      HEDDLE_TRY(emit == "image" ? write_report(made)
                                 : write_report(HEDDLE_TRY(make(program, "image"))));
    }
    if (!depfile.empty()) {
      HEDDLE_TRY(write_file(depfile, bytes_of(depfile_text(output, program.get()))));
    }
    return write_file(output, bytes_of(made));
  }
};

}  // namespace

Command compile_command() {
  const auto compile = std::make_shared<Compile>();
  return {
      .name = "compile",
      .summary = "Compiles C++ and IR to an image, or to editable text.",
      .example = "heddle compile mix.cpp mix.loom -o mix.xdna --report mix.json",
      .options = compile->sources.options(compile->watch.options({
          {"-o,--output", &compile->output, "FILE", "Where to write; - is standard output", true},
          {"--target",
           &compile->target,
           "TARGET",
           "The machine to compile for; npu2 by default",
           false,
           {"npu2", "x86-64", "x86-64-v1", "amdgpu", "spirv", "llvm"}},
          {"--emit",
           &compile->emit,
           "FORM",
           "Where to stop; image by default",
           false,
           {"high", "low", "asm", "image"}},
          compile->sources.entry_option(),
          compile->sources.level_option(),
          compile->sources.stack_option(),
          compile->sources.log_option(),
          {"--report", &compile->report, "FILE",
           "Write placement, routes, sizes and loops: as JSON, or with the code as FILE.html"},
          {"--depfile", &compile->depfile, "FILE",
           "Write a make rule with every file that was read"},
          locations_option(compile->locations),
      })),
      .run = [compile] { return compile->run(); },
  };
}

}  // namespace heddle::cli
