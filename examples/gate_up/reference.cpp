// With no argument, writes the inputs. With one, checks the output in that file.
#include "../reference.h"

#include <bit>
#include <cmath>

namespace {

constexpr int kTokens = 16;
constexpr int kInputs = 128;
constexpr int kOutputs = 64;

uint16_t to_bf16(float value) { return std::bit_cast<uint32_t>(value) >> 16; }
double from_bf16(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

template <int Rows, int Columns>
void fill(uint16_t (&matrix)[Rows][Columns], Noise& noise) {
  for (auto& row : matrix) {
    for (uint16_t& element : row) element = to_bf16(static_cast<float>(noise.next(128)) / 128);
  }
}

}  // namespace

int main(int count, char** arguments) {
  static uint16_t x[kTokens][kInputs];
  static uint16_t gate[kInputs][kOutputs];
  static uint16_t up[kInputs][kOutputs];
  Noise noise;
  fill(x, noise);
  fill(gate, noise);
  fill(up, noise);
  if (count == 1) {
    save("x.bin", x);
    save("gate.bin", gate);
    save("up.bin", up);
    return 0;
  }

  static uint16_t y[kTokens][kOutputs];
  load(arguments[1], y);
  int wrong = 0;
  for (int token = 0; token < kTokens; ++token) {
    for (int output = 0; output < kOutputs; ++output) {
      double gated = 0;
      double raised = 0;
      for (int input = 0; input < kInputs; ++input) {
        gated += from_bf16(x[token][input]) * from_bf16(gate[input][output]);
        raised += from_bf16(x[token][input]) * from_bf16(up[input][output]);
      }
      const double exact = gated / (1 + std::exp(-gated)) * raised;
      const bool is_near = std::abs(from_bf16(y[token][output]) - exact) <= std::abs(exact) / 128;
      wrong += is_near ? 0 : 1;
    }
  }
  std::printf("%d outputs are more than one step of bf16 away\n", wrong);
  return wrong == 0 ? 0 : 1;
}
