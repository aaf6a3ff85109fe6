// Where the records of one round lie in the three buffers that the pipeline takes.
#pragma once

#include "render/view.h"

namespace heddle::doom {

constexpr uint32_t kMaxWorkers = 32;

/// Strips are dealt out from the left: strip `s` goes to worker `s % workers`, in turn
/// `s / workers`. The workers of one turn share a tables record.
struct RoundShape {
  uint32_t workers = 0;
  uint32_t turns = 0;

  uint32_t strips() const { return workers * turns; }
  uint32_t worker_of(uint32_t strip) const { return strip % workers; }
  uint32_t turn_of(uint32_t strip) const { return strip / workers; }
  /// Each worker's job and strip records lie together.
  size_t record_of(uint32_t strip) const { return worker_of(strip) * turns + turn_of(strip); }

  size_t tables_bytes() const { return size_t{turns} * kTablesRecordBytes; }
  size_t jobs_bytes() const { return size_t{strips()} * kJobRecordBytes; }
  size_t strips_bytes() const { return size_t{strips()} * kStripRecordBytes; }
};

struct RoundBuffers {
  uint8_t* tables = nullptr;
  uint8_t* jobs = nullptr;
  const uint8_t* strips = nullptr;
};

}  // namespace heddle::doom
