# Makes `heddle` start quickly and stay small. docs/performance.md has the figures.

# A compile takes about as long as loading libraries does, so the program loads only the C library,
# and lies at a fixed address, where its tables need no relocation.
if(NOT HEDDLE_SANITIZE)
  target_sources(heddle PRIVATE "${PROJECT_SOURCE_DIR}/src/cli/formatting.cpp")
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
if(HEDDLE_HAVE_MOLD)
  target_link_options(heddle PRIVATE $<$<CONFIG:Release>:LINKER:--icf=all>)
endif()
