#include "bench/race.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "support/text.h"

namespace heddle::bench {

Result<Cost> run_once(const CommandLine& command) {
  CommandLine words = command;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  pid_t process = 0;
  int status = 0;
  rusage usage{};
  const auto start = std::chrono::steady_clock::now();
  if (::posix_spawnp(&process, pointers[0], nullptr, nullptr, pointers.data(), environ) != 0) {
    return Error("cannot start {}", command[0]);
  }
  if (::wait4(process, &status, 0, &usage) != process || status != 0) {
    return Error("this failed: {}", join(command, " "));
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  return Cost{time.count(), static_cast<double>(usage.ru_maxrss) / 1024};
}

Result<std::vector<Cost>> race(const std::vector<CommandLine>& commands, unsigned rounds) {
  std::vector<std::vector<double>> times(commands.size());
  std::vector<std::vector<double>> sizes(commands.size());
  constexpr double kMostMilliseconds = 2000;
  double spent = 0;
  for (unsigned round = 0; round <= rounds && spent < kMostMilliseconds; ++round) {
    for (size_t index = 0; index < commands.size(); ++index) {
      const Cost cost = HEDDLE_TRY(run_once(commands[index]));
      spent += cost.milliseconds;
      if (round == 1) {
        times[index].clear();
        sizes[index].clear();
      }
      times[index].push_back(cost.milliseconds);
      sizes[index].push_back(cost.megabytes);
    }
  }
  std::vector<Cost> medians;
  for (size_t index = 0; index < commands.size(); ++index) {
    medians.push_back({median(times[index]), median(sizes[index])});
  }
  return medians;
}

double own_peak_megabytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace heddle::bench
