#include "sim/array_model.h"

namespace heddle::sim {
namespace {

using machine::Direction;
using machine::PortSide;
using machine::TilePort;

constexpr size_t kMaxActivityLines = 40;

}  // namespace

ArrayModel::ArrayModel(Context& context, CorePool& pool) : runnable_(pool) {
  for (int i = 0; i < context.columns * machine::kRows; ++i) {
    tiles_.push_back(std::make_unique<TileModel>(context, runnable_, machine::Tile::at_index(i)));
  }
  for (const std::unique_ptr<TileModel>& model : tiles_) {
    for (const machine::Port port : ports(model->tile().kind(), PortSide::kMaster)) {
      const std::optional<TilePort> next = machine::downstream_port({model->tile(), port});
      if (!next || next->tile.column >= context.columns) continue;
      model->stream_switch().attach(port, &at(next->tile).stream_switch().slave(next->port));
    }
  }
}

std::string ArrayModel::describe_activity(machine::Tile first) {
  std::vector<std::string> lines;
  for (const auto& model : tiles_) model->stream_switch().describe_blockages(lines);
  for (size_t i = 0; i < tiles_.size(); ++i) {
    TileModel& model = *tiles_[(first.index() + i) % tiles_.size()];
    if (const Processor* core = model.processor(); core != nullptr && core->running()) {
      lines.push_back(core->position() + " " + core->describe_wait().value_or("is running"));
    }
    for (DmaChannel* channel : model.channels()) {
      if (auto line = describe_channel(model, *channel)) lines.push_back(std::move(*line));
    }
  }

  std::string text;
  for (size_t i = 0; i < std::min(lines.size(), kMaxActivityLines); ++i) text += "\n  " + lines[i];
  if (lines.size() > kMaxActivityLines) {
    text += fmt::format("\n  and {} more", lines.size() - kMaxActivityLines);
  }
  return text;
}

void ArrayModel::inspect(Wreck& wreck) {
  for (const auto& model : tiles_) {
    if (const auto core = model->processor() ? model->processor()->inspect() : std::nullopt) {
      wreck.cores.push_back(*core);
    }
    for (const DmaChannel* channel : model->channels()) {
      if (!channel->status().running) continue;
      wreck.channels.push_back(channel->inspect());
      if (channel->id().direction == Direction::kS2mm) {
        wreck.channels.back().sender = find_sender(channel->id());
      }
    }
  }
}

void ArrayModel::account_for_time() {
  for (const auto& model : tiles_) {
    if (model->processor() != nullptr) model->processor()->account_for_time();
    for (DmaChannel* channel : model->channels()) channel->account_for_time();
  }
}

std::optional<machine::Channel> ArrayModel::find_sender(machine::Channel receiver) {
  const Result<TilePort> source = find_source({receiver.tile, dma_port(receiver)});
  if (!source.ok()) return std::nullopt;
  for (const DmaChannel* channel : at(source->tile).channels()) {
    const machine::Channel id = channel->id();
    if (id.direction == Direction::kMm2s && dma_port(id) == source->port) return id;
  }
  return std::nullopt;
}

std::string ArrayModel::describe_source(TilePort master) {
  const Result<TilePort> source = find_source(master);
  if (!source.ok()) return source.error().message();
  return fmt::format("from port {} of tile {}", source->port.text(), source->tile.text());
}

Result<TilePort> ArrayModel::find_source(TilePort master) {
  // Even a route that loops has no more steps than there are ports.
  for (int step = 0; step < machine::kTileCount * machine::kMaxPorts; ++step) {
    const StreamSwitch& here = at(master.tile).stream_switch();
    const machine::MasterConfig& config = here.master_config(master.port);
    const std::string tile = master.tile.text();
    if (!config.enabled) {
      return Error("but no route leads to it: master port {} of tile {} is not enabled",
                   master.port.text(), tile);
    }
    if (config.packet) return Error("from arbiter {} of tile {}", config.arbiter, tile);
    const TilePort slave{master.tile, ports(master.tile.kind(), PortSide::kSlave)[config.slave]};
    if (!here.slave_config(slave.port).enabled) {
      return Error("but no route leads to it: slave port {} of tile {} is not enabled",
                   slave.port.text(), tile);
    }
    const std::optional<TilePort> before = upstream_port(slave);
    if (!before || static_cast<size_t>(before->tile.index()) >= tiles_.size()) return slave;
    master = *before;
  }
  return Error("from a route that loops");
}

std::optional<std::string> ArrayModel::describe_channel(TileModel& tile, DmaChannel& channel) {
  const machine::Channel id = channel.id();
  const bool receives = id.direction == Direction::kS2mm;
  if (!channel.status().running) {
    if (!receives || !tile.receivers()[id.number].holds_data()) return std::nullopt;
    return id.text() + " has been sent data, but has no task";
  }
  std::string wait;
  if (const std::optional<std::string> lock = channel.describe_lock_wait()) {
    wait = *lock;
  } else if (channel.control().paused) {
    wait = "is paused";
  } else if (!tile.reaches_switch(id)) {
    wait =
        fmt::format("has no route: the shim's {} does not select it", receives ? "demux" : "mux");
  } else if (receives) {
    wait = fmt::format("waits for {} more words, {}", channel.remaining_words(),
                       describe_source({id.tile, dma_port(id)}));
  } else {
    wait = fmt::format("has {} more words to send", channel.remaining_words());
  }
  return channel.position() + " " + wait;
}

}  // namespace heddle::sim
