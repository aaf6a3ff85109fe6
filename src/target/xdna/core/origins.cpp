#include "target/xdna/core/origins.h"

#include <algorithm>

#include "analysis/aliasing.h"
#include "codegen/access_notes.h"
#include "machine/array/geometry.h"

namespace heddle::xdna {
namespace {

using ir::Opcode;
using ir::Value;
using Kind = ProgramSymbols::Object::Kind;

/// A value's state only rises: from nothing known, to one origin's index plus one, to several.
constexpr uint32_t kUnseen = 0;
constexpr uint32_t kSeveral = UINT32_MAX;

/// The addresses of data memory among the constants that an integer is computed from. The planner
/// steps from slot to slot in that way.
class AddressSlice {
 public:
  AddressSlice(const ir::Function& function, Value address) : function_(function) { add(address); }

  std::optional<Origin> origin() const {
    if (is_opaque_ || lowest_ > highest_) return std::nullopt;
    return Origin{.kind = Kind::kSlot, .address = lowest_, .bytes = highest_ - lowest_ + 1};
  }

 private:
  static constexpr size_t kMaxValues = 32;

  void add(Value value) {
    if (std::ranges::count(seen_, value) != 0) return;
    is_opaque_ |= seen_.size() == kMaxValues;
    if (is_opaque_) return;
    seen_.push_back(value);
    const ir::ValueData& data = function_[value];
    if (!data.op) return add_incoming(data);
    const ir::OpData& op = function_[data.op];
    if (op.opcode == Opcode::kConstant) return add_constant(op.immediates[0]);
    is_opaque_ |= !op.is(ir::kPure);
    for (const Value operand : op.operands.from(op.opcode == Opcode::kSelect ? 1 : 0)) add(operand);
  }

  void add_incoming(const ir::ValueData& argument) {
    is_opaque_ |= argument.block == function_.entry();
    for (const ir::Block block : function_.blocks) {
      const ir::OpData& end = function_[function_.terminator(block)];
      if (end.opcode == Opcode::kBranch && end.successors[0] == argument.block) {
        add(end.operands[argument.index]);
      }
    }
  }

  void add_constant(int64_t number) {
    if (number < machine::core_window_address(0) ||
        number >= machine::core_window_address(machine::kCoreWindows)) {
      return;
    }
    lowest_ = std::min<uint32_t>(lowest_, number);
    highest_ = std::max<uint32_t>(highest_, number);
  }

  const ir::Function& function_;
  ir::Values seen_;
  uint32_t lowest_ = UINT32_MAX;
  uint32_t highest_ = 0;
  bool is_opaque_ = false;
};

/// The integer that `pointer` was made from, looking through assumed alignments.
Value integer_behind(const ir::Function& function, Value pointer) {
  while (const ir::OpData* assumed = function.defined_by(pointer, Opcode::kAssumeAlignment)) {
    pointer = assumed->operands[0];
  }
  const ir::OpData* cast = function.defined_by(pointer, Opcode::kFromAddress);
  return cast ? cast->operands[0] : Value();
}

/// What the planner's entry means by a pointer that it makes from `address`.
std::optional<Origin> planned_origin(const ir::Function& function, Value address) {
  const ir::OpData* load = function.defined_by(address, Opcode::kLoad);
  if (!load) return AddressSlice(function, address).origin();
  const auto [base, offset] = analysis::split_address(function, load->operands[0]);
  const Value frame = integer_behind(function, base);
  const auto constant = frame ? function.constant_bits(frame) : std::nullopt;
  if (!constant) return std::nullopt;
  return Origin{.kind = Kind::kArgument, .address = static_cast<uint32_t>(*constant + offset)};
}

class Tracer {
 public:
  explicit Tracer(ir::Module& module) : module_(module) {}

  Origins run() {
    for (const auto& function : module_.functions()) {
      function->walk([&](ir::Op op) { seed(*function, op); });
    }
    while (!pending_.empty()) {
      const auto [function, value] = pending_.back();
      pending_.pop_back();
      for (const ir::Use use : (*function)[value].uses) {
        pass_on(*function, use, states_[function->name][value]);
      }
    }
    for (const auto& function : module_.functions()) {
      function->walk([&](ir::Op op) { note(*function, op); });
    }
    return std::move(origins_);
  }

 private:
  uint32_t add(const Origin& origin) {
    origins_.push_back(origin);
    return static_cast<uint32_t>(origins_.size());
  }

  void raise(const ir::Function& function, Value value, uint32_t state) {
    uint32_t& current = states_[function.name][value];
    if (current == state || current == kSeveral) return;
    current = current == kUnseen ? state : kSeveral;
    pending_.emplace_back(&function, value);
  }

  static bool only_passes_pointers_on(Opcode opcode) {
    return opcode == Opcode::kAdvance || opcode == Opcode::kSelect ||
           opcode == Opcode::kAssumeAlignment || opcode == Opcode::kAssumeNoAlias;
  }

  void seed(const ir::Function& function, ir::Op handle) {
    const ir::OpData& op = function[handle];
    // Low IR passes pointers of which nothing is known.
    const ir::Function* callee = op.symbol ? module_.find_function(op.symbol) : nullptr;
    if (callee && op.opcode != Opcode::kCall) {
      for (const Value parameter : callee->parameters()) raise(*callee, parameter, kSeveral);
    }
    for (size_t index = 0; index < op.results.size(); ++index) {
      const Value result = op.results[index];
      if (function.type(result) != ir::kBuffer) continue;
      const uint32_t state = first_state(function, handle, index);
      if (state != kUnseen) raise(function, result, state);
    }
  }

  uint32_t first_state(const ir::Function& function, ir::Op handle, size_t index) {
    const ir::OpData& op = function[handle];
    const ir::Name name = function[op.results[index]].name;
    if (op.opcode == Opcode::kAlloca) {
      const auto bytes = static_cast<uint32_t>(function.constant_bits(op.operands[0]).value_or(0));
      return add({Kind::kLocal, name, &function, handle, 0, bytes});
    }
    if (op.opcode == Opcode::kGlobal) {
      uint32_t& number = globals_[op.symbol];
      if (number == kUnseen) number = add({Kind::kGlobal, op.symbol});
      return number;
    }
    if (const Value address = assumed_address(function, op, index)) {
      std::optional<Origin> origin = planned_origin(function, address);
      if (!origin) return kSeveral;
      origin->name = name;
      return add(*origin);
    }
    return only_passes_pointers_on(op.opcode) ? kUnseen : kSeveral;
  }

  /// An assumption about a pointer that was just made from an integer starts an origin.
  static Value assumed_address(const ir::Function& function, const ir::OpData& op, size_t index) {
    const bool assumes =
        op.opcode == Opcode::kAssumeAlignment || op.opcode == Opcode::kAssumeNoAlias;
    return assumes ? integer_behind(function, op.operands[index]) : Value();
  }

  void pass_on(const ir::Function& function, ir::Use use, uint32_t state) {
    const ir::OpData& op = function[use.user];
    if (op.opcode == Opcode::kBranch) {
      raise(function, function[op.successors[0]].arguments[use.operand], state);
    } else if (op.opcode == Opcode::kCall) {
      const ir::Function& callee = *module_.find_function(op.symbol);
      if (callee.kind == ir::FunctionKind::kHigh) {
        raise(callee, callee.parameters()[use.operand], state);
      }
    } else if (only_passes_pointers_on(op.opcode) && !assumed_address(function, op, use.operand)) {
      raise(function, op.results[op.opcode == Opcode::kAssumeNoAlias ? use.operand : 0], state);
    }
  }

  void note(ir::Function& function, ir::Op handle) {
    const ir::OpData& op = function[handle];
    if (op.opcode != Opcode::kLoad && op.opcode != Opcode::kStore) return;
    // What is left unaligned by now is a vector, which is moved as the aligned ones around it.
    const uint32_t state = states_[function.name][op.operands.back()];
    if (state == kUnseen || state == kSeveral || op.has_flag(ir::kUnaligned)) return;
    function.set_attribute(handle, codegen::kOriginAttribute, state);
  }

  ir::Module& module_;
  Origins origins_;
  SideTable<ir::Name, uint32_t> globals_;
  SideTable<ir::Name, SideTable<Value, uint32_t>> states_;
  std::vector<std::pair<const ir::Function*, Value>> pending_;
};

}  // namespace

Origins note_origins(ir::Module& module) { return Tracer(module).run(); }

}  // namespace heddle::xdna
