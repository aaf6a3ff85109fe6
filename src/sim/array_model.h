// The tiles of one partition, wired together. It is built anew for each run.
#pragma once

#include "sim/tile_model.h"

namespace heddle::sim {

class ArrayModel {
 public:
  ArrayModel(Context& context, CorePool& pool);

  TileModel& at(machine::Tile tile) { return *tiles_[tile.index()]; }
  DmaChannel& channel(machine::Channel id) { return at(id.tile).channel(id.direction, id.number); }
  /// By column and then row.
  std::span<const std::unique_ptr<TileModel>> tiles() { return tiles_; }

  /// A line for each part that is stuck or still at work, as far as a screen holds them: broken
  /// routes first, then the tiles from `first` on.
  std::string describe_activity(machine::Tile first);

  /// Adds the cores and channels.
  void inspect(Wreck& wreck);
  /// Reports what each part is in the middle of, at the end of a run.
  void account_for_time();

 private:
  /// Follows a circuit upstream. Gives the slave port at which it starts, or why there is none.
  Result<machine::TilePort> find_source(machine::TilePort master);
  std::optional<machine::Channel> find_sender(machine::Channel receiver);
  /// Where the data for a master port comes from, or where the way to it breaks off.
  std::string describe_source(machine::TilePort master);
  std::optional<std::string> describe_channel(TileModel& tile, DmaChannel& channel);

  Runnable runnable_;
  std::vector<std::unique_ptr<TileModel>> tiles_;
};

}  // namespace heddle::sim
