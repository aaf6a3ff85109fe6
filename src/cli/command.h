// A command describes its options as data. Only command_line.cpp includes the parsing library,
// which is slow to compile.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "support/error.h"

namespace heddle::cli {

/// One use of an option, for options whose order among each other matters.
struct OptionUse {
  std::string option;
  std::string value;
};

struct Option {
  /// "--report", "-o,--output", or a name without dashes for a positional argument.
  std::string names;
  /// Where the value goes. A `bool` makes a flag; a list makes an option that may be repeated.
  /// Several options may share one list of uses.
  std::variant<bool*, std::string*, uint64_t*, std::vector<std::string>*, std::vector<OptionUse>*>
      target;
  /// What the help calls the value, such as "FILE".
  std::string value_name;
  std::string help;
  bool required = false;
  /// If not empty, the only values allowed.
  std::vector<std::string> choices;
  /// If set, returns what is wrong with the form of a value, or nothing. That is wrong usage.
  std::function<std::string(const std::string&)> check;
};

/// The options point into state that `run` keeps alive, usually through a shared_ptr.
struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<Status()> run;
  std::vector<Command> subcommands;
};

/// `--device`, for the devices of device.h and one `other` that the command itself provides.
Option device_option(std::string& device, const std::string& other, const std::string& meaning);

/// Parses the arguments, runs the chosen command and prints its error. Returns the exit status:
/// 0 for success, 1 for an error in the user's input or program, 2 for wrong usage.
int run_command_line(const Command& program, int argc, char** argv);

}  // namespace heddle::cli
