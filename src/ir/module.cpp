#include "ir/module.h"

namespace heddle::ir {
namespace {

template <typename Definition>
const Definition* find_named(const std::vector<Definition>& definitions, Name name) {
  const auto found = std::ranges::find(definitions, name, &Definition::name);
  return found == definitions.end() ? nullptr : &*found;
}

template <typename Definition>
void erase_definitions(std::vector<std::unique_ptr<Definition>>& definitions,
                       SideTable<Name, Definition*>& by_name,
                       const std::function<bool(const Definition&)>& unwanted) {
  // Ask about all of them first: the question may look at the others.
  std::vector<Name> doomed;
  for (const auto& definition : definitions) {
    if (unwanted(*definition)) doomed.push_back(definition->name);
  }
  for (const Name name : doomed) by_name[name] = nullptr;
  std::erase_if(definitions, [&](const auto& definition) { return !by_name[definition->name]; });
}

}  // namespace

size_t Shape::dynamic_extents() const { return std::ranges::count(extents, kDynamic); }

Module::Module() = default;
Module::~Module() = default;

Name Module::intern(std::string_view text) {
  if (text.empty()) return {};
  if (const auto found = name_by_text_.find(text); found != name_by_text_.end()) {
    return found->second;
  }
  const Name name{static_cast<uint32_t>(names_.size())};
  name_by_text_.emplace(names_.emplace_back(text), name);
  return name;
}

Location Module::location(Place place) const {
  return {std::string(text(place.file)), place.line, place.column};
}

Type Module::shaped_type(TypeKind kind, const Shape& shape) {
  std::string key = fmt::format("{} {}", shape.element.key(), shape.rank());
  for (const int64_t extent : shape.extents) key += fmt::format(" {}", extent);
  for (const int64_t stride : shape.strides) key += fmt::format(" {}", stride);
  const auto [entry, is_new] = shape_by_key_.try_emplace(std::move(key), shapes_.size());
  if (is_new) shapes_.push_back(shape);
  return Type(kind, entry->second);
}

Type Module::register_type(std::string_view register_class) {
  return Type(TypeKind::kRegister, intern(register_class).index);
}

Function& Module::add_function(Name name) {
  assert(!find_symbol(name));
  functions_.push_back(std::make_unique<Function>(*this, name));
  return *(function_by_name_[name] = functions_.back().get());
}

Global& Module::add_global(Name name) {
  assert(!find_symbol(name));
  globals_.push_back(std::make_unique<Global>(Global{.name = name}));
  return *(global_by_name_[name] = globals_.back().get());
}

void Module::erase_functions_if(const std::function<bool(const Function&)>& unwanted) {
  erase_definitions(functions_, function_by_name_, unwanted);
}

void Module::erase_globals_if(const std::function<bool(const Global&)>& unwanted) {
  erase_definitions(globals_, global_by_name_, unwanted);
}

Function* Module::find_function(std::string_view name) const {
  const auto found = name_by_text_.find(name);
  return found == name_by_text_.end() ? nullptr : find_function(found->second);
}

const Config* Module::find_config(Name name) const { return find_named(configs, name); }

const Target* Module::find_target(Name name) const { return find_named(targets, name); }

std::optional<Place> Module::find_symbol(Name name) const {
  if (const Function* function = find_function(name)) return function->place;
  if (const Global* global = find_global(name)) return global->place;
  if (const Config* config = find_config(name)) return config->place;
  if (const Target* target = find_target(name)) return target->place;
  return std::nullopt;
}

Name Module::unique_symbol(std::string_view wanted) {
  const Name base = intern(wanted);
  Name name = base;
  while (find_symbol(name)) name = intern(fmt::format("{}.{}", wanted, ++last_suffix_[base]));
  return name;
}

}  // namespace heddle::ir
