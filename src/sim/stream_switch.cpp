#include "sim/stream_switch.h"

#include <bit>

#include "sim/timing.h"

namespace heddle::sim {
namespace {

using machine::Port;
using machine::SlotConfig;
using enum machine::PortSide;

/// Calls `visit` with the position of each set bit, lowest first.
template <typename Visit>
void for_each_bit(uint32_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

void set_bit(uint32_t& bits, int position, bool value) {
  bits = (bits & ~(1U << position)) | uint32_t{value} << position;
}

uint32_t capacity_of(Port slave) {
  const bool follows_fifo = slave.kind == machine::PortKind::kFifo;
  return timing::kSwitchWords + (follows_fifo ? timing::kSwitchFifoWords : 0);
}

Status check_arbiter(int arbiter) {
  if (arbiter < machine::kArbiters) return {};
  return Error("names arbiter {}, but a switch has only {}", arbiter, machine::kArbiters);
}

}  // namespace

StreamSwitch::StreamSwitch(Scheduler& scheduler, machine::Tile tile)
    : scheduler_(scheduler), tile_(tile) {
  const size_t count = ports(tile.kind(), kSlave).size();
  slaves_.reserve(count);
  for (size_t i = 0; i < count; ++i) slaves_.emplace_back(*this, static_cast<int>(i));
}

StreamSink& StreamSwitch::slave(Port port) { return slaves_[index_of(kSlave, port)]; }

void StreamSwitch::attach(Port master, StreamSink* sink) {
  sinks_[index_of(kMaster, master)] = sink;
  reconnect_slaves();
}

Status StreamSwitch::configure_master(int master, machine::MasterConfig config) {
  if (config.enabled) {
    HEDDLE_TRY(config.packet ? check_arbiter(config.arbiter)
                             : check_connection(config.slave, master));
  }
  masters_[master] = config;
  set_bit(enabled_masters_, master, config.enabled);
  reconnect_slaves();
  return {};
}

void StreamSwitch::configure_slave(int slave, machine::SlaveConfig config) {
  slaves_[slave].config = config;
  set_bit(enabled_slaves_, slave, config.enabled);
  slaves_[slave].reconnect();
}

Status StreamSwitch::configure_slot(int slot, SlotConfig config) {
  if (config.enabled) HEDDLE_TRY(check_arbiter(config.arbiter));
  SlavePort& port = slaves_[slot / machine::kSlotsPerPort];
  port.slots[slot % machine::kSlotsPerPort] = config;
  port.reconnect();
  return {};
}

void StreamSwitch::configure_merge(int arbiter, std::span<const machine::MergeTurn> turns) {
  Arbiter& state = arbiters_[arbiter];
  state.turns.assign(turns.begin(), turns.end());
  std::erase_if(state.turns, [](machine::MergeTurn turn) { return turn.packets == 0; });
  state.turn = 0;
  state.packets_in_turn = 0;
  reconnect_slaves();
}

const machine::MasterConfig& StreamSwitch::master_config(Port master) const {
  return masters_[index_of(kMaster, master)];
}

const machine::SlaveConfig& StreamSwitch::slave_config(Port slave) const {
  return slaves_[index_of(kSlave, slave)].config;
}

bool StreamSwitch::routes(Port slave, int packet_id, Port master) const {
  const SlavePort& port = slaves_[index_of(kSlave, slave)];
  const SlotConfig* slot = port.find_slot(packet_id);
  return port.config.enabled && port.config.packet && slot != nullptr &&
         (packet_masters(*slot) >> index_of(kMaster, master) & 1) != 0;
}

void StreamSwitch::describe_blockages(std::vector<std::string>& lines) const {
  for (size_t i = 0; i < slaves_.size(); ++i) {
    if (const std::optional<std::string> reason = slaves_[i].blockage()) {
      lines.push_back(fmt::format("data is stuck in tile {} at slave port {}: {}", tile_.text(),
                                  port_at(kSlave, static_cast<int>(i)).text(), *reason));
    }
  }
}

int StreamSwitch::index_of(machine::PortSide side, Port port) const {
  return *port_index(tile_.kind(), side, port);
}

Port StreamSwitch::port_at(machine::PortSide side, int index) const {
  return ports(tile_.kind(), side)[index];
}

uint32_t StreamSwitch::circuit_masters(int slave) const {
  uint32_t bits = 0;
  for_each_bit(enabled_masters_, [&](int master) {
    set_bit(bits, master, !masters_[master].packet && masters_[master].slave == slave);
  });
  return bits;
}

uint32_t StreamSwitch::packet_masters(const SlotConfig& slot) const {
  uint32_t bits = 0;
  for_each_bit(enabled_masters_, [&](int master) {
    const machine::MasterConfig& config = masters_[master];
    set_bit(bits, master,
            config.packet && config.arbiter == slot.arbiter && (config.selects >> slot.select & 1));
  });
  return bits;
}

Status StreamSwitch::check_connection(int slave, int master) const {
  if (static_cast<size_t>(slave) >= slaves_.size()) {
    return Error("makes an illegal connection: there is no slave port number {}", slave);
  }
  const Port from = port_at(kSlave, slave);
  const Port to = port_at(kMaster, master);
  if (can_connect(tile_.kind(), from, to)) return {};
  return Error("makes an illegal connection: a {} tile has no path from {} to {}",
               kind_name(tile_.kind()), from.text(), to.text());
}

void StreamSwitch::reconnect_slaves() {
  for_each_bit(enabled_slaves_, [&](int slave) { slaves_[slave].reconnect(); });
}

void StreamSwitch::Arbiter::choose() {
  if (holder) return;
  const uint32_t eligible = turns.empty() ? requests : requests & 1U << turns[turn].slave;
  if (eligible == 0) return;
  const uint32_t later = eligible & ~1U << previous_holder;
  holder = std::countr_zero(later != 0 ? later : eligible);
  set_bit(requests, *holder, false);
}

void StreamSwitch::Arbiter::release() {
  previous_holder = *holder;
  holder.reset();
  if (!turns.empty() && ++packets_in_turn == turns[turn].packets) {
    packets_in_turn = 0;
    turn = (turn + 1) % turns.size();
  }
  choose();
}

StreamSwitch::SlavePort::SlavePort(StreamSwitch& owner, int index)
    : StreamSink(owner.scheduler_, capacity_of(owner.port_at(kSlave, index))),
      owner_(owner),
      index_(index) {
  slots.fill({.enabled = false});
}

void StreamSwitch::SlavePort::step() {
  if (phase_ == Phase::kLeaving) {
    Arbiter& arbiter = owner_.arbiters_[route_.arbiter];
    arbiter.release();
    if (arbiter.holder) owner_.scheduler_.wake(owner_.slaves_[*arbiter.holder]);
    phase_ = Phase::kBetween;
    reconnect();
  }
  drain();
}

void StreamSwitch::SlavePort::reconnect() {
  masters_ = 0;
  if (!config.enabled) return;
  if (phase_ == Phase::kHeader || phase_ == Phase::kBody) {
    masters_ = owner_.packet_masters(route_);
  } else if (phase_ == Phase::kBetween && !config.packet) {
    masters_ = owner_.circuit_masters(index_);
  }
  if (holds_words()) owner_.scheduler_.wake(*this);
}

const SlotConfig* StreamSwitch::SlavePort::find_slot(int packet_id) const {
  for (const SlotConfig& slot : slots) {
    if (slot.matches(packet_id)) return &slot;
  }
  return nullptr;
}

size_t StreamSwitch::SlavePort::demand() {
  size_t words = masters_ == 0 ? 0 : SIZE_MAX;
  for_each_bit(masters_, [&](int master) {
    StreamSink* sink = owner_.sinks_[master];
    words = std::min(words, sink == nullptr ? 0 : sink->room(*this));
  });
  return words;
}

size_t StreamSwitch::SlavePort::consume(Burst burst) {
  if (config.enabled && config.packet && phase_ <= Phase::kQueued) open_packet(burst.words[0]);
  burst = burst.first(std::min(burst.size(), demand()));
  if (burst.size() == 0) return 0;

  const bool starts_packet = phase_ == Phase::kHeader;
  const uint64_t start =
      std::max(burst.cycle, free_at_) + (starts_packet ? timing::kArbitrationCycles : 0);
  free_at_ = start + burst.size();
  burst.cycle = start + timing::kSwitchCycles;

  const uint32_t masters = masters_;
  if (starts_packet) phase_ = Phase::kBody;
  if (phase_ == Phase::kBody && burst.last) {
    phase_ = Phase::kLeaving;
    masters_ = 0;
    owner_.scheduler_.sleep_until(*this, free_at_);
  }
  for_each_bit(masters, [&](int master) {
    const bool drops = starts_packet && owner_.masters_[master].drop_header;
    owner_.sinks_[master]->take(burst.after(drops ? 1 : 0));
  });
  return burst.size();
}

void StreamSwitch::SlavePort::open_packet(uint32_t header) {
  if (phase_ == Phase::kBetween) {
    const SlotConfig* slot = find_slot(machine::packet_id_of_header(header));
    if (slot == nullptr) return;
    route_ = *slot;
    phase_ = Phase::kQueued;
    set_bit(owner_.arbiters_[route_.arbiter].requests, index_, true);
  }
  Arbiter& arbiter = owner_.arbiters_[route_.arbiter];
  arbiter.choose();
  if (arbiter.holder != index_) return;

  phase_ = Phase::kHeader;
  masters_ = owner_.packet_masters(route_);
  for_each_bit(masters_, [&](int master) {
    const Status status = owner_.check_connection(index_, master);
    if (status.ok()) return;
    owner_.scheduler_.fail(Error("tile {}: a packet with ID {} {}", owner_.tile_.text(),
                                 machine::packet_id_of_header(header), status.error().message()));
  });
}

std::optional<std::string> StreamSwitch::SlavePort::blockage() const {
  if (!holds_words()) return std::nullopt;
  if (!config.enabled) return "no route leads on, as the port is not enabled";
  if (config.packet && phase_ == Phase::kBetween) {
    return fmt::format("no route leads on, as no slot matches packet ID {}",
                       machine::packet_id_of_header(first_word()));
  }
  if (phase_ == Phase::kQueued) {
    const std::optional<int> holder = owner_.arbiters_[route_.arbiter].holder;
    if (!holder) return fmt::format("it is another port's turn at arbiter {}", route_.arbiter);
    return fmt::format("an unfinished packet from {} holds arbiter {}",
                       owner_.port_at(kSlave, *holder).text(), route_.arbiter);
  }
  if (masters_ == 0) return "no route leads on, as no master port takes from it";
  std::optional<std::string> reason;
  for_each_bit(masters_, [&](int master) {
    if (owner_.sinks_[master] != nullptr) return;
    reason =
        fmt::format("no route leads on, as master port {} is wired to nothing that is modelled",
                    owner_.port_at(kMaster, master).text());
  });
  return reason;
}

}  // namespace heddle::sim
