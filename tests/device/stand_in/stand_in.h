// A strict stand-in for Linux's amdxdna driver and the NPU behind it.
//
// It is a shared library that replaces open, ioctl, mmap, munmap and close, so the code under test
// is the code that ships. Link a test with it, or run any program on it:
//
//     LD_PRELOAD=build/lib/libamdxdna_stand_in.so build/bin/heddle doctor --selftest
//
// It was written from the driver's source (amd/xdna-driver, drivers/accel/amdxdna) and shares no
// declaration with src/device. It refuses what the driver refuses, with the same errno. What the
// driver lets through but would go wrong on silicon, it records as a violation. Accepted commands
// go to the simulator, which sees only the bytes that were flushed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#define STAND_IN_API __attribute__((visibility("default")))

namespace heddle::stand_in {

enum class Trouble : uint8_t {
  kNone,
  /// The command never ends, and the watchdog fires only for a wait without a time limit.
  kHang,
  /// The watchdog stops the command.
  kWatchdog,
  /// So does that of early drivers with interface 0.6, which change only the command's state.
  kTerseWatchdog,
  kFirmwareError,
  /// The context is reset under the command, as at a suspend.
  kReset,
  /// The driver fails to hand the command over, as it does to firmware that is too old.
  kNotSent,
};

struct Settings {
  /// The folder that holds the machine's /sys, /proc and /lib/firmware. A program that does not
  /// call reset() may name another in the environment variable STAND_IN_MACHINE.
  std::string machine = STAND_IN_MACHINE;
  uint32_t driver_minor = 16;
  uint32_t firmware[4] = {1, 1, 2, 64};
  uint16_t columns = 8;
  uint16_t compute_rows = 4;
  /// How many more contexts the firmware takes.
  int free_contexts = 16;

  /// The call with this index in Record::calls fails with `error`, and has no other effect.
  int failing_call = -1;
  int error = 0;
  /// So does every later call, as when the device is gone.
  bool keeps_failing = false;

  /// The command with this index, counted from the reset, meets `trouble`.
  int troubled_command = -1;
  Trouble trouble = Trouble::kNone;
};

struct Record {
  /// Such as "open", "CREATE_BO" and "mmap".
  std::vector<std::string> calls;
  std::vector<std::string> violations;
  /// Why commands failed, as far as the simulator knows.
  std::vector<std::string> kernel_log;
  int commands = 0;
  int most_in_flight = 0;
  int open_files = 0;
  int mappings = 0;
  /// Handles that were still open when their file was closed.
  int abandoned_handles = 0;
};

/// Starts afresh. A program that never calls this gets a summary on standard error when it exits.
STAND_IN_API void reset(const Settings& settings = {});
STAND_IN_API Record record();

}  // namespace heddle::stand_in
