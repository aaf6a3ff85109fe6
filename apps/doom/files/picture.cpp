#include "files/picture.h"

#include <png.h>

#include "support/file.h"

namespace heddle::doom {

Status write_png(const std::string& path, const uint8_t* screen, const Palette& palette) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = kScreenWidth,
                     .height = kScreenHeight,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = 256};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes bytes(size);
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, screen, 0, palette.data())) {
    return Error(Location{path}, "cannot encode the picture: {}", image.message);
  }
  return write_file(path, ByteSpan(bytes).first(size));
}

}  // namespace heddle::doom
