#include "common/random_program.h"

#include <functional>

#include "common/dice.h"
#include "interp/interpreter.h"
#include "ir/builder.h"

namespace heddle::testing {
namespace {

using namespace ir;
using enum Opcode;

/// No statement runs more often than this in one call.
constexpr unsigned kMostRuns = 300;
constexpr unsigned kMostDepth = 4;
constexpr uint64_t kHelperBufferBytes = 32;

struct Buffer {
  Value pointer;
  uint64_t bytes;
  bool is_writable;
};

/// A value that lies from 0 up to, but not at, `bound`.
struct Index {
  Value value;
  uint64_t bound;
};

/// What the next statement can use.
struct Scope {
  std::vector<Value> numbers;
  std::vector<Buffer> buffers;
  std::vector<Index> indexes;
  std::vector<Op> labels;
  unsigned depth = 0;
  unsigned runs = 1;
};

class Writer {
 public:
  Writer(Function& function, Dice& dice, unsigned statements)
      : function_(function), builder_(function), dice_(dice), statements_left_(statements) {}

  void write_main() {
    Values pointers{function_.add_argument(function_.entry(), kBuffer),
                    function_.add_argument(function_.entry(), kBuffer)};
    for (Value& pointer : pointers) {
      if (!dice_.one_in(3)) pointer = builder_.assume_alignment(pointer, 8);
    }
    if (!dice_.one_in(4)) pointers = builder_.assume_no_alias(pointers);
    scope_.buffers = {{pointers[0], kRandomBufferBytes, false},
                      {pointers[1], kRandomBufferBytes, true}};
    write_body();
  }

  void write_helper() {
    scope_.buffers = {
        {function_.add_argument(function_.entry(), kBuffer), kHelperBufferBytes, true}};
    scope_.runs = kMostRuns / 20;
    for (uint64_t i = dice_.below(4); i > 0; --i)
      scope_.numbers.push_back(function_.add_argument(function_.entry(), type()));
    function_.result_types = types();
    write_body();
  }

 private:
  void write_body() {
    const Value output = scope_.buffers.back().pointer;
    for (const auto& global : function_.module().globals()) {
      if (dice_.one_in(2))
        scope_.buffers.push_back(
            {builder_.global(global->name), global->bytes.size(), global->is_writable});
    }
    for (int i = 0; i < 3; ++i) load();
    while (statements_left_ > 0) statement();

    // Make most of the work count.
    Value hash = builder_.constant(kI32, 0);
    for (const Value value : scope_.numbers) {
      if (dice_.one_in(4)) continue;
      hash = builder_.binary(kAddI, builder_.binary(kMulI, hash, uint64_t{31}),
                             builder_.resize(value, kI32, false));
      if (function_.type(value) != kI64 || dice_.one_in(2)) continue;
      hash = builder_.binary(
          kXorI, hash, builder_.resize(builder_.binary(kShrUI, value, uint64_t{32}), kI32, false));
    }
    builder_.store(hash, output);
    builder_.return_values(numbers(function_.result_types));
  }

  // Values. Each is drawn in a statement of its own: compilers differ in the order of arguments.

  Type type() { return dice_.among({kI8, kI16, kI32, kI32, kI32, kI32, kI64, kI64}); }

  Types types() {
    Types list;
    for (uint64_t i = dice_.below(4); i > 0; --i) list.push_back(dice_.one_in(6) ? kI1 : type());
    return list;
  }

  Value constant(Type wanted) { return builder_.constant(wanted, dice_.number(wanted.bits())); }

  Value number(Type wanted) {
    const size_t count = scope_.numbers.size();
    if (count == 0 || dice_.one_in(8)) return constant(wanted);
    Value value;
    for (int attempt = 0; attempt < 3 && (!value || function_.type(value) != wanted); ++attempt) {
      value = scope_.numbers[count - 1 -
                             dice_.below(dice_.one_in(3) ? count : std::min<size_t>(count, 4))];
    }
    return builder_.resize(value, wanted, dice_.one_in(2));
  }

  Values numbers(const Types& wanted) {
    Values list;
    for (const Type each : wanted) list.push_back(dice_.one_in(5) ? constant(each) : number(each));
    return list;
  }

  /// From 0 to `most`, which is at most 127.
  Value small(Type wanted, uint64_t most) {
    if (most == 0 || dice_.one_in(3)) return builder_.constant(wanted, dice_.below(most + 1));
    const Value value = number(wanted);
    if (dice_.one_in(5)) return builder_.binary(dice_.one_in(2) ? kMinUI : kRemUI, value, most);
    return builder_.binary(kAndI, value, std::bit_floor(most + 1) - 1);
  }

  Predicate predicate() {
    return static_cast<Predicate>(static_cast<int>(Predicate::kEq) + dice_.below(10));
  }

  Value condition() {
    if (dice_.one_in(8)) return number(kI1);
    if (dice_.one_in(6)) {
      const Value left = condition();
      const Value right = condition();
      return builder_.binary(dice_.among({kAndI, kOrI, kXorI}), left, right);
    }
    const Type compared =
        scope_.numbers.empty() || dice_.one_in(3) ? type() : function_.type(scope_.numbers.back());
    const Value left = number(compared);
    const Value right = dice_.one_in(2) ? constant(compared) : number(compared);
    return builder_.compare(predicate(), left, right);
  }

  void arithmetic() {
    const Type wanted = type();
    const Value left = number(wanted);
    const Opcode opcode = dice_.among({kAddI,  kAddI,  kAddI,  kSubI,   kSubI,   kMulI,  kMulI,
                                       kAndI,  kAndI,  kOrI,   kXorI,   kShlI,   kShlI,  kShrSI,
                                       kShrUI, kShrUI, kDivSI, kDivUI,  kRemSI,  kRemUI, kMinSI,
                                       kMaxSI, kMinUI, kMaxUI, kSelect, kSelect, kNegI,  kCmpI});
    Value right = dice_.one_in(2) ? constant(wanted) : number(wanted);
    if (opcode == kShlI || opcode == kShrSI || opcode == kShrUI)
      right = small(wanted, wanted.bits() - 1);
    if ((info(opcode).traits & kMayFault) && function_.constant_bits(right).value_or(0) == 0) {
      right = builder_.binary(kOrI, right, uint64_t{1} << dice_.below(4));
    }
    Value result;
    switch (opcode) {
      case kSelect: result = builder_.select(condition(), left, right); break;
      case kNegI:
        result = builder_.unary(dice_.among({kNegI, kAbsI, kCtlzI, kCttzI, kCtpopI}), left);
        break;
      case kCmpI: result = condition(); break;
      default: result = builder_.binary(opcode, left, right);
    }
    scope_.numbers.push_back(result);
  }

  // Memory.

  Buffer buffer(bool to_write, uint64_t bytes = 8) {
    while (true) {
      const Buffer choice = dice_.among(scope_.buffers);
      if ((choice.is_writable || !to_write) && choice.bytes >= bytes) return choice;
    }
  }

  /// A place for `bytes` bytes, at a multiple of `stride`.
  Value address(const Buffer& target, uint64_t bytes, uint64_t stride) {
    const uint64_t places = (target.bytes - bytes) / stride + 1;
    if (!scope_.indexes.empty() && !dice_.one_in(4)) {
      const Index index = dice_.one_in(3) ? dice_.among(scope_.indexes) : scope_.indexes.back();
      const uint64_t factor = dice_.among({1, 1, 1, 2, 3});
      if (index.bound * factor <= places)
        return linear_address(target, index, factor, places, stride);
    }
    if (target.bytes <= 16 || dice_.one_in(2))
      return builder_.advance(target.pointer, dice_.below(std::min<uint64_t>(places, 8)) * stride);
    const Type count = type();
    return builder_.advance(target.pointer, small(count, std::min<uint64_t>(places - 1, 127)),
                            stride);
  }

  Value linear_address(const Buffer& target, Index index, uint64_t factor, uint64_t places,
                       uint64_t stride) {
    const Type count = dice_.among({kI32, kI64});
    const uint8_t flags = dice_.one_in(2) ? kNoSignedWrap : 0;
    Value position =
        builder_.binary(kMulI, builder_.resize(index.value, count, dice_.one_in(2)), factor, flags);
    const uint64_t slack = std::min<uint64_t>(places - index.bound * factor, 7);
    position = builder_.binary(kAddI, position, small(count, slack), flags);
    if (dice_.one_in(5))
      position = builder_.binary(kSubI, builder_.constant(count, places - 1), position, flags);
    return builder_.advance(target.pointer, builder_.resize(position, kI64, dice_.one_in(2)),
                            stride);
  }

  /// Loads, or stores `value`.
  Value access(Type accessed, Value value) {
    const Buffer target = buffer(bool(value));
    if (dice_.one_in(10)) return access_view(target, accessed, value);
    const uint8_t flags = dice_.one_in(12) ? dice_.among({kUnaligned, kVolatile}) : 0;
    const Value pointer =
        address(target, accessed.bytes(), flags == kUnaligned ? 1 : accessed.bytes());
    if (!value) return builder_.load(accessed, pointer, flags);
    builder_.store(value, pointer, flags);
    return {};
  }

  Value access_view(const Buffer& target, Type element, Value value) {
    const auto count = static_cast<int64_t>(std::min<uint64_t>(target.bytes / element.bytes(), 64));
    const int64_t rows = count > 1 ? 2 : 1;
    const Type view = function_.module().shaped_type(TypeKind::kView, {element, {rows, kDynamic}});
    const Value columns = builder_.constant(kIndex, count / rows);
    const Value window =
        function_[builder_.create(kView, {target.pointer, builder_.constant(kOffset, 0), columns},
                                  {view})]
            .result();
    const Values operands{window, small(kIndex, rows - 1), small(kIndex, count / rows - 1),
                          columns};
    Values stored{value};
    stored.append(operands);
    OpData& op = function_[value ? builder_.create(kViewStore, stored)
                                 : builder_.create(kViewLoad, operands, {element})];
    op.immediates = {kDynamic, kDynamic};
    return value ? Value{} : op.result();
  }

  void load() { scope_.numbers.push_back(access(type(), {})); }

  void store() {
    const Type stored = dice_.one_in(3) ? kI8 : type();
    access(stored, number(stored));
  }

  /// Neighbouring narrow stores, sometimes of a copy or of one value's bytes.
  void store_run() {
    const Type piece = dice_.among({kI8, kI8, kI16});
    const uint64_t stride = dice_.among({2, 4, 4});
    const Value to = address(buffer(true), 8, stride);
    const Value from = address(buffer(false), 8, stride);
    const Value whole = number(kI64);
    const uint64_t kind = dice_.below(3);
    const uint64_t order = dice_.among({0, 0, 1, 3});
    for (uint64_t i = 0; i < 4; ++i) {
      const uint64_t offset = (i ^ order) * piece.bytes();
      const Value value =
          kind == 0   ? number(piece)
          : kind == 1 ? builder_.load(piece, builder_.advance(from, offset))
                      : builder_.resize(builder_.binary(kShrUI, whole, 8 * offset), piece, false);
      builder_.store(value, builder_.advance(to, offset));
      if (dice_.one_in(8)) load();
    }
  }

  void local() {
    const uint64_t bytes = dice_.among({8, 16, 16, 32, 64});
    const Value pointer = builder_.local_buffer(bytes, 8);
    const Value size = builder_.constant(kI64, bytes);
    if (bytes <= kHelperBufferBytes && dice_.one_in(2)) {
      builder_.copy(pointer, address(buffer(false, bytes), bytes, 4), size, 4);
    } else {
      builder_.fill(pointer, number(kI8), size, 8);
    }
    scope_.buffers.push_back({pointer, bytes, true});
  }

  void bulk() {
    const uint32_t alignment = dice_.among({1, 2, 4});
    const Value to = address(buffer(true), 8, alignment);
    const Value bytes = small(kI64, 8);
    if (dice_.one_in(2)) {
      builder_.fill(to, number(kI8), bytes, alignment);
    } else {
      builder_.copy(to, address(buffer(false), 8, alignment), bytes, alignment, kOverlap);
    }
  }

  /// One of two buffers, perhaps by way of memory.
  void choose_buffer() {
    const Buffer one = buffer(false);
    const Buffer other = buffer(false);
    Value pointer = builder_.select(condition(), one.pointer, other.pointer);
    if (dice_.one_in(2)) {
      const Value cell = builder_.local_buffer(8, 8);
      builder_.store(pointer, cell);
      pointer = builder_.load(kBuffer, cell);
    }
    scope_.buffers.push_back(
        {pointer, std::min(one.bytes, other.bytes), one.is_writable && other.is_writable});
  }

  void call() {
    const auto& functions = function_.module().functions();
    if (functions.size() == 1 || scope_.runs > 20) return;
    const Function& callee = *functions[dice_.below(functions.size() - 1)];
    Values arguments{address(buffer(true, kHelperBufferBytes), kHelperBufferBytes, 8)};
    arguments.append(numbers(callee.types(callee.parameters().from(1))));
    offer(function_[builder_.call(callee.name, arguments, callee.result_types)].results);
  }

  // Control flow.

  void offer(std::span<const Value> values) {
    for (const Value value : values) {
      if (function_.type(value).is_integer()) scope_.numbers.push_back(value);
    }
  }

  void statements(uint64_t count) {
    for (; count > 0 && statements_left_ > 0; --count) statement();
  }

  void inside(Block region, unsigned trips, const std::function<void()>& write) {
    const Scope outer = scope_;
    const Block block = builder_.block();
    ++scope_.depth;
    scope_.runs *= trips;
    builder_.move_to_end(region);
    offer(function_[region].arguments);
    write();
    scope_ = outer;
    builder_.move_to_end(block);
  }

  void fill_regions(Op op) {
    for (const Block region : function_[op].regions) {
      inside(region, 1, [&] {
        if (function_[op].opcode == kScope) scope_.labels.push_back(op);
        statements(dice_.below(function_[op].opcode == kScope ? 8 : 3));
        if (!scope_.labels.empty() && dice_.one_in(3)) {
          const Op label = dice_.among(scope_.labels);
          builder_.leave(label, numbers(function_.types(function_[label].results)));
        } else if (function_[op].opcode == kIf && !function_.is_public && dice_.one_in(6)) {
          builder_.return_values(numbers(function_.result_types));
        } else {
          builder_.yield(numbers(function_.types(function_[op].results)));
        }
      });
    }
    offer(function_[op].results);
  }

  void branch() {
    const Value test = condition();
    const Op first = builder_.if_else(test, types());
    fill_regions(first);
    // A flag that one branch sets and the next tests.
    if (function_[first].results.empty() || dice_.one_in(2)) return;
    const Value flag = function_[first].results.back();
    const Value is_set =
        builder_.compare(predicate(), flag, builder_.constant(function_.type(flag), 1));
    fill_regions(builder_.if_else(is_set, types()));
  }

  void multiway() {
    const Type selector = type();
    const Value key = builder_.binary(kSubI, small(selector, 7), uint64_t{2});
    const Op op = builder_.create(kSwitch, {key}, types());
    for (int64_t value = -3; value < 6; ++value) {
      if (dice_.one_in(2)) function_[op].immediates.push_back(value);
    }
    for (size_t i = 0; i <= function_[op].immediates.size(); ++i) function_.add_region(op);
    fill_regions(op);
  }

  void finish_loop(Op op) {
    if (dice_.one_in(6)) function_.set_attribute(op, "unroll", dice_.below(6));
    offer(function_[op].results);
  }

  unsigned most_trips() {
    return std::min(dice_.among({3u, 7u, 7u, 16u, 31u}), kMostRuns / scope_.runs);
  }

  void for_loop() {
    const unsigned trips = most_trips();
    const Value lower = small(kIndex, dice_.one_in(2) ? 0 : 3);
    const Value upper = small(kIndex, trips);
    const Value step = builder_.binary(kAddI, small(kIndex, dice_.one_in(2) ? 0 : 3), uint64_t{1});
    const Types carried = types();
    const Op op = builder_.for_loop(lower, upper, step, numbers(carried));
    const Block body = function_[op].regions[0];
    inside(body, trips, [&] {
      scope_.indexes.push_back({function_[body].arguments[0], trips});
      statements(1 + dice_.below(4));
      builder_.yield(numbers(carried));
    });
    finish_loop(op);
  }

  /// How a `while` loop counts. `bound` is 0 if the counter is of no use as an index.
  struct Counter {
    Value start;
    int64_t step;
    uint8_t flags;
    Predicate predicate;
    Value limit;
    uint64_t bound;
  };

  Counter counter(unsigned trips) {
    const Type counted = type();
    const bool rises = !dice_.one_in(3);
    const bool is_signed = dice_.one_in(2);
    const int64_t step = dice_.among({1, 1, 1, 2, 3, 4});
    // Both ends may move to anywhere that the counter does not wrap; for `ne`, to anywhere at all.
    const uint64_t margin = trips + 16;
    const uint64_t top = low_mask(counted.bits() - is_signed);
    uint64_t base =
        dice_.among<uint64_t>({4, 4, 4, top - margin, top / 2 - 2, is_signed ? -uint64_t{3} : 4});
    Predicate test = is_signed ? Predicate::kSlt : Predicate::kUlt;
    if (dice_.one_in(3)) test = is_signed ? Predicate::kSle : Predicate::kUle;
    Value low = small(counted, dice_.one_in(2) ? 0 : 3);
    Value high = small(counted, trips);
    uint8_t flags = dice_.one_in(2) ? 0 : is_signed ? kNoSignedWrap : rises ? kNoUnsignedWrap : 0;
    if (dice_.one_in(4)) {
      test = Predicate::kNe;
      flags = 0;
      if (dice_.one_in(2)) base = top - 2;
      high = builder_.binary(
          kAddI, builder_.binary(kMulI, small(counted, trips / step), static_cast<uint64_t>(step)),
          static_cast<uint64_t>(step));
      high = builder_.binary(kAddI, high, low);
    }
    low = builder_.binary(kAddI, low, base);
    high = builder_.binary(kAddI, high, base);
    const uint64_t bound = base == 4 ? margin : 0;
    if (rises) return {low, step, flags, test, high, bound};
    return {high, -step, flags, swapped(test), low, bound};
  }

  void while_loop() {
    const unsigned trips = most_trips();
    const Counter count = counter(trips);
    const Types carried = types();
    Values initial{count.start};
    initial.append(numbers(carried));
    const Op op = builder_.while_loop(initial, function_.types(initial));
    const auto trip = [&](const Values& arguments) {
      if (count.bound != 0) scope_.indexes.push_back({arguments[0], count.bound});
      statements(1 + dice_.below(4));
      Values next{
          builder_.binary(kAddI, arguments[0], static_cast<uint64_t>(count.step), count.flags)};
      next.append(numbers(carried));
      return next;
    };
    const bool tests_last = dice_.one_in(3);
    inside(function_[op].regions[0], trips + 1, [&] {
      Values values = function_[builder_.block()].arguments;
      if (tests_last) values = trip(values);
      Values operands{dice_.one_in(4)
                          ? builder_.compare(swapped(count.predicate), count.limit, values[0])
                          : builder_.compare(count.predicate, values[0], count.limit)};
      if (dice_.one_in(8)) operands[0] = builder_.binary(kAndI, operands[0], condition());
      operands.append(values);
      builder_.create(kCondition, operands);
    });
    inside(function_[op].regions[1], trips + 1, [&] {
      const Values values = function_[builder_.block()].arguments;
      builder_.yield(tests_last ? values : trip(values));
    });
    finish_loop(op);
  }

  /// Walks a pointer up or down, storing as it goes.
  void pointer_loop() {
    const Buffer target = buffer(true, kHelperBufferBytes);
    const Type element = dice_.among({kI8, kI8, kI8, kI16, kI32});
    const uint64_t count = dice_.among({1, 1, 1, 2, 3});
    const auto step = static_cast<int64_t>(count * element.bytes());
    const uint64_t trips =
        std::min<uint64_t>({(target.bytes - 12) / step, kMostRuns / scope_.runs, 31});
    const Value low = builder_.advance(target.pointer, small(kI32, 3), element.bytes());
    const Value high = builder_.advance(low, small(kI32, trips), step);
    const bool rises = !dice_.one_in(4);
    const Op op = builder_.while_loop({rises ? low : high, number(kI32)}, {kBuffer, kI32});
    inside(function_[op].regions[0], 1, [&] {
      const Values arguments = function_[builder_.block()].arguments;
      const Predicate test = dice_.one_in(2) ? Predicate::kNe
                             : rises         ? Predicate::kUlt
                                             : Predicate::kUgt;
      const Value here = builder_.cast(kAddress, arguments[0], kI64);
      const Value goes_on =
          builder_.compare(test, here, builder_.cast(kAddress, rises ? high : low, kI64));
      builder_.create(kCondition, {goes_on, arguments[0], arguments[1]});
    });
    inside(function_[op].regions[1], trips, [&] {
      const Value pointer = function_[builder_.block()].arguments[0];
      const Value next = builder_.advance(pointer, rises ? step : -step);
      statements(dice_.below(3));
      for (uint64_t i = 0; i < count; ++i) {
        const Value place = builder_.advance(rises ? pointer : next, i * element.bytes());
        if (dice_.one_in(3)) scope_.numbers.push_back(builder_.load(element, place));
        builder_.store(number(element), place);
      }
      builder_.yield({next, number(kI32)});
    });
    finish_loop(op);
  }

  void statement() {
    using Kind = void (Writer::*)();
    --statements_left_;
    if (scope_.depth < kMostDepth && dice_.one_in(4)) {
      if (dice_.one_in(7)) return fill_regions(builder_.scope("done", types()));
      const Kind choice = scope_.runs * 3 > kMostRuns || dice_.one_in(2)
                              ? dice_.among<Kind>({&Writer::branch, &Writer::branch,
                                                   &Writer::branch, &Writer::multiway})
                              : dice_.among<Kind>({&Writer::for_loop, &Writer::while_loop,
                                                   &Writer::while_loop, &Writer::pointer_loop});
      return (this->*choice)();
    }
    if (dice_.one_in(2)) return arithmetic();
    if (!dice_.one_in(3)) return dice_.one_in(2) ? load() : store();
    (this->*dice_.among<Kind>({&Writer::local, &Writer::local, &Writer::bulk, &Writer::call,
                               &Writer::call, &Writer::store_run, &Writer::choose_buffer}))();
  }

  Function& function_;
  Builder builder_;
  Dice& dice_;
  unsigned statements_left_;
  Scope scope_;
};

}  // namespace

std::unique_ptr<Module> random_program(uint64_t seed, unsigned statements) {
  Dice dice(seed);
  auto module = std::make_unique<Module>();
  for (const std::string_view name : {"table", "state"}) {
    Global& global = module->add_global(module->intern(name));
    global.is_writable = name == "state";
    global.alignment = 8;
    global.bytes = random_buffer(dice.bits());
    global.bytes.resize(64);
  }
  for (uint64_t i = dice.below(3); i > 0; --i) {
    Function& helper = module->add_function(module->unique_symbol("helper"));
    helper.inlining = dice.among({Inlining::kAutomatic, Inlining::kAlways, Inlining::kNever});
    Writer(helper, dice, 1 + statements / 4).write_helper();
  }
  Function& entry = module->add_function(module->intern("main"));
  entry.is_public = true;
  Writer(entry, dice, statements).write_main();
  return module;
}

Bytes random_buffer(uint64_t seed) {
  Dice dice(seed);
  Bytes bytes;
  while (bytes.size() < kRandomBufferBytes) {
    append_bytes(bytes, static_cast<uint32_t>(dice.one_in(2) ? dice.bits() : dice.number(32)));
  }
  return bytes;
}

Result<Bytes> interpret_random_program(const Module& module, uint64_t seed) {
  Bytes input = random_buffer(seed);
  Bytes output = random_buffer(seed + 1);
  const interp::Argument arguments[] = {{input}, {output}};
  HEDDLE_TRY(interp::run(*module.find_function("main"), arguments, {.max_steps = 10'000'000}));
  return output;
}

}  // namespace heddle::testing
