// Rungs that take the whole way that a user's program does: compiler, image, loader and device.
#include "compiler/handles.h"
#include "device/handles.h"
#include "heddle/debug.h"
#include "loader/handles.h"
#include "selftest/rung.h"

namespace heddle::selftest {
namespace {

constexpr uint32_t kRecords = 3;
constexpr uint32_t kRecordWords = 32;
/// Each invocation is submitted this often, with other data.
constexpr uint32_t kRounds = 2;
constexpr uint32_t kInvocations = 2;

/// Each worker turns its records into running sums of their words, times three.
std::string source_for(uint32_t workers) {
  return fmt::format(
      R"(
aie2p.target<array> @array

pipeline.def<kernel> public retain target(@array) @sums() launch(%in: buffer, %out: buffer) {{
  %workers = index.constant {workers} : index
  %base = index.constant 0 : offset
  %crew = group.create %workers : index -> group
  %source = buffer.view %in[%base] : buffer -> {all}
  %target = buffer.view %out[%base] : buffer -> {all}
  %words = pipeline.scatter %source across %crew : {all}, group -> {flow}
  %sums = pipeline.stage @sum on %crew(%words) : (group, {flow}) -> ({flow})
  pipeline.write %sums to %target : {flow}, {all}
  pipeline.return
}}

func.def @sum(%in: buffer, %out: buffer) {{
  %base = index.constant 0 : offset
  %words = buffer.view %in[%base] : buffer -> {record}
  %sums = buffer.view %out[%base] : buffer -> {record}
  %first = index.constant 0 : index
  %one = index.constant 1 : index
  %count = index.constant {words} : index
  %zero = scalar.constant 0 : i32
  %three = scalar.constant 3 : i32
  %total = scf.for %i = [%first to %count step %one](%sum = %zero : i32) -> (i32) {{
    %word = view.load %words[%i] : {record} -> i32
    %next = scalar.addi %sum, %word : i32
    %scaled = scalar.muli %next, %three : i32
    view.store %scaled, %sums[%i] : i32, {record}
    scf.yield %next : i32
  }}
  func.return
}}
)",
      fmt::arg("workers", workers), fmt::arg("words", kRecordWords),
      fmt::arg("all", fmt::format("view<{}x{}x{}xi32>", workers, kRecords, kRecordWords)),
      fmt::arg("record", fmt::format("view<{}xi32>", kRecordWords)),
      fmt::arg("flow", fmt::format("pipeline.flow<tile<{}xi32>>", kRecordWords)));
}

/// A plain function's buffers lie in the memories of its core's neighbours, 64 KiB in each.
constexpr uint32_t kNeighbourWords = 33 * 1024;
constexpr std::string_view kSumInPlace = R"(
func.def public @sum(%words: buffer, %length: i32) {
  %first = index.constant 0 : index
  %one = index.constant 1 : index
  %count = index.cast %length : i32 to index
  %zero = scalar.constant 0 : i32
  %three = scalar.constant 3 : i32
  %total = scf.for %i = [%first to %count step %one](%sum = %zero : i32) -> (i32) {
    %place = buffer.advance %words[%i * 4] : index
    %word = buffer.load %place : i32
    %next = scalar.addi %sum, %word : i32
    %scaled = scalar.muli %next, %three : i32
    buffer.store %scaled, %place : i32
    scf.yield %next : i32
  }
  func.return
}
)";

Words running_sums(const Words& input, size_t record_words) {
  Words sums;
  uint32_t sum = 0;
  for (const uint32_t word : input) {
    sum = sums.size() % record_words == 0 ? word : sum + word;
    sums.push_back(3 * sum);
  }
  return sums;
}

Result<OwnedKernel> load(heddle_device* device, std::string_view source) {
  const auto program = HEDDLE_TRY(create_owned<OwnedProgram>(heddle_program_create));
  HEDDLE_TRY(from_c_error(
      heddle_program_add_text(program.get(), "selftest.loom", source.data(), source.size())));
  const auto output = HEDDLE_TRY(create_owned<OwnedOutput>(heddle_compile, program.get(), nullptr));
  const auto image = HEDDLE_TRY(create_owned<OwnedImage>(
      heddle_image_open, heddle_output_data(output.get()), heddle_output_size(output.get())));
  return create_owned<OwnedKernel>(heddle_kernel_load, device, image.get());
}

struct Launch {
  OwnedBuffer input;
  OwnedBuffer output;
  OwnedInvocation invocation;
};

Result<Launch> prepare(heddle_device* device, heddle_kernel* kernel, uint64_t bytes) {
  Launch launch;
  launch.input = HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, bytes));
  launch.output = HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, bytes));
  const heddle_argument arguments[] = {{.buffer = launch.input.get(), .bytes = bytes},
                                       {.buffer = launch.output.get(), .bytes = bytes}};
  launch.invocation =
      HEDDLE_TRY(create_owned<OwnedInvocation>(heddle_invocation_create, kernel, arguments, 2));
  return launch;
}

/// Keeps all the invocations in flight together.
Result<Words> run_workers(heddle_device* device, uint32_t workers, const Words& input) {
  const size_t words = size_t{workers} * kRecords * kRecordWords;
  const OwnedKernel kernel = HEDDLE_TRY(load(device, source_for(workers)));
  Launch launches[kInvocations];
  for (Launch& launch : launches) launch = HEDDLE_TRY(prepare(device, kernel.get(), 4 * words));

  Words output;
  for (size_t sent = 0; sent < input.size();) {
    for (const Launch& launch : launches) {
      std::memcpy(heddle_buffer_data(launch.input.get()), &input[sent], 4 * words);
      HEDDLE_TRY(from_c_error(heddle_invocation_submit(launch.invocation.get())));
      sent += words;
    }
    for (const Launch& launch : launches) {
      HEDDLE_TRY(
          from_c_error(heddle_invocation_wait(launch.invocation.get(), kRungTimeoutMilliseconds)));
      const auto* result = static_cast<const uint32_t*>(heddle_buffer_data(launch.output.get()));
      output.insert(output.end(), result, result + words);
    }
  }
  return output;
}

Rung workers_rung(std::string_view name, std::string_view claim, uint32_t workers) {
  const Words input =
      test_pattern(size_t{kRounds} * kInvocations * workers * kRecords * kRecordWords, name);
  const auto run = [=](heddle_device* device) { return run_workers(device, workers, input); };
  return {name, claim, run, running_sums(input, kRecordWords)};
}

Result<Words> run_in_place(heddle_device* device, Words words) {
  const OwnedKernel kernel = HEDDLE_TRY(load(device, kSumInPlace));
  const uint64_t bytes = 4 * words.size();
  const auto buffer = HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, bytes));
  const heddle_argument arguments[] = {{.buffer = buffer.get(), .bytes = bytes},
                                       {.value = words.size()}};
  const auto invocation = HEDDLE_TRY(
      create_owned<OwnedInvocation>(heddle_invocation_create, kernel.get(), arguments, 2));
  std::memcpy(heddle_buffer_data(buffer.get()), words.data(), bytes);
  HEDDLE_TRY(from_c_error(heddle_invocation_submit(invocation.get())));
  HEDDLE_TRY(from_c_error(heddle_invocation_wait(invocation.get(), kRungTimeoutMilliseconds)));
  std::memcpy(words.data(), heddle_buffer_data(buffer.get()), bytes);
  return words;
}

Rung neighbours_rung() {
  constexpr std::string_view kName = "core-neighbours";
  const Words input = test_pattern(kNeighbourWords, kName);
  return {kName, "a plain function works in the memories and locks of three neighbours",
          [=](heddle_device* device) { return run_in_place(device, input); },
          running_sums(input, kNeighbourWords)};
}

constexpr char kPrinter[] = R"(func.def public @print(%word: i32) {
  debug.print "%x", %word : i32
  func.return
})";

Result<Words> run_printer(heddle_device* device, uint32_t word) {
  const OwnedKernel kernel = HEDDLE_TRY(load(device, kPrinter));
  const heddle_argument argument{.value = word};
  const auto invocation = HEDDLE_TRY(
      create_owned<OwnedInvocation>(heddle_invocation_create, kernel.get(), &argument, 1));
  HEDDLE_TRY(from_c_error(heddle_invocation_submit(invocation.get())));
  HEDDLE_TRY(from_c_error(heddle_invocation_wait(invocation.get(), kRungTimeoutMilliseconds)));
  const std::string_view text = heddle_invocation_printed(invocation.get()).text;
  return Words(text.begin(), text.end());
}

Rung log_rung() {
  constexpr std::string_view kName = "log";
  const uint32_t word = test_pattern(1, kName)[0];
  const std::string text = fmt::format("{:x}", word);
  return {kName, "printf's log comes home over switches that are connected anew",
          [=](heddle_device* device) { return run_printer(device, word); },
          Words(text.begin(), text.end())};
}

}  // namespace

std::vector<Rung> compiled_rungs() {
  return {
      workers_rung("compiled", "a compiled worker runs, twice in flight and then again", 1),
      neighbours_rung(),
      workers_rung("ten-tiles", "ten workers run at once", 10),
      workers_rung("all-tiles", "all 32 tiles run, with flows split and joined on the way", 32),
      log_rung(),
  };
}

}  // namespace heddle::selftest
