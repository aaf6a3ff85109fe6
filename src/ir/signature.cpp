#include "ir/signature.h"

#include "ir/text.h"

namespace heddle::ir {
namespace {

Executable::Parameter describe_value(const Module& module, std::string_view name, Type type) {
  if (type == kBuffer) {
    return {.name = std::string(name), .is_buffer = true, .is_read = true, .is_written = true};
  }
  return {.name = std::string(name), .type = print(module, type), .bytes = type.bytes()};
}

}  // namespace

Status check_host_signature(const Function& function) {
  const auto refuse = [&](const char* verb, Type type) {
    return Error(function.location(),
                 "'{}' {} a {}, which cannot pass between the host and a device",
                 function.name_text(), verb, print(function.module(), type));
  };
  for (const Value parameter : function.parameters()) {
    const Type type = function.type(parameter);
    if (!type.is_number() && type != kBuffer) return refuse("takes", type);
  }
  for (const Type type : function.result_types) {
    if (!type.is_number()) return refuse("returns", type);
  }
  return {};
}

std::vector<Executable::Parameter> describe_parameters(const Function& function) {
  const Module& module = function.module();
  std::vector<Executable::Parameter> parameters;
  for (const Value parameter : function.parameters()) {
    parameters.push_back(
        describe_value(module, module.text(function[parameter].name), function.type(parameter)));
  }
  return parameters;
}

std::vector<Executable::Parameter> describe_results(const Function& function) {
  std::vector<Executable::Parameter> results;
  for (const Type type : function.result_types) {
    results.push_back(describe_value(function.module(), "", type));
  }
  return results;
}

std::vector<Executable::Parameter> describe_launch(const Module& module, const Pipeline& pipeline) {
  std::vector<Executable::Parameter> parameters;
  for (const LaunchParameter& launch : pipeline.parameters) {
    Executable::Parameter& parameter =
        parameters.emplace_back(describe_value(module, launch.name, launch.type));
    parameter.is_read = launch.is_read;
    parameter.is_written = launch.is_written;
    if (parameter.is_buffer) parameter.bytes = launch.bytes;
    if (launch.element) parameter.type = print(module, launch.element);
    parameter.shape.assign(launch.shape.begin(), launch.shape.end());
  }
  return parameters;
}

}  // namespace heddle::ir
