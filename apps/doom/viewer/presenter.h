// Puts Dear ImGui's triangles on a window. The game's picture is one of their textures.
#pragma once

#include <memory>
#include <span>

#include "support/error.h"

struct ImDrawData;
struct SDL_Window;

namespace heddle::doom {

/// An ImTextureID points at one of these.
struct Texture {
  int width = 0;
  int height = 0;
  /// Red, green, blue and alpha bytes, row by row.
  const uint32_t* pixels = nullptr;
  /// Its owner raises this after each change.
  uint64_t version = 0;
};

struct PixelSize {
  int width = 0;
  int height = 0;

  bool operator==(const PixelSize&) const = default;
};

class Presenter {
 public:
  virtual ~Presenter() = default;

  /// Such as "Vulkan on llvmpipe".
  virtual std::string description() const = 0;
  /// In pixels, which on a dense display are smaller than the window's units.
  virtual PixelSize size() const = 0;
  /// `textures` are all that `triangles` may name: the same ones, in the same order, at each call.
  virtual Status present(const ImDrawData& triangles, std::span<const Texture> textures) = 0;
};

/// The window needs SDL_WINDOW_VULKAN.
Result<std::unique_ptr<Presenter>> make_vulkan_presenter(SDL_Window* window);
Result<std::unique_ptr<Presenter>> make_sdl_presenter(SDL_Window* window);

}  // namespace heddle::doom
