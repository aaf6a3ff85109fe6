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

/// One turn of the loop is one call of the crew's most frequent step. A step that runs less often,
/// downstream of a fold, runs in the last turn of its period.
class CrewWriter {
 public:
  CrewWriter(ir::Function& entry, const ir::Pipeline& pipeline, const Crew& crew)
      : entry_(entry), builder_(entry), pipeline_(pipeline), crew_(crew) {}

  void write() {
    builder_.place = entry_.place;
    if (crew_.calls > 1) {
      const Value lower = builder_.constant(ir::kIndex, 0);
      const Value upper = builder_.constant(ir::kIndex, crew_.calls);
      loop_ = builder_.for_loop(lower, upper, builder_.constant(ir::kIndex, 1));
      builder_.move_to_end(entry_[loop_].regions[0]);
    }
    addresses_.resize(crew_.rings.size());
    for (const Step& step : crew_.steps) write_step(step);
    if (loop_) {
      builder_.yield(next_values_);
      builder_.move_to_end(entry_.entry());
    }
    builder_.return_values();
  }

 private:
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

  /// Gives a ring the address of its current slot, of which `records` are used in all.
  void track_slot(size_t index, int64_t records) {
    const Ring& ring = crew_.rings[index];
    if (addresses_[index]) return;
    const Value when = ring.slots > 1 ? is_due(records) : Value{};
    addresses_[index] = cycle(kOwnMemoryAddress + ring.offset, ring.stride(), ring.slots, when);
  }

  Value slot(size_t ring) { return buffer_at(builder_, addresses_[ring], kSlotAlignment); }

  void use_locks(Opcode opcode, const std::vector<size_t>& rings, int party) {
    for (const size_t ring : rings) {
      const LockCircle& locks = crew_.rings[ring].locks;
      if (locks.parties == 0) continue;
      use_lock(builder_, opcode, machine::kOwnCoreWindow,
               opcode == Opcode::kAcquire ? locks.acquired_by(party) : locks.released_by(party));
    }
  }

  void publish_outputs(const Step& step) {
    for (const Step::Copy& copy : step.copies) {
      const Ring& target = crew_.rings[copy.to];
      const Value to = buffer_at(builder_, kOwnMemoryAddress + target.offset);
      const Value from = slot(copy.from);
      builder_.copy(to, from, builder_.constant(ir::kI32, target.slot_bytes), kSlotAlignment);
    }
    use_locks(Opcode::kRelease, step.outputs, kFillingParty);
  }

  void write_step(const Step& step) {
    const ir::Node& node = *step.node;
    builder_.place = {entry_.module().intern(node.location.file), node.location.line,
                      node.location.column};
    for (const size_t ring : step.inputs) track_slot(ring, step.calls);
    const int64_t results = pipeline_.flows[node.outputs.front()].records;
    for (const size_t ring : step.outputs) track_slot(ring, results);
    if (node.kind == ir::Node::Kind::kFold) return write_fold(step, results);

    only_if(is_due(step.calls), [&] {
      use_locks(Opcode::kAcquire, step.inputs, kFirstDrainingParty);
      use_locks(Opcode::kAcquire, step.outputs, kFillingParty);
      builder_.call(node.worker->name, arguments(step));
      publish_outputs(step);
      use_locks(Opcode::kRelease, step.inputs, kFirstDrainingParty);
    });
  }

  ir::Values arguments(const Step& step) {
    const ir::Node& node = *step.node;
    ir::Values buffers;
    const int64_t sources = node.gathered > 0 ? pipeline_.flows[node.inputs[0]].lanes : 0;
    for (int64_t lane = 0; lane < sources; ++lane) {
      for (size_t operand = 0; operand < node.gathered; ++operand) {
        const auto offset =
            static_cast<uint32_t>(lane * pipeline_.flows[node.inputs[operand]].record_bytes);
        const Value address =
            builder_.binary(Opcode::kAddI, addresses_[step.inputs[operand]], offset);
        const uint32_t alignment = 1U << std::countr_zero(offset | kSlotAlignment);
        buffers.push_back(buffer_at(builder_, address, alignment));
      }
    }
    for (size_t operand = node.gathered; operand < step.inputs.size(); ++operand) {
      buffers.push_back(slot(step.inputs[operand]));
    }
    for (const size_t ring : step.outputs) buffers.push_back(slot(ring));
    return builder_.assume_no_alias(buffers);
  }

  /// The sum grows in its output slot, which is held from the first term to the last.
  void write_fold(const Step& step, int64_t sums) {
    const ir::Flow& flow = pipeline_.flows[step.node->inputs[0]];
    const Value due = is_due(step.calls);
    const Value is_last = is_due(sums);
    const Value is_first = equals(cycle(0, 1, step.calls / sums, due), 0);
    only_if(due, [&] {
      use_locks(Opcode::kAcquire, step.inputs, kFirstDrainingParty);
      only_if(is_first, [&] { use_locks(Opcode::kAcquire, step.outputs, kFillingParty); });
      const ir::Values buffers = arguments(step);
      either(
          is_first,
          [&] {
            builder_.copy(buffers[1], buffers[0], builder_.constant(ir::kI32, flow.record_bytes),
                          kSlotAlignment);
          },
          [&] { combine(buffers[1], buffers[0], flow, step.node->combiner); });
      only_if(is_last, [&] { publish_outputs(step); });
      use_locks(Opcode::kRelease, step.inputs, kFirstDrainingParty);
    });
  }

  void combine(Value sums, Value terms, const ir::Flow& flow, Opcode combiner) {
    const int64_t element_bytes = flow.element.bytes();
    const ir::Block outer = builder_.block();
    const Value lower = builder_.constant(ir::kIndex, 0);
    const Value upper = builder_.constant(ir::kIndex, flow.record_bytes / element_bytes);
    const ir::Op loop = builder_.for_loop(lower, upper, builder_.constant(ir::kIndex, 1));
    builder_.move_to_end(entry_[loop].regions[0]);
    const Value index = entry_[builder_.block()].arguments[0];
    const Value sum = builder_.advance(sums, index, element_bytes);
    const Value so_far = builder_.load(flow.element, sum);
    const Value term = builder_.load(flow.element, builder_.advance(terms, index, element_bytes));
    builder_.store(builder_.binary(combiner, so_far, term), sum);
    builder_.yield();
    builder_.move_to_end(outer);
  }

  ir::Function& entry_;
  ir::Builder builder_;
  const ir::Pipeline& pipeline_;
  const Crew& crew_;
  ir::Op loop_;
  ir::Values next_values_;
  std::vector<Value> addresses_;
  std::map<int64_t, Value> due_by_period_;
};

}  // namespace

void write_crew_entry(ir::Function& entry, const ir::Pipeline& pipeline, const Crew& crew) {
  CrewWriter(entry, pipeline, crew).write();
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
    } else if (type == ir::kI1) {
      arguments.push_back(builder.resize(builder.load(ir::kI8, next_slot()), type, false));
    } else {
      arguments.push_back(builder.load(type, next_slot()));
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
