// Spreads the smaller level, and mixes it with this one. The radius is how much the wide levels count.
fn effect(pixel: Pixel) -> vec4f {
    let step = sente_first_texel() * 0.75;
    let across = vec2f(step.x, -step.y);
    let wide = sente_first(pixel.uv - step) + sente_first(pixel.uv + step)
        + sente_first(pixel.uv - across) + sente_first(pixel.uv + across);
    let radius = 2.0 * max(params.bloom_radius, 0.0);
    return vec4f(mix(sente_second(pixel.uv).rgb, wide.rgb * 0.25, radius / (radius + 1.0)), 1.0);
}
