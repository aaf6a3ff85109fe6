// The seeds of a random test.
#pragma once

#include <cstdlib>
#include <vector>

#include "support/text.h"

namespace heddle::testing {

/// HEDDLE_SEEDS=FIRST,COUNT runs other programs, or more.
inline std::vector<uint32_t> seeds(uint32_t usual_count) {
  const char* wanted = std::getenv("HEDDLE_SEEDS");
  const std::vector<std::string_view> range = split(wanted ? wanted : "", ',');
  std::vector<uint32_t> list(parse_integer(range.back()).value_or(usual_count));
  auto next = static_cast<uint32_t>(parse_integer(range.front()).value_or(0));
  for (uint32_t& seed : list) seed = next++;
  return list;
}

}  // namespace heddle::testing
