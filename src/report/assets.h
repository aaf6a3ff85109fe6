// page.css and page.js, which the build turns into strings.
#pragma once

namespace heddle::report {

extern const char kStyle[];
extern const char kScript[];

}  // namespace heddle::report
