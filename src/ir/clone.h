// Copies operations within a function, into another function, or into another module.
#pragma once

#include "ir/module.h"

namespace heddle::ir {

class Cloner {
 public:
  Cloner(const Function& from, Function& to);

  /// A later mapping replaces an earlier one, so one cloner can unroll a loop many times.
  void map(Value from, Value to) { values_[from] = to; }
  void map(Block from, Block to) { blocks_[from] = to; }
  /// What is not mapped stands for itself, which is right only within one function.
  Value operator()(Value value) const { return values_[value] ? values_[value] : value; }
  Block operator()(Block block) const { return blocks_[block] ? blocks_[block] : block; }

  /// Copies `op` and its regions into `block`, before `before` or at the end, and maps its results.
  Op clone(Op op, Block block, Op before = {});

  /// Copies blocks of a body, given in any order, and returns the copies. A block that is mapped
  /// already is filled at its end, and its arguments must be mapped too; others are appended to the
  /// body.
  std::vector<Block> clone_blocks(std::span<const Block> blocks);

 private:
  Op clone_without_operands(Op op, Block block, Op before);
  void clone_arguments(Block from, Block to);
  void attach_operands();
  Name name(Name original) const;
  Place place(Place original);
  Type type(Type original) const;

  const Function& from_;
  Function& to_;
  SideTable<Value, Value> values_;
  SideTable<Block, Block> blocks_;
  /// The file of the last place, in both modules.
  std::pair<Name, Name> file_;
  /// Originals and their copies, which get operands once every value has a copy.
  std::vector<std::pair<Op, Op>> pending_;
};

/// Copies a function, with the symbols that it mentions unchanged. `name` must be free in `module`.
Function& clone_function(const Function& function, Module& module, Name name);

/// A copy of everything.
std::unique_ptr<Module> clone_module(const Module& module);

/// A copy of the function `root` and of the functions and globals that it needs. Only `root` stays
/// public.
std::unique_ptr<Module> clone_reachable(const Module& module, Name root);

/// The same name, place or type in another module.
Name carry_over(Name name, const Module& from, Module& to);
Place carry_over(Place place, const Module& from, Module& to);
Type carry_over(Type type, const Module& from, Module& to);

/// Copies a global into another module, where `name` must be free.
Global& clone_global(const Global& global, const Module& from, Module& to, Name name);

}  // namespace heddle::ir
