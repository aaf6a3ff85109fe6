#include "files/capture.h"

#include <zlib.h>

#include <algorithm>

#include "support/file.h"

namespace heddle::doom {
namespace {

constexpr std::string_view kMagic = "HEDDLCAP";
constexpr uint32_t kVersion = 1;
/// The busiest views of Freedoom's demos take about 400 KB.
constexpr uint32_t kMaxViewBytes = 16 << 20;

struct FileHeader {
  char magic[kMagic.size()];
  uint32_t version;
  uint32_t view_count;
  uint32_t checksum;
};

struct ViewSizes {
  uint32_t plain;
  uint32_t deflated;
};

// These are stored as they lie in memory. To change one is to change the version.
static_assert(sizeof(Window) == 20 && sizeof(DrawCall) == 24 && sizeof(TextureColumn) == 8 &&
              sizeof(Table) == 8 && std::has_unique_object_representations_v<DrawCall>);

template <typename T>
void append_list(Bytes& bytes, const std::vector<T>& list) {
  append_bytes<uint32_t>(bytes, list.size());
  const auto* data = reinterpret_cast<const uint8_t*>(list.data());
  bytes.insert(bytes.end(), data, data + list.size() * sizeof(T));
}

/// Each `read` returns whether there were enough bytes.
class Input {
 public:
  explicit Input(ByteSpan bytes) : rest_(bytes) {}

  ByteSpan rest() const { return rest_; }

  template <typename T>
  bool read(T& value) {
    return take(&value, sizeof value);
  }

  template <typename T>
  bool read(std::vector<T>& list) {
    uint32_t count = 0;
    if (!read(count) || count > rest_.size() / sizeof(T)) return false;
    list.resize(count);
    return take(list.data(), count * sizeof(T));
  }

 private:
  bool take(void* destination, size_t size) {
    if (size > rest_.size()) return false;
    std::copy_n(rest_.begin(), size, static_cast<uint8_t*>(destination));
    rest_ = rest_.subspan(size);
    return true;
  }

  ByteSpan rest_;
};

bool is_valid(const Window& window) {
  return window.width > 0 && window.height > 0 && window.height % 4 == 0 &&
         uint64_t{window.left} + window.width <= kScreenWidth &&
         uint64_t{window.top} + window.height <= kScreenHeight && window.detail_shift <= 1;
}

bool is_valid(const DrawCall& call, const View& view) {
  const auto is_table = [&](uint32_t index, uint32_t size) {
    return index < view.tables.size() && view.tables[index].size == size;
  };
  const auto has_texels = [&] {
    if (call.source >= view.columns.size()) return false;
    const TextureColumn& column = view.columns[call.source];
    const TexelRange range = texels_read(call.position, call.step, call.count);
    return range.first >= column.first && range.end <= column.first + column.size;
  };
  const Window& window = view.window;
  if (call.count == 0 || call.x >= window.width || call.y >= window.height ||
      !is_table(call.light, kColourTableBytes)) {
    return false;
  }
  const uint32_t bottom = call.y + call.count - 1;
  switch (call.kind) {
    case DrawKind::kColumn: return bottom < window.height && has_texels();
    case DrawKind::kTranslatedColumn:
      return bottom < window.height && has_texels() &&
             is_table(call.translation, kColourTableBytes);
    case DrawKind::kFuzzColumn:
      return call.y > 0 && bottom + 1 < window.height && is_table(call.source, kColourTableBytes) &&
             call.position <= kColourTableBytes - call.count;
    case DrawKind::kSpan:
      return call.x + ((call.count - 1u) << window.detail_shift) < window.width &&
             is_table(call.source, kFlatBytes);
  }
  return false;
}

Status check(const View& view) {
  if (!is_valid(view.window)) return Error("its window does not fit the screen");
  const auto has_table = [&](const Table& table) {
    return uint64_t{table.offset} + table.size <= view.bytes.size();
  };
  const auto has_column = [&](const TextureColumn& column) {
    return uint64_t{column.offset} + kColumnTexels <= view.bytes.size() &&
           column.first + column.size <= kColumnTexels;
  };
  if (!std::ranges::all_of(view.tables, has_table) ||
      !std::ranges::all_of(view.columns, has_column)) {
    return Error("a texture lies outside its bytes");
  }
  for (size_t index = 0; index < view.calls.size(); ++index) {
    if (!is_valid(view.calls[index], view)) {
      return Error("call {} reaches outside its window or its textures", index);
    }
  }
  return {};
}

Result<CapturedView> read_view(ByteSpan deflated, uint32_t plain_size) {
  if (plain_size > kMaxViewBytes) return Error("it has more than {} bytes", kMaxViewBytes);
  Bytes plain(plain_size);
  uLongf size = plain.size();
  if (uncompress(plain.data(), &size, deflated.data(), deflated.size()) != Z_OK ||
      size != plain.size()) {
    return Error("it does not inflate");
  }
  CapturedView captured;
  View& view = captured.view;
  Input input(plain);
  if (!input.read(view.window) || !input.read(captured.hash_after) ||
      !input.read(captured.before) || !input.read(view.calls) || !input.read(view.columns) ||
      !input.read(view.tables) || !input.read(view.bytes) || !input.rest().empty()) {
    return Error("its parts do not add up to its size");
  }
  HEDDLE_TRY(check(view));
  return captured;
}

}  // namespace

uint32_t hash_screen(const uint8_t* screen) { return crc32(0, screen, kScreenPixels); }

CaptureWriter::CaptureWriter(const Palette& palette) {
  FileHeader header = {.version = kVersion,
                       .checksum = static_cast<uint32_t>(crc32(0, palette.data(), palette.size()))};
  kMagic.copy(header.magic, kMagic.size());
  append_bytes(bytes_, header);
  append_bytes(bytes_, palette);
}

Status CaptureWriter::add(const CapturedView& captured) {
  const View& view = captured.view;
  Bytes plain;
  append_bytes(plain, view.window);
  append_bytes(plain, captured.hash_after);
  append_bytes(plain, captured.before);
  append_list(plain, view.calls);
  append_list(plain, view.columns);
  append_list(plain, view.tables);
  append_list(plain, view.bytes);

  uLongf size = compressBound(plain.size());
  Bytes deflated(size);
  if (compress2(deflated.data(), &size, plain.data(), plain.size(), Z_BEST_SPEED) != Z_OK) {
    return Error("out of memory");
  }
  auto header = load_bytes<FileHeader>(bytes_.data());
  const size_t start = bytes_.size();
  if (plain.size() > kMaxViewBytes || start + sizeof(ViewSizes) + size > kMaxFileBytes) {
    return Error("view {} does not fit: a capture holds {} MiB, and {} MiB for one view",
                 header.view_count, kMaxFileBytes >> 20, kMaxViewBytes >> 20)
        .hint("stop sooner with --views");
  }
  append_bytes(bytes_, ViewSizes{static_cast<uint32_t>(plain.size()), static_cast<uint32_t>(size)});
  bytes_.insert(bytes_.end(), deflated.begin(), deflated.begin() + size);
  ++header.view_count;
  header.checksum = crc32_z(header.checksum, &bytes_[start], bytes_.size() - start);
  store_bytes(bytes_.data(), header);
  return {};
}

Result<CaptureReader> CaptureReader::open(Bytes bytes, const std::string& name) {
  const Location file{name};
  if (!text_of(bytes).starts_with(kMagic)) {
    return Error(file, "this is not a capture").hint("make one with `heddle-doom capture`");
  }
  CaptureReader reader;
  Input input(bytes);
  FileHeader header;
  if (!input.read(header)) return Error(file, "the capture is cut short");
  if (header.version != kVersion) {
    return Error(file, "the capture has version {}, but this program reads version {}",
                 header.version, kVersion);
  }
  if (header.checksum != crc32_z(0, input.rest().data(), input.rest().size()) ||
      !input.read(reader.palette_)) {
    return Error(file, "the capture is damaged or cut short: its checksum is wrong");
  }

  // The count comes before the checksum, so the views' own sizes have to confirm it.
  reader.position_ = bytes.size() - input.rest().size();
  size_t end = reader.position_;
  while (end + sizeof(ViewSizes) <= bytes.size()) {
    end += sizeof(ViewSizes) + load_bytes<ViewSizes>(&bytes[end]).deflated;
    ++reader.view_count_;
  }
  if (end != bytes.size() || reader.view_count_ != header.view_count) {
    return Error(file, "the capture is damaged: it does not hold {} views", header.view_count);
  }
  reader.bytes_ = std::move(bytes);
  reader.name_ = name;
  return reader;
}

Result<CapturedView> CaptureReader::next() {
  assert(!at_end());
  const auto sizes = load_bytes<ViewSizes>(&bytes_[position_]);
  const ByteSpan deflated = ByteSpan(bytes_).subspan(position_ + sizeof sizes, sizes.deflated);
  position_ += sizeof sizes + sizes.deflated;
  const uint32_t number = next_view_++;
  Result<CapturedView> captured = read_view(deflated, sizes.plain);
  if (captured.ok()) return captured;
  return Error(Location{name_}, "view {} is damaged: {}", number, captured.error().message());
}

}  // namespace heddle::doom
