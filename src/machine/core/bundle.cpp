#include "machine/core/bundle.h"

#include <algorithm>

#include "support/text.h"

namespace heddle::machine {
namespace {

using BundleBits = unsigned __int128;

constexpr std::array<Form, kSlotCount> kSlotNops = {Form::kNopa, Form::kNopb, Form::kNops,
                                                    Form::kNopx, Form::kNopm, Form::kNopxm,
                                                    Form::kNopv, Form::kNop};

struct Placement {
  uint8_t slot = 0;
  uint8_t shift = 0;
};

struct Format {
  BundleBits mask = 0;
  BundleBits match = 0;
  unsigned length = 0;
  SlotSet slots = 0;
  unsigned count = 0;
  /// Most significant first.
  std::array<Placement, 6> placements{};

  std::span<const Placement> placed() const { return std::span(placements).first(count); }
};

consteval Format make_format(std::string_view layout) {
  Format format;
  unsigned bits = 0;
  const auto make_room = [&](unsigned width) {
    bits += width;
    format.mask <<= width;
    format.match <<= width;
    for (unsigned index = 0; index < format.count; ++index) format.placements[index].shift += width;
  };
  for (size_t position = 0; position < layout.size(); ++position) {
    const char symbol = layout[position];
    if (symbol >= 'a') {
      uint8_t slot = 0;
      while (!layout.substr(position).starts_with(kSlotNames[slot])) ++slot;
      position += kSlotNames[slot].size() - 1;
      make_room(kSlotBits[slot]);
      format.placements[format.count++].slot = slot;
      format.slots |= 1U << slot;
    } else if (symbol != ' ') {
      make_room(1);
      format.mask |= symbol != '.' ? 1 : 0;
      format.match |= symbol == '1' ? 1 : 0;
    }
  }
  if (bits % 16 != 0) unreachable("a bundle is made of half-words");
  format.length = bits / 8;
  return format;
}

constexpr Format kFormats[] = {
#define HEDDLE_FORMAT(layout) make_format(layout),
#include "machine/core/bundle_formats.inc"
#undef HEDDLE_FORMAT
};

constexpr uint8_t kNoFormat = 0xff;

/// For each set of slots and half of each length, the format that needs the fewest nops.
constexpr auto kBestFormats = [] {
  std::array<std::array<uint8_t, kMaxBundleBytes / 2 + 1>, 1U << kSlotCount> best{};
  for (auto& row : best) row.fill(kNoFormat);
  for (size_t index = 0; index < std::size(kFormats); ++index) {
    const Format& format = kFormats[index];
    for (unsigned subset = format.slots;; subset = (subset - 1) & format.slots) {
      uint8_t& entry = best[subset][format.length / 2];
      if (entry == kNoFormat || kFormats[entry].count > format.count) entry = index;
      if (subset == 0) break;
    }
  }
  return best;
}();

/// The two-byte nop stands for no instruction at all, so it can be lengthened too.
const Format* find_format(SlotSet slots, unsigned length) {
  if (length > kMaxBundleBytes || length % 2 != 0) return nullptr;
  const uint8_t index = kBestFormats[slots == slot_bit(Slot::kNop) ? 0 : slots][length / 2];
  return index == kNoFormat ? nullptr : &kFormats[index];
}

SlotSet slot_bit_of(const Instruction& instruction) {
  return slot_bit(info(instruction.form).slot);
}

}  // namespace

unsigned shortest_length(SlotSet slots) {
  for (unsigned length = kMinBundleBytes; length <= kMaxBundleBytes; length += 2) {
    if (has_length(slots, length)) return length;
  }
  return 0;
}

bool has_length(SlotSet slots, unsigned length) { return find_format(slots, length) != nullptr; }

Result<SlotSet> slots_of(std::span<const Instruction> bundle) {
  SlotSet slots = 0;
  for (size_t index = 0; index < bundle.size(); ++index) {
    const SlotSet own = slot_bit_of(bundle[index]);
    for (const Instruction& earlier : bundle.first(index)) {
      const FormInfo& one = info(earlier.form);
      const FormInfo& other = info(bundle[index].form);
      if (one.slot == other.slot) {
        return Error("'{}' and '{}' both need the {} slot", one.mnemonic(), other.mnemonic(),
                     kSlotNames[static_cast<size_t>(one.slot)]);
      }
      if (shortest_length(own | slot_bit(one.slot)) == 0) {
        return Error("'{}' and '{}' cannot share a bundle", one.mnemonic(), other.mnemonic());
      }
    }
    slots |= own;
  }
  return slots;
}

Status encode_bundle(std::span<const Instruction> bundle, Bytes& bytes, unsigned length) {
  const SlotSet slots = HEDDLE_TRY(slots_of(bundle));
  const Format* format = find_format(slots, length == 0 ? shortest_length(slots) : length);
  if (format == nullptr) return Error("no bundle of {} bytes holds '{}'", length, to_text(bundle));

  std::array<uint64_t, kSlotCount> slot_bits{};
  for (unsigned slot = 0; slot < kSlotCount; ++slot) slot_bits[slot] = info(kSlotNops[slot]).match;
  for (const Instruction& instruction : bundle) {
    const auto slot = static_cast<size_t>(info(instruction.form).slot);
    slot_bits[slot] = HEDDLE_TRY(encode_instruction(instruction));
  }
  BundleBits bits = format->match;
  for (const auto [slot, shift] : format->placed()) bits |= BundleBits{slot_bits[slot]} << shift;
  for (unsigned byte = 0; byte < format->length; ++byte) {
    bytes.push_back(static_cast<uint8_t>(bits >> 8 * byte));
  }
  return {};
}

unsigned bundle_length(uint8_t first_byte) {
  constexpr unsigned kLengthMask = 0xf;
  for (const Format& format : kFormats) {
    if (((first_byte ^ format.match) & format.mask & kLengthMask) == 0) return format.length;
  }
  unreachable("every four bits give a length");
}

Result<Bundle> decode_bundle(ByteSpan bytes) {
  const unsigned length = bytes.empty() ? kMinBundleBytes : bundle_length(bytes[0]);
  if (bytes.size() < length) {
    return Error("a bundle of {} bytes is cut off after {}", length, bytes.size());
  }
  BundleBits bits = 0;
  std::memcpy(&bits, bytes.data(), length);
  const Format* format = std::ranges::find_if(kFormats, [&](const Format& candidate) {
    return (bits & candidate.mask) == candidate.match;
  });
  if (format == std::end(kFormats)) {
    return Error("unknown encoding {}: no such bundle format", to_hex(bytes.first(length)));
  }
  Bundle bundle;
  for (const auto [slot, shift] : format->placed()) {
    const uint64_t slot_bits = static_cast<uint64_t>(bits >> shift) & low_mask(kSlotBits[slot]);
    const auto instruction = decode_instruction(static_cast<Slot>(slot), slot_bits);
    if (!instruction) {
      return Error("unknown encoding {}: no such instruction in the {} slot",
                   to_hex(bytes.first(length)), kSlotNames[slot]);
    }
    bundle.push_back(*instruction);
  }
  return bundle;
}

std::string to_text(std::span<const Instruction> bundle) {
  if (bundle.empty()) return to_text(Instruction{Form::kNop});
  std::string text;
  for (const Instruction& instruction : bundle) {
    if (!text.empty()) text += "; ";
    text += to_text(instruction);
  }
  return text;
}

}  // namespace heddle::machine
