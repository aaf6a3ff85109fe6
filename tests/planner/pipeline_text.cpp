#include "pipeline_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace heddle::testing {
namespace {

using Flow = PipelineText::Flow;
using Layout = PipelineText::Layout;

std::string type_of(const Flow& flow) {
  return fmt::format("pipeline.flow<tile<{}xi32>>", flow.words);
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
  std::vector<int> extents = flow.sequence;
  if (has_lanes) extents.insert(extents.begin(), flow.lanes);
  extents.push_back(flow.words);

  // From the dimension that varies fastest in memory to the slowest.
  std::vector<size_t> order;
  for (size_t level = extents.size(); level-- > 0;) order.push_back(level);
  if (layout == Layout::kLanesInterleaved && has_lanes) {
    std::rotate(order.begin() + 1, order.end() - 1, order.end());
  }
  std::vector<size_t> strides(extents.size());
  size_t words = layout == Layout::kEveryOtherWord ? 2 : 1;
  for (const size_t level : order) {
    strides[level] = words;
    words = words * extents[level] + (layout == Layout::kPadded ? 3 : 0);
  }

  std::string type = "view<";
  for (const int extent : extents) type += fmt::format("{}x", extent);
  type += fmt::format("i32, #encoding.layout.strided<strides=[{}]>>",
                      joined(strides, [](size_t stride) { return std::to_string(stride); }));
  const std::string name = fresh_name("view");
  body_ += fmt::format("  %{} = buffer.view %buffer{}[%base] : buffer -> {}\n", name,
                       buffers_.size(), type);
  buffers_.push_back({words, layout == Layout::kSized ? flow.words : 0});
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

Flow PipelineText::buffer(const Flow& flow, int slots) {
  Flow deep = flow;
  deep.name = fresh_name("deep");
  body_ += fmt::format(
      "  %{0}_slots = index.constant {1} : index\n"
      "  %{0} = pipeline.buffer %{2} capacity %{0}_slots : ({3}, index) -> {3}\n",
      deep.name, slots, flow.name, type_of(flow));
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

std::string PipelineText::worker(const std::vector<Flow>& inputs,
                                 const std::vector<Flow>& outputs) {
  std::string parameters;
  std::string body;
  size_t index = 0;
  for (const auto* flows : {&inputs, &outputs}) {
    for (const Flow& flow : *flows) {
      const bool is_input = flows == &inputs;
      parameters += fmt::format("{}%p{}: buffer", index == 0 ? "" : ", ", index);
      body += flow.is_sized
                  ? fmt::format(
                        "  %bytes{0} = buffer.load %p{0} : i32\n"
                        "  %words{0} = scalar.shrui %bytes{0}, %two : i32\n"
                        "  %n{0} = index.cast %words{0} : i32 to index\n",
                        index)
                  : fmt::format("  %n{} = index.constant {} : index\n", index, flow.words);
      body += fmt::format(
          "  %h{1} = scf.for %i = [%zero to %n{0} step %one](%h = %h{0} : i32) -> (i32) {{\n"
          "    %at = buffer.advance %p{0}[%i * 4] : index\n"
          "    %spread = scalar.muli %h, %odd : i32\n",
          index, index + 1);
      // A worker may overwrite its input, and no other consumer may see that.
      body += is_input ? "    %word = buffer.load %at : i32\n"
                         "    %next = scalar.addi %spread, %word : i32\n"
                       : "    %next = scalar.addi %spread, %two : i32\n";
      body += "    buffer.store %next, %at : i32\n    scf.yield %next : i32\n  }\n";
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
  body_ += fmt::format("  {} = pipeline.stage @{} on %{}({}) : ({}) -> ({})\n",
                       joined(outputs, value_of), worker(inputs, outputs), group.name,
                       joined(inputs, value_of), with_group(inputs), joined(outputs, type_of));
  return outputs;
}

Flow PipelineText::reduce(const Group& from, const Flow& gathered, const Group& to,
                          const std::vector<Flow>& inputs, int output_words) {
  const Flow output{fresh_name("total"), to.lanes, gathered.sequence, output_words};
  std::vector<Flow> arguments(from.lanes, gathered);
  arguments.insert(arguments.end(), inputs.begin(), inputs.end());
  body_ += fmt::format(
      "  %{} = pipeline.reduce @{} from %{}(%{}) to %{}({}) : ({}) to ({}) -> ({})\n", output.name,
      worker(arguments, {output}), from.name, gathered.name, to.name, joined(inputs, value_of),
      with_group({gathered}), with_group(inputs), type_of(output));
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
    parameters += fmt::format("{}%buffer{}: buffer", index == 0 ? "" : ", ", index);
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
      text_.write(text_.reduce(group, flows_.back(), few, inputs, words()), layout());
    }
    if (one_in(10)) text_.write(text_.scatter(group, {1 + below(5)}, words(), layout()), layout());
    text_.write(flows_.back(), layout());
    return std::move(text_);
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int times) { return below(times) == 0; }
  int words() { return sequence_.back() < 10 && one_in(12) ? 1020 + below(20) : 1 + below(24); }

  Layout layout() {
    constexpr Layout kUnusual[] = {Layout::kPadded, Layout::kLanesInterleaved,
                                   Layout::kEveryOtherWord};
    return one_in(4) ? kUnusual[below(3)] : Layout::kDense;
  }

  Flow buffered(const Flow& flow) { return one_in(4) ? text_.buffer(flow, 1 + below(4)) : flow; }

  Flow source(const PipelineText::Group& group) {
    const int size = words();
    const Layout way = one_in(5) ? Layout::kSized : layout();
    return buffered(one_in(4) ? text_.broadcast(group, sequence_, size, way)
                              : text_.scatter(group, sequence_, size, way));
  }

  void add_stage(const PipelineText::Group& group) {
    std::vector<Flow> inputs = {flows_.empty() ? source(group) : flows_.back()};
    for (int more = below(3); more > 0; --more) {
      const bool reuses = !flows_.empty() && one_in(2);
      inputs.push_back(reuses ? flows_[below(static_cast<int>(flows_.size()))] : source(group));
    }
    std::vector<int> sizes(one_in(3) ? 2 : 1);
    for (int& size : sizes) size = words();
    for (const Flow& output : text_.stage(group, inputs, sizes)) {
      flows_.push_back(buffered(output));
      if (one_in(4)) text_.write(flows_.back(), layout());
    }
    if (sequence_.size() > 1 && one_in(5)) {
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
