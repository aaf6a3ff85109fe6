#include "stress_program.h"

#include <random>

#include "harness.h"
#include "ir/builder.h"

namespace heddle::testing {
namespace {

using namespace ir;

/// Every pointer in a pool has this many bytes after it, and is aligned to a word.
constexpr uint32_t kReach = 512;
constexpr uint32_t kMaxTrips = 16;

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}

  uint32_t below(size_t limit) { return random_() % limit; }
  bool one_in(uint32_t odds) { return below(odds) == 0; }
  uint32_t word() { return random_(); }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937 random_;
};

class FunctionWriter {
 public:
  FunctionWriter(Function& function, Dice& dice, std::span<const Function* const> callees)
      : function_(function), dice_(dice), callees_(callees), build_(function) {}

  /// The first parameter is a buffer. In the kernel, so is the second, which takes the results.
  void write(bool is_kernel) {
    Values parameters = function_.parameters();
    if (is_kernel && !dice_.one_in(3)) parameters = build_.assume_no_alias(parameters);
    for (const Value value : parameters) {
      (function_.type(value) == kBuffer ? pointers_ : numbers_).push_back(value);
    }
    const size_t numbers = is_kernel ? dice_.pick({2, 6, 14, 40}) : dice_.pick({1, 3, 20});
    for (size_t i = 0; i < numbers; ++i) {
      numbers_.push_back(build_.load(kI32, build_.advance(parameters[0], 4 * i)));
    }
    add_pointers(is_kernel);

    if (is_kernel && dice_.one_in(2)) {
      write_tangle();
    } else {
      write_statements(dice_.pick({3, 10, 25}), /*in_loop=*/false);
    }
    for (size_t i = 0; is_kernel && i < numbers_.size(); ++i) {
      build_.store(numbers_[i], build_.advance(parameters[1], kBufferBytes - 4 - 4 * i));
    }
    Values results;
    for (const Type type : function_.result_types) {
      results.push_back(type == kBuffer ? parameters[0] : number());
    }
    build_.return_values(results);
  }

 private:
  Value constant(uint32_t bits) { return build_.constant(kI32, bits); }
  Value pointer() { return pointers_[dice_.below(pointers_.size())]; }
  Value& variable() { return numbers_[dice_.below(numbers_.size())]; }

  Value number() {
    if (latest_ && dice_.one_in(2)) return latest_;
    if (!dice_.one_in(5)) return variable();
    return constant(dice_.pick(
        {0U, 1U, 255U, 65535U, -1U, dice_.below(300) - 150, dice_.below(3000), dice_.word()}));
  }

  Value condition() {
    const auto predicate = static_cast<Predicate>(1 + dice_.below(10));
    const Value left = number();
    return build_.compare(predicate, left, dice_.one_in(3) ? constant(0) : number());
  }

  void add_pointers(bool is_kernel) {
    const std::vector<Value> roots = pointers_;
    for (size_t i = is_kernel ? dice_.pick({0, 2, 10}) : 0; i > 0; --i) {
      const Value words = build_.binary(Opcode::kAndI, number(), 63);
      pointers_.push_back(build_.advance(roots[dice_.below(roots.size())], words, 4));
    }
    if (dice_.one_in(2)) pointers_.push_back(build_.global(function_.module().intern("table")));
    if (dice_.one_in(3)) {
      pointers_.push_back(build_.local_buffer(kReach + 4 * dice_.below(500), 4 << dice_.below(6)));
      build_.copy(pointers_.back(), roots[0], constant(kReach), 4);
    }
  }

  Value address(unsigned bytes) {
    if (!steppers_.empty() && !dice_.one_in(4)) {
      const Value stepper = steppers_[dice_.below(steppers_.size())];
      return build_.advance(stepper, dice_.one_in(2) ? 0 : bytes * dice_.below(12));
    }
    Value address = pointer();
    if (dice_.one_in(2)) {
      address = build_.advance(address, build_.binary(Opcode::kAndI, number(), 31),
                               bytes * (1 + dice_.below(3)));
    }
    return build_.advance(address, bytes * dice_.below(dice_.pick({1, 8, 30})));
  }

  Value expression() {
    const Value left = number();
    const Type narrow = dice_.pick({kI8, kI16});
    const Opcode extension = dice_.pick({Opcode::kExtSI, Opcode::kExtUI});
    switch (dice_.below(12)) {
      case 0: {
        const Value count = dice_.one_in(2) ? constant(dice_.below(32))
                                            : build_.binary(Opcode::kAndI, number(), 31);
        return build_.binary(dice_.pick({Opcode::kShlI, Opcode::kShrSI, Opcode::kShrUI}), left,
                             count);
      }
      case 1: {
        const Value chooser = condition();
        return build_.select(chooser, left, number());
      }
      case 2: return build_.cast(Opcode::kExtUI, condition(), kI32);
      case 3: return build_.cast(extension, build_.cast(Opcode::kTruncI, left, narrow), kI32);
      case 4: return build_.unary(dice_.pick({Opcode::kAbsI, Opcode::kCtlzI}), left);
      case 5: {
        const Value product = build_.binary(Opcode::kMulI, left, variable());
        return build_.binary(dice_.pick({Opcode::kAddI, Opcode::kSubI}), variable(), product);
      }
      case 6: return build_.load(kI32, address(4));
      case 7: return build_.cast(extension, build_.load(narrow, address(narrow.bytes())), kI32);
      default:
        const Opcode opcode =
            dice_.pick({Opcode::kAddI, Opcode::kAddI, Opcode::kSubI, Opcode::kMulI, Opcode::kAndI,
                        Opcode::kOrI, Opcode::kXorI});
        return build_.binary(opcode, left, number());
    }
  }

  void write_statements(size_t count, bool in_loop) {
    for (; count > 0; --count) {
      const uint32_t choice = dice_.below(in_loop ? 16 : 21);
      if (choice < 12) {
        latest_ = expression();
        if (dice_.one_in(in_loop ? 4 : 2)) variable() = latest_;
      } else if (choice < 16) {
        const Type type = dice_.pick({kI32, kI32, kI32, kI8, kI16});
        const Value value = build_.resize(number(), type, false);
        build_.store(value, address(type.bytes()));
      } else if (choice < 18) {
        write_loop();
      } else if (choice == 18) {
        write_pointer_choice();
      } else {
        write_call();
      }
    }
    latest_ = {};
  }

  void write_pointer_choice() {
    const Value chooser = condition();
    const Value one = pointer();
    const Value chosen = build_.select(chooser, one, pointer());
    pointers_[dice_.below(pointers_.size())] = chosen;
  }

  void write_call() {
    if (callees_.empty() || dice_.one_in(4)) {
      const Value divisor = build_.binary(Opcode::kOrI, number(), 1);
      const Opcode opcode = dice_.pick({Opcode::kDivUI, Opcode::kRemUI});
      latest_ = build_.binary(opcode, number(), divisor);
      variable() = latest_;
      return;
    }
    const Function& callee = *callees_[dice_.below(callees_.size())];
    Values arguments;
    for (const Type type : callee.types(callee.parameters())) {
      arguments.push_back(type == kBuffer ? pointer() : number());
    }
    for (const Value result :
         function_[build_.call(callee.name, arguments, callee.result_types)].results) {
      (function_.type(result) == kBuffer ? pointers_[dice_.below(pointers_.size())] : variable()) =
          result;
    }
  }

  /// In the form that becomes a hardware loop.
  void write_loop() {
    const Value trips =
        dice_.one_in(3) ? constant(1 + dice_.below(kMaxTrips))
                        : build_.binary(Opcode::kAddI,
                                        build_.binary(Opcode::kAndI, variable(), kMaxTrips - 1), 1);
    Values initial = {trips};
    std::vector<std::pair<Value, int64_t>> steps;
    for (size_t i = dice_.below(4); i > 0; --i) {
      const int64_t stride = dice_.pick({4, 4, 8, -4, 12});
      steps.emplace_back(
          dice_.one_in(4) ? build_.binary(Opcode::kAndI, variable(), 1) : constant(1), stride);
      const Value base = pointer();
      initial.push_back(build_.advance(base, 4 * (kMaxTrips + dice_.below(4))));
    }
    const size_t carried = std::min<size_t>(numbers_.size(), dice_.below(6));
    initial.append(std::span(numbers_).first(carried));

    const Block header = function_.add_block();
    const Block latch = function_.add_block();
    const Block exit = function_.add_block();
    build_.branch(header, initial);
    Values current;
    for (const Value value : initial) {
      current.push_back(function_.add_argument(header, function_.type(value)));
    }
    steppers_.assign(current.begin() + 1, current.end() - carried);
    std::copy(current.end() - carried, current.end(), numbers_.begin());

    build_.move_to_end(header);
    Values next = {build_.binary(Opcode::kAddI, current[0], -1)};
    for (size_t i = 0; i < steps.size(); ++i) {
      next.push_back(build_.advance(steppers_[i], steps[i].first, steps[i].second));
    }
    write_statements(dice_.pick({2, 5, 8, 12, 24}), /*in_loop=*/true);
    for (size_t i = 0; i < carried; ++i) next.push_back(dice_.one_in(4) ? variable() : numbers_[i]);
    build_.cond_branch(build_.compare(Predicate::kNe, next[0], constant(0)), latch, exit);
    build_.move_to_end(latch);
    build_.branch(header, next);
    build_.move_to_end(exit);
    steppers_.clear();
  }

  /// Blocks that branch to each other at random, until their fuel is spent.
  void write_tangle() {
    const size_t count = 2 + dice_.below(4);
    const size_t passed_numbers = std::min<size_t>(numbers_.size(), dice_.pick({2, 8, 40}));
    const size_t passed_pointers = dice_.below(pointers_.size() + 1);
    const std::vector<Value> first_numbers = numbers_;
    const std::vector<Value> first_pointers = pointers_;
    std::vector<Block> blocks;
    for (size_t i = 0; i <= count; ++i) blocks.push_back(function_.add_block());

    const auto branch = [&](Block target, Value fuel) {
      if (dice_.one_in(2)) std::swap(numbers_[0], numbers_[passed_numbers - 1]);
      Values arguments = {fuel};
      arguments.append(std::span(numbers_).first(passed_numbers));
      arguments.append(std::span(pointers_).first(passed_pointers));
      build_.branch(target, arguments);
    };
    const auto branch_if = [&](Value chooser, Block target, Value fuel) {
      const Block taken = function_.add_block();
      const Block other = function_.add_block();
      build_.cond_branch(chooser, taken, other);
      build_.move_to_end(taken);
      branch(target, fuel);
      build_.move_to_end(other);
    };
    const Value full = constant(12);
    branch_if(condition(), blocks[1], full);
    branch(blocks[0], full);
    for (size_t index = 0; index <= count; ++index) {
      build_.move_to_end(blocks[index]);
      numbers_ = first_numbers;
      pointers_ = first_pointers;
      const Value had = function_.add_argument(blocks[index], kI32);
      for (size_t i = 0; i < passed_numbers; ++i) {
        numbers_[i] = function_.add_argument(blocks[index], kI32);
      }
      for (size_t i = 0; i < passed_pointers; ++i) {
        pointers_[i] = function_.add_argument(blocks[index], kBuffer);
      }
      if (index == count) return;
      write_statements(dice_.below(8), /*in_loop=*/false);
      const Value fuel = build_.binary(Opcode::kSubI, had, 1);
      branch_if(build_.compare(Predicate::kEq, fuel, constant(0)), blocks[count], fuel);
      const Value chooser = condition();
      branch_if(chooser, blocks[dice_.below(count)], fuel);
      branch(blocks[(index + 1) % count], fuel);
    }
  }

  Function& function_;
  Dice& dice_;
  std::span<const Function* const> callees_;
  Builder build_;
  std::vector<Value> numbers_;
  std::vector<Value> pointers_;
  /// The pointers that the current loop steps.
  std::vector<Value> steppers_;
  /// The last result, which is favoured so that chains grow long.
  Value latest_;
};

}  // namespace

std::unique_ptr<Module> make_stress_program(uint32_t seed) {
  Dice dice(seed);
  auto module = std::make_unique<Module>();
  Global& table = module->add_global(module->intern("table"));
  table.is_writable = true;
  table.alignment = 4;
  while (table.bytes.size() < kReach) append_bytes(table.bytes, dice.word());

  std::vector<const Function*> helpers;
  for (size_t count = dice.below(3); helpers.size() < count;) {
    Function& helper = module->add_function(module->unique_symbol("helper"));
    helper.add_argument(helper.entry(), kBuffer);
    for (size_t i = dice.pick({1, 4, 22}); i > 0; --i) {
      helper.add_argument(helper.entry(), dice.pick({kI32, kI32, kBuffer}));
    }
    for (size_t i = dice.below(5); i > 0; --i) {
      helper.result_types.push_back(dice.pick({kI32, kI32, kBuffer}));
    }
    FunctionWriter(helper, dice, helpers).write(/*is_kernel=*/false);
    helpers.push_back(&helper);
  }
  Function& kernel = module->add_function(module->intern("kernel"));
  kernel.is_public = true;
  kernel.add_argument(kernel.entry(), kBuffer);
  kernel.add_argument(kernel.entry(), kBuffer);
  FunctionWriter(kernel, dice, helpers).write(/*is_kernel=*/true);
  return module;
}

}  // namespace heddle::testing
