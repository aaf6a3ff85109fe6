// Seeded random designs: sound ones must deliver their data, and senseless ones must end cleanly.
#include <random>

#include "design.h"

namespace heddle::testing {
namespace {

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  int below(size_t limit) { return static_cast<int>(engine_() % limit); }
  bool one_in(int count) { return below(count) == 0; }
  /// Often around the depth of a FIFO, sometimes longer than a burst.
  uint32_t length() { return 1 + below(one_in(8) ? 1500 : 40); }

 private:
  std::mt19937 engine_;
};

/// The host sends packets up column 0. Each compute tile takes those whose ID has the bit of its
/// row, so a packet may have several receivers, and stores them in pieces that ignore the packets'
/// bounds.
TEST(RandomDesigns, DeliverEachPacketToAllItsReceivers) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Design design;
    design.select_shim_dma(kHostIn);
    design.route({kShim, dma_port(kHostIn)}, {kMemoryTile, {kNorth, 0}});

    constexpr int kPackets = 8;
    Words expected[kComputeRows];
    for (int i = 0; i < kPackets; ++i) {
      const int id = i == 0 ? 15 : 1 + dice.below(15);
      const Words words = counting(dice.length(), i << 16);
      design.write_descriptor(kShim, 8 + i,
                              {.address = design.buffer(words),
                               .words = static_cast<uint32_t>(words.size()),
                               .next = i + 1 < kPackets ? std::optional(9 + i) : std::nullopt,
                               .packet = Packet{id}});
      for (int n = 0; n < kComputeRows; ++n) {
        if ((id >> n & 1) != 0) expected[n].insert(expected[n].end(), words.begin(), words.end());
      }
    }
    // The switches are configured while the first packet already waits in them.
    design.start_task(kHostIn, {.descriptor = 8});
    for (int i = 0; i < 20; ++i) design.set_lock(kShim, 0, 0);

    for (int n = 0; n < kComputeRows; ++n) {
      const Tile tile{0, kFirstComputeRow + n};
      const int mine = 1 << n;
      const int mine_and_above = 15 & -mine;
      // Select 0 stays here, 1 also goes on, and 2 only goes on.
      design.enable_packet_master(tile, {kDma, 0}, 0, 0b011, true);
      if (n + 1 < kComputeRows) design.enable_packet_master(tile, {kNorth, 0}, 0, 0b110, false);
      design.set_packet_slot(tile, {kSouth, 0}, 0, {.id = mine, .mask = mine_and_above});
      design.set_packet_slot(tile, {kSouth, 0}, 1, {.id = mine, .mask = mine, .select = 1});
      design.set_packet_slot(tile, {kSouth, 0}, 2, {.mask = 0, .select = 2});
      design.enable_packet_slave(tile, {kSouth, 0});

      const auto total = static_cast<uint32_t>(expected[n].size());
      const uint32_t first = dice.below(total + 1);
      design.start({tile, kS2mm, 0}, {.words = first});
      design.start({tile, kS2mm, 0}, {.address = uint64_t{4} * first, .words = total - first});
    }
    for (int n = 0; n < kComputeRows; ++n) {
      const Channel sender{{0, kFirstComputeRow + n}, kMm2s, 0};
      design.wait_until_idle({sender.tile, kS2mm, 0});
      design.route(sender, kHostOut);
      design.start(sender, {.words = static_cast<uint32_t>(expected[n].size())});
      design.receive(kHostOut, expected[n].size());
      design.wait_until_idle(kHostOut);
    }
    must(design.run());
    for (int n = 0; n < kComputeRows; ++n) ASSERT_EQ(design.output(n), expected[n]);
  }
}

/// One legal step among four compute tiles, with no regard to the others. Routes soon loop, split,
/// merge and change under running transfers.
void add_random_step(Design& design, Dice& dice) {
  const Tile tile{dice.below(2), kFirstComputeRow + dice.below(2)};
  const Port choices[] = {{kDma, 0},
                          {kFifo, 0},
                          {tile.column == 0 ? kEast : kWest, 0},
                          {tile.row == kFirstComputeRow ? kNorth : kSouth, 0}};
  const Port slave = choices[dice.below(4)];
  const Port master = choices[dice.below(4)];
  const Channel channel{tile, dice.one_in(2) ? kMm2s : kS2mm, 0};
  switch (dice.below(5)) {
    case 0:
    case 1: design.connect(tile, slave, master); break;
    case 2:
      design.enable_packet_slave(tile, slave);
      design.set_packet_slot(tile, slave, 0, {.mask = 0, .arbiter = dice.below(2)});
      design.enable_packet_master(tile, master, dice.below(2), 1, dice.one_in(2));
      break;
    case 3: design.enable_packet_master(tile, master, dice.below(2), 1, false); break;
    default:
      const int number = dice.below(16);
      design.reset_channel(channel);
      design.release_channel(channel);
      design.write_descriptor(tile, number,
                              {.words = dice.length() - 1,
                               .next = dice.one_in(2) ? std::optional(number) : std::nullopt,
                               .packet = dice.one_in(2) ? std::optional(Packet{}) : std::nullopt,
                               .suppress_tlast = dice.one_in(4)});
      design.start_task(channel, {.descriptor = number});
  }
}

TEST(RandomDesigns, OfLegalStepsInAnyOrderEndWithoutAnError) {
  sim::Simulator simulator(1);
  for (uint32_t seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    Design design;
    for (int i = 0; i < 4; ++i) design.preset({i % 2, kFirstComputeRow + i / 2}, 0, counting(1500));
    for (int i = 0; i < 150; ++i) add_random_step(design, dice);
    const Result<sim::RunStats> result = design.run(simulator);
    ASSERT_TRUE(result.ok()) << "seed " << seed << ": " << result.error().text();
  }
}

}  // namespace
}  // namespace heddle::testing
