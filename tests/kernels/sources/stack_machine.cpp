// An enumeration, a switch with fall-through, and returns from deep inside.
#include <cstdint>

namespace {

enum class Step : uint8_t { kPush, kPushTwice, kAdd, kRotate, kDrop, kSwap, kHaltIfZero, kNothing };

struct Machine {
  uint32_t stack[8];
  unsigned top;

  uint32_t& at(unsigned depth) { return stack[(top - depth) % 8]; }
  void push(uint32_t value) { stack[++top % 8] = value; }
};

bool execute(Machine& machine, Step step, uint8_t operand) {
  switch (step) {
    case Step::kPushTwice: machine.push(operand); [[fallthrough]];
    case Step::kPush: machine.push(operand * 0x01010101u); break;
    case Step::kAdd: machine.at(1) += machine.at(0); [[fallthrough]];
    case Step::kDrop: --machine.top; break;
    case Step::kRotate: machine.at(0) = machine.at(0) << 5 | machine.at(0) >> 27; break;
    case Step::kSwap: {
      const uint32_t kept = machine.at(0);
      machine.at(0) = machine.at(1);
      machine.at(1) = kept;
      break;
    }
    case Step::kHaltIfZero:
      if (operand == 0) return false;
      break;
    default: break;
  }
  return true;
}

}  // namespace

extern "C" void stack_machine(const uint8_t* in, uint32_t* out, int count) {
  Machine machine = {{1, 2, 3, 4, 5, 6, 7, 8}, 0};
  int i = 0;
  do {
    if (!execute(machine, static_cast<Step>(in[2 * i] & 7), in[2 * i + 1])) return;
    out[i] = machine.at(0);
  } while (++i < count);
}
