// Objects as users meet them: linked with C by the host's compiler, and run on the device "cpu".
#include <unistd.h>

#include "common/dice.h"
#include "common/process.h"
#include "common/testing.h"
#include "device/cpu/program.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

class X86 : public ::testing::Test {
 protected:
  std::string compile(std::vector<std::string> arguments, const std::string& name,
                      const char* target = "x86-64-v1") {
    std::string output = scratch_.path(name);
    arguments.insert(arguments.begin(), {"compile", "--target", target, "-o", output});
    const ProcessResult result = run_heddle(arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    return output;
  }

  /// Links, with no word from the linker, and returns what the program prints.
  std::string link_and_run(std::vector<std::string> inputs) {
    link(std::move(inputs), "program");
    const ProcessResult result = run_process({scratch_.path("program")});
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

  std::string link(std::vector<std::string> inputs, const std::string& name) {
    inputs.insert(inputs.begin(),
                  {"gcc", "-O1", "-Wl,--fatal-warnings", "-o", scratch_.path(name)});
    const ProcessResult result = run_process(inputs);
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.err, "");
    return scratch_.path(name);
  }

  ProcessResult run_on_cpu(std::string_view source, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"run", scratch_.write("f.cpp", source), "--device", "cpu", "--out",
                               scratch_.path("out") + ":4096"});
    return run_heddle(more);
  }

  ScratchFolder scratch_;
};

constexpr std::string_view kLibrary = R"(
  #include <stdint.h>
  extern "C" {
  int counter = 5;
  int zeros[1000];
  extern const int kTable[] = {10, 20, 30};
  const int* chosen = &kTable[1];
  double host_sum(signed char, unsigned short, int, long, int, int, int, float, double, float, float,
                  float, float, float, float, double, bool);
  void host_inspect(void*, unsigned long alignment);
  int host_depth();

  long many(bool a, signed char b, unsigned char c, short d, int e, long f, unsigned short g, int h) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
  }
  double floats(float a, double b, float c, double d, float e, double f, float g, double h, float i,
                double j, int k) {
    return a - b + c - d + e - f + g - h + i * j + k;
  }
  _Float16 halves(_Float16 a, int b, _Float16 c) { return a * c + b; }
  double call_back(int x) {
    return x + host_sum(-x, -x, 3, 4, 5, 6, 7, 1, 2, 3, 4, 5, 6, 7, 8, 0.5, x > 0) + x;
  }
  int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
  int step() { return zeros[999] += ++counter + *chosen++; }
  int frames(int n) {
    alignas(4096) char page[100000];
    alignas(32) char small[3];
    page[n] = small[1] = n;
    host_inspect(page, 4096);
    host_inspect(small, 32);
    return (n == 0 ? host_depth() : frames(n - 1)) + page[n] - small[1];
  }
  void slide(char* text, long by, unsigned long count) { __builtin_memmove(text + by, text, count); }
  })";

constexpr std::string_view kCaller = R"(
  #include <execinfo.h>
  #include <stdbool.h>
  #include <stdio.h>
  #include <stdlib.h>
  extern int counter, zeros[1000];
  extern const int kTable[];
  long many(bool, signed char, unsigned char, short, int, long, unsigned short, int);
  double floats(float, double, float, double, float, double, float, double, float, double, int);
  _Float16 halves(_Float16, int, _Float16);
  double call_back(int);
  int fibonacci(int), step(void), frames(int);
  void slide(char*, long, unsigned long);

  double host_sum(signed char a, unsigned short b, int c, long d, int e, int f, int g, float h,
                  double i, float j, float k, float l, float m, float n, float o, double p, bool q) {
    return a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q;
  }
  void host_inspect(void* pointer, unsigned long alignment) {
    if ((unsigned long)pointer % alignment || (unsigned long)__builtin_frame_address(0) % 16) abort();
  }
  int host_depth(void) {
    void* callers[100];
    return backtrace(callers, 100);
  }
  int main(void) {
    printf("%ld ", many(true, -2, 200, -4, -5, 1L << 40, 60000, -8));
    printf("%g %g ", floats(1, 2, 3, 5, 8, 13, 21, 34, 0.5f, 7, 100), (double)halves(1.5, 2, 3));
    printf("%.1f %d ", call_back(1), fibonacci(20));
    counter += 100;
    step();
    printf("%d ", step());
    printf("%d %d %d ", counter, zeros[999], kTable[2]);
    printf("%d ", frames(7) - frames(0));
    char text[] = "abcdefghijklmnopqrstuvwxyz";
    slide(text, 3, 19);
    slide(text + 2, -2, 5);
    puts(text);
  })";

constexpr std::string_view kPrinted =
    "6597070187148 82.5 6.5 65598.5 6765 263 107 263 30 7 cabcdcdefghijklmnopqrswxyz\n";

TEST_F(X86, KeepsTheCallingConventionInEveryFormOfOutput) {
  const std::string source = scratch_.write("library.cpp", kLibrary);
  const std::string caller = link({"-c", scratch_.write("main.c", kCaller)}, "main.o");
  const std::string witness = link({"-c", "-O0", source}, "host.o");
  ASSERT_EQ(link_and_run({caller, witness}), kPrinted);

  EXPECT_EQ(link_and_run({caller, compile({source, "-O0"}, "o0.o")}), kPrinted);
  const std::string object = compile({source}, "o2.o");
  EXPECT_EQ(link_and_run({caller, object, "-no-pie"}), kPrinted);
  EXPECT_EQ(link_and_run({caller, link({"-shared", "-Wl,-z,text", object}, "shared.so")}),
            kPrinted);
  EXPECT_EQ(link_and_run({caller, compile({source, "--emit", "asm"}, "text.s")}), kPrinted);
  const std::string low = compile({source, "--emit", "low"}, "low.loom");
  EXPECT_EQ(link_and_run({caller, compile({low}, "low.o")}), kPrinted);
}

/// Every class of System V, each as a type with `T make(long)` and `long fold(T)`.
constexpr uint64_t kTypeCount = 22;
constexpr std::string_view kTypes = R"(
  #define TYPE(name, members, made, folded)                     \
    struct name members;                                        \
    static name make(name*, long x) { return made; }            \
    static long fold(const name& v) { return folded; }
  #define LIST(...) {__VA_ARGS__}
  TYPE(T0, { char a[3]; }, LIST({char(x), 2, char(x >> 8)}), v.a[0] + 3 * v.a[2])
  TYPE(T1, { float a; float b; float c; }, LIST(x % 99 * 1.f, 2, x % 7 * 1.f), v.a + 3 * v.b + 5 * v.c)
  TYPE(T2, { double a; int b; }, LIST(x % 999 * 1., int(x)), long(v.a) + 3L * v.b)
  TYPE(T3, { int a; float b; double c; }, LIST(int(x), x % 9 * 1.f, x % 77 * 1.), v.a + long(v.b + 9 * v.c))
  TYPE(T4, { long a; long b; }, LIST(x, x / 3), v.a - 5 * v.b)
  TYPE(T5, { long a; double b; short c; }, LIST(x, 7, short(x)), v.a + long(v.b) * v.c)
  TYPE(T6, { char a; [[gnu::packed]] int b; }, LIST(char(x), int(x)), v.a + 7L * v.b)
  TYPE(T7, { alignas(16) long a; long b; long c; }, LIST(x, 1, x / 5), v.a + v.b - v.c)
  TYPE(T8, { unsigned a : 5; float b; }, LIST(unsigned(x & 31), x % 5 * 1.f), v.a + long(v.b))
  TYPE(T9, { long a; ~T9() {} }, LIST(x), v.a)
  TYPE(T10, {}, {}, 1)
  using T11 = signed char; using T12 = unsigned short; using T13 = long; using T14 = double;
  template <typename T> static T make(T*, long x) { return T(x % 1000 * 99); }
  template <typename T> static long fold(T v) { return v; }
  using T15 = __int128;
  static T15 make(T15*, long x) { return T15(x) << 70 | x / 3; }
  static long fold(T15 v) { return long(v >> 68) - long(v); }
  #define VECTOR(name, lane, bytes)                                      \
    typedef lane name __attribute__((vector_size(bytes)));               \
    static name make(name*, long x) {                                    \
      name v{};                                                          \
      for (int i = 0; i < bytes / sizeof(lane); ++i) v[i] = x % 50 + i;  \
      return v;                                                          \
    }                                                                    \
    static long fold(name v) { return v[0] + 3 * v[bytes / sizeof(lane) - 1]; }
  VECTOR(T16, char, 4) VECTOR(T17, short, 8) VECTOR(T18, float, 16)
  TYPE(T19, { T18 a; }, LIST(make((T18*)0, x)), fold(v.a))
  VECTOR(T20, int, 32) VECTOR(T21, short, 64)
  #define MAKE(type, x) make((type*)0, x)
)";

/// Sixty functions of the first so many types, and `call_all`, which calls some through pointers.
std::pair<std::string, std::string> random_callees_and_callers(uint64_t types) {
  Dice dice(1);
  std::string callees(kTypes);
  std::string callers(kTypes);
  std::string calls;
  for (uint64_t i = 0; i < 60; ++i) {
    const std::string result = fmt::format("T{}", i % kTypeCount);
    std::string parameters, sum = "1", arguments;
    for (uint64_t k = 0, count = 1 + dice.below(14); k < count; ++k) {
      // Some have floats alone, so that those registers run out.
      const uint64_t type = i % 10 == 9 ? 17 + dice.below(types - 17) : dice.below(types);
      parameters += fmt::format("{}T{} p{}", k == 0 ? "" : ", ", type, k);
      arguments += fmt::format("{}MAKE(T{}, x + {})", k == 0 ? "" : ", ", type, dice.below(99999));
      sum += fmt::format(" + {} * fold(p{})", k + 1, k);
    }
    const std::string head = fmt::format("extern \"C\" {} f{}({})", result, i, parameters);
    callees += fmt::format("{} {{ return MAKE({}, {}); }}\n", head, result, sum);
    callers += fmt::format("{0};\nextern decltype(f{1})* pointer{1};\n", head, i);
    // Whichever of the two the host compiles supplies the pointer.
    for (std::string* source : {&callers, &callees}) {
      *source +=
          fmt::format("#ifdef HOST\n[[gnu::weak]] decltype(f{0})* pointer{0} = f{0};\n#endif\n", i);
    }
    calls += fmt::format("*out++ = fold({}{}({}));\n", i % 3 == 0 ? "pointer" : "f", i, arguments);
  }
  return {callees, callers + "extern \"C\" void call_all(long x, long* out) {" + calls + "}"};
}

TEST_F(X86, PassesEveryTypeAsTheHostsCompilerDoes) {
  const std::string main = scratch_.write("main.c", R"(
    #include <stdio.h>
    void call_all(long, long*);
    int main(void) {
      long out[60];
      call_all(1234, out);
      for (int i = 0; i < 60; ++i) printf("%ld\n", out[i]);
    })");
  // Our calls cannot put the last two types on the stack.
  for (const bool calls_us : {true, false}) {
    const auto [callees, callers] = random_callees_and_callers(kTypeCount - (calls_us ? 0 : 2));
    const std::string callee = scratch_.write("callee.cpp", callees);
    const std::string caller = scratch_.write("caller.cpp", callers);
    for (const bool has_avx2 : {false, true}) {
      if (has_avx2 && !__builtin_cpu_supports("avx2")) continue;
      const char* const target = has_avx2 ? "x86-64" : "x86-64-v1";
      const char* const level = has_avx2 ? "-mavx2" : "-mno-avx";
      const auto by_host = [&](const std::string& source, const char* name) {
        return link({"-c", "-O0", "-fno-exceptions", "-Wno-psabi", "-DHOST", level, source}, name);
      };
      const std::string host_callee = by_host(callee, "host_callee.o");
      const std::string host_caller = by_host(caller, "host_caller.o");
      const std::string ours = compile({calls_us ? callee : caller}, "ours.o", target);
      EXPECT_EQ(link_and_run({main, ours, calls_us ? host_caller : host_callee}),
                link_and_run({main, host_caller, host_callee}))
          << target << (calls_us ? ", called" : ", calling");
    }
  }
}

TEST_F(X86, UsesTheFunctionPointersAndGlobalsOfOtherObjects) {
  const std::string source = scratch_.write("f.cpp", R"(
    extern int theirs[3];
    int* last = &theirs[2];
    static int twice(int x) { return 2 * x; }
    extern "C" int apply(int (*f)(int), int x) { return (f ? f : twice)(x + theirs[1]++) + *last; })");
  const std::string caller = scratch_.write("main.c", R"(
    #include <stdio.h>
    int theirs[3] = {0, 10, 500}, apply(int (*)(int), int);
    static int negate(int x) { return -x; }
    int main(void) {
      int first = apply(negate, 1);
      printf("%d %d", first, apply(0, 1));
    })");
  for (const char* level : {"-O0", "-O2"}) {
    EXPECT_EQ(link_and_run({caller, compile({source, level}, "f.o")}), "489 524");
  }
  EXPECT_EQ(link_and_run({caller, compile({source, "--emit", "asm"}, "f.s")}), "489 524");
  const std::string low = compile({source, "--emit", "low"}, "f.loom");
  EXPECT_EQ(link_and_run({caller, compile({low}, "f.o")}), "489 524");
  EXPECT_TRUE(contains(run_on_cpu("extern int theirs[9]; void f(int* p) { *p = theirs[5]; }").err,
                       "'theirs' is used, but not defined"));
}

TEST_F(X86, RefusesWhatAnotherObjectWouldMisread) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"void log(int, ...);\nvoid f() { log(1, 2); }", "a variable number of arguments"},
      {"void g(void (*)()); static void h() {}\nvoid f() { g(h); }", "a function pointer"},
      {"struct S { int a[9000]; };\nint f(S s) { return s.a[1]; }", "36000 bytes by value"},
      {"static void h() {}\nauto f() { return h; }", "cannot return a function pointer"},
      {"typedef int V __attribute__((vector_size(64))); void g(V);\nvoid f(V* v) { g(*v); }",
       "aligned to more than 16 bytes"},
  };
  for (const auto& [source, message] : cases) {
    const ProcessResult result = run_heddle({"compile", scratch_.write("f.cpp", source), "--target",
                                             "x86-64", "-o", scratch_.path("f.o")});
    EXPECT_EQ(result.status, 1) << source;
    EXPECT_TRUE(contains(result.err, "f.cpp:2:"));
    EXPECT_TRUE(contains(result.err, message));
  }
}

TEST_F(X86, MovesAndFillsEverySizeAsTheCLibraryDoes) {
  const std::string source = scratch_.write("moves.cpp", R"(
    extern "C" void move(char* to, char* from, long size) { __builtin_memmove(to, from, size); }
    extern "C" void fill(char* to, char byte, long size) { __builtin_memset(to, byte, size); })");
  const std::string caller = scratch_.write("main.c", R"(
    #include <stdio.h>
    #include <string.h>
    void move(char*, char*, long), fill(char*, char, long);
    int main(void) {
      int right = 0;
      for (long size = 0; size < 600; ++size) {
        for (long by = -40; by < 40; ++by) {
          char ours[1500], theirs[1500];
          for (int i = 0; i < 1500; ++i) ours[i] = theirs[i] = i * 7 + i / 256;
          long to = 50 + (by == 39 ? 700 : by);
          move(ours + to, ours + 50, size);
          memmove(theirs + to, theirs + 50, size);
          right += memcmp(ours, theirs, sizeof ours) == 0;
          fill(ours + to, by, size);
          memset(theirs + to, by, size);
          right += memcmp(ours, theirs, sizeof ours) == 0;
        }
      }
      printf("%d", right);
    })");
  EXPECT_EQ(link_and_run({caller, compile({source}, "moves.o")}), "96000");
}

TEST_F(X86, PassesVectorsOf16BytesInRegisters) {
  const std::string type = "typedef float V __attribute__((vector_size(16)));";
  const std::string source = scratch_.write("vectors.cpp", type + R"(
    extern "C" V theirs(int, V, float, V);
    extern "C" [[gnu::noinline]] V twice(V a) { return a + a; }
    extern "C" V ours(V a, int n, float x, V b) { return theirs(n, twice(a), x, b) - a; })");
  const std::string caller = scratch_.write("main.c", type + R"(
    int printf(const char*, ...);
    V ours(V, int, float, V);
    V theirs(int n, V a, float x, V b) { return a * b + x * n; }
    int main(void) {
      V v = ours((V){1, 2, 3, 4}, 4, 0.5f, (V){10, 20, 30, 40});
      printf("%g %g %g %g", v[0], v[1], v[2], v[3]);
    })");
  for (const char* level : {"-O0", "-O2"}) {
    EXPECT_EQ(link_and_run({caller, compile({source, level}, "vectors.o")}), "21 80 179 318");
  }
}

TEST_F(X86, ExportsAPipelineAsAFunction) {
  const std::string object =
      compile({source_path("examples/mix/mix.cpp"), source_path("examples/mix/mix.loom")}, "mix.o");
  const std::string caller = scratch_.write("main.c", R"(
    #include <stdio.h>
    enum { kCount = 8192 };
    _Alignas(64) int a[kCount], b[kCount], c[kCount];
    int mix_all(const int*, const int*, int*);
    int main(void) {
      for (int i = 0; i < kCount; ++i) a[i] = i * i, b[i] = 7 - i;
      int wrong = mix_all(a, b, c);
      for (int i = 0; i < kCount; ++i) wrong += c[i] != 3 * a[i] - b[i];
      printf("%d %d", wrong, c[kCount - 1]);
    })");
  EXPECT_EQ(link_and_run({caller, object}), "0 201285627");
}

TEST_F(X86, AlignsTheGlobalsOfAnExportedPipeline) {
  const std::string worker = scratch_.write("mix.cpp", R"(
    extern "C" void mix(const int*, const int*, int* out) {
      alignas(1024) static int state;
      int* volatile address = &state;
      for (int i = 0; i < 256; ++i) out[i] = (long)address % 1024;
    })");
  const std::string caller = scratch_.write("main.c", R"(
    int a[8192], c[8192], mix_all(int*, int*, int*);
    int at_depth(int n) {
      volatile char padding[64 * n + 1];
      padding[0] = 0;
      return mix_all(a, a, c) + c[0] + padding[0];
    }
    int main(void) { __builtin_printf("%d %d", at_depth(0), at_depth(1)); })");
  const std::string object = compile({worker, source_path("examples/mix/mix.loom")}, "mix.o");
  EXPECT_EQ(link_and_run({caller, object}), "0 0");
}

TEST_F(X86, PrintsAndAssertsWhenLinkedAndOnTheDevice) {
  constexpr std::string_view kSource = R"(
    #include <assert.h>
    #include <stdio.h>
    extern "C" void f(int* p, int n) {
      for (int i = 0; i < n; ++i) printf("%d %.2f %s %ld%%\n", p[i] - i, i / 4., &"ab"[i], 1L << 40);
      assert(n < 2);
    })";
  const std::string text = "0 0.00 ab 1099511627776%\n-1 0.25 b 1099511627776%\n";
  const ProcessResult ran = run_on_cpu(kSource, {"--value", "2"});
  EXPECT_EQ(ran.out, text);
  EXPECT_EQ(ran.status, 1);
  EXPECT_TRUE(contains(ran.err, "f.cpp:6: error: assertion failed: n < 2"));

  const std::string caller = scratch_.write("main.c", R"(
    #include <stdio.h>
    void f(int*, int);
    int main(void) { int p[2] = {0}; setbuf(stdout, 0); f(p, 2); })");
  const ProcessResult linked =
      run_process({link({caller, compile({scratch_.write("f.cpp", kSource)}, "f.o")}, "program")});
  EXPECT_EQ(linked.out, text);
  EXPECT_TRUE(contains(linked.err, "f.cpp:6: f: Assertion"));
}

TEST_F(X86, RunsLowIrThatAUserHasEdited) {
  const std::string source = scratch_.write("f.cpp", R"(
    extern "C" int f(float* out, float x, int n) { out[0] = x; return out[0] * n - 1234; })");
  std::string text = must(read_text_file(compile({source, "--emit", "low"}, "f.loom")));
  text.replace(text.find("subss"), 3, "add");
  const ProcessResult result =
      run_heddle({"run", scratch_.write("edited.loom", text), "--device", "cpu", "--out",
                  scratch_.path("out") + ":4", "--value", "2.5", "--value", "-1000"});
  EXPECT_EQ(result.out + result.err, "-1266\n");
}

TEST_F(X86, SelectsWhatTheProcessorDoesInOneInstruction) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"return p[n + 3];", "movl\t12(%rdi,%rsi,4), %eax"},
      {"p[2] += 7; return 0;", "addl\t$7, 8(%rdi)"},
      {"return int(n) * 5;", "leal\t(%rsi,%rsi,4), %eax"},
      {"return p[1] > 9 ? n : 4;", "cmpl\t$9, 4(%rdi)"},
      {"return p[0] < p[1] ? p[0] : p[1];", "cmov"},
      {"return unsigned(n) << 3 | unsigned(n) >> 29;", "roll\t$3"},
      {"return n / 10;", "imulq"},
      {"do n = p[n]; while (n > 0); return 1;", ".balign\t32\n.L"},
  };
  std::string source;
  for (const auto& [body, text] : cases) {
    source += fmt::format("extern \"C\" int f{}(int* p, long n) {{ {} }}\n", source.size(), body);
  }
  const std::string listing =
      must(read_text_file(compile({scratch_.write("f.cpp", source), "--emit", "asm"}, "f.s")));
  for (const auto& [body, text] : cases) EXPECT_TRUE(contains(listing, text)) << body;
}

TEST_F(X86, RefusesLowIrThatItCannotEncode) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"%v = popcntq %p : reg<x86.gpr>", "unknown instruction 'popcntq'"},
      {"%v = cmpq %p, %p : reg<x86.gpr>", "unknown instruction 'cmpq'"},
      {"%v = movl %p, %p, 3, 0 : reg<x86.gpr>", "1, 2, 4 or 8"},
      {"movb.imm %p, 128, 0", "from -128 to 127"},
      {"%v = addss %p, %p : reg<x86.float>", "does not take these operands"},
      {"%v = mov.vector 1, 2, 3, 4 : reg<x86.ymm>", "unknown register class"},
  };
  for (const auto& [line, message] : cases) {
    const std::string text =
        fmt::format("low.func.def public @f(%p: reg<x86.gpr>) asm {{\n  {}\n  return\n}}\n", line);
    const ProcessResult result = run_heddle({"compile", scratch_.write("f.loom", text), "--target",
                                             "x86-64-v1", "-o", scratch_.path("f.o")});
    EXPECT_EQ(result.status, 1) << line;
    EXPECT_TRUE(contains(result.err, "f.loom:2:3"));
    EXPECT_TRUE(contains(result.err, message));
  }
}

TEST_F(X86, ReportsWhatAKernelDidWrong) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"p[0] = *(volatile int*)long(p[1]);", "'f' read through a null pointer"},
      {"p[1024 + p[0]] = 1;", "'f' wrote at offset 4096 of a buffer of 4096 bytes"},
      {"p[0] = p[p[1] - 1];", "'f' read at offset -4 of a buffer"},
      {"p[0] = *(int*)(0x1234567812345678 + p[0]);", "a pointer that holds no address"},
      {"static const int k[2] = {1, 2}; ((volatile int*)k)[p[0]] = 1;", "wrote to a constant"},
      {"p[0] = 7 / p[1];", "'f' divided by zero"},
      {"volatile int x[30000]; x[p[0]] = 1; f(p); p[1] = x[p[0]];", "overflowed its stack"},
      {"void elsewhere(); elsewhere();", "'elsewhere' is called, but not defined"},
      {"if (p[0] == 0) __builtin_trap();", "f.cpp:1: error: "},
      {"__builtin_printf(\"%s.\", (char*)long(p[0] + 8));", "through a null pointer"},
      {"__builtin_printf(\"%f\", 1e300); volatile int x[30000]; x[p[0]] = 1; f(p); p[1] = x[0];",
       "overflowed its stack"},
      {"for (;;) __builtin_printf(\"%d\", p[0]);", "did not finish within 300 ms"},
      {"for (volatile int* q = p; *q == 0;) {}", "did not finish within 300 ms"},
  };
  for (const auto& [body, message] : cases) {
    const bool is_endless = body.starts_with("for");
    const ProcessResult result =
        run_on_cpu(fmt::format("extern \"C\" void f(int* p) {{ {} }}", body),
                   {"--timeout", is_endless ? "300" : "60000"});
    EXPECT_EQ(result.status, 1) << body;
    EXPECT_TRUE(contains(result.err, message));
  }
}

TEST_F(X86, RunsAnImageThatIsLargerThanAnNpusStream) {
  const ProcessResult result =
      run_on_cpu("static int table[9000000] = {7}; int f(int* p) { return table[*p]++; }");
  EXPECT_EQ(result.out, "7\n") << result.err;
}

TEST_F(X86, NeverHasAPageThatIsBothWritableAndExecutable) {
  const Bytes object = must(read_file(compile({scratch_.write("l.cpp", kLibrary)}, "l.o")));
  const auto program = must(device::cpu::Program::load(object, false));
  const auto address = std::bit_cast<uintptr_t>(must(program->find_kernel("step")));
  const std::string maps = run_process({"cat", fmt::format("/proc/{}/maps", getpid())}).out;
  int found = 0;
  for (const std::string_view line : split(trim(maps), '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    const auto end = [&](int which) {
      return std::stoull(std::string(split(words[0], '-')[which]), nullptr, 16);
    };
    if (address < end(0) || address >= end(1)) continue;
    EXPECT_EQ(words[1], "r-xp");
    ++found;
  }
  EXPECT_EQ(found, 1);
}

// `int f(int x) { return 3 * x + 1; }`
TEST_F(X86, Version1StillRuns) {
  const ProcessResult result =
      run_heddle({"run", source_path("tests/x86/version-1.o"), "--value", "5"});
  EXPECT_EQ(result.out, "16\n") << result.err;
}

TEST_F(X86, RefusesAvx2CodeOnAProcessorWithoutIt) {
  const std::string source = scratch_.write("f.cpp", "extern \"C\" int f() { return 1; }");
  const std::string path = scratch_.path("f.o");
  ASSERT_EQ(run_heddle({"compile", source, "--target", "x86-64", "-o", path}).status, 0);
  EXPECT_TRUE(fails_with(device::cpu::Program::load(must(read_file(path)), false), "needs AVX2"));
}

TEST_F(X86, LoadsOrRefusesAnyDamagedObject) {
  const Bytes object = must(read_file(compile({scratch_.write("l.cpp", kLibrary)}, "l.o")));
  size_t refused = 0;
  for (size_t at = 0; at < object.size(); ++at) {
    Bytes damaged = object;
    damaged[at] ^= 0x81;
    refused += device::cpu::Program::load(damaged, true).ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 100U);
}

}  // namespace
}  // namespace heddle::testing
