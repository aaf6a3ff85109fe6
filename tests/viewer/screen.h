// A display that no one sees, for tests that drive a real window.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/paths.h"
#include "support/bits.h"

namespace heddle::testing {

/// Runs beside the test, and is stopped at the end of the scope.
class Background {
 public:
  Background(const std::vector<std::string>& arguments, std::string log);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  /// Its exit status, once it has ended.
  std::optional<int> status();
  /// Its standard output and error so far.
  std::string log() const;

 private:
  std::string log_;
  pid_t process_;
  std::optional<int> status_;
};

/// Tries `condition` until it holds. The patience is only there to end a test that has failed.
bool eventually(const std::function<bool()>& condition);

struct Rgb {
  int red;
  int green;
  int blue;

  bool is_near(Rgb other) const;
};

class Screenshot {
 public:
  explicit Screenshot(Bytes xwd) : xwd_(std::move(xwd)) {}
  Rgb at(int x, int y) const;

 private:
  Bytes xwd_;
};

/// An X server whose screen is a file.
class Screen {
 public:
  static constexpr int kWidth = 1200;
  static constexpr int kHeight = 900;

  Screen();

  /// "DISPLAY=:n"
  const std::string& variable() const { return variable_; }
  Screenshot look() const;
  /// Runs xdotool on this screen, and returns what it prints.
  std::string act(std::vector<std::string> arguments) const;

 private:
  ScratchFolder folder_;
  Background server_;
  std::string variable_;
};

}  // namespace heddle::testing
