#include "cli/arguments.h"

#include <algorithm>

#include "ir/evaluate.h"
#include "ir/text/syntax.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::cli {
namespace {

bool is_npy(std::string_view path) { return path.ends_with(".npy"); }

struct Output {
  std::string path;
  std::optional<uint64_t> bytes;
};

std::optional<Output> parse_output(const std::string& text) {
  if (is_npy(text)) return Output{text};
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
  argument.bytes = std::move(array->data);
  return argument;
}

Result<Argument> read_argument(const OptionUse& use) {
  if (use.option == "--in") return read_input(Argument::Kind::kIn, use.value);
  if (use.option == "--inout") return read_input(Argument::Kind::kInOut, use.value);
  if (use.option == "--value") {
    return Argument{.kind = Argument::Kind::kValue, .text = use.value};
  }
  const Output output = *parse_output(use.value);
  const uint64_t bytes = output.bytes.value_or(0);
  if (bytes > kMaxFileBytes) {
    return Error(Location{output.path}, "an output may have at most {} bytes", kMaxFileBytes);
  }
  return Argument{.kind = Argument::Kind::kOut,
                  .path = output.path,
                  .bytes = Bytes(bytes),
                  .lacks_size = !output.bytes,
                  .layout = npy_layout("", {}, bytes)};
}

Status match_value(Argument& argument, const heddle_parameter_info& parameter) {
  const ir::Type type(ir::find_type_keyword(parameter.type));
  const std::optional<int64_t> integer = parse_integer(argument.text);
  const bool fits =
      integer && (fits_signed(*integer, type.bits()) || fits_unsigned(*integer, type.bits()));
  if (fits && (!type.is_float() || argument.text.starts_with("0x"))) {
    argument.value = *integer;
    return {};
  }
  const auto bits = type.is_float() ? ir::parse_number(type, argument.text) : std::nullopt;
  if (!bits) return Error("is of type {}, which has no value {}", parameter.type, argument.text);
  argument.value = *bits;
  return {};
}

/// A pipeline knows which way each buffer goes, so arguments in the wrong order can be caught.
Status match_direction(const Argument& argument, const heddle_parameter_info& parameter) {
  if (parameter.access == HEDDLE_ACCESS_WRITE && argument.kind == Argument::Kind::kIn) {
    return Error("is an output, so it needs --out");
  }
  if (parameter.access == HEDDLE_ACCESS_READ && argument.kind == Argument::Kind::kOut) {
    return Error("is an input, so it needs --in");
  }
  return {};
}

Status match_array(Argument& argument, const heddle_parameter_info& parameter) {
  const std::span shape(parameter.shape, parameter.rank);
  if (argument.kind == Argument::Kind::kOut) {
    if (argument.lacks_size) {
      if (parameter.bytes == 0 || parameter.bytes > kMaxFileBytes) {
        return Error("has no view that gives a size of up to {} bytes, so it needs --out {}:BYTES",
                     kMaxFileBytes, argument.path);
      }
      argument.bytes.resize(parameter.bytes);
    }
    argument.layout = npy_layout(parameter.type, shape, argument.bytes.size());
    return {};
  }
  const NpyLayout wanted = npy_layout(parameter.type, shape, parameter.bytes);
  const bool size_fits = shape.empty() ? argument.bytes.size() >= parameter.bytes
                                       : argument.bytes.size() == parameter.bytes;
  if (size_fits && npy_holds(argument.layout, parameter.type)) return {};
  return Error("is viewed as {}{}, but {} holds {}", shape.empty() ? "at least " : "",
               wanted.text(parameter.type), argument.path, argument.layout.text());
}

Status match_argument(Argument& argument, const heddle_parameter_info& parameter) {
  // Whatever runs the entry refuses this, and a wrong number of arguments.
  if (argument.is_buffer() != parameter.is_buffer) return {};
  if (!argument.is_buffer()) return match_value(argument, parameter);
  HEDDLE_TRY(match_direction(argument, parameter));
  return is_npy(argument.path) ? match_array(argument, parameter) : Status();
}

}  // namespace

std::vector<Option> buffer_options(std::vector<OptionUse>& uses) {
  return {
      {"--in", &uses, "FILE", "The next argument: a buffer that is only read"},
      {.names = "--out",
       .target = &uses,
       .value_name = "FILE:BYTES",
       .help = "The next argument: a buffer of zeros, written to FILE afterwards. FILE.npy needs "
               "no BYTES",
       .check =
           [](const std::string& text) { return parse_output(text) ? "" : "expected FILE:BYTES"; }},
      {"--inout", &uses, "FILE", "The next argument: a buffer that is read and written back"},
  };
}

Option value_option(std::vector<OptionUse>& uses) {
  return {.names = "--value",
          .target = &uses,
          .value_name = "N",
          .help = "The next argument: a number",
          .check = [](const std::string& text) {
            return parse_integer(text) || ir::parse_number(ir::kF64, text) ? ""
                                                                           : "expected a number";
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

Status match_arguments(std::span<Argument> arguments,
                       std::span<const heddle_parameter_info> parameters) {
  for (size_t i = 0; i < arguments.size() && arguments.size() == parameters.size(); ++i) {
    const Status status = match_argument(arguments[i], parameters[i]);
    if (status.ok()) continue;
    return Error("argument {} ('{}') {}", i + 1, parameters[i].name, status.error().message());
  }
  return {};
}

Status write_arguments(std::span<const Argument> arguments) {
  for (const Argument& argument : arguments) {
    if (!argument.is_written()) continue;
    if (is_npy(argument.path)) {
      HEDDLE_TRY(write_file(argument.path, write_npy(argument.layout, argument.bytes)));
    } else {
      HEDDLE_TRY(write_file(argument.path, argument.bytes));
    }
  }
  return {};
}

}  // namespace heddle::cli
