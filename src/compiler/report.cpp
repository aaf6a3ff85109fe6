#include "compiler/report.h"

#include "compiler/compile.h"
#include "compiler/targets.h"
#include "image/image.h"
#include "report/page.h"

namespace heddle::compiler {

Result<std::string> write_report(const Program& program, const Options& options) {
  const auto compile_to = [&](Emit level) {
    Options changed = options;
    changed.emit = level;
    changed.locations = true;
    return compile(program, changed, nullptr);
  };
  const std::string image = HEDDLE_TRY(compile_to(Emit::kImage));

  // The source goes first. A target need not have every level.
  std::vector<report::Listing> listings(1);
  const auto add_level = [&](const char* title, Emit level) {
    const Result<std::string> text = compile_to(level);
    if (text.ok()) listings.push_back(report::list_text(title, *text));
  };
  add_level("High IR", Emit::kHigh);
  add_level("Low IR", Emit::kLow);
  Executable executable{.entry = options.target};
  if (options.target == kXdnaTarget.name) {
    executable = HEDDLE_TRY(image::read_image(bytes_of(image)));
    listings.push_back(report::list_bundles(executable.programs));
  } else {
    add_level("Assembly", Emit::kAssembly);
  }
  SourceFiles files;
  for (const auto& [name, text] : program.texts()) files.add(name, text);
  listings.front() = report::list_sources(listings, files);
  return report::write_page(executable.entry, executable.plan_json, listings);
}

}  // namespace heddle::compiler
