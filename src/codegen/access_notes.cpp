#include "codegen/access_notes.h"

#include <map>

#include "analysis/induction.h"
#include "codegen/code.h"
#include "support/bits.h"

namespace heddle::codegen {
namespace {

using ir::Opcode;

/// An address as `pointer + index * stride + offset`.
struct Sum {
  ir::Value pointer;
  ir::Value index;
  int64_t stride = 0;
  int64_t offset = 0;
};

Sum split(const ir::Function& function, ir::Value address) {
  const analysis::Address outer = analysis::split_address(function, address);
  const ir::OpData* advance = function.defined_by(outer.base, Opcode::kAdvance);
  if (!advance || !fits_signed(advance->immediates[0], 24)) {
    return {outer.base, {}, 0, outer.offset};
  }
  const analysis::Address inner = analysis::split_address(function, advance->operands[0]);
  Sum sum{inner.base, advance->operands[1], advance->immediates[0], outer.offset + inner.offset};
  if (const ir::OpData* add = function.defined_by(sum.index, Opcode::kAddI)) {
    if (const auto addend = function.constant_signed(add->operands[1]);
        addend && fits_signed(*addend, 24)) {
      sum.index = add->operands[0];
      sum.offset += *addend * sum.stride;
    }
  }
  return sum;
}

class BlockNotes {
 public:
  BlockNotes(ir::Function& function, const analysis::Loops& loops,
             const analysis::Aliasing& aliasing, ir::Block block)
      : function_(function), loops_(loops), aliasing_(aliasing), loop_(loops.loop_of(block)) {
    if (loop_ && (loop_->header != block || loop_->blocks.size() > 2)) loop_ = nullptr;
  }

  void note(std::span<const ir::Op> accesses) {
    std::vector<size_t> objects;
    for (const ir::Op op : accesses) objects.push_back(object_of(function_[op]));
    find_overlaps();
    for (size_t i = 0; i < accesses.size(); ++i) {
      const auto set = [&](std::string_view name, int64_t value) {
        function_.set_attribute(accesses[i], name, value);
      };
      if (objects[i] != Access::kUnknownObject && objects_.size() > 1) {
        set(kObjectAttribute, objects[i]);
        set(kOverlapsAttribute, objects_[objects[i]].overlaps);
      }
      const Sum sum = split(function_, function_[accesses[i]].operands.back());
      const auto key = std::tuple(sum.pointer, sum.index, sum.stride);
      set(kBaseAttribute, bases_.try_emplace(key, bases_.size() + 1).first->second);
      set(kOffsetAttribute, sum.offset);
      if (!loop_) continue;
      const auto pointer_step = step_of(sum.pointer);
      const auto index_step = sum.index ? step_of(sum.index) : 0;
      if (pointer_step && index_step) set(kStepAttribute, *pointer_step + *index_step * sum.stride);
    }
  }

 private:
  struct Object {
    ir::Value origin;
    analysis::Access sample;
    int64_t overlaps;
  };

  size_t object_of(const ir::OpData& access) {
    const ir::Value pointer = access.operands.back();
    const ir::Value origin = aliasing_.origin(pointer);
    size_t index = 0;
    while (index < objects_.size() && objects_[index].origin != origin) ++index;
    if (index == Access::kUnknownObject) return index;
    if (index == objects_.size()) objects_.push_back({origin, {pointer}, int64_t{1} << index});
    objects_[index].sample.writes |= access.opcode == Opcode::kStore;
    return index;
  }

  void find_overlaps() {
    for (size_t one = 0; one < objects_.size(); ++one) {
      for (size_t other = 0; other < one; ++other) {
        if (aliasing_.are_separate(objects_[one].sample, objects_[other].sample, &loops_, loop_)) {
          continue;
        }
        objects_[one].overlaps |= int64_t{1} << other;
        objects_[other].overlaps |= int64_t{1} << one;
      }
    }
  }

  std::optional<int64_t> step_of(ir::Value value) const {
    if (loops_.is_invariant(*loop_, value)) return 0;
    if (function_[value].block != loop_->header || !loop_->preheader || !loop_->latch) {
      return std::nullopt;
    }
    const auto induction = analysis::find_induction(function_, loops_, *loop_, value);
    if (!induction || induction->amount || !fits_signed(induction->scale, 24)) return std::nullopt;
    return induction->scale;
  }

  ir::Function& function_;
  const analysis::Loops& loops_;
  const analysis::Aliasing& aliasing_;
  /// Only if the block is all that it repeats.
  const analysis::Loop* loop_;
  std::vector<Object> objects_;
  std::map<std::tuple<ir::Value, ir::Value, int64_t>, int64_t> bases_;
};

}  // namespace

void note_accesses(ir::Function& function, const analysis::Loops& loops) {
  const analysis::Aliasing aliasing(function);
  for (const ir::Block block : function.blocks) {
    std::vector<ir::Op> accesses;
    bool has_store = false;
    for (const ir::Op op : function.ops(block)) {
      const Opcode opcode = function[op].opcode;
      if (opcode == Opcode::kLoad || opcode == Opcode::kStore) accesses.push_back(op);
      has_store |= opcode == Opcode::kStore;
    }
    if (has_store && accesses.size() > 1) {
      BlockNotes(function, loops, aliasing, block).note(accesses);
    }
  }
}

}  // namespace heddle::codegen
