// Statements, and the regions and jumps that they and conditional expressions need.
#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

#include <map>

#include "import/cxx/body.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Opcode;
using llvm::SaveAndRestore;

/// Whether a jump from outside may land in the statement.
bool has_label(const Stmt* tree) {
  if (isa_and_nonnull<SwitchStmt>(tree)) {
    return contains(tree, [](const Stmt* node) { return isa<LabelStmt>(node); });
  }
  return tree && (isa<LabelStmt, SwitchCase>(tree) || llvm::any_of(tree->children(), has_label));
}

/// What the pragmas before a loop ask for, as attributes. `unroll` is the count, 1 for never, or 0
/// for completely.
void add_loop_hints(ir::Function& function, ir::Op loop, const AttributedStmt* stmt,
                    const ASTContext& ast) {
  for (const Attr* attribute : stmt->getAttrs()) {
    const auto* hint = dyn_cast<LoopHintAttr>(attribute);
    if (!hint) continue;
    if (hint->getOption() == LoopHintAttr::UnrollCount) {
      function.set_attribute(loop, "unroll",
                             hint->getValue()->EvaluateKnownConstInt(ast).getExtValue());
    } else if (hint->getOption() == LoopHintAttr::Unroll) {
      function.set_attribute(loop, "unroll", hint->getState() == LoopHintAttr::Disable ? 1 : 0);
    } else if (hint->getOption() == LoopHintAttr::Vectorize) {
      if (hint->getState() == LoopHintAttr::Disable) function.set_attribute(loop, "vectorize", 1);
    } else if (hint->getOption() == LoopHintAttr::VectorizeWidth) {
      if (const Expr* lanes = hint->getValue()) {
        function.set_attribute(loop, "vectorize", lanes->EvaluateKnownConstInt(ast).getExtValue());
      }
    } else if (hint->getOption() == LoopHintAttr::PipelineDisabled) {
      function.set_attribute(loop, "pipeline", 0);
    }
  }
}

/// `for`, range-`for` and `while`, in one shape. Any part may be null.
struct LoopParts {
  std::vector<const Stmt*> setup;
  const VarDecl* condition_variable;
  const Expr* condition;
  const Stmt* element;
  const Stmt* body;
  const Expr* increment;
};

LoopParts parts_of(const Stmt* stmt) {
  if (const auto* loop = dyn_cast<WhileStmt>(stmt)) {
    return {{}, loop->getConditionVariable(), loop->getCond(), nullptr, loop->getBody(), nullptr};
  }
  if (const auto* loop = dyn_cast<ForStmt>(stmt)) {
    return {{loop->getInit()}, loop->getConditionVariable(),
            loop->getCond(),   nullptr,
            loop->getBody(),   loop->getInc()};
  }
  const auto* loop = cast<CXXForRangeStmt>(stmt);
  return {{loop->getInit(), loop->getRangeStmt(), loop->getBeginStmt(), loop->getEndStmt()},
          nullptr,
          loop->getCond(),
          loop->getLoopVarStmt(),
          loop->getBody(),
          loop->getInc()};
}

}  // namespace

bool contains(const Stmt* tree, llvm::function_ref<bool(const Stmt*)> is_wanted) {
  return tree && (is_wanted(tree) || llvm::any_of(tree->children(), [&](const Stmt* child) {
                    return contains(child, is_wanted);
                  }));
}

BodyImporter::At::At(BodyImporter& importer, SourceLocation location)
    : importer_(importer),
      outer_location_(importer.location_),
      outer_place_(importer.builder_.place) {
  if (location.isInvalid() || location == outer_location_) return;
  importer.location_ = location;
  importer.builder_.place = importer.unit_.place(location);
}

BodyImporter::At::~At() {
  importer_.location_ = outer_location_;
  importer_.builder_.place = outer_place_;
}

void BodyImporter::refuse_node(const Stmt* node) const {
  if (isa<CXXNewExpr, CXXDeleteExpr>(node)) refuse(kNoHeap);
  if (isa<CXXThrowExpr, CXXTryStmt>(node)) refuse("exceptions are not supported");
  if (isa<AsmStmt>(node)) refuse("inline assembly is not supported");
  if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(node)) {
    refuse("run-time type information is not supported");
  }
  if (isa<CoroutineBodyStmt>(node)) refuse("coroutines are not supported");
  if (isa<AtomicExpr>(node)) refuse("atomic operations are not supported");
  if (isa<IndirectGotoStmt, AddrLabelExpr>(node)) refuse("a computed goto is not supported");
  if (const auto* expr = dyn_cast<Expr>(node); expr && !expr->getType()->isVoidType()) {
    value_type(expr->getType());  // A type that we lack explains more than the node's name.
  }
  const auto* conversion = dyn_cast<CastExpr>(node);
  refuse(fmt::format("this construct is not supported (Clang calls it {})",
                     conversion ? conversion->getCastKindName() : node->getStmtClassName()));
}

void BodyImporter::statement(const Stmt* stmt) {
  if (!stmt) return;
  // An expression's start is at the bottom of its left edge, which may be long.
  const auto* expr = dyn_cast<Expr>(stmt);
  const At at(*this, expr ? expr->getExprLoc() : stmt->getBeginLoc());
  const SaveAndRestore block(statement_block_, builder_.block());
  const SaveAndRestore conditional(conditional_, ir::Op());
  if (expr) return with_cleanups([&] { discard(expr); });

  switch (stmt->getStmtClass()) {
    case Stmt::NullStmtClass: return;
    case Stmt::CompoundStmtClass:
      return in_scope(stmt, [&] {
        for (const Stmt* inner : stmt->children()) statement(inner);
      });
    case Stmt::DeclStmtClass:
      for (const Decl* decl : clang::cast<DeclStmt>(stmt)->decls()) {
        if (const auto* var = dyn_cast<VarDecl>(decl)) declare(var);
      }
      return;
    case Stmt::IfStmtClass: return in_scope(stmt, [&] { if_statement(clang::cast<IfStmt>(stmt)); });
    case Stmt::SwitchStmtClass:
      return in_scope(stmt, [&] { switch_statement(clang::cast<SwitchStmt>(stmt)); });
    case Stmt::ForStmtClass:
    case Stmt::CXXForRangeStmtClass:
    case Stmt::WhileStmtClass:
    case Stmt::DoStmtClass: return loop_statement(stmt, nullptr);
    case Stmt::AttributedStmtClass: {
      const auto* attributed = clang::cast<AttributedStmt>(stmt);
      const Stmt* inner = attributed->getSubStmt();
      if (!isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(inner)) return statement(inner);
      return loop_statement(inner, attributed);
    }
    case Stmt::BreakStmtClass: return jump(break_);
    case Stmt::ContinueStmtClass: return jump(continue_);
    case Stmt::ReturnStmtClass: return return_statement(clang::cast<ReturnStmt>(stmt));
    case Stmt::GotoStmtClass: return goto_statement(clang::cast<GotoStmt>(stmt));
    case Stmt::LabelStmtClass:
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass: {
      const auto* entry = dyn_cast<SwitchCase>(stmt);
      const Stmt* inner = entry ? entry->getSubStmt() : clang::cast<LabelStmt>(stmt)->getSubStmt();
      if (!entry || !isa<SwitchCase>(inner)) {
        label(stmt).cleanups = cleanups_.size();
        function_.insert(label(stmt).scope, builder_.block());
      }
      return statement(inner);
    }
    case Stmt::CXXTryStmtClass:
      // The library's handlers only tidy up, and nothing can throw.
      if (!unit_.is_in_system_header(location_)) refuse_node(stmt);
      return statement(clang::cast<CXXTryStmt>(stmt)->getTryBlock());
    default: refuse_node(stmt);
  }
}

void BodyImporter::scoped_statement(const Stmt* stmt) {
  in_scope(stmt, [&] { statement(stmt); });
}

void BodyImporter::in_scope(const Stmt* stmt, Action content) {
  open_scopes_.push_back({stmt, cleanups_.size()});
  with_cleanups(content);
  open_scopes_.pop_back();
}

void BodyImporter::in_region(ir::Block region, Action content) {
  const ir::Block outer = builder_.block();
  builder_.move_to_end(region);
  if (content) content();
  builder_.yield();
  builder_.move_to_end(outer);
}

void BodyImporter::in_jump_scope(JumpTarget& target, std::string_view name, Action content) {
  const SaveAndRestore inner(target, JumpTarget{builder_.scope(name), cleanups_.size()});
  in_region(function_[target.scope].regions[0], content);
}

void BodyImporter::branch(Value condition, Action if_true, Action if_false) {
  const ir::Op op = builder_.if_else(condition);
  const SaveAndRestore outermost(conditional_, conditional_ ? conditional_ : op);
  in_region(function_[op].regions[0], if_true);
  in_region(function_[op].regions[1], if_false);
}

std::optional<bool> BodyImporter::constant_condition(const Expr* condition) const {
  const auto bits = condition->getType()->isIntegerType() ? constant_bits(condition) : std::nullopt;
  if (!bits) return {};
  return *bits != 0;
}

void BodyImporter::choose(const AbstractConditionalOperator* expr,
                          llvm::function_ref<void(const Expr*)> arm) {
  if (const auto* shortened = dyn_cast<BinaryConditionalOperator>(expr)) {
    const Expr* common = shortened->getCommon();
    const LValue object = common->isGLValue() ? lvalue(common) : temporary(common);
    opaque_values_[shortened->getOpaqueValue()] = object;
  } else if (const auto known = constant_condition(expr->getCond())) {
    return arm(*known ? expr->getTrueExpr() : expr->getFalseExpr());
  }
  branch(
      condition(expr->getCond()), [&] { arm(expr->getTrueExpr()); },
      [&] { arm(expr->getFalseExpr()); });
}

void BodyImporter::if_statement(const IfStmt* stmt) {
  if (stmt->isConsteval()) {
    return scoped_statement(stmt->isNegatedConsteval() ? stmt->getThen() : stmt->getElse());
  }
  statement(stmt->getInit());
  statement(stmt->getConditionVariableDeclStmt());
  if (const auto known = constant_condition(stmt->getCond())) {
    const Stmt* taken = *known ? stmt->getThen() : stmt->getElse();
    const Stmt* skipped = *known ? stmt->getElse() : stmt->getThen();
    if (stmt->isConstexpr() || !has_label(skipped)) return scoped_statement(taken);
  }
  branch(
      condition(stmt->getCond()), [&] { scoped_statement(stmt->getThen()); },
      [&] { scoped_statement(stmt->getElse()); });
}

ir::Op BodyImporter::while_loop(llvm::function_ref<Value()> test, Action body) {
  const ir::Block outer = builder_.block();
  const ir::Op loop = builder_.while_loop({}, {});
  builder_.move_to_end(function_[loop].regions[0]);
  builder_.create(Opcode::kCondition, {test()});
  builder_.move_to_end(outer);
  in_region(function_[loop].regions[1], body);
  return loop;
}

void BodyImporter::loop_statement(const Stmt* stmt, const AttributedStmt* pragmas) {
  in_scope(stmt, [&] {
    const auto* bottom_tested = dyn_cast<DoStmt>(stmt);
    const ir::Op loop = bottom_tested ? do_loop(bottom_tested) : top_tested_loop(stmt);
    if (loop && pragmas) add_loop_hints(function_, loop, pragmas, ast_);
  });
}

ir::Op BodyImporter::do_loop(const DoStmt* stmt) {
  const auto body = [&] {
    in_jump_scope(continue_, "continue", [&] { scoped_statement(stmt->getBody()); });
  };
  ir::Op loop;
  in_jump_scope(break_, "break", [&] {
    if (constant_condition(stmt->getCond()) == false) return body();
    loop = while_loop([&] {
      body();
      return condition(stmt->getCond());
    });
  });
  return loop;
}

ir::Op BodyImporter::top_tested_loop(const Stmt* stmt) {
  const LoopParts parts = parts_of(stmt);
  for (const Stmt* setup : parts.setup) statement(setup);
  const auto iteration = [&] {
    // A variable declared by the condition lives through the body, so the test goes there too.
    if (parts.condition_variable) {
      declare(parts.condition_variable);
      branch(condition(parts.condition), {}, [&] { jump(break_); });
    }
    in_jump_scope(continue_, "continue", [&] {
      in_scope(parts.body, [&] {
        statement(parts.element);
        statement(parts.body);
      });
    });
    statement(parts.increment);
  };
  const auto test = [&] {
    const bool is_tested = parts.condition && !parts.condition_variable;
    return is_tested ? condition(parts.condition) : builder_.constant(ir::kI1, 1);
  };
  ir::Op loop;
  in_jump_scope(break_, "break",
                [&] { loop = while_loop(test, [&] { with_cleanups(iteration); }); });
  return loop;
}

void BodyImporter::repeat(uint64_t first, uint64_t last, llvm::function_ref<void(Value)> body) {
  if (first >= last) return;
  const LValue counter = allocate(ast_.IntTy, "element");
  store(counter, builder_.constant(ir::kI32, first));
  const auto test = [&] {
    const Value limit = builder_.constant(ir::kI32, last);
    return builder_.compare(ir::Predicate::kSlt, load(counter), limit);
  };
  while_loop(test, [&] {
    const SaveAndRestore conditional(conditional_, ir::Op());
    with_cleanups([&] { body(load(counter)); });
    store(counter, builder_.binary(Opcode::kAddI, load(counter), 1, ir::kNoSignedWrap));
  });
}

void BodyImporter::switch_statement(const SwitchStmt* stmt) {
  statement(stmt->getInit());
  statement(stmt->getConditionVariableDeclStmt());
  in_jump_scope(break_, "break", [&] {
    dispatch_cases(stmt);
    builder_.leave(break_.scope);
    scoped_statement(stmt->getBody());
    builder_.leave(break_.scope);
  });
}

void BodyImporter::dispatch_cases(const SwitchStmt* stmt) {
  const QualType type = stmt->getCond()->getType();
  if (is_wide(type)) refuse("a switch on '__int128' is not supported");
  Value selector = scalar(stmt->getCond());
  if (function_.type(selector) == ir::kI1) selector = builder_.resize(selector, ir::kI32, false);
  const ir::Type selector_type = function_.type(selector);
  const auto key = [&](const Expr* expr) {
    const uint64_t bits = expr->EvaluateKnownConstInt(ast_).extOrTrunc(64).getZExtValue();
    return sign_extend(bits, selector_type.bits());
  };

  std::map<int64_t, ir::Op> cases;
  ir::Op otherwise = break_.scope;
  for (const SwitchCase* entry = stmt->getSwitchCaseList(); entry;
       entry = entry->getNextSwitchCase()) {
    const SwitchCase* last = entry;
    while (const auto* next = dyn_cast<SwitchCase>(last->getSubStmt())) last = next;
    const ir::Op target = label(last).scope;
    const auto* keyed = dyn_cast<CaseStmt>(entry);
    if (!keyed) {
      otherwise = target;
    } else if (!keyed->caseStmtIsGNURange()) {
      cases[key(keyed->getLHS())] = target;
    } else {
      const auto is = [&](BinaryOperatorKind kind, const Expr* bound) {
        return compare(kind, selector, builder_.constant(selector_type, key(bound)), type);
      };
      const Value from = is(BO_GE, keyed->getLHS());
      branch(builder_.binary(Opcode::kAndI, from, is(BO_LE, keyed->getRHS())),
             [&] { builder_.leave(target); });
    }
  }

  const ir::Block outer = builder_.block();
  const ir::Op op = builder_.create(Opcode::kSwitch, {selector});
  const auto add_arm = [&](ir::Op target) {
    builder_.move_to_end(function_.add_region(op));
    builder_.leave(target);
  };
  for (const auto& [value, target] : cases) {
    function_[op].immediates.push_back(value);
    add_arm(target);
  }
  add_arm(otherwise);
  builder_.move_to_end(outer);
}

BodyImporter::JumpTarget& BodyImporter::label(const Stmt* stmt) {
  JumpTarget& target = labels_[stmt];
  if (!target.scope) {
    const auto* named = dyn_cast<LabelStmt>(stmt);
    const char* name = named ? named->getName() : isa<CaseStmt>(stmt) ? "case" : "default";
    // Detached until its statement is reached.
    target.scope = function_.create(Opcode::kScope, builder_.place);
    function_[function_.add_region(target.scope)].name = unit_.module.intern(name);
  }
  return target;
}

void BodyImporter::jump(const JumpTarget& target) {
  if (!target.scope) refuse("a jump out of a loop's condition is not supported");
  run_cleanups(*target.cleanups);
  builder_.leave(target.scope);
}

void BodyImporter::goto_statement(const GotoStmt* stmt) {
  const Stmt* destination = stmt->getLabel()->getStmt();
  JumpTarget target = label(destination);
  if (!target.cleanups) {
    // The label is still to come. No initialization may be skipped, so only whole scopes end.
    target.cleanups = cleanups_.size();
    for (const OpenScope& scope : llvm::reverse(open_scopes_)) {
      if (cleanups_.empty() ||
          contains(scope.statement, [&](const Stmt* node) { return node == destination; })) {
        break;
      }
      target.cleanups = scope.cleanups;
    }
  }
  jump(target);
}

void BodyImporter::return_statement(const ReturnStmt* stmt) {
  const Expr* expr = stmt->getRetValue();
  const VarDecl* candidate = stmt->getNRVOCandidate();
  ir::Values results;
  if (result_address_ && candidate && locals_.lookup(candidate).address == result_address_) {
    run_cleanups(0, result_address_);
    builder_.return_values();
    return;
  }
  with_cleanups([&] {
    if (!expr) return;
    if (result_address_) return initialize(object_at(result_address_, return_type_), expr);
    if (return_type_->isVoidType()) return discard(expr);
    results.push_back(return_type_->isReferenceType() ? address_of(expr) : scalar(expr));
  });
  if (results.size() < function_.result_types.size()) refuse("this function must return a value");
  run_cleanups(0);
  builder_.return_values(results);
}

void BodyImporter::statement_expression(const StmtExpr* expr,
                                        llvm::function_ref<void(const Expr*)> last) {
  const CompoundStmt* block = expr->getSubStmt();
  const auto* result = dyn_cast_or_null<Expr>(block->body_back());
  if (!result && !expr->getType()->isVoidType()) refuse("this block must end in an expression");
  in_scope(block, [&] {
    for (const Stmt* inner : block->body()) {
      if (inner == result) {
        last(result);
      } else {
        statement(inner);
      }
    }
  });
}

}  // namespace heddle::cxx
