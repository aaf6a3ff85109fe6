// A module holds the named things of a program, and the strings and shapes that they share.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/function.h"
#include "support/bits.h"

namespace heddle::ir {

class Observer;

/// Regions nest at most this deep, so that code may recurse over them.
constexpr unsigned kMaxNesting = 256;
/// The most bytes in a global or a local buffer.
constexpr uint64_t kMaxObjectBytes = uint64_t{64} << 20;

/// Static data. `global.load` gives its address.
struct Global {
  /// Eight bytes at `offset` to which the address of the global `symbol` is added.
  struct Pointer {
    uint64_t offset;
    Name symbol;
  };

  Name name;
  Place place;
  bool is_public = false;
  /// Several sources may define it, as with an inline variable in C++. Linking keeps the first.
  bool is_inline = false;
  /// Each worker has its own copy, which starts from `bytes` in every invocation.
  bool is_writable = false;
  uint32_t alignment = 1;
  Bytes bytes;
  std::vector<Pointer> pointers;
};

/// A number that the user can set when compiling.
struct Config {
  Name name;
  Place place;
  Type type;
  std::optional<uint64_t> bits;
};

enum class TargetKind : uint8_t { kArray, kCore };

struct Target {
  Name name;
  Place place;
  TargetKind kind;
};

/// Functions point back at their module, so it stays where it was made.
class Module {
 public:
  Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  std::vector<Target> targets;
  std::vector<Config> configs;
  /// Who watches the compilation of this module and of its copies, if anyone does.
  Observer* observer = nullptr;

  Name intern(std::string_view text) { return names_.intern(text); }
  Name intern(const Module& other, Name name) { return names_.intern(other.names_, name); }
  /// Empty for no name.
  std::string_view text(Name name) const { return names_.text(name); }
  Location location(Place place) const;

  /// A view or flow type.
  Type shaped_type(TypeKind kind, const Shape& shape);
  const Shape& shape(Type type) const { return shapes_[{type.detail()}]; }
  Type register_type(std::string_view register_class);
  std::string_view register_class(Type type) const { return text(Name{type.detail()}); }

  /// Adding a function moves this list, but no function.
  const std::vector<std::unique_ptr<Function>>& functions() const { return functions_; }
  const std::vector<std::unique_ptr<Global>>& globals() const { return globals_; }

  /// The name must be free.
  Function& add_function(Name name);
  Global& add_global(Name name);
  void erase_functions_if(const std::function<bool(const Function&)>& unwanted);
  void erase_globals_if(const std::function<bool(const Global&)>& unwanted);

  Function* find_function(Name name) const { return function_by_name_[name]; }
  Function* find_function(std::string_view name) const;
  Global* find_global(Name name) const { return global_by_name_[name]; }
  const Config* find_config(Name name) const;
  const Target* find_target(Name name) const;

  /// Where the thing of that name, of any kind, is defined or declared.
  std::optional<Place> find_symbol(Name name) const;
  /// `wanted`, or `wanted.1` and so on if that is taken. Symbols may hold any text.
  Name unique_symbol(std::string_view wanted);

 private:
  NameTable names_;
  Arena<Shape> shapes_;
  /// The bytes that describe each shape, numbered as the shapes are.
  NameTable shape_keys_;
  std::vector<std::unique_ptr<Function>> functions_;
  std::vector<std::unique_ptr<Global>> globals_;
  SideTable<Name, Function*> function_by_name_;
  SideTable<Name, Global*> global_by_name_;
  SideTable<Name, uint32_t> last_suffix_;
};

}  // namespace heddle::ir
