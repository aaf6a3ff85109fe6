// The recursive-descent parser behind parse_module. It resolves names and checks that a written
// type is the value's own; every other rule is the verifier's.
#pragma once

#include "ir/module.h"
#include "ir/text/scanner.h"

namespace heddle::ir {

class Parser {
 public:
  Parser(Module& module, std::string_view text, std::string_view file);

  Status parse_definitions();

 private:
  using Position = Scanner::Position;

  // These keep the time and the memory of a compilation in bounds.
  static constexpr size_t kMaxOperations = 500'000;
  static constexpr size_t kMaxSymbols = 50'000;
  static constexpr size_t kMaxListLength = 8192;
  static constexpr size_t kMaxListItems = 2'000'000;
  static constexpr size_t kMaxAttributes = 64;
  static constexpr size_t kMaxSettings = 1024;

  /// A name and where it was written.
  struct Mention {
    Name name;
    Position position;
  };

  /// A region's argument, declared before the region itself.
  struct Argument {
    Mention mention;
    Type type;
  };

  Place place(Position position) const { return {file_, position.line, position.column}; }
  Result<Mention> parse_name(char sigil);
  Status check_limit(size_t count, size_t most, const char* what, Position where) const;

  /// Refers to a callable, without the allocation of a std::function or a copy of each loop.
  struct ParseItem {
    template <typename Callable>
    ParseItem(const Callable& item)
        : callable(&item),
          call([](const void* self) -> Status { return (*static_cast<const Callable*>(self))(); }) {
    }

    const void* callable;
    Status (*call)(const void*);
  };

  /// Parses `item, item, ...`, which has at least one item and at most `most`.
  Status parse_items(ParseItem item, size_t most = kMaxListLength);
  /// The same and then `close`, but the list may be empty.
  Status parse_list(std::string_view close, ParseItem item, size_t most = kMaxListLength);

  // parse_definitions.cpp
  Result<Name> parse_new_symbol();
  Status parse_target(Position start);
  Status parse_config(Position start, bool has_value);
  Status parse_global(Position start, bool is_writable);
  Status parse_global_content(Global& global);
  Status parse_function(Position start, FunctionKind kind, bool has_body);
  Status parse_body();
  Status parse_label(std::vector<Block>& order);
  Result<std::vector<Argument>> parse_arguments();
  Status define_arguments(Block block, const std::vector<Argument>& arguments);
  Status parse_location(Place& place);
  Status define(const Mention& mention, Value value);
  void forget_values_after(size_t count);
  Result<Value> parse_value();
  Result<Block> parse_block_reference();
  Status check_forward_references();

  // parse_types.cpp. `[%n]` extents become operands of `carrier`, if there is one.
  Result<Type> parse_type(Op carrier = {});
  Result<Type> parse_shape(TypeKind kind, Op carrier);
  Status skip_value();
  Status parse_strides(Shape& shape);
  Status parse_type_of(Value value, Op carrier = {});
  Status parse_types_of(const Values& values, Op carrier = {});
  Result<Types> parse_result_types(Op carrier = {});

  // parse_operations.cpp
  Status count_operation(Position start);
  Status parse_operation(Block block);
  Result<Op> parse_operation_name(Position start);
  Status parse_flags(Op op);
  Status parse_form(Op op);
  Status parse_pattern(Op op, std::string_view pattern);
  Status parse_operand(Op op);
  Status parse_operands(Op op);
  Status parse_results(Op op);
  Status parse_constant(Op op);
  Result<uint64_t> convert_literal(std::string_view text, Position position, Type type);
  Status parse_branch(Op op);
  Status parse_call(Op op);
  Status parse_variant(Op op);
  Status parse_index(Op op);
  Status parse_view_access(Op op);
  Status parse_arrange(Op op);
  Status parse_stage(Op op);
  Status parse_instruction(Op op);
  Status parse_attributes(Op op);
  Status parse_region(Op op, const std::vector<Argument>& arguments = {}, Name label = {});
  Status parse_carried_values(Op op, std::vector<Argument>& arguments);
  Status parse_if(Op op);
  Status parse_for(Op op);
  Status parse_while(Op op);
  Status parse_switch(Op op);
  void add_implied_yield(Block region);

  // parse_vectors.cpp
  Status parse_vector_form(Op op);
  Status parse_vector_constant(Op op);
  Status parse_shuffle(Op op);

  Module& module_;
  Scanner scanner_;
  Name file_;
  /// A short text can ask for many of these.
  uint64_t zero_bytes_ = 0;
  size_t operations_ = 0;
  size_t list_items_ = 0;

  // The function being parsed.
  Function* function_ = nullptr;
  unsigned depth_ = 0;
  SideTable<Name, Value> values_;
  /// The names in scope, in order, so that a region can forget its own.
  std::vector<Name> value_names_;
  /// Stand-ins for values that are used before their block is reached.
  SideTable<Name, Value> forward_values_;
  std::vector<Mention> forward_mentions_;
  SideTable<Name, Block> blocks_;
  SideTable<Name, bool> block_is_defined_;
  std::vector<Mention> block_mentions_;
  /// The enclosing regions. Those of `scf.scope` have names.
  std::vector<Block> scopes_;
};

}  // namespace heddle::ir
