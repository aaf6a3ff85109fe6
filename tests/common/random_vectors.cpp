#include "common/dice.h"
#include "common/random_program.h"
#include "ir/builder.h"

namespace heddle::testing {
namespace {

using namespace ir;
using enum Opcode;

constexpr unsigned kMostDepth = 2;

class VectorWriter {
 public:
  /// Most vectors have `lanes` lanes, so that they can meet.
  VectorWriter(Function& function, Dice& dice, unsigned lanes, bool with_floats)
      : function_(function),
        builder_(function),
        dice_(dice),
        lanes_(lanes),
        with_floats_(with_floats) {}

  void write(unsigned count, const Function* helper) {
    helper_ = helper;
    for (Value* pointer : {&input_, &output_}) {
      *pointer = function_.add_argument(function_.entry(), kBuffer);
      if (dice_.one_in(2)) *pointer = builder_.assume_alignment(*pointer, 8);
    }
    if (!function_.is_public) {
      for (const Type parameter : types())
        vectors_.push_back(function_.add_argument(function_.entry(), parameter));
      function_.result_types = types();
    }
    statements(count);
    // Make the last results count.
    for (size_t i = vectors_.size() - std::min<size_t>(vectors_.size(), 3); i < vectors_.size();
         ++i) {
      const Value value = as_integers(vectors_[i]);
      const Value pointer = address(output_, function_.type(value));
      builder_.store(builder_.binary(kXorI, builder_.load(function_.type(value), pointer), value),
                     pointer);
    }
    builder_.return_values(vectors(function_.result_types));
  }

 private:
  // Values. Each is drawn in a statement of its own: compilers differ in the order of arguments.

  Type type() {
    const Type element = dice_.among({kI8, kI8, kI16, kI16, kI32, kI32, lanes_ > 8 ? kI32 : kI64});
    return vector_type(element, lanes_);
  }

  Types types() {
    Types list{dice_.one_in(5) ? vector_type(kI1, lanes_) : type()};
    for (uint64_t i = dice_.below(3); i > 0; --i)
      list.push_back(dice_.one_in(2) ? list[0] : type());
    return list;
  }

  Value scalar(Type wanted) {
    if (dice_.one_in(3)) return builder_.constant(wanted, dice_.number(wanted.bits()));
    if (wanted == kI1) return builder_.cast(kTruncI, scalar(kI8), kI1);
    return builder_.load(wanted, address(input_, wanted));
  }

  Value address(Value buffer, Type accessed) {
    const uint64_t step =
        dice_.one_in(3) ? accessed.element().bytes() : std::bit_ceil(accessed.bytes());
    const uint64_t places = (kRandomBufferBytes - accessed.bytes()) / step + 1;
    return builder_.advance(buffer, dice_.below(places) * step);
  }

  Value fresh(Type wanted) {
    if (dice_.one_in(5)) return builder_.splat(scalar(wanted.element()), wanted.lanes());
    if (dice_.one_in(5)) {
      const Value constant = builder_.constant(wanted, 0);
      auto& immediates = function_[function_[constant].op].immediates;
      immediates.clear();
      const unsigned bits = wanted.element().bits();
      while (immediates.size() < wanted.lanes())
        immediates.push_back(dice_.number(bits) & low_mask(bits));
      return constant;
    }
    if (wanted.element() == kI1) return comparison();
    return builder_.load(wanted, address(dice_.one_in(4) ? output_ : input_, wanted));
  }

  Value vector(Type wanted) {
    if (vectors_.empty() || dice_.one_in(4)) return fresh(wanted);
    const Value recent =
        vectors_[vectors_.size() - 1 - dice_.below(std::min<size_t>(vectors_.size(), 3))];
    if (function_.type(recent).lanes() != wanted.lanes()) return fresh(wanted);
    return builder_.resize(recent, wanted, dice_.one_in(2));
  }

  Values vectors(const Types& wanted) {
    Values list;
    for (const Type each : wanted) list.push_back(vector(each));
    return list;
  }

  Value as_integers(Value value) {
    if (function_.type(value).element() != kI1) return value;
    return builder_.resize(value, vector_type(kI8, lanes_), dice_.one_in(2));
  }

  Value comparison() {
    const Value left = vector(type());
    const Value right = vector(function_.type(left));
    return builder_.compare(static_cast<Predicate>(1 + dice_.below(10)), left, right);
  }

  /// One of `count` lanes, known only at run time.
  Value lane_below(uint64_t count) { return builder_.binary(kRemUI, scalar(kI16), count); }

  // Statements.

  Value arithmetic() {
    const Value left = vector(dice_.one_in(10) ? vector_type(kI1, lanes_) : type());
    const Type of = function_.type(left);
    if (of.element() == kI1)
      return builder_.binary(dice_.among({kAndI, kOrI, kXorI}), left, comparison());
    if (dice_.one_in(8)) return builder_.unary(dice_.among({kNegI, kAbsI, kCtlzI, kCtpopI}), left);
    if (dice_.one_in(5)) {
      const uint64_t bits = of.element().bits();
      const Value amount = dice_.one_in(3) ? builder_.binary(kAndI, vector(of), bits - 1)
                                           : builder_.constant(of, dice_.below(bits));
      return builder_.binary(dice_.among({kShlI, kShrSI, kShrUI}), left, amount);
    }
    const Value right = vector(of);
    if (dice_.one_in(16)) {
      const Value divisor = builder_.binary(kOrI, right, uint64_t{1});
      return builder_.binary(dice_.among({kDivUI, kRemUI, kDivSI}), left, divisor);
    }
    return builder_.binary(dice_.among({kAddI, kAddI, kSubI, kMulI, kAndI, kOrI, kXorI, kMinSI,
                                        kMaxSI, kMinUI, kMaxUI}),
                           left, right);
  }

  Value float_arithmetic() {
    if (!with_floats_) return arithmetic();
    const Type floats = vector_type(kF32, lanes_);
    const Value left = builder_.cast(kSIToFP, vector(vector_type(kI16, lanes_)), floats);
    const Value right = builder_.cast(kSIToFP, vector(vector_type(kI8, lanes_)), floats);
    const Value result = builder_.binary(dice_.among({kAddF, kSubF, kMulF}), left, right);
    const Value rounded = builder_.cast(kFPTrunc, result, vector_type(kBF16, lanes_));
    return builder_.cast(kBitcast, rounded, vector_type(kI16, lanes_));
  }

  Value selection() {
    const Value condition = dice_.one_in(4) ? scalar(kI1) : vector(vector_type(kI1, lanes_));
    const Value if_true = vector(type());
    return builder_.select(condition, if_true, vector(function_.type(if_true)));
  }

  /// Lanes of the usual number, from any vector.
  Value shuffled(const Values& sources) {
    const uint64_t count = sources.size() * function_.type(sources[0]).lanes();
    const uint64_t first = dice_.one_in(2) ? 0 : dice_.below(count);
    const uint64_t stride = dice_.below(6);
    std::vector<int64_t> lanes;
    for (uint64_t i = 0; i < lanes_; ++i)
      lanes.push_back(stride == 5 ? dice_.below(count) : (first + i * stride) % count);
    return builder_.shuffle(sources, lanes);
  }

  Value shuffle() {
    Values sources{vector(type())};
    if (dice_.one_in(2)) sources.push_back(vector(function_.type(sources[0])));
    return shuffled(sources);
  }

  Value reinterpretation() {
    const Value source = vector(type());
    const Type bytes = vector_type(kI8, function_.type(source).bytes());
    const Value changed =
        builder_.binary(kAddI, builder_.cast(kBitcast, source, bytes), dice_.bits());
    return builder_.cast(kBitcast, changed, function_.type(source));
  }

  Value lane_move() {
    const Value source = vector(type());
    const Type of = function_.type(source);
    Value element;
    if (dice_.one_in(2)) {
      const Value start = scalar(of.element());
      element = builder_.reduce(dice_.among({kAddI, kAddI, kMaxSI, kMinUI, kXorI}), source, start);
    } else {
      element = dice_.one_in(2) ? builder_.extract(source, lane_below(lanes_))
                                : builder_.extract(source, dice_.below(lanes_));
    }
    const Value target = vector(of);
    return dice_.one_in(2) ? builder_.insert(element, target, lane_below(lanes_))
                           : builder_.insert(element, target, dice_.below(lanes_));
  }

  Value product() {
    const unsigned columns = lanes_ == 64 ? 8 : lanes_ % 2 == 0 ? 2 : 1;
    const unsigned depth = lanes_ / columns > 8 ? 1 : dice_.one_in(2) ? 2 : 8;
    const Value left = vector(vector_type(kI8, size_t{lanes_ / columns} * depth));
    const Value right = vector(vector_type(kI8, size_t{depth} * columns));
    return builder_.matrix_product(left, right, vector(vector_type(kI32, lanes_)));
  }

  Value store() {
    const Value value = vector(type());
    builder_.store(value, address(output_, function_.type(value)));
    return value;
  }

  /// Through locals, whole or with a lane changed.
  Value local() {
    const Value value = vector(type());
    const Type of = function_.type(value);
    const Value size = builder_.constant(kI32, of.bytes());
    const Value first = builder_.local_buffer(of.bytes(), 8);
    if (dice_.one_in(4)) {
      builder_.fill(first, scalar(kI8), size, 8);
    } else {
      builder_.store(value, first);
    }
    if (dice_.one_in(3)) builder_.store(scalar(kI8), first);
    const Value second = builder_.local_buffer(of.bytes(), 8);
    builder_.copy(second, first, size, 8);
    if (dice_.one_in(2)) return builder_.load(of, second);
    return builder_.cast(kBitcast, builder_.load(vector_type(kI8, of.bytes()), second), of);
  }

  Value call() {
    if (!helper_) return arithmetic();
    Values arguments{input_, output_};
    arguments.append(vectors(helper_->types(helper_->parameters().from(2))));
    return results_of(builder_.call(helper_->name, arguments, helper_->result_types));
  }

  Value results_of(Op op) {
    const Values& results = function_[op].results;
    vectors_.insert(vectors_.end(), results.begin() + 1, results.end());
    return results[0];
  }

  void fill_region(Block region, std::span<const Value> arguments, const Types& yielded) {
    const Block outside = builder_.block();
    const size_t known = vectors_.size();
    vectors_.insert(vectors_.end(), arguments.begin(), arguments.end());
    builder_.move_to_end(region);
    ++depth_;
    statements(dice_.below(3));
    --depth_;
    Values values = vectors(yielded);
    if (arguments.size() > 1 && yielded[0] == yielded[1]) values[1] = arguments[0];
    builder_.yield(values);
    builder_.move_to_end(outside);
    vectors_.resize(known);
  }

  Value branch() {
    if (depth_ == kMostDepth) return arithmetic();
    const Types yielded = types();
    const Op op = builder_.if_else(scalar(kI1), yielded);
    for (const Block region : function_[op].regions) fill_region(region, {}, yielded);
    return results_of(op);
  }

  Value loop() {
    if (depth_ == kMostDepth) return arithmetic();
    const Types carried = types();
    const Values initial = vectors(carried);
    const Value trips = builder_.cast(kIndexCast, lane_below(5), kIndex);
    const Value zero = builder_.constant(kIndex, 0);
    const Op op = builder_.for_loop(zero, trips, builder_.constant(kIndex, 1), initial);
    const Block body = function_[op].regions[0];
    fill_region(body, function_[body].arguments.from(1), carried);
    return results_of(op);
  }

  void statements(uint64_t count) {
    using Self = VectorWriter;
    for (; count > 0; --count) {
      const auto kind =
          dice_.among({&Self::arithmetic, &Self::arithmetic, &Self::arithmetic, &Self::arithmetic,
                       &Self::float_arithmetic, &Self::selection, &Self::shuffle,
                       &Self::reinterpretation, &Self::lane_move, &Self::product, &Self::store,
                       &Self::store, &Self::local, &Self::call, &Self::branch, &Self::loop});
      const Value value = (this->*kind)();
      vectors_.push_back(value);
    }
  }

  Function& function_;
  Builder builder_;
  Dice& dice_;
  unsigned lanes_;
  bool with_floats_;
  const Function* helper_ = nullptr;
  Value input_;
  Value output_;
  std::vector<Value> vectors_;
  unsigned depth_ = 0;
};

}  // namespace

std::unique_ptr<Module> random_vector_program(uint64_t seed, unsigned statements,
                                              bool with_floats) {
  Dice dice(seed);
  auto module = std::make_unique<Module>();
  const unsigned lanes = dice.among({2u, 3u, 8u, 16u, 16u, 32u, 32u, 64u, 64u});
  Function& helper = module->add_function(module->intern("helper"));
  helper.inlining = dice.among({Inlining::kAutomatic, Inlining::kNever});
  VectorWriter(helper, dice, lanes, with_floats).write(1, nullptr);
  Function& entry = module->add_function(module->intern("main"));
  entry.is_public = true;
  VectorWriter(entry, dice, lanes, with_floats).write(statements, &helper);
  return module;
}

}  // namespace heddle::testing
