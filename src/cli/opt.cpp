#include "cli/commands.h"
#include "cli/sources.h"
#include "cli/watch.h"
#include "support/file.h"
#include "transform/pass_manager.h"

namespace heddle::cli {
namespace {

struct Opt {
  Sources sources;
  Watch watch;
  std::string passes;
  std::string output = "-";
  bool locations = false;

  Status run() const {
    // IR may be rewritten in place.
    HEDDLE_TRY(output.ends_with(".loom") ? check_writable(output)
                                         : check_output(output, sources.paths));
    const auto options =
        HEDDLE_TRY(sources.compiler_options({{"locations", locations ? "1" : "0"}}));
    HEDDLE_TRY(watch.apply_to(options));
    const auto program = HEDDLE_TRY(sources.read());
    const auto text = HEDDLE_TRY(
        create_owned<OwnedOutput>(heddle_run_passes, program.get(), options.get(), passes.c_str()));
    watch.print_times(text);
    return write_file(output, bytes_of(text));
  }
};

std::string describe_passes() {
  constexpr ptrdiff_t kNameColumns = 19;
  std::string help = "The passes to run, in order:";
  for (const transform::Pass& pass : transform::all_passes()) {
    help.append("\n  ").append(pass.name).append(
        std::max<ptrdiff_t>(kNameColumns - std::ssize(pass.name), 1), ' ');
    help.append(pass.summary);
  }
  return help;
}

}  // namespace

Command opt_command() {
  const auto opt = std::make_shared<Opt>();
  return {
      .name = "opt",
      .summary = "Verifies IR, runs named passes on it, and prints it.",
      .example = "heddle opt kernel.loom --passes inline,canonicalize,dce",
      .options = opt->sources.options(opt->watch.options({
          {"-o,--output", &opt->output, "FILE", "Where to write; standard output by default"},
          locations_option(opt->locations),
          {"--passes", &opt->passes, "NAME,...", describe_passes()},
      })),
      .run = [opt] { return opt->run(); },
  };
}

}  // namespace heddle::cli
