// Plain pointers to the members of packed structs, as Csmith's programs have them.
#include "case.h"

#pragma pack(push, 1)
struct Packed {
  char tag;
  int word;
  long wide;
  int pair[2];
};
#pragma pack(pop)

static struct Packed records[2] = {{1, 2, 3}};
static int* second_word = &records[1].word;

static void mix(int* word, long* wide) { *wide ^= *word += 5; }

CASE_ONCE(misaligned_pointers) {
  struct Packed local = {0};
  mix(&records[in[0] & 1].word, &local.wide);
  mix(second_word, &records[0].wide);
  mix(local.pair + 1, &local.wide);
  int* near = &records[0].word;
  *near ^= in[1];
  LOG(records[0].word), LOG(records[0].wide), LOG(records[1].word), LOG(local.wide);
}
