#include "target/xdna/core/selection.h"

#include "analysis/facts.h"
#include "analysis/induction.h"
#include "codegen/access_notes.h"
#include "codegen/low_ir.h"
#include "ir/text/syntax.h"
#include "target/xdna/core/addressing.h"
#include "target/xdna/core/origins.h"
#include "target/xdna/core/vector/selector.h"
#include "transform/scalarize.h"
#include "transform/vectorize/remarks.h"

namespace heddle::xdna {
namespace {

using ir::Opcode;
using ir::Predicate;

/// All that a pointer of 20 bits can reach.
constexpr uint64_t kMaxLocalBytes = 1 << 20;
constexpr int32_t kLockCount = 64;

/// Makes `blocks` the body of `function`, as Low IR.
void replace_body(ir::Function& function, std::vector<ir::Block> blocks, const LowBuilder& low) {
  for (const ir::Block block : function.blocks) {
    if (block.index < blocks.front().index) function.clear_block(block);
  }
  function.blocks = std::move(blocks);
  function.kind = ir::FunctionKind::kLow;
  for (ir::Type& type : function.result_types) type = low.type(LowBuilder::class_for(type));
}

class Selector {
 public:
  Selector(ir::Function& function, bool optimize, bool has_vectors)
      : function_(function),
        optimize_(optimize),
        dominance_(function),
        loops_(function, dominance_),
        low_(function),
        addressing_(function, loops_, low_) {
    if (has_vectors) vectors_.emplace(function, dominance_, loops_, low_, addressing_);
  }

  Status run() {
    if (optimize_) codegen::note_accesses(function_, loops_);
    std::vector<ir::Block> blocks;
    for (const ir::Block block : dominance_.order()) {
      blocks.push_back(low_blocks_[block] = function_.add_block(function_[block].name));
      for (const ir::Value argument : function_[block].arguments) {
        if (function_.type(argument).is_vector()) {
          vectors_->add_arguments(argument, blocks.back());
        } else {
          low_.define(argument, function_.add_argument(blocks.back(), passing_type(argument)));
        }
      }
    }
    for (const ir::Block block : dominance_.order()) {
      low_.start_block(low_blocks_[block]);
      addressing_.start_block(block);
      if (vectors_) vectors_->start_block(block);
      countdown_ = find_hardware_loop(block);
      spare_products_ = countdown_ ? count_spare_products(block) : 0;
      for (const ir::Op op : function_.ops(block)) {
        low_.ir().place = function_[op].place;
        HEDDLE_TRY(select(op));
      }
      keep_remark(block);
    }
    if (local_bytes_ != 0) {
      low_.ir().move_to_start(blocks.front());
      low_.ir().place = function_.place;
      low_.emit("frame", {}, {}, local_bytes_).immediates.push_back(local_alignment_);
    }
    replace_body(function_, std::move(blocks), low_);
    return {};
  }

 private:
  Status select(ir::Op handle) {
    const ir::OpData& op = function_[handle];
    if (vectors_ && vectors_->select(handle)) return {};
    if (!op.results.empty() && function_.type(op.result()).is_vector()) return refuse(handle);
    switch (op.opcode) {
      case Opcode::kAlloca: return select_local(handle);
      case Opcode::kConstant: low_.define(op.result(), Constant().plus(op.immediates[0])); break;
      case Opcode::kGlobal:
        low_.define(op.result(), {Constant::Kind::kGlobal, 0, op.symbol});
        break;
      // A narrow value keeps garbage above its bits until it is extended.
      case Opcode::kTruncI:
      case Opcode::kAddress:
      case Opcode::kFromAddress:
      case Opcode::kAssumeAlignment:
      case Opcode::kAssumeNoAlias:
        for (size_t i = 0; i < op.results.size(); ++i) {
          low_.define_same(op.results[i], op.operands[i]);
        }
        break;
      case Opcode::kExtSI:
      case Opcode::kExtUI: select_extension(op); break;
      case Opcode::kAdvance: addressing_.select_advance(op); break;
      case Opcode::kLoad:
      case Opcode::kStore: select_access(op); break;
      case Opcode::kCall: select_call(op); break;
      case Opcode::kAcquire: select_lock("acq", op); break;
      case Opcode::kRelease: select_lock("rel", op); break;
      case Opcode::kBranch: select_jump(op); break;
      case Opcode::kCondBranch: select_branch(op); break;
      case Opcode::kReturn: low_.ir().return_values(pass(op.operands)); break;
      case Opcode::kUnreachable: low_.ir().create(Opcode::kUnreachable); break;
      default:
        const ir::Value result = select_arithmetic(op);
        if (!result) return refuse(handle);
        low_.define(op.result(), result);
    }
    return {};
  }

  Error refuse(ir::Op op) const {
    return Error(function_.location(op), "an AIE2P core cannot do '{}'",
                 name_of(function_, function_[op]));
  }

  /// None if the operation is not legal.
  ir::Value select_arithmetic(const ir::OpData& op) {
    const auto plain = [&](std::string_view mnemonic) {
      ir::Values operands;
      for (const ir::Value operand : op.operands) operands.push_back(low_.use(operand));
      return low_.compute(mnemonic, operands);
    };
    const auto right = op.operands.size() == 2 ? low_.number_of(op.operands[1]) : std::nullopt;
    switch (op.opcode) {
      case Opcode::kAddI: return select_sum(op);
      case Opcode::kSubI:
        if (right) return low_.add(low_.use(op.operands[0]), -int64_t{*right});
        if (const ir::Value fused = select_product("msc", op, 1)) return fused;
        return plain("sub");
      case Opcode::kMulI: return take_spare_product(op) ? select_shift_and_add(op) : plain("mul");
      case Opcode::kAndI:
        if (right != 0xff && right != 0xffff) return plain("and");
        return low_.compute(right == 0xff ? "extend.u8" : "extend.u16", {low_.use(op.operands[0])});
      // Two units can add, and one can add straight into an address register.
      case Opcode::kOrI: return optimize_ && is_plain_sum(op) ? select_sum(op) : plain("or");
      case Opcode::kXorI: return plain("xor");
      case Opcode::kShlI: return plain("lshl");
      case Opcode::kShrUI: return select_right_shift("lshl", op);
      case Opcode::kShrSI: return select_right_shift("ashl", op);
      case Opcode::kAbsI: return plain("abs");
      case Opcode::kCtlzI: return plain("clz");
      case Opcode::kCmpI: return select_comparison(op);
      case Opcode::kSelect: {
        const auto [tested, is_inverted] = select_condition(op.operands[0]);
        return low_.compute(is_inverted ? "sel.eqz" : "sel.nez",
                            {low_.use(op.operands[1]), low_.use(op.operands[2]), tested});
      }
      default: return {};
    }
  }

  /// Whether an `ori` joins bits that never meet, and only goes to make an address. Other results
  /// may be merged into memory that is partly unset, which an addition cannot bear.
  bool is_plain_sum(const ir::OpData& op) const {
    const auto& uses = function_[op.result()].uses;
    const auto is_advance = [&](ir::Use use) {
      return function_[use.user].opcode == Opcode::kAdvance;
    };
    return std::any_of(uses.begin(), uses.end(), is_advance) &&
           (analysis::local_facts(function_, op.operands[0]).possible_ones() &
            analysis::local_facts(function_, op.operands[1]).possible_ones()) == 0;
  }

  ir::Value select_sum(const ir::OpData& op) {
    for (const size_t side : {1, 0}) {
      const auto addend = low_.number_of(op.operands[side]);
      if (addend) return low_.add(low_.use(op.operands[1 - side]), *addend);
    }
    for (const size_t side : {1, 0}) {
      if (const ir::Value fused = select_product("mac", op, side)) return fused;
    }
    return low_.compute("add", {low_.use(op.operands[0]), low_.use(op.operands[1])});
  }

  /// A product is written through the port that loads use. How many of a loop's would better be
  /// shifts, because that port is busier than the ALU.
  int count_spare_products(ir::Block block) const {
    int excess = 0;
    for (const ir::Op op : function_.ops(block)) {
      switch (function_[op].opcode) {
        case Opcode::kLoad: ++excess; break;
        case Opcode::kSubI:
        case Opcode::kAndI:
        case Opcode::kOrI:
        case Opcode::kXorI:
        case Opcode::kShlI:
        case Opcode::kShrSI:
        case Opcode::kShrUI: --excess; break;
        case Opcode::kSelect: excess -= 2; break;
        default: break;
      }
    }
    return excess;
  }

  /// Whether `product` is to be a shift and an addition.
  bool take_spare_product(const ir::OpData& product) {
    const auto factor = low_.number_of(product.operands[1]);
    if (spare_products_ <= 0 || !factor || *factor < 3 ||
        !std::has_single_bit<uint32_t>(*factor - 1)) {
      return false;
    }
    --spare_products_;
    return is_shifted_[product.result()] = true;
  }

  ir::Value select_shift_and_add(const ir::OpData& product) {
    const ir::Value value = low_.use(product.operands[0]);
    const int count = std::countr_zero<uint32_t>(*low_.number_of(product.operands[1]) - 1);
    return low_.compute("add", {low_.compute("lshl", {value, low_.number(count)}), value});
  }

  /// A multiplication on `side` of `op`, together with it. None if there is none to absorb.
  ir::Value select_product(std::string_view mnemonic, const ir::OpData& op, size_t side) {
    const ir::OpData* product = function_.defined_by(op.operands[side], Opcode::kMulI);
    if (!optimize_ || !product || product->block != op.block || is_shifted_[op.operands[side]] ||
        function_[op.operands[side]].uses.size() != 1) {
      return {};
    }
    const ir::Value sum = low_.use(op.operands[1 - side]);
    // A chain of these holds one register from end to end, which a pipelined loop cannot afford.
    if (countdown_ && is_accumulation_[sum]) return {};
    const ir::Value result = low_.compute(
        mnemonic, {sum, low_.use(product->operands[0]), low_.use(product->operands[1])});
    is_accumulation_[result] = true;
    return result;
  }

  /// A right shift is a left shift by a negative count.
  ir::Value select_right_shift(std::string_view mnemonic, const ir::OpData& op) {
    const auto count = low_.number_of(op.operands[1]);
    const ir::Value negated = count
                                  ? low_.number(-int64_t{*count})
                                  : low_.compute("sub", {low_.number(0), low_.use(op.operands[1])});
    return low_.compute(mnemonic, {low_.use(op.operands[0]), negated});
  }

  ir::Value select_comparison(const ir::OpData& op) {
    ir::Value left = op.operands[0];
    ir::Value right = op.operands[1];
    const auto compare = [&](std::string_view mnemonic, bool swaps) {
      if (swaps) std::swap(left, right);
      return low_.compute(mnemonic, {low_.use(left), low_.use(right)});
    };
    const bool is_with_zero = low_.number_of(right) == 0;
    switch (op.predicate) {
      case Predicate::kEq:
        return is_with_zero ? low_.compute("eqz", {low_.use(left)}) : compare("eq", false);
      case Predicate::kNe:
        return is_with_zero ? low_.compute("nez", {low_.use(left)}) : compare("ne", false);
      case Predicate::kSlt: return compare("lt", false);
      case Predicate::kSgt: return compare("lt", true);
      case Predicate::kSge: return compare("ge", false);
      case Predicate::kSle: return compare("ge", true);
      case Predicate::kUlt: return compare("ltu", false);
      case Predicate::kUgt: return compare("ltu", true);
      case Predicate::kUge: return compare("geu", false);
      case Predicate::kUle: return compare("geu", true);
      default: return {};
    }
  }

  /// A register that is not zero when `condition` holds; or, if inverted, when it does not.
  std::pair<ir::Value, bool> select_condition(ir::Value condition) {
    bool is_inverted = false;
    if (const ir::OpData* negation = function_.defined_by(condition, Opcode::kXorI);
        negation && low_.number_of(negation->operands[1]) == 1) {
      condition = negation->operands[0];
      is_inverted = true;
    }
    if (const ir::OpData* test = function_.defined_by(condition, Opcode::kCmpI);
        test && low_.number_of(test->operands[1]) == 0 &&
        (test->predicate == Predicate::kEq || test->predicate == Predicate::kNe)) {
      condition = test->operands[0];
      is_inverted ^= test->predicate == Predicate::kEq;
    }
    return {low_.use(condition), is_inverted};
  }

  void select_extension(const ir::OpData& op) {
    const ir::Value narrow = op.operands[0];
    const bool is_signed = op.opcode == Opcode::kExtSI;
    const bool comes_extended = function_.defined_by(narrow, Opcode::kLoad) ||
                                function_.defined_by(narrow, Opcode::kExtract);
    if (function_.type(narrow) == ir::kI1 ||
        (comes_extended && wants_sign(function_, narrow) == is_signed)) {
      return low_.define_same(op.result(), narrow);
    }
    const std::string mnemonic =
        fmt::format("extend.{}{}", is_signed ? 's' : 'u', function_.type(narrow).bits());
    low_.define(op.result(), low_.compute(mnemonic, {low_.use(narrow)}));
  }

  void select_access(const ir::OpData& op) {
    const bool is_load = op.opcode == Opcode::kLoad;
    const ir::Value value = is_load ? op.result() : op.operands[0];
    const unsigned bytes = access_bytes(function_, op);
    std::string mnemonic = is_load ? "lda" : "st";
    if (bytes < 4) {
      mnemonic +=
          fmt::format(".{}{}", !is_load || wants_sign(function_, value) ? 's' : 'u', 8 * bytes);
    }

    ir::Values operands;
    if (!is_load) {
      operands = {bytes == 4 && low_.home_of(value) ? low_.home_of(value) : low_.use(value)};
    }
    const AddressOperands address = addressing_.select_address(op, bytes);
    operands.append(address.registers);
    ir::OpData& access = low_.emit(
        mnemonic, operands, is_load ? ir::Types{passing_type(value)} : ir::Types(), address.offset);
    access.flags = op.flags & ir::kVolatile;
    access.attributes = op.attributes;
    if (is_load) low_.define(value, access.result());
  }

  Status select_local(ir::Op handle) {
    const ir::OpData& op = function_[handle];
    const uint64_t offset = align_up(local_bytes_, op.immediates[0]);
    const uint64_t bytes = std::max<uint64_t>(*function_.constant_bits(op.operands[0]), 1);
    if (bytes > kMaxLocalBytes || offset + bytes > kMaxLocalBytes) {
      return Error(function_.location(handle),
                   "'{}' needs {} bytes for its local buffers, far more than a tile has",
                   function_.name_text(), offset + bytes);
    }
    function_.set_attribute(handle, kLocalOffsetAttribute, static_cast<int64_t>(offset));
    local_bytes_ = offset + bytes;
    local_alignment_ = std::max(local_alignment_, op.immediates[0]);
    low_.define(op.result(), Constant{Constant::Kind::kLocal}.plus(offset));
    return {};
  }

  void select_call(const ir::OpData& op) {
    ir::Types results;
    for (const ir::Value result : op.results) results.push_back(passing_type(result));
    ir::OpData& call = low_.emit("call", pass(op.operands), results);
    call.symbol = op.symbol;
    for (size_t i = 0; i < results.size(); ++i) low_.define(op.results[i], call.results[i]);
    low_.start_block(call.block);  // Constants are cheaper to make again than to keep.
  }

  void select_lock(std::string_view mnemonic, const ir::OpData& op) {
    const auto lock = low_.number_of(op.operands[0]);
    if (lock && *lock >= 0 && *lock < kLockCount) {
      low_.emit(mnemonic, {low_.use(op.operands[1])}, {}, *lock);
    } else {
      low_.emit(mnemonic, {low_.use(op.operands[1]), low_.use(op.operands[0])}, {});
    }
  }

  /// A vector constant whose lanes differ is loaded where it is used.
  bool touches_memory(const ir::OpData& op) const {
    return op.is(ir::kReads | ir::kWrites) ||
           std::ranges::any_of(op.operands, [&](ir::Value operand) {
             const ir::OpData* constant = function_.defined_by(operand, Opcode::kVectorConstant);
             return constant && constant->immediates.size() > 1;
           });
  }

  std::optional<analysis::Countdown> find_hardware_loop(ir::Block block) const {
    const analysis::Loop* loop = loops_.loop_of(block);
    if (!optimize_ || !loop || loop->header != block || loop->blocks.size() != 2) {
      return std::nullopt;
    }
    const auto countdown = analysis::find_countdown(function_, loops_, *loop);
    if (!countdown || function_[countdown->test.branch].block != block) return std::nullopt;
    for (const ir::Block part : loop->blocks) {
      for (const ir::Op op : function_.ops(part)) {
        const Opcode opcode = function_[op].opcode;
        if (opcode == Opcode::kCall || opcode == Opcode::kAcquire || opcode == Opcode::kRelease) {
          return std::nullopt;
        }
        if (part != block && touches_memory(function_[op])) return std::nullopt;
      }
    }
    return countdown;
  }

  /// For the report. A latch may vanish, so the remark moves to the end of the loop's header.
  void keep_remark(ir::Block block) {
    const analysis::Loop* loop = loops_.loop_of(block);
    if (!loop || loop->header != block || !loop->latch) return;
    if (const auto remark = transform::read_remark(function_, function_.terminator(loop->latch))) {
      transform::note_remark(function_, function_.terminator(low_blocks_[block]), *remark);
    }
  }

  void select_jump(const ir::OpData& op) {
    ir::Values passed;
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (function_.type(op.operands[i]).is_vector()) {
        vectors_->pass(op.operands[i], function_[op.successors[0]].arguments[i], passed);
      } else {
        passed.append(pass({op.operands[i]}));
      }
    }
    low_.ir().branch(low_blocks_[op.successors[0]], passed);
  }

  void select_branch(const ir::OpData& op) {
    if (countdown_) {
      const analysis::Loop& loop = *loops_.loop_of(op.block);
      const ir::OpData& entrance = function_[function_.terminator(low_blocks_[loop.preheader])];
      const ir::Value trips =
          entrance.operands[function_[low_.home_of(countdown_->counter.current)].index];
      ir::OpData& end = low_.emit("loop", {trips}, {});
      end.successors = {low_blocks_[loop.latch], low_blocks_[countdown_->test.exit]};
      if (function_.attribute(function_.terminator(loop.latch), codegen::kPipelineAttribute) == 0) {
        end.attributes = {{function_.module().intern(codegen::kPipelineAttribute), 0}};
      }
      return;
    }
    const auto [tested, is_inverted] = select_condition(op.operands[0]);
    low_.ir().cond_branch(tested, low_blocks_[op.successors[is_inverted]],
                          low_blocks_[op.successors[!is_inverted]]);
  }

  ir::Type passing_type(ir::Value high) const {
    return low_.type(LowBuilder::class_for(function_.type(high)));
  }

  ir::Values pass(const ir::Values& values) {
    ir::Values passed;
    for (const ir::Value value : values) {
      passed.push_back(low_.use(value, LowBuilder::class_for(function_.type(value))));
    }
    return passed;
  }

  ir::Function& function_;
  const bool optimize_;
  const ir::Dominance dominance_;
  const analysis::Loops loops_;
  LowBuilder low_;
  Addressing addressing_;
  std::optional<VectorSelector> vectors_;
  SideTable<ir::Block, ir::Block> low_blocks_;
  /// If the current block is a hardware loop.
  std::optional<analysis::Countdown> countdown_;
  int spare_products_ = 0;
  SideTable<ir::Value, bool> is_shifted_;
  SideTable<ir::Value, bool> is_accumulation_;
  int64_t local_bytes_ = 0;
  int64_t local_alignment_ = 4;
};

}  // namespace

Status select_function(ir::Function& function, bool optimize) {
  const bool has_vectors = transform::mentions_vectors(function);
  if (has_vectors) note_alignments(function);
  return Selector(function, optimize, has_vectors).run();
}

void write_division(ir::Function& function) {
  LowBuilder low(function);
  const ir::Type scalar = low.type(kScalar);
  const ir::Block block = function.add_block();
  low.start_block(block);
  low.ir().place = function.place;
  ir::Value quotient = low.ir().named(function.add_argument(block, scalar), "dividend");
  const ir::Value divisor = low.ir().named(function.add_argument(block, scalar), "divisor");
  ir::Value remainder = low.number(0);
  // Each step moves one bit of the dividend into the remainder, and one of the quotient in behind
  // it.
  for (int bit = 0; bit < 32; ++bit) {
    const ir::OpData& step = low.emit("divs", {quotient, remainder, divisor}, {scalar, scalar});
    remainder = step.results[0];
    quotient = step.results[1];
  }
  low.ir().return_values({quotient, remainder});
  replace_body(function, {block}, low);
}

}  // namespace heddle::xdna
