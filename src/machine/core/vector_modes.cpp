#include "machine/core/vector_modes.h"

#include <algorithm>

namespace heddle::machine {
namespace {

enum Part : uint8_t { kEach, kLow, kHigh, kFlipped };

constexpr ShufflePattern make_pattern(unsigned bits, unsigned rows, unsigned columns, Part part) {
  const unsigned width = bits / 8;
  const unsigned elements = rows * columns;
  ShufflePattern pattern{};
  for (unsigned byte = 0; byte < kVectorBytes; ++byte) {
    const unsigned target = (byte + (part == kHigh ? kVectorBytes : 0)) / width;
    const unsigned place = target % elements;
    const unsigned source =
        part == kFlipped ? elements - 1 - place : place % rows * columns + place / rows;
    pattern[byte] = (target - place + source) * width + byte % width;
  }
  return pattern;
}

constexpr ShufflePattern kPatterns[] = {
#define HEDDLE_SHUFFLE(name, ...) make_pattern(__VA_ARGS__),
#include "machine/core/shuffles.inc"
#undef HEDDLE_SHUFFLE
};

using enum Sums;

constexpr ProductShape kShapes[] = {
#define HEDDLE_PRODUCT(name, ...) {__VA_ARGS__},
#include "machine/core/products.inc"
#undef HEDDLE_PRODUCT
};

constexpr uint32_t mode_bits(const ProductShape& shape) {
  return static_cast<uint32_t>(shape.sums) << 1 | shape.precision << 3 | shape.variant << 5;
}

}  // namespace

const ShufflePattern& pattern_of(Shuffle mode) { return kPatterns[static_cast<size_t>(mode)]; }

const ProductShape& shape_of(Product product) { return kShapes[static_cast<size_t>(product)]; }

uint32_t control_word(Product product, uint32_t flags) {
  return mode_bits(shape_of(product)) | flags;
}

std::optional<Product> find_product(uint32_t control) {
  constexpr uint32_t kFlags = kZeroAccumulator | kSignedB | kSignedA | kShiftAccumulator |
                              kNegateProduct | kNegateAccumulator | kNegateSecondAccumulator;
  const ProductShape* shape = std::ranges::find(kShapes, control & ~kFlags, mode_bits);
  if (shape == std::end(kShapes)) return std::nullopt;
  return static_cast<Product>(shape - kShapes);
}

}  // namespace heddle::machine
