// Imports one function's body as a draft (draft/draft.h). The methods are spread over a file for
// each kind of node; the comments below say which.
//
// An expression is imported in one of three ways, by what it is: `scalar` gives a value, `lvalue`
// gives the place of an object, and `initialize` builds a value in a place.
#pragma once

#include <clang/AST/StmtCXX.h>

#include "import/cxx/draft/draft.h"
#include "import/cxx/unit.h"

namespace heddle::cxx {

/// Where an object is.
struct LValue {
  ir::Value address;
  clang::QualType type;
  /// What is known of the address: less than the type asks for inside a packed struct.
  uint32_t alignment = 1;
  /// If set, the address is that of the enclosing struct.
  const clang::FieldDecl* bit_field = nullptr;
};

/// Looks through parentheses and the other nodes that change nothing at run time.
const clang::Expr* unwrap(const clang::Expr* expr);

/// Whether `tree`, which may be null, has such a node.
bool contains(const clang::Stmt* tree, llvm::function_ref<bool(const clang::Stmt*)> is_wanted);

class BodyImporter {
 public:
  BodyImporter(Unit& unit, ir::Function& function)
      : unit_(unit), ast_(unit.ast), function_(function), builder_(function) {}

  // calls.cpp

  void import_function(const clang::FunctionDecl* decl);
  void import_startup();

 private:
  using Action = llvm::function_ref<void()>;
  using Expr = clang::Expr;
  using QualType = clang::QualType;
  using Value = ir::Value;
  using Notes = decltype(ir::OpData::attributes);

  /// An object to destroy at the end of its scope.
  struct Cleanup {
    LValue object;
    /// For a temporary in one arm of a conditional: the address of a flag that says it was made.
    Value was_made;
  };

  /// Where `break`, `continue` or `goto` goes, and how many cleanups are pending there.
  struct JumpTarget {
    ir::Op scope;
    std::optional<size_t> cleanups;
  };

  /// A statement that is being imported, and how many cleanups were pending at its start.
  struct OpenScope {
    const clang::Stmt* statement;
    size_t cleanups;
  };

  /// Gives what is made during its life the place of a node.
  class At {
   public:
    At(BodyImporter& importer, clang::SourceLocation location);
    At(BodyImporter& importer, const Expr* expr) : At(importer, expr->getExprLoc()) {}
    ~At();

   private:
    BodyImporter& importer_;
    clang::SourceLocation outer_location_;
    ir::Place outer_place_;
  };

  [[noreturn]] void refuse(const std::string& message, const std::string& hint = {}) const {
    unit_.refuse(location_, message, hint);
  }
  ir::Type value_type(QualType type) const { return unit_.value_type(type, location_); }
  uint64_t size_of(QualType type) const { return unit_.size_of(type, location_); }

  // statements.cpp

  [[noreturn]] void refuse_node(const clang::Stmt* node) const;
  void statement(const clang::Stmt* stmt);
  void scoped_statement(const clang::Stmt* stmt);
  void in_scope(const clang::Stmt* stmt, Action content);
  void if_statement(const clang::IfStmt* stmt);
  void loop_statement(const clang::Stmt* stmt, const clang::AttributedStmt* pragmas);
  ir::Op do_loop(const clang::DoStmt* stmt);
  ir::Op top_tested_loop(const clang::Stmt* stmt);
  void switch_statement(const clang::SwitchStmt* stmt);
  void dispatch_cases(const clang::SwitchStmt* stmt);
  void return_statement(const clang::ReturnStmt* stmt);
  void goto_statement(const clang::GotoStmt* stmt);
  void statement_expression(const clang::StmtExpr* expr,
                            llvm::function_ref<void(const Expr*)> last);
  JumpTarget& label(const clang::Stmt* stmt);
  void jump(const JumpTarget& target);
  std::optional<bool> constant_condition(const Expr* condition) const;
  void in_region(ir::Block region, Action content);
  void in_jump_scope(JumpTarget& target, std::string_view name, Action content);
  void branch(Value condition, Action if_true, Action if_false = {});
  /// Calls `arm` on the operand that the condition chooses.
  void choose(const clang::AbstractConditionalOperator* expr,
              llvm::function_ref<void(const Expr*)> arm);
  /// A loop that runs `body` for as long as `test` gives true.
  ir::Op while_loop(llvm::function_ref<Value()> test, Action body = {});
  /// Counts from `first` to before `last`.
  void repeat(uint64_t first, uint64_t last, llvm::function_ref<void(Value)> body);

  // scalars.cpp

  /// Gives no value for an expression of type `void`.
  Value scalar(const Expr* expr);
  Value condition(const Expr* expr);
  void discard(const Expr* expr);
  /// Gives nothing unless Clang can tell the value, and the expression has no effects.
  std::optional<clang::APValue> constant_value(const Expr* expr) const;
  std::optional<uint64_t> constant_bits(const Expr* expr) const;
  Value try_constant(const Expr* expr);
  /// The value of a scalar lvalue.
  Value read(const Expr* whole);
  /// The value that `content` stores, on every path, in the place that it is given.
  Value merged(QualType type, llvm::function_ref<void(const LValue&)> content);
  Value chosen_value(const clang::AbstractConditionalOperator* expr);
  Value cast(const clang::CastExpr* expr);
  Value convert(Value value, QualType from, QualType to);
  /// Between numbers, or lane by lane.
  Value convert_number(Value value, QualType from, QualType to);
  Value unary(const clang::UnaryOperator* expr);
  Value binary(const clang::BinaryOperator* expr);
  Value arithmetic(clang::BinaryOperatorKind kind, Value left, QualType left_type, Value right,
                   QualType right_type);
  Value compare(clang::BinaryOperatorKind kind, Value left, Value right, QualType type);
  Value advance(Value pointer, QualType pointee, Value count, QualType count_type, int direction);
  Value address_bits(Value pointer);
  /// An object that an operator has changed, and the operator's value.
  struct Update {
    LValue object;
    Value value;
  };
  Update assign(const clang::BinaryOperator* expr);
  Update increment(const clang::UnaryOperator* expr);

  // vectors.cpp

  /// Gives no value unless the expression is of a kind that only vectors have.
  Value vector_expression(const Expr* expr);
  /// Each gives no value for what is not of its kind.
  Value vector_constant(const Expr* expr);
  Value vector_builtin(const clang::CallExpr* expr, llvm::StringRef name);
  Value vector_list(const clang::InitListExpr* list);
  /// Compares each lane with zero.
  Value lane_test(clang::BinaryOperatorKind kind, const Expr* expr);
  Value shuffle(const clang::ShuffleVectorExpr* expr);
  Value swizzle(const clang::ExtVectorElementExpr* expr);
  LValue named_lane(const clang::ExtVectorElementExpr* expr);
  /// Keeps the bits. One side at least is a vector.
  Value reinterpret(Value value, ir::Type to);

  // wide_integers.cpp

  Value call_wide(llvm::StringRef name, const ir::Values& arguments);
  Value join_halves(Value low, Value high);
  /// Gives no value unless Clang can tell it.
  Value wide_constant(const Expr* expr);
  Value convert_wide(Value value, QualType from, QualType to);
  /// Also compares. Both operands are wide.
  Value wide_arithmetic(clang::BinaryOperatorKind kind, Value left, Value right, QualType type);

  // members.cpp

  Value member_pointer_cast(const clang::CastExpr* expr);
  /// The address of the left operand of `.*` or `->*`.
  Value member_pointer_object(const clang::BinaryOperator* expr);
  LValue through_member_pointer(const clang::BinaryOperator* expr);
  Value call_member_pointer(const clang::CallExpr* expr, const clang::BinaryOperator* callee,
                            ir::Values arguments);

  // lvalues.cpp

  LValue lvalue(const Expr* expr);
  LValue find_lvalue(const Expr* expr);
  Value address_of(const Expr* expr);
  LValue object_at(Value address, QualType type) const;
  LValue pointee(const Expr* pointer);
  LValue variable(const clang::ValueDecl* decl);
  LValue through_reference(const LValue& object);
  LValue member(const clang::MemberExpr* expr);
  LValue subscript(const clang::ArraySubscriptExpr* expr);
  LValue lvalue_cast(const clang::CastExpr* expr);
  LValue part(const LValue& object, QualType type, int64_t offset);
  LValue field(const LValue& record, const clang::FieldDecl* decl);
  /// The object `count` places after `first` in an array.
  LValue step(const LValue& first, Value count, QualType count_type);
  LValue element(const LValue& array, Value index);
  /// The distance in bytes that a cast between a class and its base moves an address.
  int64_t class_cast_offset(const clang::CastExpr* expr) const;
  int64_t path_offset(const clang::CXXRecordDecl* derived, const clang::CastExpr* expr) const;
  /// The address, with the promise of alignment that an access to a vector does not make itself.
  Value aligned_address(const LValue& object, ir::Type type);
  Value load(const LValue& object);
  void store(const LValue& object, Value value);
  /// What a load gives after `value` is stored.
  Value as_stored(const LValue& object, Value value);
  Value load_bit_field(const LValue& object);
  void store_bit_field(const LValue& object, Value value);

  // objects.cpp

  LValue allocate(QualType type, std::string_view name = {}, uint32_t alignment = 1);
  void declare(const clang::VarDecl* decl);
  void declare_automatic(const clang::VarDecl* decl);
  void initialize_static(const clang::VarDecl* decl);
  void run_once(ir::Name guarded, Action content);
  /// Evaluates a prvalue into a new object, which is destroyed with the full expression.
  LValue temporary(const Expr* expr);
  LValue materialize(const clang::MaterializeTemporaryExpr* expr);
  void initialize(const LValue& object, const Expr* expr);
  void initialize_aggregate(const LValue& object, const Expr* expr);
  void initialize_by_cast(const LValue& object, const clang::CastExpr* expr);
  void initialize_by_control(const LValue& object, const Expr* expr);
  /// Only C has this: in C++ it is a call.
  LValue assign_aggregate(const clang::BinaryOperator* expr);
  void initialize_array(const LValue& array, llvm::ArrayRef<const Expr*> values,
                        const Expr* filler);
  void initialize_record(const LValue& record, llvm::ArrayRef<const Expr*> values,
                         const clang::FieldDecl* union_member);
  void initialize_fields(const LValue& record, llvm::ArrayRef<const Expr*> values);
  void initialize_field(const LValue& record, const clang::FieldDecl* decl, const Expr* expr);
  void initialize_ordering(const LValue& object, const clang::BinaryOperator* expr);
  void initialize_constant(const LValue& object, const clang::APValue& value);
  void construct(const LValue& object, const clang::CXXConstructExpr* expr);
  /// These two take placement forms, and operators that the program defines.
  Value new_object(const clang::CXXNewExpr* expr);
  void delete_object(const clang::CXXDeleteExpr* expr);
  uint64_t data_size(QualType type) const;
  void clear(const LValue& object);
  void clear_bytes(const LValue& start, uint64_t bytes);
  void copy(const LValue& to, const LValue& from);
  void destroy(const LValue& object);
  Cleanup make_cleanup(const LValue& object);
  /// Destroys the objects above the first `depth`, but leaves them pending for other paths.
  void run_cleanups(size_t depth, Value except = {});
  void with_cleanups(Action content);

  // calls.cpp

  void bind_parameters(const clang::FunctionDecl* decl);
  void bind_captures(const clang::CXXMethodDecl* call_operator);
  void initialize_members(const clang::CXXConstructorDecl* constructor);
  void schedule_member_destruction(const clang::CXXDestructorDecl* destructor);
  /// From here on, virtual calls take `this` to be of the method's class.
  void set_tags(const clang::CXXMethodDecl* method);
  void forward_to_lambda(const clang::CXXMethodDecl* invoker);
  /// `result` is where an aggregate goes. A returned reference is an address.
  Value call(const clang::CallExpr* expr, const LValue* result = nullptr);
  Value call_method(const clang::CallExpr* expr, const clang::CXXMethodDecl* method,
                    ir::Values arguments);
  Value call_function(const clang::FunctionDecl* callee, const ir::Values& arguments);
  Value call_pointer(Value pointer, QualType type, bool has_this, ir::Values arguments);
  Value emit_call(const ir::Function& callee, const ir::Values& arguments, const Notes& notes = {});
  Value argument(const Expr* expr);
  void append_arguments(ir::Values& values, clang::CallExpr::const_arg_range exprs);

  // convention.cpp

  Value note_struct(Value address, QualType type, bool is_result);
  /// Replaces the addresses of structs by noted ones, and returns the other notes of a call of
  /// this function type or, unless `is_call`, of a definition.
  Notes note_convention(QualType type, ir::Values& arguments, bool is_call);

  // messages.cpp

  /// Ends the run with this error.
  void fail(std::string_view text);
  std::optional<Value> message_builtin(const clang::CallExpr* expr, llvm::StringRef name);
  void print_formatted(llvm::ArrayRef<const Expr*> arguments);
  Value message_argument(const Expr* expr, ir::Type wanted);

  // builtins.cpp

  /// Gives nothing if the callee is an ordinary function.
  std::optional<Value> builtin(const clang::CallExpr* expr, const clang::FunctionDecl* callee,
                               const LValue* result);
  std::optional<Value> heap_builtin(const clang::CallExpr* expr, const clang::FunctionDecl* callee);
  std::optional<Value> compiler_builtin(const clang::CallExpr* expr, llvm::StringRef name);
  std::optional<Value> memory_builtin(const clang::CallExpr* expr, llvm::StringRef name);
  /// Also the functions of <cmath>. Giving nothing, it may have evaluated the arguments already.
  std::optional<Value> arithmetic_builtin(const clang::CallExpr* expr,
                                          const clang::FunctionDecl* callee, llvm::StringRef name);
  Value classify_float(const clang::CallExpr* expr);
  Value checked_arithmetic(const clang::CallExpr* expr, ir::Opcode opcode);
  /// The value of `std::min`, `std::max` or `std::clamp` on integers, or else none.
  Value try_min_max(const clang::CallExpr* expr);

  Unit& unit_;
  clang::ASTContext& ast_;
  ir::Function& function_;
  ir::Builder builder_;
  clang::SourceLocation location_;

  QualType return_type_;
  /// Where an aggregate result goes.
  Value result_address_;
  Value this_;
  /// The arguments that the source declares, as they came.
  ir::Values arguments_;
  llvm::DenseMap<const clang::ValueDecl*, LValue> locals_;
  llvm::DenseMap<const clang::OpaqueValueExpr*, LValue> opaque_values_;
  /// The element that an ArrayInitLoopExpr is at.
  Value array_index_;

  /// The block of the current statement. Its variables and temporaries are allocated there.
  ir::Block statement_block_ = function_.entry();
  /// The outermost `scf.if` of the current statement's expression.
  ir::Op conditional_;
  std::vector<Cleanup> cleanups_;
  /// Temporaries that live as long as the variable that is being declared.
  std::vector<Cleanup> extended_cleanups_;
  std::vector<OpenScope> open_scopes_;
  JumpTarget break_;
  JumpTarget continue_;
  llvm::DenseMap<const clang::Stmt*, JumpTarget> labels_;
};

}  // namespace heddle::cxx
