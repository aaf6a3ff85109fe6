// Notes what System V needs to know of a call that may cross to another compiler's code, and the
// IR's types do not tell. The pass `system-v` reads the notes, and other targets ignore them.
#include <clang/AST/RecordLayout.h>

#include "import/cxx/body.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Value;

/// A bit for each eight bytes of a small struct.
struct Classes {
  int64_t integers = 0;
  int64_t floats = 0;
  /// One of 16 bytes takes one register, unless something else lies in its upper half.
  bool has_vector = false;
  bool is_in_memory = false;
};

int64_t words_between(uint64_t first_bit, uint64_t bits) {
  return bits == 0 ? 0 : 1 << first_bit / 64 | 1 << (first_bit + bits - 1) / 64;
}

bool is_function_pointer(QualType type) {
  return type->isFunctionPointerType() || type->isFunctionReferenceType();
}

void classify(const ASTContext& ast, QualType type, uint64_t bit, Classes& classes) {
  if (const ConstantArrayType* array = ast.getAsConstantArrayType(type)) {
    const uint64_t stride = ast.getTypeSize(array->getElementType());
    for (uint64_t i = 0; stride > 0 && i < array->getZExtSize(); ++i) {
      classify(ast, array->getElementType(), bit + i * stride, classes);
    }
  } else if (const RecordDecl* record = type->getAsRecordDecl()) {
    if (const auto* derived = dyn_cast<CXXRecordDecl>(record)) {
      for (const CXXBaseSpecifier& base : derived->bases()) {
        const CharUnits offset = ast.getASTRecordLayout(derived).getBaseClassOffset(
            base.getType()->getAsCXXRecordDecl());
        classify(ast, base.getType(), bit + ast.toBits(offset), classes);
      }
    }
    for (const FieldDecl* field : record->fields()) {
      const uint64_t start = bit + ast.getFieldOffset(field);
      if (field->isBitField()) {
        classes.integers |= words_between(start, bit_field_width(ast, field));
      } else {
        classify(ast, field->getType(), start, classes);
      }
    }
  } else if (!type->isIncompleteArrayType()) {
    const uint64_t bits = ast.getTypeSize(type);
    const bool is_float = type->isFloatingType() || (type->isVectorType() && bits >= 64);
    const bool is_vector = is_float && bits == 128;
    classes.has_vector |= is_vector;
    (is_float ? classes.floats : classes.integers) |= words_between(bit, is_vector ? 64 : bits);
    classes.is_in_memory |= bit % ast.getTypeAlign(type.getCanonicalType()) != 0;
  }
}

}  // namespace

Value BodyImporter::note_struct(Value address, QualType type, bool is_result) {
  const RecordDecl* record = type->getAsRecordDecl();
  // An object with a copy constructor or a destructor goes by its address anyway.
  if (!record || (!is_result && !record->canPassInRegisters())) return address;
  const uint64_t bytes = size_of(type);
  Classes classes{.is_in_memory = bytes > 16 || !record->canPassInRegisters()};
  if (!classes.is_in_memory) classify(ast_, type, 0, classes);

  const Value noted = builder_.assume_alignment(address, unit_.alignment_of(type));
  const auto note = [&](std::string_view name, int64_t value) {
    if (value != 0) function_.set_attribute(function_[noted].op, name, value);
  };
  // An empty class must not be copied over what shares its byte.
  note("by_value",
       static_cast<int64_t>(std::max<uint64_t>(is_result ? data_size(type) : bytes, 1)));
  note("result", is_result);
  note("in_memory", classes.is_in_memory);
  note("integers", classes.integers);
  note("floats", (classes.has_vector ? 3 : classes.floats) & ~classes.integers);
  note("vector", classes.has_vector && classes.floats == 1 && classes.integers == 0);
  return noted;
}

BodyImporter::Notes BodyImporter::note_convention(QualType type, ir::Values& arguments,
                                                  bool is_call) {
  const QualType result = type->castAs<FunctionType>()->getReturnType();
  if (is_aggregate(result)) arguments[0] = note_struct(arguments[0], result, true);
  const auto* prototype = type->getAs<FunctionProtoType>();
  const size_t hidden = arguments.size() - (prototype ? prototype->getNumParams() : 0);
  uint64_t signs = 0;
  uint64_t wide = 0;
  bool passes_function = false;
  for (size_t i = hidden; i < arguments.size(); ++i) {
    const QualType parameter = prototype->getParamType(i - hidden);
    arguments[i] = note_struct(arguments[i], parameter, false);
    const uint64_t bit = i < 64 ? uint64_t{1} << i : 0;
    if (is_signed(parameter) && ast_.getTypeSize(parameter) < 32) signs |= bit;
    if (is_wide(parameter)) wide |= bit;
    passes_function |= is_function_pointer(parameter);
  }

  Notes notes;
  const auto note = [&](std::string_view name, uint64_t value) {
    if (value != 0) notes.push_back({unit_.module.intern(name), static_cast<int64_t>(value)});
  };
  note("int128", wide);
  note("returns_int128", is_wide(result));
  if (is_call) {
    note("signed", signs);
    note("passes_function", passes_function);
  } else {
    note("returns_function", is_function_pointer(result));
  }
  return notes;
}

}  // namespace heddle::cxx
