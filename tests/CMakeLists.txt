find_package(GTest REQUIRED)
include(GoogleTest)

set(HEDDLE_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
  "Outside test data; the tests that need it are skipped where it is absent")

# Each folder with a CMakeLists.txt declares its own tests.
file(GLOB suites CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
