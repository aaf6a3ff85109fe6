#include "target/xdna/core/machine.h"

#include "ir/module.h"
#include "machine/core/timing.h"

namespace heddle::xdna {
namespace {

using codegen::kHasEffect;
using codegen::kLoads;
using codegen::kRematerializes;
using codegen::kStores;
using machine::Form;
using machine::Register;
using machine::Resource;
using machine::Slot;
using enum machine::Form;

// Registers

constexpr codegen::Register number(Register reg) { return static_cast<codegen::Register>(reg); }
static_assert(codegen::is_physical(number(Register::kEnd)));

template <size_t Count>
constexpr auto family(std::same_as<Register> auto... firsts) {
  std::array<codegen::Register, Count * sizeof...(firsts)> members{};
  size_t next = 0;
  for (const Register first : {firsts...}) {
    for (unsigned i = 0; i < Count; ++i) members[next++] = number(first + i);
  }
  return members;
}

constexpr auto kScalars = family<32>(Register::kR0);
constexpr auto kPointers = family<8>(Register::kP0);
constexpr auto kModifiers = family<8>(Register::kM0);
constexpr auto kIndexes = family<8>(Register::kDj0);
constexpr auto kIdlers = family<8>(Register::kDc0, Register::kDn0);
constexpr auto kPairs = family<16>(Register::kPair0);
constexpr auto kShifts = family<4>(Register::kS0);
constexpr auto kWs = family<12>(Register::kWl0, Register::kWh0);
constexpr auto kXs = family<12>(Register::kX0);
constexpr auto kYs = family<6>(Register::kY0);
constexpr auto kBms =
    family<5>(Register::kBmll0, Register::kBmlh0, Register::kBmhl0, Register::kBmhh0);
constexpr auto kCms = family<5>(Register::kCml0, Register::kCmh0);
constexpr auto kDms = family<5>(Register::kDm0);

// The calling convention is that of AIE2PCallingConv.td in Xilinx/llvm-aie.
constexpr codegen::RegisterClass kClasses[] = {
    {"aie2p.er", kScalars, std::span(kScalars).first(8)},
    {"aie2p.ep", kPointers, std::span(kPointers).first(6), kIdle},
    {"aie2p.em", kModifiers, {}, kIdle},
    {"aie2p.edj", kIndexes, {}, kIdle},
    {"aie2p.ers16", std::span(kScalars).last(16)},
    {.name = "aie2p.el", .members = kPairs, .bytes = 8, .piece = kScalar},
    {"aie2p.es", kShifts, {}, kScalar},
    {.name = "aie2p.w", .members = kWs, .bytes = 32},
    {.name = "aie2p.x", .members = kXs, .bytes = 64},
    {.name = "aie2p.y", .members = kYs, .bytes = 128, .piece = kX},
    {.name = "aie2p.bm", .members = kBms, .bytes = 64},
    {.name = "aie2p.cm", .members = kCms, .bytes = 128, .piece = kBm},
    {.name = "aie2p.dm", .members = kDms, .bytes = 256, .piece = kBm},
    {"", kIdlers},
};
constexpr auto kCalleeSaved = [] {
  std::array<codegen::Register, 10> saved{};
  std::copy_n(kScalars.begin() + 8, 8, saved.begin());
  std::copy_n(kPointers.begin() + 6, 2, saved.begin() + 8);
  return saved;
}();

SmallVector<codegen::Register, 8> cover(codegen::Register reg) {
  SmallVector<codegen::Register, 8> units;
  for (const Register unit : units_of(static_cast<Register>(reg))) units.push_back(number(unit));
  return units;
}

constexpr codegen::Mode kModes[] = {
    {"crsat", number(Register::kCrSat), 2},
    {"crrnd", number(Register::kCrRnd), 4},
    {"crfpmask", number(Register::kCrFpMask), 5},
    {"crf2fmask", number(Register::kCrF2fMask), 5},
    {"crsrsmode", number(Register::kCrSrsMode), 1},
    {"crupsmode", number(Register::kCrUpsMode), 1},
    {"crunpacksize", number(Register::kCrUnpackSize), 1},
    {"srssign0", number(Register::kSrsSign0), 1},
    {"srssign1", number(Register::kSrsSign0 + 1), 1},
    {"upssign0", number(Register::kUpsSign0), 1},
    {"upssign1", number(Register::kUpsSign0 + 1), 1},
    {"unpacksign0", number(Register::kUnpackSign0), 1},
    {"unpacksign1", number(Register::kUnpackSign0 + 1), 1},
    {"vaddsign0", number(Register::kVaddSign0), 1},
    {"vaddsign1", number(Register::kVaddSign0 + 1), 1},
};

/// What an instruction reads with the first register of a pair of signs, and with the second.
constexpr auto with_either(Register sign, std::same_as<Register> auto... others) {
  return std::array{family<1>(sign, others...), family<1>(sign + 1, others...)};
}

constexpr auto kAddModes = with_either(Register::kVaddSign0);
constexpr auto kUnpackModes = with_either(Register::kUnpackSign0, Register::kCrUnpackSize);
constexpr auto kUpshiftModes =
    with_either(Register::kUpsSign0, Register::kCrSat, Register::kCrUpsMode);
constexpr auto kShiftRoundModes =
    with_either(Register::kSrsSign0, Register::kCrSat, Register::kCrRnd, Register::kCrSrsMode);
constexpr auto kRoundFloatModes = family<1>(Register::kCrRnd, Register::kCrF2fMask);
constexpr auto kFloatModes = family<1>(Register::kCrFpMask);
/// Where `vmin` and its kin leave their comparison.
constexpr auto kShortFlags = family<1>(Register::kR0 + 16);
constexpr auto kLongFlags = family<1>(Register::kPair0 + 8);

// Operations

/// A form that does an operation. `roles` has a letter for each operand of the form: R and S are
/// the results, digits the operands, # the immediate, and c, s and e are lc, ls and le.
struct Encoding {
  constexpr Encoding() = default;
  constexpr Encoding(Form its_form, std::string_view its_roles) : form(its_form) {
    std::copy(its_roles.begin(), its_roles.end(), letters.begin());
  }

  std::string_view roles() const { return letters.data(); }

  Form form = kNop;
  /// In place, since each pointer in the table costs a relocation at start-up.
  std::array<char, machine::kMaxShownOperands + 1> letters{};
};

constexpr size_t kMaxEncodings = 5;
using Encodings = std::array<Encoding, kMaxEncodings>;

/// A letter for each class, in their order; or * for r, p, m or dj; % for those and s; V for any
/// vector or accumulator; X for those of 64 bytes.
constexpr codegen::ClassSet classes_of(char letter) {
  constexpr std::string_view kLetters = "rpmjhlswxybcd";
  const std::string_view named = letter == '*'   ? "rpmj"
                                 : letter == '%' ? "rpmjs"
                                 : letter == 'V' ? "wxybcd"
                                 : letter == 'X' ? "xb"
                                                 : std::string_view(&letter, 1);
  codegen::ClassSet set = 0;
  for (const char each : named) set |= 1U << kLetters.find(each);
  return set;
}

struct Row {
  codegen::Operation operation;
  Encodings encodings;

  /// `signature` is the results' classes, a colon, and the operands', with # for an immediate.
  constexpr Row(std::string_view mnemonic, std::string_view signature, Encodings forms = {},
                uint16_t traits = 0, uint8_t bytes = 0)
      : operation{.mnemonic = mnemonic, .traits = traits, .bytes = bytes}, encodings(forms) {
    codegen::ClassSet* next = operation.results.data();
    for (const char letter : signature) {
      if (letter == ':') {
        next = operation.operands.data();
      } else if (letter == '#') {
        ++operation.immediates;
      } else {
        *next++ = classes_of(letter);
      }
    }
  }

  constexpr Row tied(uint8_t result, uint8_t operand) const {
    Row row = *this;
    row.operation.tie(result, operand);
    return row;
  }

  constexpr Row fixed(uint8_t operand, unsigned scalar) const {
    Row row = *this;
    row.operation.fix_operand(operand, kScalars[scalar]);
    return row;
  }

  constexpr Row reading(std::span<const codegen::Register> modes,
                        std::span<const codegen::Register> clobbered = {}) const {
    Row row = *this;
    row.operation.implicit_reads = modes;
    row.operation.implicit_writes = clobbered;
    return row;
  }
};

constexpr Row unary(std::string_view mnemonic, Form form) {
  return {mnemonic, "r:r", {{{form, "R0"}}}};
}
constexpr Row binary(std::string_view mnemonic, Form form) {
  return {mnemonic, "r:rr", {{{form, "R01"}}}};
}

// clang-format off
#define HEDDLE_LOADS(name, form, result, bytes)                                                 \
  Row(name,         result ":p#",  {{{form##Offset,        "R0#"}}}, kLoads, bytes),            \
  Row(name,         result ":pj",  {{{form##Indexed,       "R01"}}}, kLoads, bytes),            \
  Row(name ".post", result "p:p#", {{{form##PostIncrement, "R0#"}}}, kLoads, bytes).tied(1, 0), \
  Row(name ".post", result "p:pm", {{{form##PostModify,    "R01"}}}, kLoads, bytes).tied(1, 0)
#define HEDDLE_STORES(name, form, value, bytes)                                                  \
  Row(name,         ":"  value "p#", {{{form##Offset,        "01#"}}}, kStores, bytes),            \
  Row(name,         ":"  value "pj", {{{form##Indexed,       "012"}}}, kStores, bytes),            \
  Row(name ".post", "p:" value "p#", {{{form##PostIncrement, "01#"}}}, kStores, bytes).tied(0, 1), \
  Row(name ".post", "p:" value "pm", {{{form##PostModify,    "012"}}}, kStores, bytes).tied(0, 1)

constexpr uint8_t kFence = kLoads | kStores | kHasEffect;

constexpr Row kRows[] = {
    // In the order of codegen::CommonOperation.
    Row("mov",        "%:%", {{{kMov, "R0"}, {kMovs, "R0"}, {kOr, "R00"},
                               {kVmovVector512Vector512, "R0"}, {kVmovWW, "R0"}}}),
    Row("mov",        "%:#", {{{kMovImm, "R#"}, {kMova, "R#"}, {kMovx, "R#"},
                               {kMovxControlImm, "R#"}, {kMovxm, "R#"}}}, kRematerializes),
    Row("mov.global", "*:#", {{{kMovxm, "R#"}}}, kRematerializes),
    Row("mov.local",  "*:#", {{{kMovxm, "R#"}}}, kRematerializes),
    Row("frame",      ":##", {}, kHasEffect),
    Row("call",       ":",   {{{kJl, "#R"}}}, kHasEffect),
    Row("loop",       ":r",  {}, kHasEffect),
    Row("add",        "*:rr", {{{kAdd, "R01"}, {kAddNc, "R01"}}}),
    Row("add",        "*:r#", {{{kAddImm, "R0#"}, {kAddNcImm, "R0#"}}}),
    binary("ltu", kLtu),
    Row("", ":",   {{{kJ, "#"}}}, kHasEffect),
    Row("", ":r",  {{{kJnz, "0#"}}}, kHasEffect),
    Row("", ":r",  {{{kJz, "0#"}}}, kHasEffect),
    Row("", ":",   {{{kRet, "0"}}}, kHasEffect),
    Row("", ":",   {{{kDone, ""}}}, kFence),
    Row("", ":",   {{{kStStack, "0#1"}, {kVstWStack, "0#1"}, {kVstXStack, "0#1"},
                      {kVstBmStack, "0#1"}}}, kStores, 4),
    Row("", ":",   {{{kLdaStack, "R#0"}, {kVldaWStack, "R#0"}, {kVldaXStack, "R#0"},
                      {kVldaBmStack, "R#0"}}}, kLoads, 4),
    Row("", ":",   {{{kMovxm, "R#"}}}, kHasEffect),
    Row("", ":",   {{{kPaddxmPostIncrement, "#0"}}}, kHasEffect).tied(0, 0),
    Row("", ":r#", {{{kAddNcImm, "c0#"}}}, kHasEffect),
    Row("", ":",   {{{kMovxm, "s#"}}}, kHasEffect),
    Row("", ":",   {{{kMovxm, "e#"}}}, kHasEffect),

    binary("sub", kSub), binary("mul", kMul),
    binary("and", kAnd), binary("or", kOr), binary("xor", kXor),
    binary("lshl", kLshl), binary("ashl", kAshl),
    binary("eq", kEq), binary("ne", kNe), binary("lt", kLt), binary("ge", kGe), binary("geu", kGeu),
    unary("eqz", kEqz), unary("nez", kNez), unary("abs", kAbs), unary("clz", kClz),
    unary("extend.u8", kExtendU8), unary("extend.u16", kExtendU16),
    unary("extend.s8", kExtendS8), unary("extend.s16", kExtendS16),
    Row("mac",     "r:rrr",  {{{kMac, "012"}}}).tied(0, 0),
    Row("msc",     "r:rrr",  {{{kMsc, "012"}}}).tied(0, 0),
    Row("sel.nez", "r:rrr",  {{{kSelNez, "R012"}}}).fixed(2, 27),
    Row("sel.eqz", "r:rrr",  {{{kSelEqz, "R012"}}}).fixed(2, 27),
    Row("divs",    "rr:rrr", {{{kDivs, "R120"}}}).tied(1, 0).fixed(0, 31),

    Row("padd", "p:pm", {{{kPaddbPostModify, "01"}, {kPaddsPostModify, "01"},
                          {kPaddaPostModify, "01"}}}).tied(0, 0),
    Row("padd", "p:p#", {{{kPaddbPostIncrement, "0#"}, {kPaddsPostIncrement, "0#"},
                          {kPaddaPostIncrement, "0#"}}}).tied(0, 0),
    HEDDLE_LOADS("lda", kLda, "*", 4),
    HEDDLE_LOADS("lda.u8", kLdaU8, "r", 1),
    HEDDLE_LOADS("lda.s8", kLdaS8, "r", 1),
    HEDDLE_LOADS("lda.u16", kLdaU16, "r", 2),
    HEDDLE_LOADS("lda.s16", kLdaS16, "r", 2),
    HEDDLE_STORES("st", kSt, "*", 4),
    HEDDLE_STORES("st.s8", kStS8, "r", 1),
    HEDDLE_STORES("st.s16", kStS16, "r", 2),

    Row("acq", ":r#", {{{kAcqImm, "#0"}}}, kFence),
    Row("acq", ":rr", {{{kAcq, "10"}}}, kFence),
    Row("rel", ":r#", {{{kRelImm, "#0"}}}, kFence),
    Row("rel", ":rr", {{{kRel, "10"}}}, kFence),

#include "target/xdna/core/vector/operations.inc"
};
#undef HEDDLE_LOADS
#undef HEDDLE_STORES
// clang-format on
static_assert(kRows[codegen::kCommonOperations].operation.mnemonic == "sub");

constexpr auto kOperations = [] {
  std::array<codegen::Operation, std::size(kRows)> operations;
  for (size_t i = 0; i < operations.size(); ++i) operations[i] = kRows[i].operation;
  return operations;
}();

constexpr auto kEncodings = [] {
  std::array<Encodings, std::size(kRows)> encodings;
  for (size_t i = 0; i < encodings.size(); ++i) encodings[i] = kRows[i].encodings;
  return encodings;
}();

std::optional<machine::OperandClass> immediate_class(const Encoding& encoding) {
  const size_t index = encoding.roles().find('#');
  if (index == std::string_view::npos) return std::nullopt;
  return info(encoding.form).operands[index].operand_class;
}

bool form_allows(Form form, unsigned operand, int64_t immediate) {
  return allows(info(form).operands[operand].operand_class, immediate);
}

machine::Instruction fill(const Encoding& encoding, std::span<const codegen::Register> results,
                          std::span<const codegen::Register> operands, int32_t immediate) {
  machine::Instruction filled{encoding.form};
  for (unsigned index = 0; index < info(encoding.form).shown_count; ++index) {
    machine::Operand& operand = filled.operands[index];
    switch (const char role = encoding.letters[index]) {
      case '#': operand = immediate; break;
      case 'c': operand = Register::kLc; break;
      case 's': operand = Register::kLs; break;
      case 'e': operand = Register::kLe; break;
      case 'R':
      case 'S': operand = static_cast<Register>(results[role - 'R']); break;
      default: operand = static_cast<Register>(operands[role - '0']);
    }
  }
  return filled;
}

bool has_registers(const machine::Instruction& instruction) {
  const machine::FormInfo& form = info(instruction.form);
  for (unsigned index = 0; index < form.shown_count; ++index) {
    const machine::OperandClass operand_class = form.operands[index].operand_class;
    if (!is_immediate(operand_class) && !allows(operand_class, instruction.operands[index].reg())) {
      return false;
    }
  }
  return true;
}

// Timing

/// The slots take the bits above the ports and units.
constexpr unsigned kFirstSlotBit = 64 - machine::kSlotCount;
constexpr int kMemoryCycle = 5;

constexpr codegen::ResourceSet slot_resources(Slot slot) {
  if (slot == Slot::kLng) return slot_resources(Slot::kAlu) | slot_resources(Slot::kMv);
  return codegen::ResourceSet{1} << (kFirstSlotBit + static_cast<unsigned>(slot));
}

/// A lock orders memory like an access that lasts from the core's stall until it resumes.
constexpr int kStallCycle = 1 - machine::lock_after_access({});
constexpr int kResumeCycle = machine::access_after_lock({}) - 1;

/// Copies the timing of each of the form's operands to where the operation has that register.
void add_operand_timing(const codegen::Operation& operation, const Encoding& encoding,
                        const machine::Timing& timing, codegen::Variant& variant) {
  const auto reads = [&](size_t operand, const machine::OperandTiming& when) {
    variant.read_cycles[operand] = int8_t(when.read_cycle);
    variant.read_bypasses[operand] = codegen::Bypass(when.read_bypass);
  };
  const auto writes = [&](size_t result, const machine::OperandTiming& when) {
    variant.write_cycles[result] = int8_t(when.write_cycle);
    variant.write_bypasses[result] = codegen::Bypass(when.write_bypass);
  };
  const auto listed = [](const auto& sets) { return std::ranges::find(sets, 0) - sets.begin(); };
  const machine::FormInfo& form = info(encoding.form);
  const std::string_view roles = encoding.roles();
  for (size_t index = 0; index < form.operand_count; ++index) {
    const machine::OperandTiming& when = timing.operands[index];
    const auto find_in = [&](std::span<const codegen::Register> implicit) -> std::optional<size_t> {
      const auto found = std::ranges::find(implicit, number(form.operands[index].fixed));
      if (index < form.shown_count || found == implicit.end()) return std::nullopt;
      return found - implicit.begin();
    };
    if (const auto mode = find_in(operation.implicit_reads)) {
      reads(listed(operation.operands) + *mode, when);
    } else if (const auto clobbered = find_in(operation.implicit_writes)) {
      writes(listed(operation.results) + *clobbered, when);
    } else if (index >= roles.size()) {
      continue;
    } else if (roles[index] == 'R' || roles[index] == 'S') {
      writes(roles[index] - 'R', when);
    } else if (roles[index] >= '0' && roles[index] <= '9') {
      reads(roles[index] - '0', when);
      if (when.write_cycle != 0) writes(operation.tied_result(roles[index] - '0'), when);
    }
    variant.settling =
        std::max<int8_t>(variant.settling, std::max(when.read_cycle, when.write_cycle));
  }
}

codegen::Variant make_variant(codegen::OperationIndex operation, size_t encoding,
                              const machine::Instruction& instruction) {
  const machine::Timing timing = *timing_of(instruction);
  const machine::FormInfo& form = info(instruction.form);
  const bool is_fence = kOperations[operation].traits == kFence;
  codegen::Variant variant{
      .encoding = static_cast<uint16_t>(encoding),
      .first_memory_cycle = static_cast<int8_t>(is_fence ? kStallCycle : timing.first_memory_cycle),
      .last_memory_cycle = static_cast<int8_t>(is_fence ? kResumeCycle : timing.last_memory_cycle),
      .held = timing.reservation.held,
      .avoided = timing.reservation.avoided,
      // FIM43-Redeye/xdna-emu reports that AIE2 silicon can drop such a store.
      .may_end_loop = form.itinerary != machine::Itinerary::kPartStore};
  variant.held[0] |= slot_resources(form.slot);
  add_operand_timing(kOperations[operation], kEncodings[operation][encoding], timing, variant);
  const auto settle = [&](int cycles) {
    variant.settling = std::max<int>(variant.settling, cycles);
  };
  // Nothing holds these in its first cycle.
  constexpr auto kLate =
      resource_bit(Resource::kLoadAddress) | resource_bit(Resource::kStoreAddress);
  for (int cycle = 0; cycle < codegen::kReservationCycles; ++cycle) {
    if (variant.held[cycle] == 0) continue;
    variant.held_cycles = cycle + 1;
    settle((variant.held[cycle] & ~kLate) != 0 ? cycle + 1 : cycle);
  }
  settle(variant.last_memory_cycle - kMemoryCycle + 1);
  if (instruction.form == kDone) settle(machine::kDoneCycles);
  return variant;
}

}  // namespace

ir::Type register_type(ir::Module& module, RegisterClass register_class) {
  return module.register_type(kClasses[register_class].name);
}

/// The field counts in accesses, and is as wide for all.
bool is_short_offset(int64_t offset, unsigned bytes) {
  return offset % bytes == 0 && form_allows(kLdaU8Offset, 2, offset / bytes);
}

bool is_short_addend(int64_t addend) { return form_allows(kAddNcImm, 2, addend); }
bool is_short_pointer_step(int64_t step) { return form_allows(kPaddbPostIncrement, 1, step); }

CoreMachine::CoreMachine() {
  classes = kClasses;
  registers = codegen::RegisterFile(machine::kRegisterCount, kClasses, cover);
  operations = kOperations;
  modes = kModes;
  stack_pointer = number(Register::kSp);
  return_address = number(Register::kLr);
  callee_saved = kCalleeSaved;
  stack_step = 64;
  stack_reach = 2048;
  local_addresses_are_offsets = true;
  has_exposed_pipeline = true;
  slots = ~codegen::ResourceSet{0} << kFirstSlotBit;
  delay_slots = machine::kDelaySlots;
  memory_cycle = kMemoryCycle;
  loop_setup_cycles = machine::kLoopSetupBytes / machine::kTargetAlignment;
}

codegen::Variants CoreMachine::variants(const codegen::Function& function,
                                        const codegen::Instruction& instruction) const {
  // The answer depends on the families of the first result and the first operands, and on which
  // forms can hold the immediate.
  constexpr size_t kEncodedOperands = 4;
  constexpr unsigned kFamilyBits = std::bit_width(machine::kRegisterCount);
  uint64_t shape = instruction.operation;
  const auto add_families = [&](const codegen::Registers& list, size_t most) {
    for (size_t i = 0; i < most; ++i) {
      shape <<= kFamilyBits;
      if (i < list.size())
        shape |= number(family_of(static_cast<Register>(function.example(list[i]))));
    }
  };
  add_families(instruction.results, 1);
  add_families(instruction.operands, kEncodedOperands);
  const Encodings& encodings = kEncodings[instruction.operation];
  // This one instruction has a bypass from wl registers, and none from wh.
  const bool may_lack_bypass = encodings[0].form == kVconvFp32Bf16BmW &&
                               !codegen::is_physical(instruction.operands[0]) &&
                               function.whole(instruction.operands[0]) == instruction.operands[0];
  const auto immediate = static_cast<int32_t>(instruction.immediates[0]);
  unsigned usable = 0;
  for (size_t index = 0; index < kMaxEncodings && encodings[index].form != kNop; ++index) {
    const auto operand_class = immediate_class(encodings[index]);
    if (!operand_class || allows(*operand_class, int64_t{immediate})) usable |= 1 << index;
  }

  codegen::Variants& found =
      variants_by_shape_[(shape << 1 | may_lack_bypass) << kMaxEncodings | usable];
  if (!found.empty()) return found;
  codegen::Instruction example = instruction;
  example.for_each_register([&](codegen::Register& reg) { reg = function.example(reg); });
  for (size_t index = 0; index < kMaxEncodings; ++index) {
    // The long form takes two slots, so it is the last resort.
    if ((usable >> index & 1) == 0 || (encodings[index].form == kMovxm && !found.empty())) continue;
    const machine::Instruction filled =
        fill(encodings[index], example.results, example.operands, immediate);
    if (!has_registers(filled)) continue;
    found.push_back(&variants_.emplace_back(make_variant(instruction.operation, index, filled)));
    if (may_lack_bypass) variants_.back().read_bypasses[0] = codegen::kUnknownBypass;
  }
  assert(!found.empty());
  return found;
}

bool CoreMachine::allows_immediate(codegen::OperationIndex operation, size_t /*index*/,
                                   int64_t value) const {
  if (operation == codegen::kConstant) return value >= INT32_MIN && value <= UINT32_MAX;
  if (operation == codegen::kFrame) return fits_signed(value, 32);
  if (kOperations[operation].is(codegen::kTakesPart)) return fits_unsigned(value, 3);
  const auto& encodings = kEncodings[operation];
  return std::any_of(encodings.begin(), encodings.end(), [&](const Encoding& encoding) {
    return encoding.form != kNop && allows(*immediate_class(encoding), value);
  });
}

std::string CoreMachine::describe_immediate(codegen::OperationIndex operation,
                                            size_t /*index*/) const {
  // The last form of a row has the widest field.
  const Encoding* widest = nullptr;
  for (const Encoding& encoding : kEncodings[operation]) {
    if (encoding.form != kNop) widest = &encoding;
  }
  return !widest || widest->form == kMovxm ? "any of 32 bits" : describe(*immediate_class(*widest));
}

std::string CoreMachine::describe_resource(unsigned bit) const {
  if (bit >= kFirstSlotBit) return fmt::format("slot {}", machine::kSlotNames[bit - kFirstSlotBit]);
  return std::string(describe(static_cast<Resource>(bit)));
}

machine::Instruction to_machine(const codegen::Instruction& instruction, int32_t immediate) {
  return fill(kEncodings[instruction.operation][instruction.variant->encoding], instruction.results,
              instruction.operands, immediate);
}

}  // namespace heddle::xdna
