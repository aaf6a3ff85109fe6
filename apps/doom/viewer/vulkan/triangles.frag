#version 450

layout(push_constant) uniform Draw {
  vec2 window_size;
  ivec2 texture_size;
  int first_texel;
} draw;

// Nothing is filtered, so a texture can be a plain part of the one buffer.
layout(binding = 0) readonly buffer Memory { uint texels[]; };

layout(location = 0) in vec2 texel_position;
layout(location = 1) in vec4 tint;

layout(location = 0) out vec4 colour;

void main() {
  ivec2 texel = clamp(ivec2(texel_position), ivec2(0), draw.texture_size - 1);
  colour = tint * unpackUnorm4x8(texels[draw.first_texel + texel.y * draw.texture_size.x + texel.x]);
}
