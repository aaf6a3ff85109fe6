heddle_library(cxx_draft SOURCES draft/finish.cpp draft/flatten.cpp draft/jumps.cpp
  draft/loops.cpp draft/promote.cpp USES heddle_ir)

add_library(heddle_cxx SHARED
  builtins.cpp calls.cpp convention.cpp frontend.cpp indirect_calls.cpp limits.cpp lvalues.cpp
  members.cpp messages.cpp misalignment.cpp names.cpp objects.cpp scalars.cpp statements.cpp
  static_data.cpp types.cpp unit.cpp vectors.cpp wide_integers.cpp)
# It shares C++ types with its caller, so only the same version will do.
set_target_properties(heddle_cxx PROPERTIES OUTPUT_NAME heddle-cxx VERSION ${PROJECT_VERSION}
  INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(heddle_cxx SYSTEM PRIVATE "${llvm_include}")
target_include_directories(heddle_cxx INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(heddle_cxx PRIVATE heddle_cxx_draft heddle_runtime Threads::Threads
  ${clang_libraries})
heddle_export_only_c_names(heddle_cxx)
set_source_files_properties(frontend.cpp PROPERTIES COMPILE_DEFINITIONS
  "HEDDLE_CLANG_PROGRAM=\"${llvm_bin}/clang\";HEDDLE_LIB_TO_INCLUDE=\"${HEDDLE_LIB_TO_INCLUDE}\"")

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
