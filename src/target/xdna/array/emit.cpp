#include "target/xdna/array/emit.h"

#include <algorithm>
#include <map>
#include <set>

#include "machine/array/configuration.h"
#include "machine/array/registers.h"
#include "target/xdna/array/debugging.h"

namespace heddle::xdna {
namespace {

using machine::Channel;
using machine::Direction;
using machine::PortSide;
using machine::RegisterRole;
using machine::Tile;
using machine::TileKind;

/// A channel's descriptors, and how far the transaction has got with its batches.
struct ChannelState {
  const ChannelWork* work;
  /// With two sets, the firmware writes one batch while the channel runs another.
  std::vector<std::vector<int>> descriptor_sets;
  size_t started = 0;
  size_t finished = 0;

  Channel channel() const { return work->channel; }
  bool is_shim() const { return channel().tile.kind() == TileKind::kShim; }

  /// An output's last token ends the submission. Every input has been read by then, so an input
  /// needs a token only to free its descriptors for another batch.
  bool issues_token(size_t batch) const {
    return is_shim() && (channel().direction == Direction::kS2mm ||
                         batch + descriptor_sets.size() < work->batches.size());
  }
  bool awaits_token() const { return finished < started && issues_token(finished); }

  int64_t urgency() const {
    return channel().direction == Direction::kMm2s ? 1 + work->lead_bytes : 0;
  }

  /// Whether the oldest unfinished batch ends earlier in the run than that of `other`.
  bool ends_before(const ChannelState& other) const {
    return work->batches[finished].turns_done * other.work->batches.back().turns_done <
           other.work->batches[other.finished].turns_done * work->batches.back().turns_done;
  }
};

class Emitter {
 public:
  explicit Emitter(const Design& design) : design_(design), configuration_(design.columns) {
    for (const ChannelWork& work : design.channels) channels_.push_back({&work});
  }

  Result<Executable> run() {
    HEDDLE_TRY(number_descriptors());
    configuration_.writer().reserve(estimate_bytes());
    reset();
    set_locks();
    connect_streams();
    for (const ChannelState& state : channels_) {
      for (size_t batch = 0; batch < state.descriptor_sets.size(); ++batch)
        write_batch(state, batch);
    }
    load_workers();
    write_launch_values();
    start_tiles();
    run_shims();

    executable_.columns = static_cast<uint32_t>(design_.columns);
    executable_.worker_count = static_cast<uint32_t>(design_.workers.size());
    executable_.transfers = design_.transfers;
    executable_.symbols = name_parts(design_);
    fetch_logs(design_, configuration_, executable_);
    executable_.transaction = HEDDLE_TRY(configuration_.finish());
    for (const WorkerProgram& program : design_.programs) {
      executable_.programs.push_back({program.name, program.core.program, program.core.symbols});
    }
    return std::move(executable_);
  }

  Status number_descriptors() {
    for (ChannelState& state : channels_) {
      if (!add_descriptor_set(state)) return out_of_descriptors(state.channel().tile);
    }
    for (ChannelState& state : channels_) {
      if (state.work->batches.size() > 1) add_descriptor_set(state);
    }
    return {};
  }

 private:
  size_t estimate_bytes() const {
    constexpr size_t kBytesForAChannel = 384;
    size_t bytes = kBytesForAChannel * channels_.size();
    for (const Worker& worker : design_.workers) {
      const CoreProgram& core = design_.programs[worker.program].core;
      bytes += core.program.size() + core.data.size();
    }
    return bytes;
  }

  bool add_descriptor_set(ChannelState& state) {
    const Tile tile = state.channel().tile;
    uint64_t& taken = taken_descriptors_[tile.index()];
    const size_t needed = state.work->batches.front().moves.size();
    std::vector<int> numbers;
    for (int number = 0;
         number < machine::resources(tile.kind()).descriptors && numbers.size() < needed;
         ++number) {
      if ((taken >> number & 1) == 0 && machine::can_use_descriptor(state.channel(), number)) {
        numbers.push_back(number);
      }
    }
    if (numbers.size() < needed) return false;
    for (const int number : numbers) taken |= uint64_t{1} << number;
    state.descriptor_sets.push_back(std::move(numbers));
    return true;
  }

  Error out_of_descriptors(Tile tile) const {
    std::vector<std::string> holders;
    Location location;
    const auto is_here = [&](Channel channel) { return channel.tile == tile; };
    for (const Stream& stream : design_.streams) {
      if (is_here(stream.source) ||
          std::any_of(stream.sinks.begin(), stream.sinks.end(), is_here)) {
        holders.push_back(stream.name);
        location = stream.location;
      }
    }
    return Error(location, "the {} DMA descriptors of {} tile {} are too few for {}",
                 machine::resources(tile.kind()).descriptors, machine::kind_name(tile.kind()),
                 tile.text(), list_names(holders))
        .hint("use fewer lanes, or put several flows into one record");
  }

  /// As in Loom, the core of a tile that only lends its memory is stopped too: nothing promises
  /// that it is idle.
  void reset() {
    std::set<Tile> cores;
    for (const Worker& worker : design_.workers) cores.insert(worker.tile);
    for (const PlacedRing& placed : design_.rings) {
      if (placed.tile.kind() == TileKind::kCompute) cores.insert(placed.tile);
    }
    for (const Tile tile : cores) configuration_.reset_core(tile);
    for (const ChannelState& state : channels_) {
      if (!state.is_shim()) configuration_.control_channel(state.channel(), {.reset = true});
    }
  }

  void set_locks() {
    for (const auto& [tile, ring] : design_.rings) {
      for (int party = 0; party < ring.locks.parties; ++party) {
        const int free_slots = party == 0 ? static_cast<int>(ring.slots) * ring.locks.replays : 0;
        configuration_.set_lock(tile, ring.locks.acquired_by(party), free_slots);
      }
    }
  }

  /// Writes the idle masters too: one left copying a slave of ours would hold its stream up. A
  /// block write of them all costs the firmware no more than two connections made one by one.
  void set_switch(Tile tile, const std::vector<Hop>& hops) {
    const TileKind kind = tile.kind();
    std::vector<uint32_t> masters(machine::ports(kind, PortSide::kMaster).size());
    std::vector<uint32_t> slaves;
    for (const Hop& hop : hops) {
      const int slave = *machine::port_index(kind, PortSide::kSlave, hop.slave);
      masters[*machine::port_index(kind, PortSide::kMaster, hop.master)] =
          machine::MasterConfig{.enabled = true, .slave = slave}.encode();
      slaves.resize(std::max<size_t>(slaves.size(), slave + 1));
      slaves[slave] = machine::SlaveConfig{.enabled = true}.encode();
    }
    const auto write_from = [&](int first, RegisterRole role, std::span<const uint32_t> words) {
      configuration_.writer().block_write(machine::register_address(tile, role, first),
                                          words.subspan(first));
    };
    // A shim's first ports are the firmware's.
    write_from(kind == TileKind::kShim
                   ? *machine::port_index(kind, PortSide::kMaster, machine::kFirmwarePort) + 1
                   : 0,
               RegisterRole::kMasterConfig, masters);
    const auto used =
        std::find_if(slaves.begin(), slaves.end(), [](uint32_t word) { return word; });
    write_from(static_cast<int>(used - slaves.begin()), RegisterRole::kSlaveConfig, slaves);
  }

  void connect_streams() {
    std::map<Tile, std::vector<Hop>> switches;
    for (const Stream& stream : design_.streams) {
      for (const Hop& hop : stream.route) switches[hop.tile].push_back(hop);
    }
    for (const auto& [tile, hops] : switches) set_switch(tile, hops);

    std::set<Tile> sending_tokens;
    for (const ChannelState& state : channels_) {
      if (!state.is_shim()) continue;
      const Channel channel = state.channel();
      configuration_.select_shim_dma(channel);
      if (!state.issues_token(0)) continue;
      if (sending_tokens.insert(channel.tile).second) configuration_.route_tokens(channel.tile);
      configuration_.address_tokens(channel);
    }
  }

  static const std::vector<int>& descriptors_of(const ChannelState& state, size_t batch) {
    return state.descriptor_sets[batch % state.descriptor_sets.size()];
  }

  void write_batch(const ChannelState& state, size_t batch) {
    const std::vector<int>& numbers = descriptors_of(state, batch);
    for (size_t index = 0; index < numbers.size(); ++index) {
      const Move& move = state.work->batches[batch].moves[index];
      machine::Descriptor descriptor = move.descriptor;
      if (state.is_shim()) descriptor.address = 0;
      if (index + 1 < numbers.size() || !state.is_shim()) {
        descriptor.next = numbers[(index + 1) % numbers.size()];
      }
      const auto position = static_cast<uint32_t>(
          configuration_.write_descriptor(state.channel().tile, numbers[index], descriptor));
      // In every kind of tile, the count of words is the lowest field of the first word.
      if (move.length_from) {
        executable_.patches.push_back(
            {Executable::PatchKind::kLength, position, *move.length_from});
      }
      if (state.is_shim()) {
        executable_.patches.push_back({Executable::PatchKind::kAddress,
                                       position + 4 * machine::kShimAddressWord, move.buffer,
                                       move.descriptor.address});
      }
    }
  }

  void start_batch(ChannelState& state) {
    const size_t batch = state.started++;
    configuration_.start_task(state.channel(), {.descriptor = descriptors_of(state, batch).front(),
                                                .repeat = state.work->batches[batch].repeat,
                                                .issue_token = state.issues_token(batch)});
  }

  void load_workers() {
    for (const Worker& worker : design_.workers) {
      const WorkerProgram& program = design_.programs[worker.program];
      configuration_.load_program(worker.tile, program.core.program);
      if (!program.core.data.empty()) {
        configuration_.write_memory(worker.tile, program.data_offset, program.core.data);
      }
    }
  }

  void write_launch_values() {
    for (const auto& [tile, ring] : design_.rings) {
      if (ring.launch_values.empty()) continue;
      size_t position = configuration_.write_memory(tile, ring.offset, Bytes(ring.slot_bytes));
      for (const size_t parameter : ring.launch_values) {
        executable_.patches.push_back({Executable::PatchKind::kValue,
                                       static_cast<uint32_t>(position),
                                       static_cast<uint32_t>(parameter)});
        position += kLaunchValueBytes;
      }
    }
  }

  void start_tiles() {
    for (ChannelState& state : channels_) {
      if (state.is_shim()) continue;
      configuration_.control_channel(state.channel(), {});
      start_batch(state);
    }
    for (const Worker& worker : design_.workers) configuration_.start_core(worker.tile);
  }

  /// The firmware can wait for only one channel at a time. It takes the one whose batch ends first,
  /// since every other channel then has work queued that reaches at least as far.
  void run_shims() {
    // A push takes the firmware as long as 100 words take a stream, so the longest input goes
    // first.
    std::vector<ChannelState*> shims;
    for (ChannelState& state : channels_) {
      if (state.is_shim()) shims.push_back(&state);
    }
    std::stable_sort(shims.begin(), shims.end(), [](const ChannelState* a, const ChannelState* b) {
      return a->urgency() > b->urgency();
    });
    for (ChannelState* state : shims) {
      while (state->started < state->descriptor_sets.size()) start_batch(*state);
    }
    for (;;) {
      ChannelState* first = nullptr;
      for (ChannelState* state : shims) {
        if (state->awaits_token() && (first == nullptr || state->ends_before(*first)))
          first = state;
      }
      if (first == nullptr) return;
      configuration_.wait_for_token(first->channel());
      ++first->finished;
      if (first->started == first->work->batches.size()) continue;
      write_batch(*first, first->started);
      start_batch(*first);
    }
  }

  const Design& design_;
  machine::Configuration configuration_;
  std::vector<ChannelState> channels_;
  /// A bit for each descriptor of each tile.
  std::array<uint64_t, machine::kTileCount> taken_descriptors_{};
  Executable executable_;
};

}  // namespace

Status check_descriptors(const Design& design) { return Emitter(design).number_descriptors(); }

Result<Executable> emit(const Design& design) { return Emitter(design).run(); }

}  // namespace heddle::xdna
