// Objects named by 32-bit handles. Handles are dense, so a side table is a plain array.
#pragma once

#include <cassert>
#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

namespace heddle {

/// Names a `T` in its arena. A default handle names nothing and tests false.
template <typename T>
struct Handle {
  static constexpr uint32_t kNone = ~uint32_t{0};

  uint32_t index = kNone;

  explicit operator bool() const { return index != kNone; }
  bool operator==(const Handle&) const = default;
  auto operator<=>(const Handle&) const = default;
};

/// Objects never move, so a reference to one stays good while others are added.
template <typename T>
class Arena {
 public:
  Handle<T> add() {
    if (size_ % kChunk == 0) chunks_.push_back(std::allocator<T>().allocate(kChunk));
    ::new (chunks_.back() + size_ % kChunk) T;
    return {size_++};
  }

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (uint32_t index = 0; index < size_; ++index) (*this)[{index}].~T();
    for (T* chunk : chunks_) std::allocator<T>().deallocate(chunk, kChunk);
  }

  uint32_t size() const { return size_; }

  T& operator[](Handle<T> handle) const {
    assert(handle.index < size_);
    return chunks_.data()[handle.index / kChunk][handle.index % kChunk];
  }

 private:
  static constexpr uint32_t kChunk = 32;

  std::vector<T*> chunks_;
  uint32_t size_ = 0;
};

/// Maps every handle of type `Key` to a `T`. An entry that was never set reads as the default.
/// Writing to a new key may move the other entries.
template <typename Key, typename T>
class SideTable {
 public:
  explicit SideTable(T default_value = T()) : default_{std::move(default_value)} {}

  /// Makes room for the first `count` handles, which is faster than growing by steps.
  void reserve(size_t count) {
    if (count > entries_.size()) entries_.resize(count, default_);
  }

  T& operator[](Key key) {
    assert(key);
    if (key.index >= entries_.size()) [[unlikely]]
      grow(key);
    return entries_.data()[key.index].value;
  }

  const T& operator[](Key key) const {
    return (key.index < entries_.size() ? entries_.data()[key.index] : default_).value;
  }

  void clear() { entries_.clear(); }

 private:
  // The wrapper keeps std::vector<bool> away.
  struct Entry {
    T value;
  };

  [[gnu::noinline]] void grow(Key key) { reserve(2 * size_t{key.index} + kLeastEntries); }

  static constexpr size_t kLeastEntries = 8 + 128 / sizeof(T);

  std::vector<Entry> entries_;
  Entry default_;
};

}  // namespace heddle
