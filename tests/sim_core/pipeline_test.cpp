// The simulator reorders, folds and drops operations, and keeps a version of each block for each
// state of the pipeline. Here random programs run on it and on a model that does none of that.
#include <algorithm>
#include <map>
#include <random>

#include "common/testing.h"
#include "machine/core/bundle.h"
#include "machine/core/timing.h"
#include "sim/core/lone_core.h"

namespace heddle::sim {
namespace {

using machine::Bundle;
using machine::Form;
using machine::Instruction;
using machine::Register;
using testing::fails_with;
using testing::must;
using enum Register;

constexpr uint32_t kData = 0x72000;
constexpr unsigned kDataRegisters = 4;
constexpr Register kCounter = kR0 + 20;
constexpr unsigned kLoopStart = 3;
constexpr unsigned kBundles = 40;

/// Every bundle takes 16 bytes, so that any can be a target.
constexpr int32_t address_of(unsigned index) { return index * machine::kMaxBundleBytes; }

/// One cycle at a time, with the latencies written out.
class PlainModel {
 public:
  std::map<Register, uint32_t> registers;
  Bytes memory;
  unsigned cycle = 0;

  void run(const std::vector<Bundle>& program) {
    for (uint32_t address = 0; address != Core::kReturnAddress;) {
      const uint32_t own = address;
      address += machine::kMaxBundleBytes;
      for (const Instruction& instruction : program.at(own / machine::kMaxBundleBytes)) {
        issue(instruction);
      }
      if (own == registers[kLe] && registers[kLc] != 0 && --registers[kLc] != 0) {
        address = registers[kLs];
      }
      if (branches_.contains(cycle)) address = branches_[cycle];
      end_cycle();
    }
    const unsigned cycles = cycle;
    for (unsigned drained = 0; drained < 12; ++drained) end_cycle();
    cycle = cycles;
  }

 private:
  void issue(const Instruction& instruction) {
    const auto& [a, b, c, d, e] = instruction.operands;
    const Register target = a.reg();
    const auto of = [&](machine::Operand operand) { return registers[operand.reg()]; };
    const auto add = [&](uint64_t sum) {
      write(1, target, sum);
      write(1, kSrCarry, sum >> 32);
    };
    const uint32_t place = of(b) + c.value - kData;
    switch (instruction.form) {
      case Form::kAdd: return add(uint64_t{of(b)} + of(c));
      case Form::kAdc: return add(uint64_t{of(b)} + of(c) + of(kSrCarry));
      case Form::kXor: return write(1, target, of(b) ^ of(c));
      case Form::kMul: return write(2, target, of(b) * of(c));
      case Form::kMac:
        return at(2, [=, this, product = of(b) * of(c)] {
          write(1, target, registers[target] + product);
        });
      case Form::kMov: return write(1, target, of(b));
      case Form::kMovD3: return write(4, target, of(b));
      case Form::kMovxm: return write(1, target, b.value);
      case Form::kLdaOffset:
        return at(5, [=, this] { write(3, target, load_bytes<uint32_t>(&memory[place])); });
      case Form::kStOffset:
        return land(5, [=, this, value = of(a)] { store_bytes(&memory[place], value); });
      case Form::kStS8Offset:
        return at(7, [=, this] {
          land(5, [=, this, value = registers[target]] { memory[place] = value; });
        });
      case Form::kJnzd:
        if (of(b) != 0) branches_[cycle + machine::kDelaySlots] = of(c);
        return add(uint64_t{of(b)} + UINT32_MAX);
      case Form::kRet: branches_[cycle + machine::kDelaySlots] = Core::kReturnAddress; return;
      default: FAIL();
    }
  }

  void at(unsigned stage, std::function<void()> read) {
    reads_[cycle + stage - 1].push_back(std::move(read));
  }
  void land(unsigned stage, std::function<void()> change) {
    landings_[cycle + stage - 1].push_back(std::move(change));
  }
  void write(unsigned stage, Register reg, uint32_t value) {
    land(stage, [=, this] { registers[reg] = value; });
  }

  void end_cycle() {
    for (const auto& read : reads_[cycle]) read();
    for (const auto& landing : landings_[cycle]) landing();
    ++cycle;
  }

  std::map<unsigned, std::vector<std::function<void()>>> reads_;
  std::map<unsigned, std::vector<std::function<void()>>> landings_;
  std::map<unsigned, uint32_t> branches_;
};

Instruction random_instruction(std::mt19937& random) {
  const auto reg = [&] { return kR0 + random() % kDataRegisters; };
  const auto offset = static_cast<int32_t>(random() % 8);
  const Instruction choices[] = {
      {Form::kAdd, {reg(), reg(), reg()}},
      {Form::kAdc, {reg(), reg(), reg()}},
      {Form::kXor, {reg(), reg(), reg()}},
      {Form::kMul, {reg(), reg(), reg()}},
      {Form::kMac, {reg(), reg(), reg()}},
      {Form::kMov, {reg(), reg()}},
      {Form::kMovD3, {reg(), reg()}},
      {Form::kLdaOffset, {reg(), kP0, offset & ~3}},
      {Form::kLdaOffset, {reg(), kP0, offset * 4}},
      {Form::kStOffset, {reg(), kP0, offset * 4}},
      {Form::kStS8Offset, {reg(), kP0, offset}},
  };
  return choices[random() % std::size(choices)];
}

/// A software loop around a hardware loop of any length, with nothing in it yet.
std::vector<Bundle> random_loops(std::mt19937& random) {
  const unsigned last = 12 + random() % 12;
  std::vector<Bundle> program(kBundles);
  program[0] = {{Form::kMovxm, {kLs, address_of(last - random() % 8)}}};
  program[1] = {{Form::kMovxm, {kLe, address_of(last)}}};
  program[2] = {{Form::kMovxm, {kP0 + 1, address_of(kLoopStart)}}};
  program[kLoopStart] = {{Form::kMovxm, {kLc, static_cast<int32_t>(1 + random() % 10)}}};
  program[last + 1 + random() % 4] = {{Form::kJnzd, {kCounter, kCounter, kP0 + 1}}};
  program[kBundles - 1 - machine::kDelaySlots] = {{Form::kRet}};
  return program;
}

/// Nothing if the program has a hazard.
std::optional<LoneCore> simulate(const std::vector<Bundle>& program, const PlainModel& start) {
  Bytes bytes;
  for (const Bundle& bundle : program) {
    if (!encode_bundle(bundle, bytes, machine::kMaxBundleBytes).ok()) return std::nullopt;
  }
  LoneCore tile(bytes);
  must(tile.poke(kData, start.memory));
  for (const auto& [reg, value] : start.registers) {
    must(tile.core().set_register(reg, {reinterpret_cast<const uint8_t*>(&value), sizeof value}));
  }
  const Status status = tile.run(10'000);
  if (status.ok()) return tile;
  EXPECT_TRUE(fails_with(status, "conflict"));
  return std::nullopt;
}

TEST(Pipeline, AgreesWithAPlainModelOnRandomPrograms) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 25; ++round) {
    PlainModel start;
    start.registers = {{kP0, kData}, {kCounter, 2}, {kSrCarry, 0}};
    for (unsigned number = 0; number < kDataRegisters; ++number) {
      start.registers[kR0 + number] = random();
    }
    start.memory.resize(32);
    std::ranges::generate(start.memory, std::ref(random));

    // The program grows by one instruction at a time, and each that it accepts is one more case.
    std::vector<Bundle> program = random_loops(random);
    for (unsigned attempt = 0; attempt < 80; ++attempt) {
      Bundle& bundle = program[random() % kBundles];
      bundle.push_back(random_instruction(random));
      std::optional<LoneCore> tile = simulate(program, start);
      if (!tile) {
        bundle.pop_back();
        continue;
      }
      PlainModel model = start;
      model.run(program);
      ASSERT_EQ(tile->core().busy_cycles(), model.cycle) << round;
      ASSERT_EQ(must(tile->peek(kData, model.memory.size())), model.memory) << round;
      for (const auto& [reg, unused] : start.registers) {
        const Bytes actual = must(tile->core().get_register(reg));
        ASSERT_EQ(load_bytes<uint32_t>(actual.data()), model.registers[reg]) << name_of(reg);
      }
    }
    size_t instructions = 0;
    for (const Bundle& bundle : program) instructions += bundle.size();
    EXPECT_GT(instructions, 20U);
  }
}

TEST(Pipeline, RandomBitsRunOrStopWithAPlace) {
  std::mt19937_64 random(2);
  uint64_t cycles = 0;
  for (unsigned round = 0; round < 200; ++round) {
    Bytes bytes;
    while (bytes.size() < address_of(kBundles)) {
      Bundle bundle;
      for (unsigned slot = 0; slot < machine::kSlotCount; ++slot) {
        const auto instruction = decode_instruction(static_cast<machine::Slot>(slot), random());
        if (instruction && timing_of(*instruction) && random() % 3 == 0) {
          bundle.push_back(*instruction);
        }
      }
      if (machine::slots_of(bundle).ok()) must(encode_bundle(bundle, bytes));
    }
    LoneCore tile(bytes);
    must(tile.poke(LoneCore::kMemoryAddress, Bytes(DataMemory::kBytes)));
    for (Register reg = kR0; reg < kPair0; reg = reg + 1) {
      const bool is_pointer = family_of(reg) == kP0 || reg == kSp;
      Bytes value;
      append_bytes<uint32_t>(value, is_pointer ? kData : random() % 4 * 16);
      if (reg != kLe) must(tile.core().set_register(reg, value));
    }
    const Status status = tile.run(1000);
    EXPECT_TRUE(status.ok() || fails_with(status, "at 0x"));
    cycles += tile.core().cycle();
  }
  EXPECT_GT(cycles, 1000U);
}

}  // namespace
}  // namespace heddle::sim
