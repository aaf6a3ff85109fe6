// The workers that draw, on whichever device.
#pragma once

#include <memory>
#include <string>

#include "render/round.h"
#include "support/error.h"

namespace heddle::doom {

/// The device name of the worker as the host's compiler built it. It runs on the CPU, with no part
/// of heddle, and so tells a fault in the worker or the packer from one in the toolchain.
constexpr std::string_view kHostDevice = "host";

struct CrewOptions {
  std::string device = "auto";
  /// 0: as many as the image has.
  uint32_t workers = 0;
  /// A compiled image, or IR text to compile, in place of the built-in worker.
  std::string image;
  /// The simple worker, which uses no vector, in place of the built-in one.
  bool is_scalar = false;
};

struct CrewInfo {
  std::string device;  ///< The kind, as in device.h, or kHostDevice.
  std::string description;
  /// Cycle counts come from a model, and wall-clock times say nothing about an NPU.
  bool modelled = false;
  RoundShape shape;
  /// The image's plan, as `heddle inspect --json` prints it. Empty on the host.
  std::string plan_json;
};

struct TileCycles {
  uint32_t column = 0;
  uint32_t row = 0;
  uint64_t busy = 0;
  uint64_t waiting = 0;
  uint64_t stalled = 0;
};

/// Sums over the rounds of a view. All cycles are modelled, and absent unless CrewInfo::modelled.
struct DeviceCosts {
  uint64_t input_bytes = 0;
  uint64_t transaction_bytes = 0;
  uint64_t cycles = 0;  ///< From the first transfer to completion.
  uint64_t setup_cycles = 0;
  std::vector<TileCycles> tiles;
};

/// Has two sets of buffers, so that a round can be packed while the one before it is drawn.
class Crew {
 public:
  static constexpr uint32_t kSlots = 2;

  virtual ~Crew() = default;

  virtual const CrewInfo& info() const = 0;
  virtual RoundBuffers buffers(uint32_t slot) = 0;
  virtual Status submit(uint32_t slot) = 0;
  /// Adds what the round cost to `costs`.
  virtual Status wait(uint32_t slot, DeviceCosts& costs) = 0;
};

Result<std::unique_ptr<Crew>> open_crew(const CrewOptions& options);

std::unique_ptr<Crew> make_host_crew(uint32_t workers, bool is_scalar = false);

}  // namespace heddle::doom
