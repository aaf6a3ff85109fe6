// Virtual functions, pointers to members, and what the library builds on them.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <new>

#include "case.h"

namespace {

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
  virtual const char* name() const { return "shape"; }
};

struct Tagged {
  explicit Tagged(Log* to) : log(to) {}
  virtual ~Tagged() { LOG(id(1)); }
  virtual int id(int x) { return tag + x; }
  virtual Tagged* self() { return this; }

  Log* log;
  int tag = 3;
};

struct Rectangle : Shape {
  Rectangle(Log* log, int across, int down) : width(across), height(down) {
    LOG(static_cast<Shape*>(this)->area());
  }
  int area() const override { return width * height; }

  int width, height;
};

struct Square final : Rectangle, Tagged {
  Square(Log* to, int side) : Rectangle(to, side, side), Tagged(to) {}
  ~Square() override { LOG(id(2)); }
  int area() const override { return Rectangle::area() + 1; }
  const char* name() const override { return "square"; }
  int id(int x) override { return width + tag * x; }
  Square* self() override { return this; }
};

struct Triple {
  long a, b, c;
};

struct Adder {
  constexpr explicit Adder(int amount) : k(amount) {}
  virtual Triple make(int x) const { return {x, k, 3}; }
  virtual int operator()(int x) const { return x + k; }

  int k;
};

template <int Extra>
struct Scaler : Adder {
  using Adder::Adder;
  Triple make(int x) const override { return {k, x, Extra}; }
  int operator()(int x) const override { return x * k + Extra; }
};

constexpr Scaler<9> kScaler(5);
Adder adder(2);

struct First {
  int x, y;
  int plus(int k) { return x + k; }
  virtual int times(int k) { return y * k; }
};

struct Second {
  long padding = 1;
  short z = 7;
  int minus(int k) { return z - k; }
};

struct Both : First, Second {
  int times(int k) override { return k * z; }
};

struct Pooled {
  static void* operator new(size_t) { return room; }
  static void operator delete(void*, size_t bytes) { freed = bytes; }
  ~Pooled() { LOG(value); }

  alignas(8) static inline char room[16];
  static inline size_t freed;
  Log* log;
  uint32_t value;
};

}  // namespace

CASE(virtual_functions) {
  Rectangle rectangle(log, in[0] % 9, 4);
  Square square(log, in[1] % 7);
  const std::array<Shape*, 2> shapes = {&rectangle, &square};
  Tagged plain(log);
  const Adder* const functors[] = {&kScaler, &adder};
  for (int i = 0; i < 6; ++i) {
    const Shape& shape = *shapes[in[i] % 2];
    LOG(shape.area()), LOG(shape.name()[1]);
    Tagged* tagged = in[i] & 2 ? &plain : &square;
    LOG(tagged->id(i)), LOG(tagged->self() == tagged);
    const Adder& functor = *functors[in[i] >> 2 & 1];
    LOG(functor.make(i).a), LOG(functor(i));
  }
  alignas(Square) char room[sizeof(Square)];
  Tagged* placed = new (room) Square(log, 3);
  placed->~Tagged();
}

CASE(member_pointers) {
  Both both;
  both.x = in[0] % 100;
  both.y = 5;
  int First::* chosen = in[1] & 1 ? &First::x : &First::y;
  both.*chosen += 2;
  const short Both::* converted = &Second::z;
  LOG((&both)->*chosen), LOG(both.*converted), LOG(!chosen), LOG(chosen == &First::x);

  static int (Both::* const table[])(int) = {&First::plus, &First::times, &Second::minus, nullptr};
  int (Second::* const minus)(int) = &Second::minus;
  for (int i = 0; i < 8; ++i) {
    const auto method = table[in[i] % 4];
    LOG(method ? (both.*method)(i) : -1), LOG(method == minus);
  }
  Triple triples[6];
  for (int i = 0; i < 6; ++i) triples[i] = {in[i] % 50, i};
  LOG(std::ranges::max_element(triples, {}, &Triple::a)->b);
}

CASE(function_objects) {
  Second second;
  const int k = in[0] % 9;
  std::function<int(int)> function = [k](int x) { return x + k; };
  if (in[1] & 1) function = [&second](int x) { return second.minus(x); };
  LOG(function(2)), LOG(std::bind(&Second::minus, &second, std::placeholders::_1)(4));
  float (*const rounding)(float) = in[2] & 1 ? floorf : fabsf;
  LOG(static_cast<int>(rounding(-2.5F)));
}

CASE(own_allocators) {
  delete new Pooled{log, in[0]};
  LOG(Pooled::freed);
  const uint32_t* words = new (Pooled::room) uint32_t[3]{in[1]};
  LOG(words[0]), LOG(words[2]);
}
