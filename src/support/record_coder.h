// Packs records into bytes and back. A record lists its fields once, in a function
// `fields(coder, record)` of its own namespace, for a coder that either writes or reads them.
// Fields are packed, and a string or a list starts with its 32-bit length.
#pragma once

#include <concepts>
#include <string>
#include <type_traits>
#include <vector>

#include "support/bits.h"
#include "support/error.h"

namespace heddle {

/// For the record parameter of `fields`, which is constant when it is written.
template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

class RecordWriter {
 public:
  void operator()(const auto&... values) { (put(values), ...); }
  Bytes take() { return std::move(bytes_); }

 private:
  template <typename T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      append_bytes(bytes_, value);
    } else {
      fields(*this, value);
    }
  }
  void put(const std::string& text) { put_run(bytes_of(text)); }
  void put(const Bytes& bytes) { put_run(bytes); }
  template <typename T>
  void put(const std::vector<T>& list) {
    put(static_cast<uint32_t>(list.size()));
    for (const T& item : list) put(item);
  }
  void put_run(ByteSpan run) {
    put(static_cast<uint32_t>(run.size()));
    bytes_.insert(bytes_.end(), run.begin(), run.end());
  }

  Bytes bytes_;
};

/// Once the bytes have run out, it reads zeros.
class RecordReader {
 public:
  explicit RecordReader(ByteSpan bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }

  /// `table` names what was read, in the plural.
  Status finish(std::string_view table) const {
    if (overran_) return Error("its {} are cut short", table);
    if (!rest_.empty()) return Error("{} stray bytes follow its {}", rest_.size(), table);
    return {};
  }

 private:
  ByteSpan take(size_t size) {
    overran_ |= size > rest_.size();
    if (overran_) return {};
    const ByteSpan taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }
  template <typename Number>
  Number number() {
    const ByteSpan bytes = take(sizeof(Number));
    return overran_ ? Number{} : load_bytes<Number>(bytes.data());
  }

  template <typename T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = number<T>();
    } else {
      fields(*this, value);
    }
  }
  void get(bool& flag) { flag = number<uint8_t>() != 0; }
  void get(std::string& text) { text = text_of(take(number<uint32_t>())); }
  void get(Bytes& bytes) {
    const ByteSpan run = take(number<uint32_t>());
    bytes.assign(run.begin(), run.end());
  }
  template <typename T>
  void get(std::vector<T>& list) {
    for (auto count = number<uint32_t>(); count > 0 && !overran_; --count) get(list.emplace_back());
  }

  ByteSpan rest_;
  bool overran_ = false;
};

}  // namespace heddle
