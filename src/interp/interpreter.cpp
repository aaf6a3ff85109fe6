#include "interp/interpreter.h"

#include "interp/pipeline.h"
#include "interp/worker.h"

namespace heddle::interp {

Result<std::vector<uint64_t>> run(const ir::Function& entry, std::span<const Argument> arguments,
                                  const Limits& limits) {
  const ir::Values& parameters = entry.parameters();
  if (arguments.size() != parameters.size()) {
    return Error(entry.location(), "'@{}' takes {} argument(s), but was given {}",
                 entry.name_text(), parameters.size(), arguments.size());
  }
  if (entry.kind == ir::FunctionKind::kPipeline) {
    HEDDLE_TRY(run_pipeline(entry, arguments, limits));
    return std::vector<uint64_t>();
  }

  if (std::ranges::any_of(entry.types(parameters), &ir::Type::is_vector) ||
      std::ranges::any_of(entry.result_types, &ir::Type::is_vector)) {
    return Error(entry.location(), "an entry takes and gives vectors only through buffers");
  }

  uint64_t steps = 0;
  Worker worker(entry.module(), limits, steps);
  HEDDLE_TRY(worker.load_globals());
  Words words;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ir::ValueData& parameter = entry[parameters[i]];
    if (parameter.type.is_number()) {
      words.push_back(arguments[i].bits & low_mask(parameter.type.bits()));
    } else {
      const std::string_view name = entry.module().text(parameter.name);
      words.push_back(HEDDLE_TRY(worker.memory().map(arguments[i].memory, name)));
    }
  }
  const Words results = HEDDLE_TRY(worker.call(entry, words));
  return std::vector<uint64_t>(results.begin(), results.end());
}

}  // namespace heddle::interp
