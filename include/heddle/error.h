/* How every heddle C API reports failure.
 *
 * A function that can fail returns NULL on success, or an error that the caller frees. Results come
 * back through pointer parameters, which a failed call leaves alone. */
#ifndef HEDDLE_ERROR_H
#define HEDDLE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

#define HEDDLE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct heddle_error heddle_error;

/* The whole diagnostic: "file:line:column: error: cause", and any notes and hint on later lines.
 * This and the other strings live as long as the error. */
HEDDLE_API const char* heddle_error_text(const heddle_error* error);

/* The same for people: each place that is in a file on disk is followed by its source line and a
 * caret, and `in_colour` adds a terminal's escape codes. Lives until the next call on this error.
 */
HEDDLE_API const char* heddle_error_render(heddle_error* error, bool in_colour);

/* The cause alone. */
HEDDLE_API const char* heddle_error_message(const heddle_error* error);

/* Advice on what to do; empty if there is none. */
HEDDLE_API const char* heddle_error_hint(const heddle_error* error);

/* The place: an empty file name, or line or column 0, where it is unknown. */
HEDDLE_API const char* heddle_error_file(const heddle_error* error);
HEDDLE_API uint32_t heddle_error_line(const heddle_error* error);
HEDDLE_API uint32_t heddle_error_column(const heddle_error* error);

/* Accepts NULL. */
HEDDLE_API void heddle_error_free(heddle_error* error);

#ifdef __cplusplus
}
#endif

#endif
