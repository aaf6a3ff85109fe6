// A bundle is the instructions of one cycle, at most one in each slot, packed into 2 to 16 bytes.
//
// Each set of slots has its own format. A bundle grows longer, to align a later one at no cost in
// cycles, by taking a format with more slots and filling those with their nops.
#pragma once

#include <span>
#include <vector>

#include "machine/core/instruction.h"
#include "support/bits.h"

namespace heddle::machine {

using Bundle = std::vector<Instruction>;

constexpr unsigned kMinBundleBytes = 2;
constexpr unsigned kMaxBundleBytes = 16;

/// One bit for each Slot.
using SlotSet = uint8_t;

constexpr SlotSet slot_bit(Slot slot) { return 1U << static_cast<unsigned>(slot); }

/// The length of the shortest bundle that has these slots, or 0 if they cannot go together.
unsigned shortest_length(SlotSet slots);

/// Whether some bundle of exactly `length` bytes has these slots.
bool has_length(SlotSet slots, unsigned length);

/// The slots that the instructions take, or which two of them cannot share a bundle.
Result<SlotSet> slots_of(std::span<const Instruction> bundle);

/// Appends the bundle to `bytes`: in `length` bytes, or in the fewest if that is 0. The order of
/// the instructions does not matter, and an empty bundle is a nop.
Status encode_bundle(std::span<const Instruction> bundle, Bytes& bytes, unsigned length = 0);

/// The length of the bundle that starts with this byte.
unsigned bundle_length(uint8_t first_byte);

/// The bundle at the start of `bytes`, nops included, in the order that the vendor prints.
Result<Bundle> decode_bundle(ByteSpan bytes);

/// In the vendor's syntax, on one line.
std::string to_text(std::span<const Instruction> bundle);

}  // namespace heddle::machine
