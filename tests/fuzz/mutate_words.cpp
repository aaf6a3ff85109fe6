#include "mutate_words.h"

#include <algorithm>
#include <cctype>
#include <random>
#include <vector>

#include "ir/ops.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

using Words = std::vector<std::string_view>;

/// Words that can stand for each other.
constexpr std::string_view kFamilies[] = {
    "i1 i8 i16 i32 i64 index offset",        "f16 bf16 f32 f64",
    "eq ne slt sle sgt sge ult ule ugt uge", "oeq one olt ole ogt oge ord ueq une uno",
    "public retain inline noinline",
};
constexpr std::string_view kNumbers =
    "0 1 2 3 4 5 7 8 15 16 17 31 32 33 63 64 65 127 128 255 256 1000 4096 32767 65536 2147483647 "
    "2147483648 4294967295 4294967296 9223372036854775807 -1 -2 -128 -2147483648 "
    "-9223372036854775808";

bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }
bool is_in_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || std::string_view("%@^_.").find(letter) != std::string::npos;
}

/// The extents and the element of `4x8xi32` are words of their own.
Words words_of(std::string_view text) {
  Words words;
  for (auto start = text.begin();
       (start = std::find_if(start, text.end(), is_in_word)) != text.end();) {
    const auto end = std::find_if_not(start, text.end(), is_digit(*start) ? is_digit : is_in_word);
    words.emplace_back(start, end);
    start = end != text.end() && *end == 'x' ? end + 1 : end;
  }
  return words;
}

/// The operations that are written as `name` is.
Words operations_like(std::string_view name) {
  Words alike;
  for (const auto spelling : {&ir::OpInfo::name, &ir::OpInfo::index_name}) {
    const auto* own = std::ranges::find(ir::kOps, name, spelling);
    if (own == std::end(ir::kOps)) continue;
    for (const ir::OpInfo& op : ir::kOps) {
      if (op.form == own->form && !(op.*spelling).empty()) alike.push_back(op.*spelling);
    }
  }
  return alike;
}

std::vector<std::string> substitutes(std::string_view word, const Words& neighbours) {
  Words alike = is_digit(word[0]) ? split(kNumbers, ' ') : operations_like(word);
  for (const std::string_view family : kFamilies) {
    if (const Words members = split(family, ' '); std::ranges::count(members, word) > 0) {
      alike = members;
    }
  }
  std::vector<std::string> found(alike.begin(), alike.end());
  if (word.starts_with("vector.")) {
    for (const std::string_view scalar : operations_like("scalar" + std::string(word.substr(6)))) {
      found.push_back("vector" + std::string(scalar.substr(6)));
    }
  }
  if (!found.empty()) return found;
  for (const std::string_view other : neighbours) {
    if (other[0] == word[0]) found.emplace_back(other);
  }
  return found;
}

std::string change_line(std::string_view text, std::mt19937& random) {
  Words lines = split(text, '\n');
  const size_t from = random() % lines.size();
  const std::string_view line = lines[from];
  const unsigned action = random() % 3;
  if (action != 0) lines.erase(lines.begin() + from);
  const size_t to = std::min(from - std::min<size_t>(from, 4) + random() % 9, lines.size());
  if (action != 1) lines.insert(lines.begin() + to, line);
  return join(lines, "\n");
}

}  // namespace

std::string mutate_words(std::string_view text, uint32_t seed) {
  std::mt19937 random(seed);
  const Words words = words_of(text);
  if (words.empty() || random() % 6 == 0) return change_line(text, random);

  // The words just before are the likeliest to be in scope.
  constexpr size_t kNeighbours = 60;
  const size_t index = random() % words.size();
  const std::string_view old = words[index];
  const std::vector<std::string> choices = substitutes(
      old, {words.begin() + (index - std::min(index, kNeighbours)), words.begin() + index + 1});
  const std::string& fresh = choices[random() % choices.size()];

  // A type or an extent must mostly change everywhere at once.
  const bool everywhere = old[0] != '%' && random() % 2 == 0;
  std::string changed;
  const char* copied = text.data();
  for (const std::string_view word : words) {
    if (everywhere ? word != old : word.data() != old.data()) continue;
    changed.append(copied, word.data()).append(fresh);
    copied = word.data() + word.size();
  }
  return changed.append(copied, text.data() + text.size());
}

}  // namespace heddle::testing
