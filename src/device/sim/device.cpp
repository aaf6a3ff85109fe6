#include "device/sim/device.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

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

class SimulatedStream final : public Stream {
 public:
  explicit SimulatedStream(size_t size) : bytes_(size) {}

  ByteSpan bytes() const { return bytes_; }
  size_t size() const override { return bytes_.size(); }
  Status write(size_t offset, ByteSpan bytes) override {
    std::memcpy(bytes_.data() + offset, bytes.data(), bytes.size());
    return {};
  }

 private:
  Bytes bytes_;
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

class SimulatedContext final : public Context {
 public:
  SimulatedContext(const heddle_device_options& options, uint32_t columns)
      : columns_(static_cast<int>(columns)),
        max_cycles_(options.sim_max_cycles != 0 ? options.sim_max_cycles : sim::kDefaultMaxCycles),
        simulator_(static_cast<int>(std::min<uint32_t>(options.sim_threads, machine::kTileCount))),
        thread_([this] { serve(); }) {}

  ~SimulatedContext() override {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  Status submit(const Job& job) override {
    {
      const std::lock_guard lock(mutex_);
      slot(submitted_++).job = &job;
    }
    changed_.notify_all();
    return {};
  }

  Result<std::optional<Outcome>> retire(Deadline deadline) override {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_until(lock, deadline, [&] { return finished_ > retired_; })) {
      return std::nullopt;
    }
    return std::move(slot(retired_++).outcome);
  }

 private:
  struct Slot {
    const Job* job = nullptr;
    Outcome outcome;
  };

  Slot& slot(uint64_t sequence) { return slots_[sequence % kMaxInFlight]; }

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return closing_ || finished_ < submitted_; });
      if (closing_) return;
      Slot& current = slot(finished_);
      lock.unlock();
      current.outcome = run(*current.job);
      lock.lock();
      ++finished_;
      changed_.notify_all();
    }
  }

  Outcome run(const Job& job) try {
    std::vector<sim::HostBuffer> buffers;
    for (const auto& buffer : job.buffers) buffers.push_back({buffer->address(), buffer->bytes()});
    const ByteSpan transaction = static_cast<const SimulatedStream&>(*job.stream).bytes();
    return outcome_of(simulator_.run({.transaction = transaction,
                                      .buffers = buffers,
                                      .max_cycles = max_cycles_,
                                      .columns = columns_,
                                      .cancel = &closing_}));
  } catch (const std::bad_alloc&) {
    return {.status = Error("the simulator ran out of memory")};
  }

  const int columns_;
  const uint64_t max_cycles_;
  sim::Simulator simulator_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> closing_ = false;
  std::array<Slot, kMaxInFlight> slots_;
  uint64_t submitted_ = 0;
  uint64_t finished_ = 0;
  uint64_t retired_ = 0;
  std::thread thread_;
};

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
    return std::make_shared<SimulatedStream>(size);
  }

  Result<std::unique_ptr<Context>> create_context(uint32_t columns) override try {
    return std::make_unique<SimulatedContext>(options_, columns);
  } catch (const std::system_error& failure) {
    return Error("cannot start a thread for the simulator: {}", failure.what());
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
