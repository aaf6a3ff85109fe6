// A design that is built by hand, with one buffer of words going in and one coming out.
//
// It goes to the device without compiler, planner or loader, so a failure points at the hardware
// fact that it uses and not at them.
#pragma once

#include "machine/array/configuration.h"
#include "selftest/rung.h"

namespace heddle::selftest {

class Trial {
 public:
  explicit Trial(int columns = 1) : columns_(columns), configuration_(columns) {}

  machine::Configuration& configuration() { return configuration_; }

  /// A circuit between two channels of one column, over the vertical ports numbered `lane`.
  void connect(machine::Channel from, machine::Channel to, int lane = 0);
  /// Starts a channel of a memory or compute tile afresh, on one descriptor.
  void start(machine::Channel channel, int number, const machine::Descriptor& descriptor,
             uint32_t repeat = 1);
  /// Has a shim's channel read the input or write the output, once the rest is set up. The
  /// descriptor's address counts from the start of that buffer. Only outputs are waited for, in the
  /// order named. Each shim numbers its descriptors from 0; one with no `repeat` is only a link of
  /// a chain.
  void transfer(machine::Channel channel, const machine::Descriptor& descriptor,
                uint32_t repeat = 1);

  /// Starts all the transfers now, so that later steps happen while they run.
  void start_transfers();

  /// Completes the stream, and submits it with each equal share of `input` in turn. Gives the
  /// outputs one after another.
  Result<Words> run(heddle_device* device, const Words& input, size_t output_words,
                    size_t submissions = 1) &&;

 private:
  struct Transfer {
    machine::Channel channel;
    machine::Descriptor descriptor;
    uint32_t repeat;
    /// Where the stream holds the descriptor.
    size_t offset = 0;

    bool is_output() const { return channel.direction == machine::Direction::kS2mm; }
  };

  int columns_;
  machine::Configuration configuration_;
  std::vector<Transfer> transfers_;
  bool has_started_ = false;
};

}  // namespace heddle::selftest
