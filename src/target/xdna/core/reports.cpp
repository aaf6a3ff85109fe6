#include "target/xdna/core/reports.h"

#include <map>

#include "support/text.h"
#include "target/xdna/core/machine.h"
#include "transform/vectorize/remarks.h"

namespace heddle::xdna {
namespace {

using codegen::BlockIndex;

/// The longest way from the start of `header` round to it again, through the blocks up to `last`.
int longest_trip(const codegen::Function& function, BlockIndex header, BlockIndex last) {
  std::vector<int> starts(last - header + 1, -1);
  starts[0] = 0;
  int longest = 0;
  for (BlockIndex block = header; block <= last; ++block) {
    if (starts[block - header] < 0) continue;
    const int end = starts[block - header] + function.blocks[block].length;
    for (const BlockIndex successor : function.blocks[block].successors) {
      if (successor == header) longest = std::max(longest, end);
      if (successor > block && successor <= last) {
        starts[successor - header] = std::max(starts[successor - header], end);
      }
    }
  }
  return longest;
}

/// The instruction that is likeliest to stop the core, and so to be looked up.
const codegen::Instruction* principal(const Layout::Bundle& bundle) {
  for (const codegen::Instruction* each : bundle.instructions) {
    if (bundle.function->operation(*each).is(codegen::kLoads | codegen::kStores)) return each;
  }
  return bundle.instructions.empty() ? nullptr : bundle.instructions[0];
}

}  // namespace

std::vector<LoopReport> report_loops(const ir::Module& module, const codegen::Function& function,
                                     const Layout& layout) {
  // A loop reaches from a block to the last one that branches back to it.
  std::map<BlockIndex, BlockIndex> extents;
  for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
    for (const BlockIndex successor : function.blocks[block].successors) {
      if (successor <= block) extents[successor] = block;
    }
  }
  const ir::Function& source = *module.find_function(function.name);
  std::vector<LoopReport> reports;
  for (auto extent = extents.begin(); extent != extents.end(); ++extent) {
    const auto [header, last] = *extent;
    const auto next = std::next(extent);
    if (next != extents.end() && next->first <= last) continue;
    LoopReport report{.function = std::string(module.text(function.name)),
                      .location = module.location(function.blocks[last].instructions.back().place),
                      .address = layout.block_address(function, header),
                      .is_hardware_loop = function.blocks[header].is_hardware_loop()};
    for (BlockIndex block = header; block <= last; ++block) {
      report.instructions += function.blocks[block].instructions.size();
      const ir::Block origin = function.blocks[block].source;
      if (!origin || !source.terminator(origin)) continue;
      if (const auto remark = transform::read_remark(source, source.terminator(origin))) {
        report.lanes = remark->lanes;
        report.vectorization = remark->text();
      }
    }
    report.initiation_interval = longest_trip(function, header, last);
    if (report.is_hardware_loop) --report.instructions;
    if (const codegen::LoopSchedule& schedule = function.blocks[header].loop;
        !schedule.limit.empty()) {
      report.lower_bound = schedule.lower_bound;
      report.stages = schedule.stages;
      report.limit = schedule.limit;
    } else {
      report.lower_bound = 1 + function.machine.delay_slots;
      report.limit = header == last ? "a branch and latencies: its trips are not counted"
                                    : "branches and latencies: its body has a branch or a call";
    }
    if (report.initiation_interval != 0) reports.push_back(std::move(report));
  }
  return reports;
}

std::vector<InstructionCount> count_instructions(const Layout& layout) {
  std::map<std::string_view, uint32_t> counts;
  for (const Layout::Bundle& bundle : layout.bundles()) {
    for (const codegen::Instruction* each : bundle.instructions) {
      ++counts[info(to_machine(*each, 0).form).mnemonic()];
    }
  }
  std::vector<InstructionCount> mix;
  for (const auto& [mnemonic, count] : counts) mix.push_back({std::string(mnemonic), count});
  std::stable_sort(mix.begin(), mix.end(),
                   [](const auto& left, const auto& right) { return left.count > right.count; });
  return mix;
}

std::string write_assembly(const ir::Module& module, const Layout& layout, ByteSpan program) {
  std::string text;
  const Layout::Bundle* previous = nullptr;
  for (const Layout::Bundle& bundle : layout.bundles()) {
    const codegen::Function& function = *bundle.function;
    if (!previous || previous->function != &function) {
      text += fmt::format("{}// function {}\n", previous ? "\n" : "",
                          quote(module.text(function.name)));
    } else if (previous->block != bundle.block) {
      const codegen::Block& block = function.blocks[bundle.block];
      text += !block.is_hardware_loop()
                  ? "\n"
                  : fmt::format("\n// hardware loop: interval {}, {} stages\n", block.length,
                                block.loop.stages);
    }
    const std::string line = to_text(*machine::decode_bundle(program.subspan(bundle.address)));
    text += fmt::format("    {:<72} // {:#06x}", line, bundle.address);
    if (const codegen::Instruction* source = principal(bundle); source && source->place.line != 0) {
      text += fmt::format(" line {}", source->place.line);
    }
    text += '\n';
    previous = &bundle;
  }
  return text;
}

}  // namespace heddle::xdna
