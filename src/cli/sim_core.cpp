#include <algorithm>
#include <memory>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "machine/core/assembler.h"
#include "machine/core/assembly_scanner.h"
#include "machine/core/register.h"
#include "sim/core/lone_core.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::cli {
namespace {

using machine::Register;
using sim::LoneCore;

constexpr std::string_view kBytesPrefix = "bytes:";
/// `--print ms` shows what the core has sent.
constexpr std::string_view kOutputStream = "ms";

struct Arguments {
  std::string source;
  std::vector<OptionUse> settings;
  std::vector<OptionUse> questions;
  uint64_t max_cycles = 100'000'000;
};

/// An option's value, understood. A setting changes the core; a question returns its answer's line.
using Action = std::function<Result<std::string>(LoneCore&)>;

Result<std::pair<std::string_view, std::string_view>> halves(std::string_view text,
                                                             char separator) {
  const size_t position = text.find(separator);
  if (position == std::string_view::npos) return Error("'{}' has no '{}'", text, separator);
  return std::pair{text.substr(0, position), text.substr(position + 1)};
}

Result<int64_t> parse_number(std::string_view text, int64_t lowest, int64_t highest) {
  const auto number = parse_integer(text);
  if (number && *number >= lowest && *number <= highest) return *number;
  return Error("'{}' is not a number from {} to {}", text, lowest, highest);
}

Result<Bytes> parse_bytes(std::string_view text) {
  if (auto bytes = parse_hex(text)) return std::move(*bytes);
  return Error("'{}' is not bytes, two hexadecimal digits each", text);
}

Result<Register> parse_register(std::string_view name) {
  if (const auto reg = machine::find_register(machine::to_lower(name))) return *reg;
  return Error("there is no register '{}'", name);
}

Result<Bytes> parse_content(Register reg, std::string_view text) {
  if (text.starts_with(kBytesPrefix)) return parse_bytes(text.substr(kBytesPrefix.size()));
  const unsigned bits = width_in_bits(reg);
  if (bits > 64) return Error("give {} as {}HEX", name_of(reg), kBytesPrefix);
  Bytes bytes;
  append_bytes(bytes, HEDDLE_TRY(bits == 64 ? parse_number(text, INT64_MIN, INT64_MAX)
                                            : parse_number(text, INT32_MIN, UINT32_MAX)));
  bytes.resize(bits == 64 ? 8 : 4);
  return bytes;
}

Action setting(std::function<Status(LoneCore&)> change) {
  return [change = std::move(change)](LoneCore& tile) -> Result<std::string> {
    HEDDLE_TRY(change(tile));
    return std::string();
  };
}

Result<Action> parse_setting(std::string_view option, std::string_view text) {
  if (option == "--stream") {
    const auto word = static_cast<uint32_t>(HEDDLE_TRY(parse_number(text, INT32_MIN, UINT32_MAX)));
    return setting([=](LoneCore& tile) -> Status {
      tile.input.push_back({word});
      return {};
    });
  }
  const auto [name, value] = HEDDLE_TRY(halves(text, '='));
  if (option == "--set") {
    const Register reg = HEDDLE_TRY(parse_register(name));
    const Bytes bytes = HEDDLE_TRY(parse_content(reg, value));
    return setting([=](LoneCore& tile) { return tile.core().set_register(reg, bytes); });
  }
  if (option == "--poke") {
    const int64_t address = HEDDLE_TRY(parse_number(name, 0, UINT32_MAX));
    const Bytes bytes = HEDDLE_TRY(parse_bytes(value));
    return setting([=](LoneCore& tile) { return tile.poke(address, bytes); });
  }
  const int64_t lock = HEDDLE_TRY(parse_number(name, 0, sim::kCoreLocks - 1));
  const int64_t count = HEDDLE_TRY(parse_number(value, 0, LoneCore::kMaxLockValue));
  return setting([=](LoneCore& tile) -> Status {
    tile.locks[lock] = static_cast<int32_t>(count);
    return {};
  });
}

Result<std::string> print_register(LoneCore& tile, Register reg) {
  const Bytes bytes = HEDDLE_TRY(tile.core().get_register(reg));
  const std::string value = bytes.size() > 8 ? std::string(kBytesPrefix) + to_hex(bytes)
                                             : "0x" + to_hex(Bytes(bytes.rbegin(), bytes.rend()));
  return fmt::format("{}={}\n", name_of(reg), value);
}

std::string print_output(const LoneCore& tile) {
  std::string words;
  for (const auto& [value, last] : tile.output) {
    words += fmt::format("{}{:#010x}{}", words.empty() ? "" : " ", value, last ? " tlast" : "");
  }
  return fmt::format("{}={}\n", kOutputStream, words);
}

Result<Action> parse_action(std::string_view option, std::string_view text) {
  if (option == "--print") {
    if (text == kOutputStream) return Action(print_output);
    const Register reg = HEDDLE_TRY(parse_register(text));
    return Action([=](LoneCore& tile) { return print_register(tile, reg); });
  }
  if (option != "--peek") return parse_setting(option, text);
  const auto [place, length] = HEDDLE_TRY(halves(text, ':'));
  const int64_t address = HEDDLE_TRY(parse_number(place, 0, UINT32_MAX));
  const int64_t size = HEDDLE_TRY(parse_number(length, 0, UINT32_MAX));
  return Action([=](LoneCore& tile) -> Result<std::string> {
    return fmt::format("mem[{:#x}]={}\n", address, to_hex(HEDDLE_TRY(tile.peek(address, size))));
  });
}

Result<std::string> apply(const std::vector<OptionUse>& uses, LoneCore& tile) {
  std::string text;
  for (const auto& [option, value] : uses) {
    const Action action = HEDDLE_TRY(parse_action(option, value));
    text += HEDDLE_TRY(action(tile));
  }
  return text;
}

Location source_of(const machine::Assembly& assembly, const std::string& file, uint32_t address) {
  const auto line = std::ranges::find(assembly.lines, address, &machine::Assembly::Line::address);
  return line == assembly.lines.end() ? Location{file} : Location{file, line->line, line->column};
}

Status simulate(const Arguments& arguments) {
  catch_interrupts();
  const std::string text = HEDDLE_TRY(read_text_file(arguments.source));
  const machine::Assembly assembly = HEDDLE_TRY(machine::assemble(text, arguments.source));
  LoneCore tile(assembly.bytes);
  HEDDLE_TRY(apply(arguments.settings, tile));
  if (Status status = tile.run(arguments.max_cycles); !status.ok()) {
    return status.take_error().at(source_of(assembly, arguments.source, tile.core().address()));
  }
  auto answers = apply(arguments.questions, tile);
  if (!answers.ok()) return answers.take_error().at({arguments.source});
  return write_file("-", bytes_of(fmt::format("{}cycles={}\n", *answers, tile.core().cycle())));
}

Option action_option(const char* name, std::vector<OptionUse>& uses, const char* value_name,
                     const char* help) {
  const auto check = [name](const std::string& value) {
    const auto action = parse_action(name, value);
    return action.ok() ? std::string() : action.error().message();
  };
  return {.names = name, .target = &uses, .value_name = value_name, .help = help, .check = check};
}

}  // namespace

Command sim_core_command() {
  const auto arguments = std::make_shared<Arguments>();
  auto& settings = arguments->settings;
  auto& questions = arguments->questions;
  return {
      .name = "core",
      .summary = "Runs an assembly function on one simulated core, and counts modelled cycles.",
      .example = "heddle sim core sum.s --set p0=0x72000 --poke 0x72000=0c000000 --print r0",
      .options =
          {
              {"source", &arguments->source, "FILE.s", "Runs from its first bundle", true},
              action_option("--set", settings, "REG=N",
                            "Sets a register; a vector takes bytes:HEX"),
              action_option("--poke", settings, "ADDRESS=HEX", "Sets memory, which is at 0x70000"),
              action_option("--lock", settings, "LOCK=N", "Sets a lock; the others start at 0"),
              action_option("--stream", settings, "N", "Queues a word for the core to receive"),
              action_option("--print", questions, "REG", "Prints a register, or ms for words sent"),
              action_option("--peek", questions, "ADDRESS:BYTES", "Prints memory"),
              {"--max-cycles", &arguments->max_cycles, "N", "Gives up then (default 100000000)"},
          },
      .run = [arguments] { return simulate(*arguments); },
  };
}

}  // namespace heddle::cli
