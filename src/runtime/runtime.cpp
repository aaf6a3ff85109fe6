#include "runtime/runtime.h"

#include "ir/text.h"
#include "runtime/arithmetic.h"
#include "runtime/functions.h"

namespace heddle::runtime {
namespace {

using ir::Opcode;
using ir::Type;

/// A float becomes its bits in a word.
Int enter(Code& code, ir::Value value) {
  const Type type = code.builder.function().type(value);
  if (!type.is_float()) return {code, value};
  const ir::Value bits = code.builder.cast(Opcode::kBitcast, value, ir::integer_type(type.bits()));
  return Int(code, bits).to(Format(type).word);
}

ir::Value leave(Int number, Type type) {
  const ir::Value bits = number.to(ir::integer_type(type.bits())).value();
  return type.is_float() ? number.code().builder.cast(Opcode::kBitcast, bits, type) : bits;
}

/// With the float type that the name stands for.
std::pair<const MathFunction*, Type> find_math_function(std::string_view name) {
  for (const std::span<const MathFunction> table : {exact_functions(), elementary_functions()}) {
    for (const MathFunction& math : table) {
      if (!name.starts_with(math.name)) continue;
      const std::string_view ending = name.substr(math.name.size());
      if (ending.empty() || ending == "f") return {&math, ending.empty() ? ir::kF64 : ir::kF32};
    }
  }
  return {};
}

Status define(ir::Function& function, const MathFunction& math, const Format& format) {
  ir::Types types;
  for (const char letter : math.signature) {
    types.push_back(letter == 'f'   ? format.type
                    : letter == 'p' ? ir::kBuffer
                                    : ir::integer_type(letter == 'i' ? 32 : 64));
  }
  const Type result = types[0];
  if (!std::ranges::equal(function.result_types, ir::Types{result}) ||
      !std::ranges::equal(function.types(function.parameters()), types.from(1))) {
    std::string names;
    for (const Type type : types.from(1)) {
      names += (names.empty() ? "" : ", ") + ir::print(function.module(), type);
    }
    return Error(function.location(), "'@{}' is declared with other types than in <cmath>",
                 function.name_text())
        .hint(fmt::format("there it is ({}) -> ({})", names, ir::print(function.module(), result)));
  }
  Code code = start_routine(function);
  Ints parameters;
  for (const ir::Value parameter : function.parameters()) {
    parameters.push_back(enter(code, parameter));
  }
  return_with({math.body(format, parameters)});
  function.walk([&](ir::Op op) {
    if (function[op].opcode != Opcode::kReturn) return;
    code.builder.move_before(op);
    function.set_operand(op, 0, leave({code, function[op].operands[0]}, result));
  });
  finish_routine(function);
  return {};
}

bool is_approximate(Opcode opcode) { return opcode == Opcode::kExpF || opcode == Opcode::kSiluF; }

bool has_replacement(const ir::Arithmetic& operation) {
  if (operation.opcode == Opcode::kBitcast) return false;
  if (operation.operand_type.is_float() || operation.result_type.is_float()) return true;
  return operation.opcode >= Opcode::kDivSI && operation.opcode <= Opcode::kRemUI &&
         (operation.operand_type == ir::kI32 || operation.operand_type == ir::kI64);
}

class Replacer {
 public:
  Replacer(ir::Function& function, const Lacks& lacks)
      : function_(function), lacks_(lacks), code_{ir::Builder(function)} {}

  void run() {
    function_.walk([&](ir::Op op) {
      const ir::OpData& data = function_[op];
      const bool is_lanes = data.opcode == Opcode::kLanes && is_approximate(data.scalar_opcode());
      if (!is_lanes &&
          !(ir::is_arithmetic(data.opcode) && is_replaced(arithmetic_of(function_, op)))) {
        return;
      }
      code_.builder.move_before(op);
      const uint32_t first = function_.op_count();
      const ir::Value result = is_lanes ? apply_to_lanes(data.scalar_opcode(), data.operands[0])
                                        : apply(arithmetic_of(function_, op), data.operands);
      finish_expression(function_, first, result, op);
      function_.replace(op, {result});
    });
  }

 private:
  bool is_replaced(const ir::Arithmetic& operation) const {
    return is_approximate(operation.opcode) ||
           (lacks_ && has_replacement(operation) && lacks_(operation));
  }

  ir::Value apply_to_lanes(Opcode opcode, ir::Value vector) {
    const Type type = function_.type(vector);
    ir::Value result = vector;
    for (int64_t lane = 0; lane < type.lanes(); ++lane) {
      const ir::Value element = code_.builder.extract(vector, lane);
      result = code_.builder.insert(apply({opcode, {}, type.element(), type.element()}, {element}),
                                    result, lane);
    }
    return result;
  }

  ir::Value apply(const ir::Arithmetic& operation, const ir::Values& operands) {
    const Opcode opcode = operation.opcode;
    if (!is_replaced(operation)) {
      if (operands.size() == 2) return code_.builder.binary(opcode, operands[0], operands[1]);
      return code_.builder.cast(opcode, operands[0], operation.result_type);
    }
    const bool rounds = (opcode >= Opcode::kAddF && opcode <= Opcode::kDivF) ||
                        opcode == Opcode::kSqrtF || is_approximate(opcode);
    if (rounds && operation.operand_type.bits() == 16) return apply_as_f32(operation, operands);
    const Int left = enter(code_, operands.front());
    const Int right = operands.size() == 2 ? enter(code_, operands[1]) : left;
    return leave(operation.operand_type.is_float() ? on_floats(operation, left, right)
                                                   : on_integers(operation, left, right),
                 operation.result_type);
  }

  /// An `f32` has over twice the precision, so rounding twice does no harm.
  ir::Value apply_as_f32(const ir::Arithmetic& operation, const ir::Values& operands) {
    const Type half = operation.operand_type;
    ir::Values widened;
    for (const ir::Value operand : operands) {
      widened.push_back(apply({Opcode::kExtF, {}, half, ir::kF32}, {operand}));
    }
    const ir::Value result = apply({operation.opcode, {}, ir::kF32, ir::kF32}, widened);
    return apply({Opcode::kFPTrunc, {}, ir::kF32, half}, {result});
  }

  static Int on_integers(const ir::Arithmetic& operation, Int left, Int right) {
    const Type word = left.bits() == 64 ? ir::kI64 : ir::kI32;
    switch (operation.opcode) {
      case Opcode::kDivSI: return divide_integers(left.as_signed(), right.as_signed())[0];
      case Opcode::kRemSI: return divide_integers(left.as_signed(), right.as_signed())[1];
      case Opcode::kDivUI: return divide_integers(left, right)[0];
      case Opcode::kRemUI: return divide_integers(left, right)[1];
      case Opcode::kSIToFP: left = left.as_signed(); [[fallthrough]];
      default: return integer_to_float(Format(operation.result_type), left.to(word));
    }
  }

  static Int on_floats(const ir::Arithmetic& operation, Int left, Int right) {
    const Format format(operation.operand_type);
    const Type result = operation.result_type;
    const auto call = [&](std::string_view name, Int (*body)(const Format&, const Ints&)) {
      return call_routine(name, format.type, {left},
                          [&](const Ints& in) { return Ints{body(format, in)}; })[0];
    };
    switch (operation.opcode) {
      case Opcode::kAddF: return add(format, left, right);
      case Opcode::kSubF: return add(format, left, right ^ format.sign_bit);
      case Opcode::kMulF: return multiply(format, left, right);
      case Opcode::kDivF: return divide(format, left, right);
      case Opcode::kMinNumF: return choose_number(format, ir::Predicate::kOlt, left, right);
      case Opcode::kMaxNumF: return choose_number(format, ir::Predicate::kOgt, left, right);
      case Opcode::kNegF: return left ^ format.sign_bit;
      case Opcode::kAbsF: return format.magnitude(left);
      case Opcode::kSqrtF: return square_root(format, left);
      case Opcode::kExpF: return call("expf", exponential);
      case Opcode::kSiluF: return call("siluf", silu);
      case Opcode::kCmpF: return compare(format, operation.predicate, left, right);
      case Opcode::kFPToSI:
      case Opcode::kFPToUI:
        return float_to_integer(format, left, result.bits() == 64 ? ir::kI64 : ir::kI32);
      default: return convert(format, Format(result), left);
    }
  }

  ir::Function& function_;
  const Lacks& lacks_;
  Code code_;
};

}  // namespace

bool has_math_function(std::string_view name) { return find_math_function(name).first != nullptr; }

Status link_library(ir::Module& module) {
  for (size_t i = 0, count = module.functions().size(); i < count; ++i) {
    ir::Function& function = *module.functions()[i];
    if (function.kind != ir::FunctionKind::kHigh || !function.is_declaration()) continue;
    const std::string_view name = function.name_text();
    if (!name.starts_with(kMathPrefix)) continue;
    const auto [math, type] = find_math_function(name.substr(kMathPrefix.size()));
    if (math) HEDDLE_TRY(define(function, *math, Format(type)));
  }
  return {};
}

void replace_by_calls(ir::Module& module, const Lacks& lacks) {
  // By index: routines join the list, and `i64` division uses `i32` division.
  for (size_t i = 0; i < module.functions().size(); ++i) {
    ir::Function& function = *module.functions()[i];
    if (function.kind == ir::FunctionKind::kHigh) Replacer(function, lacks).run();
  }
}

}  // namespace heddle::runtime
