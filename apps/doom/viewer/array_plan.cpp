#include "viewer/array_plan.h"

#include <nlohmann/json.hpp>

namespace heddle::doom {
namespace {

std::vector<ArrayPlan::Tile> read_tiles(const nlohmann::json& list) {
  std::vector<ArrayPlan::Tile> tiles;
  for (const nlohmann::json& tile : list) {
    tiles.push_back({tile.at("column"), tile.at("row"), tile.at("data_bytes"),
                     tile.value("lane", 0u), tile.value("program_bytes", 0u)});
  }
  return tiles;
}

}  // namespace

Result<ArrayPlan> read_array_plan(const std::string& json) {
  if (json.empty()) return ArrayPlan();
  try {
    const nlohmann::json root = nlohmann::json::parse(json);
    if (root.contains("dispatches")) return ArrayPlan();
    ArrayPlan plan{read_tiles(root.at("workers")), read_tiles(root.at("memory_tiles"))};
    for (const nlohmann::json& route : root.at("routes")) {
      const bool is_output = route.at("kind") == "output";
      for (const nlohmann::json& link : route.at("links")) {
        plan.links.push_back({link.at(0), link.at(1), link.at(2), link.at(3), is_output});
      }
    }
    return plan;
  } catch (const nlohmann::json::exception& problem) {
    return Error("the image's plan is damaged: {}", problem.what());
  }
}

}  // namespace heddle::doom
