// Lowers what only High IR has, other than control flow: configuration values, views, and the
// `index` and `offset` types. These change signatures, so each works on the whole module.
#include "ir/builder.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

template <typename Visit>
void for_each_high_function(Module& module, Visit&& visit) {
  for (const auto& function : module.functions()) {
    if (function->kind == FunctionKind::kHigh) visit(*function);
  }
}

void retype(Function& function, Type (*lowered)(Type)) {
  for (Type& type : function.result_types) type = lowered(type);
  for (uint32_t i = 0; i < function.value_count(); ++i) {
    function[Value{i}].type = lowered(function.type(Value{i}));
  }
}

/// `operands` are the view, its dynamic indexes and its dynamic extents.
Value element_address(Builder& builder, const OpData& op, std::span<const Value> operands) {
  Function& function = builder.function();
  const Shape& shape = function.module().shape(function.type(operands[0]));
  size_t next_index = 1;
  size_t next_extent = operands.size() - shape.dynamic_extents();

  // Outermost first, so that the part that an inner loop leaves alone is computed first.
  Value address = operands[0];
  for (size_t i = 0; i < shape.rank(); ++i) {
    if (shape.extents[i] == kDynamic) ++next_extent;
    Value count = op.immediates[i] == kDynamic ? operands[next_index++]
                                               : builder.constant(kIndex, op.immediates[i]);
    uint64_t stride = shape.element.bytes();
    if (!shape.strides.empty()) stride *= shape.strides[i];
    for (size_t inner = i + 1, extent = next_extent; shape.strides.empty() && inner < shape.rank();
         ++inner) {
      if (shape.extents[inner] == kDynamic) {
        count = builder.binary(Opcode::kMulI, count, operands[extent++], kNoSignedWrap);
      } else {
        stride *= shape.extents[inner];
      }
    }
    address = builder.advance(address, count, static_cast<int64_t>(stride));
  }
  return address;
}

void lower_view_operation(Function& function, Op op) {
  OpData& data = function[op];
  Builder builder(function, op);
  if (data.opcode == Opcode::kView) {
    data.opcode = Opcode::kAdvance;
    data.immediates = {1};
    function.set_operands(op, {data.operands[0], data.operands[1]});
  } else if (data.opcode == Opcode::kViewLoad) {
    function.set_operands(op, {element_address(builder, data, data.operands)});
    data.opcode = Opcode::kLoad;
    data.immediates.clear();
  } else if (data.opcode == Opcode::kViewStore) {
    const Value address = element_address(builder, data, data.operands.from(1));
    function.set_operands(op, {data.operands[0], address});
    data.opcode = Opcode::kStore;
    data.immediates.clear();
  }
}

bool needs_index_type(const OpData& op) {
  return op.opcode == Opcode::kFor || op.opcode == Opcode::kConfig || op.opcode == Opcode::kView ||
         op.opcode == Opcode::kViewLoad || op.opcode == Opcode::kViewStore;
}

void lower_index_operation(Function& function, Op op) {
  OpData& data = function[op];
  if (data.opcode == Opcode::kIndexScale) data.opcode = Opcode::kMulI;
  if (data.opcode != Opcode::kIndexCast && data.opcode != Opcode::kBitcast) return;
  const Type from = function.type(data.operands[0]);
  const Type to = function.type(data.result());
  if (from.is_float() || to.is_float()) return;
  if (from.bits() == to.bits()) {
    function.replace(op, {data.operands[0]});
  } else if (from.bits() > to.bits()) {
    data.opcode = Opcode::kTruncI;
  } else {
    data.opcode = to == kIndex ? Opcode::kExtSI : Opcode::kExtUI;
  }
}

}  // namespace

Status resolve_config(Module& module, const Preferences&) {
  std::vector<std::pair<Function*, Op>> reads;
  for_each_high_function(module, [&](Function& function) {
    function.walk([&](Op op) {
      if (function[op].opcode == Opcode::kConfig) reads.emplace_back(&function, op);
    });
  });
  for (const auto& [function, op] : reads) {
    const Config& config = *module.find_config((*function)[op].symbol);
    if (!config.bits) {
      const std::string_view name = module.text(config.name);
      return Error(function->location(op), "'@{}' has no value", name)
          .hint(fmt::format("give it one with --config {}=VALUE", name));
    }
    function->replace(op, {Builder(*function, op).constant(config.type, *config.bits)});
  }
  return {};
}

Status lower_views(Module& module, const Preferences&) {
  for_each_high_function(module, [](Function& function) {
    function.walk([&](Op op) { lower_view_operation(function, op); });
    retype(function, [](Type type) { return type.kind() == TypeKind::kView ? kBuffer : type; });
  });
  return {};
}

Status lower_index(Module& module, const Preferences&) {
  bool is_needed = false;
  for_each_high_function(module, [&](const Function& function) {
    function.walk([&](Op op) { is_needed |= needs_index_type(function[op]); });
  });
  if (is_needed) return {};
  for_each_high_function(module, [](Function& function) {
    function.walk([&](Op op) { lower_index_operation(function, op); });
    retype(function, [](Type type) { return type.is_index_or_offset() ? kI64 : type; });
  });
  return {};
}

}  // namespace heddle::transform
