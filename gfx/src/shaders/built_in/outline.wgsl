// It stays inside the frame, so the picture needs a clear margin of `width` texels.
fn effect(pixel: Pixel) -> vec4f {
    let step = params.width / pixel.size;
    let sides = max(source(pixel.uv + vec2f(step.x, 0.0)).a, source(pixel.uv - vec2f(step.x, 0.0)).a);
    let ends = max(source(pixel.uv + vec2f(0.0, step.y)).a, source(pixel.uv - vec2f(0.0, step.y)).a);
    let color = source(pixel.uv);
    let line = max(sides, ends) * params.color.a * (1.0 - color.a);
    return vec4f((color.rgb * color.a + params.color.rgb * line) / max(color.a + line, 1e-4), color.a + line);
}
