#include "cli/commands.h"
#include "device/handles.h"

namespace heddle::cli {
namespace {

Status list_devices() {
  const auto list = HEDDLE_TRY(create_owned<OwnedDeviceList>(heddle_device_list_create));
  std::string text;
  for (size_t i = 0; const heddle_device_info* info = heddle_device_list_get(list.get(), i); ++i) {
    text += fmt::format("{:<6} {}{}", info->name, info->description,
                        *info->description != '\0' ? ": " : "");
    if (!info->usable) {
      text += fmt::format("not usable, as {} (see 'heddle doctor')\n", info->reason);
      continue;
    }
    text += info->compute_rows == 0
                ? fmt::format("runs the target {}", info->target)
                : fmt::format("{} columns of {} compute tiles", info->columns, info->compute_rows);
    if (*info->firmware != '\0') text += fmt::format(", firmware {}", info->firmware);
    text += i == 0 ? " (default)\n" : "\n";
  }
  std::fputs(text.c_str(), stdout);
  return {};
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "Lists the devices that --device can name.",
          .example = "heddle devices",
          .run = list_devices};
}

}  // namespace heddle::cli
