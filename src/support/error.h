// Errors are values: a place, a cause and, where one is obvious, a way out.
#pragma once

#include <fmt/core.h>

#include <cassert>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace heddle {

/// A place in a user's file. Lines and columns count from 1; 0 means unknown.
struct Location {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;

  /// "file:line:column", as far as each is known.
  std::string text() const;
};

class [[nodiscard]] Error {
 public:
  struct Note {
    Location location;
    std::string text;
  };

  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : Error(fmt::make_format_args(args...), format, Location{}) {}

  template <typename... Args>
  Error(const Location& location, fmt::format_string<Args...> format, Args&&... args)
      : Error(fmt::make_format_args(args...), format, location) {}

  Error(const Error& other);
  Error(Error&& other) noexcept;
  Error& operator=(const Error& other);
  Error& operator=(Error&& other) noexcept;
  ~Error();

  /// Adds advice on what to do.
  Error hint(std::string advice) &&;
  /// Adds a related place, such as an earlier definition or a link of a call chain.
  Error note(const Location& location, const std::string& text) &&;
  /// Supplies the place, unless the error has one already.
  Error at(const Location& location) &&;

  const Location& location() const { return location_; }
  const std::string& message() const { return message_; }
  const std::vector<Note>& notes() const { return notes_; }
  /// Empty if there is none.
  const std::string& hint_text() const { return hint_; }
  /// "file:line:column: error: message", then a line for each note and for the hint.
  std::string text() const;

 private:
  Error(fmt::format_args args, fmt::string_view format, Location location);

  Location location_;
  std::string message_;
  std::vector<Note> notes_;
  std::string hint_;
};

/// A `T`, or the reason why there is none.
template <typename T>
class [[nodiscard]] Result {
 public:
  template <typename U = T>
    requires(std::is_convertible_v<U, T> && !std::is_same_v<std::decay_t<U>, Error> &&
             !std::is_same_v<std::decay_t<U>, Result>)
  Result(U&& value) : value_(std::in_place, std::forward<U>(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  bool ok() const { return !error_; }

  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  T take() { return std::move(*value_); }

  const Error& error() const { return *error_; }
  Error take_error() { return std::move(*error_); }

 private:
  std::optional<T> value_;
  std::optional<Error> error_;
};

/// Success (`return {};`) or an error.
class [[nodiscard]] Status {
 public:
  Status() {}  // Not defaulted: value-initialization would clear the whole unused Error.
  Status(Error error) : error_(std::move(error)) {}

  bool ok() const { return !error_; }
  void take() {}

  const Error& error() const { return *error_; }
  Error take_error() { return std::move(*error_); }

 private:
  std::optional<Error> error_;
};

/// Marks a path that only a mistake of ours can reach.
[[noreturn]] void unreachable(const char* why);

}  // namespace heddle

/// Gives the value of a Result or Status, or returns its error from the enclosing function.
#define HEDDLE_TRY(...) HEDDLE_TRY_AS(HEDDLE_JOIN(tried_, __COUNTER__), __VA_ARGS__)
#define HEDDLE_TRY_AS(name, ...)              \
  ({                                          \
    auto name = (__VA_ARGS__);                \
    if (!name.ok()) return name.take_error(); \
    name.take();                              \
  })
#define HEDDLE_JOIN(a, b) HEDDLE_JOIN_EXPANDED(a, b)
#define HEDDLE_JOIN_EXPANDED(a, b) a##b
