#include "compiler/program.h"

#include <cctype>

#include "compiler/cxx_library.h"
#include "compiler/targets.h"
#include "ir/evaluate.h"
#include "ir/link.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "support/file.h"
#include "support/spelling.h"
#include "transform/system_v.h"

namespace heddle::compiler {
namespace {

Status set_config(ir::Module& module, const Options::Config& setting) {
  const std::string_view name =
      std::string_view(setting.name).substr(setting.name.starts_with('@'));
  const auto config = std::ranges::find(module.configs, module.intern(name), &ir::Config::name);
  if (config == module.configs.end()) {
    std::vector<std::string_view> known;
    for (const ir::Config& other : module.configs) known.push_back(module.text(other.name));
    return Error("the program has no configuration value '{}'", name).hint(suggest(name, known));
  }
  config->bits = ir::parse_number(config->type, setting.value);
  if (config->bits) return {};
  return Error(module.location(config->place), "'@{}' is of type {}, so it cannot be '{}'", name,
               ir::print(module, config->type), setting.value);
}

}  // namespace

Result<Language> language_of(const std::string& name) {
  std::string folded = name;
  for (char& letter : folded) letter = std::tolower(static_cast<unsigned char>(letter));
  if (folded.ends_with(".loom")) return Language::kIr;
  for (const char* ending : {".cpp", ".cc", ".cxx", ".c"}) {
    if (folded.ends_with(ending)) return Language::kCxx;
  }
  return Error(Location{name}, "the file's ending does not tell its language")
      .hint("C++ ends in .cpp, .cc, .cxx or .c, and IR text in .loom");
}

Status Program::add_file(const std::string& path) {
  HEDDLE_TRY(language_of(path));
  HEDDLE_TRY(add_text(path, HEDDLE_TRY(read_text_file(path))));
  files_.push_back(path);
  return {};
}

Status Program::add_text(const std::string& name, std::string_view text) {
  if (text.size() > kMaxTextBytes) {
    return Error(Location{name}, "the source is larger than the limit of {} bytes", kMaxTextBytes);
  }
  const bool is_ir = HEDDLE_TRY(language_of(name)) == Language::kIr;
  const Clock::time_point start = Clock::now();
  std::vector<std::string> headers;
  sources_.push_back(
      HEDDLE_TRY(is_ir ? ir::parse_module(text, name)
                       : import_cxx({name, text, include_paths, defines, &headers, &pointees_})));
  texts_.emplace_back(name, text);
  files_.insert(files_.end(), headers.begin(), headers.end());
  times_.add({is_ir ? "parse" : "import", 1, Clock::now() - start});
  return {};
}

Result<std::unique_ptr<ir::Module>> Program::link(const Options& options,
                                                  ir::Observer* observer) const {
  const ir::Phase phase(observer, "link");
  std::vector<const ir::Module*> sources;
  for (const auto& source : sources_) sources.push_back(source.get());
  auto module = HEDDLE_TRY(ir::link(sources));
  for (const Options::Config& setting : options.configs) HEDDLE_TRY(set_config(*module, setting));
  const Result<const Target*> target = find_target(options.target);
  if (target.ok() && (*target)->emit_library && options.emit != Emit::kHigh) {
    transform::declare_external_globals(*module);
  }
  phase.next("verify");
  HEDDLE_TRY(ir::verify(*module));
  module->observer = observer;
  ir::show_after("link", *module);
  return module;
}

}  // namespace heddle::compiler
