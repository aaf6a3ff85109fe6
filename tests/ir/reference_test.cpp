// docs/operations.md is made from the operation table. HEDDLE_UPDATE_TESTS=1 rewrites it.
#include <cstdlib>

#include "common/testing.h"
#include "ir/text/syntax.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

using namespace ir;

constexpr char kHead[] = R"(# Operations

Generated from [`ops.def`](../src/ir/ops.def) by `tests/ir/reference_test.cpp`. [The IR](ir.md) says what they mean.

`%a`, `%b`, ... are the operands and `A`, `B`, ... their types. `R` is the result's type, `N` a number and `P` a predicate. Where the
layout varies, the table has an example.

| Operation | Followed by | Also spelled | Flags | Traits |
| --- | --- | --- | --- | --- |
)";

std::string spell(std::string_view pattern) {
  std::string text;
  char operand = 'a';
  for (size_t i = 0; i < pattern.size(); ++i) {
    switch (pattern[i]) {
      case '%': text += {'%', operand++}; break;
      case '#': text += 'N'; break;
      case '@': text += "@symbol"; break;
      case '^': text += "^block"; break;
      case 'T': text += static_cast<char>('A' + pattern[++i] - '0'); break;
      default: text += pattern[i];
    }
  }
  return text;
}

/// What follows the first use of the operation in the file that shows every form.
std::string example_of(const std::string& every_form, std::string_view name) {
  for (const std::string_view line : split(every_form, '\n')) {
    const size_t start = line.find(fmt::format(" {}", name));
    if (start == std::string_view::npos || trim(line).starts_with("//")) continue;
    const std::string_view rest = line.substr(start + 1 + name.size());
    if (!rest.empty() && (is_name_character(rest[0]) || rest[0] == '.')) continue;
    return std::string(trim(rest)) + (rest.ends_with('{') ? "...}" : "");
  }
  ADD_FAILURE() << "every_form.loom lacks " << name;
  return "";
}

std::string code(std::string_view text) { return text.empty() ? "" : fmt::format("`{}`", text); }

std::string row_of(Opcode opcode, const std::string& every_form) {
  constexpr std::pair<Trait, const char*> kTraits[] = {
      {kPure, "pure"},          {kCommutative, "commutes"},
      {kReads, "reads"},        {kWrites, "writes"},
      {kMayFault, "may fault"}, {kTerminator, "ends a block"},
      {kHasRegions, "regions"}, {kPipelineOnly, "only in a pipeline"}};
  const OpInfo& about = info(opcode);
  std::vector<std::string> spellings;
  if (!about.index_name.empty()) spellings.push_back(code(about.index_name));
  if (has_lane_form(opcode) || about.form == Form::kViewLoad || about.form == Form::kViewStore) {
    spellings.push_back(code("vector." + std::string(bare_name(opcode))));
  }
  std::vector<std::string> flags;
  for (size_t bit = 0; bit < std::size(kFlagNames); ++bit) {
    if ((allowed_flags(opcode) >> bit & 1) != 0) flags.push_back(code(kFlagNames[bit]));
  }
  std::vector<std::string> traits;
  for (const auto& [trait, name] : kTraits) {
    if ((about.traits & trait) != 0) traits.emplace_back(name);
  }
  const std::string_view pattern = pattern_of(about.form);
  const std::string syntax = about.form == Form::kNothing ? ""
                             : pattern.empty()            ? example_of(every_form, about.name)
                             : has_variant(about.form)    ? "<KIND> " + spell(pattern)
                                                          : spell(pattern);
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", about.name, code(syntax),
                     join(spellings, ", "), join(flags, ", "), join(traits, ", "));
}

TEST(Reference, ListsEveryOperation) {
  const std::string every_form = must(read_text_file(source_path("tests/ir/every_form.loom")));
  std::string page = kHead;
  for (size_t index = 0; index < std::size(kOps); ++index) {
    // These are written under other names: a scalar operation's, or an instruction's.
    if (kOps[index].form == Form::kLanes || kOps[index].form == Form::kInstruction) continue;
    page += row_of(static_cast<Opcode>(index), every_form);
  }
  const std::string path = source_path("docs/operations.md");
  if (std::getenv("HEDDLE_UPDATE_TESTS") != nullptr) must(write_file(path, bytes_of(page)));
  EXPECT_EQ(must(read_text_file(path)), page);
}

}  // namespace
}  // namespace heddle::testing
