#include "loader/image.h"

#include <algorithm>

#include "image/dispatch_image.h"
#include "image/image.h"
#include "support/json.h"
#include "support/parameter_forms.h"

namespace heddle::loader {
namespace {

std::string report(const DispatchPlan& plan) {
  Json dispatches = Json::array();
  for (const Dispatch& dispatch : plan.dispatches) {
    dispatches.push(Json::object().add("kernel", dispatch.kernel).add("lanes", dispatch.lanes));
  }
  return Json::object()
             .add("entry", plan.entry)
             .add("target", plan.target)
             .add("columns", 0)
             .add("workers", Json::array())
             .add("parameters", Json::array(plan.parameters, describe_parameter))
             .add("results", Json::array(plan.results, describe_parameter))
             .add("dispatches", dispatches)
             .add("scratch_bytes", plan.scratch_bytes)
             .text() +
         "\n";
}

}  // namespace

Result<Image> Image::open(ByteSpan bytes) {
  if (!image::is_dispatch_image(bytes)) return Image{HEDDLE_TRY(image::read_image(bytes))};
  DispatchPlan plan = HEDDLE_TRY(image::read_dispatch_image(bytes));
  Image opened{.file = Bytes(bytes.begin(), bytes.end())};
  Executable& about = opened.executable;
  about.entry = plan.entry;
  about.parameters = plan.parameters;
  about.results = plan.results;
  about.plan_json = report(plan);
  for (const Dispatch& dispatch : plan.dispatches) {
    about.worker_count = std::max(about.worker_count, dispatch.lanes);
  }
  opened.dispatch = std::move(plan);
  return opened;
}

bool Image::runs_on(std::string_view device_target) const {
  return device_target == target() ||
         (device_target == "x86-64" && target() == std::string_view("x86-64-v1"));
}

}  // namespace heddle::loader
