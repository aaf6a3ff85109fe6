#include "machine/core/timing.h"

#include "machine/core/timing_builder.h"

namespace heddle::machine {
namespace {

using enum Register;
using enum Resource;

constexpr std::string_view kResourceDescriptions[] = {
#define HEDDLE_RESOURCE(name, description) description,
#include "machine/core/resources.inc"
#undef HEDDLE_RESOURCE
};

void add_arithmetic(TimingBuilder& timing) {
  switch (timing.form().itinerary) {
    case Itinerary::kSelect: return timing.hold(1, kMoveRead);
    case Itinerary::kDivide: return timing.hold(1, kMoveRead, kMoveWrite);
    case Itinerary::kMultiplyAdd: timing.delay(0, 2); [[fallthrough]];
    case Itinerary::kMultiply: return timing.land(2, kLoadWrite);
    case Itinerary::kFloatToFix:
      timing.hold(1, kConversionStatus);
      return timing.land(2, kLoadWrite);
    case Itinerary::kNonlinearToFix: timing.hold(4, kConversionStatus); [[fallthrough]];
    case Itinerary::kNonlinear:
      for (Register late : {kS0 + 3, kSrFpNlf, kCrFpNlfMask, kSrFloatToFix, kCrFloatToFixMask}) {
        timing.delay(late, 4);
      }
      return timing.land(4, kLoadWrite);
    case Itinerary::kPointerAddA: return timing.hold(1, kAddressUnitA);
    default: return;
  }
}

void move(TimingBuilder& timing, unsigned landing_cycle) {
  timing.hold(1, kColumn);
  timing.read(1, 1, kMoveRead);
  timing.land(landing_cycle, kMoveWrite);
}

void add_move(TimingBuilder& timing) {
  switch (timing.form().itinerary) {
    case Itinerary::kMoveA: return timing.land(1, kLoadWrite);
    case Itinerary::kMoveConstant: return timing.land(1, kMoveWrite);
    case Itinerary::kMove: timing.hold(1, kTrace); return move(timing, 1);
    case Itinerary::kMoveDelayed1: return move(timing, 2);
    case Itinerary::kMoveDelayed2: return move(timing, 3);
    case Itinerary::kMoveDelayed3: return move(timing, 4);
    case Itinerary::kMoveDelayed4: return move(timing, 5);
    case Itinerary::kMoveDelayed5: return move(timing, 6);
    case Itinerary::kMoveDelayed6: return move(timing, 7);
    case Itinerary::kAddMove: timing.hold(1, kStoreRead); [[fallthrough]];
    case Itinerary::kAddMoveImmediate:
      timing.hold(1, kMoveRead, kTrace);
      return timing.land(1, kMoveWrite);
    case Itinerary::kMoveS: {
      // Address generator S has its own ways to read any address register, and to write p and dc.
      const Register target = family_of(timing.reg(0));
      if (family_of(timing.reg(1)) == kR0) timing.hold(1, kStoreRead);
      if (target != kP0 && target != kDc0) timing.land(1, kMoveWrite);
      return;
    }
    case Itinerary::kMoveExponent:
      for (unsigned index : {0, 1}) {
        if (file_of(timing.reg(index)) == RegisterFile::kVector)
          timing.bypass(index, Bypass::kMove);
      }
      timing.read(1, 1, kMoveRead);
      return timing.land(2, kMoveWrite);
    default: return;
  }
}

void add_memory(TimingBuilder& timing) {
  const auto in_vector_file = [&] { return file_of(timing.reg(0)) == RegisterFile::kVector; };
  switch (timing.form().itinerary) {
    case Itinerary::kLoad:
      if (in_vector_file()) timing.hold(7, kVectorLoadWrite);
      timing.hold(1, kAddressUnitA);
      timing.hold(2, kLoadAddress);
      timing.access_data(5);
      return timing.land(7, kLoadWrite);
    case Itinerary::kTileLoad:
      timing.hold(1, kAddressUnitA);
      timing.hold(2, kLoadAddress, kTileAddress);
      timing.access(4, 4);
      return timing.land(7, kLoadWrite);
    case Itinerary::kRoundFloatStore:
      timing.hold(1, kRounding);
      timing.delay(kSrF2fFlags, 2);
      [[fallthrough]];
    case Itinerary::kStore:
      if (in_vector_file()) timing.hold(1, kVectorStoreRead);
      // The store unit has a port of its own to the accumulators.
      if (file_of(timing.reg(0)) != RegisterFile::kAccumulator) timing.read(0, 1, kStoreRead);
      timing.hold(2, kStoreAddress);
      return timing.access_data(5);
    case Itinerary::kTileStore:
      timing.hold(1, kStoreData);
      timing.read(0, 1, kStoreRead);
      timing.hold(2, kStoreAddress, kTileAddress);
      return timing.access(4, 4);
    case Itinerary::kPartStore:
      for (unsigned cycle = 1; cycle <= 7; ++cycle) timing.hold(cycle, kPartWordStore, kLateStore);
      timing.hold(1, kAddressUnitA);
      timing.hold(2, kLoadAddress);
      timing.delay(0, 7);
      timing.hold(7, kStoreData, kStoreRead);
      timing.hold(8, kStoreAddress);
      return timing.access(5, 11);
    default: return;
  }
}

void send(TimingBuilder& timing, unsigned source) {
  timing.read(source, 1, kStoreRead);
  if (timing.find_fixed(kR0 + 28)) timing.hold(1, kMoveRead);
  timing.delay(kSrMs0, 3);
}

void add_control(TimingBuilder& timing) {
  switch (timing.form().itinerary) {
    case Itinerary::kCall: return timing.delay(kLr, 4);
    case Itinerary::kCallIndirect: timing.delay(kLr, 4); [[fallthrough]];
    case Itinerary::kJumpIndirect: timing.hold(1, kAddressRead); [[fallthrough]];
    case Itinerary::kJumpTraced: return timing.hold(1, kTrace);
    case Itinerary::kConditionalLock: timing.hold(1, kMoveRead); [[fallthrough]];
    case Itinerary::kLock:
      for (unsigned cycle : {1, 2, 3, 4}) timing.hold(cycle, kLockRequest);
      return;
    case Itinerary::kDone:
      for (unsigned cycle : {4, 5, 6}) timing.hold(cycle, kDoneUnit);
      return;
    case Itinerary::kReceive: timing.delay(kSrSs0, 8); return timing.land(7, kLoadWrite);
    case Itinerary::kSend: return send(timing, 0);
    case Itinerary::kSendHeader: timing.hold(1, kColumn); return send(timing, 0);
    case Itinerary::kSendControlHeader: return send(timing, 3);
    default: return;
  }
}

}  // namespace

std::string_view describe(Resource resource) {
  return kResourceDescriptions[static_cast<size_t>(resource)];
}

ResourceSet conflicts(const Reservation& earlier, const Reservation& later, unsigned distance) {
  if (distance >= kReservationCycles) return 0;
  ResourceSet both = earlier.held[distance] & later.avoided;
  if (distance == 0) both |= earlier.avoided & later.held[0];
  for (unsigned cycle = distance; cycle < kReservationCycles; ++cycle) {
    both |= earlier.held[cycle] & later.held[cycle - distance];
  }
  return both;
}

std::optional<Timing> timing_of(const Instruction& instruction) {
  if (info(instruction.form).itinerary == Itinerary::kUntabled) return std::nullopt;
  TimingBuilder timing(instruction);
  add_arithmetic(timing);
  add_move(timing);
  add_memory(timing);
  add_control(timing);
  add_vector_timing(timing);
  return timing.result();
}

}  // namespace heddle::machine
