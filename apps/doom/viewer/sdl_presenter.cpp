// Presents through SDL's own renderer, where Vulkan is missing.

#include <SDL.h>
#include <imgui.h>

#include <vector>

#include "viewer/presenter.h"

namespace heddle::doom {
namespace {

Error sdl_error() { return Error("SDL cannot draw in the window: {}", SDL_GetError()); }

class SdlPresenter : public Presenter {
 public:
  explicit SdlPresenter(SDL_Renderer* renderer) : renderer_(renderer) {}
  SdlPresenter(const SdlPresenter&) = delete;
  SdlPresenter& operator=(const SdlPresenter&) = delete;
  ~SdlPresenter() override { SDL_DestroyRenderer(renderer_); }

  std::string description() const override {
    SDL_RendererInfo info{};
    SDL_GetRendererInfo(renderer_, &info);
    return fmt::format("SDL's {} renderer", info.name);
  }

  PixelSize size() const override {
    PixelSize size;
    SDL_GetRendererOutputSize(renderer_, &size.width, &size.height);
    return size;
  }

  Status present(const ImDrawData& triangles, std::span<const Texture> textures) override {
    copies_.resize(textures.size());
    for (size_t i = 0; i < textures.size(); ++i) HEDDLE_TRY(update(copies_[i], textures[i]));

    SDL_SetRenderDrawColor(renderer_, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
    SDL_RenderClear(renderer_);
    for (const ImDrawList* list : std::span(triangles.CmdLists, triangles.CmdListsCount)) {
      for (const ImDrawCmd& command : list->CmdBuffer) {
        const auto* texture = static_cast<const Texture*>(command.GetTexID());
        HEDDLE_TRY(draw(*list, command, copies_[texture - textures.data()].texture));
      }
    }
    SDL_RenderPresent(renderer_);
    return {};
  }

 private:
  /// The renderer owns the texture.
  struct Copy {
    SDL_Texture* texture = nullptr;
    PixelSize size;
    uint64_t version = 0;
  };

  Status update(Copy& copy, const Texture& texture) {
    const PixelSize size{texture.width, texture.height};
    if (copy.size != size) {
      if (copy.texture) SDL_DestroyTexture(copy.texture);
      copy = {SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                                size.width, size.height),
              size};
      if (!copy.texture) return sdl_error();
      SDL_SetTextureBlendMode(copy.texture, SDL_BLENDMODE_BLEND);
      SDL_SetTextureScaleMode(copy.texture, SDL_ScaleModeNearest);
    }
    if (std::exchange(copy.version, texture.version) == texture.version) return {};
    const int pitch = size.width * static_cast<int>(sizeof(uint32_t));
    if (SDL_UpdateTexture(copy.texture, nullptr, texture.pixels, pitch) != 0) return sdl_error();
    return {};
  }

  Status draw(const ImDrawList& list, const ImDrawCmd& command, SDL_Texture* texture) {
    const ImDrawVert& first = list.VtxBuffer[static_cast<int>(command.VtxOffset)];
    constexpr int kStride = sizeof(ImDrawVert);
    if (SDL_RenderGeometryRaw(renderer_, texture, &first.pos.x, kStride,
                              reinterpret_cast<const SDL_Color*>(&first.col), kStride, &first.uv.x,
                              kStride, list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                              list.IdxBuffer.Data + command.IdxOffset,
                              static_cast<int>(command.ElemCount), sizeof(ImDrawIdx)) != 0) {
      return sdl_error();
    }
    return {};
  }

  SDL_Renderer* renderer_;
  std::vector<Copy> copies_;
};

}  // namespace

Result<std::unique_ptr<Presenter>> make_sdl_presenter(SDL_Window* window) {
  SDL_Renderer* renderer = SDL_CreateRenderer(window, -1, 0);
  if (!renderer) return sdl_error();
  return std::make_unique<SdlPresenter>(renderer);
}

}  // namespace heddle::doom
