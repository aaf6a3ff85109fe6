#include "target/spirv/kernel.h"

#include <functional>

#include "target/spirv/operations.h"
#include "target/spirv/structure.h"

namespace heddle::spirv {
namespace {

using namespace ir;
using Pushed = ModuleWriter::Pushed;

/// The block number of a lane that has returned.
constexpr uint32_t kEnded = ~uint32_t{0};
constexpr uint64_t kSavedValueBytes = 8;

class KernelWriter {
 public:
  KernelWriter(ModuleWriter& module, const Function& kernel)
      : module_(module), kernel_(kernel), structure_(find_structure(kernel)), code_(module) {}

  void write(uint32_t lanes, DispatchPlan& plan) {
    next_ = add_variable(kI32);
    ids_[kernel_.parameters()[0]] =
        read_member(spv::StorageClassInput, module_.workgroup_id(), 0, kI32);
    ids_[kernel_.parameters()[1]] = pushed(Pushed::kSlots, kI64);
    assign(next_, word(0));
    if (structure_.body.loops == 0) {
      write_parts(structure_.body);
    } else {
      write_pausing_body(lanes, plan);
    }
    code_.section().add(spv::OpReturn, {});

    Section body;
    body.add(spv::OpLabel, {module_.new_id()});
    body.append(variables_);
    body.append(code_.section());
    module_.add_entry_point(kernel_.name_text(), body);
  }

 private:
  // ---- Pieces of SPIR-V ----

  Id word(uint32_t number) { return module_.constant(kI32, number); }
  Id offset_by(Id address, uint64_t bytes) {
    return code_.make(spv::OpIAdd, kI64, {address, module_.constant(kI64, bytes)});
  }
  void label(Id id) { code_.section().add(spv::OpLabel, {id}); }
  void jump(Id id) { code_.section().add(spv::OpBranch, {id}); }
  void assign(Id variable, Id value) { code_.section().add(spv::OpStore, {variable, value}); }
  Id read(Id variable, Type type) { return code_.make(spv::OpLoad, type, {variable}); }

  Id read_member(spv::StorageClass storage, Id variable, uint32_t index, Type type) {
    const Id member = word(index);
    const Id pointer = module_.pointer_type(storage, type);
    return read(code_.make(spv::OpAccessChain, pointer, {variable, member}), type);
  }

  Id pushed(Pushed member, Type type) {
    return read_member(spv::StorageClassPushConstant, module_.push_constants(),
                       static_cast<uint32_t>(member), type);
  }

  Id add_variable(Type type) {
    const Id pointer = module_.pointer_type(spv::StorageClassFunction, type);
    const Id id = module_.new_id();
    variables_.add(spv::OpVariable,
                   {pointer, id, spv::StorageClassFunction, module_.constant(type, 0)});
    return id;
  }

  void write_if(Id condition, const std::function<void()>& then,
                const std::function<void()>& otherwise = nullptr) {
    const Id merge = module_.new_id();
    const Id yes = module_.new_id();
    const Id no = otherwise ? module_.new_id() : merge;
    code_.section().add(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
    code_.section().add(spv::OpBranchConditional, {condition, yes, no});
    label(yes);
    then();
    jump(merge);
    if (otherwise) {
      label(no);
      otherwise();
      jump(merge);
    }
    label(merge);
  }

  // ---- Values ----

  /// A value that passes between numbered blocks lives in a variable. Drivers undo that.
  Id variable_of(Value value) {
    if (variable_ids_[value] == 0) variable_ids_[value] = add_variable(kernel_.type(value));
    return variable_ids_[value];
  }

  Id use(Value value, Block where) {
    if (const auto bits = kernel_.constant_bits(value)) {
      return module_.constant(kernel_.type(value), *bits);
    }
    const Block home = kernel_.block_of(value);
    const bool is_at_hand = kernel_[value].block == kernel_.entry() ||
                            (ids_[value] != 0 && structure_.root[home] == structure_.root[where]);
    return is_at_hand ? ids_[value] : read(variable_of(value), kernel_.type(value));
  }

  void define(Value value, Id id) {
    ids_[value] = id;
    const Block root = structure_.root[kernel_.block_of(value)];
    for (const Use& use : kernel_[value].uses) {
      if (structure_.root[kernel_[use.user].block] != root) return assign(variable_of(value), id);
    }
  }

  // ---- Control flow ----

  Id is_next(const Part& part) {
    const Id next = read(next_, kI32);
    if (part.first == part.last) return code_.make(spv::OpIEqual, kI1, {next, word(part.first)});
    const Id distance = code_.make(spv::OpISub, kI32, {next, word(part.first)});
    return code_.make(spv::OpULessThanEqual, kI1, {distance, word(part.last - part.first)});
  }

  void write_parts(const Part& sequence) {
    for (const Part& part : sequence.parts) {
      const auto write_part = [&] {
        if (part.block) return write_block(part.block);
        part.is_loop ? write_loop(part) : write_parts(part);
      };
      // A lone part has passed its test already. The body's has not, if the lane may resume.
      const bool is_certain =
          sequence.parts.size() == 1 && (&sequence != &structure_.body || sequence.loops == 0);
      is_certain ? write_part() : write_if(is_next(part), write_part);
    }
  }

  void write_loop(const Part& loop) {
    const Id header = module_.new_id();
    const Id body = module_.new_id();
    const Id bottom = module_.new_id();
    const Id merge = module_.new_id();
    jump(header);
    label(header);
    code_.section().add(spv::OpLoopMerge, {merge, bottom, spv::LoopControlMaskNone});
    jump(body);
    label(body);
    write_parts(loop);
    jump(bottom);

    // A driver that runs both sides of a branch takes each inner loop at least once.
    label(bottom);
    const Id left = code_.make(spv::OpISub, kI32, {read(trips_, kI32), word(loop.loops)});
    assign(trips_, left);
    const Id may_go_on = code_.make(spv::OpSGreaterThan, kI1, {left, word(0)});
    const Id again = code_.make(spv::OpLogicalAnd, kI1, {is_next(loop), may_go_on});
    code_.section().add(spv::OpBranchConditional, {again, header, merge});
    label(merge);
  }

  void write_block(Block block) {
    for (const Op op : kernel_.ops(block)) {
      const OpData& data = kernel_[op];
      if (data.opcode == Opcode::kConstant) continue;
      SmallVector<Id, 4> operands;
      for (const Value operand : data.operands) operands.push_back(use(operand, block));
      if (data.opcode == Opcode::kBranch) {
        go_to(data.successors[0], operands);
      } else if (data.opcode == Opcode::kCondBranch) {
        write_if(
            operands[0], [&] { go_to(data.successors[0], {}); },
            [&] { go_to(data.successors[1], {}); });
      } else if (data.is_terminator()) {
        assign(next_, word(kEnded));
      } else if (data.form() == Form::kAssumeAlignment || data.form() == Form::kAssumeNoAlias) {
        for (size_t i = 0; i < operands.size(); ++i) define(data.results[i], operands[i]);
      } else if (const Id result = code_.translate(kernel_, data, operands)) {
        define(data.result(), result);
      }
    }
  }

  void go_to(Block target, std::span<const Id> arguments) {
    const bool is_nested = structure_.root[target] != target;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Value argument = kernel_[target].arguments[i];
      is_nested ? define(argument, arguments[i]) : assign(variable_of(argument), arguments[i]);
    }
    is_nested ? write_block(target) : assign(next_, word(structure_.number[target]));
  }

  // ---- Pausing ----

  void write_pausing_body(uint32_t lanes, DispatchPlan& plan) {
    const uint64_t stride = (1 + structure_.live_at_pauses.size()) * kSavedValueBytes;
    const Id slots = ids_[kernel_.parameters()[1]];
    const Id scratch = code_.load(kI64, offset_by(slots, plan.scratch_slot_offset()));
    const Id lane = code_.make(spv::OpUConvert, kI64, {ids_[kernel_.parameters()[0]]});
    const Id distance = code_.make(spv::OpIMul, kI64, {lane, module_.constant(kI64, stride)});
    const Id first = offset_by(scratch, plan.reserve(stride * lanes, kSavedValueBytes));
    const Id state = code_.make(spv::OpIAdd, kI64, {first, distance});

    trips_ = add_variable(kI32);
    assign(trips_, pushed(Pushed::kTrips, kI32));
    write_if(code_.make(spv::OpINotEqual, kI1, {pushed(Pushed::kResumes, kI32), word(0)}), [&] {
      assign(next_, code_.load(kI32, state));
      for_each_saved_value(state, &KernelWriter::restore);
    });
    write_parts(structure_.body);
    const Id next = read(next_, kI32);
    code_.store(kI32, next, state);
    write_if(code_.make(spv::OpINotEqual, kI1, {next, word(kEnded)}), [&] {
      for_each_saved_value(state, &KernelWriter::save);
      code_.store(kI32, word(1), offset_by(scratch, DispatchPlan::kPausedOffset));
    });
  }

  void for_each_saved_value(Id state, void (KernelWriter::*move)(Value, Id)) {
    uint64_t offset = 0;
    for (const Value value : structure_.live_at_pauses) {
      (this->*move)(value, offset_by(state, offset += kSavedValueBytes));
    }
  }

  void save(Value value, Id address) {
    const Type type = kernel_.type(value);
    const Id id = read(variable_of(value), type);
    if (type != kI1) return code_.store(type, id, address);
    code_.store(kI32, code_.make(spv::OpSelect, kI32, {id, word(1), word(0)}), address);
  }

  void restore(Value value, Id address) {
    const Type type = kernel_.type(value);
    Id id = code_.load(type == kI1 ? kI32 : type, address);
    if (type == kI1) id = code_.make(spv::OpINotEqual, kI1, {id, word(0)});
    assign(variable_of(value), id);
  }

  ModuleWriter& module_;
  const Function& kernel_;
  const Structure structure_;
  Code code_;
  Section variables_;
  /// Variables: the number of the block that runs next, and the trips that are left.
  Id next_ = 0;
  Id trips_ = 0;
  SideTable<Value, Id> ids_;
  SideTable<Value, Id> variable_ids_;
};

}  // namespace

void write_kernel(ModuleWriter& module, const Function& kernel, uint32_t lanes,
                  DispatchPlan& plan) {
  KernelWriter(module, kernel).write(lanes, plan);
}

}  // namespace heddle::spirv
