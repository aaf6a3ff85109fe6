#include "sim/simulator.h"

#include "sim/firmware.h"

namespace heddle::sim {
namespace {

/// The pool's order seldom lets more cores than this run at once.
constexpr int kMostUsefulThreads = 4;

int choose_threads(int wanted) {
  if (wanted > 0) return wanted;
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMostUsefulThreads);
}

Status run_to_end(Context& context, Firmware& firmware) {
  Scheduler& scheduler = context.scheduler;
  const Submission& submission = context.submission;
  while (!scheduler.error() && !firmware.finished()) {
    if (submission.cancel != nullptr && submission.cancel->load(std::memory_order_relaxed)) {
      return Error("the run was cancelled");
    }
    // Configuration does not count, but a wait within it must end too.
    const std::optional<uint64_t> start =
        context.first_transfer ? context.first_transfer : firmware.waiting_since();
    if (start && *scheduler.next_cycle() - *start > submission.max_cycles) {
      return Error("the run has not ended within its limit of {} cycles: {}", submission.max_cycles,
                   firmware.describe_state());
    }
    scheduler.run_next();
  }
  if (scheduler.error()) return *scheduler.error();
  return {};
}

}  // namespace

struct Simulator::Workspace {
  explicit Workspace(int threads) : pool(memories, threads) {}

  Memories memories;
  CorePool pool;
};

Simulator::Simulator(int threads)
    : workspace_(std::make_unique<Workspace>(choose_threads(threads))) {}

Simulator::~Simulator() = default;

Result<RunStats> Simulator::run(const Submission& submission) {
  const machine::Transaction transaction =
      HEDDLE_TRY(machine::read_transaction(submission.transaction));
  if (transaction.columns > submission.columns) {
    return Error("the transaction stream is for {} columns, but the context has {}",
                 transaction.columns, submission.columns);
  }

  workspace_->memories.forget();
  Context context{submission, transaction.columns, workspace_->memories};
  ArrayModel array(context, workspace_->pool);
  Firmware firmware(context, array, transaction);
  HEDDLE_TRY(run_to_end(context, firmware));

  RunStats& stats = context.stats;
  stats.setup_cycles = context.first_transfer.value_or(context.scheduler.now());
  stats.cycles = context.scheduler.now() - stats.setup_cycles;
  for (const std::unique_ptr<TileModel>& tile : array.tiles()) {
    if (tile->processor() == nullptr) continue;
    if (const std::optional<TileStats> counts = tile->processor()->stats()) {
      stats.tiles.push_back(*counts);
    }
  }
  return std::move(stats);
}

}  // namespace heddle::sim
