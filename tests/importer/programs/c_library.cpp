// <cctype>, <cstdlib>, the searches of <cstring>, and <cmath> as C++ spells it.
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "case.h"

CASE(character_classes) {
  for (int c = -1; c < 256; ++c) {
    int classes = 0;
    for (const int holds : {isalpha(c), isdigit(c), isspace(c), ispunct(c), isxdigit(c), iscntrl(c),
                            isprint(c), isgraph(c), isblank(c), isalnum(c)}) {
      classes = 2 * classes + (holds != 0);
    }
    LOG(classes), LOG(std::toupper(c) + 256 * std::tolower(c));
  }
}

CASE(string_searches) {
  char text[32] = "Hello, World";
  std::strncat(text, " -42xyz", 4 + in[0] % 3);
  LOG(std::strstr(text, "World") - text), LOG(std::strstr(text, "word") == nullptr);
  LOG(std::strrchr(text, 'o') - text), LOG(std::strpbrk(text, "W4") - text);
  LOG(std::strspn(text, "Hel")), LOG(std::strcspn(text, "?y")), LOG(std::atoi(text + 12));
  for (char* word = std::strtok(text, ", "); word; word = std::strtok(nullptr, ", "))
    LOG(word - text);
  for (const char* number :
       {" -0x1fz", "0x", "077", "z", "9223372036854775808", "-99999999999999999999"}) {
    char* end = nullptr;
    LOG(std::strtol(number, &end, 0)), LOG(end - number), LOG(std::strtoull(number, nullptr, 36));
  }
}

CASE(sorting_and_division) {
  int numbers[23];
  for (int i = 0; i < 23; ++i) numbers[i] = in[i] % 99;
  const auto order = [](const void* a, const void* b) {
    return *static_cast<const int*>(a) - *static_cast<const int*>(b);
  };
  std::qsort(numbers, 23, sizeof(int), order);
  for (const int number : numbers) LOG(number);
  for (int key = 0; key < 99; key += 3) LOG(!std::bsearch(&key, numbers, 23, sizeof(int), order));
  LOG(std::div(static_cast<int>(in[0]), 7).rem), LOG(std::div(long{in[1]}, -9L).quot);
}

CASE(float_classes) {
  for (const float x : {0.0F, 1e-40F, static_cast<float>(in[0]), INFINITY, std::nanf("")}) {
    LOG(std::fpclassify(x)), LOG(std::isnormal(x)), LOG(std::isgreater(x, 1.0F));
    LOG(std::islessequal(x, 1.0F)), LOG(std::isunordered(x, 1.0F)),
        LOG(std::islessgreater(x, 0.0F));
  }
}

// Rounded, since the host's last bit may differ.
CASE(elementary_functions) {
  const float x = static_cast<float>(in[0] % 100 + 1) / 16;
  int exponent = 0;
  for (const float y : {std::sin(x), std::exp(x), std::log(x), std::tanh(x), std::atan2(x, 2.0F),
                        std::fma(x, x, 1.0F), std::frexp(x, &exponent)}) {
    LOG(std::lround(y * 64));
  }
  LOG(exponent);
}

CASE(powers) { LOG(std::pow(in[0] % 10, 3)), LOG(std::lround(100 * std::cbrt(in[1]))); }
