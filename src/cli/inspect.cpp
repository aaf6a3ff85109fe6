// `heddle inspect`: what an image holds, or what a transaction stream does.
#include <memory>

#include "cli/commands.h"
#include "cli/folders.h"
#include "cli/plan_text.h"
#include "image/dispatch_image.h"
#include "image/image.h"
#include "loader/image.h"
#include "machine/array/listing.h"
#include "support/elf.h"
#include "support/file.h"
#include "target/xdna/array/portable.h"

namespace heddle::cli {
namespace {

struct InspectOptions {
  std::string path;
  std::string extract_folder;
  bool json = false;
  bool transaction = false;
};

Status extract(const Executable& executable, const std::string& folder) {
  const Bytes transaction = HEDDLE_TRY(xdna::portable_transaction(executable));
  HEDDLE_TRY(make_folder(folder));
  for (const Executable::Program& program : executable.programs) {
    HEDDLE_TRY(write_file(fmt::format("{}/{}.bin", folder, program.name), program.code));
  }
  return write_file(fmt::format("{}/{}.txn", folder, executable.entry), transaction);
}

Result<std::string> describe(ByteSpan bytes, const InspectOptions& options) {
  if (image::is_dispatch_image(bytes)) {
    if (options.transaction || !options.extract_folder.empty()) {
      return Error("--transaction and --extract need an image for the NPU");
    }
    const std::string plan = HEDDLE_TRY(loader::Image::open(bytes)).executable.plan_json;
    return options.json ? plan : plan_text(plan);
  }
  // A stream has no mark of its own, so any other name means an image, however damaged.
  const bool is_stream = !has_elf_magic(bytes) &&
                         (options.path.ends_with(".txn") || machine::read_transaction(bytes).ok());
  if (is_stream) {
    if (options.json || !options.extract_folder.empty()) {
      return Error("--json and --extract need an image, but this is a transaction stream");
    }
    return machine::list_transaction(bytes);
  }

  const Executable executable = HEDDLE_TRY(image::read_image(bytes));
  std::string text = HEDDLE_TRY(plan_text(executable.plan_json));
  if (!options.extract_folder.empty()) HEDDLE_TRY(extract(executable, options.extract_folder));
  if (options.json) return executable.plan_json;
  if (!options.transaction) return text;
  return machine::list_transaction(HEDDLE_TRY(xdna::portable_transaction(executable)));
}

Status inspect(const InspectOptions& options) {
  const Bytes bytes = HEDDLE_TRY(read_file(options.path, image::kMaxImageBytes));
  Result<std::string> text = describe(bytes, options);
  if (!text.ok()) return text.take_error().at({.file = options.path});
  return write_file("-", bytes_of(*text));
}

}  // namespace

Command inspect_command() {
  const auto options = std::make_shared<InspectOptions>();
  return {
      .name = "inspect",
      .summary = "Shows an image's placement, routes and programs, or lists a transaction stream.",
      .example = "heddle inspect blend.xdna --json",
      .options = {{"file", &options->path, "FILE", "An image, or a .txn stream", true},
                  {"--json", &options->json, "", "Print the plan as JSON"},
                  {"--transaction", &options->transaction, "",
                   "List the image's transaction, register by register"},
                  {"--extract", &options->extract_folder, "DIR",
                   "Write each core program as DIR/NAME.bin and the transaction as DIR/NAME.txn"}},
      .run = [options] { return inspect(*options); }};
}

}  // namespace heddle::cli
