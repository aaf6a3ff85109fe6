// What the planner decides, and how it refuses, with a stand-in for the core compiler.
#include <nlohmann/json.hpp>

#include "common/testing.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "pipeline_text.h"
#include "target/xdna/array/planner.h"
#include "target/xdna/array/reach.h"

namespace heddle::testing {
namespace {

using Flow = PipelineText::Flow;
using nlohmann::json;

struct Planner {
  /// What every worker is said to need.
  uint32_t stack_bytes = 64;
  int compilations = 0;

  Result<Executable> plan(const std::string& text) {
    const auto module = must(ir::parse_module(text, "test.loom"));
    must(ir::verify(*module));
    return xdna::plan(*module, *module->find_function("main"),
                      [&](const ir::Function& entry, uint32_t address,
                          uint32_t capacity) -> Result<xdna::CoreProgram> {
                        ++compilations;
                        HEDDLE_TRY(ir::verify(entry));
                        if (stack_bytes > capacity) return Error("the stack does not fit");
                        return xdna::CoreProgram{.program = Bytes(16),
                                                 .stack_address = address,
                                                 .stack_bytes = stack_bytes};
                      });
  }
  json report(const PipelineText& pipeline) {
    return json::parse(must(plan(pipeline.text())).plan_json);
  }
};

PipelineText one_stage(int lanes, int records, int input_words, int output_words) {
  PipelineText text;
  const auto group = text.group(lanes);
  text.write(text.stage(group, {text.scatter(group, {records}, input_words)}, {output_words})[0]);
  return text;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(Plan, EachLaneGetsATileAndAllShareOneProgram) {
  for (int lanes = 1; lanes <= 32; ++lanes) {
    Planner planner;
    const json report = planner.report(one_stage(lanes, 2, 7232, 800));
    std::set<std::pair<int, int>> tiles;
    for (const json& worker : report["workers"]) tiles.emplace(worker["column"], worker["row"]);
    EXPECT_EQ(tiles.size(), lanes);
    EXPECT_EQ(report["columns"], std::min((lanes + 1) / 2, 8));
    EXPECT_EQ(report["memory_tiles"].empty(), lanes <= 16);
    EXPECT_EQ(planner.compilations, 1);
  }
}

TEST(Plan, RingsAndStackGetBanksOfTheirOwnWhileThereIsRoom) {
  const json memory = Planner().report(one_stage(1, 4, 256, 256))["workers"][0]["memory"];
  ASSERT_EQ(memory.size(), 3);
  for (int bank = 0; bank < 3; ++bank) EXPECT_EQ(memory[bank]["address"], bank * 16384);
}

TEST(Plan, GapsGiveWayToALargeStack) {
  Planner planner{.stack_bytes = 65536 - 4096};
  EXPECT_EQ(planner.report(one_stage(1, 4, 256, 256))["workers"][0]["data_bytes"], 65536);
}

TEST(Plan, ARingHasTheSlotsAskedForButNoMoreThanItsRecords) {
  PipelineText text;
  const auto group = text.group(1);
  const Flow one = text.buffer(text.scatter(group, {5}, 16), 1);
  const Flow many = text.buffer(text.scatter(group, {5}, 16), 9);
  text.write(text.stage(group, {one, many}, {16})[0]);
  const json memory = Planner().report(text)["workers"][0]["memory"];
  EXPECT_EQ(memory[0]["slots"], 1);
  EXPECT_EQ(memory[1]["slots"], 5);
  EXPECT_EQ(memory[2]["slots"], 2);
}

TEST(Plan, ALongSequenceCostsNoMoreConfiguration) {
  for (const int lanes : {1, 32}) {
    EXPECT_EQ(Planner().report(one_stage(lanes, 10'000, 8, 8))["transaction_bytes"],
              Planner().report(one_stage(lanes, 2, 8, 8))["transaction_bytes"]);
  }
}

TEST(Plan, ABroadcastLeavesTheHostOnce) {
  PipelineText text;
  const auto group = text.group(32);
  const Flow table = text.broadcast(group, {1}, 100);
  text.write(text.stage(group, {table, text.scatter(group, {1}, 10)}, {10})[0]);
  const Executable executable = must(Planner().plan(text.text()));
  EXPECT_EQ(
      std::count_if(executable.transfers.begin(), executable.transfers.end(),
                    [](const Executable::Transfer& transfer) { return transfer.buffer == 0; }),
      1);
}

TEST(Plan, StagesOfAGroupShareTilesOnlyWhenTheyMust) {
  for (const auto& [lanes, workers] : {std::pair{16, 32}, {17, 17}}) {
    PipelineText text;
    const auto group = text.group(lanes);
    text.write(text.stage(group, text.stage(group, {text.scatter(group, {2}, 4)}, {4}), {4})[0]);
    EXPECT_EQ(Planner().report(text)["workers"].size(), workers);
  }
}

TEST(Plan, EqualStagesShareOneProgram) {
  PipelineText text;
  const auto group = text.group(2);
  text.write(text.stage(group, text.stage(group, {text.scatter(group, {2}, 4)}, {4}), {4})[0]);
  Planner planner;
  must(planner.plan(replaced(text.text(), "stage @work6", "stage @work4")));
  EXPECT_EQ(planner.compilations, 1);
}

TEST(Plan, ARepeatedRecordMovesOnceUnlessTheWorkerMayChangeIt) {
  for (const bool overwrites : {false, true}) {
    PipelineText text;
    text.overwrites_inputs = overwrites;
    const auto group = text.group(1);
    const Flow input = text.scatter(group, {3, 5}, 4, PipelineText::Layout::kRepeated);
    text.write(text.stage(group, {input}, {4})[0]);
    EXPECT_EQ(must(Planner().plan(text.text())).transfers[0].count, overwrites ? 15 : 3);
  }
}

TEST(Plan, AWriteThroughAnyDerivedPointerCountsAsAChange) {
  const auto keeps = [](std::string_view body) {
    const auto module = must(ir::parse_module(
        fmt::format(
            "func.def @f(%p: buffer, %q: buffer, %c: i1, %n: index, %x: i32) {{\n{}\n"
            "  func.return\n}}\n"
            "func.def @move(%from: buffer, %to: buffer) {{\n"
            "  %v = buffer.load %from : i32\n  buffer.store %v, %to : i32\n  func.return\n}}",
            body),
        "test.loom"));
    must(ir::verify(*module));
    const ir::Function& function = *module->find_function("f");
    return xdna::is_only_read(function, function.parameters()[0]);
  };
  // Each has `%A` where a write goes, and `%B` where none does.
  for (const std::string body : {
           "func.call @move(%B, %A) : (buffer, buffer)",
           "buffer.copy %A, %B, %x align(1) : i32",
           "%a, %b = buffer.assume.noalias %A, %B : buffer, buffer\nbuffer.store %x, %a : i32",
           "%r = scf.if %c -> (buffer) { scf.yield %A : buffer } else { scf.yield %q : buffer }\n"
           "buffer.store %x, %r : i32",
           "%r, %s = scf.for %i = [%n to %n step %n](%a = %q : buffer, %b = %B : buffer) -> "
           "(buffer, buffer) { buffer.store %x, %a : i32\nscf.yield %A, %b : buffer, buffer }",
           "cfg.br ^next(%B: buffer, %A: buffer)\n^next(%b: buffer, %a: buffer):\n"
           "%at = buffer.advance %a[%n * 4] : index\nbuffer.store %x, %at : i32",
           "%a = buffer.address %A : buffer to i64\nbuffer.store %a, %q : i64",
       }) {
    EXPECT_TRUE(keeps(replaced(replaced(body, "%A", "%q"), "%B", "%p"))) << body;
    EXPECT_FALSE(keeps(replaced(replaced(body, "%A", "%p"), "%B", "%q"))) << body;
  }
}

TEST(Plan, LanesThatReadTheSameShareAStream) {
  PipelineText text;
  const auto group = text.group(8);
  text.write(
      text.stage(group, {text.scatter(group, {2}, 4, PipelineText::Layout::kShared)}, {4})[0]);
  const json routes = Planner().report(text)["routes"];
  ASSERT_EQ(routes.size(), 2 + 8);
  for (const json& route : routes) EXPECT_EQ(route["to"].size(), route["kind"] == "input" ? 4 : 1);
}

TEST(Plan, NeighboursNeedNoStreamUnlessTheFlowIsStaged) {
  for (const bool is_staged : {false, true}) {
    PipelineText text;
    const auto group = text.group(1);
    const Flow made = text.stage(group, {text.scatter(group, {50}, 4)}, {16})[0];
    text.write(text.stage(group, {text.buffer(made, 40, is_staged)}, {4})[0]);
    const json report = Planner().report(text);
    EXPECT_EQ(report["routes"].size(), is_staged ? 4 : 2);
    const json& holder = report[is_staged ? "memory_tiles" : "workers"][0];
    EXPECT_EQ(holder["memory"][is_staged ? 0 : 1]["slots"], 40);
  }
}

TEST(Plan, ALayoutThatFailsCostsNoCompilation) {
  PipelineText text;
  text.overwrites_inputs = false;
  const auto group = text.group(32);
  const Flow kept = text.scatter(group, {3, 5}, 4, PipelineText::Layout::kRepeated);
  text.write(text.stage(group, {kept, text.scatter(group, {3, 5}, 4)}, {4})[0]);
  Planner planner;
  EXPECT_EQ(must(planner.plan(text.text())).transfers[0].count, 15);
  EXPECT_EQ(planner.compilations, 1);
}

TEST(Plan, IsDeterministic) {
  const std::string text = one_stage(27, 3, 100, 10).text();
  EXPECT_EQ(must(Planner().plan(text)).transaction, must(Planner().plan(text)).transaction);
}

TEST(Refusal, MoreLanesThanTiles) {
  EXPECT_TRUE(fails_with(Planner().plan(one_stage(33, 1, 4, 4).text()),
                         "test.loom:7:3: error: 'in1' has 33 lanes, but the array has only 32"));
}

TEST(Refusal, MoreWorkersThanTiles) {
  PipelineText text;
  const auto first = text.group(20);
  const auto second = text.group(20);
  text.write(text.stage(second, text.stage(first, {text.scatter(first, {2}, 4)}, {4}), {4})[0]);
  const auto result = Planner().plan(text.text());
  EXPECT_TRUE(fails_with(result, "needs 40 compute tiles, but the array has 32"));
  EXPECT_TRUE(fails_with(result, "'work5' takes 20"));
}

TEST(Refusal, RingsLargerThanATile) {
  EXPECT_TRUE(fails_with(Planner().plan(one_stage(1, 2, 8192, 16).text()),
                         "test.loom:8:3: error: 'work4' needs 65664 bytes of data memory, but a "
                         "tile has 65536: 'in1' takes 2 x 32768, 'made3' takes 2 x 64\n"
                         "hint: use records of at most 98% of the size, or fewer slots: with "
                         "`pipeline.buffer` of capacity 1 the flows take 32832 bytes"));
}

TEST(Refusal, AStackThatTheRingsLeaveNoRoomFor) {
  Planner planner{.stack_bytes = 1344};
  EXPECT_TRUE(fails_with(planner.plan(one_stage(10, 2, 7232, 800).text()),
                         "'made3' takes 2 x 3200, static data and the stack take 1344"));
}

TEST(Refusal, TheCompilersOwnReasonStands) {
  Planner planner{.stack_bytes = 70'000};
  EXPECT_TRUE(fails_with(planner.plan(one_stage(1, 1, 4, 4).text()),
                         "test.loom:14:1: error: the stack does not fit"));
}

TEST(Refusal, MoreFlowsThanLocks) {
  PipelineText text;
  const auto group = text.group(1);
  std::vector<Flow> inputs(8);
  for (Flow& input : inputs) input = text.scatter(group, {2}, 4);
  text.write(text.stage(group, inputs, {4})[0]);
  EXPECT_TRUE(fails_with(Planner().plan(text.text()), "needs 18 locks, for 'in1', 'in3',"));
}

TEST(Refusal, MoreSlotsThanALockCounts) {
  PipelineText text;
  const auto group = text.group(1);
  text.write(text.stage(group, {text.buffer(text.scatter(group, {100}, 4), 64)}, {4})[0]);
  EXPECT_TRUE(fails_with(Planner().plan(text.text()), "64 slots, but a lock counts only to 63"));
}

TEST(Refusal, MoreStreamsThanTheMemoryTilesTake) {
  PipelineText text;
  const auto group = text.group(32);
  const Flow terms = text.stage(group, {text.scatter(group, {2, 2}, 4)}, {4})[0];
  text.write(terms);
  text.write(text.fold(terms));
  const auto result = Planner().plan(text.text());
  EXPECT_TRUE(fails_with(result, "no memory tile has room to pass on '"));
  EXPECT_TRUE(fails_with(result, "has too few DMA channels left by '"));
}

TEST(Refusal, RecordsOrViewsThatSplitWords) {
  const std::string text = one_stage(1, 2, 3, 4).text();
  EXPECT_TRUE(fails_with(Planner().plan(replaced(text, "3xi32", "3xi8")),
                         "a record of 'in1' has 3 bytes, but DMA moves whole 32-bit words"));
  EXPECT_TRUE(
      fails_with(Planner().plan(replaced(text, "constant 0 : offset", "constant 2 : offset")),
                 "the view of 'in1' splits them"));
}

TEST(Refusal, ViewsAndNumbersThatDoNotFit) {
  const auto plan = [](std::string_view line) {
    return Planner().plan(fmt::format(
        "pipeline.def<kernel> public @main() launch(%in: buffer, %gain: i32) {{\n"
        "  %base = index.constant 0 : offset\n  %one = index.constant 1 : index\n"
        "  %crew = group.create %one : index -> group\n"
        "  %v = buffer.view %in[%base] : buffer -> view<10x8xi32>\n"
        "  %x = pipeline.read %v on %crew : view<10x8xi32>, group -> pipeline.flow<tile<8xi32>>\n"
        "  %twice = scalar.addi %gain, %gain : i32\n  {}\n  pipeline.return\n}}\n"
        "func.def @f(%x: buffer, %gain: i64) {{\n  func.return\n}}",
        line));
  };
  const std::pair<const char*, const char*> cases[] = {
      {"%w = pipeline.split %v : view<10x8xi32> -> view<3x3x8xi32>",
       "10 does not split into 3x3; 9 would"},
      {"%w = pipeline.arrange %v [0 step 4, 0] : view<10x8xi32> -> view<3x3xi32>",
       "test.loom:8:3: error: 'pipeline.arrange' needs 11 places along dimension 0, which has 10"},
      {"%w = pipeline.arrange %v [1] from [0, 1] : view<10x8xi32> -> view<8xi32>",
       "needs 9 places along dimension 1"},
      {"pipeline.stage @f on %crew(%x, %gain) : (group, pipeline.flow<tile<8xi32>>, i32) -> ()",
       "and the numbers i32, and return nothing"},
      {"pipeline.stage @f on %crew(%x, %twice) : (group, pipeline.flow<tile<8xi32>>, i32) -> ()",
       "'%twice' is neither a launch parameter nor known"}};
  for (const auto& [line, message] : cases) EXPECT_TRUE(fails_with(plan(line), message));
}

TEST(Refusal, AWriteThatCouldOvertakeARead) {
  // Two lanes of four records go from one view of %data to another, after the lines `more`.
  const auto plan = [](int from, int to, int stride, std::string_view more = "") {
    return Planner().plan(fmt::format(
        "pipeline.def<kernel> public @main() launch(%data: buffer, %other: buffer) {{\n"
        "  %two = index.constant 2 : index\n  %crew = group.create %two : index -> group\n"
        "  %from = index.constant {0} : offset\n  %to = index.constant {1} : offset\n"
        "  %in = buffer.view %data[%from] : buffer -> {2}\n"
        "  %out = buffer.view %data[%to] : buffer -> {2}\n"
        "  %apart = buffer.view %other[%to] : buffer -> {2}\n"
        "  %x = pipeline.scatter %in across %crew : {2}, group -> {3}\n"
        "  %y = pipeline.stage @f on %crew(%x) : (group, {3}) -> ({3})\n"
        "  pipeline.write %y to %out : {3}, {2}\n{4}  pipeline.return\n}}\n"
        "func.def @f(%x: buffer, %y: buffer) {{\n  func.return\n}}",
        from, to,
        fmt::format("view<2x4x8xi32, #encoding.layout.strided<strides=[{}, 16, 1]>>", stride),
        "pipeline.flow<tile<8xi32>>", more));
  };
  must(plan(0, 0, 64));
  must(plan(0, 32, 64));
  must(plan(64, 0, 128));
  EXPECT_TRUE(fails_with(plan(0, 64, 128),
                         "test.loom:11:3: error: record 0 of lane 0 of 'y' goes to byte 64 of "
                         "'data', which record 1 of lane 0 of 'x' reads"));
  EXPECT_TRUE(fails_with(plan(64, 0, 64), "record 0 of lane 1 of 'y' goes to byte 256"));
  EXPECT_TRUE(fails_with(plan(0, 0, 64,
                              "  pipeline.write %x to %apart : pipeline.flow<tile<8xi32>>, "
                              "view<2x4x8xi32, #encoding.layout.strided<strides=[64, 16, 1]>>\n"),
                         "either may come first"));
}

TEST(Refusal, AFunctionThatReturnsAPointer) {
  EXPECT_TRUE(fails_with(Planner().plan("func.def public @main(%p: buffer) -> (buffer) {\n"
                                        "  func.return %p : buffer\n"
                                        "}\n"),
                         "test.loom:1:1: error: 'main' returns a buffer, which cannot pass"));
}

}  // namespace
}  // namespace heddle::testing
