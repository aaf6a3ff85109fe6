// The program behind scripts/fuzz-csmith and scripts/fuzz-ir.
#include <cstdio>
#include <filesystem>

#include "comparison.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

/// So many programs share one run of the host's compiler.
constexpr uint64_t kBatch = 25;

/// Says whether all went well.
Result<bool> compare(const std::vector<std::string>& words) {
  const Error usage("usage: differential csmith|ir FIRST COUNT [DEVICE,... [CSMITH-OPTION...]]");
  if (words.size() < 3 || (words[0] != "csmith" && words[0] != "ir")) return usage;
  const auto first = parse_integer(words[1]);
  const auto count = parse_integer(words[2]);
  if (!first || !count) return usage;
  std::vector<std::string> devices;
  for (const std::string_view name :
       split(words.size() > 3 ? std::string_view(words[3]) : "interp,sim", ',')) {
    devices.emplace_back(name);
  }
  const std::vector<std::string> options(words.begin() + std::min<size_t>(words.size(), 4),
                                         words.end());

  Comparison comparison = HEDDLE_TRY(Comparison::open(devices));
  uint64_t ran = 0;
  bool is_clean = true;
  for (uint64_t done = 0; done < static_cast<uint64_t>(*count); done += kBatch) {
    const uint64_t size = std::min<uint64_t>(kBatch, *count - done);
    const std::vector<Subject> subjects =
        HEDDLE_TRY(words[0] == "ir" ? ir_subjects(*first + done, size)
                                    : csmith_subjects(*first + done, size, options));
    for (const Subject& subject : subjects) {
      // Written first, so that it also stays if heddle crashes.
      HEDDLE_TRY(write_file(subject.file, bytes_of(subject.text)));
      const std::string faults = comparison.run(subject);
      if (faults.empty()) std::filesystem::remove(subject.file);
      std::fputs(faults.c_str(), stderr);
      is_clean &= faults.empty();
      ++ran;
    }
  }
  fmt::print("{} programs, of which {} end\n", *count, ran);
  for (const auto& [name, tally] : comparison.tallies()) {
    fmt::print("{:<12} {} agree, {} do not fit, {} fail, {} are wrong\n", name, tally.agreed,
               tally.too_large, tally.failed, tally.wrong);
  }
  return is_clean;
}

}  // namespace
}  // namespace heddle::testing

int main(int argc, char** argv) {
  const auto is_clean = heddle::testing::compare({argv + 1, argv + argc});
  if (!is_clean.ok()) fmt::print(stderr, "{}\n", is_clean.error().text());
  return is_clean.ok() && *is_clean ? 0 : 1;
}
