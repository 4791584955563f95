// The type casts of objects, as stages. They take and give planes of the objects' words.
#pragma once

#include "kernels/common/stage.hpp"

#include <mulcast/formats.hpp>
#include <mulcast/texture.hpp>

namespace mulcast::dispatch {

inline constexpr std::size_t texture_words = sizeof(Texture) / kernels::word_bytes;

constexpr TextureKind texture_kind(Component texture) {
  return static_cast<TextureKind>(static_cast<int>(texture) - static_cast<int>(Component::texture));
}

/// Ports: strings, the `Context`. Settings: the kind that they must be, as a `size_t`.
void find_textures(const kernels::Stage& stage, const kernels::Tile& tile);

/// Ports: textures; strings that have been found, the `Context`.
void take_textures(const kernels::Stage& stage, const kernels::Tile& tile);

/// From a typed texture to `texture`. Ports: textures; textures. Settings: the kind, as a `size_t`.
void mark_textures(const kernels::Stage& stage, const kernels::Tile& tile);

}  // namespace mulcast::dispatch
