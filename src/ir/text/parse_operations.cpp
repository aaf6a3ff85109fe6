#include "ir/evaluate.h"
#include "ir/text.h"
#include "ir/text/parser.h"
#include "ir/text/syntax.h"
#include "support/spelling.h"

namespace heddle::ir {
namespace {

std::string suggest_operation(std::string_view name) {
  std::vector<std::string> known;
  for (const auto& op : kOps) {
    const std::string_view spelling = op.name;
    known.insert(known.end(), {std::string(spelling), std::string(op.index_name)});
    if (spelling.starts_with("scalar."))
      known.push_back(fmt::format("vector{}", spelling.substr(spelling.find('.'))));
  }
  return suggest(name, known);
}

}  // namespace

Status Parser::count_operation(Position start) {
  return check_limit(++operations_, kMaxOperations, "operations in a file", start);
}

Status Parser::parse_operation(Block block) {
  const Position start = scanner_.position();
  HEDDLE_TRY(count_operation(start));
  SmallVector<Mention, 2> names;
  if (scanner_.peek() == '%') {
    HEDDLE_TRY(parse_list("=", [&]() -> Status {
      names.push_back(HEDDLE_TRY(parse_name('%')));
      return {};
    }));
  }
  const Op op = HEDDLE_TRY(parse_operation_name(start));
  function_->insert(op, block);
  HEDDLE_TRY(parse_flags(op));
  HEDDLE_TRY(parse_form(op));
  HEDDLE_TRY(parse_attributes(op));
  OpData& data = (*function_)[op];
  HEDDLE_TRY(parse_location(data.place));

  if (!names.empty() && names.size() != data.results.size()) {
    return Error(scanner_.location(start), "the operation has {} result(s), but {} name(s)",
                 data.results.size(), names.size());
  }
  for (size_t i = 0; i < names.size(); ++i) HEDDLE_TRY(define(names[i], data.results[i]));
  return {};
}

Result<Op> Parser::parse_operation_name(Position start) {
  const Position position = scanner_.position();
  const std::string_view name = scanner_.word();
  if (name.empty()) return scanner_.expected("an operation");

  const bool is_low = function_->kind == FunctionKind::kLow;
  auto opcode = find_opcode(name);
  if (opcode == Opcode::kInstruction || (opcode && info(*opcode).form == Form::kLanes))
    opcode.reset();
  std::optional<Opcode> by_lane;
  if (constexpr std::string_view kVector = "vector."; !opcode && name.starts_with(kVector)) {
    const std::string bare(name.substr(kVector.size()));
    by_lane = find_opcode("scalar." + bare);
    opcode = by_lane ? lanes_opcode(*by_lane) : find_opcode("view." + bare);
  }
  if (!opcode && is_low) opcode = find_low_name(name).value_or(Opcode::kInstruction);
  if (!opcode) {
    return Error(scanner_.location(position), "unknown operation '{}'", name)
        .hint(suggest_operation(name));
  }

  const Op op = function_->create(*opcode, place(start));
  if (opcode == Opcode::kInstruction) (*function_)[op].mnemonic = module_.intern(name);
  if (by_lane) (*function_)[op].immediates = {static_cast<int64_t>(*by_lane)};
  return op;
}

Status Parser::parse_variant(Op op) {
  OpData& data = (*function_)[op];
  HEDDLE_TRY(scanner_.expect("<"));
  const Position where = scanner_.position();
  const std::string_view word = scanner_.word();
  if (data.form() == Form::kFragment) {
    const auto* role = std::ranges::find(kFragmentRoles, word);
    if (role == std::end(kFragmentRoles))
      return Error(scanner_.location(where), "expected 'lhs', 'rhs' or 'init'");
    data.immediates = {role - kFragmentRoles};
  } else {
    const auto combiner = find_opcode(fmt::format("scalar.{}", word));
    if (!combiner) return Error(scanner_.location(where), "expected an operation such as 'addi'");
    data.immediates = {static_cast<int64_t>(*combiner)};
  }
  return scanner_.expect(">");
}

Status Parser::parse_flags(Op op) {
  OpData& data = (*function_)[op];
  if (has_variant(data.form())) return parse_variant(op);
  if (data.form() == Form::kShuffle || !scanner_.eat("<")) return {};
  do {
    const Position where = scanner_.position();
    const std::string_view name = scanner_.word();
    const unsigned flag = 1u << (std::ranges::find(kFlagNames, name) - kFlagNames);
    if (!(flag & allowed_flags(data.opcode))) {
      return Error(scanner_.location(where), "'{}' is not a flag of '{}'", name,
                   info(data.opcode).name);
    }
    data.flags |= flag;
  } while (scanner_.eat("|") || scanner_.eat(","));
  return scanner_.expect(">");
}

Status Parser::parse_form(Op op) {
  OpData& data = (*function_)[op];
  switch (data.form()) {
    case Form::kNothing: return {};
    case Form::kConstant: return parse_constant(op);
    case Form::kIf: return parse_if(op);
    case Form::kFor: return parse_for(op);
    case Form::kWhile: return parse_while(op);
    case Form::kSwitch: return parse_switch(op);
    case Form::kScope: {
      const Name label = HEDDLE_TRY(parse_name('^')).name;
      HEDDLE_TRY(parse_results(op));
      return parse_region(op, {}, label);
    }
    case Form::kValueList:
    case Form::kAssumeNoAlias:
      if (scanner_.peek() != '%') return {};
      HEDDLE_TRY(parse_operands(op));
      HEDDLE_TRY(scanner_.expect(":"));
      HEDDLE_TRY(parse_types_of(data.operands));
      if (data.is_terminator()) return {};
      for (const Value operand : data.operands) function_->add_result(op, function_->type(operand));
      return {};
    case Form::kBranch: return parse_branch(op);
    case Form::kCondBranch:
      HEDDLE_TRY(parse_pattern(op, pattern_of(data.form())));
      return scanner_.eat(":") ? parse_type_of(data.operands[0]) : Status();
    case Form::kCall: return parse_call(op);
    case Form::kMessage:
      data.mnemonic = module_.intern(HEDDLE_TRY(scanner_.string()));
      if (!scanner_.eat(",")) return {};
      HEDDLE_TRY(parse_operands(op));
      HEDDLE_TRY(scanner_.expect(":"));
      return parse_types_of(data.operands);
    case Form::kViewLoad:
    case Form::kViewStore: return parse_view_access(op);
    case Form::kArrange: return parse_arrange(op);
    case Form::kStage:
    case Form::kReduce: return parse_stage(op);
    case Form::kInstruction: return parse_instruction(op);
    case Form::kVectorConstant:
    case Form::kLanes:
    case Form::kShuffle:
    case Form::kExtract:
    case Form::kInsert: return parse_vector_form(op);
    default:
      if (const Type type = implied_result(data.form())) function_->add_result(op, type);
      return parse_pattern(op, pattern_of(data.form()));
  }
}

Status Parser::parse_pattern(Op op, std::string_view pattern) {
  OpData& data = (*function_)[op];
  const Op carrier = carries_extents(data.form()) ? op : Op();
  while (!pattern.empty()) {
    size_t length = 1;
    switch (pattern.front()) {
      case ' ': break;
      case '%': HEDDLE_TRY(parse_operand(op)); break;
      case '#': data.immediates.push_back(HEDDLE_TRY(scanner_.integer())); break;
      case '@': data.symbol = HEDDLE_TRY(parse_name('@')).name; break;
      case '^': data.successors.push_back(HEDDLE_TRY(parse_block_reference())); break;
      case 'R': function_->add_result(op, HEDDLE_TRY(parse_type(carrier))); break;
      case 'T':
        HEDDLE_TRY(parse_type_of(data.operands[pattern[1] - '0'], carrier));
        length = 2;
        break;
      case 'P': {
        const Position where = scanner_.position();
        const auto predicate = find_predicate(scanner_.word());
        if (!predicate)
          return Error(scanner_.location(where), "expected a predicate, such as 'eq' or 'ult'");
        data.predicate = *predicate;
        break;
      }
      default:
        if (is_name_character(pattern.front())) length = pattern.find_first_of(" (");
        HEDDLE_TRY(scanner_.expect(pattern.substr(0, length)));
    }
    pattern.remove_prefix(length);
  }
  return {};
}

Status Parser::parse_operand(Op op) {
  const Position start = scanner_.position();
  function_->add_operand(op, HEDDLE_TRY(parse_value()));
  return check_limit((*function_)[op].operands.size(), kMaxListLength, "operands", start);
}

Status Parser::parse_operands(Op op) {
  return parse_items([&] { return parse_operand(op); });
}

Status Parser::parse_results(Op op) {
  const Op carrier = carries_extents((*function_)[op].form()) ? op : Op();
  const Types types = HEDDLE_TRY(parse_result_types(carrier));
  for (const Type type : types) function_->add_result(op, type);
  return {};
}

Result<uint64_t> Parser::convert_literal(std::string_view text, Position position, Type type) {
  const auto bits = type.is_number() ? parse_number(type, text) : std::nullopt;
  if (bits) return *bits;
  return Error(scanner_.location(position), "'{}' is not a value of type {}", text,
               print(module_, type));
}

Status Parser::parse_constant(Op op) {
  const Position position = scanner_.position();
  const std::string_view literal = scanner_.literal();
  if (literal.empty()) return scanner_.expected("a number");
  HEDDLE_TRY(parse_pattern(op, ": R"));
  OpData& data = (*function_)[op];
  const Type type = function_->type(data.result());
  data.immediates.push_back(HEDDLE_TRY(convert_literal(literal, position, type)));
  return {};
}

Status Parser::parse_branch(Op op) {
  Function& function = *function_;
  if (function[op].opcode == Opcode::kLeave) {
    const Mention label = HEDDLE_TRY(parse_name('^'));
    const auto is_named = [&](Block region) { return function[region].name == label.name; };
    const auto scope = std::find_if(scopes_.rbegin(), scopes_.rend(), is_named);
    if (scope == scopes_.rend()) {
      return Error(scanner_.location(label.position), "no 'scf.scope ^{}' encloses this",
                   module_.text(label.name));
    }
    function[op].successors = {*scope};
  } else {
    HEDDLE_TRY(parse_pattern(op, "^"));
  }
  if (!scanner_.eat("(")) return {};
  return parse_list(")", [&]() -> Status {
    HEDDLE_TRY(parse_pattern(op, "% :"));
    return parse_type_of(function[op].operands.back());
  });
}

Status Parser::parse_call(Op op) {
  HEDDLE_TRY(parse_pattern(op, "@("));
  HEDDLE_TRY(parse_list(")", [&] { return parse_operand(op); }));
  const Values& arguments = (*function_)[op].operands;
  if (arguments.empty() && scanner_.peek() != ':') return {};
  HEDDLE_TRY(parse_pattern(op, ": ("));
  HEDDLE_TRY(parse_types_of(arguments));
  HEDDLE_TRY(scanner_.expect(")"));
  return parse_results(op);
}

Status Parser::parse_index(Op op) {
  OpData& data = (*function_)[op];
  if (scanner_.peek() == '%') {
    data.immediates.push_back(kDynamic);
    return parse_operand(op);
  }
  const Position where = scanner_.position();
  data.immediates.push_back(HEDDLE_TRY(scanner_.integer()));
  if (data.immediates.back() < 0)
    return Error(scanner_.location(where), "an index must not be negative");
  return {};
}

Status Parser::parse_view_access(Op op) {
  const bool is_store = (*function_)[op].form() == Form::kViewStore;
  HEDDLE_TRY(parse_pattern(op, is_store ? "%, %[" : "%["));
  HEDDLE_TRY(parse_list("]", [&] { return parse_index(op); }));
  return parse_pattern(op, is_store ? ": T0, T1" : ": T0 -> R");
}

Status Parser::parse_arrange(Op op) {
  OpData& data = (*function_)[op];
  HEDDLE_TRY(parse_pattern(op, "% ["));
  HEDDLE_TRY(parse_list("]", [&]() -> Status {
    const bool repeats = scanner_.eat("*");
    data.immediates.push_back(repeats ? 0 : HEDDLE_TRY(scanner_.integer()));
    if (!repeats && scanner_.eat("step")) return parse_index(op);
    data.immediates.push_back(repeats ? 0 : 1);
    return {};
  }));
  const size_t walks = data.immediates.size() / 2;
  if (scanner_.eat("from")) {
    HEDDLE_TRY(scanner_.expect("["));
    HEDDLE_TRY(parse_list("]", [&] { return parse_index(op); }));
  }
  HEDDLE_TRY(parse_pattern(op, ": T0 -> "));
  const Location location = scanner_.location();
  HEDDLE_TRY(parse_pattern(op, "R"));
  const Type type = function_->type(data.result());
  if (type.kind() == TypeKind::kView && function_->module().shape(type).rank() == walks) return {};
  return Error(location, "expected a view with {} dimension(s), one for each in the list", walks);
}

Status Parser::parse_stage(Op op) {
  OpData& data = (*function_)[op];
  const auto parse_group = [&](std::string_view pattern) -> Result<Values> {
    const size_t first = data.operands.size();
    HEDDLE_TRY(parse_pattern(op, pattern));
    HEDDLE_TRY(parse_list(")", [&] { return parse_operand(op); }));
    return Values(data.operands.from(first));
  };
  const auto parse_types = [&](std::string_view pattern, const Values& group) -> Status {
    HEDDLE_TRY(parse_pattern(op, pattern));
    HEDDLE_TRY(parse_types_of(group, op));
    return scanner_.expect(")");
  };

  const bool is_reduce = data.form() == Form::kReduce;
  const Values first = HEDDLE_TRY(parse_group(is_reduce ? "@ from %(" : "@ on %("));
  Values second;
  if (is_reduce) {
    second = HEDDLE_TRY(parse_group("to %("));
    data.immediates = {static_cast<int64_t>(first.size() - 1)};
  }
  HEDDLE_TRY(parse_types(": (", first));
  if (is_reduce) HEDDLE_TRY(parse_types("to (", second));
  return parse_results(op);
}

Status Parser::parse_instruction(Op op) {
  // An instruction may have no operands, so here the end of the line matters.
  const char first = scanner_.peek();
  const bool has_operands =
      scanner_.on_same_line() && (first == '%' || first == '@' || first == '^' || first == '-' ||
                                  (first >= '0' && first <= '9'));
  const auto parse_item = [&] {
    const char next = scanner_.peek();
    return parse_pattern(op, next == '%' ? "%" : next == '@' ? "@" : next == '^' ? "^" : "#");
  };
  if (has_operands) HEDDLE_TRY(parse_items(parse_item));
  if (!scanner_.eat(":")) return {};
  return parse_items([&] { return parse_pattern(op, "R"); });
}

Status Parser::parse_attributes(Op op) {
  if (!scanner_.eat("{")) return {};
  const auto parse_attribute = [&]() -> Status {
    const std::string_view name = scanner_.word();
    if (name.empty()) return scanner_.expected("an attribute's name");
    HEDDLE_TRY(scanner_.expect("="));
    function_->set_attribute(op, name, HEDDLE_TRY(scanner_.integer()));
    return {};
  };
  return parse_list("}", parse_attribute, kMaxAttributes);
}

void Parser::add_implied_yield(Block region) {
  Function& function = *function_;
  const Op last = function.terminator(region);
  if (last && function[last].is_terminator()) return;
  function.insert(function.create(Opcode::kYield, function[function[region].parent].place), region);
}

Status Parser::parse_region(Op op, const std::vector<Argument>& arguments, Name label) {
  if (depth_ == kMaxNesting) {
    return Error(scanner_.location(), "regions may nest at most {} deep", kMaxNesting);
  }
  HEDDLE_TRY(scanner_.expect("{"));
  const Block region = function_->add_region(op);
  (*function_)[region].name = label;
  const size_t outer_values = value_names_.size();
  ++depth_;
  scopes_.push_back(region);
  HEDDLE_TRY(define_arguments(region, arguments));
  while (!scanner_.eat("}")) HEDDLE_TRY(parse_operation(region));
  scopes_.pop_back();
  --depth_;
  forget_values_after(outer_values);
  add_implied_yield(region);
  return {};
}

Status Parser::parse_carried_values(Op op, std::vector<Argument>& arguments) {
  if (!scanner_.eat("(")) return {};
  return parse_list(")", [&]() -> Status {
    const Mention mention = HEDDLE_TRY(parse_name('%'));
    HEDDLE_TRY(parse_pattern(op, "= % :"));
    const Value initial = (*function_)[op].operands.back();
    HEDDLE_TRY(parse_type_of(initial));
    arguments.push_back({mention, function_->type(initial)});
    return {};
  });
}

Status Parser::parse_if(Op op) {
  HEDDLE_TRY(parse_operand(op));
  HEDDLE_TRY(parse_results(op));
  HEDDLE_TRY(parse_region(op));
  if (scanner_.eat("else")) return parse_region(op);
  add_implied_yield(function_->add_region(op));
  return {};
}

Status Parser::parse_for(Op op) {
  const Mention counter = HEDDLE_TRY(parse_name('%'));
  std::vector<Argument> arguments = {{counter, kIndex}};
  HEDDLE_TRY(parse_pattern(op, "= [% to % step %]"));
  HEDDLE_TRY(parse_carried_values(op, arguments));
  HEDDLE_TRY(parse_results(op));
  return parse_region(op, arguments);
}

Status Parser::parse_while(Op op) {
  std::vector<Argument> arguments;
  HEDDLE_TRY(parse_carried_values(op, arguments));
  HEDDLE_TRY(parse_results(op));
  HEDDLE_TRY(parse_region(op, arguments));
  HEDDLE_TRY(scanner_.expect("do"));
  arguments = HEDDLE_TRY(parse_arguments());
  return parse_region(op, arguments);
}

Status Parser::parse_switch(Op op) {
  HEDDLE_TRY(parse_operand(op));
  HEDDLE_TRY(parse_results(op));
  HEDDLE_TRY(scanner_.expect("{"));
  while (scanner_.eat("case")) {
    HEDDLE_TRY(count_operation(scanner_.position()));
    HEDDLE_TRY(parse_pattern(op, "#"));
    HEDDLE_TRY(parse_region(op));
  }
  if (scanner_.eat("default")) {
    HEDDLE_TRY(parse_region(op));
  } else {
    add_implied_yield(function_->add_region(op));
  }
  return scanner_.expect("}");
}

}  // namespace heddle::ir
