# The shared library, and what `cmake --install` and `cpack` make. Nothing that is installed knows
# the prefix: each part finds the others by their relative paths.

include(CMakePackageConfigHelpers)

add_library(heddle_shared SHARED)
target_sources(heddle_shared PRIVATE
  $<TARGET_OBJECTS:heddle_compiler> $<TARGET_OBJECTS:heddle_loader>
  $<TARGET_OBJECTS:heddle_device> $<TARGET_OBJECTS:heddle_support>)
target_link_libraries(heddle_shared PRIVATE heddle_compiler heddle_loader)
target_include_directories(heddle_shared INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
heddle_export_only_c_names(heddle_shared)
set_target_properties(heddle_shared PROPERTIES OUTPUT_NAME heddle EXPORT_NAME heddle
  LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(heddle PROPERTIES EXPORT_NAME cli)
add_library(heddle::heddle ALIAS heddle_shared)
add_executable(heddle::cli ALIAS heddle)

# All that is installed.
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(programs)
  add_dependencies(programs heddle heddle_shared)
  if(HEDDLE_DOOM)
    add_dependencies(programs heddle-doom)
  endif()
endif()

# The Python package takes the component `runtime`.
install(TARGETS heddle_shared heddle EXPORT heddle-targets
  RUNTIME COMPONENT runtime LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
install(DIRECTORY include/heddle TYPE INCLUDE COMPONENT runtime)
if(HEDDLE_CXX_IMPORTER)
  add_dependencies(heddle_shared heddle_cxx)
  install(TARGETS heddle_cxx LIBRARY COMPONENT runtime NAMELINK_SKIP)
endif()
if(HEDDLE_DOOM)
  install(TARGETS heddle-doom COMPONENT doom)
  install(FILES apps/doom/LICENSE TYPE DOC RENAME LICENSE.heddle-doom COMPONENT doom)
endif()
install(FILES LICENSE README.md TYPE DOC COMPONENT manual)
install(DIRECTORY docs examples TYPE DOC COMPONENT manual)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/heddle")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/heddle-config-version.cmake"
  COMPATIBILITY AnyNewerVersion)
install(EXPORT heddle-targets NAMESPACE heddle:: DESTINATION "${package_folder}"
  COMPONENT development)
install(FILES cmake/heddle-config.cmake cmake/HeddleAddImage.cmake
  "${PROJECT_BINARY_DIR}/package/heddle-config-version.cmake"
  DESTINATION "${package_folder}" COMPONENT development)
file(RELATIVE_PATH pkgconfig_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/heddle.pc.in package/heddle.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/heddle.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT development)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The heddle developers")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "C++ in, editable IR, and a native image out in milliseconds.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# What dpkg-shlibdeps cannot see: headers that C++ kernels include, game data, and Vulkan, which is
# loaded on demand.
set(needs "")
if(HEDDLE_CXX_IMPORTER)
  string(REGEX MATCH "^[0-9]+" clang_major "${llvm_version}")
  list(APPEND needs libclang-common-${clang_major}-dev "libstdc++-12-dev | libstdc++-dev" libc6-dev)
endif()
if(HEDDLE_DOOM)
  list(APPEND needs "freedoom | doom-wad")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS fonts-dejavu-core)
endif()
if(HEDDLE_VULKAN OR HEDDLE_DOOM)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
endif()
list(JOIN needs ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
include(CPack)
