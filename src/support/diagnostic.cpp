#include "support/diagnostic.h"

#include <algorithm>
#include <cctype>

#include "support/text.h"
#include "support/unicode.h"

namespace heddle {
namespace {

constexpr size_t kTabColumns = 8;
/// How much of a line is shown, and how much of that may lie before the caret if it must be cut.
constexpr size_t kShownColumns = 120;
constexpr size_t kColumnsBeforeCaret = 80;
constexpr size_t kWordColumns = 1024;
constexpr std::string_view kCut = "...";

// ECMA-48 renditions.
constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kBlue = "34";
constexpr std::string_view kCyan = "1;36";

/// One character of a line, as it is shown.
struct Glyph {
  std::string text;
  size_t bytes = 1;
  size_t columns = 1;
};

Glyph first_glyph(std::string_view text, size_t column) {
  const auto spelled = [](std::string spelling, size_t bytes) {
    const size_t columns = spelling.size();
    return Glyph{std::move(spelling), bytes, columns};
  };
  const auto [code, bytes] = first_character(text);
  if (bytes == 0) return spelled(fmt::format("<{:02X}>", static_cast<uint8_t>(text[0])), 1);
  if (code == '\t') return spelled(std::string(kTabColumns - column % kTabColumns, ' '), 1);
  if (is_control(code)) return spelled(fmt::format("<U+{:04X}>", code), bytes);
  return {std::string(text.substr(0, bytes)), bytes, display_width(code)};
}

/// The length of the name or number that starts `text`, and at least 1.
size_t word_bytes(std::string_view text) {
  const auto is_inside = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  const bool has_sigil = text.starts_with('%') || text.starts_with('@') || text.starts_with('^');
  size_t end = has_sigil ? 1 : 0;
  while (end < text.size() && is_inside(text[end])) ++end;
  return std::max<size_t>(end, 1);
}

struct Excerpt {
  std::string text;
  size_t caret_column = 0;
  size_t caret_columns = 1;
};

/// `caret` is in bytes.
Excerpt cut_excerpt(std::string_view line, size_t caret) {
  // No character that takes room has more than four bytes, so the rest cannot come into view.
  constexpr size_t kReach = 4 * kShownColumns;
  caret = std::min(caret, line.size());
  size_t start = caret > kReach ? caret - kReach : 0;
  while (start > 0 && start < caret && (line[start] & 0xC0) == 0x80) ++start;

  std::vector<Glyph> glyphs;
  size_t columns = 0;
  size_t end = start;
  Excerpt excerpt;
  for (; end < std::min(line.size(), caret + kReach); end += glyphs.back().bytes) {
    glyphs.push_back(first_glyph(line.substr(end), columns));
    columns += glyphs.back().columns;
    if (end + glyphs.back().bytes <= caret) excerpt.caret_column = columns;
  }
  auto glyph = glyphs.begin();
  if (start > 0 || (columns > kShownColumns && excerpt.caret_column > kColumnsBeforeCaret)) {
    while (excerpt.caret_column > kColumnsBeforeCaret) excerpt.caret_column -= (glyph++)->columns;
    excerpt.text = kCut;
    excerpt.caret_column += kCut.size();
  }
  for (columns = 0; glyph != glyphs.end() && columns < kShownColumns; ++glyph) {
    excerpt.text += glyph->text;
    columns += glyph->columns;
  }
  if (glyph != glyphs.end() || end < line.size()) excerpt.text += kCut;
  excerpt.caret_columns = std::min(word_bytes(line.substr(caret)),
                                   kShownColumns + kCut.size() + 1 - excerpt.caret_column);
  return excerpt;
}

/// A message quotes the word at fault, which in a damaged file may run on for megabytes.
std::string with_short_words(std::string_view row) {
  std::vector<std::string> words;
  for (const std::string_view word : split(row, ' '))
    words.push_back(printable(word, kWordColumns));
  return join(words, " ");
}

class Renderer {
 public:
  Renderer(SourceFiles& sources, bool in_colour) : sources_(sources), in_colour_(in_colour) {}

  void add(const Location& location, std::string_view label, std::string_view colour,
           std::string_view message) {
    const std::vector<std::string_view> rows = split(message, '\n');
    const std::string place = location.file.empty() ? "" : printable(location.text()) + ": ";
    lines_.push_back(paint(kBold, place) + paint(colour, label) + " " +
                     paint(colour == kRed ? kBold : "", with_short_words(rows.front())));
    if (place != last_place_) add_source(location);
    last_place_ = place;
    for (size_t row = 1; row < rows.size(); ++row) lines_.push_back(printable(rows[row]));
  }

  std::string text() const { return join(lines_, "\n"); }

 private:
  std::string paint(std::string_view colour, std::string_view text) const {
    if (!in_colour_ || colour.empty() || text.empty()) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", colour, text);
  }

  void add_source(const Location& location) {
    const std::optional<std::string_view> line = sources_.line(location);
    if (!line) return;
    const Excerpt excerpt = cut_excerpt(*line, std::max(location.column, 1U) - 1);
    const std::string number = fmt::format("{:5}", location.line);
    lines_.push_back(paint(kBlue, number + " |") + " " + excerpt.text);
    if (location.column == 0) return;
    lines_.push_back(paint(kBlue, std::string(number.size(), ' ') + " |") +
                     std::string(excerpt.caret_column + 1, ' ') +
                     paint(kGreen, "^" + std::string(excerpt.caret_columns - 1, '~')));
  }

  SourceFiles& sources_;
  bool in_colour_;
  std::vector<std::string> lines_;
  std::string last_place_;
};

}  // namespace

std::string render(const Error& error, SourceFiles& sources, bool in_colour) {
  Renderer renderer(sources, in_colour);
  renderer.add(error.location(), "error:", kRed, error.message());
  for (const auto& [location, text] : error.notes()) renderer.add(location, "note:", kCyan, text);
  if (!error.hint_text().empty()) renderer.add({}, "hint:", kGreen, error.hint_text());
  return renderer.text();
}

std::string printable(std::string_view text, size_t columns) {
  std::string shown;
  for (size_t column = 0; !text.empty();) {
    const Glyph glyph = first_glyph(text, column);
    column += glyph.columns;
    if (column > columns) return shown.append(kCut);
    shown += glyph.text;
    text.remove_prefix(glyph.bytes);
  }
  return shown;
}

}  // namespace heddle
