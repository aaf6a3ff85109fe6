// The firmware's transaction interpreter: it runs the operations of a stream one after another, and
// takes time for each.
#pragma once

#include "machine/array/transaction.h"
#include "sim/array_model.h"

namespace heddle::sim {

class Firmware final : public Actor {
 public:
  Firmware(Context& context, ArrayModel& array, const machine::Transaction& transaction);

  bool finished() const { return finished_; }
  /// When the current operation first found that it has to wait, if it has.
  std::optional<uint64_t> waiting_since() const { return waiting_since_; }
  /// The current operation, and what the array is doing meanwhile.
  std::string describe_state() const;

  /// The channel whose token the current operation waits for, if it does.
  std::optional<machine::Channel> awaited_channel() const;
  /// Reports the time since the last wait, and that of the present one.
  void account_for_time();

  void step() override;

 private:
  /// What the current operation does, and its place in the stream.
  std::string describe_operation() const;
  /// False if the operation has to wait.
  Result<bool> execute(const machine::Operation& operation);
  Status write_block(const machine::Operation& operation);
  Status patch_address(const machine::Operation& operation);
  Result<bool> take_tokens(const machine::Operation& operation);
  Status check_token_route(const DmaChannel& channel);
  void begin_next_operation();
  void try_again();
  void finish();

  Context& context_;
  ArrayModel& array_;
  /// From the current operation on.
  std::span<const machine::Operation> operations_;
  std::optional<uint64_t> waiting_since_;
  uint64_t working_since_ = 0;
  bool finished_ = false;
};

}  // namespace heddle::sim
