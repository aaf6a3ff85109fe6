#include "support/c_error.h"

#include "support/diagnostic.h"

struct heddle_error {
  heddle::Error error;
  std::string text;
  std::string rendered;
};

namespace heddle {

heddle_error* to_c_error(Status status) {
  if (status.ok()) return nullptr;
  std::string text = status.error().text();
  return new heddle_error{status.take_error(), std::move(text)};
}

Status from_c_error(heddle_error* error) {
  if (!error) return {};
  Status status = std::move(error->error);
  heddle_error_free(error);
  return status;
}

}  // namespace heddle

const char* heddle_error_text(const heddle_error* error) { return error->text.c_str(); }

const char* heddle_error_render(heddle_error* error, bool in_colour) try {
  heddle::SourceFiles sources;
  error->rendered = render(error->error, sources, in_colour);
  return error->rendered.c_str();
} catch (const std::bad_alloc&) {
  return error->text.c_str();
}

const char* heddle_error_hint(const heddle_error* error) {
  return error->error.hint_text().c_str();
}

const char* heddle_error_message(const heddle_error* error) {
  return error->error.message().c_str();
}

const char* heddle_error_file(const heddle_error* error) {
  return error->error.location().file.c_str();
}

uint32_t heddle_error_line(const heddle_error* error) { return error->error.location().line; }

uint32_t heddle_error_column(const heddle_error* error) { return error->error.location().column; }

void heddle_error_free(heddle_error* error) { delete error; }
