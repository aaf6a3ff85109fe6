# Makes `heddle` start quickly and stay small. docs/performance.md has the figures.

# A compile takes about as long as loading libraries does, so the program loads only the C library,
# and lies at a fixed address, where its tables need no relocation.
if(NOT HEDDLE_SANITIZE)
  target_sources(heddle PRIVATE
    "${PROJECT_SOURCE_DIR}/src/cli/formatting.cpp" "${PROJECT_SOURCE_DIR}/src/cli/heap.cpp")
  find_library(HEDDLE_STATIC_ZLIB libz.a)
  if(HEDDLE_STATIC_ZLIB)
    target_link_options(heddle PRIVATE LINKER:--undefined=crc32_z "${HEDDLE_STATIC_ZLIB}")
  endif()
  target_link_options(heddle PRIVATE
    -static-libstdc++ -static-libgcc -no-pie LINKER:--as-needed,--gc-sections)
endif()

# Little time is spent in these parts.
foreach(part IN ITEMS heddle heddle_command_line heddle_compiler heddle_debug heddle_device
    heddle_dispatch heddle_image heddle_llvm heddle_loader heddle_report heddle_runtime
    heddle_selftest heddle_spirv)
  if(TARGET ${part})
    target_compile_options(${part} PRIVATE $<$<CONFIG:Release>:-Os>)
  endif()
endforeach()
# The compiler is branches rather than loops, so GCC's padding and copied blocks only make it larger.
foreach(part IN ITEMS amdgpu analysis codegen ir support transform x86 xdna_array xdna_core)
  if(TARGET heddle_${part} AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(heddle_${part} PRIVATE
      -falign-functions=1 -falign-jumps=1 -falign-labels=1 -falign-loops=1
      -fno-reorder-blocks-and-partition -freorder-blocks-algorithm=simple)
  endif()
endforeach()
if(HEDDLE_HAVE_MOLD)
  target_link_options(heddle PRIVATE $<$<CONFIG:Release>:LINKER:--icf=all>)
endif()
