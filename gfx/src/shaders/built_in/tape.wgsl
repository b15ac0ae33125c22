// Worn video tape: lines that jitter, colour that smears to the right, and a crease that rolls down the picture.

const LUMA = vec3f(0.299, 0.587, 0.114);

fn effect(pixel: Pixel) -> vec4f {
    let field = floor(pixel.time * 30.0) * 0.618;
    let line = floor(pixel.uv.y * 240.0) + 0.5;
    let chance = noise(vec2f(field, line / 256.0));
    let crease_y = fract(pixel.time * 0.11 + 0.6) * 1.2 - 0.1;
    let crease = params.crease * (1.0 - smoothstep(0.0, 0.035, abs(pixel.uv.y - crease_y)));
    let head_switch = params.crease * smoothstep(0.965, 1.0, pixel.uv.y);
    let sway = noise(vec2f(pixel.time * 0.13, pixel.uv.y * 0.35)).b - 0.5;
    let shift = params.jitter * ((chance.r - 0.5) * 0.003 + sway * 0.008) + (crease + head_switch) * chance.g * 0.035;
    let uv = pixel.uv - vec2f(shift, 0.0);

    // Tape keeps far less of the colour's detail than of the brightness's.
    let sharp = source(uv);
    var smeared = vec3f(0.0);
    for (var tap = 0.0; tap < 6.0; tap += 1.0) {
        smeared += source(uv - vec2f(tap * params.smear * 0.0025, 0.0)).rgb / 6.0;
    }
    var color = smeared + (dot(sharp.rgb, LUMA) - dot(smeared, LUMA)) * 0.8;
    let speck = noise(vec2f(uv.x * 0.6 + field, (line + floor(field * 97.0)) / 256.0)).r;
    color += params.snow * (speck - 0.5) * 0.07 + crease * smoothstep(0.72, 0.95, speck) * 0.8;
    return vec4f(color, sharp.a);
}
