/* What an entry takes and returns, as both the compiler and the loader describe it. */
#ifndef HEDDLE_PARAMETER_H
#define HEDDLE_PARAMETER_H

#include <stdbool.h>
#include <stdint.h>

enum { HEDDLE_ACCESS_READ = 1, HEDDLE_ACCESS_WRITE = 2 };

typedef struct heddle_parameter_info {
  /* As in the source, without the `%`. */
  const char* name;
  /* Otherwise it is a scalar. */
  bool is_buffer;
  /* A scalar's type, or the element type of a buffer's view, such as "i32"; empty if it has none.
   */
  const char* type;
  /* HEDDLE_ACCESS_ bits: what the device may do to a buffer. */
  uint32_t access;
  /* A scalar's size, or the least size of a buffer. A plain function takes buffers of any size. */
  uint64_t bytes;
  /* The extents of a buffer's view, outermost first. The rank is 0 if they are not known. */
  const uint64_t* shape;
  uint32_t rank;
} heddle_parameter_info;

#endif
