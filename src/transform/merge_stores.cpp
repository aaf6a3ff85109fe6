// Joins the narrow stores of a block that fill an aligned word, or failing that a half-word, into
// one store in the place of the last.
#include <algorithm>

#include "analysis/aliasing.h"
#include "analysis/ranges.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/rewrite.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;
using analysis::Address;

/// These bound the time.
constexpr size_t kMostWaiting = 64;
constexpr unsigned kFurthestLoad = 128;

struct Piece {
  Op store;
  Address address;
  unsigned bytes;
};

bool is_narrow_store(const Function& function, const OpData& op, unsigned word_bytes) {
  if (op.opcode != kStore || op.has_flag(kVolatile)) return false;
  const Type type = function.type(op.operands[0]);
  return !type.is_vector() && type.bytes() < word_bytes;
}

class StoreMerger {
 public:
  StoreMerger(Function& function, std::span<const Value> pointers)
      : function_(function),
        dominance_(function),
        ranges_(function, dominance_, pointers),
        aliasing_(function) {}

  bool merge_in(Block block, Type word) {
    bool changed = false;
    // The stores that could still move down to the current operation.
    std::vector<Piece> waiting;
    for (const Op op : function_.ops(block)) {
      const OpData& data = function_[op];
      if (!data.is(kReads | kWrites)) continue;
      std::erase_if(waiting,
                    [&](const Piece& piece) { return aliasing_.may_conflict(piece.store, op); });
      if (!is_narrow_store(function_, data, word.bytes())) continue;
      if (waiting.size() == kMostWaiting) waiting.erase(waiting.begin());
      waiting.push_back({op, analysis::split_address(function_, data.operands[1]),
                         function_.type(data.operands[0]).bytes()});
      changed |= complete_word(waiting, word);
    }
    return changed;
  }

 private:
  /// How far into a word the pointer lies.
  std::optional<int64_t> misalignment(Value pointer, Type word) const {
    const analysis::Facts facts = ranges_.of(pointer);
    if (low_mask(facts.trailing_known()) < word.bytes() - 1) return {};
    return facts.ones % word.bytes();
  }

  bool complete_word(std::vector<Piece>& waiting, Type word) {
    const Piece last = waiting.back();
    const auto position = misalignment(function_[last.store].operands[1], word);
    if (!position || !fits_signed(last.address.offset, 32)) return false;
    const int64_t start = last.address.offset - *position;
    const auto is_inside = [&](const Piece& piece) {
      return piece.address.base == last.address.base && piece.address.offset >= start &&
             piece.address.offset <= start + word.bytes() - piece.bytes;
    };
    std::vector<Piece> pieces;
    unsigned bytes = 0;
    for (const Piece& piece : waiting) {
      if (!is_inside(piece)) continue;
      pieces.push_back(piece);
      bytes += piece.bytes;
    }
    if (bytes != word.bytes() || !is_inside(last)) return false;
    std::erase_if(waiting, is_inside);
    std::sort(pieces.begin(), pieces.end(),
              [](const Piece& a, const Piece& b) { return a.address.offset < b.address.offset; });

    Builder builder(function_, last.store);
    Value value = as_one_load(builder, pieces, word, last.store);
    if (!value) value = as_one_value(builder, pieces, word);
    if (!value) value = builder.resize(assemble(builder, pieces, start), word, false);
    builder.store(value, builder.advance(function_[last.store].operands[1], -*position));
    for (const Piece& piece : pieces) function_.erase(piece.store);
    return true;
  }

  Value stored(const Piece& piece) const { return function_[piece.store].operands[0]; }

  /// The pieces are a copy of an aligned word that is still as it was.
  Value as_one_load(Builder& builder, std::span<const Piece> pieces, Type word, Op end) const {
    const OpData* first = function_.defined_by(stored(pieces[0]), kLoad);
    if (!first || misalignment(first->operands[0], word) != 0) return {};
    const Address source = analysis::split_address(function_, first->operands[0]);
    for (const Piece& piece : pieces) {
      const OpData* load = function_.defined_by(stored(piece), kLoad);
      if (!load || load->has_flag(kVolatile)) return {};
      const Address address = analysis::split_address(function_, load->operands[0]);
      const uint64_t distance = static_cast<uint64_t>(address.offset) - source.offset;
      if (address.base != source.base ||
          distance != static_cast<uint64_t>(piece.address.offset - pieces[0].address.offset))
        return {};
      if (!is_unchanged_until(function_[stored(piece)].op, end, pieces)) return {};
    }
    return builder.load(word, first->operands[0]);
  }

  bool is_unchanged_until(Op load, Op end, std::span<const Piece> pieces) const {
    Op op = load;
    for (unsigned count = 0; op && op != end && count < kFurthestLoad; ++count) {
      const auto is_this = [&](const Piece& piece) { return piece.store == op; };
      if (std::none_of(pieces.begin(), pieces.end(), is_this) && aliasing_.may_conflict(load, op))
        return false;
      op = function_[op].next;
    }
    return op == end;
  }

  /// The pieces are one wider value, cut up in order.
  Value as_one_value(Builder& builder, std::span<const Piece> pieces, Type word) const {
    const OpData* first = function_.defined_by(stored(pieces[0]), kTruncI);
    if (!first || function_.type(first->operands[0]).bits() < word.bits()) return {};
    for (const Piece& piece : pieces.subspan(1)) {
      const OpData* cut = function_.defined_by(stored(piece), kTruncI);
      if (!cut) return {};
      auto shift = match(function_, cut->operands[0], kShrUI);
      if (!shift) shift = match(function_, cut->operands[0], kShrSI);
      const uint64_t bits = 8 * (piece.address.offset - pieces[0].address.offset);
      if (!shift || shift->value != first->operands[0] || shift->constant != bits) return {};
    }
    return builder.resize(first->operands[0], word, false);
  }

  /// A balanced tree, for the shortest chain.
  Value assemble(Builder& builder, std::span<const Piece> pieces, int64_t start) const {
    if (pieces.size() == 1) {
      const uint64_t shift = 8 * (pieces[0].address.offset - start);
      Value value = stored(pieces[0]);
      if (function_.type(value).is_float()) value = builder.cast(kBitcast, value, kI16);
      return builder.binary(kShlI, builder.resize(value, kI32, false), shift);
    }
    const Value low = assemble(builder, pieces.first(pieces.size() / 2), start);
    return builder.binary(kOrI, low, assemble(builder, pieces.subspan(pieces.size() / 2), start));
  }

  Function& function_;
  Dominance dominance_;
  analysis::Ranges ranges_;
  analysis::Aliasing aliasing_;
};

}  // namespace

bool merge_stores(Function& function, const Preferences& preferences) {
  if (preferences.narrow_store_cost <= 1) return false;
  remove_unreachable_blocks(function);
  std::vector<Block> blocks;
  Values pointers;
  for (const Block block : function.blocks) {
    unsigned stores = 0;
    for (const Op op : function.ops(block)) {
      stores += is_narrow_store(function, function[op], kI32.bytes());
      if (accessed_type(function, function[op])) pointers.push_back(function[op].operands.back());
    }
    if (stores > 1) blocks.push_back(block);
  }
  if (blocks.empty()) return false;
  StoreMerger merger(function, pointers);
  bool changed = false;
  for (const Block block : blocks) {
    for (const Type word : {kI32, kI16}) changed |= merger.merge_in(block, word);
  }
  return changed;
}

}  // namespace heddle::transform
