#include "ir/verify_operation.h"

#include "ir/message.h"
#include "ir/text.h"
#include "ir/text/syntax.h"
#include "ir/verify_vector.h"

namespace heddle::ir {
namespace {

constexpr int64_t kMaxAlignment = 1 << 16;

bool is_sized_integer(Type type) { return type.is_integer() && !type.is_index_or_offset(); }

class OperationVerifier {
 public:
  OperationVerifier(const Function& function, Op op)
      : function_(function),
        module_(function.module()),
        handle_(op),
        op_(function[op]),
        operands_(function.types(op_.operands)),
        results_(function.types(op_.results)) {}

  Status run() const {
    HEDDLE_TRY(
        require(!(op_.flags & ~allowed_flags(op_.opcode)), "has a flag that it cannot have"));
    HEDDLE_TRY(check_counts());
    if (op_.form() <= Form::kSelect) return check_scalar();
    if (op_.form() <= Form::kScope) return check_structured();
    if (op_.form() <= Form::kCall) return check_transfer();
    if (op_.form() <= Form::kSymbolValue) return check_buffer();
    if (op_.form() <= Form::kViewStore) return check_view();
    if (is_vector_form(op_.form())) {
      const std::string problem = vector_problem(function_, op_);
      return require(problem.empty(), problem);
    }
    if (op_.form() <= Form::kWriteFlow) return check_pipeline();
    if (op_.form() == Form::kLock) return signature({kI32, kI32}, {});
    if (op_.form() == Form::kMessage) return check_message();
    return check_instruction();
  }

 private:
  Error fail(std::string_view problem) const {
    return Error(function_.location(handle_), "'{}' {}", name_of(function_, op_), problem);
  }

  Status check_message() const {
    const Result<Format> format = Format::parse(module_.text(op_.mnemonic));
    if (!format.ok()) return Error(function_.location(handle_), "{}", format.error().message());
    if (op_.opcode == Opcode::kFail && !format->arguments().empty()) {
      return fail("cannot have conversions in its text");
    }
    Types wanted;
    for (const Format::Argument each : format->arguments()) wanted.push_back(type_of(each));
    return signature(wanted, {});
  }

  Status require(bool holds, std::string_view problem) const {
    return holds ? Status() : fail(problem);
  }

  std::string text(const Types& types) const {
    std::string list;
    for (const Type type : types) list += (list.empty() ? "" : ", ") + print(module_, type);
    return "(" + list + ")";
  }

  Status match(std::string_view what, const Types& actual, const Types& wanted) const {
    if (actual == wanted) return {};
    return fail(fmt::format("needs {} {}, but has {}", what, text(wanted), text(actual)));
  }

  Status signature(const Types& operands, const Types& results) const {
    HEDDLE_TRY(match("operands", operands_, operands));
    return match("results", results_, results);
  }

  /// The first operand's and result's types, or no type: a wrong count then fails as a mismatch.
  Type operand(size_t index = 0) const {
    return index < operands_.size() ? operands_[index] : Type();
  }
  Type result() const { return results_.empty() ? Type() : results_[0]; }

  Status check_counts() const {
    const std::string_view pattern = pattern_of(op_.form());
    const auto count = [&](char item) -> size_t { return std::ranges::count(pattern, item); };
    const size_t immediates = has_variant(op_.form()) ? 1 : count('#');
    const bool fits = op_.immediates.size() == immediates && op_.successors.size() == count('^') &&
                      op_.operands.size() >= count('%');
    return require((pattern.empty() || fits) && op_.is(kHasRegions) != op_.regions.empty(),
                   "is malformed");
  }

  Status check_scalar() const {
    const Form form = op_.form();
    const bool on_floats = form >= Form::kFloatUnary && form <= Form::kFloatCompare;
    const bool compares = form == Form::kIntCompare || form == Form::kFloatCompare;
    const Type type = compares ? operand() : result();
    switch (form) {
      case Form::kNothing: return signature({}, {});
      case Form::kConstant:
        HEDDLE_TRY(signature({}, {type}));
        return require(type.is_number() && op_.immediates.size() == 1 &&
                           fits_unsigned(op_.immediates[0], type.bits()),
                       "needs a number that fits its type");
      case Form::kCast:
        HEDDLE_TRY(signature({operand()}, {type}));
        if (is_valid_cast(op_.opcode, operand(), type)) return {};
        return fail(fmt::format("cannot convert {} to {}", print(module_, operand()),
                                print(module_, type)));
      case Form::kIndexScale: return signature({kIndex, kOffset}, {kOffset});
      case Form::kSelect: return signature({kI1, type, type}, {type});
      default: break;
    }
    if (!(on_floats ? type.is_float() : type.is_integer())) {
      return fail(fmt::format("works on {}, not on {}", on_floats ? "floats" : "integers",
                              print(module_, type)));
    }
    if (form == Form::kIntUnary || form == Form::kFloatUnary) return signature({type}, {type});
    if (!compares) return signature({type, type}, {type});
    if (!is_valid_predicate(op_.predicate, on_floats))
      return fail(fmt::format("has no predicate '{}'", predicate_name(op_.predicate)));
    return signature({type, type}, {kI1});
  }

  Types arguments(Block block) const { return function_.types(function_[block].arguments); }

  Status check_regions(size_t count, const Types& first, const Types& others) const {
    HEDDLE_TRY(require(op_.regions.size() == count, "has the wrong number of regions"));
    for (size_t i = 0; i < count; ++i) {
      HEDDLE_TRY(match("region arguments", arguments(op_.regions[i]), i == 0 ? first : others));
    }
    return {};
  }

  static Types joined(Types first, const Types& second) {
    first.append(second);
    return first;
  }

  Status check_structured() const {
    switch (op_.form()) {
      case Form::kIf:
        HEDDLE_TRY(match("operands", operands_, {kI1}));
        return check_regions(2, {}, {});
      case Form::kFor:
        HEDDLE_TRY(match("operands", operands_, joined({kIndex, kIndex, kIndex}, results_)));
        HEDDLE_TRY(require(function_.constant_signed(op_.operands[2]).value_or(1) > 0,
                           "needs a step above zero"));
        return check_regions(1, joined({kIndex}, results_), {});
      case Form::kWhile: return check_regions(2, operands_, results_);
      case Form::kSwitch: return check_switch();
      default: HEDDLE_TRY(match("operands", operands_, {})); return check_regions(1, {}, {});
    }
  }

  Status check_switch() const {
    HEDDLE_TRY(require(operands_.size() == 1 && operand().is_integer(), "needs an integer"));
    const auto& keys = op_.immediates;
    HEDDLE_TRY(require(std::ranges::adjacent_find(keys, std::greater_equal()) == keys.end(),
                       "needs its keys in rising order, each once"));
    const auto fits = [&](int64_t key) { return fits_signed(key, operand().bits()); };
    HEDDLE_TRY(
        require(std::ranges::all_of(keys, fits), "has a key outside its type's signed range"));
    return check_regions(keys.size() + 1, {}, {});
  }

  Status check_transfer() const {
    const Op parent = function_[op_.block].parent;
    const Types parent_results = parent ? function_.types(function_[parent].results) : Types();
    const bool in_while = parent && function_[parent].opcode == Opcode::kWhile;
    const bool in_test = in_while && function_[parent].regions[0] == op_.block;
    switch (op_.opcode) {
      case Opcode::kYield:
        HEDDLE_TRY(require(bool(parent), "must end a region"));
        HEDDLE_TRY(require(!in_test, "cannot end this region, which needs 'scf.condition'"));
        return signature(in_while ? function_.types(function_[parent].operands) : parent_results,
                         {});
      case Opcode::kCondition:
        HEDDLE_TRY(require(in_test, "must end the first region of an 'scf.while'"));
        return signature(joined({kI1}, parent_results), {});
      case Opcode::kLeave: return check_leave();
      case Opcode::kReturn:
        HEDDLE_TRY(require(function_.kind != FunctionKind::kPipeline, "cannot end a pipeline"));
        return signature(function_.result_types, {});
      case Opcode::kBranch:
        HEDDLE_TRY(require(op_.successors.size() == 1, "needs one target"));
        return signature(arguments(op_.successors[0]), {});
      case Opcode::kCondBranch:
        HEDDLE_TRY(check_targets_take_nothing());
        return signature({function_.kind == FunctionKind::kLow ? operand() : kI1}, {});
      default: return check_call();
    }
  }

  Status check_targets_take_nothing() const {
    for (const Block target : op_.successors) {
      HEDDLE_TRY(require(arguments(target).empty(), "cannot go to a block that has arguments"));
    }
    return {};
  }

  Status check_leave() const {
    HEDDLE_TRY(require(op_.successors.size() == 1, "needs one target"));
    for (Block block = op_.block; function_[block].parent;) {
      const OpData& owner = function_[function_[block].parent];
      if (block == op_.successors[0] && owner.opcode == Opcode::kScope) {
        return signature(function_.types(owner.results), {});
      }
      block = owner.block;
    }
    return fail("must name an 'scf.scope' that encloses it");
  }

  Error undefined(std::string_view kind) const {
    return Error(function_.location(handle_), "no {} is called '@{}'", kind,
                 module_.text(op_.symbol));
  }

  Status check_call() const {
    const Function* callee = module_.find_function(op_.symbol);
    if (!callee) return undefined("function");
    HEDDLE_TRY(require(callee->kind != FunctionKind::kPipeline, "cannot call a pipeline"));
    if (callee->kind == FunctionKind::kLow) {
      // Which registers hold which types is for the target to check.
      return require(operands_.size() == callee->parameters().size() &&
                         results_.size() == callee->result_types.size(),
                     "needs as many arguments and results as its callee has registers for them");
    }
    return signature(callee->types(callee->parameters()), callee->result_types);
  }

  Status check_buffer() const {
    const Form form = op_.form();
    if (form != Form::kAdvance && !op_.immediates.empty()) {
      HEDDLE_TRY(require(is_valid_alignment(op_.immediates[0]),
                         "needs an alignment that is a power of two, at most 65536"));
    }
    // Counts and sizes may be any integer.
    const Type count =
        !operands_.empty() && operands_.back().is_integer() ? operands_.back() : kI64;
    switch (form) {
      case Form::kAlloca: return signature({count}, {kBuffer});
      case Form::kAdvance: return signature({kBuffer, count}, {kBuffer});
      case Form::kLoad:
        HEDDLE_TRY(require(result().is_storable(), "needs a type that memory can hold"));
        return signature({kBuffer}, {result()});
      case Form::kStore:
        HEDDLE_TRY(require(operand().is_storable(), "needs a type that memory can hold"));
        return signature({operand(), kBuffer}, {});
      case Form::kCopy: return signature({kBuffer, kBuffer, count}, {});
      case Form::kFill: return signature({kBuffer, kI8, count}, {});
      case Form::kAssumeAlignment: return signature({kBuffer}, {kBuffer});
      case Form::kAssumeNoAlias:
        HEDDLE_TRY(require(std::ranges::count(operands_, kBuffer) == std::ssize(operands_),
                           "works on buffers"));
        return signature(operands_, operands_);
      default: return check_symbol_value();
    }
  }

  Status check_symbol_value() const {
    if (op_.opcode == Opcode::kGlobal) {
      if (!module_.find_global(op_.symbol)) return undefined("global");
      return signature({}, {kBuffer});
    }
    const Config* config = module_.find_config(op_.symbol);
    if (!config) return undefined("configuration value");
    return signature({}, {config->type});
  }

  /// As `signature`, with an `index` operand for each dynamic extent in `mentioned`.
  Status signature_with_extents(Types operands, const Types& results,
                                const Types& mentioned) const {
    for (const Type type : mentioned) {
      const size_t count = type.has_shape() ? module_.shape(type).dynamic_extents() : 0;
      for (size_t i = 0; i < count; ++i) operands.push_back(kIndex);
    }
    return signature(operands, results);
  }

  Status require_kind(Type type, TypeKind kind) const {
    if (type.kind() == kind) return {};
    return fail(fmt::format("needs a {}, not {}", type_keyword(kind), print(module_, type)));
  }

  Status check_view() const {
    const bool is_store = op_.form() == Form::kViewStore;
    const Type view = op_.form() == Form::kView ? result() : operand(is_store ? 1 : 0);
    HEDDLE_TRY(require_kind(view, TypeKind::kView));
    if (op_.form() == Form::kView)
      return signature_with_extents({kBuffer, kOffset}, {view}, {view});

    const Shape& shape = module_.shape(view);
    if (op_.immediates.size() != shape.rank()) {
      return fail(fmt::format("has {} index(es) for a view of {} dimension(s)",
                              op_.immediates.size(), shape.rank()));
    }
    const unsigned lanes = (is_store ? operand() : result()).lanes();
    const bool is_vector = (is_store ? operand() : result()).is_vector();
    const Type moved = is_vector ? vector_type(shape.element, lanes) : shape.element;
    HEDDLE_TRY(require(!is_vector || shape.strides.empty() || shape.strides.back() == 1,
                       "needs a view whose last dimension is dense"));
    Types operands = is_store ? Types{moved, view} : Types{view};
    for (size_t i = 0; i < shape.rank(); ++i) {
      const int64_t index = op_.immediates[i];
      if (index == kDynamic) {
        operands.push_back(kIndex);
      } else if (shape.extents[i] != kDynamic && index >= shape.extents[i]) {
        return fail(fmt::format("has index {} in a dimension of {}", index, shape.extents[i]));
      }
    }
    return signature_with_extents(operands, is_store ? Types{} : Types{moved}, {view});
  }

  Status check_pipeline() const {
    if (op_.form() == Form::kGroupCreate) return signature({kIndex}, {kGroup});
    if (op_.form() == Form::kSplit || op_.form() == Form::kArrange) return check_derived_view();
    for (const Type type : results_) HEDDLE_TRY(require_kind(type, TypeKind::kFlow));
    if (op_.form() == Form::kStage || op_.form() == Form::kReduce) return check_stage();

    const Type first = operand();
    const bool reads_view = op_.form() == Form::kScatter || op_.form() == Form::kBroadcast;
    HEDDLE_TRY(require_kind(first, reads_view ? TypeKind::kView : TypeKind::kFlow));
    if (reads_view) return signature_with_extents({first, kGroup}, {result()}, {first, result()});
    if (op_.form() == Form::kCapacity) {
      return signature_with_extents({first, kIndex}, {first}, {first, first});
    }
    if (op_.form() == Form::kWriteFlow) {
      HEDDLE_TRY(require_kind(operand(1), TypeKind::kView));
      return signature_with_extents({first, operand(1)}, {}, {first, operand(1)});
    }
    HEDDLE_TRY(require(can_combine(op_.scalar_opcode(), module_.shape(first).element),
                       "cannot combine these elements with that operation"));
    return signature_with_extents({first}, {first}, {first});
  }

  Status check_derived_view() const {
    HEDDLE_TRY(require_kind(operand(), TypeKind::kView));
    HEDDLE_TRY(require_kind(result(), TypeKind::kView));
    const Shape& from = module_.shape(operand());
    const Shape& to = module_.shape(result());
    HEDDLE_TRY(require(from.element == to.element, "cannot change the type of the elements"));
    HEDDLE_TRY(require(to.strides.empty(), "works out the strides of its result by itself"));
    Types operands = {operand()};
    if (op_.form() == Form::kArrange) {
      const size_t numbers = op_.immediates.size();
      HEDDLE_TRY(require(numbers == 2 * to.rank() || numbers == 2 * to.rank() + from.rank(),
                         "needs a start for each dimension of its operand, or none"));
      for (size_t i = 0; i < numbers; ++i) {
        const int64_t number = op_.immediates[i];
        if (i < 2 * to.rank() && i % 2 == 0) {
          HEDDLE_TRY(require(number >= 0 && number < std::ssize(from.extents),
                             "walks a dimension that its operand lacks"));
        }
        if (number == kDynamic) operands.push_back(kIndex);
      }
    }
    return signature_with_extents(operands, {result()}, {operand(), result()});
  }

  Status check_stage() const {
    const bool is_reduce = op_.form() == Form::kReduce;
    const Types listed(operands_.from(0).first(first_extent(function_, handle_)));
    const size_t second_group = is_reduce && !op_.immediates.empty() ? op_.immediates[0] + 1 : 0;
    HEDDLE_TRY(require(second_group < listed.size(), "needs a group and flows"));
    for (size_t i = 0; i < listed.size(); ++i) {
      const bool is_group = i == 0 || i == second_group;
      if (i > second_group && listed[i].is_number()) continue;
      HEDDLE_TRY(require_kind(listed[i], is_group ? TypeKind::kGroup : TypeKind::kFlow));
    }
    return signature_with_extents(listed, results_, joined(listed, results_));
  }

  Status check_instruction() const {
    for (const Type type : joined(operands_, results_)) {
      HEDDLE_TRY(require_kind(type, TypeKind::kRegister));
    }
    return check_targets_take_nothing();
  }

  const Function& function_;
  const Module& module_;
  Op handle_;
  const OpData& op_;
  Types operands_;
  Types results_;
};

}  // namespace

bool is_valid_cast(Opcode opcode, Type from, Type to) {
  const bool integers = is_sized_integer(from) && is_sized_integer(to);
  const bool floats = from.is_float() && to.is_float();
  switch (opcode) {
    case Opcode::kExtSI:
    case Opcode::kExtUI: return integers && from.bits() < to.bits();
    case Opcode::kTruncI: return integers && from.bits() > to.bits();
    case Opcode::kSIToFP:
    case Opcode::kUIToFP: return from.is_integer() && to.is_float();
    case Opcode::kFPToSI:
    case Opcode::kFPToUI: return from.is_float() && to.is_integer();
    case Opcode::kExtF: return floats && from.bits() < to.bits();
    case Opcode::kFPTrunc: return floats && from.bits() > to.bits();
    case Opcode::kBitcast: return from.is_number() && to.is_number() && from.bits() == to.bits();
    case Opcode::kIndexCast: return from.is_integer() && to.is_integer() && !integers;
    case Opcode::kAddress: return from == kBuffer && (to == kI32 || to == kI64);
    case Opcode::kFromAddress: return (from == kI32 || from == kI64) && to == kBuffer;
    default: unreachable("not a cast");
  }
}

bool is_valid_predicate(Predicate predicate, bool on_floats) {
  if (on_floats) return predicate >= Predicate::kUlt;
  return predicate >= Predicate::kEq && predicate <= Predicate::kUge;
}

bool can_combine(Opcode combiner, Type element) {
  const OpInfo& about = info(combiner);
  return element.is_number() && !(about.traits & kMayFault) &&
         about.form == (element.is_float() ? Form::kFloatBinary : Form::kIntBinary);
}

bool is_valid_alignment(int64_t alignment) {
  return alignment <= kMaxAlignment && alignment > 0 && std::has_single_bit<uint64_t>(alignment);
}

Status verify_operation(const Function& function, Op op) {
  return OperationVerifier(function, op).run();
}

}  // namespace heddle::ir
