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
#include "support/spelling.h"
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
  app.set_version_flag("--version", [&app] {
    const CLI::App* program = &app;
    while (program->get_parent() != nullptr) program = program->get_parent();
    return program->get_name() + " " HEDDLE_VERSION;
  });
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

/// Help with the first word that no command, option or choice is, or nothing.
std::string suggest_word(const Command& command, Words words) {
  std::vector<std::string_view> known = {"--help", "--version"};
  for (const Command& subcommand : command.subcommands) {
    if (!words.empty() && subcommand.name == words.front()) {
      return suggest_word(subcommand, words.subspan(1));
    }
    known.push_back(subcommand.name);
  }
  if (!command.subcommands.empty()) return words.empty() ? "" : suggest(words.front(), known);
  for (const Option& option : command.options) {
    for (const std::string_view name : split(option.names, ',')) known.push_back(name);
  }
  for (size_t i = 0; i < words.size() && words[i] != std::string_view("--"); ++i) {
    const std::vector<std::string_view> parts = split(words[i], '=');
    if (std::ranges::count(known, fmt::format("-{}", parts[0])) > 0)
      return suggest(parts[0], known);
    if (!parts[0].starts_with("--")) continue;
    if (std::ranges::count(known, parts[0]) == 0) return suggest(parts[0], known);
    const auto option = std::ranges::find(command.options, parts[0], &Option::names);
    if (option == command.options.end() || (parts.size() == 1 && i + 1 == words.size())) continue;
    const std::string_view value = parts.size() > 1 ? parts[1] : words[i + 1];
    if (option->choices.empty() || std::ranges::count(option->choices, value) > 0) continue;
    return suggest(value, option->choices);
  }
  return "";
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
            const std::string_view names[] = {"auto", "npu", "sim", "cpu", "vulkan", other};
            if (name.starts_with("npu:") || std::ranges::count(names, name) > 0)
              return std::string();
            const std::string hint = suggest(name, names);
            return fmt::format("'{}' is not {}{}{}", name, choices, hint.empty() ? "" : ": ", hint);
          }};
}

int run_command_line(const Command& program, int argc, char** argv) {
  // A closed pipe or a file-size limit must be an error message, not a signal.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  CLI::App app(program.summary, program.name);
  const Words words = Words(argv, argc).subspan(argc > 0 ? 1 : 0);
  const Command* chosen = nullptr;
  describe(app, program, words, chosen);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& problem) {
    // A mistyped word is the cause of whatever then seems to be missing.
    const bool is_mistyped = problem.get_name() == "RequiredError" && app.remaining_size(true) > 0;
    if ((is_mistyped ? app.exit(CLI::ExtrasError(app.remaining(true))) : app.exit(problem)) == 0) {
      return 0;
    }
    const std::string hint = suggest_word(program, words);
    if (!hint.empty()) std::fprintf(stderr, "hint: %s\n", hint.c_str());
    return kExitUsage;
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
