// Designs without cores.
#include <random>

#include "design.h"

namespace heddle::testing {
namespace {

constexpr uint32_t kOwnMemory = dma_address(kMemoryTile, kMemoryTile, 0);
constexpr Channel kMemoryOut{kMemoryTile, kMm2s, 0};
constexpr Channel kComputeIn{kComputeTile, kS2mm, 0};
constexpr Channel kComputeOut{kComputeTile, kMm2s, 0};

/// What a memory tile that holds 0, 1, 2, ... sends for a descriptor.
Words sent_for(Descriptor descriptor, uint32_t repeat = 1, uint32_t pad_value = 0) {
  Design design;
  design.preset(kMemoryTile, 0, counting(4096));
  design.writer().write(register_address(kMemoryTile, RegisterRole::kMm2sPadValue), pad_value);
  design.route(kMemoryOut, kHostOut);
  descriptor.address += kOwnMemory;
  design.start(kMemoryOut, descriptor, {.repeat = repeat});
  design.receive(kHostOut, descriptor.words * repeat);
  must(design.run());
  return design.output();
}

/// Host, one buffer in a compute tile, host. Lock 0 counts empty buffers and lock 1 full ones.
Design relay(uint32_t words, uint32_t records, int full_lock = 1) {
  Design design;
  design.set_lock(kComputeTile, 0, 1);
  design.set_lock(kComputeTile, 1, 0);
  design.set_lock(kComputeTile, 2, 0);
  design.route(kHostIn, kComputeIn);
  design.route(kComputeOut, kHostOut);
  design.start(kComputeIn,
               {.words = words, .acquire = LockUse{0, -1}, .release = LockUse{full_lock, 1}},
               {.repeat = records});
  design.start(kComputeOut, {.words = words, .acquire = LockUse{1, -1}, .release = LockUse{0, 1}},
               {.repeat = records});
  design.send(kHostIn, counting(size_t{words} * records));
  design.receive(kHostOut, words * records);
  return design;
}

/// Two compute tiles each send three packets to the host, through arbiter 0 of the lower tile.
/// The lower sends 100 and 101; the upper 200 and 201, with out-of-order ID 7.
Design merging_packets(bool drop_header, bool suppress_tlast = false, Design design = {}) {
  constexpr Tile kUpper{0, 3};
  design.preset(kComputeTile, 0, {100, 101});
  design.preset(kUpper, 0, {200, 201});
  design.connect(kUpper, {kDma, 0}, {kSouth, 0});
  for (const Port slave : {Port{kDma, 0}, Port{kNorth, 0}}) {
    design.enable_packet_slave(kComputeTile, slave);
    design.set_packet_slot(kComputeTile, slave, 0, {.id = 4, .mask = 0x1E});
  }
  design.start(
      kComputeOut,
      {.words = 2, .packet = Packet{4}, .out_of_order_id = 6, .suppress_tlast = suppress_tlast},
      {.repeat = 3});
  design.start({kUpper, kMm2s, 0}, {.words = 2, .packet = Packet{5}, .out_of_order_id = 7},
               {.repeat = 3});
  design.select_shim_dma(kHostOut);
  design.route({kMemoryTile, {kNorth, 0}}, {kShim, dma_port(kHostOut)});
  design.enable_packet_master(kComputeTile, {kSouth, 0}, 0, 1, drop_header);
  return design;
}

TEST(Addressing, WalksFourDimensionsAsNestedLoopsDo) {
  std::mt19937 random(2);
  const auto pick = [&](uint32_t least, uint32_t most) {
    return least + static_cast<uint32_t>(random() % (most - least + 1));
  };
  for (int round = 0; round < 40; ++round) {
    Descriptor descriptor{.address = uint64_t{4} * pick(0, 9)};
    auto& levels = descriptor.dimensions;
    const uint32_t most_padding = round % 2 * 2;
    for (int i = 0; i < 3; ++i) {
      levels[i] = {pick(1, 50), pick(1, 5), pick(0, most_padding), pick(0, most_padding)};
    }
    levels[3].step = pick(1, 50);
    const auto first = [&](int i) { return -static_cast<int>(levels[i].pad_before); };
    const auto end = [&](int i) { return static_cast<int>(levels[i].wrap + levels[i].pad_after); };
    const auto real = [&](int i, int at) { return static_cast<uint32_t>(at) < levels[i].wrap; };

    Words expected;
    for (int w = 0; w < 2; ++w) {
      for (int z = first(2); z < end(2); ++z) {
        for (int y = first(1); y < end(1); ++y) {
          for (int x = first(0); x < end(0); ++x) {
            const uint32_t word = descriptor.address / 4 + x * levels[0].step + y * levels[1].step +
                                  z * levels[2].step + w * levels[3].step;
            expected.push_back(real(0, x) && real(1, y) && real(2, z) ? word : 0xFAD);
          }
        }
      }
    }
    descriptor.words = expected.size();
    ASSERT_EQ(sent_for(descriptor, 1, 0xFAD), expected) << "round " << round;
  }
}

TEST(Addressing, IterationMovesEachRepeatAndWraps) {
  EXPECT_EQ(sent_for({.words = 2, .iteration = {.step = 10, .wrap = 3, .current = 1}}, 4),
            (Words{10, 11, 20, 21, 0, 1, 10, 11}));
}

TEST(Addressing, AShimScattersIntoHostMemory) {
  Design design;
  design.route(kHostIn, kHostOut);
  design.send(kHostIn, counting(6, 1));
  const uint64_t target = design.buffer(Words(8));
  design.start(kHostOut, {.address = target, .words = 6, .dimensions = {{{4, 2}, {1, 3}}}});
  design.wait_until_idle(kHostOut);
  must(design.run());
  EXPECT_EQ(design.content(target), (Words{1, 3, 5, 0, 2, 4, 6, 0}));
}

TEST(Addressing, OnlyTheFirstFourChannelsReachANeighbouringMemoryTile) {
  constexpr Tile kEastern{1, 1};
  const auto design_for = [&](int number) {
    const Channel channel{kMemoryTile, kMm2s, number};
    Design design;
    design.preset(kEastern, 64, {7, 8, 9});
    design.set_lock(kEastern, 5, 1);
    design.route(channel, kHostOut);
    design.start(channel, {.address = dma_address(kMemoryTile, kEastern, 64),
                           .words = 3,
                           .acquire = LockUse{dma_lock(kMemoryTile, kEastern, 5), -1}});
    design.receive(kHostOut, 3);
    return design;
  };
  Design design = design_for(3);
  must(design.run());
  EXPECT_EQ(design.output(), (Words{7, 8, 9}));
  EXPECT_TRUE(fails_with(design_for(4).run(), "uses lock 133, which is out of its reach"));
}

TEST(Streams, LocksPaceARelayOfAnySize) {
  for (const uint32_t words : {1, 7, 40, 3000}) {
    Design design = relay(words, 5);
    const sim::RunStats stats = must(design.run());
    EXPECT_EQ(design.output(), counting(size_t{5} * words));
    // With one buffer, filling and emptying take turns at a word in each cycle.
    EXPECT_GT(stats.cycles, 2 * 5 * words * 98 / 100);
    EXPECT_LT(stats.cycles, 2 * 5 * words + 2500);
    EXPECT_EQ(stats.host_bytes_read, 20 * words);
  }
}

TEST(Streams, ARouteHoldsOnlyWhatItsFifosDo) {
  const auto send_to_idle_channel = [](uint32_t words) {
    Design design;
    design.route(kHostIn, kComputeIn);
    design.send(kHostIn, counting(words));
    design.wait_until_idle(kHostIn);
    return design.run();
  };
  must(send_to_idle_channel(3 * 8 + 16));
  EXPECT_TRUE(fails_with(send_to_idle_channel(3 * 8 + 17),
                         "tile (0,2) S2MM0 has been sent data, but has no task"));
}

TEST(Streams, MulticastGoesAtThePaceOfTheSlowestReceiver) {
  constexpr Channel kSecondOut{kShim, kS2mm, 1};
  Design design = relay(100, 4);
  design.route(kHostIn, kSecondOut);
  design.receive(kSecondOut, 400);
  must(design.run());
  EXPECT_EQ(design.output(0), counting(400));
  EXPECT_EQ(design.output(1), counting(400));
}

TEST(Packets, AnArbiterTakesWholePacketsInTurn) {
  Design design = merging_packets(true);
  design.receive(kHostOut, 12);
  must(design.run());
  EXPECT_EQ(design.output(), (Words{100, 101, 200, 201, 100, 101, 200, 201, 100, 101, 200, 201}));
}

TEST(Packets, AKeptHeaderNamesItsSource) {
  Design design = merging_packets(false);
  design.receive(kHostOut, 18);
  must(design.run());
  EXPECT_EQ(design.output()[3], packet_header({0, 3}, {5}, 7));
}

TEST(Packets, ADeterministicMergeFollowsItsCounts) {
  Design design;
  // One packet from dma0, which is slave 1; then three from north0, which is slave 15; then two.
  design.writer().write(register_address(kComputeTile, RegisterRole::kMergeFirstSlaves),
                        0x030F0101);
  design.writer().write(register_address(kComputeTile, RegisterRole::kMergeLastSlaves), 0x0201);
  design.writer().write(register_address(kComputeTile, RegisterRole::kMergeControl), 1);
  design = merging_packets(true, false, design);
  design.receive(kHostOut, 12);
  must(design.run());
  EXPECT_EQ(design.output(), (Words{100, 101, 200, 201, 200, 201, 200, 201, 100, 101, 100, 101}));
}

TEST(Packets, AnOutOfOrderChannelUsesTheDescriptorThatTheHeaderNames) {
  Design design = merging_packets(false);
  const uint64_t target = design.buffer(Words(12));
  design.write_descriptor(kShim, 7, {.address = target, .words = 2, .iteration = {2, 3}});
  design.write_descriptor(kShim, 6, {.address = target + 24, .words = 2, .iteration = {2, 3}});
  design.control_channel(kHostOut, {.out_of_order = true});
  design.start_task(kHostOut, {.repeat = 6});
  design.wait_until_idle(kHostOut);
  must(design.run());
  EXPECT_EQ(design.content(target),
            (Words{200, 201, 200, 201, 200, 201, 100, 101, 100, 101, 100, 101}));
}

TEST(Packets, OneWithoutTlastKeepsItsArbiter) {
  Design design = merging_packets(true, true);
  design.receive(kHostOut, 12);
  EXPECT_TRUE(fails_with(design.run(), "an unfinished packet from dma0 holds arbiter 0"));
}

TEST(Tasks, TlastEndsADescriptorOnlyOnRequest) {
  const auto design_for = [](uint32_t room) {
    Design design;
    design.route(kHostIn, kHostOut);
    design.control_channel(kHostOut, {.finish_on_tlast = FinishOnTlast::kNoCounts});
    design.send(kHostIn, {1, 2, 3});
    design.receive(kHostOut, room);
    return design;
  };
  Design design = design_for(5);
  must(design.run());
  EXPECT_EQ(design.output(), (Words{1, 2, 3, 0, 0}));
  EXPECT_TRUE(fails_with(design_for(2).run(), "its 2 words are full without one"));
}

TEST(Tasks, EachTokenAnswersOneWait) {
  Design design;
  design.route(kHostIn, kHostOut);
  design.address_tokens(kHostOut);
  design.send(kHostIn, counting(8));
  const uint64_t target = design.buffer(Words(8));
  design.start(kHostOut, {.address = target + 16, .words = 4}, {.issue_token = true});
  design.start(kHostOut, {.address = target, .words = 4}, {.issue_token = true});
  Design unrouted = design;
  unrouted.wait_for_token(kHostOut);
  EXPECT_TRUE(fails_with(unrouted.run(), "no route takes packet ID 15 from port control0"));

  design.route_tokens(kShim);
  design.wait_for_token(kHostOut);
  design.wait_for_token(kHostOut);
  must(design.run());
  EXPECT_EQ(design.content(target), (Words{4, 5, 6, 7, 0, 1, 2, 3}));
  design.wait_for_token(kHostOut);
  EXPECT_TRUE(fails_with(design.run(), "waits for a completion token from tile (0,0) S2MM0"));
}

TEST(Tasks, AQueueHoldsFourAndAResetEmptiesIt) {
  Design design;
  for (int i = 0; i < 5; ++i) design.start(kComputeIn, {.words = 1});
  Design overfull = design;
  overfull.start(kComputeIn, {.words = 1});
  EXPECT_TRUE(fails_with(overfull.run(), "DMA_S2MM_START_QUEUE[0]: it overflows the task queue"));

  design.reset_channel(kComputeIn);
  design.release_channel(kComputeIn);
  design.wait_until_idle(kComputeIn);
  must(design.run());
}

TEST(Tasks, TheFirmwareCanTakeAndGiveLocks) {
  Design design = relay(4, 1, 2);
  design.writer().mask_poll(LockRequest{2, true, -1}.address(kComputeTile), 1, 1);
  design.writer().mask_poll(LockRequest{1, false, 1}.address(kComputeTile), 1, 1);
  must(design.run());
  EXPECT_EQ(design.output(), counting(4));
}

TEST(Strictness, AWrongLockIsADeadlockThatNamesIt) {
  const Result<sim::RunStats> result = relay(64, 2, 2).run();
  EXPECT_TRUE(fails_with(result, "deadlock"));
  EXPECT_TRUE(fails_with(result,
                         "tile (0,2) MM2S0, in descriptor 1, waits for lock 1 of tile (0,2) to be "
                         "at least 1; it is 0"));
}

TEST(Strictness, AMissingRouteIsNamedFromBothEnds) {
  Design design;
  design.select_shim_dma(kHostIn);
  design.connect(kShim, dma_port(kHostIn), {kNorth, 0});
  design.connect(kComputeTile, {kSouth, 0}, {kDma, 0});
  design.start(kComputeIn, {.words = 64});
  design.send(kHostIn, counting(64));
  design.wait_until_idle(kComputeIn);
  const Result<sim::RunStats> result = design.run();
  EXPECT_TRUE(fails_with(result, "stuck in tile (0,1) at slave port south0: no route leads on"));
  EXPECT_TRUE(fails_with(result, "master port north0 of tile (0,1) is not enabled"));
}

TEST(Strictness, NothingSurvivesFromAnEarlierRun) {
  sim::Simulator simulator(1);
  must(relay(8, 1).run(simulator));

  const auto send_with = [&](const Descriptor& descriptor) {
    Design design;
    design.preset(kComputeTile, 0, {1, 2});
    design.preset(kComputeTile, 12, {4});
    design.route(kComputeOut, kHostOut);
    design.start(kComputeOut, descriptor);
    design.receive(kHostOut, 4);
    return design.run(simulator);
  };
  EXPECT_TRUE(
      fails_with(send_with({.words = 4}),
                 "reads offset 0x8 of the memory of tile (0,2), which nothing has written"));
  EXPECT_TRUE(fails_with(send_with({.words = 1, .release = LockUse{0, 1}}),
                         "uses lock 0 of tile (0,2), which nothing has set"));
  EXPECT_TRUE(fails_with(send_with({.words = 1, .next = 1}),
                         "in descriptor 1, finds words in it that nothing has written"));
}

TEST(Strictness, ADescriptorStaysWithinItsMeans) {
  const auto run_with = [](Channel channel, const Descriptor& descriptor) {
    Design design;
    design.buffer(Words(4));
    design.set_lock(kComputeTile, 0, kMaxLockValue);
    design.preset(kComputeTile, 0xFFFC, {1});
    design.route(channel, kHostOut);
    design.start(channel, descriptor);
    design.receive(kHostOut, 8);
    return design.run();
  };
  EXPECT_TRUE(fails_with(run_with(kHostIn, {.address = uint64_t{1} << 32, .words = 5}),
                         "reads host address 0x100000010, which is outside every buffer"));
  EXPECT_TRUE(fails_with(run_with(kComputeOut, {.address = 0xFFFC, .words = 2}),
                         "reads address 0x10000, which is out of its reach"));
  EXPECT_TRUE(fails_with(run_with(kMemoryOut, {.words = 1}), "address 0x0, which is out of its"));
  EXPECT_TRUE(fails_with(run_with(kComputeOut, {.release = LockUse{0, 1}}), "overflow"));
  EXPECT_TRUE(fails_with(run_with(kComputeOut, {.valid = false}), "not marked valid"));
  EXPECT_TRUE(fails_with(run_with(kMemoryOut, {.next = 24}), "no access to that descriptor"));
}

TEST(Strictness, AWriteMustMeanSomething) {
  const auto write = [](uint32_t address, uint32_t value) {
    Design design;
    design.writer().write(address, value);
    return design.run();
  };
  EXPECT_TRUE(fails_with(write(0x21D018, 0), "tile (0,2) offset 0x1d018: it names no register"));
  EXPECT_TRUE(fails_with(write(0x232010, 1), "DEBUG_CONTROL0: it uses a register that is not"));
  EXPECT_TRUE(fails_with(write(0x1B0030, 0x80000007), "has no path from south0 to north1"));
  EXPECT_TRUE(fails_with(write(0x232000, 1), "program memory nothing has written"));
}

TEST(Strictness, AStreamMustWaitForItsTransfers) {
  Design design;
  design.route(kHostIn, kComputeIn);
  design.send(kHostIn, {1});
  EXPECT_TRUE(fails_with(design.run(), "ends while tile (0,0) MM2S0 is still using host memory"));
}

TEST(Limits, EndARunThatGoesOnForEver) {
  Design design;
  design.preset(kComputeTile, 0, counting(16));
  design.route(kComputeOut, kComputeIn);
  design.start(kComputeOut, {.words = 16, .next = 0});
  design.start(kComputeIn, {.words = 16, .next = 1});
  design.wait_until_idle(kComputeIn);
  EXPECT_TRUE(fails_with(design.run({.max_cycles = 10000}), "within its limit of 10000 cycles"));

  const std::atomic<bool> cancel = true;
  EXPECT_TRUE(fails_with(design.run({.cancel = &cancel}), "cancelled"));
  EXPECT_TRUE(fails_with(design.run({.columns = 4}), "for 8 columns, but the context has 4"));
}

}  // namespace
}  // namespace heddle::testing
