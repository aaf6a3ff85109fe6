#include "image/image.h"

#include <zlib.h>

#include <random>

#include "common/process.h"
#include "common/testing.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

using image::read_image;
using image::write_image;

/// Where the note puts them: after the ELF header, the note's header and its owner's name.
constexpr size_t kVersionPosition = 64 + 12 + 8;
constexpr size_t kChecksumPosition = kVersionPosition + 4;

/// Uses every kind of record that a pipeline has.
Executable sample() {
  return {
      .entry = "blend",
      .columns = 2,
      .worker_count = 3,
      .parameters = {{"in", "i32", true, true, false, 96}, {"gain", "i16", false, false, false, 2}},
      .transaction = Bytes(32, 0x5A),
      .transfers = {{0, false, Executable::Length::kStated, 16, 80, 32, 2}},
      .patches = {{Executable::PatchKind::kLength, 4, 0, 0},
                  {Executable::PatchKind::kAddress, 8, 0, 16}},
      .programs = {{"blend.1", {1, 2, 3, 4}}},
      .plan_json = "{}\n"};
}

/// And those that came with version 2.
Executable full_sample() {
  using Kind = ProgramSymbols::Object::Kind;
  Executable executable = sample();
  executable.parameters[0].shape = {2, 12};
  executable.patches.push_back({Executable::PatchKind::kValue, 16, 1, 0});
  executable.patches.push_back({Executable::PatchKind::kAddress, 24, Executable::kLogBuffer, 0});
  executable.transfers.push_back(
      {Executable::kLogBuffer, true, Executable::Length::kWhole, 0, 64, 64});
  executable.logs = {{{0, 2}, 0x100, 64}};
  executable.symbols = {.workers = {{{0, 2}, "blend", 1, 0}},
                        .buffers = {{{0, 2}, "x", 0, 32, 64, 2, 4, 2}},
                        .channels = {{{0, 2}, true, 1, "x"}}};
  executable.programs[0].symbols = {
      .lines = {{"a.cpp", "b.h"}, {{0, 2, 0, 300, 5}, {0, 3, 0, 1, 1}, {2, 0, 1, 7, 200}}},
      .functions = {{"blend", 0, 4}},
      .objects = {{Kind::kLocal, "sums", 0, 0x70200, 16}},
      .accesses = {{0, 2, 0}},
      .memory_begin = 0x70100,
      .memory_end = 0x70210,
      .stack_begin = 0x70180,
      .stack_end = 0x70200};
  return executable;
}

void mend_checksum(Bytes& bytes) {
  Bytes covered = bytes;
  covered.erase(covered.begin() + kChecksumPosition, covered.begin() + kChecksumPosition + 4);
  store_bytes(&bytes[kChecksumPosition],
              static_cast<uint32_t>(crc32_z(0, covered.data(), covered.size())));
}

TEST(Image, VersionOneStillOpens) {
  const Bytes kept = must(read_file(source_path("tests/image/version-1.xdna")));
  EXPECT_EQ(write_image(must(read_image(kept))), write_image(sample()));
}

TEST(Image, VersionTwoStaysAsItWas) {
  const Bytes kept = must(read_file(source_path("tests/image/version-2.xdna")));
  EXPECT_EQ(write_image(full_sample()), kept);
  EXPECT_EQ(write_image(must(read_image(kept))), kept);
}

TEST(Image, OtherToolsReadItsLines) {
  const std::string path = source_path("tests/image/version-2.xdna");
  EXPECT_TRUE(contains(run_process({"llvm-dwarfdump-19", "--verify", path}).out, "No errors"));
  EXPECT_TRUE(contains(run_process({"llvm-dwarfdump-19", "--lookup=1", path}).out,
                       "file 'a.cpp', line 300, column 5"));
  EXPECT_TRUE(contains(run_process({"llvm-dwarfdump-19", "--lookup=2", path}).out,
                       "file 'b.h', line 7, column 200"));
  const ProcessResult decoded = run_process({"readelf", "--debug-dump=decodedline,info", path});
  EXPECT_EQ(decoded.err, "");
  EXPECT_TRUE(contains(decoded.out, " 300 "));
}

TEST(Image, ReadelfReadsIt) {
  const ProcessResult result =
      run_process({"readelf", "--all", "--wide", source_path("tests/image/version-1.xdna")});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "");
  for (const char* part : {".note.heddle", ".heddle.transaction", ".text.blend.1"}) {
    EXPECT_TRUE(contains(result.out, part));
  }
}

TEST(Image, ALaterVersionIsRefusedWithBothNumbers) {
  Bytes bytes = write_image(sample());
  bytes[kVersionPosition] = 7;
  EXPECT_TRUE(
      fails_with(read_image(bytes), "format version 7, but this heddle reads up to version 2"));
}

TEST(Image, EveryFlippedBitAndEveryCutIsRefused) {
  Bytes bytes = write_image(sample());
  for (size_t position = 0; position < bytes.size(); ++position) {
    EXPECT_FALSE(read_image(ByteSpan(bytes).first(position)).ok()) << position;
    for (int bit = 0; bit < 8; ++bit) {
      bytes[position] ^= 1 << bit;
      EXPECT_FALSE(read_image(bytes).ok()) << position;
      bytes[position] ^= 1 << bit;
    }
  }
  bytes.push_back(0);
  EXPECT_TRUE(fails_with(read_image(bytes), "the image is damaged: its checksum is"));
}

TEST(Image, RecordsThatPointNowhereAreRefused) {
  const std::pair<void (*)(Executable&), const char*> kFaults[] = {
      {[](Executable& e) { e.patches[1].position = 28; }, "patch 1"},
      {[](Executable& e) { e.patches[1].source = 1; }, "patch 1"},
      {[](Executable& e) { e.patches[1].offset = 96; }, "patch 1"},
      {[](Executable& e) { e.patches[0].source = 1; }, "patch 0"},
      {[](Executable& e) { e.patches[0].kind = Executable::PatchKind{9}; }, "patch 0"},
      {[](Executable& e) { e.transfers[0].offset = 20; }, "transfer 0"},
      {[](Executable& e) { e.transfers[0].span = ~uint64_t{0}; }, "transfer 0"},
      {[](Executable& e) { e.transfers[0].count = 3; }, "transfer 0"},
      {[](Executable& e) { e.transfers[0].buffer = 2; }, "transfer 0"},
      {[](Executable& e) { e.transfers[0].length = Executable::Length::kFrame; }, "transfer 0"},
      {[](Executable& e) { e.parameters[1].bytes = 9; }, "a scalar of 9 bytes"},
      {[](Executable& e) { e.frame.capacity = 8; }, "its frame is malformed"},
      {[](Executable& e) { e.results = {e.parameters[1]}; }, "its frame is malformed"},
      {[](Executable& e) { e.programs[0].name = "../up"; }, "a program has a malformed name"},
      {[](Executable& e) { e.entry = "/etc"; }, "its entry has a malformed name"},
  };
  for (const auto& [spoil, message] : kFaults) {
    Executable executable = sample();
    spoil(executable);
    EXPECT_TRUE(fails_with(read_image(write_image(executable)), message));
  }
}

TEST(Image, RandomDamageBehindAGoodChecksumGivesAnErrorOrAnImageThatReadsBack) {
  std::mt19937 random(1);
  const Bytes whole = write_image(full_sample());
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    Bytes bytes = whole;
    for (int spot = 0; spot < 3; ++spot)
      bytes[random() % bytes.size()] = static_cast<uint8_t>(random());
    mend_checksum(bytes);
    const Result<Executable> executable = read_image(bytes);
    if (executable.ok()) {
      EXPECT_TRUE(read_image(write_image(*executable)).ok());
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_LT(refused, 2900);
}

}  // namespace
}  // namespace heddle::testing
