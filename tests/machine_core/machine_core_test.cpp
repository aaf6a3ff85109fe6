#include <algorithm>
#include <random>
#include <set>

#include "common/testing.h"
#include "machine/core/assembler.h"
#include "machine/core/bundle.h"
#include "machine/core/timing.h"
#include "machine/core/vector_modes.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::machine {
namespace {

using testing::fails_with;
using testing::must;

std::string hex_of(std::string_view text) { return to_hex(must(assemble(text, "test.s")).bytes); }

Instruction instruction_of(std::string_view text) {
  return must(decode_bundle(must(assemble(text, "test.s")).bytes)).front();
}

Timing timing_for(std::string_view text) { return timing_of(instruction_of(text)).value(); }

/// Without blanks, and with every immediate in decimal.
std::string normalized(std::string_view text) {
  std::string plain;
  for (size_t position = 0; position < text.size(); ++position) {
    if (text[position] != ' ' && text[position] != '\n') plain += text[position];
    if (text[position] != '#') continue;
    const size_t end = std::min(text.find_first_of(",;]\n", position), text.size());
    plain +=
        std::to_string(parse_integer(trim(text.substr(position + 1, end - position - 1))).value());
    position = end - 1;
  }
  return plain;
}

Instruction random_instruction(Form form, std::mt19937_64& random) {
  const FormInfo& own = info(form);
  Instruction instruction{form};
  std::array<uint32_t, kMaxShownOperands> codes{};
  for (unsigned index = 0; index < own.shown_count; ++index) {
    const OperandInfo& operand = own.operands[index];
    std::optional<Operand> value;
    while (!value) {
      codes[index] = random() & low_mask(std::popcount(own.field_masks[index]));
      value = decode_operand(operand.operand_class, codes[operand.field]);
    }
    instruction.operands[index] = *value;
  }
  return instruction;
}

TEST(Encoding, GivesTheVendorsBytesAndText) {
  SKIP_WITHOUT_SHARED_DATA();
  unsigned rows = 0;
  for (const auto& path : testing::list_folder(testing::shared_path("hardware/aie2p"), ".tsv")) {
    if (path.find("/encodings-") == std::string::npos) continue;
    const std::string table = must(read_text_file(path));
    for (const std::string_view row : split(table, '\n')) {
      if (row.empty() || row.starts_with('#')) continue;
      const auto columns = split(row, '\t');
      const std::string hex = normalized(columns[0]);
      EXPECT_EQ(hex_of(columns[1]), hex) << row;
      EXPECT_EQ(normalized(must(disassemble(parse_hex(hex).value()))), normalized(columns[1]));
      ++rows;
    }
  }
  EXPECT_GT(rows, 50U);
}

TEST(Encoding, EveryFormSurvivesBytesAndText) {
  ASSERT_EQ(kFormCount, 880U);
  std::mt19937_64 random(1);
  std::string text;
  Bytes all;
  for (unsigned index = 0; index < 12 * kFormCount; ++index) {
    const Bundle bundle = {random_instruction(static_cast<Form>(index % kFormCount), random)};
    Bytes bytes;
    must(encode_bundle(bundle, bytes));
    ASSERT_EQ(must(decode_bundle(bytes)), bundle) << to_text(bundle);
    text += to_text(bundle) + '\n';
    all.insert(all.end(), bytes.begin(), bytes.end());
  }
  EXPECT_TRUE(must(assemble(text, "test.s")).bytes == all);
}

TEST(Encoding, EverySetOfSlotsSurvivesAtEveryLength) {
  std::mt19937_64 random(2);
  std::set<SlotSet> formats = {slot_bit(Slot::kNop)};
  for (unsigned slots = 1; slots < slot_bit(Slot::kNop); ++slots) {
    Bundle bundle;
    for (SlotSet missing = slots; missing != 0;) {
      const auto form = static_cast<Form>(random() % kFormCount);
      if ((missing & slot_bit(info(form).slot)) == 0 || info(form).has(kDoesNothing)) continue;
      missing &= ~slot_bit(info(form).slot);
      bundle.push_back(random_instruction(form, random));
    }
    for (unsigned length = 1; length <= kMaxBundleBytes + 2; ++length) {
      Bytes bytes;
      ASSERT_EQ(encode_bundle(bundle, bytes, length).ok(), has_length(slots, length));
      if (!has_length(slots, length)) continue;
      EXPECT_EQ(bytes.size(), length);
      EXPECT_EQ(bundle_length(bytes[0]), length);
      Bundle decoded = must(decode_bundle(bytes));
      EXPECT_EQ(hex_of(to_text(decoded)), to_hex(bytes));
      formats.insert(must(slots_of(decoded)));
      std::erase_if(decoded,
                    [](const Instruction& one) { return info(one.form).has(kDoesNothing); });
      EXPECT_TRUE(std::ranges::is_permutation(decoded, bundle)) << to_text(bundle);
    }
  }
  EXPECT_EQ(formats.size(), 77U);
}

TEST(Encoding, AnEmptyBundleHasEveryLength) {
  for (unsigned length = kMinBundleBytes; length <= kMaxBundleBytes; length += 2) {
    Bytes bytes;
    must(encode_bundle({}, bytes, length));
    EXPECT_EQ(bytes.size(), length);
    for (const Instruction& one : must(decode_bundle(bytes))) {
      EXPECT_TRUE(info(one.form).has(kDoesNothing));
    }
  }
}

TEST(Encoding, RandomBytesAreRefusedOrMeanSomething) {
  std::mt19937_64 random(3);
  unsigned decoded = 0;
  for (unsigned round = 0; round < 30000; ++round) {
    Bytes bytes(random() % 20);
    // Formats are told apart by runs of zeros, which even bits seldom have.
    const uint8_t mask = round % 2 == 0 ? 0xff : random();
    for (uint8_t& byte : bytes) byte = random() & mask;
    const auto bundle = decode_bundle(bytes);
    if (!bundle.ok()) continue;
    ++decoded;
    Bytes again;
    must(encode_bundle(*bundle, again));
    ASSERT_EQ(must(decode_bundle(again)), *bundle) << to_hex(bytes);
  }
  EXPECT_GT(decoded, 1000U);
  EXPECT_TRUE(fails_with(disassemble(Bytes{0, 0, 0x18}), "at 0x0002: a bundle of 4 bytes is cut"));
}

TEST(Assembler, ReadsACompilersListing) {
  EXPECT_EQ(hex_of("\xEF\xBB\xBF\t.text\r\n"
                   "\t.file \"a//b/*.c\"\r\n"
                   "\t.globl f // -- Begin function\r\n"
                   "\t.p2align 4\r\n"
                   "\t.type f,@function\r\n"
                   "\t.set table, 0x72000\r\n"
                   "f:  // @f\r\n"
                   "# a remark\r\n"
                   "\tnopa\t;\t\tJNZ\tR0, #.LBB0_1 ;\r\n"
                   "\tmovxm p0, ##(table+4) /* spans\r\n"
                   "lines */ .p2align 5\r\n"
                   ".LBB0_1: .L_LEnd0: movxm r0, #.Lend - -(f - .LBB0_1)\r\n"
                   ".Lend:\r\n"
                   "\t.size f, .Lend-f"),
            hex_of("nopa; jnz r0, #32\n movxm p0, #0x72004\n"
                   "nop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\n movxm r0, #6"));
}

TEST(Assembler, TakesOtherSpellingsOfTheSameProgram) {
  EXPECT_EQ(hex_of("ret lr; mova r0, #1"), hex_of("mova r0, #1; ret lr"));
  EXPECT_EQ(hex_of("movxm r0, #0xffffffff"), hex_of("movxm r0, #-1"));
  EXPECT_EQ(hex_of("// Old line ends\rret\u00a0lr\rnop"), hex_of("ret lr\nnop"));
  EXPECT_EQ(hex_of("event #0x1"), hex_of("event #1"));
}

TEST(Assembler, NamesThePlaceAndCauseOfAnError) {
  const std::pair<std::string, std::string_view> cases[] = {
      {"nop\n  frob r0", "test.s:2:3: error: unknown instruction 'frob'"},
      {"add r0, r1, p0", "1:13: error: 'add' expects r0 to r31, or '#' here"},
      {"add r0, r1, #64", "1:14: error: 'add' takes a number from -64 to 63, not 64"},
      {"lda r0, [p0, #2]", "takes a multiple of 4 from -32 to 28, not 2"},
      {"lda r0, [sp, #0]", "from -2048 to -4, not 0"},
      {"movxm r0, #0x100000000", "does not fit in 32 bits"},
      {"movxm r0, #99999999999999999999", "1:12: error: '99999999999999999999' is no"},
      {"mac r0, r1, r2, r3", "1:9: error: 'mac' expects r0 here"},
      {"add r0, r1, r2 r3", "1:16: error: 'add' expects ';' or the end"},
      {"add r0, r1, r2; sub r0, r1, r2", "1:17: error: 'add' and 'sub' both need the alu slot"},
      {"mov r0, r1; j #0", "cannot share a bundle"},
      {"nop; nopa", "cannot share a bundle"},
      {"vldb.fill.512 [p0, lf1, r24]", "takes lf0 with p0, not lf1"},
      {"j #nowhere", "1:4: error: 'nowhere' is not defined"},
      {"a:\na:", "2:1: error: 'a' is defined twice"},
      {".word 1", "unsupported directive '.word'"},
      {".p2align 40", "an alignment is a power of two"},
      {"nop\n.p2align 20\nnop", "a program has at most"},
      {"nop\n.p2align 20\n.p2align 20\nnop", "a program has at most"},
      {"nop /* and", "1:5: error: this comment never ends"},
      {"j #" + std::string(1000, '('), "nests at most"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_TRUE(fails_with(assemble(text, "test.s"), message));
  }
}

TEST(Assembler, DamagedTextIsRefusedOrAssembled) {
  const std::string text =
      "top: lda r0, [p0], #4; jnz r1, #(top+16) // x\n.p2align 4\nret lr \"a\"";
  std::mt19937_64 random(4);
  for (unsigned round = 0; round < 1000; ++round) {
    std::string damaged = text.substr(0, 1 + random() % text.size());
    damaged[random() % damaged.size()] = static_cast<char>(random());
    const auto assembly = assemble(damaged, "test.s");
    EXPECT_TRUE(assembly.ok() ? disassemble(assembly->bytes).ok()
                              : assembly.error().location().line > 0);
  }
}

TEST(Timing, EveryTabledFormHasACycleForEachAccess) {
  std::mt19937_64 random(5);
  for (unsigned index = 0; index < kFormCount; ++index) {
    const FormInfo& form = info(static_cast<Form>(index));
    const auto timing = timing_of(random_instruction(static_cast<Form>(index), random));
    ASSERT_EQ(timing.has_value(), form.itinerary != Itinerary::kUntabled) << form.syntax;
    if (!timing) continue;
    for (unsigned operand = 0; operand < form.operand_count; ++operand) {
      EXPECT_EQ(timing->operands[operand].read_cycle != 0, form.operands[operand].is_read);
      EXPECT_EQ(timing->operands[operand].write_cycle != 0, form.operands[operand].is_written);
    }
    EXPECT_EQ(timing->first_memory_cycle != 0, form.has(kLoads | kStores)) << form.syntax;
  }
}

TEST(Timing, GivesTheVendorsDistances) {
  const Timing load = timing_for("lda r0, [p0], #4");
  const Timing add = timing_for("add r0, r0, r0");
  const Timing byte_store = timing_for("st.s8 r0, [p0, #0]");
  EXPECT_EQ(read_after_write(load.operands[0], add.operands[1]), 7);
  EXPECT_EQ(read_after_write(load.operands[1], load.operands[1]), 1);
  EXPECT_EQ(read_after_write(load.operands[0], byte_store.operands[0]), 1);
  EXPECT_EQ(write_after_read(add.operands[1], load.operands[0]), -6);
  EXPECT_EQ(write_after_write(load.operands[0], add.operands[0]), 7);
  EXPECT_EQ(byte_store.last_memory_cycle - load.first_memory_cycle, 6);
  EXPECT_EQ(lock_after_access(byte_store), 10);
  EXPECT_EQ(access_after_lock(load), 4);
}

TEST(Timing, PortsDependOnTheRegister) {
  const auto clash = [](std::string_view earlier, std::string_view later, unsigned distance) {
    return conflicts(timing_for(earlier).reservation, timing_for(later).reservation, distance);
  };
  EXPECT_EQ(clash("lda r0, [p0, #0]", "mul r1, r1, r1", 5), resource_bit(Resource::kLoadWrite));
  EXPECT_EQ(clash("lda p1, [p0, #0]", "mul r1, r1, r1", 5), 0U);
  EXPECT_EQ(clash("lda p1, [p0, #0]", "mov p2, r1", 6), resource_bit(Resource::kPWrite));
  EXPECT_EQ(clash("lda p1, [p0, #0]", "movs p2, r1", 6), 0U);
  EXPECT_EQ(clash("mov p1, sp", "st p2, [p0, #0]", 0), resource_bit(Resource::kAddressRead));
  EXPECT_EQ(clash("divs r0, r31, r0, r1", "mov r2, #0", 0), resource_bit(Resource::kMoveWrite));
  EXPECT_NE(clash("st.s8 r0, [p0, #0]", "lda r1, [p0, #0]", 6), 0U);
  EXPECT_EQ(clash("st.s8 r0, [p0, #0]", "lda r1, [p0, #0]", 7), 0U);
  EXPECT_EQ(clash("lda r1, [p0, #0]", "st.s8 r0, [p0, #0]", 1), 0U);
  EXPECT_EQ(clash("vlda bmll0, [p0, #0]", "vmov bmlh1, x0", 5),
            resource_bit(Resource::kAccumulatorWrite));
  EXPECT_EQ(clash("vlda x0, [p0, #0]", "vsrs.4x x1, dm0, s0, srssign0", 3),
            resource_bit(Resource::kVectorLoadWrite));
  EXPECT_EQ(clash("vldb x0, [p0, #0]", "vsrs.4x x1, dm0, s0, srssign0", 3), 0U);
  EXPECT_EQ(clash("vadd dm0, dm1, dm2, r0", "vmov x0, bmll3", 3),
            resource_bit(Resource::kAccumulatorRead));
  EXPECT_EQ(clash("vadd dm0, dm1, dm2, r0", "vst bmll3, [p0, #0]", 3), 0U);
  const std::string_view late_store = "vst.srs.4x dm0, s0, srssign0, [p0, #0]";
  EXPECT_EQ(clash(late_store, "vst x0, [p0, #0]", 2), resource_bit(Resource::kStoreAddress));
  EXPECT_EQ(clash(late_store, "st.s8 r0, [p0, #0]", 2), resource_bit(Resource::kLateStore));
  EXPECT_EQ(clash(late_store, "vldb x0, [p0, #0]", 2), 0U);
}

TEST(Timing, VectorResultsTakeTheirBypasses) {
  const auto distance = [](std::string_view writer, std::string_view reader, unsigned operand) {
    return read_after_write(timing_for(writer).operands[0], timing_for(reader).operands[operand]);
  };
  const std::string_view add = "vadd.8 x0, x0, x0";
  const std::string_view product = "vmac dm0, dm0, x0, x0, r0";
  const std::string_view float_product = "vaddmac.f dm0, dm0, dm1, x0, x0, r0";
  EXPECT_EQ(distance(add, add, 1), 1);
  EXPECT_EQ(distance(add, product, 2), 2);
  EXPECT_EQ(distance(add, "vst x0, [p0, #0]", 0), 2);
  EXPECT_EQ(distance(add, "vconv.fp32.bf16 bmll0, wl0", 1), 1);
  EXPECT_EQ(distance(add, "vconv.fp32.bf16 bmll0, wh0", 1), 2);
  EXPECT_EQ(distance(product, product, 1), 2);
  EXPECT_EQ(distance(float_product, float_product, 0), 3);
  EXPECT_EQ(distance(product, "vst bmll0, [p0, #0]", 0), 6);
  EXPECT_EQ(distance("vlda.ups.4x dm0, s0, upssign1, [p0, #0]", product, 1), 6);
  EXPECT_EQ(distance("vldb x0, [p0, #0]", "vunpack x1, wl0, unpacksign0", 1), 1);
}

TEST(Registers, AGroupIsAsWideAsItsUnits) {
  for (unsigned index = 0; index < kRegisterCount; ++index) {
    const Register reg = Register::kR0 + index;
    unsigned bits = 0;
    for (const Register unit : units_of(reg)) bits += width_in_bits(unit);
    EXPECT_EQ(bits, width_in_bits(reg)) << name_of(reg);
  }
  const auto share = [](std::string_view first, std::string_view second) {
    return overlap(find_register(first).value(), find_register(second).value());
  };
  EXPECT_TRUE(share("y1", "wh3") && share("ex2", "y1") && share("dm4", "bmhl4"));
  EXPECT_TRUE(share("r17:r16", "r17") && share("d2", "dj2") && share("ey1", "eh3"));
  EXPECT_FALSE(share("y1", "x1") || share("cml0", "bmhl0") || share("wl0", "wh0"));
}

TEST(VectorModes, ShufflesTranspose) {
  const auto start = [](Shuffle mode) {
    const ShufflePattern& pattern = pattern_of(mode);
    return std::vector<int>(pattern.begin(), pattern.begin() + 8);
  };
  EXPECT_EQ(start(Shuffle::kT8Of64x2High), (std::vector{1, 3, 5, 7, 9, 11, 13, 15}));
  EXPECT_EQ(start(Shuffle::kT16Of2x32High), (std::vector{32, 33, 96, 97, 34, 35, 98, 99}));
  EXPECT_EQ(start(Shuffle::kT8Of8x4), (std::vector{0, 4, 8, 12, 16, 20, 24, 28}));
  EXPECT_EQ(start(Shuffle::kFlip32Of16), (std::vector{60, 61, 62, 63, 56, 57, 58, 59}));
  EXPECT_EQ(start(Shuffle::kT8Of64x2Low), (std::vector{0, 2, 4, 6, 8, 10, 12, 14}));
}

TEST(VectorModes, ControlWordsAreTheVendors) {
  EXPECT_EQ(control_word(Product::kMatrix8By8, kSignedA | kSignedB), 776U);
  EXPECT_EQ(control_word(Product::kLanesBfloat), 60U);
  EXPECT_EQ(control_word(Product::kMatrixBlockFloat, kSignedA | kSignedB), 780U);
  EXPECT_EQ(find_product(776 | kZeroAccumulator), Product::kMatrix8By8);
  EXPECT_EQ(find_product(0xfe), std::nullopt);
}

}  // namespace
}  // namespace heddle::machine
