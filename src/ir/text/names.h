// Chooses the printed names of values or blocks: the hint where it is free, else the hint with a
// suffix, else a number. Names that a region used are free again after it.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/text/syntax.h"

namespace heddle::ir {

template <typename Key>
class Names {
 public:
  /// `outlives_region` is for something that is mentioned in a region but defined outside all.
  const std::string& get(Key key, std::string_view hint, bool outlives_region) {
    std::string& name = names_[key];
    if (!name.empty()) return name;
    std::string base(hint);
    std::ranges::replace_if(base, [](char c) { return !is_name_character(c); }, '_');
    name = base;
    while (name.empty() || !taken_.insert(name).second) {
      // A second `%3` would read oddly as `%3_1`.
      const bool is_number = base.find_first_not_of("0123456789") == std::string::npos;
      name = is_number ? std::to_string(next_number_++)
                       : fmt::format("{}_{}", base, ++last_suffix_[base]);
    }
    if (!outlives_region) scoped_.push_back(key);
    return name;
  }

  size_t enter_region() const { return scoped_.size(); }

  void leave_region(size_t mark) {
    for (; scoped_.size() > mark; scoped_.pop_back()) taken_.erase(names_[scoped_.back()]);
  }

 private:
  SideTable<Key, std::string> names_;
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, size_t> last_suffix_;
  std::vector<Key> scoped_;
  size_t next_number_ = 0;
};

}  // namespace heddle::ir
