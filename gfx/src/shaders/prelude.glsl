#version 450
struct SenteUniforms { vec4 p; vec4 c; };
SenteUniforms u;
vec2 v_texcoord;
vec4 v_color;
vec4 o_color;
vec4 glsl_coord;
vec4 glsl_texture(vec2 uv) { return vec4(uv, uv); }
ivec2 glsl_texture_size() { return ivec2(1); }
const int u_texture = 0;
vec4 glsl_sample(int picture, vec2 uv) { return glsl_texture(uv); }
vec4 glsl_sample(int picture, vec2 uv, float bias) { return glsl_texture(uv); }
#define gl_FragCoord glsl_coord
#define sampler2D int
#define texture glsl_sample
#define texture2D glsl_sample
#define isnan(x) ((x) != (x))
#define isinf(x) (abs(x) > 3.4e38)
#define textureOffset(sampler, uv, by) glsl_texture((uv) + vec2(by) / vec2(glsl_texture_size()))
#define textureLod(sampler, uv, level) glsl_texture(uv)
#define textureSize(sampler, level) glsl_texture_size()
#define texelFetch(sampler, at, level) glsl_texture((vec2(at) + 0.5) / vec2(glsl_texture_size()))
