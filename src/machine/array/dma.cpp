#include "machine/array/dma.h"

#include "machine/array/register_table.h"
#include "support/bits.h"

namespace heddle::machine {
namespace {

using enum RegisterRole;
using enum TileKind;
using table::field;
using table::optional_field;
using table::PlacedField;

struct DimensionLayout {
  PlacedField step, wrap, pad_before, pad_after;
};

struct DescriptorLayout {
  PlacedField length, address_low, address_high;
  DimensionLayout dimensions[4];
  PlacedField iteration_step, iteration_wrap, iteration_current;
  PlacedField acquire_enable, acquire_lock, acquire_value, release_lock, release_value;
  PlacedField use_next, next, packet_enable, packet_id, packet_type, out_of_order_id;
  PlacedField suppress_tlast, compress, valid, burst_length, axi_cache;
};

consteval DescriptorLayout lay_out_descriptor(TileKind kind) {
  const auto always = [kind](auto name) consteval { return field(kind, kDescriptor, name); };
  const auto some = [kind](auto name) consteval { return optional_field(kind, kDescriptor, name); };
  return {
      always("BUFFER_LENGTH"),
      always(kind == kShim ? "BASE_ADDRESS_LOW" : "BASE_ADDRESS"),
      some("BASE_ADDRESS_HIGH"),
      {{always("D0_STEPSIZE"), always("D0_WRAP"), some("D0_PAD_BEFORE"), some("D0_PAD_AFTER")},
       {always("D1_STEPSIZE"), always("D1_WRAP"), some("D1_PAD_BEFORE"), some("D1_PAD_AFTER")},
       {always("D2_STEPSIZE"), some("D2_WRAP"), some("D2_PAD_BEFORE"), some("D2_PAD_AFTER")},
       {some("D3_STEPSIZE"), some("D3_WRAP"), some("D3_PAD_BEFORE"), some("D3_PAD_AFTER")}},
      always("ITERATION_STEPSIZE"),
      always("ITERATION_WRAP"),
      always("ITERATION_CURRENT"),
      always("LOCK_ACQ_ENABLE"),
      always("LOCK_ACQ_ID"),
      always("LOCK_ACQ_VALUE"),
      always("LOCK_REL_ID"),
      always("LOCK_REL_VALUE"),
      always("USE_NEXT_BD"),
      always("NEXT_BD"),
      always("ENABLE_PACKET"),
      always("PACKET_ID"),
      always("PACKET_TYPE"),
      always("OUT_OF_ORDER_BD_ID"),
      always("TLAST_SUPPRESS"),
      some("ENABLE_COMPRESSION"),
      always("VALID_BD"),
      some("BURST_LENGTH"),
      some("AXCACHE"),
  };
}

constexpr DescriptorLayout kLayouts[] = {lay_out_descriptor(kShim), lay_out_descriptor(kMemory),
                                         lay_out_descriptor(kCompute)};
constexpr const DescriptorLayout& layout_of(TileKind kind) {
  return kLayouts[static_cast<int>(kind)];
}
static_assert(layout_of(kShim).address_low.word == kShimAddressWord);

// The memory tile has the widest queue, control and status fields; the others have them in the same
// places, and the shim has pause bits in place of the reset.
constexpr RegisterField kStartDescriptor = field(kMemory, kS2mmQueue, "START_BD_ID");
constexpr RegisterField kRepeatCount = field(kMemory, kS2mmQueue, "REPEAT_COUNT");
constexpr RegisterField kIssueToken = field(kMemory, kS2mmQueue, "ENABLE_TOKEN_ISSUE");
constexpr RegisterField kReset = field(kMemory, kS2mmControl, "RESET");
constexpr RegisterField kOutOfOrder = field(kMemory, kS2mmControl, "ENABLE_OUT_OF_ORDER");
constexpr RegisterField kCompress = field(kMemory, kS2mmControl, "DECOMPRESSION_ENABLE");
constexpr RegisterField kControllerId = field(kMemory, kS2mmControl, "CONTROLLER_ID");
constexpr RegisterField kFinishOnTlast = field(kMemory, kS2mmControl, "FOT_MODE");
constexpr uint32_t kPauseBits = field(kShim, kS2mmControl, "PAUSE_MEM").mask() |
                                field(kShim, kS2mmControl, "PAUSE_STREAM").mask();
constexpr RegisterField kState = field(kMemory, kS2mmStatus, "STATUS");
constexpr RegisterField kRunning = field(kMemory, kS2mmStatus, "CHANNEL_RUNNING");
constexpr RegisterField kStalledAcquire = field(kMemory, kS2mmStatus, "STALLED_LOCK_ACQ");
constexpr RegisterField kStalledRelease = field(kMemory, kS2mmStatus, "STALLED_LOCK_REL");
constexpr RegisterField kStalledStream = field(kMemory, kMm2sStatus, "STALLED_STREAM_BACKPRESSURE");
constexpr RegisterField kStalledToken = field(kMemory, kMm2sStatus, "STALLED_TCT");
constexpr RegisterField kQueueSize = field(kMemory, kS2mmStatus, "TASK_QUEUE_SIZE");
constexpr RegisterField kCurrentDescriptor = field(kMemory, kS2mmStatus, "CUR_BD");
/// The value of kState between the start of a task and its end.
constexpr uint32_t kStateRunning = 2;

void replace(DescriptorWords& words, const PlacedField& place, uint32_t value) {
  words[place.word] = (words[place.word] & ~place.mask()) | place.put(value);
}

/// Fills in fields, and remembers the first value that does not fit.
class DescriptorEncoder {
 public:
  explicit DescriptorEncoder(TileKind kind) : kind_(kind) {}

  void put(const PlacedField& place, int64_t value) {
    put_within(place, value, 0, place.largest());
  }

  void put_less_one(const PlacedField& place, int64_t value) {
    check(place, value, 1, int64_t{place.largest()} + 1);
    replace(words_, place, static_cast<uint32_t>(value - 1));
  }

  void put_within(const PlacedField& place, int64_t value, int64_t least, int64_t most) {
    check(place, value, least, most);
    replace(words_, place, static_cast<uint32_t>(value));
  }

  void put_lock(const PlacedField& lock, const PlacedField& value, LockUse use) {
    put_within(lock, use.lock, 0, dma_windows(kind_) * resources(kind_).locks - 1);
    put_within(value, use.value, -kMaxLockValue - 1, kMaxLockValue);
  }

  Result<DescriptorWords> finish() {
    if (error_) return std::move(*error_);
    return words_;
  }

 private:
  void check(const PlacedField& place, int64_t value, int64_t least, int64_t most) {
    if (error_ || (value >= least && value <= most)) return;
    if (place.width == 0) {
      error_ = Error("a {} tile's descriptor has no {}", kind_name(kind_), place.name);
    } else {
      error_ = Error("{} of a {} tile's descriptor goes from {} to {}, so it cannot be {}",
                     place.name, kind_name(kind_), least, most, value);
    }
  }

  TileKind kind_;
  DescriptorWords words_{};
  std::optional<Error> error_;
};

}  // namespace

std::string Channel::text() const {
  return fmt::format("tile {} {}{}", tile.text(), direction == Direction::kS2mm ? "S2MM" : "MM2S",
                     number);
}

bool can_use_descriptor(Channel channel, int descriptor) {
  const TileKind kind = channel.tile.kind();
  const int count = resources(kind).descriptors;
  if (descriptor < 0 || descriptor >= count) return false;
  return kind != kMemory || descriptor / (count / 2) == channel.number % 2;
}

DescriptorLimits descriptor_limits(TileKind kind) {
  const DescriptorLayout& layout = layout_of(kind);
  return {.words = layout.length.largest(),
          .step = layout.dimensions[0].step.largest() + 1,
          .wrap = layout.dimensions[0].wrap.largest(),
          .iteration_wrap = layout.iteration_wrap.largest() + 1};
}

Result<DescriptorWords> encode_descriptor(TileKind kind, const Descriptor& descriptor) {
  if (descriptor.address % 4 != 0) {
    return Error("a descriptor's address must be a multiple of 4, which {:#x} is not",
                 descriptor.address);
  }
  const DescriptorLayout& layout = layout_of(kind);
  DescriptorEncoder encoder(kind);
  encoder.put(layout.length, descriptor.words);
  const auto word_address = static_cast<int64_t>(descriptor.address / 4);
  if (kind == kShim) {
    encoder.put(layout.address_low, word_address & layout.address_low.largest());
    encoder.put(layout.address_high, word_address >> layout.address_low.width);
    encoder.put(layout.burst_length, descriptor.burst_length);
    encoder.put(layout.axi_cache, descriptor.axi_cache);
  } else {
    encoder.put(layout.address_low, word_address);
  }
  for (size_t i = 0; i < descriptor.dimensions.size(); ++i) {
    encoder.put_less_one(layout.dimensions[i].step, descriptor.dimensions[i].step);
    encoder.put(layout.dimensions[i].wrap, descriptor.dimensions[i].wrap);
    encoder.put(layout.dimensions[i].pad_before, descriptor.dimensions[i].pad_before);
    encoder.put(layout.dimensions[i].pad_after, descriptor.dimensions[i].pad_after);
  }
  encoder.put_less_one(layout.iteration_step, descriptor.iteration.step);
  encoder.put_less_one(layout.iteration_wrap, descriptor.iteration.wrap);
  encoder.put(layout.iteration_current, descriptor.iteration.current);
  if (descriptor.acquire) {
    encoder.put(layout.acquire_enable, 1);
    encoder.put_lock(layout.acquire_lock, layout.acquire_value, *descriptor.acquire);
  }
  if (descriptor.release) {
    encoder.put_lock(layout.release_lock, layout.release_value, *descriptor.release);
  }
  if (descriptor.next) {
    encoder.put(layout.use_next, 1);
    encoder.put_within(layout.next, *descriptor.next, 0, resources(kind).descriptors - 1);
  }
  if (descriptor.packet) {
    encoder.put(layout.packet_enable, 1);
    encoder.put(layout.packet_id, descriptor.packet->id);
    encoder.put(layout.packet_type, descriptor.packet->type);
  }
  encoder.put(layout.out_of_order_id, descriptor.out_of_order_id);
  encoder.put(layout.suppress_tlast, descriptor.suppress_tlast);
  encoder.put(layout.compress, descriptor.compress);
  encoder.put(layout.valid, descriptor.valid);
  return encoder.finish();
}

Descriptor decode_descriptor(TileKind kind, const DescriptorWords& words) {
  const DescriptorLayout& layout = layout_of(kind);
  const auto get = [&](const PlacedField& place) { return place.get(words[place.word]); };
  const auto number = [&](const PlacedField& place) { return static_cast<int>(get(place)); };
  const auto lock_use = [&](const PlacedField& lock, const PlacedField& value) {
    return LockUse{number(lock), static_cast<int>(sign_extend(get(value), value.width))};
  };

  Descriptor descriptor;
  descriptor.address = 4 * (uint64_t{get(layout.address_high)} << layout.address_low.width |
                            get(layout.address_low));
  descriptor.words = get(layout.length);
  for (size_t i = 0; i < descriptor.dimensions.size(); ++i) {
    const DimensionLayout& dimension = layout.dimensions[i];
    descriptor.dimensions[i] = {get(dimension.step) + 1, get(dimension.wrap),
                                get(dimension.pad_before), get(dimension.pad_after)};
  }
  descriptor.iteration = {get(layout.iteration_step) + 1, get(layout.iteration_wrap) + 1,
                          get(layout.iteration_current)};
  if (get(layout.acquire_enable)) {
    descriptor.acquire = lock_use(layout.acquire_lock, layout.acquire_value);
  }
  if (get(layout.release_value)) {
    descriptor.release = lock_use(layout.release_lock, layout.release_value);
  }
  if (get(layout.use_next)) descriptor.next = number(layout.next);
  if (get(layout.packet_enable)) {
    descriptor.packet = Packet{number(layout.packet_id), number(layout.packet_type)};
  }
  descriptor.out_of_order_id = number(layout.out_of_order_id);
  descriptor.suppress_tlast = get(layout.suppress_tlast);
  descriptor.compress = get(layout.compress);
  descriptor.valid = get(layout.valid);
  if (kind == kShim) {
    descriptor.burst_length = get(layout.burst_length);
    descriptor.axi_cache = get(layout.axi_cache);
  }
  return descriptor;
}

void set_current_iteration(TileKind kind, DescriptorWords& words, uint32_t current) {
  replace(words, layout_of(kind).iteration_current, current);
}

void set_host_address(DescriptorWords& words, uint64_t address) {
  const DescriptorLayout& layout = layout_of(kShim);
  replace(words, layout.address_low, static_cast<uint32_t>(address / 4));
  replace(words, layout.address_high, static_cast<uint32_t>(address >> 32));
}

uint32_t Task::encode() const {
  return kStartDescriptor.put(descriptor) | kRepeatCount.put(repeat - 1) |
         kIssueToken.put(issue_token);
}

Task Task::decode(uint32_t word) {
  return {static_cast<int>(kStartDescriptor.get(word)), kRepeatCount.get(word) + 1,
          kIssueToken.get(word) != 0};
}

uint32_t ChannelControl::encode(TileKind kind) const {
  const uint32_t halt = kind == kShim ? (paused ? kPauseBits : 0) : kReset.put(reset);
  return halt | kOutOfOrder.put(out_of_order) | kCompress.put(compress) |
         kControllerId.put(controller_id) |
         kFinishOnTlast.put(static_cast<uint32_t>(finish_on_tlast));
}

ChannelControl ChannelControl::decode(TileKind kind, uint32_t word) {
  return {.reset = kind != kShim && kReset.get(word) != 0,
          .paused = kind == kShim && (word & kPauseBits) != 0,
          .out_of_order = kOutOfOrder.get(word) != 0,
          .compress = kCompress.get(word) != 0,
          .controller_id = static_cast<int>(kControllerId.get(word)),
          .finish_on_tlast = static_cast<FinishOnTlast>(kFinishOnTlast.get(word))};
}

uint32_t ChannelStatus::encode() const {
  return kState.put(running ? kStateRunning : 0) | kRunning.put(running) |
         kStalledAcquire.put(waits_for_lock) | kStalledStream.put(waits_for_stream) |
         kQueueSize.put(queued_tasks) | kCurrentDescriptor.put(descriptor);
}

uint32_t ChannelStatus::busy_mask() {
  return kRunning.mask() | kQueueSize.mask() | kStalledAcquire.mask() | kStalledRelease.mask() |
         kStalledStream.mask() | kStalledToken.mask();
}

}  // namespace heddle::machine
