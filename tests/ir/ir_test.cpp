#include <cmath>
#include <random>

#include "common/testing.h"
#include "interp/interpreter.h"
#include "ir/clone.h"
#include "ir/evaluate.h"
#include "ir/link.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

using namespace ir;

Result<std::unique_ptr<Module>> load(std::string_view text, std::string_view file = "t.loom") {
  auto module = HEDDLE_TRY(parse_module(text, file));
  HEDDLE_TRY(verify(*module));
  return module;
}

std::string every_form() { return must(read_text_file(source_path("tests/ir/every_form.loom"))); }

TEST(Text, EveryFormPrintsAsItWasWritten) {
  const auto module = must(load(every_form()));
  EXPECT_EQ(print(*module), every_form());
  EXPECT_EQ(print(*clone_module(*module)), every_form());
}

TEST(Text, LocationsSurvive) {
  const std::string located = print(*must(load(every_form(), "a \"b\".loom")), {.locations = true});
  EXPECT_TRUE(contains(located, R"(: i32 loc("a \"b\".loom":11:3))"));
  EXPECT_EQ(print(*must(load(located)), {.locations = true}), located);
}

TEST(Text, LineEndingsAndAByteOrderMarkMeanNothing) {
  std::string windows = "\xef\xbb\xbf// note\r\n";
  for (const char c : every_form()) windows += c == '\n' ? "\t\r\n" : std::string(1, c);
  EXPECT_EQ(print(*must(load(windows))), every_form());
}

TEST(Text, DamagedTextIsRefusedOrStable) {
  const std::string original = every_form();
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = original;
    const std::string piece = text.substr(random() % text.size(), random() % 6);
    text.replace(random() % text.size(), random() % 6, piece);
    const auto module = load(text);
    if (!module.ok()) {
      ASSERT_GT(module.error().location().line, 0u) << module.error().text();
      continue;
    }
    ++accepted;
    const std::string printed = print(**module);
    ASSERT_EQ(print(*must(load(printed))), printed);
  }
  EXPECT_GT(accepted, 20);
}

TEST(Text, NestingHasALimit) {
  std::string text = "func.def @f(%c: i1) {\n";
  for (int i = 0; i < 100000; ++i) text += "scf.if %c {\n";
  EXPECT_TRUE(fails_with(load(text), "t.loom:258:11: error: regions may nest at most 256 deep"));
}

TEST(Text, EveryListHasALimit) {
  const auto refuses = [](std::string text, std::string_view item, int count, const char* cause) {
    for (int i = 0; i < count; ++i) text += item;
    return fails_with(parse_module("func.def @f(%x: i32) {" + text, "t.loom"), cause);
  };
  EXPECT_TRUE(refuses("", "%a,", 9000, "at most 8192 items"));
  EXPECT_TRUE(refuses("%a = vector.constant [", "0,", 9000, "at most 8192 items"));
  EXPECT_TRUE(refuses("%a = vector.shuffle<[", "0,", 9000, "at most 8192 items"));
  EXPECT_TRUE(refuses("func.return {", "a = 1,", 100, "at most 64 items"));
  EXPECT_TRUE(
      refuses("func.return } low.func.def @g() { add :", "i8,", 9000, "at most 8192 items"));
  EXPECT_TRUE(refuses("scf.switch %x {", "case 0 {}", 500'001, "at most 500000 operations"));
  std::string lanes = "vector.constant [0";
  for (int i = 1; i < 4096; ++i) lanes += ",0";
  EXPECT_TRUE(refuses("", lanes + "] : vector<4096xi8> ", 500, "in all the lists of a file"));
}

TEST(Numbers, EveryHalfFloatSurvivesTextAndDouble) {
  for (const Type type : {kF16, kBF16}) {
    for (uint64_t bits = 0; bits < 0x10000; ++bits) {
      ASSERT_EQ(parse_number(type, format_number(type, bits)), bits);
    }
  }
}

TEST(Numbers, HalfRoundingMatchesTheHostCompiler) {
  std::mt19937 random(2);
  for (int round = 0; round < 100000; ++round) {
    const double value = std::ldexp(static_cast<int>(random() % 16384) - 8192, round % 50 - 40);
    ASSERT_EQ(from_double(kF16, value), std::bit_cast<uint16_t>(static_cast<_Float16>(value)));
  }
}

Result<std::unique_ptr<Module>> link_texts(std::string_view first, std::string_view second) {
  const auto a = must(parse_module(first, "a.loom"));
  const auto b = must(parse_module(second, "b.loom"));
  const Module* sources[] = {a.get(), b.get()};
  return link(sources);
}

TEST(Link, APrivateNameGivesWayAndKeepsItsOwnCallers) {
  const auto module = must(link_texts(R"(
    func.def @pick() -> (i32) { %x = scalar.constant 1 : i32  func.return %x : i32 }
    func.def public @first() -> (i32) { %x = func.call @pick() : () -> (i32)  func.return %x : i32 })",
                                      R"(
    func.decl @first() -> (i32)
    func.def public @pick() -> (i32) { %x = scalar.constant 2 : i32  func.return %x : i32 })"));
  must(verify(*module));
  EXPECT_EQ(must(interp::run(*module->find_function("first"), {}))[0], 1u);
  EXPECT_EQ(must(interp::run(*module->find_function("pick"), {}))[0], 2u);
}

TEST(Link, ConflictsNameBothPlaces) {
  const char* definition = "func.def public @f() { func.return }";
  EXPECT_TRUE(fails_with(link_texts(definition, definition),
                         "b.loom:1:1: error: '@f' is defined twice\na.loom:1:1: note:"));
  EXPECT_TRUE(fails_with(link_texts(definition, "func.decl @f(%x: i8)"), "other parameters"));
  EXPECT_TRUE(fails_with(link_texts(definition, "func.decl @f(%x: i8, %n: index) -> (i1)"),
                         "here it is (i8, index) -> (i1), and there () -> ()"));
}

TEST(Interpreter, FaultsHaveAPlaceAndACause) {
  const auto module = must(load(R"(func.def @f(%data: buffer, %offset: i32, %divisor: i32) {
    %p = buffer.advance %data[%offset * 1] : i32
    %x = buffer.load %p : i32
    %y = scalar.divsi %x, %divisor : i32
    func.call @f(%data, %offset, %divisor) : (buffer, i32, i32)
    func.return })"));
  Bytes data(8);
  const auto run = [&](uint64_t offset, uint64_t divisor) {
    const interp::Argument arguments[] = {{data}, {.bits = offset}, {.bits = divisor}};
    return interp::run(*module->find_function("f"), arguments);
  };
  EXPECT_TRUE(fails_with(run(8, 1), "3:5: error: read of 4 byte(s) at offset 8 of 'data'"));
  EXPECT_TRUE(fails_with(run(-4, 1), "at offset -4 of 'data'"));
  EXPECT_TRUE(fails_with(run(2, 1), "not a multiple of 4"));
  EXPECT_TRUE(fails_with(run(0, 0), "4:5: error: division by zero"));
  EXPECT_TRUE(fails_with(run(0, 1), "nest more than"));
}

TEST(Interpreter, RunsVectorsLaneByLane) {
  const auto module = must(load(every_form()));
  Bytes data = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0xf7, 1, 2, 5, 0, 0, 0};
  const interp::Argument arguments[] = {{data}, {.bits = 1}, {.bits = 2}};
  const auto results = must(interp::run(*module->find_function("vectors"), arguments));
  // (a + 1) / 2 is -4 1 1 3; its minimum with the ramp, reversed, is -3 1 1 -4; lane 1 becomes 5.
  EXPECT_EQ(Bytes(data.begin(), data.begin() + 4), (Bytes{0xfd, 5, 1, 0xfc}));
  // [-3 5; 1 -4] x [-9 1; 2 5] is [37 22; -17 -19], and the ramp sums to 0.
  EXPECT_EQ(results[0], 1000u + 37 + 22 - 17 - 19);
}

TEST(Interpreter, RunsStridedViewsFoldsAndReductions) {
  const auto module = must(load(R"(
    func.def @subtract(%a: buffer, %b: buffer, %out: buffer) {
      %x = buffer.load %a : i32
      %y = buffer.load %b : i32
      %z = scalar.subi %x, %y : i32
      buffer.store %z, %out : i32
      func.return
    }
    pipeline.def<kernel> @p() launch(%in: buffer, %out: buffer) {
      %one = index.constant 1 : index
      %two = index.constant 2 : index
      %base = index.constant 0 : offset
      %pair = group.create %two : index -> group
      %single = group.create %one : index -> group
      %columns = buffer.view %in[%base] : buffer -> view<2x3x1xi32, #encoding.layout.strided<strides=[1, 2, 1]>>
      %x = pipeline.scatter %columns across %pair : view<2x3x1xi32, #encoding.layout.strided<strides=[1, 2, 1]>>, group -> pipeline.flow<tile<1xi32>>
      %sums = pipeline.fold<addi> %x : pipeline.flow<tile<1xi32>>
      %z = pipeline.reduce @subtract from %pair(%sums) to %single() : (group, pipeline.flow<tile<1xi32>>) to (group) -> (pipeline.flow<tile<1xi32>>)
      %result = buffer.view %out[%base] : buffer -> view<1xi32>
      pipeline.write %z to %result : pipeline.flow<tile<1xi32>>, view<1xi32>
      pipeline.return
    })"));
  Bytes in;
  for (const int32_t value : {100, 1, 200, 2, 300, 3}) append_bytes(in, value);
  Bytes out(4);
  const interp::Argument arguments[] = {{in}, {out}};
  must(interp::run(*module->find_function("p"), arguments));
  EXPECT_EQ(load_bytes<int32_t>(out.data()), 600 - 6);
}

}  // namespace
}  // namespace heddle::testing
