/* The compiler: sources in, an image or editable text out, in this process.
 *
 * A program is read once and can then be compiled many times, with different options, from several
 * threads at once. */
#ifndef HEDDLE_COMPILER_H
#define HEDDLE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "heddle/error.h"
#include "heddle/parameter.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sources, linked by symbol name. */
typedef struct heddle_program heddle_program;
/* Choices for one compilation. NULL stands for the defaults. */
typedef struct heddle_options heddle_options;
/* What a compilation made. */
typedef struct heddle_output heddle_output;

HEDDLE_API heddle_error* heddle_program_create(heddle_program** program);
HEDDLE_API void heddle_program_free(heddle_program* program);

/* These two apply to the C++ sources that are added afterwards. `definition` is NAME or
 * NAME=VALUE. */
HEDDLE_API heddle_error* heddle_program_add_include_path(heddle_program* program, const char* path);
HEDDLE_API heddle_error* heddle_program_define(heddle_program* program, const char* definition);

/* The ending of the path or name gives the language: .loom for IR text; .cpp, .cc, .cxx or .c for
 * C++. A source that fails leaves the program as it was. */
HEDDLE_API heddle_error* heddle_program_add_file(heddle_program* program, const char* path);
HEDDLE_API heddle_error* heddle_program_add_text(heddle_program* program, const char* name,
                                                 const char* text, size_t size);

/* The files that the program has read: its sources, and every header that they include. NULL past
 * the last. Lives until another source is added. */
HEDDLE_API const char* heddle_program_get_file(const heddle_program* program, size_t index);

/* Whether the name has one of those endings. */
HEDDLE_API bool heddle_is_source_name(const char* name);

HEDDLE_API heddle_error* heddle_options_create(heddle_options** options);
HEDDLE_API void heddle_options_free(heddle_options* options);

/* name         value
 * "target"     "npu2" (the default), "x86-64", "x86-64-v1", "amdgpu", "spirv" or "llvm"
 * "emit"       "image" (the default), "high", "low", "asm", or "html" for a page that shows all
 * "optimize"   "2" (the default) or "0"
 * "entry"      the pipeline or function to compile; by default the only pipeline, or else the only
 *              public function
 * "locations"  "1" to end each operation of emitted IR with its source location
 * "stack-bytes"  the stack of a program that recurses on an NPU tile; by default all the memory
 *              that is left. That of any other program is computed
 * "log-bytes"  the room that each NPU tile keeps for the arguments of printf; by default 32 KB
 *              for a function and 16 KB for a worker, or less where memory is short
 * "time-passes"  "1" to time each phase, for heddle_output_get_phase
 * "print-after"  the passes or phases, with commas between, after which each function goes to the
 *              log; "all" stands for every one that changes it */
HEDDLE_API heddle_error* heddle_options_set(heddle_options* options, const char* name,
                                            const char* value);
/* Sets a `config.decl` or `config.def` of the program. */
HEDDLE_API heddle_error* heddle_options_set_config(heddle_options* options, const char* name,
                                                   const char* value);

/* Gets the text that "print-after" asks for, piece by piece, on the thread that compiles. */
typedef void (*heddle_log)(void* context, const char* text, size_t size);
HEDDLE_API void heddle_options_set_log(heddle_options* options, heddle_log log, void* context);

HEDDLE_API heddle_error* heddle_compile(const heddle_program* program,
                                        const heddle_options* options, heddle_output** output);

/* Runs named passes, separated by commas, and gives the IR text. */
HEDDLE_API heddle_error* heddle_run_passes(const heddle_program* program,
                                           const heddle_options* options, const char* passes,
                                           heddle_output** output);

/* The image or the text. It lives as long as the output, and a zero byte follows it. */
HEDDLE_API const void* heddle_output_data(const heddle_output* output);
HEDDLE_API size_t heddle_output_size(const heddle_output* output);
HEDDLE_API void heddle_output_free(heddle_output* output);

/* All runs of one pass or phase, without the time of the phases inside it. */
typedef struct heddle_phase {
  const char* name;
  uint64_t runs;
  uint64_t nanoseconds;
} heddle_phase;

/* In the order in which they first ran; NULL past the last, and without "time-passes". "parse" and
 * "import" ran once, when the sources were added. Lives as long as the output. */
HEDDLE_API const heddle_phase* heddle_output_get_phase(const heddle_output* output, size_t index);

/* Compiles nothing. The output has no data, but holds the parameters that the entry has with these
 * options. */
HEDDLE_API heddle_error* heddle_describe(const heddle_program* program,
                                         const heddle_options* options, heddle_output** output);
/* NULL past the last. Lives as long as the output. */
HEDDLE_API const heddle_parameter_info* heddle_output_get_parameter(const heddle_output* output,
                                                                    size_t index);

/* For a parameter of a C++ function that points to numbers, their type, such as "f32". Otherwise
 * empty, as it is for `char*`, which may point to anything. Lives as long as the output. */
HEDDLE_API const char* heddle_output_get_pointee(const heddle_output* output, size_t index);

/* A buffer (`data` is not NULL) or a number (the bits in `value`). */
typedef struct heddle_host_argument {
  void* data;
  size_t size;
  uint64_t value;
} heddle_host_argument;

/* Runs the entry on the reference interpreter, in the caller's memory. The output has no data, but
 * holds the values that the entry returns. */
HEDDLE_API heddle_error* heddle_interpret(const heddle_program* program,
                                          const heddle_options* options,
                                          const heddle_host_argument* arguments, size_t count,
                                          heddle_output** output);

/* It starts with its own size and grows only at the end; zero is each field's default. */
typedef struct heddle_interpreter_options {
  size_t size;
  /* The run fails after so many operations. */
  uint64_t max_steps;
  /* The run fails once the flag is not zero. A signal handler may set it. */
  const volatile int* interrupt;
  /* Takes the text of each printf, at once. Without it, the text is dropped. */
  void (*print)(void* context, const char* text, size_t size);
  void* context;
} heddle_interpreter_options;

/* heddle_interpret, with options for the run. */
HEDDLE_API heddle_error* heddle_interpret_with(const heddle_program* program,
                                               const heddle_options* options,
                                               const heddle_interpreter_options* interpreter,
                                               const heddle_host_argument* arguments, size_t count,
                                               heddle_output** output);

typedef struct heddle_host_result {
  /* As the IR writes it, such as "i32". */
  const char* type;
  /* Extended with zeros. */
  uint64_t bits;
} heddle_host_result;

/* NULL past the last. Lives as long as the output. */
HEDDLE_API const heddle_host_result* heddle_output_get_result(const heddle_output* output,
                                                              size_t index);

#ifdef __cplusplus
}
#endif

#endif
