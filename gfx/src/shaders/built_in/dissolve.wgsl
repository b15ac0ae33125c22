// Burns the picture away cell by cell, from whole at a threshold of 0 to gone at 1. `scale` cells span it.
fn effect(pixel: Pixel) -> vec4f {
    let color = source(pixel.uv);
    let n_cells = clamp(vec2f(params.scale), vec2f(1.0), max(pixel.size, vec2f(1.0)));
    let cell = floor(pixel.uv * n_cells) + 0.5;
    let fuel = clamp(mix(noise(cell / n_cells * 0.5).b, noise(cell / 256.0).r, 0.2) * 1.5 - 0.25, 0.001, 0.999);
    let is_burning = fuel < params.threshold + min(0.08, params.threshold);
    let alpha = color.a * f32(fuel > params.threshold);
    return vec4f(mix(color.rgb, params.color.rgb, f32(is_burning) * params.color.a), alpha);
}
