// Gives the functions that other compilers' code can call, or that call it, the System V signature.
//
// The IR passes a struct by its address, and its integers have no sign. The importer notes what
// x86-64 also needs to know (docs/cxx.md), and this pass puts an adapter between each such function
// and the outside. A back end then only has to pass numbers.
#include "ir/builder.h"
#include "ir/clone.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

constexpr unsigned kIntegerRegisters = 6;
constexpr unsigned kFloatRegisters = 8;
constexpr int64_t kWord = 8;

struct Parameter {
  Type type;
  bool is_signed = false;
  /// The rest is for a struct.
  std::optional<int64_t> bytes;
  int64_t alignment = 1;
  bool is_result = false;
  bool is_in_memory = false;
  /// For each eight bytes: `i64`, `f64`, or none if they are only padding.
  Types words;
};

/// A number of the outer signature.
struct Piece {
  Type type;
  /// None for padding.
  std::optional<size_t> parameter;
  int64_t offset = 0;
};

Parameter describe(const Function& function, Value value, Op note) {
  Parameter parameter{.type = function.type(value)};
  if (!note || !(parameter.bytes = function.attribute(note, "by_value"))) return parameter;
  const auto attribute = [&](std::string_view name) {
    return function.attribute(note, name).value_or(0);
  };
  parameter.bytes = std::clamp<int64_t>(*parameter.bytes, 1, kMaxObjectBytes);
  parameter.alignment = function[note].immediates[0];
  parameter.is_result = attribute("result") != 0;
  parameter.is_in_memory = attribute("in_memory") != 0 || *parameter.bytes > 2 * kWord;
  for (int64_t word = 0; word * kWord < *parameter.bytes; ++word) {
    const bool is_integer = parameter.is_in_memory || (attribute("integers") >> word & 1) != 0;
    parameter.words.push_back(is_integer                               ? kI64
                              : (attribute("floats") >> word & 1) != 0 ? kF64
                                                                       : Type());
  }
  return parameter;
}

std::vector<Parameter> describe_definition(const Function& function) {
  std::vector<Parameter> parameters;
  for (const Value value : function.parameters()) {
    Op note;
    for (const Use use : function[value].uses) {
      const bool is_note = function[use.user].opcode == Opcode::kAssumeAlignment;
      if (is_note && function.attribute(use.user, "by_value")) note = use.user;
    }
    parameters.push_back(describe(function, value, note));
  }
  return parameters;
}

std::vector<Parameter> describe_call(const Function& caller, Op call) {
  std::vector<Parameter> parameters;
  const auto signs = static_cast<uint64_t>(caller.attribute(call, "signed").value_or(0));
  for (const Value value : caller[call].operands) {
    const bool is_note = caller.defined_by(value, Opcode::kAssumeAlignment) != nullptr;
    Parameter parameter = describe(caller, value, is_note ? caller[value].op : Op());
    parameter.is_signed = parameters.size() < 64 && (signs >> parameters.size() & 1) != 0;
    parameters.push_back(parameter);
  }
  return parameters;
}

bool is_narrow(Type type) { return type.is_integer() && type.bits() < 32; }

/// A struct goes in registers whole or not at all. To put one on the stack while registers are
/// left, padding takes those.
std::vector<Piece> arrange(std::span<const Parameter> parameters) {
  std::vector<Piece> pieces;
  std::vector<Piece> stacked;
  unsigned integers = 0;
  unsigned floats = 0;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const Parameter& parameter = parameters[index];
    if (parameter.is_result && !parameter.is_in_memory) continue;
    const bool is_split = parameter.bytes && !parameter.is_result;
    const Types words =
        is_split ? parameter.words : Types{is_narrow(parameter.type) ? kI32 : parameter.type};
    const auto is_float = [](Type type) { return type.is_float() || type.is_vector(); };
    const unsigned more_floats = std::ranges::count_if(words, is_float);
    const unsigned more_integers = words.size() - more_floats - std::ranges::count(words, Type());
    const bool fits = !(is_split && parameter.is_in_memory) &&
                      integers + more_integers <= kIntegerRegisters &&
                      floats + more_floats <= kFloatRegisters;
    if (fits) {
      integers += more_integers;
      floats += more_floats;
    } else if (parameter.alignment > kWord && stacked.size() % 2 != 0) {
      stacked.push_back({kI64});
    }
    for (size_t word = 0; word < words.size(); ++word) {
      const Piece piece{is_split && !fits ? kI64 : words[word], index,
                        static_cast<int64_t>(word) * kWord};
      if (piece.type) (fits ? pieces : stacked).push_back(piece);
    }
  }
  if (!stacked.empty()) pieces.insert(pieces.end(), kIntegerRegisters - integers, {kI64});
  pieces.insert(pieces.end(), stacked.begin(), stacked.end());
  return pieces;
}

/// The two signatures of one function, and the code that turns each into the other.
class Adapter {
 public:
  Adapter(std::vector<Parameter> parameters, const Types& results)
      : parameters_(std::move(parameters)), pieces_(arrange(parameters_)), outer_results_(results) {
    if (parameters_.empty() || !parameters_[0].is_result) return;
    result_ = &parameters_[0];
    if (result_->is_in_memory) outer_results_ = {kBuffer};
    for (size_t word = 0; word < result_->words.size() && !result_->is_in_memory; ++word) {
      if (!result_->words[word]) continue;
      outer_results_.push_back(result_->words[word]);
      result_offsets_.push_back(static_cast<int64_t>(word) * kWord);
    }
  }

  void set_outer_signature(Function& function) const {
    for (const Piece& piece : pieces_) function.add_argument(function.entry(), piece.type);
    function.result_types = outer_results_;
  }

  /// Fills `outer`, which others call.
  void call_inward(Function& outer, const Function& inner) const {
    Builder builder(outer);
    builder.place = outer.place;
    Values arguments = make_copies(builder);
    for (size_t i = 0; i < pieces_.size(); ++i) {
      if (!pieces_[i].parameter) continue;
      const Parameter& parameter = parameters_[*pieces_[i].parameter];
      Value& argument = arguments[*pieces_[i].parameter];
      const Value value = outer.parameters()[i];
      if (is_copied(parameter)) {
        builder.store(value, builder.advance(argument, pieces_[i].offset));
      } else {
        argument = is_narrow(parameter.type) ? builder.resize(value, parameter.type, false) : value;
      }
    }
    Values results = outer[builder.call(inner.name, arguments, inner.result_types)].results;
    if (result_ && result_->is_in_memory) results = {arguments[0]};
    for (size_t i = 0; i < result_offsets_.size(); ++i) {
      results.push_back(
          builder.load(outer_results_[i], builder.advance(arguments[0], result_offsets_[i])));
    }
    builder.return_values(results);
  }

  /// Fills `inner`, which our own code calls.
  void call_outward(Function& inner, const Function& outer) const {
    Builder builder(inner);
    builder.place = inner.place;
    const Values copies = make_copies(builder);
    const auto copy = [&](Value to, Value from, const Parameter& parameter) {
      builder.copy(to, from, builder.constant(kI32, *parameter.bytes), 1);
    };
    for (size_t i = 0; i < copies.size(); ++i) {
      if (copies[i] && !parameters_[i].is_result)
        copy(copies[i], inner.parameters()[i], parameters_[i]);
    }
    Values arguments;
    for (const Piece& piece : pieces_) {
      const size_t i = piece.parameter.value_or(0);
      if (!piece.parameter) {
        arguments.push_back(builder.constant(kI64, 0));
      } else if (copies[i]) {
        arguments.push_back(builder.load(piece.type, builder.advance(copies[i], piece.offset)));
      } else {
        const Value value = inner.parameters()[i];
        arguments.push_back(is_narrow(parameters_[i].type)
                                ? builder.resize(value, kI32, parameters_[i].is_signed)
                                : value);
      }
    }
    const Values results = inner[builder.call(outer.name, arguments, outer_results_)].results;
    for (size_t i = 0; i < result_offsets_.size(); ++i) {
      builder.store(results[i], builder.advance(copies[0], result_offsets_[i]));
    }
    if (!result_offsets_.empty()) copy(inner.parameters()[0], copies[0], *result_);
    builder.return_values(result_ ? Values() : results);
  }

 private:
  static bool is_copied(const Parameter& parameter) {
    return parameter.bytes && !(parameter.is_result && parameter.is_in_memory);
  }

  /// A local of whole words for each struct that travels as words.
  Values make_copies(Builder& builder) const {
    Values copies;
    for (const Parameter& parameter : parameters_) {
      copies.push_back(is_copied(parameter)
                           ? builder.local_buffer(parameter.words.size() * kWord,
                                                  std::max(parameter.alignment, kWord))
                           : Value());
    }
    return copies;
  }

  std::vector<Parameter> parameters_;
  std::vector<Piece> pieces_;
  Types outer_results_;
  const Parameter* result_ = nullptr;
  std::vector<int64_t> result_offsets_;
};

void adapt(Module& module, const Function& original, std::vector<Parameter> parameters) {
  const Name name = original.name;
  const bool is_definition = !original.is_declaration();
  const Adapter adapter(std::move(parameters), original.result_types);
  Function& inner = clone_function(original, module, module.unique_symbol(original.name_text()));
  inner.is_public = false;
  module.erase_functions_if([&](const Function& function) { return function.name == name; });
  for (const auto& function : module.functions()) {
    function->walk([&](Op op) {
      if ((*function)[op].symbol == name) (*function)[op].symbol = inner.name;
    });
  }
  Function& outer = module.add_function(name);
  outer.place = inner.place;
  outer.is_public = is_definition;
  adapter.set_outer_signature(outer);
  if (is_definition) return adapter.call_inward(outer, inner);
  adapter.call_outward(inner, outer);
}

}  // namespace

Status apply_system_v(Module& module, const Preferences&) {
  std::vector<std::pair<Name, std::vector<Parameter>>> boundaries;
  SideTable<Name, bool> is_listed;
  const auto list = [&](const Function& function, std::vector<Parameter> parameters) {
    const auto differs = [&](const Parameter& parameter) {
      return parameter.bytes || (function.is_declaration() && is_narrow(parameter.type));
    };
    if (std::ranges::any_of(parameters, differs) &&
        !std::exchange(is_listed[function.name], true)) {
      boundaries.emplace_back(function.name, std::move(parameters));
    }
  };
  for (const auto& function : module.functions()) {
    if (!is_optimizable(*function)) continue;
    if (function->is_public) list(*function, describe_definition(*function));
    function->walk([&](Op op) {
      const OpData& call = (*function)[op];
      const Function* callee =
          call.opcode == Opcode::kCall ? module.find_function(call.symbol) : nullptr;
      if (callee && callee->is_declaration()) list(*callee, describe_call(*function, op));
    });
  }
  for (auto& [name, parameters] : boundaries)
    adapt(module, *module.find_function(name), std::move(parameters));
  return {};
}

}  // namespace heddle::transform
