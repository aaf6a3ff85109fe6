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
    if (size_ % kChunk == 0) chunks_.push_back(new T[kChunk]);
    return {size_++};
  }

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (T* chunk : chunks_) delete[] chunk;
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

  T& operator[](Key key) {
    assert(key);
    if (key.index >= entries_.size()) entries_.resize(key.index + key.index / 2 + 8, default_);
    return entries_[key.index].value;
  }

  const T& operator[](Key key) const {
    return (key.index < entries_.size() ? entries_[key.index] : default_).value;
  }

  void clear() { entries_.clear(); }

 private:
  // The wrapper keeps std::vector<bool> away.
  struct Entry {
    T value;
  };

  std::vector<Entry> entries_;
  Entry default_;
};

}  // namespace heddle
