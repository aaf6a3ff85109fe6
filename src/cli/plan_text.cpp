#include "cli/plan_text.h"

#include <nlohmann/json.hpp>

#include "machine/array/geometry.h"

namespace heddle::cli {
namespace {

using Node = nlohmann::ordered_json;

uint64_t number(const Node& node, const char* key) { return node.at(key).get<uint64_t>(); }
std::string text(const Node& node, const char* key) { return node.at(key).get<std::string>(); }

std::string place(const Node& node) {
  return fmt::format("({},{})", number(node, "column"), number(node, "row"));
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string parameter_lines(const Node& plan) {
  std::string out = "\nParameters\n";
  for (const Node& parameter : plan.at("parameters")) {
    std::string what = text(parameter, "type");
    if (text(parameter, "kind") == "buffer") {
      const uint64_t bytes = number(parameter, "bytes");
      what =
          what.empty() ? "buffer" : fmt::format("buffer of {}, {}", what, counted(bytes, "byte"));
      if (parameter.at("read").get<bool>()) what += ", read";
      if (parameter.at("written").get<bool>()) what += ", written";
    }
    out += fmt::format("  {:<16} {}\n", text(parameter, "name"), what);
  }
  for (const Node& result : plan.at("results")) {
    out += fmt::format("  {:<16} {}\n", "(result)", text(result, "type"));
  }
  return out;
}

std::string worker_lines(const Node& plan) {
  constexpr std::string_view kRow = "  {:<6} {:>4} {:>13} {:>10} {:>6}  {}\n";
  std::string out = "\nWorkers\n";
  out += fmt::format(kRow, "tile", "lane", "program bytes", "data bytes", "spills", "program");
  for (const Node& worker : plan.at("workers")) {
    out += fmt::format(kRow, place(worker), number(worker, "lane"), number(worker, "program_bytes"),
                       number(worker, "data_bytes"), number(worker, "spills"),
                       text(worker, "program"));
  }
  return out;
}

std::string memory_lines(const Node& tile) {
  std::string out;
  for (const Node& region : tile.at("memory")) {
    const uint64_t slots = number(region, "slots");
    out += fmt::format("    {:#07x} {:>7} bytes  {}{}\n", number(region, "address"),
                       number(region, "bytes"), text(region, "name"),
                       slots > 1 ? ", " + counted(slots, "slot") : "");
  }
  return out;
}

std::string memory_map_lines(const Node& plan) {
  std::string out = "\nMemory\n";
  for (const Node& worker : plan.at("workers")) {
    if (number(worker, "lane") != 0) continue;
    out += fmt::format("  each tile of {}\n{}", text(worker, "group"), memory_lines(worker));
  }
  for (const Node& tile : plan.at("memory_tiles")) {
    out += fmt::format("  memory tile {}\n{}", place(tile), memory_lines(tile));
  }
  return out;
}

std::string route_lines(const Node& plan) {
  std::string out = "\nRoutes\n";
  for (const Node& route : plan.at("routes")) {
    const Node& source = route.at("from");
    out += fmt::format("  {:<16} {} MM2S{} ->", text(route, "name"), place(source),
                       number(source, "channel"));
    for (const Node& sink : route.at("to")) {
      out += fmt::format(" {} S2MM{},", place(sink), number(sink, "channel"));
    }
    out += fmt::format(" {}\n", counted(route.at("links").size(), "link"));
  }
  return out;
}

std::string loop_lines(const Node& program) {
  std::string out;
  for (const Node& loop : program.at("loops")) {
    out += fmt::format(
        "  {} loop at {}: {}, initiation interval {} (lower bound {}), {}; limited by {}\n",
        loop.at("hardware_loop").get<bool>() ? "hardware" : "software", text(loop, "location"),
        counted(number(loop, "instructions"), "instruction"), number(loop, "initiation_interval"),
        number(loop, "lower_bound"), counted(number(loop, "stages"), "stage"), text(loop, "limit"));
    // Older images have no such key.
    if (loop.contains("vectorization") && !text(loop, "vectorization").empty()) {
      out += fmt::format("    {}\n", text(loop, "vectorization"));
    }
  }
  return out;
}

std::string program_lines(const Node& program) {
  std::string out = fmt::format(
      "\nProgram {}: {} of {} bytes in {}, {} of static data, {} of stack, {}\n  instructions:",
      text(program, "name"), number(program, "program_bytes"), machine::kTileProgramBytes,
      counted(number(program, "bundles"), "bundle"), number(program, "static_bytes"),
      number(program, "stack_bytes"), counted(number(program, "spills"), "spill"));
  const char* separator = "";
  for (const auto& entry : program.at("instruction_mix").items()) {
    out += fmt::format("{} {} {}", std::exchange(separator, ","), entry.value().get<uint64_t>(),
                       entry.key());
  }
  return out + '\n' + loop_lines(program);
}

Result<std::string> describe(const std::string& plan_json, std::string (*write)(const Node& plan)) {
  constexpr int kMaxDepth = 16;
  try {
    return write(Node::parse(
        plan_json, [](int depth, Node::parse_event_t, Node&) { return depth <= kMaxDepth; }));
  } catch (const Node::exception&) {
    return Error("the image is damaged: its plan is malformed");
  }
}

std::string dispatch_lines(const Node& plan) {
  std::string out =
      fmt::format("{}: for {}, with {} of scratch memory\n", text(plan, "entry"),
                  text(plan, "target"), counted(number(plan, "scratch_bytes"), "byte"));
  out += parameter_lines(plan) + "\nDispatches\n";
  for (const Node& dispatch : plan.at("dispatches")) {
    out += fmt::format("  {:<32} {}\n", text(dispatch, "kernel"),
                       counted(number(dispatch, "lanes"), "lane"));
  }
  return out;
}

}  // namespace

Result<std::string> plan_text(const std::string& plan_json) {
  return describe(plan_json, [](const Node& plan) {
    if (plan.contains("dispatches")) return dispatch_lines(plan);
    std::string out =
        fmt::format("{}: {} in {}; a transaction of {} bytes\n", text(plan, "entry"),
                    counted(plan.at("workers").size(), "worker"),
                    counted(number(plan, "columns"), "column"), number(plan, "transaction_bytes"));
    out += parameter_lines(plan) + worker_lines(plan) + memory_map_lines(plan) + route_lines(plan);
    for (const Node& program : plan.at("programs")) out += program_lines(program);
    return out;
  });
}

Result<std::string> loops_text(const std::string& plan_json) {
  return describe(plan_json, [](const Node& plan) {
    std::string out;
    for (const Node& program : plan.at("programs")) out += loop_lines(program);
    return out.empty() ? out : "Innermost loops:\n" + out;
  });
}

}  // namespace heddle::cli
