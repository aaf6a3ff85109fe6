// Owners for the handles of loader.h.
#pragma once

#include "heddle/loader.h"
#include "support/owned.h"

namespace heddle {

using OwnedImage = Owned<heddle_image, heddle_image_free>;
using OwnedKernel = Owned<heddle_kernel, heddle_kernel_free>;
using OwnedInvocation = Owned<heddle_invocation, heddle_invocation_free>;

}  // namespace heddle
