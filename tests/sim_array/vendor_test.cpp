// Streams that aie-rt wrote, whole and damaged, and the command that runs them.
#include <random>

#include "common/process.h"
#include "design.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

std::vector<std::string> vendor_designs() {
  return list_folder(shared_path("hardware/array/conformance"));
}

/// N.in and N.out, by N.
std::vector<std::string> buffer_files(const std::string& folder) {
  std::vector<std::string> files = list_folder(folder);
  std::erase_if(files,
                [](auto& file) { return !file.ends_with(".in") && !file.ends_with(".out"); });
  return files;
}

/// Copies argument 0 to argument 1.
std::string copying_stream(const ScratchFolder& scratch, uint32_t words) {
  Design design;
  design.route(kHostIn, kHostOut);
  for (const int argument : {0, 1}) {
    design.write_descriptor(kShim, argument, {.words = words});
    design.bind_descriptor(kShim, argument, argument, 0);
    design.start_task(argument == 0 ? kHostIn : kHostOut, {.descriptor = argument});
  }
  design.wait_until_idle(kHostOut);
  return scratch.write("copy.txn", text_of(must(design.finish())));
}

/// A file as NumPy saves it.
std::string npy_file(const std::string& type, const std::string& shape, const std::string& data) {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\1\0\x76\0", 10) + header + "\n" + data;
}

TEST(VendorStreams, GiveTheExpectedOutput) {
  SKIP_WITHOUT_SHARED_DATA();
  ASSERT_FALSE(vendor_designs().empty());
  for (const std::string& folder : vendor_designs()) {
    SCOPED_TRACE(folder);
    const ScratchFolder scratch;
    std::vector<std::string> command = {"sim", "array", folder + "/stream.txn"};
    for (const std::string& file : buffer_files(folder)) {
      const size_t size = must(read_file(file)).size();
      const bool input = file.ends_with(".in");
      command.push_back(input ? "--in" : "--out");
      command.push_back(input ? file
                              : fmt::format("{}:{}", scratch.path(test_name_of(file)), size));
    }
    const ProcessResult result = run_heddle(command);
    ASSERT_EQ(result.status, 0) << result.err;
    for (const std::string& file : list_folder(folder, ".out")) {
      EXPECT_EQ(must(read_file(scratch.path(test_name_of(file)))), must(read_file(file))) << file;
    }
  }
}

TEST(VendorStreams, EndOneWayOrAnotherWhenDamaged) {
  SKIP_WITHOUT_SHARED_DATA();
  std::mt19937 random(3);
  sim::Simulator simulator(1);
  for (const std::string& folder : vendor_designs()) {
    std::vector<Bytes> contents;
    std::vector<sim::HostBuffer> buffers;
    std::vector<uint64_t> addresses;
    for (const std::string& file : buffer_files(folder)) contents.push_back(must(read_file(file)));
    for (Bytes& content : contents) {
      addresses.push_back((addresses.size() + 1) << 32);
      buffers.push_back({addresses.back(), content});
    }
    const Bytes whole = must(read_file(folder + "/stream.txn"));
    constexpr int kRounds = 1000;
    int refused = 0;
    for (int round = 0; round < kRounds; ++round) {
      Bytes stream = whole;
      for (int i = 0; i <= round % 3; ++i) stream[random() % stream.size()] ^= 1 << random() % 8;
      refused += simulator.run({stream, buffers, addresses, 50000}).ok() ? 0 : 1;
    }
    EXPECT_GT(refused, kRounds / 2) << folder;
  }
}

TEST(SimArrayCommand, WritesOutputsAndStats) {
  const ScratchFolder scratch;
  const std::string target = scratch.write("target", "0123456789");
  const ProcessResult result =
      run_heddle({"sim", "array", copying_stream(scratch, 2), "--in",
                  scratch.write("in", "abcdefgh"), "--inout", target, "--stats", "-"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(must(read_text_file(target)), "abcdefgh89");
  for (const char* key : {R"("device": "sim")", R"("setup_cycles": )", R"("tiles": [])"}) {
    EXPECT_TRUE(contains(result.out, key));
  }
}

TEST(SimArrayCommand, ReadsAndWritesNumPyArrays) {
  const ScratchFolder scratch;
  const std::string stream = copying_stream(scratch, 2);
  const std::string input = scratch.write("in.npy", npy_file("<i2", "(2, 2)", "abcdefgh"));
  const std::string both = scratch.write("both.npy", npy_file("<f4", "(1, 2)", "01234567"));
  const std::string output = scratch.path("out.npy");
  EXPECT_EQ(run_heddle({"sim", "array", stream, "--in", input, "--inout", both}).status, 0);
  EXPECT_EQ(run_heddle({"sim", "array", stream, "--in", input, "--out", output + ":8"}).status, 0);
  EXPECT_EQ(text_of(must(read_file(both))), npy_file("<f4", "(1, 2)", "abcdefgh"));
  EXPECT_EQ(text_of(must(read_file(output))), npy_file("|u1", "(8,)", "abcdefgh"));

  scratch.write("in.npy", npy_file("<i2", "(3, 2)", "abcdefgh"));
  EXPECT_TRUE(contains(run_heddle({"sim", "array", stream, "--in", input}).err,
                       "in.npy: error: the array's 8 bytes do not match its shape"));
}

TEST(SimArrayCommand, LeavesOutputsAloneAfterAnError) {
  const ScratchFolder scratch;
  const std::string stream = copying_stream(scratch, 2);
  const std::string input = scratch.write("in", "abcdefgh");
  const std::string output = scratch.write("out", "earlier");
  const auto fails = [&](std::vector<std::string> arguments, int status, const char* message) {
    arguments.insert(arguments.begin(), {"sim", "array"});
    const ProcessResult result = run_heddle(arguments);
    EXPECT_EQ(result.status, status);
    EXPECT_TRUE(contains(result.err, message));
  };
  fails({stream, "--in", input, "--out", output + ":4"}, 1, "outside every buffer");
  fails({stream, "--in", input, "--in", input}, 1, "only for input");
  fails({stream, "--in", input}, 1, "needs argument 1");
  fails({input, "--out", output + ":8"}, 1, "in: error: not a transaction stream");
  fails({stream, "--in", input, "--out", output + ":8", "--max-cycles", "9"}, 1, "limit of 9");
  fails({stream, "--out", output}, 2, "FILE:BYTES");
  EXPECT_EQ(must(read_text_file(output)), "earlier");
}

}  // namespace
}  // namespace heddle::testing
