#include "report/page.h"

#include <map>
#include <set>

#include "report/assets.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace heddle::report {
namespace {

// A browser is slow with more.
constexpr size_t kMaxLines = 20'000;
constexpr size_t kMaxColumns = 400;

constexpr std::string_view kPage = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title} - heddle</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{title}</h1><ul id="facts"></ul></header>
<div id="plan" hidden>
<section><h2>Array and routes</h2><svg id="array" role="img" aria-label="The array"></svg><ul id="flows"></ul></section>
<section><h2>Memory of each tile</h2><div id="memories"></div></section>
<section id="loop-section"><h2>Innermost loops</h2><table id="loops"></table></section>
</div>
<section><h2>From source to machine code <small>Click a line to find it in the other columns</small></h2>
<div id="listings">
{listings}</div>
</section>
<script type="application/json" id="plan-data">{plan}</script>
<script>
{script}</script>
</body>
</html>
)";

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text, kMaxColumns)) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

/// In JSON a `<` can only be in a string, where this escape means the same and ends no element.
std::string escape_json(std::string_view json) { return join(split(json, '<'), "\\u003c"); }

/// Gives each source line that some code comes from a number, by which the script links lines.
class Keys {
 public:
  void add(const Location& source) { keys_.try_emplace(source.text(), keys_.size()); }

  std::string attribute(const Line& line) const {
    std::set<std::string> numbers;
    for (const Location& source : line.sources) {
      const auto found = keys_.find(source.text());
      if (found != keys_.end()) numbers.insert(std::to_string(found->second));
    }
    return numbers.empty() ? "" : fmt::format(R"( data-keys="{}")", join(numbers, " "));
  }

 private:
  std::map<std::string, size_t> keys_;
};

std::string write_listing(const Listing& listing, const Keys& keys) {
  std::string html = fmt::format(R"(<div class="listing"><h3>{}</h3><div class="scroller"><ol>)",
                                 escape(listing.title));
  for (const Line& line :
       std::span(listing.lines).first(std::min(listing.lines.size(), kMaxLines))) {
    if (line.is_heading) {
      html += fmt::format("<li class=\"heading\">{}</li>\n", escape(line.text));
      continue;
    }
    const std::string margin =
        line.margin.empty() ? "" : fmt::format(R"( data-margin="{}")", line.margin);
    html += fmt::format("<li{}{}>{}</li>\n", margin, keys.attribute(line), escape(line.text));
  }
  if (listing.lines.size() > kMaxLines) {
    html += fmt::format(R"(<li class="heading">and {} more lines</li>)",
                        listing.lines.size() - kMaxLines);
  }
  return html + "</ol></div></div>\n";
}

}  // namespace

std::string write_page(std::string_view title, std::string_view plan_json,
                       std::span<const Listing> listings) {
  Keys keys;
  for (const Listing& listing : listings.subspan(1)) {
    for (const Line& line : listing.lines) {
      for (const Location& source : line.sources) keys.add(source);
    }
  }
  std::string columns;
  for (const Listing& listing : listings) columns += write_listing(listing, keys);
  return fmt::format(kPage, fmt::arg("title", escape(title)),
                     fmt::arg("style", std::string_view(kStyle)), fmt::arg("listings", columns),
                     fmt::arg("plan", plan_json.empty() ? "null" : escape_json(plan_json)),
                     fmt::arg("script", std::string_view(kScript)));
}

}  // namespace heddle::report
