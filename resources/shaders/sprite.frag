uniform sampler2D atlas;

in vec2 in_atlas;
flat in int is_plain;
flat in vec4 tint;

out vec4 colour;

void main() {
  colour = is_plain != 0 ? tint : tint * texelFetch(atlas, ivec2(in_atlas), 0);
}
