
// Five bilinear samples that weigh 4×4 texels, each through `tap`.
fn effect(pixel: Pixel) -> vec4f {
    let step = sente_first_texel();
    let across = vec2f(step.x, -step.y);
    let corners = tap(pixel.uv - step) + tap(pixel.uv + step) + tap(pixel.uv - across) + tap(pixel.uv + across);
    return vec4f(tap(pixel.uv) * 0.5 + corners * 0.125, 1.0);
}
