// A worker: called once for each record, with its inputs and then its output.
extern "C" void mix(const int* a, const int* b, int* out) {
  for (int i = 0; i < 256; ++i) out[i] = 3 * a[i] - b[i];
}
