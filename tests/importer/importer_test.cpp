#include "import/cxx/importer.h"

#include <array>
#include <map>
#include <random>

#include "common/process.h"
#include "common/testing.h"
#include "interp/interpreter.h"
#include "ir/link.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "programs/case.h"
#include "runtime/runtime.h"
#include "support/file.h"

namespace heddle::cxx {
namespace {

using testing::contains;
using testing::fails_with;
using testing::must;

using ModulePointer = std::unique_ptr<ir::Module>;

Result<ModulePointer> import(const Request& request) {
  auto module = std::make_unique<ir::Module>();
  Status status;
  heddle_import_cxx(request, *module, status);
  HEDDLE_TRY(std::move(status));
  return module;
}

Result<ModulePointer> import_text(std::string_view text) { return import({"a.cpp", text}); }

template <typename T>
interp::Argument memory_of(T& object) {
  return {{reinterpret_cast<uint8_t*>(&object), sizeof object}};
}

// The programs, against the host's compiler.

struct Case {
  std::string name;
  void (*function)(const uint32_t*, Log*);
  int runs;
};

/// By the name of the file.
std::map<std::string, std::vector<Case>>& cases() {
  static std::map<std::string, std::vector<Case>> all;
  return all;
}

using Input = std::array<uint32_t, kInputWords>;

Input random_input(int seed) {
  std::mt19937 random(seed);
  Input input;
  for (uint32_t& word : input) word = random();
  return input;
}

void expect_same(const Log& actual, const Log& expected) {
  ASSERT_LE(expected.count, kLogEntries);
  for (size_t i = 0; i < expected.count; ++i) {
    ASSERT_EQ(actual.entries[i], expected.entries[i]) << "entry " << i;
  }
  ASSERT_EQ(actual.count, expected.count);
}

Log simulate(const std::string& ir_text, const std::string& entry, const char* level, Input input) {
  const testing::ScratchFolder folder;
  Log log{};
  const std::string log_file = folder.write("log.bin", text_of(memory_of(log).memory));
  const testing::ProcessResult result = testing::run_heddle(
      {"run", folder.write("program.loom", ir_text), "--entry", entry, "--device", "sim", level,
       "--in", folder.write("in.bin", text_of(memory_of(input).memory)), "--inout", log_file});
  EXPECT_EQ(result.status, 0) << result.err;
  return load_bytes<Log>(must(read_file(log_file)).data());
}

class Program : public ::testing::TestWithParam<std::string> {};

TEST_P(Program, AgreesWithTheHostCompiler) {
  const std::string text = must(read_text_file(GetParam()));
  const ModulePointer module = must(import({GetParam(), text}));
  must(ir::verify(*module));
  const std::string printed = ir::print(*module, {.locations = true});
  must(runtime::link_library(*module));
  runtime::replace_by_calls(*module);

  const std::vector<Case>& file_cases = cases()[testing::test_name_of(GetParam())];
  ASSERT_FALSE(file_cases.empty());
  for (const Case& test : file_cases) {
    for (int seed = 0; seed < test.runs && !HasFailure(); ++seed) {
      SCOPED_TRACE(fmt::format("{}, seed {}", test.name, seed));
      Input input = random_input(seed);
      Log expected{};
      test.function(input.data(), &expected);

      Log interpreted{};
      const interp::Argument arguments[] = {memory_of(input), memory_of(interpreted)};
      must(interp::run(*module->find_function(test.name), arguments));
      expect_same(interpreted, expected);

      if (seed > 0) continue;
      for (const char* level : {"-O0", "-O2"}) {
        SCOPED_TRACE(level);
        expect_same(simulate(printed, test.name, level, input), expected);
      }
    }
  }
}

std::vector<std::string> program_files() {
  const std::string folder = testing::source_path("tests/importer/programs");
  std::vector<std::string> files = testing::list_folder(folder, ".cpp");
  for (const std::string& file : testing::list_folder(folder, ".c")) files.push_back(file);
  return files;
}

INSTANTIATE_TEST_SUITE_P(Importer, Program, ::testing::ValuesIn(program_files()),
                         [](const auto& file) { return testing::test_name_of(file.param); });

// Several sources, and the options.

/// Links the sources and gives the result of `int f(int)`.
int32_t run_f(std::initializer_list<Request> requests, int32_t argument) {
  std::vector<ModulePointer> modules;
  std::vector<const ir::Module*> pointers;
  for (const Request& request : requests) {
    pointers.push_back(modules.emplace_back(must(import(request))).get());
  }
  const ModulePointer linked = must(ir::link(pointers));
  must(ir::verify(*linked));
  const interp::Argument arguments[] = {{.bits = static_cast<uint32_t>(argument)}};
  return static_cast<int32_t>(must(interp::run(*linked->find_function("f"), arguments))[0]);
}

TEST(Importer, LinksSourcesByName) {
  const std::string header = R"(
    namespace dsp {
      int scale(int);
      int scale(short);
      extern const int taps[3];
      struct Filter { Filter(int); int apply(int) const; int gain; static int made; };
    }
    template <typename T> T twice(T);
    inline int& shared_count() { static int count; return count; }
    inline int ticket = ++shared_count();
    int plain(int);
    extern "C" int from_c(int);
    extern int table[2];
    static int hidden();
  )";
  const std::string user = header + R"(
    static int hidden() { return 1; }
    int f(int x) {
      ++shared_count();
      const int sum = dsp::scale(x) + dsp::scale(short(x)) + dsp::Filter(2).apply(1) + twice(x);
      return sum + plain(table[1]) + hidden() + from_c(1) + dsp::Filter::made + ticket;
    })";
  const std::string provider = header + R"(
    static int hidden() { return 5000; }
    int dsp::scale(int x) { return x * 10; }
    int dsp::scale(short x) { return x * 100; }
    const int dsp::taps[3] = {1, 2, 3};
    int dsp::Filter::made = 0;
    dsp::Filter::Filter(int g) : gain(g) { ++made; }
    int dsp::Filter::apply(int i) const { return gain * taps[i]; }
    template <typename T> T twice(T x) { return x + x; }
    template int twice(int);
    int table[2] = {0, 7};
    int plain(int x) { return x + hidden() + 10000 * shared_count(); })";
  EXPECT_EQ(
      run_f({{"a.cpp", user}, {"b.cpp", provider}, {"c.c", "int from_c(int x) { return -x; }"}}, 3),
      30 + 300 + 4 + 6 + (7 + 5000 + 20000) + 1 - 1 + 1 + 1);
}

TEST(Importer, CallsThroughPointersAndVirtualFunctionsAcrossSources) {
  const std::string header = R"(
    struct Base { virtual ~Base() = default; virtual int get(int); virtual int other() { return 1; } };
    Base* made_there();
    int call_there(Base&, int (*)(int));
    int (*pointer_there())(int);
    int shared(int);
    extern "C" int apply_in_c(int (*)(int), int);
    static int own(int x) { return x * SCALE; }
  )";
  const std::string user = "#define SCALE 2\n" + header + R"(
    namespace { struct Derived : Base { int other() override { return 20; } }; }
    int f(int x) {
      Derived derived;
      made_there()->~Base();
      return call_there(derived, own) + made_there()->other() + apply_in_c(pointer_there(), x) +
             (pointer_there() != own) + call_there(derived, shared);
    })";
  const std::string provider = "#define SCALE 1000\n" + header + R"(
    namespace { struct Derived : Base { int other() override { return 300; } }; }
    int Base::get(int x) { return x + other(); }
    Base* made_there() { static Derived all[2]; static int next; return &all[next++]; }
    int call_there(Base& b, int (*p)(int)) { return p == shared ? 50000 : b.get(p(2)); }
    int (*pointer_there())(int) { return own; }
    int shared(int x) { return x; })";
  const Request c = {"c.c", "int apply_in_c(int (*p)(int), int x) { return p(x); }"};
  EXPECT_EQ(run_f({{"a.cpp", user}, {"b.cpp", provider}, c}, 3), 24 + 300 + 3000 + 1 + 50000);
}

TEST(Importer, InitializesAnotherSourcesGlobalsFirst) {
  const char* user = R"(
    namespace other { extern int square; }
    int twice = 2 * other::square;
    int f(int x) { return x + twice + other::square++; })";
  const char* provider = "static int side = 7; namespace other { int square = side * side; }";
  EXPECT_EQ(run_f({{"a.cpp", user}, {"b.cpp", provider}}, 1), 1 + 98 + 49);
  EXPECT_EQ(run_f({{"b.cpp", provider}, {"a.cpp", user}}, 1), 1 + 98 + 49);
}

TEST(Importer, TakesIncludePathsAndDefines) {
  const testing::ScratchFolder folder;
  folder.write("beside.h", "constexpr int kBeside = 100;");
  const std::string text =
      "\xef\xbb\xbf#include \"beside.h\"\r\n#include <heddle/error.h>\r\n#include <case.h>\r\n"
      "int f(int x) {\treturn x + kBeside + kInputWords + WIDTH + FLAG + __HEDDLE__; }";
  const Request request = {folder.path("a.cpp"),
                           text,
                           {testing::source_path("tests/importer/programs")},
                           {"WIDTH=20", "FLAG"}};
  EXPECT_EQ(run_f({request}, 1000), 1000 + 100 + 64 + 20 + 1 + 1);
}

// Size.

/// `pattern` for each number below `count`.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

int32_t run_body(const std::string& body, int32_t argument) {
  return run_f({{"a.cpp", "int f(int x) { int y = 0; " + body + " return y; }"}}, argument);
}

TEST(Importer, TakesLongChains) {
  EXPECT_EQ(run_body(repeated("if (x == {0}) y = 2 * {0}; else ", 1000) + "y = -1;", 900), 1800);
  EXPECT_EQ(run_body("switch (x) {" + repeated("case {}: ++y;", 1000) + "}", 300), 700);
  EXPECT_EQ(run_body("switch (x) {" + repeated("case {0}: y = {0}; break;", 1000) + "}", 77), 77);
  EXPECT_EQ(run_body("y = x" + repeated(" + x", 4000) + ";", 2), 8002);
  EXPECT_EQ(run_body("y = " + repeated("x == {0} ? {0} : ", 300) + "-1;", 250), 250);
  EXPECT_EQ(run_body(repeated("if (x > {}) {{ ++y;", 300) + repeated("}}", 300), 280), 280);
  EXPECT_EQ(run_body("static const int t[] = {" + repeated("{},", 40000) + "}; y = t[x];", 39000),
            39000);
}

TEST(Importer, RefusesStatementsPastTheLimit) {
  for (const char* link : {"!", "x + ", "x, ", "(int)"}) {
    EXPECT_TRUE(fails_with(import_text("int f(int x) { return " + repeated(link, 100000) + "x; }"),
                           "this statement has more than 65536 tokens"));
  }
  EXPECT_TRUE(
      fails_with(import_text("int x = " + repeated("(", 100000)), "nesting level exceeded"));
}

// Refusals.

TEST(Importer, RefusesWhatItCannotCompile) {
  const std::pair<const char*, const char*> refusals[] = {
      {"int f() { return y; }", "1:18: error: use of undeclared identifier 'y'"},
      {"#include <nowhere.h>", "1:10: error: 'nowhere.h' file not found"},
      {"int* f() { return new int; }", "1:19: error: heap allocation is not supported"},
      {"void f() { throw 1; }", "1:12: error: exceptions are not supported"},
      {"void f() { try {} catch (...) {} }", "1:12: error: exceptions are not supported"},
      {"void f() { asm(\"nop\"); }", "1:12: error: inline assembly is not supported"},
      {"void f(long double* x) { *x += 1; }", "error: the type 'long double' is not"},
      {"void f(int n) { int a[n]; }", "1:21: error: arrays of variable length"},
      {"void f() { char a[1L << 40]; }", "1:17: error: this object has 1099511627776 bytes"},
      {"#include <stdarg.h>\nvoid f(int n, ...) { va_list v; va_start(v, n); }",
       "2:33: error: reading the arguments of '...'"},
      {"struct A {}; struct B : virtual A {}; void f() { B b; }", "error: virtual base classes"},
      {"struct A { virtual ~A(); }; struct B : A {}; B* f(A* a) { return dynamic_cast<B*>(a); }",
       "1:66: error: run-time type information"},
      {"void f(int* p) { delete p; }", "1:18: error: heap allocation is not supported"},
      {"static int g(); int f() { return g(); }", "1:34: error: 'g' is used but never defined"},
      {"#include <stdio.h>\nvoid f() { getchar(); }", "2:12: error: 'getchar' is not available"},
      {"void f(_Complex float* v) { *v += *v; }", "error: the type"},
      {"using V = char __attribute__((vector_size(8192))); void f(V* v) { *v += *v; }",
       "error: this vector has 8192 lanes"},
      {"using V = int __attribute__((ext_vector_type(4))); void f(V* v) { v->xy = v->zw; }",
       "error: assigning to several lanes"},
  };
  for (const auto& [text, message] : refusals) {
    EXPECT_TRUE(fails_with(import_text(text), message)) << text;
  }
}

TEST(Importer, NamesTheUsersLineAndTheCallsThatLedThere) {
  const auto result = import_text(
      "#include <bits/allocator.h>\n"
      "static int* reserve() { return std::allocator<int>().allocate(4); }\n"
      "static void unused() { throw 1; }\n"
      "extern \"C\" void kernel() { reserve(); }\n");
  ASSERT_FALSE(result.ok());
  const std::string text = result.error().text();
  EXPECT_TRUE(text.starts_with("a.cpp:2:54: error: heap allocation is not supported")) << text;
  EXPECT_TRUE(contains(text, "a.cpp:4:28: note: in 'reserve', called from 'kernel'"));
}

TEST(Importer, FollowsCallsBetweenPublicFunctionsInAnyOrder) {
  const auto result = import_text(
      "void middle(int); int* reserve() { return new int; }\n"
      "static void outer() { middle(2); }\n"
      "void kernel() { outer(); }\n"
      "void middle(int n) { if (n) middle(n - 1); reserve(); }\n");
  ASSERT_FALSE(result.ok());
  EXPECT_EQ(result.error().text(),
            "a.cpp:1:43: error: heap allocation is not supported\n"
            "a.cpp:4:44: note: in 'reserve', called from 'middle'\n"
            "a.cpp:2:23: note: in 'middle', called from 'outer'\n"
            "a.cpp:3:17: note: in 'outer', called from 'kernel'");
}

TEST(Importer, BlamesTheHeapForWhatAContainerLacks) {
  EXPECT_TRUE(fails_with(import_text("#include <map>\nvoid f() { std::map<int, int>()[1] = 2; }"),
                         "heap allocation is not supported"));
}

TEST(Importer, SuggestsAHeaderOrASpelling) {
  for (const auto& [text, hint] :
       {std::pair("float f() { return sqrt(2); }", "add #include <cmath>"),
        {"#include <cstddef>\nvoid f(int* p) { std::iota(p, p, 0); }", "add #include <numeric>"},
        {"int f(int value) { return valeu; }", "did you mean 'value'?"}}) {
    EXPECT_TRUE(fails_with(import_text(text), fmt::format("hint: {}", hint)));
  }
}

}  // namespace
}  // namespace heddle::cxx

void register_case(const char* file, const char* name, void (*function)(const uint32_t*, Log*),
                   int runs) {
  heddle::cxx::cases()[heddle::testing::test_name_of(file)].push_back({name, function, runs});
}
