// Designs with cores. Their programs are slow and plain: each line has finished before the next.
#include "design.h"
#include "machine/core/assembler.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

constexpr Channel kCoreIn{kComputeTile, kS2mm, 0};
constexpr Channel kCoreOut{kComputeTile, kMm2s, 0};

/// Follows each instruction with 16 bytes of nops, and aligns each label. A line that begins with
/// `+` gets no nops.
void run_program(Design& design, Tile tile, const std::string& lines) {
  std::string text;
  for (const std::string_view line : split(lines, '\n')) {
    const std::string statement(trim(line));
    if (statement.ends_with(':')) {
      text += ".p2align 4\n" + statement + "\n";
    } else if (statement.starts_with('+')) {
      text += statement.substr(1) + "\n";
    } else if (!statement.empty()) {
      text += statement + "\n";
      for (int i = 0; i < 8; ++i) text += "nop\n";
    }
  }
  design.reset_core(tile);
  design.load_program(tile, must(assemble(text, "test.s")).bytes);
  design.start_core(tile);
}

/// For ever: takes `words` words from the start of the memory at `source`, and puts their doubles
/// at offset `target` of its own. Each buffer has a lock for "empty", and the next one for "full".
std::string doubler(uint32_t words, uint32_t source, int source_lock, uint32_t target) {
  return fmt::format(R"(
    movxm r10, #-1
    movxm r11, #1
    record:
    acq #{2}, r10
    acq #50, r10
    movxm p0, #{3}
    movxm p1, #{4}
    movxm r1, #{0}
    word:
    lda r0, [p0], #4
    add r0, r0, r0
    st r0, [p1], #4
    add r1, r1, #-1
    jnz r1, #word
    rel #{1}, r11
    rel #51, r11
    j #record)",
                     words, source_lock, source_lock + 1, source, 0x70000 + target);
}

/// In each column, records go from the host through `stages` cores and back. A core reads the
/// results of the one below through its southern window.
Design chains(int columns, int stages, uint32_t words, uint32_t records) {
  constexpr uint32_t kResult = 0x4000;
  Design design;
  for (int column = 0; column < columns; ++column) {
    const Tile first{column, kFirstComputeRow};
    const Tile last{column, kFirstComputeRow + stages - 1};
    for (Tile tile = first; tile.row <= last.row; ++tile.row) {
      for (int lock = 0; lock < 4; ++lock) design.set_lock(tile, lock, 1 - lock % 2);
      run_program(design, tile,
                  tile == first ? doubler(words, 0x70000, 48, kResult)
                                : doubler(words, 0x40000 + kResult, 2, kResult));
    }
    design.route({{column, 0}, kMm2s, 0}, {first, kS2mm, 0});
    design.route({last, kMm2s, 0}, {{column, 0}, kS2mm, 0});
    design.start({first, kS2mm, 0},
                 {.words = words, .acquire = LockUse{0, -1}, .release = LockUse{1, 1}, .next = 0});
    design.start(
        {last, kMm2s, 0},
        {.address = kResult, .words = words, .acquire = LockUse{3, -1}, .release = LockUse{2, 1}},
        {.repeat = records});
  }
  for (int column = 0; column < columns; ++column) {
    design.send({{column, 0}, kMm2s, 0}, counting(size_t{words} * records, column));
    design.receive({{column, 0}, kS2mm, 0}, words * records);
  }
  return design;
}

std::string text_of_stats(const sim::RunStats& stats) {
  std::string text = fmt::format("{} {}", stats.setup_cycles, stats.cycles);
  for (const sim::TileStats& tile : stats.tiles) {
    text += fmt::format(", {} {} {}", tile.busy_cycles, tile.wait_cycles, tile.stall_cycles);
  }
  return text;
}

Result<sim::RunStats> run_alone(const std::string& program) {
  Design design;
  design.set_lock(kComputeTile, 0, 0);
  run_program(design, kComputeTile, program);
  design.wait_for_core(kComputeTile);
  return design.run({.max_cycles = 100000});
}

TEST(Cores, PassRecordsThroughNeighbourMemory) {
  Design design = chains(1, 3, 50, 4);
  const sim::RunStats stats = must(design.run());
  for (uint32_t i = 0; i < 200; ++i) ASSERT_EQ(design.output()[i], 8 * i);

  ASSERT_EQ(stats.tiles.size(), 3U);
  for (const sim::TileStats& tile : stats.tiles) {
    // Five lines of nine cycles for each word, and a little for each record.
    EXPECT_NEAR(tile.busy_cycles, 200 * 42, 400);
    // The cores' first 20 or so cycles fall into the time of configuration.
    EXPECT_NEAR(tile.busy_cycles + tile.wait_cycles + tile.stall_cycles, stats.cycles + 20, 20);
  }
}

TEST(Cores, CountTheSameOnAnyNumberOfThreads) {
  Design alone = chains(kColumns, kComputeRows, 100, 3);
  const std::string expected = text_of_stats(must(alone.run()));
  EXPECT_EQ(alone.output(7)[10], 16U * 17);
  for (const int threads : {2, 5}) {
    sim::Simulator simulator(threads);
    for (int round = 0; round < 3; ++round) {
      Design design = chains(kColumns, kComputeRows, 100, 3);
      EXPECT_EQ(text_of_stats(must(design.run(simulator))), expected);
      for (int column = 0; column < kColumns; ++column) {
        EXPECT_EQ(design.output(column), alone.output(column));
      }
    }
  }
}

TEST(Cores, EvenARaceEndsTheSameOnAnyNumberOfThreads) {
  // All cores count up a word of their own and one of their western neighbour's, with no lock.
  const auto final_counts = [](int threads) {
    Design design;
    for (int column = 0; column < kColumns; ++column) design.preset({column, 2}, 0, {0});
    for (int column = 1; column < kColumns; ++column) {
      run_program(design, {column, 2}, R"(
        movxm p0, #0x50000
        movxm p1, #0x70000
        movxm r2, #2000
        again:
        lda r0, [p0, #0]
        lda r1, [p1, #0]
        add r0, r0, r1
        add r0, r0, #1
        st r0, [p0, #0]
        add r2, r2, #-1
        jnz r2, #again
        done)");
    }
    for (int column = 1; column < kColumns; ++column) design.wait_for_core({column, 2});
    design.route(kCoreOut, kHostOut);
    design.start(kCoreOut, {.words = 1});
    design.receive(kHostOut, 1);
    sim::Simulator simulator(threads);
    must(design.run(simulator));
    return design.output();
  };
  EXPECT_EQ(final_counts(4), final_counts(1));
}

TEST(Cores, ReadAndWriteTheirStreams) {
  Design design;
  design.select_shim_dma(kHostIn);
  design.select_shim_dma(kHostOut);
  design.route({kShim, dma_port(kHostIn)}, {kComputeTile, {kCore, 0}});
  design.route({kComputeTile, {kCore, 0}}, {kShim, dma_port(kHostOut)});
  run_program(design, kComputeTile, R"(
    again:
    mov r0, ss
    add r0, r0, #5
    mov ms, r0
    j #again)");
  design.send(kHostIn, counting(100));
  design.receive(kHostOut, 100);
  must(design.run());
  EXPECT_EQ(design.output(), counting(100, 5));
}

TEST(Cores, StallOnlyWhereADmaUsesTheSameBank) {
  const auto stalls_with_dma_at = [](uint32_t address) {
    Design design;
    design.preset(kComputeTile, 0, {1});
    design.route(kHostIn, kCoreIn);
    design.start(kCoreIn, {.address = address, .words = 4000}, {.repeat = 2});
    // Eight loads in a row cannot all slip between two accesses of the DMA.
    std::string loads;
    for (int i = 0; i < 8; ++i) loads += fmt::format("+lda r{}, [p0, #0]\n", i);
    run_program(design, kComputeTile, "movxm p0, #0x70000\nagain:\n" + loads + "j #again");
    design.send(kHostIn, counting(8000));
    design.wait_until_idle(kCoreIn);
    return must(design.run()).tiles[0].stall_cycles;
  };
  EXPECT_EQ(stalls_with_dma_at(kComputeBankBytes), 0U);
  // The DMA needs the bank once for every eight words, and at least each second time it is in the
  // way.
  const uint64_t stalls = stalls_with_dma_at(64);
  EXPECT_GE(stalls, 8000U / 16);
  EXPECT_LE(stalls, 8000U / 8);
}

TEST(Cores, ReadTheirTimerOverTheProcessorBus) {
  const std::string program = R"(
    movxm p0, #0xB40F8
    lda.tm r0, [p0, #0]
    lda.tm r1, [p0, #0]
    sub r0, r1, r0
    mov ms, r0
    done)";
  EXPECT_TRUE(fails_with(run_alone(program), "CORE_PROCESSOR_BUS is off"));

  Design design;
  design.writer().write(register_address(kComputeTile, RegisterRole::kProcessorBus), 1);
  design.select_shim_dma(kHostOut);
  design.route({kComputeTile, {kCore, 0}}, {kShim, dma_port(kHostOut)});
  run_program(design, kComputeTile, program);
  design.receive(kHostOut, 1);
  must(design.run());
  EXPECT_EQ(design.output()[0], 9U);
}

TEST(Cores, AreStoppedWithTileAddressAndCause) {
  const Result<sim::RunStats> stuck = run_alone("movxm r0, #-2\nacq #48, r0\ndone");
  EXPECT_TRUE(fails_with(stuck, "the core of tile (0,2), at 0x0016"));
  EXPECT_TRUE(fails_with(stuck, "waits for lock 0 of tile (0,2) to be at least 2; it is 0"));
  EXPECT_TRUE(fails_with(run_alone("movxm r0, #-1\nrel #48, r0\ndone"), "underflow"));
  EXPECT_TRUE(
      fails_with(run_alone("movxm r0, #1\nrel #0, r0\ndone"), "lock 0, which is out of its"));
  EXPECT_TRUE(fails_with(run_alone("movxm r0, #1\nrel #49, r0\ndone"), "which nothing has set"));
  EXPECT_TRUE(fails_with(run_alone("movxm p0, #0x50000\nlda r0, [p0, #0]\ndone"), "tile (0,2): "));
  EXPECT_TRUE(fails_with(run_alone("again:\nj #again"), "is running"));
}

TEST(Cores, TakeANewProgramOnlyAfterAReset) {
  Design design;
  run_program(design, kComputeTile, "again:\nj #again");
  Design careless = design;
  careless.load_program(kComputeTile, Bytes(16));
  EXPECT_TRUE(fails_with(careless.run(), "changes the program of a running core"));

  run_program(design, kComputeTile, "done");
  design.wait_for_core(kComputeTile);
  must(design.run());
}

}  // namespace
}  // namespace heddle::testing
