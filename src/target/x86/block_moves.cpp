#include "target/x86/block_moves.h"

#include "target/x86/selection.h"

namespace heddle::x86 {
namespace {

using ir::Predicate;
using ir::Value;
using enum ir::Opcode;

/// From this size on, the string instructions are the quickest.
constexpr uint64_t kLeastStringBytes = 512;
/// What one trip of a loop moves.
constexpr int64_t kStepBytes = 32;

/// Writes `(to, from or byte, size)`. A short size is covered by accesses at its two ends, which
/// overlap as needed. All loads come before the stores that could change them.
class RoutineWriter {
 public:
  RoutineWriter(ir::Function& function, bool copies)
      : function_(function),
        build_(function),
        copies_(copies),
        to_(function.add_argument(function.entry(), ir::kBuffer)),
        from_(function.add_argument(function.entry(), copies ? ir::kBuffer : ir::kI8)),
        size_(function.add_argument(function.entry(), ir::kI64)) {}

  void run() {
    if (!copies_) {
      pattern_ =
          build_.binary(kMulI, build_.resize(from_, ir::kI64, false), UINT64_MAX / UINT8_MAX);
    }
    finish_if(is_below(size_, 4), [&] {
      finish_if(is_below(size_, 1), [] {});
      store(load(ir::kI8, {number(0), build_.binary(kShrUI, size_, 1), from_end(1)}));
    });
    finish_if(is_below(size_, 8), [&] { store(load(ir::kI32, {number(0), from_end(4)})); });
    finish_if(is_below(size_, 17), [&] { store(load(ir::kI64, {number(0), from_end(8)})); });
    finish_if(is_below(size_, kStepBytes + 1),
              [&] { store(load(ir::kI64, {number(0), number(8), from_end(16), from_end(8)})); });
    if (copies_) {
      const Value end = build_.cast(kAddress, to_, ir::kI64);
      const Value distance = build_.binary(kSubI, end, build_.cast(kAddress, from_, ir::kI64));
      finish_if(build_.compare(Predicate::kUlt, distance, size_), [&] { loop(/*goes_up=*/false); });
    }
    finish_if(is_below(size_, kLeastStringBytes), [&] { loop(/*goes_up=*/true); });
    if (copies_) {
      build_.copy(to_, from_, size_, 1, ir::kOverlap);
    } else {
      build_.fill(to_, from_, size_, 1);
    }
    build_.return_values();
  }

 private:
  struct Word {
    Value offset;
    Value value;
  };
  using Words = SmallVector<Word>;

  Value number(int64_t value) { return build_.constant(ir::kI64, value); }
  Value from_end(int64_t bytes) { return build_.binary(kAddI, size_, number(-bytes)); }
  Value is_below(Value value, int64_t limit) {
    return build_.compare(Predicate::kUlt, value, number(limit));
  }

  template <typename Body>
  void finish_if(Value condition, const Body& body) {
    const ir::Block taken = function_.add_block();
    const ir::Block otherwise = function_.add_block();
    build_.cond_branch(condition, taken, otherwise);
    build_.move_to_end(taken);
    body();
    build_.return_values();
    build_.move_to_end(otherwise);
  }

  Words load(ir::Type type, const ir::Values& offsets) {
    Words words;
    for (const Value offset : offsets) {
      words.push_back(
          {offset, copies_ ? build_.load(type, build_.advance(from_, offset, 1), ir::kUnaligned)
                           : build_.resize(pattern_, type, false)});
    }
    return words;
  }

  void store(const Words& words) {
    for (const auto [offset, value] : words) {
      build_.store(value, build_.advance(to_, offset, 1), ir::kUnaligned);
    }
  }

  /// Every level can load and store 16 bytes, but only AVX2 could make such a pattern.
  Words load_step(Value first) {
    const ir::Type type = copies_ ? ir::vector_type(ir::kI64, 2) : ir::kI64;
    ir::Values offsets = {first};
    for (int64_t at = type.bytes(); at < kStepBytes; at += type.bytes()) {
      offsets.push_back(build_.binary(kAddI, first, number(at)));
    }
    return load(type, offsets);
  }

  /// Whole steps, and then a last one that ends exactly.
  void loop(bool goes_up) {
    const Value top = from_end(kStepBytes);
    const Value zero = number(0);
    const Words last = load_step(goes_up ? top : zero);
    const ir::Block body = function_.add_block();
    const ir::Block again = function_.add_block();
    const ir::Block done = function_.add_block();
    const Value at = function_.add_argument(body, ir::kI64);
    build_.branch(body, {goes_up ? zero : top});
    build_.move_to_end(body);
    store(load_step(at));
    const Value next = build_.binary(kAddI, at, number(goes_up ? kStepBytes : -kStepBytes));
    build_.cond_branch(goes_up ? build_.compare(Predicate::kSlt, next, top)
                               : build_.compare(Predicate::kSgt, next, zero),
                       again, done);
    build_.move_to_end(again);
    build_.branch(body, {next});
    build_.move_to_end(done);
    store(last);
  }

  ir::Function& function_;
  ir::Builder build_;
  const bool copies_;
  const Value to_;
  const Value from_;
  const Value size_;
  /// For a fill: the byte, eight times.
  Value pattern_;
};

}  // namespace

void call_block_move(ir::Function& function, ir::Op op) {
  const ir::OpData& move = function[op];
  const bool copies = move.opcode == kCopy;
  if (const std::optional<uint64_t> size = function.constant_bits(move.operands[2])) {
    if (*size <= kMostInlineBytes && (copies || function.constant_bits(move.operands[1]))) return;
    if (*size >= kLeastStringBytes && !move.has_flag(ir::kOverlap)) return;
  }
  ir::Module& module = function.module();
  const ir::Name name = module.intern(copies ? "heddle.x86.move" : "heddle.x86.fill");
  if (!module.find_function(name)) RoutineWriter(module.add_function(name), copies).run();
  ir::Builder builder(function, op);
  builder.call(name, {move.operands[0], move.operands[1],
                      builder.resize(move.operands[2], ir::kI64, false)});
  function.erase(op);
}

}  // namespace heddle::x86
