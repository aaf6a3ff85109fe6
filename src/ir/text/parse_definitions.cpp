// The top level of a file, the blocks of a function, and the scoping of names.

#include "ir/text.h"
#include "ir/text/parser.h"
#include "support/text.h"

namespace heddle::ir {

Result<std::unique_ptr<Module>> parse_module(std::string_view text, std::string_view file) {
  auto module = std::make_unique<Module>();
  HEDDLE_TRY(Parser(*module, text, file).parse_definitions());
  return module;
}

Parser::Parser(Module& module, std::string_view text, std::string_view file)
    : module_(module), scanner_(text, file), file_(module.intern(file)) {}

Status Parser::check_limit(size_t count, size_t most, const char* what, Position where) const {
  if (count <= most) return {};
  return Error(scanner_.location(where), "there may be at most {} {}", most, what);
}

Status Parser::parse_items(ParseItem item, size_t most) {
  size_t count = 0;
  do {
    const Position where = scanner_.position();
    HEDDLE_TRY(check_limit(++count, most, "items in this list", where));
    HEDDLE_TRY(
        check_limit(++list_items_, kMaxListItems, "items in all the lists of a file", where));
    HEDDLE_TRY(item.call(item.callable));
  } while (scanner_.eat(","));
  return {};
}

Status Parser::parse_list(std::string_view close, ParseItem item, size_t most) {
  if (scanner_.eat(close)) return {};
  HEDDLE_TRY(parse_items(item, most));
  return scanner_.expect(close);
}

Status Parser::parse_definitions() {
  while (!scanner_.at_end()) {
    const Position start = scanner_.position();
    if (scanner_.eat("func.def")) {
      HEDDLE_TRY(parse_function(start, FunctionKind::kHigh, true));
    } else if (scanner_.eat("func.decl")) {
      HEDDLE_TRY(parse_function(start, FunctionKind::kHigh, false));
    } else if (scanner_.eat("low.func.def")) {
      HEDDLE_TRY(parse_function(start, FunctionKind::kLow, true));
    } else if (scanner_.eat("pipeline.def")) {
      HEDDLE_TRY(parse_function(start, FunctionKind::kPipeline, true));
    } else if (scanner_.eat("global.rodata.def")) {
      HEDDLE_TRY(parse_global(start, false));
    } else if (scanner_.eat("global.data.def")) {
      HEDDLE_TRY(parse_global(start, true));
    } else if (scanner_.eat("config.def")) {
      HEDDLE_TRY(parse_config(start, true));
    } else if (scanner_.eat("config.decl")) {
      HEDDLE_TRY(parse_config(start, false));
    } else if (scanner_.eat("aie2p.target")) {
      HEDDLE_TRY(parse_target(start));
    } else {
      return scanner_.expected("a definition, such as 'func.def' or 'pipeline.def'");
    }
    HEDDLE_TRY(check_limit(module_.functions().size() + module_.globals().size(), kMaxSymbols,
                           "functions and globals in a file", start));
  }
  return {};
}

Result<Parser::Mention> Parser::parse_name(char sigil) {
  const Position position = scanner_.position();
  const std::string_view text = HEDDLE_TRY(scanner_.name(sigil));
  return Mention{module_.intern(text), position};
}

Result<Name> Parser::parse_new_symbol() {
  const auto [name, position] = HEDDLE_TRY(parse_name('@'));
  if (const auto earlier = module_.find_symbol(name)) {
    return Error(scanner_.location(position), "'@{}' is defined twice", module_.text(name))
        .note(module_.location(*earlier), "the other one is here");
  }
  return name;
}

Status Parser::parse_target(Position start) {
  HEDDLE_TRY(scanner_.expect("<"));
  const bool is_array = scanner_.eat("array");
  if (!is_array && !scanner_.eat("core")) return scanner_.expected("'array' or 'core'");
  HEDDLE_TRY(scanner_.expect(">"));
  const Name name = HEDDLE_TRY(parse_new_symbol());
  Target target{name, place(start), is_array ? TargetKind::kArray : TargetKind::kCore};
  HEDDLE_TRY(parse_location(target.place));
  module_.targets.push_back(target);
  return check_limit(module_.targets.size(), kMaxSettings, "targets in a file", start);
}

Status Parser::parse_config(Position start, bool has_value) {
  Config config{.place = place(start)};
  config.name = HEDDLE_TRY(parse_new_symbol());
  if (has_value) HEDDLE_TRY(scanner_.expect("="));
  const Position position = scanner_.position();
  const std::string_view literal = has_value ? scanner_.literal() : "";
  HEDDLE_TRY(scanner_.expect(":"));
  config.type = HEDDLE_TRY(parse_type());
  if (!config.type.is_number()) {
    return Error(scanner_.location(start), "a configuration value must be a number");
  }
  if (has_value) config.bits = HEDDLE_TRY(convert_literal(literal, position, config.type));
  HEDDLE_TRY(parse_location(config.place));
  module_.configs.push_back(config);
  return check_limit(module_.configs.size(), kMaxSettings, "configuration values in a file", start);
}

Status Parser::parse_global(Position start, bool is_writable) {
  const bool is_public = scanner_.eat("public");
  const bool is_inline = scanner_.eat("inline");
  Global& global = module_.add_global(HEDDLE_TRY(parse_new_symbol()));
  global.place = place(start);
  global.is_public = is_public;
  global.is_inline = is_inline;
  global.is_writable = is_writable;
  HEDDLE_TRY(scanner_.expect("="));
  if (scanner_.eat("align")) {
    HEDDLE_TRY(scanner_.expect("("));
    // The verifier refuses the zero that stands for a value out of range.
    const int64_t alignment = HEDDLE_TRY(scanner_.integer());
    global.alignment = fits_unsigned(alignment, 32) ? alignment : 0;
    HEDDLE_TRY(scanner_.expect(")"));
  }
  HEDDLE_TRY(parse_global_content(global));
  if (scanner_.eat("pointers")) {
    HEDDLE_TRY(scanner_.expect("("));
    const auto parse_pointer = [&]() -> Status {
      const uint64_t offset = HEDDLE_TRY(scanner_.integer());
      HEDDLE_TRY(scanner_.expect(":"));
      const Name symbol = HEDDLE_TRY(parse_name('@')).name;
      global.pointers.push_back({offset, symbol});
      return {};
    };
    HEDDLE_TRY(parse_list(")", parse_pointer, kMaxListItems));
  }
  return parse_location(global.place);
}

Status Parser::parse_global_content(Global& global) {
  const bool is_zeros = scanner_.eat("zeros");
  if (!is_zeros && !scanner_.eat("bytes")) return scanner_.expected("'bytes' or 'zeros'");
  HEDDLE_TRY(scanner_.expect("("));
  const Position where = scanner_.position();
  if (is_zeros) {
    const uint64_t count = HEDDLE_TRY(scanner_.integer());
    if (count > kMaxObjectBytes - zero_bytes_) {
      return Error(scanner_.location(where), "the globals of a file may have at most {} bytes",
                   kMaxObjectBytes);
    }
    zero_bytes_ += count;
    global.bytes.resize(count);
  } else {
    auto bytes = parse_hex(HEDDLE_TRY(scanner_.string()));
    if (!bytes)
      return Error(scanner_.location(where), "expected two hexadecimal digits for each byte");
    global.bytes = std::move(*bytes);
  }
  return scanner_.expect(")");
}

Status Parser::parse_function(Position start, FunctionKind kind, bool has_body) {
  if (kind == FunctionKind::kPipeline && scanner_.eat("<")) {
    HEDDLE_TRY(scanner_.expect("kernel"));
    HEDDLE_TRY(scanner_.expect(">"));
  }
  bool is_public = false;
  bool retain = false;
  Inlining inlining = Inlining::kAutomatic;
  Name target;
  while (scanner_.peek() != '@') {
    if (scanner_.eat("public")) {
      is_public = true;
    } else if (scanner_.eat("retain")) {
      retain = true;
    } else if (scanner_.eat("inline")) {
      inlining = Inlining::kAlways;
    } else if (scanner_.eat("noinline")) {
      inlining = Inlining::kNever;
    } else if (scanner_.eat("target")) {
      if (scanner_.eat("<")) {
        HEDDLE_TRY(scanner_.expect("amd.xdna.aie2p.core"));
        HEDDLE_TRY(scanner_.expect(">"));
      }
      HEDDLE_TRY(scanner_.expect("("));
      target = HEDDLE_TRY(parse_name('@')).name;
      HEDDLE_TRY(scanner_.expect(")"));
    } else {
      return scanner_.expected("a @symbol");
    }
  }

  function_ = &module_.add_function(HEDDLE_TRY(parse_new_symbol()));
  function_->place = place(start);
  function_->kind = kind;
  function_->is_public = is_public;
  function_->retain = retain;
  function_->inlining = inlining;
  function_->target = target;

  if (kind == FunctionKind::kPipeline) {
    HEDDLE_TRY(scanner_.expect("("));
    HEDDLE_TRY(scanner_.expect(")"));
    HEDDLE_TRY(scanner_.expect("launch"));
  }
  if (scanner_.peek() != '(') return scanner_.expected("'('");
  const std::vector<Argument> parameters = HEDDLE_TRY(parse_arguments());
  HEDDLE_TRY(define_arguments(function_->entry(), parameters));
  function_->result_types = HEDDLE_TRY(parse_result_types());
  if (kind == FunctionKind::kLow) scanner_.eat("asm");
  if (has_body) HEDDLE_TRY(parse_body());
  forget_values_after(0);
  return parse_location(function_->place);
}

Status Parser::parse_body() {
  HEDDLE_TRY(scanner_.expect("{"));
  std::vector<Block> order = {function_->entry()};
  if (scanner_.peek() == '^') {
    const Mention label = HEDDLE_TRY(parse_name('^'));
    HEDDLE_TRY(scanner_.expect(":"));
    blocks_[label.name] = function_->entry();
    block_is_defined_[label.name] = true;
    block_mentions_.push_back(label);
  }
  while (true) {
    do {
      HEDDLE_TRY(parse_operation(order.back()));
    } while (scanner_.peek() != '^' && scanner_.peek() != '}');
    if (scanner_.eat("}")) break;
    HEDDLE_TRY(parse_label(order));
  }
  HEDDLE_TRY(check_forward_references());
  function_->blocks = std::move(order);
  return {};
}

Status Parser::parse_label(std::vector<Block>& order) {
  const Position where = scanner_.position();
  const Block block = HEDDLE_TRY(parse_block_reference());
  const Name name = (*function_)[block].name;
  if (!name || block_is_defined_[name])
    return Error(scanner_.location(where), "this label is defined twice");
  block_is_defined_[name] = true;
  order.push_back(block);
  const std::vector<Argument> arguments = HEDDLE_TRY(parse_arguments());
  HEDDLE_TRY(define_arguments(block, arguments));
  return scanner_.expect(":");
}

Result<std::vector<Parser::Argument>> Parser::parse_arguments() {
  std::vector<Argument> arguments;
  if (!scanner_.eat("(")) return arguments;
  HEDDLE_TRY(parse_list(")", [&]() -> Status {
    const Mention mention = HEDDLE_TRY(parse_name('%'));
    HEDDLE_TRY(scanner_.expect(":"));
    const Type type = HEDDLE_TRY(parse_type());
    arguments.push_back({mention, type});
    return {};
  }));
  return arguments;
}

Status Parser::define_arguments(Block block, const std::vector<Argument>& arguments) {
  for (const auto& [mention, type] : arguments) {
    HEDDLE_TRY(define(mention, function_->add_argument(block, type)));
  }
  return {};
}

Status Parser::parse_location(Place& place) {
  if (!scanner_.eat("loc")) return {};
  HEDDLE_TRY(scanner_.expect("("));
  place.file = module_.intern(HEDDLE_TRY(scanner_.string()));
  for (uint32_t* number : {&place.line, &place.column}) {
    HEDDLE_TRY(scanner_.expect(":"));
    *number = HEDDLE_TRY(scanner_.integer());
  }
  return scanner_.expect(")");
}

Status Parser::define(const Mention& mention, Value value) {
  const auto [name, position] = mention;
  if (values_[name]) {
    return Error(scanner_.location(position), "'%{}' is defined twice", module_.text(name));
  }
  Function& function = *function_;
  function[value].name = name;
  values_[name] = value;
  value_names_.push_back(name);

  const Value stand_in = forward_values_[name];
  if (!stand_in || depth_ > 0) return {};
  if (function.type(stand_in) && function.type(stand_in) != function.type(value)) {
    return Error(scanner_.location(position), "'%{}' is {} here, but was used as {}",
                 module_.text(name), print(module_, function.type(value)),
                 print(module_, function.type(stand_in)));
  }
  function.replace_uses(stand_in, value);
  forward_values_[name] = {};
  return {};
}

void Parser::forget_values_after(size_t count) {
  for (; value_names_.size() > count; value_names_.pop_back()) values_[value_names_.back()] = {};
}

Result<Value> Parser::parse_value() {
  const Mention mention = HEDDLE_TRY(parse_name('%'));
  if (const Value value = values_[mention.name]) return value;
  Value& stand_in = forward_values_[mention.name];
  if (!stand_in) {
    stand_in = function_->add_result(function_->create(Opcode::kConstant, {}), Type());
    (*function_)[stand_in].name = mention.name;
    forward_mentions_.push_back(mention);
  }
  return stand_in;
}

Result<Block> Parser::parse_block_reference() {
  const Mention mention = HEDDLE_TRY(parse_name('^'));
  Block& block = blocks_[mention.name];
  if (!block) {
    block = function_->add_block(mention.name);
    block_mentions_.push_back(mention);
  }
  return block;
}

Status Parser::check_forward_references() {
  for (const auto& [name, position] : forward_mentions_) {
    if (!forward_values_[name]) continue;
    return Error(scanner_.location(position), "'%{}' is not defined here", module_.text(name));
  }
  for (const auto& [name, position] : block_mentions_) {
    if (!block_is_defined_[name]) {
      return Error(scanner_.location(position), "'^{}' is not defined", module_.text(name));
    }
    blocks_[name] = {};
    block_is_defined_[name] = false;
  }
  forward_mentions_.clear();
  block_mentions_.clear();
  return {};
}

}  // namespace heddle::ir
