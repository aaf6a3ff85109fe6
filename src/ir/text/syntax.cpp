#include "ir/text/syntax.h"

#include "ir/module.h"

namespace heddle::ir {
namespace {

// In the order of TypeKind.
constexpr std::string_view kTypeKeywords[] = {
    "<none>", "i1",  "i8",  "i16",    "i32",   "i64",  "index",         "offset", "f16",
    "bf16",   "f32", "f64", "buffer", "group", "view", "pipeline.flow", "vector", "reg"};
static_assert(std::size(kTypeKeywords) == static_cast<size_t>(TypeKind::kRegister) + 1);

constexpr std::pair<Opcode, std::string_view> kLowNames[] = {
    {Opcode::kBranch, "low.br"},
    {Opcode::kCondBranch, "low.cond_br"},
    {Opcode::kReturn, "return"},
    {Opcode::kUnreachable, "unreachable"},
};

}  // namespace

std::string_view pattern_of(Form form) {
  switch (form) {
    case Form::kIntUnary:
    case Form::kFloatUnary: return "% : R";
    case Form::kIntBinary:
    case Form::kFloatBinary: return "%, % : R";
    case Form::kIntCompare:
    case Form::kFloatCompare: return "P, %, % : T0";
    case Form::kCast: return "% : T0 to R";
    case Form::kIndexScale: return "%, % : T0, T1 -> R";
    case Form::kSelect: return "%, %, % : R";
    case Form::kCondBranch: return "%, ^, ^";
    case Form::kAlloca: return "align(#) % : R";
    case Form::kAdvance: return "%[% * #] : T1";
    case Form::kLoad: return "% : R";
    case Form::kStore: return "%, % : T0";
    case Form::kCopy:
    case Form::kFill: return "%, %, % align(#) : T2";
    case Form::kAssumeAlignment: return "% {minimum_alignment = #} : R";
    case Form::kSymbolValue: return "@ : R";
    case Form::kView: return "%[%] : T0 -> R";
    case Form::kSplat: return "% : R";
    case Form::kLaneSelect: return "%, %, % : R";
    case Form::kReduceLanes: return "%, % : T0, R";
    case Form::kFlushed: return "%, % : R";
    case Form::kGather: return "%[%] : T1 -> R";
    case Form::kFragment: return "% shape [%, %] : R";
    case Form::kMatrixProduct: return "%, %, % : T0, T1, R";
    case Form::kGroupCreate: return "% : T0 -> R";
    case Form::kScatter: return "% across % : T0, T1 -> R";
    case Form::kBroadcast: return "% on % : T0, T1 -> R";
    case Form::kSplit: return "% : T0 -> R";
    case Form::kCapacity: return "% capacity % : (T0, T1) -> R";
    case Form::kFold: return "% : R";
    case Form::kWriteFlow: return "% to % : T0, T1";
    case Form::kLock: return "%, %";
    default: return {};
  }
}

std::string_view lanes_pattern(Opcode scalar) {
  const Form form = info(scalar).form;
  return implied_result(form) ? "P, %, % : T0 -> R" : pattern_of(form);
}

std::string_view bare_name(Opcode opcode) {
  const std::string_view name = info(opcode).name;
  return name.substr(name.find('.') + 1);
}

std::string name_of(const Function& function, const OpData& op) {
  if (op.opcode == Opcode::kInstruction) return std::string(function.module().text(op.mnemonic));
  if (function.kind == FunctionKind::kLow && !low_name(op.opcode).empty()) {
    return std::string(low_name(op.opcode));
  }
  if (op.form() == Form::kLanes) return "vector." + std::string(bare_name(op.scalar_opcode()));

  const bool is_given = op.form() == Form::kConstant || op.form() == Form::kViewLoad;
  const Values& subjects = is_given ? op.results : op.operands;
  const Type subject = subjects.empty() ? Type() : function.type(subjects[0]);
  if (subject.is_vector() && (op.form() == Form::kViewLoad || op.form() == Form::kViewStore)) {
    return "vector." + std::string(bare_name(op.opcode));
  }
  const OpInfo& about = info(op.opcode);
  return std::string(subject.is_index_or_offset() && !about.index_name.empty() ? about.index_name
                                                                               : about.name);
}

bool has_variant(Form form) {
  return form == Form::kFold || form == Form::kReduceLanes || form == Form::kFlushed ||
         form == Form::kFragment;
}

Type implied_result(Form form) {
  if (form == Form::kIntCompare || form == Form::kFloatCompare) return kI1;
  return form == Form::kAdvance ? kBuffer : Type();
}

bool carries_extents(Form form) {
  return (form >= Form::kView && form <= Form::kViewStore) ||
         (form >= Form::kScatter && form <= Form::kWriteFlow);
}

size_t first_extent(const Function& function, Op op) {
  const OpData& data = function[op];
  const size_t dynamic_indexes = std::ranges::count(data.immediates, kDynamic);
  switch (data.form()) {
    case Form::kArrange:
    case Form::kViewLoad: return 1 + dynamic_indexes;
    case Form::kViewStore: return 2 + dynamic_indexes;
    case Form::kStage:
    case Form::kReduce: {
      size_t extents = 0;
      for (const Values* values : {&data.operands, &data.results}) {
        for (const Type type : function.types(*values)) {
          if (type.kind() != TypeKind::kFlow) continue;
          extents += std::ranges::count(function.module().shape(type).extents, kDynamic);
        }
      }
      return data.operands.size() - std::min<size_t>(extents, data.operands.size());
    }
    default:
      return carries_extents(data.form()) ? std::ranges::count(pattern_of(data.form()), '%')
                                          : data.operands.size();
  }
}

std::string_view type_keyword(TypeKind kind) { return kTypeKeywords[static_cast<size_t>(kind)]; }

TypeKind find_type_keyword(std::string_view keyword) {
  const auto* found = std::ranges::find(kTypeKeywords, keyword);
  return static_cast<TypeKind>(found == std::end(kTypeKeywords) ? 0 : found - kTypeKeywords);
}

std::string_view low_name(Opcode opcode) {
  for (const auto& [terminator, name] : kLowNames) {
    if (terminator == opcode) return name;
  }
  return {};
}

std::optional<Opcode> find_low_name(std::string_view name) {
  for (const auto& [terminator, spelling] : kLowNames) {
    if (spelling == name) return terminator;
  }
  return std::nullopt;
}

}  // namespace heddle::ir
