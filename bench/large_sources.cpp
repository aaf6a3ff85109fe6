#include "bench/large_sources.h"

#include <fmt/core.h>

namespace heddle::bench {
namespace {

constexpr std::string_view kHead = R"(
func.def public @f(%p: buffer, %q: buffer, %x0: i32) -> (i32) {
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %count = index.cast %x0 : i32 to index)";

constexpr Growth kGrowths[] = {
    {.name = "many functions",
     .steps = 150,
     .definition = R"(
func.def noinline @g{0}(%p: buffer, %x: i32) -> (i32) {{
  %zero = index.constant 0 : index
  %one = index.constant 1 : index
  %count = index.cast %x : i32 to index
  %start = scalar.constant {0} : i32
  %sum = scf.for %i = [%zero to %count step %one](%so_far = %start : i32) -> (i32) {{
    %at = buffer.advance %p[%i * 4] : index
    %word = buffer.load %at : i32
    %product = scalar.muli %so_far, %word : i32
    %next = scalar.xori %product, %x : i32
    scf.yield %next : i32
  }}
  func.return %sum : i32
}})",
     .step = R"(
  %x{1} = func.call @g{0}(%p, %x{0}) : (buffer, i32) -> (i32))"},

    {.name = "a chain of calls", .steps = 250, .definition = R"(
func.def @g{0}(%p: buffer, %x: i32) -> (i32) {{
  %k = scalar.constant {0} : i32
  %at = buffer.advance %p[%k * 4] : i32
  %word = buffer.load %at : i32
  %product = scalar.muli %x, %word : i32
  %next = scalar.xori %product, %x : i32
  %result = func.call @g{1}(%p, %next) : (buffer, i32) -> (i32)
  func.return %result : i32
}})"},

    {.name = "one long block", .steps = 300, .step = R"(
  %k{0} = scalar.constant {0} : i32
  %from{0} = buffer.advance %p[%k{0} * 4] : i32
  %word{0} = buffer.load %from{0} : i32
  %product{0} = scalar.muli %x{0}, %word{0} : i32
  %x{1} = scalar.xori %product{0}, %x{0} : i32
  %to{0} = buffer.advance %q[%k{0} * 4] : i32
  buffer.store %x{1}, %to{0} : i32)"},

    {.name = "many branches", .steps = 200, .step = R"(
  %k{0} = scalar.constant {0} : i32
  %at{0} = buffer.advance %p[%k{0} * 4] : i32
  %word{0} = buffer.load %at{0} : i32
  %below{0} = scalar.cmpi slt, %word{0}, %x{0} : i32
  %x{1} = scf.if %below{0} -> (i32) {{
    %product{0} = scalar.muli %x{0}, %word{0} : i32
    buffer.store %product{0}, %q : i32
    scf.yield %product{0} : i32
  }} else {{
    scf.yield %x{0} : i32
  }})"},

    {.name = "many loops", .steps = 150, .step = R"(
  %x{1} = scf.for %i = [%zero to %count step %one](%so_far = %x{0} : i32) -> (i32) {{
    %at = buffer.advance %p[%i * 4] : index
    %word = buffer.load %at : i32
    %product = scalar.muli %so_far, %word : i32
    %next = scalar.xori %product, %x0 : i32
    buffer.store %next, %at : i32
    scf.yield %next : i32
  }})"},

    {.name = "deep loops",
     .steps = 25,
     .step = R"(
  %r{0} = scf.for %i{0} = [%zero to %count step %one](%so_far{0} = %x{0} : i32) -> (i32) {{
    %at{0} = buffer.advance %p[%i{0} * 4] : index
    %word{0} = buffer.load %at{0} : i32
    %x{1} = scalar.muli %so_far{0}, %word{0} : i32
    buffer.store %x{1}, %at{0} : i32)",
     .closing = R"(
    scf.yield %r{1} : i32
  }})"},
};

/// Ends a chain of calls, and is called from the entry in any case.
constexpr std::string_view kLastFunction = R"(
func.def @g{0}(%p: buffer, %x: i32) -> (i32) {{
  func.return %x : i32
}})";

}  // namespace

std::span<const Growth> all_growths() { return kGrowths; }

std::string write_source(const Growth& growth, unsigned steps) {
  std::string text;
  const auto add = [&](std::string_view pattern, unsigned step) {
    text += fmt::format(fmt::runtime(pattern), step, step + 1);
  };
  for (unsigned step = 0; step < steps; ++step) add(growth.definition, step);
  add(kLastFunction, steps);
  text += kHead;
  for (unsigned step = 0; step < steps; ++step) add(growth.step, step);
  const bool has_steps = !growth.step.empty();
  text += fmt::format("\n  %r{0} = func.call @g{1}(%p, %x{1}) : (buffer, i32) -> (i32)", steps,
                      has_steps ? steps : 0);
  for (unsigned step = steps; step-- > 0;) add(growth.closing, step);
  return text + fmt::format("\n  func.return %r{} : i32\n}}\n", growth.closing.empty() ? steps : 0);
}

}  // namespace heddle::bench
