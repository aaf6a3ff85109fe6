#include "machine/core/timing_builder.h"

namespace heddle::machine {
namespace {

using enum Register;
using enum Resource;

/// Moves all fixed registers that an instruction reads, which is its modes, to `cycle`.
void read_modes(TimingBuilder& timing, unsigned cycle) {
  for (unsigned index = timing.form().shown_count; index < timing.form().operand_count; ++index) {
    const OperandInfo& operand = timing.form().operands[index];
    if (operand.field < 0 && operand.is_read) timing.delay(index, cycle);
  }
}

bool has_move_bypass(const TimingBuilder& timing, unsigned index) {
  const Register family = family_of(timing.reg(index));
  if (timing.form().itinerary == Itinerary::kExtractShuffle && index != 0) return false;
  if (family == kWh0) return timing.form().itinerary != Itinerary::kVectorMoveLowBypass;
  return family == kWl0 || family == kX0 || family == kEx0;
}

/// The move unit reads in cycle 1 and writes in cycle 2, whatever it does between.
void move_unit(TimingBuilder& timing) {
  for (unsigned index = 0; index < timing.form().operand_count; ++index) {
    if (!timing.is_register(index)) continue;
    if (timing.form().operands[index].is_read) timing.read(index, 1, kMoveRead);
    if (timing.form().operands[index].is_written) timing.write(index, 2, kMoveWrite);
    if (has_move_bypass(timing, index)) timing.bypass(index, Bypass::kMove);
  }
}

/// The shift count is operand b, in the move and in the load.
void upshift(TimingBuilder& timing, unsigned cycle) {
  read_modes(timing, cycle);
  timing.delay(1, cycle);
  timing.delay(kCrUpsMode, cycle + 1);
  timing.delay(kSrUpsOverflow, cycle + 2);
  timing.hold(cycle, kUpshifter);
  timing.land(cycle + 2, kLoadWrite);
}

/// The store unit's conversions borrow load unit A's port for their results.
void convert(TimingBuilder& timing, unsigned landing_cycle) {
  if (file_of(timing.reg(1)) == RegisterFile::kVector) timing.hold(1, kVectorStoreRead);
  timing.delay(0, landing_cycle);
  timing.hold(landing_cycle, kVectorLoadWrite);
}

void round_blocks(TimingBuilder& timing) {
  timing.hold(2, kRounding);
  timing.delay(kCrRnd, 2);
  timing.delay(kSrF2bFlags, 3);
  timing.delay(kCrF2bMask, 3);
}

void land_from_unit_b(TimingBuilder& timing) {
  read_modes(timing, 7);
  timing.delay(0, 7);
  timing.hold(7, kVectorLoadWriteB);
}

/// The pointer and the position move at once, and the FIFO when the data comes.
void fifo_load(TimingBuilder& timing) {
  const bool is_unit_a = timing.form().slot == Slot::kLda;
  const bool pops = timing.find_fixed(kSrFifoUnderflow).has_value();
  timing.delay(pops ? 2 : 1, 7);
  timing.delay(kSrFifoUnderflow, 3);
  timing.access_data(5);
  if (is_unit_a) {
    timing.hold(1, kAddressUnitA);
    timing.hold(2, kLoadAddress);
    timing.hold(7, kFifoRead, kFifoWrite);
  }
  if (!pops) return;
  timing.delay(0, 8);
  timing.hold(8, is_unit_a ? kVectorLoadWrite : kVectorLoadWriteB);
}

/// A conversion takes two cycles, and so does the flush that is meant to follow one.
void fifo_store(TimingBuilder& timing) {
  const std::string_view mnemonic = timing.form().mnemonic();
  const unsigned fifo_cycle = mnemonic.find(".conv") == std::string_view::npos ? 2 : 4;
  timing.hold(1, kMoveRead, kMoveWrite);
  if (timing.find_fixed(kCrRnd)) {
    round_blocks(timing);
  } else if (mnemonic.starts_with("vst.push")) {
    timing.hold(1, kVectorStoreRead);
  }
  timing.delay(kSf, fifo_cycle);
  timing.delay(kSrFifoOverflow, fifo_cycle);
  timing.hold(fifo_cycle + 1, kStoreAddress);
  timing.access(fifo_cycle + 4, fifo_cycle + 4);
}

/// Only an integer result is ready in time for the bypass. A second addend needs a shared port.
void accumulate(TimingBuilder& timing) {
  bool has_addend = false;
  for (unsigned index = 0; index < timing.form().shown_count; ++index) {
    if (family_of(timing.reg(index)) != kDm0 || !timing.form().operands[index].is_read) continue;
    if (has_addend) timing.hold(4, kAccumulatorRead);
    has_addend = true;
    timing.operand(index).read_cycle = 4;
    timing.operand(index).read_bypass = Bypass::kAccumulator;
  }
  timing.operand(0).write_cycle = 6;
  if (!timing.find_fixed(kSrFpFlags)) timing.operand(0).write_bypass = Bypass::kAccumulator;
  timing.delay(kSrFpFlags, 7);
  timing.delay(kCrFpMask, 7);
}

}  // namespace

void add_vector_timing(TimingBuilder& timing) {
  switch (timing.form().itinerary) {
    case Itinerary::kTableLoad:
      timing.hold(1, kVectorStoreRead);
      timing.hold(2, kLoadAddress);
      [[fallthrough]];
    case Itinerary::kLoadB: timing.access_data(5); return land_from_unit_b(timing);
    case Itinerary::kUnpack:
      timing.delay(1, 7);
      timing.hold(7, kVectorStoreRead);
      return land_from_unit_b(timing);
    case Itinerary::kUpshiftLoad:
      timing.hold(1, kAddressUnitA);
      timing.hold(2, kLoadAddress);
      timing.access_data(5);
      return upshift(timing, 7);
    case Itinerary::kUpshift: return upshift(timing, 1);
    case Itinerary::kShiftRoundStore:
      timing.hold(1, kRounding);
      timing.hold(3, kLateStore);
      timing.hold(4, kStoreAddress);
      timing.delay(kSrSrsOverflow, 4);
      return timing.access(7, 7);
    case Itinerary::kShiftRound:
      timing.hold(1, kRounding);
      timing.delay(kSrSrsOverflow, 4);
      return convert(timing, 4);
    case Itinerary::kRoundFloat:
      timing.hold(1, kRounding);
      timing.delay(kSrF2fFlags, 2);
      return convert(timing, 2);
    case Itinerary::kFifoLoad: return fifo_load(timing);
    case Itinerary::kFifoStore: return fifo_store(timing);
    case Itinerary::kRoundBlock: round_blocks(timing); return convert(timing, 4);
    case Itinerary::kFloor:
      timing.delay(kCrF2iMask, 2);
      timing.delay(kSrF2iFlags, 3);
      return convert(timing, 2);
    case Itinerary::kPack: return convert(timing, 2);
    case Itinerary::kVectorMove:
    case Itinerary::kVectorMoveLowBypass:
    case Itinerary::kExtractShuffle: return move_unit(timing);
    case Itinerary::kAccumulate: return accumulate(timing);
    default: return;
  }
}

}  // namespace heddle::machine
