// Writes what each part of the array did, and when, in Chrome's trace event format, which Perfetto
// opens. Each tile is a process, with a track for its core and for each DMA channel.
#pragma once

#include "debug/atlas.h"

namespace heddle::debug {

class Timeline {
 public:
  /// About 150 MB of JSON, and as much as viewers take. Later spans are only counted.
  static constexpr size_t kMaxSpans = 1'000'000;

  void add(const sim::Span& span);
  std::string json(const Atlas& atlas) const;

 private:
  std::vector<sim::Span> spans_;
  uint64_t dropped_ = 0;
};

}  // namespace heddle::debug
