// The loader's C API and `heddle inspect`, on images that the compiler makes.
#include "device/stand_in/preload.h"
#include "loader/simulated_kernel.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

/// Adds `amount` to the first `count` bytes, and returns the last sum and whether there was one.
constexpr std::string_view kAddBytes = R"(
func.def public @add(%from: buffer, %amount: i8, %to: buffer, %count: i64) -> (i8, i1) {
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %end = index.cast %count : i64 to index
  %last = scf.for %i = [%zero to %end step %one](%before = %amount : i8) -> (i8) {
    %source = buffer.advance %from[%i * 1] : index
    %target = buffer.advance %to[%i * 1] : index
    %byte = buffer.load %source : i8
    %sum = scalar.addi %byte, %amount : i8
    buffer.store %sum, %target : i8
    scf.yield %sum : i8
  }
  %any = index.cmp sgt, %end, %zero : index
  func.return %last, %any : i8, i1
})";

/// Each of two lanes returns the second word of its one record.
constexpr std::string_view kPick = R"(
aie2p.target<array> @array
func.def @second(%record: buffer, %out: buffer) {
  %one = index.constant 1 : index
  %at = buffer.advance %record[%one * 4] : index
  %word = buffer.load %at : i32
  buffer.store %word, %out : i32
  func.return
}
pipeline.def<kernel> public retain target(@array) @pick() launch(%in: buffer, %out: buffer) {
  %two = index.constant 2 : index
  %base = index.constant 0 : offset
  %crew = group.create %two : index -> group
  %source = buffer.view %in[%base] : buffer -> view<2x100xi32>
  %sink = buffer.view %out[%base] : buffer -> view<2x1xi32>
  %x = pipeline.scatter<sized> %source across %crew : view<2x100xi32>, group -> pipeline.flow<tile<100xi32>>
  %y = pipeline.stage @second on %crew(%x) : (group, pipeline.flow<tile<100xi32>>) -> (pipeline.flow<tile<1xi32>>)
  pipeline.write %y to %sink : pipeline.flow<tile<1xi32>>, view<2x1xi32>
  pipeline.return
})";

Bytes counting(size_t size) {
  Bytes bytes(size);
  for (size_t index = 0; index < size; ++index) bytes[index] = static_cast<uint8_t>(index % 251);
  return bytes;
}

Bytes bytes_in(const heddle_argument& argument) {
  return {content_of(argument).begin(), content_of(argument).end()};
}

void set_record(const heddle_argument& records, int lane, uint32_t length, uint32_t word) {
  store_bytes(content_of(records).data() + 400 * lane, std::array{length, word});
}

uint64_t both_words(const heddle_argument& output) {
  return load_bytes<uint64_t>(content_of(output).data());
}

TEST(Function, TakesAnyByteCountAndKeepsWhatItDoesNotWrite) {
  SimulatedKernel kernel(kAddBytes);
  // The largest reaches into all three memories of the frame.
  for (const size_t size : {1, 7, 32'769, 98'000}) {
    const heddle_argument to = kernel.buffer(Bytes(size + 2, 0xEE));
    const OwnedInvocation call =
        must(kernel.bind({kernel.buffer(counting(size)), {.value = 0x1FE}, to, {.value = size}}));
    must(submit_and_wait(call));

    Bytes expected = counting(size);
    for (uint8_t& byte : expected) byte += 0xFE;
    EXPECT_EQ(heddle_invocation_result(call.get(), 0), expected.back());
    EXPECT_EQ(heddle_invocation_result(call.get(), 1), 1);
    expected.resize(size + 2, 0xEE);
    EXPECT_TRUE(bytes_in(to) == expected) << size;
  }
}

TEST(Function, TakesEmptyBuffers) {
  SimulatedKernel kernel(kAddBytes);
  const OwnedInvocation call =
      must(kernel.bind({kernel.buffer({}), {.value = 5}, kernel.buffer({}), {.value = 0}}));
  must(submit_and_wait(call));
  EXPECT_EQ(heddle_invocation_result(call.get(), 0), 5);
  EXPECT_EQ(heddle_invocation_result(call.get(), 1), 0);
}

TEST(Function, TakesPartsOfOneBufferUnlessTheyOverlap) {
  SimulatedKernel kernel(kAddBytes);
  const heddle_argument whole = kernel.buffer(counting(6));
  const heddle_argument front{.buffer = whole.buffer, .bytes = 3};
  const heddle_argument back{.buffer = whole.buffer, .offset = 3, .bytes = 3};
  must(submit_and_wait(must(kernel.bind({back, {.value = 1}, front, {.value = 3}}))));
  EXPECT_EQ(bytes_in(whole), (Bytes{4, 5, 6, 3, 4, 5}));
  EXPECT_TRUE(fails_with(kernel.bind({whole, {}, back, {}}), "'from' and 'to' of 'add' overlap"));
}

TEST(Function, HasEachBufferInABankOfItsOwnAndMovesNoGaps) {
  SimulatedKernel kernel(kAddBytes);
  const OwnedInvocation call = must(
      kernel.bind({kernel.buffer(Bytes(1000)), {}, kernel.buffer(Bytes(1000)), {.value = 1000}}));
  must(submit_and_wait(call));
  EXPECT_LT(heddle_invocation_input_bytes(call.get()), 2200);
  EXPECT_EQ(heddle_submission_get_tile(heddle_invocation_submission(call.get()), 0)->stall_cycles,
            0);
}

TEST(Function, RefusesBuffersThatItsTileCannotReach) {
  SimulatedKernel kernel(kAddBytes);
  EXPECT_TRUE(
      fails_with(kernel.bind({kernel.buffer(Bytes(196'608)), {}, kernel.buffer({}), {}}),
                 "the arguments of 'add' need 196672 bytes, but its tile can reach only 196608"));
}

TEST(Loader, DescribesTheParameters) {
  const SimulatedKernel kernel(kPick);
  const heddle_image_info& info = *heddle_image_get_info(kernel.image());
  EXPECT_STREQ(info.entry, "pick");
  EXPECT_TRUE(info.is_pipeline);
  EXPECT_EQ(info.worker_count, 2);
  const heddle_parameter_info& output = *heddle_image_get_parameter(kernel.image(), 1);
  EXPECT_STREQ(output.name, "out");
  EXPECT_STREQ(output.type, "i32");
  EXPECT_EQ(output.access, HEDDLE_ACCESS_WRITE);
  EXPECT_EQ(output.bytes, 8);
  EXPECT_EQ(heddle_image_get_parameter(kernel.image(), 2), nullptr);
}

TEST(Loader, RefusesArgumentsThatDoNotFit) {
  SimulatedKernel kernel(kPick);
  const heddle_argument in = kernel.buffer(Bytes(804));
  const heddle_argument out = kernel.buffer(Bytes(8));
  EXPECT_TRUE(fails_with(kernel.bind({in}), "'pick' takes 2 arguments, but got 1"));
  EXPECT_TRUE(fails_with(kernel.bind({in, {}}), "argument 2 of 'pick', 'out', must be a buffer"));
  EXPECT_TRUE(fails_with(kernel.bind({out, out}), "'in', needs 800 bytes, but has 8"));
  EXPECT_TRUE(fails_with(kernel.bind({{in.buffer, 8, 800}, out}), "a buffer that has only 804"));
  EXPECT_TRUE(fails_with(kernel.bind({{in.buffer, 2, 800}, out}), "not a multiple of 4"));
}

TEST(Loader, MovesOnlyTheBytesThatRecordsState) {
  SimulatedKernel kernel(kPick);
  const heddle_argument in = kernel.buffer(Bytes(800));
  const heddle_argument out = kernel.buffer(Bytes(8));
  const OwnedInvocation call = must(kernel.bind({in, out}));
  set_record(in, 0, 8, 0x11);
  for (const auto& [length, moved] : {std::pair{400U, 408U}, {9, 20}, {100, 108}}) {
    set_record(in, 1, length, length);
    must(submit_and_wait(call));
    EXPECT_EQ(both_words(out), uint64_t{length} << 32 | 0x11);
    EXPECT_EQ(heddle_invocation_input_bytes(call.get()), moved);
    EXPECT_EQ(heddle_invocation_output_bytes(call.get()), 8);
  }

  // The word past the stated length really stays behind.
  set_record(in, 1, 4, 0);
  EXPECT_FALSE(submit_and_wait(call).ok());
  for (const uint32_t length : {3, 401}) {
    set_record(in, 1, length, 0);
    EXPECT_TRUE(
        fails_with(submit_and_wait(call), "the record at byte 400 of 'in' states a length"));
  }
}

TEST(Loader, KeepsTwoInvocationsInFlightAndBindsAgain) {
  SimulatedKernel kernel(kPick);
  const auto arguments_for = [&](uint32_t word) {
    const std::vector arguments{kernel.buffer(Bytes(800)), kernel.buffer(Bytes(8))};
    for (const int lane : {0, 1}) set_record(arguments[0], lane, 8, lane == 0 ? word : 0);
    return arguments;
  };
  const std::array arguments{arguments_for(1), arguments_for(2), arguments_for(3)};
  const std::array calls{must(kernel.bind(arguments[0])), must(kernel.bind(arguments[1]))};
  const auto bind_third = [&] {
    return from_c_error(heddle_invocation_bind(calls[0].get(), arguments[2].data(), 2));
  };

  EXPECT_TRUE(fails_with(from_c_error(heddle_invocation_wait(calls[0].get(), 0)), "not been"));
  for (const OwnedInvocation& call : calls)
    must(from_c_error(heddle_invocation_submit(call.get())));
  EXPECT_TRUE(fails_with(submit_and_wait(calls[0]), "still in flight"));
  EXPECT_TRUE(fails_with(bind_third(), "in flight"));
  for (const int index : {1, 0}) {
    must(from_c_error(heddle_invocation_wait(calls[index].get(), HEDDLE_WAIT_FOREVER)));
  }
  must(bind_third());
  must(submit_and_wait(calls[0]));

  for (size_t index = 0; index < 3; ++index) EXPECT_EQ(both_words(arguments[index][1]), index + 1);
  EXPECT_GT(heddle_submission_get_stats(heddle_invocation_submission(calls[0].get()))->cycles, 0);
}

/// The driver's stand-in hides every byte that is not flushed or invalidated.
TEST(Loader, KeepsCachesInAgreementOnTheDriversStandIn) {
  const ScratchFolder folder;
  std::string records(800, '\0');
  records.replace(0, 8, "\x08\0\0\0left", 8).replace(400, 8, "\x08\0\0\0over", 8);
  const std::string out = folder.path("out");
  const std::pair<std::vector<std::string>, const char*> runs[] = {
      {{folder.write("pick.loom", kPick), "--in", folder.write("records", records), "--out",
        out + ":8"},
       "leftover"},
      {{folder.write("add.loom", kAddBytes), "--in", folder.write("word", "HAL"), "--value", "1",
        "--out", out + ":3", "--value", "3"},
       "IBM"}};
  for (auto [arguments, expected] : runs) {
    arguments.insert(arguments.begin(), {"run", "--device", "npu"});
    EXPECT_TRUE(contains(run_on_stand_in("heddle", arguments).err, "0 violations, 0 leaks"));
    EXPECT_EQ(must(read_text_file(out)), expected);
  }
}

TEST(Inspect, ShowsAndExtractsAnImage) {
  const ScratchFolder folder;
  const Bytes bytes = must(compile_image(kPick));
  const std::string image = folder.write("pick.xdna", text_of(bytes));

  const ProcessResult shown = run_heddle({"inspect", image, "--extract", folder.path("a/b")});
  EXPECT_EQ(shown.status, 0) << shown.err;
  for (const char* part : {"pick: 2 workers in 1 column", "(0,0) MM2S0 -> (0,2) S2MM0", "acq"}) {
    EXPECT_TRUE(contains(shown.out, part));
  }
  EXPECT_TRUE(contains(text_of(must(read_file(folder.path("a/b/pick.txn")))),
                       text_of(must(read_file(folder.path("a/b/second.bin"))))));
  EXPECT_TRUE(contains(run_heddle({"inspect", folder.path("a/b/pick.txn")}).out, "CORE_CONTROL"));
  EXPECT_EQ(run_heddle({"inspect", image, "--json"}).out,
            heddle_image_get_info(SimulatedKernel(bytes).image())->plan_json);
}

TEST(Inspect, ExtractsATransactionThatRunsByItself) {
  const ScratchFolder folder;
  const std::string image = folder.write("pick.xdna", text_of(must(compile_image(kPick))));
  ASSERT_EQ(run_heddle({"inspect", image, "--extract", folder.path("")}).status, 0);
  std::string records(800, '.');
  records.replace(4, 4, "left").replace(404, 4, "over");
  const ProcessResult result =
      run_heddle({"sim", "array", folder.path("pick.txn"), "--in", folder.write("in", records),
                  "--out", folder.path("out") + ":8"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(must(read_text_file(folder.path("out"))), "leftover");
}

TEST(Inspect, NamesTheFileThatIsNotAWholeImage) {
  const ScratchFolder folder;
  const Bytes bytes = must(compile_image(kPick));
  for (const auto& [content, cause] :
       {std::pair{text_of(bytes).substr(0, 999), "is cut short"}, {"text", "not a heddle image"}}) {
    const ProcessResult result = run_heddle({"inspect", folder.write("bad.xdna", content)});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(contains(result.err, "bad.xdna: error: "));
    EXPECT_TRUE(contains(result.err, cause));
  }
}

}  // namespace
}  // namespace heddle::testing
