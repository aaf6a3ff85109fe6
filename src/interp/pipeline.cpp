#include "interp/pipeline.h"

#include "interp/worker.h"
#include "ir/evaluate.h"
#include "ir/pipeline.h"

namespace heddle::interp {
namespace {

using namespace ir;

constexpr int64_t kMaxFlowBytes = int64_t{1} << 31;

/// Calls `visit` with the offset of each element, in row-major order.
template <typename Visit>
void for_each_offset(std::span<const Dimension> dimensions, int64_t offset, const Visit& visit) {
  if (dimensions.empty()) return visit(offset);
  for (int64_t i = 0; i < dimensions[0].extent; ++i) {
    for_each_offset(dimensions.subspan(1), offset + i * dimensions[0].stride, visit);
  }
}

class PipelineRun {
 public:
  PipelineRun(const Module& module, const Pipeline& pipeline, std::span<const Argument> arguments,
              const Limits& limits)
      : module_(module), pipeline_(pipeline), arguments_(arguments), limits_(limits) {}

  Status run() {
    int64_t room = kMaxFlowBytes;
    for (const Flow& flow : pipeline_.flows) {
      if (flow.records * flow.record_bytes > room / flow.lanes) {
        return Error(flow.location, "the interpreter holds at most {} bytes of flows",
                     kMaxFlowBytes);
      }
      flows_.emplace_back(flow.lanes * flow.records * flow.record_bytes);
      room -= std::ssize(flows_.back());
    }
    for (const Node& node : pipeline_.nodes) {
      Status status = run_node(node);
      if (!status.ok()) return status.take_error().at(node.location);
    }
    return {};
  }

 private:
  Status run_node(const Node& node) {
    switch (node.kind) {
      case Node::Kind::kScatter:
      case Node::Kind::kBroadcast: transfer(node.window, node.outputs[0], false); break;
      case Node::Kind::kWrite: transfer(node.window, node.inputs[0], true); break;
      case Node::Kind::kFold: fold(node); break;
      case Node::Kind::kStage:
      case Node::Kind::kReduce:
        for (int64_t lane = 0; lane < node.lanes; ++lane) {
          Status status = run_lane(node, lane);
          if (status.ok()) continue;
          return status.take_error().note(
              {}, fmt::format("in lane {} of '{}'", lane, node.worker->name_text()));
        }
    }
    return {};
  }

  std::span<uint8_t> record(size_t flow, int64_t lane, int64_t index) {
    const Flow& about = pipeline_.flows[flow];
    return std::span(flows_[flow])
        .subspan((lane * about.records + index) * about.record_bytes, about.record_bytes);
  }

  void transfer(const Window& window, size_t flow, bool to_host) {
    std::vector<Dimension> dimensions = window.lanes;
    if (dimensions.empty()) dimensions.push_back({pipeline_.flows[flow].lanes, 0});
    dimensions.insert(dimensions.end(), window.sequence.begin(), window.sequence.end());
    dimensions.insert(dimensions.end(), window.record.begin(), window.record.end());
    int64_t run = pipeline_.flows[flow].element.bytes();
    for (; !dimensions.empty() && dimensions.back().stride == run; dimensions.pop_back()) {
      run *= dimensions.back().extent;
    }

    uint8_t* const host = arguments_[window.parameter].memory.data();
    uint8_t* next = flows_[flow].data();
    for_each_offset(dimensions, window.offset, [&](int64_t offset) {
      std::memcpy(to_host ? host + offset : next, to_host ? next : host + offset, run);
      next += run;
    });
  }

  void fold(const Node& node) {
    const Flow& input = pipeline_.flows[node.inputs[0]];
    const Arithmetic combine{node.combiner, Predicate::kNone, input.element, input.element};
    const int64_t size = input.element.bytes();
    const int64_t length = input.sequence.back();
    const uint8_t* const from = flows_[node.inputs[0]].data();
    Bytes& to = flows_[node.outputs[0]];
    for (int64_t offset = 0; offset < std::ssize(to); offset += size) {
      const int64_t within = offset % input.record_bytes;
      uint64_t total = 0;
      for (int64_t i = 0; i < length; ++i) {
        uint64_t element = 0;
        std::memcpy(&element, from + (offset - within) * length + i * input.record_bytes + within,
                    size);
        total = i == 0 ? element : *evaluate(combine, total, element);
      }
      std::memcpy(&to[offset], &total, size);
    }
  }

  Status run_lane(const Node& node, int64_t lane) {
    Worker worker(module_, limits_, steps_);
    HEDDLE_TRY(worker.load_globals());
    Memory& memory = worker.memory();
    const size_t globals = memory.object_count();
    for (int64_t call = 0; call < node.calls; ++call) {
      Words buffers;
      const auto gathered = std::span(node.inputs).first(node.gathered);
      const int64_t sources = gathered.empty() ? 0 : pipeline_.flows[gathered[0]].lanes;
      for (int64_t source = 0; source < sources; ++source) {
        for (const size_t flow : gathered) {
          buffers.push_back(HEDDLE_TRY(fill_slot(memory, flow, source, call)));
        }
      }
      for (const size_t flow : std::span(node.inputs).subspan(node.gathered)) {
        buffers.push_back(HEDDLE_TRY(fill_slot(memory, flow, lane, call)));
      }
      for (const size_t flow : node.outputs) {
        buffers.push_back(
            HEDDLE_TRY(memory.map(record(flow, lane, call), pipeline_.flows[flow].name)));
      }
      HEDDLE_TRY(worker.call(*node.worker, with_scalars(node, buffers)));
      memory.release_after(globals);
    }
    return {};
  }

  Words with_scalars(const Node& node, const Words& buffers) const {
    Words words;
    size_t next_scalar = 0;
    size_t next_buffer = 0;
    for (const Value parameter : node.worker->parameters()) {
      if (!node.worker->type(parameter).is_number()) {
        words.push_back(buffers[next_buffer++]);
        continue;
      }
      const Scalar& scalar = node.scalars[next_scalar++];
      const uint64_t bits = scalar.parameter ? arguments_[*scalar.parameter].bits : scalar.bits;
      words.push_back(bits & low_mask(scalar.type.bits()));
    }
    return words;
  }

  /// A worker gets its own copy of an input, which it may overwrite.
  Result<uint64_t> fill_slot(Memory& memory, size_t flow, int64_t lane, int64_t index) {
    const Flow& about = pipeline_.flows[flow];
    const std::span<uint8_t> whole = record(flow, lane, index);
    const int64_t size = about.is_sized ? load_bytes<int32_t>(whole.data()) : about.record_bytes;
    if (size > about.record_bytes || (about.is_sized && size < 4)) {
      return Error(about.location, "record {} of lane {} gives its size as {}, outside 4 to {}",
                   index, lane, size, about.record_bytes);
    }
    const uint64_t address = HEDDLE_TRY(memory.allocate(size, about.name, kSlotAlignment));
    std::memcpy(memory.find(address, size, true), whole.data(), size);
    return address;
  }

  static constexpr uint64_t kSlotAlignment = 64;

  const Module& module_;
  const Pipeline& pipeline_;
  std::span<const Argument> arguments_;
  const Limits& limits_;
  /// For each flow: lanes, then records, then bytes.
  std::vector<Bytes> flows_;
  uint64_t steps_ = 0;
};

}  // namespace

Status run_pipeline(const Function& function, std::span<const Argument> arguments,
                    const Limits& limits) {
  const Pipeline pipeline = HEDDLE_TRY(read_pipeline(function));
  for (size_t i = 0; i < arguments.size(); ++i) {
    const LaunchParameter& parameter = pipeline.parameters[i];
    if (std::ssize(arguments[i].memory) >= parameter.bytes) continue;
    return Error(function.location(), "'{}' needs {} bytes, but its argument has {}",
                 parameter.name, parameter.bytes, arguments[i].memory.size());
  }
  return PipelineRun(function.module(), pipeline, arguments, limits).run();
}

}  // namespace heddle::interp
