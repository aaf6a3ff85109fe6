// What the overlay draws of an image's plan.
#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace heddle::doom {

struct ArrayPlan {
  struct Tile {
    int column = 0;
    int row = 0;
    uint32_t data_bytes = 0;
    /// Workers only.
    uint32_t lane = 0;
    uint32_t program_bytes = 0;
  };

  /// One stream's step from a tile to its neighbour.
  struct Link {
    int from_column;
    int from_row;
    int to_column;
    int to_row;
    bool is_output;
  };

  std::vector<Tile> workers;
  std::vector<Tile> memory_tiles;
  std::vector<Link> links;
};

/// An empty text, and the plan of an image for a CPU or a GPU, give an empty one.
Result<ArrayPlan> read_array_plan(const std::string& json);

}  // namespace heddle::doom
