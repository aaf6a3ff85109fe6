#include "amdgpu/wave.h"

#include <algorithm>
#include <array>
#include <deque>
#include <stdexcept>

namespace heddle::testing {
namespace {

using Kind = WaveInstruction::Kind;
using Settings = std::map<std::string, uint32_t>;

constexpr unsigned kLanes = 32;
constexpr unsigned kBufferShift = 36;
constexpr uint64_t kArgumentsAddress = uint64_t{0x7fff} << 32;

[[noreturn]] void stop(const std::string& why) { throw std::runtime_error(why); }

void for_each_lane(uint32_t mask, auto&& visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

class Wave {
 public:
  Wave(std::span<const WaveInstruction> code, const Settings& settings, ByteSpan arguments,
       const GpuMemory& memory)
      : code_(code),
        arguments_(arguments),
        memory_(memory),
        scalars_(kExecIndex + 1),
        vectors_(settings.at("next_free_vgpr")),
        private_words_(settings.at("enable_private_segment")
                           ? settings.at("private_segment_fixed_size") / 4
                           : 0) {}

  void start(const Settings& settings, uint64_t address, uint32_t group, uint32_t lanes) {
    next_ = find(address);
    write({WaveOperand::kScalar, kExecIndex}, 0, low_mask(lanes));
    unsigned index = 0;
    for (const char* unused : {"user_sgpr_dispatch_ptr", "user_sgpr_queue_ptr",
                               "user_sgpr_dispatch_id", "user_sgpr_private_segment_size"}) {
      if (settings.at(unused)) stop(std::string("the emulator has no ") + unused);
    }
    if (settings.at("user_sgpr_kernarg_segment_ptr")) {
      write({WaveOperand::kScalar, std::exchange(index, 2), 2}, 0, kArgumentsAddress);
    }
    if (settings.at("system_sgpr_workgroup_id_x")) write({WaveOperand::kScalar, index}, 0, group);
    for_each_lane(exec(), [&](unsigned lane) { write({WaveOperand::kVector, 0}, lane, lane); });
  }

  const WaveInstruction* current = nullptr;

  /// Returns false at the end.
  bool step() {
    const WaveInstruction& instruction = *(current = &code_[next_++]);
    switch (instruction.kind) {
      case Kind::kScalar: run_scalar(instruction); break;
      case Kind::kVector: run_vector(instruction); break;
      case Kind::kReadLane: {
        const unsigned lane = instruction.sources.size() == 1 ? std::countr_zero(exec())
                                                              : read(instruction.sources[1], 0, 4);
        write(instruction.result, 0, read(instruction.sources[0], lane % kLanes, 4));
        break;
      }
      case Kind::kWriteLane:
        write(instruction.result, read(instruction.sources[1], 0, 4) % kLanes,
              read(instruction.sources[0], 0, 4));
        break;
      case Kind::kScalarLoad: load_scalars(instruction); break;
      case Kind::kLoad:
      case Kind::kStore: access(instruction); break;
      case Kind::kWait: wait(instruction); break;
      case Kind::kBranch:
        if (instruction.condition == WaveInstruction::kAlways ||
            (instruction.condition == WaveInstruction::kScc ? scc() : exec() != 0) ==
                instruction.branches_if_set) {
          next_ = find(code_[next_].line->address + instruction.offset);
        }
        break;
      case Kind::kGetPc: write(instruction.result, 0, code_[next_].line->address); break;
      case Kind::kSetPc: next_ = find(read(instruction.result, 0, 8)); break;
      case Kind::kEnd: return false;
      case Kind::kNothing: break;
      case Kind::kPadding: stop("the wave ran past its kernel");
    }
    return true;
  }

 private:
  /// A scalar register uses only lane 0.
  struct Register {
    std::array<uint32_t, kLanes> lanes{};
    uint32_t set_lanes = 0;
    /// How many outstanding loads will write it.
    unsigned loads = 0;
  };

  size_t find(uint64_t address) const {
    const auto found = std::ranges::lower_bound(
        code_, address, {}, [](const WaveInstruction& each) { return each.line->address; });
    if (found == code_.end() || found->line->address != address)
      stop("no instruction starts there");
    return found - code_.begin();
  }

  uint32_t exec() const { return scalars_[kExecIndex].lanes[0]; }
  bool scc() const {
    if (!scc_) stop("SCC is not set");
    return *scc_;
  }

  Register& register_at(const WaveOperand& operand, unsigned word) {
    std::vector<Register>& file = operand.kind == WaveOperand::kVector ? vectors_ : scalars_;
    if (operand.index + word >= file.size()) stop("the descriptor asks for too few registers");
    return file[operand.index + word];
  }

  Register& settled(const WaveOperand& operand, unsigned word) {
    Register& reg = register_at(operand, word);
    if (reg.loads != 0) stop("a load of that register is outstanding");
    return reg;
  }

  uint64_t read(const WaveOperand& operand, unsigned lane, unsigned bytes) {
    if (operand.kind == WaveOperand::kInteger) {
      if (bytes == 8 && !fits_signed(operand.integer, 8))
        stop("the emulator has no 64-bit literals");
      return operand.integer & low_mask(8 * bytes);
    }
    if (operand.kind == WaveOperand::kFloat) {
      return bytes == 8 ? std::bit_cast<uint64_t>(operand.real)
                        : std::bit_cast<uint32_t>(static_cast<float>(operand.real));
    }
    if (operand.kind == WaveOperand::kAbsent || operand.words * 4 != bytes) stop("a bad operand");
    if (operand.kind == WaveOperand::kScalar) lane = 0;
    uint64_t value = 0;
    for (unsigned word = 0; word < operand.words; ++word) {
      const Register& reg = settled(operand, word);
      if ((reg.set_lanes >> lane & 1) == 0)
        stop(fmt::format("a register is unset in lane {}", lane));
      value |= uint64_t{reg.lanes[lane]} << 32 * word;
    }
    return value ^ uint64_t { operand.is_negated } << (8 * bytes - 1);
  }

  void write(const WaveOperand& operand, unsigned lane, uint64_t value) {
    if (operand.kind == WaveOperand::kAbsent) return;
    for (unsigned word = 0; word < operand.words; ++word) {
      Register& reg = settled(operand, word);
      reg.lanes[lane] = value >> 32 * word;
      reg.set_lanes |= 1u << lane;
    }
  }

  uint64_t compute(const WaveInstruction& instruction, unsigned lane, bool& flag) {
    uint64_t values[3] = {};
    for (size_t i = 0; i < instruction.sources.size(); ++i) {
      values[i] = read(instruction.sources[i], lane, instruction.semantics.sources[i] - '0');
    }
    if (instruction.comparison) return flag = instruction.comparison->holds(values[0], values[1]);
    LaneValues operands{values[0], values[1], values[2], flag};
    const uint64_t result = instruction.semantics.compute(operands);
    flag = operands.flag;
    return result;
  }

  void run_scalar(const WaveInstruction& instruction) {
    const uint8_t flags = instruction.semantics.flags;
    bool flag = (flags & Semantics::kReadsFlag) != 0 && scc();
    const uint64_t result = compute(instruction, 0, flag);
    write(instruction.result, 0, result);
    if (flags & Semantics::kWritesFlag) scc_ = flag;
    if (flags & Semantics::kTestsResult) scc_ = result != 0;
  }

  void run_vector(const WaveInstruction& instruction) {
    const bool reads_mask = instruction.mask_in.kind != WaveOperand::kAbsent;
    const uint32_t mask_in = reads_mask ? read(instruction.mask_in, 0, 4) : 0;
    uint32_t mask_out = 0;
    for_each_lane(exec(), [&](unsigned lane) {
      bool flag = (mask_in >> lane & 1) != 0;
      write(instruction.result, lane, compute(instruction, lane, flag));
      mask_out |= uint32_t{flag} << lane;
    });
    write(instruction.mask_out, 0, mask_out);
  }

  void mark_outstanding(const WaveOperand& target, std::deque<WaveOperand>& loads) {
    for (unsigned word = 0; word < target.words; ++word) ++register_at(target, word).loads;
    loads.push_back(target);
  }

  /// The scalar cache does not see vector stores, so only the arguments may be read through it.
  void load_scalars(const WaveInstruction& instruction) {
    const uint64_t offset =
        read(instruction.sources[0], 0, 8) + instruction.offset - kArgumentsAddress;
    if (offset % 4 != 0 || offset > arguments_.size() ||
        offset + instruction.bytes > arguments_.size()) {
      stop("a scalar load is outside the arguments");
    }
    for (unsigned word = 0; word < instruction.result.words; ++word) {
      write({WaveOperand::kScalar, instruction.result.index + word}, 0,
            load_bytes<uint32_t>(&arguments_[offset + 4 * word]));
    }
    mark_outstanding(instruction.result, scalar_loads_);
  }

  void access(const WaveInstruction& instruction) {
    const WaveOperand& data = instruction.result;
    const bool loads = instruction.kind == Kind::kLoad;
    for_each_lane(exec(), [&](unsigned lane) {
      uint8_t* bytes = instruction.is_private ? private_place(instruction, lane)
                                              : global_place(instruction, lane);
      uint64_t value = loads ? 0 : read(data, lane, 4 * data.words);
      loads ? std::memcpy(&value, bytes, instruction.bytes)
            : std::memcpy(bytes, &value, instruction.bytes);
      if (!loads) return;
      write(data, lane, instruction.is_signed ? sign_extend(value, 8 * instruction.bytes) : value);
    });
    if (loads) mark_outstanding(data, vector_loads_);
  }

  uint64_t address_of(const WaveInstruction& instruction, unsigned lane) {
    uint64_t address = instruction.offset;
    for (const WaveOperand& part : instruction.sources) {
      if (part.kind != WaveOperand::kAbsent) address += read(part, lane, 4 * part.words);
    }
    return address;
  }

  uint8_t* global_place(const WaveInstruction& instruction, unsigned lane) {
    const uint64_t address = address_of(instruction, lane);
    uint8_t* bytes = memory_.find(address, instruction.bytes, instruction.kind == Kind::kStore);
    if (!bytes) stop(fmt::format("lane {} is outside every buffer, at {:#x}", lane, address));
    return bytes;
  }

  uint8_t* private_place(const WaveInstruction& instruction, unsigned lane) {
    const uint64_t address = address_of(instruction, lane);
    if (instruction.bytes != 4 || address % 4 != 0 || address / 4 >= private_words_.size()) {
      stop("a spill is outside private memory");
    }
    Register& slot = private_words_[address / 4];
    if (instruction.kind == Kind::kStore) slot.set_lanes |= 1u << lane;
    if ((slot.set_lanes >> lane & 1) == 0) stop("a spill slot is unset");
    return reinterpret_cast<uint8_t*>(&slot.lanes[lane]);
  }

  void wait(const WaveInstruction& instruction) {
    const auto retire = [&](std::deque<WaveOperand>& loads, size_t left) {
      for (; loads.size() > left; loads.pop_front()) {
        const WaveOperand& target = loads.front();
        for (unsigned word = 0; word < target.words; ++word) --register_at(target, word).loads;
      }
    };
    if (instruction.vector_count) retire(vector_loads_, *instruction.vector_count);
    // Scalar loads return in any order, so a count above zero settles none of them.
    if (instruction.scalar_count == 0u) retire(scalar_loads_, 0);
  }

  const std::span<const WaveInstruction> code_;
  const ByteSpan arguments_;
  const GpuMemory& memory_;
  size_t next_ = 0;
  std::vector<Register> scalars_;
  std::vector<Register> vectors_;
  std::vector<Register> private_words_;
  std::optional<bool> scc_;
  std::deque<WaveOperand> vector_loads_;
  std::deque<WaveOperand> scalar_loads_;
};

}  // namespace

uint64_t GpuMemory::map(std::span<uint8_t> bytes, uint64_t alignment) {
  const uint64_t address = ((buffers_.size() + 1) << kBufferShift) - alignment;
  buffers_.push_back({address, bytes});
  return address;
}

uint8_t* GpuMemory::find(uint64_t address, uint64_t size, bool writes) const {
  for (const Buffer& buffer : buffers_) {
    if (writes && !buffer.is_writable) continue;
    const uint64_t offset = address - buffer.address;
    if (offset < buffer.bytes.size() && size <= buffer.bytes.size() - offset) {
      return &buffer.bytes[offset];
    }
  }
  return nullptr;
}

Gpu::Gpu(const Listing& listing) : listing_(listing) {
  for (const Listing::Line& line : listing.lines) instructions_.push_back(decode(line));
}

Status Gpu::dispatch(const std::string& kernel, uint32_t groups, uint32_t group_size,
                     ByteSpan arguments, const GpuMemory& memory) {
  const Settings& settings = listing_.descriptors.at(kernel);
  const Settings modelled = {{"wavefront_size32", 1},
                             {"float_round_mode_32", 0},
                             {"float_round_mode_16_64", 0},
                             {"float_denorm_mode_32", 3},
                             {"float_denorm_mode_16_64", 3},
                             {"memory_ordered", 1},
                             {"kernarg_size", uint32_t(arguments.size())}};
  for (const auto& [name, value] : modelled) {
    if (settings.at(name) != value) return Error("{} must be {}", name, value);
  }
  for (uint32_t group = 0; group < groups; ++group) {
    Wave wave(instructions_, settings, arguments, memory);
    try {
      wave.start(settings, listing_.entries.at(kernel), group, group_size);
      while (wave.step()) {
        if (++steps > max_steps) stop("the kernel runs for too long");
      }
    } catch (const std::runtime_error& error) {
      if (!wave.current) return Error("{}: {}", kernel, error.what());
      return Error("{} at {:#x}, '{}': {}", kernel, wave.current->line->address,
                   wave.current->line->text, error.what());
    }
  }
  return {};
}

}  // namespace heddle::testing
