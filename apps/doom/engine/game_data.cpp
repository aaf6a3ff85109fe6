#include "engine/game_data.h"

#include <algorithm>
#include <cstdlib>

#include "engine/symbols.h"
#include "support/file.h"

namespace heddle::doom {
namespace {

/// Freedoom first, then the games that the user may own.
constexpr const char* kIwadNames[] = {"freedoom1.wad", "freedoom2.wad", "doom2.wad", "doom.wad",
                                      "doom1.wad",     "plutonia.wad",  "tnt.wad"};

struct WadHeader {
  char magic[4];
  uint32_t lump_count;
  uint32_t directory;
};

struct WadLump {
  uint32_t offset;
  uint32_t size;
  char name[8];
};

std::string search_for(const std::string& name) {
  char* found = D_FindWADByName(name.c_str());
  std::string path = found ? found : "";
  std::free(found);
  return path;
}

Status check_wad(const std::string& path) {
  const Bytes wad = HEDDLE_TRY(read_file(path));
  const std::string_view text = text_of(wad);
  if (wad.size() < sizeof(WadHeader) || !(text.starts_with("IWAD") || text.starts_with("PWAD"))) {
    return Error(Location{path}, "this is not a WAD file");
  }
  const auto header = load_bytes<WadHeader>(wad.data());
  if (header.directory + uint64_t{header.lump_count} * sizeof(WadLump) > wad.size()) {
    return Error(Location{path}, "the WAD file is cut short: its directory lies past its end");
  }
  if (header.lump_count == 0) return Error(Location{path}, "the WAD file is empty");
  for (size_t index = 0; index < header.lump_count; ++index) {
    const auto lump = load_bytes<WadLump>(&wad[header.directory + index * sizeof(WadLump)]);
    if (lump.size != 0 && uint64_t{lump.offset} + lump.size > wad.size()) {
      return Error(Location{path}, "the WAD file is damaged: lump {} lies past its end", index);
    }
  }
  return {};
}

Bytes read_lump(int lump) {
  Bytes bytes(W_LumpLength(lump));
  W_ReadLump(lump, bytes.data());
  return bytes;
}

/// A demo is a header, four or five bytes for each player in each tic, and an end marker.
bool is_whole_demo(const Bytes& demo) {
  constexpr uint8_t kLastSkill = 4, kLongTicsVersion = 111, kEndMarker = 0x80, kPlayers = 4;
  // The oldest demos start with the skill. Later ones add a version, options and whose eyes to use.
  const bool is_old = !demo.empty() && demo[0] <= kLastSkill;
  const size_t header_bytes = is_old ? 7 : 13;
  if (demo.size() <= header_bytes) return false;
  const uint8_t* is_playing = &demo[header_bytes - kPlayers];
  const uint8_t viewer = is_old ? 0 : is_playing[-1];
  if (viewer >= kPlayers || !is_playing[viewer]) return false;
  for (size_t at = header_bytes; at < demo.size(); at += demo[0] == kLongTicsVersion ? 5 : 4) {
    if (demo[at] == kEndMarker) return true;
  }
  return false;
}

}  // namespace

Result<std::string> find_iwad(const std::string& wanted) {
  std::string path = wanted.empty() ? "" : search_for(wanted);
  if (!wanted.empty() && path.empty()) return Error(Location{wanted}, "cannot find this IWAD");
  for (const char* name : kIwadNames) {
    if (path.empty()) path = search_for(name);
  }
  if (path.empty()) {
    return Error("cannot find an IWAD")
        .hint("install the package freedoom, or name a game's WAD file with --iwad");
  }
  HEDDLE_TRY(check_wad(path));
  return path;
}

Status check_demo(const char* lump_name, const std::string& name) {
  const int lump = W_CheckNumForName(lump_name);
  if (lump < 0) {
    return Error("cannot find the demo '{}'", name)
        .hint("name one of the IWAD's, such as demo1, or a .lmp file");
  }
  if (!is_whole_demo(read_lump(lump))) return Error("'{}' is not a demo, or is cut short", name);
  return {};
}

Result<Palette> read_palette() {
  const Bytes lump = read_lump(W_GetNumForName("PLAYPAL"));
  Palette palette;
  if (lump.size() < palette.size()) return Error("the game's palette is cut short");
  std::copy_n(lump.begin(), palette.size(), palette.begin());
  return palette;
}

}  // namespace heddle::doom
