// One HTML page that needs nothing else: the array with its routes, each tile's memory, the loops,
// and the program at every level side by side. The page's script draws the plan and links the
// lines.
//
// Users' text gets into it in two ways only: escaped as HTML, or inside the plan's JSON, of which
// the script makes text nodes.
#pragma once

#include "report/listing.h"

namespace heddle::report {

/// `plan_json` is an NPU image's plan, or empty. The first listing is the source.
std::string write_page(std::string_view title, std::string_view plan_json,
                       std::span<const Listing> listings);

}  // namespace heddle::report
