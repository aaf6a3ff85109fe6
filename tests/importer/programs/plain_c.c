// What C spells or means differently from C++.
#include <stdbool.h>
#include <string.h>

#include "case.h"

struct Pair {
  int class, new[2];
};

static int tentative[3];
static int tentative[3];
static const struct Pair sparse[4] = {[2] = {.new = {[1] = 9}}, [0].class = 4};
static const int* const literal = (const int[]){5, 6, 7};

static struct Pair swapped(struct Pair p) { return (struct Pair){p.new[0], {p.class, p.new[1]}}; }

static int old_style(c, x)
char c;
int x;
{
  return c + x;
}

inline int only_inline(int x) { return x + 1; }
extern int only_inline(int x);

CASE(c_expressions) {
  const void* untyped = in;
  const unsigned char* restrict bytes = untyped;
  struct Pair a = {bytes[0], {bytes[1]}}, b, c;
  c = b = a = swapped(a);
  LOG(c.class), LOG(swapped(b).class), LOG(swapped(c).new[0]),
      LOG((in[0] & 1 ? a : sparse[2]).new[1]);
  bool flag = in[1] & 6;
  flag++;
  LOG(flag), LOG(!in[2] + (in[2] > in[3]) + (untyped && 0.5)), LOG(sizeof 'a');
  LOG(sparse[in[4] % 4].class), LOG(literal[in[5] % 3]), LOG(tentative[in[6] % 3]);
  LOG(old_style(in[7] % 1000, 1)), LOG(only_inline(2)), LOG(_Generic(flag, bool: 1, default: 2));
  struct Pair (*function)(struct Pair) = swapped;
  LOG((*function)(a).class);
  int* local = (int[]){1, 2, in[8] % 9};
  char text[3] = "abc";
  LOG(*(local += 2)), LOG(memcmp(text, "abd", 3) < 0), LOG(in[9] % 2 ?: 5);
}
