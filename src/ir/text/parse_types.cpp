#include "ir/text.h"
#include "ir/text/parser.h"
#include "ir/text/syntax.h"

namespace heddle::ir {
namespace {

constexpr size_t kMaxRank = 16;

}  // namespace

Result<Type> Parser::parse_type(Op carrier) {
  const Position start = scanner_.position();
  const std::string_view keyword = scanner_.word();
  if (keyword.empty()) return scanner_.expected("a type");
  const TypeKind kind = find_type_keyword(keyword);
  if (kind == TypeKind::kNone) return Error(scanner_.location(start), "unknown type '{}'", keyword);
  if (kind < TypeKind::kView) return Type(kind);

  HEDDLE_TRY(scanner_.expect("<"));
  Type type;
  if (kind == TypeKind::kRegister) {
    const std::string_view register_class = scanner_.word();
    if (register_class.empty()) return scanner_.expected("a register class");
    type = module_.register_type(register_class);
  } else if (kind == TypeKind::kFlow) {
    HEDDLE_TRY(scanner_.expect("tile"));
    HEDDLE_TRY(scanner_.expect("<"));
    type = HEDDLE_TRY(parse_shape(kind, carrier));
    HEDDLE_TRY(scanner_.expect(">"));
  } else {
    type = HEDDLE_TRY(parse_shape(kind, carrier));
  }
  HEDDLE_TRY(scanner_.expect(">"));
  return type;
}

Result<Type> Parser::parse_shape(TypeKind kind, Op carrier) {
  Shape shape;
  while (true) {
    int64_t extent = kDynamic;
    if (scanner_.peek() >= '0' && scanner_.peek() <= '9') {
      extent = HEDDLE_TRY(scanner_.extent());
    } else if (scanner_.eat("[")) {
      HEDDLE_TRY(carrier ? parse_operand(carrier) : skip_value());
      HEDDLE_TRY(scanner_.expect("]"));
    } else if (scanner_.peek() == '?') {
      if (carrier) return scanner_.expected("the extent's value, as in '[%n]'");
      scanner_.eat("?");
    } else {
      break;
    }
    shape.extents.push_back(extent);
    if (shape.rank() > kMaxRank) {
      return Error(scanner_.location(), "a shape may have at most {} dimensions", kMaxRank);
    }
    HEDDLE_TRY(scanner_.expect("x"));
  }

  const Position where = scanner_.position();
  shape.element = Type(find_type_keyword(scanner_.word()));
  if (kind == TypeKind::kVector) {
    const Type vector = shape.rank() == 1 ? vector_type(shape.element, shape.extents[0]) : Type();
    if (vector) return vector;
    return Error(scanner_.location(where),
                 "a vector has from 1 to {} lanes of a type such as 'i32'", kMaxLanes);
  }
  if (!shape.element.is_storable() || shape.element.is_vector()) {
    return Error(scanner_.location(where), "expected an element type, such as 'i32'");
  }
  if (kind == TypeKind::kView && scanner_.eat(",")) HEDDLE_TRY(parse_strides(shape));
  return module_.shaped_type(kind, shape);
}

Status Parser::skip_value() {
  HEDDLE_TRY(parse_name('%'));
  return {};
}

Status Parser::parse_strides(Shape& shape) {
  const Position where = scanner_.position();
  for (const char* token : {"#", "encoding.layout.strided", "<", "strides", "=", "["}) {
    HEDDLE_TRY(scanner_.expect(token));
  }
  HEDDLE_TRY(parse_list("]", [&]() -> Status {
    shape.strides.push_back(HEDDLE_TRY(scanner_.integer()));
    if (shape.strides.back() < 0)
      return Error(scanner_.location(where), "a stride must not be negative");
    return {};
  }));
  if (shape.strides.size() != shape.rank()) {
    return Error(scanner_.location(where), "the view has {} dimensions but {} strides",
                 shape.rank(), shape.strides.size());
  }
  return scanner_.expect(">");
}

Status Parser::parse_type_of(Value value, Op carrier) {
  const Position start = scanner_.position();
  const Type written = HEDDLE_TRY(parse_type(carrier));
  ValueData& data = (*function_)[value];
  if (!data.type) data.type = written;
  if (data.type == written) return {};
  return Error(scanner_.location(start), "'%{}' is {}, not {}", module_.text(data.name),
               print(module_, data.type), print(module_, written));
}

Status Parser::parse_types_of(const Values& values, Op carrier) {
  // A copy, since extents may join the very list.
  Values listed;
  listed.append(values);
  for (size_t i = 0; i < listed.size(); ++i) {
    if (i > 0) HEDDLE_TRY(scanner_.expect(","));
    HEDDLE_TRY(parse_type_of(listed[i], carrier));
  }
  return {};
}

Result<Types> Parser::parse_result_types(Op carrier) {
  Types types;
  const auto parse_one = [&]() -> Status {
    types.push_back(HEDDLE_TRY(parse_type(carrier)));
    return {};
  };
  if (scanner_.eat("->")) HEDDLE_TRY(scanner_.eat("(") ? parse_list(")", parse_one) : parse_one());
  return types;
}

}  // namespace heddle::ir
