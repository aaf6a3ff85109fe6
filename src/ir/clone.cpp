#include "ir/clone.h"

namespace heddle::ir {
namespace {

std::unique_ptr<Module> clone_symbols(const Module& module, const SideTable<Name, bool>& wanted) {
  auto copy = std::make_unique<Module>();
  copy->observer = module.observer;
  const auto carry = [&](auto item) { return carry_over(item, module, *copy); };
  for (const Target& target : module.targets) {
    copy->targets.push_back({carry(target.name), carry(target.place), target.kind});
  }
  for (const Config& config : module.configs) {
    copy->configs.push_back({carry(config.name), carry(config.place), config.type, config.bits});
  }
  for (const auto& global : module.globals()) {
    if (wanted[global->name]) clone_global(*global, module, *copy, carry(global->name));
  }
  for (const auto& function : module.functions()) {
    if (wanted[function->name]) clone_function(*function, *copy, carry(function->name));
  }
  return copy;
}

}  // namespace

Name carry_over(Name name, const Module& from, Module& to) {
  return &from == &to ? name : to.intern(from, name);
}

Place carry_over(Place place, const Module& from, Module& to) {
  return {carry_over(place.file, from, to), place.line, place.column};
}

Type carry_over(Type type, const Module& from, Module& to) {
  if (&from == &to) return type;
  if (type.has_shape()) return to.shaped_type(type.kind(), from.shape(type));
  if (type.kind() == TypeKind::kRegister) return to.register_type(from.register_class(type));
  return type;
}

Cloner::Cloner(const Function& from, Function& to) : from_(from), to_(to) {
  if (&from != &to) values_.reserve(from.value_count());
}

Name Cloner::name(Name original) const {
  return original ? carry_over(original, from_.module(), to_.module()) : original;
}

Place Cloner::place(Place original) {
  if (original.file != file_.first) file_ = {original.file, name(original.file)};
  return {file_.second, original.line, original.column};
}

Type Cloner::type(Type original) const {
  return carry_over(original, from_.module(), to_.module());
}

void Cloner::clone_arguments(Block from, Block to) {
  map(from, to);
  to_[to].name = name(from_[from].name);
  for (const Value argument : from_[from].arguments) {
    map(argument, to_.add_argument(to, type(from_.type(argument)), name(from_[argument].name)));
  }
}

Op Cloner::clone_without_operands(Op op, Block block, Op before) {
  const OpData& original = from_[op];
  const Op copy = to_.create(original.opcode, place(original.place));
  OpData& data = to_[copy];
  data.predicate = original.predicate;
  data.flags = original.flags;
  data.symbol = name(original.symbol);
  data.mnemonic = name(original.mnemonic);
  data.immediates.append(original.immediates);
  for (const Attribute& attribute : original.attributes) {
    data.attributes.push_back({name(attribute.name), attribute.value});
  }
  for (const Block successor : original.successors) data.successors.push_back((*this)(successor));
  for (const Value result : original.results) {
    const Value value = to_.add_result(copy, type(from_.type(result)));
    to_[value].name = name(from_[result].name);
    map(result, value);
  }
  for (const Block region : original.regions) {
    const Block region_copy = to_.add_region(copy);
    clone_arguments(region, region_copy);
    for (const Op inner : from_.ops(region)) clone_without_operands(inner, region_copy, {});
  }
  to_.insert(copy, block, before);
  pending_.emplace_back(op, copy);
  return copy;
}

void Cloner::attach_operands() {
  for (const auto& [original, copy] : pending_) {
    for (const Value operand : from_[original].operands) to_.add_operand(copy, (*this)(operand));
  }
  pending_.clear();
}

Op Cloner::clone(Op op, Block block, Op before) {
  const Op copy = clone_without_operands(op, block, before);
  attach_operands();
  return copy;
}

std::vector<Block> Cloner::clone_blocks(std::span<const Block> blocks) {
  // `blocks` may be the very list that is about to grow.
  const std::vector<Block> originals(blocks.begin(), blocks.end());
  std::vector<Block> copies;
  for (const Block block : originals) {
    if (!blocks_[block]) clone_arguments(block, to_.add_block());
    copies.push_back(blocks_[block]);
  }
  for (size_t i = 0; i < originals.size(); ++i) {
    for (const Op op : from_.ops(originals[i])) clone_without_operands(op, copies[i], {});
  }
  attach_operands();
  return copies;
}

Function& clone_function(const Function& function, Module& module, Name name) {
  Function& copy = module.add_function(name);
  const auto carry = [&](auto item) { return carry_over(item, function.module(), module); };
  copy.place = carry(function.place);
  copy.kind = function.kind;
  copy.inlining = function.inlining;
  copy.is_public = function.is_public;
  copy.retain = function.retain;
  copy.target = carry(function.target);
  for (const Type type : function.result_types) copy.result_types.push_back(carry(type));

  Cloner cloner(function, copy);
  cloner.map(function.entry(), copy.entry());
  for (const Value parameter : function.parameters()) {
    const ValueData& data = function[parameter];
    cloner.map(parameter, copy.add_argument(copy.entry(), carry(data.type), carry(data.name)));
  }
  cloner.clone_blocks(function.blocks);
  return copy;
}

Global& clone_global(const Global& global, const Module& from, Module& to, Name name) {
  Global& copy = to.add_global(name);
  copy = global;
  copy.name = name;
  copy.place = carry_over(global.place, from, to);
  for (Global::Pointer& pointer : copy.pointers) {
    pointer.symbol = carry_over(pointer.symbol, from, to);
  }
  return copy;
}

std::unique_ptr<Module> clone_module(const Module& module) {
  return clone_symbols(module, SideTable<Name, bool>(true));
}

std::unique_ptr<Module> clone_reachable(const Module& module, Name root) {
  SideTable<Name, bool> reached;
  std::vector<Name> pending;
  const auto reach = [&](Name symbol) {
    if (symbol && !std::exchange(reached[symbol], true)) pending.push_back(symbol);
  };
  for (reach(root); !pending.empty();) {
    const Name symbol = pending.back();
    pending.pop_back();
    if (const Function* function = module.find_function(symbol)) {
      function->walk([&](Op op) { reach((*function)[op].symbol); });
    } else if (const Global* global = module.find_global(symbol)) {
      for (const Global::Pointer& pointer : global->pointers) reach(pointer.symbol);
    }
  }

  auto copy = clone_symbols(module, reached);
  for (const auto& global : copy->globals()) global->is_public = false;
  for (const auto& function : copy->functions()) {
    function->is_public = function->name_text() == module.text(root);
    function->retain = false;
  }
  return copy;
}

}  // namespace heddle::ir
