// Puts a probe on one core: the input arrives by DMA and lock, and the results leave the same way.
#include "machine/core/assembler.h"
#include "selftest/probes.h"
#include "selftest/trial.h"
#include "support/text.h"

namespace heddle::selftest {
namespace {

using namespace machine;

constexpr Tile kTile{0, kFirstComputeRow};
constexpr uint32_t kInput = 0x400;
constexpr uint32_t kOutput = 0x4000;
constexpr uint32_t kFreeMemory = 0x8000;
constexpr int kInputLock = 0;
constexpr int kOutputLock = 1;
/// Each descriptor acquires one lock and releases another, as those of real designs do.
constexpr int kSpareLock = 2;
constexpr int kResultRegisters = 16;
/// Cycles between a lock instruction and another, or a load or store of a word.
constexpr int kLockDistance = 4;
/// Longer than any latency.
constexpr int kWideMargin = 12;

std::string expand_shorthand(std::string_view code) {
  std::string text;
  for (const std::string_view line : split(code, '\n')) {
    const std::string_view statement = trim(line);
    const bool idle = statement.starts_with("idle ");
    if (!idle && !statement.starts_with("wide ")) {
      text += fmt::format("{}\n", line);
      continue;
    }
    for (int64_t i = *parse_integer(statement.substr(5)); i > 0; --i) {
      text += idle ? "nop\n" : "nopa; nopb; nops; nopxm; nopv\n";
    }
  }
  return text;
}

std::string program_of(const Probe& probe) {
  const uint32_t memory = core_window_address(kOwnCoreWindow);
  const int locks = core_window_first_lock(kOwnCoreWindow);
  std::string text = fmt::format("movxm p0, #{}\nmovxm p1, #{}\nmovxm p2, #{}\n", memory + kInput,
                                 memory + kOutput, memory + kFreeMemory);
  for (int i = 0; i < kResultRegisters; ++i) text += fmt::format("mov r{}, #0\n", i);
  const int margin = probe.is_close_to_locks ? kLockDistance - 1 : kWideMargin;
  text +=
      fmt::format("mov r29, #1\nmov r30, #-1\nacq #{}, r30\nidle {}\n", locks + kInputLock, margin);
  text += fmt::format("{}\nidle {}\n", probe.code, kWideMargin);
  for (size_t i = 0; i < probe.expected.size(); ++i) text += fmt::format("st r{}, [p1], #4\n", i);
  text += fmt::format("idle {0}\nrel #{1}, r29\nidle {0}\n", margin, locks + kOutputLock);
  return expand_shorthand(text + fmt::format("done\nidle {}\n", kWideMargin));
}

Result<Words> run_probe(const Probe& probe, heddle_device* device) {
  const Assembly program = HEDDLE_TRY(assemble(program_of(probe), std::string(probe.name)));
  const Words input = probe.input.empty() ? Words{0} : probe.input;
  const auto input_words = static_cast<uint32_t>(input.size());
  const auto output_words = static_cast<uint32_t>(probe.expected.size());
  constexpr Tile kShim{kTile.column, kShimRow};

  Trial trial;
  Configuration& configuration = trial.configuration();
  configuration.reset_core(kTile);
  for (int lock = 0; lock < resources(TileKind::kCompute).locks; ++lock) {
    configuration.set_lock(kTile, lock, 0);
  }
  trial.connect({kShim, Direction::kMm2s}, {kTile, Direction::kS2mm});
  trial.connect({kTile, Direction::kMm2s}, {kShim, Direction::kS2mm});
  configuration.set_lock(kTile, kSpareLock, 1);
  trial.start({kTile, Direction::kS2mm}, 0,
              {.address = kInput,
               .words = input_words,
               .acquire = {{kSpareLock, -1}},
               .release = {{kInputLock, 1}}});
  trial.start({kTile, Direction::kMm2s}, 1,
              {.address = kOutput,
               .words = output_words,
               .acquire = {{kOutputLock, -1}},
               .release = {{kSpareLock, 1}}});
  configuration.load_program(kTile, program.bytes);
  configuration.start_core(kTile);
  trial.transfer({kShim, Direction::kMm2s}, {.words = input_words});
  trial.transfer({kShim, Direction::kS2mm}, {.words = output_words});
  if (probe.is_close_to_locks) {
    trial.start_transfers();
    configuration.wait_for_core(kTile);
  }
  return std::move(trial).run(device, input, output_words);
}

std::vector<Rung> rungs_of(const std::vector<Probe>& probes) {
  std::vector<Rung> rungs;
  for (const Probe& probe : probes) {
    const auto run = [probe](heddle_device* device) { return run_probe(probe, device); };
    rungs.push_back({probe.name, probe.claim, run, probe.expected});
  }
  return rungs;
}

}  // namespace

std::vector<Rung> core_rungs() {
  std::vector<Rung> rungs = rungs_of(essential_probes());
  rungs.front().is_foundation = true;
  return rungs;
}

std::vector<Rung> simulator_rungs() { return rungs_of(simulator_probes()); }

}  // namespace heddle::selftest
