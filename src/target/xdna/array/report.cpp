#include "target/xdna/array/report.h"

#include "support/json.h"
#include "support/parameter_forms.h"

namespace heddle::xdna {
namespace {

using machine::Tile;

Json at_tile(Tile tile) { return Json::object().add("column", tile.column).add("row", tile.row); }

Json region(std::string_view name, uint64_t offset, uint64_t bytes, uint32_t slots) {
  return Json::object()
      .add("name", name)
      .add("address", offset)
      .add("bytes", bytes)
      .add("slots", slots);
}

/// Adds the rings of `tile` to `memory`, and returns their size.
uint64_t add_rings(Json& memory, const Design& design, Tile tile) {
  uint64_t bytes = 0;
  for (const auto& [owner, ring] : design.rings) {
    if (owner != tile) continue;
    memory.push(region(ring.name, ring.offset, ring.bytes(), ring.slots));
    bytes += ring.bytes();
  }
  return bytes;
}

Json describe_workers(const Design& design) {
  Json workers = Json::array();
  Json memory = Json::array();
  uint64_t ring_bytes = 0;
  for (const Worker& worker : design.workers) {
    const auto& [name, data_offset, core] = design.programs[worker.program];
    // The further lanes of a crew follow, and have the same memory map.
    if (worker.lane == 0) {
      memory = Json::array();
      ring_bytes = add_rings(memory, design, worker.tile);
      if (!core.data.empty())
        memory.push(region("(static data)", data_offset, core.data.size(), 1));
      if (core.stack_bytes > 0) {
        memory.push(region("(stack)", core.stack_address - kOwnMemoryAddress, core.stack_bytes, 1));
      }
    }
    workers.push(at_tile(worker.tile)
                     .add("lane", worker.lane)
                     .add("group", worker.name)
                     .add("program", name)
                     .add("program_bytes", core.program.size())
                     .add("data_bytes", ring_bytes + core.memory_bytes())
                     .add("spills", core.spills)
                     .add("memory", memory));
  }
  return workers;
}

Json describe_memory_tiles(const Design& design) {
  Json tiles = Json::array();
  for (int column = 0; column < design.columns; ++column) {
    const Tile tile{column, machine::kMemoryRow};
    Json memory = Json::array();
    const uint64_t bytes = add_rings(memory, design, tile);
    if (bytes > 0) tiles.push(at_tile(tile).add("data_bytes", bytes).add("memory", memory));
  }
  return tiles;
}

Json describe(machine::Channel channel) {
  return at_tile(channel.tile).add("channel", channel.number);
}

Json describe(const Stream& stream) {
  Json links = Json::array();
  for (const Hop& hop : stream.route) {
    if (const auto next = machine::downstream_port({hop.tile, hop.master})) {
      Json link = Json::array();
      for (const Tile tile : {hop.tile, next->tile}) link.push(tile.column).push(tile.row);
      links.push(link);
    }
  }
  const char* kind = stream.is_output ? "output" : "internal";
  return Json::object()
      .add("name", stream.name)
      .add("kind", stream.is_input ? "input" : kind)
      .add("from", describe(stream.source))
      .add("to", Json::array(stream.sinks, [](machine::Channel sink) { return describe(sink); }))
      .add("links", links);
}

Json describe(const LoopReport& loop) {
  return Json::object()
      .add("function", loop.function)
      .add("location", loop.location.text())
      .add("address", loop.address)
      .add("hardware_loop", loop.is_hardware_loop)
      .add("instructions", loop.instructions)
      .add("initiation_interval", loop.initiation_interval)
      .add("lower_bound", loop.lower_bound)
      .add("stages", loop.stages)
      .add("limit", loop.limit)
      .add("lanes", loop.lanes)
      .add("vectorization", loop.vectorization);
}

Json describe(const WorkerProgram& program) {
  const CoreProgram& core = program.core;
  Json mix = Json::object();
  for (const auto& [mnemonic, count] : core.instruction_mix) mix.add(mnemonic, count);
  return Json::object()
      .add("name", program.name)
      .add("program_bytes", core.program.size())
      .add("static_bytes", core.data.size())
      .add("stack_bytes", core.stack_bytes)
      .add("bundles", core.bundles)
      .add("spills", core.spills)
      .add("instruction_mix", mix)
      .add("loops", Json::array(core.loops, [](const LoopReport& loop) { return describe(loop); }));
}

Json describe(const ir::Flow& flow) {
  return Json::object()
      .add("name", flow.name)
      .add("lanes", flow.lanes)
      .add("records", flow.records)
      .add("record_bytes", flow.record_bytes);
}

}  // namespace

std::string report_plan(const Executable& executable, const Design& design,
                        std::span<const ir::Flow> flows) {
  const auto each = [](const auto& items) {
    return Json::array(items, [](const auto& item) { return describe(item); });
  };
  return Json::object()
             .add("entry", executable.entry)
             .add("columns", design.columns)
             .add("transaction_bytes", executable.transaction.size())
             .add("parameters", Json::array(executable.parameters, describe_parameter))
             .add("results", Json::array(executable.results, describe_parameter))
             .add("flows", each(flows))
             .add("workers", describe_workers(design))
             .add("memory_tiles", describe_memory_tiles(design))
             .add("routes", each(design.streams))
             .add("programs", each(design.programs))
             .text() +
         "\n";
}

}  // namespace heddle::xdna
