// Structures by value and by reference, through calls that stay calls.
#include <cstdint>

namespace {

struct Vector {
  int16_t x;
  int16_t y;
};

struct Particle {
  Vector position;
  Vector velocity;
  uint32_t age;
};

[[gnu::noinline]] Vector operator+(Vector a, Vector b) {
  return {static_cast<int16_t>(a.x + b.x), static_cast<int16_t>(a.y + b.y)};
}

[[gnu::noinline]] void bounce(int16_t& position, int16_t& velocity) {
  if (position > 20000 || position < -20000) velocity = -velocity / 2;
}

Particle advance(Particle particle) {
  particle.position = particle.position + particle.velocity;
  bounce(particle.position.x, particle.velocity.x);
  bounce(particle.position.y, particle.velocity.y);
  ++particle.age;
  return particle;
}

}  // namespace

extern "C" void particles(const void* in, void* out, int count) {
  for (int i = 0; i < count; ++i) {
    static_cast<Particle*>(out)[i] = advance(advance(static_cast<const Particle*>(in)[i]));
  }
}
