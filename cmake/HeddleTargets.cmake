# The flags that all our code shares, and the functions that declare a library or a test.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()

# The build folder has the layout of an installation, so the same relative paths serve both.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "The libraries' folder, below the prefix")
endif()
include(GNUInstallDirs)
file(RELATIVE_PATH HEDDLE_BIN_TO_LIB "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH HEDDLE_LIB_TO_INCLUDE
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
cmake_path(APPEND CMAKE_RUNTIME_OUTPUT_DIRECTORY "${HEDDLE_BIN_TO_LIB}" OUTPUT_VARIABLE libraries)
cmake_path(NORMAL_PATH libraries OUTPUT_VARIABLE CMAKE_LIBRARY_OUTPUT_DIRECTORY)
cmake_path(APPEND libraries "${HEDDLE_LIB_TO_INCLUDE}" OUTPUT_VARIABLE headers)
cmake_path(NORMAL_PATH headers)
if(NOT EXISTS "${headers}/heddle")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include/heddle" "${headers}/heddle" SYMBOLIC)
endif()

find_program(HEDDLE_CCACHE ccache)
if(HEDDLE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_C_COMPILER_LAUNCHER "${HEDDLE_CCACHE}")
  set(CMAKE_CXX_COMPILER_LAUNCHER "${HEDDLE_CCACHE}")
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold HEDDLE_HAVE_MOLD)
if(HEDDLE_HAVE_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

add_library(heddle_options INTERFACE)
target_include_directories(heddle_options INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(heddle_options INTERFACE
  -Wall -Wextra -Wshadow -Wimplicit-fallthrough
  # Designated initializers leave fields at their defaults on purpose.
  -Wno-missing-field-initializers
  # GCC 12 raises this on plain std::string concatenation (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  # Clang raises this inside GCC 12's std::stable_sort.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
  $<$<BOOL:${HEDDLE_WARNINGS_AS_ERRORS}>:-Werror>)
if(HEDDLE_SANITIZE)
  target_compile_options(heddle_options INTERFACE
    -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(heddle_options INTERFACE -fsanitize=address,undefined)
endif()

# heddle_library(NAME SOURCES ... [USES ...] [ALWAYS_OPTIMIZE])
#
# Declares the static library heddle_NAME. USES is all that it may call. ALWAYS_OPTIMIZE is for
# code that the tests run for millions of steps.
function(heddle_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALWAYS_OPTIMIZE" "" "SOURCES;USES")
  add_library(heddle_${name} STATIC ${arg_SOURCES})
  target_include_directories(heddle_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(heddle_${name} PUBLIC heddle_options ${arg_USES})
  if(arg_ALWAYS_OPTIMIZE)
    target_compile_options(heddle_${name} PRIVATE -O2)
  endif()
endfunction()

# Hidden visibility alone would leave the standard library's templates exported.
function(heddle_export_only_c_names target)
  set(script "${PROJECT_SOURCE_DIR}/cmake/exports.map")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}" LINKER:--gc-sections)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
endfunction()

# heddle_test(NAME SOURCES ... [USES ...])
#
# Declares the GoogleTest program NAME_test. CTest lists its cases as NAME/Suite.Case.
function(heddle_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE heddle_test_common GTest::gtest_main ${arg_USES})
  # Test bodies are glue: optimizing them costs far more time than it saves.
  target_compile_options(${name}_test PRIVATE -O0)
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin"
    BUILD_RPATH "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
  gtest_discover_tests(${name}_test TEST_PREFIX "${name}/" DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endfunction()
