// Values that move by a fixed step in each trip round a loop, and the tests that end a loop.
#pragma once

#include <optional>

#include "analysis/aliasing.h"
#include "analysis/loops.h"

namespace heddle::analysis {

/// Looks through constant additions, or for a pointer constant advances.
Address split_constant(const ir::Function& function, ir::Value value);

/// An argument of a loop's header, integer or pointer, that gains the same amount in each trip.
struct Induction {
  ir::Value current;
  ir::Value initial;
  /// What the latch passes back.
  ir::Value next;
  /// The step is `scale`, times `amount` if there is one. A pointer's is in bytes.
  int64_t scale = 0;
  ir::Value amount;
};

/// Needs a loop with a preheader and one latch.
std::optional<Induction> find_induction(const ir::Function& function, const Loops& loops,
                                        const Loop& loop, ir::Value argument);

/// The conditional branch at the bottom of a loop, when that is its only way out and it has a
/// preheader. The latch is the branch's own block, or does nothing but branch.
struct BottomTest {
  ir::Op branch;
  ir::Block exit;
  bool repeats_if_true;
};

std::optional<BottomTest> find_bottom_test(const ir::Function& function, const Loop& loop);

/// The form that `reduce-strength` gives to each innermost loop whose trips it can count, and that
/// a hardware loop can replace:
///
///   ^preheader:          cfg.br ^header(%trips)
///   ^header(%counter):   ...
///                        %next = scalar.addi %counter, -1
///                        %again = scalar.cmpi ne, %next, 0
///                        cfg.cond_br %again, ^latch, ^exit
///   ^latch:              cfg.br ^header(%next)
struct Countdown {
  BottomTest test;
  /// `counter.initial` is the number of trips: at least 1, with 0 standing for 2^width.
  Induction counter;
  ir::Op compare;
  /// Whether the counter, its decrement and the comparison serve nothing else.
  bool only_counts;
};

std::optional<Countdown> find_countdown(const ir::Function& function, const Loops& loops,
                                        const Loop& loop);

}  // namespace heddle::analysis
