#version 450

layout(push_constant) uniform Draw {
  vec2 window_size;
  ivec2 texture_size;
  int first_texel;
} draw;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 colour;

layout(location = 0) out vec2 texel_position;
layout(location = 1) out vec4 tint;

void main() {
  texel_position = uv * vec2(draw.texture_size);
  tint = colour;
  gl_Position = vec4(2 * position / draw.window_size - 1, 0, 1);
}
