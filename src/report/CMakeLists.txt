# The page's style and script become strings.
set(assets "${CMAKE_CURRENT_SOURCE_DIR}/page.css" "${CMAKE_CURRENT_SOURCE_DIR}/page.js")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
file(READ page.css style)
file(READ page.js script)
file(CONFIGURE OUTPUT assets.cpp @ONLY CONTENT [[
#include "report/assets.h"

const char heddle::report::kStyle[] = R"asset(@style@)asset";
const char heddle::report::kScript[] = R"asset(@script@)asset";
]])

heddle_library(report
  SOURCES listing.cpp page.cpp "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp"
  USES heddle_ir heddle_machine_core)
