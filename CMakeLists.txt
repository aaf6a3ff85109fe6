cmake_minimum_required(VERSION 3.25)
project(heddle VERSION 0.1.0 LANGUAGES C CXX)

option(HEDDLE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HEDDLE_CXX_IMPORTER "Build the C++ importer (needs Clang 19 or later)" ON)
option(HEDDLE_DOOM "Build heddle-doom (needs the Chocolate Doom source)" ON)
option(HEDDLE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HEDDLE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(HeddleTargets)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

foreach(folder IN ITEMS
    support ir analysis transform runtime interp codegen machine target/xdna/core target/xdna/array
    image compiler sim device loader selftest cli)
  add_subdirectory(src/${folder})
endforeach()
if(HEDDLE_CXX_IMPORTER)
  add_subdirectory(src/import/cxx)
  add_dependencies(heddle heddle_cxx)
endif()
if(HEDDLE_DOOM)
  add_subdirectory(apps/doom)
endif()

if(HEDDLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
