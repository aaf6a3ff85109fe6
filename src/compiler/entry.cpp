#include "compiler/entry.h"

#include "support/spelling.h"
#include "support/text.h"

namespace heddle::compiler {
namespace {

using Functions = std::vector<ir::Function*>;

/// Keeps those that pass the test, unless none does.
void prefer(Functions& candidates, const std::function<bool(const ir::Function&)>& test) {
  Functions passed;
  for (ir::Function* candidate : candidates) {
    if (test(*candidate)) passed.push_back(candidate);
  }
  if (!passed.empty()) candidates = std::move(passed);
}

Functions likely_entries(const ir::Module& module) {
  Functions candidates;
  SideTable<ir::Name, bool> is_called;
  for (const auto& function : module.functions()) {
    if (!function->is_declaration()) candidates.push_back(function.get());
    function->walk([&](ir::Op op) {
      const ir::Name symbol = (*function)[op].symbol;
      if (symbol && symbol != function->name) is_called[symbol] = true;
    });
  }
  prefer(candidates, [](const ir::Function& f) { return f.kind == ir::FunctionKind::kPipeline; });
  prefer(candidates, [](const ir::Function& f) { return f.is_public; });
  // The importer puts a dot in the names of methods, overloads and namespace members.
  prefer(candidates,
         [](const ir::Function& f) { return f.name_text().find('.') == std::string_view::npos; });
  prefer(candidates, [&](const ir::Function& f) { return !is_called[f.name]; });
  return candidates;
}

std::string list_names(const Functions& functions) {
  constexpr size_t kMostShown = 12;
  std::vector<std::string_view> names;
  for (const ir::Function* function : functions) {
    names.push_back(names.size() < kMostShown ? function->name_text() : "...");
    if (names.size() > kMostShown) break;
  }
  return join(names, ", ");
}

}  // namespace

Result<ir::Function*> find_entry(const ir::Module& module, std::string_view name) {
  ir::Function* named = module.find_function(name);
  if (named && !named->is_declaration()) return named;

  const Functions candidates = likely_entries(module);
  if (candidates.empty()) return Error("the sources define no pipeline and no function");
  if (!name.empty()) {
    std::vector<std::string_view> defined;
    for (const auto& function : module.functions()) {
      if (!function->is_declaration()) defined.push_back(function->name_text());
    }
    return Error("the sources define no pipeline or function called '{}'", name)
        .hint(suggest(name, defined, "they have " + list_names(candidates)));
  }
  if (candidates.size() == 1) return candidates[0];
  return Error(candidates[1]->location(), "more than one entry is possible: {}",
               list_names(candidates))
      .hint("choose one with --entry NAME");
}

}  // namespace heddle::compiler
