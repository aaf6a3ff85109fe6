/* Compiles a kernel, loads it, and runs it with two different gains. */
#include <heddle/compiler.h>
#include <heddle/loader.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCount = 16 * 64 };

static void check(heddle_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", heddle_error_text(error));
  exit(1);
}

static heddle_image* compile(const char* path) {
  heddle_program* program = NULL;
  heddle_options* options = NULL;
  heddle_output* output = NULL;
  heddle_image* image = NULL;
  check(heddle_program_create(&program));
  check(heddle_program_add_file(program, path));
  check(heddle_options_create(&options));
  check(heddle_options_set_config(options, "rows", "16"));
  check(heddle_compile(program, options, &output));
  check(heddle_image_open(heddle_output_data(output), heddle_output_size(output), &image));
  heddle_output_free(output);
  heddle_options_free(options);
  heddle_program_free(program);
  return image;
}

int main(void) {
  heddle_image* image = compile("scale.loom");
  heddle_device* device = NULL;
  heddle_kernel* kernel = NULL;
  check(heddle_device_open("auto", NULL, &device));
  check(heddle_kernel_load(device, image, &kernel));

  heddle_argument arguments[3] = {
      {.bytes = kCount * sizeof(int)}, {0}, {.bytes = kCount * sizeof(int)}};
  check(heddle_buffer_create(device, arguments[0].bytes, &arguments[0].buffer));
  check(heddle_buffer_create(device, arguments[2].bytes, &arguments[2].buffer));
  int* in = heddle_buffer_data(arguments[0].buffer);
  const int* out = heddle_buffer_data(arguments[2].buffer);
  for (int i = 0; i < kCount; ++i) in[i] = i - 500;

  heddle_invocation* invocation = NULL;
  check(heddle_invocation_create(kernel, arguments, 3, &invocation));
  int wrong = 0;
  for (int gain = 3; gain <= 4; ++gain) {
    arguments[1].value = gain;
    check(heddle_invocation_bind(invocation, arguments, 3));
    check(heddle_invocation_submit(invocation));
    check(heddle_invocation_wait(invocation, HEDDLE_WAIT_FOREVER));
    for (int i = 0; i < kCount; ++i) wrong += out[i] != gain * in[i];
  }
  printf("%d wrong results on %s\n", wrong, heddle_device_get_info(device)->name);

  heddle_invocation_free(invocation);
  heddle_buffer_free(arguments[0].buffer);
  heddle_buffer_free(arguments[2].buffer);
  heddle_kernel_free(kernel);
  heddle_device_free(device);
  heddle_image_free(image);
  return wrong != 0;
}
