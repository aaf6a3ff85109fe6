// One AIE2P core, cycle by cycle, with its pipeline exposed as on silicon.
//
// A core touches nothing but the data memories in its windows. For all else (locks, streams, the
// tile's registers) `run` returns a request, and the owner answers it with `grant` or `refuse`.
// So a core runs thousands of cycles in one call, and different cores run on different threads.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "sim/core/data_memory.h"
#include "sim/core/watch.h"
#include "support/bits.h"
#include "support/error.h"

namespace heddle::machine {
enum class Register : uint16_t;
}

namespace heddle::sim {

/// The content of a program memory, decoded. It never changes, so any number of cores on any
/// threads may share it, submission after submission.
class CoreProgram;

/// Whether anything else uses the memory that a core's locks guard. If so, an access that comes too
/// soon after an acquire, or too shortly before a release, is a race and an error.
enum class Sharing : uint8_t { kShared, kAlone };

/// `bytes` are the part of program memory that has been written, from address 0. Bytes that are no
/// bundle are an error only when a core reaches them.
std::shared_ptr<const CoreProgram> decode_program(ByteSpan bytes,
                                                  Sharing sharing = Sharing::kShared,
                                                  Watching watching = Watching::kNothing);

/// The memories that a core sees at 0x40000 (south), 0x50000 (west), 0x60000 (north) and 0x70000
/// (its own). Null where there is none.
using MemoryWindows = std::array<DataMemory*, 4>;

/// Sixteen in each of those four tiles, in the same order.
constexpr uint32_t kCoreLocks = 64;

/// Why `Core::run` returned.
struct CoreRequest {
  enum class Kind : uint8_t {
    kPaused,       ///< It reached the cycle limit. Needs no answer.
    kDone,         ///< It executed `done`, and all its stores have landed. Needs no answer.
    kReturned,     ///< It returned to Core::kReturnAddress, and all has landed. Needs no answer.
    kAcquire,      ///< Lock `index` (0 to 63, as the core numbers them) with `value`.
    kRelease,      ///< Lock `index` with `value`.
    kStreamRead,   ///< One word from the core's stream port.
    kStreamWrite,  ///< The word `value`, with `last`.
    kTileRead,     ///< The tile register at address `index` (lda.tm).
    kTileWrite,    ///< `value` to the tile register at address `index` (st.tm).
  };

  Kind kind = Kind::kPaused;
  uint32_t index = 0;
  int32_t value = 0;
  bool last = false;
  /// False for a stream move that does not wait: answer it at once, with `refuse` if need be.
  bool blocking = true;
};

class Core {
 public:
  /// A program that is called like a function ends when it jumps here.
  static constexpr uint32_t kReturnAddress = 0xffff0;

  /// `id` is what the register core_id holds.
  explicit Core(const MemoryWindows& windows, uint32_t id = 0);
  Core(Core&& other) noexcept;
  Core& operator=(Core&& other) noexcept;
  ~Core();

  /// Leaves reset at `cycle`, at address 0, with garbage in the registers. Counts start anew.
  /// A watched program needs a `watch`.
  void start(std::shared_ptr<const CoreProgram> program, uint64_t cycle = 0,
             CoreWatch* watch = nullptr);

  /// Runs until the core needs the outside world, or until `cycle()` is at least `until_cycle`.
  /// It stops only between straight runs of bundles, so it may pass the limit by some tens of
  /// cycles; what it computes, and when, does not depend on the limits. An unanswered request is
  /// returned again. An error names the program address, the bundle and the cause.
  Result<CoreRequest> run(uint64_t until_cycle);

  /// Answers the open request at `cycle`. The core has stalled from `cycle()` until then.
  /// `word` and `last` are what a read gives.
  void grant(uint64_t cycle, uint32_t word = 0, bool last = false);
  /// Answers a stream move that does not wait: there is no word, or no room for one.
  void refuse();

  /// The core's own clock. With a request open, the cycle in which the core made it.
  uint64_t cycle() const;
  /// Cycles in which a bundle issued.
  uint64_t busy_cycles() const;
  /// Cycles lost to conflicts over memory banks.
  uint64_t conflict_cycles() const;
  /// Cycles spent waiting for answers.
  uint64_t waiting_cycles() const;

  /// Where the core is, for messages: "0x01a0 `acq #48, r1`".
  std::string position() const;
  /// The program address of that bundle.
  uint32_t address() const;

  /// What a debugger can use of the error that `run` gave.
  struct Fault {
    InstructionPlace instruction;
    std::string cause;
    /// The unset byte whose garbage it used, if that is the cause.
    std::optional<uint32_t> unset_address;
  };
  const Fault& fault() const;

  /// Registers as bytes in memory order. Setting fails for a wrong size, getting for garbage.
  Status set_register(machine::Register reg, ByteSpan bytes);
  Result<Bytes> get_register(machine::Register reg) const;

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace heddle::sim
