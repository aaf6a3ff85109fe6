// Each operand is evaluated once, in its order, and a constant one may have a type that we lack.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "case.h"

namespace {

struct Fixed {
  enum { kFractionBits = 8 };
  int bits;
};

Fixed& operator+=(Fixed& sum, int bits) { return sum.bits += bits, sum; }

constexpr Fixed operator""_fixed(long double value) { return {static_cast<int>(value * 256)}; }

}  // namespace

CASE(arguments_of_library_functions) {
  int calls = 0;
  const auto next = [&] { return static_cast<int>(in[calls++] % 100); };
  LOG(floor(next() / 4.0)), LOG(calls);
  LOG(fmodf(next(), 7)), LOG(calls);
  LOG(ldexp(3, next() % 8)), LOG(calls);
  LOG(lroundf(next() / 3.0f)), LOG(calls);
  LOG(fmax(next(), 50.0)), LOG(calls);
  LOG(abs(next() - 50)), LOG(calls);
  LOG(toupper(next())), LOG(calls);
}

CASE(operands_of_operators) {
  Fixed sums[2] = {1.5_fixed, 0.25_fixed};
  int count = 0;
  sums[count++] += count++ + 7;
  LOG(sums[0].bits), LOG(sums[1].bits);
  LOG(sums[--count].kFractionBits), LOG(count);
}
