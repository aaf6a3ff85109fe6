#include "cli/npy.h"

#include "support/text.h"

namespace heddle::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
/// The magic, two bytes of version, and the size of the header: 2 bytes in version 1, later 4.
constexpr size_t kPrefixBytes = kMagic.size() + 4;
constexpr size_t kDataAlignment = 64;
constexpr size_t kMaxDimensions = 64;

/// What follows `'key':` in the header, which is a Python dictionary.
std::string_view entry(std::string_view header, std::string_view key) {
  const size_t name = header.find(key);
  const size_t colon = header.find(':', name);
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

/// What lies between `open`, which `text` must start with, and the next `close`.
std::optional<std::string_view> enclosed(std::string_view text, char open, char close) {
  const size_t end = text.find(close, 1);
  if (!text.starts_with(open) || end == std::string_view::npos) return std::nullopt;
  return text.substr(1, end - 1);
}

Result<uint64_t> element_bytes(std::string_view type) {
  const bool plain = type.size() > 2 && std::string_view("biufcV").find(type[1]) != type.npos;
  const std::optional<int64_t> size = plain ? parse_integer(type.substr(2)) : std::nullopt;
  if (!size || *size <= 0) return Error("the array's type is not a plain number");
  if (type[0] == '>' && *size > 1) {
    return Error("the array is big-endian").hint("convert it with astype before saving it");
  }
  return *size;
}

Result<NpyLayout> read_layout(std::string_view header) {
  const std::optional<std::string_view> sizes = enclosed(entry(header, "shape"), '(', ')');
  if (!sizes) return Error("the NumPy header has no shape");
  NpyLayout layout{std::string(enclosed(entry(header, "descr"), '\'', '\'').value_or(""))};
  for (const std::string_view piece : split(*sizes, ',')) {
    if (trim(piece).empty()) continue;
    const std::optional<int64_t> size = parse_integer(trim(piece));
    if (!size || *size < 0 || layout.shape.size() == kMaxDimensions) {
      return Error("the NumPy header has a damaged shape");
    }
    layout.shape.push_back(*size);
  }
  if (entry(header, "fortran_order").starts_with("True") && layout.shape.size() > 1) {
    return Error("the array is in column-major order").hint("save numpy.ascontiguousarray of it");
  }
  return layout;
}

}  // namespace

NpyLayout npy_vector(std::string_view element_type, uint64_t bytes) {
  constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
      {"i8", "|i1"},  {"i16", "<i2"}, {"i32", "<i4"}, {"i64", "<i8"},
      {"f16", "<f2"}, {"f32", "<f4"}, {"f64", "<f8"}};
  for (const auto& [ours, theirs] : kTypes) {
    if (ours != element_type) continue;
    const uint64_t size = *element_bytes(theirs);
    if (bytes % size == 0) return {std::string(theirs), {bytes / size}};
  }
  return {"|u1", {bytes}};
}

Result<NpyArray> read_npy(ByteSpan file) {
  if (file.size() < kPrefixBytes + 2 || !text_of(file).starts_with(kMagic)) {
    return Error("not a NumPy array").hint("a file of raw bytes must not be named .npy");
  }
  const bool wide = file[kMagic.size()] > 1;
  const uint8_t* size_field = &file[kMagic.size() + 2];
  const size_t size = wide ? load_bytes<uint32_t>(size_field) : load_bytes<uint16_t>(size_field);
  const ByteSpan rest = file.subspan(kPrefixBytes + (wide ? 2 : 0));
  if (size > rest.size()) return Error("the NumPy header is cut short");

  NpyArray array{HEDDLE_TRY(read_layout(text_of(rest.first(size)))), rest.subspan(size)};
  uint64_t bytes = HEDDLE_TRY(element_bytes(array.layout.type));
  bool overflows = false;
  for (const uint64_t extent : array.layout.shape) {
    overflows |= __builtin_mul_overflow(bytes, extent, &bytes);
  }
  if (overflows || bytes != array.data.size()) {
    return Error("the array's {} bytes do not match its shape", array.data.size());
  }
  return array;
}

Bytes write_npy(const NpyArray& array) {
  std::string shape;
  for (const uint64_t extent : array.layout.shape) {
    shape += fmt::format("{}{}", shape.empty() ? "" : ", ", extent);
  }
  if (array.layout.shape.size() == 1) shape += ',';
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}",
                                   array.layout.type, shape);
  header.resize(align_up(kPrefixBytes + header.size() + 1, kDataAlignment) - kPrefixBytes - 1, ' ');
  header += '\n';

  Bytes file(kMagic.begin(), kMagic.end());
  append_bytes<uint16_t>(file, 1);  // Version 1.0.
  append_bytes<uint16_t>(file, header.size());
  file.insert(file.end(), header.begin(), header.end());
  file.insert(file.end(), array.data.begin(), array.data.end());
  return file;
}

}  // namespace heddle::cli
