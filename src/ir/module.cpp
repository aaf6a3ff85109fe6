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

Location Module::location(Place place) const {
  return {std::string(text(place.file)), place.line, place.column};
}

Type Module::shaped_type(TypeKind kind, const Shape& shape) {
  SmallVector<int64_t, 16> key{shape.element.key(), static_cast<int64_t>(shape.rank())};
  key.append(shape.extents);
  key.append(shape.strides);
  const Name number =
      shape_keys_.intern({reinterpret_cast<const char*>(key.data()), key.size() * sizeof key[0]});
  if (number.index == shapes_.size()) shapes_[shapes_.add()] = shape;
  return Type(kind, number.index);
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
  return find_function(names_.find(name));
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
