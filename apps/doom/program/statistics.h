// Sums up a run of views, for people and for --stats.
#pragma once

#include "render/renderer.h"
#include "render/stopwatch.h"

namespace heddle::doom {

class Statistics {
 public:
  explicit Statistics(CrewInfo crew) : crew_(std::move(crew)) {}

  /// The wall clock runs from the start of the first view to the end of the last.
  void add(const ViewReport& report);
  /// Adds to the last view the engine's side of its host time; see Frame.
  void add_peer_times(double record_microseconds, double rasterizer_microseconds);

  uint64_t views() const { return preparation_.size(); }
  std::string summary() const;
  std::string json() const;

 private:
  double views_per_second() const;

  CrewInfo crew_;
  Stopwatch stopwatch_;
  double microseconds_ = 0;
  uint64_t rounds_ = 0;
  uint64_t pixels_ = 0;
  uint64_t commands_ = 0;
  uint64_t input_bytes_ = 0;
  uint64_t transaction_bytes_ = 0;
  uint64_t setup_cycles_ = 0;
  uint64_t busy_cycles_ = 0;
  uint64_t stall_cycles_ = 0;
  // For each view.
  std::vector<double> cycles_;
  std::vector<double> preparation_;
  std::vector<double> packing_;
  std::vector<double> rasterizer_;
};

}  // namespace heddle::doom
