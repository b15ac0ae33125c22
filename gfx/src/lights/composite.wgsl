// Lays the light maps over the world in two steps: `shade` multiplies it, and `glow` is screened on top.

@group(1) @binding(0) var reveal_map: texture_2d<f32>;
@group(1) @binding(1) var glow_map: texture_2d<f32>;
@group(1) @binding(2) var smooth_sampler: sampler;

// How fast light lifts the darkness, and how fast a glow nears its full colour. Both level off, so lights never clip.
const REVEAL_GAIN = 2.6;
const GLOW_GAIN = 0.9;
// What the strongest light multiplies the scene by.
const CEILING = 1.3;
// The share of a light's strongest channel that the others get, so that no colour hides the scene's own.
const SPILL = 0.08;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Point {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Point(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// Noise of one step hides the bands of an 8-bit target. It fades out with the light, so unlit pixels stay exact.
fn dither(pixel: vec2f, light: vec3f) -> vec3f {
    return (grain(pixel) - 0.5) / 255.0 * saturate(abs(light) * 255.0);
}

@fragment
fn ambient_only() -> @location(0) vec4f {
    return vec4f(globals.unlit, 0.0);
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let sum = clamp(textureSampleLevel(reveal_map, smooth_sampler, point.uv, 0.0).rgb, vec3f(-1.0), vec3f(64.0));
    let light = max(sum, vec3f(0.0));
    // One curve for all three channels keeps the light's hue.
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    let lift = mix(light / peak, vec3f(1.0), SPILL) * (1.0 - exp(-REVEAL_GAIN * peak));
    let factor = mix(globals.unlit, vec3f(CEILING), lift) * (1.0 + min(sum, vec3f(0.0)));
    // An output stops at 1, so what is past that goes in the alpha, and the blend adds the two.
    let excess = max(max(max(factor.r, factor.g), factor.b) - 1.0, 0.0);
    return vec4f(factor - excess + dither(point.position.xy, sum), excess);
}

@fragment
fn glow(point: Point) -> @location(0) vec4f {
    let sum = min(textureSampleLevel(glow_map, smooth_sampler, point.uv, 0.0).rgb, vec3f(64.0));
    let peak = max(max(sum.r, sum.g), max(sum.b, 1e-6));
    return vec4f(sum / peak * (1.0 - exp(-GLOW_GAIN * peak)) + dither(point.position.xy, sum), 0.0);
}
