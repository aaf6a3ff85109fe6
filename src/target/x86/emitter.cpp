#include "target/x86/emitter.h"

#include <algorithm>
#include <utility>

#include "support/text.h"
#include "target/x86/assembler.h"

namespace heddle::x86 {
namespace {

using enum Form;
using Step = codegen::Instruction;

constexpr int kPageBytes = 4096;
constexpr int kReturnAddressBytes = 8;
constexpr unsigned kLoopAlignment = 32;
constexpr unsigned kMostAlignedBlocks = 16;
/// No argument arrives in it, so a prologue may use it.
constexpr Reg kScratch = kR11;

Reg physical(codegen::Register reg) { return static_cast<Reg>(reg); }

Opcode load_opcode(Reg reg, int64_t bytes) {
  return !is_xmm(reg) ? Opcode(kMov, 8) : bytes <= 8 ? Opcode(kMovsd) : Opcode(kMovups, bytes);
}

Opcode store_opcode(Reg reg, int64_t bytes) {
  return !is_xmm(reg) ? Opcode(kStore, 8)
         : bytes <= 8 ? Opcode(kStoresd)
                      : Opcode(kStoreups, bytes);
}

/// Whether a call or a return in it passes a whole ymm register.
bool passes_ymm(const ir::Function& function) {
  const ir::Module& module = function.module();
  const auto is_ymm = [&](ir::Value value) {
    return module.register_class(function.type(value)) == kClassNames[kYmm];
  };
  bool passes = false;
  function.walk([&](ir::Op handle) {
    const ir::OpData& op = function[handle];
    const bool is_call = op.symbol && module.text(op.mnemonic) == kCallMnemonic;
    if (is_call || op.opcode == ir::Opcode::kReturn) {
      passes |= std::ranges::any_of(op.operands, is_ymm);
    }
  });
  return passes;
}

class Emitter {
 public:
  Emitter(codegen::Function& function, const ir::Function& source, Output& output)
      : function_(function),
        output_(output),
        out_(output.object, output.symbols[function.name], output.listing),
        uses_ymm_(std::ranges::count(function.virtuals, kYmm,
                                     &codegen::VirtualRegister::register_class) != 0),
        passes_ymm_(uses_ymm_ && passes_ymm(source)) {}

  void run() {
    std::vector<bool> starts_loop(function_.blocks.size());
    for (codegen::BlockIndex index = 0; index < function_.blocks.size(); ++index) {
      out_.add_label();
      for (const codegen::BlockIndex target : function_.blocks[index].successors) {
        if (target <= index && is_tight_loop(target, index)) starts_loop[target] = true;
      }
    }
    for (codegen::BlockIndex index = 0; index < function_.blocks.size(); ++index) {
      block_ = &function_.blocks[index];
      if (starts_loop[index]) out_.align(kLoopAlignment);
      if (index != 0) out_.bind(index);
      tested_ = {};
      for (const Step& step : block_->instructions) emit(step);
    }
    for (const Negation& negation : negations_) emit(negation);
    out_.finish();
  }

 private:
  /// Whether the blocks from `first` to `last` are few, and none lies in a deeper loop.
  bool is_tight_loop(codegen::BlockIndex first, codegen::BlockIndex last) const {
    if (last - first >= kMostAlignedBlocks) return false;
    const auto& blocks = function_.blocks;
    return std::all_of(&blocks[first], &blocks[last] + 1, [&](const codegen::Block& block) {
      return block.depth <= blocks[first].depth;
    });
  }

  void emit(const Step& step) {
    if (output_.listing) note_place(step.place);
    const Tested tested = std::exchange(tested_, {});
    if (step.operation > kVectorConstant) return emit_row(step, tested);

    const Reg result = step.results.empty() ? kNoReg : physical(step.results[0]);
    const Reg operand = step.operands.empty() ? kNoReg : physical(step.operands[0]);
    const auto offset = static_cast<int32_t>(step.immediates[0]);
    switch (step.operation) {
      case codegen::kCopy: return copy(result, operand, step.immediates[1]);
      case codegen::kConstant: return load_constant(result, std::span(step.immediates).first(1));
      case kVectorConstant:
        return load_constant(result, std::span(step.immediates).first(uses_ymm_ ? 4 : 2));
      case codegen::kGlobalAddress: return load_address(result, step.symbol, offset);
      case codegen::kLocalAddress:
        return out_.emit({{kLea, 8}, result, on_stack(function_.local_offset + offset)});
      case codegen::kSpill:
        out_.emit({store_opcode(operand, step.immediates[1]), operand, on_stack(offset)});
        return note_if_saved(operand, offset);
      case codegen::kReload:
        return out_.emit({load_opcode(result, step.immediates[1]), result, on_stack(offset)});
      case codegen::kMoveStack: return move_stack(offset);
      case codegen::kCall:
        leave_vector_state(step);
        if (output_.symbols[step.symbol] == kNoSymbol) return out_.call_address(kCalleeRegister);
        return out_.call(output_.symbols[step.symbol]);
      case codegen::kReturn:
        leave_vector_state(step);
        out_.leave();
        if (function_.stack_bytes != 0) out_.note_frame(kRsp, frame_bytes());
        return;
      case codegen::kJump: return out_.jump(block_->successors[0]);
      case codegen::kBranch:
      case codegen::kBranchIfZero:
        out_.emit({{kTest, 8}, operand, operand});
        return out_.jump_if(step.operation == codegen::kBranch ? Condition::kNe : Condition::kE,
                            block_->successors[0]);
      case codegen::kHalt: return out_.trap();
      default: unreachable("x86-64 has no such operation");
    }
  }

  void note_place(ir::Place place) {
    if (place.line == 0 || (place.line == place_.line && place.file == place_.file)) return;
    place_ = place;
    out_.comment(fmt::format("{}:{}", quote(output_.module.text(place.file)), place.line));
  }

  // The operations that every machine has.

  static Operand on_stack(int32_t offset) { return Operand::memory(kRsp, offset); }

  void copy(Reg to, Reg from, int64_t bytes) {
    if (is_xmm(to) && is_xmm(from)) {
      out_.emit({{kMovaps, bytes > kXmmBytes ? kYmmBytes : kXmmBytes}, to, from});
    } else if (is_xmm(from)) {
      out_.emit({kMovqOut, from, to});
    } else {
      out_.emit({is_xmm(to) ? Opcode(kMovqIn) : Opcode(kMov, 8), to, from});
    }
  }

  void clear(Reg reg) {
    out_.emit(is_xmm(reg) ? Instruction{kXorps, reg, reg, reg} : Instruction{{kXor, 4}, reg, reg});
  }

  void load_constant(Reg to, std::span<const int64_t> words) {
    const auto all_are = [&](int64_t value) {
      return std::ranges::count(words, value) == std::ssize(words);
    };
    if (all_are(0)) return clear(to);
    if (!is_xmm(to)) return out_.load_constant(to, words[0]);
    const unsigned size = words.size_bytes();
    const bool can_repeat = size >= kXmmBytes && out_.level() == Level::kV3;
    if (can_repeat && all_are(-1)) return out_.emit({{kPcmpeqd, size}, to, to, to});
    const bool repeats = can_repeat && all_are(words[0]);

    Bytes bytes;
    for (const int64_t word : repeats ? words.first(1) : words) append_bytes(bytes, word);
    Object& object = output_.object;
    const auto [entry, is_new] = output_.constants.emplace(bytes, object.symbols.size());
    if (is_new) {
      object.declare(fmt::format(".LC{}", entry->second), Binding::kLocal);
      object.define(entry->second, Section::kReadOnly, bytes, bytes.size());
    }
    out_.emit({repeats ? Opcode(kPbroadcastq, size) : load_opcode(to, size), to,
               Operand::at_symbol(entry->second, 0)});
  }

  void load_address(Reg to, ir::Name name, int32_t offset) {
    const SymbolIndex symbol = output_.symbols[name];
    if (output_.object.symbols[symbol].binding == Binding::kLocal) {
      return out_.emit({{kLea, 8}, to, Operand::at_symbol(symbol, offset)});
    }
    // In a shared library it may lie elsewhere. In a program, the linker turns this into `lea`.
    Operand entry = Operand::at_symbol(symbol, 0);
    entry.is_table_entry = true;
    out_.emit({{kMov, 8}, to, entry});
    if (offset != 0) out_.emit({{kLea, 8}, to, Operand::memory(to, offset)});
  }

  // The frame.

  int64_t frame_bytes() const { return int64_t{function_.stack_bytes} + kReturnAddressBytes; }

  void move_stack(int32_t bytes) {
    if (bytes >= -kPageBytes) {
      const Form form = bytes < 0 ? kSubImmediate : kAddImmediate;
      out_.emit({.opcode = {form, 8}, .rm = kRsp, .immediate = std::abs(bytes)});
    } else {
      // Touches each page in turn, so that a large frame cannot step over the stack's guard.
      function_.clobbers.set(kScratch);
      out_.emit({{kLea, 8}, kScratch, on_stack(bytes + kPageBytes)});
      out_.note_frame(kScratch, frame_bytes() - kPageBytes);
      const Label again = out_.add_label();
      out_.bind(again);
      out_.emit({.opcode = {kSubImmediate, 8}, .rm = kRsp, .immediate = kPageBytes});
      out_.emit({.opcode = {kOrImmediate, 4}, .rm = on_stack(0)});
      out_.emit({{kCmp, 8}, kRsp, kScratch});
      out_.jump_if(Condition::kA, again);
      out_.emit({{kLea, 8}, kRsp, Operand::memory(kScratch, -kPageBytes)});
      out_.emit({.opcode = {kOrImmediate, 4}, .rm = on_stack(0)});
    }
    out_.note_frame(kRsp, bytes < 0 ? frame_bytes() : kReturnAddressBytes);
  }

  /// The first store of a register that the caller owns is the one that saves it.
  void note_if_saved(Reg reg, int32_t offset) {
    if (saved_[reg] || std::ranges::count(function_.machine.callee_saved, reg) == 0) return;
    saved_.set(reg);
    out_.note_saved(reg, frame_bytes() - offset);
  }

  /// Code with SSE instructions is slow while the upper half of any ymm register is in use.
  void leave_vector_state(const Step& step) {
    if (!uses_ymm_) return;
    for (unsigned reg = kXmm0; reg <= kXmm15; ++reg) function_.clobbers.set(reg);
    if (passes_ymm_ || (step.operation == codegen::kCall && step.callee)) return;
    out_.clear_upper_halves();
  }

  // The rows of forms.def.

  /// The flags say whether so many bytes of this register are zero.
  struct Tested {
    Reg reg = kNoReg;
    unsigned bytes = 0;
  };

  Operand operand_of(const Step& step, const Row& row) const {
    if (!row.has_address) return physical(step.operands[row.inputs]);
    size_t number = row.has_immediate ? 1 : 0;
    const uint8_t scale = row.has_index ? step.immediates[number++] : 1;
    const auto offset = static_cast<int32_t>(step.immediates[number]);
    const Reg index = row.has_index ? physical(step.operands.back()) : kNoReg;
    switch (row.mnemonic.base) {
      case Base::kGlobal: return Operand::at_symbol(output_.symbols[step.symbol], offset);
      case Base::kLocal:
        return Operand::memory(kRsp, function_.local_offset + offset, index, scale);
      default: return Operand::memory(physical(step.operands[row.inputs]), offset, index, scale);
    }
  }

  void emit_row(const Step& step, Tested tested) {
    const Row& row = output_.machine.row(step.operation);
    const Opcode opcode = row.mnemonic.opcode;
    const FormInfo& form = info(opcode.form);
    const Reg result = step.results.empty() ? kNoReg : physical(step.results[0]);
    const Reg input = row.inputs == 0 ? kNoReg : physical(step.operands[row.inputs - 1]);
    Instruction instruction{opcode, result, operand_of(step, row), kNoReg, step.immediates[0]};
    switch (form.layout) {
      case Layout::kUnary: break;
      case Layout::kMerging:
        // Otherwise it waits for whatever last wrote the result.
        if (!is_xmm(instruction.rm.base)) clear(result);
        instruction.other = is_xmm(instruction.rm.base) ? instruction.rm.base : result;
        break;
      case Layout::kBinary: instruction.other = input; break;
      case Layout::kBlend:
        instruction.immediate = physical(step.operands[0]);
        instruction.other = input;
        break;
      case Layout::kShift: instruction.other = std::exchange(instruction.rm, input).base; break;
      case Layout::kInPlace: instruction.other = std::exchange(instruction.reg, kNoReg); break;
      case Layout::kByCl: instruction = {.opcode = opcode, .rm = result}; break;
      case Layout::kOutward:
      case Layout::kUpdate:
        if (row.has_address) {
          instruction.reg = input;
        } else {
          instruction.reg = std::exchange(instruction.rm, result).base;
        }
        break;
      case Layout::kCompare:
        instruction.reg = form.reg_width == '-' ? kNoReg : input;
        return compare(step, row.mnemonic, instruction, tested);
      case Layout::kAccumulator: return multiply_or_divide(opcode, instruction.rm.base);
      case Layout::kString: instruction = {opcode}; break;
    }
    if (!row.has_address && (opcode.form == kAdd || opcode.form == kAddImmediate)) {
      return add(instruction);
    }
    out_.emit(instruction);
    if (opcode.form <= kXorToMemory) tested_ = {result, opcode.bytes};
  }

  /// `other` is the left operand, or for an immediate the result.
  void add(Instruction instruction) {
    const bool has_immediate = instruction.opcode.form == kAddImmediate;
    const Reg result = has_immediate ? instruction.other : instruction.reg;
    const Reg right = instruction.rm.base;
    if (result != right && result != instruction.other && !has_immediate) {
      return out_.emit(
          {{kLea, instruction.opcode.bytes}, result, Operand::memory(instruction.other, 0, right)});
    }
    if (result != right && has_immediate) {
      return out_.emit({{kLea, std::max<unsigned>(instruction.opcode.bytes, 4)},
                        result,
                        Operand::memory(right, static_cast<int32_t>(instruction.immediate))});
    }
    if (!has_immediate && result == right) instruction.rm = instruction.other;
    out_.emit(instruction);
    tested_ = {result, instruction.opcode.bytes};
  }

  void compare(const Step& step, const Mnemonic& mnemonic, const Instruction& comparison,
               Tested tested) {
    const Condition condition = mnemonic.condition;
    const Reg result = step.results.empty() ? kNoReg : physical(step.results[0]);
    const bool clears_first = mnemonic.use == FlagsUse::kSet && result != comparison.reg &&
                              !comparison.rm.mentions(result);
    const bool is_known = !clears_first && comparison.opcode == Opcode(kTest, tested.bytes) &&
                          comparison.reg == tested.reg && comparison.rm.base == tested.reg &&
                          (condition == Condition::kE || condition == Condition::kNe);
    if (clears_first) clear(result);
    if (!is_known) out_.emit(comparison);
    if (mnemonic.use == FlagsUse::kJump) {
      out_.jump_if(condition, block_->successors[0]);
    } else if (mnemonic.use == FlagsUse::kSet) {
      out_.set_if(condition, result);
      if (!clears_first) out_.emit({{kMovzb, 4}, result, result});
    } else {
      const unsigned bytes = mnemonic.use == FlagsUse::kMove32 ? 4 : 8;
      out_.move_if(condition, bytes, result, physical(step.operands[1]));
    }
  }

  void multiply_or_divide(Opcode opcode, Reg by) {
    if (opcode.form == kDiv) clear(kRdx);
    if (opcode.form != kIdiv) return out_.emit({.opcode = opcode, .rm = by});

    // The lowest number divided by -1 must wrap, where `idiv` would trap.
    const Negation& negation =
        negations_.emplace_back(Negation{out_.add_label(), out_.add_label(), opcode.bytes});
    out_.emit({.opcode = {kCmpImmediate, opcode.bytes}, .rm = by, .immediate = -1});
    out_.jump_if(Condition::kE, negation.start);
    out_.extend_accumulator(opcode.bytes);
    out_.emit({.opcode = opcode, .rm = by});
    out_.bind(negation.done);
  }

  /// A division by -1, which is rare, and so lies after the function's blocks.
  struct Negation {
    Label start;
    Label done;
    unsigned bytes;
  };

  void emit(const Negation& negation) {
    out_.bind(negation.start);
    out_.emit({.opcode = {kNeg, negation.bytes}, .rm = kRax});
    clear(kRdx);
    out_.jump(negation.done);
  }

  codegen::Function& function_;
  Output& output_;
  Assembler out_;
  const bool uses_ymm_;
  const bool passes_ymm_;
  const codegen::Block* block_ = nullptr;
  ir::Place place_;
  Tested tested_;
  std::vector<Negation> negations_;
  std::bitset<kXmm15 + 1> saved_;
};

}  // namespace

void emit_function(codegen::Function& function, const ir::Function& source, Output& output) {
  Emitter(function, source, output).run();
}

}  // namespace heddle::x86
