# Only libclang-cpp and its headers are needed. Clang's own CMake package would also insist on
# every static library and tool, so llvm-config gives the paths.
set(config_names "")
foreach(version RANGE 19 30)
  list(APPEND config_names llvm-config-${version})
endforeach()
find_program(HEDDLE_LLVM_CONFIG NAMES ${config_names} llvm-config REQUIRED)
execute_process(COMMAND "${HEDDLE_LLVM_CONFIG}" --version --bindir --includedir --libdir
  OUTPUT_VARIABLE llvm_facts OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" llvm_facts "${llvm_facts}")
list(POP_FRONT llvm_facts llvm_version llvm_bin llvm_include llvm_lib)
if(llvm_version VERSION_LESS 19 OR NOT EXISTS "${llvm_include}/clang/AST/ASTContext.h")
  message(FATAL_ERROR "The C++ importer needs the development files of Clang 19 or later. "
    "Install them, set HEDDLE_LLVM_CONFIG, or pass -DHEDDLE_CXX_IMPORTER=OFF.")
endif()
find_library(HEDDLE_CLANG_LIBRARY clang-cpp PATHS "${llvm_lib}" NO_DEFAULT_PATH REQUIRED)
find_library(HEDDLE_LLVM_LIBRARY LLVM PATHS "${llvm_lib}" NO_DEFAULT_PATH REQUIRED)

heddle_library(cxx_draft SOURCES draft/finish.cpp draft/flatten.cpp draft/jumps.cpp
  draft/loops.cpp draft/promote.cpp USES heddle_ir)

add_library(heddle_cxx SHARED
  builtins.cpp calls.cpp convention.cpp frontend.cpp indirect_calls.cpp lvalues.cpp members.cpp
  messages.cpp misalignment.cpp objects.cpp scalars.cpp statements.cpp
  static_data.cpp unit.cpp vectors.cpp wide_integers.cpp)
set_target_properties(heddle_cxx PROPERTIES OUTPUT_NAME heddle-cxx)
target_include_directories(heddle_cxx SYSTEM PRIVATE "${llvm_include}")
target_include_directories(heddle_cxx INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(heddle_cxx PRIVATE heddle_cxx_draft heddle_runtime Threads::Threads
  "${HEDDLE_CLANG_LIBRARY}" "${HEDDLE_LLVM_LIBRARY}")
target_link_options(heddle_cxx PRIVATE LINKER:--exclude-libs,ALL)
set_source_files_properties(frontend.cpp PROPERTIES COMPILE_DEFINITIONS
  "HEDDLE_CLANG_PROGRAM=\"${llvm_bin}/clang\";HEDDLE_INCLUDE_DIR=\"${PROJECT_SOURCE_DIR}/include\"")

# Parsing takes nearly all of an import's time, and that code is Clang's: optimizing ours would
# double the build for nothing.
target_compile_options(heddle_cxx PRIVATE -O0 -g0)
target_precompile_headers(heddle_cxx PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclCXX.h> <clang/AST/ExprCXX.h>
  <clang/AST/RecordLayout.h> <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <fmt/core.h>)
if(HEDDLE_CCACHE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # What ccache needs in order to cache the users of a precompiled header.
  set_target_properties(heddle_cxx PROPERTIES CXX_COMPILER_LAUNCHER
    "env;CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime;${HEDDLE_CCACHE}")
  target_compile_options(heddle_cxx PRIVATE -fpch-preprocess)
endif()
