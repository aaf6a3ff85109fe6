#include "amdgpu/programs.h"

#include "common/dice.h"
#include "common/random_program.h"
#include "common/testing.h"
#include "ir/builder.h"
#include "ir/text.h"
#include "transform/pass_manager.h"

namespace heddle::testing {
namespace {

using namespace ir;
using enum Opcode;

Bytes noise(Dice& dice, size_t size) {
  Bytes bytes;
  while (bytes.size() < size) append_bytes(bytes, dice.bits());
  return bytes;
}

/// Writes `@work` with its variables in locals, and then makes those values.
class WorkerWriter {
 public:
  WorkerWriter()
      : function(module_.add_function(module_.intern("work"))),
        in(function.add_argument(function.entry(), kBuffer)),
        out(function.add_argument(function.entry(), kBuffer)),
        builder(function) {}

  Value variable(Value initial) {
    const Value local = builder.local_buffer(8, 8);
    builder.store(initial, local);
    return local;
  }
  Value input(Type type, size_t slot) { return builder.load(type, builder.advance(in, 8 * slot)); }
  void output(Value value, size_t slot) {
    builder.store(builder.resize(value, kI64, false), builder.advance(out, 8 * slot));
  }

  std::string finish() {
    must(transform::run_passes(module_, "promote"));
    return print(module_);
  }

 private:
  Module module_;

 public:
  Function& function;
  const Value in;
  const Value out;
  Builder builder;
};

class BranchWriter : WorkerWriter {
 public:
  static constexpr size_t kVariables = 8;

  explicit BranchWriter(Dice& dice) : dice_(dice) {}

  std::string write() {
    for (size_t index = 0; index < kVariables; ++index) {
      const Type type = dice_.among({kI32, kI32, kI64, kI16});
      const Value initial =
          index < kUniform ? builder.constant(type, dice_.bits()) : input(type, index);
      variables_.emplace_back(variable(initial), type);
    }
    std::vector<Value> visits;
    for (size_t count = 2 + dice_.below(14); count-- > 0;) {
      blocks_.push_back(function.add_block());
      visits.push_back(variable(builder.constant(kI32, 0)));
    }
    builder.branch(blocks_[0]);
    for (size_t index = 0; index < blocks_.size(); ++index) fill(index, visits[index]);
    return finish();
  }

 private:
  /// The first variables are made only from each other.
  static constexpr size_t kUniform = 5;

  Value read(size_t index, Type type) {
    return builder.resize(builder.load(variables_[index].second, variables_[index].first), type,
                          true);
  }

  Value test(size_t limit) {
    const Value bit = builder.binary(kAndI, read(dice_.below(limit), kI32), 1u << dice_.below(8));
    return builder.compare(Predicate::kNe, bit, builder.constant(kI32, 0));
  }

  void assign() {
    const size_t target = dice_.below(kVariables);
    const size_t limit = target < kUniform ? kUniform : kVariables;
    const auto [local, type] = variables_[target];
    Value value = builder.constant(type, dice_.bits());
    if (!dice_.one_in(4)) value = builder.binary(kMulI, read(dice_.below(limit), type), value);
    if (dice_.one_in(2)) value = builder.binary(kAddI, value, read(target, type));
    if (dice_.one_in(4)) {
      const Value condition = test(limit);
      value = builder.select(condition, value, read(target, type));
    }
    builder.store(value, local);
  }

  void fill(size_t index, Value visits) {
    builder.move_to_end(blocks_[index]);
    for (size_t count = dice_.below(4); count-- > 0;) assign();
    if (index + 1 == blocks_.size()) return leave();
    const auto later = [&] { return blocks_[index + 1 + dice_.below(blocks_.size() - index - 1)]; };
    if (dice_.one_in(6)) {
      builder.branch(later());
      return;
    }
    Value condition = test(dice_.one_in(2) ? kUniform : kVariables);
    Block other = later();
    if (dice_.one_in(3)) {
      const Value count = builder.binary(kAddI, builder.load(kI32, visits), 1);
      builder.store(count, visits);
      const Value has_fuel = builder.compare(Predicate::kUlt, count, builder.constant(kI32, 5));
      condition = dice_.one_in(2) ? has_fuel : builder.binary(kAndI, condition, has_fuel);
      other = blocks_[dice_.below(index + 1)];
    } else if (dice_.one_in(8)) {
      builder.move_to_end(other = function.add_block());
      leave();
      builder.move_to_end(blocks_[index]);
    }
    builder.cond_branch(condition, other, blocks_[index + 1]);
  }

  /// What is never written out may stay uniform across a loop that lanes leave at different times.
  void leave() {
    for (size_t index = 0; index < kVariables; ++index) {
      output(dice_.one_in(3) ? builder.constant(kI64, index) : read(index, kI64), index);
    }
    builder.return_values();
  }

  Dice& dice_;
  std::vector<std::pair<Value, Type>> variables_;
  std::vector<Block> blocks_;
};

}  // namespace

LaneProgram on_lanes(std::string worker, uint32_t lanes, Bytes in, size_t out_record_bytes) {
  worker += fmt::format(R"(
    aie2p.target<array> @array
    pipeline.def<kernel> public target(@array) @main() launch(%in: buffer, %out: buffer) {{
      %lanes = index.constant {0} : index
      %crew = group.create %lanes : index -> group
      %base = index.constant 0 : offset
      %from = buffer.view %in[%base] : buffer -> view<{0}x1x{1}xi64>
      %to = buffer.view %out[%base] : buffer -> view<{0}x1x{2}xi64>
      %records = pipeline.scatter %from across %crew : view<{0}x1x{1}xi64>, group -> pipeline.flow<tile<{1}xi64>>
      %results = pipeline.stage @work on %crew(%records) : (group, pipeline.flow<tile<{1}xi64>>) -> (pipeline.flow<tile<{2}xi64>>)
      pipeline.write %results to %to : pipeline.flow<tile<{2}xi64>>, view<{0}x1x{2}xi64>
      pipeline.return
    }})",
                        lanes, in.size() / lanes / 8, out_record_bytes / 8);
  return {std::move(worker), std::move(in), lanes * out_record_bytes};
}

LaneProgram random_on_lanes(std::string program, uint32_t lanes, uint64_t seed) {
  const std::string_view entry = "public @main(";
  program.replace(program.find(entry), entry.size(), "@random_main(");
  program += fmt::format(R"(
    func.def @work(%in: buffer, %out: buffer) {{
      %bytes = scalar.constant {} : i64
      %start = buffer.advance %in[%bytes * 1] : i64
      buffer.copy %out, %start, %bytes align(8) : i64
      func.call @random_main(%in, %out) : (buffer, buffer) -> ()
      func.return
    }})",
                         kRandomBufferBytes);
  Bytes in;
  for (uint32_t half = 0; half < 2 * lanes; ++half) {
    const Bytes part = random_buffer(seed + half);
    in.insert(in.end(), part.begin(), part.end());
  }
  return on_lanes(std::move(program), lanes, std::move(in), kRandomBufferBytes);
}

LaneProgram random_branches(uint64_t seed, uint32_t lanes) {
  constexpr size_t kRecordBytes = 8 * BranchWriter::kVariables;
  Dice dice(seed);
  std::string worker = BranchWriter(dice).write();
  return on_lanes(std::move(worker), lanes, noise(dice, lanes * kRecordBytes), kRecordBytes);
}

LaneProgram under_pressure(int scalars, int vectors, int rounds) {
  constexpr uint32_t kLanes = 5;
  WorkerWriter worker;
  Builder& builder = worker.builder;
  // Every third is a pair.
  const auto type_of = [](int index) { return index % 3 == 0 ? kI64 : kI32; };
  std::vector<Value> variables;
  for (int index = 0; index < scalars + vectors; ++index) {
    variables.push_back(worker.variable(index < scalars ? builder.constant(type_of(index), index)
                                                        : worker.input(type_of(index), index % 8)));
  }
  const Value counter = worker.variable(builder.constant(kI32, 0));
  const Value trips = builder.binary(kAndI, worker.input(kI32, 0), 3);
  const Block head = worker.function.add_block();
  const Block body = worker.function.add_block();
  const Block exit = worker.function.add_block();
  builder.branch(head);

  builder.move_to_end(head);
  const Value trip = builder.load(kI32, counter);
  builder.store(builder.binary(kAddI, trip, 1), counter);
  builder.cond_branch(builder.compare(Predicate::kUle, trip, trips), body, exit);

  builder.move_to_end(body);
  Value last = trip;
  for (int step = 0; step < rounds * (scalars + vectors); ++step) {
    const int index = step % (scalars + vectors);
    if (index == 0 && scalars > 0) last = trip;
    const Value old = builder.binary(kMulI, builder.load(type_of(index), variables[index]), 77777);
    last = builder.binary(kAddI, old, builder.resize(last, type_of(index), true));
    builder.store(last, variables[index]);
  }
  builder.branch(head);

  builder.move_to_end(exit);
  for (int index = 0; index < vectors; ++index) {
    worker.output(builder.load(type_of(scalars + index), variables[scalars + index]), index);
  }
  builder.return_values();
  Dice dice(1);
  return on_lanes(worker.finish(), kLanes, noise(dice, kLanes * 64), 8 * vectors);
}

}  // namespace heddle::testing
