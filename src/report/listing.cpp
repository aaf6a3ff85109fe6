#include "report/listing.h"

#include <algorithm>

#include "ir/text/scanner.h"
#include "machine/core/bundle.h"
#include "support/text.h"

namespace heddle::report {
namespace {

Line heading(std::string text) { return {.text = std::move(text), .is_heading = true}; }

/// Takes ` loc("file":line:column)` off the end of `text`.
std::optional<Location> take_location(std::string_view& text) {
  constexpr std::string_view kStart = " loc(\"";
  const size_t start = text.rfind(kStart);
  if (start == std::string_view::npos || !text.ends_with(')')) return std::nullopt;
  ir::Scanner scanner(text.substr(start + kStart.size() - 1), "");
  Result<std::string> file = scanner.string();
  if (!file.ok() || !scanner.eat(":")) return std::nullopt;
  const Result<int64_t> line = scanner.integer();
  if (!line.ok()) return std::nullopt;
  text = text.substr(0, start);
  return Location{file.take(), static_cast<uint32_t>(*line)};
}

Line list_bundle(const Executable::Program& program, uint32_t address) {
  Line line{.margin = fmt::format("{:04x}", address)};
  Result<machine::Bundle> bundle = machine::decode_bundle(ByteSpan(program.code).subspan(address));
  if (!bundle.ok()) return line;
  std::erase_if(*bundle, [](const machine::Instruction& instruction) {
    return info(instruction.form).has(machine::kDoesNothing);
  });
  line.text = bundle->empty() ? "nop" : machine::to_text(*bundle);
  const LineTable& table = program.symbols.lines;
  for (const LineTable::Row& row : table.rows_at(address)) {
    if (row.address == address && row.line != 0)
      line.sources.push_back({table.files[row.file], row.line});
  }
  return line;
}

}  // namespace

Listing list_text(std::string title, std::string_view text) {
  Listing listing{std::move(title)};
  // What has regions states its location after the last of them.
  std::vector<size_t> openers;
  for (std::string_view row : split(trim(text), '\n')) {
    const std::optional<Location> source = take_location(row);
    Line& line = listing.lines.emplace_back(Line{.text = std::string(row)});
    if (source && source->line != 0) line.sources = {*source};
    const bool closes = trim(row).starts_with('}') && !openers.empty();
    if (row.ends_with('{') && !closes) openers.push_back(listing.lines.size() - 1);
    if (row.ends_with('{') || !closes) continue;
    listing.lines[openers.back()].sources = line.sources;
    openers.pop_back();
  }
  return listing;
}

Listing list_bundles(std::span<const Executable::Program> programs) {
  Listing listing{"Bundles"};
  for (const Executable::Program& program : programs) {
    for (uint32_t address = 0; address < program.code.size();
         address += machine::bundle_length(program.code[address])) {
      const ProgramSymbols::Function* function = program.symbols.function_at(address);
      if (address == 0) {
        listing.lines.push_back(heading(program.name));
      } else if (function != nullptr && function->address == address) {
        listing.lines.push_back(heading(program.name + ": " + function->name));
      }
      listing.lines.push_back(list_bundle(program, address));
    }
  }
  return listing;
}

Listing list_sources(std::span<const Listing> others, SourceFiles& files) {
  std::vector<std::string> names;
  for (const Listing& other : others) {
    for (const Line& line : other.lines) {
      for (const Location& source : line.sources) {
        if (!is_library_file(source.file) && std::ranges::count(names, source.file) == 0) {
          names.push_back(source.file);
        }
      }
    }
  }
  std::ranges::stable_partition(names,
                                [](const std::string& name) { return !name.ends_with(".loom"); });

  Listing listing{"Source"};
  for (const std::string& name : names) {
    listing.lines.push_back(heading(name));
    uint32_t number = 0;
    for (const std::string_view text : files.lines(name)) {
      ++number;
      listing.lines.push_back({std::to_string(number), std::string(text), {{name, number}}});
    }
  }
  return listing;
}

}  // namespace heddle::report
