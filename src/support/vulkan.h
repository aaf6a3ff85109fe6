// Errors, lists and lifetimes for code that calls Vulkan through pointers that it loads itself.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <functional>
#include <vector>

#include "support/error.h"

namespace heddle::vulkan {

inline Status check(VkResult result, const char* what) {
  if (result >= VK_SUCCESS) return {};
  return Error("Vulkan cannot {} (VkResult {})", what, static_cast<int>(result));
}

/// Calls a function that first tells a count and then fills a list.
template <typename Item, typename Function, typename... Args>
std::vector<Item> enumerate(Function function, Args... args) {
  uint32_t count = 0;
  function(args..., &count, nullptr);
  std::vector<Item> items(count);
  function(args..., &count, items.data());
  items.resize(count);
  return items;
}

/// Destroys Vulkan objects, last to first, at its own end.
class Lifetime {
 public:
  Lifetime() = default;
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;
  ~Lifetime() { end(); }

  void add(std::function<void()> destroy) { destroyers_.push_back(std::move(destroy)); }

  void end() {
    for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
  }

  /// Makes an object with one of the `vkCreate` functions that have the usual parameters.
  template <typename Parent, typename Info, typename Object>
  Result<Object> create(Parent parent,
                        VkResult (*make)(Parent, const Info*, const VkAllocationCallbacks*,
                                         Object*),
                        void (*destroy)(Parent, Object, const VkAllocationCallbacks*),
                        const std::type_identity_t<Info>& info) {
    Object object = VK_NULL_HANDLE;
    HEDDLE_TRY(check(make(parent, &info, nullptr, &object), "create an object"));
    add([=] { destroy(parent, object, nullptr); });
    return object;
  }

 private:
  std::vector<std::function<void()>> destroyers_;
};

}  // namespace heddle::vulkan
