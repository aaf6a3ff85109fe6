#include "pipeline_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <tuple>

namespace heddle::testing {
namespace {

using Flow = PipelineText::Flow;
using Layout = PipelineText::Layout;

const char* element_of(const Flow& flow) { return flow.words < 0 ? "i8" : "i32"; }

std::vector<int> record_of(const Flow& flow) {
  if (flow.words == PipelineText::kTiledWords) return {2, 3, 4, 2};
  return {std::abs(flow.words)};
}

std::string shape_text(const std::vector<int>& extents, const Flow& flow) {
  std::string text;
  for (const int extent : extents) text += fmt::format("{}x", extent);
  return text + element_of(flow);
}

std::string type_of(const Flow& flow) {
  return fmt::format("pipeline.flow<tile<{}>>", shape_text(record_of(flow), flow));
}

std::string value_of(const Flow& flow) { return "%" + flow.name; }

std::string joined(const auto& items, auto text_of) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + text_of(item);
  return text;
}

std::string with_group(const std::vector<Flow>& flows) {
  return flows.empty() ? "group" : "group, " + joined(flows, type_of);
}

/// The end of the loop over a record's elements.
std::string mix_element(const Flow& flow, bool loads, bool stores) {
  const bool is_byte = flow.words < 0;
  std::string text;
  if (loads) {
    text = is_byte
               ? "    %byte = buffer.load %at : i8\n    %word = scalar.extui %byte : i8 to i32\n"
               : "    %word = buffer.load %at : i32\n";
  }
  text += fmt::format("    %next = scalar.addi %spread, {} : i32\n", loads ? "%word" : "%two");
  if (stores) {
    text += is_byte
                ? "    %low = scalar.trunci %next : i32 to i8\n    buffer.store %low, %at : i8\n"
                : "    buffer.store %next, %at : i32\n";
  }
  return text + "    scf.yield %next : i32\n  }\n";
}

}  // namespace

PipelineText::Group PipelineText::group(int lanes) {
  const std::string name = fresh_name("group");
  body_ += fmt::format(
      "  %{0}_lanes = index.constant {1} : index\n"
      "  %{0} = group.create %{0}_lanes : index -> group\n",
      name, lanes);
  return {name, lanes};
}

std::pair<std::string, std::string> PipelineText::view(const Flow& flow, bool has_lanes,
                                                       Layout layout) {
  const bool shares = layout == Layout::kShared && has_lanes && flow.lanes % 2 == 0;
  std::vector<int> extents;
  if (has_lanes) extents = shares ? std::vector{flow.lanes / 2, 2} : std::vector{flow.lanes};
  extents.insert(extents.end(), flow.sequence.begin(), flow.sequence.end());
  const size_t innermost_of_sequence = extents.size() - 1;
  for (const int extent : record_of(flow)) extents.push_back(extent);

  // From the dimension that varies fastest in memory to the slowest.
  std::vector<size_t> order;
  for (size_t level = extents.size(); level-- > 0;) order.push_back(level);
  if (layout == Layout::kLanesInterleaved && has_lanes) {
    std::rotate(order.begin() + std::ssize(record_of(flow)), order.end() - 1, order.end());
  }
  if (layout == Layout::kTiled && flow.words == kTiledWords) std::swap(order[1], order[3]);
  if (layout == Layout::kRepeated) std::erase(order, innermost_of_sequence);
  if (layout == Layout::kReplayed) std::erase(order, has_lanes ? 1 : 0);
  if (shares) std::erase(order, 0);

  const size_t word = flow.words < 0 ? 4 : 1;
  std::vector<size_t> strides(extents.size());
  size_t elements = layout == Layout::kEveryOtherWord ? 2 : 1;
  for (const size_t level : order) {
    strides[level] = elements;
    elements *= extents[level];
    if (layout == Layout::kPadded && level <= innermost_of_sequence + 1) {
      elements = (elements / word + 3) * word;
    }
  }

  const std::string type =
      fmt::format("view<{}, #encoding.layout.strided<strides=[{}]>>", shape_text(extents, flow),
                  joined(strides, [](size_t stride) { return std::to_string(stride); }));
  const std::string name = fresh_name("view");
  body_ += fmt::format("  %{} = buffer.view %buffer{}[%base] : buffer -> {}\n", name,
                       buffers_.size(), type);
  buffers_.push_back({elements * 4 / word, layout == Layout::kSized ? flow.words : 0});
  return {name, type};
}

Flow PipelineText::source(const Group& group, Flow flow, bool scatters, Layout layout) {
  flow.is_sized = layout == Layout::kSized;
  const auto [name, type] = view(flow, scatters, layout);
  body_ += fmt::format("  %{} = pipeline.{}{} %{} {} %{} : {}, group -> {}\n", flow.name,
                       scatters ? "scatter" : "read", flow.is_sized ? "<sized>" : "", name,
                       scatters ? "across" : "on", group.name, type, type_of(flow));
  return flow;
}

Flow PipelineText::scatter(const Group& group, const std::vector<int>& sequence, int words,
                           Layout layout) {
  return source(group, {fresh_name("in"), group.lanes, sequence, words}, true, layout);
}

Flow PipelineText::broadcast(const Group& group, const std::vector<int>& sequence, int words,
                             Layout layout) {
  return source(group, {fresh_name("all"), group.lanes, sequence, words}, false, layout);
}

Flow PipelineText::buffer(const Flow& flow, int slots, bool is_staged) {
  Flow deep = flow;
  deep.name = fresh_name("deep");
  body_ += fmt::format(
      "  %{0}_slots = index.constant {1} : index\n"
      "  %{0} = pipeline.buffer{4} %{2} capacity %{0}_slots : ({3}, index) -> {3}\n",
      deep.name, slots, flow.name, type_of(flow), is_staged ? "<staged>" : "");
  return deep;
}

Flow PipelineText::fold(const Flow& flow) {
  Flow sums = flow;
  sums.name = fresh_name("sums");
  sums.sequence.pop_back();
  body_ +=
      fmt::format("  %{} = pipeline.fold<addi> %{} : {}\n", sums.name, flow.name, type_of(flow));
  return sums;
}

std::pair<std::string, std::string> PipelineText::numbers() {
  if (launch_values == 0) return {};
  std::string names = ", %" + fresh_name("fixed");
  std::string types = ", i32";
  body_ += fmt::format("  {} = scalar.constant {} : i32\n", names.substr(2), names_);
  for (int count = 0; count < launch_values; ++count) {
    names += fmt::format(", %buffer{}", buffers_.size());
    types += ", i32";
    buffers_.emplace_back();
  }
  return {names, types};
}

std::string PipelineText::worker(const std::vector<Flow>& inputs,
                                 const std::vector<Flow>& outputs) {
  std::string parameters;
  std::string body;
  size_t index = 0;
  for (; launch_values > 0 && index <= static_cast<size_t>(launch_values); ++index) {
    parameters += fmt::format("{}%p{}: i32", index == 0 ? "" : ", ", index);
    body += fmt::format(
        "  %s{0} = scalar.muli %h{0}, %odd : i32\n  %h{1} = scalar.addi %s{0}, %p{0} : i32\n",
        index, index + 1);
  }
  for (const auto* flows : {&inputs, &outputs}) {
    for (const Flow& flow : *flows) {
      const bool is_input = flows == &inputs;
      parameters += fmt::format("{}%p{}: buffer", index == 0 ? "" : ", ", index);
      body += flow.is_sized ? fmt::format(
                                  "  %bytes{0} = buffer.load %p{0} : i32\n"
                                  "  %words{0} = scalar.shrui %bytes{0}, %two : i32\n"
                                  "  %n{0} = index.cast %words{0} : i32 to index\n",
                                  index)
                            : fmt::format("  %n{} = index.constant {} : index\n", index,
                                          std::abs(flow.words));
      body += fmt::format(
          "  %h{1} = scf.for %i = [%zero to %n{0} step %one](%h = %h{0} : i32) -> (i32) {{\n"
          "    %at = buffer.advance %p{0}[%i * {2}] : index\n"
          "    %spread = scalar.muli %h, %odd : i32\n",
          index, index + 1, flow.words < 0 ? 1 : 4);
      // A worker may overwrite its input, and no other consumer may see that.
      body += mix_element(flow, is_input, !is_input || overwrites_inputs);
      ++index;
    }
  }
  const std::string name = fresh_name("work");
  workers_ += fmt::format(
      "global.data.def @{0}_state = align(4) bytes(\"01020304\")\n"
      "func.def @{0}({1}) {{\n"
      "  %zero = index.constant 0 : index\n"
      "  %one = index.constant 1 : index\n"
      "  %two = scalar.constant 2 : i32\n"
      "  %odd = scalar.constant 33 : i32\n"
      "  %state = global.load @{0}_state : buffer\n"
      "  %h0 = buffer.load %state : i32\n"
      "{2}"
      "  buffer.store %h{3}, %state : i32\n"
      "  func.return\n"
      "}}\n",
      name, parameters, body, index);
  return name;
}

std::vector<Flow> PipelineText::stage(const Group& group, const std::vector<Flow>& inputs,
                                      const std::vector<int>& output_words) {
  std::vector<Flow> outputs;
  for (const int words : output_words) {
    outputs.push_back({fresh_name("made"), group.lanes, inputs[0].sequence, words});
  }
  const auto [names, types] = numbers();
  body_ += fmt::format("  {} = pipeline.stage @{} on %{}({}) : ({}) -> ({})\n",
                       joined(outputs, value_of), worker(inputs, outputs), group.name,
                       joined(inputs, value_of) + names, with_group(inputs) + types,
                       joined(outputs, type_of));
  return outputs;
}

Flow PipelineText::reduce(const Group& from, const Flow& gathered, const Group& to,
                          const std::vector<Flow>& inputs, int output_words) {
  const Flow output{fresh_name("total"), to.lanes, gathered.sequence, output_words};
  std::vector<Flow> arguments(from.lanes, gathered);
  arguments.insert(arguments.end(), inputs.begin(), inputs.end());
  const auto [names, types] = numbers();
  body_ += fmt::format(
      "  %{} = pipeline.reduce @{} from %{}(%{}) to %{}({}) : ({}) to ({}) -> ({})\n", output.name,
      worker(arguments, {output}), from.name, gathered.name, to.name,
      (joined(inputs, value_of) + names).substr(inputs.empty() && !names.empty() ? 2 : 0),
      with_group({gathered}), with_group(inputs) + types, type_of(output));
  return output;
}

void PipelineText::write(const Flow& flow, Layout layout) {
  const auto [name, type] = view(flow, true, layout);
  body_ +=
      fmt::format("  pipeline.write %{} to %{} : {}, {}\n", flow.name, name, type_of(flow), type);
}

std::string PipelineText::text() const {
  std::string parameters;
  for (size_t index = 0; index < buffers_.size(); ++index) {
    parameters += fmt::format("{}%buffer{}: {}", index == 0 ? "" : ", ", index,
                              buffers_[index].bytes > 0 ? "buffer" : "i32");
  }
  return fmt::format(
      "aie2p.target<array> @array\n"
      "pipeline.def<kernel> public retain target(@array) @main() launch({}) {{\n"
      "  %base = index.constant 0 : offset\n"
      "{}"
      "  pipeline.return\n"
      "}}\n{}",
      parameters, body_, workers_);
}

namespace {

class RandomPipeline {
 public:
  explicit RandomPipeline(uint32_t seed) : random_(seed) {}

  PipelineText make() {
    const int stages = 1 + below(3);
    const int lanes = 1 + below(one_in(2) ? 32 : 8);
    const PipelineText::Group group = text_.group(lanes);
    sequence_ = {1 + below(3), one_in(8) ? 60 + below(20) : 1 + below(4)};
    for (int stage = 0; stage < stages; ++stage) add_stage(group);
    if (lanes <= 12 && one_in(4)) {
      const PipelineText::Group few = text_.group(1 + below(2));
      std::vector<Flow> inputs;
      if (one_in(2)) inputs.push_back(source(few));
      write(text_.reduce(group, flows_.back(), few, inputs, words()));
    }
    if (one_in(10)) write(text_.scatter(group, {1 + below(5)}, 1 + below(24), layout(1)));
    write(flows_.back());
    return std::move(text_);
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int times) { return below(times) == 0; }

  /// Records of bytes can reach the host only four at a time.
  int words() {
    const int records = std::accumulate(sequence_.begin(), sequence_.end(), 1, std::multiplies());
    if (records % 4 == 0 && one_in(3)) return -1 - below(11);
    if (one_in(6)) return PipelineText::kTiledWords;
    return sequence_.back() < 10 && one_in(12) ? 1020 + below(20) : 1 + below(24);
  }

  Layout layout(int size) {
    constexpr Layout kUnusual[] = {Layout::kPadded, Layout::kLanesInterleaved,
                                   Layout::kEveryOtherWord};
    if (size == PipelineText::kTiledWords) return Layout::kTiled;
    return size > 0 && one_in(4) ? kUnusual[below(3)] : Layout::kDense;
  }

  void write(const Flow& flow) { text_.write(flow, layout(flow.words)); }

  Flow buffered(const Flow& flow) {
    return one_in(4) ? text_.buffer(flow, 1 + below(4), flow.lanes <= 8 && one_in(2)) : flow;
  }

  Flow source(const PipelineText::Group& group) {
    constexpr Layout kOnlyRead[] = {Layout::kSized, Layout::kRepeated, Layout::kReplayed,
                                    Layout::kShared};
    int size = words();
    Layout way = size > 0 && one_in(2) ? kOnlyRead[below(4)] : layout(size);
    if (one_in(12)) std::tie(size, way) = std::pair(-1 - below(11), Layout::kPadded);
    const Flow flow = one_in(4) ? text_.broadcast(group, sequence_, size, way)
                                : text_.scatter(group, sequence_, size, way);
    return way == Layout::kReplayed && group.lanes <= 8 ? text_.buffer(flow, 4, true)
                                                        : buffered(flow);
  }

  void add_stage(const PipelineText::Group& group) {
    std::vector<Flow> inputs = {flows_.empty() ? source(group) : flows_.back()};
    for (int more = below(3); more > 0; --more) {
      const bool reuses = !flows_.empty() && one_in(2);
      inputs.push_back(reuses ? flows_[below(static_cast<int>(flows_.size()))] : source(group));
    }
    std::vector<int> sizes(one_in(3) ? 2 : 1);
    for (int& size : sizes) size = words();
    text_.overwrites_inputs = one_in(2);
    text_.launch_values = one_in(3) ? 1 + below(2) : 0;
    for (const Flow& output : text_.stage(group, inputs, sizes)) {
      flows_.push_back(buffered(output));
      if (one_in(4)) write(flows_.back());
    }
    if (sequence_.size() > 1 && flows_.back().words > 0 && one_in(5)) {
      flows_ = {text_.fold(flows_.back())};
      sequence_.pop_back();
    }
  }

  std::mt19937 random_;
  PipelineText text_;
  std::vector<int> sequence_;
  /// Those that a further stage could take.
  std::vector<Flow> flows_;
};

}  // namespace

PipelineText random_pipeline(uint32_t seed) { return RandomPipeline(seed).make(); }

}  // namespace heddle::testing
