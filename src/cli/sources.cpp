#include "cli/sources.h"

#include <sys/stat.h>

#include "support/file.h"

namespace heddle::cli {
namespace {

std::string check_setting(const std::string& text) {
  return text.find('=') == std::string::npos ? "'" + text + "' is not NAME=VALUE" : "";
}

bool is_same_file(const std::string& left, const std::string& right) {
  struct stat a, b;
  return ::stat(left.c_str(), &a) == 0 && ::stat(right.c_str(), &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

}  // namespace

std::vector<Option> Sources::options(const std::vector<Option>& more) {
  std::vector<Option> all = {
      {"sources", &paths, "SOURCE", "C++ (.cpp, .cc, .cxx, .c) and IR text (.loom)", true},
      {"-I", &include_paths, "DIR", "Look for C++ headers here too"},
      {"-D", &defines, "NAME=VALUE", "Define a C++ macro"},
      {.names = "--config",
       .target = &configs,
       .value_name = "NAME=VALUE",
       .help = "Set a config.decl or config.def",
       .check = check_setting},
  };
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

Option Sources::log_option() {
  return {"--log-bytes", &log_bytes, "N", "The room that each tile keeps for printf's arguments"};
}

Option Sources::entry_option() {
  return {"--entry", &entry, "NAME", "The pipeline or function, where there are several"};
}

Option Sources::level_option() {
  return {"-O", &level, "LEVEL", "-O0 for plain, slow code; -O2 is the default", false, {"0", "2"}};
}

Option Sources::stack_option() {
  return {"--stack-bytes", &stack_bytes, "N",
          "The stack of a recursive program on a tile; by default all that is left"};
}

Result<OwnedProgram> Sources::read() const {
  auto program = HEDDLE_TRY(create_owned<OwnedProgram>(heddle_program_create));
  const auto add_each = [&](auto add, const std::vector<std::string>& texts) -> Status {
    for (const std::string& text : texts)
      HEDDLE_TRY(from_c_error(add(program.get(), text.c_str())));
    return {};
  };
  HEDDLE_TRY(add_each(heddle_program_add_include_path, include_paths));
  HEDDLE_TRY(add_each(heddle_program_define, defines));
  HEDDLE_TRY(add_each(heddle_program_add_file, paths));
  return program;
}

Result<OwnedOptions> Sources::compiler_options(
    std::initializer_list<std::pair<const char*, std::string>> more) const {
  auto chosen = HEDDLE_TRY(create_owned<OwnedOptions>(heddle_options_create));
  const auto set = [&](const char* name, const std::string& value) {
    return from_c_error(heddle_options_set(chosen.get(), name, value.c_str()));
  };
  HEDDLE_TRY(set("log-bytes", log_bytes));
  HEDDLE_TRY(set("entry", entry));
  HEDDLE_TRY(set("optimize", level));
  HEDDLE_TRY(set("stack-bytes", stack_bytes));
  for (const auto& [name, value] : more) HEDDLE_TRY(set(name, value));
  for (const std::string& setting : configs) {
    const size_t equals = setting.find('=');
    HEDDLE_TRY(from_c_error(heddle_options_set_config(
        chosen.get(), setting.substr(0, equals).c_str(), setting.c_str() + equals + 1)));
  }
  return chosen;
}

Option locations_option(bool& locations) {
  return {"--locations", &locations, "", "End each operation of the IR with its source location"};
}

Status check_output(const std::string& output, const std::vector<std::string>& sources) {
  for (const std::string& source : sources) {
    if (is_same_file(source, output)) {
      return Error(Location{source}, "the output would overwrite this source");
    }
  }
  return check_writable(output);
}

}  // namespace heddle::cli
