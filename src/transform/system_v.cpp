// Gives the functions that other compilers' code can call, or that call it, the System V signature.
//
// The IR passes a struct by its address, its integers have no sign, and its function pointers are
// numbers. The importer notes what x86-64 also needs to know (docs/cxx.md), and this pass puts an
// adapter between each such function and the outside. A back end then only has to pass numbers, and
// vectors that fill a register.
#include "transform/system_v.h"

#include "ir/builder.h"
#include "ir/clone.h"
#include "ir/link.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

constexpr unsigned kIntegerRegisters = 6;
constexpr unsigned kFloatRegisters = 8;
constexpr int64_t kWord = 8;
constexpr int64_t kXmmBytes = 16;
constexpr int64_t kYmmBytes = 32;
constexpr int64_t kStackAlignment = 16;
/// Each word of a struct that is passed by value becomes an argument of its own.
constexpr int64_t kMostBytesByValue = 32 << 10;
/// Our function pointers lie below this, and no code does.
constexpr uint64_t kLowestCodeAddress = 1 << 20;

struct Parameter {
  Type type;
  bool is_signed = false;
  /// It is where the call goes, and so stays last.
  bool is_callee = false;
  /// The rest is for a struct or a vector.
  std::optional<int64_t> bytes;
  int64_t alignment = 1;
  bool is_result = false;
  bool is_in_memory = false;
  /// For each eight bytes: `i64`, `f64`, or none if they are only padding. Or else one vector.
  Types words;

  int64_t word_count() const { return (*bytes + kWord - 1) / kWord; }
};

/// A result that is a struct or a vector comes first.
using Parameters = std::vector<Parameter>;

/// A number of the outer signature.
struct Piece {
  Type type;
  /// None for padding.
  std::optional<size_t> parameter;
  int64_t offset = 0;
};

/// The attributes that the importer has put on an operation, if there is one.
struct Notes {
  const Function& function;
  Op op;

  int64_t operator[](std::string_view name) const {
    return op ? function.attribute(op, name).value_or(0) : 0;
  }
  bool has_bit(std::string_view name, size_t bit) const {
    return bit < 64 && ((*this)[name] >> bit & 1) != 0;
  }
};

Parameter describe_struct(Notes notes) {
  Parameter parameter{.type = kBuffer,
                      .bytes = std::clamp<int64_t>(notes["by_value"], 1, kMaxObjectBytes),
                      .alignment = notes.function[notes.op].immediates[0],
                      .is_result = notes["result"] != 0};
  parameter.is_in_memory = notes["in_memory"] != 0 || *parameter.bytes > 2 * kWord;
  if (parameter.is_in_memory) return parameter;
  for (int64_t word = 0; word < parameter.word_count(); ++word) {
    parameter.words.push_back(notes.has_bit("integers", word) ? kI64
                              : notes.has_bit("floats", word) ? kF64
                                                              : Type());
  }
  if (notes["vector"] != 0 && parameter.words.size() == 2) parameter.words = {vector_type(kI64, 2)};
  return parameter;
}

Parameter describe_value(Type type, bool is_int128, int64_t register_bytes) {
  if (!type.is_vector() || !type.is_storable()) return {.type = type};
  const int64_t bytes = std::bit_ceil(type.bytes());
  Parameter parameter{.type = type, .bytes = bytes, .alignment = bytes};
  if (bytes > register_bytes) {
    parameter.is_in_memory = true;
  } else if (is_int128 && bytes == 2 * kWord) {
    parameter.words = {kI64, kI64};
  } else if (bytes >= kXmmBytes) {
    parameter.words = {bytes == type.bytes() ? type : vector_type(kI64, bytes / kWord)};
  } else {
    parameter.words = {bytes == kWord || type.element().is_float() ? kF64 : kI64};
  }
  return parameter;
}

/// `values` are a call's operands, or the function's own parameters.
Parameters describe(Notes notes, const Values& values, const Types& results,
                    int64_t register_bytes) {
  const Function& function = notes.function;
  const auto notes_struct = [&](Op op) {
    return op && function[op].opcode == Opcode::kAssumeAlignment &&
           function.attribute(op, "by_value");
  };
  const bool is_call = notes.op && function[notes.op].opcode == Opcode::kCall;
  Parameters parameters;
  for (const Value value : values) {
    Op note = function[value].op;
    for (const Use use : function[value].uses) {
      if (!is_call && notes_struct(use.user)) note = use.user;
    }
    const size_t index = parameters.size();
    parameters.push_back(
        notes_struct(note)
            ? describe_struct({function, note})
            : describe_value(function.type(value), notes.has_bit("int128", index), register_bytes));
    parameters.back().is_signed = notes.has_bit("signed", index);
  }
  if (results.size() != 1) return parameters;
  Parameter result = describe_value(results[0], notes["returns_int128"] != 0, register_bytes);
  result.is_result = true;
  if (result.bytes) parameters.insert(parameters.begin(), result);
  return parameters;
}

/// A definition's notes are on a constant at its start.
Notes notes_of(const Function& function) {
  for (const Op op : function.ops(function.entry())) {
    if (function[op].opcode == Opcode::kConstant && !function[op].attributes.empty()) {
      return {function, op};
    }
  }
  return {function, {}};
}

Status check_size(const Parameters& parameters, const Function& callee, const Location& location) {
  int64_t total = 0;
  for (const Parameter& parameter : parameters) {
    if (parameter.bytes && !parameter.is_result)
      total += std::max(*parameter.bytes, parameter.alignment);
  }
  if (total <= kMostBytesByValue) return {};
  return Error(location, "'{}' takes {} bytes by value, but at most {} can pass between objects",
               callee.name_text(), total, kMostBytesByValue)
      .hint("pass a reference, or make the function static");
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
    if (parameter.is_callee || (parameter.is_result && !parameter.is_in_memory)) continue;
    const bool is_split = parameter.bytes && !parameter.is_result;
    const Type whole = parameter.is_result ? kBuffer : parameter.type;
    Types words = is_split ? parameter.words : Types{is_narrow(whole) ? kI32 : whole};
    const auto is_float = [](Type type) { return type.is_float() || type.is_vector(); };
    const unsigned more_floats = std::ranges::count_if(words, is_float);
    const unsigned more_integers = words.size() - more_floats - std::ranges::count(words, Type());
    const bool fits = !(is_split && parameter.is_in_memory) &&
                      integers + more_integers <= kIntegerRegisters &&
                      floats + more_floats <= kFloatRegisters;
    if (fits) {
      integers += more_integers;
      floats += more_floats;
    } else if (is_split) {
      while (stacked.size() * kWord % parameter.alignment != 0) stacked.push_back({kI64});
      words.clear();
      while (std::ssize(words) < parameter.word_count()) words.push_back(kI64);
    }
    for (size_t word = 0; word < words.size(); ++word) {
      const Piece piece{words[word], index, static_cast<int64_t>(word) * kWord};
      if (piece.type) (fits ? pieces : stacked).push_back(piece);
    }
  }
  if (!stacked.empty()) pieces.insert(pieces.end(), kIntegerRegisters - integers, {kI64});
  pieces.insert(pieces.end(), stacked.begin(), stacked.end());
  if (!parameters.empty() && parameters.back().is_callee) {
    pieces.push_back({kBuffer, parameters.size() - 1});
  }
  return pieces;
}

/// The two signatures of one function, and the code that turns each into the other.
class Adapter {
 public:
  Adapter(Parameters parameters, const Types& results)
      : parameters_(std::move(parameters)), pieces_(arrange(parameters_)), outer_results_(results) {
    if (parameters_.empty() || !parameters_[0].is_result) return;
    result_ = parameters_[0];
    outer_results_ = result_->is_in_memory ? Types{kBuffer} : Types();
    for (size_t word = 0; word < result_->words.size(); ++word) {
      if (!result_->words[word]) continue;
      outer_results_.push_back(result_->words[word]);
      result_offsets_.push_back(static_cast<int64_t>(word) * kWord);
    }
  }

  /// Whether a back end would pass the function's own signature in the same way.
  bool is_idle(const Function& function) const {
    const auto is_plain = [&](const Parameter& parameter) {
      if (parameter.bytes) return parameter.words == Types{parameter.type};
      return !function.is_declaration() || !is_narrow(parameter.type);
    };
    const auto is_stacked_vector = [&](const Piece& piece) {
      return piece.offset != 0 && parameters_[*piece.parameter].bytes;
    };
    return std::ranges::all_of(parameters_, is_plain) &&
           std::ranges::none_of(pieces_, is_stacked_vector);
  }

  /// Whether the callee may count on a stack that is aligned better than ours.
  bool needs_aligned_stack() const {
    return std::ranges::any_of(pieces_, [&](const Piece& piece) {
      return piece.offset != 0 && parameters_[*piece.parameter].alignment > kStackAlignment;
    });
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
    Values passed;
    for (size_t i = returns_vector() ? 1 : 0; i < parameters_.size(); ++i) {
      const Type type = parameters_[i].type;
      passed.push_back(is_vector(parameters_[i]) ? builder.load(type, arguments[i]) : arguments[i]);
    }
    Values results = outer[builder.call(inner.name, passed, inner.result_types)].results;
    if (returns_vector()) builder.store(std::exchange(results, {})[0], arguments[0]);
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
    Values given;
    if (returns_vector()) given.push_back(copies[0] ? copies[0] : make_copy(builder, *result_));
    given.append(inner.parameters());
    const auto copy = [&](Value to, Value from, const Parameter& parameter) {
      builder.copy(to, from, builder.constant(kI32, *parameter.bytes), 1);
    };
    for (size_t i = 0; i < copies.size(); ++i) {
      if (!copies[i] || parameters_[i].is_result) continue;
      if (is_vector(parameters_[i])) {
        builder.store(given[i], copies[i]);
      } else {
        copy(copies[i], given[i], parameters_[i]);
      }
    }
    Values arguments;
    for (const Piece& piece : pieces_) {
      const size_t i = piece.parameter.value_or(0);
      if (!piece.parameter) {
        arguments.push_back(builder.constant(kI64, 0));
      } else if (copies[i]) {
        arguments.push_back(builder.load(piece.type, builder.advance(copies[i], piece.offset)));
      } else {
        const Value value = given[i];
        arguments.push_back(is_narrow(parameters_[i].type)
                                ? builder.resize(value, kI32, parameters_[i].is_signed)
                                : value);
      }
    }
    Values results = inner[builder.call(outer.name, arguments, outer_results_)].results;
    for (size_t i = 0; i < result_offsets_.size(); ++i) {
      builder.store(results[i], builder.advance(copies[0], result_offsets_[i]));
    }
    if (result_) results.clear();
    if (returns_vector()) {
      results.push_back(builder.load(result_->type, given[0]));
    } else if (!result_offsets_.empty()) {
      copy(given[0], copies[0], *result_);
    }
    builder.return_values(results);
  }

 private:
  static bool is_copied(const Parameter& parameter) {
    return parameter.bytes && !(parameter.is_result && parameter.is_in_memory);
  }

  static bool is_vector(const Parameter& parameter) {
    return parameter.bytes && parameter.type.is_vector();
  }
  bool returns_vector() const { return result_ && is_vector(*result_); }

  static Value make_copy(Builder& builder, const Parameter& parameter) {
    return builder.local_buffer(parameter.word_count() * kWord,
                                std::max(parameter.alignment, kWord));
  }

  /// A local of whole words for each struct or vector that travels as words.
  Values make_copies(Builder& builder) const {
    Values copies;
    for (const Parameter& parameter : parameters_) {
      copies.push_back(is_copied(parameter) ? make_copy(builder, parameter) : Value());
    }
    return copies;
  }

  Parameters parameters_;
  std::vector<Piece> pieces_;
  Types outer_results_;
  std::optional<Parameter> result_;
  std::vector<int64_t> result_offsets_;
};

void adapt(Module& module, const Function& original, const Adapter& adapter) {
  const Name name = original.name;
  const bool is_definition = !original.is_declaration();
  Function& inner = clone_function(original, module, inner_name(original));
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

bool is_dispatcher(const Function& function) {
  return function.name_text().starts_with(kDispatcherPrefix);
}

/// Leaves the call to our own function pointers. Returns what is called for any other address.
const Function& add_call_of_address(Function& function, Op call) {
  Module& module = function.module();
  const Values operands = function[call].operands;
  const Types results = function.types(function[call].results);
  Function& callee = module.add_function(module.unique_symbol(kCallOfAddress));
  callee.place = function[call].place;
  for (const Value operand : operands) callee.add_argument(callee.entry(), function.type(operand));
  callee.result_types = results;

  Builder builder(function, call);
  const Value address = builder.cast(Opcode::kAddress, operands.back(), kI64);
  const Value lowest = builder.constant(kI64, kLowestCodeAddress);
  const Op choice = builder.if_else(builder.compare(Predicate::kUlt, address, lowest), results);
  for (const size_t region : {0, 1}) {
    builder.move_to_end(function[choice].regions[region]);
    const Op made =
        builder.call(region == 0 ? function[call].symbol : callee.name, operands, results);
    builder.yield(function[made].results);
  }
  function.replace(call, function[choice].results);
  return callee;
}

class Boundaries {
 public:
  Boundaries(Module& module, int64_t register_bytes)
      : module_(module), register_bytes_(register_bytes) {}

  Status run() {
    std::vector<std::pair<Function*, Op>> calls;
    for (const auto& function : module_.functions()) {
      function->walk([&](Op op) {
        const OpData& call = (*function)[op];
        if (call.opcode != Opcode::kCall) return;
        // The kernel of an entry, which is retained, does not count.
        if (!function->retain) is_called_[call.symbol] = true;
        has_function_pointers_ |= is_dispatcher(*function);
        if (is_optimizable(*function)) calls.emplace_back(function.get(), op);
      });
    }
    for (const auto& function : module_.functions()) {
      if (is_optimizable(*function) && function->is_public) HEDDLE_TRY(add_definition(*function));
    }
    for (const auto& [caller, call] : calls) HEDDLE_TRY(add_call(*caller, call));
    for (const auto& [name, adapter] : adapters_) {
      adapt(module_, *module_.find_function(name), adapter);
    }
    return {};
  }

 private:
  static constexpr std::string_view kPointerHint =
      "heddle's function pointers are numbers, which only its own code can call";

  Status add_definition(Function& function) {
    const Notes notes = notes_of(function);
    if (has_function_pointers_ && notes["returns_function"] != 0) {
      if (!is_called_[function.name]) {
        return Error(function.location(), "'{}' cannot return a function pointer to another object",
                     function.name_text())
            .hint(std::string(kPointerHint));
      }
      function.is_public = false;
      return {};
    }
    Parameters parameters =
        describe(notes, function.parameters(), function.result_types, register_bytes_);
    HEDDLE_TRY(check_size(parameters, function, function.location()));
    add(function, Adapter(std::move(parameters), function.result_types));
    return {};
  }

  Status add_call(Function& caller, Op call) {
    const Function* callee = module_.find_function(caller[call].symbol);
    const Notes notes{caller, call};
    const bool is_indirect = notes["through_pointer"] != 0 && !caller[call].operands.empty();
    if (!callee || (!is_indirect && !callee->is_declaration())) return {};
    Parameters parameters =
        describe(notes, caller[call].operands, callee->result_types, register_bytes_);
    if (is_indirect) parameters.back().is_callee = true;
    Result<Adapter> adapter = adapt_call(notes, *callee, std::move(parameters));
    // A pointer may well hold only our own functions.
    if (!adapter.ok()) return is_indirect ? Status() : adapter.take_error();
    add(is_indirect ? add_call_of_address(caller, call) : *callee, std::move(*adapter));
    return {};
  }

  Result<Adapter> adapt_call(Notes call, const Function& callee, Parameters parameters) const {
    const auto refuse = [&](std::string_view what, std::string_view hint) {
      return Error(call.function.location(call.op),
                   "cannot pass {} to '{}', which no source defines", what, callee.name_text())
          .hint(std::string(hint));
    };
    if (call["variadic"] != 0) {
      return refuse("a variable number of arguments", "call it through a function with fixed ones");
    }
    if (has_function_pointers_ && call["passes_function"] != 0) {
      return refuse("a function pointer", kPointerHint);
    }
    HEDDLE_TRY(check_size(parameters, callee, call.function.location(call.op)));
    Adapter adapter(std::move(parameters), callee.result_types);
    if (!adapter.needs_aligned_stack()) return adapter;
    return refuse("on the stack what is aligned to more than 16 bytes", "pass its address");
  }

  void add(const Function& function, Adapter adapter) {
    if (adapter.is_idle(function) || std::exchange(is_listed_[function.name], true)) return;
    adapters_.emplace_back(function.name, std::move(adapter));
  }

  Module& module_;
  const int64_t register_bytes_;
  /// Whether any of our own functions has its address taken.
  bool has_function_pointers_ = false;
  SideTable<Name, bool> is_called_;
  SideTable<Name, bool> is_listed_;
  std::vector<std::pair<Name, Adapter>> adapters_;
};

}  // namespace

Status follow_system_v(Module& module, int64_t register_bytes) {
  return Boundaries(module, register_bytes).run();
}

Status apply_system_v(Module& module, const Preferences& preferences) {
  return follow_system_v(module, preferences.vector_unit ? kYmmBytes : kXmmBytes);
}

Name inner_name(const Function& function) {
  const std::string_view name = function.name_text();
  return function.module().unique_symbol(calls_address(name) ? "heddle.adapter" : name);
}

void declare_external_globals(Module& module) {
  const auto declare = [&](Name symbol, Place place) {
    if (module.find_symbol(symbol)) return;
    Global& global = module.add_global(symbol);
    global.place = place;
    global.is_public = global.is_writable = true;
  };
  for (size_t i = 0; i < module.globals().size(); ++i) {
    const Global& global = *module.globals()[i];
    for (const Global::Pointer& pointer : global.pointers) declare(pointer.symbol, global.place);
  }
  for (const auto& function : module.functions()) {
    function->walk([&](Op op) {
      const OpData& data = (*function)[op];
      if (data.opcode == Opcode::kGlobal) declare(data.symbol, data.place);
    });
  }
}

}  // namespace heddle::transform
