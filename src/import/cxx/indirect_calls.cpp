#include "import/cxx/indirect_calls.h"

#include <clang/AST/CXXInheritance.h>

#include "import/cxx/unit.h"
#include "ir/builder.h"
#include "ir/link.h"
#include "ir/text.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Opcode;

/// A tile's pointers have 20 bits, and zero is the null pointer.
constexpr uint64_t kFunctionNumbers = (1 << 20) - 1;
constexpr uint64_t kTagMask = 0x7fffffff;

/// Clang leaves these without a body where another source holds the class's first virtual function.
/// That source adds them.
bool is_left_to_another_source(const CXXMethodDecl* method) {
  return !method->isDefined() && (method->isDefaulted() || method->isTemplateInstantiation());
}

}  // namespace

IndirectCalls::Dispatcher& IndirectCalls::find_dispatcher(const std::string& name,
                                                          const ir::Types& parameters,
                                                          const ir::Types& results,
                                                          SourceLocation use) {
  Dispatcher& found = dispatchers_[name];
  if (found.function) return found;
  ir::Function& function = unit_.module.add_function(
      unit_.module.unique_symbol(std::string(ir::kDispatcherPrefix) + name));
  function.place = unit_.place(use);
  for (const ir::Type type : parameters) function.add_argument(function.entry(), type);
  function.result_types = results;
  found.function = &function;
  return found;
}

IndirectCalls::Dispatcher& IndirectCalls::pointer_dispatcher(ir::Types parameters,
                                                             const ir::Types& results,
                                                             SourceLocation use) {
  // By IR types alone, which C and C++ sources agree on.
  std::string name = results.empty() ? "void" : ir::print(unit_.module, results[0]);
  for (const ir::Type type : parameters) name += "." + ir::print(unit_.module, type);
  parameters.push_back(ir::kBuffer);
  return find_dispatcher(name, parameters, results, use);
}

IndirectCalls::Dispatcher& IndirectCalls::virtual_dispatcher(const CXXMethodDecl* method,
                                                             SourceLocation use) {
  const auto [parameters, results] = unit_.signature(method->getType(), true, use);
  Dispatcher& found = find_dispatcher(unit_.digest_name(method), parameters, results, use);
  found.object = is_aggregate(method->getReturnType()) ? 1 : 0;
  return found;
}

const ir::Function& IndirectCalls::dispatcher(const ir::Types& parameters, const ir::Types& results,
                                              SourceLocation use) {
  return *pointer_dispatcher(parameters, results, use).function;
}

const ir::Function& IndirectCalls::dispatcher(const CXXMethodDecl* method, SourceLocation use) {
  return *virtual_dispatcher(method, use).function;
}

uint64_t IndirectCalls::number_of(const FunctionDecl* decl, SourceLocation use) {
  const auto* method = dyn_cast<CXXMethodDecl>(decl);
  const ir::Function& callee =
      method && method->isVirtual() ? dispatcher(method, use) : unit_.function(decl, use);
  auto& cases =
      pointer_dispatcher(callee.types(callee.parameters()), callee.result_types, use).cases;
  const uint64_t digest = unit_.digest(decl);
  for (uint64_t tried = digest >> 1;; ++tried) {
    const auto [entry, is_new] =
        cases.try_emplace(tried % kFunctionNumbers + 1, Case{&callee, digest});
    if (entry->second.callee == &callee) return entry->first;
  }
}

const std::vector<IndirectCalls::Tag>& IndirectCalls::tags_of(const CXXRecordDecl* record,
                                                              SourceLocation use) {
  record = record->getDefinition();
  const auto [entry, is_new] = tags_.try_emplace(record);
  if (is_new && record->isDynamicClass()) {
    std::vector<Step> path = {{record, 0}};
    add_overriders(path, entry->second, use);
  }
  return entry->second;
}

void IndirectCalls::add_overriders(std::vector<Step>& path, std::vector<Tag>& tags,
                                   SourceLocation use) {
  const Step base = path.back();
  const uint64_t digest = unit_.digest(path.front().record);
  const uint64_t tag = (digest + base.offset) & kTagMask;
  // A class shares its tag with its first polymorphic base.
  if (tags.empty() || tags.back().offset != base.offset) tags.push_back({base.offset, tag});

  for (const CXXMethodDecl* method : base.record->methods()) {
    if (!method->isVirtual() || method->isConsteval()) continue;
    for (const Step& step : path) {
      const CXXMethodDecl* overrider = method->getCorrespondingMethodDeclaredInClass(step.record);
      if (!overrider) continue;
      if (overrider->isPureVirtual() || overrider->isDeleted()) break;
      if (is_left_to_another_source(overrider)) break;
      const Case target{&unit_.function(overrider, use), digest,
                        static_cast<int64_t>(step.offset - base.offset),
                        result_shift(overrider, method, use)};
      if (!virtual_dispatcher(method, use).cases.try_emplace(tag, target).second) {
        unit_.refuse(use, "two classes here have the same digest", "rename one of them");
      }
      break;
    }
  }
  for (const CXXBaseSpecifier& next : base.record->bases()) {
    const uint64_t offset = base.offset + unit_.base_offset(base.record, next, use);
    const CXXRecordDecl* record = next.getType()->getAsCXXRecordDecl();
    if (!record->isDynamicClass()) continue;
    path.push_back({record, offset});
    add_overriders(path, tags, use);
    path.pop_back();
  }
}

int64_t IndirectCalls::result_shift(const CXXMethodDecl* overrider, const CXXMethodDecl* method,
                                    SourceLocation use) const {
  const CXXRecordDecl* given = overrider->getReturnType()->getPointeeCXXRecordDecl();
  const CXXRecordDecl* wanted = method->getReturnType()->getPointeeCXXRecordDecl();
  CXXBasePaths paths;
  if (!given || !wanted || declaresSameEntity(given, wanted)) return 0;
  if (!given->isDerivedFrom(wanted, paths)) return 0;
  int64_t shift = 0;
  for (const CXXBasePathElement& step : paths.front()) {
    shift += static_cast<int64_t>(unit_.base_offset(step.Class, *step.Base, use));
  }
  return shift;
}

void IndirectCalls::define_dispatchers() {
  for (const auto& [name, dispatcher] : dispatchers_) define(dispatcher);
}

void IndirectCalls::define(const Dispatcher& dispatcher) {
  ir::Function& function = *dispatcher.function;
  ir::Builder builder(function);
  builder.place = function.place;
  ir::Values parameters = function.parameters();
  ir::Value key;
  if (dispatcher.object) {
    key = builder.resize(builder.load(ir::kI64, parameters[*dispatcher.object]), ir::kI32, false);
  } else {
    key = builder.cast(Opcode::kAddress, parameters.back(), ir::kI32);
    parameters.pop_back();
  }
  const ir::Op choice = builder.create(Opcode::kSwitch, {key});
  builder.create(Opcode::kUnreachable);

  for (const auto& [number, target] : dispatcher.cases) {
    function[choice].immediates.push_back(static_cast<int64_t>(number));
    builder.move_to_end(function.add_region(choice));
    ir::Values arguments = parameters;
    if (dispatcher.object) {
      ir::Value& object = arguments[*dispatcher.object];
      object = builder.advance(object, target.object_shift);
    }
    const ir::Op call = builder.call(target.callee->name, arguments, function.result_types);
    function.set_attribute(call, ir::kDigestAttribute, static_cast<int64_t>(target.digest >> 48));
    ir::Values results = function[call].results;
    if (target.result_shift != 0) {
      const ir::Value address = builder.cast(Opcode::kAddress, results[0], ir::kI64);
      const ir::Value is_null =
          builder.compare(ir::Predicate::kEq, address, builder.constant(ir::kI64, 0));
      results[0] =
          builder.select(is_null, results[0], builder.advance(results[0], target.result_shift));
    }
    builder.return_values(results);
  }
  builder.move_to_end(function.add_region(choice));
  builder.yield();
}

}  // namespace heddle::cxx
