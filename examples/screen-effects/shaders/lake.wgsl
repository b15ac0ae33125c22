// Below the shore, the picture is the one above it, upside down and broken by waves.

fn effect(pixel: Pixel) -> vec4f {
    let below = pixel.uv.y - params.shore;
    if below < 0.0 {
        return source(pixel.uv);
    }
    // Waves that are farther off look smaller.
    let far = 1.0 / (below + 0.06);
    let afloat = vec2f((pixel.uv.x - 0.5) * 0.12, 0.9) * far + vec2f(0.01, 0.06) * pixel.time;
    let waves = noise(afloat).ba - 0.5;
    let mirrored = vec2f(pixel.uv.x, params.shore - below * 1.55) + waves * below * vec2f(0.06, 0.2);
    let color = mix(source(mirrored).rgb * 0.85, params.water.rgb, 0.18 + below * 0.7);
    return vec4f(color + 0.12 * exp(-below * 260.0), 1.0);
}
