// The operations of the vector dialect whose syntax has no fixed pattern.

#include "ir/text/parser.h"
#include "ir/text/syntax.h"

namespace heddle::ir {

Status Parser::parse_vector_form(Op op) {
  OpData& data = (*function_)[op];
  switch (data.form()) {
    case Form::kVectorConstant: return parse_vector_constant(op);
    case Form::kLanes: return parse_pattern(op, lanes_pattern(data.scalar_opcode()));
    case Form::kShuffle: return parse_shuffle(op);
    default: break;
  }
  const bool inserts = data.form() == Form::kInsert;
  HEDDLE_TRY(parse_pattern(op, inserts ? "% into %[" : "%["));
  HEDDLE_TRY(parse_index(op));
  return parse_pattern(op, inserts ? "] : T0, R" : "] : T0 -> R");
}

Status Parser::parse_vector_constant(Op op) {
  std::vector<std::pair<std::string_view, Position>> literals;
  const auto parse_literal = [&]() -> Status {
    const Position position = scanner_.position();
    literals.emplace_back(scanner_.literal(), position);
    return literals.back().first.empty() ? scanner_.expected("a number") : Status();
  };
  HEDDLE_TRY(scanner_.eat("[") ? parse_list("]", parse_literal) : parse_literal());
  HEDDLE_TRY(parse_pattern(op, ": R"));
  OpData& data = (*function_)[op];
  const Type element = function_->type(data.result()).element();
  for (const auto& [text, position] : literals) {
    data.immediates.push_back(HEDDLE_TRY(convert_literal(text, position, element)));
  }
  return {};
}

Status Parser::parse_shuffle(Op op) {
  HEDDLE_TRY(parse_pattern(op, "<["));
  HEDDLE_TRY(parse_list("]", [&] { return parse_pattern(op, "#"); }));
  HEDDLE_TRY(scanner_.expect(">"));
  HEDDLE_TRY(parse_operands(op));
  HEDDLE_TRY(parse_pattern(op, ": T0"));
  if (scanner_.eat("->")) return parse_pattern(op, "R");
  function_->add_result(op, function_->type((*function_)[op].operands[0]));
  return {};
}

}  // namespace heddle::ir
