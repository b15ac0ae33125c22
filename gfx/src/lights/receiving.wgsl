// Reads the light map. Each group of lights has a plane for how much of the scene's colour it reveals, and one for how
// much it glows over it. Under normal maps a third plane, and the alphas of all three, sum the direction to each light
// by its strength. They do so for each colour channel, so that a red and a blue light keep their own sides.

@group(1) @binding(1) var light_planes: texture_2d_array<f32>;
@group(1) @binding(2) var light_sampler: sampler;

// How fast light lifts the darkness, and how fast a glow nears its full colour. Both level off, so lights never clip.
const REVEAL_GAIN = 2.6;
const GLOW_GAIN = 0.9;
// What the strongest light multiplies a flat surface by.
const LIGHT_CEILING = 1.3;
// The share of a light's strongest channel that the others get, so that no colour hides the scene's own.
const LIGHT_SPILL = 0.08;

struct Received {
    reveal: vec3f,
    glow: vec3f,
    // On the screen.
    toward_x: vec3f,
    toward_y: vec3f,
}

fn receive(uv: vec2f, mask: u32, wants_directions: bool) -> Received {
    var sum: Received;
    for (var group = 0u; group < lighting.n_groups; group++) {
        if (lighting.layer_sets[group / 4u][group % 4u] & mask) != 0u {
            let first = group * lighting.n_planes;
            let reveal = textureSampleLevel(light_planes, light_sampler, uv, first, 0.0);
            let glow = textureSampleLevel(light_planes, light_sampler, uv, first + 1u, 0.0);
            sum.reveal += reveal.rgb;
            sum.glow += glow.rgb;
            if wants_directions {
                let toward = textureSampleLevel(light_planes, light_sampler, uv, first + 2u, 0.0);
                sum.toward_x += toward.rgb;
                sum.toward_y += vec3f(reveal.a, glow.a, toward.a);
            }
        }
    }
    sum.reveal = clamp(sum.reveal, vec3f(-1.0), vec3f(6e4));
    sum.glow = min(sum.glow, vec3f(6e4));
    return sum;
}

fn peak_of(color: vec3f) -> f32 {
    return max(max(color.r, color.g), max(color.b, 1e-6));
}

// From 0 to 1. One curve for all three channels keeps the light's hue.
fn lift_of(reveal: vec3f) -> vec3f {
    let peak = peak_of(reveal);
    return mix(max(reveal, vec3f(0.0)) / peak, vec3f(1.0), LIGHT_SPILL) * (1.0 - exp(-REVEAL_GAIN * peak));
}

// What multiplies a colour. A negative `reveal` comes from lights that darken.
fn factor_of(unlit: vec3f, lift: vec3f, reveal: vec3f) -> vec3f {
    return (unlit + max(LIGHT_CEILING - unlit, vec3f(0.0)) * lift) * (1.0 + min(reveal, vec3f(0.0)));
}

// What is screened over it.
fn haze_of(glow: vec3f) -> vec3f {
    let peak = peak_of(glow);
    return glow / peak * (1.0 - exp(-GLOW_GAIN * peak));
}

// Noise of one step hides the bands of an 8-bit target. It fades out with the light, so unlit pixels stay exact.
fn light_dither(pixel: vec2f, light: vec3f) -> vec3f {
    return (light_grain(pixel) - 0.5) / 255.0 * saturate(abs(light) * 255.0);
}
