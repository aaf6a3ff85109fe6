# heddle_add_image(NAME SOURCES FILE... [TARGET T] [ENTRY E] [OUTPUT FILE] [CONFIG NAME=VALUE...]
#                  [INCLUDE_DIRECTORIES DIR...] [DEFINITIONS NAME=VALUE...] [OPTIONS FLAG...])
#
# Adds the target NAME, which compiles the sources to an image, and does so again when a source, a
# header that one includes, or heddle changes. The image is NAME.xdna (or .o, .hsaco, .spv, .ll) in
# the current binary folder. The variable NAME_IMAGE and the target's property HEDDLE_IMAGE hold
# its path.
function(heddle_add_image name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;ENTRY;OUTPUT"
    "SOURCES;CONFIG;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "heddle_add_image(${name}) needs SOURCES, and only its own keywords")
  endif()

  set(endings npu2 xdna amdgpu hsaco spirv spv llvm ll x86-64 o x86-64-v1 o)
  if(NOT arg_TARGET)
    set(arg_TARGET npu2)
  endif()
  list(FIND endings "${arg_TARGET}" position)
  if(position LESS 0)
    message(FATAL_ERROR "heddle_add_image(${name}): there is no target '${arg_TARGET}'")
  endif()
  if(NOT arg_OUTPUT)
    math(EXPR position "${position} + 1")
    list(GET endings ${position} ending)
    set(arg_OUTPUT "${name}.${ending}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(sources "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources "${source}")
  endforeach()
  set(flags --target "${arg_TARGET}" ${arg_OPTIONS})
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags -I "${folder}")
  endforeach()
  foreach(definition IN LISTS arg_DEFINITIONS)
    list(APPEND flags -D "${definition}")
  endforeach()
  foreach(setting IN LISTS arg_CONFIG)
    list(APPEND flags --config "${setting}")
  endforeach()
  if(arg_ENTRY)
    list(APPEND flags --entry "${arg_ENTRY}")
  endif()

  add_custom_command(OUTPUT "${arg_OUTPUT}"
    COMMAND heddle::cli compile ${sources} ${flags} -o "${arg_OUTPUT}" --depfile "${arg_OUTPUT}.d"
    DEPENDS heddle::cli ${sources}
    DEPFILE "${arg_OUTPUT}.d"
    COMMENT "Compiling the image ${name}" VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${arg_OUTPUT}")
  set_target_properties(${name} PROPERTIES HEDDLE_IMAGE "${arg_OUTPUT}")
  set(${name}_IMAGE "${arg_OUTPUT}" PARENT_SCOPE)
endfunction()
