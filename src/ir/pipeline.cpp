#include "ir/pipeline.h"

#include <algorithm>
#include <set>
#include <utility>

#include "ir/derived_views.h"
#include "ir/evaluate.h"
#include "ir/text/syntax.h"

namespace heddle::ir {
namespace {

/// Bounds every count, size and offset, so that the product of two cannot overflow.
constexpr int64_t kMaxCount = (int64_t{1} << 31) - 1;
constexpr int64_t kDefaultCapacity = 2;

using Extents = std::vector<int64_t>;

bool is_dense(std::span<const Dimension> dimensions, int64_t element_bytes) {
  int64_t dense = element_bytes;
  for (size_t i = dimensions.size(); i-- > 0; dense *= dimensions[i].extent) {
    if (dimensions[i].extent > 1 && dimensions[i].stride != dense) return false;
  }
  return true;
}

/// How many of the first dimensions number `lanes` lanes; 0 if none do.
size_t count_lane_dimensions(std::span<const Dimension> dimensions, int64_t lanes) {
  int64_t covered = 1;
  for (size_t i = 0; i < dimensions.size() && covered <= lanes; ++i) {
    covered *= dimensions[i].extent;
    if (covered == lanes) return i + 1;
  }
  return 0;
}

class PipelineReader {
 public:
  explicit PipelineReader(const Function& function)
      : function_(function), module_(function.module()) {}

  Result<Pipeline> run() {
    for (const Value parameter : function_.parameters()) {
      const Type type = function_.type(parameter);
      known_[parameter].parameter = pipeline_.parameters.size();
      if (type == kBuffer) known_[parameter].window = Window{pipeline_.parameters.size(), 0};
      pipeline_.parameters.push_back({std::string(module_.text(function_[parameter].name)), type});
    }
    for (const Op op : function_.ops(function_.entry())) {
      location_ = function_.location(op);
      next_extent_ = first_extent(function_, op);
      op_ = &function_[op];
      HEDDLE_TRY(read_operation(op));
    }
    return std::move(pipeline_);
  }

 private:
  /// What a value stands for.
  struct Known {
    /// A number, or a group's lanes.
    std::optional<uint64_t> bits;
    /// A buffer or a view. All of a view's dimensions are in `record`.
    std::optional<Window> window;
    /// The launch parameter that it is.
    std::optional<size_t> parameter;
    size_t flow = 0;
    size_t group = 0;
  };

  Status read_operation(Op op) {
    switch (op_->opcode) {
      case Opcode::kConstant: known_[op_->result()].bits = op_->immediates[0]; return {};
      case Opcode::kConfig: known_[op_->result()].bits = HEDDLE_TRY(config_value()); return {};
      case Opcode::kGroupCreate:
        known_[op_->result()].bits = HEDDLE_TRY(count(op_->operands[0], "the number of lanes"));
        known_[op_->result()].group = op.index;
        return {};
      case Opcode::kSelect:
        pass_on(op_->result(), op_->operands[HEDDLE_TRY(constant(op_->operands[0])) ? 1 : 2]);
        return {};
      case Opcode::kAssumeAlignment:
      case Opcode::kAssumeNoAlias:
        for (size_t i = 0; i < op_->results.size(); ++i) pass_on(op_->results[i], op_->operands[i]);
        return {};
      case Opcode::kView: return read_view();
      case Opcode::kSplit: return read_split();
      case Opcode::kArrange: return read_arrange();
      case Opcode::kScatter:
      case Opcode::kBroadcast: return read_source();
      case Opcode::kStage:
      case Opcode::kReduce: return read_stage();
      case Opcode::kCapacity: return read_capacity();
      case Opcode::kFold: return read_fold();
      case Opcode::kWriteFlow: return read_write();
      case Opcode::kPipelineReturn: return {};
      default: return read_arithmetic(op);
    }
  }

  void pass_on(Value to, Value from) {
    Known copy = known_[from];
    known_[to] = std::move(copy);
  }

  Result<uint64_t> config_value() const {
    if (const auto bits = module_.find_config(op_->symbol)->bits) return *bits;
    const std::string_view name = module_.text(op_->symbol);
    return Error(location_, "the configuration value '@{}' is not set", name)
        .hint(fmt::format("pass --config {}=VALUE", name));
  }

  Status read_arithmetic(Op op) {
    if (!is_arithmetic(op_->opcode)) {
      return Error(location_, "'{}' cannot stand in a pipeline", info(op_->opcode).name);
    }
    const auto left = known_[op_->operands.front()].bits;
    const auto right = known_[op_->operands.back()].bits;
    if (!left || !right) return {};
    const auto result = evaluate(arithmetic_of(function_, op), *left, *right);
    if (!result) return Error(location_, "division by zero");
    known_[op_->result()].bits = result;
    return {};
  }

  Result<int64_t> constant(Value value) const {
    if (const auto bits = known_[value].bits) return *bits;
    return Error(location_, "'%{}' must be known when compiling",
                 module_.text(function_[value].name));
  }

  Result<int64_t> in_range(int64_t number, int64_t least, std::string_view what) const {
    if (number >= least && number <= kMaxCount) return number;
    return Error(location_, "{} is {}, but must be from {} to {}", what, number, least, kMaxCount);
  }

  Result<int64_t> count(Value value, std::string_view what) const {
    return in_range(HEDDLE_TRY(constant(value)), 1, what);
  }

  Result<int64_t> product(const Extents& extents, int64_t start, std::string_view what) const {
    for (const int64_t extent : extents) start = HEDDLE_TRY(in_range(start * extent, 1, what));
    return start;
  }

  /// An extent of 0 usually counts the tiles of a shape that is smaller than one.
  Error explain_quotient(Error error, Value extent) const {
    const OpData* division = extent ? function_.defined_by(extent, Opcode::kDivSI) : nullptr;
    if (division == nullptr) return error;
    return std::move(error).hint(
        fmt::format("'%{0}' is {1} divided by {2}, so '{3}' needs {2} or more in place of {1}",
                    module_.text(function_[extent].name), *known_[division->operands[0]].bits,
                    *known_[division->operands[1]].bits, info(op_->opcode).name));
  }

  /// The extents of the next type that the operation mentions.
  Result<Extents> mention(Value value) {
    Extents extents = module_.shape(function_.type(value)).extents;
    for (int64_t& extent : extents) {
      const Value given = extent == kDynamic ? op_->operands[next_extent_++] : Value();
      if (given) extent = HEDDLE_TRY(constant(given));
      Result<int64_t> checked = in_range(extent, 1, "an extent");
      if (!checked.ok()) return explain_quotient(checked.take_error(), given);
    }
    return extents;
  }

  Type element_of(Value value) const { return module_.shape(function_.type(value)).element; }
  Flow& flow(Value value) { return pipeline_.flows[known_[value].flow]; }

  Status read_view() {
    std::optional<Window> window = known_[op_->operands[0]].window;
    if (!window) return Error(location_, "a pipeline can view only its launch buffers");
    window->offset = HEDDLE_TRY(in_range(HEDDLE_TRY(constant(op_->operands[1])), 0, "the offset"));

    const Shape& shape = module_.shape(function_.type(op_->result()));
    const Extents extents = HEDDLE_TRY(mention(op_->result()));
    const int64_t element_bytes = shape.element.bytes();
    int64_t dense = HEDDLE_TRY(product(extents, element_bytes, "the view's size in bytes"));
    window->end = window->offset + element_bytes;
    for (size_t i = 0; i < extents.size(); ++i) {
      dense /= extents[i];
      int64_t stride = dense;
      if (!shape.strides.empty()) {
        stride = HEDDLE_TRY(in_range(shape.strides[i], 0, "a stride")) * element_bytes;
      }
      HEDDLE_TRY(in_range(stride, 0, "a stride in bytes"));
      window->record.push_back({extents[i], stride});
      window->end += (extents[i] - 1) * stride;
      HEDDLE_TRY(in_range(window->end, 1, "the view's last byte"));
    }
    describe_array(*window, shape.element);
    known_[op_->result()].window = std::move(window);
    return {};
  }

  void describe_array(const Window& window, Type element) {
    LaunchParameter& parameter = pipeline_.parameters[window.parameter];
    const bool is_whole = window.offset == 0 && is_dense(window.record, element.bytes());
    const Extents shape = is_whole ? extents_of(window.record) : Extents{};
    const bool is_first =
        !std::exchange(is_viewed_[function_.parameters()[window.parameter]], true);
    parameter.element = is_first || parameter.element == element ? element : Type();
    parameter.shape =
        parameter.element && (is_first || parameter.shape == shape) ? shape : Extents{};
  }

  Result<Window> window_of(Value view) const {
    if (known_[view].window) return *known_[view].window;
    return Error(location_, "a pipeline's views come from 'buffer.view'");
  }

  /// The window of the operand, whose shape must be the one that this operation names.
  Result<Window> use_view(Value view) {
    Window window = HEDDLE_TRY(window_of(view));
    const Extents named = HEDDLE_TRY(mention(view));
    if (named == extents_of(window.record)) return window;
    return Error(location_, "the view is {}, not {}", shape_text(extents_of(window.record)),
                 shape_text(named));
  }

  Status define_view(Result<Window> view) {
    if (!view.ok()) return view.take_error().at(location_);
    known_[op_->result()].window = view.take();
    return {};
  }

  Status read_split() {
    Window view = HEDDLE_TRY(use_view(op_->operands[0]));
    const Extents parts = HEDDLE_TRY(mention(op_->result()));
    return define_view(split_dimensions(std::move(view), parts));
  }

  Status read_arrange() {
    Window view = HEDDLE_TRY(use_view(op_->operands[0]));
    const Extents extents = HEDDLE_TRY(mention(op_->result()));
    Extents numbers;
    size_t next_operand = 1;
    for (int64_t number : op_->immediates) {
      if (number == kDynamic) number = HEDDLE_TRY(constant(op_->operands[next_operand++]));
      numbers.push_back(HEDDLE_TRY(in_range(number, 0, "a step or start")));
    }
    std::vector<Walk> walks;
    for (size_t i = 0; i < extents.size(); ++i) {
      walks.push_back({extents[i], numbers[2 * i + 1], static_cast<size_t>(numbers[2 * i])});
    }
    numbers.erase(numbers.begin(), numbers.begin() + 2 * std::ssize(extents));
    return define_view(arrange_dimensions(std::move(view), walks, std::move(numbers)));
  }

  Status read_capacity() {
    const int64_t slots = HEDDLE_TRY(count(op_->operands[1], "the capacity"));
    Flow& buffered = flow(op_->operands[0]);
    if (op_->has_flag(kStaged)) {
      buffered.staged_capacity = std::max(buffered.staged_capacity, slots);
    } else {
      const bool is_default = has_capacity_.insert(known_[op_->operands[0]].flow).second;
      buffered.capacity = is_default ? slots : std::max(buffered.capacity, slots);
    }
    pass_on(op_->result(), op_->operands[0]);
    return {};
  }

  /// Splits a view's dimensions into lanes (unless `lanes` is 0), sequence and record.
  Result<Window> split_view(Value view, Type element, const Extents& record, int64_t lanes) {
    Window window = HEDDLE_TRY(window_of(view));
    const Extents extents = extents_of(window.record);
    if (element != element_of(view) || record.size() > extents.size() ||
        !std::equal(record.rbegin(), record.rend(), extents.rbegin())) {
      return Error(location_, "the record ({}x{}) must be the last dimensions of the view ({}x{})",
                   shape_text(record), type_keyword(element.kind()), shape_text(extents),
                   type_keyword(element_of(view).kind()));
    }
    const auto first_of_record = window.record.end() - std::ssize(record);
    window.sequence.assign(window.record.begin(), first_of_record);
    window.record.erase(window.record.begin(), first_of_record);

    const auto first_of_sequence =
        window.sequence.begin() +
        static_cast<ptrdiff_t>(count_lane_dimensions(window.sequence, lanes));
    window.lanes.assign(window.sequence.begin(), first_of_sequence);
    window.sequence.erase(window.sequence.begin(), first_of_sequence);
    if (window.lanes.empty() && lanes > 1) {
      return Error(location_,
                   "the group has {} lanes, so the view ({}) needs that many as a first "
                   "dimension, before the record ({})",
                   lanes, shape_text(extents), shape_text(record));
    }
    LaunchParameter& parameter = pipeline_.parameters[window.parameter];
    parameter.bytes = std::max(parameter.bytes, window.end);
    return window;
  }

  Result<size_t> add_flow(Value value, int64_t lanes, Extents sequence, const Extents& record) {
    Flow added{.name = std::string(module_.text(function_[value].name)),
               .location = location_,
               .lanes = lanes,
               .sequence = std::move(sequence),
               .element = element_of(value),
               .capacity = kDefaultCapacity};
    added.records = HEDDLE_TRY(product(added.sequence, 1, "the number of records"));
    added.record_bytes = HEDDLE_TRY(product(record, added.element.bytes(), "the record's size"));
    pipeline_.flows.push_back(std::move(added));
    records_.push_back(record);
    return known_[value].flow = pipeline_.flows.size() - 1;
  }

  /// The flow of an operand, whose record must be the one that this operation names.
  Result<size_t> use_flow(Value value) {
    const size_t index = known_[value].flow;
    const Extents record = HEDDLE_TRY(mention(value));
    if (record == records_[index]) return index;
    return Error(location_, "the records of '%{}' are {}, not {}", flow(value).name,
                 shape_text(records_[index]), shape_text(record));
  }

  Status read_source() {
    const bool scatters = op_->opcode == Opcode::kScatter;
    const Value view = op_->operands[0];
    const int64_t lanes = HEDDLE_TRY(constant(op_->operands[1]));
    HEDDLE_TRY(mention(view));
    const Extents record = HEDDLE_TRY(mention(op_->result()));

    Node node{scatters ? Node::Kind::kScatter : Node::Kind::kBroadcast, location_};
    node.window =
        HEDDLE_TRY(split_view(view, element_of(op_->result()), record, scatters ? lanes : 0));
    node.outputs.push_back(
        HEDDLE_TRY(add_flow(op_->result(), lanes, extents_of(node.window.sequence), record)));
    Flow& added = pipeline_.flows.back();
    added.is_sized = op_->has_flag(kSized);
    if (added.is_sized && added.record_bytes < 4) {
      return Error(location_, "a sized record needs four bytes for its size");
    }
    pipeline_.parameters[node.window.parameter].is_read = true;
    pipeline_.nodes.push_back(std::move(node));
    return {};
  }

  Status read_stage() {
    const bool reduces = op_->opcode == Opcode::kReduce;
    Node node{reduces ? Node::Kind::kReduce : Node::Kind::kStage, location_};
    node.gathered = reduces ? op_->immediates[0] : 0;
    size_t buffers = op_->results.size();
    for (const Value operand : op_->operands.from(0).first(next_extent_)) {
      if (function_.type(operand) == kGroup) {
        node.lanes = HEDDLE_TRY(constant(operand));
        node.group = known_[operand].group;
        continue;
      }
      if (function_.type(operand).is_number()) {
        node.scalars.push_back(HEDDLE_TRY(read_scalar(operand)));
        continue;
      }
      node.inputs.push_back(HEDDLE_TRY(use_flow(operand)));
      HEDDLE_TRY(check_input(flow(operand), node));
      buffers += node.inputs.size() <= node.gathered ? node.lanes : 1;
    }
    if (node.inputs.empty()) return Error(location_, "a stage needs an input flow to drive it");

    const Extents sequence = pipeline_.flows[node.inputs[0]].sequence;
    node.calls = pipeline_.flows[node.inputs[0]].records;
    for (const Value result : op_->results) {
      const Extents record = HEDDLE_TRY(mention(result));
      node.outputs.push_back(HEDDLE_TRY(add_flow(result, node.lanes, sequence, record)));
    }
    node.worker = HEDDLE_TRY(find_worker(buffers, node.scalars));
    pipeline_.nodes.push_back(std::move(node));
    return {};
  }

  Result<Scalar> read_scalar(Value value) const {
    const Known& known = known_[value];
    if (known.bits || known.parameter) {
      return Scalar{function_.type(value), known.parameter, known.bits.value_or(0)};
    }
    return Error(location_, "'%{}' is neither a launch parameter nor known when compiling",
                 module_.text(function_[value].name))
        .hint("pass the launch parameters themselves, and compute it in the worker");
  }

  Status check_input(const Flow& input, const Node& node) const {
    const Flow& first = pipeline_.flows[node.inputs[0]];
    if (input.lanes != node.lanes) {
      return Error(location_, "'%{}' has {} lane(s), but the group has {}", input.name, input.lanes,
                   node.lanes);
    }
    if (input.records != first.records) {
      return Error(location_, "'%{}' brings {} record(s) to each lane, but '%{}' brings {}",
                   input.name, input.records, first.name, first.records)
          .hint("to bring one record again and again, give its view a sequence with a stride of 0");
    }
    return {};
  }

  Result<const Function*> find_worker(size_t buffers, std::span<const Scalar> scalars) const {
    const std::string_view name = module_.text(op_->symbol);
    const Function* worker = module_.find_function(op_->symbol);
    if (!worker || worker->is_declaration() || worker->kind == FunctionKind::kPipeline) {
      return Error(location_, "no source defines the worker '@{}'", name)
          .hint("name the file that defines it beside this one");
    }
    Types numbers;
    size_t pointers = 0;
    for (const Type type : worker->types(worker->parameters())) {
      if (type.is_number()) numbers.push_back(type);
      if (type == kBuffer || type.kind() == TypeKind::kRegister) ++pointers;
    }
    if (pointers != buffers || pointers + numbers.size() != worker->parameters().size() ||
        !worker->result_types.empty() ||
        !std::ranges::equal(numbers, scalars, {}, {}, &Scalar::type)) {
      std::string wanted;
      for (const Scalar& scalar : scalars) {
        wanted += fmt::format("{}{}, ", wanted.empty() ? "and the numbers " : "",
                              type_keyword(scalar.type.kind()));
      }
      return Error(location_,
                   "the worker '@{}' must take {} buffer(s), one for each input and then "
                   "each output, {}and return nothing",
                   name, buffers, wanted)
          .note(worker->location(), "it is defined here");
    }
    return worker;
  }

  Status read_fold() {
    Node node{Node::Kind::kFold, location_};
    node.combiner = op_->scalar_opcode();
    node.inputs.push_back(known_[op_->operands[0]].flow);
    const Flow input = flow(op_->operands[0]);
    if (input.sequence.empty()) {
      return Error(location_, "'%{}' has no sequence dimension to fold", input.name);
    }
    const Extents record = records_[node.inputs[0]];
    const Extents sequence(input.sequence.begin(), input.sequence.end() - 1);
    node.outputs.push_back(HEDDLE_TRY(add_flow(op_->result(), input.lanes, sequence, record)));
    node.lanes = input.lanes;
    pipeline_.nodes.push_back(std::move(node));
    return {};
  }

  Status read_write() {
    Node node{Node::Kind::kWrite, location_};
    node.inputs.push_back(HEDDLE_TRY(use_flow(op_->operands[0])));
    const Flow& input = pipeline_.flows[node.inputs[0]];
    node.window = HEDDLE_TRY(
        split_view(op_->operands[1], input.element, records_[node.inputs[0]], input.lanes));
    const int64_t room = HEDDLE_TRY(product(extents_of(node.window.sequence), 1, "the sequence"));
    if (room != input.records) {
      return Error(location_, "each lane of '%{}' has {} record(s), but the view holds {}",
                   input.name, input.records, room);
    }
    pipeline_.parameters[node.window.parameter].is_written = true;
    pipeline_.nodes.push_back(std::move(node));
    return {};
  }

  const Function& function_;
  const Module& module_;
  Pipeline pipeline_;
  /// The record's extents, for each flow.
  std::vector<Extents> records_;
  SideTable<Value, Known> known_;
  SideTable<Value, bool> is_viewed_;
  /// The flows whose capacity is not the default.
  std::set<size_t> has_capacity_;

  // The operation being read.
  const OpData* op_ = nullptr;
  Location location_;
  size_t next_extent_ = 0;
};

}  // namespace

int64_t Window::lane_offset(int64_t lane) const {
  int64_t start = offset;
  for (size_t i = lanes.size(); i-- > 0; lane /= lanes[i].extent) {
    start += lane % lanes[i].extent * lanes[i].stride;
  }
  return start;
}

Result<Pipeline> read_pipeline(const Function& function) { return PipelineReader(function).run(); }

}  // namespace heddle::ir
