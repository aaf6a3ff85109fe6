// The objects of an open file, and the firmware context that runs commands on them.
//
// A real command runs at some moment between its submission and its fence. Here it runs at the
// worst one: as late as possible, but before any write-back to its buffers that comes too late.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "device/stand_in/cached_memory.h"
#include "device/stand_in/stand_in.h"
#include "device/stand_in/uapi.h"
#include "sim/simulator.h"

namespace heddle::stand_in {

/// What all open files share.
struct Npu {
  Settings settings;
  Record record;
  int contexts = 0;
};

struct Object {
  /// kBoCmd counts as kBoShare, as in the driver.
  BoType type = kBoShare;
  /// The kernel's view of the pages.
  std::span<uint8_t> pages;
  /// Keeps `pages` mapped.
  std::shared_ptr<void> owner;
  uint64_t map_offset = kInvalidAddr;
  uint64_t user_address = kInvalidAddr;
  /// In the firmware's window, for the heap and the objects in it.
  uint64_t heap_address = 0;
  /// None for the heap, which the NPU reaches only through the objects in it.
  std::optional<CachedMemory> memory;
};

/// What the NPU can reach for one open file. An entry lapses with its object.
struct AddressSpace {
  std::shared_ptr<Object> heap;
  std::vector<std::weak_ptr<Object>> objects;

  std::vector<std::shared_ptr<Object>> live(BoType type);
};

class FirmwareContext {
 public:
  FirmwareContext(Npu& npu, AddressSpace& space, int columns,
                  std::vector<std::shared_ptr<Object>> command_buffers);

  /// Returns the command's sequence number. Waits for the oldest if the queue is full.
  uint64_t submit(const std::shared_ptr<Object>& command,
                  std::vector<std::shared_ptr<Object>> arguments);

  enum class Patience : uint8_t { kPoll, kLimited, kUnlimited };
  /// Whether the commands up to `sequence` have ended.
  bool wait(uint64_t sequence, Patience patience);
  /// Ends the commands that list `object`, and says whether there were any.
  bool finish_users_of(const Object& object);
  /// Ends all commands, as the driver does before it destroys a context.
  void stop();

 private:
  struct Job {
    std::shared_ptr<Object> command;
    Bytes command_as_submitted;
    std::vector<std::shared_ptr<Object>> arguments;
    Trouble trouble = Trouble::kNone;
    bool polled = false;
  };

  void finish_oldest();
  CmdState run(const Job& job);
  CmdState run_stream(uint64_t address, uint32_t size);
  CmdState violation(std::string text, CmdState state);

  Npu& npu_;
  AddressSpace& space_;
  int columns_;
  /// The driver's own, which take room in the heap.
  std::vector<std::shared_ptr<Object>> command_buffers_;
  sim::Simulator simulator_;
  std::deque<Job> pending_;
  uint64_t finished_ = 0;
};

}  // namespace heddle::stand_in
