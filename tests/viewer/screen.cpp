#include "viewer/screen.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "common/process.h"
#include "common/testing.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {

Background::Background(const std::vector<std::string>& arguments, std::string log)
    : log_(std::move(log)), process_(start_process(arguments, log_, log_)) {}

Background::~Background() {
  if (status()) return;
  ::kill(process_, SIGTERM);
  wait_for_process(process_);
}

std::optional<int> Background::status() {
  siginfo_t ended{};
  if (!status_ && ::waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      ended.si_pid != 0) {
    status_ = wait_for_process(process_);
  }
  return status_;
}

std::string Background::log() const { return must(read_text_file(log_)); }

bool eventually(const std::function<bool()>& condition) {
  constexpr int kTries = 1200;
  for (int i = 0; i < kTries; ++i) {
    if (condition()) return true;
    ::usleep(100'000);
  }
  return false;
}

bool Rgb::is_near(Rgb other) const {
  // The engine shows six bits of each colour, after its gamma table.
  constexpr int kSlack = 5;
  return std::abs(red - other.red) <= kSlack && std::abs(green - other.green) <= kSlack &&
         std::abs(blue - other.blue) <= kSlack;
}

Rgb Screenshot::at(int x, int y) const {
  // An XWD file: big-endian header words, a colour table, then blue, green, red and a spare byte.
  const auto word = [&](size_t index) {
    return __builtin_bswap32(load_bytes<uint32_t>(&xwd_[4 * index]));
  };
  const size_t first_pixel = word(0) + 12 * word(19);
  const uint8_t* pixel = &xwd_[first_pixel + size_t{word(12)} * y + size_t{4} * x];
  return {pixel[2], pixel[1], pixel[0]};
}

Screen::Screen()
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", fmt::format("{}x{}x24", kWidth, kHeight),
               "-nolisten", "tcp", "-noreset", "-fbdir", folder_.path("")},
              folder_.write("log", "")) {
  // The server prints the number that it has taken, among any warnings.
  const bool started = eventually([&] {
    const std::string log = server_.log();
    for (const std::string_view line : split(log, '\n')) {
      if (parse_integer(line) && log.ends_with('\n')) variable_ = fmt::format("DISPLAY=:{}", line);
    }
    return !variable_.empty();
  });
  if (!started) throw std::runtime_error("Xvfb did not start: " + server_.log());
}

Screenshot Screen::look() const {
  return Screenshot(must(read_file(folder_.path("Xvfb_screen0"))));
}

std::string Screen::act(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"env", variable_, "xdotool"});
  return run_process(arguments).out;
}

}  // namespace heddle::testing
