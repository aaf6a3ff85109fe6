// Rungs that move data through the array without a core.
#include <utility>

#include "selftest/trial.h"

namespace heddle::selftest {
namespace {

using namespace machine;

constexpr uint32_t kWords = 64;
constexpr size_t kRestarts = 3;
constexpr Tile kShim{0, kShimRow};
constexpr Tile kMemoryTile{0, kMemoryRow};
constexpr Tile kTopTile{0, kRows - 1};

constexpr Channel sender(Tile tile, int number = 0) { return {tile, Direction::kMm2s, number}; }
constexpr Channel receiver(Tile tile, int number = 0) { return {tile, Direction::kS2mm, number}; }

/// A buffer that one channel fills and another drains, taking turns through two locks.
struct Relay {
  Descriptor fill;
  Descriptor drain;
};

/// The buffer and the locks are those of `owner`, and the descriptors are for the DMA in `dma`.
Relay relay(Trial& trial, Tile dma, Tile owner, uint32_t words = kWords) {
  trial.configuration().set_lock(owner, 0, 1);
  trial.configuration().set_lock(owner, 1, 0);
  const int empty = dma_lock(dma, owner, 0);
  const int full = dma_lock(dma, owner, 1);
  const uint64_t address = dma_address(dma, owner, 0x400);
  return {{.address = address, .words = words, .acquire = {{empty, -1}}, .release = {{full, 1}}},
          {.address = address, .words = words, .acquire = {{full, -1}}, .release = {{empty, 1}}}};
}

/// Sends kWords words from the host to channel 0 of `tile`, and takes as many back.
void connect_to_host(Trial& trial, Tile tile) {
  trial.connect(sender(kShim), receiver(tile));
  trial.connect(sender(tile), receiver(kShim));
  trial.transfer(sender(kShim), {.words = kWords});
  trial.transfer(receiver(kShim), {.words = kWords});
}

void round_trip(Trial& trial, Tile tile, const Relay& buffer, uint32_t repeat = 1) {
  connect_to_host(trial, tile);
  trial.start(receiver(tile), 0, buffer.fill, repeat);
  trial.start(sender(tile), 1, buffer.drain, repeat);
}

Result<Words> copy_pattern(Trial trial, heddle_device* device) {
  return std::move(trial).run(device, test_pattern(kWords), kWords);
}

Result<Words> loop_back(heddle_device* device) {
  Trial trial;
  round_trip(trial, kMemoryTile, relay(trial, kMemoryTile, kMemoryTile));
  return copy_pattern(std::move(trial), device);
}

Result<Words> compute_tile_dma(heddle_device* device) {
  Trial trial;
  round_trip(trial, kTopTile, relay(trial, kTopTile, kTopTile, kWords / 4), 4);
  return copy_pattern(std::move(trial), device);
}

Result<Words> neighbour_memory_tile(heddle_device* device) {
  Trial trial(2);
  round_trip(trial, kMemoryTile, relay(trial, kMemoryTile, {1, kMemoryRow}));
  return copy_pattern(std::move(trial), device);
}

Result<Words> every_shim_channel(heddle_device* device) {
  constexpr uint32_t kShare = kWords / (2 * kColumns);
  Trial trial(kColumns);
  for (int i = 0; i < 2 * kColumns; ++i) {
    const Tile shim{i / 2, kShimRow};
    const Tile tile{i / 2, kFirstComputeRow + i % 2};
    const Relay buffer = relay(trial, tile, tile, kShare);
    trial.connect(sender(shim, i % 2), receiver(tile), i % 2);
    trial.connect(sender(tile), receiver(shim, i % 2), i % 2);
    trial.start(receiver(tile), 0, buffer.fill);
    trial.start(sender(tile), 1, buffer.drain);
    const Descriptor share{.address = uint64_t{4} * kShare * i, .words = kShare};
    trial.transfer(sender(shim, i % 2), share);
    trial.transfer(receiver(shim, i % 2), share);
  }
  return copy_pattern(std::move(trial), device);
}

constexpr uint32_t kMatrixRows = 4;
constexpr uint32_t kMatrixColumns = kWords / kMatrixRows;

Result<Words> transpose(heddle_device* device) {
  Trial trial;
  Relay buffer = relay(trial, kMemoryTile, kMemoryTile);
  buffer.drain.dimensions[0] = {.step = kMatrixColumns, .wrap = kMatrixRows};
  buffer.drain.dimensions[1] = {.step = 1, .wrap = kMatrixColumns};
  round_trip(trial, kMemoryTile, buffer);
  return copy_pattern(std::move(trial), device);
}

Words transposed(const Words& matrix) {
  Words result;
  for (size_t i = 0; i < kWords; ++i) {
    result.push_back(matrix[i % kMatrixRows * kMatrixColumns + i / kMatrixRows]);
  }
  return result;
}

Result<Words> iteration(heddle_device* device) {
  constexpr uint32_t kPiece = kWords / 4;
  Trial trial;
  Relay buffer = relay(trial, kMemoryTile, kMemoryTile);
  trial.configuration().set_lock(kMemoryTile, 0, 4);
  buffer.fill.words = kPiece;
  buffer.fill.iteration = {.step = kPiece, .wrap = 4};
  buffer.drain.acquire->value = -4;
  connect_to_host(trial, kMemoryTile);
  trial.start(receiver(kMemoryTile), 0, buffer.fill, 4);
  trial.start(sender(kMemoryTile), 1, buffer.drain);
  return copy_pattern(std::move(trial), device);
}

/// The second acquire finds its value only if the first has left the lock alone.
Result<Words> acquire_equal(heddle_device* device) {
  Trial trial;
  Relay buffer = relay(trial, kMemoryTile, kMemoryTile);
  const int lock = buffer.fill.acquire->lock;
  buffer.fill.acquire = buffer.fill.release = {lock, 1};
  buffer.drain.acquire = {lock, 2};
  round_trip(trial, kMemoryTile, buffer);
  return copy_pattern(std::move(trial), device);
}

/// All the tasks are queued before any data arrives.
Result<Words> task_queue(heddle_device* device) {
  constexpr int kTasks = 1 + kTaskQueueDepth;
  Trial trial;
  Relay buffer = relay(trial, kMemoryTile, kMemoryTile);
  trial.configuration().set_lock(kMemoryTile, 0, kTasks);
  buffer.drain.acquire->value = -kTasks;
  connect_to_host(trial, kMemoryTile);
  trial.start(sender(kMemoryTile), kTasks, buffer.drain);
  buffer.fill.words = kWords - (kTasks - 1);
  trial.start(receiver(kMemoryTile), 0, buffer.fill);
  for (int task = 1; task < kTasks; ++task) {
    buffer.fill.address += 4 * std::exchange(buffer.fill.words, 1);
    trial.configuration().write_descriptor(kMemoryTile, task, buffer.fill);
    trial.configuration().start_task(receiver(kMemoryTile), {.descriptor = task});
  }
  return copy_pattern(std::move(trial), device);
}

/// No lock orders the two channels: the firmware starts the second when the first is idle.
Result<Words> poll(heddle_device* device) {
  const Descriptor buffer{.address = dma_address(kMemoryTile, kMemoryTile, 0x2000),
                          .words = kWords};
  Trial trial;
  connect_to_host(trial, kMemoryTile);
  trial.start(receiver(kMemoryTile), 0, buffer);
  trial.start_transfers();
  trial.configuration().wait_until_idle(receiver(kMemoryTile));
  trial.start(sender(kMemoryTile), 1, buffer);
  return copy_pattern(std::move(trial), device);
}

/// The data sets out thousands of cycles before its route exists.
Result<Words> late_route(heddle_device* device) {
  constexpr int kIdleWrites = 100;
  Trial trial;
  const Relay buffer = relay(trial, kMemoryTile, kMemoryTile);
  trial.start(receiver(kMemoryTile), 0, buffer.fill);
  trial.start(sender(kMemoryTile), 1, buffer.drain);
  trial.transfer(sender(kShim), {.words = kWords});
  trial.transfer(receiver(kShim), {.words = kWords});
  trial.configuration().connect(kShim, dma_port(sender(kShim)), {PortKind::kNorth, 0});
  trial.start_transfers();
  for (int i = 0; i < kIdleWrites; ++i) trial.configuration().set_lock(kMemoryTile, 2, 0);
  trial.configuration().connect(kMemoryTile, {PortKind::kSouth, 0},
                                dma_port(receiver(kMemoryTile)));
  trial.connect(sender(kMemoryTile), receiver(kShim));
  return copy_pattern(std::move(trial), device);
}

/// The two halves of the input go to two tiles, over one wire as far as the lower one.
Result<Words> packets(heddle_device* device) {
  constexpr uint32_t kHalf = kWords / 2;
  constexpr Tile kLower{0, kFirstComputeRow};
  constexpr Port kUp{PortKind::kNorth, 0};
  constexpr Port kFromBelow{PortKind::kSouth, 0};
  Trial trial;
  Configuration& configuration = trial.configuration();
  configuration.connect(kShim, dma_port(sender(kShim)), kUp);
  configuration.connect(kMemoryTile, kFromBelow, kUp);
  configuration.enable_packet_slave(kLower, kFromBelow);
  for (int half = 0; half < 2; ++half) {
    const Tile tile{0, kLower.row + half};
    const Packet packet{.id = 5 + half};
    configuration.enable_packet_slave(tile, kFromBelow);
    configuration.set_packet_slot(tile, kFromBelow, 0, {.id = packet.id});
    configuration.enable_packet_master(tile, dma_port(receiver(tile)), 0, 1, true);
    const Relay buffer = relay(trial, tile, tile, kHalf);
    trial.start(receiver(tile), 0, buffer.fill);
    trial.start(sender(tile), 1, buffer.drain);
    trial.connect(sender(tile), receiver(kShim, half), half);
    const uint64_t address = uint64_t{4} * kHalf * half;
    trial.transfer(sender(kShim), {.address = address, .words = kHalf, .packet = packet});
    trial.transfer(receiver(kShim, half), {.address = address, .words = kHalf});
  }
  configuration.set_packet_slot(kLower, kFromBelow, 1, {.id = 6, .arbiter = 1});
  configuration.enable_packet_master(kLower, kUp, 1, 1, false);
  return copy_pattern(std::move(trial), device);
}

/// If the first design's route to the memory tile's DMA were still there, it would take a copy of
/// the second's data and, having no task, hold that data up.
Result<Words> new_context(heddle_device* device) {
  HEDDLE_TRY(loop_back(device));
  return compute_tile_dma(device);
}

/// The stream ends with both channels of the tile still running, part of the way round a ring.
Result<Words> restart(heddle_device* device) {
  Trial trial;
  Relay buffer = relay(trial, kTopTile, kTopTile, kWords / 4);
  buffer.fill.next = 0;
  buffer.drain.next = 1;
  round_trip(trial, kTopTile, buffer);
  const Words pattern = test_pattern(kRestarts * kWords);
  std::vector<Words> inputs;
  for (auto start = pattern.begin(); start != pattern.end(); start += kWords) {
    inputs.emplace_back(start, start + kWords);
  }
  return std::move(trial).run(device, inputs, kWords);
}

}  // namespace

std::vector<Rung> array_rungs() {
  const Words pattern = test_pattern(kWords);
  return {
      {"loop-back", "DMA goes from the host to a memory tile and back, and reports its end",
       loop_back, pattern, true},
      {"compute-tile-dma", "a compute tile's DMA repeats a task, in step with its locks",
       compute_tile_dma, pattern},
      {"new-context", "a new context finds none of the last one's routes", new_context, pattern},
      {"restart", "a reset clears channels that the last submission left running", restart,
       test_pattern(kRestarts * kWords)},
      {"strides", "a descriptor walks two dimensions", transpose, transposed(pattern)},
      {"iteration", "a repeated descriptor moves on after each use", iteration, pattern},
      {"acquire-equal", "waiting for a lock's exact value leaves it unchanged", acquire_equal,
       pattern},
      {"task-queue", "four tasks wait behind the running one", task_queue, pattern},
      {"poll", "the firmware polls a register until a channel is idle", poll, pattern},
      {"late-route", "data waits at a port that is not yet enabled", late_route, pattern},
      {"packets", "switches route packets by their ID, and drop the header", packets, pattern},
      {"memory-neighbour", "a memory tile's DMA reaches its neighbour's memory and locks",
       neighbour_memory_tile, pattern},
      {"every-shim", "all eight columns move data on both channels at once", every_shim_channel,
       pattern},
  };
}

}  // namespace heddle::selftest
