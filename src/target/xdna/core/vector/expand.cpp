#include "target/xdna/core/vector/expand.h"

#include <algorithm>
#include <bit>
#include <map>

#include "analysis/aliasing.h"
#include "ir/evaluate.h"
#include "ir/module.h"
#include "support/bits.h"
#include "target/xdna/core/vector/emitter.h"
#include "target/xdna/core/vector/patterns.h"
#include "target/xdna/core/vector/support.h"
#include "transform/lane_loops.h"
#include "transform/operations.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

/// A gather of more lanes is smaller as a loop.
constexpr unsigned kMostGatheredLanes = 64;
/// A larger constant table is not worth the memory of a copy for the look-up unit.
constexpr size_t kMostDoubledBytes = 4096;

class Expander {
 public:
  explicit Expander(Function& function) : function_(function), build_(function) {}

  /// What it makes is looked at again.
  void run() {
    for (const Block block : function_.blocks) {
      for (Op op = function_[block].first; op;) {
        const Op previous = function_[op].previous;
        if (has_only_native_vectors(function_[op]) && expand(op)) {
          op = previous ? function_[previous].next : function_[block].first;
        } else {
          op = function_[op].next;
        }
      }
    }
  }

 private:
  Type type(Value value) const { return function_.type(value); }
  Value like(Value value, uint64_t bits) { return build_.constant(type(value), bits); }

  bool has_only_native_vectors(const OpData& op) const {
    bool has_one = false;
    for (const Values* values : {&op.operands, &op.results}) {
      for (const Value value : *values) {
        if (!type(value).is_vector()) continue;
        if (!is_native_type(type(value))) return false;
        has_one = true;
      }
    }
    return has_one;
  }

  bool expand(Op handle) {
    OpData& op = function_[handle];
    build_.move_before(handle);
    if (op.opcode == kStore && op.has_flag(kUnaligned)) {
      function_.set_operand(handle, 0, reinterpret(build_, op.operands[0], kI8));
      op.flags &= ~kUnaligned;
    }
    if (op.opcode == kMatrixProduct && transform::flushes(function_, op)) {
      expand_bfloat_products(function_, handle);
      return true;
    }
    const Value value = op.results.size() == 1 ? substitute(op) : Value();
    if (value) function_.replace(handle, {value});
    return bool(value);
  }

  Value substitute(const OpData& op) {
    const Type result = type(op.result());
    switch (op.opcode) {
      case kLoad: {
        if (!op.has_flag(kUnaligned)) return {};
        const Value bytes =
            build_.load(vector_type(kI8, result.bytes()), op.operands[0], op.flags & kVolatile);
        return reinterpret(build_, bytes, result.element());
      }
      case kFragment: return op.operands[0];
      case kLanes:
      case kDivideLanes: return expand_lanes(op);
      case kReduceLanes: return reduce(op);
      case kMatrixProduct: return expand_integer_product(build_, op);
      case kGather: return gather(op);
      case kSplat:
      case kExtract:
      case kInsert:
        if (result.element().is_float()) return through(op, integer_type(result.element().bits()));
        if (op.opcode != kSplat && op.immediates[0] == kDynamic &&
            type(op.operands.back()) != kI32) {
          function_.set_operand(function_[op.result()].op, op.operands.size() - 1,
                                build_.resize(op.operands.back(), kI32, false));
        }
        return result.element() == kI1 && op.opcode != kSplat ? through(op, kI8) : Value();
      case kSelect:
      case kShuffle: return result.element() == kI1 ? through(op, kI8) : Value();
      case kLaneSelect: {
        if (result.element() != kI1) return {};
        const Value differences = build_.binary(kXorI, op.operands[1], op.operands[2]);
        return build_.binary(kXorI, op.operands[2],
                             build_.binary(kAndI, differences, op.operands[0]));
      }
      default: return {};
    }
  }

  /// An operation that only moves lanes, on integer lanes in place of its own.
  Value through(const OpData& op, Type element) {
    const Type own = type(op.result()).element();
    const auto changed = [&](Value value) {
      return type(value).is_vector() ? lanes_like(build_, value, element) : element;
    };
    Values operands = op.operands;
    for (size_t i = op.opcode == kSelect ? 1 : 0; i < operands.size(); ++i) {
      if (type(operands[i]).element() != own) continue;
      operands[i] = build_.cast(own == kI1 ? kExtUI : kBitcast, operands[i], changed(operands[i]));
    }
    OpData& copy = function_[build_.create(op.opcode, operands, {changed(op.result())})];
    copy.immediates = op.immediates;
    return build_.cast(own == kI1 ? kTruncI : kBitcast, copy.result(), type(op.result()));
  }

  Value expand_lanes(const OpData& op) {
    const Value left = op.operands[0];
    const Type result = type(op.result());
    const Opcode opcode = op.scalar_opcode();
    if (opcode == kBitcast) return {};
    if (type(left).element().is_float() || result.element().is_float()) {
      return expand_float_lanes(build_, op);
    }
    if (const OpData* splat = function_.defined_by(left, kSplat);
        splat && info(opcode).form == Form::kCast) {
      return build_.splat(build_.cast(opcode, splat->operands[0], result.element()),
                          result.lanes());
    }
    if (opcode == kTruncI && result.element() == kI1) {
      const Value bit = build_.binary(kAndI, left, 1);
      return build_.compare(Predicate::kNe, bit, like(left, 0));
    }
    if (type(left).element() == kI1) {
      if (opcode != kExtSI && opcode != kExtUI) return {};
      const Value set = build_.constant(result, opcode == kExtSI ? ~uint64_t{0} : 1);
      return build_.select(left, set, build_.constant(result, 0));
    }
    switch (opcode) {
      case kShlI:
      case kShrSI:
      case kShrUI: return is_uniform(function_, op.operands[1]) ? Value() : shift_by_lanes(op);
      case kDivSI:
      case kDivUI:
      case kRemSI:
      case kRemUI: return divide(op);
      default: return {};
    }
  }

  /// By each bit of the counts in turn.
  Value shift_by_lanes(const OpData& op) {
    const Value counts = op.operands[1];
    const LaneRange range = range_of(function_, counts);
    const int64_t widest = type(counts).element().bits() - 1;
    Value value = op.operands[0];
    for (int64_t bit = 1; bit <= (range.least < 0 ? widest : std::min(range.most, widest));
         bit *= 2) {
      const Value tested = build_.binary(kAndI, counts, bit);
      const Value is_clear = build_.compare(Predicate::kEq, tested, like(counts, 0));
      value = build_.select(is_clear, value, build_.binary(op.scalar_opcode(), value, bit));
    }
    return value;
  }

  /// `magnitude / divisor` for magnitudes up to `most`, if a product of 32 bits can give it.
  static std::optional<std::pair<uint64_t, unsigned>> find_reciprocal(uint64_t divisor,
                                                                      uint64_t most) {
    for (unsigned shift = 0; shift < 32; ++shift) {
      const uint64_t factor = divide_up(uint64_t{1} << shift, divisor);
      if (factor * most > UINT32_MAX) break;
      if ((factor * divisor - (uint64_t{1} << shift)) * most >> shift == 0)
        return {{factor, shift}};
    }
    return {};
  }

  Value divide(const OpData& op) {
    const Opcode opcode = op.scalar_opcode();
    const bool is_signed = opcode == kDivSI || opcode == kRemSI;
    const Value dividend = op.operands[0];
    const Type own = type(dividend);
    const unsigned bits = own.element().bits();
    const uint64_t divisor = transform::uniform_bits(function_, op.operands[1]).value_or(0);
    if (divisor == 0 || (is_signed && divisor >> (bits - 1) != 0)) return {};
    const LaneRange range = range_of(function_, dividend);
    const bool has_sign = is_signed && range.least < 0;
    const uint64_t most = range.least >= 0 ? range.most
                          : is_signed      ? std::max(-range.least, range.most)
                                           : low_mask(bits);
    const auto reciprocal = find_reciprocal(divisor, most);
    const Type words = lanes_like(build_, dividend, kI32);
    if (!std::has_single_bit(divisor) && (!reciprocal || !is_native_type(words))) return {};

    Value quotient = has_sign ? build_.unary(kAbsI, dividend) : dividend;
    if (std::has_single_bit(divisor)) {
      quotient = build_.binary(kShrUI, quotient, std::countr_zero(divisor));
    } else {
      quotient = build_.binary(kMulI, build_.resize(quotient, words, false), reciprocal->first);
      quotient = build_.resize(build_.binary(kShrUI, quotient, reciprocal->second), own, false);
    }
    if (has_sign) {
      const Value is_negative = build_.compare(Predicate::kSlt, dividend, like(dividend, 0));
      quotient = build_.select(is_negative, build_.unary(kNegI, quotient), quotient);
    }
    if (opcode == kDivSI || opcode == kDivUI) return quotient;
    return build_.binary(kSubI, dividend, build_.binary(kMulI, quotient, divisor));
  }

  /// By halves, which integers allow in any order.
  Value reduce(const OpData& op) {
    const Opcode opcode = op.scalar_opcode();
    Value vector = op.operands[0];
    const Type element = type(vector).element();
    const bool is_logic = opcode >= kAndI && opcode <= kXorI;
    if (!(info(opcode).traits & kCommutative) || element.is_float() ||
        (element == kI1 && !is_logic)) {
      return {};
    }
    if (element == kI1) vector = build_.cast(kExtUI, vector, lanes_like(build_, vector, kI8));
    Value total = op.operands[1];
    const auto take = [&](unsigned lane) {
      total =
          build_.binary(opcode, total, build_.resize(build_.extract(vector, lane), element, false));
    };
    for (unsigned lanes = type(vector).lanes(); lanes > 1; lanes /= 2) {
      if (lanes % 2 != 0) take(lanes - 1);
      const Value low = pick_lanes(build_, {vector}, lanes / 2, [](unsigned lane) { return lane; });
      const Value high =
          pick_lanes(build_, {vector}, lanes / 2, [&](unsigned lane) { return lanes / 2 + lane; });
      vector = build_.binary(opcode, low, high);
    }
    take(0);
    return total;
  }

  /// The constant table at `pointer` as `vector.lookup` wants it, with entries of `entry` bytes.
  Value doubled_table(Value pointer, unsigned bytes, unsigned entry) {
    const analysis::Address address = analysis::split_address(function_, pointer);
    const OpData* named = function_.defined_by(address.base, kGlobal);
    Module& module = function_.module();
    const Global* plain = named ? module.find_global(named->symbol) : nullptr;
    if (!plain || plain->is_writable || !plain->pointers.empty() ||
        uint64_t(address.offset) >= plain->bytes.size()) {
      return {};
    }
    const auto entries = std::span(plain->bytes).subspan(address.offset);
    const size_t size = 2 * align_up(divide_up(entries.size(), bytes) * entry, kTableRunBytes);
    if (size > kMostDoubledBytes) return {};
    Name& name = tables_[{named->symbol.index, address.offset, bytes}];
    if (!name) {
      Global& table = module.add_global(module.unique_symbol("table"));
      table.place = plain->place;
      table.alignment = 2 * kTableRunBytes;
      table.bytes.resize(size);
      for (size_t byte = 0; byte < entries.size(); ++byte) {
        const uint64_t at = table_offset(byte / bytes * entry) + byte % bytes;
        table.bytes[at] = table.bytes[at + kTableRunBytes] = entries[byte];
      }
      name = table.name;
    }
    return build_.global(name);
  }

  Value gather(const OpData& op) {
    const Type result = type(op.result());
    const Value indexes = op.operands[1];
    const unsigned bytes = result.element().bytes();
    const Type entries = bytes == 1 ? vector_type(kI16, result.lanes()) : result;
    if (result.lanes() % 4 == 0 && is_native_type(entries)) {
      if (const Value table = doubled_table(op.operands[0], bytes, entries.element().bytes())) {
        const Value found = function_[build_.create(kLookUp, {table, indexes}, {entries})].result();
        return bytes == 1 ? build_.cast(kTruncI, found, result) : found;
      }
    }
    if (result.lanes() > kMostGatheredLanes) return {};
    Value gathered = build_.constant(result, 0);
    for (int64_t lane = 0; lane < result.lanes(); ++lane) {
      const Value index = build_.resize(build_.extract(indexes, lane), kI32, false);
      const Value element =
          build_.load(result.element(), build_.advance(op.operands[0], index, bytes));
      gathered = build_.insert(element, gathered, lane);
    }
    return gathered;
  }

  Function& function_;
  Builder build_;
  std::map<std::tuple<uint32_t, int64_t, unsigned>, Name> tables_;
};

}  // namespace

void expand_vectors(Function& function) { Expander(function).run(); }

}  // namespace heddle::xdna
