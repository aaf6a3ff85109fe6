// Decides which stages share a tile, and which are neighbours.
//
// A crew is a list of stages that each of its lanes runs on one tile. Every stage gets a crew of
// its own while tiles last; past that, stages of one group are joined. A fold always joins the
// stage that feeds it. All lanes of a crew have the same memory map, and so the same program.
//
// A crew that feeds another is stacked below it, lane by lane. A core reaches the memory and locks
// of the tiles above and below, so the flow between them needs no stream, and only one ring.
#pragma once

#include "ir/pipeline.h"
#include "target/xdna/array/design.h"

namespace heddle::xdna {

/// The parties of a ring: the first fills each slot, and the others drain it in turn.
constexpr int kFillingParty = 0;
constexpr int kFirstDrainingParty = 1;

/// Where a step finds, or leaves, the records of a flow.
struct Port {
  /// A ring of the step's own crew, or of a neighbour.
  size_t crew = 0;
  size_t ring = 0;
  /// How many runs of the step use a slot before it is passed on.
  int64_t period = 1;
};

/// One turn of work on a tile.
struct Step {
  enum class Kind : uint8_t {
    kCall,
    kFold,
    kUnpack,  ///< Copies the next record of a parcel to a slot of its own.
    kPack,    ///< The reverse.
  };
  struct Copy {
    Port from;
    Port to;
  };

  Kind kind = Kind::kCall;
  const ir::Node* node = nullptr;
  /// How often it runs in one invocation. It divides Crew::calls.
  int64_t calls = 0;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  /// A worker may write to its inputs, so a later step with a shared input gets a copy.
  std::vector<Copy> copies;
};

struct Crew {
  std::string name;
  int lanes = 0;
  /// The calls of the most frequent step.
  int64_t calls = 0;
  /// Stages, reductions and folds, in the pipeline's order.
  std::vector<const ir::Node*> nodes;
  /// The crews on the next tiles of the same column.
  std::optional<size_t> above;
  std::optional<size_t> below;

  // The rest comes from wire().
  std::vector<Step> steps;
  std::vector<Ring> rings;
  /// Where static data and the stack start, once the rings are laid out.
  uint32_t data_offset = 0;

  const Location& location() const { return nodes.front()->location; }
  std::vector<const ir::Function*> workers() const;
};

/// Ways to plan a pipeline. The defaults are the fastest; the others need less of something.
struct Strategy {
  /// Stages of one group share a tile, even while there are tiles left.
  bool joins_stages = false;
  bool stacks_crews = true;
  /// A record that its view repeats stays in the tile, and the switches copy one that several
  /// lanes gather.
  bool sends_once = true;
  /// In each direction. One that lanes share takes a memory tile's channel too, so if more lanes
  /// share each, more of those are left.
  int idle_shim_channels = 0;
};

/// The nodes that a `pipeline.write` depends on, and the crews that run them.
struct Roster {
  struct FlowUse {
    const ir::Node* producer = nullptr;
    int consumers = 0;
  };

  std::vector<const ir::Node*> nodes;
  std::vector<FlowUse> flows;
  std::vector<Crew> crews;

  /// None for a node of the host's.
  std::optional<size_t> crew_of(const ir::Node& node) const;
  /// Whether `consumer` could take that input straight from the memory of a neighbour.
  bool can_borrow(const ir::Pipeline& pipeline, const ir::Node& consumer, size_t operand) const;
};

/// A roster without crews.
Roster find_live_nodes(const ir::Pipeline& pipeline);

Result<Roster> form_crews(const ir::Pipeline& pipeline, const Strategy& strategy);

/// How many crews stand on top of each other, from `lowest` up.
int stack_height(std::span<const Crew> crews, size_t lowest);
/// The fewest columns that hold all stacks.
int columns_needed(std::span<const Crew> crews);

}  // namespace heddle::xdna
