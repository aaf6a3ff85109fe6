// A vector that holds its first few elements in place. Operations have two or three operands, and
// an allocation for each list would cost more than the rest of a compile.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>

namespace heddle {

template <typename T, uint32_t InPlace = 4>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  SmallVector() {}
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  SmallVector(std::span<const T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }

  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this == &other) return *this;
    release();
    take(other);
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& front() { return (*this)[0]; }
  const T& front() const { return (*this)[0]; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  T& operator[](size_t index) {
    assert(index < size_);
    return data_[index];
  }

  const T& operator[](size_t index) const {
    assert(index < size_);
    return data_[index];
  }

  /// The elements from `first` on.
  std::span<const T> from(size_t first) const { return {data_ + first, size_ - first}; }

  bool operator==(const SmallVector& other) const {
    return std::equal(begin(), end(), other.begin(), other.end());
  }

  void push_back(T item) {
    if (size_ == capacity_) [[unlikely]]
      grow(size_ + 1);
    data_[size_++] = item;
  }

  /// `items` must not lie in this vector.
  void append(std::span<const T> items) {
    if (size_ + items.size() > capacity_) [[unlikely]]
      grow(size_ + items.size());
    T* next = end();
    size_ += items.size();
    for (const T& item : items) *next++ = item;
  }

  void resize(size_t count, T filler = T()) {
    if (count > capacity_) grow(count);
    for (size_t index = size_; index < count; ++index) data_[index] = filler;
    size_ = count;
  }

  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  void erase_at(size_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    --size_;
  }

 private:
  T* in_place() { return reinterpret_cast<T*>(storage_); }

  [[gnu::noinline]] void grow(size_t count) {
    T* larger = static_cast<T*>(::operator new(2 * count * sizeof(T)));
    std::memcpy(larger, data_, size_ * sizeof(T));
    release();
    data_ = larger;
    capacity_ = 2 * count;
  }

  void release() {
    if (data_ != in_place()) ::operator delete(data_);
  }

  void take(SmallVector& other) {
    size_ = other.size_;
    capacity_ = other.capacity_;
    if (other.data_ == other.in_place()) {
      data_ = in_place();
      std::memcpy(storage_, other.storage_, size_ * sizeof(T));
    } else {
      data_ = other.data_;
    }
    other.data_ = other.in_place();
    other.size_ = 0;
    other.capacity_ = InPlace;
  }

  T* data_ = in_place();
  uint32_t size_ = 0;
  uint32_t capacity_ = InPlace;
  alignas(T) unsigned char storage_[InPlace * sizeof(T)];
};

}  // namespace heddle
