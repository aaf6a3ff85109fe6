heddle_library(ir
  SOURCES
    builder.cpp clone.cpp derived_views.cpp dominance.cpp evaluate.cpp function.cpp
    high_caller.cpp link.cpp module.cpp name_table.cpp ops.cpp pipeline.cpp signature.cpp
    text/parse_definitions.cpp text/parse_operations.cpp text/parse_types.cpp
    text/parse_vectors.cpp text/printer.cpp text/scanner.cpp text/syntax.cpp
    verifier.cpp verify_operation.cpp verify_vector.cpp
  USES heddle_support
  ALWAYS_OPTIMIZE)
