#include "interp/worker.h"

#include "interp/message.h"
#include "interp/vector.h"
#include "ir/evaluate.h"
#include "support/source_files.h"

namespace heddle::interp {

using namespace ir;

/// One call of one function.
class Worker::Frame {
 public:
  Frame(Worker& worker, const Function& function)
      : worker_(worker),
        memory_(worker.memory_),
        function_(function),
        first_lane_(function.value_count() + 1),
        outer_objects_(memory_.object_count()) {
    for (uint32_t i = 0; i < function.value_count(); ++i) {
      first_lane_[i + 1] = first_lane_[i] + function.type(Value{i}).lanes();
    }
    lanes_.resize(first_lane_.back());
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { memory_.release_after(outer_objects_); }

  Result<Words> run(const Words& arguments) {
    passed_ = arguments;
    const OpData* exit = run_block(function_.entry());
    while (exit && exit->opcode != Opcode::kReturn) {
      const bool takes_first = exit->opcode == Opcode::kBranch || passed_[0];
      exit = run_block(exit->successors[takes_first ? 0 : 1]);
    }
    if (!exit) return std::move(*error_);
    return passed_;
  }

 private:
  uint64_t get(Value value) const { return lanes_[first_lane_[value.index]]; }
  int64_t get_signed(Value value) const {
    return sign_extend(get(value), function_.type(value).bits());
  }
  void set(Value value, uint64_t bits) { lanes_[first_lane_[value.index]] = bits; }
  std::span<uint64_t> lanes(Value value) {
    return {&lanes_[first_lane_[value.index]], function_.type(value).lanes()};
  }

  void pass(std::span<const Value> values) {
    passed_.clear();
    for (const Value value : values) passed_.append(lanes(value));
  }

  void receive(std::span<const Value> values) {
    size_t next = 0;
    for (const Value value : values) {
      for (uint64_t& lane : lanes(value)) lane = passed_[next++];
    }
  }

  /// Takes the block's arguments from `passed_`. Returns the terminator that ended it, which may
  /// lie in a region inside, with its operands in `passed_`; or null after a fault.
  const OpData* run_block(Block block) {
    receive(function_[block].arguments);
    for (Op op = function_[block].first;; op = function_[op].next) {
      const OpData& data = function_[op];
      if (!step(op)) return nullptr;
      if (data.is_terminator()) return &data;
      if (!data.is(kHasRegions)) continue;

      ++worker_.depth_;
      const OpData* exit = run_structured(data);
      --worker_.depth_;
      if (!exit || !completes(data, *exit)) return exit;
      receive(data.results);
    }
  }

  /// Whether control goes on after `op`, as opposed to leaving for somewhere further out.
  static bool completes(const OpData& op, const OpData& exit) {
    if (exit.opcode == Opcode::kLeave) return exit.successors[0] == op.regions[0];
    return exit.opcode != Opcode::kReturn;
  }

  const OpData* run_structured(const OpData& op) {
    switch (op.opcode) {
      case Opcode::kIf: return run_block(op.regions[get(op.operands[0]) ? 0 : 1]);
      case Opcode::kFor: return run_for(op);
      case Opcode::kWhile: return run_while(op);
      case Opcode::kSwitch: {
        const auto* key = std::ranges::find(op.immediates, get_signed(op.operands[0]));
        return run_block(op.regions[key - op.immediates.begin()]);
      }
      default: return run_block(op.regions[0]);
    }
  }

  const OpData* run_for(const OpData& op) {
    const int64_t upper = get_signed(op.operands[1]);
    const int64_t stride = get_signed(op.operands[2]);
    pass(op.operands.from(3));
    const OpData* exit = &op;
    for (int64_t counter = get_signed(op.operands[0]); counter < upper;) {
      Words arguments = {static_cast<uint64_t>(counter)};
      arguments.append(passed_);
      passed_ = std::move(arguments);
      exit = run_block(op.regions[0]);
      if (!exit || exit->opcode != Opcode::kYield) break;
      if (__builtin_add_overflow(counter, stride, &counter)) break;
    }
    return exit;
  }

  const OpData* run_while(const OpData& op) {
    pass(op.operands);
    while (true) {
      const OpData* exit = run_block(op.regions[0]);
      if (!exit || exit->opcode != Opcode::kCondition) return exit;
      const bool goes_on = passed_[0];
      passed_.erase_at(0);
      if (!goes_on) return exit;
      exit = run_block(op.regions[1]);
      if (!exit || exit->opcode != Opcode::kYield) return exit;
    }
  }

  /// Everything about an operation but its regions. Not inlined, to keep the recursion's frames
  /// small.
  [[gnu::noinline]] bool step(Op op) {
    Status status = execute(op);
    if (!status.ok()) error_ = status.take_error().at(function_.location(op));
    return status.ok();
  }

  Status execute(Op handle) {
    const OpData& op = function_[handle];
    if (++worker_.steps_ > worker_.limits_.max_steps) {
      return Error("the program did not end within {} steps", worker_.limits_.max_steps);
    }
    if (const volatile int* interrupt = worker_.limits_.interrupt; interrupt && *interrupt != 0) {
      return Error("the run was interrupted");
    }
    if (is_arithmetic(op.opcode)) {
      const auto result = evaluate(arithmetic_of(function_, handle), get(op.operands.front()),
                                   get(op.operands.back()));
      if (!result) return Error("division by zero");
      set(op.result(), *result);
      return {};
    }
    switch (op.opcode) {
      case Opcode::kConstant: set(op.result(), op.immediates[0]); return {};
      case Opcode::kSelect:
        pass(op.operands.from(get(op.operands[0]) ? 1 : 2));
        receive(op.results);
        return {};
      case Opcode::kConfig: return get_config(op);
      case Opcode::kCall: return call(op);
      case Opcode::kPrint:
      case Opcode::kFail: return say(op);
      case Opcode::kUnreachable: return Error("the program reached a point marked unreachable");
      case Opcode::kFor:
        if (get_signed(op.operands[2]) <= 0) return Error("the loop's step is not above zero");
        return {};
      default:
        if (op.form() == Form::kGather) return gather(op);
        if (is_vector_form(op.form())) return execute_vector(op);
        if (!op.is(kTerminator | kHasRegions)) return execute_memory_operation(op);
        pass(op.operands);
        return {};
    }
  }

  Status execute_vector(const OpData& op) {
    pass(op.operands);
    passed_ = HEDDLE_TRY(evaluate_vector(function_, op, passed_));
    receive(op.results);
    return {};
  }

  Status get_config(const OpData& op) {
    const Module& module = function_.module();
    const auto bits = module.find_config(op.symbol)->bits;
    if (!bits) return Error("the configuration value '@{}' is not set", module.text(op.symbol));
    set(op.result(), *bits);
    return {};
  }

  [[gnu::noinline]] Status say(const OpData& op) {
    pass(op.operands);
    const std::string text =
        HEDDLE_TRY(format_message(function_.module().text(op.mnemonic), passed_, memory_));
    if (op.opcode == Opcode::kFail) return Error("{}", text);
    if (worker_.limits_.print) worker_.limits_.print(text);
    return {};
  }

  Status call(const OpData& op) {
    pass(op.operands);
    Result<Words> results = worker_.call(*function_.module().find_function(op.symbol), passed_);
    if (!results.ok() && is_library_file(results.error().location().file)) {
      return Error("{}", results.error().message());  // It gets the place of this call.
    }
    passed_ = HEDDLE_TRY(std::move(results));
    receive(op.results);
    return {};
  }

  [[gnu::noinline]] Status execute_memory_operation(const OpData& op) {
    const auto operand = [&](size_t index) { return get(op.operands[index]); };
    const auto give = [&](uint64_t bits) {
      set(op.result(), bits);
      return Status();
    };
    switch (op.opcode) {
      case Opcode::kAlloca: return allocate(op);
      case Opcode::kGlobal: return give(worker_.global_addresses_[op.symbol]);
      case Opcode::kAddress: return give(operand(0) & low_mask(function_.type(op.result()).bits()));
      case Opcode::kFromAddress: return give(operand(0));
      case Opcode::kAdvance:
        return give(operand(0) + uint64_t(get_signed(op.operands[1])) * uint64_t(op.immediates[0]));
      case Opcode::kView: return give(operand(0) + operand(1));
      case Opcode::kAssumeAlignment:
        HEDDLE_TRY(check_alignment(operand(0), op.immediates[0]));
        return give(operand(0));
      case Opcode::kAssumeNoAlias:
        pass(op.operands);
        receive(op.results);
        return {};
      case Opcode::kLoad: return load(op, operand(0));
      case Opcode::kStore: return store(op, operand(1));
      case Opcode::kViewLoad: return load(op, HEDDLE_TRY(element_address(op, 0)));
      case Opcode::kViewStore: return store(op, HEDDLE_TRY(element_address(op, 1)));
      case Opcode::kCopy: return copy(op, operand(0), operand(1), operand(2));
      case Opcode::kFill:
        if (operand(2) == 0) return {};
        std::memset(HEDDLE_TRY(access(operand(0), operand(2), op.immediates[0], true)),
                    static_cast<int>(operand(1)), operand(2));
        return {};
      default: return Error("'{}' runs only on its own target", info(op.opcode).name);
    }
  }

  Status allocate(const OpData& op) {
    // One slot for each call, however often a loop passes here.
    if (get(op.result()) != 0) return {};
    const uint64_t size = get(op.operands[0]);
    if (size > kMaxObjectBytes) {
      return Error("a local buffer may have at most {} bytes", kMaxObjectBytes);
    }
    const std::string_view name = function_.module().text(function_[op.result()].name);
    set(op.result(), HEDDLE_TRY(memory_.allocate(size, name, op.immediates[0])));
    return {};
  }

  Result<uint64_t> element_address(const OpData& op, size_t view_operand) const {
    const Value view = op.operands[view_operand];
    const Shape& shape = function_.module().shape(function_.type(view));
    size_t next_index = view_operand + 1;
    size_t next_extent = op.operands.size() - shape.dynamic_extents();
    uint64_t element = 0;
    for (size_t i = 0; i < shape.rank(); ++i) {
      const auto resolve = [&](int64_t number, size_t& next) {
        return number == kDynamic ? get_signed(op.operands[next++]) : number;
      };
      const int64_t index = resolve(op.immediates[i], next_index);
      const int64_t extent = resolve(shape.extents[i], next_extent);
      if (index < 0 || index >= extent) {
        return Error("index {} is outside a dimension of {}", index, extent);
      }
      element = shape.strides.empty() ? element * extent + index
                                      : element + static_cast<uint64_t>(index) * shape.strides[i];
    }
    return get(view) + element * shape.element.bytes();
  }

  static Status check_alignment(uint64_t address, uint64_t alignment) {
    if (address % alignment == 0) return {};
    return Error("the address is not a multiple of {}", alignment);
  }

  Result<uint8_t*> access(uint64_t address, uint64_t size, uint64_t alignment, bool is_write) {
    uint8_t* bytes = memory_.find(address, size, is_write);
    if (!bytes) return memory_.explain(address, size, is_write);
    HEDDLE_TRY(check_alignment(address, alignment));
    return bytes;
  }

  /// Where a value lies that is loaded or stored.
  Result<uint8_t*> access(const OpData& op, uint64_t address, Type type) {
    const unsigned alignment = op.has_flag(kUnaligned) ? 1 : type.element().bytes();
    return access(address, type.bytes(), alignment, op.is(kWrites));
  }

  Status load(const OpData& op, uint64_t address) {
    const Type type = function_.type(op.result());
    const uint8_t* from = HEDDLE_TRY(access(op, address, type));
    for (uint64_t& lane : lanes(op.result())) {
      lane = 0;
      std::memcpy(&lane, from, type.element().bytes());
      from += type.element().bytes();
    }
    return {};
  }

  [[gnu::noinline]] Status gather(const OpData& op) {
    const uint64_t table = get(op.operands[0]);
    const unsigned size = function_.type(op.result()).element().bytes();
    const bool is_doubled = op.opcode == Opcode::kLookUp;
    if (is_doubled) HEDDLE_TRY(check_alignment(table, 2 * kTableRunBytes));
    const auto indexes = lanes(op.operands[1]);
    const auto results = lanes(op.result());
    for (size_t i = 0; i < results.size(); ++i) {
      const uint64_t offset = indexes[i] * size;
      const uint64_t address = table + (is_doubled ? table_offset(offset) : offset);
      const uint8_t* entry = HEDDLE_TRY(access(address, size, size, false));
      if (is_doubled) {
        const uint8_t* twin = HEDDLE_TRY(access(address + kTableRunBytes, size, size, false));
        if (std::memcmp(entry, twin, size) != 0) {
          return Error("the table's two copies of entry {} differ", indexes[i]);
        }
      }
      results[i] = 0;
      std::memcpy(&results[i], entry, size);
    }
    return {};
  }

  Status store(const OpData& op, uint64_t address) {
    const Type type = function_.type(op.operands[0]);
    uint8_t* to = HEDDLE_TRY(access(op, address, type));
    for (const uint64_t lane : lanes(op.operands[0])) {
      std::memcpy(to, &lane, type.element().bytes());
      to += type.element().bytes();
    }
    return {};
  }

  Status copy(const OpData& op, uint64_t to, uint64_t from, uint64_t size) {
    if (size == 0) return {};
    const uint8_t* source = HEDDLE_TRY(access(from, size, op.immediates[0], false));
    uint8_t* destination = HEDDLE_TRY(access(to, size, op.immediates[0], true));
    if (!op.has_flag(kOverlap) && to != from && to < from + size && from < to + size) {
      return Error("the source and the destination of the copy overlap");
    }
    std::memmove(destination, source, size);
    return {};
  }

  Worker& worker_;
  Memory& memory_;
  const Function& function_;
  /// Each value has a run of `lanes_`: one word, unless it is a vector.
  std::vector<uint32_t> first_lane_;
  std::vector<uint64_t> lanes_;
  size_t outer_objects_;
  /// The values on their way into a block or out of one.
  Words passed_;
  std::optional<Error> error_;
};

Status Worker::load_globals() {
  for (const auto& global : module_.globals()) {
    global_addresses_[global->name] = HEDDLE_TRY(
        memory_.allocate(global->bytes.size(), module_.text(global->name), global->alignment));
  }
  for (const auto& global : module_.globals()) {
    const uint64_t address = global_addresses_[global->name];
    uint8_t* bytes = memory_.find(address, global->bytes.size(), true);
    std::ranges::copy(global->bytes, bytes);
    for (const auto& [offset, symbol] : global->pointers) {
      store_bytes(bytes + offset, load_bytes<uint64_t>(bytes + offset) + global_addresses_[symbol]);
    }
    if (!global->is_writable) memory_.protect(address);
  }
  return {};
}

Result<Words> Worker::call(const Function& function, const Words& arguments) {
  if (function.is_declaration()) return Error("no source defines '@{}'", function.name_text());
  if (function.kind != FunctionKind::kHigh) {
    return Error("'@{}' is Low IR, which the interpreter cannot run", function.name_text());
  }
  if (depth_ >= limits_.max_depth) {
    return Error("calls and regions nest more than {} deep", limits_.max_depth);
  }
  ++depth_;
  Result<Words> results = Frame(*this, function).run(arguments);
  --depth_;
  return results;
}

}  // namespace heddle::interp
