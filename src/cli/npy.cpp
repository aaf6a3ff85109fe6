#include "cli/npy.h"

#include <algorithm>

#include "support/text.h"

namespace heddle::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
/// The magic, two bytes of version, and the size of the header: 2 bytes in version 1, later 4.
constexpr size_t kPrefixBytes = kMagic.size() + 4;
constexpr size_t kDataAlignment = 64;
constexpr size_t kMaxDimensions = 64;
constexpr size_t kMaxHeaderBytes = UINT16_MAX;
constexpr int kNewestVersion = 3;

struct ElementType {
  std::string_view ours;
  std::string_view written;
  /// The kinds that are read, in the same size. The IR's integers have no sign, and NumPy has no
  /// bf16: libraries save one as an integer or as plain bytes.
  std::string_view kinds;
};
constexpr ElementType kElementTypes[] = {
    {"i1", "|b1", "biu"},   {"i8", "|i1", "biu"},   {"i16", "<i2", "iu"},    {"i32", "<i4", "iu"},
    {"i64", "<i8", "iu"},   {"index", "<i8", "iu"}, {"offset", "<i8", "iu"}, {"f16", "<f2", "f"},
    {"bf16", "<u2", "iuV"}, {"f32", "<f4", "f"},    {"f64", "<f8", "f"}};

const ElementType* find_element_type(std::string_view ours) {
  const auto* found = std::ranges::find(kElementTypes, ours, &ElementType::ours);
  return found == std::end(kElementTypes) ? nullptr : found;
}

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
  const bool plain = type.size() > 2 && std::string_view("<>|=").find(type[0]) != type.npos &&
                     std::string_view("biufcV").find(type[1]) != type.npos;
  const std::optional<int64_t> size = plain ? parse_integer(type.substr(2)) : std::nullopt;
  if (!size || *size <= 0 || *size > INT32_MAX)
    return Error("the array's type is not a plain number");
  return *size;
}

Result<NpyLayout> read_layout(std::string_view header) {
  const std::optional<std::string_view> sizes = enclosed(entry(header, "shape"), '(', ')');
  if (!sizes) return Error("the NumPy header has no shape");
  const std::string_view type = entry(header, "descr");
  const char mark = type.starts_with('"') ? '"' : '\'';
  NpyLayout layout{std::string(enclosed(type, mark, mark).value_or(""))};
  for (const std::string_view piece : split(*sizes, ',')) {
    if (trim(piece).empty()) continue;
    const std::optional<int64_t> size = parse_integer(trim(piece));
    if (!size || *size < 0 || layout.shape.size() == kMaxDimensions) {
      return Error("the NumPy header has a damaged shape");
    }
    layout.shape.push_back(*size);
  }
  return layout;
}

void make_little_endian(NpyArray& array, uint64_t size) {
  std::string& type = array.layout.type;
  if (type[0] != '>') return;
  type[0] = '<';
  if (type[1] == 'c' && size % 2 == 0) size /= 2;
  for (uint64_t at = 0; type[1] != 'V' && at < array.data.size(); at += size) {
    std::reverse(array.data.data() + at, array.data.data() + at + size);
  }
}

void make_row_major(NpyArray& array, uint64_t size) {
  const std::vector<uint64_t>& shape = array.layout.shape;
  Bytes rows(array.data.size());
  for (uint64_t from = 0; from < rows.size() / size; ++from) {
    uint64_t rest = from;
    uint64_t to = 0;
    for (const uint64_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::copy_n(&array.data[from * size], size, &rows[to * size]);
  }
  array.data = std::move(rows);
}

}  // namespace

std::string NpyLayout::text(std::string_view type_name) const {
  constexpr std::pair<char, std::string_view> kKinds[] = {
      {'b', "bool"}, {'i', "int"}, {'u', "uint"}, {'f', "float"}, {'c', "complex"}, {'V', "void"}};
  std::string extents;
  for (const uint64_t extent : shape)
    extents += fmt::format("{}{}", extents.empty() ? "" : "x", extent);
  if (extents.empty()) extents = "1";
  if (!type_name.empty()) return fmt::format("{} of {}", extents, type_name);
  const auto* kind = std::ranges::find(kKinds, type[1], [](const auto& row) { return row.first; });
  return fmt::format("{} of {}{}", extents, kind->second, 8 * *element_bytes(type));
}

NpyLayout npy_layout(std::string_view element_type, std::span<const uint64_t> shape,
                     uint64_t bytes) {
  const ElementType* type = find_element_type(element_type);
  const uint64_t size = type ? *element_bytes(type->written) : 1;
  if (!type || bytes % size != 0) return {"|u1", {bytes}};
  uint64_t filled = size;
  for (const uint64_t extent : shape) filled *= extent;
  if (shape.empty() || shape.size() > kMaxDimensions || filled != bytes)
    return {std::string(type->written), {bytes / size}};
  return {std::string(type->written), {shape.begin(), shape.end()}};
}

bool npy_holds(const NpyLayout& layout, std::string_view element_type) {
  const ElementType* type = find_element_type(element_type);
  return !type || (type->kinds.find(layout.type[1]) != std::string_view::npos &&
                   *element_bytes(layout.type) == *element_bytes(type->written));
}

Result<NpyArray> read_npy(ByteSpan file) {
  if (file.size() < kPrefixBytes + 2 || !text_of(file).starts_with(kMagic)) {
    return Error("not a NumPy array").hint("a file of raw bytes must not be named .npy");
  }
  const int version = file[kMagic.size()];
  if (version < 1 || version > kNewestVersion) {
    return Error("the NumPy file has version {}, but heddle reads 1 to {}", version,
                 kNewestVersion);
  }
  const bool wide = version > 1;
  const uint8_t* size_field = &file[kMagic.size() + 2];
  const size_t size = wide ? load_bytes<uint32_t>(size_field) : load_bytes<uint16_t>(size_field);
  const ByteSpan rest = file.subspan(kPrefixBytes + (wide ? 2 : 0));
  if (size > rest.size()) return Error("the NumPy header is cut short");
  if (size > kMaxHeaderBytes)
    return Error("a NumPy header may have at most {} bytes", kMaxHeaderBytes);

  const std::string_view header = text_of(rest.first(size));
  const ByteSpan data = rest.subspan(size);
  NpyArray array{HEDDLE_TRY(read_layout(header)), {data.begin(), data.end()}};
  const uint64_t element = HEDDLE_TRY(element_bytes(array.layout.type));
  uint64_t bytes = element;
  bool overflows = false;
  for (const uint64_t extent : array.layout.shape) {
    overflows |= __builtin_mul_overflow(bytes, extent, &bytes);
  }
  if (overflows || bytes != array.data.size()) {
    return Error("the array's {} bytes do not match its shape", array.data.size());
  }
  make_little_endian(array, element);
  if (entry(header, "fortran_order").starts_with("True")) make_row_major(array, element);
  return array;
}

Bytes write_npy(const NpyLayout& layout, ByteSpan data) {
  std::string shape;
  for (const uint64_t extent : layout.shape) {
    shape += fmt::format("{}{}", shape.empty() ? "" : ", ", extent);
  }
  if (layout.shape.size() == 1) shape += ',';
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", layout.type, shape);
  header.resize(align_up(kPrefixBytes + header.size() + 1, kDataAlignment) - kPrefixBytes - 1, ' ');
  header += '\n';

  Bytes file(kMagic.begin(), kMagic.end());
  append_bytes<uint16_t>(file, 1);  // Version 1.0.
  append_bytes<uint16_t>(file, header.size());
  file.insert(file.end(), header.begin(), header.end());
  file.insert(file.end(), data.begin(), data.end());
  return file;
}

}  // namespace heddle::cli
