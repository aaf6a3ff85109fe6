// Nested loops with data-dependent exits, on a local array.
#include <cstdint>

extern "C" void insertion_sort(const int32_t* in, int32_t* out, int count) {
  int32_t sorted[64];
  for (int i = 0; i < count; ++i) {
    int place = i;
    while (place > 0 && sorted[place - 1] > in[i]) {
      sorted[place] = sorted[place - 1];
      --place;
    }
    sorted[place] = in[i];
  }
  for (const int32_t* next = sorted; next != sorted + count; ++next) *out++ = *next;
}
