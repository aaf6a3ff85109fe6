#include "support/source_files.h"

#include <sys/stat.h>

#include "support/file.h"
#include "support/text.h"

namespace heddle {
namespace {

std::string text_on_disk(const std::string& path) {
  struct stat status;
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
    return "";
  }
  Result<std::string> text = read_text_file(path);
  return text.ok() ? text.take() : "";
}

}  // namespace

bool is_library_file(std::string_view name) {
  return name.starts_with('<') || name.starts_with("/usr/include/") ||
         name.starts_with("/usr/lib/") || name.ends_with("/heddle/npu.h");
}

void SourceFiles::add(const std::string& name, std::string text) {
  File& file = files_[name];
  file.text = std::move(text);
  file.lines.clear();
  for (std::string_view rest = without_byte_order_mark(file.text); !rest.empty();) {
    file.lines.push_back(rest.substr(0, rest.find_first_of("\r\n")));
    rest.remove_prefix(file.lines.back().size());
    if (rest.starts_with('\r')) rest.remove_prefix(1);
    if (rest.starts_with('\n')) rest.remove_prefix(1);
  }
}

std::span<const std::string_view> SourceFiles::lines(const std::string& name) {
  if (!files_.contains(name)) add(name, text_on_disk(name));
  return files_[name].lines;
}

std::optional<std::string_view> SourceFiles::line(const Location& location) {
  if (location.line == 0) return std::nullopt;
  const std::span<const std::string_view> all = lines(location.file);
  if (location.line > all.size()) return std::nullopt;
  return all[location.line - 1];
}

}  // namespace heddle
