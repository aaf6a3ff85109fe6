// Mutations would not survive a checksum or inflation. So an input is either a whole capture, whose
// checksum is mended, or the plain bytes of one view, which are deflated and put in a capture.
#include <zlib.h>

#include "files/capture.h"
#include "render/renderer.h"
#include "targets.h"

namespace heddle::testing {
namespace {

constexpr std::string_view kMagic = "HEDDLCAP";
constexpr size_t kChecksumAt = 16;
constexpr size_t kHeaderBytes = 20;
constexpr size_t kFirstViewAt = kHeaderBytes + sizeof(doom::Palette);
/// The screen is most of a view, and holds nothing to check. An input leaves it out.
constexpr size_t kScreenAt = sizeof(doom::Window) + sizeof(uint32_t);

Bytes capture_of_view(ByteSpan input) {
  Bytes plain(input.begin(), input.end());
  if (plain.size() >= kScreenAt) plain.insert(plain.begin() + kScreenAt, doom::kScreenPixels, 0);
  uLongf size = compressBound(plain.size());
  Bytes deflated(size);
  compress2(deflated.data(), &size, plain.data(), plain.size(), Z_NO_COMPRESSION);

  Bytes file(kMagic.begin(), kMagic.end());
  for (const uint32_t version_then_count : {1, 1}) append_bytes(file, version_then_count);
  file.resize(kFirstViewAt);
  append_bytes<uint32_t>(file, plain.size());
  append_bytes<uint32_t>(file, size);
  file.insert(file.end(), deflated.data(), deflated.data() + size);
  return file;
}

std::vector<Bytes> capture_seeds() {
  const Bytes file = read_files("tests/doom", "version-1.capture").at(0);
  uLongf size = load_bytes<uint32_t>(&file[kFirstViewAt]);
  Bytes view(size);
  uncompress(view.data(), &size, &file[kFirstViewAt + 8],
             load_bytes<uint32_t>(&file[kFirstViewAt + 4]));
  view.erase(view.begin() + kScreenAt, view.begin() + kScreenAt + doom::kScreenPixels);
  return {file, view};
}

bool run_capture(ByteSpan input) {
  Bytes file = text_of(input).starts_with(kMagic) ? Bytes(input.begin(), input.end())
                                                  : capture_of_view(input);
  if (file.size() > kHeaderBytes) {
    store_bytes<uint32_t>(&file[kChecksumAt],
                          crc32_z(0, &file[kHeaderBytes], file.size() - kHeaderBytes));
  }
  Result<doom::CaptureReader> reader = doom::CaptureReader::open(std::move(file), "fuzz.capture");
  static doom::Renderer renderer(doom::make_host_crew(3));
  while (reader.ok() && !reader->at_end()) {
    Result<doom::CapturedView> captured = reader->next();
    if (!captured.ok() || !renderer.draw(captured->view, captured->before.data()).ok())
      return false;
  }
  return reader.ok();
}

}  // namespace

const FuzzTarget kCaptureTarget{"capture", run_capture, capture_seeds};

}  // namespace heddle::testing
