// The user's sources, each read once into a module of its own. Every compilation links a fresh
// copy, so a program can be shared between threads.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/journal.h"
#include "compiler/options.h"
#include "import/cxx/importer.h"
#include "ir/module.h"

namespace heddle::compiler {

enum class Language : uint8_t { kIr, kCxx };

/// By the ending of the name.
Result<Language> language_of(const std::string& name);

class Program {
 public:
  /// For the C++ sources that are added from now on.
  std::vector<std::string> include_paths;
  std::vector<std::string> defines;

  Status add_file(const std::string& path);
  /// The ending of `name` gives the language.
  Status add_text(const std::string& name, std::string_view text);

  /// All sources as one verified module, with its configuration values set.
  Result<std::unique_ptr<ir::Module>> link(const Options& options,
                                           ir::Observer* observer = nullptr) const;

  /// The name and the text of each source.
  const std::vector<std::pair<std::string, std::string>>& texts() const { return texts_; }
  /// The files that were read: sources, and the headers that they include.
  const std::vector<std::string>& files() const { return files_; }

  const cxx::Pointees& pointees() const { return pointees_; }

  /// What reading the sources took.
  const PhaseTimes& times() const { return times_; }

 private:
  std::vector<std::unique_ptr<ir::Module>> sources_;
  std::vector<std::pair<std::string, std::string>> texts_;
  std::vector<std::string> files_;
  cxx::Pointees pointees_;
  PhaseTimes times_;
};

}  // namespace heddle::compiler
