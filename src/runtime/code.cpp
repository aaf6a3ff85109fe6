#include "runtime/code.h"

#include "ir/text.h"
#include "transform/passes.h"

namespace heddle::runtime {
namespace {

using ir::Opcode;
using ir::Predicate;

Int model_of(Int left, Int right) { return left.is_literal() ? right : left; }

Int binary(Opcode opcode, Int left, Int right) {
  const Int model = model_of(left, right);
  const ir::Value first = model.like(left).value();
  const ir::Value second = model.like(right).value();
  return {model.code(), model.code().builder.binary(opcode, first, second), model.is_signed()};
}

Int compare(Predicate if_signed, Predicate if_unsigned, Int left, Int right) {
  const Int model = model_of(left, right);
  const ir::Value first = model.like(left).value();
  const ir::Value second = model.like(right).value();
  const Predicate predicate = model.is_signed() ? if_signed : if_unsigned;
  return {model.code(), model.code().builder.compare(predicate, first, second)};
}

ir::Values values_of(const Ints& numbers) {
  ir::Values values;
  for (const Int& number : numbers) values.push_back(number.value());
  return values;
}

Ints current(const Variables& variables) {
  Ints numbers;
  for (const Int* variable : variables) numbers.push_back(*variable);
  return numbers;
}

/// Branches to `block` with the variables, converted to the types that they had `before`.
void pass(const Variables& variables, const Ints& before, Code& code, ir::Block block) {
  ir::Values values;
  for (size_t i = 0; i < before.size(); ++i)
    values.push_back(before[i].like(*variables[i]).value());
  code.builder.branch(block, values);
}

/// Goes on in `block`, where each variable is a new argument.
void receive(const Variables& variables, const Ints& before, Code& code, ir::Block block) {
  code.builder.move_to_end(block);
  for (size_t i = 0; i < before.size(); ++i) {
    const ir::Value argument = code.builder.function().add_argument(block, before[i].type());
    *variables[i] = {code, argument, before[i].is_signed()};
  }
}

/// Goes on where the condition holds, and returns the block where it does not.
ir::Block fork(Int condition) {
  ir::Builder& builder = condition.code().builder;
  const ir::Block yes = builder.function().add_block();
  const ir::Block no = builder.function().add_block();
  builder.cond_branch(condition.value(), yes, no);
  builder.move_to_end(yes);
  return no;
}

class Orderer {
 public:
  Orderer(ir::Function& function, uint32_t first, ir::Op end)
      : function_(function), first_(first), end_(end), is_placed_(function.op_count() - first) {}

  /// Moves the operation to the end, after what it needs.
  void place(ir::Op op) {
    if (!op || op.index < first_ || is_placed_[op.index - first_]) return;
    is_placed_[op.index - first_] = true;
    for (const ir::Value operand : function_[op].operands) place(function_[operand].op);
    if (function_[op].is_terminator()) return;
    function_.move_before(op, end_ ? end_ : function_.terminator(function_[op].block));
  }

  void erase_the_rest() {
    for (size_t i = is_placed_.size(); i-- > 0;) {
      if (!is_placed_[i]) function_.erase(ir::Op{static_cast<uint32_t>(first_ + i)});
    }
  }

 private:
  ir::Function& function_;
  uint32_t first_;
  ir::Op end_;
  std::vector<bool> is_placed_;
};

const ir::Function& define(ir::Function& function, const Ints& arguments, const Body& body) {
  Code code = start_routine(function);
  Ints parameters;
  for (const Int& argument : arguments) {
    const ir::Value parameter = function.add_argument(function.entry(), argument.type());
    parameters.emplace_back(code, parameter, argument.is_signed());
  }
  const ir::Values results = values_of(body(parameters));
  code.builder.return_values(results);
  function.result_types = function.types(results);
  finish_routine(function);
  return function;
}

}  // namespace

Int Int::to(ir::Type wanted) const {
  return {*code_, code_->builder.resize(value_, wanted, is_signed_), is_signed_};
}

Int Int::like(Int other) const {
  const Int converted = other.is_literal() ? constant(type(), other.literal_) : other.to(type());
  return {*code_, converted.value_, is_signed_};
}

Int Int::constant(ir::Type wanted, uint64_t number) const {
  return {*code_, code_->builder.constant(wanted, number)};
}

Int operator+(Int left, Int right) { return binary(Opcode::kAddI, left, right); }
Int operator-(Int left, Int right) { return binary(Opcode::kSubI, left, right); }
Int operator*(Int left, Int right) { return binary(Opcode::kMulI, left, right); }
Int operator&(Int left, Int right) { return binary(Opcode::kAndI, left, right); }
Int operator|(Int left, Int right) { return binary(Opcode::kOrI, left, right); }
Int operator^(Int left, Int right) { return binary(Opcode::kXorI, left, right); }
Int operator<<(Int left, Int right) { return binary(Opcode::kShlI, left, right); }

Int operator>>(Int left, Int right) {
  return binary(model_of(left, right).is_signed() ? Opcode::kShrSI : Opcode::kShrUI, left, right);
}

Int operator/(Int left, Int right) {
  return binary(model_of(left, right).is_signed() ? Opcode::kDivSI : Opcode::kDivUI, left, right);
}

Int operator==(Int left, Int right) { return compare(Predicate::kEq, Predicate::kEq, left, right); }
Int operator!=(Int left, Int right) { return compare(Predicate::kNe, Predicate::kNe, left, right); }
Int operator<(Int left, Int right) {
  return compare(Predicate::kSlt, Predicate::kUlt, left, right);
}

Int operator<=(Int left, Int right) {
  return compare(Predicate::kSle, Predicate::kUle, left, right);
}

Int select(Int condition, Int if_true, Int if_false) {
  Int model = model_of(if_true, if_false);
  if (model.is_literal()) model = condition.constant(ir::kI32, 0).as_signed();
  const ir::Value first = model.like(if_true).value();
  const ir::Value second = model.like(if_false).value();
  Code& code = model.code();
  return {code, code.builder.select(condition.value(), first, second), model.is_signed()};
}

Int leading_zeros(Int word) {
  return Int(word.code(), word.code().builder.unary(Opcode::kCtlzI, word.value())).to_int();
}

void when(Int condition, const Variables& changed, const std::function<void()>& body) {
  Code& code = condition.code();
  const Ints before = current(changed);
  const ir::Block skip = fork(condition);
  body();
  ir::Function& function = code.builder.function();
  const ir::Op last = function[code.builder.block()].last;
  if (last && function[last].is_terminator()) return code.builder.move_to_end(skip);
  const ir::Block join = function.add_block();
  pass(changed, before, code, join);
  code.builder.move_to_end(skip);
  code.builder.branch(join, values_of(before));
  receive(changed, before, code, join);
}

void do_while(const Variables& changed, const std::function<Int()>& body) {
  const Ints before = current(changed);
  Code& code = before.front().code();
  const ir::Block top = code.builder.function().add_block();
  pass(changed, before, code, top);
  receive(changed, before, code, top);
  const ir::Block done = fork(body());
  pass(changed, before, code, top);
  code.builder.move_to_end(done);
}

void return_with(const Ints& results) {
  results.front().code().builder.return_values(values_of(results));
}

void return_if(Int condition, const Ints& results) {
  when(condition, {}, [&] { return_with(results); });
}

Ints call_routine(std::string_view name, ir::Type type, const Ints& arguments, const Body& body) {
  Code& code = arguments.front().code();
  ir::Function& caller = code.builder.function();
  ir::Module& module = caller.module();
  const ir::Values operands = values_of(arguments);

  // Text that heddle printed may hold the routine in another form, such as Low IR.
  std::string symbol = fmt::format("heddle.{}.{}", name, ir::print(module, type));
  const ir::Function* callee = nullptr;
  for (; !callee; symbol += ".again") {
    const ir::Function* known = module.find_function(symbol);
    if (!module.find_symbol(module.intern(symbol))) {
      callee = &define(module.add_function(module.intern(symbol)), arguments, body);
    } else if (known && !known->is_declaration() &&
               known->types(known->parameters()) == caller.types(operands)) {
      callee = known;
    }
  }
  Ints results;
  const ir::Op call = code.builder.call(callee->name, operands, callee->result_types);
  for (const ir::Value result : caller[call].results) results.emplace_back(code, result);
  return results;
}

Ints call_helper(std::string_view name, ir::Type type, const Ints& arguments, const Body& body) {
  if (!arguments.front().code().inlines_helpers) return call_routine(name, type, arguments, body);
  Ints results = body(arguments);
  for (Int& result : results) result = result.as_unsigned();
  return results;
}

Code start_routine(ir::Function& function) {
  function.is_public = false;
  function.inlining = ir::Inlining::kNever;
  function.place = {function.module().intern("<run-time library>")};
  Code code{ir::Builder(function)};
  code.builder.place = function.place;
  return code;
}

void finish_expression(ir::Function& function, uint32_t first, ir::Value result, ir::Op end) {
  Orderer orderer(function, first, end);
  orderer.place(function[result].op);
  orderer.erase_the_rest();
}

void finish_routine(ir::Function& function) {
  std::vector<ir::Op> roots;
  function.walk([&](ir::Op op) {
    if (function[op].results.empty()) roots.push_back(op);
  });
  Orderer orderer(function, 0, {});
  for (const ir::Op root : roots) orderer.place(root);
  orderer.erase_the_rest();
  transform::eliminate_common_subexpressions(function, {});
}

}  // namespace heddle::runtime
