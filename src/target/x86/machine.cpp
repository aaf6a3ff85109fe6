#include "target/x86/machine.h"

#include <algorithm>
#include <utility>

#include "codegen/code.h"

namespace heddle::x86 {
namespace {

using codegen::ClassSet;
using codegen::Operation;
using codegen::OperationIndex;
using codegen::Register;

/// Those that a call may change come first, and of those the ones with shorter encodings.
constexpr Register kGeneralRegisters[] = {kRax, kRcx, kRdx, kRsi, kRdi, kR8,  kR9, kR10,
                                          kR11, kRbx, kRbp, kR14, kR15, kR12, kR13};
constexpr Register kArguments[] = {kRdi, kRsi, kRdx, kRcx, kR8, kR9};
/// System V knows only the first two.
constexpr Register kResults[] = {kRax, kRdx, kRcx, kRsi, kRdi, kR8, kR9, kR10, kR11};
constexpr Register kCalleeArguments[] = {kCalleeRegister};
constexpr Register kCalleeSaved[] = {kRbx, kRbp, kR12, kR13, kR14, kR15};
constexpr Register kVectorRegisters[] = {16, 17, 18, 19, 20, 21, 22, 23,
                                         24, 25, 26, 27, 28, 29, 30, 31};
static_assert(kVectorRegisters[0] == kXmm0);
constexpr std::span<const Register> kVectorArguments(kVectorRegisters, 8);
constexpr Register kStringRegisters[] = {kRdi, kRcx, kRsi};

constexpr codegen::RegisterClass scalar_class(RegisterClass which) {
  const bool is_float = which == kFloat || which == kSingle;
  using Registers = std::span<const Register>;
  return {.name = kClassNames[which],
          .members = is_float ? Registers(kVectorRegisters) : kGeneralRegisters,
          .arguments = is_float ? kVectorArguments : kArguments,
          .bytes = 8,
          .results = is_float ? Registers(kVectorRegisters) : kResults};
}

constexpr codegen::RegisterClass kClasses[] = {
    scalar_class(kGeneral),
    scalar_class(kFloat),
    scalar_class(kPointer),
    scalar_class(kGeneral32),
    scalar_class(kSingle),
    {.name = kClassNames[kCallee],
     .members = kGeneralRegisters,
     .arguments = kCalleeArguments,
     .bytes = 8},
    {.name = kClassNames[kXmm],
     .members = kVectorRegisters,
     .arguments = kVectorArguments,
     .bytes = kXmmBytes},
    {.name = kClassNames[kYmm],
     .members = kVectorRegisters,
     .arguments = kVectorArguments,
     .bytes = kYmmBytes},
};

constexpr ClassSet kAnyGeneral = 1 << kGeneral;

/// An instruction may read more or less of a vector register than its value fills.
ClassSet any_vector(Level level) {
  return 1 << kFloat | 1 << kXmm | (level == Level::kV3 ? 1 << kYmm : 0);
}

bool writes_memory(Layout layout) {
  return layout == Layout::kInPlace || layout == Layout::kOutward || layout == Layout::kUpdate;
}

/// The widths of the operands that come before `r/m`.
SmallVector<char> inputs_of(const Row& row) {
  const Mnemonic& mnemonic = row.mnemonic;
  const FormInfo& form = info(mnemonic.opcode.form);
  // Its one operand stands last, as if it were `r/m`.
  if (form.layout == Layout::kOutward && !row.has_address) return {};
  SmallVector<char> widths;
  if (mnemonic.use >= FlagsUse::kMove32) widths = {'q', 'q'};
  switch (form.layout) {
    case Layout::kUnary:
    case Layout::kMerging:
    case Layout::kInPlace: return {};
    case Layout::kBlend:
    case Layout::kString: return {form.reg_width, form.reg_width};
    case Layout::kByCl:
    case Layout::kAccumulator: return {'q'};
    default:
      if (form.reg_width != '-') widths.push_back(form.reg_width);
      return widths;
  }
}

/// The ties and fixed registers.
void constrain(const Row& row, Level level, Operation& operation) {
  const Form which = row.mnemonic.opcode.form;
  const FormInfo& form = info(which);
  // An addition that must not overwrite its operand becomes `lea`.
  const bool may_be_lea = !row.has_address && (which == Form::kAdd || which == Form::kAddImmediate);
  const bool is_tied = !form.is_vex(level) && !may_be_lea;
  if (may_be_lea) operation.traits |= codegen::kPrefersTie;
  switch (form.layout) {
    case Layout::kBinary:
      if (is_tied) operation.tie(0, 0);
      if (form.commutes && !row.has_address) operation.traits |= codegen::kCommutes;
      break;
    case Layout::kInPlace:
      if (is_tied && !row.has_address) operation.tie(0, 0);
      break;
    case Layout::kByCl: operation.tie(0, 0).fix_operand(1, kRcx); break;
    case Layout::kCompare:
      if (row.mnemonic.use >= FlagsUse::kMove32) operation.tie(0, 0);
      if (row.mnemonic.use == FlagsUse::kJump) operation.traits |= codegen::kBranches;
      break;
    case Layout::kAccumulator:
      operation.results[1] = kAnyGeneral;
      operation.fix_operand(0, kRax).fix_result(0, kRax).fix_result(1, kRdx);
      operation.traits |= codegen::kClobbersEarly;
      break;
    case Layout::kString: {
      const bool copies = which == Form::kRepMovsb;
      operation.fix_operand(0, kRdi).fix_operand(1, copies ? kRsi : kRax).fix_operand(2, kRcx);
      operation.implicit_writes = std::span(kStringRegisters).first(copies ? 3 : 2);
      operation.traits |= codegen::kLoads | codegen::kStores;
      break;
    }
    default: break;
  }
}

}  // namespace

char result_width(const Mnemonic& mnemonic, bool has_address) {
  const FormInfo& form = info(mnemonic.opcode.form);
  if (form.layout == Layout::kString || (has_address && writes_memory(form.layout))) return '-';
  if (form.layout == Layout::kCompare) return mnemonic.use == FlagsUse::kJump ? '-' : 'q';
  return form.layout == Layout::kOutward || form.reg_width == '-' ? form.rm_width : form.reg_width;
}

X86Machine::X86Machine(const ir::Module& module, Level level) : level_(level) {
  classes = std::span(kClasses).first(level == Level::kV3 ? kRegisterClasses : kYmm);
  registers = codegen::RegisterFile(kXmm15 + 1, classes);
  stack_pointer = kRsp;
  pushed_bytes = 8;
  callee_saved = kCalleeSaved;
  links_externals = true;
  stack_grows_down = true;
  stack_step = kStackAlignment;
  stack_slot_bytes = 8;

  add_common_rows();
  SideTable<ir::Name, bool> is_seen;
  for (const auto& function : module.functions()) {
    function->walk([&](ir::Op op) {
      const ir::Name name = (*function)[op].mnemonic;
      if (!name || std::exchange(is_seen[name], true)) return;
      std::optional<Mnemonic> mnemonic = Mnemonic::parse(module.text(name));
      if (!mnemonic) return;
      add_rows(*mnemonic);
      mnemonic->condition = opposite(mnemonic->condition);
      if (mnemonic->use == FlagsUse::kJump) add_rows(*mnemonic);
    });
  }
  operations = operations_;
}

void X86Machine::add_common_rows() {
  using enum codegen::CommonOperation;
  using enum codegen::Trait;
  const ClassSet vectors = any_vector(level_);
  const ClassSet any = (1 << classes.size()) - 1;
  operations_.resize(kVectorConstant + 1);
  rows_.resize(operations_.size());
  operations_[kCopy] = {kMoveMnemonic, {any}, {any}};
  operations_[kConstant] = {kMoveMnemonic, {kAnyGeneral | 1 << kFloat}, {}, 1, kRematerializes};
  operations_[kGlobalAddress] = {
      kGlobalMnemonic, {kAnyGeneral}, {}, 1, kRematerializes | kHasSymbol};
  operations_[kLocalAddress] = {kLocalMnemonic, {kAnyGeneral}, {}, 1, kRematerializes};
  operations_[kFrame] = {kFrameMnemonic, {}, {}, 2, kHasEffect};
  operations_[kCall] = {kCallMnemonic, {}, {}, 0, kHasEffect | kHasSymbol};
  operations_[kSpill].traits = kStores;
  operations_[kReload].traits = kLoads;
  operations_[kVectorConstant] = {kVectorMnemonic, {vectors}, {}, 4, kRematerializes};
}

std::optional<OperationIndex> X86Machine::find_row(const Mnemonic& mnemonic) const {
  for (size_t index = kVectorConstant + 1; index < rows_.size(); ++index) {
    if (rows_[index].mnemonic == mnemonic) return index;
  }
  return std::nullopt;
}

void X86Machine::add_rows(const Mnemonic& mnemonic) {
  const FormInfo& form = info(mnemonic.opcode.form);
  const bool needs_v3 = form.needs_v3 || mnemonic.opcode.bytes == kYmmBytes;
  if ((needs_v3 && level_ != Level::kV3) || find_row(mnemonic)) return;
  names_.push_back(mnemonic.text());
  if (form.takes_register && mnemonic.base == Base::kRegister) add_row({mnemonic});
  if (!form.takes_memory) return;
  add_row({mnemonic, /*has_address=*/true});
  if (mnemonic.base != Base::kGlobal) add_row({mnemonic, /*has_address=*/true, /*has_index=*/true});
}

void X86Machine::add_row(Row row) {
  const Mnemonic& mnemonic = row.mnemonic;
  const FormInfo& form = info(mnemonic.opcode.form);
  const auto classes_of = [&](char width) {
    return FormInfo::is_xmm_width(width) ? any_vector(level_) : kAnyGeneral;
  };
  Operation operation{names_.back()};
  if (const char width = result_width(mnemonic, row.has_address); width != '-') {
    operation.results[0] = classes_of(width);
  }
  size_t count = 0;
  for (const char width : inputs_of(row)) operation.operands[count++] = classes_of(width);
  row.inputs = count;
  row.has_immediate = form.immediate != Immediate::kNone && form.layout != Layout::kBlend;
  operation.immediates = int{row.has_immediate} + int{row.has_index} + int{row.has_address};

  if (mnemonic.base == Base::kRegister) {
    const char width = form.layout == Layout::kOutward ? form.reg_width : form.rm_width;
    operation.operands[count++] = row.has_address ? kAnyGeneral : classes_of(width);
  }
  if (row.has_index) operation.operands[count] = kAnyGeneral;
  if (mnemonic.base == Base::kGlobal) operation.traits |= codegen::kHasSymbol;
  if (row.has_address && mnemonic.opcode.form != Form::kLea) {
    if (form.layout != Layout::kOutward) operation.traits |= codegen::kLoads;
    if (writes_memory(form.layout)) operation.traits |= codegen::kStores;
  }
  constrain(row, level_, operation);
  operations_.push_back(operation);
  rows_.push_back(row);
}

std::optional<std::pair<int64_t, int64_t>> X86Machine::range_of(OperationIndex operation,
                                                                size_t index) const {
  using Range = std::pair<int64_t, int64_t>;
  if (operation == codegen::kConstant || operation == kVectorConstant) {
    return Range(INT64_MIN, INT64_MAX);
  }
  if (operation == codegen::kFrame) return Range(0, kMaxLocalBytes);
  const Range near(-kMaxLocalBytes, kMaxLocalBytes);
  if (operation < kVectorConstant) return near;

  const Row& found = rows_[operation];
  const Opcode opcode = found.mnemonic.opcode;
  if (found.has_immediate && index == 0) {
    if (info(opcode.form).immediate == Immediate::kByte) return Range(0, UINT8_MAX);
    const auto most = static_cast<int64_t>(low_mask(8 * std::min<unsigned>(opcode.bytes, 4) - 1));
    return Range(-most - 1, most);
  }
  if (index + 1 < operations_[operation].immediates) return std::nullopt;
  return found.mnemonic.base == Base::kRegister ? Range(INT32_MIN, INT32_MAX) : near;
}

bool X86Machine::allows_immediate(OperationIndex operation, size_t index, int64_t value) const {
  const auto range = range_of(operation, index);
  return range ? value >= range->first && value <= range->second : is_scale(value);
}

std::string X86Machine::describe_immediate(OperationIndex operation, size_t index) const {
  const auto range = range_of(operation, index);
  return range ? fmt::format("from {} to {}", range->first, range->second) : "1, 2, 4 or 8";
}

bool X86Machine::invert_branch(codegen::Instruction& branch) const {
  const Mnemonic& mnemonic = rows_[branch.operation].mnemonic;
  Mnemonic inverse = mnemonic;
  inverse.condition = opposite(mnemonic.condition);
  branch.operation += *find_row(inverse) - *find_row(mnemonic);
  return true;
}

}  // namespace heddle::x86
