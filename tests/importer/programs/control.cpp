// Loops, jumps and the operators that choose.
#include "case.h"

namespace {

int first_above(const uint32_t* in, uint32_t limit) {
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column) {
      if (in[row * 8 + column] > limit) return row * 100 + column;
    }
  }
  return -1;
}

bool noted(Log* log, int mark, bool value) {
  LOG(mark);
  return value;
}

int classify(int key) {
  int result = 0;
  switch (key) {
    case -3: return 30;
    case 0:
    case 1: result += 1; [[fallthrough]];
    case 2: result += 10; break;
    default: result = 1000;
    case 7: {
      const int twice = result * 2;
      if (twice > 0) break;
      result = 7;
    }
    case 9 ... 11: result += 500; break;
    case 4:
      for (int i = 0; i < 5; ++i) {
        if (i == 3) break;
        result += i;
      }
      return result;
  }
  return -result;
}

int greatest_divisor(int a, int b) { return b == 0 ? a : greatest_divisor(b, a % b); }
int twice(int x) { return 2 * x; }
int negated(int x) noexcept { return -x; }
int apply(int (&function)(int), int x) { return function(x); }

}  // namespace

CASE(counted_loops) {
  const int count = static_cast<int>(in[0] % 12) - 2;
  uint32_t sum = 0;
  for (int i = 0; i < count; ++i) sum += in[i];
  for (int i = -3; i < count; i += 4) LOG(i);
  for (unsigned i = 1; i <= 9; i += 2) LOG(i);
  for (unsigned i = 0xfffffff0; i < (0xfffffff0 | in[1]); ++i) sum ^= i;
  for (unsigned i = 0xfffffffc; i < (0xfffffffe | (in[1] & 1)) && sum != 0; i += 2) {
    if (i == 4) break;
    LOG(i);
  }
  for (uint64_t i = 0; i < ~uint64_t{0} - in[2]; ++i) {
    if (i == 3) break;
    LOG(i);
  }
  for (int i = 0x7ffffffd; i <= 0x7fffffff; ++i) {
    LOG(i);
    if (i == 0x7fffffff) break;
  }
  for (uint8_t i = 250; i != 3; ++i) sum += i;
  for (int i = count; i-- > 0;) LOG(i);
  int last = 0;
  for (; last < count; ++last) sum += last;
  int shrinking = 10;
  for (int i = 0; i < shrinking; ++i) --shrinking;
  for (int i = 0; i < 20; ++i) i += in[i] & 1;
#pragma unroll 4
  for (int64_t i = 0; i < 8; ++i) sum = sum * 3 + in[i];
  LOG(sum), LOG(last), LOG(shrinking);
}

CASE(break_and_continue) {
  int a = 1, b = 2, previous;
  for (int i = 0; i < 40; ++i) {
    if (i > 0) LOG(previous);
    previous = a;
    if (in[i] % 5 == 0) continue;
    const int old = a;
    a = b;
    b = old;
    if (in[i] % 23 == 0) break;
    int j = 0;
    do {
      if (in[i] >> j & 1) continue;
      b += j;
      if (b % 7 == 0) break;
    } while (++j < 4);
    while (int rest = a % 4) a += rest;
  }
  do {
    if (a & 4) break;
    ++b;
  } while (false);
  while (true) {
    if (++a % 8 == 0) break;
  }
  LOG(a), LOG(b), LOG(first_above(in, 0xf8000000)), LOG(first_above(in, 0xffffffff));
}

CASE(choosing_operators) {
  const bool p = in[0] & 1, q = in[1] & 1, r = in[2] & 1;
  LOG(noted(log, 1, p) && noted(log, 2, q) || noted(log, 3, r));
  LOG((noted(log, 4, p) || noted(log, 5, q)) && !noted(log, 6, r));
  int x = 1, y = 2;
  (p ? x : y) += 10;
  q ? void(++x) : void(--y);
  (++x, y) *= 3;
  LOG(x), LOG(y), LOG(r ? x++ : y--), LOG(in[3] % 2 ?: 9), LOG(x = y = 5), LOG(x);
  if (const int low = in[4] & 3; low > 1) LOG(low);
  LOG(({
    int square = x * x;
    square + y;
  }));
}

CASE(switches) {
  for (int key = -4; key < 13; ++key) LOG(classify(key));
  int total = 0;
  for (int i = 0; i < 16; ++i) {
    switch (const uint64_t key = in[i] % 4 * 0x6000000000000000ULL; key) {
      case 0: continue;
      case 0xc000000000000000: total += 3; break;
      case 0x6000000000000000:
        switch (static_cast<bool>(in[i] & 8)) {
          case true: total += 100; break;
          case false: total += 200;
        }
        total += 1;
    }
    total *= 2;
  }
  switch (total) {}
  switch (total)
  default: ++total; LOG(total);
}

CASE(forward_gotos) {
  int found = -1;
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      if (in[i * 8 + j] % 5 == 0) goto next_row;
      if (in[i * 8 + j] % 17 == 0) {
        found = i * 8 + j;
        goto done;
      }
    }
    LOG(i);
  next_row:;
  }
  if (in[0] & 1) goto first;
  if (in[0] & 2) goto second;
  found -= 10;
first:
  found -= 100;
second:
  found -= 1000;
done:
  LOG(found);
}

CASE(irreducible_jumps) {
  int n = in[0] % 9 + 1, steps = 0;
  if (in[1] & 1) goto inside;
again:
  ++steps;
  while (n % 3 != 0) {
    ++n;
  inside:
    steps += 10;
  }
  n /= 3;
  if (n > 1) goto again;
  LOG(steps);

  // Duff's device.
  int count = in[2] % 11 + 1, rounds = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { LOG(*in++);
        case 3: LOG(*in++);
        case 2: LOG(*in++);
        case 1: LOG(*in++);
      } while (--rounds > 0);
  }
}

CASE(recursion) { LOG(greatest_divisor(in[0] % 10000, in[1] % 360)); }

CASE(function_pointers) {
  static int (*const table[])(int) = {twice, &negated, [](int x) { return x + 1; }, nullptr};
  for (int i = 0; i < 8; ++i) {
    int (*const chosen)(int) = table[in[i] % 4];
    LOG(chosen ? (*chosen)(i) : 99), LOG(chosen == twice);
  }
  long (*generic)(long) = [](auto x) { return x * x; };
  LOG(apply(twice, 21)), LOG(generic(in[0] % 100));
}
