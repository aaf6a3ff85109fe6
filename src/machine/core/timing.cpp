#include "machine/core/timing.h"

namespace heddle::machine {
namespace {

using enum Register;
using enum Resource;

constexpr std::string_view kResourceDescriptions[] = {
#define HEDDLE_RESOURCE(name, description) description,
#include "machine/core/resources.inc"
#undef HEDDLE_RESOURCE
};

/// The units reach r registers through ports of their own, and share the ports to the others.
ResourceSet write_port(Register reg, Resource own_port) {
  switch (family_of(reg)) {
    case kR0:
    case kPair0: return resource_bit(own_port);
    case kP0: return resource_bit(kPWrite);
    case kM0: return resource_bit(kMWrite);
    case kDn0: return resource_bit(kDnWrite);
    case kDj0: return resource_bit(kDjWrite);
    case kDc0: return resource_bit(kDcWrite);
    case kSrsSign0: return resource_bit(kSrsSignWrite);
    case kUpsSign0: return resource_bit(kUpsSignWrite);
    case kPackSign0: return resource_bit(kPackSignWrite);
    case kUnpackSign0: return resource_bit(kUnpackSignWrite);
    case kVaddSign0: return resource_bit(kVaddSignWrite);
    default: return 0;
  }
}

ResourceSet read_port(Register reg, Resource own_port) {
  if (family_of(reg) == kR0) return resource_bit(own_port);
  const bool is_address = reg == kSp || (reg >= kP0 && reg <= kDc0Last);
  return is_address ? resource_bit(kAddressRead) : 0;
}

bool is_in_vector_file(Register reg) {
  return family_of(reg) == kEl0 || family_of(reg) == kEh0 || family_of(reg) == kQ0;
}

/// Starts with every operand in cycle 1 and nothing held; each itinerary says what differs.
class TimingBuilder {
 public:
  explicit TimingBuilder(const Instruction& instruction)
      : instruction_(instruction), form_(info(instruction.form)) {
    for (unsigned index = 0; index < form_.operand_count; ++index) {
      timing_.operands[index] = {form_.operands[index].is_read, form_.operands[index].is_written};
    }
  }

  Timing build() {
    add_arithmetic();
    add_move();
    add_memory();
    add_control();
    return timing_;
  }

 private:
  void add_arithmetic() {
    switch (form_.itinerary) {
      case Itinerary::kSelect: return hold(1, kMoveRead);
      case Itinerary::kDivide: return hold(1, kMoveRead, kMoveWrite);
      case Itinerary::kMultiplyAdd: delay(0, 2); [[fallthrough]];
      case Itinerary::kMultiply: return land(2, kLoadWrite);
      case Itinerary::kFloatToFix: hold(1, kConversionStatus); return land(2, kLoadWrite);
      case Itinerary::kNonlinearToFix: hold(4, kConversionStatus); [[fallthrough]];
      case Itinerary::kNonlinear:
        for (Register late : {kS0 + 3, kSrFpNlf, kCrFpNlfMask, kSrFloatToFix, kCrFloatToFixMask}) {
          delay(late, 4);
        }
        return land(4, kLoadWrite);
      case Itinerary::kPointerAddA: return hold(1, kAddressUnitA);
      default: return;
    }
  }

  void add_move() {
    switch (form_.itinerary) {
      case Itinerary::kMoveA: return land(1, kLoadWrite);
      case Itinerary::kMoveConstant: return land(1, kMoveWrite);
      case Itinerary::kMove: hold(1, kTrace); return move(1);
      case Itinerary::kMoveDelayed1: return move(2);
      case Itinerary::kMoveDelayed2: return move(3);
      case Itinerary::kMoveDelayed3: return move(4);
      case Itinerary::kMoveDelayed4: return move(5);
      case Itinerary::kMoveDelayed5: return move(6);
      case Itinerary::kMoveDelayed6: return move(7);
      case Itinerary::kAddMove: hold(1, kStoreRead); [[fallthrough]];
      case Itinerary::kAddMoveImmediate: hold(1, kMoveRead, kTrace); return land(1, kMoveWrite);
      case Itinerary::kMoveS:
        // Address generator S has its own ways to read any address register, and to write p and dc.
        if (family_of(reg(1)) == kR0) hold(1, kStoreRead);
        if (family_of(reg(0)) != kP0 && family_of(reg(0)) != kDc0) land(1, kMoveWrite);
        return;
      case Itinerary::kMoveExponent:
        for (unsigned index : {0, 1}) {
          if (is_in_vector_file(reg(index))) timing_.operands[index].bypass = Bypass::kMove;
        }
        hold(1, read_port(reg(1), kMoveRead));
        return land(2, kMoveWrite);
      default: return;
    }
  }

  void add_memory() {
    switch (form_.itinerary) {
      case Itinerary::kLoad:
        if (is_in_vector_file(reg(0))) hold(7, kVectorLoadWrite);
        timing_.reservation.avoided = resource_bit(kPartWordStore);
        return load(5);
      case Itinerary::kTileLoad: hold(2, kTileAddress); return load(4);
      case Itinerary::kStore:
        if (is_in_vector_file(reg(0))) hold(1, kVectorStoreRead);
        timing_.reservation.avoided = resource_bit(kPartWordStore);
        return store(5);
      case Itinerary::kTileStore:
        hold(1, kStoreData);
        hold(2, kTileAddress);
        return store(4);
      case Itinerary::kPartStore:
        for (unsigned cycle = 1; cycle <= 7; ++cycle) hold(cycle, kPartWordStore);
        hold(1, kAddressUnitA);
        hold(2, kLoadAddress);
        delay(0, 7);
        hold(7, kStoreData, kStoreRead);
        hold(8, kStoreAddress);
        return access(5, 11);
      default: return;
    }
  }

  void add_control() {
    switch (form_.itinerary) {
      case Itinerary::kCall: return delay(kLr, 4);
      case Itinerary::kCallIndirect: delay(kLr, 4); [[fallthrough]];
      case Itinerary::kJumpIndirect: hold(1, kAddressRead); [[fallthrough]];
      case Itinerary::kJumpTraced: return hold(1, kTrace);
      case Itinerary::kConditionalLock: hold(1, kMoveRead); [[fallthrough]];
      case Itinerary::kLock:
        for (unsigned cycle : {1, 2, 3, 4}) hold(cycle, kLockRequest);
        return;
      case Itinerary::kDone:
        for (unsigned cycle : {4, 5, 6}) hold(cycle, kDoneUnit);
        return;
      case Itinerary::kReceive: delay(kSrSs0, 8); return land(7, kLoadWrite);
      case Itinerary::kSend: return send(reg(0));
      case Itinerary::kSendHeader: hold(1, kColumn); return send(reg(0));
      case Itinerary::kSendControlHeader: return send(reg(3));
      default: return;
    }
  }

  void move(unsigned landing_cycle) {
    hold(1, kColumn);
    hold(1, read_port(reg(1), kMoveRead));
    land(landing_cycle, kMoveWrite);
  }

  void load(unsigned memory_cycle) {
    hold(1, kAddressUnitA);
    hold(2, kLoadAddress);
    access(memory_cycle, memory_cycle);
    land(7, kLoadWrite);
  }

  void store(unsigned memory_cycle) {
    hold(1, read_port(reg(0), kStoreRead));
    hold(2, kStoreAddress);
    access(memory_cycle, memory_cycle);
  }

  void send(Register source) {
    hold(1, read_port(source, kStoreRead));
    if (find_fixed(kR0 + 28)) hold(1, kMoveRead);
    delay(kSrMs0, 3);
  }

  /// The first operand is written in `cycle`.
  void land(unsigned cycle, Resource own_port) {
    timing_.operands[0].write_cycle = cycle;
    hold(cycle, write_port(reg(0), own_port));
  }

  void delay(unsigned index, unsigned cycle) {
    OperandTiming& operand = timing_.operands[index];
    if (operand.read_cycle != 0) operand.read_cycle = cycle;
    if (operand.write_cycle != 0) operand.write_cycle = cycle;
  }

  void delay(Register fixed, unsigned cycle) {
    if (const auto index = find_fixed(fixed)) delay(*index, cycle);
  }

  void access(unsigned first_cycle, unsigned last_cycle) {
    timing_.first_memory_cycle = first_cycle;
    timing_.last_memory_cycle = last_cycle;
  }

  void hold(unsigned cycle, ResourceSet resources) {
    timing_.reservation.held[cycle - 1] |= resources;
  }

  void hold(unsigned cycle, std::same_as<Resource> auto... resources) {
    hold(cycle, (resource_bit(resources) | ...));
  }

  std::optional<unsigned> find_fixed(Register fixed) const {
    for (unsigned index = form_.shown_count; index < form_.operand_count; ++index) {
      if (form_.operands[index].field < 0 && form_.operands[index].fixed == fixed) return index;
    }
    return std::nullopt;
  }

  Register reg(unsigned index) const { return instruction_.operands[index].reg(); }

  const Instruction& instruction_;
  const FormInfo& form_;
  Timing timing_;
};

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
  return TimingBuilder(instruction).build();
}

}  // namespace heddle::machine
