#include "compiler/targets.h"

#include "support/text.h"

namespace heddle::compiler {
namespace {

constexpr const Target* kTargets[] = {
    &kXdnaTarget,
#ifdef HEDDLE_TARGET_X86
    &kX86Target,    &kX86BaselineTarget,
#endif
#ifdef HEDDLE_TARGET_AMDGPU
    &kAmdgpuTarget,
#endif
#ifdef HEDDLE_TARGET_SPIRV
    &kSpirvTarget,
#endif
#ifdef HEDDLE_TARGET_LLVM
    &kLlvmTarget,
#endif
};

}  // namespace

Result<const Target*> find_target(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Target* target : kTargets) {
    if (target->name == name) return target;
    names.push_back(target->name);
  }
  return Error("this build has no target '{}'", name).hint("it has " + join(names, ", "));
}

}  // namespace heddle::compiler
