#include "sim/core/core.h"

#include <algorithm>

#include "sim/core/program.h"

namespace heddle::sim {
namespace {

using machine::Register;
using Kind = CoreRequest::Kind;

constexpr uint32_t kFirstWindow = 0x40000;

// What srss0 and srms0 say after a stream move.
constexpr uint32_t kReceivedLast = 1;
constexpr uint32_t kReceived = 2;
constexpr uint32_t kSent = 1;

Result<std::vector<Cell>> cells_with_bytes(Register reg) {
  std::vector<Cell> cells = cells_of(reg);
  if (cells.empty()) return Error("{} is a group of registers; name its parts", name_of(reg));
  return cells;
}

}  // namespace

class Core::Pipeline {
 public:
  Pipeline(const MemoryWindows& windows, uint32_t id) : id_(id) {
    for (unsigned bank = 0; bank < windows.size() * DataMemory::kBanks; ++bank) {
      state.banks[kFirstWindow / DataMemory::kBankBytes + bank].memory =
          windows[bank / DataMemory::kBanks];
    }
  }

  void start(std::shared_ptr<const CoreProgram> program, uint64_t cycle) {
    program_ = std::move(program);
    block_ = &program_->entry();
    resume_ = block_->operations.data();
    stopped_ = nullptr;
    is_open_ = false;
    failure_.reset();
    start_cycle = state.clock = cycle;
    waiting_cycles = state.conflict_cycles = state.counted_conflict_cycles = 0;
    state.target = state.loop_end = state.loop_setup = kNowhere;
    state.garbage = kNoCell;
    state.fault.clear();
    reset_cells();
  }

  Result<CoreRequest> run(uint64_t until_cycle) {
    if (failure_) return *failure_;
    if (is_open_) return state.request;
    note_traffic();
    const Block* block = block_;
    const Operation* stopped = nullptr;
    if (stopped_ == nullptr && state.clock >= until_cycle) return CoreRequest{};
    for (const Operation* first = resume_; (stopped = first->run(first, state)) == nullptr;) {
      const Block* successor = CoreProgram::known_successor(*block, state.target, state.loop_end);
      if (successor == nullptr) [[unlikely]] {
        auto linked = program_->link(*block, state.target, state.loop_end);
        if (!linked.ok()) return fail_at_exit(*block, linked.error());
        successor = *linked;
      }
      state.clock += block->cycles;
      state.target = kNowhere;
      block = successor;
      first = block->operations.data();
      if (state.clock >= until_cycle && block->cycles != 0) break;
    }
    return stop(*block, stopped);
  }

  void answer(Content word, uint32_t status) {
    assert(is_open_ && state.request.kind != Kind::kDone && state.request.kind != Kind::kReturned);
    state.cells[kAnswerCell] = word;
    state.origins[kAnswerCell] = {Origin::Kind::kUndefined};
    state.cells[kAnswerStatusCell] = status;
    is_open_ = false;
  }

  uint64_t cycle() const { return state.clock + (stopped_ == nullptr ? 0 : stopped_->cycle); }

  uint32_t address() const {
    if (stopped_ != nullptr && stopped_->issue < block_->issues.size()) {
      return block_->issues[stopped_->issue].bundle->address;
    }
    const auto first = std::ranges::find(block_->issues, 0, &Issue::cycle);
    return first == block_->issues.end() ? kReturnAddress : first->bundle->address;
  }

  std::string position() const { return program_->describe(address()); }

  /// Completes "r0 ...".
  std::string explain_garbage(Cell cell) const {
    const Origin origin = state.origins[cell];
    switch (origin.kind) {
      case Origin::Kind::kMemory:
        return fmt::format("comes from a read of unset memory at {:#x}, which nothing has written",
                           uint32_t{origin.place});
      case Origin::Kind::kRegister:
        if (origin.place == cell) return "is unset: nothing has written it";
        return fmt::format("comes from {}, which was unset: nothing had written it",
                           name_of(register_of(origin.place)));
      case Origin::Kind::kUndefined: return "is unset: it comes from a result that is not defined";
    }
    unreachable("unknown origin");
  }

  CoreState state;
  uint64_t start_cycle = 0;
  uint64_t waiting_cycles = 0;
  Fault fault;

 private:
  void reset_cells() {
    for (Cell cell = 0; cell < kZeroCell; ++cell) {
      state.cells[cell] = make_content(0, UINT32_MAX);
      state.origins[cell] = {Origin::Kind::kRegister, cell};
    }
    for (Cell cell = 0; cell < kFirstWideCell; ++cell) {
      const auto reg = static_cast<Register>(cell);
      const auto value = reset_value(reg);
      state.cells[cell] = value ? *value : make_content(0, low_mask(width_in_bits(reg)));
    }
    state.cells[cell_of(Register::kCoreId)] = id_;
    state.cells[kOneCell] = 1;
    for (Cell cell = kUndefinedCell; cell < kUndefinedCell + kVectorCells; ++cell) {
      state.cells[cell] = make_content(0, UINT32_MAX);
      state.origins[cell] = {Origin::Kind::kUndefined};
    }
  }

  void note_traffic() {
    const auto windows = std::span(state.banks)
                             .subspan(kFirstWindow / DataMemory::kBankBytes,
                                      MemoryWindows().size() * DataMemory::kBanks);
    for (size_t index = 0; index < windows.size(); ++index) {
      Bank& bank = windows[index];
      if (bank.memory != nullptr) {
        bank.quiet_from = bank.memory->traffic[index % DataMemory::kBanks].end;
      }
    }
  }

  /// At the start of `block`, or else at the operation `stopped` within it.
  Result<CoreRequest> stop(const Block& block, const Operation* stopped) {
    block_ = &block;
    stopped_ = stopped;
    resume_ = stopped == nullptr ? block.operations.data() : stopped + 1;
    if (stopped == nullptr) return CoreRequest{};
    if (state.garbage != kNoCell) return fail(garbage_message(state.garbage));
    if (!state.fault.empty()) return fail(state.fault);
    if (!block.fault.empty() && resume_ == &block.operations.back()) return fail(block.fault);
    is_open_ = true;
    return state.request;
  }

  /// Blames the block's branch, or else its last bundle.
  Error fail_at_exit(const Block& block, const Error& cause) {
    block_ = &block;
    exit_ = block.operations.back();
    for (size_t index = 0; index < block.issues.size(); ++index) {
      const Issue& issue = block.issues[index];
      if (issue.cycle >= 0 && issue.bundle->branches) exit_.issue = index;
    }
    stopped_ = &exit_;
    return fail(cause.message());
  }

  Error fail(const std::string& cause) {
    const machine::Slot slot = stopped_ == &exit_
                                   ? machine::Slot::kNop
                                   : block_->slots[stopped_ - block_->operations.data()];
    fault = {{address(), static_cast<uint8_t>(slot)}, cause};
    if (state.garbage != kNoCell && state.origins[state.garbage].kind == Origin::Kind::kMemory) {
      fault.unset_address = uint32_t{state.origins[state.garbage].place};
    }
    return failure_.emplace(Error("at {}: {}", position(), cause));
  }

  std::string garbage_message(Cell cell) const {
    if (cell >= kZeroCell) return "an operand " + explain_garbage(cell);
    const std::string name = name_of(register_of(cell));
    for (const Issue& issue : block_->issues) {
      for (const Step& step : issue.bundle->steps) {
        const int early = issue.cycle + step.cycle - stopped_->cycle;
        if (issue.cycle < stopped_->cycle && early > 0 &&
            step.operation.output().overlaps({cell})) {
          const std::string writer = program_->describe(issue.bundle->address);
          const std::string cycles = fmt::format("{} cycle{}", early, early == 1 ? "" : "s");
          // What was loaded may well be the value meant: a pipelined loop reads each register while
          // its next value is on the way.
          if (state.origins[cell].kind == Origin::Kind::kMemory) {
            return fmt::format("{} {}; the result of {} lands {} later", name,
                               explain_garbage(cell), writer, cycles);
          }
          return fmt::format("{} is read {} too early: until the result of {} lands, it {}", name,
                             cycles, writer, explain_garbage(cell));
        }
      }
    }
    return name + " " + explain_garbage(cell);
  }

  uint32_t id_;
  std::shared_ptr<const CoreProgram> program_;
  const Block* block_ = nullptr;
  const Operation* resume_ = nullptr;
  /// Null at the start of a block.
  const Operation* stopped_ = nullptr;
  /// Stands for the way out of a block, when that is what failed.
  Operation exit_;
  bool is_open_ = false;
  std::optional<Error> failure_;
};

Core::Core(const MemoryWindows& windows, uint32_t id)
    : pipeline_(std::make_unique<Pipeline>(windows, id)) {}
Core::Core(Core&& other) noexcept = default;
Core& Core::operator=(Core&& other) noexcept = default;
Core::~Core() = default;

void Core::start(std::shared_ptr<const CoreProgram> program, uint64_t cycle, CoreWatch* watch) {
  pipeline_->state.watch = watch;
  pipeline_->start(std::move(program), cycle);
}

Result<CoreRequest> Core::run(uint64_t until_cycle) { return pipeline_->run(until_cycle); }

void Core::grant(uint64_t cycle, uint32_t word, bool last) {
  const uint64_t wait = std::max(cycle, this->cycle()) - this->cycle();
  pipeline_->state.clock += wait;
  pipeline_->waiting_cycles += wait;
  const bool receives = pipeline_->state.request.kind == Kind::kStreamRead;
  pipeline_->answer(word, receives ? kReceived | (last ? kReceivedLast : 0) : kSent);
}

void Core::refuse() { pipeline_->answer(make_content(0, UINT32_MAX), 0); }

uint64_t Core::cycle() const { return pipeline_->cycle(); }

uint64_t Core::busy_cycles() const {
  return cycle() - pipeline_->start_cycle - conflict_cycles() - waiting_cycles();
}

uint64_t Core::conflict_cycles() const { return pipeline_->state.conflict_cycles; }
uint64_t Core::waiting_cycles() const { return pipeline_->waiting_cycles; }
std::string Core::position() const { return pipeline_->position(); }
uint32_t Core::address() const { return pipeline_->address(); }
const Core::Fault& Core::fault() const { return pipeline_->fault; }

Status Core::set_register(Register reg, ByteSpan bytes) {
  const std::vector<Cell> cells = HEDDLE_TRY(cells_with_bytes(reg));
  if (bytes.size() != 4 * cells.size()) {
    return Error("{} takes {} bytes, not {}", name_of(reg), 4 * cells.size(), bytes.size());
  }
  for (size_t word = 0; word < cells.size(); ++word) {
    pipeline_->state.cells[cells[word]] =
        load_bytes<uint32_t>(&bytes[4 * word]) & low_mask(width_in_bits(reg));
  }
  return {};
}

Result<Bytes> Core::get_register(Register reg) const {
  Bytes bytes;
  for (const Cell cell : HEDDLE_TRY(cells_with_bytes(reg))) {
    const Content content = pipeline_->state.cells[cell];
    if (garbage_of(content) != 0) {
      return Error("{} {}", name_of(reg), pipeline_->explain_garbage(cell));
    }
    append_bytes(bytes, value_of(content));
  }
  return bytes;
}

}  // namespace heddle::sim
