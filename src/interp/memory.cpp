#include "interp/memory.h"

#include <algorithm>

namespace heddle::interp {
namespace {

constexpr uint64_t kGap = 4096;
constexpr uint64_t kAddressLimit = uint64_t{1} << 32;

}  // namespace

Result<uint64_t> Memory::map(std::span<uint8_t> bytes, std::string_view name, uint64_t alignment) {
  const uint64_t end =
      objects_.empty() ? 0 : objects_.back().address + objects_.back().bytes.size();
  // No more aligned than was asked for, so that code which assumes more is caught.
  const uint64_t address = align_up(end + kGap, 2 * alignment) + alignment;
  if (address + bytes.size() > kAddressLimit) {
    return Error("the interpreter holds at most {} bytes at a time", kAddressLimit);
  }
  objects_.push_back({address, bytes, name});
  return address;
}

Result<uint64_t> Memory::allocate(uint64_t size, std::string_view name, uint64_t alignment) {
  Bytes bytes(size);
  const uint64_t address = HEDDLE_TRY(map(bytes, name, alignment));
  objects_.back().owned = std::move(bytes);
  return address;
}

void Memory::protect(uint64_t address) { nearest(address)->is_writable = false; }

Memory::Object* Memory::nearest(uint64_t address) {
  const auto after = std::ranges::upper_bound(objects_, address + kGap / 2, {}, &Object::address);
  return after == objects_.begin() ? nullptr : &after[-1];
}

uint8_t* Memory::find(uint64_t address, uint64_t size, bool is_write) {
  const Object* object = nearest(address);
  if (!object || (is_write && !object->is_writable)) return nullptr;
  const uint64_t offset = address - object->address;
  if (offset > object->bytes.size() || size > object->bytes.size() - offset) return nullptr;
  return object->bytes.data() + offset;
}

Error Memory::explain(uint64_t address, uint64_t size, bool is_write) {
  const char* access = is_write ? "write" : "read";
  const Object* object = nearest(address);
  if (!object || address >= kAddressLimit) {
    return Error("{} of {} byte(s) at {:#x}, which is in no buffer", access, size, address);
  }
  if (find(address, size, false)) return Error("write to the constant '{}'", object->name);
  return Error("{} of {} byte(s) at offset {} of '{}', which has {}", access, size,
               static_cast<int64_t>(address - object->address), object->name, object->bytes.size());
}

}  // namespace heddle::interp
