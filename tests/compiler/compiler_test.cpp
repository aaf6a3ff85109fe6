// compiler.h as a resident JIT, what it shows of its work, and sources at and past its limits.
#include <malloc.h>
#include <pthread.h>

#include <functional>
#include <map>
#include <set>
#include <thread>

#include "bench/large_sources.h"
#include "common/testing.h"
#include "compiler/handles.h"

namespace heddle::testing {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

Result<OwnedProgram> parse(const std::string& text) {
  auto program = must(create_owned<OwnedProgram>(heddle_program_create));
  HEDDLE_TRY(
      from_c_error(heddle_program_add_text(program.get(), "a.loom", text.data(), text.size())));
  return program;
}

/// A name that starts with `@` is that of a configuration value.
Result<OwnedOutput> compile(const OwnedProgram& program, const Settings& settings = {},
                            std::string* log = nullptr) {
  const auto options = must(create_owned<OwnedOptions>(heddle_options_create));
  for (const auto& [name, value] : settings) {
    const auto set = name.starts_with('@') ? heddle_options_set_config : heddle_options_set;
    must(from_c_error(set(options.get(), name.c_str(), value.c_str())));
  }
  const heddle_log append = [](void* context, const char* text, size_t size) {
    static_cast<std::string*>(context)->append(text, size);
  };
  if (log) heddle_options_set_log(options.get(), append, log);
  return create_owned<OwnedOutput>(heddle_compile, program.get(), options.get());
}

std::string content_of(const OwnedOutput& output) { return std::string(text_of(bytes_of(output))); }

size_t count(std::string_view text, std::string_view part) {
  size_t found = 0;
  for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++found;
  return found;
}

/// How often the optimizer starts on a worker whose entry's name starts with `prefix`.
size_t count_compiles(const OwnedProgram& program, const std::string& prefix, bool succeeds) {
  std::string log;
  EXPECT_EQ(compile(program, {{"print-after", "lower"}}, &log).ok(), succeeds);
  return count(log, "func.def public @" + prefix);
}

/// Two stages that do the same to records of `@words` words, on `@lanes` tiles each.
constexpr const char* kTwoStages = R"(
aie2p.target<array> @array
config.def @lanes = 4 : index
config.def @words = 16 : index
config.def @factor = 3 : i32

pipeline.def<kernel> public target(@array) @both() launch(%a: buffer, %b: buffer, %c: buffer, %d: buffer) {
  %l = config.get @lanes : index
  %w = config.get @words : index
  %base = index.constant 0 : offset
  %first = group.create %l : index -> group
  %second = group.create %l : index -> group
  %av = buffer.view %a[%base] : buffer -> view<[%l]x4x[%w]xi32>
  %bv = buffer.view %b[%base] : buffer -> view<[%l]x4x[%w]xi32>
  %cv = buffer.view %c[%base] : buffer -> view<[%l]x4x[%w]xi32>
  %dv = buffer.view %d[%base] : buffer -> view<[%l]x4x[%w]xi32>
  %as = pipeline.scatter %av across %first : view<[%l]x4x[%w]xi32>, group -> pipeline.flow<tile<[%w]xi32>>
  %cs = pipeline.scatter %cv across %second : view<[%l]x4x[%w]xi32>, group -> pipeline.flow<tile<[%w]xi32>>
  %bs = pipeline.stage @scale on %first(%as) : (group, pipeline.flow<tile<[%w]xi32>>) -> (pipeline.flow<tile<[%w]xi32>>)
  %ds = pipeline.stage @scale on %second(%cs) : (group, pipeline.flow<tile<[%w]xi32>>) -> (pipeline.flow<tile<[%w]xi32>>)
  pipeline.write %bs to %bv : pipeline.flow<tile<[%w]xi32>>, view<[%l]x4x[%w]xi32>
  pipeline.write %ds to %dv : pipeline.flow<tile<[%w]xi32>>, view<[%l]x4x[%w]xi32>
  pipeline.return
}

func.def @scale(%in: buffer, %out: buffer) {
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %words = config.get @words : index
  %factor = config.get @factor : i32
  scf.for %i = [%zero to %words step %one] {
    %from = buffer.advance %in[%i * 4] : index
    %to = buffer.advance %out[%i * 4] : index
    %word = buffer.load %from : i32
    %scaled = scalar.muli %word, %factor : i32
    buffer.store %scaled, %to : i32
  }
  func.return
})";

Settings specialization(unsigned number) {
  return {{"@lanes", std::to_string(1 + number % 3)},
          {"@words", std::to_string(16 * (1 + number % 2))},
          {"@factor", std::to_string(3 + 2 * number)}};
}

TEST(Resident, ThreadsGetWhatAFreshProgramGives) {
  constexpr unsigned kThreads = 4;
  constexpr unsigned kVariants = 6;
  std::vector<std::string> expected;
  for (unsigned variant = 0; variant < kVariants; ++variant) {
    expected.push_back(content_of(must(compile(must(parse(kTwoStages)), specialization(variant)))));
  }
  ASSERT_EQ(std::set(expected.begin(), expected.end()).size(), kVariants);

  const OwnedProgram shared = must(parse(kTwoStages));
  std::vector<std::jthread> threads;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      for (unsigned turn = 0; turn < 2 * kVariants; ++turn) {
        const unsigned variant = (thread + turn) % kVariants;
        const auto output = compile(shared, specialization(variant));
        EXPECT_TRUE(output.ok() && content_of(*output) == expected[variant]) << variant;
      }
    });
  }
}

TEST(Resident, KeepsNothingOfACompilation) {
  if (::mallinfo2().uordblks == 0) GTEST_SKIP() << "the sanitizer's allocator looks for leaks";
  const OwnedProgram program = must(parse(kTwoStages));
  const auto bytes_in_use_after = [&](unsigned first, unsigned last) {
    // The allocator gives back its cache for a thread when that ends.
    std::jthread([&] {
      for (unsigned number = first; number < last; ++number) {
        EXPECT_TRUE(compile(program, specialization(number)).ok());
        EXPECT_FALSE(compile(program, {{"@words", "100000"}}).ok());
      }
    }).join();
    return ::mallinfo2().uordblks;
  };
  const size_t before = bytes_in_use_after(0, 2);
  constexpr unsigned kCompiles = 40;
  // The smallest allocation takes 32 bytes.
  EXPECT_LT(bytes_in_use_after(2, 2 + kCompiles), before + 32 * kCompiles / 2);
}

TEST(Resident, CompilesIdenticalWorkersOnce) {
  EXPECT_EQ(count_compiles(must(parse(kTwoStages)), "scale", true), 1u);
}

/// A function of `steps` products and sums, and a loop of known length that unrolling would copy.
std::string with_short_loops(unsigned loops, unsigned steps) {
  std::string text = R"(func.def public @f(%p: buffer, %x0: i64) {
    %zero = index.constant 0 : index
    %one = index.constant 1 : index
    %trips = index.constant 16 : index)";
  for (unsigned loop = 0; loop < loops; ++loop) {
    text += "\nscf.for %i = [%zero to %trips step %one] {\n%y0 = buffer.load<volatile> %p : i64\n";
    for (unsigned step = 0; step < steps; ++step) {
      text += fmt::format("%y{} = scalar.shli %x0, %y{} : i64\n", step + 1, step);
    }
    text += fmt::format("buffer.store<volatile> %y{}, %p : i64\n}}", steps);
  }
  return text + "\nfunc.return\n}";
}

TEST(Fitting, GivesUpUnrollingWhereTheProgramWouldOverflow) {
  EXPECT_EQ(count_compiles(must(parse(with_short_loops(1, 2))), "f.entry", true), 1u);
  EXPECT_EQ(count_compiles(must(parse(with_short_loops(8, 7))), "f.entry", true), 2u);
}

TEST(Fitting, DoesNotTryAgainAfterAnotherError) {
  const OwnedProgram program = must(parse(R"(
    func.decl @missing(%p: buffer)
    func.def public @f(%p: buffer) {
      func.call @missing(%p) : (buffer)
      func.return
    })"));
  EXPECT_EQ(count_compiles(program, "f.entry", false), 1u);
}

TEST(Watching, TimesEachPhaseOnce) {
  const OwnedProgram program = must(parse(kTwoStages));
  EXPECT_EQ(heddle_output_get_phase(must(compile(program)).get(), 0), nullptr);

  const OwnedOutput output = must(compile(program, {{"time-passes", "1"}}));
  EXPECT_TRUE(content_of(output) == content_of(must(compile(program))));
  std::map<std::string, uint64_t> runs;
  while (const heddle_phase* phase = heddle_output_get_phase(output.get(), runs.size())) {
    EXPECT_GT(phase->nanoseconds, 0u) << phase->name;
    ASSERT_TRUE(runs.emplace(phase->name, phase->runs).second) << phase->name;
  }
  for (const char* name : {"parse", "link", "inline", "plan", "image"}) {
    EXPECT_EQ(runs[name], 1u) << name;
  }
  for (const char* name : {"cse", "legalize", "select", "allocate", "schedule"}) {
    EXPECT_GE(runs[name], 1u) << name;
  }
}

TEST(Watching, PrintsAfterThePassesThatAreAskedFor) {
  const OwnedProgram program = must(parse(kTwoStages));
  std::string log;
  must(compile(program, {{"print-after", "resolve-config, select"}}, &log));
  EXPECT_TRUE(contains(log, "// After resolve-config\nfunc.def @scale("));
  EXPECT_TRUE(contains(log, "// After select\nlow.func.def"));
  EXPECT_EQ(count(log, "config.get"), 0u);
  EXPECT_EQ(count(log, "// After inline"), 0u);

  log.clear();
  must(compile(program, {{"print-after", "all"}}, &log));
  EXPECT_TRUE(contains(log, "// After inline"));
  EXPECT_EQ(count(log, "// After expand-division"), 0u) << "it changes nothing here";
  EXPECT_TRUE(fails_with(compile(program, {{"print-after", "nothing"}}), "no pass is called"));
}

/// Enough for the deepest nesting that is allowed, but not for a frame for each step of a source.
void run_on_small_stack(std::function<void()> work) {
#ifdef __SANITIZE_ADDRESS__
  constexpr size_t kStackBytes = 16 << 20;
#else
  constexpr size_t kStackBytes = 2 << 20;
#endif
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto start = [](void* given) -> void* {
    (*static_cast<std::function<void()>*>(given))();
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(::pthread_create(&thread, &attributes, start, &work), 0);
  ::pthread_join(thread, nullptr);
  ::pthread_attr_destroy(&attributes);
}

TEST(Limits, WhatGoesPastOneIsRefused) {
  const auto repeated = [](std::string_view pattern, unsigned times) {
    std::string text;
    for (unsigned number = 0; number < times; ++number) {
      text += fmt::format(fmt::runtime(pattern), number);
    }
    return text;
  };
  const auto expect_limit = [&](const char* head, const char* pattern, const char* tail,
                                unsigned most, const char* message) {
    EXPECT_TRUE(parse(head + repeated(pattern, most) + tail).ok()) << message;
    EXPECT_TRUE(fails_with(parse(head + repeated(pattern, most + 1) + tail), message));
  };
  expect_limit("", "config.decl @c{} : i32\n", "", 1024, "at most 1024 configuration values");
  expect_limit("", "func.decl @f{}()\n", "", 50'000, "at most 50000 functions");
  expect_limit("func.decl @f(", "%a{}: i32, ", "%b: i32)", 8191, "at most 8192 items in this list");
  expect_limit("func.def @f() {\n", "func.return\n", "}", 500'000, "at most 500000 operations");
}

TEST(Limits, TooMuchOfTheLibraryIsBlamedOnItsCaller) {
  std::string body;
  std::string declarations;
  std::string last = "x";
  for (const char* name : {"sin", "tan", "asin", "atan", "log", "cbrt", "tanh", "acosh", "erfc"}) {
    declarations += fmt::format(
        "func.decl @libm.{0}(%x: f64) -> (f64)\n"
        "func.decl @libm.{0}f(%x: f32) -> (f32)\n",
        name);
    body += fmt::format(
        "%{0}_0 = func.call @libm.{0}(%{1}) : (f64) -> (f64)\n"
        "%{0}_1 = scalar.fptrunc %{0}_0 : f64 to f32\n"
        "%{0}_2 = func.call @libm.{0}f(%{0}_1) : (f32) -> (f32)\n"
        "%{0} = scalar.extf %{0}_2 : f32 to f64\n",
        name, last);
    last = name;
  }
  const auto output = compile(must(parse(fmt::format(
      "func.def public noinline @f(%x: f64) -> (f64) {{\n{}func.return %{} : f64\n}}\n{}", body,
      last, declarations))));
  ASSERT_TRUE(fails_with(output, "are the run-time library's"));
  EXPECT_TRUE(output.error().text().starts_with("a.loom:1:"));
}

TEST(Limits, LargeSourcesReachLowIr) {
  for (const bench::Growth& growth : bench::all_growths()) {
    run_on_small_stack([&] {
      const auto program = parse(bench::write_source(growth, 10 * growth.steps));
      ASSERT_TRUE(program.ok()) << program.error().text();
      const auto output = compile(*program, {{"emit", "low"}});
      ASSERT_TRUE(output.ok()) << growth.name << ": " << output.error().text();
      EXPECT_TRUE(contains(content_of(*output), "low.func.def public"));
    });
  }
}

}  // namespace
}  // namespace heddle::testing
