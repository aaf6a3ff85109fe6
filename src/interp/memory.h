// The interpreter's address space: separate objects with gaps between them, so that a stray access
// is caught. Addresses fit in 32 bits, so IR that a target has narrowed still runs.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "support/bits.h"
#include "support/error.h"

namespace heddle::interp {

class Memory {
 public:
  /// Gives memory of the caller's an address. `name` must outlive the object.
  Result<uint64_t> map(std::span<uint8_t> bytes, std::string_view name, uint64_t alignment = 4096);
  /// A new object, filled with zeros.
  Result<uint64_t> allocate(uint64_t size, std::string_view name, uint64_t alignment);
  void protect(uint64_t address);

  /// Objects go in the reverse order of their coming.
  size_t object_count() const { return objects_.size(); }
  void release_after(size_t count) { objects_.resize(count); }

  /// The bytes at `address`, or null if the access is not allowed.
  uint8_t* find(uint64_t address, uint64_t size, bool is_write);
  /// Why `find` gave null.
  Error explain(uint64_t address, uint64_t size, bool is_write);

 private:
  struct Object {
    uint64_t address = 0;
    std::span<uint8_t> bytes;
    std::string_view name;
    bool is_writable = true;
    Bytes owned;
  };

  /// The last object that starts at most half a gap above `address`.
  Object* nearest(uint64_t address);

  std::vector<Object> objects_;
};

}  // namespace heddle::interp
