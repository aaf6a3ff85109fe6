#include "device/sim/device.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>

#include "device/hosted.h"
#include "machine/array/geometry.h"
#include "sim/simulator.h"

namespace heddle::device {
namespace {

/// High, as on an NPU, so that a stream that drops the upper bits of an address fails here too.
constexpr uint64_t kFirstAddress = 0x4321'8000'0000;
constexpr uint64_t kAddressLimit = uint64_t{1} << 48;

class SimulatedBuffer final : public Buffer {
 public:
  SimulatedBuffer(std::span<uint8_t> mapping, uint64_t address)
      : mapping_(mapping), address_(address) {}
  ~SimulatedBuffer() override { munmap(mapping_.data(), mapping_.size()); }

  std::span<uint8_t> bytes() const override { return mapping_; }
  uint64_t address() const override { return address_; }
  Status synchronize(uint64_t /*offset*/, uint64_t /*size*/) override { return {}; }

 private:
  std::span<uint8_t> mapping_;
  uint64_t address_;
};

Outcome outcome_of(Result<sim::RunStats> run) {
  if (!run.ok()) return {.status = run.take_error()};
  Outcome outcome{
      .stats = {.modelled = true, .cycles = run->cycles, .setup_cycles = run->setup_cycles}};
  for (const sim::TileStats& tile : run->tiles) {
    outcome.tiles.push_back({.column = static_cast<uint32_t>(tile.column),
                             .row = static_cast<uint32_t>(tile.row),
                             .busy_cycles = tile.busy_cycles,
                             .wait_cycles = tile.wait_cycles,
                             .stall_cycles = tile.stall_cycles});
  }
  return outcome;
}

class SimulatedDevice final : public Device {
 public:
  explicit SimulatedDevice(const heddle_device_options& options) : options_(options) {}

  Description describe() const override {
    return {.name = "sim",
            .kind = "sim",
            .target = "npu2",
            .text = "cycle-level simulator of an XDNA2 NPU",
            .usable = true,
            .modelled = true,
            .columns = machine::kColumns,
            .memory_rows = machine::kFirstComputeRow - machine::kMemoryRow,
            .compute_rows = machine::kComputeRows};
  }

  Result<std::shared_ptr<Buffer>> create_buffer(uint64_t size) override {
    // A page lies between buffers and no address is used twice, so a stray access hits nothing.
    const uint64_t address = next_address_.fetch_add(align_up(size, kPageBytes) + kPageBytes);
    if (address + size > kAddressLimit) return Error("the simulator has used up its addresses");
    void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
      return Error("cannot allocate a buffer of {} bytes: out of memory", size);
    return std::make_shared<SimulatedBuffer>(std::span(static_cast<uint8_t*>(data), size), address);
  }

  Result<std::shared_ptr<Stream>> create_stream(size_t size) override {
    return std::make_shared<HostStream>(size);
  }

  Result<std::unique_ptr<Context>> create_context(uint32_t columns) override {
    const auto simulator = std::make_shared<sim::Simulator>(
        static_cast<int>(std::min<uint32_t>(options_.sim_threads, machine::kTileCount)));
    const uint64_t max_cycles =
        options_.sim_max_cycles != 0 ? options_.sim_max_cycles : sim::kDefaultMaxCycles;
    const volatile int* interrupt = options_.sim_interrupt;
    return create_threaded_context([=](const Job& job, const std::atomic<bool>& closing) {
      std::vector<sim::HostBuffer> buffers;
      for (const auto& buffer : job.buffers)
        buffers.push_back({buffer->address(), buffer->bytes()});
      return outcome_of(
          simulator->run({.transaction = static_cast<HostStream&>(*job.stream).bytes(),
                          .buffers = buffers,
                          .max_cycles = max_cycles,
                          .columns = static_cast<int>(columns),
                          .cancel = &closing,
                          .interrupt = interrupt,
                          .observer = job.observer.get()}));
    });
  }

 private:
  heddle_device_options options_;
  std::atomic<uint64_t> next_address_ = kFirstAddress;
};

}  // namespace

std::shared_ptr<Device> open_simulator(const heddle_device_options& options) {
  return std::make_shared<SimulatedDevice>(options);
}

}  // namespace heddle::device
