#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "cli/command.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace heddle::cli {
namespace {

constexpr int kExitError = 1;
constexpr int kExitUsage = 2;

/// Adds an option to `app`, by the type of its target.
struct OptionBinder {
  CLI::App& app;
  const Option& option;

  CLI::Option* operator()(bool* flag) const { return app.add_flag(option.names, *flag); }
  CLI::Option* operator()(std::string* text) const { return app.add_option(option.names, *text); }

  CLI::Option* operator()(uint64_t* number) const {
    return app.add_option(option.names)->each([number](const std::string& text) {
      const auto value = parse_integer(text);
      if (!value || *value < 0) throw CLI::ValidationError("'" + text + "' is not a count");
      *number = *value;
    });
  }

  CLI::Option* operator()(std::vector<std::string>* list) const {
    const bool positional = !option.names.starts_with('-');
    return app.add_option(option.names, *list)->allow_extra_args(positional);
  }

  CLI::Option* operator()(std::vector<OptionUse>* uses) const {
    const auto record = [uses, name = option.names](const std::string& value) {
      uses->push_back({name, value});
    };
    return app.add_option_function<std::string>(option.names, record)->trigger_on_parse();
  }
};

using Words = std::span<const char* const>;

bool asks_for_help(std::string_view word) { return word == "-h" || word.starts_with("--help"); }

/// Whether leaving the option out could change what the words mean.
bool matters_to(const Option& option, Words words) {
  if (option.required || !option.names.starts_with("--")) return true;
  return std::ranges::any_of(words, [&](std::string_view word) {
    return asks_for_help(word) ||
           (word.starts_with("--") &&
            option.names.find(word.substr(0, word.find('='))) != std::string::npos);
  });
}

/// Describing everything would take a tenth of a small compile, so `words`, which follow the
/// command's name, choose what is described.
void describe(CLI::App& app, const Command& command, Words words, const Command*& chosen) {
  if (!command.example.empty()) app.footer("Example:\n  " + command.example);
  for (const Option& option : command.options) {
    if (!matters_to(option, words)) continue;
    CLI::Option* added = std::visit(OptionBinder{app, option}, option.target);
    added->description(option.help)->type_name(option.value_name)->required(option.required);
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
    if (option.check) added->check(option.check);
  }
  const auto comes_next = [&](const Command& other) {
    return !words.empty() && other.name == words.front();
  };
  const bool is_known = std::ranges::any_of(command.subcommands, comes_next);
  for (const Command& subcommand : command.subcommands) {
    if (is_known && !comes_next(subcommand)) continue;
    describe(*app.add_subcommand(subcommand.name, subcommand.summary), subcommand,
             words.subspan(is_known ? 1 : 0), chosen);
  }
  if (command.subcommands.empty()) {
    app.callback([&] { chosen = &command; });
  } else {
    app.require_subcommand(1);
  }
}

/// NO_COLOR and CLICOLOR_FORCE are as no-color.org and bixense.com/clicolors define them.
bool wants_colour() {
  const auto value_of = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  if (!value_of("NO_COLOR").empty()) return false;
  if (!value_of("CLICOLOR_FORCE").empty()) return true;
  return ::isatty(STDERR_FILENO) != 0 && value_of("TERM") != "dumb";
}

}  // namespace

Option device_option(std::string& device, const std::string& other, const std::string& meaning) {
  const std::string choices = "auto, npu, npu:N, sim, cpu, vulkan or " + other;
  return {.names = "--device",
          .target = &device,
          .value_name = "DEVICE",
          .help = fmt::format("{} ({}). The default, auto, is an NPU if one is usable, else sim",
                              choices, meaning),
          .check = [=](const std::string& name) {
            const bool is_known = name == "auto" || name == "npu" || name.starts_with("npu:") ||
                                  name == "sim" || name == "cpu" || name == "vulkan" ||
                                  name == other;
            return is_known ? "" : fmt::format("'{}' is not {}", name, choices);
          }};
}

int run_command_line(const Command& program, int argc, char** argv) {
  // A closed pipe or a file-size limit must be an error message, not a signal.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  CLI::App app(program.summary, program.name);
  app.set_version_flag("--version", program.name + " " HEDDLE_VERSION);
  const Command* chosen = nullptr;
  describe(app, program, Words(argv, argc).subspan(argc > 0 ? 1 : 0), chosen);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& problem) {
    // A mistyped word is the cause of whatever then seems to be missing.
    if (problem.get_name() == "RequiredError" && app.remaining_size(true) > 0) {
      app.exit(CLI::ExtrasError(app.remaining(true)));
      return kExitUsage;
    }
    return app.exit(problem) == 0 ? 0 : kExitUsage;
  }

  Status status;
  try {
    status = chosen->run();
  } catch (const std::bad_alloc&) {
    status = Error("out of memory");
  }
  const bool output_written = std::fflush(stdout) == 0 && !std::ferror(stdout);
  if (status.ok() && !output_written) status = Error("cannot write to standard output");
  if (status.ok()) return 0;
  SourceFiles sources;
  std::fprintf(stderr, "%s\n", render(status.error(), sources, wants_colour()).c_str());
  return kExitError;
}

}  // namespace heddle::cli
