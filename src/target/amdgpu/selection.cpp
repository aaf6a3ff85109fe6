#include "target/amdgpu/selection.h"

#include "analysis/facts.h"
#include "target/amdgpu/arithmetic.h"
#include "transform/control_flow.h"

namespace heddle::amdgpu {
namespace {

using enum Opcode;
using enum ir::Opcode;

/// Works out the lane from the workgroup and the place within it. The last workgroup may have more
/// work-items than there are lanes left, and those do nothing.
void add_prologue(ir::Function& kernel, uint32_t lanes) {
  const ir::Block body = kernel.entry();
  const ir::Block entry = kernel.add_block();
  std::swap(kernel.blocks.front(), kernel.blocks.back());
  ir::Builder builder(kernel);
  builder.place = kernel.place;
  const auto add_parameter = [&](ir::Type type, std::string_view name) {
    return builder.named(kernel.add_argument(entry, type), name);
  };
  ir::Value lane = add_parameter(ir::kI32, "item");
  const ir::Value slots = add_parameter(ir::kBuffer, "slots");
  const ir::Value group = add_parameter(ir::kI32, "group");
  if (lanes == 1) lane = builder.constant(ir::kI32, 0);
  if (lanes > kWaveLanes) {
    lane = builder.binary(kOrI, lane, builder.binary(kShlI, group, std::countr_zero(kWaveLanes)));
  }
  for (const ir::Value value : {slots, lane}) {
    kernel.replace_uses(kernel[body].arguments.back(), value);
    kernel.erase_argument(body, kernel[body].arguments.size() - 1);
  }
  if (lanes % workgroup_size(lanes) == 0) {
    builder.branch(body);
    return;
  }
  const ir::Block spare = kernel.add_block();
  const ir::Value count = builder.constant(ir::kI32, lanes);
  builder.cond_branch(builder.compare(ir::Predicate::kUlt, lane, count), body, spare);
  builder.move_to_end(spare);
  builder.return_values();
}

class Selector {
 public:
  explicit Selector(ir::Function& function)
      : function_(function),
        slots_(function.parameters()[1]),
        divergence_(function, {function.parameters().data(), 1}),
        low_(function),
        homes_(function, divergence_, low_) {}

  Status run() {
    std::vector<ir::Block> blocks;
    for (const ir::Block block : divergence_.order()) {
      blocks.push_back(low_blocks_[block] = function_.add_block(function_[block].name));
      for (const ir::Value argument : function_[block].arguments) {
        homes_.add_argument(blocks.back(), argument);
      }
    }
    for (const ir::Block block : divergence_.order()) {
      low_.ir().move_to_end(low_blocks_[block]);
      for (const ir::Op op : function_.ops(block)) {
        low_.ir().place = function_[op].place;
        if (select(op)) continue;
        return Error(function_.location(op), "gfx1151 cannot do '{}'",
                     info(function_[op].opcode).name);
      }
    }
    for (const ir::Block block : divergence_.order()) function_.clear_block(block);
    function_.blocks = std::move(blocks);
    function_.kind = ir::FunctionKind::kLow;
    return {};
  }

 private:
  /// An address as the sum that an access can make by itself.
  struct Address {
    ir::Value base;
    /// Unsigned, in a vector register, and only beside a base in scalar ones.
    ir::Value offset;
    int64_t displacement = 0;
  };

  bool select(ir::Op handle) {
    const ir::OpData& op = function_[handle];
    switch (op.opcode) {
      case kConstant: select_constant(op.result(), op.immediates[0]); break;
      case kAddress:
      case kFromAddress:
      case kAssumeAlignment:
      case kAssumeNoAlias:
        for (size_t i = 0; i < op.results.size(); ++i) {
          homes_.define_same(op.results[i], op.operands[i]);
        }
        break;
      case kGlobal: homes_.define_wide(op.result(), low_.address_of(op.symbol)); break;
      case kAdvance: select_advance(op); break;
      case kLoad: select_load(op); break;
      case kStore: select_store(op); break;
      case kBranch: select_jump(op); break;
      case kCondBranch: select_branch(op); break;
      case kReturn: low_.ir().return_values(); break;
      case kUnreachable: low_.ir().create(kUnreachable); break;
      default:
        return (ir::is_arithmetic(op.opcode) || op.opcode == kSelect) &&
               select_arithmetic(function_, handle, homes_, low_);
    }
    return true;
  }

  void select_constant(ir::Value value, uint64_t bits) {
    if (!is_wide(function_.type(value))) return homes_.define_word(value, bits);
    homes_.define_wide(value, {static_cast<uint32_t>(bits), bits >> 32});
  }

  Address address_of(ir::Value pointer) const {
    return addresses_[pointer].base ? addresses_[pointer] : Address{pointer};
  }

  Wide advanced(const Wide& start, ir::Value count, int64_t stride, bool is_signed) {
    const bool is_word = !is_wide(function_.type(count));
    if (stride == 1) return low_.add(start, homes_.wide(count, is_signed));
    if (!is_word || !fits_signed(stride, 32)) {
      const Wide factor{static_cast<uint32_t>(stride), stride >> 32};
      return low_.add(start, multiply(low_, homes_.wide(count, is_signed), factor));
    }
    const Source word = homes_.word(count, Upper::kSign);
    if (low_.is_vector(start) || low_.is_vector(word)) {
      return low_(kVMadI64I32, {word, stride, low_.pair(start)});
    }
    return low_.add(start,
                    {low_.binary(kMulI, word, stride), low_.multiply_high(word, stride, true)});
  }

  /// Makes the whole sum too. If only accesses use the pointer, that is dead code.
  void select_advance(const ir::OpData& op) {
    const ir::Value pointer = op.operands[0];
    const ir::Value count = op.operands[1];
    const int64_t stride = op.immediates[0];
    const Wide start = homes_.wide(pointer);
    Address address;
    if (const std::optional<int64_t> known = function_.constant_signed(count)) {
      const uint64_t bytes = static_cast<uint64_t>(*known) * stride;
      homes_.define_wide(op.result(), low_.add(start, {static_cast<uint32_t>(bytes), bytes >> 32}));
      address = address_of(pointer);
      address.displacement = static_cast<int64_t>(bytes + address.displacement);
    } else {
      const analysis::Facts facts = analysis::local_facts(function_, count, 2);
      homes_.define_wide(op.result(), advanced(start, count, stride, !facts.is_non_negative()));
      if (stride == 1 && facts.is_non_negative() && facts.unsigned_max <= UINT32_MAX &&
          !low_.is_vector(start) && !homes_.is_uniform(count)) {
        address = {pointer, count};
      }
    }
    if (fits_signed(address.displacement, kVectorOffsetBits) &&
        !divergence_.is_overtaken(op.result())) {
      addresses_[op.result()] = address;
    }
  }

  /// What `make` gives, made once at the start of the kernel.
  ir::Value at_start(ir::Value& known, auto&& make) {
    if (known) return known;
    const ir::Block block = low_.ir().block();
    low_.ir().move_to_start(low_blocks_[function_.entry()]);
    known = make();
    low_.ir().move_to_end(block);
    return known;
  }

  ir::Value load_slot(int64_t offset, bool is_pair) {
    slot_values_.resize(std::max<size_t>(slot_values_.size(), offset / 4 + 1));
    return at_start(slot_values_[offset / 4][is_pair], [&] {
      const Form form = scalar_load(is_pair ? kSLoadB64 : kSLoadB32);
      return low_.emit(form, {homes_.whole(slots_)}, offset).result();
    });
  }

  /// `data` is null for a load.
  ir::OpData& access(Opcode opcode, const ir::OpData& op, const Source* data) {
    const auto [base, offset, displacement] = address_of(op.operands.back());
    const Source start = homes_.whole(base);
    ir::OpData* made = nullptr;
    if (low_.is_vector(start)) {
      const Form form = global_access(opcode, /*has_base=*/false);
      made = &(data ? low_.emit(form, {start, *data}, displacement)
                    : low_.emit(form, {start}, displacement));
    } else {
      const Form form = global_access(opcode, /*has_base=*/true);
      const Source index = offset ? homes_.word(offset, Upper::kZeros)
                                  : at_start(zero_, [&] { return low_.in_class(0, kVector); });
      made = &(data ? low_.emit(form, {index, *data, start}, displacement)
                    : low_.emit(form, {index, start}, displacement));
    }
    made->flags = op.flags & ir::kVolatile;
    return *made;
  }

  void select_load(const ir::OpData& op) {
    const ir::Value result = op.result();
    const ir::Type type = function_.type(result);
    const Address address = address_of(op.operands[0]);
    Upper upper = Upper::kAnything;
    ir::Value loaded;
    // The scalar cache does not see vector stores, so it serves only what no kernel writes.
    if (address.base == slots_ && !address.offset && address.displacement >= 0 &&
        address.displacement % 4 == 0) {
      loaded = load_slot(address.displacement, is_wide(type));
    } else {
      const bool is_signed = std::ranges::any_of(function_[result].uses, [&](const ir::Use& use) {
        return function_[use.user].opcode == kExtSI;
      });
      upper = extension(is_signed);
      const Opcode opcode = type.bits() >= 32  ? (is_wide(type) ? kGlobalLoadB64 : kGlobalLoadB32)
                            : type.bits() == 8 ? (is_signed ? kGlobalLoadI8 : kGlobalLoadU8)
                                               : (is_signed ? kGlobalLoadI16 : kGlobalLoadU16);
      loaded = access(opcode, op, nullptr).result();
    }
    is_wide(type) ? homes_.define_wide(result, loaded) : homes_.define_word(result, loaded, upper);
  }

  void select_store(const ir::OpData& op) {
    const Source data = homes_.whole(op.operands[0]);
    access(kGlobalStoreB8 + std::countr_zero(function_.type(op.operands[0]).bytes()), op, &data);
  }

  void select_jump(const ir::OpData& op) {
    ir::Values passed;
    for (size_t i = 0; i < op.operands.size(); ++i) {
      passed.push_back(homes_.pass(op.operands[i], function_[op.successors[0]].arguments[i]));
    }
    low_.ir().branch(low_blocks_[op.successors[0]], passed);
  }

  void select_branch(const ir::OpData& op) {
    const ir::Value condition = op.operands[0];
    const ir::Block yes = low_blocks_[op.successors[0]];
    const ir::Block no = low_blocks_[op.successors[1]];
    if (!homes_.is_uniform(condition)) {
      low_.ir().cond_branch(low_.in_class(homes_.mask(condition), kScalar), yes, no);
      return;
    }
    const ir::OpData* test = function_.defined_by(condition, kCmpI);
    if (test && function_.type(test->operands[0]) == ir::kI32) {
      const Source left = homes_.word(test->operands[0]);
      const Source right = homes_.word(test->operands[1]);
      if (!low_.is_vector(left) && !low_.is_vector(right)) {
        low_.compare_and_branch(test->predicate, left, right).successors = {yes, no};
        return;
      }
    }
    if (test && is_wide(function_.type(test->operands[0]))) {
      const Wide left = homes_.wide(test->operands[0]);
      const Wide right = homes_.wide(test->operands[1]);
      if (low_.is_scalar_test(test->predicate, left, right)) {
        low_.compare_and_branch(test->predicate, left, right).successors = {yes, no};
        return;
      }
    }
    low_.emit(kUniformBranch, {homes_.mask(condition)}).successors = {yes, no};
  }

  ir::Function& function_;
  const ir::Value slots_;
  const analysis::Divergence divergence_;
  LowBuilder low_;
  Homes homes_;
  SideTable<ir::Block, ir::Block> low_blocks_;
  SideTable<ir::Value, Address> addresses_;
  /// By word of the arguments: the word, and the pair that starts there.
  std::vector<std::array<ir::Value, 2>> slot_values_;
  /// The offset of an access whose address is the same in all lanes.
  ir::Value zero_;
};

}  // namespace

uint32_t workgroup_size(uint32_t lanes) { return std::min(lanes, kWaveLanes); }

Status select_kernel(ir::Function& kernel, uint32_t lanes) {
  transform::remove_unreachable_blocks(kernel);
  // With one latch, all the lanes of a loop start each trip together.
  transform::prepare_loops(kernel);
  add_prologue(kernel, lanes);
  return Selector(kernel).run();
}

}  // namespace heddle::amdgpu
