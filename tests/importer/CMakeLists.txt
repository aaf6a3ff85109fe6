if(NOT HEDDLE_CXX_IMPORTER)
  return()
endif()

# The host's compiler is the witness: it compiles the same programs into the test.
file(GLOB programs CONFIGURE_DEPENDS programs/*.cpp programs/*.c)
set_source_files_properties(${programs} PROPERTIES COMPILE_OPTIONS "-w;-Wno-psabi;-ffp-contract=off")
heddle_test(importer SOURCES importer_test.cpp ${programs} USES heddle_cxx heddle_interp heddle_runtime)
add_dependencies(importer_test heddle)
