#include <algorithm>
#include <random>
#include <set>
#include <thread>

#include "common/process.h"
#include "common/testing.h"
#include "machine/core/assembler.h"
#include "machine/core/bundle.h"
#include "sim/core/lone_core.h"
#include "sim/core/lowering.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::sim {
namespace {

using machine::Register;
using testing::contains;
using testing::fails_with;
using testing::must;
using testing::run_heddle;
using Kind = CoreRequest::Kind;

std::string nops(unsigned count, std::string_view bundle = "nop\n") {
  std::string text;
  while (count-- > 0) text += bundle;
  return text;
}

std::string long_nops(unsigned count) { return nops(count, "nopa; nopb; nops; nopxm; nopv\n"); }

Bytes function_of(const std::string& body) {
  return must(machine::assemble(body + "\nret lr\n" + nops(5), "test.s")).bytes;
}

void set(Core& core, Register reg, uint32_t value) {
  Bytes bytes;
  append_bytes(bytes, value);
  must(core.set_register(reg, bytes));
}

uint32_t get(const Core& core, Register reg) {
  return load_bytes<uint32_t>(must(core.get_register(reg)).data());
}

/// r1 is 1, and p0 points to one word that is set.
LoneCore prepared(const std::string& body) {
  LoneCore tile(function_of(body));
  set(tile.core(), Register::kR0 + 1, 1);
  set(tile.core(), Register::kP0, 0x72000);
  must(tile.poke(0x72000, Bytes(4)));
  return tile;
}

Status run(const std::string& body) { return prepared(body).run(1000); }

/// The line that `heddle sim core` prints for `name`, if it holds `value`.
std::string answer_line(const std::string& name, const std::string& value) {
  const bool is_text = name.starts_with("mem[") || name == "cycles" || value.starts_with("bytes:");
  if (is_text) return name + "=" + value + "\n";
  const unsigned digits = name.find(':') == std::string::npos ? 8 : 16;
  return fmt::format("{}=0x{:0{}x}\n", name, parse_integer(value).value() & low_mask(4 * digits),
                     digits);
}

/// Checks each line `// case: BEFORE -> AFTER` of a program.
void check_cases(const std::string& path) {
  constexpr std::string_view kPrefix = "// case: ";
  const std::string text = must(read_text_file(path));
  ASSERT_TRUE(contains(text, kPrefix));
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with(kPrefix)) continue;
    std::vector<std::string> arguments = {"sim", "core", path};
    std::string expected;
    bool after = false;
    for (const std::string_view item : split(trim(line.substr(kPrefix.size())), ' ')) {
      after |= item == "->";
      if (item == "->" || item.empty()) continue;
      const std::string name(item.substr(0, item.find('=')));
      const std::string value(item.substr(name.size() + 1));
      if (after) expected += answer_line(name, value);
      if (name.starts_with("mem[")) {
        const std::string address = name.substr(4, name.size() - 5);
        arguments.push_back(after ? fmt::format("--peek={}:{}", address, value.size() / 2)
                                  : fmt::format("--poke={}={}", address, value));
      } else if (name != "cycles") {
        arguments.push_back(after ? "--print=" + name : "--set=" + std::string(item));
      }
    }
    const testing::ProcessResult result = run_heddle(arguments);
    EXPECT_EQ(result.err, "") << path;
    EXPECT_EQ(result.out.substr(0, expected.size()), expected) << path;
  }
}

void check_folder(const std::string& folder) {
  const std::vector<std::string> paths = testing::list_folder(folder, ".s");
  ASSERT_FALSE(paths.empty());
  for (const std::string& path : paths) check_cases(path);
}

TEST(Programs, GiveTheirStatedResults) {
  check_folder(testing::source_path("tests/sim_core/programs"));
}

TEST(Programs, TheVendorsGiveTheirStatedResults) {
  SKIP_WITHOUT_SHARED_DATA();
  check_folder(testing::shared_path("hardware/aie2p/conformance"));
  check_folder(testing::shared_path("hardware/aie2p/conformance-vector"));
}

TEST(Strictness, CatchesAResultReadTooEarly) {
  const auto use_after = [](unsigned gap) {
    return run("lda r0, [p0, #0]\n" + nops(gap) + "add r2, r0, r1");
  };
  EXPECT_TRUE(fails_with(use_after(5), "at 0x000e `add r2, r0, r1`: r0 is read 1 cycle too early"));
  must(use_after(6));
  EXPECT_TRUE(fails_with(run("mul r0, r1, r1\n add r2, r0, r1"), "too early"));
}

TEST(Strictness, CatchesTheUseOfGarbage) {
  const std::string load = "lda r0, [p0, #4]\n" + nops(6);
  for (const char* use :
       {"add r2, r0, r1", "mov r3, r0\n mul r2, r3, r1", "jz r0, #0", "mov ms, r0",
        "movs dj0, r0\n lda r2, [p0, dj0]", "lshl r2, r1, r0", "rel #0, r0",
        "mov r27, r0\n sel.eqz r2, r1, r1, r27", "and r2, r0, r1\n nez r2, r2"}) {
    EXPECT_TRUE(fails_with(run(load + use), "unset memory at 0x72004")) << use;
  }
  EXPECT_TRUE(
      fails_with(run(load + "lda r0, [p0, #0]\n add r2, r0, r1"), "`: r0 comes from a read"));
  EXPECT_TRUE(fails_with(run("add r0, r5, r1"), "r5 is unset"));
  EXPECT_TRUE(fails_with(run("adc r0, r1, r1"), "srcarry is unset"));
  EXPECT_TRUE(fails_with(run("mov p1, r5\n st r1, [p1, #0]"), "p1 comes from r5"));

  LoneCore tile = prepared(load + "st r0, [p0, #0]");
  must(tile.run(100));
  EXPECT_TRUE(fails_with(tile.peek(0x72000, 4), "memory at 0x72000 is unset"));
  EXPECT_TRUE(fails_with(tile.core().get_register(Register::kR0), "unset memory at 0x72004"));
}

TEST(Strictness, CatchesWhatSiliconLeavesUndefined) {
  const std::string load = "lda r0, [p0, #0]\n";
  const std::string loop = "movxm ls, #16\n nopa; movxm le, #end\n";
  const std::pair<std::string, std::string_view> cases[] = {
      {load + nops(4) + "mul r2, r1, r1", "both need the load unit's write port"},
      {load + nops(5) + "mova r2, #0", "both need the load unit's write port"},
      {"mov r0, r1; ret lr", "both need the execution trace"},
      {"st.s8 r1, [p0, #0]\n" + nops(5) + load, "byte or half-word store holds"},
      {"rel #0, r1\n" + nops(2) + "rel #0, r1", "both need the lock request"},
      {load + nops(5) + "add r0, r1, r1", "land in r0 together"},
      {"movx r0, #1; mov r0, #2", "land in r0 together"},
      {"movx r2, #64\n rel r2, r1", "there is no lock 64"},
      {"acq #3, r1", "deadlock: lock 3 holds 0"},
      {"mov r0, ss", "deadlock"},
      {"movxm p0, #0x72002\n" + load, "misaligned load of 4 bytes at 0x72002"},
      {"lda q0, [p0], #16\n movxm p0, #0x72004\n st q0, [p0, #0]", "misaligned store of 16 bytes"},
      {"movxm p0, #0x60000\n" + load, "load at unmapped address 0x60000"},
      {"movxm p0, #0x80000\n st r1, [p0, #0]", "store at unmapped address 0x80000"},
      {"j #18\n" + nops(6), "at 0x0000 `j #0x12`: misaligned branch target 0x0012"},
      {"j #0x400\n" + nops(5), "outside the program"},
      {"j #32\n" + nops(6) + long_nops(1), "inside a bundle"},
      {"j #0\n" + nops(4), "a branch in the delay slot"},
      {"j #0\n" + nops(5), "has not ended after 1000 cycles"},
      {loop + long_nops(1) + "movx lc, #2; nopa; nopb; nops; nopm; nopv\n" + long_nops(5) +
           "end: nop",
       "only 96 bytes after its set-up at 0x0020"},
      {loop + long_nops(7) + "end: nop", "lc is unset"},
      {"movx lc, #0\n" + loop + long_nops(7) + ".p2align 4\n end: nop", "lc at 0"},
      {loop + long_nops(7) + "nop\n end: nop", "misaligned loop end"},
      {loop + long_nops(7) + "end:", "a hardware loop ends on a branch"},
      {"vtanh wl0, bmll0", "'vtanh' is not simulated"},
      {"vmov x0, scd", "'vmov' is not simulated"},
  };
  for (const auto& [body, message] : cases) EXPECT_TRUE(fails_with(run(body), message)) << body;
  EXPECT_TRUE(fails_with(LoneCore(Bytes(4)).run(10), "at 0x0004: the core ran past the end"));
  EXPECT_TRUE(fails_with(LoneCore(Bytes(16, 0xff)).run(10), "at 0x0000: unknown encoding ffff"));
}

TEST(Strictness, CatchesAnAccessThatRacesWithALock) {
  const auto run_shared = [](const std::string& body) {
    const auto memory = std::make_unique<DataMemory>();
    Core core({memory.get()});
    core.start(decode_program(
        function_of("mova r1, #0; movxm p0, #0x40000\n" + body + "\n" + nops(4) + "done")));
    auto request = core.run(1000);
    if (!request.ok() || request->kind != Kind::kAcquire) return request;
    core.grant(core.cycle());
    return core.run(1000);
  };
  const std::tuple<std::string, std::string, unsigned> pairs[] = {
      {"st r1, [p0, #0]", "rel #0, r1", 4},
      {"lda r2, [p0, #0]", "rel #0, r1", 4},
      {"st.s8 r1, [p0, #0]", "done", 10},
      {"acq #0, r1", "lda r2, [p0, #0]", 4},
  };
  for (const auto& [first, second, distance] : pairs) {
    must(run_shared(first + "\n" + nops(distance - 1) + second));
    EXPECT_TRUE(fails_with(run_shared(first + "\n" + nops(distance - 2) + second),
                           fmt::format("at least {} cycles after `{}`", distance, first)));
  }
  must(run("st r1, [p0, #0]; rel #0, r1"));  // A lone core has no one to race with.
}

TEST(Strictness, SeesAConflictOnlyOnThePathThatHasIt) {
  const std::string body = "jnz r2, #there\n" + nops(4) + "lda r0, [p0, #0]\n" + nops(7) +
                           ".p2align 4\n there:\n" + nops(4) + "mul r3, r1, r1";
  must(run("movx r2, #0\n" + body));
  EXPECT_TRUE(fails_with(run("movx r2, #1\n" + body), "resource conflict"));
}

TEST(Requests, StreamsCarryWordsHeadersAndStatus) {
  LoneCore tile = prepared("mov r2, ss\n mov.nb r3, ss\n" + nops(6) +
                           "mov r4, srss0\n mov r5, srss0\n mov ms, r2; mov r28, r1\n"
                           "mov ms, p0, r28\n mov.ph ms, r1, #3; mov m0, #0x20\n"
                           "mov.cph.nb.tlast ms, m0, #2, #1, r1\n" +
                           nops(2) + "mov r6, srms0");
  tile.input = {{42, true}};
  must(tile.run(100));
  EXPECT_EQ(get(tile.core(), Register::kR0 + 4), 3U);
  EXPECT_EQ(get(tile.core(), Register::kR0 + 5), 0U);
  EXPECT_EQ(get(tile.core(), Register::kR0 + 6), 1U);
  EXPECT_FALSE(tile.core().get_register(Register::kR0 + 3).ok());
  const std::vector<LoneCore::StreamWord> sent = {
      {42}, {0x72000, true}, {0x80023001}, {0x81600020, true}};
  EXPECT_EQ(tile.output, sent);
}

TEST(Requests, TheCoreStallsUntilTheyAreGranted) {
  Core core({});
  core.start(decode_program(function_of("mova r0, #-1; movx r26, #0; mov p0, #8\n"
                                        "acq.cond #1, r0, r26\n" +
                                        nops(3) + "acq #49, r0\n lda.tm r1, [p0, #4]\n" + nops(6) +
                                        "st.tm r1, [p0, #0]\n done")),
             100);
  EXPECT_EQ(must(core.run(100)).kind, Kind::kPaused);
  for (int repeat = 0; repeat < 2; ++repeat) {
    const CoreRequest request = must(core.run(1000));
    EXPECT_EQ(std::tuple(request.kind, request.index, request.value),
              std::tuple(Kind::kAcquire, 49U, -1));
  }
  EXPECT_EQ(core.cycle(), 105U);
  EXPECT_EQ(core.position(), "0x0014 `acq #49, r0`");
  core.grant(150);
  EXPECT_EQ(must(core.run(1000)).index, 12U);
  core.grant(core.cycle(), 77);
  const CoreRequest write = must(core.run(1000));
  EXPECT_EQ(std::tuple(write.kind, write.index, write.value), std::tuple(Kind::kTileWrite, 8U, 77));
  core.grant(core.cycle());
  EXPECT_EQ(must(core.run(1000)).kind, Kind::kDone);
  EXPECT_EQ(core.busy_cycles(), 15U);
  EXPECT_EQ(core.waiting_cycles(), 45U);
}

TEST(Sharing, ResultsAndCyclesDependOnNeitherLimitsNorThreads) {
  const auto program = decode_program(function_of(
      "mova r0, #1000; movx r1, #0\n movxm p0, #0x40000\n movxm p1, #loop\n .p2align 4\n"
      "loop: jnzd r0, r0, p1\n st r0, [p0], #4\n add r1, r1, r0\n" +
      nops(3) + "done"));
  const auto simulate = [&](uint64_t step) {
    const auto memory = std::make_unique<DataMemory>();
    memory->traffic[0] = {.begin = 100, .end = 3000, .period = 7};
    Core core({memory.get()});
    core.start(program);
    while (must(core.run(core.cycle() + step)).kind == Kind::kPaused) {
    }
    return std::tuple(get(core, Register::kR0 + 1), core.cycle(), core.conflict_cycles());
  };
  decltype(simulate(1)) other;
  std::thread thread([&] { other = simulate(1); });
  const auto own = simulate(1'000'000);
  thread.join();
  EXPECT_EQ(own, other);
  EXPECT_EQ(std::get<0>(own), 1000U * 999 / 2 - 1);
  EXPECT_GT(std::get<2>(own), 0U);
}

TEST(Coverage, EveryTabledFormHasAMeaningOrIsRefused) {
  std::set<std::string_view> refused;
  for (unsigned index = 0; index < machine::kFormCount; ++index) {
    const machine::FormInfo& form = info(static_cast<machine::Form>(index));
    if (form.itinerary == machine::Itinerary::kUntabled) continue;
    machine::Instruction instruction{static_cast<machine::Form>(index)};
    for (unsigned operand = 0; operand < form.shown_count; ++operand) {
      std::optional<machine::Operand> value;
      for (uint32_t code = 0; !value; ++code) {
        value = decode_operand(form.operands[operand].operand_class, code);
      }
      instruction.operands[operand] = *value;
    }
    Bytes bytes;
    must(machine::encode_bundle({{instruction}}, bytes));
    const LoweredBundle bundle = lower_bundle(bytes, 0);
    if (!bundle.fault.empty()) {
      refused.insert(form.mnemonic());
      continue;
    }
    for (unsigned operand = 0; operand < form.operand_count; ++operand) {
      if (!form.operands[operand].is_written) continue;
      for (const Cell cell : cells_of(operand_of(instruction, operand).reg())) {
        EXPECT_TRUE(std::ranges::any_of(bundle.steps, [&](const Step& step) {
          return step.operation.output().overlaps({cell});
        })) << form.syntax;
      }
    }
  }
  // Some for all their forms, some only for ey or ex operands, or for an accumulator's halves.
  EXPECT_EQ(refused, (std::set<std::string_view>{"vaddmac.f", "vaddmsc.f", "vconv.bfp16ebs16.ebs8",
                                                 "vconv.bfp16ebs16.fp32", "vexp2",
                                                 "vfloor.s32.bf16", "vmac.f", "vmsc.f", "vmul.f",
                                                 "vnegmul.f", "vshift.align", "vtanh"}));
}

TEST(Commands, AssembleDisassembleAndSimulate) {
  const testing::ScratchFolder folder;
  const std::string text = "mov r0, ss\nacq #48, r1\nmov.tlast ms, r1\nret lr\n" + nops(5);
  const std::string source = folder.write("f.s", text);
  ASSERT_EQ(run_heddle({"asm", source, "-o", folder.path("f.bin")}).status, 0);
  EXPECT_EQ(run_heddle({"disasm", "--raw", folder.path("f.bin")}).out, text);
  EXPECT_TRUE(contains(run_heddle({"disasm", folder.path("f.bin")}).err, "--raw"));

  const std::string vector = "bytes:" + std::string(64, '1') + std::string(64, '2');
  EXPECT_EQ(run_heddle({"sim",          "core",    source, "--set",  "r1=-1",        "--stream",
                        "12",           "--lock",  "48=1", "--poke", "0x70400=0c00", "--set",
                        "x1=" + vector, "--print", "r0",   "--peek", "0x70400:2",    "--print",
                        "wh1",          "--print", "ms"})
                .out,
            "r0=0x0000000c\nmem[0x70400]=0c00\nwh1=bytes:" + std::string(64, '2') +
                "\nms=0xffffffff tlast\ncycles=9\n");

  const testing::ProcessResult stuck = run_heddle({"sim", "core", source, "--stream", "1"});
  EXPECT_EQ(stuck.status, 1);
  EXPECT_TRUE(contains(stuck.err, "f.s:2:1: error: at 0x0004 `acq #48, r1`: r1 is unset"));
  for (const char* wrong :
       {"--set=r32=0", "--set=r0", "--poke=0x70000=1", "--peek=4", "--print=pc"}) {
    EXPECT_EQ(run_heddle({"sim", "core", source, wrong}).status, 2) << wrong;
  }
  EXPECT_EQ(run_heddle({"sim", "core", source, "--poke=0x7ffff=0000"}).status, 1);
}

}  // namespace
}  // namespace heddle::sim
