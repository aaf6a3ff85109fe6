#include "common/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

#include "common/paths.h"
#include "support/file.h"

namespace heddle::testing {

int start_process(const std::vector<std::string>& arguments, const std::string& out,
                  const std::string& err) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_APPEND, 0);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_APPEND, 0);

  std::vector<char*> argv;
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  pid_t child = 0;
  const int failure = ::posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("cannot start " + arguments[0]);
  return child;
}

int wait_for_process(int process) {
  int status = 0;
  ::waitpid(process, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

ProcessResult run_process(const std::vector<std::string>& arguments) {
  const ScratchFolder scratch;
  const std::string out = scratch.write("out", "");
  const std::string err = scratch.write("err", "");
  const int status = wait_for_process(start_process(arguments, out, err));
  return {status, *read_text_file(out), *read_text_file(err)};
}

ProcessResult run_heddle(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), build_path("bin/heddle"));
  return run_process(arguments);
}

}  // namespace heddle::testing
