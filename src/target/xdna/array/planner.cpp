#include "target/xdna/array/planner.h"

#include "ir/signature.h"
#include "target/xdna/array/emit.h"
#include "target/xdna/array/network.h"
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

/// Everything that depends on how many columns there are.
Result<Executable> place_and_route(const Partition& partition, const Traffic& traffic,
                                   std::span<const size_t> program_of_crew, Design& design) {
  design.columns = traffic.columns;
  for (size_t index = 0; index < partition.crews.size(); ++index) {
    const Crew& crew = partition.crews[index];
    for (int lane = 0; lane < crew.lanes; ++lane) {
      const machine::Tile tile = traffic.tiles[index][lane];
      design.workers.push_back({tile, crew.name, lane, program_of_crew[index]});
      for (const Ring& ring : crew.rings) design.rings.push_back({tile, ring});
    }
  }
  HEDDLE_TRY(build_network(partition, traffic, design));
  HEDDLE_TRY(route_streams(design.columns, design.streams));
  return emit(design);
}

Result<Executable> plan_crews(const ir::Function& function, const ir::Pipeline& pipeline,
                              Partition& partition, ProgramSet programs) {
  std::vector<size_t> program_of_crew;
  for (Crew& crew : partition.crews) {
    program_of_crew.push_back(HEDDLE_TRY(programs.add_crew(pipeline, crew)));
  }

  // Fewer columns leave more of the NPU to others. Each further one brings more of everything.
  for (int least_columns = 1;;) {
    const Traffic traffic = HEDDLE_TRY(plan_traffic(partition, least_columns));
    Design design{.programs = programs.programs()};
    Result<Executable> executable = place_and_route(partition, traffic, program_of_crew, design);
    if (executable.ok()) {
      executable->entry = plain_name(function.name_text());
      executable->parameters = ir::describe_launch(function.module(), pipeline);
      executable->plan_json = report_plan(*executable, design, pipeline.flows);
    }
    if (executable.ok() || traffic.columns == machine::kColumns) return executable;
    least_columns = traffic.columns + 1;
  }
}

Result<Executable> plan_pipeline(const ir::Function& function, const ProgramSet& no_programs) {
  const ir::Pipeline pipeline = HEDDLE_TRY(ir::read_pipeline(function));
  Partition apart = HEDDLE_TRY(form_crews(pipeline, Joining::kWhenTilesRunOut));
  Result<Executable> executable = plan_crews(function, pipeline, apart, no_programs);
  if (executable.ok()) return executable;

  // Stages that share a tile need no streams between them. If that fails too, the first reason is
  // the one that describes the pipeline as it was written.
  Result<Partition> joined = form_crews(pipeline, Joining::kAlways);
  if (!joined.ok() || joined->crews.size() == apart.crews.size()) return executable;
  Result<Executable> second = plan_crews(function, pipeline, *joined, no_programs);
  return second.ok() ? std::move(second) : std::move(executable);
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
