#include "target/xdna/array/entry.h"

#include <algorithm>
#include <map>

#include "ir/builder.h"

namespace heddle::xdna {
namespace {

using ir::Opcode;
using ir::Predicate;
using ir::Value;

void use_lock(ir::Builder& builder, Opcode opcode, int window, int lock) {
  const Value number = builder.constant(ir::kI32, machine::core_window_first_lock(window) + lock);
  const Value amount = builder.constant(ir::kI32, opcode == Opcode::kAcquire ? -1 : 1);
  builder.create(opcode, {number, amount});
}

Value buffer_at(ir::Builder& builder, Value address, uint32_t alignment) {
  return builder.assume_alignment(builder.cast(Opcode::kFromAddress, address, ir::kBuffer),
                                  alignment);
}

Value buffer_at(ir::Builder& builder, uint32_t address) {
  return buffer_at(builder, builder.constant(ir::kI32, address), kSlotAlignment);
}

/// A number from the eight bytes in which a loader has put it.
Value load_launch_value(ir::Builder& builder, ir::Type type, Value slot) {
  if (type != ir::kI1) return builder.load(type, slot);
  return builder.resize(builder.load(ir::kI8, slot), type, false);
}

/// One turn of the loop is one call of the crew's most frequent step. A step that runs less often,
/// downstream of a fold, runs in the last turn of its period.
class CrewWriter {
 public:
  CrewWriter(ir::Function& entry, const ir::Pipeline& pipeline, std::span<const Crew> crews,
             size_t crew)
      : entry_(entry), builder_(entry), pipeline_(pipeline), crews_(crews), crew_(crews[crew]) {}

  void write() {
    builder_.place = entry_.place;
    if (crew_.calls > 1) {
      const Value lower = builder_.constant(ir::kIndex, 0);
      const Value upper = builder_.constant(ir::kIndex, crew_.calls);
      loop_ = builder_.for_loop(lower, upper, builder_.constant(ir::kIndex, 1));
      builder_.move_to_end(entry_[loop_].regions[0]);
    }
    for (const Step& step : crew_.steps) write_step(step);
    if (loop_) {
      builder_.yield(next_values_);
      builder_.move_to_end(entry_.entry());
    }
    builder_.return_values();
  }

 private:
  /// A port in the current turn. No condition means always.
  struct Slot {
    Port port;
    int party = 0;
    Value address;
    /// Counts the runs of the step within the port's period.
    Value phase;
    Value is_first;
    Value is_last;
    /// It is acquired before the loop, and never passed on.
    bool is_permanent = false;
  };

  /// A value that goes round `first`, `first + stride`, ... in `count` steps. It steps after the
  /// turns in which `when` holds; no condition means always.
  Value cycle(uint32_t first, uint32_t stride, int64_t count, Value when) {
    if (count == 1) return builder_.constant(ir::kI32, first);
    const Value start = ir::Builder(entry_, loop_).constant(ir::kI32, first);
    entry_.add_operand(loop_, start);
    entry_.add_result(loop_, ir::kI32);
    const Value current = entry_.add_argument(entry_[loop_].regions[0], ir::kI32);

    const Value stepped = builder_.binary(Opcode::kAddI, current, stride);
    const Value next = builder_.select(equals(stepped, first + stride * count), start, stepped);
    next_values_.push_back(when ? builder_.select(when, next, current) : next);
    return current;
  }

  Value equals(Value value, int64_t number) {
    return builder_.compare(Predicate::kEq, value, builder_.constant(ir::kI32, number));
  }

  /// Whether this turn ends one of `times` equal periods; no condition if each turn does.
  Value is_due(int64_t times) {
    const int64_t period = crew_.calls / times;
    if (period == 1) return {};
    Value& due = due_by_period_[period];
    if (!due) due = equals(cycle(0, 1, period, {}), period - 1);
    return due;
  }

  template <typename Body>
  void only_if(Value condition, Body body) {
    if (!condition) return body();
    either(condition, body, [] {});
  }

  template <typename Then, typename Else>
  void either(Value condition, Then then_body, Else else_body) {
    const ir::Block outer = builder_.block();
    const ir::Op branch = builder_.if_else(condition);
    builder_.move_to_end(entry_[branch].regions[0]);
    then_body();
    builder_.yield();
    builder_.move_to_end(entry_[branch].regions[1]);
    else_body();
    builder_.yield();
    builder_.move_to_end(outer);
  }

  const Ring& ring_of(Port port) const { return crews_[port.crew].rings[port.ring]; }

  /// The window through which the core sees a port's memory and locks.
  int window_of(Port port) const {
    constexpr machine::Tile kCore{0, machine::kFirstComputeRow + 1};
    const int rise = port.crew == crew_.above ? 1 : port.crew == crew_.below ? -1 : 0;
    return *machine::core_window_of(kCore, {kCore.column, kCore.row + rise});
  }

  uint32_t first_address(Port port) const {
    return machine::core_window_address(window_of(port)) + ring_of(port).offset;
  }

  Slot track(const Step& step, Port port, int party) {
    const Ring& ring = ring_of(port);
    const int64_t uses = step.calls / port.period;
    Slot slot{.port = port, .party = party};
    slot.address = cycle(first_address(port), ring.stride(), ring.slots,
                         ring.slots > 1 ? is_due(uses) : Value{});
    if (port.period == 1) return slot;

    slot.is_permanent = uses == 1 && party != kFillingParty && step.kind != Step::Kind::kUnpack;
    if (slot.is_permanent) {
      ir::Builder ahead(entry_, loop_);
      use_lock(ahead, Opcode::kAcquire, window_of(port), ring.locks.acquired_by(party));
      return slot;
    }
    slot.phase = cycle(0, 1, port.period, is_due(step.calls));
    slot.is_first = equals(slot.phase, 0);
    slot.is_last = is_due(uses);
    return slot;
  }

  Value buffer_of(const Slot& slot) { return buffer_at(builder_, slot.address, kSlotAlignment); }

  void acquire(const Slot& slot) {
    const Ring& ring = ring_of(slot.port);
    if (ring.locks.parties == 0 || slot.is_permanent) return;
    only_if(slot.is_first, [&] {
      use_lock(builder_, Opcode::kAcquire, window_of(slot.port),
               ring.locks.acquired_by(slot.party));
      // DMA moves whole words, so the bytes after an odd record need a value.
      if (slot.party != kFillingParty || ring.slot_bytes % kWordBytes == 0) return;
      const Value last_word =
          builder_.advance(buffer_of(slot), ring.slot_bytes / kWordBytes * kWordBytes);
      builder_.store(builder_.constant(ir::kI32, 0), last_word);
    });
  }

  void release(const Step& step, const Slot& slot) {
    if (slot.is_permanent) return;
    const Ring& ring = ring_of(slot.port);
    only_if(slot.is_last, [&] {
      for (const auto& [from, to] : step.copies) {
        if (&ring_of(from) != &ring) continue;
        const Value target = buffer_at(builder_, first_address(to));
        copy(target, buffer_of(slot), ring.slot_bytes, kSlotAlignment);
      }
      if (ring.locks.parties == 0) return;
      use_lock(builder_, Opcode::kRelease, window_of(slot.port),
               ring.locks.released_by(slot.party));
    });
  }

  void copy(Value to, Value from, int64_t bytes, uint32_t alignment) {
    builder_.copy(to, from, builder_.constant(ir::kI32, bytes), alignment);
  }

  void write_step(const Step& step) {
    const ir::Node& node = *step.node;
    builder_.place = {entry_.module().intern(node.location.file), node.location.line,
                      node.location.column};
    std::vector<Slot> inputs;
    std::vector<Slot> outputs;
    for (const Port port : step.inputs) inputs.push_back(track(step, port, kFirstDrainingParty));
    for (const Port port : step.outputs) outputs.push_back(track(step, port, kFillingParty));

    only_if(is_due(step.calls), [&] {
      for (const Slot& slot : inputs) acquire(slot);
      for (const Slot& slot : outputs) acquire(slot);
      switch (step.kind) {
        case Step::Kind::kCall: call(node, inputs, outputs); break;
        case Step::Kind::kFold: fold(node, inputs[0], outputs[0]); break;
        case Step::Kind::kUnpack: repack(inputs[0], outputs[0], /*packs=*/false); break;
        case Step::Kind::kPack: repack(outputs[0], inputs[0], /*packs=*/true); break;
      }
      for (const Slot& slot : outputs) release(step, slot);
      for (const Slot& slot : inputs) release(step, slot);
    });
  }

  void repack(const Slot& parcel, const Slot& single, bool packs) {
    const uint32_t bytes = ring_of(single.port).slot_bytes;
    const Value within = builder_.advance(buffer_of(parcel), parcel.phase, bytes);
    const Value apart = buffer_of(single);
    copy(packs ? within : apart, packs ? apart : within, bytes, 1U << std::countr_zero(bytes));
  }

  Value value_of(const ir::Scalar& scalar) {
    if (!scalar.parameter) return builder_.constant(scalar.type, scalar.bits);
    const Ring& ring = crew_.rings.front();
    const auto index =
        std::ranges::find(ring.launch_values, *scalar.parameter) - ring.launch_values.begin();
    const Value values = buffer_at(builder_, kOwnMemoryAddress + ring.offset);
    return load_launch_value(builder_, scalar.type,
                             builder_.advance(values, index * kLaunchValueBytes));
  }

  void call(const ir::Node& node, std::span<const Slot> inputs, std::span<const Slot> outputs) {
    ir::Values buffers;
    const int64_t sources = node.gathered > 0 ? pipeline_.flows[node.inputs[0]].lanes : 0;
    for (int64_t lane = 0; lane < sources; ++lane) {
      for (size_t operand = 0; operand < node.gathered; ++operand) {
        const auto offset =
            static_cast<uint32_t>(lane * Link::padded_bytes(pipeline_.flows[node.inputs[operand]]));
        const Value address = builder_.binary(Opcode::kAddI, inputs[operand].address, offset);
        const uint32_t alignment = 1U << std::countr_zero(offset | kSlotAlignment);
        buffers.push_back(buffer_at(builder_, address, alignment));
      }
    }
    for (const Slot& slot : inputs.subspan(node.gathered)) buffers.push_back(buffer_of(slot));
    for (const Slot& slot : outputs) buffers.push_back(buffer_of(slot));
    buffers = builder_.assume_no_alias(buffers);

    ir::Values arguments;
    size_t next_scalar = 0;
    size_t next_buffer = 0;
    for (const Value parameter : node.worker->parameters()) {
      const ir::ValueData& wanted = (*node.worker)[parameter];
      arguments.push_back(wanted.type.is_number() ? value_of(node.scalars[next_scalar++])
                                                  : buffers[next_buffer++]);
      entry_[arguments.back()].name = wanted.name;
    }
    builder_.call(node.worker->name, arguments);
  }

  /// The sum grows in its output slot, which is held from the first term to the last.
  void fold(const ir::Node& node, const Slot& term, const Slot& sum) {
    const ir::Flow& flow = pipeline_.flows[node.inputs[0]];
    const Value from = buffer_of(term);
    const ir::Values buffers = builder_.assume_no_alias({from, buffer_of(sum)});
    const auto start = [&] { copy(buffers[1], buffers[0], flow.record_bytes, kSlotAlignment); };
    if (!sum.is_first) return start();
    either(sum.is_first, start, [&] { combine(buffers[1], buffers[0], flow, node.combiner); });
  }

  void combine(Value sums, Value terms, const ir::Flow& flow, Opcode combiner) {
    const ir::Type vector = ir::vector_type(flow.element, kSlotAlignment / flow.element.bytes());
    const bool fills_vectors =
        vector && flow.element != ir::kI1 && flow.record_bytes % kSlotAlignment == 0;
    const ir::Type piece = fills_vectors ? vector : flow.element;
    const int64_t piece_bytes = fills_vectors ? kSlotAlignment : flow.element.bytes();
    const ir::Block outer = builder_.block();
    const Value lower = builder_.constant(ir::kIndex, 0);
    const Value upper = builder_.constant(ir::kIndex, flow.record_bytes / piece_bytes);
    const ir::Op loop = builder_.for_loop(lower, upper, builder_.constant(ir::kIndex, 1));
    builder_.move_to_end(entry_[loop].regions[0]);
    const Value index = entry_[builder_.block()].arguments[0];
    const Value sum = builder_.advance(sums, index, piece_bytes);
    const Value so_far = builder_.load(piece, sum);
    const Value term = builder_.load(piece, builder_.advance(terms, index, piece_bytes));
    builder_.store(builder_.binary(combiner, so_far, term), sum);
    builder_.yield();
    builder_.move_to_end(outer);
  }

  ir::Function& entry_;
  ir::Builder builder_;
  const ir::Pipeline& pipeline_;
  std::span<const Crew> crews_;
  const Crew& crew_;
  ir::Op loop_;
  ir::Values next_values_;
  std::map<int64_t, Value> due_by_period_;
};

}  // namespace

void write_crew_entry(ir::Function& entry, const ir::Pipeline& pipeline,
                      std::span<const Crew> crews, size_t crew) {
  CrewWriter(entry, pipeline, crews, crew).write();
}

void write_function_entry(ir::Function& entry, const ir::Function& function, int windows,
                          LockCircle locks, int party) {
  ir::Builder builder(entry);
  builder.place = entry.place;
  for (int window = 0; window < windows; ++window) {
    use_lock(builder, Opcode::kAcquire, window, locks.acquired_by(party));
  }

  const Value frame = buffer_at(builder, machine::core_window_address(0));
  int64_t slots = 0;
  const auto next_slot = [&] {
    return builder.advance(frame, slots++ * Executable::Frame::kSlotBytes);
  };
  ir::Values arguments;
  ir::Values buffers;
  for (const Value parameter : function.parameters()) {
    const ir::Type type = function.type(parameter);
    if (type == ir::kBuffer) {
      const Value address = builder.load(ir::kI32, next_slot());
      arguments.push_back(buffer_at(builder, address, Executable::Frame::kAlignment));
      buffers.push_back(arguments.back());
    } else {
      arguments.push_back(load_launch_value(builder, type, next_slot()));
    }
  }
  if (!buffers.empty()) {
    const ir::Values distinct = builder.assume_no_alias(buffers);
    size_t next = 0;
    for (Value& argument : arguments) {
      if (entry.type(argument) == ir::kBuffer) argument = distinct[next++];
    }
  }
  const ir::Op call = builder.call(function.name, arguments, function.result_types);
  for (const Value result : entry[call].results) {
    const Value stored =
        entry.type(result) == ir::kI1 ? builder.resize(result, ir::kI32, false) : result;
    builder.store(stored, next_slot());
  }

  for (int window = 0; window < windows; ++window) {
    use_lock(builder, Opcode::kRelease, window, locks.released_by(party));
  }
  builder.return_values();
}

}  // namespace heddle::xdna
