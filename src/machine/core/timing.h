// When an instruction reads, writes and holds what. The pipeline is exposed: nothing waits for a
// result or a busy port, so the compiler must keep these distances, and the simulator checks them.
//
// Cycle 1 is the one in which the instruction issues. Reads happen at the start of a cycle and
// writes at its end. A distance counts cycles from one issue to another: 0 is the same bundle.
//
// The facts are from Xilinx/llvm-aie (Apache-2.0 WITH LLVM-exception): AIE2PGenSchedule.td at
// commit f1061f60, AIE2PInstrInfo.cpp, AIEBaseInstrInfo.cpp and AIEMachineAlignment.cpp. Most
// vector itineraries were read in the form that ROCm/hrx-system's core_schedule_data.py gives them.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "machine/core/instruction.h"

namespace heddle::machine {

/// The bundles that follow a branch and run whether or not it is taken. None of them may branch.
constexpr unsigned kDelaySlots = 5;
/// Of branch targets, return addresses, and a hardware loop's first and last bundles.
constexpr unsigned kTargetAlignment = 16;
/// The least distance in bytes from the start of the last bundle that writes ls, le or lc to the
/// start of the loop's last bundle. The body runs lc times, which must be at least 1.
constexpr unsigned kLoopSetupBytes = 112;
/// `done` takes this many cycles to stop the core. The vendor issues nothing else in them.
constexpr unsigned kDoneCycles = 6;

/// What only one instruction can use in a cycle. Units that are always held together are one here.
enum class Resource : uint8_t {
#define HEDDLE_RESOURCE(name, description) name,
#include "machine/core/resources.inc"
#undef HEDDLE_RESOURCE
};

/// One bit for each Resource.
using ResourceSet = uint64_t;

constexpr ResourceSet resource_bit(Resource resource) {
  return ResourceSet{1} << static_cast<unsigned>(resource);
}

std::string_view describe(Resource resource);

constexpr unsigned kReservationCycles = 9;

struct Reservation {
  /// Indexed by cycle less one.
  std::array<ResourceSet, kReservationCycles> held{};
  /// Nothing may hold these in the instruction's first cycle, but any number may avoid them.
  ResourceSet avoided = 0;
};

/// What two instructions would both need if `later` issued `distance` cycles after `earlier`.
ResourceSet conflicts(const Reservation& earlier, const Reservation& later, unsigned distance);

/// A result that is written and read on the same bypass arrives one cycle sooner.
enum class Bypass : uint8_t { kNone, kMove, kAccumulator };

struct OperandTiming {
  /// 0 if the operand is not read, or not written.
  uint8_t read_cycle = 0;
  uint8_t write_cycle = 0;
  Bypass read_bypass = Bypass::kNone;
  Bypass write_bypass = Bypass::kNone;
};

struct Timing {
  /// Numbered as in FormInfo::operands, implied operands included.
  std::array<OperandTiming, kMaxOperands> operands{};
  Reservation reservation;
  /// 0 without an access. They differ for a read-modify-write.
  uint8_t first_memory_cycle = 0;
  uint8_t last_memory_cycle = 0;
};

/// Ports and bypasses depend on the family of each register operand, but on nothing else: before
/// registers are allocated, any member of the family will do. The four families of bm registers are
/// alike, as are cml and cmh; wh has fewer bypasses than wl. None for Itinerary::kUntabled.
std::optional<Timing> timing_of(const Instruction& instruction);

/// The least distance at which `reader` sees what `writer` wrote.
constexpr int read_after_write(OperandTiming writer, OperandTiming reader) {
  const bool bypassed =
      writer.write_bypass != Bypass::kNone && writer.write_bypass == reader.read_bypass;
  return writer.write_cycle - reader.read_cycle + (bypassed ? 0 : 1);
}

/// The least distance at which `reader` still sees the old value. It may be negative.
constexpr int write_after_read(OperandTiming reader, OperandTiming writer) {
  return 1 - read_after_write(writer, reader);
}

/// The least distance at which `later` lands last.
constexpr int write_after_write(OperandTiming earlier, OperandTiming later) {
  return earlier.write_cycle - later.write_cycle + 1;
}

/// The least distance at which an access is over before a lock instruction or `done` takes effect.
constexpr int lock_after_access(const Timing& access) {
  constexpr int kStallCycle = 2;
  return access.last_memory_cycle - kStallCycle + 1;
}

/// The least distance at which an access waits for a lock instruction.
constexpr int access_after_lock(const Timing& access) {
  constexpr int kResumeCycle = 8;
  return kResumeCycle - access.first_memory_cycle + 1;
}

}  // namespace heddle::machine
