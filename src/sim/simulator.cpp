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
    if (submission.interrupt != nullptr &&
        __atomic_load_n(submission.interrupt, __ATOMIC_RELAXED)) {
      context.wreck.cause = Wreck::Cause::kInterrupt;
      return Error("the run was interrupted: {}", firmware.describe_state());
    }
    // Configuration does not count, but a wait within it must end too.
    const std::optional<uint64_t> start =
        context.first_transfer ? context.first_transfer : firmware.waiting_since();
    if (start && *scheduler.next_cycle() - *start > submission.max_cycles) {
      context.wreck.cause = Wreck::Cause::kCycleLimit;
      return Error("the run has not ended within its limit of {} cycles: {}", submission.max_cycles,
                   firmware.describe_state());
    }
    scheduler.run_next();
  }
  if (scheduler.error()) return *scheduler.error();
  return {};
}

void show_wreck(Context& context, ArrayModel& array, const Firmware& firmware) {
  Wreck& wreck = context.wreck;
  wreck.max_cycles = context.submission.max_cycles;
  wreck.awaited = firmware.awaited_channel();
  array.inspect(wreck);
  const auto read_memory = [&](machine::Tile tile, uint32_t offset, uint32_t bytes) -> ByteSpan {
    if (!tile.exists() || tile.kind() != machine::TileKind::kCompute || bytes == 0 ||
        uint64_t{offset} + bytes > DataMemory::kBytes) {
      return {};
    }
    TileMemory& memory = context.memories.of(tile);
    return memory.first_unset(offset, bytes) ? ByteSpan() : memory.bytes().subspan(offset, bytes);
  };
  context.submission.observer->examine(std::move(wreck), read_memory);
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
  Status status = run_to_end(context, firmware);
  if (Observer* observer = submission.observer) {
    if (context.wants_spans || observer->watching() == Watching::kCycles) {
      array.account_for_time();
      firmware.account_for_time();
    }
    if (!status.ok()) show_wreck(context, array, firmware);
  }
  if (!status.ok()) return status.take_error();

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
