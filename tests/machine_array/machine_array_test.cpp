#include <random>

#include "common/testing.h"
#include "machine/array/configuration.h"
#include "machine/array/listing.h"
#include "machine/array/registers.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::machine {
namespace {

using namespace heddle::testing;
using enum Direction;
using enum PortKind;

constexpr TileKind kKinds[] = {TileKind::kShim, TileKind::kMemory, TileKind::kCompute};

Bytes vendor_stream(const std::string& name) {
  return must(read_file(shared_path("hardware/array/conformance/" + name + "/stream.txn")));
}

/// The listing without offsets, with one line for each register however the writes are grouped.
std::vector<std::string> effects_of(ByteSpan stream) {
  std::vector<std::string> effects;
  const std::string listing = must(list_transaction(stream));
  for (const std::string_view line : split(listing, '\n')) {
    if (line.find(" = ") != line.npos) effects.emplace_back(line.substr(line.find("tile")));
  }
  return effects;
}

Bytes stream_of(std::initializer_list<uint32_t> words) {
  Bytes bytes;
  for (const uint32_t word : words) append_bytes(bytes, word);
  return bytes;
}

TEST(Registers, MatchTheVendorsTable) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::string table = must(read_text_file(shared_path("hardware/array/registers.tsv")));
  size_t rows = 0;
  for (const std::string_view line : split(table, '\n')) {
    if (line.empty() || line[0] == '#') continue;
    SCOPED_TRACE(line);
    ++rows;
    const std::vector<std::string_view> cells = split(line, '\t');
    const auto number = [&](int cell) {
      return static_cast<uint32_t>(*parse_integer(cells[cell]));
    };
    const TileKind kind = *std::find_if(std::begin(kKinds), std::end(kKinds),
                                        [&](TileKind one) { return cells[0] == kind_name(one); });
    const auto last = find_tile_register(kind, number(2) + (number(3) - 1) * number(4));
    ASSERT_TRUE(last);
    ASSERT_EQ(last->info->name, cells[1]);
    if (number(7) > 32) continue;  // We list a memory by words.
    EXPECT_EQ(last->index + 1, number(3));
    EXPECT_EQ(last->info->count, number(3));
    const auto field = std::find_if(last->info->fields.begin(), last->info->fields.end(),
                                    [&](const RegisterField& one) { return one.name == cells[5]; });
    ASSERT_TRUE(field != last->info->fields.end());
    EXPECT_EQ(field->lsb, number(6));
    EXPECT_EQ(field->width, number(7));
    EXPECT_EQ(field->get(last->info->reset_value), number(8));
  }
  size_t fields = 0;
  for (const TileKind kind : kKinds) {
    for (const TileRegister& row : tile_registers(kind)) fields += row.fields.size();
  }
  EXPECT_EQ(fields, rows);
}

TEST(Registers, AgreeWithTheGeometry) {
  for (const Tile tile : {Tile{0, 0}, Tile{0, 1}, Tile{0, 2}}) {
    const auto count = [&](RegisterRole role) {
      const uint32_t offset = offset_of_address(register_address(tile, role));
      return find_tile_register(tile.kind(), offset)->info->count;
    };
    EXPECT_EQ(count(RegisterRole::kLockValue), resources(tile.kind()).locks);
    EXPECT_EQ(count(RegisterRole::kDescriptor), resources(tile.kind()).descriptors);
    EXPECT_EQ(count(RegisterRole::kMm2sQueue), resources(tile.kind()).channels);
    EXPECT_EQ(count(RegisterRole::kMasterConfig), ports(tile.kind(), PortSide::kMaster).size());
    EXPECT_EQ(count(RegisterRole::kSlaveConfig), ports(tile.kind(), PortSide::kSlave).size());
  }
  EXPECT_FALSE(find_tile_register(TileKind::kCompute, 0x1D018));  // A descriptor has six words.
}

TEST(Geometry, GivesCoresAndDmaTheirNeighbours) {
  EXPECT_EQ(core_window_of({3, 3}, {3, 2}), 0);
  EXPECT_EQ(core_window_of({3, 3}, {2, 3}), 1);
  EXPECT_EQ(core_window_of({3, 3}, {3, 4}), 2);
  EXPECT_EQ(core_window_of({3, 3}, {4, 3}), std::nullopt);
  EXPECT_EQ(core_window_tile({3, 2}, 0), std::nullopt);
  EXPECT_EQ(core_window_address(kOwnCoreWindow), 0x70000U);
  EXPECT_EQ(dma_address({2, 1}, {2, 1}, 0), 0x80000U);
  EXPECT_EQ(dma_lock({2, 1}, {3, 1}, 1), 129);
}

TEST(StreamSwitch, KnowsItsPathsAndWires) {
  EXPECT_TRUE(can_connect(TileKind::kMemory, {kSouth, 1}, {kNorth, 1}));
  EXPECT_FALSE(can_connect(TileKind::kMemory, {kSouth, 1}, {kNorth, 2}));
  EXPECT_TRUE(can_connect(TileKind::kCompute, {kSouth, 1}, {kNorth, 2}));
  EXPECT_FALSE(can_connect(TileKind::kCompute, {kDma, 0}, {kDma, 1}));
  EXPECT_TRUE(can_connect(TileKind::kShim, {kSouth, 3}, {kSouth, 2}));
  EXPECT_EQ(downstream_port({{1, 2}, {kWest, 3}}), (TilePort{{0, 2}, {kEast, 3}}));
  EXPECT_EQ(downstream_port({{1, 5}, {kNorth, 0}}), std::nullopt);
  // AMD's programming guide (UG1603) gives this header for packet 0 from outside the array.
  EXPECT_EQ(packet_header({127, 31}, {}), 0x8FFF0000U);
}

TEST(Descriptors, SurviveEncodingWithRandomFields) {
  std::mt19937 random(1);
  for (const TileKind kind : kKinds) {
    for (int i = 0; i < 500; ++i) {
      DescriptorWords words;
      for (uint32_t& word : words) word = random();
      Descriptor descriptor = decode_descriptor(kind, words);
      if (descriptor.next) *descriptor.next %= resources(kind).descriptors;
      if (descriptor.acquire) descriptor.acquire->lock %= 192;
      if (descriptor.release) descriptor.release->lock %= 192;
      ASSERT_TRUE(decode_descriptor(kind, must(encode_descriptor(kind, descriptor))) == descriptor);
    }
  }
}

TEST(Descriptors, NameTheFieldThatDoesNotFit) {
  const auto encode = [](const Descriptor& one) {
    return encode_descriptor(TileKind::kCompute, one);
  };
  EXPECT_TRUE(fails_with(encode({.words = 16384}), "BUFFER_LENGTH of a compute tile's"));
  EXPECT_TRUE(fails_with(encode({.address = 2}), "multiple of 4"));
  EXPECT_TRUE(fails_with(encode({.dimensions = {{{.step = 0}}}}), "D0_STEPSIZE"));
  EXPECT_TRUE(fails_with(encode({.dimensions = {{{.pad_after = 1}}}}), "has no D0_PAD_AFTER"));
  EXPECT_TRUE(fails_with(encode({.acquire = LockUse{16, -1}}), "LOCK_ACQ_ID"));
}

TEST(Descriptors, EncodeAsInTheVendorsStreams) {
  SKIP_WITHOUT_SHARED_DATA();
  int checked = 0;
  for (const std::string& folder : list_folder(shared_path("hardware/array/conformance"))) {
    const Bytes stream = must(read_file(folder + "/stream.txn"));
    for (const Operation& operation : must(read_transaction(stream)).operations) {
      const TileKind kind = tile_of_address(operation.address).kind();
      const auto target = find_tile_register(kind, offset_of_address(operation.address));
      if (operation.data.empty() || target->info->name != "DMA_BD_0") continue;
      DescriptorWords words{};
      std::memcpy(words.data(), operation.data.data(), size_t{4} * descriptor_word_count(kind));
      const Descriptor descriptor = decode_descriptor(kind, words);
      // Where a lock or a chain is off, aie-rt may leave a number in its field.
      if (!descriptor.acquire || !descriptor.release || !descriptor.next) continue;
      EXPECT_EQ(must(encode_descriptor(kind, descriptor)), words);
      ++checked;
    }
  }
  EXPECT_GT(checked, 10);
}

TEST(Configuration, WritesWhatTheVendorsRuntimeWrites) {
  SKIP_WITHOUT_SHARED_DATA();
  constexpr Tile kShim{0, 0};
  constexpr Tile kFirst{0, 2};
  Configuration ours(4);
  ours.select_shim_dma({kShim, kMm2s, 0});
  ours.select_shim_dma({kShim, kS2mm, 1});
  ours.connect(kShim, {kSouth, 3}, {kNorth, 1});
  ours.connect({0, 1}, {kSouth, 1}, {kNorth, 1});
  ours.enable_packet_slave(kFirst, {kSouth, 1});
  ours.set_packet_slot(kFirst, {kSouth, 1}, 1, {.id = 9, .arbiter = 1});
  ours.enable_packet_master(kFirst, {kDma, 0}, 0, 1, true);
  ours.set_lock(kFirst, 0, 2);
  ours.start_task({kFirst, kMm2s, 0}, {.descriptor = 2});
  ours.write_descriptor(kShim, 0, {.words = 64, .next = 1, .packet = Packet{5}, .burst_length = 2});
  ours.bind_descriptor(kShim, 1, 0, 0x100);
  ours.wait_until_idle({kShim, kS2mm, 1});

  const std::vector<std::string> theirs = effects_of(vendor_stream("packets"));
  for (const std::string& effect : effects_of(must(ours.finish()))) {
    EXPECT_NE(std::find(theirs.begin(), theirs.end(), effect), theirs.end()) << effect;
  }
}

TEST(Configuration, ReportsTheFirstImpossibleStep) {
  Configuration configuration(2);
  configuration.connect({0, 1}, {kSouth, 0}, {kNorth, 1});
  configuration.set_lock({5, 2}, 0, 0);
  EXPECT_TRUE(fails_with(configuration.finish(), "tile (0,1) cannot connect south0 to north1"));

  Configuration odd_channel(2);
  odd_channel.start_task({{0, 1}, kS2mm, 1}, {.descriptor = 3});
  EXPECT_TRUE(fails_with(odd_channel.finish(), "descriptor that it cannot use"));
}

TEST(Transaction, HasTheLayoutOfMlirAie) {
  TransactionWriter writer(8);
  const size_t value = writer.mask_write(0x0221D000, 0xF0, 0x30);
  const size_t data = writer.block_write_bytes(0x02200000, bytes_of("abcde"));
  writer.wait_for_token({{3, 0}, kMm2s, 1});
  const size_t offset = writer.patch_address(0x1D004, 2, 64);
  // clang-format off
  EXPECT_EQ(writer.bytes(), stream_of({
      0x06040100, 0x108, 4, 132,
      3, 0, 0x0221D000, 0, 0x30, 0xF0, 28,
      1, 0x201, 0x02200000, 24, 0x64636261, 0x65,
      0x80, 16, 0x30001, 0x01010100,
      0x81, 48, 0, 0, 0, 0, 0x1D004, 0, 2, 0, 64, 0}));
  // clang-format on
  EXPECT_EQ(writer.bytes()[value], 0x30);
  EXPECT_EQ(writer.bytes()[data], 'a');
  EXPECT_EQ(writer.bytes()[offset], 64);
}

TEST(Transaction, ReadsTheCompactVersionAlike) {
  TransactionWriter writer(1);
  writer.write(0x21F000, 2);
  writer.mask_poll(0x1D220, 0xF0, 0x30);
  writer.block_write(0x21D000, std::array{7U, 8U});
  writer.patch_address(0x1D004, 2, 64);
  // clang-format off
  const Bytes compact = stream_of({
      0x06040001, 0x101, 4, 112,
      0, 0x21F000, 2,
      4, 0x1D220, 0x30, 0xF0,
      1, 0x21D000, 20, 7, 8,
      0x81, 48, 0, 0, 0, 0, 0x1D004, 0, 2, 0, 64, 0});
  // clang-format on
  EXPECT_EQ(effects_of(compact), effects_of(writer.bytes()));
}

TEST(Transaction, SaysWhatIsDamaged) {
  TransactionWriter writer(2);
  writer.write(0x21F000, 2);
  const auto damaged = [&](size_t offset, uint8_t byte) {
    Bytes stream = writer.bytes();
    stream[offset] = byte;
    return list_transaction(stream);
  };
  EXPECT_TRUE(fails_with(read_transaction({}), "too few for a header"));
  EXPECT_TRUE(fails_with(damaged(0, 7), "its header says 7.1"));
  EXPECT_TRUE(fails_with(damaged(2, 3), "device generation 3"));
  EXPECT_TRUE(fails_with(damaged(4, 9), "for 9 columns"));
  EXPECT_TRUE(
      fails_with(damaged(8, 2), "operation 1 of the transaction stream, at byte 0x28, is missing"));
  EXPECT_TRUE(fails_with(damaged(8, 0), "24 more bytes"));
  EXPECT_TRUE(fails_with(damaged(11, 1), "claims 16777217 operations"));
  EXPECT_TRUE(fails_with(damaged(12, 44), "has 40 bytes, but its header says 44"));
  EXPECT_TRUE(fails_with(damaged(16, 0x55), "opcode 0x55"));
  EXPECT_TRUE(fails_with(damaged(24, 1), "misaligned"));
  EXPECT_TRUE(fails_with(damaged(27, 4), "in no tile of 2 columns"));
  EXPECT_TRUE(fails_with(damaged(36, 0), "cannot be 0 bytes long"));
}

TEST(Listing, NamesRegistersFieldsAndPorts) {
  Configuration configuration(1);
  configuration.connect({0, 1}, {kSouth, 2}, {kDma, 4});
  configuration.write_descriptor({0, 2}, 3, {.address = 0x400, .acquire = LockUse{1, -2}});
  configuration.load_program({0, 2}, Bytes(64));
  const std::string listing = must(list_transaction(must(configuration.finish())));
  EXPECT_TRUE(contains(listing,
                       "000010  write       tile (0,1) STREAM_SWITCH_MASTER_CONFIG[dma4] = "
                       "0x80000009 CONFIGURATION=9 MASTER_ENABLE=1 (from south2)\n"));
  EXPECT_TRUE(contains(listing, "DMA_BD_5[3] = 0x02001fc1 LOCK_ACQ_ID=1 LOCK_ACQ_VALUE=-2"));
  EXPECT_TRUE(contains(listing, "block-write tile (0,2) PROGRAM_MEMORY+0x0, 16 words\n"));
}

}  // namespace
}  // namespace heddle::machine
