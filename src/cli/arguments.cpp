#include "cli/arguments.h"

#include "support/file.h"
#include "support/text.h"

namespace heddle::cli {
namespace {

bool is_npy(std::string_view path) { return path.ends_with(".npy"); }

struct Output {
  std::string path;
  uint64_t bytes;
};

std::optional<Output> parse_output(const std::string& text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string::npos || colon == 0) return std::nullopt;
  const std::optional<int64_t> bytes = parse_integer(text.substr(colon + 1));
  if (!bytes || *bytes < 0) return std::nullopt;
  return Output{text.substr(0, colon), static_cast<uint64_t>(*bytes)};
}

Result<Argument> read_input(Argument::Kind kind, const std::string& path) {
  Argument argument{kind, path, HEDDLE_TRY(read_file(path))};
  if (!is_npy(path)) return argument;
  Result<NpyArray> array = read_npy(argument.bytes);
  if (!array.ok()) return array.take_error().at({path});
  argument.layout = array->layout;
  argument.bytes = Bytes(array->data.begin(), array->data.end());
  return argument;
}

Result<Argument> read_argument(const OptionUse& use) {
  if (use.option == "--in") return read_input(Argument::Kind::kIn, use.value);
  if (use.option == "--inout") return read_input(Argument::Kind::kInOut, use.value);
  if (use.option == "--value") {
    return Argument{.kind = Argument::Kind::kValue,
                    .value = static_cast<uint64_t>(*parse_integer(use.value))};
  }
  const Output output = *parse_output(use.value);
  if (output.bytes > kMaxFileBytes) {
    return Error(Location{output.path}, "an output may have at most {} bytes", kMaxFileBytes);
  }
  return Argument{.kind = Argument::Kind::kOut,
                  .path = output.path,
                  .bytes = Bytes(output.bytes),
                  .layout = npy_vector("", output.bytes)};
}

}  // namespace

std::vector<Option> buffer_options(std::vector<OptionUse>& uses) {
  return {
      {"--in", &uses, "FILE", "The next argument: a buffer that is only read"},
      {.names = "--out",
       .target = &uses,
       .value_name = "FILE:BYTES",
       .help = "The next argument: a buffer of zeros, written to FILE afterwards",
       .check =
           [](const std::string& text) { return parse_output(text) ? "" : "expected FILE:BYTES"; }},
      {"--inout", &uses, "FILE", "The next argument: a buffer that is read and written back"},
  };
}

Option value_option(std::vector<OptionUse>& uses) {
  return {.names = "--value",
          .target = &uses,
          .value_name = "N",
          .help = "The next argument: an integer",
          .check = [](const std::string& text) {
            return parse_integer(text) ? "" : "expected an integer";
          }};
}

Result<std::vector<Argument>> read_arguments(std::span<const OptionUse> uses) {
  std::vector<Argument> arguments;
  for (const OptionUse& use : uses) {
    const Argument& argument = arguments.emplace_back(HEDDLE_TRY(read_argument(use)));
    if (argument.is_written()) HEDDLE_TRY(check_writable(argument.path));
  }
  return arguments;
}

Status write_arguments(std::span<const Argument> arguments) {
  for (const Argument& argument : arguments) {
    if (!argument.is_written()) continue;
    if (is_npy(argument.path)) {
      HEDDLE_TRY(write_file(argument.path, write_npy({argument.layout, argument.bytes})));
    } else {
      HEDDLE_TRY(write_file(argument.path, argument.bytes));
    }
  }
  return {};
}

}  // namespace heddle::cli
