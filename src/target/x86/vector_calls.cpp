#include "target/x86/vector_calls.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/clone.h"
#include "target/x86/machine.h"
#include "transform/system_v.h"

namespace heddle::x86 {
namespace {

using ir::Value;

bool needs_adapter(const ir::Function& function, Level level) {
  if (function.kind != ir::FunctionKind::kHigh) return false;
  if (!function.is_public && !function.is_declaration()) return false;
  ir::Types types = function.types(function.parameters());
  types.append(function.result_types);
  const auto fits = [&](ir::Type type) {
    const bool is_ymm = type.bytes() == kYmmBytes && level == Level::kV3;
    return !type.is_vector() || (type.is_storable() && (type.bytes() == kXmmBytes || is_ymm));
  };
  return std::ranges::any_of(types, &ir::Type::is_vector) && std::ranges::all_of(types, fits);
}

/// Writes one adapter, in High IR with loads and stores of Low IR.
class AdapterWriter {
 public:
  explicit AdapterWriter(ir::Function& function)
      : function_(function),
        builder_(function),
        ymm_(function.module().register_type(kClassNames[kYmm])) {
    builder_.place = function.place;
  }

  void call_inward(const ir::Function& inner) {
    ir::Values arguments;
    for (const Value parameter : function_.parameters()) {
      arguments.push_back(is_vector(function_.type(parameter)) ? local() : parameter);
      if (arguments.back() != parameter) store(parameter, arguments.back());
    }
    size_t next_pointer = arguments.size();
    while (arguments.size() < inner.parameters().size()) arguments.push_back(local());
    const ir::OpData& call = function_[builder_.call(inner.name, arguments, inner.result_types)];
    size_t next_scalar = 0;
    ir::Values results;
    for (const ir::Type type : function_.result_types) {
      results.push_back(is_vector(type) ? load(type, arguments[next_pointer++])
                                        : call.results[next_scalar++]);
    }
    builder_.return_values(results);
  }

  void call_outward(const ir::Function& outer) {
    ir::Values arguments;
    for (const Value parameter : outer.parameters()) {
      const Value given = function_.parameters()[arguments.size()];
      const ir::Type type = outer.type(parameter);
      arguments.push_back(is_vector(type) ? load(type, given) : given);
    }
    size_t next_pointer = arguments.size();
    ir::Values scalars;
    for (const Value result :
         function_[builder_.call(outer.name, arguments, outer.result_types)].results) {
      if (is_vector(function_.type(result))) {
        store(result, function_.parameters()[next_pointer++]);
      } else {
        scalars.push_back(result);
      }
    }
    builder_.return_values(scalars);
  }

 private:
  /// All else is still of High IR.
  static bool is_vector(ir::Type type) { return type.kind() == ir::TypeKind::kRegister; }

  Value local() { return builder_.local_buffer(kYmmBytes, kXmmBytes); }

  ir::OpData& access(Form form, ir::Type vector, const ir::Values& operands,
                     const ir::Types& results) {
    constexpr int64_t kOffset[] = {0};
    const Mnemonic mnemonic{{form, vector == ymm_ ? kYmmBytes : kXmmBytes}};
    const ir::Name name = function_.module().intern(mnemonic.text());
    return function_[builder_.instruction(name, operands, results, kOffset)];
  }
  Value load(ir::Type type, Value pointer) {
    return access(Form::kMovups, type, {pointer}, {type}).result();
  }
  void store(Value vector, Value pointer) {
    access(Form::kStoreups, function_.type(vector), {vector, pointer}, {});
  }

  ir::Function& function_;
  ir::Builder builder_;
  const ir::Type ymm_;
};

}  // namespace

VectorAdapters::VectorAdapters(ir::Module& module, Level level) {
  std::vector<const ir::Function*> originals;
  for (const auto& function : module.functions()) {
    if (needs_adapter(*function, level)) originals.push_back(function.get());
  }
  if (originals.empty()) return;
  SideTable<ir::Name, ir::Function*> inner_of;
  for (const ir::Function* original : originals) {
    ir::Function& inner = clone_function(*original, module, transform::inner_name(*original));
    inner.is_public = false;
    inner_of[original->name] = &inner;
    boundaries_.push_back(
        {original->name, inner.types(inner.parameters()), inner.result_types, &inner});
  }
  module.erase_functions_if(
      [&](const ir::Function& each) { return inner_of[each.name] != nullptr; });
  for (const auto& function : module.functions()) {
    function->walk([&](ir::Op op) {
      ir::Name& symbol = (*function)[op].symbol;
      if (symbol && inner_of[symbol]) symbol = inner_of[symbol]->name;
    });
  }
}

void VectorAdapters::write() const {
  for (const Boundary& boundary : boundaries_) {
    ir::Function& inner = *boundary.inner;
    const auto passing = [&](ir::Type type) {
      if (!type.is_vector()) return type;
      return inner.module().register_type(kClassNames[type.bytes() == kYmmBytes ? kYmm : kXmm]);
    };
    ir::Function& outer = inner.module().add_function(boundary.name);
    outer.place = inner.place;
    outer.is_public = !inner.is_declaration();
    for (const ir::Type type : boundary.parameters)
      outer.add_argument(outer.entry(), passing(type));
    for (const ir::Type type : boundary.results) outer.result_types.push_back(passing(type));
    if (outer.is_public) {
      AdapterWriter(outer).call_inward(inner);
    } else {
      AdapterWriter(inner).call_outward(outer);
    }
  }
}

}  // namespace heddle::x86
