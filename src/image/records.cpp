#include "image/records.h"

#include <concepts>

#include "image/image.h"

namespace heddle::image {
namespace {

// Each record lists its fields once, for a `coder` that either writes or reads them.

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

void fields(auto& coder, Is<uint64_t> auto& number) { coder(number); }

void fields(auto& coder, Is<Executable::Parameter> auto& parameter) {
  coder(parameter.name, parameter.type, parameter.is_buffer, parameter.is_read,
        parameter.is_written, parameter.bytes);
  if (coder.version >= 2) coder(parameter.shape);
}

void fields(auto& coder, Is<Executable::Transfer> auto& transfer) {
  coder(transfer.buffer, transfer.is_output, transfer.length, transfer.offset, transfer.span,
        transfer.record_bytes, transfer.count);
}

void fields(auto& coder, Is<Executable::Patch> auto& patch) {
  coder(patch.kind, patch.position, patch.source, patch.offset);
}

void binding_fields(auto& coder, auto& executable) {
  coder(executable.entry, executable.columns, executable.worker_count, executable.parameters,
        executable.results);
}

void invocation_fields(auto& coder, auto& executable) {
  coder(executable.frame.address, executable.frame.capacity, executable.transfers,
        executable.patches);
}

class Writer {
 public:
  const uint32_t version = kFormatVersion;

  void operator()(const auto&... values) { (put(values), ...); }
  Bytes take() { return std::move(bytes_); }

 private:
  void put(const auto& number) { append_bytes(bytes_, number); }
  void put(const std::string& text) {
    put(static_cast<uint32_t>(text.size()));
    bytes_.insert(bytes_.end(), text.begin(), text.end());
  }
  template <typename Record>
  void put(const std::vector<Record>& records) {
    put(static_cast<uint32_t>(records.size()));
    for (const Record& record : records) fields(*this, record);
  }

  Bytes bytes_;
};

/// Once the bytes have run out, it reads zeros.
class Reader {
 public:
  const uint32_t version;

  explicit Reader(ByteSpan bytes, uint32_t format = kFormatVersion)
      : version(format), rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }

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

  template <typename Number>
  void get(Number& value) {
    value = number<Number>();
  }
  void get(bool& flag) { flag = number<uint8_t>() != 0; }
  void get(std::string& text) { text = text_of(take(number<uint32_t>())); }
  template <typename Record>
  void get(std::vector<Record>& records) {
    for (auto count = number<uint32_t>(); count > 0 && !overran_; --count) {
      fields(*this, records.emplace_back());
    }
  }

  ByteSpan rest_;
  bool overran_ = false;
};

}  // namespace

Bytes write_bindings(const Executable& executable) {
  Writer writer;
  binding_fields(writer, executable);
  return writer.take();
}

Status read_bindings(ByteSpan bytes, uint32_t version, Executable& executable) {
  Reader reader(bytes, version);
  binding_fields(reader, executable);
  return reader.finish("bindings");
}

Bytes write_invocation(const Executable& executable) {
  Writer writer;
  invocation_fields(writer, executable);
  return writer.take();
}

Status read_invocation(ByteSpan bytes, Executable& executable) {
  Reader reader(bytes);
  invocation_fields(reader, executable);
  return reader.finish("invocation records");
}

}  // namespace heddle::image
