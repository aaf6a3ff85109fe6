// Pointers, arrays, plain structs, unions, bit-fields and static data.
#include <cstring>

#include "case.h"

namespace {

struct Point {
  int16_t x, y;
};

struct Shape {
  char tag = 's';
  Point corners[2];
  int64_t area = corners[1].x * 2;
  bool is_open;
};

Point flipped(Point point) {
  const int16_t x = point.x;
  point.x = point.y;
  return {point.x, x};
}

Shape grown(Shape shape, int by) {
  shape.corners[1].x += by;
  return shape;
}

int& larger(int& a, int& b) { return a > b ? a : b; }

void add_all(uint32_t* __restrict to, const uint32_t* __restrict from, int count) {
  from = static_cast<const uint32_t*>(__builtin_assume_aligned(from, 4));
  while (count-- > 0) *to++ += *from++;
}

struct Flags {
  uint32_t low : 3;
  int32_t middle : 11;
  bool is_set : 1;
  uint32_t : 0;
  uint64_t wide : 40;
  int8_t : 2;
  int8_t tail : 4;
};

struct __attribute__((packed)) Packed {
  uint8_t kind;
  uint32_t length;
  uint16_t words[2];
  Point point;
  uint8_t nibble : 4;
  uint64_t straddling : 63;
};

union Word {
  uint32_t whole;
  uint8_t bytes[4];
  Point point;
};

struct Squares {
  uint16_t of[32];
  constexpr Squares() : of() {
    for (int i = 0; i < 32; ++i) of[i] = i * i;
  }
};

struct Node {
  int value;
  const Node* next;
  const char* name;
};

constexpr Squares kSquares;
constexpr Node kNodes[3] = {
    {1, &kNodes[2], "one"}, {2, nullptr, "two"}, {3, kNodes + 1, &"-three"[1]}};
constexpr Flags kFlags = {5, -300, true, 0x123456789a, -3};
constexpr Word kWord = {.bytes = {1, 2, 3, 4}};
const int& kBound = 41;

int counter = 5;
int history[4];
Point origin;

int next_ticket(int seed) {
  static int ticket = seed * 10;
  static int calls;
  return ticket++ + 1000 * ++calls;
}

}  // namespace

int cube(int x) { return x * x * x; }
int computed_at_startup = cube(counter);

CASE(pointers) {
  int values[10];
  for (int* next = values; next != values + 10; ++next) *next = in[next - values] % 1000;
  int* middle = &values[5];
  int** indirect = &middle;
  const uint8_t offset = in[20] % 5;
  LOG(middle[-2]), LOG(*(middle - offset)), LOG(offset[middle]), LOG(*(1 + *indirect));
  *indirect -= in[21] % 5;
  LOG(middle - values), LOG(middle < values + 3), LOG(!middle), LOG(*--middle), LOG(*middle++);
  larger(values[0], values[1]) = -1;
  LOG(values[0]), LOG(values[1]);
  LOG(*reinterpret_cast<int*>(reinterpret_cast<uintptr_t>(values) + 8));
  LOG(reinterpret_cast<const uint8_t*>(in)[5]), LOG(reinterpret_cast<const int&>(in[3]));
  uint32_t grid[3][5] = {{1}, {2, in[0]}};
  add_all(grid[2], in, 5);
  uint32_t(*row)[5] = grid + in[1] % 3;
  LOG((*row)[1]), LOG(row - grid), LOG(grid[1][4]);
}

CASE(structs) {
  Point point = {static_cast<int16_t>(in[0]), 7};
  point = flipped(point);
  LOG(point.x), LOG(point.y), LOG(flipped(flipped(point)).y);
  Shape shape = {.corners = {{1, 2}, point}};
  const Shape other = in[1] & 1 ? grown(shape, 3) : Shape{};
  LOG(shape.tag), LOG(shape.area), LOG(shape.is_open), LOG(shape.corners[1].x);
  LOG(other.corners[1].x), LOG(other.corners[0].y), LOG(other.area);
  Shape many[5] = {shape};
  many[3] = many[2] = other;
  LOG(many[0].area), LOG(many[3].corners[1].x), LOG(many[4].tag);
  int table[12] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};
  table[in[2] % 12] = 0;
  for (const int entry : table) LOG(entry);
  char text[8] = "abc";
  LOG(text[in[3] % 8]);
}

CASE(bit_fields) {
  Flags flags = {in[0], static_cast<int32_t>(in[1]), (in[2] & 1) != 0};
  LOG(flags.low), LOG(flags.middle), LOG(flags.is_set), LOG(flags.wide);
  LOG(flags.wide = uint64_t{in[3]} << 20), LOG(flags.tail = in[4]), LOG(flags.low += 6);
  LOG(++flags.middle), LOG(flags.tail--), LOG(flags.is_set = !flags.is_set);
  LOG(flags.low - 8), LOG(flags.middle), LOG(flags.wide), LOG(flags.tail);
  const Flags& either = in[5] & 1 ? kFlags : flags;
  LOG(either.low), LOG(either.middle), LOG(either.is_set), LOG(either.wide), LOG(either.tail);
  LOG(in[6] & 1 ? flags.middle : kFlags.middle);
}

CASE(packed_structs_and_unions) {
  Packed packets[2];
  std::memcpy(packets, in, sizeof packets);
  Packed& packet = packets[in[30] & 1];
  LOG(packet.length++), LOG(packet.words[in[31] & 1]), LOG(packet.point.y), LOG(packet.straddling);
  packet.straddling ^= uint64_t{in[32]} << 31;
  packet.point = flipped(packet.point);
  const size_t packet_bytes = sizeof packets;
  for (size_t i = 0; i < packet_bytes; ++i) LOG(reinterpret_cast<uint8_t*>(packets)[i]);
  Word word = {in[0]};
  word.bytes[1] = kWord.bytes[in[1] % 4];
  LOG(word.whole), LOG(word.point.y);
}

CASE(memory_functions) {
  char bytes[40];
  std::memset(bytes, in[0], sizeof bytes);
  std::memcpy(bytes + 1, in, in[1] % 20);
  std::memmove(bytes + in[2] % 8, bytes + in[3] % 8, 25);
  uint32_t word;
  std::memcpy(&word, reinterpret_cast<const uint32_t*>(bytes + 3), sizeof word);
  LOG(word), LOG(std::memcmp(bytes, bytes + 20, 12) < 0),
      LOG(std::memchr(bytes, bytes[9], 40) != nullptr);
  for (const char byte : bytes) LOG(byte);
  std::strcat(std::strcpy(bytes, kNodes[in[4] % 3].name), "!");
  LOG(std::strlen(bytes)), LOG(std::strcmp(bytes, "three!") > 0),
      LOG(std::strchr(bytes, '!') - bytes);
}

CASE(constant_tables) {
  static constexpr uint8_t kPrimes[] = {2, 3, 5, 7};
  constexpr int kLocal[2][2] = {{1, 2}, {3, 4}};
  LOG(kSquares.of[in[0] % 32]), LOG(kPrimes[in[1] % 4]), LOG(kLocal[in[2] & 1][1]), LOG(kBound);
  for (const Node* node = kNodes; node; node = node->next) LOG(node->value + node->name[in[3] % 4]);
  LOG("heddle"[in[4] % 7]), LOG(U"wide"[in[5] % 5]), LOG(__func__[in[6] % 8]);
}

CASE_ONCE(static_data) {
  for (int i = 0; i < 6; ++i) {
    history[i % 4] += counter++;
    origin.y -= 2;
    LOG(next_ticket(in[i] % 100));
  }
  LOG(history[1]), LOG(counter), LOG(origin.x + origin.y), LOG(computed_at_startup);
}
