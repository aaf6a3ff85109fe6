// The GNU assembler, given our text, must make the instructions that our bytes are.
#include "common/dice.h"
#include "common/process.h"
#include "common/testing.h"
#include "support/text.h"
#include "target/x86/assembler.h"

namespace heddle::testing {
namespace {

using namespace x86;

/// The instructions of an object, without addresses: the assembler may choose a shorter encoding.
std::vector<std::string> disassemble(const std::string& path) {
  const ProcessResult result =
      run_process({"objdump", "-dr", "--no-show-raw-insn", "--no-addresses", path});
  EXPECT_EQ(result.status, 0) << result.err;
  std::vector<std::string> lines;
  for (const std::string_view line : split(result.out, '\n')) {
    if (line.starts_with('\t')) lines.emplace_back(trim(line.substr(0, line.find('#'))));
  }
  return lines;
}

void expect_same_instructions(const Object& object, const std::string& listing, size_t least) {
  const ScratchFolder scratch;
  const ProcessResult result =
      run_process({"as", scratch.write("theirs.s", listing), "-o", scratch.path("theirs.o")});
  ASSERT_EQ(result.err.substr(0, 2000), "");
  const auto theirs = disassemble(scratch.path("theirs.o"));
  const auto ours = disassemble(scratch.write("ours.o", text_of(write_object_file(object, {}))));
  ASSERT_GE(ours.size(), least);
  for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) ASSERT_EQ(ours[i], theirs[i]);
  EXPECT_EQ(ours.size(), theirs.size());
}

class RandomInstructions {
 public:
  explicit RandomInstructions(SymbolIndex symbol) : symbol_(symbol) {}

  Reg reg(char width) {
    if (width == '-') return kNoReg;
    return static_cast<Reg>(dice_.below(16) + (FormInfo::is_xmm_width(width) ? kXmm0 : 0));
  }

  Instruction instruction(Opcode opcode) {
    const FormInfo& form = info(opcode.form);
    if (form.layout == Layout::kString) return {opcode};
    const bool has_address = form.takes_memory && (!form.takes_register || dice_.below(2) == 0);
    Instruction made{opcode, reg(form.reg_width), has_address ? address() : reg(form.rm_width)};
    if (form.layout == Layout::kMerging || form.layout == Layout::kBinary ||
        form.layout == Layout::kBlend || form.layout == Layout::kShift) {
      made.other = reg(form.reg_width);
    }
    if (form.layout == Layout::kInPlace) made.other = reg(form.rm_width);
    // From 2: a shift by one has an encoding of its own.
    made.immediate = form.layout == Layout::kBlend        ? int64_t{reg('x')}
                     : form.immediate == Immediate::kByte ? int64_t(2 + dice_.below(254))
                                                          : number(std::min<int>(opcode.bytes, 4));
    return made;
  }

  int64_t number(int bytes) { return sign_extend(dice_.bits(), 1 + dice_.below(8 * bytes)); }

 private:
  Operand address() {
    const auto displacement = static_cast<int32_t>(number(4));
    if (dice_.below(6) == 0) return Operand::at_symbol(symbol_, displacement / 2);
    const Reg index = reg('q');
    if (index == kRsp || dice_.below(2) == 0) return Operand::memory(reg('q'), displacement);
    return Operand::memory(reg('q'), displacement, index, 1 << dice_.below(4));
  }

  Dice dice_{1};
  SymbolIndex symbol_;
};

TEST(Encoding, EveryFormIsWhatTheAssemblerMakesOfItsText) {
  constexpr size_t kEach = 40;
  for (const Level level : {Level::kV1, Level::kV3}) {
    Object object{.level = level};
    std::string listing;
    Assembler out(object, object.declare("f", Binding::kGlobal), &listing);
    RandomInstructions random(object.declare("elsewhere", Binding::kGlobal));
    for (size_t index = 0; index < all_forms().size(); ++index) {
      const FormInfo& form = all_forms()[index];
      for (unsigned bytes = 1; bytes <= (level == Level::kV3 ? kYmmBytes : kXmmBytes); bytes *= 2) {
        if ((form.sizes & bytes) == 0 || (form.needs_v3 && level != Level::kV3)) continue;
        for (size_t i = 0; i < kEach; ++i) {
          out.emit(random.instruction({static_cast<Form>(index), bytes}));
        }
      }
    }
    for (size_t i = 0; i < 8 * kEach; ++i) {
      const auto condition = static_cast<Condition>(i % std::size(kConditionNames));
      out.load_constant(random.reg('q'), random.number(8));
      out.set_if(condition, random.reg('b'));
      out.move_if(condition, i % 3 == 0 ? 4 : 8, random.reg('q'), random.reg('q'));
    }
    out.extend_accumulator(4);
    out.extend_accumulator(8);
    out.clear_upper_halves();
    out.trap();
    out.leave();
    out.finish();
    expect_same_instructions(object, listing, kEach * all_forms().size() / 2);
  }
}

// Here the targets are compared too, so each jump must be as short as the assembler's.
TEST(Encoding, JumpsAreShortWhereTheyCanBe) {
  constexpr size_t kLabels = 2000;
  Object object;
  std::string listing;
  Assembler out(object, object.declare("f", Binding::kGlobal), &listing);
  Dice dice(2);
  for (size_t i = 0; i < kLabels; ++i) out.add_label();
  for (Label label = 0; label < kLabels; ++label) {
    out.bind(label);
    const Label target = (label + kLabels - 30 + dice.below(60)) % kLabels;
    if (dice.below(3) == 0) out.jump(target);
    out.jump_if(static_cast<Condition>(dice.below(16)), target);
    if (dice.below(2) == 0) out.leave();
  }
  out.finish();
  expect_same_instructions(object, listing, kLabels);
}

}  // namespace
}  // namespace heddle::testing
