// Watches one compilation for the user: times its phases, and prints the IR after chosen ones.
#pragma once

#include <chrono>
#include <map>

#include "compiler/options.h"
#include "ir/observer.h"

namespace heddle::compiler {

using Clock = std::chrono::steady_clock;

/// All runs of one phase, without the time of the phases inside it.
struct PhaseTime {
  std::string_view name;
  uint64_t runs = 0;
  Clock::duration time{};
};

/// In the order in which they first ran.
class PhaseTimes {
 public:
  void add(const PhaseTime& more);
  const std::vector<PhaseTime>& all() const { return phases_; }

 private:
  std::vector<PhaseTime> phases_;
};

class Journal final : public ir::Observer {
 public:
  /// `earlier` is what reading the sources took.
  Journal(const Options& options, const PhaseTimes& earlier);

  /// Null if the options ask for nothing.
  ir::Observer* observer();
  const PhaseTimes& times() const { return times_; }
  /// Fails if the user asked for the IR after something that is neither a pass nor a phase.
  Status check_names() const;

  void enter(std::string_view phase) override;
  void leave() override;
  void show(std::string_view name, const ir::Function& function) override;

 private:
  void charge_open_phase();

  const Options& options_;
  PhaseTimes times_;
  std::vector<std::string_view> open_;
  Clock::time_point since_;
  /// The names that `show` has had.
  std::vector<std::string_view> shown_;
  /// What was last printed of each function.
  std::map<std::string, std::string, std::less<>> texts_;
};

}  // namespace heddle::compiler
