#include "subjects.h"

#include <cctype>
#include <sstream>

#include "common/paths.h"
#include "common/process.h"
#include "common/random_program.h"
#include "ir/text.h"

namespace heddle::testing {
namespace {

/// Csmith's `main` prints nothing, and its checksum is read afterwards.
constexpr std::string_view kPrelude = R"(#include <stdio.h>
#define printf(...) 0
#define main static generated_main
)";

constexpr std::string_view kEntry = R"(
void checksum(const void* in, unsigned* out) {
  generated_main(1, 0);
  *out = crc32_context;
}
)";

/// Runs each program in a process of its own, since one in ten never ends.
constexpr std::string_view kHostDriver = R"(
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#undef main
int main(void) {
  for (unsigned i = 0; i < sizeof programs / sizeof *programs; ++i) {
    if (fork() == 0) {
      setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 10000}}, 0);
      programs[i](1, 0);
      dprintf(1, "%u %u\n", i, crc32_context);
      _exit(0);
    }
    wait(0);
  }
}
)";

/// Csmith's time and its programs' size grow steeply with these limits.
std::vector<std::string> size_limits(uint64_t seed) {
  constexpr struct {
    int functions, depth, statements, complexity;
  } kShapes[] = {{4, 2, 4, 10}, {2, 4, 3, 6}, {3, 3, 4, 5}, {6, 3, 2, 8}, {1, 5, 4, 10}};
  const auto& shape = kShapes[seed % std::size(kShapes)];
  return {"--max-funcs",
          std::to_string(shape.functions),
          "--max-block-depth",
          std::to_string(shape.depth),
          "--max-block-size",
          std::to_string(shape.statements),
          "--max-expr-complexity",
          std::to_string(shape.complexity),
          "--max-array-len-per-dim",
          "5"};
}

Result<std::string> output_of(const std::vector<std::string>& command) {
  ProcessResult result = run_process(command);
  if (result.status == 0) return std::move(result.out);
  return Error("'{}' failed: {}", command[0], result.err);
}

bool is_name_part(char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

/// Puts `prefix` before each name of the file's scope, so that many programs compile as one.
std::string with_own_names(std::string_view text, std::string_view prefix) {
  std::string renamed;
  for (size_t i = 0; i < text.size(); renamed += text[i++]) {
    if (i > 0 && is_name_part(text[i - 1])) continue;
    const std::string_view rest = text.substr(i);
    const bool is_tag =
        rest.size() > 1 && (rest[0] == 'S' || rest[0] == 'U') && std::isdigit(rest[1]);
    if (is_tag || rest.starts_with("g_") || rest.starts_with("func_") ||
        rest.starts_with("main ")) {
      renamed += prefix;
    }
  }
  return renamed;
}

}  // namespace

std::string csmith_include_path() { return HEDDLE_CSMITH_INCLUDE; }

Result<std::vector<Subject>> csmith_subjects(uint64_t first, uint64_t count,
                                             const std::vector<std::string>& options) {
  const ScratchFolder folder;
  std::vector<std::string> programs;
  std::string host(kPrelude);
  std::string table;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    // Csmith leaves a file in its working folder.
    std::vector<std::string> command = {"env",       "-C",     folder.path(""),     HEDDLE_CSMITH,
                                        "--concise", "--seed", std::to_string(seed)};
    for (const std::string& word : options.empty() ? size_limits(seed) : options) {
      command.push_back(word);
    }
    programs.push_back(HEDDLE_TRY(output_of(command)));
    host += with_own_names(programs.back(), fmt::format("p{}_", seed));
    table += fmt::format("p{}_main, ", seed);
  }
  host += fmt::format("int (*programs[])() = {{{}}};{}", table, kHostDriver);
  HEDDLE_TRY(output_of({HEDDLE_HOST_COMPILER, "-w", "-O0", "-pipe", "-I", csmith_include_path(),
                        folder.write("host.c", host), "-o", folder.path("host")}));

  std::vector<Subject> subjects;
  std::istringstream lines(HEDDLE_TRY(output_of({folder.path("host")})));
  for (uint32_t index = 0, checksum = 0; lines >> index >> checksum;) {
    Subject& subject = subjects.emplace_back(Subject{
        fmt::format("csmith-{}.c", first + index),
        fmt::format("{}{}{}", kPrelude, programs[index], kEntry), "checksum", Bytes(4), Bytes(4)});
    append_bytes(subject.expected_output, checksum);
  }
  return subjects;
}

Result<std::vector<Subject>> ir_subjects(uint64_t first, uint64_t count) {
  std::vector<Subject> subjects;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const auto module = seed % 4 == 0 ? random_vector_program(seed) : random_program(seed);
    subjects.push_back({fmt::format("random-{}.loom", seed), ir::print(*module), "main",
                        random_buffer(seed), random_buffer(seed + 1),
                        HEDDLE_TRY(interpret_random_program(*module, seed))});
  }
  return subjects;
}

}  // namespace heddle::testing
