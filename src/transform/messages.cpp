#include "transform/messages.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "ir/builder.h"
#include "support/format.h"
#include "support/log.h"
#include "support/source_files.h"

namespace heddle::transform {
namespace {

using namespace ir;

constexpr uint32_t kWordBytes = 4;

/// Has `body` fill one region of a structured operation, given its arguments.
void fill_region(const Builder& builder, Op op, size_t region, auto body) {
  Builder inner = builder;
  const Block block = builder.function()[op].regions[region];
  inner.move_to_end(block);
  body(inner, builder.function()[block].arguments);
}

/// The functions through which a program writes its log. A record that does not fit piles up in a
/// spare word at `limit`, and is then dropped.
class LogFunctions {
 public:
  LogFunctions(Module& module, Name log, uint32_t limit)
      : module_(module), log_(log), limit_(limit) {}

  Value field(Builder& builder, size_t offset) const {
    return builder.advance(builder.global(log_), static_cast<int64_t>(offset));
  }
  Value read(Builder& builder, size_t offset) const {
    return builder.load(kI32, field(builder, offset));
  }

  void write(Builder& builder, size_t offset, Value value) const {
    builder.store(value, field(builder, offset));
  }

  Name put_word() {
    return define(put_word_, "heddle.log.word", {kI32}, [&](Builder& builder, const Values& in) {
      const Value cursor = put(builder, in[0], read(builder, offsetof(LogHeader, cursor)));
      write(builder, offsetof(LogHeader, cursor), cursor);
    });
  }

  /// Takes the text, and the most bytes to read of it as an unsigned number.
  Name put_string() {
    return define(put_string_, "heddle.log.string", {kBuffer, kI32},
                  [&](Builder& builder, const Values& in) { write_string(builder, in[0], in[1]); });
  }

  Name finish_record() {
    return define(finish_, "heddle.log.finish", {},
                  [&](Builder& builder, const Values&) { write_finish(builder); });
  }

 private:
  Name define(Name& known, std::string_view name, const Types& parameters, auto fill) {
    if (known) return known;
    Function& function = module_.add_function(module_.unique_symbol(name));
    function.inlining = Inlining::kNever;
    function.place = {module_.intern("<run-time library>")};
    for (const Type type : parameters) function.add_argument(function.entry(), type);
    Builder builder(function);
    builder.place = function.place;
    fill(builder, function.parameters());
    builder.return_values();
    return known = function.name;
  }

  /// Returns the cursor after `value`.
  Value put(Builder& builder, Value value, Value cursor) const {
    cursor = builder.binary(Opcode::kMinUI, cursor, limit_);
    builder.store(value, builder.advance(builder.global(log_), cursor, 1));
    return builder.binary(Opcode::kAddI, cursor, builder.function().type(value).bytes());
  }

  void write_string(Builder& builder, Value text, Value most) const {
    Function& function = builder.function();
    const Value start = read(builder, offsetof(LogHeader, cursor));
    const Op loop = builder.while_loop({builder.constant(kI32, 0), start}, {kI32, kI32});
    fill_region(builder, loop, 0, [&](Builder& body, const Values& carried) {
      const Op bounded = body.if_else(body.compare(Predicate::kUlt, carried[0], most), {kI8});
      fill_region(body, bounded, 0, [&](Builder& within, const Values&) {
        within.yield({within.load(kI8, within.advance(text, carried[0], 1))});
      });
      fill_region(body, bounded, 1,
                  [](Builder& beyond, const Values&) { beyond.yield({beyond.constant(kI8, 0)}); });
      const Value letter = function[bounded].result();
      const Value cursor = put(body, letter, carried[1]);
      const Value goes_on = body.compare(Predicate::kNe, letter, body.constant(kI8, 0));
      body.create(Opcode::kCondition, {goes_on, body.binary(Opcode::kAddI, carried[0], 1), cursor});
    });
    fill_region(builder, loop, 1,
                [](Builder& again, const Values& passed) { again.yield(passed); });
    const Value end = builder.binary(Opcode::kAddI, function[loop].results[1], kWordBytes - 1);
    write(builder, offsetof(LogHeader, cursor),
          builder.binary(Opcode::kAndI, end, ~uint64_t{kWordBytes - 1}));
  }

  void write_finish(Builder& builder) const {
    const auto is_zero = [&](Value value) {
      return builder.compare(Predicate::kEq, value, builder.constant(kI32, 0));
    };
    const Value cursor = read(builder, offsetof(LogHeader, cursor));
    const Value lost = read(builder, offsetof(LogHeader, lost));
    const Value is_open = is_zero(read(builder, offsetof(LogHeader, failure)));
    // Once one record is lost all later ones are, so that the text has no holes.
    const Value has_room = builder.compare(Predicate::kUle, cursor, builder.constant(kI32, limit_));
    const Value fits = builder.binary(Opcode::kAndI, has_room, is_zero(lost));
    const Value old_end = read(builder, offsetof(LogHeader, end));
    const Value end = builder.select(builder.binary(Opcode::kAndI, fits, is_open), cursor, old_end);
    write(builder, offsetof(LogHeader, end), end);
    write(builder, offsetof(LogHeader, cursor), end);
    const Value counted = builder.binary(Opcode::kAddI, lost, builder.resize(is_open, kI32, false));
    write(builder, offsetof(LogHeader, lost), builder.select(fits, lost, counted));
  }

  Module& module_;
  Name log_;
  uint32_t limit_;
  Name put_word_;
  Name put_string_;
  Name finish_;
};

struct Site {
  Function* function;
  Op op;
  /// Of its message in the log.
  uint32_t offset = 0;

  const OpData& data() const { return (*function)[op]; }
};

void lower_print(const Site& site, LogFunctions& log) {
  Function& function = *site.function;
  const OpData& op = function[site.op];
  const Format format = Format::parse(function.module().text(op.mnemonic)).take();
  Builder builder(function, site.op);
  const auto put = [&](Value word) { builder.call(log.put_word(), {word}); };
  put(builder.constant(kI32, site.offset));
  for (size_t index = 0; index < op.operands.size(); ++index) {
    Value value = op.operands[index];
    if (function.type(value) == kBuffer) {
      const Format::Precision precision = format.precision_of(index);
      builder.call(
          log.put_string(),
          {value, precision.is_argument ? op.operands[index - 1]
                                        : builder.constant(kI32, precision.fixed.value_or(-1))});
      continue;
    }
    if (function.type(value) == kF64) value = builder.cast(Opcode::kBitcast, value, kI64);
    put(builder.resize(value, kI32, false));
    if (function.type(value) == kI64) {
      put(builder.resize(builder.binary(Opcode::kShrUI, value, 32), kI32, false));
    }
  }
  builder.call(log.finish_record(), {});
}

/// Puts a message's offset in a field of the header, unless an earlier one is there.
void note_first(Builder& builder, const LogFunctions& log, size_t field, uint32_t offset) {
  const Value earlier = log.read(builder, field);
  const Value is_first = builder.compare(Predicate::kEq, earlier, builder.constant(kI32, 0));
  log.write(builder, field, builder.select(is_first, builder.constant(kI32, offset), earlier));
}

/// Leaves the function, with results that no one will use, if an assertion has failed. `caller` is
/// the message that marks this place, or 0.
void return_if_failed(Builder& builder, const LogFunctions& log, uint32_t caller) {
  const Value failure = log.read(builder, offsetof(LogHeader, failure));
  const Op check =
      builder.if_else(builder.compare(Predicate::kNe, failure, builder.constant(kI32, 0)));
  fill_region(builder, check, 0, [&](Builder& failed, const Values&) {
    if (caller != 0) note_first(failed, log, offsetof(LogHeader, caller), caller);
    Values results;
    for (const Type type : failed.function().result_types) {
      results.push_back(type == kBuffer
                            ? failed.cast(Opcode::kFromAddress, failed.constant(kI64, 0), type)
                            : failed.constant(type, 0));
    }
    failed.return_values(results);
  });
  fill_region(builder, check, 1, [](Builder& sound, const Values&) { sound.yield(); });
}

/// The calls that lead to a `debug.fail` among `messages`.
std::vector<Site> find_failing_calls(const Module& module, std::span<const Site> messages) {
  SideTable<Name, std::vector<Site>> calls;
  for (const auto& function : module.functions()) {
    function->walk([&](Op op) {
      const OpData& data = (*function)[op];
      if (data.opcode == Opcode::kCall) calls[data.symbol].push_back({function.get(), op});
    });
  }
  std::vector<Site> found;
  const auto add_calls_of = [&](const Function& function) {
    for (const Site& call : std::exchange(calls[function.name], {})) found.push_back(call);
  };
  for (const Site& site : messages) {
    if (site.data().opcode == Opcode::kFail) add_calls_of(*site.function);
  }
  for (size_t next = 0; next < found.size(); ++next) add_calls_of(*found[next].function);
  return found;
}

bool enters_library(const Module& module, const OpData& call) {
  return !is_library_file(module.text(call.place.file)) &&
         is_library_file(module.text(module.find_function(call.symbol)->place.file));
}

std::vector<Site> find_messages(const Module& module) {
  std::vector<Site> sites;
  for (const auto& function : module.functions()) {
    function->walk([&](Op op) {
      if ((*function)[op].form() == Form::kMessage) sites.push_back({function.get(), op});
    });
  }
  return sites;
}

}  // namespace

bool has_messages(const Module& module) { return !find_messages(module).empty(); }

Status refuse_messages(Module& module, std::string_view target) {
  for (const auto& [function, op, offset] : find_messages(module)) {
    if ((*function)[op].opcode == Opcode::kPrint) {
      return Error(function->location(op), "the target {} cannot print", target)
          .hint("printf works on every device; compile for another target");
    }
    Builder builder(*function, op);
    const Op always = builder.if_else(builder.constant(kI1, 1));
    fill_region(builder, always, 0,
                [](Builder& then, const Values&) { then.create(Opcode::kUnreachable); });
    fill_region(builder, always, 1, [](Builder& never, const Values&) { never.yield(); });
    function->erase(op);
  }
  return {};
}

Status lower_messages(Module& module, uint32_t record_bytes) {
  std::vector<Site> sites = find_messages(module);
  if (sites.empty()) return {};
  const Name name = module.intern(kLogGlobal);
  if (const auto taken = module.find_symbol(name)) {
    return Error(module.location(*taken), "the name '{}' is kept for printf's log", kLogGlobal);
  }

  Global& global = module.add_global(name);
  global.place = sites.front().data().place;
  global.is_public = global.is_writable = true;
  global.alignment = kWordBytes;
  global.bytes.resize(sizeof(LogHeader));
  const auto add_message = [&](Site& site) {
    site.offset = append_log_message(global.bytes, module.location(site.data().place),
                                     module.text(site.data().mnemonic));
  };
  std::ranges::for_each(sites, add_message);
  std::vector<Site> calls = find_failing_calls(module, sites);
  for (Site& call : calls) {
    if (enters_library(module, call.data())) add_message(call);
  }
  const bool prints = std::ranges::any_of(
      sites, [](const Site& site) { return site.data().opcode == Opcode::kPrint; });
  const auto first = static_cast<uint32_t>(global.bytes.size());
  const uint32_t limit = first + (prints ? static_cast<uint32_t>(align_up(record_bytes, 4)) : 0);
  store_bytes(global.bytes.data(), LogHeader{.first_record = first, .end = first, .cursor = first});
  global.bytes.resize(limit + kWordBytes);

  LogFunctions log(module, name, limit);
  for (const Site& call : calls) {
    Builder builder(*call.function, call.data().next);
    builder.place = call.data().place;
    return_if_failed(builder, log, call.offset);
  }
  for (const Site& site : sites) {
    if (site.data().opcode == Opcode::kPrint) {
      lower_print(site, log);
    } else {
      Builder builder(*site.function, site.op);
      note_first(builder, log, offsetof(LogHeader, failure), site.offset);
      return_if_failed(builder, log, 0);
    }
    site.function->erase(site.op);
  }
  return {};
}

}  // namespace heddle::transform
