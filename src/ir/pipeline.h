// A `pipeline.def`, read into plain numbers and checked. The interpreter and the planner both start
// from this graph, so they agree on what a pipeline means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"

namespace heddle::ir {

struct Dimension {
  int64_t extent;
  /// In bytes.
  int64_t stride;
};

/// Where a flow's records lie in a launch buffer.
struct Window {
  /// Which launch parameter.
  size_t parameter;
  /// In bytes.
  int64_t offset;
  /// Each list is outermost first. The lanes count through `lanes` in row-major order; it is empty
  /// when every lane reads the same records. A stride of 0 repeats.
  std::vector<Dimension> lanes;
  std::vector<Dimension> sequence;
  std::vector<Dimension> record;
  /// One past the last byte that the window covers.
  int64_t end;

  /// Where a lane's first record starts in the buffer.
  int64_t lane_offset(int64_t lane) const;
};

/// For each lane, a stream of equal records.
struct Flow {
  /// The value's name in the source, for messages.
  std::string name;
  Location location;
  int64_t lanes;
  /// Extents, outermost first. A lane carries their product, `records`.
  std::vector<int64_t> sequence;
  int64_t records;
  Type element;
  /// A record is dense and row-major in a worker's memory.
  int64_t record_bytes;
  /// The least number of slots.
  int64_t capacity;
  /// The first `i32` of each record says how many of its bytes are in use. A worker gets only
  /// those.
  bool is_sized = false;
  /// How many more records a larger memory on the way should hold. It changes no result.
  int64_t staged_capacity = 0;
};

/// A number that a worker gets in every call.
struct Scalar {
  Type type;
  /// The launch parameter that gives it. Without one it is the constant `bits`.
  std::optional<size_t> parameter;
  uint64_t bits = 0;
};

/// One operation that makes or consumes flows. Flows are indexes into `Pipeline::flows`.
struct Node {
  enum class Kind : uint8_t {
    kScatter,    ///< `window` to `outputs[0]`.
    kBroadcast,  ///< The same, with every lane getting every record.
    kStage,      ///< Each lane calls `worker` once a record, with its inputs and then its outputs.
    kFold,       ///< Combines the elements of `inputs[0]` along the innermost sequence dimension.
    kReduce,     ///< As a stage, but the worker takes each of the first `gathered` inputs once for
                 ///< every lane of that input: all of lane 0's, then all of lane 1's.
    kWrite,      ///< `inputs[0]` to `window`.
  };

  Kind kind;
  Location location;
  std::vector<size_t> inputs;
  std::vector<size_t> outputs;
  Window window;
  /// Stages and reductions: the worker, its lanes, and how often each lane calls it.
  const Function* worker = nullptr;
  int64_t lanes = 0;
  int64_t calls = 0;
  /// For those of the worker's parameters that are numbers, in order, wherever they stand.
  std::vector<Scalar> scalars;
  /// Equal for those that run on the same `group.create`.
  size_t group = 0;
  size_t gathered = 0;
  Opcode combiner = Opcode::kAddI;
};

struct LaunchParameter {
  std::string name;
  Type type;
  bool is_read = false;
  bool is_written = false;
  /// The least size of a buffer.
  int64_t bytes = 0;
  /// The array that a buffer holds, as its `buffer.view` has it. There is no element type if its
  /// views differ in that, and no shape unless each is the same dense array from byte 0.
  Type element;
  std::vector<int64_t> shape;
};

struct Pipeline {
  std::vector<LaunchParameter> parameters;
  /// Each has one producer and any number of consumers.
  std::vector<Flow> flows;
  /// Producers come before their consumers.
  std::vector<Node> nodes;
};

/// `function` must be a verified pipeline. Fails where a shape or count is not a constant, or where
/// views, flows and workers do not fit each other.
Result<Pipeline> read_pipeline(const Function& function);

}  // namespace heddle::ir
