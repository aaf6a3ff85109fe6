// Writes the kernels of an entry. A lane does what its tile would: it copies each record into a
// slot of its own, calls the worker, and copies the results out. A flow that only joins a host
// buffer to a stage is never stored.
#include <algorithm>

#include "ir/pipeline.h"
#include "ir/signature.h"
#include "target/dispatch/dispatch.h"
#include "target/dispatch/scratch.h"
#include "transform/passes.h"

namespace heddle::dispatch {
namespace {

using namespace ir;

/// The loader lets a host buffer start at any multiple of this.
constexpr uint32_t kHostAlignment = 4;

Function& add_kernel(Module& module, DispatchPlan& plan, std::string_view job, Place place,
                     int64_t lanes) {
  // A plain identifier suits every assembler and driver.
  std::string name = fmt::format("{}_{}", plan.entry, job);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  while (module.find_symbol(module.intern(name))) name += std::to_string(plan.dispatches.size());
  Function& kernel = module.add_function(module.intern(name));
  kernel.place = place;
  kernel.retain = true;
  kernel.inlining = Inlining::kNever;
  kernel.add_argument(kernel.entry(), kI32, module.intern("lane"));
  kernel.add_argument(kernel.entry(), kBuffer, module.intern("slots"));
  plan.dispatches.push_back({name, static_cast<uint32_t>(lanes)});
  return kernel;
}

void add_call_kernel(Module& module, DispatchPlan& plan, const Function& function) {
  Builder builder(add_kernel(module, plan, "call", function.place, 1));
  builder.place = function.place;
  Values arguments;
  for (const Value parameter : function.parameters()) {
    arguments.push_back(load_slot(builder, arguments.size(), function.type(parameter)));
  }
  const Op call = builder.call(function.name, arguments, function.result_types);
  int64_t offset = DispatchPlan::kResultsOffset;
  for (Value result : builder.function()[call].results) {
    if (builder.function().type(result) == kI1) result = builder.resize(result, kI32, false);
    builder.store(result, builder.advance(scratch_address(builder, plan), offset));
    offset += DispatchPlan::kSlotBytes;
  }
  builder.return_values();
}

/// Where each flow's records lie. A window on the parameter after the last is in scratch memory.
struct FlowPlaces {
  std::optional<Window> source;
  std::vector<Window> destinations;
};

class NodeWriter {
 public:
  NodeWriter(Function& kernel, DispatchPlan& plan, const Pipeline& pipeline,
             std::span<const FlowPlaces> places)
      : kernel_(kernel), builder_(kernel), plan_(plan), pipeline_(pipeline), places_(places) {
    builder_.place = kernel.place;
  }

  void write_stage(const Node& node) {
    struct Input {
      size_t flow;
      Value lane;
    };
    std::vector<Input> inputs;
    const int64_t sources = node.gathered > 0 ? pipeline_.flows[node.inputs[0]].lanes : 0;
    for (int64_t source = 0; source < sources; ++source) {
      for (const size_t flow : std::span(node.inputs).first(node.gathered)) {
        inputs.push_back({flow, builder_.constant(kI32, source)});
      }
    }
    for (const size_t flow : std::span(node.inputs).subspan(node.gathered)) {
      inputs.push_back({flow, lane()});
    }
    Values slots;
    for (const Input& input : inputs) slots.push_back(add_slot(input.flow));
    for (const size_t flow : node.outputs) slots.push_back(add_slot(flow));

    repeat(node.calls, [&](Value call) {
      for (size_t i = 0; i < inputs.size(); ++i) {
        read(inputs[i].flow, inputs[i].lane, call, slots[i]);
      }
      builder_.call(node.worker->name, arguments(node, builder_.assume_no_alias(slots)));
      for (size_t i = 0; i < node.outputs.size(); ++i) {
        write(node.outputs[i], call, slots[inputs.size() + i]);
      }
    });
    builder_.return_values();
  }

  void write_fold(const Node& node) {
    const Flow& flow = pipeline_.flows[node.inputs[0]];
    const Value sums = add_slot(node.outputs[0]);
    const Value terms = add_slot(node.inputs[0]);
    const int64_t length = flow.sequence.back();
    repeat(flow.records / length, [&](Value result) {
      const Value first = builder_.binary(Opcode::kMulI, result, length);
      read(node.inputs[0], lane(), first, sums);
      repeat(length - 1, [&](Value step) {
        const Value index = builder_.binary(Opcode::kAddI, first, step);
        read(node.inputs[0], lane(), builder_.binary(Opcode::kAddI, index, 1), terms);
        combine(sums, terms, flow, node.combiner);
      });
      write(node.outputs[0], result, sums);
    });
    builder_.return_values();
  }

  /// Takes a flow from `window` to its destinations.
  void write_copy(size_t flow, const Window& window) {
    const Value slot = add_slot(flow);
    repeat(pipeline_.flows[flow].records, [&](Value index) {
      move_record(pipeline_.flows[flow], window, lane(), index, slot, /*is_inward=*/true);
      write(flow, index, slot);
    });
    builder_.return_values();
  }

 private:
  Value lane() const { return kernel_.parameters()[0]; }

  Value add_slot(size_t flow) {
    const Value slot = reserve_for_lanes(builder_, plan_, plan_.dispatches.back().lanes,
                                         pipeline_.flows[flow].record_bytes);
    return builder_.named(builder_.assume_alignment(slot, kLaneAlignment),
                          pipeline_.flows[flow].name);
  }

  /// Calls `body` once, with an `i32` that counts the trips.
  void repeat(int64_t trips, const std::function<void(Value)>& body) {
    if (trips == 0) return;
    if (trips == 1) return body(builder_.constant(kI32, 0));
    const Block outer = builder_.block();
    const Value lower = builder_.constant(kIndex, 0);
    const Value upper = builder_.constant(kIndex, trips);
    const Op loop = builder_.for_loop(lower, upper, builder_.constant(kIndex, 1));
    builder_.move_to_end(kernel_[loop].regions[0]);
    body(builder_.resize(kernel_[builder_.block()].arguments[0], kI32, true));
    builder_.yield();
    builder_.move_to_end(outer);
  }

  Values arguments(const Node& node, const Values& buffers) {
    Values all;
    auto scalar = node.scalars.begin();
    const Value* buffer = buffers.begin();
    for (const Value parameter : node.worker->parameters()) {
      if (!node.worker->type(parameter).is_number()) {
        all.push_back(*buffer++);
        continue;
      }
      all.push_back(scalar->parameter ? load_slot(builder_, *scalar->parameter, scalar->type)
                                      : builder_.constant(scalar->type, scalar->bits));
      ++scalar;
    }
    return all;
  }

  void combine(Value sums, Value terms, const Flow& flow, Opcode combiner) {
    const int64_t size = flow.element.bytes();
    repeat(flow.record_bytes / size, [&](Value index) {
      const Value sum = builder_.advance(sums, index, size);
      const Value so_far = builder_.load(flow.element, sum);
      const Value term = builder_.load(flow.element, builder_.advance(terms, index, size));
      builder_.store(builder_.binary(combiner, so_far, term), sum);
    });
  }

  void read(size_t flow, Value from_lane, Value index, Value slot) {
    move_record(pipeline_.flows[flow], *places_[flow].source, from_lane, index, slot, true);
  }

  void write(size_t flow, Value index, Value slot) {
    for (const Window& window : places_[flow].destinations) {
      move_record(pipeline_.flows[flow], window, lane(), index, slot, /*is_inward=*/false);
    }
  }

  /// Moves `address` to element `index` of a row-major walk through `dimensions`.
  Value step_through(Value address, std::span<const Dimension> dimensions, Value index) {
    for (size_t i = dimensions.size(); i-- > 0;) {
      const auto [extent, stride] = dimensions[i];
      if (extent == 1) continue;
      const Value digit = i == 0 ? index : builder_.binary(Opcode::kRemUI, index, extent);
      if (stride != 0) address = builder_.advance(address, digit, stride);
      if (i > 0) index = builder_.binary(Opcode::kDivUI, index, extent);
    }
    return address;
  }

  void move_record(const Flow& flow, const Window& window, Value of_lane, Value index, Value slot,
                   bool is_inward) {
    Value address = builder_.advance(load_slot(builder_, window.parameter, kBuffer), window.offset);
    address = step_through(step_through(address, window.lanes, of_lane), window.sequence, index);

    std::span<const Dimension> outer = window.record;
    int64_t run = flow.element.bytes();
    for (; !outer.empty() && (outer.back().stride == run || outer.back().extent == 1);
         outer = outer.first(outer.size() - 1)) {
      run *= outer.back().extent;
    }
    uint64_t steps = kHostAlignment | window.offset | (outer.empty() ? 0 : run);
    for (const auto* dimensions : {&window.lanes, &window.sequence}) {
      for (const Dimension& dimension : *dimensions) steps |= dimension.stride;
    }
    for (const Dimension& dimension : outer) steps |= dimension.stride;
    const uint32_t alignment = 1U << std::countr_zero(steps);

    const Value bytes = flow.is_sized && is_inward && outer.empty() ? stated_length(flow, address)
                                                                    : builder_.constant(kI32, run);
    copy_runs(address, slot, outer, flow.record_bytes, [&](Value far, Value near) {
      builder_.copy(is_inward ? near : far, is_inward ? far : near, bytes, alignment);
    });
  }

  void copy_runs(Value far, Value near, std::span<const Dimension> dimensions, int64_t near_bytes,
                 const std::function<void(Value, Value)>& copy) {
    if (dimensions.empty()) return copy(far, near);
    const int64_t part = near_bytes / dimensions[0].extent;
    repeat(dimensions[0].extent, [&](Value index) {
      const Value far_part =
          dimensions[0].stride == 0 ? far : builder_.advance(far, index, dimensions[0].stride);
      copy_runs(far_part, builder_.advance(near, index, part), dimensions.subspan(1), part, copy);
    });
  }

  /// A lane that meets a wrong length reports it, and ends.
  Value stated_length(const Flow& flow, Value record) {
    const Value length = builder_.load(kI32, record);
    const Value beyond_first = builder_.binary(Opcode::kSubI, length, 4);
    const Value most = builder_.constant(kI32, flow.record_bytes - 4);
    const Block outer = builder_.block();
    const Op check = builder_.if_else(builder_.compare(Predicate::kUgt, beyond_first, most));
    builder_.move_to_end(kernel_[check].regions[0]);
    report_fault(builder_, plan_, flow.location,
                 fmt::format("a record of '{}' states a length that is not from 4 to {}", flow.name,
                             flow.record_bytes));
    builder_.return_values();
    builder_.move_to_end(kernel_[check].regions[1]);
    builder_.yield();
    builder_.move_to_end(outer);
    return length;
  }

  Function& kernel_;
  Builder builder_;
  DispatchPlan& plan_;
  const Pipeline& pipeline_;
  std::span<const FlowPlaces> places_;
};

bool reads_host(const Node& node) {
  return node.kind == Node::Kind::kScatter || node.kind == Node::Kind::kBroadcast;
}

Window reserve_flow(DispatchPlan& plan, const Flow& flow) {
  const int64_t size = flow.element.bytes();
  const int64_t lane_bytes = flow.records * flow.record_bytes;
  // Past the limit the sum only needs to stay past it.
  const uint64_t bytes = std::min<uint64_t>(lane_bytes, DispatchPlan::kMaxScratchBytes + 1);
  const auto offset = static_cast<int64_t>(plan.reserve(bytes * flow.lanes, kLaneAlignment));
  return {.parameter = plan.parameters.size(),
          .offset = offset,
          .lanes = {{flow.lanes, lane_bytes}},
          .sequence = {{flow.records, flow.record_bytes}},
          .record = {{flow.record_bytes / size, size}}};
}

std::vector<FlowPlaces> place_flows(DispatchPlan& plan, const Pipeline& pipeline) {
  std::vector<FlowPlaces> places(pipeline.flows.size());
  for (const Node& node : pipeline.nodes) {
    if (node.kind == Node::Kind::kWrite) {
      places[node.inputs[0]].destinations.push_back(node.window);
    } else if (reads_host(node)) {
      // A buffer that is also written is read whole before any of it changes.
      const bool is_stable = !pipeline.parameters[node.window.parameter].is_written;
      if (is_stable) places[node.outputs[0]].source = node.window;
    } else {
      for (const size_t flow : node.inputs) {
        if (places[flow].source) continue;
        places[flow].source = reserve_flow(plan, pipeline.flows[flow]);
        places[flow].destinations.push_back(*places[flow].source);
      }
    }
  }
  return places;
}

Status add_pipeline_kernels(Module& module, DispatchPlan& plan, const Function& entry) {
  const Pipeline pipeline = HEDDLE_TRY(read_pipeline(entry));
  plan.parameters = describe_launch(module, pipeline);
  for (const Flow& flow : pipeline.flows) {
    if (flow.lanes <= DispatchPlan::kMaxLanes) continue;
    return Error(flow.location, "'{}' has {} lanes; the {} target allows {}", flow.name, flow.lanes,
                 plan.target, DispatchPlan::kMaxLanes);
  }
  const std::vector<FlowPlaces> places = place_flows(plan, pipeline);
  HEDDLE_TRY(check_scratch_size(plan, entry.location()));
  const auto writer_for = [&](const Node& node, std::string_view job) {
    const Place place{module.intern(node.location.file), node.location.line, node.location.column};
    const int64_t lanes = node.worker ? node.lanes : pipeline.flows[node.outputs[0]].lanes;
    return NodeWriter(add_kernel(module, plan, job, place, lanes), plan, pipeline, places);
  };
  for (const Node& node : pipeline.nodes) {
    if (!reads_host(node) || places[node.outputs[0]].destinations.empty()) continue;
    writer_for(node, "copy").write_copy(node.outputs[0], node.window);
  }
  for (const Node& node : pipeline.nodes) {
    if (node.kind == Node::Kind::kFold) writer_for(node, "fold").write_fold(node);
    if (node.worker != nullptr) writer_for(node, node.worker->name_text()).write_stage(node);
  }
  if (plan.dispatches.empty()) return Error(entry.location(), "'{}' writes nothing", plan.entry);
  return check_scratch_size(plan, entry.location());
}

}  // namespace

Result<DispatchPlan> add_kernels(Module& module, const Function& entry, std::string_view target) {
  DispatchPlan plan{.target = std::string(target),
                    .entry = std::string(entry.name_text()),
                    .is_pipeline = entry.kind == FunctionKind::kPipeline};
  plan.scratch_bytes =
      DispatchPlan::kResultsOffset + entry.result_types.size() * DispatchPlan::kSlotBytes;
  if (plan.is_pipeline) {
    HEDDLE_TRY(add_pipeline_kernels(module, plan, entry));
  } else {
    HEDDLE_TRY(check_host_signature(entry));
    plan.parameters = describe_parameters(entry);
    plan.results = describe_results(entry);
    add_call_kernel(module, plan, entry);
  }
  module.erase_functions_if(
      [](const Function& function) { return function.kind == FunctionKind::kPipeline; });
  return plan;
}

void keep_only_kernels(Module& module, const DispatchPlan& plan) {
  for (const auto& function : module.functions()) function->is_public = function->retain = false;
  for (const auto& global : module.globals()) global->is_public = false;
  for (const Dispatch& dispatch : plan.dispatches) {
    module.find_function(dispatch.kernel)->retain = true;
  }
  transform::remove_unused_symbols(module, {}).take();
}

Status refuse_pipelines(const Module& module) {
  for (const auto& function : module.functions()) {
    if (function->kind != FunctionKind::kPipeline) continue;
    return Error(function->location(), "the sources have more than one pipeline")
        .hint("choose one with --entry NAME");
  }
  return {};
}

}  // namespace heddle::dispatch
