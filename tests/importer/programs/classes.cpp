// Constructors, destructors, operators, inheritance, templates and lambdas.
#include <compare>
#include <initializer_list>
#include <new>

#include "case.h"

namespace {

/// Logs its whole life.
struct Traced {
  Log* log;
  int id;

  Traced(Log* log, int id) : log(log), id(id) { LOG(1000 + id); }
  Traced(const Traced& other) : log(other.log), id(other.id + 10) { LOG(2000 + id); }
  Traced& operator=(const Traced& other) {
    LOG(3000 + (id = other.id + 20));
    return *this;
  }
  ~Traced() { LOG(4000 + id); }
  explicit operator bool() const { return id % 2 != 0; }
};

struct Holder : Traced {
  Traced first;
  Traced pair[2];

  explicit Holder(Log* log) : Traced(log, 1), first(log, 2), pair{{log, 3}, {log, 4}} {}
  Holder(Log* log, int) : Holder(log) { LOG(5); }
  ~Holder() {
    if (first.id > 5) return;
    LOG(6);
  }
};

Traced made(Log* log, int id) {
  Traced result(log, id);
  Traced other(log, id + 1);
  return result;
}

int by_value(Traced traced) { return ++traced.id; }

template <typename T, int Shift>
class Fixed {
 public:
  static constexpr T kOne = T{1} << Shift;

  constexpr Fixed(int whole = 0) : raw_(whole * kOne) {}
  static Fixed from_raw(T raw) {
    Fixed result;
    result.raw_ = raw;
    return result;
  }
  Fixed& operator+=(Fixed other) { return raw_ += other.raw_, *this; }
  friend Fixed operator+(Fixed a, const Fixed& b) { return a += b; }
  Fixed operator*(Fixed other) const { return from_raw(int64_t{raw_} * other.raw_ >> Shift); }
  Fixed operator-() const { return from_raw(-raw_); }
  Fixed operator++(int) {
    const Fixed before = *this;
    raw_ += kOne;
    return before;
  }
  auto operator<=>(const Fixed&) const = default;
  T raw() const { return raw_; }

 private:
  T raw_;
};

struct Empty {};
struct Left {
  Left(int left) : left(left) {}
  int left;
  char padded = 'p';
};
struct Right {
  int right = 2;
  int doubled() const { return right * 2; }
};
struct Both : Empty, Right, Left {
  using Left::Left;
  char in_padding = 'q';
  [[no_unique_address]] Empty nothing;
  union {
    int number = 8;
    char letter;
  };
};

template <typename Derived>
struct Counting {
  int next() { return static_cast<Derived&>(*this).step() + count++; }
  int count = 0;
};
struct ByThree : Right, Counting<ByThree> {
  int step() const { return right + 1; }
};

template <typename... Ts>
int64_t sum(Ts... values) {
  return (int64_t{0} + ... + values);
}

template <int N>
uint32_t power(uint32_t base) {
  if constexpr (N == 0) {
    return 1;
  } else {
    return base * power<N - 1>(base);
  }
}

struct Weights {
  int of[3];
};
template <Weights Table>
int weight(int index) {
  return Table.of[index];
}

consteval Weights make_weights(int first) { return {{first, first * 2, first * 3}}; }

struct Range {
  struct Iterator {
    int at;
    int operator*() const { return at * at; }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };
  int size;
  Iterator begin() const { return {0}; }
  Iterator end() const { return {size}; }
};

struct Accumulator {
  int total = 0;
  mutable int reads = 0;
  auto adder() {
    return [this](int x) { total += x; };
  }
  auto snapshot() const {
    return [*this](int scale = 2) { return ++reads + total * scale; };
  }
};

/// All of it can be evaluated at compile time, but for the destructor's effect.
struct Bump {
  int* target;
  int value = 4;
  constexpr ~Bump() { ++*target; }
};

template <int Id>
struct Registry {
  static inline Left entry{Id};
};

}  // namespace

CASE(lifetimes) {
  Traced outer(log, 1);
  for (int i = 0; i < 4; ++i) {
    Traced inner(log, 2);
    if (in[i] % 3 == 0) continue;
    Traced later = inner;
    if (in[i] % 5 == 0) break;
    if (in[i] % 7 == 0) return;
    if (in[i] % 4 == 0) goto out;
    ++later.id;
    outer = later;
  }
  LOG(by_value(outer));
  LOG(by_value(made(log, 30)));
out:
  const Traced& extended = made(log, 40);
  LOG(in[5] & 1 && Traced(log, 51) && Traced(log, in[6] % 2));
  const Traced chosen = in[7] & 1 ? Traced(log, 60) : extended;
  made(log, 70);
  int rounds = 0;
  while (Traced tested{log, rounds < 2 ? 81 : 80}) ++rounds;
again:
  Traced repeated(log, 90);
  if (++rounds < 4) goto again;
}

CASE(constants_with_effects) {
  int bumps = in[0] % 10;
  LOG(Bump{&bumps}.value);
#if defined(__clang__) && !defined(__HEDDLE__)
  // Clang's own code folds this condition and loses the destructor.
  LOG(1), ++bumps;
#else
  LOG(Bump{&bumps}.value > 3 ? 1 : 2);
#endif
  LOG(bumps), LOG(Registry<6>::entry.left);
}

CASE(members_and_bases) {
  Holder holder(log, 0);
  Holder copy = holder;
  copy = holder;
  alignas(Traced) char room[sizeof(Traced)];
  Traced* placed = new (room) Traced(log, 7);
  placed->~Traced();

  Both both(in[0] % 100);
  Left& left = both;
  left = Left(5);
  static_cast<Empty&>(both) = Empty();
  Both* pointer = in[1] & 1 ? &both : nullptr;
  Left* base = pointer;
  LOG(both.left), LOG(both.in_padding), LOG(both.doubled()), LOG(both.number), LOG(base == nullptr);
  LOG(static_cast<Both*>(base) == pointer);
  ByThree counters[3];
  LOG(counters[2].next() + 10 * counters[1].next()), LOG(counters[2].next());
}

CASE(overloaded_operators) {
  using Number = Fixed<int32_t, 8>;
  Number a = Number::from_raw(in[0] % 5000);
  const Number b = in[1] % 20;
  LOG((a * b + -a + 1).raw()), LOG(a++.raw()), LOG(a.raw());
  LOG(a < b), LOG(a >= b), LOG(a == b), LOG(a != a), LOG((in[2] <=> in[3]) > 0);
}

CASE(templates) {
  LOG(sum(in[0], 'a', true, int16_t{-4})), LOG(power<5>(in[1]));
  LOG(weight<Weights{{4, 5, 6}}>(in[2] % 3)), LOG(make_weights(7).of[in[3] % 3]);
  for (const int square : Range{static_cast<int>(in[4] % 5)}) LOG(square);
  for (const uint32_t word : {in[5], 2U, in[6]}) LOG(word);
}

CASE(structured_bindings) {
  struct Pair {
    int first;
    uint32_t second : 5;
  } pairs[2] = {{1, in[0]}, {3, in[1]}};
  for (auto& [first, second] : pairs) first += second++;
  const auto [copy, unused] = pairs;
  auto [x, y] = pairs[1];
  x = 0;
  LOG(copy.first), LOG(copy.second), LOG(pairs[1].first), LOG(x + y);
}

CASE(lambdas) {
  int shared = 0, table[3] = {1, 2, 3};
  constexpr int kScale = 3;
  auto count = [n = in[0] % 10, table, &shared]() mutable { return shared += ++n + table[1]++; };
  auto twice = [&](auto function, int x) { return function(function(x)) * kScale; };
  count();
  LOG(count()), LOG(table[1]);
  LOG(twice([=](int x) { return [&] { return x + shared; }(); }, 5));
  Accumulator accumulator;
  accumulator.adder()(in[1] % 50);
  const auto snapshot = accumulator.snapshot();
  accumulator.adder()(1);
  LOG(snapshot()), LOG(snapshot(3)), LOG(accumulator.total);
  const Traced traced(log, 1);
  LOG([traced] { return traced.id; }());
}
