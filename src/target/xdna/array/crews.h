// Decides which stages share a tile, and what buffers and locks they need there.
//
// A crew is a list of stages that each of its lanes runs on one tile. Every stage gets a crew of
// its own while tiles last; past that, stages of one group are joined. A fold always joins the
// stage that feeds it. All lanes of a crew have the same memory map, and so the same program.
#pragma once

#include "ir/pipeline.h"
#include "target/xdna/array/design.h"

namespace heddle::xdna {

/// One node's turn on a tile. The numbers are indexes into Crew::rings.
struct Step {
  struct Copy {
    size_t from;
    size_t to;
  };

  const ir::Node* node = nullptr;
  /// How often it runs in one invocation. It divides Crew::calls.
  int64_t calls = 0;
  std::vector<size_t> inputs;
  std::vector<size_t> outputs;
  /// A worker may write to its inputs, so a later step with a shared input gets a copy.
  std::vector<Copy> copies;
};

struct Crew {
  std::string name;
  int lanes = 0;
  /// The calls of the most frequent step.
  int64_t calls = 0;
  /// In the pipeline's order.
  std::vector<Step> steps;
  std::vector<Ring> rings;

  const Location& location() const { return steps.front().node->location; }
  std::vector<const ir::Function*> workers() const;
};

/// The parties of a ring that a DMA channel fills, and of one that the core fills.
constexpr int kFillingParty = 0;
constexpr int kFirstDrainingParty = 1;

/// The way of a flow to one of its consumers, by DMA.
struct Link {
  /// A ring of a crew, or a window in host memory.
  struct End {
    const ir::Window* window = nullptr;
    size_t crew = 0;
    size_t ring = 0;
    int party = 0;

    bool is_host() const { return window != nullptr; }
  };

  const ir::Flow* flow = nullptr;
  const ir::Node* consumer = nullptr;
  End from;
  End to;
  /// Every lane gets the same records.
  bool is_broadcast = false;
  /// Each lane of the consumer gets every lane of the flow, side by side in one slot. Those
  /// lanes are the parties from `from.party` on.
  bool is_gathered = false;
};

struct Partition {
  std::vector<Crew> crews;
  /// By consumer, in the pipeline's order. Every DMA channel serves its links in this order, and
  /// every core its steps, so a plan cannot deadlock.
  std::vector<Link> links;
};

/// When stages of one group share a tile.
enum class Joining : uint8_t { kWhenTilesRunOut, kAlways };

/// Leaves out what no `pipeline.write` depends on. The rings have no offsets yet.
Result<Partition> form_crews(const ir::Pipeline& pipeline, Joining joining);

}  // namespace heddle::xdna
