#include "target/llvm/function_writer.h"

#include "ir/dominance.h"
#include "ir/evaluate.h"
#include "ir/module.h"
#include "support/text.h"
#include "target/llvm/spelling.h"
#include "transform/operations.h"
#include "transform/system_v.h"

namespace heddle::llvm_ir {
namespace {

using namespace ir;
using enum Opcode;

/// A value as LLVM IR names it.
struct Operand {
  Type type;
  std::string text;

  std::string typed() const { return type_name(type) + ' ' + text; }
};

using Operands = std::vector<Operand>;

/// An instruction, or an intrinsic if it starts with `llvm.`.
std::string_view spelling_of(Opcode opcode) {
  switch (opcode) {
    case kAddI: return "add";
    case kSubI: return "sub";
    case kMulI: return "mul";
    case kDivSI: return "sdiv";
    case kDivUI: return "udiv";
    case kRemSI: return "srem";
    case kRemUI: return "urem";
    case kMinSI: return "llvm.smin";
    case kMaxSI: return "llvm.smax";
    case kMinUI: return "llvm.umin";
    case kMaxUI: return "llvm.umax";
    case kAndI: return "and";
    case kOrI: return "or";
    case kXorI: return "xor";
    case kShlI: return "shl";
    case kShrSI: return "ashr";
    case kShrUI: return "lshr";
    case kAbsI: return "llvm.abs";
    case kCtlzI: return "llvm.ctlz";
    case kCttzI: return "llvm.cttz";
    case kCtpopI: return "llvm.ctpop";
    case kAddF: return "fadd";
    case kSubF: return "fsub";
    case kMulF: return "fmul";
    case kDivF: return "fdiv";
    case kNegF: return "fneg";
    case kAbsF: return "llvm.fabs";
    case kSqrtF: return "llvm.sqrt";
    case kExtSI: return "sext";
    case kExtUI: return "zext";
    case kTruncI: return "trunc";
    case kSIToFP: return "sitofp";
    case kUIToFP: return "uitofp";
    case kFPToSI: return "fptosi";
    case kFPToUI: return "fptoui";
    case kExtF: return "fpext";
    case kFPTrunc: return "fptrunc";
    case kBitcast: return "bitcast";
    case kAddress: return "ptrtoint";
    case kFromAddress: return "inttoptr";
    default: unreachable("LLVM has no instruction for this");
  }
}

Type with_element(Type type, Type element) {
  return type.is_vector() ? vector_type(element, type.lanes()) : element;
}

Operand uniform(Type type, int64_t bits) {
  return {type, type.is_vector() ? vector_literal(type, {&bits, 1}) : scalar_literal(type, bits)};
}

/// C widens a `bool` in its register.
std::string parameter_type(Type type) {
  return passed_type_name(type) + (type == kI1 ? " zeroext" : "");
}

/// Several results are one struct.
std::string result_type(const Types& types) {
  std::vector<std::string> names;
  for (const Type type : types) names.push_back(passed_type_name(type));
  if (names.size() > 1) return "{ " + join(names, ", ") + " }";
  return names.empty() ? "void" : names[0];
}

class FunctionWriter {
 public:
  FunctionWriter(const Function& function, Declarations& declarations)
      : function_(function), module_(function.module()), declarations_(declarations) {}

  Result<std::string> write() {
    std::vector<std::string> parameters;
    for (const Value parameter : function_.parameters()) {
      const Type type = function_.type(parameter);
      parameters.push_back(fmt::format("{} {}{}", parameter_type(type), name(parameter),
                                       carrier_of(type) == type ? "" : ".passed"));
    }
    const std::string signature =
        fmt::format("{}{} {}({})", function_.result_types == Types{kI1} ? "zeroext " : "",
                    result_type(function_.result_types), symbol_name(function_.name_text()),
                    join(parameters, ", "));
    if (function_.is_declaration()) return "declare " + signature + '\n';

    text_ =
        fmt::format("define {}{} nounwind {{\n", function_.is_public ? "" : "internal ", signature);
    const Dominance graph(function_);
    for (const Block block : graph.order()) {
      text_ += fmt::format("b{}:\n", block.index);
      if (block == function_.entry()) {
        HEDDLE_TRY(start_entry());
      } else {
        write_phis(block, graph);
      }
      for (const Op op : function_.ops(block)) HEDDLE_TRY(write_operation(op));
    }
    return text_ + "}\n";
  }

 private:
  // ---- Names ----

  std::string name(Value value) const {
    const std::string_view hint = module_.text(function_[value].name);
    const bool is_usable = !hint.empty() && symbol_name(hint)[1] != '"';
    return fmt::format("%{}.{}", is_usable ? hint : "v", value.index);
  }

  /// Constants, addresses of globals and assumptions make no instruction.
  Operand operand(Value value) const {
    const Type type = function_.type(value);
    while (const Op op = function_[value].op) {
      const OpData& data = function_[op];
      if (data.opcode == kConstant) return {type, scalar_literal(type, data.immediates[0])};
      if (data.opcode == kVectorConstant) return {type, vector_literal(type, data.immediates)};
      if (data.opcode == kGlobal) return {type, symbol_name(module_.text(data.symbol))};
      if (!is_transparent(data)) break;
      value = data.operands[function_[value].index];
    }
    return {type, name(value)};
  }

  static bool is_transparent(const OpData& op) {
    return op.opcode == kAssumeAlignment || op.opcode == kAssumeNoAlias || op.opcode == kFragment;
  }

  // ---- Instructions ----

  void line(const std::string& instruction) { text_ += "  " + instruction + '\n'; }

  Operand make(Type type, const std::string& instruction) {
    last_made_at_ = text_.size();
    Operand made{type, fmt::format("%t{}", temporaries_++)};
    line(made.text + " = " + instruction);
    return made;
  }

  /// Gives the value's own name to the instruction that was made last.
  void define(Value value, const Operand& made) {
    text_.replace(last_made_at_ + 2, made.text.size(), name(value));
  }

  Operand binary(std::string_view instruction, const Operand& left, const Operand& right) {
    return make(left.type, fmt::format("{} {}, {}", instruction, left.typed(), right.text));
  }
  Operand cast(Opcode opcode, const Operand& from, Type to) {
    return make(to, fmt::format("{} {} to {}", spelling_of(opcode), from.typed(), type_name(to)));
  }
  Operand compare(Predicate predicate, const Operand& left, const Operand& right) {
    return make(with_element(left.type, kI1),
                fmt::format("{}cmp {} {}, {}", left.type.element().is_float() ? 'f' : 'i',
                            predicate_name(predicate), left.typed(), right.text));
  }
  Operand select(const Operand& condition, const Operand& yes, const Operand& no) {
    return make(yes.type,
                fmt::format("select {}, {}, {}", condition.typed(), yes.typed(), no.typed()));
  }
  Operand freeze(const Operand& value) { return make(value.type, "freeze " + value.typed()); }

  Operand shuffle(const Operand& left, const Operand& right, std::span<const int64_t> lanes) {
    const Type mask = vector_type(kI32, lanes.size());
    return make(vector_type(left.type.element(), lanes.size()),
                fmt::format("shufflevector {}, {}, {} {}", left.typed(), right.typed(),
                            type_name(mask), vector_literal(mask, lanes)));
  }

  Operand intrinsic(const std::string& intrinsic_name, Type result, const Operands& arguments) {
    std::vector<std::string> types;
    std::vector<std::string> typed;
    for (const Operand& argument : arguments) {
      types.push_back(type_name(argument.type));
      typed.push_back(argument.typed());
    }
    const std::string callee =
        fmt::format("{} @{}", result ? type_name(result) : "void", intrinsic_name);
    declarations_.insert(fmt::format("declare {}({})\n", callee, join(types, ", ")));
    const std::string call = fmt::format("call {}({})", callee, join(typed, ", "));
    if (result) return make(result, call);
    line(call);
    return {};
  }

  // ---- Blocks ----

  Status start_entry() {
    for (const Value parameter : function_.parameters()) {
      const Type type = function_.type(parameter);
      if (carrier_of(type) != type) define(parameter, received(type, name(parameter) + ".passed"));
    }
    // A local is one slot for the whole call, wherever it is written.
    std::vector<Op> locals;
    function_.walk([&](Op op) {
      if (function_[op].opcode == kAlloca) locals.push_back(op);
    });
    for (const Op op : locals) {
      const auto bytes = transform::fold_constant(function_, function_[op].operands[0]);
      if (!bytes) return Error(function_.location(op), "a local buffer needs a constant size");
      line(fmt::format("{} = alloca [{} x i8], align {}", name(function_[op].result()), *bytes,
                       function_[op].immediates[0]));
    }
    return {};
  }

  void write_phis(Block block, const Dominance& graph) {
    for (const Value argument : function_[block].arguments) {
      std::vector<std::string> incoming;
      for (const Block from : graph.predecessors(block)) {
        const Value value =
            function_[function_.terminator(from)].operands[function_[argument].index];
        incoming.push_back(fmt::format("[ {}, %b{} ]", operand(value).text, from.index));
      }
      line(fmt::format("{} = phi {} {}", name(argument), type_name(function_.type(argument)),
                       join(incoming, ", ")));
    }
  }

  // ---- Calls ----

  Operand received(Type type, const std::string& text) {
    return make(type,
                fmt::format("bitcast {} {} to {}", passed_type_name(type), text, type_name(type)));
  }

  std::string passed(const Operand& value) {
    if (carrier_of(value.type) == value.type) return value.text;
    return make(value.type,
                fmt::format("bitcast {} to {}", value.typed(), passed_type_name(value.type)))
        .text;
  }

  void write_call(const OpData& op, Operands& arguments) {
    std::string callee = symbol_name(module_.text(op.symbol));
    if (transform::calls_address(module_.text(op.symbol)) && !arguments.empty()) {
      callee = arguments.back().text;
      arguments.pop_back();
    }
    std::vector<std::string> typed;
    for (const Operand& argument : arguments) {
      typed.push_back(parameter_type(argument.type) + ' ' + passed(argument));
    }
    const std::string results = result_type(function_.types(op.results));
    const std::string call = fmt::format("call {} {}({})", results, callee, join(typed, ", "));
    if (op.results.empty()) return line(call);
    const Operand all = make(function_.type(op.result()), call);
    for (const Value result : op.results) {
      const Type type = function_.type(result);
      const Operand one = op.results.size() == 1
                              ? all
                              : make(type, fmt::format("extractvalue {} {}, {}", results, all.text,
                                                       function_[result].index));
      define(result, carrier_of(type) == type ? one : received(type, one.text));
    }
  }

  void write_return(const Operands& values) {
    const std::string results = result_type(function_.result_types);
    if (values.empty()) return line("ret void");
    std::string all = values.size() == 1 ? passed(values[0]) : "poison";
    for (size_t i = 0; values.size() > 1 && i < values.size(); ++i) {
      all = make({}, fmt::format("insertvalue {} {}, {} {}, {}", results, all,
                                 passed_type_name(values[i].type), passed(values[i]), i))
                .text;
    }
    line(fmt::format("ret {} {}", results, all));
  }

  /// A failure goes to standard error, with its place, and traps.
  void write_message(const OpData& op, const Operands& arguments) {
    const bool is_failure = op.opcode == kFail;
    std::string format(module_.text(op.mnemonic));
    std::string rest;
    if (is_failure) {
      format = "%s: error: " + format + '\n';
      rest = ", " + string_constant(module_.location(op.place).text());
    }
    for (const Operand& argument : arguments) rest += ", " + argument.typed();
    const char* const callee = is_failure ? "@dprintf" : "@printf";
    const char* const parameters = is_failure ? "(i32, ptr, ...)" : "(ptr, ...)";
    declarations_.insert(fmt::format("declare i32 {}{}\n", callee, parameters));
    make(kI32, fmt::format("call i32 {} {}({}{}{})", parameters, callee,
                           is_failure ? "i32 2, " : "", string_constant(format), rest));
    if (is_failure) intrinsic("llvm.trap", {}, {});
  }

  std::string string_constant(const std::string& text) {
    const std::string symbol = fmt::format("@.text.{}", declarations_.size());
    declarations_.insert(fmt::format("{} = private constant [{} x i8] {}\n", symbol,
                                     text.size() + 1,
                                     bytes_literal(bytes_of({text.c_str(), text.size() + 1}))));
    return "ptr " + symbol;
  }

  // ---- Operations ----

  Status write_operation(Op handle) {
    const OpData& op = function_[handle];
    if (is_transparent(op) || op.opcode == kConstant || op.opcode == kVectorConstant ||
        op.opcode == kGlobal || op.opcode == kAlloca) {
      return {};
    }
    Operands in;
    for (const Value value : op.operands) in.push_back(operand(value));
    if (write_effect(op, in)) return {};
    const std::optional<Operand> result = op.results.empty() ? std::nullopt : compute(op, in);
    if (!result) {
      return Error(function_.location(handle), "the llvm target cannot express '{}'",
                   info(op.opcode).name);
    }
    define(op.result(), *result);
    return {};
  }

  static std::string access(const OpData& op, Type type, const std::string& what,
                            const Operand& at) {
    return fmt::format("{}{}, {}, align {}", op.has_flag(kVolatile) ? "volatile " : "", what,
                       at.typed(), op.has_flag(kUnaligned) ? 1 : type.element().bytes());
  }

  bool write_effect(const OpData& op, Operands& in) {
    switch (op.opcode) {
      case kBranch: line(fmt::format("br label %b{}", op.successors[0].index)); break;
      case kCondBranch:
        line(fmt::format("br {}, label %b{}, label %b{}", in[0].typed(), op.successors[0].index,
                         op.successors[1].index));
        break;
      case kUnreachable:
        intrinsic("llvm.trap", {}, {});
        line("unreachable");
        break;
      case kReturn: write_return(in); break;
      case kCall: write_call(op, in); break;
      case kPrint:
      case kFail: write_message(op, in); break;
      case kStore: line("store " + access(op, in[0].type, in[0].typed(), in[1])); break;
      case kCopy:
      case kFill: {
        if (in[2].type != kI64) in[2] = cast(kExtUI, in[2], kI64);
        in.push_back(uniform(kI1, op.has_flag(kVolatile) ? 1 : 0));
        // Unlike C's, LLVM's memcpy allows the two to be the same.
        intrinsic(op.opcode == kFill      ? "llvm.memset.p0.i64"
                  : op.has_flag(kOverlap) ? "llvm.memmove.p0.p0.i64"
                                          : "llvm.memcpy.p0.p0.i64",
                  {}, in);
        break;
      }
      default: return false;
    }
    return true;
  }

  std::optional<Operand> compute(const OpData& op, const Operands& in) {
    const Type type = function_.type(op.result());
    const auto lane = [&] {
      if (op.immediates[0] != kDynamic) return uniform(kI32, op.immediates[0]).typed();
      return in.back().typed();
    };
    if (is_arithmetic(op.opcode)) return arithmetic(op, op.opcode, in, type);
    switch (op.opcode) {
      case kLanes:
      case kDivideLanes: return arithmetic(op, op.scalar_opcode(), in, type);
      case kAddress:
      case kFromAddress: return cast(op.opcode, in[0], type);
      case kSelect:
      case kLaneSelect: return select(in[0], in[1], in[2]);
      case kAdvance: return advance(in[0], in[1], op.immediates[0]);
      case kLoad: return make(type, "load " + access(op, type, type_name(type), in[0]));
      case kSplat: {
        const Operand one = make(type, fmt::format("insertelement {} poison, {}, i32 0",
                                                   type_name(type), in[0].typed()));
        return shuffle(one, one, std::vector<int64_t>(type.lanes()));
      }
      case kShuffle: return shuffle(in.front(), in.back(), op.immediates);
      case kExtract: return make(type, fmt::format("extractelement {}, {}", in[0].typed(), lane()));
      case kInsert:
        return make(type,
                    fmt::format("insertelement {}, {}, {}", in[1].typed(), in[0].typed(), lane()));
      case kReduceLanes: {
        std::string_view combiner = spelling_of(op.scalar_opcode());
        if (combiner.starts_with("llvm.")) combiner.remove_prefix(5);
        const Operand total =
            intrinsic(fmt::format("llvm.vector.reduce.{}.{}", combiner, type_suffix(in[0].type)),
                      type, {in[0]});
        return arithmetic(op, op.scalar_opcode(), {in[1], total}, type);
      }
      case kMatrixProduct: return multiply_matrices(in[0], in[1], in[2]);
      default: return std::nullopt;
    }
  }

  Operand advance(const Operand& buffer, Operand count, int64_t stride) {
    if (stride >= 0) {
      return make(kBuffer, fmt::format("getelementptr [{} x i8], {}, {}", stride, buffer.typed(),
                                       count.typed()));
    }
    if (count.type != kI64) count = cast(kExtSI, count, kI64);
    return advance(buffer, binary("mul", count, uniform(kI64, stride)), 1);
  }

  Operand arithmetic(const OpData& op, Opcode opcode, Operands in, Type type) {
    const Operand left = in.front();
    const Operand right = in.back();
    std::optional<uint64_t> known = function_.constant_bits(op.operands.back());
    if (type.is_vector()) known = transform::uniform_bits(function_, op.operands.back());
    const unsigned bits = type.element().bits();
    switch (opcode) {
      case kCmpI:
      case kCmpF: return compare(op.predicate, left, right);
      case kNegI: return binary("sub", uniform(type, 0), left);
      case kNegF: return make(type, "fneg " + left.typed());
      case kShlI:
      case kShrSI:
      case kShrUI: {
        const Operand shifted = binary(spelling_of(opcode), left, right);
        return known && *known < bits ? shifted : freeze(shifted);
      }
      case kDivSI:
      case kRemSI:
        if (known && *known != low_mask(bits)) break;
        return divide(opcode, left, right);
      case kMinNumF:
      case kMaxNumF: {
        const Operand is_better =
            compare(opcode == kMinNumF ? Predicate::kOlt : Predicate::kOgt, right, left);
        return select(binary("or", compare(Predicate::kUno, left, left), is_better), right, left);
      }
      case kFPToSI:
      case kFPToUI: return freeze(cast(opcode, left, type));
      // Zero, and the lowest number, are not poison.
      case kAbsI:
      case kCtlzI:
      case kCttzI: in.push_back(uniform(kI1, 0)); break;
      default: break;
    }
    if (info(opcode).form == Form::kCast) return cast(opcode, left, type);
    const std::string_view spelling = spelling_of(opcode);
    if (!spelling.starts_with("llvm.")) return binary(spelling, left, right);
    return intrinsic(fmt::format("{}.{}", spelling, type_suffix(type)), type, in);
  }

  /// The lowest number divided by -1 wraps in High IR, and is undefined in LLVM.
  Operand divide(Opcode opcode, const Operand& dividend, const Operand& divisor) {
    const Type type = dividend.type;
    // The only divisor of one bit is -1.
    if (type.element() == kI1)
      return binary("and", dividend, uniform(type, opcode == kDivSI ? 1 : 0));
    const Operand negates = compare(Predicate::kEq, divisor, uniform(type, -1));
    Operand result =
        binary(spelling_of(opcode), dividend, select(negates, uniform(type, 1), divisor));
    if (opcode == kRemSI) return result;
    return select(negates, binary("sub", uniform(type, 0), dividend), result);
  }

  /// Of integers: a sum of one outer product for each step of the depth.
  Operand multiply_matrices(Operand left, Operand right, Operand sums) {
    const MatrixShape shape = *matrix_shape(left.type, right.type, sums.type);
    for (Operand* factor : {&left, &right}) {
      const Type wide = with_element(factor->type, sums.type.element());
      if (wide != factor->type) *factor = cast(kExtSI, *factor, wide);
    }
    for (int64_t step = 0; step < shape.depth; ++step) {
      std::vector<int64_t> column;
      std::vector<int64_t> row;
      for (int64_t lane = 0; lane < sums.type.lanes(); ++lane) {
        column.push_back(lane / shape.columns * shape.depth + step);
        row.push_back(step * shape.columns + lane % shape.columns);
      }
      const Operand spread = shuffle(left, left, column);
      sums = binary("add", sums, binary("mul", spread, shuffle(right, right, row)));
    }
    return sums;
  }

  const Function& function_;
  const Module& module_;
  Declarations& declarations_;
  std::string text_;
  size_t last_made_at_ = 0;
  unsigned temporaries_ = 0;
};

}  // namespace

Result<std::string> write_function(const Function& function, Declarations& declarations) {
  return FunctionWriter(function, declarations).write();
}

}  // namespace heddle::llvm_ir
