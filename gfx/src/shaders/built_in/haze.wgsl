// Hot air, or water: a wobble that rises through the world.
fn effect(pixel: Pixel) -> vec4f {
    let at = (pixel.world + vec2f(0.0, pixel.time * params.speed)) / (4.0 * max(params.scale, 0.01));
    return source(pixel.uv + (noise(at).ba - 0.5) * 2.0 * params.strength / pixel.size);
}
