fn effect(pixel: Pixel) -> vec4f {
    let shift = vec2f(params.offset, 0.0);
    let red = source(pixel.uv + shift);
    let green = source(pixel.uv);
    let blue = source(pixel.uv - shift);
    let alpha = max(green.a, max(red.a, blue.a));
    return vec4f(vec3f(red.r * red.a, green.g * green.a, blue.b * blue.a) / max(alpha, 1e-4), alpha);
}
