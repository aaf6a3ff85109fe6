/* Written against the first released headers, and never to be changed: it must build and run with
 * every later release. The assertions hold the binary layout that a program built then relies on.
 * It prints what the image that it is given, or else its own source, makes of 5. */
#include <heddle/compiler.h>
#include <heddle/loader.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(heddle_argument) == 32 && offsetof(heddle_argument, value) == 24, "");
_Static_assert(sizeof(heddle_host_argument) == 24, "");
_Static_assert(offsetof(heddle_host_result, bits) == 8, "");
_Static_assert(offsetof(heddle_image_info, plan_json) == 32, "");
_Static_assert(offsetof(heddle_parameter_info, bytes) == 32, "");
_Static_assert(offsetof(heddle_device_info, compute_rows) == 60, "");
_Static_assert(offsetof(heddle_device_options, sim_threads) == 16, "");
_Static_assert(offsetof(heddle_submission_stats, tile_count) == 40, "");
_Static_assert(offsetof(heddle_tile_stats, stall_cycles) == 24, "");

static const char kSource[] =
    "func.def public @square(%x: i32) -> (i32) {\n"
    "  %y = scalar.muli %x, %x : i32\n"
    "  func.return %y : i32\n"
    "}\n";

static void check(heddle_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", heddle_error_text(error));
  heddle_error_free(error);
  exit(1);
}

static heddle_image* compile(void) {
  heddle_program* program = NULL;
  heddle_options* options = NULL;
  heddle_output* output = NULL;
  heddle_image* image = NULL;
  check(heddle_program_create(&program));
  check(heddle_program_add_text(program, "square.loom", kSource, strlen(kSource)));
  check(heddle_options_create(&options));
  check(heddle_options_set(options, "target", "npu2"));
  check(heddle_compile(program, options, &output));
  check(heddle_image_open(heddle_output_data(output), heddle_output_size(output), &image));
  heddle_output_free(output);
  heddle_options_free(options);
  heddle_program_free(program);
  return image;
}

int main(int argc, char** argv) {
  heddle_image* image = NULL;
  if (argc > 1) {
    check(heddle_image_open_file(argv[1], &image));
  } else {
    image = compile();
  }

  /* The first release's struct had 24 bytes. */
  const heddle_device_options options = {.size = 24, .sim_max_cycles = 1000000};
  const heddle_argument five = {.value = 5};
  heddle_device* device = NULL;
  heddle_kernel* kernel = NULL;
  heddle_invocation* invocation = NULL;
  check(heddle_device_open("sim", &options, &device));
  check(heddle_kernel_load(device, image, &kernel));
  check(heddle_invocation_create(kernel, &five, 1, &invocation));
  check(heddle_invocation_submit(invocation));
  check(heddle_invocation_wait(invocation, HEDDLE_WAIT_FOREVER));
  const heddle_submission_stats* stats =
      heddle_submission_get_stats(heddle_invocation_submission(invocation));
  printf("%s gives %d on %u tile\n", heddle_image_get_info(image)->entry,
         (int)heddle_invocation_result(invocation, 0), stats->tile_count);

  heddle_invocation_free(invocation);
  heddle_kernel_free(kernel);
  heddle_device_free(device);
  heddle_image_free(image);
  return 0;
}
