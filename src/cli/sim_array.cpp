#include <cstdio>
#include <memory>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "image/image.h"
#include "sim/simulator.h"
#include "support/file.h"
#include "support/json.h"

namespace heddle::cli {
namespace {

struct SimArrayOptions {
  std::string stream;
  std::vector<OptionUse> arguments;
  std::string stats;
  uint64_t max_cycles = 100'000'000;
};

/// Buffers lie far apart, so that a transfer past the end of one does not reach the next.
constexpr uint64_t host_address(size_t argument) { return (argument + 1) << 36; }

std::string stats_json(const sim::RunStats& stats) {
  const auto tile_json = [](const sim::TileStats& tile) {
    return Json::object()
        .add("column", tile.column)
        .add("row", tile.row)
        .add("busy_cycles", tile.busy_cycles)
        .add("wait_cycles", tile.wait_cycles)
        .add("stall_cycles", tile.stall_cycles);
  };
  return Json::object()
             .add("device", "sim")
             .add("modelled", true)
             .add("cycles", stats.cycles)
             .add("setup_cycles", stats.setup_cycles)
             .add("input_bytes", stats.host_bytes_read)
             .add("output_bytes", stats.host_bytes_written)
             .add("tiles", Json::array(stats.tiles, tile_json))
             .text() +
         "\n";
}

Status simulate(const SimArrayOptions& options) {
  const Bytes stream = HEDDLE_TRY(read_file(options.stream, image::kMaxImageBytes));
  std::vector<Argument> arguments = HEDDLE_TRY(read_arguments(options.arguments));
  for (const Argument& argument : arguments) {
    if (argument.lacks_size)
      return Error("a stream has no views, so it needs --out {}:BYTES", argument.path);
  }
  HEDDLE_TRY(check_writable(options.stats));
  std::vector<sim::HostBuffer> buffers;
  std::vector<uint64_t> addresses;
  for (Argument& argument : arguments) {
    addresses.push_back(host_address(addresses.size()));
    buffers.push_back({addresses.back(), argument.bytes, argument.is_written()});
  }

  catch_interrupts();
  const Stoppable stoppable;
  Result<sim::RunStats> stats = sim::Simulator().run({.transaction = stream,
                                                      .buffers = buffers,
                                                      .arguments = addresses,
                                                      .max_cycles = options.max_cycles,
                                                      .interrupt = Stoppable::flag()});
  if (!stats.ok()) return stats.take_error().at({options.stream});
  HEDDLE_TRY(write_arguments(arguments));
  if (!options.stats.empty()) return write_file(options.stats, bytes_of(stats_json(*stats)));
  fmt::print(stderr, "modelled: {} cycles, after {} of setup\n", stats->cycles,
             stats->setup_cycles);
  return {};
}

}  // namespace

Command sim_array_command() {
  auto options = std::make_shared<SimArrayOptions>();
  Command command{
      .name = "array",
      .summary = "Runs a transaction stream from any toolchain on the simulated array.",
      .example = "heddle sim array stream.txn --in input.bin --out output.bin:4096",
      .options = buffer_options(options->arguments),
      .run = [options] { return simulate(*options); },
  };
  command.options.insert(
      command.options.end(),
      {{"stream", &options->stream, "FILE.txn", "The transaction stream", true},
       {"--stats", &options->stats, "FILE.json", "Write the modelled cycle counts here"},
       {"--max-cycles", &options->max_cycles, "N", "Give up this long after the first transfer"}});
  return command;
}

}  // namespace heddle::cli
