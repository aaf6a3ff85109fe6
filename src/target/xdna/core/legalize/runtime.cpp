#include "target/xdna/core/legalize/runtime.h"

#include "ir/clone.h"
#include "ir/text.h"
#include "target/xdna/core/legalize.h"
#include "transform/pass_manager.h"

namespace heddle::xdna {
namespace {

// Selection replaces this by the core's division steps.
constexpr std::string_view kDivideBody = R"((%dividend: i32, %divisor: i32) -> (i32, i32) {
  func.unreachable
})";

constexpr std::string_view kCopyWordsBody = R"((%to: buffer, %from: buffer, %words: i32) {
  %target, %source = buffer.assume.noalias %to, %from : buffer, buffer
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %count = index.cast %words : i32 to index
  scf.for %i = [%zero to %count step %one] {
    %s = buffer.advance %source[%i * 4] : index
    %t = buffer.advance %target[%i * 4] : index
    %word = buffer.load %s : i32
    buffer.store %word, %t : i32
  } {unroll = 1}
  func.return
})";

// Upward, by words where both are aligned. That is also right where `to` lies below `from`.
constexpr std::string_view kCopyUpward = R"(
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %four = index.constant 4 : index
  %low = scalar.constant 3 : i32
  %whole = scalar.constant -4 : i32
  %none = scalar.constant 0 : i32
  %to_address = buffer.address %to : buffer to i32
  %from_address = buffer.address %from : buffer to i32
  %either = scalar.ori %to_address, %from_address : i32
  %misalignment = scalar.andi %either, %low : i32
  %aligned = scalar.cmpi eq, %misalignment, %none : i32
  %rounded = scalar.andi %bytes, %whole : i32
  %by_words = scf.select %aligned, %rounded, %none : i32
  %middle = index.cast %by_words : i32 to index
  %end = index.cast %bytes : i32 to index
  scf.for %i = [%zero to %middle step %four] {
    %s = buffer.advance %from[%i * 1] : index
    %t = buffer.advance %to[%i * 1] : index
    %word = buffer.load %s : i32
    buffer.store %word, %t : i32
  } {unroll = 1}
  scf.for %i = [%middle to %end step %one] {
    %s = buffer.advance %from[%i * 1] : index
    %t = buffer.advance %to[%i * 1] : index
    %byte = buffer.load %s : i8
    buffer.store %byte, %t : i8
  } {unroll = 1}
  func.return
})";

constexpr std::string_view kCopyStart = R"((%target: buffer, %source: buffer, %bytes: i32) {
  %to, %from = buffer.assume.noalias %target, %source : buffer, buffer)";

constexpr std::string_view kMoveStart = R"((%to: buffer, %from: buffer, %bytes: i32) {
  %target = buffer.address %to : buffer to i32
  %source = buffer.address %from : buffer to i32
  %distance = scalar.subi %target, %source : i32
  %would_clobber = scalar.cmpi ult, %distance, %bytes : i32
  scf.if %would_clobber {
    %start = index.constant 0 : index
    %step = index.constant 1 : index
    %count = index.cast %bytes : i32 to index
    %last = index.sub %count, %step : index
    scf.for %done = [%start to %count step %step] {
      %i = index.sub %last, %done : index
      %s = buffer.advance %from[%i * 1] : index
      %t = buffer.advance %to[%i * 1] : index
      %byte = buffer.load %s : i8
      buffer.store %byte, %t : i8
    } {unroll = 1}
    func.return
  })";

constexpr std::string_view kFillWordsBody = R"((%to: buffer, %word: i32, %words: i32) {
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %count = index.cast %words : i32 to index
  scf.for %i = [%zero to %count step %one] {
    %t = buffer.advance %to[%i * 4] : index
    buffer.store %word, %t : i32
  } {unroll = 1}
  func.return
})";

// Bytes up to a word boundary, then words, then the bytes that are left.
constexpr std::string_view kFillBody = R"((%to: buffer, %word: i32, %bytes: i32) {
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %four = index.constant 4 : index
  %low = scalar.constant 3 : i32
  %byte = scalar.trunci %word : i32 to i8
  %address = buffer.address %to : buffer to i32
  %negated = scalar.negi %address : i32
  %to_boundary = scalar.andi %negated, %low : i32
  %head = scalar.minui %to_boundary, %bytes : i32
  %after_head = scalar.subi %bytes, %head : i32
  %tail = scalar.andi %after_head, %low : i32
  %before_tail = scalar.subi %bytes, %tail : i32
  %words_start = index.cast %head : i32 to index
  %words_end = index.cast %before_tail : i32 to index
  %end = index.cast %bytes : i32 to index
  scf.for %i = [%zero to %words_start step %one] {
    %t = buffer.advance %to[%i * 1] : index
    buffer.store %byte, %t : i8
  } {unroll = 1}
  scf.for %i = [%words_start to %words_end step %four] {
    %t = buffer.advance %to[%i * 1] : index
    buffer.store %word, %t : i32
  } {unroll = 1}
  scf.for %i = [%words_end to %end step %one] {
    %t = buffer.advance %to[%i * 1] : index
    buffer.store %byte, %t : i8
  } {unroll = 1}
  func.return
})";

constexpr std::string_view kStoreWordBody = R"((%to: buffer, %word: i32) {
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %four = index.constant 4 : index
  %eight = scalar.constant 8 : i32
  %unused = scf.for %i = [%zero to %four step %one](%rest = %word : i32) -> (i32) {
    %t = buffer.advance %to[%i * 1] : index
    %byte = scalar.trunci %rest : i32 to i8
    buffer.store %byte, %t : i8
    %next = scalar.shrui %rest, %eight : i32
    scf.yield %next : i32
  } {unroll = 0}
  func.return
})";

// In the order of Routine.
constexpr std::string_view kNames[] = {kDivideFunction,    "heddle.copy_words", "heddle.copy",
                                       "heddle.move",      "heddle.fill_words", "heddle.fill",
                                       "heddle.store_word"};

std::string body_of(Routine routine) {
  switch (routine) {
    case Routine::kDivide: return std::string(kDivideBody);
    case Routine::kCopyWords: return std::string(kCopyWordsBody);
    case Routine::kCopy: return std::string(kCopyStart).append(kCopyUpward);
    case Routine::kMove: return std::string(kMoveStart).append(kCopyUpward);
    case Routine::kFillWords: return std::string(kFillWordsBody);
    case Routine::kFill: return std::string(kFillBody);
    case Routine::kStoreWord: return std::string(kStoreWordBody);
  }
  unreachable("no such routine");
}

}  // namespace

Result<const ir::Function*> Runtime::require(Routine routine) {
  const std::string_view name = kNames[static_cast<size_t>(routine)];
  if (const ir::Function* present = module_.find_function(name)) return present;
  if (const auto place = module_.find_symbol(module_.intern(name))) {
    return Error(module_.location(*place), "the name '@{}' belongs to the run-time library", name);
  }

  const std::string text = fmt::format("func.def public noinline @{}{}", name, body_of(routine));
  const auto source = HEDDLE_TRY(ir::parse_module(text, "<run-time library>"));
  HEDDLE_TRY(transform::run_passes(*source, optimize_ ? transform::kOptimize : transform::kLower));
  ir::Function& added = ir::clone_function(*source->functions()[0], module_, module_.intern(name));
  added.is_public = false;
  return &added;
}

Result<ir::Values> Runtime::call(ir::Builder& builder, Routine routine,
                                 const ir::Values& arguments) {
  const ir::Function& callee = *HEDDLE_TRY(require(routine));
  // Not the callee's own result types: it may be Low IR.
  const ir::Type type = builder.function().type(arguments[0]);
  const ir::Types results = type == ir::kBuffer ? ir::Types{} : ir::Types{type, type};
  return builder.function()[builder.call(callee.name, arguments, results)].results;
}

}  // namespace heddle::xdna
