#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "cli/commands.h"
#include "cli/folders.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/sources.h"
#include "support/file.h"
#include "transform/reducer.h"

namespace heddle::cli {
namespace {

constexpr uint64_t kLongestTimeout = uint64_t{24} * 60 * 60;

/// In a process group of its own, with no input or output, and with `file` as its $1.
Result<pid_t> start_shell(const std::string& command, const std::string& file) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    ::posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  // Or else it would ignore the signals that this process does.
  sigset_t signals;
  ::sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  const char* words[] = {"sh", "-c", command.c_str(), "sh", file.c_str(), nullptr};
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, "/bin/sh", &actions, &attributes,
                                    const_cast<char* const*>(words), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return Error("cannot start the test: {}", std::strerror(failure));
  return child;
}

/// Whether the shell command ends in time, with status 0. Whatever it started ends with it.
Result<bool> succeeds(const std::string& command, const std::string& file, uint64_t seconds) {
  const pid_t child = HEDDLE_TRY(start_shell(command, file));
  // Without reaping it, so that its group's number stays its own until the kill.
  const auto has_ended = [&] {
    siginfo_t info{};
    return ::waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  };
  uint64_t milliseconds = std::min(seconds, kLongestTimeout) * 1000;
  while (milliseconds-- > 0 && !has_ended() && *Stoppable::flag() == 0) ::usleep(1000);
  ::kill(-child, SIGKILL);
  int status = -1;
  ::waitpid(child, &status, 0);
  if (*Stoppable::flag() != 0) return Error("the run was interrupted");
  return status == 0;
}

struct Reduce {
  std::string input;
  std::string test;
  std::string output = "-";
  uint64_t timeout = 10;

  Status run() const {
    HEDDLE_TRY(check_output(output, {input}));
    if (!input.ends_with(".loom")) {
      return Error(Location{input}, "only IR text can be reduced")
          .hint("make it with `heddle opt SOURCE... -o FILE.loom`");
    }
    const std::string text = HEDDLE_TRY(read_text_file(input));
    catch_interrupts();
    const Stoppable stoppable;
    const std::string folder = HEDDLE_TRY(make_temporary_folder("heddle-reduce"));
    Status status = reduce_in(folder + "/candidate.loom", text);
    remove_folder(folder);
    return status;
  }

  Status reduce_in(const std::string& candidate, const std::string& text) const {
    const std::string command = test.find("$1") == std::string::npos ? test + " \"$1\"" : test;
    size_t tests = 0;
    ptrdiff_t lines = std::ranges::count(text, '\n');
    Progress progress;
    const std::string reduced =
        HEDDLE_TRY(transform::reduce(text, input, [&](const std::string& next) -> Result<bool> {
          progress.show(fmt::format("heddle: {} lines left, test {}", lines, ++tests));
          HEDDLE_TRY(write_file(candidate, bytes_of(next)));
          if (!HEDDLE_TRY(succeeds(command, candidate, timeout))) return false;
          lines = std::ranges::count(next, '\n');
          // So that an interrupted run leaves the best so far.
          if (output != "-") HEDDLE_TRY(write_file(output, bytes_of(next)));
          return true;
        }));
    progress.clear();
    fmt::print(stderr, "heddle: {} lines became {}, in {} tests\n", std::ranges::count(text, '\n'),
               lines, tests);
    return output == "-" ? write_file(output, bytes_of(reduced)) : Status();
  }
};

}  // namespace

Command reduce_command() {
  const auto reduce = std::make_shared<Reduce>();
  return {
      .name = "reduce",
      .summary = "Shrinks an IR file for as long as a command still finds a fault in it.",
      .example =
          "heddle reduce big.loom -o small.loom --test 'heddle compile \"$1\" -o /dev/null 2>&1 | "
          "grep -q internal'",
      .options =
          {
              {"input", &reduce->input, "FILE.loom", "The program that shows the fault", true},
              {"--test", &reduce->test, "COMMAND",
               "A shell command that ends with status 0 while the fault shows. Each candidate's "
               "path is $1, or else is added as the last argument",
               true},
              {"-o,--output", &reduce->output, "FILE",
               "Where to write; standard output by default"},
              {"--timeout", &reduce->timeout, "SECONDS",
               "A test that takes longer counts as not showing the fault; 10 by default"},
          },
      .run = [reduce] { return reduce->run(); },
  };
}

}  // namespace heddle::cli
