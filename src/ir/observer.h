// Lets a user watch a compilation: where its time goes, and the IR as it changes.
//
// A module carries its observer, and so do its copies, so any code that has IR in hand can report:
//
//   ir::Phase phase(module, "select");
//   ...
//   ir::show_after("select", function);
//   phase.next("schedule");
#pragma once

#include <string_view>

#include "ir/module.h"

namespace heddle::ir {

/// The names of phases are literals.
class Observer {
 public:
  /// Phases nest, and may come many times.
  virtual void enter(std::string_view phase) = 0;
  virtual void leave() = 0;
  /// `function` has just been through the pass or phase `name`.
  virtual void show(std::string_view name, const Function& function) = 0;

 protected:
  ~Observer() = default;
};

/// Marks a scope as a phase. Costs nothing where no one watches.
class Phase {
 public:
  Phase(Observer* observer, std::string_view name) : observer_(observer) {
    if (observer_) observer_->enter(name);
  }
  Phase(const Module& module, std::string_view name) : Phase(module.observer, name) {}
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase() {
    if (observer_) observer_->leave();
  }

  /// Ends this phase and begins another.
  void next(std::string_view name) const {
    if (!observer_) return;
    observer_->leave();
    observer_->enter(name);
  }

 private:
  Observer* observer_;
};

inline void show_after(std::string_view name, const Function& function) {
  if (Observer* observer = function.module().observer) observer->show(name, function);
}

inline void show_after(std::string_view name, const Module& module) {
  if (!module.observer) return;
  for (const auto& function : module.functions()) {
    if (!function->is_declaration()) module.observer->show(name, *function);
  }
}

}  // namespace heddle::ir
