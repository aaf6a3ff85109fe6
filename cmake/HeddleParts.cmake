# The optional parts. One whose dependencies are missing is left out, and the summary says so.

option(HEDDLE_CXX_IMPORTER "Build the C++ importer (needs Clang 19 or later)" ON)
option(HEDDLE_DOOM "Build heddle-doom (needs SDL and the Chocolate Doom source)"
  ${PROJECT_IS_TOP_LEVEL})
option(HEDDLE_EXAMPLES "Build the examples' host programs (needs libpng)" ${PROJECT_IS_TOP_LEVEL})
option(HEDDLE_VULKAN "Build the Vulkan device (needs Vulkan's headers)" ON)
option(HEDDLE_TARGET_X86 "Build the x86-64 target and the CPU device" ON)
option(HEDDLE_TARGET_AMDGPU "Build the AMDGPU target" ON)
option(HEDDLE_TARGET_SPIRV "Build the SPIR-V target (needs SPIRV-Headers)" ON)
option(HEDDLE_TARGET_LLVM "Build the LLVM IR target" ON)

# heddle_part(OPTION LOSS [CONDITION REASON]...)
#
# Turns OPTION off for this configuration unless each variable CONDITION is true.
function(heddle_part option loss)
  set(reason "${option} is off")
  set(needs ${ARGN})
  while(${option} AND needs)
    list(POP_FRONT needs condition why)
    if(NOT ${condition})
      set(reason "${why}")
      set(${option} OFF)
    endif()
  endwhile()
  if(NOT ${option})
    set(${option} OFF PARENT_SCOPE)
    message(STATUS "heddle leaves out ${loss}: ${reason}")
  endif()
endfunction()

# Only libclang-cpp and its headers are needed. Clang's own CMake package would also insist on
# every static library and tool, so llvm-config gives the paths.
function(heddle_find_clang)
  set(names "")
  foreach(version RANGE 19 30)
    list(APPEND names llvm-config-${version})
  endforeach()
  find_program(HEDDLE_LLVM_CONFIG NAMES ${names} llvm-config)
  if(NOT HEDDLE_LLVM_CONFIG)
    return()
  endif()
  execute_process(COMMAND "${HEDDLE_LLVM_CONFIG}" --version --bindir --includedir --libdir
    OUTPUT_VARIABLE facts OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE "\n" ";" facts "${facts}")
  list(POP_FRONT facts llvm_version llvm_bin llvm_include llvm_lib)
  find_library(clang_library clang-cpp PATHS "${llvm_lib}" NO_DEFAULT_PATH NO_CACHE)
  find_library(llvm_library LLVM PATHS "${llvm_lib}" NO_DEFAULT_PATH NO_CACHE)
  if(llvm_version VERSION_GREATER_EQUAL 19 AND EXISTS "${llvm_include}/clang/AST/ASTContext.h"
      AND clang_library AND llvm_library)
    set(clang_libraries "${clang_library}" "${llvm_library}")
    return(PROPAGATE clang_libraries llvm_version llvm_bin llvm_include)
  endif()
endfunction()

if(HEDDLE_CXX_IMPORTER)
  heddle_find_clang()
endif()
heddle_part(HEDDLE_CXX_IMPORTER "C++ input, so sources must be IR text"
  clang_libraries "the development files of Clang 19 or later are missing (or set HEDDLE_LLVM_CONFIG)")

heddle_part(HEDDLE_TARGET_X86 "--target x86-64 and --device cpu")
heddle_part(HEDDLE_TARGET_AMDGPU "--target amdgpu")
heddle_part(HEDDLE_TARGET_LLVM "--target llvm")
find_package(SPIRV-Headers QUIET)
heddle_part(HEDDLE_TARGET_SPIRV "--target spirv" SPIRV-Headers_FOUND "SPIRV-Headers is missing")
find_path(HEDDLE_VULKAN_HEADERS vulkan/vulkan.h)
heddle_part(HEDDLE_VULKAN "--device vulkan"
  HEDDLE_TARGET_SPIRV "it needs the SPIR-V target"
  HEDDLE_VULKAN_HEADERS "Vulkan's headers are missing")

find_package(PNG QUIET)
heddle_part(HEDDLE_EXAMPLES "the examples' host programs" PNG_FOUND "libpng is missing")

if(HEDDLE_DOOM)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(EngineSdl QUIET IMPORTED_TARGET GLOBAL sdl2 SDL2_mixer SDL2_net)
    pkg_check_modules(ImGui QUIET IMPORTED_TARGET GLOBAL imgui)
  endif()
  find_program(HEDDLE_GLSLANG glslangValidator)
  set(HEDDLE_DOOM_ENGINE "" CACHE PATH
    "A folder with the source of Chocolate Doom 3.0; if empty, the distribution's is fetched")
  set(doom_engine "${HEDDLE_DOOM_ENGINE}")
  if(NOT doom_engine AND HEDDLE_CXX_IMPORTER AND EngineSdl_FOUND)
    execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/fetch-engine"
      OUTPUT_VARIABLE doom_engine OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  if(EXISTS "${doom_engine}/src/doom/r_draw.c")
    set(has_doom_engine ON)
  endif()
endif()
heddle_part(HEDDLE_DOOM "heddle-doom"
  HEDDLE_CXX_IMPORTER "its worker is C++"
  EngineSdl_FOUND "SDL2, SDL2_mixer or SDL2_net is missing"
  PNG_FOUND "libpng is missing"
  ImGui_FOUND "Dear ImGui is missing"
  HEDDLE_VULKAN_HEADERS "Vulkan's headers are missing"
  HEDDLE_GLSLANG "glslangValidator is missing"
  has_doom_engine "the source of Chocolate Doom is missing (set HEDDLE_DOOM_ENGINE)")
