#include "target/amdgpu/machine.h"

#include <algorithm>

#include "codegen/code.h"

namespace heddle::amdgpu {
namespace {

using codegen::Register;
using enum Opcode;

constexpr Register kAllocatedVectors = kVectorRegisters - kSpillVectorRegisters;
constexpr Register kFirstScalarPair = kFirstVector + kAllocatedVectors;
constexpr Register kFirstVectorPair = kFirstScalarPair + kScalarRegisters / 2;
constexpr Register kRegisterCount = kFirstVectorPair + kAllocatedVectors / 2;

template <Register First, size_t Count>
constexpr auto kRun = [] {
  std::array<Register, Count> registers{};
  for (size_t i = 0; i < Count; ++i) registers[i] = First + i;
  return registers;
}();

/// A wave starts with the kernel's arguments in s[0:1], its workgroup's number in s2, and each
/// lane's place within that in v0.
constexpr codegen::RegisterClass kClasses[] = {
    {.name = "amdgpu.s", .members = kRun<0, kScalarRegisters>, .arguments = kRun<2, 1>},
    {.name = "amdgpu.s2",
     .members = kRun<kFirstScalarPair, kScalarRegisters / 2>,
     .arguments = kRun<kFirstScalarPair, 1>,
     .bytes = 8,
     .piece = kScalar},
    {.name = "amdgpu.v",
     .members = kRun<kFirstVector, kAllocatedVectors>,
     .arguments = kRun<kFirstVector, 1>},
    {.name = "amdgpu.v2",
     .members = kRun<kFirstVectorPair, kAllocatedVectors / 2>,
     .bytes = 8,
     .piece = kVector},
};

constexpr Register low_half(Register reg) {
  if (reg >= kFirstVectorPair) return kFirstVector + 2 * (reg - kFirstVectorPair);
  return reg >= kFirstScalarPair ? 2 * (reg - kFirstScalarPair) : reg;
}

constexpr codegen::ClassSet classes_of(char letter) {
  const bool is_wide = is_pair(letter);
  const char kind = is_wide ? static_cast<char>(letter - 'A' + 'a') : letter;
  return (kind == 'v' ? 0 : 1 << (is_wide ? kScalarPair : kScalar)) |
         (kind == 's' ? 0 : 1 << (is_wide ? kVectorPair : kVector));
}

constexpr uint16_t traits_of(Expansion expansion) {
  switch (expansion) {
    case Expansion::kCompareBranch:
    case Expansion::kMaskBranch: return codegen::kBranches;
    case Expansion::kLoad: return codegen::kLoads;
    case Expansion::kStore: return codegen::kStores;
    case Expansion::kWideConstant: return codegen::kRematerializes;
    case Expansion::kPart: return codegen::kTakesPart;
    case Expansion::kJoin: return codegen::kJoinsParts;
    default: return 0;
  }
}

constexpr uint16_t access_bytes(Opcode opcode) {
  const std::string_view mnemonic = info(opcode).mnemonic;
  if (mnemonic.ends_with("64")) return 8;
  if (mnemonic.ends_with("32")) return 4;
  return mnemonic.ends_with("16") ? 2 : 1;
}

/// Gives `add` every form, with those of one mnemonic together.
constexpr void for_each_form(auto&& add) {
  for (const Form& form :
       {kScalarPart, kVectorPart, kScalarJoin, kVectorJoin, kScalarAdd64, kScalarSub64,
        kVectorAdd64, kScalarConstant64, kVectorConstant64, kScalarSelect, kUniformBranch,
        kExtendByte, kExtendHalf, kSubF64, kResidualF32, kResidualF64, kDivFmasF32, kDivFmasF64}) {
    add(form);
  }
  for (Opcode opcode{}; opcode < kScratchLoadB32; opcode = opcode + 1) {
    switch (opcode) {
      // These use SCC, vcc, the program counter or single lanes, which Low IR does not show.
      case kSGetpcB64:
      case kSSetpcB64:
      case kSAddcU32:
      case kSSubbU32:
      case kSCselectB32:
      case kVBfeI32:
      case kVDivFmasF32:
      case kVDivFmasF64:
      case kVReadlaneB32:
      case kVWritelaneB32: continue;
      default: break;
    }
    if (info(opcode).format == Format::kSopc) {
      add(scalar_compare(opcode));
      add(compare_branch(opcode));
    } else if (info(opcode).format == Format::kSmem) {
      add(scalar_load(opcode));
    } else if (info(opcode).format == Format::kGlobal) {
      add(global_access(opcode, false));
      add(global_access(opcode, true));
    } else {
      add(Form(opcode));
    }
  }
}

constexpr bool has_register_row(const Form& form) {
  return form.expansion != Expansion::kWideConstant;
}

constexpr size_t kRowCount = [] {
  size_t count = codegen::kCommonOperations;
  for_each_form([&](const Form& form) {
    count += (has_register_row(form) ? 1 : 0) + (form.signature.number >= 0 ? 1 : 0);
  });
  return count;
}();

struct Table {
  std::array<codegen::Operation, kRowCount> operations{};
  std::array<Recipe, kRowCount> recipes{};
  std::array<codegen::OperationIndex, std::size(kOpcodes)> plain_rows{};
  codegen::OperationIndex size = codegen::kCommonOperations;

  constexpr Table() {
    constexpr codegen::ClassSet kWord = classes_of('a');
    operations[codegen::kCopy] = {"", {kWord}, {kWord}};
    operations[codegen::kConstant] = {kConstantMnemonic, {kWord}, {}, 1, codegen::kRematerializes};
    operations[codegen::kGlobalAddress] = {
        kGlobalMnemonic, {classes_of('S')}, {}, 0, codegen::kRematerializes | codegen::kHasSymbol};
    operations[codegen::kBranch] = {"", {}, {classes_of('s')}};
    operations[codegen::kSpill] = {"", {}, {kWord}, 2, codegen::kStores, 4};
    operations[codegen::kReload] = {"", {kWord}, {}, 2, codegen::kLoads, 4};
    for_each_form([&](const Form& form) {
      if (form.expansion == Expansion::kPlain) plain_rows[static_cast<size_t>(form.opcode)] = size;
      if (has_register_row(form)) add(form, -1);
      if (form.signature.number >= 0) add(form, form.signature.number);
    });
  }

  constexpr void add(const Form& form, int8_t number) {
    const Signature& signature = form.signature;
    codegen::Operation row{.mnemonic = form.mnemonic, .traits = traits_of(form.expansion)};
    for (size_t i = 0; i < signature.result_count; ++i) {
      row.results[i] = classes_of(signature.results[i]);
    }
    for (int i = 0, operand = 0; i < signature.source_count; ++i) {
      if (i != number) row.operands[operand++] = classes_of(signature.sources[i]);
    }
    if (row.is(codegen::kLoads | codegen::kStores)) row.bytes = access_bytes(form.opcode);
    row.immediates = number >= 0 || row.bytes != 0 || row.is(codegen::kTakesPart) ? 1 : 0;
    recipes[size] = {form.opcode, form.expansion, number,
                     number >= 0 && is_pair(signature.sources[number])};
    operations[size++] = row;
  }
};

constexpr Table kTable;

/// Waits make any order right, so these need only say that a load is slow.
constexpr codegen::Variant make_variant(int8_t latency) {
  codegen::Variant variant{
      .first_memory_cycle = 1, .last_memory_cycle = 1, .held = {1}, .held_cycles = 1};
  variant.write_cycles.fill(latency);
  variant.read_cycles.fill(1);
  return variant;
}

constexpr codegen::Variant kQuickVariant = make_variant(1);
constexpr codegen::Variant kLoadVariant = make_variant(40);

struct NumberRule {
  bool (*allows)(int64_t);
  std::string_view text;
};

NumberRule rule_of(const Recipe& recipe) {
  if (recipe.expansion == Expansion::kPart) {
    return {[](int64_t value) { return value == 0 || value == 1; }, "0 or 1"};
  }
  if (info(recipe.opcode).format == Format::kSmem) {
    return {[](int64_t value) { return fits_unsigned(value, kScalarOffsetBits) && value % 4 == 0; },
            "a multiple of 4 from 0 to 1048572"};
  }
  if (info(recipe.opcode).format == Format::kGlobal) {
    return {[](int64_t value) { return fits_signed(value, kVectorOffsetBits); },
            "from -4096 to 4095"};
  }
  if (splits_number(recipe.expansion)) return {[](int64_t) { return true; }, "any"};
  if (recipe.has_wide_number) {
    return {[](int64_t value) { return is_inline_pair(value); },
            "from -16 to 64, or the bits of 0.5, 1, 2 or 4 with either sign"};
  }
  return {[](int64_t value) { return fits_signed(value, 32) || fits_unsigned(value, 32); },
          "of 32 bits"};
}

}  // namespace

Operand operand_of(Register physical) {
  const Register reg = low_half(physical);
  if (reg == kExec) return {Operand::kExec};
  static_assert(kVcc == Operand::kVcc);
  return reg >= kFirstVector ? Operand::vector(reg - kFirstVector) : Operand::scalar(reg);
}

ir::Type register_type(ir::Module& module, RegisterClass register_class) {
  return module.register_type(kClasses[register_class].name);
}

const Recipe& recipe_of(codegen::OperationIndex operation) { return kTable.recipes[operation]; }

codegen::OperationIndex operation_for(Opcode opcode) {
  return kTable.plain_rows[static_cast<size_t>(opcode)];
}

codegen::OperationIndex undefined_operation() {
  return std::ranges::find(kTable.recipes, Expansion::kJoin, &Recipe::expansion) -
         kTable.recipes.begin();
}

GpuMachine::GpuMachine() {
  classes = kClasses;
  registers = codegen::RegisterFile(kRegisterCount, classes, [](Register reg) {
    using Halves = SmallVector<Register, 8>;
    return reg < kFirstScalarPair ? Halves() : Halves{low_half(reg), low_half(reg) + 1};
  });
  operations = kTable.operations;
  stack_grows_down = true;
  keeps_block_order = true;
  slots = 1;
}

codegen::Variants GpuMachine::variants(const codegen::Function& function,
                                       const codegen::Instruction& instruction) const {
  return {function.operation(instruction).is(codegen::kLoads) ? &kLoadVariant : &kQuickVariant};
}

bool GpuMachine::allows_immediate(codegen::OperationIndex operation, size_t, int64_t value) const {
  return rule_of(recipe_of(operation)).allows(value);
}

std::string GpuMachine::describe_immediate(codegen::OperationIndex operation, size_t) const {
  return std::string(rule_of(recipe_of(operation)).text);
}

}  // namespace heddle::amdgpu
