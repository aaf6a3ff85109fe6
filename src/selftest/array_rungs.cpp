// Rungs that move data through the array without a core. Each design takes kWords words and gives
// as many back.
#include <utility>

#include "selftest/trial.h"

namespace heddle::selftest {
namespace {

using namespace machine;

constexpr uint32_t kWords = 64;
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

Trial loop_back() {
  Trial trial;
  round_trip(trial, kMemoryTile, relay(trial, kMemoryTile, kMemoryTile));
  return trial;
}

Trial compute_tile_dma() {
  Trial trial;
  round_trip(trial, kTopTile, relay(trial, kTopTile, kTopTile, kWords / 4), 4);
  return trial;
}

Trial neighbour_memory_tile() {
  Trial trial(2);
  round_trip(trial, kMemoryTile, relay(trial, kMemoryTile, {1, kMemoryRow}));
  return trial;
}

Trial every_shim_channel() {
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
  return trial;
}

constexpr uint32_t kMatrixRows = 4;
constexpr uint32_t kMatrixColumns = kWords / kMatrixRows;

Trial transpose() {
  Trial trial;
  Relay buffer = relay(trial, kMemoryTile, kMemoryTile);
  buffer.drain.dimensions[0] = {.step = kMatrixColumns, .wrap = kMatrixRows};
  buffer.drain.dimensions[1] = {.step = 1, .wrap = kMatrixColumns};
  round_trip(trial, kMemoryTile, buffer);
  return trial;
}

Words transposed(const Words& matrix) {
  Words result;
  for (size_t i = 0; i < kWords; ++i) {
    result.push_back(matrix[i % kMatrixRows * kMatrixColumns + i / kMatrixRows]);
  }
  return result;
}

Trial iteration() {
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
  return trial;
}

/// The pieces pass through a ring of two slots, made of one descriptor that chains to itself, and
/// come from a shim that repeats a chain of two.
Trial chained_iteration() {
  constexpr uint32_t kPiece = kWords / 4;
  constexpr Iteration kTwoSlots{.step = kPiece, .wrap = 2};
  constexpr Iteration kEveryOther{.step = 2 * kPiece, .wrap = 2};
  Trial trial;
  Relay ring = relay(trial, kTopTile, kTopTile, kPiece);
  ring.fill.iteration = kTwoSlots;
  ring.fill.next = 0;
  trial.start(receiver(kTopTile), 0, ring.fill);
  // The drain names each slot outright, so that a failure to step cannot cancel itself out.
  ring.drain.next = 2;
  Descriptor second = ring.drain;
  second.address += 4 * kPiece;
  second.next = 1;
  trial.configuration().write_descriptor(kTopTile, 2, second);
  trial.start(sender(kTopTile), 1, ring.drain);

  trial.connect(sender(kShim), receiver(kTopTile));
  trial.connect(sender(kTopTile), receiver(kShim));
  trial.transfer(sender(kShim), {.words = kPiece, .iteration = kEveryOther, .next = 1}, 2);
  trial.transfer(sender(kShim), {.address = 4 * kPiece, .words = kPiece, .iteration = kEveryOther},
                 0);
  trial.transfer(receiver(kShim), {.words = kWords});
  return trial;
}

/// The firmware waits first for the channel whose data comes last.
Trial early_token() {
  constexpr uint32_t kHalf = kWords / 2;
  Trial trial;
  Relay buffer = relay(trial, kTopTile, kTopTile);
  Descriptor late = buffer.drain;
  buffer.drain.words = late.words = kHalf;
  late.address += 4 * kHalf;
  late.acquire->lock = buffer.drain.release->lock = 2;
  trial.configuration().set_lock(kTopTile, 2, 0);
  trial.start(receiver(kTopTile), 0, buffer.fill);
  trial.start(sender(kTopTile, 0), 1, buffer.drain);
  trial.start(sender(kTopTile, 1), 2, late);

  trial.connect(sender(kShim), receiver(kTopTile));
  trial.transfer(sender(kShim), {.words = kWords});
  for (const int half : {1, 0}) {
    trial.connect(sender(kTopTile, half), receiver(kShim, half), half);
    trial.transfer(receiver(kShim, half), {.address = uint64_t{4} * kHalf * half, .words = kHalf});
  }
  return trial;
}

/// The second acquire finds its value only if the first has left the lock alone.
Trial acquire_equal() {
  Trial trial;
  Relay buffer = relay(trial, kMemoryTile, kMemoryTile);
  const int lock = buffer.fill.acquire->lock;
  buffer.fill.acquire = buffer.fill.release = {lock, 1};
  buffer.drain.acquire = {lock, 2};
  round_trip(trial, kMemoryTile, buffer);
  return trial;
}

/// All the tasks are queued before any data arrives.
Trial task_queue() {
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
  return trial;
}

/// No lock orders the two channels: the firmware starts the second when the first is idle.
Trial poll() {
  const Descriptor buffer{.address = dma_address(kMemoryTile, kMemoryTile, 0x2000),
                          .words = kWords};
  Trial trial;
  connect_to_host(trial, kMemoryTile);
  trial.start(receiver(kMemoryTile), 0, buffer);
  trial.start_transfers();
  trial.configuration().wait_until_idle(receiver(kMemoryTile));
  trial.start(sender(kMemoryTile), 1, buffer);
  return trial;
}

/// The data sets out thousands of cycles before its route exists.
Trial late_route() {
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
  return trial;
}

/// The two halves of the input go to two tiles, over one wire as far as the lower one.
Trial packets() {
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
  return trial;
}

/// The stream ends with both channels of the tile still running, part of the way round a ring.
Trial restart() {
  Trial trial;
  Relay buffer = relay(trial, kTopTile, kTopTile, kWords / 4);
  buffer.fill.next = 0;
  buffer.drain.next = 1;
  round_trip(trial, kTopTile, buffer);
  return trial;
}

struct Design {
  std::string_view name;
  std::string_view claim;
  Trial (*build)();
  size_t submissions = 1;
  /// A design to run first, in a context of its own.
  Trial (*forerunner)() = nullptr;
  /// What it does to its input, if it is no plain copy.
  Words (*effect)(const Words&) = nullptr;
};

constexpr Design kDesigns[] = {
    {"loop-back", "DMA goes from the host to a memory tile and back, and reports its end",
     loop_back},
    {"compute-tile-dma", "a compute tile's DMA repeats a task, in step with its locks",
     compute_tile_dma},
    // A route to the memory tile's DMA that was left over would take a copy of the data and, having
    // no task, hold it up.
    {"new-context", "a new context finds none of the last one's routes", compute_tile_dma, 1,
     loop_back},
    {"restart", "a reset clears channels that the last submission left running", restart, 3},
    {"strides", "a descriptor walks two dimensions", transpose, 1, nullptr, transposed},
    {"iteration", "a repeated descriptor moves on after each use", iteration},
    {"chained-iteration", "so does one that is reached through a chain", chained_iteration},
    {"early-token", "a completion token is kept until the firmware waits for it", early_token},
    {"acquire-equal", "waiting for a lock's exact value leaves it unchanged", acquire_equal},
    {"task-queue", "four tasks wait behind the running one", task_queue},
    {"poll", "the firmware polls a register until a channel is idle", poll},
    {"late-route", "data waits at a port that is not yet enabled", late_route},
    {"packets", "switches route packets by their ID, and drop the header", packets},
    {"memory-neighbour", "a memory tile's DMA reaches its neighbour's memory and locks",
     neighbour_memory_tile},
    {"every-shim", "all eight columns move data on both channels at once", every_shim_channel},
};

}  // namespace

std::vector<Rung> array_rungs() {
  std::vector<Rung> rungs;
  for (const Design& design : kDesigns) {
    const Words input = test_pattern(design.submissions * kWords, design.name);
    const auto run = [&design, input](heddle_device* device) -> Result<Words> {
      if (design.forerunner) HEDDLE_TRY(design.forerunner().run(device, Words(kWords), kWords));
      return design.build().run(device, input, kWords, design.submissions);
    };
    rungs.push_back({design.name, design.claim, run, design.effect ? design.effect(input) : input});
  }
  rungs.front().is_foundation = true;
  return rungs;
}

}  // namespace heddle::selftest
