#include "image/checksum.h"

#include <zlib.h>

#include "image/image.h"

namespace heddle::image {

uint32_t checksum_without(ByteSpan file, size_t position, size_t size) {
  const ByteSpan rest = file.subspan(position + size);
  return static_cast<uint32_t>(
      crc32_z(crc32_z(0, file.data(), position), rest.data(), rest.size()));
}

Error damaged(const Error& cause) { return Error("the image is damaged: {}", cause.message()); }

Status check_image_size(ByteSpan file) {
  if (file.size() <= kMaxImageBytes) return {};
  return Error("the image has {} bytes; the limit is {}", file.size(), kMaxImageBytes);
}

Status check_version(uint32_t version, uint32_t latest) {
  if (version >= 1 && version <= latest) return {};
  return Error("the image has format version {}, but this heddle reads up to version {}", version,
               latest)
      .hint("compile it again with this heddle, or use the heddle that made it");
}

Status check_checksum(uint32_t actual, uint32_t stated) {
  if (actual == stated) return {};
  return damaged(Error("its checksum is {:#010x}, but should be {:#010x}", actual, stated));
}

}  // namespace heddle::image
