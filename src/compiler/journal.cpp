#include "compiler/journal.h"

#include <algorithm>

#include "ir/text.h"
#include "support/text.h"
#include "transform/pass_manager.h"

namespace heddle::compiler {
namespace {

constexpr std::string_view kEveryChange = "all";

template <typename Texts>
bool contains(const Texts& texts, std::string_view text) {
  return std::find(texts.begin(), texts.end(), text) != texts.end();
}

}  // namespace

void PhaseTimes::add(const PhaseTime& more) {
  const auto found = std::ranges::find(phases_, more.name, &PhaseTime::name);
  if (found == phases_.end()) return phases_.push_back(more);
  found->runs += more.runs;
  found->time += more.time;
}

Journal::Journal(const Options& options, const PhaseTimes& earlier) : options_(options) {
  if (options.time_passes) times_ = earlier;
}

ir::Observer* Journal::observer() {
  return options_.time_passes || !options_.print_after.empty() ? this : nullptr;
}

void Journal::charge_open_phase() {
  if (!open_.empty()) times_.add({open_.back(), 0, Clock::now() - since_});
}

void Journal::enter(std::string_view phase) {
  if (!options_.time_passes) return;
  charge_open_phase();
  times_.add({phase, 1});
  open_.push_back(phase);
  since_ = Clock::now();
}

void Journal::leave() {
  if (!options_.time_passes) return;
  charge_open_phase();
  open_.pop_back();
  since_ = Clock::now();
}

void Journal::show(std::string_view name, const ir::Function& function) {
  if (options_.print_after.empty()) return;
  if (!contains(shown_, name)) shown_.push_back(name);
  const bool is_named = contains(options_.print_after, name);
  if (!options_.log || !(is_named || contains(options_.print_after, kEveryChange))) return;

  const ir::Phase phase(this, "print");
  std::string text = ir::print(function, {options_.locations});
  std::string& earlier = texts_[std::string(function.name_text())];
  if (is_named || text != earlier) options_.log(fmt::format("// After {}\n{}\n", name, text));
  earlier = std::move(text);
}

Status Journal::check_names() const {
  for (const std::string& name : options_.print_after) {
    if (name == kEveryChange || contains(shown_, name) || transform::find_pass(name)) continue;
    return Error("no pass is called '{}'", name)
        .hint("the IR can be printed after " + join(shown_, ", "));
  }
  return {};
}

}  // namespace heddle::compiler
