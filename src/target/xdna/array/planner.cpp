#include "target/xdna/array/planner.h"

#include <algorithm>
#include <array>

#include "ir/observer.h"
#include "ir/signature.h"
#include "target/xdna/array/emit.h"
#include "target/xdna/array/network.h"
#include "target/xdna/array/races.h"
#include "target/xdna/array/report.h"
#include "target/xdna/array/router.h"
#include "target/xdna/array/single_call.h"

namespace heddle::xdna {
namespace {

Status check_signature(const ir::Function& function) {
  HEDDLE_TRY(ir::check_host_signature(function));
  const size_t slots = function.parameters().size() + function.result_types.size();
  if (slots * Executable::Frame::kSlotBytes > kFrame.capacity) {
    return Error(function.location(), "'{}' has too many parameters", function.name_text());
  }
  return {};
}

Result<Executable> plan_function(const ir::Function& function, ProgramSet& programs) {
  HEDDLE_TRY(check_signature(function));
  Design design = HEDDLE_TRY(design_single_call(function, programs));
  HEDDLE_TRY(route_streams(design.columns, design.streams));
  Executable executable = HEDDLE_TRY(emit(design));

  executable.entry = plain_name(function.name_text());
  executable.frame = kFrame;
  executable.parameters = ir::describe_parameters(function);
  executable.results = ir::describe_results(function);
  executable.plan_json = report_plan(executable, design, {});
  return executable;
}

/// A plan, but for its programs.
struct Layout {
  Partition partition;
  Design design;
};

Result<Design> place_and_route(const Partition& partition, const Traffic& traffic) {
  Design design{.columns = traffic.columns};
  for (size_t index = 0; index < partition.crews.size(); ++index) {
    const Crew& crew = partition.crews[index];
    for (int lane = 0; lane < crew.lanes; ++lane) {
      const machine::Tile tile = traffic.tiles[index][lane];
      design.workers.push_back({tile, crew.name, lane});
      for (const Ring& ring : crew.rings) design.rings.push_back({tile, ring});
    }
  }
  HEDDLE_TRY(build_network(partition, traffic, design));
  HEDDLE_TRY(check_descriptors(design));
  HEDDLE_TRY(route_streams(design.columns, design.streams));
  return design;
}

/// Fewer columns leave more of the NPU to others. Each further one brings more of everything.
Result<Design> design_narrowest(const Partition& partition) {
  for (int least_columns = 1;;) {
    const Traffic traffic = HEDDLE_TRY(plan_traffic(partition, least_columns));
    Result<Design> design = place_and_route(partition, traffic);
    if (design.ok() || traffic.columns == machine::kColumns) return design;
    least_columns = traffic.columns + 1;
  }
}

/// Strategies that give equal outlines give equal plans.
using Outline = std::array<int64_t, 5>;

Outline outline_of(const Partition& partition) {
  int64_t parcels = 0;
  int64_t multicasts = 0;
  for (const Link& link : partition.links) {
    parcels += link.parcels();
    multicasts += link.is_multicast ? 1 : 0;
  }
  return {std::ssize(partition.crews), std::ssize(partition.links), parcels, multicasts,
          partition.idle_shim_channels};
}

/// Tries each strategy that makes a difference. If none fits, the first reason is the one that
/// describes the pipeline as it was written.
Result<Layout> find_layout(const ir::Pipeline& pipeline) {
  std::vector<Outline> tried;
  const auto attempt = [&](const Strategy& strategy) -> Result<Layout> {
    Roster roster = HEDDLE_TRY(form_crews(pipeline, strategy));
    Partition partition = HEDDLE_TRY(wire(pipeline, std::move(roster), strategy));
    const Outline outline = outline_of(partition);
    if (std::ranges::count(tried, outline) > 0) return Error("this has been tried");
    tried.push_back(outline);

    for (Crew& crew : partition.crews) HEDDLE_TRY(lay_out(crew));
    Design design = HEDDLE_TRY(design_narrowest(partition));
    return Layout{std::move(partition), std::move(design)};
  };
  Result<Layout> first = attempt({});
  for (int idle = 0; !first.ok() && idle <= machine::kColumns; idle += 2) {
    for (unsigned retreat = idle == 0 ? 1 : 0; retreat < 8; ++retreat) {
      Result<Layout> next = attempt({.joins_stages = (retreat & 4) != 0,
                                     .stacks_crews = (retreat & 2) == 0,
                                     .sends_once = (retreat & 1) == 0,
                                     .idle_shim_channels = idle});
      if (next.ok()) return next;
    }
  }
  return first;
}

std::vector<uint32_t> ring_offsets(const Partition& partition) {
  std::vector<uint32_t> offsets;
  for (const Crew& crew : partition.crews) {
    for (const Ring& ring : crew.rings) offsets.push_back(ring.offset);
  }
  return offsets;
}

/// Compiling takes the longest, so it waits until all else is known to fit.
Result<Executable> plan_pipeline(const ir::Function& function, ProgramSet& programs) {
  const ir::Pipeline pipeline = HEDDLE_TRY(ir::read_pipeline(function));
  const ir::Phase phase(function.module(), "place");
  auto [partition, design] = HEDDLE_TRY(find_layout(pipeline));
  HEDDLE_TRY(check_races(pipeline));

  phase.next("workers");
  const std::vector<uint32_t> guessed = ring_offsets(partition);
  const std::vector<size_t> numbers = HEDDLE_TRY(programs.add_crews(pipeline, partition.crews));
  if (ring_offsets(partition) != guessed) design = HEDDLE_TRY(design_narrowest(partition));
  design.programs = programs.programs();
  auto worker = design.workers.begin();
  for (size_t crew = 0; crew < numbers.size(); ++crew) {
    for (int lane = 0; lane < partition.crews[crew].lanes; ++lane)
      worker++->program = numbers[crew];
  }

  phase.next("transaction");
  Executable executable = HEDDLE_TRY(emit(design));
  executable.entry = plain_name(function.name_text());
  executable.parameters = ir::describe_launch(function.module(), pipeline);
  phase.next("report");
  executable.plan_json = report_plan(executable, design, pipeline.flows);
  return executable;
}

}  // namespace

Result<Executable> plan(ir::Module& module, const ir::Function& entry,
                        const CoreCompiler& compile) {
  ProgramSet programs(module, compile);
  Result<Executable> executable = entry.kind == ir::FunctionKind::kPipeline
                                      ? plan_pipeline(entry, programs)
                                      : plan_function(entry, programs);
  if (!executable.ok()) return executable.take_error().at(entry.location());
  return executable;
}

}  // namespace heddle::xdna
