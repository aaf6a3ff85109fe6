// A design for the simulator's tests: a Configuration, with short ways to say the usual things.
#pragma once

#include <numeric>

#include "common/testing.h"
#include "machine/array/configuration.h"
#include "machine/array/registers.h"
#include "sim/simulator.h"

namespace heddle::testing {

using namespace machine;
using enum Direction;
using enum PortKind;
using Words = std::vector<uint32_t>;

inline Words counting(size_t count, uint32_t first = 0) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

class Design : public Configuration {
 public:
  Design() : Configuration(kColumns) {}

  /// A circuit between two channels of one column, on the wires with the number `track`.
  void route(Channel from, Channel to, int track = 0) {
    for (const Channel end : {from, to}) {
      if (end.tile.row == kShimRow) select_shim_dma(end);
    }
    route({from.tile, dma_port(from)}, {to.tile, dma_port(to)}, track);
  }
  void route(TilePort slave, TilePort master, int track = 0) {
    while (slave.tile != master.tile) {
      const Port out{slave.tile.row < master.tile.row ? kNorth : kSouth, track};
      connect(slave.tile, slave.port, out);
      slave = *downstream_port({slave.tile, out});
    }
    connect(slave.tile, slave.port, master.port);
  }

  /// Starts a task of one descriptor, and returns the descriptor's number.
  int start(Channel channel, const Descriptor& descriptor, Task task = {}) {
    const bool upper_half = channel.tile.row == kMemoryRow && channel.number % 2 == 1;
    task.descriptor = used_descriptors_[channel.tile.index()]++ + (upper_half ? 24 : 0);
    write_descriptor(channel.tile, task.descriptor, descriptor);
    start_task(channel, task);
    return task.descriptor;
  }

  /// Adds a host buffer, and returns its address.
  uint64_t buffer(Words words) {
    buffers_.push_back(std::move(words));
    return address_of(buffers_.size() - 1);
  }
  void send(Channel shim, const Words& words, Descriptor descriptor = {}) {
    descriptor.address = buffer(words);
    descriptor.words = words.size();
    start(shim, descriptor);
  }
  /// Fills a new buffer, which the stream waits for at its end. See output().
  void receive(Channel shim, uint32_t words) {
    outputs_.push_back({shim, buffers_.size()});
    start(shim, {.address = buffer(Words(words)), .words = words});
  }
  void preset(Tile tile, uint32_t offset, const Words& words) {
    write_memory(tile, offset, {reinterpret_cast<const uint8_t*>(words.data()), 4 * words.size()});
  }

  Result<sim::RunStats> run(sim::Simulator& simulator, sim::Submission submission = {}) {
    Configuration whole = *this;
    for (const Output& one : outputs_) whole.wait_until_idle(one.shim);
    const Bytes stream = must(whole.finish());
    std::vector<sim::HostBuffer> host;
    for (Words& words : buffers_) {
      host.push_back(
          {address_of(host.size()), {reinterpret_cast<uint8_t*>(words.data()), 4 * words.size()}});
    }
    submission.transaction = stream;
    submission.buffers = host;
    return simulator.run(submission);
  }
  Result<sim::RunStats> run(const sim::Submission& submission = {}) {
    sim::Simulator simulator(1);
    return run(simulator, submission);
  }

  const Words& output(size_t index = 0) const { return buffers_[outputs_[index].buffer]; }
  const Words& content(uint64_t address) const { return buffers_[(address >> 32) - 1]; }

 private:
  struct Output {
    Channel shim;
    size_t buffer;
  };

  static uint64_t address_of(size_t buffer) { return (buffer + 1) << 32; }

  std::vector<Words> buffers_;
  std::vector<Output> outputs_;
  int used_descriptors_[kTileCount] = {};
};

constexpr Tile kShim{0, 0};
constexpr Tile kMemoryTile{0, 1};
constexpr Tile kComputeTile{0, 2};
constexpr Channel kHostIn{kShim, kMm2s, 0};
constexpr Channel kHostOut{kShim, kS2mm, 0};

}  // namespace heddle::testing
