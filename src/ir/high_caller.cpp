#include "ir/high_caller.h"

#include "ir/builder.h"

namespace heddle::ir {

Function& add_high_caller(Module& module, const Function& low,
                          const std::function<Type(Type)>& high_type) {
  Function& caller = module.add_function(module.unique_symbol(low.name_text()));
  caller.place = low.place;
  for (const Value parameter : low.parameters()) {
    caller.add_argument(caller.entry(), high_type(low.type(parameter)), low[parameter].name);
  }
  for (const Type type : low.result_types) caller.result_types.push_back(high_type(type));
  Builder builder(caller);
  builder.place = low.place;
  const Op call = builder.call(low.name, caller.parameters(), caller.result_types);
  builder.return_values(caller[call].results);
  return caller;
}

}  // namespace heddle::ir
