#include "target/xdna/array/single_call.h"

#include "target/xdna/array/entry.h"

namespace heddle::xdna {
namespace {

using machine::Channel;
using machine::Direction;
using machine::Tile;

/// The first tile that has neighbours to the south, west and north.
constexpr Tile kCore{1, machine::kFirstComputeRow + 1};
constexpr uint32_t kBankBytes = Executable::Frame::kBankBytes;
static_assert(kBankBytes == machine::kComputeBankBytes);

enum Party : uint8_t { kBringIn, kCall, kTakeBack, kParties };
constexpr LockCircle kLocks{.parties = kParties};

/// Moves the part of the frame that lies behind one of the core's windows, in one direction.
void add_frame_stream(Design& design, int window, bool is_output, uint32_t frame_buffer) {
  const Tile tile = *machine::core_window_tile(kCore, window);
  Batch near;
  Batch host{.turns_done = 1};
  for (uint32_t bank = 0; bank < kCoreMemoryBytes; bank += kBankBytes) {
    const auto transfer = static_cast<uint32_t>(design.transfers.size());
    const uint64_t offset = uint64_t{kCoreMemoryBytes} * window + bank;
    design.transfers.push_back({.buffer = frame_buffer,
                                .is_output = is_output,
                                .length = Executable::Length::kFrame,
                                .offset = offset,
                                .span = kBankBytes,
                                .record_bytes = kBankBytes});
    host.moves.push_back({{.address = offset, .words = kBankBytes / 4}, transfer, frame_buffer});
    const Ring ring{.offset = bank, .slot_bytes = kBankBytes, .locks = kLocks};
    near.moves.push_back(ring_move(tile, ring, is_output ? kTakeBack : kBringIn));
    near.moves.back().length_from = transfer;
    // The locks stand for the whole memory.
    if (bank > 0) near.moves.back().descriptor.acquire.reset();
    if (bank + kBankBytes < kCoreMemoryBytes) near.moves.back().descriptor.release.reset();
  }

  // The northern neighbour shares its column's shim with the southern one.
  const int shim_channel = tile.row > kCore.row ? 1 : 0;
  const Tile shim{tile.column, machine::kShimRow};
  const Channel source =
      is_output ? Channel{tile, Direction::kMm2s} : Channel{shim, Direction::kMm2s, shim_channel};
  const Channel sink =
      is_output ? Channel{shim, Direction::kS2mm, shim_channel} : Channel{tile, Direction::kS2mm};
  design.channels.push_back({source, {is_output ? near : host}});
  design.channels.push_back({sink, {is_output ? host : near}});
  design.streams.push_back({.name = "frame",
                            .is_input = !is_output,
                            .is_output = is_output,
                            .source = source,
                            .sinks = {sink}});
}

}  // namespace

Result<Design> design_single_call(const ir::Function& function, ProgramSet& programs) {
  const std::string name(function.name_text());
  const size_t program = HEDDLE_TRY(programs.add(name, function.place, 0, [&](ir::Function& entry) {
    write_function_entry(entry, function, kFrameWindows, kLocks, kCall);
  }));

  Design design{.columns = kCore.column + 1,
                .programs = programs.programs(),
                .workers = {{.tile = kCore, .name = name, .program = program}}};
  for (int window = 0; window < kFrameWindows; ++window) {
    design.rings.push_back({*machine::core_window_tile(kCore, window),
                            {.name = "frame", .slot_bytes = kCoreMemoryBytes, .locks = kLocks}});
    for (const bool is_output : {false, true}) {
      add_frame_stream(design, window, is_output,
                       static_cast<uint32_t>(function.parameters().size()));
    }
  }
  return design;
}

}  // namespace heddle::xdna
