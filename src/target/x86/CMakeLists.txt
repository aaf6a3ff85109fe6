heddle_library(x86
  SOURCES
    forms.cpp encoding.cpp assembler.cpp unwind.cpp object.cpp
    mnemonic.cpp machine.cpp peephole.cpp emitter.cpp backend.cpp
    legalize.cpp block_moves.cpp messages.cpp vector_calls.cpp
    low_builder.cpp operands.cpp conditions.cpp arithmetic.cpp selection.cpp
    vectors/graph.cpp vectors/shuffles.cpp vectors/lanes.cpp vectors/matrices.cpp
    vectors/support.cpp vectors/selection.cpp
  USES heddle_codegen heddle_runtime heddle_transform)
