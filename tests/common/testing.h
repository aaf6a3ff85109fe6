// What every test includes: GoogleTest, and checks on Result and Status.
#pragma once

#include <gtest/gtest.h>

#include <stdexcept>

#include "common/paths.h"
#include "support/error.h"

namespace heddle::testing {

/// The value of a Result or Status. An error fails the test, with its text.
template <typename ResultType>
auto must(ResultType result) {
  if (!result.ok()) throw std::runtime_error(result.error().text());
  return result.take();
}

inline ::testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "expected '" << part << "' in:\n" << text;
}

/// For EXPECT_TRUE: whether `result` is an error whose text holds `part`.
template <typename ResultType>
::testing::AssertionResult fails_with(const ResultType& result, std::string_view part) {
  if (result.ok()) return ::testing::AssertionFailure() << "succeeded; expected '" << part << "'";
  return contains(result.error().text(), part);
}

}  // namespace heddle::testing

#define SKIP_WITHOUT_SHARED_DATA() \
  if (!::heddle::testing::has_shared_data()) GTEST_SKIP() << "the outside test data is absent"
