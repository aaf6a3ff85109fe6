// An entry's parameters and results, as an image describes them to a loader.
#pragma once

#include "ir/pipeline.h"
#include "support/executable.h"

namespace heddle::ir {

/// A host can pass numbers and buffers, and take numbers back.
Status check_host_signature(const Function& function);

std::vector<Executable::Parameter> describe_parameters(const Function& function);
std::vector<Executable::Parameter> describe_results(const Function& function);
std::vector<Executable::Parameter> describe_launch(const Module& module, const Pipeline& pipeline);

}  // namespace heddle::ir
