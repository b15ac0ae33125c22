#version 450
struct SenteUniforms { vec4 p; vec4 c; };
SenteUniforms u;
vec2 v_texcoord;
vec4 v_color;
vec4 o_color;
vec4 glsl_coord;
vec4 glsl_texture(vec2 uv) { return vec4(uv, uv); }
ivec2 glsl_texture_size() { return ivec2(1); }
#define gl_FragCoord glsl_coord
#define texture(sampler, uv) glsl_texture(uv)
#define texture2D(sampler, uv) glsl_texture(uv)
#define textureLod(sampler, uv, level) glsl_texture(uv)
#define textureSize(sampler, level) glsl_texture_size()
#define texelFetch(sampler, at, level) glsl_texture((vec2(at) + 0.5) / vec2(glsl_texture_size()))
