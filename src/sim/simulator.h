// A stand-in for the XDNA2 array and its firmware. It receives what the driver would, transaction
// bytes and host memory, and stops, naming tile, address and cause, on what silicon leaves
// undefined.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "machine/array/geometry.h"
#include "support/bits.h"
#include "support/error.h"

namespace heddle::sim {

/// Host memory that the shims' DMA may reach.
struct HostBuffer {
  /// The address of the first byte, as a shim's descriptor holds it.
  uint64_t address = 0;
  std::span<uint8_t> bytes;
  bool writable = true;
};

class Observer;

constexpr uint64_t kDefaultMaxCycles = 1'000'000'000;

struct Submission {
  ByteSpan transaction;
  /// They must not overlap.
  std::span<const HostBuffer> buffers;
  /// The addresses that the stream's address patches refer to by number.
  std::span<const uint64_t> arguments;
  /// A run that has not ended this many cycles after its first transfer is an error.
  uint64_t max_cycles = kDefaultMaxCycles;
  /// The columns that the context was given; a stream for more is an error.
  int columns = machine::kColumns;
  /// If another thread sets this flag, the run ends with an error soon after.
  const std::atomic<bool>* cancel = nullptr;
  /// The same for a signal handler. The error then says what each part was doing.
  const volatile int* interrupt = nullptr;
  /// Changes no result and no cycle count, though it may stop the run.
  Observer* observer = nullptr;
};

/// How a core spent its time, from its start to its end or that of the run. All cycles are
/// modelled.
struct TileStats {
  int column = 0;
  int row = 0;
  /// Issuing bundles.
  uint64_t busy_cycles = 0;
  /// Waiting for a lock or a stream, from the first transfer on.
  uint64_t wait_cycles = 0;
  /// Stalled by a conflict over a memory bank.
  uint64_t stall_cycles = 0;
};

struct RunStats {
  /// From the start of the first shim task to the end of the last operation.
  uint64_t cycles = 0;
  /// Configuration, before that task.
  uint64_t setup_cycles = 0;
  uint64_t host_bytes_read = 0;
  uint64_t host_bytes_written = 0;
  /// The tiles whose cores were started, by column and then row.
  std::vector<TileStats> tiles;
};

/// Keep one for many runs: it holds on to its memories, threads and decoded programs, though no
/// tile state survives from one run to the next. One run at a time.
class Simulator {
 public:
  /// Cores run on `threads` threads, the caller's among them; 0 chooses by the host's processors.
  /// Results, errors and cycle counts are the same for any number.
  explicit Simulator(int threads = 0);
  ~Simulator();

  Result<RunStats> run(const Submission& submission);

 private:
  struct Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace heddle::sim
