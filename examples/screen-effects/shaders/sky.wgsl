// Dusk, with stars, an aurora and the moon.

fn stars(at: vec2f, time: f32) -> f32 {
    let cell = floor(at / 22.0);
    let chance = noise((cell + 0.5) / 256.0);
    let place = (cell + 0.2 + 0.6 * noise((cell + 77.5) / 256.0).rg) * 22.0;
    let twinkle = 0.75 + 0.25 * sin(time * (1.0 + 3.0 * chance.g) + chance.g * 60.0);
    return smoothstep(0.7, 1.0, chance.r) * twinkle * (1.0 - smoothstep(0.3, 1.0 + chance.g, distance(at, place)));
}

// A curtain that hangs from a wandering line: bright at the hem, and streaked upwards.
fn aurora(uv: vec2f, time: f32, seed: f32) -> vec3f {
    let hem = 0.42 + 0.2 * (uv.x - 0.4) - seed * 0.16 + 0.07 * sin(uv.x * 7.0 + seed * 4.0 + time * 0.2);
    let above = hem - uv.y + 0.05 * (noise(vec2f(uv.x * 0.5 + time * 0.01, seed * 0.3)).b - 0.5);
    let streaks = noise(vec2f(uv.x * 2.6 + uv.y * 0.2 - time * 0.02, 0.4 * seed + time * 0.01)).a;
    let reach = 1.0 - smoothstep(0.35, 0.8, uv.x + seed * 0.1);
    let body = smoothstep(-0.025, 0.015, above) * exp(-above * (9.0 - 5.0 * streaks));
    return mix(params.aurora.rgb, vec3f(0.5, 0.2, 0.9), saturate(above * 3.5)) * body * (0.25 + streaks) * reach;
}

fn effect(pixel: Pixel) -> vec4f {
    let uv = pixel.uv;
    var color = mix(vec3f(0.02, 0.03, 0.12), vec3f(0.13, 0.13, 0.36), smoothstep(0.0, 0.7, uv.y));
    color = mix(color, params.dusk.rgb, pow(smoothstep(0.35, 0.95, uv.y), 2.0) * (0.55 + 0.45 * uv.x));
    color += stars(pixel.world, pixel.time) * (1.0 - smoothstep(0.4, 0.8, uv.y));
    color += aurora(uv, pixel.time, 0.0) * 0.5 + aurora(uv, pixel.time, 1.0) * 0.25;

    let from_moon = distance(pixel.world, params.moon);
    let seas = smoothstep(0.4, 0.7, noise(pixel.world / 320.0).b);
    color += vec3f(0.25, 0.24, 0.36) * exp(-from_moon / 110.0);
    color = mix(color, mix(vec3f(1.0, 0.97, 0.88), vec3f(0.8, 0.8, 0.82), seas), saturate(42.0 - from_moon));
    return vec4f(color, 1.0);
}
